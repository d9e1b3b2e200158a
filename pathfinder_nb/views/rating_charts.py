"""Charts of reviews: ratings, their change over time, and counts of words, tags and grades."""

from __future__ import annotations

import pandas as pd
from pyecharts import options
from pyecharts.charts import Bar, Line, Scatter

from ..core.errors import InvalidArgumentError
from ..core.grades import LETTERS
from ..core.language import Language, Phrase, say
from ..evidence.meanings import columns_of
from ..sources.coursescope.columns import grade_count_column
from ..stats import summaries
from ..stats.inputs import Groups, Inputs, how_picked
from ..stats.ranking import estimate
from ..stats.summaries import summarize
from .drawing import (
    FIVE_POINTS,
    MOST_BARS,
    MOST_POINTS,
    Drawing,
    Grouped,
    add_points,
    axis,
    changed_rows,
    checked_frame,
    dot_plot,
    dot_plot_height,
    drawing,
    filled_rows,
    first_rows,
    largest_groups,
    largest_rows,
    named_table,
    nothing_to_draw,
    reviews_title,
    set_axes,
    value_in_words,
)
from .labels import date_span, label, sentence

# Charts of ratings. Each takes reviews, and most take summaries too.

_FEWEST_TO_JUDGE = 5
_MOST_NAMED_DOTS = 20
_PAIR = {"professor_id", "course"}
_MEANS = Phrase("Mean ratings", "平均评分")
_RAW_MEANS = Phrase(
    "Raw means: one with few ratings may be far off.", "原始平均分：评分条数少的可能偏差很大。"
)


def rating_distribution(frame: pd.DataFrame, language: Language) -> Drawing:
    """A bar for each rating in a frame of reviews. Half steps keep bars of their own."""
    frame = checked_frame(frame, "rating")
    scores = Inputs(frame, [], allow_incomplete=True).scores("rating")
    reviews = frame.assign(rating=scores)[Groups(frame, ()).counted].dropna(subset="rating")
    if reviews.empty:
        raise nothing_to_draw()
    counts, counted = rating_counts(reviews["rating"]), label("reviews", language)
    bar = Bar().add_xaxis(list(counts))
    bar.add_yaxis(counted, list(counts.values()), label_opts=options.LabelOpts(position="top"))
    set_axes(bar, axis(label("rating", language)), axis(counted, type_="value", min_interval=1))
    return drawing(
        bar,
        pd.DataFrame({"rating": counts.keys(), counted: counts.values()}),
        frame,
        language,
        title=reviews_title(label("ratings", language), reviews, language),
        notes=[rating_summary(reviews, language)],
    )


def rating_counts(ratings: pd.Series) -> dict[str, int]:
    counts = ratings.round(1).value_counts()
    halves = [1.5, 2.5, 3.5, 4.5] if (counts.index % 1).any() else []
    steps = sorted({1, 2, 3, 4, 5, *halves, *counts.index})
    return {f"{step:g}": int(counts.get(step, 0)) for step in steps}


def rating_summary(reviews: pd.DataFrame, language: Language) -> str:
    ratings = reviews["rating"]
    parts = [label("summary", language, n=f"{len(ratings):,}", mean=f"{ratings.mean():.2f}")]
    if len(ratings) > 1:
        parts.append(label("sd", language, sd=f"{ratings.std():.2f}"))
    if days := date_span(reviews, "date"):
        parts.append(label("posted", language, days=days))
    if len(ratings) < _FEWEST_TO_JUDGE:
        return f"{sentence(parts, language)} {label('anecdote', language)}"
    return sentence(parts, language)


def summary_prefix(frame: pd.DataFrame) -> str | None:
    """What a summary's `rating`, `difficulty` and `n` begin with; None for reviews."""
    prefixes = ("course_", "", "all_courses_")
    return next((p for p in prefixes if f"{p}rating" in frame and f"{p}n" in frame), None)


def whole_periods(summary: pd.DataFrame) -> pd.DataFrame:
    """The periods of `course_stats` overlap, and the overall one holds them all."""
    if "period" in summary and (is_overall := summary["period"] == "overall").any():
        return summary[is_overall].drop(columns=["period", "year"], errors="ignore")
    return summary


def comparison(frame: pd.DataFrame, language: Language) -> Drawing:
    """Professors or courses by pooled estimate, with its interval, the raw mean and n.

    The groups of any other summary, or of reviews that are no fair sample, get their raw means.
    """
    rows = frame = checked_frame(frame)
    figures = ["n", "mean", "estimate", "low", "high"]
    if (prefix := summary_prefix(frame)) is not None:
        summary = Grouped.of(whole_periods(frame), [f"{prefix}rating", f"{prefix}n"], language)
        if prefix != "course_" or set(summary.keys) - {"professor"} != _PAIR:
            return _raw_means(summary, f"{prefix}rating", f"{prefix}n", frame)
    if not set(figures) <= set(frame):
        rows = estimate(frame, allow_incomplete=True)
    groups = Grouped.of(rows, figures, language)
    if how_picked(frame):
        return _raw_means(groups, "mean", "n", frame)
    rows, cut = largest_rows(groups.rows, "n", MOST_BARS, language)
    rows = rows.sort_values("estimate", ascending=False, kind="stable")
    names = _with_sizes(groups.only(rows), "n")
    marks = {"estimate": label("estimate", language), "mean": label("raw_mean", language)}
    x = axis(label("rating", language), **FIVE_POINTS)
    band = label("interval", language), "low", "high"
    return drawing(
        dot_plot(names, rows, marks, x, band),
        named_table(names, rows[["estimate", "low", "high", "mean"]]),
        frame,
        language,
        title=groups.only(rows).title(label("comparison_title", language)),
        notes=[cut, label("comparison_note", language)],
        height=dot_plot_height(names),
    )


def _raw_means(groups: Grouped, rating: str, n: str, frame: pd.DataFrame) -> Drawing:
    language, prefix = groups.language, n.removesuffix("n")
    rows, left_out = filled_rows(groups.rows, [rating, n], language)
    rows, cut = largest_rows(rows, n, MOST_BARS, language)
    rows = rows.assign(**{rating: Inputs(rows, [], allow_incomplete=True).means(rating, n)})
    names = _with_sizes(groups.only(rows), n)
    x = axis(label("rating", language), **FIVE_POINTS)
    return drawing(
        dot_plot(names, rows, {rating: label("raw_mean", language)}, x),
        named_table(names, rows[[rating, n]]),
        frame,
        language,
        title=groups.only(rows).title(_MEANS.say(language)),
        notes=[cut, left_out, _RAW_MEANS.say(language), _scope_note(prefix, language)],
        height=dot_plot_height(names),
    )


def rating_vs_difficulty(frame: pd.DataFrame, language: Language) -> Drawing:
    """A dot for each professor, course or other group, sized by its number of ratings."""
    rows = frame = checked_frame(frame)
    if summary_prefix(frame) is None:
        by = [name for name in ("professor_id", "course") if name in frame]
        rows = summarize(checked_frame(frame, "rating"), by, allow_incomplete=True)
    prefix = summary_prefix(rows) or ""
    difficulty, rating, n = figures = [prefix + name for name in ("difficulty", "rating", "n")]
    groups = Grouped.of(whole_periods(checked_frame(rows, *figures)), figures, language)
    rows, left_out = filled_rows(groups.rows, figures, language)
    rows, cut = largest_rows(rows, n, MOST_POINTS, language)
    names, most = _with_sizes(groups.only(rows), n), max(rows[n].max(), 1)
    places = rows[[difficulty, rating]].to_numpy(float).tolist()
    points = [
        {
            "name": name,
            "value": [x, y],
            "symbolSize": 7 + 17 * (size / most) ** 0.5,
            "label": {"position": _free_side(x, y, places)},
        }
        for name, (x, y, size) in zip(names, rows[figures].to_numpy(float), strict=True)
    ]
    chart = Scatter().add_xaxis([])
    named = options.LabelOpts(is_show=len(points) <= _MOST_NAMED_DOTS, formatter="{b}")
    add_points(chart, label("rating", language), points, label_opts=named)
    chart.options["series"][0]["labelLayout"] = {"hideOverlap": True}
    x, y = (axis(label(name, language), **FIVE_POINTS) for name in ("difficulty", "rating"))
    set_axes(chart, x, y)
    return drawing(
        chart,
        named_table(names, rows[figures]),
        frame,
        language,
        title=groups.only(rows).title(label("scatter_title", language)),
        notes=[cut, left_out, label("scatter_note", language), _scope_note(prefix, language)],
        height=360,
    )


def _with_sizes(groups: Grouped, size: str) -> list[str]:
    sizes = groups.rows[size]
    return [f"{name} (n = {n:.0f})" for name, n in zip(groups.names(), sizes, strict=True)]


def _scope_note(prefix: str, language: Language) -> str:
    return label("all_courses_note", language) if prefix == "all_courses_" else ""


def _free_side(x: float, y: float, places: list[list[float]]) -> str:
    """Where a dot's name is neither cut by the edge nor laid over another dot."""
    level = [other_x - x for other_x, other_y in places if abs(other_y - y) < 0.2]
    right = x < 3.8 and not any(0 < gap < 1.2 for gap in level)
    left = x > 2.2 and not any(0 < -gap < 1.2 for gap in level)
    return "right" if right else "left" if left else "top"


# Charts of change over time: a line for each group, or each group's last two periods.

_COLOURS = 7
_DASHES = ("solid", "dashed", "dotted")
_MOST_YEARS = 200
_WINDOWS = ("earlier", "previous_24m", "recent_24m", "upcoming")

_BY_PERIOD = Phrase("Ratings over time", "各时段评分")
_BY_PERIOD_NOTE = Phrase(
    "Raw means by time of posting, each with its n.", "按发表时间计算的原始平均分，并标注 n。"
)
_SHARES = Phrase("Share of reviews over time", "评价中占比的变化")
_SHARES_NOTE = Phrase(
    "By time of posting, each with its n. A mention may be praise or blame.",
    "按发表时间计算，并标注 n。提及可能是称赞，也可能是批评。",
)
_CHANGES = Phrase("Change in rating", "评分变化")
_RECENT = Phrase("The last two years", "近两年")
_PREVIOUS = Phrase("The two years before", "此前两年")
_CHANGES_NOTE = Phrase(
    "Raw means, with n before and since. Only a change marked * is too large to be chance.",
    "原始平均分，括号内是前后两段的评分条数。只有标 * 的变化大到不像是偶然。",
)


def trend(frame: pd.DataFrame, language: Language) -> Drawing:
    """A line for each group, from reviews, `course_stats` or a statistic by year or window.

    The result of `pf.stats.trend` gives each group's mean in its two periods.
    """
    frame = checked_frame(frame)
    if "recent_rating" in frame:
        return _changes(frame, language)
    are_reviews = "share" not in frame and summary_prefix(frame) is None
    rows = summarize(frame, "year", allow_incomplete=True) if are_reviews else frame
    if "period" in rows and "year" in rows:  # `course_stats` has overlapping periods too
        rows = rows.dropna(subset="year").drop(columns="period")
    time, prefix = _time_column(rows), summary_prefix(rows) or ""
    are_shares = "share" in rows
    value, n = ("share", "n") if are_shares else (f"{prefix}rating", f"{prefix}n")
    groups = Grouped.of(checked_frame(rows, value, n), [value, n], language)
    rows = groups.rows.assign(**{time: _times(groups.rows, time)})
    rows, left_out = filled_rows(rows, [time, value, n], language)
    groups = groups.only(rows).apart_from(time)
    names = groups.names()
    lines, cut = largest_groups(names, rows[n], _COLOURS * len(_DASHES), language)
    steps = _steps(rows, time, language)
    drawn = (rows[value] * 100).round(2) if are_shares else rows[value]
    points = pd.DataFrame({"line": names, "time": rows[time], "value": drawn, "n": rows[n]})
    chart = _lines(points, lines, steps)
    if are_shares:
        y, words = axis(label("share", language), type_="value", min_=0), (_SHARES, _SHARES_NOTE)
    else:
        y, words = axis(label("rating", language), **FIVE_POINTS), (_BY_PERIOD, _BY_PERIOD_NOTE)
    heading, note = (each.say(language) for each in words)
    if time == "year" and not are_shares:
        heading, note = label("trend_title", language), label("trend_note", language)
    x = axis(label("year", language) if time == "year" else None)
    set_axes(chart, x, y, legend=len(lines) > 1)
    is_drawn = names.isin(lines) & rows[time].isin(steps)
    table = rows.loc[is_drawn, [time, value, n]].assign(**{time: rows[time].map(steps)})
    return drawing(
        chart,
        named_table(names[is_drawn].tolist(), table),
        frame,
        language,
        title=reviews_title(heading, frame, language) if are_reviews else groups.title(heading),
        notes=[cut, left_out, note],
    )


def _time_column(rows: pd.DataFrame) -> str:
    for name in ("year", "window"):
        if name in rows:
            return name
    raise InvalidArgumentError(
        say(
            'This summary has no year column to draw over time. Add "year" to its by, or let '
            "pf.charts.auto compare its groups.",
            '这张汇总表没有 year 列，无法按时间绘制。请在 by 中加上 "year"，'
            "或用 pf.charts.auto 比较各组。",
        )
    )


def _times(rows: pd.DataFrame, time: str) -> pd.Series:
    """Missing where a row has no place in time."""
    if time == "year":
        return pd.to_numeric(rows[time], errors="coerce").round().astype("Int64")
    return rows[time].where(rows[time].isin(_WINDOWS))


def _steps(rows: pd.DataFrame, time: str, language: Language) -> dict[object, str]:
    """The values along the axis, each with its words."""
    if time == "year":
        first, last = int(rows[time].min()), int(rows[time].max())
        return {year: str(year) for year in range(max(first, last - _MOST_YEARS), last + 1)}
    column, found = columns_of(rows)[time], set(rows[time])
    windows = (each for each in _WINDOWS if each in found or each == "previous_24m")
    return {each: value_in_words(column, each, language) for each in windows}


def _lines(points: pd.DataFrame, lines: list[str], steps: dict[object, str]) -> Line:
    chart = Line().add_xaxis(list(steps.values()))
    for number, name in enumerate(lines):
        own = {
            row["time"]: {"value": row["value"], "label": {"formatter": f"n={row['n']:.0f}"}}
            for row in points[points["line"] == name].to_dict("records")
        }
        add_points(
            chart,
            name,
            [own.get(step) for step in steps],
            symbol_size=7,
            label_opts=options.LabelOpts(
                position="top", color="inherit" if len(lines) > 1 else None
            ),
            linestyle_opts=options.LineStyleOpts(type_=_DASHES[number // _COLOURS], width=1.5),
        )
        chart.options["series"][-1]["labelLayout"] = {"hideOverlap": True}
    return chart


def _changes(frame: pd.DataFrame, language: Language) -> Drawing:
    figures = ["recent_rating", "recent_n", "previous_rating", "previous_n"]
    groups = Grouped.of(checked_frame(frame, *figures), figures, language)
    rows = groups.rows
    if rows[["recent_rating", "previous_rating"]].isna().all(axis=None):
        raise nothing_to_draw()
    is_real = rows.get("beyond_chance", pd.Series(False, rows.index)).eq(True).fillna(False)
    rows, cut = changed_rows(rows, is_real, rows["recent_n"] + rows["previous_n"], language)
    groups = groups.only(rows)
    parts = zip(groups.names(), rows["previous_n"], rows["recent_n"], rows.index, strict=True)
    names = [
        f"{name} (n = {before} → {since}){' *' if is_real[at] else ''}"
        for name, before, since, at in parts
    ]
    marks = {"recent_rating": _RECENT.say(language), "previous_rating": _PREVIOUS.say(language)}
    shown = [*figures, "course_trend_delta", "change_low", "change_high"]
    return drawing(
        dot_plot(names, rows, marks, axis(label("rating", language), **FIVE_POINTS)),
        named_table(names, rows.filter(shown)),
        frame,
        language,
        title=groups.title(_CHANGES.say(language)),
        notes=[cut, _CHANGES_NOTE.say(language)],
        height=dot_plot_height(names),
    )


# Charts of how many: grades, keywords, tags and themes, and forum topics.

_MOST_SERIES = 7
_GRADE = "self_reported_grade"
_GRADE_HEADING = Phrase("Grade", "成绩")
_POSTED = Phrase("Posted", "发帖时间")
_OWN_WORD = Phrase(
    "Reviewers' own word; not the course's grade distribution.",
    "来自评价者的自述，并非该课程的成绩分布。",
)
_MAY_OVERLAP = Phrase(
    "A review that is linked to two of these courses counts in both.",
    "同时关联到其中两门课的评价，在两门课中各计一次。",
)
_THEMES = Phrase("Themes", "主题")
_IN_THE_GROUP = Phrase("In these reviews", "本组评价")
_ELSEWHERE = Phrase("In the other reviews", "其他评价")
_THEMES_NOTE = Phrase(
    "Phrases that these reviewers use more than the others. One may be praise or blame.",
    "这些评价者比其他人更常用的说法，可能是称赞，也可能是批评。",
)


def grades(frame: pd.DataFrame, language: Language) -> Drawing:
    """The grades that reviewers say they got: of reviews, `stats.grades` or `course_professors`."""
    frame, heading = checked_frame(frame), label("grades_title", language)
    title = reviews_title(heading, frame, language)
    if grade_count_column("A") in frame:
        counts, note = _grades_of_professors(frame, language)
    else:
        rows = frame if "count" in frame else summaries.grades(frame, allow_incomplete=True)
        groups = Grouped.of(checked_frame(rows, _GRADE, "n"), ["n", "count"], language)
        groups = groups.apart_from(_GRADE)
        counts, note = _grades_of_groups(groups)
        if groups.keys:
            title = groups.title(heading)
    if not (total := counts.to_numpy().sum()):
        raise InvalidArgumentError(
            say("No review here reports a letter grade.", "这些评价都没有填写字母成绩。")
        )
    is_one = len(counts.columns) == 1
    whose = label("grades_note", language, n=total) if is_one else _OWN_WORD.say(language)
    return drawing(
        _bars(counts, label("reviews", language)),
        counts.reset_index(names=_GRADE_HEADING.say(language)),
        frame,
        language,
        title=title,
        notes=[whose, note],
    )


def _grades_of_professors(frame: pd.DataFrame, language: Language) -> tuple[pd.DataFrame, str]:
    columns = [grade_count_column(letter) for letter in LETTERS]
    rows = Grouped.of(whole_periods(checked_frame(frame, *columns)), columns, language).rows
    totals = rows[columns].sum().to_numpy(int)
    may_overlap = "professor_id" in rows and rows["professor_id"].duplicated().any()
    note = _MAY_OVERLAP.say(language) if may_overlap else ""
    return pd.DataFrame({label("reviews", language): totals}, list(LETTERS)), note


def _grades_of_groups(groups: Grouped) -> tuple[pd.DataFrame, str]:
    """A column a group. They are never added up, since one review may be in two."""
    rows, names = groups.rows, groups.names()
    shown, cut = largest_groups(names, rows["count"], _MOST_SERIES, groups.language)
    counts = pd.DataFrame(index=list(LETTERS))
    for name in shown:
        own = rows[names == name].set_index(_GRADE)["count"].reindex(LETTERS, fill_value=0)
        heading = f"{name} (n = {own.sum()})" if groups.keys else label("reviews", groups.language)
        counts[heading] = own.to_numpy(int)
    return counts, cut


def shares(frame: pd.DataFrame, language: Language) -> Drawing:
    """The result of `pf.stats.keywords`, `tags` or `themes`; or, given reviews, their tags."""
    frame = checked_frame(frame)
    rows = frame if "share" in frame else summaries.tags(frame, allow_incomplete=True)
    are_themes = "share_elsewhere" in rows
    drawn = ["share", "share_elsewhere"] if are_themes else ["share", "low", "high"]
    figures = ["count", "n", *drawn]
    groups = Grouped.of(checked_frame(rows, *figures), figures, language)
    rows, cut = first_rows(groups.rows, MOST_BARS, language)
    groups = groups.only(rows)
    parts = zip(groups.names(), rows["count"], rows["n"], strict=True)
    names = [f"{name} ({count}/{n})" for name, count, n in parts]
    x, percents = axis(label("share", language), type_="value", min_=0), rows[drawn] * 100
    if are_themes:
        marks = {"share": _IN_THE_GROUP.say(language), "share_elsewhere": _ELSEWHERE.say(language)}
        chart = dot_plot(names, percents, marks, x)
        heading, note = _THEMES.say(language), _THEMES_NOTE.say(language)
    else:
        band = label("interval", language), "low", "high"
        chart = dot_plot(names, percents, {"share": label("share", language)}, x, band)
        heading, note = label("shares_title", language), label("shares_note", language)
    return drawing(
        chart,
        named_table(groups.names().tolist(), rows[figures]),
        frame,
        language,
        title=groups.title(heading)
        if "share" in frame
        else reviews_title(heading, frame, language),
        notes=[cut, note],
        height=dot_plot_height(names),
    )


def forum_hits(frame: pd.DataFrame, language: Language) -> Drawing:
    """Topics by the month, or the year, in which they were posted, in Beijing time."""
    frame = checked_frame(frame, "created_at")
    topics = frame.drop_duplicates("topic_id") if "topic_id" in frame else frame
    times = pd.to_datetime(topics["created_at"], utc=True, errors="coerce", format="ISO8601")
    local = times.dropna().dt.tz_localize(None) + pd.Timedelta(hours=8)
    if local.empty:
        raise InvalidArgumentError(
            say("There is no dated topic to draw.", "没有带日期的主题可画。")
        )
    periods = local.dt.to_period("M" if (local.max() - local.min()).days < 730 else "Y")
    counts = periods.value_counts().reindex(
        pd.period_range(periods.min(), periods.max()), fill_value=0
    )
    counted = label("topics", language)
    data = pd.DataFrame({counted: counts.to_numpy()}, counts.index.astype(str))
    return drawing(
        _bars(data, counted),
        data.reset_index(names=_POSTED.say(language)),
        frame,
        language,
        title=label("forum_title", language),
        notes=[label("forum_note", language)],
    )


def _bars(data: pd.DataFrame, counted: str) -> Bar:
    """A series for each column."""
    bar, is_one = Bar().add_xaxis(data.index.tolist()), len(data.columns) == 1
    on_top = options.LabelOpts(is_show=is_one, position="top")
    for name, counts in data.items():
        bar.add_yaxis(str(name), counts.tolist(), label_opts=on_top)
    set_axes(bar, axis(), axis(counted, type_="value", min_interval=1), legend=not is_one)
    return bar

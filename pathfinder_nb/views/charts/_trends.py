"""Charts of change over time: a line for each group, or each group's last two periods."""

from __future__ import annotations

import pandas as pd
from pyecharts import options
from pyecharts.charts import Line

from ...analysis.statistics._summaries import summarize
from ...core._errors import InvalidArgumentError
from ...core.queries._meanings import columns_of
from ...core.text._language import Language, Phrase, say
from .._labels import label
from ._drawing import (
    FIVE_POINTS,
    MOST_BARS,
    Drawing,
    add_points,
    axis,
    checked_frame,
    dot_plot,
    dot_plot_height,
    drawing,
    filled_rows,
    first_rows,
    largest_groups,
    named_table,
    nothing_to_draw,
    set_axes,
)
from ._groups import Grouped, reviews_title, value_in_words
from ._ratings import summary_prefix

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
    ranks = pd.DataFrame({"is_real": is_real, "n": rows["recent_n"] + rows["previous_n"]})
    order = ranks.sort_values(["is_real", "n"], ascending=False).index
    rows, cut = first_rows(rows.loc[order], MOST_BARS, language)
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

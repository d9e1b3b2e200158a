"""Charts of how many: grades, keywords, tags and themes, and forum topics."""

from __future__ import annotations

import pandas as pd
from pyecharts import options
from pyecharts.charts import Bar

from ...analysis.statistics import _shares
from ...analysis.transcripts._grades import LETTERS
from ...core._errors import InvalidArgumentError
from ...core.text._language import Language, Phrase, say
from ...sources.coursescope.columns._ratings import grade_count_column
from .._labels import label
from ._drawing import (
    MOST_BARS,
    Drawing,
    axis,
    checked_frame,
    dot_plot,
    dot_plot_height,
    drawing,
    first_rows,
    largest_groups,
    named_table,
    set_axes,
)
from ._groups import Grouped, reviews_title
from ._ratings import whole_periods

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
        rows = frame if "count" in frame else _shares.grades(frame, allow_incomplete=True)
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
    rows = frame if "share" in frame else _shares.tags(frame, allow_incomplete=True)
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

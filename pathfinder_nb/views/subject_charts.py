"""Charts of a subject: its terms, its bottlenecks and the changes in its grades."""

from __future__ import annotations

from collections.abc import Mapping

import pandas as pd
from pyecharts import options
from pyecharts.charts import Bar, Line

from ..consultation.state import Turn
from ..core.language import Language, Phrase
from ..core.terms import term_of
from ..evidence.meanings import schema_of
from ..evidence.memo_columns import BOTTLENECKS, BY_TERM
from ..evidence.wording import citations_in
from .drawing import (
    Drawing,
    add_points,
    axis,
    changed_rows,
    checked_frame,
    dot_plot,
    dot_plot_height,
    drawing,
    filled_rows,
    largest_rows,
    named_table,
    set_axes,
)

_MOST_BOTTLENECKS = 8
_MOST_LEVEL_TERMS = 9

_BY_TERM = Phrase("Enrolment and the share of D and F, by term", "各学期的选课人次与 D、F 比例")
_ENROLMENT, _LOW = Phrase("Enrolment", "选课人次"), Phrase("D or F, %", "D 或 F（%）")
_BY_TERM_NOTE = Phrase(
    "Summers are left out. A student in two courses counts twice.",
    "不含夏季。选两门课的学生计两次。",
)
_BOTTLENECKS = Phrase("Bottlenecks, and how often each runs", "瓶颈课程及其开课频率")
_WAITING = Phrase("Courses that wait on it", "受其制约的课程数")
_RAN = Phrase("{course} ({ran} of {terms} terms)", "{course}（{ran}/{terms} 个学期）")
_NOT_ON_FILE = Phrase("{course} (not on file)", "{course}（没有记录）")
_TERMS_NOTE = Phrase(
    "In brackets, the falls, winters and springs of the grade files in which it ran.",
    "括号内是成绩文件的秋、冬、春季中开过课的学期数。",
)
_CHANGES = Phrase("Change in official GPA", "官方平均绩点的变化")
_GPA = Phrase("Official GPA", "官方平均绩点")
_RECENT, _EARLIER = Phrase("Recently", "近期"), Phrase("Earlier", "此前")
_UNTESTED = Phrase(
    "Left out, with too few classes to test: {count}.", "另有 {count} 门课授课次数太少，未画出。"
)
_CHANGES_NOTE = Phrase(
    "In brackets, the classes of each period. Only a change marked * is too large to be chance.",
    "括号内是前后两段的授课次数。只有标 * 的变化大到不像是偶然。",
)


def by_term(frame: pd.DataFrame, language: Language) -> Drawing:
    """A memo's terms: bars of enrolment, under a line of the share of D and F."""
    frame = checked_frame(frame, "term", "enrolment", "share_df")
    rows, _ = filled_rows(frame, ["enrolment"], language)
    names = [term_of(each).say(language) for each in rows["term"]]
    sizes, percents = rows["enrolment"].tolist(), (rows["share_df"] * 100).round(1)
    # Whole percents, as in the memo's text.
    shares = [f"{each:.0%}" for each in rows["share_df"]]
    dots = [{"value": a, "label": {"formatter": b}} for a, b in zip(percents, shares, strict=True)]
    bar, line = Bar().add_xaxis(names), Line().add_xaxis(names)
    on_top = options.LabelOpts(position="top")
    bars = [{"value": n, "label": {"formatter": f"{n:,}"}} for n in sizes]
    add_points(bar, _ENROLMENT.say(language), bars, label_opts=on_top, bar_max_width=44)
    add_points(line, _LOW.say(language), dots, label_opts=on_top, symbol_size=7)
    set_axes(bar.overlap(line), axis(), axis(), legend=True)
    # Each has its own half of the height and its own labels, so neither needs a scale.
    highest = max([1, *percents.dropna()])
    bar.options["yAxis"] = [
        {"type": "value", "show": False, "min": 0, "max": 2.6 * max(sizes)},
        {"type": "value", "show": False, "min": -1.1 * highest, "max": highest},
    ]
    bar.options["series"][1]["yAxisIndex"] = 1
    for series in bar.options["series"]:
        series["labelLayout"] = {"hideOverlap": True}
    is_level = len(names) <= _MOST_LEVEL_TERMS
    stacked = {"interval": 0, "width": 44, "overflow": "break", "lineHeight": 14}
    bar.options["xAxis"][0]["axisLabel"] = stacked if is_level else {"rotate": 40}
    return drawing(
        bar,
        named_table(names, rows[["enrolment"]].assign(**{_LOW.say(language): percents})),
        frame,
        language,
        title=_BY_TERM.say(language),
        notes=[_BY_TERM_NOTE.say(language)],
        height=230,
    )


def bottlenecks(frame: pd.DataFrame, language: Language) -> Drawing:
    """A memo's bottlenecks: a bar of the courses that wait on each, with the terms that it ran."""
    columns = ["course", "holds_up", "terms_run", "terms_on_file"]
    frame = checked_frame(frame, *columns)
    rows, _ = largest_rows(frame, "holds_up", _MOST_BOTTLENECKS, language)
    has_files = frame["terms_run"].notna().any()
    names = [
        (_NOT_ON_FILE if pd.isna(ran) else _RAN).say(language, course=course, ran=ran, terms=terms)
        if has_files
        else course
        for course, _, ran, terms in rows[columns].itertuples(index=False)
    ]
    bar, beside = Bar().add_xaxis(names), options.LabelOpts(position="right")
    add_points(bar, _WAITING.say(language), rows["holds_up"].tolist(), label_opts=beside)
    bar.reversal_axis()
    x = axis(_WAITING.say(language), type_="value", min_interval=1)
    set_axes(bar, x, axis(type_="category", is_inverse=True))
    bar.options["yAxis"][0]["axisLabel"] = {"interval": 0}
    return drawing(
        bar,
        rows[columns if has_files else columns[:2]],
        frame,
        language,
        title=(_BOTTLENECKS if has_files else _WAITING).say(language),
        notes=[_TERMS_NOTE.say(language) if has_files else ""],
        height=70 + 20 * len(rows),
    )


def grade_trends(frame: pd.DataFrame, language: Language) -> Drawing:
    """Each course's GPA in the two periods of `pf.stats.grade_trends`."""
    gpas, sizes = ["earlier_gpa", "recent_gpa"], ["earlier_classes", "recent_classes"]
    others = ["course", "gpa_beyond_chance", "p_value", "recent_graded"]
    frame = checked_frame(frame, *others, *gpas, *sizes)
    rows = frame.reset_index(drop=True)
    is_tested = rows["p_value"].notna()
    left_out = "" if is_tested.all() else _UNTESTED.say(language, count=(~is_tested).sum())
    rows, _ = filled_rows(rows[is_tested], gpas, language)
    rows, cut = changed_rows(rows, rows["gpa_beyond_chance"], rows["recent_graded"], language)
    parts = rows[["course", *sizes, "gpa_beyond_chance"]].to_numpy()
    names = [f"{course} ({a} → {b}){' *' if is_real else ''}" for course, a, b, is_real in parts]
    marks = {"recent_gpa": _RECENT.say(language), "earlier_gpa": _EARLIER.say(language)}
    lowest = min(2, int(rows[gpas].to_numpy().min()))
    return drawing(
        dot_plot(names, rows, marks, axis(_GPA.say(language), type_="value", min_=lowest, max_=4)),
        named_table(names, rows[gpas].round(2)),
        frame,
        language,
        title=_CHANGES.say(language),
        notes=[cut, left_out, _CHANGES_NOTE.say(language)],
        height=dot_plot_height(names),
    )


_DRAWN_IN_PLACE = {BY_TERM: by_term, BOTTLENECKS: bottlenecks}


def charts_in(turn: Turn, frames: Mapping[str, pd.DataFrame]) -> dict[int, Drawing]:
    """Those within an answer by code, each by the line that cites the whole of its frame."""
    found = {}
    for number, line in enumerate([] if turn.usage.calls else turn.answer.split("\n")):
        for id_, row in citations_in(line):
            schema = schema_of(frames[id_]) if row is None and id_ in frames else None
            if schema and schema in _DRAWN_IN_PLACE:
                found[number] = _DRAWN_IN_PLACE[schema](frames[id_], turn.language)
    return found

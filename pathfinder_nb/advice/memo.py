"""A memo on a subject: what needs attention, what changed, what students say, what is missing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from ..core.frames import with_provenance
from ..core.hints import with_hint
from ..core.language import Phrase
from ..core.privacy import caveat
from ..core.terms import term_of
from ..sources.grades.columns import NOT_TEACHING
from .comparisons import COURSE, HOW_TO_GIVE_GRADES, OFFICIAL_GPA, RATING, RATINGS, doubt_the_sample
from .memo_research import (
    MOST_REQUESTS,
    Gathered,
    gather,
    has_many_low_grades,
    has_nothing,
    is_rated_low,
)
from .request import BriefRequest
from .writer import Empty, Found, Outcome, Row, Writer, rows_of

# What a memo did not cover, and what its data cannot show.

_MOST_LISTED = 12

_HEADING = Phrase("### What this does not show", "### 这份备忘录不能说明什么")
_COVERED_TITLE = Phrase("What the memo on {subject} covers", "{subject} 备忘录的覆盖范围")
_COVERED = Phrase(
    "Of {courses_reviewed_words}, ratings were read for {courses_rated}, recent reviews for "
    "{courses_read}, and {courses_tested} could be tested for a change {cite}. "
    "That took {requests_made_words} to CourseScope, of a budget of {request_budget}.",
    "在 {courses_reviewed_words}中，读取了 {courses_rated} 门的评分、{courses_read} 门的近年评价，"
    "其中 {courses_tested} 门能够检验变化 {cite}。共向 CourseScope 发出 {requests_made_words}，"
    "上限为 {request_budget} 次。",
)
_NOT_RATED = Phrase("Not covered by ratings: {courses}.", "未读取评分的课程：{courses}。")
_NOT_READ = Phrase(
    "Not covered by changes or themes: {courses}.", "未分析变化和主题的课程：{courses}。"
)
_ALL_IN = Phrase("and others [{id}]", "等 [{id}]")
_LIST_IS_CUT = Phrase(
    "The subject may have more reviewed courses than were listed.",
    "这个学科有评价的课程可能多于已列出的。",
)
_STRAY_LABELS = Phrase(
    "Reviews under a code that is not in the catalog are left out.",
    "记在课程目录以外的编号之下的评价没有计入。",
)
_TERMS = Phrase(
    "The grades run from {first} to {last}, and leave out very small classes.",
    "成绩的范围是 {first} 至 {last}，不含人数很少的班级。",
)
_NO_GRADES = Phrase(
    "The grade files have no class of this subject.", "成绩文件中没有这个学科的班级。"
)
_NO_FILES = caveat(
    *with_hint(
        Phrase(
            "No grade files are loaded, so there are no official grades or D/F rates.",
            "没有加载成绩文件，因此没有官方成绩和 D/F 比例。",
        ),
        HOW_TO_GIVE_GRADES,
    )
)
_NO_CATALOG = caveat(
    "The catalog was not read, so bottlenecks count only the courses whose ratings were read.",
    "未能读取课程目录，因此瓶颈只统计了已读取评分的那些课程。",
)
_CANNOT_SHOW = caveat(
    "The data cannot show why a figure is high or has changed, how much students learned, "
    "waitlists, or the views of those who wrote no review. A course's ratings also move when its "
    "professors change.",
    "这些数据不能说明数字偏高或变化的原因、学生实际学到了多少、候补情况，也不代表没有写评价的学生。"
    "任课教授更换时，课程的评分也会变化。",
)


def say_limits(writer: Writer, found: Gathered) -> None:
    lines = [*_of_reviews(writer, found), *_of_files(writer, found), writer.say(_CANNOT_SHOW)]
    writer.paragraph("\n".join([writer.say(_HEADING), "", *(f"- {line}" for line in lines)]))


def _of_reviews(writer: Writer, found: Gathered) -> Iterator[str]:
    if not isinstance(listed := found.listed, Found | Empty):
        return
    rated = {row["course"] for row in rows_of(found.totals)}
    changes = [row["course_trend_delta"] for row in rows_of(found.changes)]
    counts = {
        "courses_reviewed": len(found.courses),
        "courses_rated": len(rated),
        "courses_read": len(found.read),
        "courses_tested": sum(change is not None for change in changes),
        "requests_made": found.budget.spent,
        "request_budget": MOST_REQUESTS,
    }
    frame = with_provenance(pd.DataFrame([counts], dtype="Int64"), "derived")
    title = writer.say(_COVERED_TITLE, subject=found.subject)
    yield writer.say(_COVERED, writer.add_evidence(frame, title, origin="derived").rows[0])
    if not isinstance(listed, Found):
        return
    unrated = [course for course in found.courses if course not in rated]
    unread = [course for course in found.courses if course in rated and course not in found.read]
    for phrase, courses in [(_NOT_RATED, unrated), (_NOT_READ, unread)]:
        named = writer.joined(courses[:_MOST_LISTED])
        if len(courses) > _MOST_LISTED:
            named += f" {writer.say(_ALL_IN, id=listed.id)}"
        if courses:
            yield writer.say(phrase, courses=named)
    if not listed.frame["prov_complete"].all():
        yield writer.say(_LIST_IS_CUT)
    if len(listed.rows) > len(found.courses):
        yield writer.say(_STRAY_LABELS)


def _of_files(writer: Writer, found: Gathered) -> Iterator[str]:
    if rows := rows_of(found.grades):
        first = min(rows, key=lambda row: term_of(row["first_term"])).value("first_term")
        last = max(rows, key=lambda row: term_of(row["last_term"])).value("last_term")
        yield writer.say(_TERMS, first=first, last=last)
    elif isinstance(found.grades, Empty):
        yield writer.say(_NO_GRADES)
    elif found.grades is None:
        yield writer.say(_NO_FILES)
    if not found.has_the_catalog:
        yield writer.say(_NO_CATALOG)


# The memo's sections.

_MOST_NAMED = 5
_MOST_ROWS = 10

NOT_FOR_PERSONNEL = caveat(
    "Reviewers choose themselves and ratings carry known biases, so none of this is fit for "
    "hiring, promotion or any other personnel decision.",
    "评价者是自愿参与的，且评分存在已知的偏差，因此这些内容都不能用于聘用、晋升或其他人事决定。",
)
_UNKNOWN = Phrase(
    "Our sources have no course of the subject {subject}.", "数据来源中没有 {subject} 学科的课程。"
)
_FIRST = Phrase(
    "In {subject}, look first at {courses} {cite}.",
    "在 {subject} 中，最需要关注的是 {courses} {cite}。",
)
_NONE_FIRST = Phrase(
    "No course of {subject} stands out from the others in what was read {cite}.",
    "就已读取的数据而言，{subject} 中没有明显异于其他课程的课 {cite}。",
)
_ITEM = Phrase("- **{course}**: {text}", "- **{course}**：{text}")
_ATTENTION = Phrase("### Needs attention", "### 需要关注")
_MANY_LOW = Phrase(
    "{share_df} of its {graded_words} are a D or F, against {subject_share_df} in the subject.",
    "{graded_words}中有 {share_df} 是 D 或 F，而本学科总体为 {subject_share_df}。",
)
_RATED_LOW = Phrase(
    "Reviewers rate it {course_rating} out of 5 in {course_n_words}, clearly under the subject's "
    "{usual}.",
    "评价者给出 {course_rating} 分（满分 5 分，{course_n_words}），明显低于本学科的 {usual} 分。",
)
_MOVED = Phrase(
    "Its rating {way} from {previous_rating} to {recent_rating} (ratings: {previous_n}, then "
    "{recent_n}).",
    "评分从 {previous_rating} {way}到 {recent_rating}"
    "（前后分别有 {previous_n} 条和 {recent_n} 条评分）。",
)
_ROSE, _FELL = Phrase("rose", "上升"), Phrase("fell", "下降")
_HOLDS_UP = Phrase("It is {holds_up_words}.", "它{holds_up_words}。")
_CHANGES = Phrase("### Changes since the period before", "### 与上一时段相比的变化")
_HOW_COMPARED = Phrase(
    "The last two years are set against the two before. Only changes too large to be chance are "
    "listed.",
    "这里把近两年与此前两年相比，只列出大到不像是偶然的变化。",
)
_NO_CHANGE = Phrase(
    "No course that could be tested changed by more than chance gives [{id}].",
    "能够检验的课程中，没有一门的变化超出偶然波动 [{id}]。",
)
_TOO_FEW = Phrase(
    "No course has enough ratings in both periods to tell [{id}].",
    "没有一门课在两个时段都有足够的评分，无法判断 [{id}]。",
)
_FIGURES = Phrase("### The largest courses", "### 规模最大的课程")
_GRADED, _LOW = Phrase("Letter grades", "字母成绩人数"), Phrase("D or F", "D 或 F 的比例")
_BOTTLENECKS = Phrase("### Bottleneck prerequisites", "### 瓶颈先修课")
_WAITING = Phrase("Courses that wait on it", "受其制约的课程数")
_REQUIRED_FOR = Phrase("Required for", "直接要求它的课程")
_NO_BOTTLENECK = Phrase(
    "No course is the only way into several others.", "没有哪门课是通往多门课程的唯一途径。"
)
_THEMES = Phrase("### What students say", "### 学生怎么说")
_THEME = Phrase(
    "{count_words}, against {share_elsewhere} in the other courses.",
    "{count_words}，其他课程中为 {share_elsewhere}。",
)
_NO_THEME = Phrase(
    "No phrase sets one course's recent reviews apart from the others'.",
    "没有哪种说法在某门课的近年评价中明显多于其他课程。",
)


async def memo(writer: Writer, request: BriefRequest) -> None:
    assert request.subject
    found = await gather(writer, request.subject)
    if has_nothing(found):
        writer.answer(writer.say(_UNKNOWN, subject=found.subject))
        return
    if not (rows_of(found.totals) or rows_of(found.grades) or rows_of(found.entries)):
        return  # the writer says what failed
    _say_attention(writer, found)
    _say_changes(writer, found)
    _say_figures(writer, found)
    _say_bottlenecks(writer, found)
    _say_themes(writer, found)
    say_limits(writer, found)
    if isinstance(found.ratings, Found):
        doubt_the_sample(writer, found.ratings)


def real_changes(changes: Found | None) -> list[Row]:
    return [row for row in rows_of(changes) if row["beyond_chance"]]


def _say_attention(writer: Writer, found: Gathered) -> None:
    """The most reasons first, and among equals the most D and F grades beyond the usual."""
    reasons: defaultdict[str, list[tuple[Row, str]]] = defaultdict(list)
    for row in filter(has_many_low_grades, rows_of(found.grades)):
        reasons[row["course"]].append((row, writer.say(_MANY_LOW, row)))
    for row in real_changes(found.changes):
        if row["course_trend_delta"] < 0:
            reasons[row["course"]].append((row, _moved(writer, row)))
    for overall in rows_of(found.overall):
        usual = "rating" if "rating" in overall.cells else "course_rating"
        for row in _most_rated_first(found):
            if overall[usual] and is_rated_low(row, overall[usual]):
                why = writer.say(_RATED_LOW, row, usual=overall.value(usual))
                reasons[row["course"]].append((row, why))
    first = sorted(reasons, key=lambda course: -len(reasons[course]))[:_MOST_NAMED]
    if first:
        cite = f"[{', '.join(reasons[course][0][0].citation for course in first)}]"
        courses = writer.joined(first)
        writer.answer(writer.say(_FIRST, subject=found.subject, courses=courses, cite=cite))
    elif ids := [each.id for each in (found.grades, found.totals) if isinstance(each, Found)]:
        cite = f"[{', '.join(ids)}]"
        writer.answer(writer.say(_NONE_FIRST, subject=found.subject, cite=cite), sure=False)
    writer.paragraph(f"**{writer.say(NOT_FOR_PERSONNEL)}**")
    held_up, lines = _by_course(found.bottlenecks), []
    for course in first:
        sentences = [why for _, why in reasons[course]]
        if course in held_up:
            sentences.append(writer.say(_HOLDS_UP, held_up[course]))
        lines.append(_item(writer, course, sentences))
        writer.follow_up(course=course)
    _section(writer, _ATTENTION, "\n".join(lines))


def _say_changes(writer: Writer, found: Gathered) -> None:
    if found.changes is None:
        return
    rows, id_ = real_changes(found.changes), found.changes.id
    text = "\n".join(_item(writer, row["course"], [_moved(writer, row)]) for row in rows)
    if not rows:
        was_tested = any(row["course_trend_delta"] is not None for row in found.changes.rows)
        text = writer.say(_NO_CHANGE if was_tested else _TOO_FEW, id=id_)
    _section(writer, _CHANGES, f"{writer.say(_HOW_COMPARED)}\n\n{text}")


def _moved(writer: Writer, row: Row) -> str:
    return writer.say(
        _MOVED, row, way=writer.say(_FELL if row["course_trend_delta"] < 0 else _ROSE)
    )


def _say_figures(writer: Writer, found: Gathered) -> None:
    graded, rated = _by_course(found.grades), _by_course(found.totals)
    courses = sorted(graded, key=lambda course: -graded[course]["graded"])
    courses += [row["course"] for row in _most_rated_first(found) if row["course"] not in graded]
    lines = [
        [
            course,
            *_cells(graded.get(course), "graded", "gpa", "share_df"),
            *_cells(rated.get(course), "course_rating", "course_n"),
        ]
        for course in courses[:_MOST_ROWS]
    ]
    if lines:
        headings = [COURSE, _GRADED, OFFICIAL_GPA, _LOW, RATING, RATINGS]
        _section(writer, _FIGURES, writer.table(headings, lines))
    if graded:
        writer.paragraph(writer.say(NOT_TEACHING))


def _say_bottlenecks(writer: Writer, found: Gathered) -> None:
    graded = _by_course(found.grades)
    lines = [
        [
            row["course"],
            *_cells(row, "holds_up", "required_for"),
            *_cells(graded.get(row["course"]), "share_df"),
        ]
        for row in rows_of(found.bottlenecks)[:_MOST_NAMED]
    ]
    if lines:
        _section(writer, _BOTTLENECKS, writer.table([COURSE, _WAITING, _REQUIRED_FOR, _LOW], lines))
    elif isinstance(found.bottlenecks, Empty):
        _section(writer, _BOTTLENECKS, writer.say(_NO_BOTTLENECK))


def _say_themes(writer: Writer, found: Gathered) -> None:
    """Each course's surest theme, those that most reviews share first."""
    if found.themes is None:
        return
    surest = {row["course"]: row for row in reversed(found.themes.rows)}
    lines = []
    for row in sorted(surest.values(), key=lambda row: -row["count"])[:_MOST_NAMED]:
        quotation = row.worded("quotation") if row["quotation"] else ""
        lines.append(_item(writer, row["course"], [writer.say(_THEME, row), quotation]))
    _section(writer, _THEMES, "\n".join(lines) or writer.say(_NO_THEME))


def _section(writer: Writer, heading: Phrase, text: str) -> None:
    if text:
        writer.paragraph(f"{writer.say(heading)}\n\n{text}")


def _item(writer: Writer, course: str, sentences: list[str]) -> str:
    return writer.say(_ITEM, course=course, text=writer.sentences(sentences))


def _cells(row: Row | None, *columns: str) -> list[str | None]:
    return [row.in_table(column) if row else None for column in columns]


def _by_course(outcome: Outcome | None) -> dict[str, Row]:
    return {row["course"]: row for row in outcome.rows} if isinstance(outcome, Found) else {}


def _most_rated_first(found: Gathered) -> list[Row]:
    return sorted(rows_of(found.totals), key=lambda row: -(row["course_n"] or 0))

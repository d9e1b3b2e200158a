"""What a memo did not cover, and what its data cannot show."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from ..core.frames import with_provenance
from ..core.hints import with_hint
from ..core.language import Phrase
from ..core.privacy import caveat
from ..core.terms import term_of
from .comparisons import HOW_TO_GIVE_GRADES
from .memo_research import (
    MOST_REQUESTS,
    Gathered,
)
from .writer import Empty, Found, Writer, rows_of

_MOST_LISTED = 12

_HEADING = Phrase("### What this does not show", "### 这份备忘录不能说明什么")
_COVERED_TITLE = Phrase("What the memo on {subject} covers", "{subject} 备忘录的覆盖范围")
_COVERED = Phrase(
    "Of {courses_reviewed_words}, ratings were read for {courses_rated}, recent reviews for "
    "{courses_read}, and {courses_tested} could be tested for a change in ratings {cite}. "
    "That took {requests_made_words} to CourseScope, of a budget of {request_budget}.",
    "在 {courses_reviewed_words}中，读取了 {courses_rated} 门的评分、{courses_read} 门的近年评价，"
    "其中 {courses_tested} 门能够检验评分的变化 {cite}。"
    "共向 CourseScope 发出 {requests_made_words}，上限为 {request_budget} 次。",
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
    "The grade files have no letter grades in this subject.",
    "成绩文件中没有这个学科的字母成绩。",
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
        "requests_made": found.requests,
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

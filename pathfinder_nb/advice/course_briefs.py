"""Briefs on one course or a shortlist: all about it, one fact, or its prerequisites."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..core.language import Phrase
from ..core.privacy import caveat
from ..sources.catalog.entries import Entry
from ..sources.grades.columns import NOT_TEACHING
from ..student.record import read_record
from . import comparisons
from .catalog_use import entries_at_hand
from .comparisons import (
    ANECDOTE_BELOW,
    COURSE,
    DIFFICULTY,
    OFFICIAL_GPA,
    RATING,
    RATINGS,
    WHICH_IS_WHICH,
    look_up_official,
    look_up_totals,
    say_official_grades,
    say_who_taught_last,
)
from .professor_briefs import say_which_are_unrated, say_who_is_best
from .request import BriefRequest
from .writer import Failed, Found, Outcome, Row, Writer, rows_of, say_which_record

# Catalog entries, from CourseScope and from the catalog itself, and the sentences made of them.

_UNITS = Phrase("{course} carries {units_words}.", "{course} 这门课有 {units_words}。")
_NO_UNITS = Phrase(
    "The catalog gives no units for {course} {cite}.", "课程目录未列出 {course} 的学分 {cite}。"
)
_NEEDS = Phrase(
    "The catalog's prerequisites for {course} are {prerequisites}.",
    "课程目录中 {course} 的先修要求是 {prerequisites}。",
)
_NEEDS_NOTHING = Phrase(
    "The catalog shows no prerequisite for {course} {cite}.",
    "课程目录未列出 {course} 的先修要求 {cite}。",
)
_GE = Phrase(
    "For general education, {course} counts as {general_education}.",
    "{course} 的通识（GE）类别是 {general_education}。",
)
_NO_GE = Phrase(
    "The catalog shows no general education credit for {course} {cite}.",
    "课程目录未列出 {course} 的通识（GE）类别 {cite}。",
)
_COVERS = Phrase(
    "The catalog describes {course}, {title}, as {description}.",
    "课程目录对 {course}（{title}）的介绍是 {description}。",
)
_NO_DESCRIPTION = Phrase(
    "{course} is {title}, and the catalog has no description of it.",
    "{course} 是 {title}，课程目录中没有它的介绍。",
)
_SENTENCES = {
    "units": (_UNITS, _NO_UNITS),
    "prerequisites": (_NEEDS, _NEEDS_NOTHING),
    "general_education": (_GE, _NO_GE),
    "description": (_COVERS, _NO_DESCRIPTION),
}
_FILE_DIFFERS = Phrase(
    "The catalog itself differs from CourseScope's copy on {course}: {words}.",
    "课程目录原文对 {course} 的记载与 CourseScope 的副本不同：{words}。",
)
_ENDS = Phrase("{course} is no longer offered from {ends}.", "{course} 自 {ends} 起停开。")
_OTHER_RULES = {
    "credit_limitation": Phrase(
        "{course} has a limit on credit: {credit_limitation}.",
        "{course} 有学分限制：{credit_limitation}。",
    ),
    "restriction": Phrase(
        "{course} has a restriction: {restriction}.", "{course} 有选课限制：{restriction}。"
    ),
}
_NOT_LISTED = Phrase("The catalog has no {course}.", "课程目录中没有 {course}。")


@dataclass(frozen=True)
class Entries:
    rows: dict[str, Row]
    """By course: CourseScope's entry, or else the catalog's own."""
    in_catalog: dict[str, Row]
    unlisted: list[str]
    """The courses that every catalog has said it lacks."""


async def look_up_entries(
    writer: Writer, courses: list[str], *, with_rules: bool = False
) -> Entries:
    """The catalog's own are evidence only if they add to CourseScope's, as `with_rules` can."""
    failures = len(writer.failures)
    outcomes = [await writer.look_up("catalog", course=courses)]
    served = {row["course"]: row for row in rows_of(outcomes[0])}

    def adds(entry: Entry) -> bool:
        has_rules = with_rules and (entry.credit_limitation or entry.restriction)
        if entry.course not in served or entry.ends or has_rules:
            return True
        own, theirs = entry._asdict(), served[entry.course]
        return any(_comparable(own, name) != _comparable(theirs, name) for name in _SENTENCES)

    if adding := [each.course for each in await entries_at_hand(writer, courses) if adds(each)]:
        outcomes.append(await writer.look_up("catalog_courses", courses=adding))
    in_catalog = {row["course"]: row for each in outcomes[1:] for row in rows_of(each)}
    rows = served | {key: row for key, row in in_catalog.items() if key not in served}
    is_sure = len(writer.failures) == failures and Failed() not in outcomes
    # A course that was named in Chinese comes back under another key.
    lacking = [key for key in courses if key not in rows and key.isascii()]
    return Entries(rows, in_catalog, lacking if is_sure else [])


def sentence(writer: Writer, entry: Row, column: str) -> str:
    has_it, lacks_it = _SENTENCES[column]
    phrase = has_it if entry[column] else lacks_it
    return writer.say(phrase, entry, course=entry["course"])


def say_what_the_catalog_adds(writer: Writer, entries: Entries, *columns: str) -> None:
    for course, listed in entries.in_catalog.items():
        if listed["ends"]:
            writer.finding(writer.say(_ENDS, listed, course=course))
        for column, phrase in _OTHER_RULES.items() if "prerequisites" in columns else ():
            if listed[column]:
                writer.finding(writer.say(phrase, listed, course=course))
        for column in columns:
            if _comparable(listed, column) != _comparable(entries.rows[course], column):
                writer.finding(
                    writer.say(_FILE_DIFFERS, course=course, words=listed.worded(column))
                )


def say_what_is_unlisted(writer: Writer, entries: Entries) -> None:
    """As a part of an answer. With nothing else found, the turn ends with the source's reason."""
    if entries.unlisted and writer.has_content:
        writer.paragraph(writer.say(_NOT_LISTED, course=writer.joined(entries.unlisted)))


def _comparable(entry: Row | dict[str, Any], column: str) -> object:
    """Spelling, spaces and marks are no difference."""
    if column == "units":
        return entry["units_min"], entry["units_max"]
    return "".join(filter(str.isalnum, (entry[column] or "").casefold()))


# What a course requires, and how the student's courses stand against that.

_STANDINGS = {
    "met": Phrase(
        "By the courses that you gave, you meet the prerequisites of {course} {cite}.",
        "根据你提供的课程，你已满足 {course} 的先修要求 {cite}。",
    ),
    "unmet": Phrase(
        "By the courses that you gave, you do not yet meet the prerequisites of {course} {cite}.",
        "根据你提供的课程，你尚未满足 {course} 的先修要求 {cite}。",
    ),
    "conditional": Phrase(
        "You will meet the prerequisites of {course} if you do well enough in your courses in "
        "progress {cite}.",
        "只要在修的课程达到要求，你就能满足 {course} 的先修要求 {cite}。",
    ),
    "unknown": Phrase(
        "The courses that you gave do not settle whether you meet the prerequisites of {course} "
        "{cite}.",
        "仅凭你提供的课程，无法判断你是否满足 {course} 的先修要求 {cite}。",
    ),
}
_STILL_NEEDED = Phrase(
    "Still to take, some of them as alternatives: {courses} [{id}].",
    "尚未完成（其中部分可任选其一）：{courses} [{id}]。",
)
_NO_PROMISE = caveat(
    "Meeting the prerequisites promises no enrolment.", "满足先修要求并不保证能选上课。"
)
_ASK_ADVISOR = caveat("Confirm with the department's advisor.", "请向院系顾问确认。")
_SAY_WHAT_YOU_HAVE = Phrase(
    "Say which courses you have taken, with your grades, to have them checked against this.",
    "告诉我你修过哪些课、成绩如何，就可以对照这些要求检查。",
)
_CHAIN = Phrase("Prerequisites", "先修课程")


async def prerequisites(writer: Writer, request: BriefRequest) -> None:
    entries = await look_up_entries(writer, request.courses, with_rules=True)
    chain = await _look_up_chain(writer, request, list(entries.rows)) if entries.rows else None
    verdicts = {row["course"]: row for row in _judged(chain)}
    # In "do I need A before B", the question is about B.
    leads_on = {row["course"] for row in rows_of(chain) if row["required_by"] in entries.rows}
    for course, entry in sorted(entries.rows.items(), key=lambda item: item[0] in leads_on):
        if chain and course in verdicts:
            _say_verdict(writer, chain, verdicts[course])
        writer.answer(sentence(writer, entry, "prerequisites"))
        writer.follow_up(course=course, focus="professors")
        if entry["prerequisites"]:
            writer.follow_up(plan=course)
    say_what_the_catalog_adds(writer, entries, "prerequisites")
    say_what_is_unlisted(writer, entries)
    if verdicts:
        say_which_record(writer, request)
    has_some = any(entry["prerequisites"] for entry in entries.rows.values())
    if has_some and writer.record(request) is None:
        writer.paragraph(writer.say(_SAY_WHAT_YOU_HAVE))
    if chain and len(chain.rows) > 1:
        writer.chart("prerequisites", _CHAIN, chain)


async def add_to_overview(writer: Writer, request: BriefRequest, courses: list[str]) -> None:
    chain = await _look_up_chain(writer, request, courses)
    if chain is None:
        return
    for row in _judged(chain):
        _say_verdict(writer, chain, row)
    if _judged(chain):
        say_which_record(writer, request)
    if len(courses) == 1 and len(chain.rows) > 1:
        writer.chart("prerequisites", _CHAIN, chain, "plan")
        for row in [each for each in chain.rows if each["depth"] == 1 and each["in_catalog"]][:2]:
            writer.follow_up(course=row["course"], focus="professors")


async def _look_up_chain(writer: Writer, request: BriefRequest, courses: list[str]) -> Found | None:
    record = writer.record(request)
    completed = None if record is None else read_record(record)
    chain = await writer.look_up("prerequisites", course=courses, completed=completed)
    return chain if isinstance(chain, Found) else None


def _judged(chain: Found | None) -> list[Row]:
    return [row for row in rows_of(chain) if row["depth"] == 0 and row["status"]]


def _say_verdict(writer: Writer, chain: Found, row: Row) -> None:
    course = row["course"]
    writer.answer(writer.say(_STANDINGS[row["status"]], row, course=course))
    needed = (r["course"] for r in chain.rows if r["required_by"] == course and r["still_needed"])
    reasons = [row.value("reasons")] if row["reasons"] and row["status"] != "met" else []
    if courses := writer.joined(dict.fromkeys(needed)):
        reasons.append(writer.say(_STILL_NEEDED, courses=courses, id=chain.id))
    writer.paragraph(writer.sentences(reasons))
    writer.doubt(_NO_PROMISE, _ASK_ADVISOR, chain)


# All about a course, or one fact.

_IS = Phrase("{course} is {title}", "{course} 是 {title}")
_CARRIES = Phrase(" and carries {units_words}", "，计 {units_words}")
_AND_RATED = Phrase("; students rate it {rated}", "；学生评分为 {rated}")
_STOP = Phrase(".", "。")
_RATED = Phrase("Students rate {course} {rated}.", "学生给 {course} 的评分为 {rated}。")
_RATED_BEST = Phrase(
    "Of these courses, {course} has the highest rating: {rated}.",
    "这些课中 {course} 的评分最高：{rated}。",
)
_SIDE_BY_SIDE = Phrase(
    "Here is what the catalog says of these courses.", "以下是课程目录中这些课的信息。"
)
_DIFFICULTY = Phrase(
    "Students put the difficulty of {course} at {course_difficulty} out of 5, from "
    "{course_difficulty_n_words}.",
    "学生给 {course} 的难度打 {course_difficulty} 分（满分 5 分），"
    "来自 {course_difficulty_n_words}。",
)
_LEAST_DIFFICULT = Phrase(
    "Of these courses, students find {course} the least difficult: {course_difficulty} out of 5, "
    "from {course_difficulty_n_words}.",
    "这些课中，学生认为 {course} 的难度最低：{course_difficulty} 分（满分 5 分），"
    "来自 {course_difficulty_n_words}。",
)
_DEPENDS = caveat(
    "Higher is harder, and it depends on who teaches it. Reviews do not give hours of work.",
    "分数越高越难，且因教授而异。评价中没有每周所需时间的数据。",
)
_POOLED = caveat(
    "A course's rating and difficulty count the reviews of all its professors together, past ones "
    "too. A small difference between courses means little.",
    "一门课的评分和难度合并计算了历任教授的评价。课程之间的小差距说明不了什么。",
)
_WITH_RATINGS = Phrase(
    "These have ratings to compare: {courses}.", "有评分可供比较的是：{courses}。"
)
TITLE = Phrase("Title", "名称")
UNITS = Phrase("Units", "学分")
AREAS = Phrase("General education", "通识（GE）")
PREREQUISITES = Phrase("Prerequisites", "先修要求")
_SCATTER = Phrase("Rating against difficulty", "评分与难度")
_COMPARED = ("units", "prerequisites")


async def overview(writer: Writer, request: BriefRequest) -> None:
    courses = request.courses
    entries = await look_up_entries(writer, courses)
    professors = await writer.look_up("course_professors", course=courses)
    totals = totals_by_course(writer, professors)
    if len(courses) == 1:
        await _one_course(writer, request, entries, professors, totals)
    else:
        await _shortlist(writer, request, entries, totals)
        if isinstance(professors, Found):
            comparisons.doubt_the_sample(writer, professors)
    say_what_the_catalog_adds(writer, entries, *_COMPARED)
    say_what_is_unlisted(writer, entries)


async def units(writer: Writer, request: BriefRequest) -> None:
    await _from_the_catalog(writer, request, "units")


async def general_education(writer: Writer, request: BriefRequest) -> None:
    await _from_the_catalog(writer, request, "general_education")


async def description(writer: Writer, request: BriefRequest) -> None:
    await _from_the_catalog(writer, request, "description")


async def difficulty(writer: Writer, request: BriefRequest) -> None:
    courses = request.courses
    professors = await writer.look_up("course_professors", course=courses)
    totals = rows_of(totals_by_course(writer, professors))
    rows = sorted((r for r in totals if r["course_difficulty_n"]), key=_by_difficulty)
    if len(rows) > 1 and len(rows) == len(courses):
        first = rows[0]
        writer.answer(writer.say(_LEAST_DIFFICULT, first, course=first["course"]), sure=False)
    for row in rows[1:] if writer.has_content else rows:
        is_sure = row["course_difficulty_n"] >= ANECDOTE_BELOW
        writer.answer(writer.say(_DIFFICULTY, row, course=row["course"]), sure=is_sure)
        if not is_sure:
            writer.paragraph(writer.say(comparisons.TOO_FEW))
    await say_official_grades(writer, courses)
    say_which_are_unrated(writer, courses, [row["course"] for row in rows])
    if isinstance(professors, Found) and rows:
        writer.paragraph(writer.say(_DEPENDS))
        writer.note(writer.say(_POOLED))
        comparisons.doubt_the_sample(writer, professors)
        if len(courses) == 1:
            by_recency = comparisons.latest_first(comparisons.rated_rows(professors))
            who = comparisons.professor_of(writer)
            comparisons.ratings_table(writer, by_recency, who, comparisons.PROFESSOR)
    for course in courses:
        writer.follow_up(course=course, focus="easiest")
        writer.follow_up(course=course, focus="grades")


def totals_by_course(writer: Writer, professors: Outcome) -> Found | None:
    if isinstance(professors, Found) and comparisons.rated_rows(professors):
        return writer.analyse("combine", professors)
    return None


async def _from_the_catalog(writer: Writer, request: BriefRequest, column: str) -> None:
    entries = await look_up_entries(writer, request.courses)
    for entry in entries.rows.values():
        writer.answer(sentence(writer, entry, column))
    if column in _COMPARED:
        say_what_the_catalog_adds(writer, entries, column)
    say_what_is_unlisted(writer, entries)
    for course in entries.rows:
        writer.follow_up(course=course, focus="professors")
        writer.follow_up(course=course, focus="prerequisites")


async def _one_course(
    writer: Writer,
    request: BriefRequest,
    entries: Entries,
    professors: Outcome,
    totals: Found | None,
) -> None:
    entry, total = next(iter(entries.rows.values()), None), next(iter(rows_of(totals)), None)
    is_sure = total is None or total["course_n"] >= ANECDOTE_BELOW
    if entry:
        text = writer.say(_IS, entry, course=entry["course"])
        if entry["units"]:
            text += writer.say(_CARRIES, entry)
        if total:
            text += writer.say(_AND_RATED, rated=comparisons.rated(writer, total))
        writer.answer(text + writer.say(_STOP), sure=is_sure)
    elif total:
        figures = comparisons.rated(writer, total)
        writer.answer(writer.say(_RATED, course=total["course"], rated=figures), sure=is_sure)
    course = (entry or total or {"course": request.courses[0]})["course"]
    rated = professors if isinstance(professors, Found) and total else None
    await say_official_grades(writer, [course])
    official = await look_up_official(writer, course, rated)
    if rated:
        comparisons.doubt_the_sample(writer, rated)
        say_who_is_best(writer, rated, official)
        writer.note(writer.say(_POOLED))
    elif entry:
        say_which_are_unrated(writer, [course], [])
    say_who_taught_last(writer, official)
    if entry:
        for column in ("description", "prerequisites", "general_education"):
            writer.finding(sentence(writer, entry, column))
        await add_to_overview(writer, request, [entry["course"]])


async def _shortlist(
    writer: Writer, request: BriefRequest, entries: Entries, totals: Found | None
) -> None:
    ratings = {row["course"]: row for row in rows_of(totals) if row["course_n"]}
    keys = list(entries.rows | ratings)
    if not keys:
        return
    solid = [row for row in ratings.values() if row["course_n"] >= ANECDOTE_BELOW]
    if len(solid) > 1 and not writer.failures:
        first = max(solid, key=lambda row: row["course_rating"])
        figures = comparisons.rated(writer, first)
        writer.answer(writer.say(_RATED_BEST, course=first["course"], rated=figures), sure=False)
    else:
        writer.answer(writer.say(_SIDE_BY_SIDE))
    grades = {row["course"]: row for row in await look_up_totals(writer, keys)}
    courses_table(writer, keys, entries.rows, ratings, grades)
    for key in keys:
        facts = [sentence(writer, entries.rows[key], c) for c in _COMPARED if key in entries.rows]
        if key in ratings:
            facts.append(
                writer.say(_RATED, course=key, rated=comparisons.rated(writer, ratings[key]))
            )
        is_sure = key not in ratings or ratings[key] in solid
        writer.conclude(writer.sentences(facts), sure=is_sure)
        writer.follow_up(course=key, focus="professors")
    if totals and totals.frame["course_difficulty"].notna().any():
        writer.chart("rating_vs_difficulty", _SCATTER, totals)
    if entries.rows and writer.record(request) is not None:
        await add_to_overview(writer, request, list(entries.rows))


def courses_table(
    writer: Writer,
    keys: list[str],
    entries: dict[str, Row],
    ratings: dict[str, Row],
    grades: dict[str, Row],
) -> None:
    def cells(row: Row | None, *columns: str) -> list[str | None]:
        return [row.in_table(column) if row else None for column in columns]

    lines = [
        [
            key,
            *cells(entries.get(key), "title", "units", "general_education", "prerequisites"),
            *cells(ratings.get(key), "course_rating", "course_n", "course_difficulty"),
            *cells(grades.get(key), "gpa"),
        ]
        for key in keys
    ]
    headings = [COURSE, TITLE, UNITS, AREAS, PREREQUISITES, RATING, RATINGS, DIFFICULTY]
    writer.paragraph(writer.table([*headings, OFFICIAL_GPA], lines))
    if grades:
        writer.paragraph(writer.say(WHICH_IS_WHICH if ratings else NOT_TEACHING))
    if ratings:
        writer.note(writer.say(_POOLED))
        writer.note(writer.say(_WITH_RATINGS, courses=writer.joined(ratings)))


def _by_difficulty(row: Row) -> tuple[bool, float]:
    return row["course_difficulty_n"] < ANECDOTE_BELOW, row["course_difficulty"]

"""Briefs on one course or a shortlist: all about it, or one fact."""

from __future__ import annotations

from ....core._privacy import caveat
from ....core.text._language import Phrase
from ....sources.grades._schemas import NOT_TEACHING
from .._outcomes import Found, Outcome, Row, rows_of
from .._request import BriefRequest
from .._writer import Writer
from . import _prerequisites, _ratings, _teachers
from ._entries import (
    Entries,
    look_up_entries,
    say_what_is_unlisted,
    say_where_the_file_differs,
    sentence,
)
from ._official import (
    OFFICIAL_GPA,
    WHICH_IS_WHICH,
    look_up_official,
    look_up_totals,
    say_official_grades,
    say_who_taught_last,
)
from ._ratings import ANECDOTE_BELOW, COURSE, DIFFICULTY, RATING, RATINGS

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
            _ratings.doubt_the_sample(writer, professors)
    say_where_the_file_differs(writer, entries, *_COMPARED)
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
            writer.paragraph(writer.say(_ratings.TOO_FEW))
    await say_official_grades(writer, courses)
    _teachers.say_which_are_unrated(writer, courses, [row["course"] for row in rows])
    if isinstance(professors, Found) and rows:
        writer.paragraph(writer.say(_DEPENDS))
        writer.method(writer.say(_POOLED))
        _ratings.doubt_the_sample(writer, professors)
        if len(courses) == 1:
            by_recency = _ratings.latest_first(_ratings.rated_rows(professors))
            who = _ratings.professor_of(writer)
            _ratings.ratings_table(writer, by_recency, who, _ratings.PROFESSOR)
    for course in courses:
        writer.follow_up(course=course, focus="easiest")
        writer.follow_up(course=course, focus="grades")


def totals_by_course(writer: Writer, professors: Outcome) -> Found | None:
    if isinstance(professors, Found) and _ratings.rated_rows(professors):
        return writer.analyse("combine", professors)
    return None


async def _from_the_catalog(writer: Writer, request: BriefRequest, column: str) -> None:
    entries = await look_up_entries(writer, request.courses)
    for entry in entries.rows.values():
        writer.answer(sentence(writer, entry, column))
    if column in _COMPARED:
        say_where_the_file_differs(writer, entries, column)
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
            text += writer.say(_AND_RATED, rated=_ratings.rated(writer, total))
        writer.answer(text + writer.say(_STOP), sure=is_sure)
    elif total:
        figures = _ratings.rated(writer, total)
        writer.answer(writer.say(_RATED, course=total["course"], rated=figures), sure=is_sure)
    course = (entry or total or {"course": request.courses[0]})["course"]
    rated = professors if isinstance(professors, Found) and total else None
    await say_official_grades(writer, [course])
    official = await look_up_official(writer, course, rated)
    if rated:
        _ratings.doubt_the_sample(writer, rated)
        _teachers.say_who_is_best(writer, rated, official)
        writer.method(writer.say(_POOLED))
    elif entry:
        _teachers.say_which_are_unrated(writer, [course], [])
    say_who_taught_last(writer, official)
    if entry:
        for column in ("description", "prerequisites", "general_education"):
            writer.finding(sentence(writer, entry, column))
        await _prerequisites.add_to_overview(writer, request, [entry["course"]])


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
        figures = _ratings.rated(writer, first)
        writer.answer(writer.say(_RATED_BEST, course=first["course"], rated=figures), sure=False)
    else:
        writer.answer(writer.say(_SIDE_BY_SIDE))
    grades = {row["course"]: row for row in await look_up_totals(writer, keys)}
    courses_table(writer, keys, entries.rows, ratings, grades)
    for key in keys:
        facts = [sentence(writer, entries.rows[key], c) for c in _COMPARED if key in entries.rows]
        if key in ratings:
            facts.append(writer.say(_RATED, course=key, rated=_ratings.rated(writer, ratings[key])))
        is_sure = key not in ratings or ratings[key] in solid
        writer.conclude(writer.sentences(facts), sure=is_sure)
        writer.follow_up(course=key, focus="professors")
    if totals and totals.frame["course_difficulty"].notna().any():
        writer.chart("rating_vs_difficulty", _SCATTER, totals)
    if entries.rows and writer.record(request) is not None:
        await _prerequisites.add_to_overview(writer, request, list(entries.rows))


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
        writer.method(writer.say(_POOLED))
        writer.method(writer.say(_WITH_RATINGS, courses=writer.joined(ratings)))


def _by_difficulty(row: Row) -> tuple[bool, float]:
    return row["course_difficulty_n"] < ANECDOTE_BELOW, row["course_difficulty"]

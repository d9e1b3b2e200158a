"""Briefs on one course or a shortlist: all about it, or one fact."""

from __future__ import annotations

from ..core.frames import derived_frame
from ..core.language import Phrase
from ..core.privacy import caveat
from ..evidence.columns import LOAD
from ..sources.grades.columns import NOT_TEACHING
from . import comparisons
from .catalog_entries import (
    Entries,
    look_up_entries,
    say_what_is_unlisted,
    say_which_have_ended,
    sentence,
)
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
    official_grades,
    who_taught_last,
)
from .prerequisite_briefs import add_to_overview
from .request import BriefRequest
from .staff_briefs import say_which_are_unrated, say_who_is_best
from .writer import MOST_IN_SIGHT, Found, Outcome, Row, Writer, rows_of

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
_EASIEST, _HARDEST = Phrase("easiest", "容易"), Phrase("hardest", "难")
_AS_STUDENTS_FIND = Phrase(
    "Of these courses, students find {course} the {most}: a difficulty of {course_difficulty} "
    "out of 5, from {course_difficulty_n_words}.",
    "这些课中，学生认为 {course} 最{most}：难度 {course_difficulty} 分（满分 5 分），"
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
_LEAST_LEAD = 0.1
"""Out of 5. Means that are closer than this are called level."""

_AS_DIFFICULT = Phrase(
    "Students find {courses} about equally difficult {cite}.",
    "学生认为 {courses} 的难度差不多 {cite}。",
)
_BY_GRADES = Phrase(
    "Going by official grades, {course} looks the {most} of these: an average GPA of {gpa}, from "
    "{graded_words}.",
    "从官方成绩看，其中 {course} 最{most}：平均绩点 {gpa}，来自 {graded_words}。",
)
_LOAD = Phrase("Units in all", "学分合计")
_IN_ALL = Phrase("Together they carry {units_in_all} units.", "合计 {units_in_all} 学分。")
_BY_PROFESSOR = Phrase("By professor", "各位教授")
_MORE_FACTS = Phrase("More from the catalog", "课程目录的其他信息")
_NEEDS = Phrase("What each one needs", "各自的先修要求")
_FIND_IT = Phrase("Find {courses} in Schedule Builder.", "在 Schedule Builder 中查找 {courses}。")
TITLE = Phrase("Title", "名称")
UNITS = Phrase("Units", "学分")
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
    say_which_have_ended(writer, entries)
    entries.note_differences(writer, *_COMPARED)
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
    felt = {row["course"]: row for row in totals if row["course_difficulty_n"]}
    grades = {row["course"]: row for row in await look_up_totals(writer, courses)}
    if len(courses) > 1:
        _compare_difficulty(writer, request, felt, grades)
    else:
        said = [*(_as_felt(writer, _DIFFICULTY, row) for row in felt.values())]
        said += (official_grades(writer, row) for row in grades.values())
        writer.answer(writer.sentences(said), sure=not any(map(_is_thin, felt.values())))
    say_which_are_unrated(writer, courses, list(felt))
    if isinstance(professors, Found) and felt:
        writer.note(writer.say(_DEPENDS))
        writer.note(writer.say(_POOLED))
        comparisons.doubt_the_sample(writer, professors)
        if len(courses) == 1:
            by_recency = comparisons.latest_first(comparisons.rated_rows(professors))
            who = comparisons.professor_of(writer)
            comparisons.ratings_table(writer, by_recency, who, comparisons.PROFESSOR)
    writer.next_step(writer.say(comparisons.WHO_TEACHES))
    for course in courses:
        writer.follow_up(course=course, focus="easiest")
        writer.follow_up(course=course, focus="grades")


def _compare_difficulty(
    writer: Writer, request: BriefRequest, felt: dict[str, Row], grades: dict[str, Row]
) -> None:
    """Where some course has too few ratings, the official grades say more."""
    count, sign = len(request.courses), -1 if request.worst_first else 1
    most = writer.say(_HARDEST if request.worst_first else _EASIEST)
    graded = [row for row in grades.values() if row["graded"]]
    is_well_rated = len(felt) == count and not any(map(_is_thin, felt.values()))
    ranked = sorted(felt.values(), key=lambda row: (_is_thin(row), sign * row["course_difficulty"]))
    if len(graded) == count and not is_well_rated:
        first = max(graded, key=lambda row: sign * row["gpa"])
        writer.answer(writer.say(_BY_GRADES, first, course=first["course"], most=most), sure=False)
    elif len(felt) == count and _are_level(ranked, "course_difficulty"):
        level = writer.joined(row["course"] for row in ranked[:2])
        writer.answer(writer.say(_AS_DIFFICULT, ranked[0], courses=level), sure=False)
    elif len(felt) == count:
        writer.answer(_as_felt(writer, _AS_STUDENTS_FIND, ranked[0], most=most), sure=False)
    else:
        said = (_as_felt(writer, _DIFFICULTY, row) for row in felt.values())
        writer.answer(writer.sentences(said), sure=False)
    lines = [
        [
            key,
            *_cells(felt.get(key), "course_difficulty", "course_difficulty_n"),
            *_cells(grades.get(key), "gpa", "share_f"),
        ]
        for key in dict.fromkeys([*(row["course"] for row in ranked), *grades])
    ]
    writer.short_table([COURSE, DIFFICULTY, RATINGS, OFFICIAL_GPA, comparisons.SHARE_OF_FS], lines)


def _are_level(ranked: list[Row], column: str) -> bool:
    return len(ranked) > 1 and bool(abs(ranked[0][column] - ranked[1][column]) < _LEAST_LEAD)


def _as_felt(writer: Writer, phrase: Phrase, row: Row, **values: str) -> str:
    too_few = writer.say(comparisons.TOO_FEW) if _is_thin(row) else ""
    return writer.sentences([writer.say(phrase, row, course=row["course"], **values), too_few])


def _is_thin(row: Row) -> bool:
    return bool(row["course_difficulty_n"] < ANECDOTE_BELOW)


def _cells(row: Row | None, *columns: str) -> list[str | None]:
    return [row.in_table(column) if row else None for column in columns]


def totals_by_course(writer: Writer, professors: Outcome) -> Found | None:
    if isinstance(professors, Found) and comparisons.rated_rows(professors):
        return writer.analyse("combine", professors)
    return None


async def _from_the_catalog(writer: Writer, request: BriefRequest, column: str) -> None:
    may_earn_less = column == "units" and writer.record(request) is not None
    entries = await look_up_entries(writer, request.courses, with_rules=may_earn_less)
    own = [entries.own(course, column) for course in entries.rows]
    said = [sentence(writer, entry, column) for entry in own]
    if column == "units" and len(own) == len(request.courses) > 1:
        said.insert(0, _units_in_all(writer, own))
    limited = (entries.own(key) for key in entries.rows if may_earn_less)
    said += (
        sentence(writer, e, "credit_limitation") for e in limited if e.get("credit_limitation")
    )
    writer.answer(writer.sentences(said))
    say_which_have_ended(writer, entries)
    if column in _COMPARED:
        entries.note_differences(writer, column)
    say_what_is_unlisted(writer, entries)
    if entries.rows:
        writer.next_step(writer.say(_FIND_IT, courses=writer.joined(entries.rows)))
    for course in entries.rows:
        writer.follow_up(course=course, focus="professors")
        writer.follow_up(course=course, focus="prerequisites")


def _units_in_all(writer: Writer, entries: list[Row]) -> str:
    """Nothing if any course's units vary."""
    if any(row["units_min"] is None or row["units_min"] != row["units_max"] for row in entries):
        return ""
    rows = [{"units_in_all": sum(row["units_min"] for row in entries)}]
    frame = derived_frame(LOAD, rows, complete=True, demo=entries[0]["prov_demo"])
    found = writer.add_evidence(frame, writer.say(_LOAD), origin="derived")
    return writer.say(_IN_ALL, found.rows[0])


async def _one_course(
    writer: Writer,
    request: BriefRequest,
    entries: Entries,
    professors: Outcome,
    totals: Found | None,
) -> None:
    entry = next((entries.own(course, "units") for course in entries.rows), None)
    total = next(iter(rows_of(totals)), None)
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
    if entry:
        writer.paragraph(sentence(writer, entries.own(course, "description"), "description"))
        await add_to_overview(writer, request, entries)
    for row in await look_up_totals(writer, [course]):
        writer.answer(official_grades(writer, row))
    official = await look_up_official(writer, course, rated)
    with writer.folded(_BY_PROFESSOR):
        writer.paragraph(who_taught_last(writer, official))
        if rated:
            comparisons.doubt_the_sample(writer, rated)
            say_who_is_best(writer, request, rated, official)
            writer.note(writer.say(_POOLED))
    if entry and not rated:
        say_which_are_unrated(writer, [course], [])
    with writer.folded(_MORE_FACTS):
        for column in ["general_education", *entries.other_rules(course)] if entry else ():
            writer.paragraph(sentence(writer, entries.own(course, column), column))
    writer.follow_up(course=course, focus="professors")
    writer.next_step(writer.say(_FIND_IT, courses=course))


async def _shortlist(
    writer: Writer, request: BriefRequest, entries: Entries, totals: Found | None
) -> None:
    ratings = {row["course"]: row for row in rows_of(totals) if row["course_n"]}
    keys = list(entries.rows | ratings)
    if not keys:
        return
    solid = [row for row in ratings.values() if row["course_n"] >= ANECDOTE_BELOW]
    solid.sort(key=lambda row: -row["course_rating"])
    if len(solid) > 1 and not writer.failures and not _are_level(solid, "course_rating"):
        first = solid[0]
        figures = comparisons.rated(writer, first)
        writer.answer(writer.say(_RATED_BEST, course=first["course"], rated=figures), sure=False)
    else:
        writer.answer(writer.say(_SIDE_BY_SIDE))
    grades = {row["course"]: row for row in await look_up_totals(writer, keys)}
    listed = {key: entries.own(key, "units") for key in entries.rows}
    lines = [
        [
            key,
            *_cells(listed.get(key), "title", "units"),
            *_cells(ratings.get(key), "course_rating", "course_n", "course_difficulty"),
            *_cells(grades.get(key), "gpa"),
        ]
        for key in keys
    ]
    headings = [COURSE, TITLE, UNITS, RATING, RATINGS, DIFFICULTY, OFFICIAL_GPA]
    writer.paragraph(writer.table(headings, lines))
    with writer.folded(_MORE_FACTS):
        for key in entries.rows:
            facts = ("description", "general_education")
            writer.paragraph(
                writer.sentences(sentence(writer, entries.own(key, e), e) for e in facts)
            )
    with writer.folded(_NEEDS):
        if entries.rows:
            await add_to_overview(writer, request, entries)
    if grades:
        writer.note(writer.say(WHICH_IS_WHICH if ratings else NOT_TEACHING))
    if ratings:
        writer.note(writer.say(_POOLED))
    if totals and totals.frame["course_difficulty"].notna().any():
        writer.chart("rating_vs_difficulty", _SCATTER, totals)
    writer.next_step(writer.say(_FIND_IT, courses=writer.joined(keys[:MOST_IN_SIGHT])))
    for key in keys:
        writer.follow_up(course=key, focus="professors")

"""Who has taught a course, and who is rated best or easiest. Recent professors come first."""

from __future__ import annotations

from collections.abc import Callable

from ....core._loop import together
from ....core._privacy import caveat
from ....core.text._language import Phrase
from .._outcomes import Failed, Found, Row
from .._request import BriefRequest
from .._writer import Writer
from . import _ratings
from ._official import Official, look_up_official, say_who_taught_last, table_beside_grades
from ._ratings import ANECDOTE_BELOW, MOST_ROWS, PROFESSOR, is_recent, professor_of, rated_rows

_BEST = Phrase(
    "Of those who have taught {course} recently, {who} is rated best: {rated}.",
    "在近年教过 {course} 的教授中，{who} 的评价最好：{rated}。",
)
_ONLY = Phrase(
    "Only {who} has recent ratings in {course}: {rated}.",
    "近年只有 {who} 在 {course} 有评分：{rated}。",
)
_NOBODY_LATELY = Phrase(
    "Nobody has been reviewed in {course} since {course_last_year}, so the reviews may say little "
    "of whoever teaches it now {cite}.",
    "{course} 自 {course_last_year} 年以后没有新的评价，现有评价未必适用于目前的任课教授 {cite}。",
)
_BEST_THEN = Phrase(
    "In those older reviews, {who} is rated best: {rated}.",
    "在这些较早的评价中，{who} 的评价最好：{rated}。",
)
_NOT_LATELY = Phrase(
    "Left out, as they have no recent review in {course}: {names}.",
    "以下教授近年在 {course} 没有评价，未参与比较：{names}。",
)
_LAST_IN = Phrase(
    "{who} (last in {course_last_year}) {cite}", "{who}（最近一次在 {course_last_year} 年）{cite}"
)
_NO_REVIEWS = Phrase(
    "CourseScope has no ratings for {course}.", "CourseScope 中没有 {course} 的评分。"
)
_EASIEST = Phrase(
    "Of those who have taught {course} recently, students find {who} the least difficult: "
    "{course_difficulty} out of 5, from {course_n_words}.",
    "在近年教过 {course} 的教授中，学生认为 {who} 的难度最低：{course_difficulty} 分（满分 5 分），"
    "来自 {course_n_words}。",
)
_EASY_IS_NOT_GOOD = caveat(
    "Difficulty is what reviewers felt. It is not a grade, and it says nothing of how much you "
    "would learn.",
    "难度只是评价者的感受，不是成绩，也不能说明你能学到多少。",
)
_THIN_LAST = Phrase(
    "Professors with very few ratings are listed last.", "评分条数很少的教授排在最后。"
)
_TAUGHT = Phrase(
    "Going by recent reviews, {course} has been taught by {names} [{id}].",
    "从近年的评价看，教过 {course} 的有 {names} [{id}]。",
)
NOT_A_SCHEDULE = caveat(
    "This is who has taught it, not who will. Schedule Builder has the coming term.",
    "这是以往的任课情况，不代表今后由谁授课。下学期的安排请查看 Schedule Builder。",
)

_Part = Callable[[Writer, Found, Official], None]


async def best(writer: Writer, request: BriefRequest) -> None:
    await _for_each_course(writer, request, say_who_is_best)


async def easiest(writer: Writer, request: BriefRequest) -> None:
    await _for_each_course(writer, request, _say_who_is_easiest)


async def who_has_taught(writer: Writer, request: BriefRequest) -> None:
    await _for_each_course(writer, request, _say_who_has_taught)


async def _for_each_course(writer: Writer, request: BriefRequest, part: _Part) -> None:
    courses = request.courses
    found = await together(writer.look_up("course_professors", course=each) for each in courses)
    for course, professors in zip(courses, found, strict=True):
        if isinstance(professors, Found) and rated_rows(professors):
            _ratings.doubt_the_sample(writer, professors)
            part(writer, professors, await look_up_official(writer, course, professors))
            writer.paragraph(writer.say(NOT_A_SCHEDULE))
        elif not isinstance(professors, Failed):
            official = await look_up_official(writer, course, None)
            if request.focus == "teachers":
                say_who_taught_last(writer, official)
            _say_unrated(writer, [course])
            say_who_taught_last(writer, official)
            _table(writer, [], official)
        writer.follow_up(course=course, focus="prerequisites")
        writer.follow_up(course=course, focus="grades")


def say_which_are_unrated(writer: Writer, asked: list[str], rated: list[str]) -> None:
    """Only where every request was answered, since otherwise a gap proves nothing."""
    lacking = [course for course in asked if course not in rated]
    if lacking and len(lacking) + len(rated) == len(asked) and not writer.failures:
        _say_unrated(writer, lacking)


def _say_unrated(writer: Writer, courses: list[str]) -> None:
    writer.answer(writer.say(_NO_REVIEWS, course=writer.joined(courses)))
    writer.uses_reviews = True


def say_who_is_best(writer: Writer, professors: Found, official: Official) -> None:
    course = official.course
    who, everyone = professor_of(writer), rated_rows(professors)
    recent = _recent_or_say_so(writer, everyone, official)
    ranking = _ratings.rank(writer, professors, recent or everyone)
    first = ranking.rows[0]
    phrase = _BEST_THEN if not recent else _BEST if len(recent) > 1 else _ONLY
    text = writer.say(phrase, course=course, who=who(first), rated=_ratings.rated(writer, first))
    writer.answer(text, sure=ranking.is_sure and bool(recent))
    if not ranking.is_sure:
        writer.paragraph(writer.say(_ratings.TOO_FEW))
    _ratings.explain(writer, ranking.estimates, who, PROFESSOR)
    say_who_taught_last(writer, official)
    if len(ranking.rows) > 1 or official.classes:
        _table(writer, ranking.rows, official)
    _name_those_left_out(writer, course, [row for row in everyone if recent and row not in recent])
    about = {
        "professor": first["professor_id"],
        "names": {first["professor_id"]: writer.name(first)},
    }
    writer.follow_up(**about, course=course, focus="trend")
    writer.follow_up(**about, focus="teaching")


def _say_who_is_easiest(writer: Writer, professors: Found, official: Official) -> None:
    course = official.course
    who, everyone = professor_of(writer), rated_rows(professors)
    recent = _recent_or_say_so(writer, everyone, official)
    rows = sorted(
        recent or everyone,
        key=lambda row: (row["course_n"] < ANECDOTE_BELOW, row["course_difficulty"] or 6),
    )
    if recent and rows[0]["course_difficulty"] is not None:
        is_sure = rows[0]["course_n"] >= ANECDOTE_BELOW
        writer.answer(writer.say(_EASIEST, rows[0], course=course, who=who(rows[0])), sure=is_sure)
    _table(writer, rows, official)
    if rows[-1]["course_n"] < ANECDOTE_BELOW:
        is_all_thin = rows[0]["course_n"] < ANECDOTE_BELOW
        writer.paragraph(writer.say(_ratings.TOO_FEW if is_all_thin else _THIN_LAST))
    _name_those_left_out(writer, course, [row for row in everyone if recent and row not in recent])
    writer.paragraph(writer.say(_EASY_IS_NOT_GOOD))
    writer.follow_up(course=course, focus="professors")


def _say_who_has_taught(writer: Writer, professors: Found, official: Official) -> None:
    course = official.course
    who = professor_of(writer)
    rows = sorted(
        rated_rows(professors), key=lambda row: (-(row["course_last_year"] or 0), -row["course_n"])
    )
    say_who_taught_last(writer, official)
    if recent := _recent_or_say_so(writer, rows, official):
        names = writer.joined(map(who, recent[:MOST_ROWS]))
        writer.answer(writer.say(_TAUGHT, course=course, names=names, id=professors.id))
    _table(writer, rows, official)
    writer.follow_up(course=course, focus="professors")


def _recent_or_say_so(writer: Writer, rows: list[Row], official: Official) -> list[Row]:
    recent = [row for row in rows if is_recent(row) or official.taught_recently(row)]
    last = max(rows, key=lambda row: row["course_last_year"] or 0)
    if not recent and last["course_last_year"]:
        writer.answer(writer.say(_NOBODY_LATELY, last, course=last["course"]))
    return recent


def _table(writer: Writer, rows: list[Row], official: Official) -> None:
    if official.classes:
        table_beside_grades(writer, rows, official)
    elif rows:
        _ratings.ratings_table(writer, rows, professor_of(writer), PROFESSOR)


def _name_those_left_out(writer: Writer, course: str, rows: list[Row]) -> None:
    latest = sorted(rows, key=lambda row: -(row["course_last_year"] or 0))[:MOST_ROWS]
    if names := [writer.say(_LAST_IN, row, who=professor_of(writer)(row)) for row in latest]:
        writer.paragraph(writer.say(_NOT_LATELY, course=course, names=writer.joined(names)))

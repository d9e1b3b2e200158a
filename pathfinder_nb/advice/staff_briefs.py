"""Briefs on who has taught a course, and who of them is rated best or easiest."""

from __future__ import annotations

from collections.abc import Callable

from ..core.language import Phrase
from ..core.loop import together
from ..core.privacy import caveat
from ..core.terms import term_of, terms_meant
from ..stats.professors import recent_professors
from . import comparisons
from .comparisons import (
    ANECDOTE_BELOW,
    MOST_ROWS,
    PROFESSOR,
    Official,
    Ranking,
    look_up_official,
    professor_of,
    rated_rows,
    table_beside_grades,
    who_taught_last,
)
from .grade_briefs import none_then
from .request import BriefRequest
from .writer import Failed, Found, Row, Writer

_MOST_NAMED = 3

_BEST = Phrase(
    "Of those who have taught {course} recently, {who} is rated best: {rated}.",
    "在近年教过 {course} 的教授中，{who} 的评价最好：{rated}。",
)
_WORST = Phrase(
    "Of those who have taught {course} recently, {who} is rated lowest: {rated}.",
    "在近年教过 {course} 的教授中，{who} 的评分最低：{rated}。",
)
_NO_PICK = Phrase(
    "No clear pick for {course}: {names} are rated best, but on too few ratings to rely on [{id}].",
    "{course} 没有明确的首选：{names} 的评分最高，但评分条数太少，不足为凭 [{id}]。",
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
    "Of those who have taught {course} recently, students find {who} the {most} difficult: "
    "{course_difficulty} out of 5, from {course_n_words}.",
    "在近年教过 {course} 的教授中，学生认为 {who} 的难度最{most}：{course_difficulty} 分"
    "（满分 5 分），来自 {course_n_words}。",
)
_LEAST, _MOST = Phrase("least", "低"), Phrase("most", "高")
_EASY_IS_NOT_GOOD = caveat(
    "Difficulty is what reviewers felt. It is not a grade, and it says nothing of how much you "
    "would learn.",
    "难度只是评价者的感受，不是成绩，也不能说明你能学到多少。",
)
_TAUGHT = Phrase(
    "Going by recent reviews, {course} has been taught by {names} [{id}].",
    "从近年的评价看，教过 {course} 的有 {names} [{id}]。",
)
NOT_A_SCHEDULE = caveat(
    "This is who has taught it, not who will. Schedule Builder has the coming term.",
    "这是以往的任课情况，不代表今后由谁授课。下学期的安排请查看 Schedule Builder。",
)
_TAUGHT_THEN = Phrase(
    "In {term}, {course} was taught by {instructors}.", "{course} 在 {term} 由 {instructors} 任教。"
)
_SEE_WHO = Phrase(
    "See who teaches {course} next term in Schedule Builder.",
    "在 Schedule Builder 中查看 {course} 下学期由谁授课。",
)

_Part = Callable[[Writer, BriefRequest, Found, Official], None]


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
            comparisons.doubt_the_sample(writer, professors)
            part(writer, request, professors, await _official(writer, request, course, professors))
        elif not isinstance(professors, Failed):
            official = await _official(writer, request, course, None)
            if request.focus == "teachers":
                writer.answer(_who_taught(writer, request, official))
            _say_unrated(writer, [course])
            table_beside_grades(writer, [], official)
        if writer.has_content:
            writer.note(writer.say(NOT_A_SCHEDULE))
        writer.next_step(writer.say(_SEE_WHO, course=course))
        writer.follow_up(course=course, focus="prerequisites")
        writer.follow_up(course=course, focus="graders")


async def _official(
    writer: Writer, request: BriefRequest, course: str, professors: Found | None
) -> Official:
    """Says first if the term that is asked about has no class."""
    official = await look_up_official(writer, course, professors)
    if request.term and not _who_taught(writer, request, official):
        writer.answer(await none_then(writer, course, request.term))
    return official


def say_which_are_unrated(writer: Writer, asked: list[str], rated: list[str]) -> None:
    """Only where every request was answered, since otherwise a gap proves nothing."""
    lacking = [course for course in asked if course not in rated]
    if lacking and len(lacking) + len(rated) == len(asked) and not writer.failures:
        _say_unrated(writer, lacking)


def _say_unrated(writer: Writer, courses: list[str]) -> None:
    writer.answer(writer.say(_NO_REVIEWS, course=writer.joined(courses)))
    writer.uses_reviews = True


def say_who_is_best(
    writer: Writer, request: BriefRequest, professors: Found, official: Official
) -> None:
    course, everyone = official.course, rated_rows(professors)
    recent = _recent_or_say_so(writer, professors, everyone, official)
    ranking = comparisons.rank(writer, professors, recent or everyone)
    rows = ranking.rows
    if request.worst_first and len(recent) > 1:
        rows = sorted(rows, key=lambda row: (_is_thin(row), row["course_rating"]))
        verdict = _of_one(writer, _WORST, rows[0])
    else:
        verdict = _pick(writer, ranking, is_recent=bool(recent))
    writer.answer(verdict, sure=not _is_thin(rows[0]) and bool(recent))
    table_beside_grades(writer, rows, official)
    comparisons.explain(writer, ranking.estimates, professor_of(writer), PROFESSOR)
    _name_those_left_out(writer, course, [row for row in everyone if recent and row not in recent])
    id_ = rows[0]["professor_id"]
    about = {"professor": id_, "names": {id_: writer.name(rows[0])}}
    writer.follow_up(**about, course=course, focus="trend")
    writer.follow_up(**about, focus="teaching")


def _pick(writer: Writer, ranking: Ranking, *, is_recent: bool) -> str:
    """The one, or the two or three that the data cannot separate."""
    first, who = ranking.rows[0], professor_of(writer)
    rivals = list(map(who, ranking.rivals))
    if is_recent and rivals and all(map(_is_thin, ranking.rows)):
        names = writer.joined([who(first), *rivals])
        return writer.say(_NO_PICK, course=first["course"], names=names, id=ranking.estimates.id)
    phrase = _BEST_THEN if not is_recent else _BEST if len(ranking.rows) > 1 else _ONLY
    ahead = comparisons.how_far_ahead(writer, who(first), rivals, ranking.estimates)
    return writer.sentences([_of_one(writer, phrase, first), "" if _is_thin(first) else ahead])


def _of_one(writer: Writer, phrase: Phrase, row: Row, **values: object) -> str:
    about = {"course": row["course"], "who": professor_of(writer)(row)}
    text = writer.say(phrase, row, rated=comparisons.rated(writer, row), **about, **values)
    return writer.sentences([text, writer.say(comparisons.TOO_FEW) if _is_thin(row) else ""])


def _is_thin(row: Row) -> bool:
    return bool(row["course_n"] < ANECDOTE_BELOW)


def _say_who_is_easiest(
    writer: Writer, request: BriefRequest, professors: Found, official: Official
) -> None:
    course, everyone = official.course, rated_rows(professors)
    recent = _recent_or_say_so(writer, professors, everyone, official)
    sign = -1 if request.worst_first else 1

    def place(row: Row) -> tuple[bool, bool, float]:
        felt = row["course_difficulty"]
        return felt is None, _is_thin(row), sign * (felt or 0)

    rows = sorted(recent or everyone, key=place)
    if recent and rows[0]["course_difficulty"] is not None:
        most = writer.say(_MOST if request.worst_first else _LEAST)
        writer.answer(_of_one(writer, _EASIEST, rows[0], most=most), sure=not _is_thin(rows[0]))
    table_beside_grades(writer, rows, official, with_difficulty=True)
    _name_those_left_out(writer, course, [row for row in everyone if recent and row not in recent])
    writer.note(writer.say(_EASY_IS_NOT_GOOD))
    writer.follow_up(course=course, focus="professors")


def _say_who_has_taught(
    writer: Writer, request: BriefRequest, professors: Found, official: Official
) -> None:
    def lately(row: Row) -> tuple[int, int, int]:
        taught = official.linked.get(row["professor_id"])
        last_term = term_of(taught["last_term"]).code if taught else 0
        return last_term, row["course_last_year"] or 0, row["course_n"]

    rows = sorted(rated_rows(professors), key=lately, reverse=True)
    if by_the_files := _who_taught(writer, request, official):
        writer.answer(by_the_files)
    elif recent := _recent_or_say_so(writer, professors, rows, official):
        names = writer.joined(map(professor_of(writer), recent[:_MOST_NAMED]))
        writer.answer(writer.say(_TAUGHT, course=official.course, names=names, id=professors.id))
    table_beside_grades(writer, rows, official)
    writer.follow_up(course=official.course, focus="professors")


def _who_taught(writer: Writer, request: BriefRequest, official: Official) -> str:
    """In the term that is asked about, or else last."""
    if not request.term:
        return who_taught_last(writer, official)
    meant = terms_meant(request.term)
    then = (row for row in official.terms if term_of(row["term"]) in meant and row["instructors"])
    return writer.sentences(writer.say(_TAUGHT_THEN, row, course=official.course) for row in then)


def _recent_or_say_so(
    writer: Writer, professors: Found, rows: list[Row], official: Official
) -> list[Row]:
    ids = recent_professors(professors.frame, official.classes.frame if official.classes else None)
    recent = [row for row in rows if row["professor_id"] in ids]
    last = max(rows, key=lambda row: row["course_last_year"] or 0)
    if not recent and last["course_last_year"]:
        writer.answer(writer.say(_NOBODY_LATELY, last, course=last["course"]))
    return recent


def _name_those_left_out(writer: Writer, course: str, rows: list[Row]) -> None:
    latest = sorted(rows, key=lambda row: -(row["course_last_year"] or 0))[:MOST_ROWS]
    if names := [writer.say(_LAST_IN, row, who=professor_of(writer)(row)) for row in latest]:
        writer.note(writer.say(_NOT_LATELY, course=course, names=writer.joined(names)))

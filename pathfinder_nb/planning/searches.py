"""A search for courses from start to end: what it reads, and the frame that it gives."""

from __future__ import annotations

import re
from typing import Any

import pandas as pd

from ..core.codes import subject_of
from ..core.errors import InvalidArgumentError
from ..core.frames import declare_public, info
from ..core.language import Phrase
from ..core.loop import in_thread
from ..core.messages import listed
from ..core.queries import Call
from ..core.services import DEMO_AND_REAL
from ..requirements.evaluator import Student
from ..sources.catalog.clients import CatalogClient
from ..sources.catalog.entries import Entry
from ..sources.catalog.index import seasons_text
from ..sources.catalog.service import ONLY_SOME_WORDS, search
from ..sources.grades.columns import NOT_A_SCHEDULE
from .columns import FOUND_COURSES
from .course_ranking import Figures
from .courses import Courses, frame_of_courses, open_courses
from .enrolment import Enrolment
from .finder import Finder, Seat, taking_turns
from .goals import goal_of
from .professors import PlanSources
from .request import next_term_of
from .seasons import seasons_in
from .wanted import Wanted

NO_RECORD = Phrase(
    "No record was given, so this was judged for a student with no courses.",
    "没有提供成绩记录，所以这是按还没有修过任何课的学生判断的。",
)
_NO_SUBJECT = Phrase("The catalog has no subject {names}.", "课程目录中没有学科 {names}。")
_ONLY_THE_FIRST = Phrase(
    "These are the first {shown:,} of {total:,} matching courses.",
    "共有 {total:,} 门课符合条件，这里是前 {shown:,} 门。",
)
_ONLY_SOME_COMPARED = Phrase(
    "Ratings were compared for only {compared:,} of {total:,} courses: {which}. Narrow the search "
    "to compare others.",
    "{total:,} 门课中只比较了 {compared:,} 门的评分，即{which}。缩小搜索范围，可以比较其他课程。",
)
_MOST_TAKEN = Phrase("some of the most taken", "修读人数较多的那些")
_FIRST_LISTED = Phrase("the first in the catalog", "课程目录中靠前的那些")
_EMPTIED = Phrase(
    "No course meets every condition. What empties the list: {names}.",
    "没有同时符合所有条件的课程。导致没有结果的条件：{names}。",
)


async def find_courses(
    call: Call[CatalogClient],
    wanted: Wanted,
    sources: PlanSources,
    student: Student,
    *,
    major: str | None = None,
    counts_for: object = None,
    limit: int | None = None,
) -> pd.DataFrame:
    """`counts_for` is what `goal_of` takes, in place of the name in `wanted`."""
    counts_for = wanted.counts_for if counts_for is None else counts_for
    is_of_a_student = wanted.open_to_me or counts_for is not None
    student = student if is_of_a_student else Student.of(None)
    goal = None if counts_for is None else await goal_of(call, counts_for, student)
    subjects = sorted(wanted.subject or (goal and goal.subjects) or ()) or None
    courses = await open_courses(call)
    await courses.fetch_subjects(subjects)
    _check_subjects(wanted, courses)
    await courses.fetch_privately(student.completed)

    book = await sources.grades.book() if sources.grades else None
    seasons, majors = seasons_in(book, courses), (major,) if major else ()
    enrolment = Enrolment.of(student, courses.entries, seasons=seasons, majors=majors)
    by_words = await _with_the_words(call, wanted.text, subjects) if wanted.text else None
    seat = Seat(enrolment, next_term_of(student))
    finder = Finder(wanted, seat, Figures.of(book), goal, by_words)
    finder.check(has_reviews=sources.reviews is not None)
    if sources.reviews:
        await finder.read_ratings(call, sources.reviews, limit or len(courses.entries))
        if len({reply.demo for reply in call.replies}) > 1:
            raise InvalidArgumentError(DEMO_AND_REAL.say())

    if is_of_a_student and not student.completed:
        call.warn(NO_RECORD.say())
    is_personal = bool(goal or (is_of_a_student and (student.completed or major)))
    frame = await in_thread(lambda: _frame(finder, courses, limit, is_personal=is_personal))
    return frame if is_personal or wanted.without else declare_public(frame)


def _check_subjects(wanted: Wanted, courses: Courses) -> None:
    known = set(map(subject_of, courses.entries))
    if unknown := listed([each for each in wanted.subject if each not in known]):
        courses.call.warn(_NO_SUBJECT.say(names=unknown))


async def _with_the_words(
    call: Call[CatalogClient], text: str, subjects: list[str] | None
) -> list[str]:
    """The closest first. "Wine or beer" is two searches, which take turns."""
    alternatives = [each for each in re.split(r"(?i)\sor\s", text) if each.strip()] or [text]
    found = [await search(Call(call.client), each, subjects) for each in alternatives]
    if any(ONLY_SOME_WORDS.say() in info(each).notes for each in found):
        call.warn(ONLY_SOME_WORDS.say())
    return taking_turns(each["course"] for each in found)


def _frame(
    finder: Finder, courses: Courses, limit: int | None, *, is_personal: bool
) -> pd.DataFrame:
    call, wanted, matches = courses.call, finder.wanted, finder.matches()
    counts: dict[str, int] = {"matches": len(matches)}
    call.total = len(matches)
    if (sure := sum(map(finder.is_sure, matches))) < len(matches):
        counts["sure_matches"] = sure
    is_partial = False
    if wanted.needs_ratings:
        total, compared = finder.count_but_for_ratings()
        if is_partial := compared < total:
            which = _MOST_TAKEN if finder.figures.graded else _FIRST_LISTED
            call.cut_short(
                _ONLY_SOME_COMPARED.say(compared=compared, total=total, which=which.say())
            )
            counts["compared"] = call.details["compared"] = compared
            if wanted.min_rating is not None:  # others may be rated as well
                call.total = None
    shown = matches[:limit]
    if len(shown) < len(matches):
        call.cut_short(_ONLY_THE_FIRST.say(shown=len(shown), total=len(matches)))
    if not matches:
        call.details["emptied_by"] = finder.emptied_by()
        call.warn(_EMPTIED.say(names=listed(call.details["emptied_by"])))
    if wanted.season and finder.seat.enrolment.seasons.covered:
        call.warn(NOT_A_SCHEDULE.say())
    rows = [_row(finder, entry) | counts for entry in shown]
    is_complete = len(shown) == len(matches) and not is_partial
    return frame_of_courses(
        courses, FOUND_COURSES, rows, is_personal=is_personal, is_complete=is_complete
    )


def _row(finder: Finder, entry: Entry) -> dict[str, Any]:
    key, figures, goal = entry.course, finder.figures, finder.goal
    opening = goal and goal.served_by(key, finder.entries)
    row = {
        "course": key,
        "title": entry.title,
        "units": entry.units,
        "gpa": figures.gpa.get(key),
        "graded": figures.graded.get(key),
        "counts_for": opening and opening.words,
        "is_sure": finder.is_sure(entry) if goal or finder.wanted.open_to_me else None,
        "has_run_in": seasons_text(finder.seat.enrolment.seasons.ran_in.get(key, ())),
        "prerequisites": entry.prerequisites,
        "restriction": entry.restriction,
        "general_education": entry.general_education,
        "description": entry.description,
    }
    if key in figures.ratings:
        names = "course_rating", "course_n", "course_difficulty", "course_difficulty_n"
        row |= zip(names, figures.ratings[key], strict=True)
    return row

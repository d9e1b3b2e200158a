"""One step ahead: what a record opens, and what one course does."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import Any

import pandas as pd

from ..core.arguments import items_of
from ..core.codes import parse_code, subject_of, usual_subject
from ..core.columns import Schema
from ..core.errors import InvalidArgumentError, NotFoundError
from ..core.language import Phrase
from ..core.loop import checkpoint, in_thread
from ..core.queries import Call
from ..core.terms import Term
from ..requirements.evaluator import Student
from ..requirements.prose import read_prerequisites
from ..requirements.tree import Course, leaves
from ..requirements.verdicts import judge
from ..sources.catalog.entries import Entry
from ..student.attempts import plain
from .blockers import with_its_rule
from .columns import NEXT_COURSES, UNLOCKS
from .courses import Courses, frame_of_courses, open_courses
from .enrolment import Beside, Enrolment, is_graduate, rules_of
from .request import next_term_of, sentences
from .series import series_of

_SUREST_FIRST = ["met", "conditional", "unknown"]


_FOR_THE_GOAL = Phrase("It is on the way to your goal.", "它在通往你目标的路上。")
_GOES_ON = Phrase("It goes on with your {series} series.", "它接着你已开始的 {series} 系列。")


async def next_courses(
    student: Student,
    call: Call[Any],
    subjects: Iterable[str] = (),
    *,
    major: str | None = None,
    goal: Collection[str] = (),
) -> pd.DataFrame:
    """The courses that the student could take next term, for credit. `goal` is a plan's courses."""
    courses, subjects = await open_courses(call), list(subjects)
    own = sorted(set(map(subject_of, student.completed)))
    await courses.fetch_subjects(subjects or (None if courses.can_list else own))

    def frame() -> pd.DataFrame:
        enrolment = Enrolment.of(student, courses.entries, majors=(major,) if major else ())
        ranker = _Ranker(enrolment, goal, next_term_of(student))
        wanted = (key for key in courses.entries if not subjects or subject_of(key) in subjects)
        ranked = sorted(filter(None, map(ranker.ranked, wanted)), key=lambda each: each[0])
        return _frame(courses, NEXT_COURSES, [row for _, row in ranked], student, major)

    return await in_thread(frame)


class _Ranker:
    def __init__(self, enrolment: Enrolment, goal: Collection[str], term: Term) -> None:
        self._enrolment, self._goal, self._term = enrolment, goal, term
        self._student = enrolment.student
        self._subjects = set(map(subject_of, self._student.completed))
        self._started = set(map(series_of, self._student.completed)) - {None}

    def ranked(self, key: str) -> tuple[tuple[object, ...], dict[str, Any]] | None:
        """Its row, after what it is sorted by. None if it is not open to the student."""
        checkpoint()
        student, entry = self._student, self._enrolment.entries[key].in_force(self._term)
        if student.has_passed(key) and key not in self._goal:
            return None
        row = _judged(entry, student)
        if row["status"] == "unmet":
            return None
        found = list(self._enrolment.objections(key, self._term, Beside()))
        if any(each.fault.blocks for each in found):
            return None
        named = dict.fromkeys(course.key for course, _ in _demands(entry))
        builds_on = list(dict.fromkeys(map(student.own_key, filter(student.has_passed, named))))
        why = self._why(key, builds_on)
        reasons = sentences([row["reasons"], *map(with_its_rule, found)])
        rank = (
            key not in self._goal,
            why is None,
            key[:-1] in self._enrolment.entries.forms_of(key),  # the online form of another
            is_graduate(key),
            not builds_on,
            bool(found) or self._is_of_a_rival(entry),
            _SUREST_FIRST.index(row["status"]),
            subject_of(key) not in self._subjects,
            code.number if (code := parse_code(key)) else 0,
            key,
        )
        return rank, row | {
            "why": why,
            "builds_on": ", ".join(builds_on) or None,
            "reasons": reasons,
        }

    def _why(self, key: str, builds_on: list[str]) -> str | None:
        if key in self._goal:
            return _FOR_THE_GOAL.say()
        series = series_of(key)
        follows = series in map(series_of, builds_on) or key in self._student.completed
        return _GOES_ON.say(series=series) if series in self._started and follows else None

    def _is_of_a_rival(self, entry: Entry) -> bool:
        own = series_of(entry.course)
        pairs = (set(pair) for pair in rules_of(entry).rivals if own in pair)
        return any(pair & self._started for pair in pairs)


async def unlocks(key: str, call: Call[Any], student: Student) -> pd.DataFrame:
    """The courses whose prerequisites ask for this one, alone or as an alternative."""
    courses = await open_courses(call)
    await courses.fetch([key])
    await courses.fetch_subjects(None if courses.can_list else [subject_of(key)])
    entries, term = courses.entries, next_term_of(student)
    now = Enrolment.of(student, entries).student
    if not now.has_passed(key):
        now = Enrolment.of(Student(student.record.updated({key: "A"})), entries).student

    def frame() -> pd.DataFrame:
        rows = []
        for entry in (each.in_force(term) for each in entries.values() if not each.has_ended(term)):
            checkpoint()
            links = [link for link in _demands(entry) if link[0].key in entries.forms_of(key)]
            if links and entry.course != key:
                course, role = max(links, key=lambda link: link[1] == "required")
                link = {"role": role, "after": key, "minimum_grade": course.minimum}
                rows.append(_judged(entry, now) | link)
        if key not in entries:
            if not rows:
                raise NotFoundError(entries.why_not(key))
            courses.call.warn(entries.why_not(key))
        return _frame(courses, UNLOCKS, rows, student)

    return await in_thread(frame)


def _frame(
    courses: Courses, schema: Schema, rows: list[Any], student: Student, major: str | None = None
) -> pd.DataFrame:
    is_personal = bool(student.completed or major)
    is_complete = courses.can_list and student.record.complete
    return frame_of_courses(courses, schema, rows, is_personal=is_personal, is_complete=is_complete)


def _demands(entry: Entry) -> list[tuple[Course, str]]:
    found = leaves(read_prerequisites(entry.prerequisites).tree)
    return [
        (leaf, role) for leaf, role in found if isinstance(leaf, Course) and role != "recommended"
    ]


def _judged(entry: Entry, student: Student) -> dict[str, Any]:
    verdict = judge(read_prerequisites(entry.prerequisites), student.judging(entry.course))
    return {
        "course": entry.course,
        "title": entry.title,
        "units": entry.units_min,
        "status": verdict.status,
        "prerequisites": entry.prerequisites,
        "reasons": " ".join(verdict.reasons),
    }


def subjects_named(given: object) -> list[str]:
    try:
        items = [] if given is None else items_of(given)
    except ValueError as error:
        raise InvalidArgumentError(str(error)) from None
    names = [name for item in items for name in re.findall(r"\w+", plain(item).upper())]
    return list(dict.fromkeys(map(usual_subject, names)))

"""One step ahead: what a record opens, and what one course does."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from ..core.arguments import items_of
from ..core.codes import subject_of, usual_subject
from ..core.columns import Schema
from ..core.errors import InvalidArgumentError, NotFoundError
from ..core.language import say
from ..core.loop import checkpoint, in_thread
from ..requirements.evaluator import Student
from ..requirements.prose import read_prerequisites
from ..requirements.tree import Course, leaves
from ..requirements.verdicts import judge
from ..sources.catalog.entries import Entry
from ..student.attempts import plain
from .columns import NEXT_COURSES, UNLOCKS
from .courses import AnyCatalog, Courses, frame_of_courses, open_courses

_SUREST_FIRST = ["met", "conditional", "unknown"]


async def next_courses(
    student: Student, catalog: AnyCatalog, subjects: Iterable[str] = ()
) -> pd.DataFrame:
    """The courses not yet passed whose prerequisites are not `unmet`."""
    courses, subjects = await open_courses(catalog), list(subjects)
    await courses.fetch_subjects(subjects or _subjects_of(student.completed))

    def frame() -> pd.DataFrame:
        rows: list[dict[str, Any]] = []
        for key, entry in courses.entries.items():
            checkpoint()
            if student.has_passed(key) or (subjects and subject_of(key) not in subjects):
                continue
            row = _judged(entry, student)
            if row["status"] != "unmet":
                named = dict.fromkeys(course.key for course, _ in _demands(entry))
                rows.append(
                    row | {"builds_on": ", ".join(filter(student.has_passed, named)) or None}
                )
        rows.sort(key=lambda row: (not row["builds_on"], _SUREST_FIRST.index(row["status"])))
        return _frame(courses, NEXT_COURSES, rows, student)

    return await in_thread(frame)


async def unlocks(key: str, catalog: AnyCatalog, student: Student) -> pd.DataFrame:
    """The courses whose prerequisites ask for this one, alone or as an alternative."""
    courses = await open_courses(catalog)
    await courses.fetch([key])
    await courses.fetch_subjects([subject_of(key)])
    after = student if student.has_passed(key) else Student(student.record.updated({key: "A"}))

    def frame() -> pd.DataFrame:
        rows = []
        for entry in courses.entries.values():
            checkpoint()
            links = [(course, role) for course, role in _demands(entry) if course.key == key]
            if links and entry.course != key:
                course, role = max(links, key=lambda link: link[1] == "required")
                link = {"role": role, "after": key, "minimum_grade": course.minimum}
                rows.append(_judged(entry, after) | link)
        if key not in courses.entries:
            unknown = say(f"{key} is not in the catalog.", f"课程目录中没有 {key}。")
            if not rows:
                raise NotFoundError(unknown)
            courses.call.warn(unknown)
        return _frame(courses, UNLOCKS, rows, student)

    return await in_thread(frame)


def _frame(courses: Courses, schema: Schema, rows: list[Any], student: Student) -> pd.DataFrame:
    is_complete = courses.is_whole and student.record.complete
    return frame_of_courses(
        courses, schema, rows, is_personal=bool(student.completed), is_complete=is_complete
    )


def _demands(entry: Entry) -> list[tuple[Course, str]]:
    found = leaves(read_prerequisites(entry.prerequisites).tree)
    return [
        (leaf, role) for leaf, role in found if isinstance(leaf, Course) and role != "recommended"
    ]


def _judged(entry: Entry, student: Student) -> dict[str, Any]:
    verdict = judge(read_prerequisites(entry.prerequisites), student)
    return {
        "course": entry.course,
        "title": entry.title,
        "units": entry.units_min,
        "status": verdict.status,
        "prerequisites": entry.prerequisites,
        "reasons": " ".join(verdict.reasons),
    }


def _subjects_of(keys: Iterable[str]) -> list[str]:
    return sorted(set(map(subject_of, keys)))


def subjects_named(given: object) -> list[str]:
    try:
        items = [] if given is None else items_of(given)
    except ValueError as error:
        raise InvalidArgumentError(str(error)) from None
    names = [name for item in items for name in re.findall(r"\w+", plain(item).upper())]
    return list(dict.fromkeys(map(usual_subject, names)))

"""One step ahead: what a record opens, and what one course does."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from ..core.arguments import items_of
from ..core.codes import parse_code
from ..core.columns import Schema
from ..core.errors import InvalidArgumentError, NotFoundError
from ..core.language import say
from ..core.loop import checkpoint, in_thread
from ..core.queries import Call
from ..requirements.evaluator import judge
from ..requirements.tree import Course, leaves
from ..sources.catalog.entries import Entry
from ..sources.coursescope.courses import subject_courses
from ..student.attempts import plain
from ..student.transcript_lines import usual_key
from .describing import NEXT_COURSES, UNLOCKS
from .drafting import AnyCatalog, Shelf, read_prerequisites
from .request import Student, joined

_SUREST_FIRST = ["met", "conditional", "unknown"]


async def next_courses(
    student: Student, catalog: AnyCatalog, subjects: Iterable[str] = ()
) -> pd.DataFrame:
    """The courses not yet passed whose prerequisites are not `unmet`."""
    shelf, subjects = await Shelf.open(catalog), list(subjects)
    await _fetch_subjects(shelf, subjects or _subjects_of(student.completed), student)

    def frame() -> pd.DataFrame:
        rows: list[dict[str, Any]] = []
        for key, entry in shelf.entries.items():
            checkpoint()
            if student.has_passed(key) or (subjects and _subjects_of([key])[0] not in subjects):
                continue
            row = _judged(entry, student.completed)
            if row["status"] != "unmet":
                named = dict.fromkeys(course.key for course, _ in _demands(entry))
                rows.append(
                    row | {"builds_on": ", ".join(filter(student.has_passed, named)) or None}
                )
        rows.sort(key=lambda row: (not row["builds_on"], _SUREST_FIRST.index(row["status"])))
        return _frame(shelf, NEXT_COURSES, rows, student)

    return await in_thread(frame)


async def unlocks(key: str, catalog: AnyCatalog, student: Student) -> pd.DataFrame:
    """The courses whose prerequisites ask for this one, alone or as an alternative."""
    shelf = await Shelf.open(catalog)
    await shelf.fetch([key])
    await _fetch_subjects(shelf, _subjects_of([key]), student)
    completed = dict(student.completed)
    if not student.has_passed(key):
        completed[key] = "A"

    def frame() -> pd.DataFrame:
        rows = []
        for entry in shelf.entries.values():
            checkpoint()
            links = [(course, role) for course, role in _demands(entry) if course.key == key]
            if links and entry.course != key:
                course, role = max(links, key=lambda link: link[1] == "required")
                link = {"role": role, "after": key, "minimum_grade": course.minimum}
                rows.append(_judged(entry, completed) | link)
        if key not in shelf.entries:
            unknown = say(f"{key} is not in the catalog.", f"课程目录中没有 {key}。")
            if not rows:
                raise NotFoundError(unknown)
            shelf.call.warn(unknown)
        return _frame(shelf, UNLOCKS, rows, student)

    return await in_thread(frame)


def _frame(shelf: Shelf, schema: Schema, rows: list[Any], student: Student) -> pd.DataFrame:
    is_complete = shelf.is_whole and student.is_whole
    return shelf.frame(schema, rows, is_personal=bool(student.completed), is_complete=is_complete)


def _demands(entry: Entry) -> list[tuple[Course, str]]:
    found = leaves(read_prerequisites(entry.prerequisites).tree)
    return [
        (leaf, role) for leaf, role in found if isinstance(leaf, Course) and role != "recommended"
    ]


def _judged(entry: Entry, completed: Mapping[str, str]) -> dict[str, Any]:
    verdict = judge(read_prerequisites(entry.prerequisites), completed)
    return {
        "course": entry.course,
        "title": entry.title,
        "units": entry.units_min,
        "status": verdict.status,
        "prerequisites": entry.prerequisites,
        "reasons": " ".join(verdict.reasons),
    }


def _subjects_of(keys: Iterable[str]) -> list[str]:
    subjects = (code.subject if (code := parse_code(key)) else key[:-1] for key in keys)
    return list(dict.fromkeys(subjects))


async def _fetch_subjects(shelf: Shelf, subjects: list[str], student: Student) -> None:
    """CourseScope cannot list its catalog, only the reviewed courses of a subject."""
    if shelf.is_whole:
        return
    if not subjects:
        raise InvalidArgumentError(
            say(
                "CourseScope cannot list its catalog. Give a record, a subject or a catalog file.",
                "CourseScope 无法列出整个课程目录。请提供成绩记录、学科代码或课程目录文件。",
            )
        )
    search = Call(shelf.call.client)
    listed = await subject_courses(search, subjects)
    shelf.call.replies += search.replies
    codes = filter(None, map(parse_code, listed["course"][listed["in_catalog"].fillna(True)]))
    lowest_first = sorted(codes, key=lambda code: code.number)
    await shelf.fetch(code.key for code in lowest_first if not student.has_passed(code.key))
    shelf.call.cut_short(
        say(
            f"Only the reviewed courses of {joined(subjects)} were looked at, since CourseScope "
            "cannot list its catalog. A catalog file would give every course.",
            f"CourseScope 无法列出整个课程目录，所以只查看了 {joined(subjects)} 中有评价的课程。"
            "使用课程目录文件可以查看所有课程。",
        )
    )


def subjects_named(given: object) -> list[str]:
    try:
        items = [] if given is None else items_of(given)
    except ValueError as error:
        raise InvalidArgumentError(str(error)) from None
    names = [name for item in items for name in re.findall(r"\w+", plain(item).upper())]
    return _subjects_of(usual_key(f"{name}1") for name in names)

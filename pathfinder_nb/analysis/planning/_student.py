"""A student's record, and what it leaves of a requirement."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core.text._codes import course_key, parse_code
from ...core.text._language import say
from ...core.text._terms import Term
from ..majors._checklist import checklist, requirement_of
from ..prerequisites._requirements import (
    AllOf,
    AnyOf,
    Condition,
    Course,
    Recommended,
    Requirement,
    Unclear,
    leaves,
)
from ..prerequisites._verdict import course_status
from ..transcripts._grades import IN_PROGRESS, plain
from ..transcripts._record import Record
from ..transcripts._words import usual_key, words_of
from .solving._needs import NOTHING, Given, Need, every, one_of

_LONGEST_LIST = 5_000


@dataclass(frozen=True)
class Student:
    completed: Mapping[str, str]
    last_term: Term | None = None
    is_whole: bool = True
    """False if lines of the record were not understood."""
    failed: frozenset[str] = frozenset()
    """The courses of the record that a what-if has turned into an F."""
    planned: frozenset[str] = frozenset()
    """Those passed in the terms of a plan that are settled."""

    @classmethod
    def of(cls, given: Any) -> Student:
        record = given if isinstance(given, Record) else Record(given)
        terms = (row.attempt.term for row in record.counted)
        return cls(record.completed, max(filter(None, terms), default=None), record.complete)

    def has_passed(self, key: str) -> bool:
        """Or is taking it."""
        return course_status(Course(key), self.completed.get(key))[0] != "unmet"

    def failing(self, courses: Iterable[str]) -> Student:
        failed = frozenset(filter(self.has_passed, courses))
        return replace(
            self, completed={**self.completed, **dict.fromkeys(failed, "F")}, failed=failed
        )

    def need(self, requirement: Requirement) -> Need:
        """What `pf.prerequisites.check` calls `unknown` is relied on, and nothing `unmet`."""

        @functools.cache
        def left_of(node: Requirement) -> Need:
            match node:
                case Course():
                    return self._left_of(node)
                case Condition():
                    return Given("condition", node.text)
                case Recommended():
                    return NOTHING
                case AllOf():
                    return every(map(left_of, node.parts))
                case AnyOf():
                    return one_of(map(left_of, node.parts))
                case Unclear():
                    readings = [left_of(reading) for reading in node.readings]
                    return one_of([every(readings), every([one_of(readings), Given("reading")])])

        return left_of(requirement)

    def _left_of(self, course: Course) -> Need:
        if course.key in self.planned:
            return Given("planned", course=course)
        standing = self.completed.get(usual_key(course.key))
        status, why = course_status(course, standing)
        if status == "unmet":
            return course
        if standing == IN_PROGRESS:
            return Given("in progress", course=course)
        return NOTHING if status == "met" else Given("standing", why, course)


@dataclass(frozen=True, eq=False)
class Checklist:
    """A major's rule as the target of a plan."""

    frame: pd.DataFrame

    @classmethod
    def of(cls, targets: object) -> Checklist | None:
        if isinstance(targets, pd.DataFrame) and "still_to_take" in targets:
            return cls(targets)
        return None

    @property
    def is_complete(self) -> bool:
        return all(self.frame.get("prov_complete", ()))

    def need(self, student: Student) -> Need:
        frame = self.frame
        if student.failed:
            # The checklist counted those courses as passed, so its clauses are judged again.
            frame = checklist("\n".join(frame["clause"]), student.completed)
        # It has judged the record already, by its own stricter rules, such as letter grades only.
        return Student({}, planned=student.planned).need(requirement_of(frame))

    @functools.cached_property
    def clauses(self) -> dict[str, str]:
        """For each course that is still to take, the first clause that asks for it."""
        found: dict[str, str] = {}
        for at, clause in enumerate(self.frame["clause"]):
            for leaf, _ in leaves(requirement_of(self.frame.iloc[[at]])):
                if isinstance(leaf, Course):
                    found.setdefault(leaf.key, clause)
        return found

    def open_clauses(self) -> list[tuple[str, str]]:
        """With their reasons, those that taking the courses does not settle."""
        frame = self.frame
        is_open = frame["status"].isin(["unmet", "unknown"]) & frame["still_to_take"].isna()
        rows = frame[is_open | frame["grade_needed"].notna() | frame["status"].eq("unknown")]
        return list(zip(rows["clause"], rows["reason"], strict=True))


def courses_in_text(given: object) -> list[str]:
    """One course, or a list of them as in "MAT 21A, 21B and ECS 20"."""
    text = plain(given).strip()
    if parse_code(text) is None and len(text) <= _LONGEST_LIST:
        words = list(words_of(text))
        if words and all(word.kind in ("course", "comma", "and", "stop") for word in words):
            return [key for word in words for key in word.courses]
    return [course_named(given)]


def course_named(given: object) -> str:
    """The key of a course in any ordinary spelling."""
    text = plain(given).strip()
    code = parse_code(text)
    # A few courses have a letter for a number, such as MAT B.
    is_lettered = isinstance(given, str) and len(course_key(text)) == 4 and text.isascii()
    if (code and code.subject) or (code is None and is_lettered):
        return usual_key(course_key(text))
    shown = repr(text[:40])
    raise InvalidArgumentError(
        say(
            f"{shown} is not a course code, such as ECS 20. Put commas between courses.",
            f"{shown} 不是课程代码（例如 ECS 20）。多门课请用逗号隔开。",
        )
    )

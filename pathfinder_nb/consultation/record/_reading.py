"""How a question was read, where there was no model to read it."""

from __future__ import annotations

from typing import Any, Literal

from ._items import Frozen

QuestionKind = Literal[
    "course",
    "prerequisites",
    "professors",
    "professor",
    "major",
    "grades",
    "offerings",
    "search",
    "plan",
    "forum",
    "unanswerable",
    "unclear",
]


class Span(Frozen):
    """`question[start:end]` is something that a source knows as `name`."""

    start: int
    end: int
    kind: Literal["course", "professor", "major", "subject"]
    name: str


class Alternative(Frozen):
    """Another way to read the question."""

    label: str
    brief: dict[str, Any]
    """The arguments of the brief that answers it."""


class Reading(Frozen):
    kind: QuestionKind
    courses: tuple[str, ...] = ()
    professors: tuple[str, ...] = ()
    majors: tuple[str, ...] = ()
    topic: str = ""
    """The group of examples that the question was most like."""
    summary: str = ""
    """The sentence "I read this as…", in the question's language."""
    alternatives: tuple[Alternative, ...] = ()
    spans: tuple[Span, ...] = ()
    professor_ids: tuple[int, ...] = ()
    completed: dict[str, str] = {}  # noqa: RUF012 - pydantic copies it
    """The courses and grades that the student has mentioned so far. They are personal."""

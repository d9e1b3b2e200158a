"""How a question was read, where there was no model to read it."""

from __future__ import annotations

from typing import Literal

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


class Reading(Frozen):
    kind: QuestionKind
    courses: tuple[str, ...] = ()
    professors: tuple[str, ...] = ()
    majors: tuple[str, ...] = ()

"""What the roster's page gets and sends. `scripts/page_types.py` makes its TypeScript."""

from __future__ import annotations

from typing import Literal, TypedDict

from pydantic import Field

from ..core.language import Language
from .widget import Request


class Heading(TypedDict):
    label: str
    is_a_number: bool


class Line(TypedDict):
    status: str
    cells: list[str]
    """One for each heading. The first is the student."""
    risks: str
    """All of them, for the search box and for a hover."""


class Choice(TypedDict):
    status: str
    label: str


class Words(TypedDict):
    roster: str
    search: str
    all: str
    back: str
    previous: str
    next: str
    nobody: str
    more: str
    opening: str


class Caseload(TypedDict):
    language: Language
    headings: list[Heading]
    lines: list[Line]
    """The most urgent first."""
    statuses: list[Choice]
    notes: str
    words: Words


class Student(TypedDict):
    name: str
    html: str


class Open(Request[Student]):
    action: Literal["open"]
    line: int = Field(ge=0)

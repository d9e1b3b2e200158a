"""What the kernel sends to the board's page. `scripts/page_types.py` makes its TypeScript.

A field whose name ends in `html` is already escaped. Every other string is plain text.
"""

from __future__ import annotations

from typing import Literal, TypedDict

from ...core.text._language import Language


class Card(TypedDict):
    name: str
    term: str
    course: str
    title: str | None
    why: str
    rule: str | None
    assumes: str | None
    prerequisites: str | None
    change: Literal["added", "moved", "failed", "repeated"] | None


class Choice(TypedDict):
    value: str
    label: str


class View(TypedDict):
    language: Language
    head_html: str
    board_html: str
    foot_html: str
    cards: list[list[Card]]
    """By column, from the top."""
    terms: list[Choice]
    summers: list[Choice]
    in_progress: list[Choice]
    max_units: float
    undos: list[str]
    offers_cautious: bool

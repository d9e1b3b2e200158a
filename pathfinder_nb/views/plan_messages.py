"""What the kernel and the plan board's page send each other. Their TypeScript is generated."""

from __future__ import annotations

from typing import Annotated, Literal, TypedDict

from pydantic import Field, TypeAdapter

from ..core.language import Language
from .widget import Request

Kind = Literal["pin", "ban", "move", "fail", "summer", "meet", "cap"]

# What the board's page can ask of the kernel.


class Change(Request[None]):
    action: Literal["change"]
    kind: Kind
    value: str


class Undo(Request[None]):
    action: Literal["undo"]
    kind: Kind
    value: str


class Restart(Request[None]):
    """From the cell's own plan, or from the earlier changes that are on offer."""

    action: Literal["restart"]
    with_offer: bool


class Save(Request[str]):
    """The reply is the file, in Base64."""

    action: Literal["save"]
    format: Literal["html", "xlsx"]


class Offered(TypedDict):
    course: str
    title: str | None
    facts: list[str]
    """Its units, official GPA and rating, in words."""


class Offers(Request[list[Offered]]):
    """The courses that could fill a card."""

    action: Literal["offers"]
    card: str


REQUESTS: TypeAdapter[Change | Undo | Restart | Save | Offers] = TypeAdapter(
    Annotated[Change | Undo | Restart | Save | Offers, Field(discriminator="action")]
)


# What the kernel sends to the board's page. `scripts/page_types.py` makes its TypeScript.
#
# A field whose name ends in `html` is already escaped. Every other string is plain text.


class Card(TypedDict):
    name: str
    term: str
    course: str | None
    """None for an open elective."""
    title: str | None
    has_choices: bool
    why: str
    rule: str | None
    assumes: str | None
    prerequisites: str | None
    change: Literal["added", "moved", "failed", "repeated"] | None
    findings: str | None
    way_round: str | None


class Choice(TypedDict):
    value: str
    label: str


class Made(TypedDict):
    """A change that can be undone."""

    kind: Kind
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
    max_units: float | None
    """None for a plan under review, which nothing fits to a cap."""
    undos: list[Made]
    notice: str
    has_offer: bool

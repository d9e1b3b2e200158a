"""What can happen in a consultation. Events hold results, so folding them decides nothing.

They are saved as they are. A change to one, or to an item, needs a new version in `_saved`.
"""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from ...answers._results import Check, Fact
from ...core.text._language import Language
from ._items import (
    Clarification,
    Conclusion,
    Doubt,
    Evidence,
    FollowUp,
    Frozen,
    Section,
    Step,
    TermUse,
    Visual,
)
from ._reading import Reading

Ending = Literal["answered", "needs_input", "cancelled", "failed"]


class Asked(Frozen):
    kind: Literal["asked"] = "asked"
    question: str
    language: Language = "en"
    is_brief: bool = False
    is_personal: bool = False
    """A brief that was given a student's courses or GPA."""


class Understood(Frozen):
    """Code has read the question, as there is no model."""

    kind: Literal["understood"] = "understood"
    reading: Reading


class ModelCalled(Frozen):
    kind: Literal["model_called"] = "model_called"
    model: str
    input_tokens: int
    output_tokens: int


class Delivered(Frozen):
    """Terms and rules that went to the model for the first time, or again."""

    kind: Literal["delivered"] = "delivered"
    terms: tuple[tuple[str, str], ...]
    """English and Chinese."""
    lines: tuple[str, ...]
    """As they were sent."""


class QueryStarted(Frozen):
    kind: Literal["query_started"] = "query_started"
    title: str


class QueryEnded(Frozen):
    kind: Literal["query_ended"] = "query_ended"
    title: str
    evidence: Evidence | None
    """None if the query was refused or stopped, which is no evidence of anything."""


class EvidenceAdded(Frozen):
    """A calculation, or a frame from the notebook."""

    kind: Literal["evidence_added"] = "evidence_added"
    evidence: Evidence


class RecordSet(Frozen):
    """The student's courses and grades, in place of any earlier ones."""

    kind: Literal["record_set"] = "record_set"
    evidence: Evidence | None
    """None if the record was cleared."""


class Replied(Frozen):
    """The student answers the open question, which resumes its turn, or corrects an answer."""

    kind: Literal["replied"] = "replied"
    evidence: Evidence
    question: str
    text: str
    corrects: str | None = None


class Updated(Frozen):
    """Each item replaces the one with its id, or joins the end of its section."""

    kind: Literal["updated"] = "updated"
    plan: tuple[Step, ...] = ()
    conclusions: tuple[Conclusion, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    follow_ups: tuple[FollowUp, ...] | None = None
    """They take the place of all but a person's own."""
    visuals: tuple[Visual, ...] = ()
    removed: tuple[str, ...] = ()
    synced: tuple[Section, ...] = ()
    revision: int | None = None
    """None for bookkeeping."""


class Ended(Frozen):
    kind: Literal["ended"] = "ended"
    status: Ending
    answer: str = ""
    figures: tuple[Check, ...] = ()
    facts: tuple[Fact, ...] = ()
    notices: tuple[str, ...] = ()
    terms: tuple[TermUse, ...] = ()
    clarification: Clarification | None = None
    stale: tuple[Section, ...] = ()
    """Sections that were reviewed, but still lack what the research found."""


Event = Annotated[
    Asked
    | Understood
    | Delivered
    | ModelCalled
    | QueryStarted
    | QueryEnded
    | EvidenceAdded
    | RecordSet
    | Replied
    | Updated
    | Ended,
    Field(discriminator="kind"),
]

"""What can happen in a consultation. Events hold results, so folding them decides nothing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, JsonValue

from ..advice.request import Choice, Reading
from ..core.language import Language
from ..evidence.pruning import Removed
from ..evidence.store import MAY_BE_PUBLIC, Evidence, Frozen, Notice
from ..evidence.wording import Check, Fact

# The items on a board, the record of a piece of evidence, and a question to the student.

Section = Literal["plan", "conclusions", "follow_ups", "doubts"]
SECTIONS: tuple[Section, ...] = get_args(Section)
Author = Literal["model", "code", "person"]

_Id = Annotated[str, Field(min_length=1, max_length=80)]
_Line = Annotated[str, Field(min_length=1, max_length=400)]
_Paragraph = Annotated[str, Field(min_length=1, max_length=1800)]
_Remark = Annotated[str, Field(max_length=1800)]


class _Item(Frozen):
    author: Author = "model"
    turn: int = 0
    """The question, counted from 1, during which the item was last written."""
    revision: int = 0
    """The board's revision at that time. Bookkeeping by code does not move it."""


class CitingItem(_Item):
    id: _Id
    evidence_ids: tuple[_Id, ...] = Field(default=(), max_length=40)


class Step(CitingItem):
    title: _Line
    status: Literal["pending", "in_progress", "completed", "blocked"] = "pending"
    note: _Remark = ""


class TermUse(Frozen):
    """A glossary's term at `start:end` of a text, as the glossary then had it."""

    start: int
    end: int
    en: str
    zh: str
    status: str = ""
    conditions: str = ""
    is_breach: bool = False
    """The text has a forbidden translation there."""


class Conclusion(CitingItem):
    text: Annotated[str, Field(min_length=1)]
    """With its references written out, which can make it longer than a paragraph."""
    confidence: Literal["supported", "tentative"] = "tentative"
    figures: tuple[Check, ...] = ()
    facts: tuple[Fact, ...] = ()
    breaches: tuple[TermUse, ...] = ()
    """The forbidden translations in its text."""

    @property
    def unverified(self) -> tuple[Check, ...]:
        return tuple(figure for figure in self.figures if not figure.ok)


class Doubt(CitingItem):
    claim: Annotated[_Paragraph, MAY_BE_PUBLIC]
    reason: Annotated[_Remark, MAY_BE_PUBLIC] = ""
    next_action: Annotated[_Paragraph, MAY_BE_PUBLIC]
    status: Literal["open", "resolved"] = "open"


class FollowUp(_Item):
    id: str = ""
    """It is given one when it reaches the board."""
    question: _Line
    reason: _Remark = ""
    brief: dict[str, Any] | None = None
    """The arguments of a brief that answers it with no model."""


class GeoMap(Frozen):
    name: Annotated[str, Field(min_length=1, max_length=80)]
    geo_json: dict[str, Any]


class Visual(_Item):
    """A section's picture. One that names a `chart` holds no values: the kernel fills them in."""

    section: Section
    kind: Literal["echarts", "html", "svg", "canvas"] = "echarts"
    title: Annotated[str, Field(min_length=1, max_length=160)]
    origin: Literal["evidence", "scenario", "artifacts"]
    rationale: Annotated[str, Field(max_length=500)] = ""
    assumptions: _Remark = ""
    evidence_ids: tuple[_Id, ...] = Field(default=(), max_length=12)
    chart: str | None = None
    columns: tuple[str, ...] = Field(default=(), max_length=8)
    option: dict[str, Any] | None = None
    maps: tuple[GeoMap, ...] = Field(default=(), max_length=4)
    markup: Annotated[str, Field(max_length=50_000)] = ""
    script: Annotated[str, Field(max_length=30_000)] = ""
    data: JsonValue = None
    height: int = Field(default=300, ge=120, le=700)


@dataclass(frozen=True)
class Board:
    plan: tuple[Step, ...] = ()
    conclusions: tuple[Conclusion, ...] = ()
    follow_ups: tuple[FollowUp, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    visuals: tuple[Visual, ...] = ()
    """At most one for each section."""
    stale: tuple[Section, ...] = ()
    """The sections that do not yet reflect the latest evidence."""


MOST_OPTIONS = 12


class Clarification(Frozen):
    question: Annotated[str, Field(min_length=1, max_length=600)]
    reason: Annotated[str, Field(min_length=1, max_length=600)]
    options: tuple[Annotated[str, Field(min_length=1, max_length=200)], ...] = Field(
        default=(), max_length=MOST_OPTIONS
    )
    to_send: tuple[str, ...] = ()
    """Words that code has held back from a service. The first option lets them go."""
    choice: Choice | None = None
    """Set where code asks for a major, a degree or a track."""

    def __str__(self) -> str:
        options = "".join(f"\n{n}. {option}" for n, option in enumerate(self.options, 1))
        return f"{self.question}\n{self.reason}{options}"


# They are saved as they are. A change to one, or to an item, needs a new version in `saving`.

Ending = Literal["answered", "needs_input", "cancelled", "failed"]


class Asked(Frozen):
    kind: Literal["asked"] = "asked"
    question: str
    language: Language = "en"
    is_brief: bool = False
    is_personal: bool = False
    """A brief that was given a student's courses, major or GPA, or that is about their degree."""
    offered_in: int | None = None
    """The question whose answer offered this brief, if it was chosen with a click."""
    again: int | None = None
    """The question that this one repeats."""
    brief: dict[str, Any] | None = None
    """The arguments of the brief, whose title cannot be asked again as a question."""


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
    """A student's courses and grades. To clear or replace a record is to go on to the next student.

    Nothing tells two students' records from one that was put right, so a correction must say so.
    """

    kind: Literal["record_set"] = "record_set"
    evidence: Evidence | None
    """None if the record was cleared."""
    is_correction: bool = False
    told_in: str | None = None
    """The student's answer that brought the change."""


class ProgramsSet(Frozen):
    """The student's majors and minors. They are forgotten when the next student comes."""

    kind: Literal["programs_set"] = "programs_set"
    evidence: Evidence | None
    """None if they were cleared."""


class Replied(Frozen):
    """The student answers the open question, which resumes its turn, or corrects an answer."""

    kind: Literal["replied"] = "replied"
    evidence: Evidence
    question: str
    text: str
    corrects: str | None = None
    may_send: tuple[str, ...] = ()
    """The words that this reply lets go to a service."""


class Skipped(Frozen):
    """The student passes over the open question, which resumes its turn. They have said nothing."""

    kind: Literal["skipped"] = "skipped"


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
    notices: tuple[Notice, ...] = ()
    caveats: tuple[Notice, ...] = ()
    """The public warnings among the sentences of the answer."""
    terms: tuple[TermUse, ...] = ()
    clarification: Clarification | None = None
    stale: tuple[Section, ...] = ()
    """In files of format 5 or earlier: sections that still lacked what the research found."""
    brief: dict[str, Any] | None = None
    """The arguments of the brief that gave the answer, or its verdict."""
    verdict: str = ""
    """The opening of a model's answer that code wrote."""
    removed: tuple[Removed, ...] = ()
    replaces: tuple[int, ...] = ()
    """The questions that the model says it has answered anew."""


Event = Annotated[
    Asked
    | Understood
    | Delivered
    | ModelCalled
    | QueryStarted
    | QueryEnded
    | EvidenceAdded
    | RecordSet
    | ProgramsSet
    | Replied
    | Skipped
    | Updated
    | Ended,
    Field(discriminator="kind"),
]

"""A consultation's state at one moment. `_fold` makes the next one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ...answers._results import Check, Fact
from ...core.text._citations import Citation
from ...core.text._language import Language
from ._events import Ending
from ._items import Board, Clarification, Evidence, Step, TermUse
from ._reading import Reading


@dataclass(frozen=True)
class Usage:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


@dataclass(frozen=True)
class Turn:
    """One question, with any clarifications, and what came of it."""

    question: str
    language: Language = "en"
    is_brief: bool = False
    """Made from data alone, with no model."""
    status: Ending | Literal["running"] = "running"
    answer: str = ""
    """In Markdown, without the notices."""
    figures: tuple[Check, ...] = ()
    notices: tuple[str, ...] = ()
    """What a reader must know about the answer, or why there is none."""
    clarification: Clarification | None = None
    usage: Usage = Usage()
    terms: tuple[TermUse, ...] = ()
    reading: Reading | None = None
    """How the question was read, if there was no model."""
    facts: tuple[Fact, ...] = ()
    """What code says of each row that the answer cites."""
    is_outdated: bool = False
    """The advice used something that the student has since corrected."""

    @property
    def text(self) -> str:
        """Everything that the student should read."""
        parts = (self.answer, *self.notices, str(self.clarification or ""))
        return "\n\n".join(filter(None, parts))

    def __repr__(self) -> str:
        return f"<Turn {self.status}: {self.text}>"


@dataclass(frozen=True)
class Answer:
    """What the student said to a clarifying question."""

    turn: int
    question: str
    text: str


@dataclass(frozen=True)
class State:
    board: Board = field(default_factory=Board)
    revision: int = 0
    turns: tuple[Turn, ...] = ()
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    answers: Mapping[str, Answer] = field(default_factory=dict)
    """By evidence id."""
    withdrawn: frozenset[str] = frozenset()
    """Answers that were corrected, and calculations that may have used them."""
    pending: tuple[str, ...] = ()
    record_id: str | None = None
    """The evidence that holds the student's current courses and grades."""
    follow_ups_made: int = 0

    @property
    def turn(self) -> int:
        return len(self.turns)

    @property
    def status(self) -> str | None:
        return self.turns[-1].status if self.turns else None

    @property
    def language(self) -> Language:
        return self.turns[-1].language if self.turns else "en"

    @property
    def current_plan(self) -> tuple[Step, ...]:
        """The steps that were planned for this question."""
        return tuple(step for step in self.board.plan if step.turn == self.turn)

    @property
    def open_steps(self) -> list[Step]:
        """What the model has planned and not yet done."""
        return [
            step
            for step in self.current_plan
            if step.author == "model" and step.status in ("pending", "in_progress")
        ]

    @property
    def current_lookups(self) -> list[Evidence]:
        found = self.evidence.values()
        return [each for each in found if each.turn == self.turn and each.origin == "lookup"]

    @property
    def students_words(self) -> list[str]:
        return [*(turn.question for turn in self.turns), *(a.text for a in self.answers.values())]

    @property
    def campus(self) -> str | None:
        return next((each.campus for each in self.evidence.values() if each.campus), None)

    def has(self, citation: Citation) -> bool:
        evidence = self.evidence.get(citation.evidence_id)
        if evidence is None or evidence.status == "error":
            return False
        return citation.row is None or 1 <= citation.row <= evidence.rows

    def can_cite(self, citation: Citation) -> bool:
        return self.has(citation) and citation.evidence_id not in self.withdrawn

"""A consultation's state, as `fold` makes it from the events."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from ..advice.request import Reading
from ..core.language import Language
from ..evidence.pruning import Removed
from ..evidence.store import Evidence, Holdings
from ..evidence.wording import Check, Fact
from .events import (
    Asked,
    Board,
    CitingItem,
    Clarification,
    Conclusion,
    Doubt,
    Ending,
    FollowUp,
    Section,
    Step,
    TermUse,
    Visual,
)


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
    """The advice used an answer or a record that has since changed."""
    caveats: tuple[str, ...] = ()
    """The sentences of the answer that are warnings, and the same for every student."""
    brief: dict[str, Any] | None = None
    """The arguments of the brief behind the answer, which `Consultation.brief` takes."""
    verdict: str = ""
    """In a model's answer, the opening that code wrote."""
    removed: tuple[Removed, ...] = ()
    """The model's sentences that failed their check, and are not in the answer."""
    skipped: tuple[str, ...] = ()
    """The clarifying questions that the student passed over."""
    asked: Asked | None = None
    seen: frozenset[str] = frozenset()
    """The student's answers, record and majors that a model had before it, by evidence id."""

    @property
    def is_memo(self) -> bool:
        """Its answer is a memo on a subject, and nothing else."""
        return bool(self.answer) and not self.usage.calls and list(self.brief or ()) == ["subject"]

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
    may_send: tuple[str, ...] = ()
    asked: Clarification | None = None


@dataclass(frozen=True)
class State(Holdings):
    board: Board = field(default_factory=Board)
    """The present student's."""
    former_board: Board = field(default_factory=Board)
    former_turns: int = 0
    """How many questions were asked before the present student came."""
    revision: int = 0
    turns: tuple[Turn, ...] = ()
    answers: Mapping[str, Answer] = field(default_factory=dict)
    """By evidence id."""
    pending: tuple[str, ...] = ()
    follow_ups_made: int = 0
    unsynced: frozenset[Section] = frozenset()
    """The sections that have not taken in the latest evidence."""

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
    def own_turns(self) -> tuple[Turn, ...]:
        """Those of the present student."""
        return self.turns[self.former_turns :]

    @property
    def own_answers(self) -> dict[str, Answer]:
        return {id_: each for id_, each in self.answers.items() if id_ not in self.former}

    @property
    def about_the_student(self) -> frozenset[str]:
        """The evidence that a model is given of them."""
        return frozenset(filter(None, [*self.own_answers, self.record_id, self.programs_id]))

    def is_outdated(self, item: Step | Conclusion | FollowUp | Doubt | Visual) -> bool:
        is_ours = item.author != "person" and 0 < item.turn <= self.turn
        return is_ours and self.turns[item.turn - 1].is_outdated

    @property
    def may_send(self) -> list[str]:
        """The words that the present student has agreed to have looked up."""
        return [words for each in self.own_answers.values() for words in each.may_send]

    @property
    def whole_board(self) -> Board:
        """With what earlier students' questions left on it."""
        return _one_board(self.former_board, self.board)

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
    def current_answers(self) -> dict[str, Answer]:
        """To this question's clarifications."""
        return {id_: each for id_, each in self.answers.items() if each.turn == self.turn}

    @property
    def last_said(self) -> str:
        """The open question, or else the latest reply in its turn."""
        return [self.turns[-1].question, *(e.text for e in self.current_answers.values())][-1]

    @property
    def students_words(self) -> list[str]:
        replies = (each.text for each in self.own_answers.values())
        return [*(turn.question for turn in self.own_turns), *replies]

    @property
    def notices(self) -> list[str]:
        return [notice for turn in self.own_turns for notice in turn.notices]


_ItemT = TypeVar("_ItemT", bound=CitingItem)


def _one_board(earlier: Board, later: Board) -> Board:
    """Conclusions, doubts and a person's own items add up. Of the rest, the later ones stand."""
    return Board(
        plan=_latest(earlier.plan, later.plan),
        conclusions=merged(earlier.conclusions, later.conclusions, ()),
        follow_ups=_latest(earlier.follow_ups, later.follow_ups),
        doubts=merged(earlier.doubts, later.doubts, ()),
        visuals=tuple({each.section: each for each in (*earlier.visuals, *later.visuals)}.values()),
        stale=later.stale,
    )


def _latest(old: tuple[Any, ...], new: tuple[Any, ...]) -> tuple[Any, ...]:
    is_replaced, ids = any(each.author != "person" for each in new), {each.id for each in new}
    staying = (each for each in old if each.author == "person" or not is_replaced)
    return (*(each for each in staying if each.id not in ids), *new)


def merged(
    old: tuple[_ItemT, ...], new: tuple[_ItemT, ...], removed: Collection[str]
) -> tuple[_ItemT, ...]:
    if not new and not removed:
        return old
    by_id = {item.id: item for item in (*old, *new)}
    return tuple(item for item in by_id.values() if item.id not in removed)

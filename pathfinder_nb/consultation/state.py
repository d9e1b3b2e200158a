"""A consultation's state, which is a pure fold of its events."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from ..advice.request import Reading
from ..core.language import Language
from ..evidence.store import Evidence, Holdings
from ..evidence.wording import Check, Fact, citations_in
from .events import (
    SECTIONS,
    Asked,
    Board,
    CitingItem,
    Clarification,
    Delivered,
    Ended,
    Ending,
    Event,
    EvidenceAdded,
    FollowUp,
    ModelCalled,
    ProgramsSet,
    QueryEnded,
    QueryStarted,
    RecordSet,
    Replied,
    Section,
    Step,
    TermUse,
    Understood,
    Updated,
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
    """The arguments of the brief that gave the answer, which `Consultation.brief` takes."""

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
    def students_words(self) -> list[str]:
        replies = (each.text for each in self.own_answers.values())
        return [*(turn.question for turn in self.own_turns), *replies]

    @property
    def notices(self) -> list[str]:
        return [notice for turn in self.own_turns for notice in turn.notices]


# The fold.

_ItemT = TypeVar("_ItemT", bound=CitingItem)


def apply(state: State, event: Event) -> State:
    match event:
        case Asked():
            if state.status == "needs_input":
                state = _with_turn(state, status="cancelled")
            turn = Turn(event.question, event.language, event.is_brief)
            return replace(state, turns=(*state.turns, turn))
        case ModelCalled():
            used = state.turns[-1].usage
            read, written = used.input_tokens, used.output_tokens
            usage = Usage(used.calls + 1, read + event.input_tokens, written + event.output_tokens)
            return _with_turn(state, usage=usage)
        case Understood():
            return _with_turn(state, reading=event.reading)
        case Delivered():
            return state
        case QueryStarted():
            return replace(state, pending=(*state.pending, event.title))
        case QueryEnded():
            return _after_query(state, event)
        case EvidenceAdded():
            return _with_evidence(state, event.evidence)
        case RecordSet():
            return _after_record(state, event)
        case ProgramsSet():
            if event.evidence is None:
                return replace(state, programs_id=None)
            return replace(_with_evidence(state, event.evidence), programs_id=event.evidence.id)
        case Replied():
            return _after_reply(state, event)
        case Updated():
            return _after_update(state, event)
        case Ended():
            return _with_turn(
                replace(_with_stale(state, event.stale), pending=()),
                **{name: value for name, value in event if name not in ("kind", "stale")},
            )


def _after_record(state: State, event: RecordSet) -> State:
    state = _with_outdated(state, _turns_that_used_the_record(state))
    if ends_a_visit(state.record_id is not None, event):
        state = _for_the_next_student(state)
    if event.evidence:
        state = _with_evidence(state, event.evidence)
    record_id = event.evidence.id if event.evidence else None
    return replace(state, record_id=record_id)


def _turns_that_used_the_record(state: State) -> set[int]:
    """Those that cite it, or that worked something out from it."""
    if state.record_id is None:
        return set()
    since = itertools.dropwhile(lambda each: each.id != state.record_id, state.evidence.values())
    made = {each.turn for each in since if each.self_reported and each.origin != "student"}
    return {
        number
        for number, turn in enumerate(state.turns, 1)
        if turn.answer and (number in made or _cites(turn, {state.record_id}))
    }


def _cites(turn: Turn, ids: Collection[str]) -> bool:
    return any(citation.evidence_id in ids for citation in citations_in(turn.answer))


def _with_outdated(state: State, used: Collection[int]) -> State:
    """What those turns concluded is no longer called supported."""
    turns = tuple(
        replace(turn, is_outdated=True) if number in used else turn
        for number, turn in enumerate(state.turns, 1)
    )
    outdated = [e for e in state.board.conclusions if e.turn in used and e.author != "person"]
    if not outdated:
        return replace(state, turns=turns)
    doubted = tuple(each.model_copy(update={"confidence": "tentative"}) for each in outdated)
    board = replace(state.board, conclusions=_merged(state.board.conclusions, doubted, ()))
    return _with_stale(replace(state, turns=turns, board=board), ["conclusions"])


def ends_a_visit(has_record: bool, event: RecordSet) -> bool:
    return not event.is_correction and (has_record or event.evidence is None)


def _for_the_next_student(state: State) -> State:
    if state.status == "needs_input":
        state = _with_turn(state, status="cancelled")
    return replace(
        state,
        board=Board(),
        former_board=state.whole_board,
        former_turns=state.turn,
        former=frozenset(state.evidence),
        programs_id=None,
    )


def _one_board(earlier: Board, later: Board) -> Board:
    """Conclusions, doubts and a person's own items add up. Of the rest, the later ones stand."""
    return Board(
        plan=_latest(earlier.plan, later.plan),
        conclusions=_merged(earlier.conclusions, later.conclusions, ()),
        follow_ups=_latest(earlier.follow_ups, later.follow_ups),
        doubts=_merged(earlier.doubts, later.doubts, ()),
        visuals=tuple({each.section: each for each in (*earlier.visuals, *later.visuals)}.values()),
        stale=later.stale,
    )


def _latest(old: tuple[Any, ...], new: tuple[Any, ...]) -> tuple[Any, ...]:
    is_replaced, ids = any(each.author != "person" for each in new), {each.id for each in new}
    staying = (each for each in old if each.author == "person" or not is_replaced)
    return (*(each for each in staying if each.id not in ids), *new)


def _with_turn(state: State, **changes: Any) -> State:
    return replace(state, turns=(*state.turns[:-1], replace(state.turns[-1], **changes)))


def _with_evidence(state: State, evidence: Evidence) -> State:
    return replace(state, evidence={**state.evidence, evidence.id: evidence})


def _with_stale(state: State, sections: Iterable[Section]) -> State:
    stale = {*state.board.stale, *sections}
    return replace(
        state, board=replace(state.board, stale=tuple(s for s in SECTIONS if s in stale))
    )


def _after_query(state: State, event: QueryEnded) -> State:
    pending = list(state.pending)
    pending.remove(event.title)
    state = replace(state, pending=tuple(pending))
    if event.evidence is None:
        return state
    # Code records a failure in full, and keeps up a plan in which the model has no step left.
    if event.evidence.status != "error":
        state = _with_stale(state, (s for s in SECTIONS if s != "plan" or state.open_steps))
    return _with_evidence(state, event.evidence)


def _after_reply(state: State, event: Replied) -> State:
    answers = dict(state.answers)
    if event.corrects is None:
        turn = state.turn
        state = _with_turn(state, status="running", clarification=None)
    else:
        turn = answers.pop(event.corrects).turn
        state = _after_correction(state, event.corrects, turn)
    answers[event.evidence.id] = Answer(turn, event.question, event.text, event.may_send)
    return replace(_with_evidence(state, event.evidence), answers=answers)


def _after_correction(state: State, corrected: str, asked_in: int) -> State:
    """Flag the advice that asked for the answer, and any that cites it or a figure made from it."""
    order = list(state.evidence)
    later = (state.evidence[id_] for id_ in order[order.index(corrected) :])
    gone = {corrected, *(e.id for e in later if e.origin == "derived" and e.self_reported)}
    used = {
        number
        for number, turn in enumerate(state.turns, 1)
        if (number == asked_in and turn.answer) or _cites(turn, gone)
    }
    state = replace(_with_outdated(state, used), withdrawn=state.withdrawn | gone)
    own = state.evidence.get(state.programs_id or "")
    if own and own.turn == asked_in and order.index(own.id) > order.index(corrected):
        state = replace(state, programs_id=None)  # it may be the answer that was wrong
    if any(gone.intersection(c.evidence_ids) for c in state.board.conclusions):
        return _with_stale(state, ["conclusions"])
    return state


def _after_update(state: State, event: Updated) -> State:
    board, synced = state.board, set(event.synced)
    # A new plan, not a new message, retires the old one: "thanks" wipes nothing.
    planned_in = _turn_of(event.plan)
    if planned_in is not None and planned_in != _turn_of(board.plan):
        own = tuple(step for step in board.plan if step.author == "person")
        kept = tuple(f for f in board.follow_ups if f.turn == state.turn or f.author == "person")
        board = replace(board, plan=own, follow_ups=kept)
        synced.add("plan")
    follow_ups, made = _follow_ups(board.follow_ups, event.follow_ups, state.follow_ups_made)
    visuals = {each.section: each for each in (*board.visuals, *event.visuals)}
    board = Board(
        plan=_merged(_out_of_the_way(board.plan, event.plan), event.plan, event.removed),
        conclusions=_merged(board.conclusions, event.conclusions, event.removed),
        follow_ups=tuple(each for each in follow_ups if each.id not in event.removed),
        doubts=_merged(board.doubts, event.doubts, event.removed),
        visuals=tuple(v for v in visuals.values() if f"{v.section}-visual" not in event.removed),
        stale=tuple(section for section in board.stale if section not in synced),
    )
    revision = event.revision or state.revision
    return replace(state, board=board, revision=revision, follow_ups_made=made)


def _turn_of(plan: Iterable[Step]) -> int | None:
    """The question that a plan is for. A person's own steps outlast questions."""
    return next((step.turn for step in plan if step.author != "person"), None)


def _out_of_the_way(old: tuple[Step, ...], new: tuple[Step, ...]) -> tuple[Step, ...]:
    """A step that a person reworded gives up its id to the next plan, and stays."""
    wanted = {step.id: step.turn for step in new if step.author != "person"}
    return tuple(
        step.model_copy(update={"id": f"{step.id[:70]}-{step.turn}"})
        if wanted.get(step.id, step.turn) != step.turn
        else step
        for step in old
    )


def _follow_ups(
    old: tuple[FollowUp, ...], new: tuple[FollowUp, ...] | None, made: int
) -> tuple[Iterable[FollowUp], int]:
    """Those that now stand, each with an id, and how many ids have been given out."""
    if new is None:
        return old, made
    by_id = {each.id: each for each in old if each.author == "person"}
    known = {(each.question, each.author): each.id for each in old}
    for each in new:
        if not (id_ := each.id or known.get((each.question, each.author))):
            made += 1
            id_ = f"f{made}"
        by_id[id_] = each.model_copy(update={"id": id_})
    return by_id.values(), made


def _merged(
    old: tuple[_ItemT, ...], new: tuple[_ItemT, ...], removed: Collection[str]
) -> tuple[_ItemT, ...]:
    if not new and not removed:
        return old
    by_id = {item.id: item for item in (*old, *new)}
    return tuple(item for item in by_id.values() if item.id not in removed)

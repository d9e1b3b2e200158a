"""The state after an event, as a pure function of the state before it."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any, TypeVar

from ._events import (
    Asked,
    Delivered,
    Ended,
    Event,
    EvidenceAdded,
    ModelCalled,
    QueryEnded,
    QueryStarted,
    Replied,
    Understood,
    Updated,
)
from ._items import SECTIONS, Board, CitingItem, Evidence, Section
from ._state import Answer, State, Turn, Usage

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
        case Replied():
            return _after_reply(state, event)
        case Updated():
            revision = event.revision or state.revision
            return replace(state, board=_updated(state, event), revision=revision)
        case Ended():
            return _with_turn(
                replace(_with_stale(state, event.stale), pending=()),
                **{name: value for name, value in event if name not in ("kind", "stale")},
            )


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
        derived = (
            e.id for e in state.evidence.values() if e.origin == "derived" and e.self_reported
        )
        state = replace(state, withdrawn=state.withdrawn | {event.corrects, *derived})
        state = _with_stale(state, ["conclusions"] if state.board.conclusions else [])
    answers[event.evidence.id] = Answer(turn, event.question, event.text)
    return replace(_with_evidence(state, event.evidence), answers=answers)


def _updated(state: State, event: Updated) -> Board:
    board, synced = state.board, set(event.synced)
    # A new plan, not a new message, retires the old one: "thanks" wipes nothing.
    if event.plan and not (board.plan and board.plan[0].turn == event.plan[0].turn):
        kept = tuple(each for each in board.follow_ups if each.turn == state.turn)
        board = replace(board, plan=(), follow_ups=kept)
        synced.add("plan")
    visuals = {each.section: each for each in (*board.visuals, *event.visuals)}
    return Board(
        plan=_merged(board.plan, event.plan, event.removed),
        conclusions=_merged(board.conclusions, event.conclusions, event.removed),
        follow_ups=board.follow_ups if event.follow_ups is None else event.follow_ups,
        doubts=_merged(board.doubts, event.doubts, event.removed),
        visuals=tuple(v for v in visuals.values() if f"{v.section}-visual" not in event.removed),
        stale=tuple(section for section in board.stale if section not in synced),
    )


def _merged(
    old: tuple[_ItemT, ...], new: tuple[_ItemT, ...], removed: Collection[str]
) -> tuple[_ItemT, ...]:
    if not new and not removed:
        return old
    by_id = {item.id: item for item in (*old, *new)}
    return tuple(item for item in by_id.values() if item.id not in removed)

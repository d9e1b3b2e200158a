"""A consultation's state, as a pure fold of its events."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from ._events import Asked, Ended, Ending, Event, QueryEnded, QueryStarted, Updated
from ._items import Board, CitingItem, Evidence, Step

_ItemT = TypeVar("_ItemT", bound=CitingItem)


@dataclass(frozen=True)
class Turn:
    question: str
    status: Ending | Literal["running"] = "running"
    text: str = ""
    """The answer, or why there is none."""


@dataclass(frozen=True)
class State:
    board: Board = field(default_factory=Board)
    turns: tuple[Turn, ...] = ()
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    pending: tuple[str, ...] = ()

    @property
    def turn(self) -> int:
        return len(self.turns)

    @property
    def current_plan(self) -> tuple[Step, ...]:
        """The plan, unless it belongs to an earlier question."""
        return tuple(step for step in self.board.plan if step.turn == self.turn)


def apply(state: State, event: Event) -> State:
    match event:
        case Asked():
            return replace(state, turns=(*state.turns, Turn(event.question)))
        case QueryStarted():
            return replace(state, pending=(*state.pending, event.title))
        case QueryEnded():
            pending = list(state.pending)
            pending.remove(event.title)
            added = {event.evidence.id: event.evidence} if event.evidence else {}
            return replace(state, pending=tuple(pending), evidence={**state.evidence, **added})
        case Updated():
            return replace(state, board=_updated(state, event))
        case Ended():
            turn = replace(state.turns[-1], status=event.status, text=event.text)
            return replace(state, turns=(*state.turns[:-1], turn), pending=())


def _updated(state: State, event: Updated) -> Board:
    board = state.board
    # A new plan, not a new message, retires the old one: "thanks" wipes nothing.
    if event.plan and not state.current_plan:
        kept = tuple(each for each in board.follow_ups if each.turn == state.turn)
        board = replace(board, plan=(), follow_ups=kept)
    return Board(
        plan=_merged(board.plan, event.plan, event.removed),
        conclusions=_merged(board.conclusions, event.conclusions, event.removed),
        follow_ups=board.follow_ups if event.follow_ups is None else event.follow_ups,
        doubts=_merged(board.doubts, event.doubts, event.removed),
    )


def _merged(
    old: tuple[_ItemT, ...], new: tuple[_ItemT, ...], removed: Collection[str]
) -> tuple[_ItemT, ...]:
    if not new and not removed:
        return old
    by_id = {item.id: item for item in (*old, *new)}
    return tuple(item for item in by_id.values() if item.id not in removed)

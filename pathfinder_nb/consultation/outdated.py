"""The part of the fold that keeps advice true to what the student has said.

Whatever a model wrote while it could see an answer, a record or a major depends on it. It is out of
date once that changes, and leaves the board when the same question is answered anew.
"""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from ..core.text import folded
from ..evidence.store import Evidence
from ..evidence.wording import citations_in
from .events import Conclusion, Doubt
from .state import State, Turn

_SUBJECT_OF_A_BRIEF = ("focus", "course", "professor", "major", "plan", "program")


def turns_that_used(state: State, id_: str | None) -> set[int]:
    """Those whose model could see this evidence, and briefs that cite it or worked from it."""
    if id_ is None:
        return set()
    since = itertools.dropwhile(lambda each: each.id != id_, state.evidence.values())
    used = (n for n, turn in enumerate(state.turns, 1) if id_ in turn.seen or cites(turn, {id_}))
    return {*used, *turns_that_worked_from(state, since)}


def turns_that_worked_from(state: State, evidence: Iterable[Evidence]) -> set[int]:
    """The answers that some of it worked out for the student, if only from an empty record."""
    made = {each.turn for each in evidence if each.self_reported and each.origin != "student"}
    return {number for number, turn in enumerate(state.turns, 1) if turn.answer and number in made}


def cites(turn: Turn, ids: Collection[str]) -> bool:
    return any(citation.evidence_id in ids for citation in citations_in(turn.answer))


def with_outdated(state: State, used: Collection[int]) -> State:
    """What those turns concluded is no longer called supported."""
    turns = tuple(
        replace(turn, is_outdated=True) if number in used else turn
        for number, turn in enumerate(state.turns, 1)
    )
    state = replace(state, turns=turns)

    def as_it_stands(each: Conclusion) -> Conclusion:
        if state.is_outdated(each) or state.withdrawn.intersection(each.evidence_ids):
            return each.model_copy(update={"confidence": "tentative"})
        return each

    conclusions = tuple(map(as_it_stands, state.board.conclusions))
    if conclusions == state.board.conclusions:
        return state
    return replace(state, board=replace(state.board, conclusions=conclusions))


def answered_anew(state: State, declared: Collection[int]) -> set[int]:
    """The outdated questions that the latest answer is on."""
    *earlier, latest = state.turns
    same = {*declared, latest.asked.again if latest.asked else None}
    return {
        number
        for number, turn in enumerate(earlier, 1)
        if turn.is_outdated and (number in same or _ask_the_same(turn, latest))
    }


def _ask_the_same(old: Turn, new: Turn) -> bool:
    if old.brief and new.brief and (subject := _subject(old.brief)):
        return subject == _subject(new.brief)
    words = ("".join(filter(str.isalnum, folded(each.question))) for each in (old, new))
    return len(set(words)) == 1


def _subject(brief: dict[str, Any]) -> dict[str, Any]:
    return {name: brief[name] for name in _SUBJECT_OF_A_BRIEF if brief.get(name)}


def without_retired(state: State, numbers: Collection[int]) -> State:
    """Doubts are never removed, so those on that advice are closed. A source's caveats stay."""
    if not numbers:
        return state

    def kept(items: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(each for each in items if each.author == "person" or each.turn not in numbers)

    def as_it_stands(doubt: Doubt) -> Doubt:
        if doubt.turn in numbers and (doubt.author == "model" or is_on_a_correction(state, doubt)):
            return doubt.model_copy(update={"status": "resolved"})
        return doubt

    old = state.board
    board = replace(
        old,
        plan=kept(old.plan),
        conclusions=kept(old.conclusions),
        follow_ups=kept(old.follow_ups),
        doubts=tuple(map(as_it_stands, old.doubts)),
        visuals=kept(old.visuals),
    )
    return replace(state, board=board)


def is_on_a_correction(state: State, doubt: Doubt) -> bool:
    """Code's doubt that some advice came before a correction. No rows could settle it."""
    origins = {state.evidence[each].origin for each in doubt.evidence_ids}
    return doubt.author == "code" and origins == {"student"}

"""From a state and an event to the next state. It is pure, so a log always replays alike."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ..evidence.store import Evidence
from .events import (
    SECTIONS,
    Asked,
    Board,
    Delivered,
    Ended,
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
    Skipped,
    Step,
    Understood,
    Updated,
)
from .outdated import (
    answered_anew,
    cites,
    turns_that_used,
    turns_that_worked_from,
    with_outdated,
    without_retired,
)
from .state import Answer, State, Turn, Usage, merged


def apply(state: State, event: Event) -> State:
    state = _after(state, event)
    # No review puts an outdated conclusion right. It must be retired, or removed.
    stale = state.unsynced | {
        "conclusions" for e in state.board.conclusions if state.is_outdated(e)
    }
    in_order = tuple(each for each in SECTIONS if each in stale)
    if in_order == state.board.stale:
        return state
    return replace(state, board=replace(state.board, stale=in_order))


def _after(state: State, event: Event) -> State:
    match event:
        case Asked():
            if state.status == "needs_input":
                state = _with_turn(state, status="cancelled")
            turn = Turn(event.question, event.language, event.is_brief, asked=event)
            return replace(state, turns=(*state.turns, turn))
        case ModelCalled():
            return _after_a_call(state, event)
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
            return _after_programs(state, event)
        case Replied():
            return _after_reply(state, event)
        case Skipped():
            turn = state.turns[-1]
            skipped = (*turn.skipped, turn.clarification.question if turn.clarification else "")
            return _with_turn(state, status="running", clarification=None, skipped=skipped)
        case Updated():
            return _after_update(state, event)
        case Ended():
            return _after_the_end(state, event)


def _after_a_call(state: State, event: ModelCalled) -> State:
    turn, used = state.turns[-1], state.turns[-1].usage
    if turn.is_outdated:  # it was waiting for a reply, and now starts over from what is true
        state = without_retired(state, {state.turn})
    read, written = used.input_tokens + event.input_tokens, used.output_tokens + event.output_tokens
    usage = Usage(used.calls + 1, read, written)
    return _with_turn(state, usage=usage, seen=state.about_the_student, is_outdated=False)


def _after_the_end(state: State, event: Ended) -> State:
    own = {name: value for name, value in event if name not in ("kind", "stale", "replaces")}
    state = _with_turn(replace(_with_stale(state, event.stale), pending=()), **own)
    if event.status != "answered":
        return state
    return without_retired(state, answered_anew(state, event.replaces))


def _after_programs(state: State, event: ProgramsSet) -> State:
    state = with_outdated(state, turns_that_used(state, state.programs_id))
    if event.evidence is None:
        return replace(state, programs_id=None)
    return replace(_with_evidence(state, event.evidence), programs_id=event.evidence.id)


def _after_record(state: State, event: RecordSet) -> State:
    if state.record_id:
        state = with_outdated(state, turns_that_used(state, state.record_id))
    elif event.evidence:
        state = with_outdated(state, turns_that_worked_from(state, state.own_evidence))
    if ends_a_visit(state.record_id is not None, event):
        state = _for_the_next_student(state)
    if event.evidence:
        state = _with_evidence(state, event.evidence)
    record_id = event.evidence.id if event.evidence else None
    return replace(state, record_id=record_id)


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
        unsynced=frozenset(),
    )


def _with_turn(state: State, **changes: Any) -> State:
    return replace(state, turns=(*state.turns[:-1], replace(state.turns[-1], **changes)))


def _with_evidence(state: State, evidence: Evidence) -> State:
    return replace(state, evidence={**state.evidence, evidence.id: evidence})


def _with_stale(state: State, sections: Iterable[Section]) -> State:
    return replace(state, unsynced=state.unsynced.union(sections))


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
        turn, asked = state.turn, state.turns[-1].clarification
        state = _with_turn(state, status="running", clarification=None)
    else:
        old = answers.pop(event.corrects)
        turn, asked = old.turn, old.asked
        state = _after_correction(state, event.corrects, turn)
    answers[event.evidence.id] = Answer(turn, event.question, event.text, event.may_send, asked)
    return replace(_with_evidence(state, event.evidence), answers=answers)


def _after_correction(state: State, corrected: str, asked_in: int) -> State:
    """The answer is withdrawn, with whatever may have been worked out from it."""
    order = list(state.evidence)
    later = (state.evidence[id_] for id_ in order[order.index(corrected) :])
    gone = {corrected, *(e.id for e in later if e.origin == "derived" and e.self_reported)}
    used = {
        number
        for number, turn in enumerate(state.turns, 1)
        if corrected in turn.seen or (number == asked_in and turn.answer) or cites(turn, gone)
    }
    state = with_outdated(replace(state, withdrawn=state.withdrawn | gone), used)
    own = state.evidence.get(state.programs_id or "")
    if own and own.turn == asked_in and order.index(own.id) > order.index(corrected):
        return _after_programs(state, ProgramsSet(evidence=None))  # it may be what was wrong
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
        plan=merged(_out_of_the_way(board.plan, event.plan), event.plan, event.removed),
        conclusions=merged(board.conclusions, event.conclusions, event.removed),
        follow_ups=tuple(each for each in follow_ups if each.id not in event.removed),
        doubts=merged(board.doubts, event.doubts, event.removed),
        visuals=tuple(v for v in visuals.values() if f"{v.section}-visual" not in event.removed),
        stale=board.stale,
    )
    revision = event.revision or state.revision
    unsynced = state.unsynced - synced
    return replace(state, board=board, revision=revision, follow_ups_made=made, unsynced=unsynced)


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

"""Board changes that need no judgement, so that the model spends no call on them."""

from __future__ import annotations

import pandas as pd

from ..core._messages import listed
from ._events import Updated
from ._items import Doubt, Evidence, Step
from ._state import State


def plan_query(state: State, step_id: str, title: str) -> Updated | None:
    """A query advances the model's plan. Where that has no step left, it gets one of its own."""
    open_steps = [
        step
        for step in state.current_plan
        if step.author == "model" and step.status in ("pending", "in_progress")
    ]
    busy = any(step.status == "in_progress" for step in state.current_plan)
    if open_steps:
        return None if busy else _with_status(open_steps[0], "in_progress")
    step = Step(id=step_id, title=title[:400], author="code", turn=state.turn)
    return _with_status(step, "pending" if busy else "in_progress")


def settle_query(state: State, step_id: str, evidence: Evidence | None) -> Updated | None:
    """Tick off a query's own step, or else credit its evidence to the step in progress."""
    own = next((step for step in state.current_plan if step.id == step_id), None)
    if own and evidence is None:
        return Updated(removed=(step_id,))
    if evidence is None:
        return None
    if evidence.status == "error":
        return _with_status(own, "blocked") if own else None
    step = own or next((s for s in state.current_plan if s.status == "in_progress"), None)
    if step is None:
        return None
    cited = step.model_copy(update={"evidence_ids": (*step.evidence_ids, evidence.id)})
    return _with_status(cited, "completed" if own else step.status)


def close_plan(state: State, *, answered: bool) -> Updated | None:
    """Nothing stays in progress once the turn is over."""
    for step in state.current_plan:
        if step.status == "in_progress":
            return _with_status(step, "completed" if answered and step.evidence_ids else "pending")
    return None


def doubts_about(evidence: Evidence, frame: pd.DataFrame | None) -> Updated | None:
    """The caveats that come with evidence reach the board even if the model passes over them."""
    if frame is None:
        claims = [("This could not be looked up", " ".join(evidence.notes), "Ask again later.")]
    else:
        action = f'Read the rows in c.evidence["{evidence.id}"] with this in mind.'
        claims = [("This result has a caveat", note, action) for note in evidence.notes]
        claims += _thin_samples(frame)
    doubts = tuple(
        Doubt(
            id=f"{evidence.id}-doubt{number}",
            claim=f"{claim}: {evidence.title}"[:1800],
            reason=reason[:1800],
            next_action=next_action,
            evidence_ids=() if frame is None else (evidence.id,),
            author="code",
            turn=evidence.turn,
        )
        for number, (claim, reason, next_action) in enumerate(claims, 1)
    )
    return Updated(doubts=doubts) if doubts else None


def _thin_samples(frame: pd.DataFrame) -> list[tuple[str, str, str]]:
    if "course_sample" not in frame:
        return []
    thin = frame[frame["course_sample"] == "anecdote"]
    if "period" in thin:
        thin = thin[thin["period"] == "overall"]
    names = [
        f"{row['professor'] if pd.notna(row['professor']) else row['professor_id']}"
        f" in {row['course']}"
        for row in thin.to_dict("records")
    ]
    reason = f"Fewer than five ratings each: {listed(names)}."
    return [("Some ratings are only anecdotes", reason, "Read those reviews.")] if names else []


def _with_status(step: Step, status: str) -> Updated:
    return Updated(plan=(step.model_copy(update={"status": status}),))

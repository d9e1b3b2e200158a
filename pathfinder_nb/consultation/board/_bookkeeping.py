"""Board changes that need no judgement, so that the model spends no call on them."""

from __future__ import annotations

import itertools

import pandas as pd

from ...core._privacy import caveat
from ...core.text._language import Language, Phrase
from ...core.text._messages import listed
from ..record._events import Ended, Updated
from ..record._items import Doubt, Evidence, Step
from ..record._log import Log
from ..record._state import State

_STOPPED = caveat("Stopped before an answer.", "已停止，尚未作答。")
_FAILED = Phrase("This could not be looked up: {title}", "未能查到：{title}")
_ASK_LATER = caveat("Ask again later.", "请稍后再问一次。")
_READ_ROWS = caveat("Read its rows with this in mind.", "查看各行数据时请留意这一点。")
_THIN = caveat("Some ratings are only anecdotes.", "部分评分只是个例。")
_UNDER_FIVE = Phrase("Fewer than five ratings each: {names}.", "评分均不足五条：{names}。")
_READ_REVIEWS = caveat("Read those reviews.", "请阅读这些评价的原文。")


def free_step_id(state: State) -> str:
    taken = {i.id for i in (*state.current_plan, *state.board.conclusions, *state.board.doubts)}
    return next(id_ for n in itertools.count(1) if (id_ := f"query{n}") not in taken)


def plan_query(state: State, step_id: str, title: str) -> Updated | None:
    """A query advances the model's plan. Where that has no step left, it gets one of its own."""
    if not (planned := state.open_steps):
        step = Step(id=step_id, title=title[:400], author="code", turn=state.turn)
        return _with_status(step, "in_progress")
    if any(step.status == "in_progress" for step in planned):
        return None
    return _with_status(planned[0], "in_progress")


def settle_query(state: State, step_id: str, evidence: Evidence | None) -> Updated | None:
    """Tick off a query's own step, or else credit its evidence to the step in progress."""
    own = next((step for step in state.current_plan if step.id == step_id), None)
    if own and evidence is None:
        return Updated(removed=(step_id,))
    if evidence is None:
        return None
    if evidence.status == "error":
        return _with_status(own, "blocked") if own else None
    # Parallel look-ups end in the order of their calls, so each is credited to its own step.
    under_way = [step for step in state.open_steps if step.status == "in_progress"]
    step = own or min(under_way, key=lambda each: len(each.evidence_ids), default=None)
    if step is None:
        return None
    cited = step.model_copy(update={"evidence_ids": (*step.evidence_ids, evidence.id)[-40:]})
    return _with_status(cited, "completed" if own else step.status)


def end_turn(log: Log, ending: Ended) -> None:
    """Nothing stays in progress once the turn is over."""
    for step in log.state.current_plan:
        if step.status == "in_progress":
            done = ending.status == "answered" and step.evidence_ids
            log.add(_with_status(step, "completed" if done else "pending"))
    log.add(ending)


def stopped(state: State) -> Ended:
    return Ended(status="cancelled", notices=(_STOPPED.say(state.language),))


def stop_if_running(log: Log) -> None:
    """For a turn that nothing will finish: one copied or saved half-way, or stopped at once."""
    if log.state.status == "running":
        end_turn(log, stopped(log.state))


def doubts_about(
    evidence: Evidence, frame: pd.DataFrame | None, language: Language
) -> Updated | None:
    """The caveats that come with evidence reach the board even if the model passes over them."""
    title = evidence.title
    if frame is None:
        claims = [(_FAILED.say(language, title=title), " ".join(evidence.notes), _ASK_LATER)]
    else:
        claims = [(note, title, _READ_ROWS) for note in evidence.notes]
        if names := _thin_samples(frame):
            reason = _UNDER_FIVE.say(language, names=listed(names))
            claims.append((_THIN.say(language), reason, _READ_REVIEWS))
    doubts = tuple(
        Doubt(
            id=f"{evidence.id}-doubt{number}",
            claim=claim[:1800],
            reason=reason[:1800],
            next_action=next_action.say(language),
            evidence_ids=() if frame is None else (evidence.id,),
            author="code",
            turn=evidence.turn,
        )
        for number, (claim, reason, next_action) in enumerate(claims, 1)
    )
    return Updated(doubts=doubts) if doubts else None


def _thin_samples(frame: pd.DataFrame) -> list[str]:
    if "course_sample" not in frame:
        return []
    thin = frame[frame["course_sample"] == "anecdote"]
    if "period" in thin:
        thin = thin[thin["period"] == "overall"]
    return [
        f"{name if pd.notna(name) else id_} ({course})"
        for name, id_, course in thin[["professor", "professor_id", "course"]].to_numpy()
    ]


def _with_status(step: Step, status: str) -> Updated:
    return Updated(plan=(step.model_copy(update={"status": status}),))

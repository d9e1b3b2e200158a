"""A consultation's log: its events, the evidence behind them, and the routine steps of its plan."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from ..core.language import Phrase, clipped, say
from ..core.loop import checkpoint
from ..core.messages import listed
from ..core.privacy import caveat
from ..evidence.lookups import failures_in
from ..evidence.store import Attempt, Evidence, Store
from .events import (
    Asked,
    Delivered,
    Doubt,
    Ended,
    Event,
    EvidenceAdded,
    ModelCalled,
    ProgramsSet,
    QueryEnded,
    QueryStarted,
    RecordSet,
    Replied,
    Skipped,
    Step,
    Understood,
    Updated,
)
from .fold import apply
from .state import State


class Log(Store):
    """An evidence store in which every change is an event."""

    state: State

    def __init__(self) -> None:
        super().__init__()
        self.events: list[Event] = []
        self.state = State()

    @classmethod
    def of(cls, events: Iterable[Event], frames: Mapping[str, pd.DataFrame]) -> Log:
        """Frames are shared, not copied: nothing changes one once it is kept."""
        log = cls()
        for event in events:
            log.add(event)
        found = log.state.evidence.values()
        log.frames = {each.id: frames[each.id] for each in found if each.status != "error"}
        return log

    def add(self, event: Event | None) -> None:
        if event is not None:
            with self._changing:
                checkpoint()  # an abandoned turn must not write into the next one
                self.state = apply(self.state, event)
                self.events.append(event)

    def own_lookups(self) -> list[pd.DataFrame]:
        """What the sources have given since the present student came."""
        found = (each for each in self.state.own_evidence if each.origin == "lookup")
        return [self.frames[each.id] for each in found if each.rows and not each.forum]

    def keep(self, evidence: Evidence) -> None:
        self.add(EvidenceAdded(evidence=evidence))

    def keep_statistic(self, evidence: Evidence) -> None:
        step_id = _free_step_id(self.state)
        self.add(_plan_query(self.state, step_id, evidence.title))
        self.keep(evidence)
        self.add(_settle_query(self.state, step_id, evidence))

    @contextlib.contextmanager
    def looking_up(self, title: str) -> Iterator[Attempt]:
        """With its step in the plan, and its caveats on the board."""
        step_id, attempt = _free_step_id(self.state), Attempt()
        self.add(_plan_query(self.state, step_id, title))
        self.add(QueryStarted(title=title))
        try:
            yield attempt
        finally:
            self.add(QueryEnded(title=title, evidence=attempt.evidence))
            self.add(_settle_query(self.state, step_id, attempt.evidence))
        if evidence := attempt.evidence:
            self.add(_with_outcome(self, step_id, evidence))
            self.add(_doubts_about(evidence, self.frames.get(evidence.id), self.state))

    def end_turn(self, ending: Ended) -> None:
        """Nothing stays in progress once the turn is over."""
        for step in self.state.current_plan:
            if step.status == "in_progress":
                done = ending.status == "answered" and step.evidence_ids
                self.add(_with_status(step, "completed" if done else "pending"))
        self.add(ending)

    def stop_if_running(self) -> None:
        """For a turn that nothing will finish: one copied or saved half-way, or stopped at once."""
        if self.state.status == "running":
            self.end_turn(stopped(self.state))


@dataclass
class Screen:
    name: str = ""
    """What the kernel's session calls the consultation, if it holds it."""
    is_demo: bool = False
    """Known before there is any evidence to say so."""
    draft: str = ""
    """The answer so far, while it streams. It is unchecked, so it is never an event."""
    render_errors: dict[str, str] = field(default_factory=dict)
    """Why a section's visual could not be drawn, until the model has been told."""


# Board changes that need no judgement, so that the model spends no call on them.

_STOPPED = caveat("Stopped before an answer.", "已停止，尚未作答。")
_NOTHING_THERE = Phrase("The source has nothing on this.", "数据来源中没有相关内容。")

_FAILED = Phrase("This could not be looked up: {title}", "未能查到：{title}")
_ASK_LATER = caveat("Ask again later.", "请稍后再问一次。")
_READ_ROWS = caveat("Read its rows with this in mind.", "查看各行数据时请留意这一点。")
_THIN = caveat("Some ratings are only anecdotes.", "部分评分只是个例。")
_UNDER_FIVE = Phrase("Fewer than five ratings each: {names}.", "评分均不足五条：{names}。")
_READ_REVIEWS = caveat("Read those reviews.", "请阅读这些评价的原文。")


def _free_step_id(state: State) -> str:
    taken = {i.id for i in (*state.current_plan, *state.board.conclusions, *state.board.doubts)}
    return next(id_ for n in itertools.count(1) if (id_ := f"query{n}") not in taken)


def _plan_query(state: State, step_id: str, title: str) -> Updated | None:
    """A query advances the model's plan. Where that has no step left, it gets one of its own."""
    if not (planned := state.open_steps):
        step = Step(id=step_id, title=title[:400], author="code", turn=state.turn)
        return _with_status(step, "in_progress")
    if any(step.status == "in_progress" for step in planned):
        return None
    return _with_status(planned[0], "in_progress")


def _settle_query(state: State, step_id: str, evidence: Evidence | None) -> Updated | None:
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


def each_once(state: State, doubts: Iterable[Doubt]) -> tuple[Doubt, ...]:
    """A doubt that code has raised before takes the place of that one, under its id."""
    standing = {e.claim: e for e in state.board.doubts if e.author == "code" and e.status == "open"}
    changed = {}
    for doubt in doubts:
        if old := standing.get(doubt.claim):
            doubt = _in_place_of(old, doubt)
        standing[doubt.claim] = changed[doubt.claim] = doubt
    return tuple(changed.values())


def _in_place_of(old: Doubt, new: Doubt) -> Doubt:
    """An earlier question's reasons are not carried over, since they may be personal."""
    if old.turn != new.turn:
        return new.model_copy(update={"id": old.id})
    is_news = new.reason not in old.reason
    reason = clipped(f"{old.reason} {new.reason}".strip(), 1_800) if is_news else old.reason
    ids = tuple(dict.fromkeys((*old.evidence_ids, *new.evidence_ids)))[:40]
    return old.model_copy(update={"reason": reason, "evidence_ids": ids})


def _doubts_about(evidence: Evidence, frame: pd.DataFrame | None, state: State) -> Updated | None:
    """The caveats that come with evidence reach the board even if the model passes over them."""
    title, language = evidence.title, state.language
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
            claim=clipped(claim, 1800),
            reason=clipped(reason, 1800),
            next_action=next_action.say(language),
            evidence_ids=() if frame is None else (evidence.id,),
            author="code",
            turn=evidence.turn,
        )
        for number, (claim, reason, next_action) in enumerate(claims, 1)
    )
    return Updated(doubts=each_once(state, doubts)) if doubts else None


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


def stopped(state: State) -> Ended:
    return Ended(status="cancelled", notices=(_STOPPED.say(state.language),))


def _with_outcome(log: Log, step_id: str, evidence: Evidence) -> Updated | None:
    """A step that found nothing says so, and one that partly failed is not ticked off."""
    step = next((each for each in log.state.current_plan if each.id == step_id), None)
    if step is None:
        return None
    is_error = evidence.status == "error"
    if failures := evidence.notes if is_error else failures_in(log.frames[evidence.id]):
        changes = {"status": "blocked", "note": " ".join(failures)[:1_800]}
    elif evidence.status == "empty":
        changes = {"note": _NOTHING_THERE.say(log.state.language)}
    else:
        return None
    return Updated(plan=(step.model_copy(update=changes),))


# The log as a table that a person can pick a step from.


def history_frame(events: Sequence[Event]) -> pd.DataFrame:
    columns = {
        "turn": list(itertools.accumulate(int(isinstance(event, Asked)) for event in events)),
        "event": [event.kind for event in events],
        "detail": [_detail(event) for event in events],
    }
    return pd.DataFrame(columns, index=pd.RangeIndex(1, len(events) + 1, name="step"))


def _detail(event: Event) -> str:
    match event:
        case Asked():
            return event.question
        case ModelCalled():
            return f"{event.model}: {event.input_tokens:,} tokens in, {event.output_tokens:,} out"
        case Understood():
            return event.reading.kind
        case Delivered():
            return ", ".join(en for en, _ in event.terms)
        case QueryStarted():
            return event.title
        case QueryEnded() | EvidenceAdded():
            found = event.evidence
            if found is None:
                return say("No result", "没有结果")
            return f"{found.id} ({found.status}): {found.title}"
        case RecordSet() | ProgramsSet():
            return event.evidence.id if event.evidence else say("Cleared", "已清除")
        case Replied():
            return f"{event.evidence.id}: {event.text}"
        case Skipped():
            return ""
        case Updated():
            ids = [item.id for item in (*event.plan, *event.conclusions, *event.doubts)]
            return ", ".join([*ids, *event.removed]) or ", ".join(event.synced)
        case Ended():
            return event.status

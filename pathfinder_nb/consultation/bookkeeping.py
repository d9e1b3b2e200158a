"""What code records by itself: the board's routine changes, and what the student has told us."""

from __future__ import annotations

import itertools

import pandas as pd

from ..core.errors import InvalidArgumentError
from ..core.frames import with_provenance
from ..core.language import Language, Phrase, say
from ..core.messages import listed
from ..core.privacy import caveat
from .events import Clarification, Doubt, Ended, Evidence, RecordSet, Replied, Step, Updated
from .log import Log, State

# Board changes that need no judgement, so that the model spends no call on them.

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


# Records what the student answers, corrects and has taken, as self-reported evidence.

LONGEST_ANSWER = 2_000

_TITLE = Phrase("Your answer: {question}", "你的回答：{question}")
_RECORD = Phrase("Your courses and grades", "你的课程和成绩")
_OUTDATED = Phrase(
    "The advice for question {number} was given before you corrected your answer, and may no "
    "longer fit.",
    "第 {number} 个问题的建议是在你更正回答之前给出的，可能已不适用。",
)
_ASK_AGAIN = Phrase("Ask your question again.", "请重新提问。")


def open_question(log: Log) -> Clarification:
    turns = log.state.turns
    if log.state.status != "needs_input" or turns[-1].clarification is None:
        raise InvalidArgumentError(
            say("No question is waiting for a reply.", "没有等待回答的问题。")
        )
    return turns[-1].clarification


def record_reply(log: Log, text: str) -> None:
    asked = open_question(log)
    numbered = {str(n): option for n, option in enumerate(asked.options, 1)}
    # Where the options are themselves numbers, as in "2 courses", a 2 is an answer of its own.
    if not any(character.isdigit() for option in asked.options for character in option[:1]):
        text = numbered.get(text.rstrip(".)。"), text)
    _record(log, asked.question, text, corrects=None)


def record_correction(log: Log, evidence_id: str, text: str) -> str:
    if evidence_id not in log.state.answers:
        known = ", ".join(log.state.answers) or say("none yet", "目前还没有")
        raise InvalidArgumentError(
            say(
                f"{evidence_id} is not one of your answers ({known}).",
                f"{evidence_id} 不是你的回答（{known}）。",
            )
        )
    answer, before = log.state.answers[evidence_id], log.state.turns
    new_id = _record(log, answer.question, text, corrects=evidence_id)
    state = log.state
    undermined = tuple(
        conclusion.model_copy(update={"confidence": "tentative"})
        for conclusion in state.board.conclusions
        if state.withdrawn.intersection(conclusion.evidence_ids)
    )
    flagged = [
        number
        for number, turn in enumerate(state.turns, 1)
        if turn.is_outdated and not before[number - 1].is_outdated
    ]
    doubts = tuple(
        Doubt(
            id=f"{new_id}-doubt{count}",
            claim=_OUTDATED.say(state.turns[number - 1].language, number=number),
            reason=answer.question,
            next_action=_ASK_AGAIN.say(state.turns[number - 1].language),
            evidence_ids=(new_id,),
            author="code",
            turn=number,
        )
        for count, number in enumerate(flagged, 1)
    )
    if doubts or undermined:
        log.add(Updated(doubts=doubts, conclusions=undermined))
    return new_id


def set_record(log: Log, frame: pd.DataFrame | None) -> Evidence | None:
    """Remember the student's courses, or with None stop using them. Earlier ones stay citable."""
    state = log.state
    if frame is None:
        log.add(RecordSet(evidence=None) if state.record_id else None)
        return None
    own = frame.loc[:, ~frame.columns.str.startswith("prov_")].reset_index(drop=True)
    if state.record_id:
        current = log.frames[state.record_id].reset_index(drop=True)
        if own.equals(current.loc[:, ~current.columns.str.startswith("prov_")]):
            return state.evidence[state.record_id]
    is_between_turns = state.status not in ("running", "needs_input")
    evidence = log.new_evidence(
        with_provenance(own, "student"),
        title=_RECORD.say(),
        origin="student",
        self_reported=True,
        turn=state.turn + 1 if is_between_turns else state.turn,
    )
    log.add(RecordSet(evidence=evidence))
    return evidence


def _record(log: Log, question: str, text: str, *, corrects: str | None) -> str:
    frame = with_provenance(pd.DataFrame({"question": [question], "answer": [text]}), "student")
    title = _TITLE.say(log.state.language, question=question)
    evidence = log.new_evidence(frame, title=title, origin="student", self_reported=True)
    log.add(Replied(evidence=evidence, question=question, text=text, corrects=corrects))
    return evidence.id

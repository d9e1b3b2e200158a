"""Records what the student answers, corrects and has taken, as self-reported evidence."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..advice.offers import says_yes
from ..core.errors import InvalidArgumentError
from ..core.frames import with_provenance
from ..core.language import Phrase, say
from ..evidence.store import Evidence
from .events import Board, Clarification, Doubt, RecordSet, Replied, Updated
from .log import Log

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
    text = _as_meant(text, asked.options)
    is_yes = asked.to_send and (text == asked.options[0] or says_yes(text))
    _record(log, asked.question, text, corrects=None, may_send=asked.to_send if is_yes else ())


def _as_meant(text: str, options: Sequence[str]) -> str:
    """An option's number stands for it. But among options like "2 courses", a 2 is an answer."""
    if any(option[:1].isdigit() for option in options):
        return text
    numbered = {str(number): option for number, option in enumerate(options, 1)}
    return numbered.get(text.rstrip(".)。"), text)


def record_correction(log: Log, evidence_id: str, text: str) -> str:
    if evidence_id not in log.state.own_answers:
        known = ", ".join(log.state.own_answers) or say("none yet", "目前还没有")
        raise InvalidArgumentError(
            say(
                f"{evidence_id} is not one of your answers ({known}).",
                f"{evidence_id} 不是你的回答（{known}）。",
            )
        )
    answer, before = log.state.answers[evidence_id], log.state.turns
    text = _as_meant(text, answer.asked.options if answer.asked else ())
    new_id = _record(log, answer.question, text, corrects=evidence_id)
    state = log.state
    advised = [
        number
        for number, turn in enumerate(state.turns, 1)
        if turn.answer and turn.is_outdated and not before[number - 1].is_outdated
    ]
    # Each such answer is marked, so small talk after the advice needs no doubt of its own.
    concluded = {each.turn for each in state.board.conclusions}
    flagged = [number for number in advised if number == advised[0] or number in concluded]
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
    if doubts:
        log.add(Updated(doubts=doubts))
    return new_id


def set_record(
    log: Log, frame: pd.DataFrame | None, *, is_correction: bool, told_in: str | None = None
) -> Evidence | None:
    """Remember a student's courses, or with None stop using them. See `RecordSet`."""
    state = log.state
    if frame is None:
        has_begun = state.own_turns or state.own_evidence or state.board != Board()
        log.add(RecordSet(evidence=None, is_correction=is_correction) if has_begun else None)
        return None
    own = frame.loc[:, ~frame.columns.str.startswith("prov_")].reset_index(drop=True)
    complete = bool(frame["prov_complete"].all())
    if state.record_id:
        current = log.frames[state.record_id].reset_index(drop=True)
        if own.equals(current.loc[:, ~current.columns.str.startswith("prov_")]):
            if complete == current["prov_complete"].all():
                return state.evidence[state.record_id]
            is_correction = True
    is_next_student = state.record_id is not None and not is_correction
    is_between_turns = is_next_student or state.status not in ("running", "needs_input")
    evidence = log.new_evidence(
        with_provenance(own, "student", complete=complete),
        title=_RECORD.say(),
        origin="student",
        self_reported=True,
        turn=state.turn + 1 if is_between_turns else state.turn,
    )
    log.add(RecordSet(evidence=evidence, is_correction=is_correction, told_in=told_in))
    return evidence


def _record(log: Log, question: str, text: str, **fields: Any) -> str:
    frame = with_provenance(pd.DataFrame({"question": [question], "answer": [text]}), "student")
    title = _TITLE.say(log.state.language, question=question)
    evidence = log.new_evidence(frame, title=title, origin="student", self_reported=True)
    log.add(Replied(evidence=evidence, question=question, text=text, **fields))
    return evidence.id

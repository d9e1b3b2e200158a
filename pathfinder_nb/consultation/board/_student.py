"""Records what the student answers, and corrects, as self-reported evidence."""

from __future__ import annotations

import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core.frames._provenance import with_provenance
from ...core.text._language import Phrase
from ..record._events import Replied, Updated
from ..record._items import Clarification, Doubt
from ..record._log import Log

LONGEST_ANSWER = 2_000

_TITLE = Phrase("Your answer: {question}", "你的回答：{question}")
_OUTDATED = Phrase(
    "Advice given before you corrected your answer may no longer fit.",
    "你更正回答之前得到的建议可能已不适用。",
)
_ASK_AGAIN = Phrase("Ask your question again.", "请重新提问。")


def open_question(log: Log) -> Clarification:
    turns = log.state.turns
    if log.state.status != "needs_input" or turns[-1].clarification is None:
        raise InvalidArgumentError("No question is waiting for a reply.")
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
        known = ", ".join(log.state.answers) or "none yet"
        raise InvalidArgumentError(f"{evidence_id} is not one of your answers ({known}).")
    answer = log.state.answers[evidence_id]
    new_id = _record(log, answer.question, text, corrects=evidence_id)
    state = log.state
    undermined = tuple(
        conclusion.model_copy(update={"confidence": "tentative"})
        for conclusion in state.board.conclusions
        if state.withdrawn.intersection(conclusion.evidence_ids)
    )
    if any(turn.answer for turn in state.turns[answer.turn - 1 :]):
        doubt = Doubt(
            id=f"{new_id}-doubt1",
            claim=_OUTDATED.say(state.language),
            reason=answer.question,
            next_action=_ASK_AGAIN.say(state.language),
            evidence_ids=(new_id,),
            author="code",
            turn=state.turn,
        )
        log.add(Updated(doubts=(doubt,)))
    log.add(Updated(conclusions=undermined) if undermined else None)
    return new_id


def _record(log: Log, question: str, text: str, *, corrects: str | None) -> str:
    frame = with_provenance(pd.DataFrame({"question": [question], "answer": [text]}), "student")
    title = _TITLE.say(log.state.language, question=question)
    evidence = log.new_evidence(frame, title=title, origin="student", self_reported=True)
    log.add(Replied(evidence=evidence, question=question, text=text, corrects=corrects))
    return evidence.id

"""A consultation as JSON for its views, in parts that can be sent one at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from typing import Any

from ...answers._results import Check
from ...consultation.briefs._running import NO_MODEL
from ...consultation.record._items import (
    SECTIONS,
    Conclusion,
    Doubt,
    Evidence,
    FollowUp,
    Section,
    Step,
)
from ...consultation.record._log import Log
from ...consultation.record._reading import Reading
from ...consultation.record._screen import Screen
from ...consultation.record._state import Answer, State, Turn
from ...core.text._citations import citations_in
from ...core.text._language import current_language
from .._markdown import cited_in_order, markdown_html
from ..plan._layout import is_plan
from ..plan._static import plan_html
from . import _shapes as shapes
from ._visuals import visual_part

REPLACED_BY_A_QUESTION = ("plan", "follow_ups")


def recipes(log: Log, state: State) -> Iterator[tuple[str, partial[Any]]]:
    """Each part's key, and the function of the state that makes it.

    A part is made again only when the arguments that its function holds have changed.
    """
    for number, turn in enumerate(state.turns, 1):
        yield f"turn:{number}", partial(_turn, number, turn)
    for id_, answer in state.answers.items():
        yield f"answer:{id_}", partial(_answer, id_, answer)
    for section in SECTIONS:
        for item in getattr(state.board, section):
            scope = item.turn if section in REPLACED_BY_A_QUESTION else ""
            id_ = item.id or item.question  # a follow-up in an old file has no id
            yield f"item:{section}:{scope}:{id_}", partial(_item, section, item)
    for visual in state.board.visuals:
        yield f"visual:{visual.section}:{visual.turn}", partial(visual_part, visual, log)
    for evidence in state.evidence.values():
        yield f"evidence:{evidence.id}", partial(_evidence, evidence)
        if evidence.status == "success" and is_plan(log.frames[evidence.id]):
            yield f"term_plan:{evidence.id}", partial(_term_plan, evidence, log)


def overview(state: State, screen: Screen) -> shapes.Overview:
    return {
        "part": "overview",
        "name": screen.name,
        "demo": state.campus == "demo" if state.campus else screen.is_demo,
        "language": state.language if state.turns else current_language(),
        "record": state.record_id,
        "pending": list(state.pending),
        "stale": list(state.board.stale),
    }


def _turn(number: int, turn: Turn, state: State) -> shapes.Turn:
    no_model = NO_MODEL.say(turn.language)  # small print, where other notices are warnings
    question: shapes.Question | None = None
    if asked := turn.clarification:
        options = list(asked.options)
        question = {"question": asked.question, "reason": asked.reason, "options": options}
    return {
        "part": "turn",
        "turn": number,
        "question": turn.question,
        "language": turn.language,
        "status": turn.status,
        "html": markdown_html(turn.answer, state, turn.figures, turn.terms, turn.facts),
        "citations": _citations(turn.answer, state),
        "is_outdated": turn.is_outdated,
        "label": no_model if no_model in turn.notices else "",
        "notices": [notice for notice in turn.notices if notice != no_model],
        "clarification": question,
        "reading": _reading(turn.reading),
        "figures": _figures(turn.figures),
        "usage": {
            "calls": turn.usage.calls,
            "input": f"{turn.usage.input_tokens:,}",
            "output": f"{turn.usage.output_tokens:,}",
        },
    }


def _citations(text: str, state: State) -> list[str]:
    return [citation.evidence_id for citation in cited_in_order(text, state)]


def _reading(reading: Reading | None) -> shapes.Reading | None:
    if reading is None or not reading.summary:
        return None
    return {
        "summary": reading.summary,
        "alternatives": [{"label": a.label, "brief": a.brief} for a in reading.alternatives],
    }


def _figures(checks: Sequence[Check]) -> shapes.Figures:
    return {
        "ticked": sum(check.has_tick for check in checks),
        "matched": sum(check.verdict == "verified" and not check.has_tick for check in checks),
        "failed": sum(not check.ok for check in checks),
    }


def _answer(id_: str, answer: Answer, _: State) -> shapes.Answer:
    return {
        "part": "answer",
        "id": id_,
        "turn": answer.turn,
        "question": answer.question,
        "text": answer.text,
    }


def _item(
    section: Section, item: Step | Conclusion | FollowUp | Doubt, state: State
) -> shapes.Item:
    status: shapes.ItemStatus | None = None
    detail = check = ""
    match item:
        case Step():
            status, text, detail = item.status, item.title, item.note
        case Conclusion():
            status, text = "unverified" if item.unverified else item.confidence, item.text
        case FollowUp():
            text, detail = item.question, item.reason
        case Doubt():
            status, text, detail, check = item.status, item.claim, item.reason, item.next_action

    def to_html(words: str) -> str:
        # Code's own steps and doubts hold titles and names, which are not Markdown.
        return escape(words) if item.author == "code" else markdown_html(words, state)

    if isinstance(item, Conclusion):
        html = markdown_html(text, state, item.figures, item.breaches, item.facts)
    else:
        html = to_html(text)
    cited = [] if isinstance(item, FollowUp) else list(item.evidence_ids)
    in_text = {citation.evidence_id for citation in citations_in(text)}
    return {
        "part": "item",
        "id": item.id or None,
        "section": section,
        "turn": item.turn,
        "by_person": item.author == "person",
        "status": status,
        "text": text,
        "check": check,
        "cited": cited,
        "html": html,
        "citations": _citations(text, state),
        "detail_html": to_html(detail),
        "check_html": to_html(check),
        "evidence_ids": [id_ for id_ in cited if id_ not in in_text],
        "brief": item.brief if isinstance(item, FollowUp) else None,
    }


def _evidence(evidence: Evidence, _: State) -> shapes.Evidence:
    return {
        "part": "evidence",
        "id": evidence.id,
        "turn": evidence.turn,
        "title": evidence.title,
        "rows": evidence.rows,
        "date": f"{evidence.requested_at:%Y-%m-%d}",
        "days": evidence.age_in_days(),
        "failed": evidence.status == "error",
    }


def _term_plan(evidence: Evidence, log: Log, state: State) -> shapes.TermPlan:
    language = state.turns[evidence.turn - 1].language if evidence.turn else state.language
    html = plan_html(log.frames[evidence.id], language, evidence.notes)
    return {"part": "term_plan", "turn": evidence.turn, "html": html}

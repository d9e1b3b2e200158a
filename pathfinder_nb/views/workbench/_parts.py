"""A consultation as JSON for its views, in parts that can be sent one at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from html import escape
from typing import Any

from ...answers._results import Check
from ...consultation.privacy._personal import holds_personal_matter
from ...consultation.record._items import SECTIONS, Conclusion, Doubt, Evidence, FollowUp, Step
from ...consultation.record._log import Log
from ...consultation.record._state import State, Turn
from ...core.text._citations import citations_in
from .._markdown import markdown_html
from ._visuals import visual_part

Part = dict[str, Any]

REPLACED_BY_A_QUESTION = ("plan", "follow_ups")


def sources(log: Log, state: State) -> Iterator[tuple[str, tuple[Any, ...], Callable[..., Part]]]:
    """Each part's key, what it is made from, and the function of the state that makes it."""
    holds = ["forum"] * any(each.forum for each in state.evidence.values())
    holds += ["personal"] * holds_personal_matter(state)
    overview = (holds, state.campus, state.language, state.pending, state.board.stale)
    yield "overview", overview, _overview
    for number, turn in enumerate(state.turns, 1):
        yield f"turn:{number}", (number, turn), _turn
    for id_, answer in state.answers.items():
        yield f"answer:{id_}", (id_, answer), lambda _, id_, each: {"id": id_, **vars(each)}
    for section in SECTIONS:
        for position, item in enumerate(getattr(state.board, section)):
            scope = item.turn if section in REPLACED_BY_A_QUESTION else ""
            yield f"item:{section}:{scope}:{getattr(item, 'id', position)}", (section, item), _item
    for visual in state.board.visuals:
        key = f"visual:{visual.section}:{visual.turn}"
        yield key, (visual,), lambda _, each: visual_part(log, each)
    for evidence in state.evidence.values():
        yield f"evidence:{evidence.id}", (evidence,), _evidence


def _overview(state: State, holds: list[str], *_: object) -> Part:
    return {
        "holds": holds,
        "demo": state.campus == "demo",
        "language": state.language,
        "pending": state.pending,
        "stale": state.board.stale,
    }


def _turn(state: State, number: int, turn: Turn) -> Part:
    is_labelled = turn.is_brief and turn.status == "answered"
    checked = [figure for figure in turn.figures if figure.verdict != "given"]
    return {
        "turn": number,
        "question": turn.question,
        "language": turn.language,
        "status": turn.status,
        "html": markdown_html(turn.answer, state, turn.figures, turn.terms),
        # A brief's first notice is only its label.
        "label": turn.notices[0] if is_labelled else "",
        "notices": turn.notices[is_labelled:],
        "clarification": turn.clarification.model_dump() if turn.clarification else None,
        "figures": {"verified": sum(figure.ok for figure in checked), "total": len(checked)},
        "usage": {
            "calls": turn.usage.calls,
            "input": f"{turn.usage.input_tokens:,}",
            "output": f"{turn.usage.output_tokens:,}",
        },
    }


def _item(state: State, section: str, item: Step | Conclusion | FollowUp | Doubt) -> Part:
    figures: Sequence[Check] = ()
    match item:
        case Step():
            status, text, detail, check = str(item.status), item.title, item.note, ""
        case Conclusion():
            status = "unverified" if item.unverified else item.confidence
            text, detail, check, figures = item.text, "", "", item.figures
        case FollowUp():
            status, text, detail, check = "", item.question, item.reason, ""
        case Doubt():
            status, text, detail, check = item.status, item.claim, item.reason, item.next_action

    def html(text: str, figures: Sequence[Check] = ()) -> str:
        is_plain = item.author == "code" and section != "conclusions"
        return escape(text) if is_plain else markdown_html(text, state, figures)

    in_text = {citation.evidence_id for citation in citations_in(text)}
    return {
        "id": getattr(item, "id", None),
        "section": section,
        "by_person": item.author == "person",
        "text": text,
        "check": check,
        "brief": getattr(item, "brief", None),
        "status": status,
        "html": html(text, figures),
        "detail_html": html(detail),
        "check_html": html(check),
        "cited": getattr(item, "evidence_ids", ()),
        "evidence_ids": [id_ for id_ in getattr(item, "evidence_ids", ()) if id_ not in in_text],
        "turn": item.turn,
    }


def _evidence(_: State, evidence: Evidence) -> Part:
    return {
        "id": evidence.id,
        "turn": evidence.turn,
        "title": evidence.title,
        "rows": evidence.rows,
        "date": f"{evidence.requested_at:%Y-%m-%d}",
        "days": evidence.age_in_days(),
        "failed": evidence.status == "error",
    }

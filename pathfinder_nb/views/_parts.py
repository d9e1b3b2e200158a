"""A consultation as JSON for its views, in parts that can be sent one at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from html import escape
from typing import Any

from ..consultation._items import Conclusion, Doubt, Evidence, FollowUp, Step
from ..consultation._state import State, Turn
from ..consultation._updates import can_cite
from ..core._citations import citations_in
from ._markdown import markdown_html

Part = dict[str, Any]

_STATUS_LABELS = {
    "pending": "not done",
    "in_progress": "in progress",
    "completed": "done",
    "supported": "cites evidence",
}


def sources(state: State) -> Iterator[tuple[str, tuple[Any, ...], Callable[..., Part]]]:
    """Each part's key, what it is made from, and the function of the state that makes it."""
    demo = any(evidence.demo for evidence in state.evidence.values())
    yield "overview", (demo, state.pending), _overview
    for number, turn in enumerate(state.turns, 1):
        yield f"turn:{number}", (number, turn), _turn
    for section, items in vars(state.board).items():
        for order, item in enumerate(items):
            yield f"item:{section}:{order}", (section, order, item), _item
    for evidence in state.evidence.values():
        yield f"evidence:{evidence.id}", (evidence,), _evidence


def _overview(_: State, demo: bool, pending: tuple[str, ...]) -> Part:
    return {
        "demo": demo,
        "activity": f"Looking up: {'; '.join(pending)}…" if pending else "Thinking…",
    }


def _turn(state: State, number: int, turn: Turn) -> Part:
    caveat = ""
    if turn.status == "answered":
        looked_up = any(e.turn == number and e.status != "error" for e in state.evidence.values())
        caveat = "This answer rests on no look-up."
        if looked_up or any(can_cite(state, each) for each in citations_in(turn.text)):
            caveat = "A model wrote this, and its figures are unchecked: compare the evidence."
    return {
        "number": number,
        "question": turn.question,
        "status": turn.status,
        "html": markdown_html(turn.text, state),
        "caveat": caveat,
    }


def _item(
    state: State, section: str, order: int, item: Step | Conclusion | FollowUp | Doubt
) -> Part:
    match item:
        case Step():
            status, text, details = str(item.status), item.title, {"": item.note}
        case Conclusion():
            status, text, details = item.confidence, item.text, {}
        case FollowUp():
            status, text, details = "", item.question, {"": item.reason}
        case Doubt():
            status, text = item.status, item.claim
            details = {"": item.reason, "To check:": item.next_action}

    def html(text: str) -> str:
        return markdown_html(text, state) if item.author == "model" else escape(text)

    in_text = {citation.evidence_id for citation in citations_in(text)}
    return {
        "section": section,
        "order": order,
        "status": status,
        "label": _STATUS_LABELS.get(status, status),
        "html": html(text),
        "details": [
            {"label": label, "html": html(text)} for label, text in details.items() if text
        ],
        "evidence_ids": [id_ for id_ in getattr(item, "evidence_ids", ()) if id_ not in in_text],
        "turn": item.turn,
    }


def _evidence(_: State, evidence: Evidence) -> Part:
    failed = evidence.status == "error"
    rows = "failed" if failed else f"{evidence.rows:,} row{'s' * (evidence.rows != 1)}"
    summary = f"{rows}, {evidence.requested_at:%Y-%m-%d}"
    return {"id": evidence.id, "title": evidence.title, "summary": summary, "failed": failed}

"""A model's changes to the board, and those that code makes for it once it has answered."""

from __future__ import annotations

import contextlib
import re

from ...core._loop import in_thread
from ..board._refusal import Refusal
from ..board._updates import UpdateRequest, decide
from ..record._events import Updated
from ..record._items import SECTIONS
from ..record._state import State
from ._context import Context

_EVIDENCE_ID = re.compile(r"[\[【{]\s*e\d", re.IGNORECASE)
_MOST_CONCLUSIONS = 6
_LONGEST_PASSAGE = 1_200


async def update_board(context: Context, request: UpdateRequest) -> Updated:
    log = context.log

    def decided() -> tuple[int, Updated]:
        state = log.state
        return state.revision, decide(state, request, log.checker, hidden=context.hidden)

    while True:
        revision, event = await in_thread(decided)
        # Otherwise a person edited the board meanwhile, and may have taken one of these ids.
        if revision == log.state.revision:
            log.add(event)
            return event


async def complete_board(context: Context, answer: str) -> None:
    """The answer has taken in the results, so what it cites becomes the conclusions.

    They stay tentative: only the model or a person can call one supported.
    """
    log = context.log
    if not log.state.current_lookups:
        return
    if lacks_conclusion(log.state):
        for passage in _cited_passages(answer)[:_MOST_CONCLUSIONS]:
            with contextlib.suppress(Refusal):
                await update_board(context, UpdateRequest(conclusions=[{"text": passage}]))
    if log.state.board.stale:
        log.add(Updated(synced=SECTIONS))


def lacks_conclusion(state: State) -> bool:
    """Whether this question found rows, and no conclusion of its own cites any."""
    found_rows = any(each.status == "success" for each in state.current_lookups)
    written = any(c.turn == state.turn and c.evidence_ids for c in state.board.conclusions)
    return found_rows and not written


def names_evidence(text: str) -> bool:
    """Whether a model's text has a reference or a citation."""
    return _EVIDENCE_ID.search(text) is not None


def _cited_passages(answer: str) -> list[str]:
    """Paragraphs, so that a table keeps its header; or the lines of one that is too long."""
    passages = []
    for paragraph in answer.split("\n\n"):
        passages += [paragraph] if len(paragraph) <= _LONGEST_PASSAGE else paragraph.splitlines()
    return [each for each in passages if names_evidence(each)]

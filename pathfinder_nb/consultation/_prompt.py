"""What a model is told at the start of a turn. It is rebuilt from the log, and bounded."""

from __future__ import annotations

import json
from importlib.resources import files

from ._state import State, Turn

INSTRUCTIONS = files(__package__).joinpath("instructions.md").read_text("utf-8")

_TURNS_RECALLED = 6
_LONGEST_RECALLED = 2_000
_ITEMS_LISTED = 12
_LONGEST_LISTED = 240


def recalled_turns(state: State) -> list[Turn]:
    answered = [turn for turn in state.turns if turn.status == "answered"]
    return [
        Turn(_cut(turn.question, _LONGEST_RECALLED), text=_cut(turn.text, _LONGEST_RECALLED))
        for turn in answered[-_TURNS_RECALLED:]
    ]


def briefing(state: State) -> str | None:
    """What earlier questions left behind."""
    board = state.board
    usable = [each for each in state.evidence.values() if each.status != "error"]
    sections = {
        "evidence (see read_evidence)": {
            each.id: f"{each.title}; fetched {each.requested_at:%Y-%m-%d}"
            for each in usable[-_ITEMS_LISTED:]
        },
        "conclusions": {each.id: each.text for each in board.conclusions[-_ITEMS_LISTED:]},
        "open doubts": {
            each.id: each.claim for each in board.doubts[-_ITEMS_LISTED:] if each.status == "open"
        },
    }
    listed = {
        name: {id_: _cut(text, _LONGEST_LISTED) for id_, text in items.items()}
        for name, items in sections.items()
        if items
    }
    return (
        f"The board so far, as data: {json.dumps(listed, ensure_ascii=False)}" if listed else None
    )


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}[CUT]"

"""A consultation's parts as plain HTML, for readers with no kernel."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from ...consultation.record._items import SECTIONS
from .._labels import label
from .._markdown import without_buttons
from .._templates import TEMPLATES
from ._parts import Part
from ._visuals import still_picture


def board_values(parts: Mapping[str, Part], turns: Collection[int], latest: int) -> dict[str, Any]:
    """What the templates of a board are filled with."""

    def of_kind(kind: str) -> list[Part]:
        found = (part for key, part in parts.items() if key.startswith(f"{kind}:"))
        own = (part for part in found if min(part["turn"], latest) in turns)
        return sorted(own, key=lambda part: part["order"])

    overview = parts["overview"]
    return {
        "demo": overview["demo"],
        "holds": overview["holds"],
        "stale": overview["stale"] if latest in turns else (),
        "say": lambda name, **values: label(name, overview["language"], **values),
        "sections": SECTIONS,
        "turns": of_kind("turn"),
        "answers": of_kind("answer"),
        "items": of_kind("item"),
        "visuals": of_kind("visual"),
        "still_picture": still_picture,
        "evidence": of_kind("evidence"),
    }


def static_board(parts: Mapping[str, Part], turns: Collection[int], latest: int) -> str:
    values = board_values(parts, turns, latest)
    return without_buttons(TEMPLATES.get_template("workbench.html").render(values))

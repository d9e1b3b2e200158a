"""A consultation's parts as plain HTML, for readers with no kernel."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import partial

from ...consultation.record._items import SECTIONS
from ...consultation.record._state import State
from .._labels import label
from .._markdown import without_buttons
from .._templates import TEMPLATES
from ._shapes import Part
from ._visuals import still_picture


def static_board(parts: Iterable[Part], turns: Collection[int], state: State) -> str:
    latest = state.turn
    shown: dict[str, list[Part]] = defaultdict(list)
    titles: dict[str, str] = {}
    for part in parts:
        if part["part"] == "overview":
            overview = part
        elif part["part"] != "draft" and min(part["turn"], latest) in turns:
            shown[part["part"]].append(part)
        if part["part"] == "evidence":
            titles[part["id"]] = part["title"]
    html = TEMPLATES.get_template("workbench.html").render(
        overview=overview,
        stale=overview["stale"] if latest in turns else (),
        sections=SECTIONS,
        turns=shown["turn"],
        term_plans=shown["term_plan"],
        said_above={state.turns[number - 1].answer for number in turns if number},
        answers=shown["answer"],
        items=shown["item"],
        visuals=shown["visual"],
        evidence=shown["evidence"],
        say=lambda name, /, **values: label(name, overview["language"], **values),
        sources=partial(_sources, titles),
        still_picture=still_picture,
    )
    return without_buttons(html)


def _sources(titles: dict[str, str], numbered: list[str], others: Iterable[str] = ()) -> str:
    """Where nothing can be clicked, each citation's number is explained: "[1][3] Reviews"."""
    numbers = dict.fromkeys([*numbered, *others], "")
    for number, id_ in enumerate(numbered, 1):
        numbers[id_] += f"[{number}]"
    return "; ".join(f"{marks} {titles.get(id_, '')}".strip() for id_, marks in numbers.items())

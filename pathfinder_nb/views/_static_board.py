"""A consultation's parts as plain HTML, for readers with no kernel."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from ..consultation._items import SECTIONS
from ._labels import label
from ._markdown import without_buttons
from ._parts import Part
from ._templates import TEMPLATES
from ._visuals import still_picture


def static_board(parts: Mapping[str, Part], turns: Collection[int], latest: int) -> str:
    def of_kind(kind: str) -> list[Part]:
        found = (part for key, part in parts.items() if key.startswith(f"{kind}:"))
        own = (part for part in found if min(part["turn"], latest) in turns)
        return sorted(own, key=lambda part: part["order"])

    overview = parts["overview"]
    html = TEMPLATES.get_template("workbench.html").render(
        demo=overview["demo"],
        stale=overview["stale"] if latest in turns else (),
        say=lambda name, **values: label(name, overview["language"], **values),
        sections=SECTIONS,
        turns=of_kind("turn"),
        answers=of_kind("answer"),
        items=of_kind("item"),
        visuals=[each | {"picture": still_picture(each)} for each in of_kind("visual")],
        evidence=of_kind("evidence"),
    )
    return without_buttons(html)

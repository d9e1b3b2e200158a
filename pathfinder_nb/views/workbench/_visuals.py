"""A board's visual, made ready to show: values filled in from evidence, or the reason why not."""

from __future__ import annotations

import re
from typing import Any

from ...consultation.board._visuals import PLAIN_CHARTS
from ...consultation.record._items import Visual
from ...consultation.record._log import Log
from ...consultation.record._screen import Screen
from ...core._errors import InvalidArgumentError
from .._svg import picture, svg_address
from ..charts._choice import BUILDERS, plain
from ..charts._custom import custom
from ..charts._drawing import Drawing


def visual_part(log: Log, visual: Visual) -> dict[str, Any]:
    fields = {"section", "kind", "title", "origin", "rationale", "assumptions", "evidence_ids"}
    part = visual.model_dump(include=fields | {"turn", "markup", "script", "data", "height"})
    part |= {"checked": visual.chart is not None, "drawing": None, "error": None}
    try:
        if visual.kind == "echarts":
            part["drawing"] = drawing = _drawing(log, visual)
            if visual.author == "code":
                part["title"] = drawing["title"]
    except InvalidArgumentError as error:
        part["error"] = str(error)
    return part


def report_error(log: Log, screen: Screen, section: str, error: str) -> None:
    if any(each.section == section and each.author == "model" for each in log.state.board.visuals):
        screen.render_errors[section] = error[:300]


def still_picture(part: dict[str, Any]) -> str | None:
    """As an image, an SVG runs no script and loads nothing."""
    if part["kind"] == "svg":
        declared = '<svg xmlns="http://www.w3.org/2000/svg"'
        return svg_address(re.sub(r"<svg(?![^>]*xmlns=)", declared, part["markup"], count=1))
    try:
        return picture(part["drawing"]) if part["drawing"] else None
    except InvalidArgumentError:
        return None


def _drawing(log: Log, visual: Visual) -> Drawing:
    language = log.state.turns[visual.turn - 1].language if visual.turn else "en"
    if visual.chart is None:
        maps = {each.name: each.geo_json for each in visual.maps}
        return custom(visual.option, maps, language, title="", caption="", height=visual.height)
    frame = log.frames[visual.evidence_ids[0]]
    if visual.chart in PLAIN_CHARTS:
        return plain(visual.chart, frame, visual.columns, language)
    return BUILDERS[visual.chart](frame, language)

"""A board's visual, made ready to show: values filled in from evidence, or the reason why not."""

from __future__ import annotations

import re

from ...consultation.board._visuals import PLAIN_CHARTS
from ...consultation.record._items import Visual
from ...consultation.record._log import Log
from ...consultation.record._screen import Screen
from ...consultation.record._state import State
from ...core._errors import InvalidArgumentError
from .._svg import picture, svg_address
from ..charts._choice import BUILDERS, plain
from ..charts._custom import custom
from ..charts._drawing import Drawing
from . import _shapes as shapes


def visual_part(visual: Visual, log: Log, state: State) -> shapes.Visual:
    drawing = error = None
    if visual.kind == "echarts":
        try:
            drawing = _drawing(visual, log, state)
        except InvalidArgumentError as fault:
            error = str(fault)
    return {
        "part": "visual",
        "section": visual.section,
        "turn": visual.turn,
        "kind": visual.kind,
        "title": drawing["title"] if drawing and visual.author == "code" else visual.title,
        "origin": visual.origin,
        "rationale": visual.rationale,
        "assumptions": visual.assumptions,
        "evidence_ids": list(visual.evidence_ids),
        "checked": visual.chart is not None,
        "error": error,
        "drawing": drawing,
        "markup": visual.markup,
        "script": visual.script,
        "data": visual.data,
        "height": visual.height,
    }


def report_error(log: Log, screen: Screen, section: str, error: str) -> None:
    if any(each.section == section and each.author == "model" for each in log.state.board.visuals):
        screen.render_errors[section] = error[:300]


def still_picture(part: shapes.Visual) -> str | None:
    """As an image, an SVG runs no script and loads nothing."""
    if part["kind"] == "svg":
        declared = '<svg xmlns="http://www.w3.org/2000/svg"'
        return svg_address(re.sub(r"<svg(?![^>]*xmlns=)", declared, part["markup"], count=1))
    try:
        return picture(part["drawing"]) if part["drawing"] else None
    except InvalidArgumentError:
        return None


def _drawing(visual: Visual, log: Log, state: State) -> Drawing:
    language = state.turns[visual.turn - 1].language if visual.turn else "en"
    if visual.chart is None:
        maps = {each.name: each.geo_json for each in visual.maps}
        return custom(visual.option, maps, language, title="", caption="", height=visual.height)
    frame = log.frames[visual.evidence_ids[0]]
    if visual.chart in PLAIN_CHARTS:
        return plain(visual.chart, frame, visual.columns, language)
    return BUILDERS[visual.chart](frame, language)

"""From the model's request to draw to an event, or to a refusal that says why."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from ...core._chart_options import checked_map, checked_option, plain_json, series_of
from ...core._errors import InvalidArgumentError
from ...core.text._citations import Citation
from ..record._events import Updated
from ..record._items import Visual
from ..record._log import Log
from ..record._screen import Screen
from ._refusal import Refusal, read_request

PLAIN_CHARTS = ("bar", "line", "scatter")
CHARTS = (
    "auto",
    "comparison",
    "rating_distribution",
    "rating_vs_difficulty",
    "trend",
    "grades",
    "shares",
    "prerequisites",
    "forum_hits",
    *PLAIN_CHARTS,
)
LARGEST = 160_000


def draw(log: Log, screen: Screen, arguments: Mapping[str, Any]) -> str:
    if len(json.dumps(arguments, ensure_ascii=False)) > LARGEST:
        raise Refusal(f"A visual has at most {LARGEST:,} characters.")
    try:
        given = {name: _decoded(name, value) for name, value in arguments.items() if value != ""}
        visual = read_request(Visual, given | {"author": "model", "turn": log.state.turn})
        _check_origin(log, visual)
        visual = _checked_chart(log, visual) if visual.kind == "echarts" else _checked_page(visual)
    except InvalidArgumentError as error:
        raise Refusal(str(error)) from None
    screen.render_errors.pop(visual.section, None)
    log.add(Updated(visuals=(visual,)))
    return f"Shown beside the {visual.section}."


def _decoded(name: str, value: Any) -> Any:
    """Free-form objects travel as JSON text, since some providers refuse them in a schema."""
    if name not in ("option", "maps", "data"):
        return value
    try:
        return plain_json(json.loads(value) if isinstance(value, str) else value)
    except (json.JSONDecodeError, RecursionError):
        raise Refusal(f"{name} is not JSON.") from None


def _check_origin(log: Log, visual: Visual) -> None:
    for id_ in visual.evidence_ids:
        if not log.state.can_cite(Citation(id_, None)):
            raise Refusal(f"There is no evidence {id_}.")
    if visual.origin == "evidence" and not visual.evidence_ids:
        raise Refusal("A visual of evidence needs evidence_ids.")
    if visual.origin == "scenario" and not visual.assumptions:
        raise Refusal("A scenario needs its assumptions.")


def _checked_chart(log: Log, visual: Visual) -> Visual:
    if visual.origin == "evidence":
        if visual.option or len(visual.evidence_ids) != 1:
            raise Refusal("For evidence, name one result, a chart and columns. Type no option.")
        chart = visual.chart or ("bar" if visual.columns else "auto")
        names = list(log.frames[visual.evidence_ids[0]].columns)
        if chart not in CHARTS:
            raise Refusal(f"The charts are {', '.join(CHARTS)}.")
        if chart in PLAIN_CHARTS and (len(visual.columns) < 2 or set(visual.columns) - set(names)):
            raise Refusal(f"Name the x column and then the y columns, of {', '.join(names)}.")
        return visual.model_copy(update={"chart": chart})
    for each in visual.maps:
        checked_map(each.geo_json)
    option = checked_option(visual.option, [each.name for each in visual.maps])
    for series in series_of(option):
        if series.get("type") == "graph" and not _is_laid_out(series):
            raise Refusal("A graph needs layout circular, or an x and a y for every node.")
    return visual.model_copy(update={"option": option, "chart": None})


def _is_laid_out(graph: Mapping[str, Any]) -> bool:
    nodes = graph.get("data") or graph.get("nodes")
    if graph.get("layout") in ("circular", "force") or not isinstance(nodes, list):
        return graph.get("layout") == "circular"
    return all(isinstance(node, dict) and _is_placed(node) for node in nodes)


def _is_placed(node: Mapping[str, Any]) -> bool:
    value = node.get("value")
    places = [[node.get("x"), node.get("y")], value[:2] if isinstance(value, list) else []]
    return any(sum(isinstance(each, int | float) for each in place) == 2 for place in places)


def _checked_page(visual: Visual) -> Visual:
    needed = "script" if visual.kind == "canvas" else "markup"
    if not getattr(visual, needed):
        raise Refusal(f"A visual of kind {visual.kind} needs its {needed}.")
    if re.search(r"Math\s*(?:\.\s*|\[\s*['\"])random", visual.script + visual.markup):
        raise Refusal("A visual must look the same each time: use no Math.random.")
    return visual.model_copy(update={"chart": None, "option": None, "maps": ()})

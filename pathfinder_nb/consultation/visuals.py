"""From a request to draw to a chart option that loads nothing and runs nothing."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Collection, Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

import pandas as pd

from ..assistant.arguments import read_request
from ..core.errors import InvalidArgumentError
from ..core.language import say
from ..evidence.store import Refusal
from ..evidence.wording import Citation
from .events import Updated, Visual
from .log import Log, Screen

# An ECharts option from outside, made into plain JSON that loads nothing and runs nothing.

DEEPEST = 40

Option = dict[str, Any]

_SERIES = (
    "bar boxplot candlestick chord effectScatter funnel gauge graph heatmap line lines map parallel"
    " pictorialBar pie radar sankey scatter sunburst themeRiver tree treemap"
)
_EXTENSIONS = "WordCloud, Liquid, 3D, GL"
_PICTURE = re.compile(r"\s*image://(?!data:image/)", re.IGNORECASE)
_STYLE_KEY = re.compile("color|fill|stroke|cursor|font|css", re.IGNORECASE)
_LOADING_STYLE = re.compile(r"(?:url|src|image|image-set)\s*\(|[\\<>;{}]", re.IGNORECASE)
_CALLBACK = re.compile(r"\s*function\s*\w*\s*\(")


def checked_option(given: object, map_names: Collection[str] = ()) -> Option:
    option = plain_json(given)
    if not isinstance(option, dict):
        raise InvalidArgumentError(
            say("An ECharts option is a JSON object.", "ECharts 的 option 须是 JSON 对象。")
        )
    layers = [option, *_objects(option.get("baseOption")), *_objects(option.get("options"))]
    layers += [
        each for media in _objects(option.get("media")) for each in _objects(media.get("option"))
    ]
    series = [each for layer in layers for each in _objects(layer.get("series"))]
    if not series:
        raise InvalidArgumentError(
            say("The option has no series to draw.", "这个 option 没有可绘制的 series。")
        )
    for each in series:
        if each.get("type", "bar") not in _SERIES.split():
            raise InvalidArgumentError(
                say(
                    f"A series of type {str(each['type'])[:30]} cannot be drawn. Only ECharts' own "
                    f"types are, not those that need an extension: {_EXTENSIONS}.",
                    f"无法绘制 {str(each['type'])[:30]} 类型的 series。只支持 ECharts 自带的类型，"
                    f"不支持需要扩展的图表：{_EXTENSIONS}。",
                )
            )
        if each.get("layout") == "force":
            force = next(_objects(each.get("force")), {})
            each["force"] = force | {"layoutAnimation": False, "initLayout": "circular"}
    for each in [*series, *(geo for layer in layers for geo in _objects(layer.get("geo")))]:
        if "map" in each and each["map"] not in list(map_names):
            raise InvalidArgumentError(
                say(
                    f"Give the GeoJSON of the map {str(each['map'])[:40]} in maps.",
                    f"请在 maps 中给出地图 {str(each['map'])[:40]} 的 GeoJSON。",
                )
            )
    for layer in layers:
        make_calm(layer)
    _disarm(option, "")
    return option


def make_calm(option: Option) -> None:
    """Rich-text tooltips are drawn, so no label is ever read as HTML."""
    tooltip = next(_objects(option.get("tooltip")), {})
    option.update(animation=False, tooltip=tooltip | {"renderMode": "richText", "confine": True})


def checked_map(geo_json: object) -> Option:
    found = plain_json(geo_json)
    if not isinstance(found, dict) or not isinstance(found.get("features"), list):
        raise InvalidArgumentError(
            say(
                "A map is a GeoJSON FeatureCollection, with its features.",
                "地图须是带有 features 的 GeoJSON FeatureCollection。",
            )
        )
    return found


def series_of(option: Option) -> list[Option]:
    return list(_objects(option.get("series")))


def plain_json(value: Any, depth: int = 0) -> Any:
    """pyecharts' own dump turns numpy's integers into nulls, and marked strings into code."""
    if depth > DEEPEST:
        raise InvalidArgumentError(
            say(f"An option is nested at most {DEEPEST} deep.", f"option 最多嵌套 {DEEPEST} 层。")
        )
    if value is None or value is pd.NA or value is pd.NaT or hasattr(value, "js_code"):
        return None
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, str | int):
        return value
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        entries = ((str(key), plain_json(each, depth + 1)) for key, each in value.items())
        return {key: each for key, each in entries if each is not None and key != "__proto__"}
    if isinstance(value, list | tuple | range):
        return [plain_json(each, depth + 1) for each in value]
    if hasattr(value, "tolist"):
        return plain_json(value.tolist(), depth + 1)
    if type(value).__module__.startswith("pyecharts") and hasattr(value, "opts"):
        return plain_json(value.opts, depth + 1)
    raise InvalidArgumentError(
        say(
            f"An option is JSON, so it cannot hold a {type(value).__name__}.",
            f"option 是 JSON，不能包含 {type(value).__name__}。",
        )
    )


def _objects(value: object) -> Iterator[Option]:
    return (
        each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)
    )


def _disarm(value: Any, key: str) -> None:
    if isinstance(value, dict):
        for name, each in list(value.items()):
            is_link = (
                name in ("link", "sublink") and not isinstance(each, dict) and "axis" not in key
            )
            is_code = name.lower().endswith("formatter") and _CALLBACK.match(str(each))
            # The toolbox writes HTML, and the chart has its own inspector and downloads.
            if is_link or is_code or name == "toolbox":
                del value[name]
            else:
                _disarm(each, name)
    elif isinstance(value, list):
        for each in value:
            _disarm(each, key)
    elif isinstance(value, str) and (
        _PICTURE.match(value)
        or (key == "image" and not value.startswith("data:image/"))
        or (_STYLE_KEY.search(key) and _LOADING_STYLE.search(value))
    ):
        raise InvalidArgumentError(
            say(
                f"A chart may load nothing, but {key[:30]} is {value[:60]!r}.",
                f"图表不能加载外部内容，但 {key[:30]} 是 {value[:60]!r}。",
            )
        )


# From the model's request to draw to an event, or to a refusal that says why.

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

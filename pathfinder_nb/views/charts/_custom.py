"""A chart that someone else has laid out: a pyecharts chart, or an ECharts option."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from pyecharts.charts import Bar, Page, Tab
from pyecharts.charts.base import Base
from pyecharts.components import Image, Table

from ...core._chart_options import checked_map, checked_option
from ...core._errors import InvalidArgumentError
from ...core.text._language import Language, say
from ._drawing import Drawing

LARGEST = 20_000_000


def custom(
    chart: object,
    maps: Mapping[str, Any],
    language: Language,
    *,
    title: str,
    caption: str,
    height: int,
) -> Drawing:
    _refuse_what_is_no_chart(chart)
    if isinstance(chart, Base):
        if getattr(chart, "_geo_json", None):
            maps = {chart._geo_json_name: chart._geo_json, **maps}
        chart = dict(chart.options)
        if chart.get("color") == Bar().options.get("color"):
            chart.pop("color", None)  # nobody chose these, so the theme's colours apply
    elif isinstance(chart, str):
        try:
            chart = json.loads(chart)
        except (ValueError, RecursionError) as error:
            raise InvalidArgumentError(
                say(f"The option is not JSON: {error}.", f"option 不是 JSON：{error}。")
            ) from None
    found = Drawing(
        title=title,
        caption=caption,
        option=checked_option(chart, maps),
        maps={name: checked_map(each) for name, each in maps.items()},
        height=height,
        table=[],
        language=language,
    )
    if len(json.dumps(found)) > LARGEST:
        most = LARGEST // 10**6
        raise InvalidArgumentError(
            say(f"A chart has at most {most} MB of JSON.", f"图表的 JSON 最多 {most} MB。")
        )
    return found


def _refuse_what_is_no_chart(given: object) -> None:
    kind = type(given).__name__
    if isinstance(given, Page | Tab):
        each = f"for chart in {kind.lower()}: display(pf.echarts(chart))"
        raise InvalidArgumentError(
            say(
                f"A {kind} is not drawn, as it is a web page of charts. Draw each one: {each}",
                f"{kind} 是由多张图表组成的网页，无法整体绘制。请逐张绘制：{each}",
            )
        )
    if isinstance(given, Table | Image):
        raise InvalidArgumentError(
            say(
                f"A pyecharts {kind} is not drawn, as it is HTML and no ECharts chart.",
                f"pyecharts 的 {kind} 是 HTML 而不是 ECharts 图表，无法绘制。",
            )
        )

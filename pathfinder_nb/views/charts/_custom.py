"""A chart that someone else has laid out: a pyecharts chart, or an ECharts option."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from pyecharts.charts import Bar
from pyecharts.charts.base import Base

from ...core._chart_options import checked_map, checked_option
from ...core._errors import InvalidArgumentError
from ...core.text._language import Language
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
            raise InvalidArgumentError(f"The option is not JSON: {error}.") from None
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
        raise InvalidArgumentError(f"A chart has at most {LARGEST // 10**6} MB of JSON.")
    return found

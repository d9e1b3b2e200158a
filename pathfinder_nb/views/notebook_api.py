"""`pf.echarts` and `pf.explore`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..core.errors import InvalidArgumentError
from ..core.language import current_language, say
from .chart import Chart
from .drawing import custom
from .explorer import Explorer
from .labels import label


def echarts(
    chart: object, *, maps: Mapping[str, Any] | None = None, title: str = "", height: int = 360
) -> Chart:
    """A pyecharts chart or an ECharts option, as a widget that loads nothing from outside.

    WordCloud, Liquid, the 3D and GL charts, Page, Tab, Table and Image are not drawn.

    Args:
        chart: A pyecharts chart, or an option as a dict or as JSON. Callbacks are left out.
        maps: The GeoJSON of each map that the option names.
        height: In pixels, from 120 to 2,000.
    """
    if not (pd.api.types.is_integer(height) and 120 <= height <= 2_000):
        raise InvalidArgumentError(
            say(
                "height is a whole number of pixels, from 120 to 2,000.",
                "height 须是 120 到 2,000 之间的整数像素值。",
            )
        )
    if not isinstance(maps, Mapping | None):
        raise InvalidArgumentError(
            say(
                "Give maps by name, as in {'campus': geo_json}.",
                "请按名称给出地图，例如 {'campus': geo_json}。",
            )
        )
    language = current_language()
    caption = label("source", language, names=label("source_own", language))
    return Chart(
        custom(chart, maps or {}, language, title=str(title), caption=caption, height=int(height))
    )


def explore(frame: pd.DataFrame, themes: pd.DataFrame | pd.Series | None = None) -> Explorer:
    """Filter and read reviews or forum hits. The widget's `selection` is the rows that match.

    Args:
        themes: The result of `pf.stats.themes`, to choose among; or one row, to open its reviews.
    """
    return Explorer(frame, current_language(), themes)

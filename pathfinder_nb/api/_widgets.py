"""`pf.echarts` and `pf.explore`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..core._errors import InvalidArgumentError
from ..core._settings import load_settings
from ..views._chart import Chart
from ..views._explorer import Explorer
from ..views._labels import label
from ..views.charts._custom import custom


def echarts(
    chart: object, *, maps: Mapping[str, Any] | None = None, title: str = "", height: int = 360
) -> Chart:
    """Any pyecharts chart or ECharts option, as a widget that loads nothing from outside.

    Args:
        chart: A pyecharts chart, or an option as a dict or as JSON. Callbacks are left out.
        maps: The GeoJSON of each map that the option names.
        height: In pixels, from 120 to 2,000.
    """
    if not (pd.api.types.is_integer(height) and 120 <= height <= 2_000):
        raise InvalidArgumentError("height is a whole number of pixels, from 120 to 2,000.")
    if not isinstance(maps, Mapping | None):
        raise InvalidArgumentError("Give maps by name, as in {'campus': geo_json}.")
    language = load_settings().language or "en"
    caption = label("source", language, names=label("source_own", language))
    return Chart(
        custom(chart, maps or {}, language, title=str(title), caption=caption, height=int(height))
    )


def explore(frame: pd.DataFrame) -> Explorer:
    """Filter and read reviews or forum hits. The widget's `selection` is the rows that match."""
    return Explorer(frame, load_settings().language or "en")

"""The chart widget."""

from __future__ import annotations

import base64
import json
from typing import Any

import traitlets
from pyecharts.charts.base import Base

from ._svg import to_svg
from ._widget import TEMPLATES, BundledWidget


class Chart(BundledWidget):
    _bundle_name = "charts"
    _option = traitlets.Dict().tag(sync=True)
    _title = traitlets.Unicode().tag(sync=True)
    _caption = traitlets.Unicode().tag(sync=True)
    _height = traitlets.Int(280).tag(sync=True)

    def __init__(self, chart: Base, *, title: str, caption: str) -> None:
        super().__init__(_option=_option_of(chart), _title=title, _caption=caption)

    def __repr__(self) -> str:
        return f"{self._title}. {self._caption}"

    def _static_form(self) -> tuple[str, str]:
        # As an image, because an untrusted notebook loses inline SVG.
        svg = base64.b64encode(to_svg(self._option, self._height).encode()).decode()
        template = TEMPLATES.get_template("chart.html")
        return template.render(title=self._title, caption=self._caption, svg=svg), repr(self)


def _option_of(chart: Base) -> dict[str, Any]:
    # Plain dump_options() would turn a label that holds pyecharts' marker into code.
    option: dict[str, Any] = json.loads(chart.dump_options_with_quotes())
    option.pop("color", None)  # the theme's colours apply
    # Rich-text tooltips are drawn, so no label is ever read as HTML.
    tooltip = {"trigger": "axis", "renderMode": "richText", "confine": True}
    return option | {"animation": False, "tooltip": tooltip}

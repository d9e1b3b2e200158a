"""The chart widget."""

from __future__ import annotations

from typing import Any, cast

import pandas as pd
import traitlets

from ..core._privacy import output_metadata
from ..core.queries._frame_privacy import privacy_of
from ._svg import picture
from ._templates import TEMPLATES
from ._widget import BundledWidget
from .charts._drawing import Drawing


class Chart(BundledWidget):
    _bundle_name = "charts"
    _drawing = traitlets.Dict().tag(sync=True)

    def __init__(self, drawing: Drawing, frame: pd.DataFrame | None = None) -> None:
        super().__init__(_drawing=drawing)
        self._frame = frame if frame is None else frame.copy(deep=False)

    def __repr__(self) -> str:
        return f"{self._drawing['title']}. {self._drawing['caption']}"

    def _static_form(self) -> tuple[str, str]:
        return static_chart(cast(Drawing, self._drawing)), repr(self)

    def _output_metadata(self) -> dict[str, Any]:
        return {} if self._frame is None else output_metadata(*privacy_of(self._frame))


def parts_of(chart: Chart) -> tuple[pd.DataFrame, Drawing]:
    """One that was drawn from no frame has only its title for rows."""
    drawing = cast(Drawing, chart._drawing)
    rows = pd.DataFrame({"chart": [drawing["title"]]}) if chart._frame is None else chart._frame
    return rows, drawing


def static_chart(drawing: Drawing) -> str:
    return TEMPLATES.get_template("chart.html").render(drawing=drawing, picture=picture(drawing))

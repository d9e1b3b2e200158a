"""The chart widget."""

from __future__ import annotations

from typing import cast

import pandas as pd
import traitlets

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


def static_chart(drawing: Drawing) -> str:
    return TEMPLATES.get_template("chart.html").render(drawing=drawing, picture=picture(drawing))

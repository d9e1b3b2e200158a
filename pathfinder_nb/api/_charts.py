"""`pf.charts`: each function takes a frame and gives a widget."""

from __future__ import annotations

from collections.abc import Callable as _Callable

import pandas as _pd

from ..core._settings import load_settings as _load_settings
from ..views._chart import Chart as _Chart
from ..views.charts._choice import BUILDERS as _BUILDERS

__all__ = [
    "auto",
    "comparison",
    "forum_hits",
    "grades",
    "prerequisites",
    "rating_distribution",
    "rating_vs_difficulty",
    "shares",
    "trend",
]


def _public(name: str) -> _Callable[[_pd.DataFrame], _Chart]:
    def chart(frame: _pd.DataFrame) -> _Chart:
        return _Chart(_BUILDERS[name](frame, _load_settings().language or "en"), frame)

    chart.__name__, chart.__qualname__, chart.__doc__ = name, name, _BUILDERS[name].__doc__
    return chart


auto = _public("auto")
comparison = _public("comparison")
forum_hits = _public("forum_hits")
grades = _public("grades")
prerequisites = _public("prerequisites")
rating_distribution = _public("rating_distribution")
rating_vs_difficulty = _public("rating_vs_difficulty")
shares = _public("shares")
trend = _public("trend")

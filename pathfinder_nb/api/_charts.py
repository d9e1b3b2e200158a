"""`pf.charts`: each function takes a frame and gives a widget."""

from __future__ import annotations

from collections.abc import Callable as _Callable

import pandas as _pd

from ..core.text._language import current_language as _current_language
from ..views._chart import Chart as _Chart
from ..views.charts._choice import BUILDERS as _BUILDERS

__all__ = [
    "auto",
    "comparison",
    "forum_hits",
    "gpa_over_time",
    "grade_distribution",
    "grades",
    "prerequisites",
    "rating_distribution",
    "rating_vs_difficulty",
    "rating_vs_gpa",
    "shares",
    "terms_offered",
    "trend",
]


def _public(name: str) -> _Callable[[_pd.DataFrame], _Chart]:
    def chart(frame: _pd.DataFrame) -> _Chart:
        return _Chart(_BUILDERS[name](frame, _current_language()), frame)

    chart.__name__, chart.__qualname__, chart.__doc__ = name, name, _BUILDERS[name].__doc__
    return chart


auto = _public("auto")
comparison = _public("comparison")
forum_hits = _public("forum_hits")
gpa_over_time = _public("gpa_over_time")
grade_distribution = _public("grade_distribution")
grades = _public("grades")
prerequisites = _public("prerequisites")
rating_distribution = _public("rating_distribution")
rating_vs_difficulty = _public("rating_vs_difficulty")
rating_vs_gpa = _public("rating_vs_gpa")
shares = _public("shares")
terms_offered = _public("terms_offered")
trend = _public("trend")

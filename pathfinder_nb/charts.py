"""`pf.charts`: each function takes a frame and gives a widget."""

from __future__ import annotations

from collections.abc import Callable

import pandas as pd

from .core.language import current_language
from .views.chart import BUILDERS, Chart

__all__ = [
    "auto",
    "comparison",
    "forum_hits",
    "gpa_over_time",
    "grade_distribution",
    "grade_trends",
    "grades",
    "prerequisites",
    "rating_distribution",
    "rating_vs_difficulty",
    "rating_vs_gpa",
    "shares",
    "terms_offered",
    "trend",
]


def _public(name: str) -> Callable[[pd.DataFrame], Chart]:
    def chart(frame: pd.DataFrame) -> Chart:
        return Chart(BUILDERS[name](frame, current_language()), frame)

    chart.__name__, chart.__qualname__, chart.__doc__ = name, name, BUILDERS[name].__doc__
    return chart


auto = _public("auto")
comparison = _public("comparison")
forum_hits = _public("forum_hits")
gpa_over_time = _public("gpa_over_time")
grade_distribution = _public("grade_distribution")
grade_trends = _public("grade_trends")
grades = _public("grades")
prerequisites = _public("prerequisites")
rating_distribution = _public("rating_distribution")
rating_vs_difficulty = _public("rating_vs_difficulty")
rating_vs_gpa = _public("rating_vs_gpa")
shares = _public("shares")
terms_offered = _public("terms_offered")
trend = _public("trend")


def __dir__() -> list[str]:
    return __all__

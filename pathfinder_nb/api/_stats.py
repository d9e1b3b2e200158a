"""`pf.stats`: statistics on frames of reviews. See docs/statistics.md for the methods."""

from __future__ import annotations

import functools as _functools
from collections.abc import Callable as _Callable
from typing import ParamSpec as _ParamSpec

import pandas as _pd

from ..analysis.statistics import _inputs, _ranking, _shares, _summaries, _themes
from ..analysis.statistics._pooling import Prior
from ..analysis.statistics._shares import mentions

__all__ = [
    "Prior",
    "combine",
    "compare",
    "estimate",
    "grades",
    "keywords",
    "mentions",
    "summarize",
    "tags",
    "themes",
    "trend",
]

_P = _ParamSpec("_P")


def _warning(statistic: _Callable[_P, _pd.DataFrame]) -> _Callable[_P, _pd.DataFrame]:
    @_functools.wraps(statistic)
    def run(*args: _P.args, **kwargs: _P.kwargs) -> _pd.DataFrame:
        given = args[0] if args else kwargs.get("reviews")
        return _inputs.warn_of_new_notes(statistic(*args, **kwargs), given)

    return run


estimate = _warning(_ranking.estimate)
compare = _warning(_ranking.compare)
summarize = _warning(_summaries.summarize)
combine = _warning(_summaries.combine)
trend = _warning(_summaries.trend)
keywords = _warning(_shares.keywords)
themes = _warning(_themes.themes)
tags = _warning(_shares.tags)
grades = _warning(_shares.grades)

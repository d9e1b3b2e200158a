"""`pf.stats`: statistics on frames of reviews. See docs/data.md for the methods."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import ParamSpec

import pandas as pd

from . import phrases, ranking, summaries
from .inputs import warn_of_new_notes
from .ranking import Prior
from .summaries import mentions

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

_P = ParamSpec("_P")


def _warning(statistic: Callable[_P, pd.DataFrame]) -> Callable[_P, pd.DataFrame]:
    @functools.wraps(statistic)
    def run(*args: _P.args, **kwargs: _P.kwargs) -> pd.DataFrame:
        given = args[0] if args else kwargs.get("reviews")
        return warn_of_new_notes(statistic(*args, **kwargs), given)

    return run


estimate = _warning(ranking.estimate)
compare = _warning(ranking.compare)
summarize = _warning(summaries.summarize)
combine = _warning(summaries.combine)
trend = _warning(summaries.trend)
keywords = _warning(summaries.keywords)
themes = _warning(phrases.themes)
tags = _warning(summaries.tags)
grades = _warning(summaries.grades)


def __dir__() -> list[str]:
    return __all__

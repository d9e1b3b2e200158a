"""`pf.stats`: statistics on reviews and official grades. See docs/data.md for the methods."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import ParamSpec

import pandas as pd

from ..core.frames import warn_of_notes
from ..core.loop import run
from ..core.services import checked_service, client_of
from ..sources.grades.service import Grades
from . import phrases, ranking, summaries
from .grade_changes import changes_in_grades
from .inputs import warn_of_new_notes
from .ranking import Prior
from .summaries import mentions

__all__ = [
    "Prior",
    "combine",
    "compare",
    "estimate",
    "grade_trends",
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


def grade_trends(grades: Grades, subject: str | Iterable[str] | None = None) -> pd.DataFrame:
    """A row a course: its GPA and its share of D and F, in the later years against the earlier.

    `beyond_chance` marks a change that is larger than the course's classes differ anyway, although
    all the subject's courses were tested at once. The surest changes come first.
    """
    client = client_of(checked_service("grades", grades, Grades))
    return warn_of_notes(run(changes_in_grades(client, subject)))


def __dir__() -> list[str]:
    return __all__

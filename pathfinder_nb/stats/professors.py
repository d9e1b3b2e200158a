"""Who has taught a course recently, and which of them is rated best. Briefs and plans share it."""

from __future__ import annotations

from typing import Any

import pandas as pd

from ..core.frames import info
from ..core.terms import term_of
from .joins import beside_ratings
from .ranking import estimate

RECENT_YEARS = 2
"""Recent is the year of the data, and this many years before it."""

HANDFUL = 9
"""So many ratings, or fewer, never lead over a good rating from more."""

_GOOD_RATING = 3.5


def data_dates(ratings: pd.DataFrame) -> pd.Series:
    """Those of the service's own statistics, or else when they were fetched."""
    return ratings["prov_as_of"].fillna(ratings["prov_requested_at"])


def first_recent_year(ratings: pd.DataFrame) -> int:
    """Counted from the date of CourseScope's data, so that a snapshot keeps its answer."""
    return int(data_dates(ratings).max().year) - RECENT_YEARS


def recent_instructors(classes: pd.DataFrame) -> set[str]:
    """Of a course's grades by instructor. It is counted from the newest term on file."""
    since = term_of(info(classes).details["terms"][-1]).year - RECENT_YEARS
    last_terms = zip(classes["instructor"], classes["last_term"], strict=True)
    return {name for name, term in last_terms if term_of(term).year >= since}


def recent_professors(ratings: pd.DataFrame, classes: pd.DataFrame | None = None) -> set[int]:
    """The ids of a course's rated professors whom the reviews or the grade files show lately.

    Args:
        ratings: The course's `course_professors`.
        classes: Its grade `distribution` by instructor, if there are grade files.
    """
    rated = ratings[ratings["course_n"].fillna(0).gt(0) & ratings["course_rating"].notna()]
    if rated.empty:
        return set()
    is_recent = rated["course_last_year"].fillna(0) >= first_recent_year(rated)
    if classes is not None and not classes.empty:
        linked = beside_ratings(classes, ratings).query("link == 'linked'")
        teaching = linked[linked["instructor"].isin(recent_instructors(classes))]
        is_recent |= rated["professor_id"].isin(teaching["professor_id"])
    return set(map(int, rated["professor_id"][is_recent]))


def in_order_of_merit(estimates: pd.DataFrame) -> pd.DataFrame:
    """Good ratings from many come first, by their estimates; the rest by how low they might be."""
    is_proven = (estimates["n"].astype(float) > HANDFUL) & (estimates["mean"] >= _GOOD_RATING)
    merit = estimates["estimate"].where(is_proven, estimates["low"])
    keys = pd.DataFrame({"is_proven": is_proven, "merit": merit.round(6)})
    return estimates.loc[keys.sort_values(["is_proven", "merit"], ascending=False).index]


def best_recent_professor(
    ratings: pd.DataFrame, classes: pd.DataFrame | None = None
) -> dict[Any, Any] | None:
    """The row of `ratings` that is first in order of merit, so one lucky review does not win."""
    if not (recent := recent_professors(ratings, classes)):
        return None
    estimates = estimate(ratings, among=sorted(recent), allow_incomplete=True)
    best = in_order_of_merit(estimates)["professor_id"].iloc[0]
    return dict(ratings[ratings["professor_id"] == best].iloc[0].items())

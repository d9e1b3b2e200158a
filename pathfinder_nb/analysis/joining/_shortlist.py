"""A few courses with their official grades and their ratings."""

from __future__ import annotations

import pandas as pd

from ...sources.grades._schemas import NOT_TEACHING
from ._results import joined, with_columns
from ._schemas import SHORTLIST

_OFFICIAL = ("gpa", "graded", "last_term")


def shortlist(
    courses: pd.DataFrame, grades: pd.DataFrame | None, ratings: pd.DataFrame | None
) -> pd.DataFrame:
    """`grades` has a row a course, and `ratings` a row for each professor of a course."""
    rows = with_columns(courses, "course", like="Catalog.search()").copy()
    if grades is not None:
        by_course = with_columns(grades, "course", *_OFFICIAL, like="distribution()")
        for name in _OFFICIAL:
            rows[name] = by_course.set_index("course")[name].reindex(rows["course"]).array
    if ratings is not None:
        with_columns(ratings, "course", "course_rating", "course_n", like="course_professors()")
        rated = ratings.dropna(subset=["course_rating", "course_n"])
        counts = rated["course_n"].astype(float)
        count = counts.groupby(rated["course"]).sum()
        total = (rated["course_rating"] * counts).groupby(rated["course"]).sum()
        rows["course_rating"] = (total / count).reindex(rows["course"]).to_numpy()
        rows["course_n"] = count.reindex(rows["course"]).to_numpy()
    inputs = [frame for frame in (courses, grades, ratings) if frame is not None]
    return joined(rows, SHORTLIST, inputs, *([] if grades is None else [NOT_TEACHING]))

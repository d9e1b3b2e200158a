"""A memo's own arithmetic: D and F grades, bottlenecks, and which courses stand out."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from ....analysis.planning._catalogs import read_prerequisites
from ....analysis.prerequisites._requirements import (
    AllOf,
    AnyOf,
    Course,
    Requirement,
    Unclear,
    leaves,
)
from ....analysis.statistics._inputs import Inputs
from ....analysis.statistics._pooling import Z_95, Prior
from ....analysis.statistics._summaries import wilson
from ....core._loop import checkpoint
from ....core.frames._columns import Schema
from .._outcomes import Row
from ._schemas import BOTTLENECKS, LOW_GRADES

_FEWEST_GRADES = 30
_FEWEST_RATINGS = 5
_FEWEST_HELD_UP = 2
# With thousands of grades, any difference is beyond chance. It must also be large.
_TIMES_THE_SUBJECTS = 1.25


def low_grades(distribution: pd.DataFrame) -> pd.DataFrame:
    """A row a course, first those with the most D and F grades beyond the subject's rate."""
    rows = distribution[distribution["graded"] > 0]
    share, graded = rows["share_d"] + rows["share_f"], rows["graded"].astype(float)
    usual = (share * graded).sum() / max(graded.sum(), 1)
    rows = rows.assign(share_df=share, subject_share_df=usual)
    order = np.argsort(((usual - share) * graded).to_numpy(float), kind="stable")
    return _derived(rows.iloc[order], LOW_GRADES, distribution)


def bottlenecks(entries: pd.DataFrame) -> pd.DataFrame:
    """The courses that two or more of the entries cannot be reached without, the widest first."""
    needs = {
        course: read_prerequisites(text if pd.notna(text) else None).tree
        for course, text in zip(entries["course"], entries["prerequisites"], strict=True)
    }
    named = (leaf for need in needs.values() for leaf, _ in leaves(need))
    found = []
    for key in dict.fromkeys(leaf.key for leaf in named if isinstance(leaf, Course)):
        checkpoint()
        first = newly = _closed_by({key}, needs)
        closed = {key}
        while newly:
            closed.update(newly)
            newly = _closed_by(closed, needs)
        found.append((key, len(closed) - 1, ", ".join(first)))
    rows = pd.DataFrame(found, columns=list(BOTTLENECKS.by_name))
    rows = rows[rows["holds_up"] >= _FEWEST_HELD_UP]
    widest_first = rows.sort_values("holds_up", ascending=False, kind="stable")
    return _derived(widest_first, BOTTLENECKS, entries)


def _closed_by(closed: set[str], needs: Mapping[str, Requirement]) -> list[str]:
    """The other courses that are out of reach if these are."""

    def is_open(need: Requirement) -> bool:
        match need:
            case Course():
                return need.key not in closed
            case AllOf():
                return all(map(is_open, need.parts))
            case AnyOf():
                return any(map(is_open, need.parts))
            case Unclear():
                return any(map(is_open, need.readings))
        return True  # advice, or a condition such as a placement exam

    return [course for course, need in needs.items() if course not in closed and not is_open(need)]


def has_many_low_grades(row: Row) -> bool:
    if row["graded"] < _FEWEST_GRADES:
        return False
    graded, usual = np.array([float(row["graded"])]), row["subject_share_df"]
    _, low, _ = wilson(graded * row["share_df"], graded)
    return bool(low[0] > usual > 0 and row["share_df"] >= _TIMES_THE_SUBJECTS * usual)


def is_rated_low(row: Row, subjects_rating: float) -> bool:
    """The whole 95% interval of its mean is under the subject's."""
    if (row["course_n"] or 0) < _FEWEST_RATINGS:
        return False
    spread = max(row["course_rating_sd"] or 0, Prior.review_sd)
    return bool(row["course_rating"] + Z_95 * spread / math.sqrt(row["course_n"]) < subjects_rating)


def _derived(rows: pd.DataFrame, schema: Schema, source: pd.DataFrame) -> pd.DataFrame:
    dtypes = {column.name: column.kind.dtype for column in schema.columns}
    return Inputs(source, [], allow_incomplete=True).derive(rows[list(dtypes)].astype(dtypes))

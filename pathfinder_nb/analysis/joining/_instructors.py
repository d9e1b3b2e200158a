"""The registrar's instructors beside CourseScope's professors. The two share no id."""

from __future__ import annotations

import numpy as np
import pandas as pd

from ...core.text._names import name_key
from ...sources.grades._schemas import NOT_TEACHING
from ._results import joined, with_columns
from ._schemas import BESIDE_RATINGS

_OFFICIAL = ["course", "instructor", "gpa", "graded", "last_term"]
_OPINION = ["course", "professor", "professor_id", "course_rating", "course_n", "course_difficulty"]


def beside_ratings(grades: pd.DataFrame, ratings: pd.DataFrame) -> pd.DataFrame:
    """A row for each instructor of a course, in either source.

    Two are linked only if they have the same full name, and no other professor who was reviewed
    for that course has it. A nickname, an initial or a middle name leaves both unlinked.
    """
    like = 'distribution(by=["course", "instructor"])'
    official = with_columns(grades, *_OFFICIAL, like=like)[_OFFICIAL]
    opinion = with_columns(ratings, *_OPINION, like="course_professors()")[_OPINION]
    opinion = opinion.drop_duplicates(["course", "professor_id"])
    theirs, ours = _keys(opinion, "professor"), _keys(official, "instructor")
    namesakes = ours.map(theirs.dropna().value_counts()).fillna(0)
    is_linked = (namesakes == 1) & ~ours.duplicated(keep=False)

    partners = opinion.set_axis(pd.Index(theirs))[theirs.isin(ours[is_linked]).to_numpy()]
    rows = official.assign(
        link=np.select([is_linked, namesakes > 0], ["linked", "ambiguous"], "grades only"),
        **{name: partners[name].reindex(ours).array for name in _OPINION[2:]},
    )
    others = opinion[~theirs.isin(partners.index)].rename(columns={"professor": "instructor"})
    rows = rows.sort_values("graded", ascending=False, kind="stable")
    parts = [*rows.to_dict("records"), *others.assign(link="ratings only").to_dict("records")]
    both = pd.DataFrame(parts, columns=rows.columns).sort_values("course", kind="stable")
    return joined(both, BESIDE_RATINGS, [grades, ratings], NOT_TEACHING)


def _keys(rows: pd.DataFrame, name: str) -> pd.Series:
    """Missing without a name."""
    pairs = zip(rows["course"], rows[name], strict=True)
    keys = [f"{course} {name_key(who)}" if pd.notna(who) else None for course, who in pairs]
    return pd.Series(keys, rows.index, dtype=object)

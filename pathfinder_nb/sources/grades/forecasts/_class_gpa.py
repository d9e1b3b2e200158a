"""The GPA of a coming class, as a sum of effects that are each pulled towards zero.

An instructor with one small class is thus placed near the course's mean, and a new course near
its subject's. docs/benchmarks.md says how the constants were chosen and how well they do.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from ....core._loop import checkpoint
from ....core.text._codes import Code, parse_code
from ....core.text._terms import term_of

Floats = npt.NDArray[np.float64]
Effect = tuple[str, ...]

# How far each kind of effect usually is from zero, in grade points.
_SPREADS = {
    ("level",): 0.3,
    ("summer",): 0.1,
    ("special",): 0.15,
    ("subject",): 0.25,
    ("subject", "level"): 0.12,
    ("subject", "tens"): 0.075,
    ("subject", "number"): 0.1,
    ("course",): 0.12,
    ("course", "summer"): 0.075,
    ("instructor",): 0.17,
    ("instructor", "level"): 0.11,
    ("instructor", "course"): 0.09,
}
_CLASS_SPREAD = 0.165
_STUDENT_SPREAD = 0.7
_ROUNDS = 25

# GPAs crowd against 4.0, so effects add up better on a scale that is stretched there.
_STRETCH, _MIDDLE = 0.34, 3.3
# The interval reaches this many spreads each way. Classes vary less as they near the top.
_REACH, _NARROWING = 1.6, 0.3
_USUAL_CLASS = 45


class ClassGpaModel:
    def __init__(self, classes: pd.DataFrame) -> None:
        """`classes` has `course`, `instructor`, `term`, `gpa` and `graded`, which is never 0."""
        gpa, graded = classes["gpa"].to_numpy(float), classes["graded"].to_numpy(float)
        weights = 1 / (_CLASS_SPREAD**2 + _STUDENT_SPREAD**2 / graded)
        self._mean = float(np.average(_stretched(gpa), weights=weights))
        summers = [name for name in set(classes["term"]) if term_of(name).season == "summer"]
        # Classes with no name are not all one person's.
        named = classes["instructor"].fillna("nobody in " + classes["course"])
        traits = _traits(classes["course"], named).assign(summer=classes["term"].isin(summers))

        groups: dict[Effect, Any] = {kind: _labels(traits, kind).factorize() for kind in _SPREADS}
        evidence = {kind: np.bincount(group, weights) for kind, (group, _) in groups.items()}
        doubts = {kind: 1 / (evidence[kind] + _SPREADS[kind] ** -2) for kind in _SPREADS}
        effects: dict[Effect, Any] = {kind: np.zeros(len(evidence[kind])) for kind in _SPREADS}
        unexplained = _stretched(gpa) - self._mean
        for _ in range(_ROUNDS):
            checkpoint()
            for kind, (group, _) in groups.items():
                unexplained += effects[kind][group]
                effects[kind] = np.bincount(group, weights * unexplained) * doubts[kind]
                unexplained -= effects[kind][group]
        self._fitted = {kind: (groups[kind][1], effects[kind], doubts[kind]) for kind in _SPREADS}

    def predict(self, courses: pd.Series, instructors: pd.Series) -> dict[str, Floats]:
        """The `estimate`, `low` and `high` of a class in fall, winter or spring."""
        traits = _traits(courses, instructors.fillna("")).assign(summer=False)
        middle = np.full(len(traits), self._mean)
        variance = np.full(len(traits), _CLASS_SPREAD**2 + _STUDENT_SPREAD**2 / _USUAL_CLASS)
        for kind, (labels, effects, doubts) in self._fitted.items():
            place = labels.get_indexer(_labels(traits, kind))
            middle += np.where(place >= 0, effects[place], 0)
            variance += np.where(place >= 0, doubts[place], _SPREADS[kind] ** 2)
        reach = _REACH * np.sqrt(variance) * np.exp(-_NARROWING * middle)
        ends = {"estimate": middle, "low": middle - reach, "high": middle + reach}
        return {name: _grade_points(values) for name, values in ends.items()}


def _traits(courses: pd.Series, instructors: pd.Series) -> pd.DataFrame:
    codes = {key: parse_code(key) or Code(key, 0, "") for key in set(courses)}
    number = np.array([codes[key].number for key in courses], dtype=int)
    return pd.DataFrame(
        {
            "course": courses,
            "instructor": instructors,
            "subject": [codes[key].subject for key in courses],
            "number": number,
            "tens": number // 10,
            "level": np.minimum(number // 100, 3),
            # In every subject, numbers that end in 90 to 99 are seminars, research and the like.
            "special": np.where(number % 100 >= 90, number % 100, 0),
        }
    )


def _labels(traits: pd.DataFrame, kind: Effect) -> pd.Index[Any]:
    rows = zip(*(traits[name].tolist() for name in kind), strict=True)
    return pd.Index(list(rows), dtype=object, tupleize_cols=False)


def _stretched(gpa: Floats) -> Floats:
    return np.expm1(_STRETCH * (gpa - _MIDDLE)) / _STRETCH


def _grade_points(stretched: Floats) -> Floats:
    return np.clip(_MIDDLE + np.log1p(np.maximum(_STRETCH * stretched, -0.9)) / _STRETCH, 0, 4)

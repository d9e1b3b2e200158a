"""Forecasts for a coming term: a class's GPA, and the chance that a course runs."""

from __future__ import annotations

import json
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from ...core.codes import Code, parse_code
from ...core.loop import checkpoint
from ...core.terms import Term, term_of

# The GPA of a coming class, as a sum of effects that are each pulled towards zero.
#
# An instructor with one small class is thus placed near the course's mean, and a new course near
# its subject's. The constants were chosen on UC Davis's Fall 2023 to Spring 2024.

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
# Set to cover 95% of classes from Fall 2023 to Fall 2024, so no term is held out for coverage.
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


# The chance that a course runs in a term: a logistic regression on its history.
#
# The weights were fitted to UC Davis's files by `python -m tests.bench.registrar fit`. An office's
# two or three years are too few to fit them anew, since the last year would be all there is to
# learn from.

_USUAL_SIZE, _SMALLEST_ON_FILE, _NEAR_SMALLEST = 30, 10, 14
_PRIOR_OFFERINGS = 8


def chance_of_running(students: pd.DataFrame, term: Term) -> Floats:
    """`students` has a row a course and a column for each earlier term, the latest first.

    All are missing unless one of those terms is at the same time of year.
    """
    if not same_time_of_year(students, term):
        return np.full(len(students), np.nan)
    fitted = json.loads(files(__package__).joinpath("weights.json").read_text("utf-8"))
    weights = pd.Series(fitted["summer" if term.season == "summer" else "year"])
    odds = (signs(students, term) @ weights).to_numpy(float)
    # Nothing here is certain, and 100% would say that it is.
    chance: Floats = np.clip(1 / (1 + np.exp(-odds)), 0.01, 0.99)
    return chance


def same_time_of_year(students: pd.DataFrame, term: Term) -> list[Term]:
    return [each for each in _terms(students) if each.part == term.part]


def signs(students: pd.DataFrame, term: Term) -> pd.DataFrame:
    """What the weights apply to. Each sign has one weight if it ran a year ago, another if not."""
    latest, *older = same_time_of_year(students, term)
    terms = _terms(students)
    others = [each for each in terms if each.part != term.part and each.season != "summer"][:2]
    ran_then = _times_run(students, [latest])
    in_others = _times_run(students, others)
    in_older = np.zeros(len(students))
    if older:
        in_older = 2 * _times_run(students, older[:2]) / len(older[:2]) - 1
    size = np.where(ran_then, students[latest], students.max(axis=1))
    started, stopped, kept = _changes(students, others)
    codes = pd.DataFrame([parse_code(key) or Code(key, 0, "") for key in students.index])
    series = codes.groupby(["subject", "number"]).ngroup().to_numpy()
    is_current = in_others > 0
    found = {
        "always": np.ones(len(students)),
        "in older years": in_older,
        "in older years and other seasons": in_older * is_current,
        "size": np.log(np.maximum(size, _SMALLEST_ON_FILE) / _USUAL_SIZE),
        "nearly too small to be on file": size < _NEAR_SMALLEST,
        "in one other season": in_others == 1,
        "in both other seasons": in_others == 2,
        "started in another season": started,
        "stopped in another season": stopped,
        "kept in another season": kept,
        "graduate": codes["number"] >= 200,
        "special topic": codes["number"] % 100 >= 89,
        "in a series": np.bincount(series)[series] > 1,
        "series runs in other seasons": np.bincount(series, is_current)[series] > is_current,
        "steadiness of subject": _steadiness(students, codes["subject"].factorize()[0]),
    }
    cases = {"ran": ran_then, "did not run": 1 - ran_then}
    return pd.DataFrame(
        {
            f"{case}: {name}": applies * np.asarray(values, dtype=float)
            for case, applies in cases.items()
            for name, values in found.items()
        }
    )


def _terms(students: pd.DataFrame) -> list[Term]:
    return list(students.columns.to_numpy())


def _times_run(students: pd.DataFrame, terms: Sequence[Term]) -> Floats:
    times: Floats = (students[list(terms)].to_numpy() > 0).sum(axis=1).astype(float)
    return times


def _changes(students: pd.DataFrame, terms: Sequence[Term]) -> tuple[Floats, Floats, Floats]:
    """In how many of `terms` it started, stopped and kept running, against the year before."""
    started, stopped, kept = np.zeros((3, len(students)))
    for term in terms:
        _, *before = [each for each in _from(students, term) if each.part == term.part]
        if before:
            now, then = _times_run(students, [term]), _times_run(students, before[:1])
            started += now > then
            stopped += now < then
            kept += now * then
    return started, stopped, kept


def _from(students: pd.DataFrame, term: Term) -> list[Term]:
    terms = _terms(students)
    return terms[terms.index(term) :]


def _steadiness(students: pd.DataFrame, subject: npt.NDArray[np.intp]) -> Floats:
    """How much more than the campus the subject's other courses keep their seasons."""
    regular = [term for term in _terms(students) if term.season != "summer"]
    started, stopped, kept = _changes(students, regular)
    offered = kept + (started + stopped) / 2
    usual = kept.sum() / max(1, offered.sum())
    others_kept = np.bincount(subject, kept)[subject] - kept + _PRIOR_OFFERINGS * usual
    others_offered = np.bincount(subject, offered)[subject] - offered + _PRIOR_OFFERINGS
    steadiness: Floats = others_kept / others_offered - usual
    return steadiness

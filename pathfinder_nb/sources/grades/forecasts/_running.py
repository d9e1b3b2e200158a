"""The chance that a course runs in a term: a logistic regression on its history.

The weights were fitted to UC Davis's files by `python -m tests.bench.registrar fit`. An office's
two or three years are too few to fit them anew, since the last year would be all there is to
learn from.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from importlib.resources import files

import numpy as np
import numpy.typing as npt
import pandas as pd

from ....core.text._codes import Code, parse_code
from ....core.text._terms import Term

Floats = npt.NDArray[np.float64]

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

"""Whether a course's official grades have changed by more than its classes differ anyway."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core.codes import subject_of
from ..core.language import Phrase
from ..core.loop import checkpoint, in_thread
from ..core.queries import Call
from ..core.terms import Term, term_of
from ..sources.grades.book import GradesClient
from ..sources.grades.reading import LETTER_POINTS, LETTERS, MARKS, count_column
from ..sources.grades.service import distribution
from .columns import GRADE_TRENDS
from .inputs import Inputs
from .summaries import FALSE_ALARMS, holm

# Students of one class share its exams and its curve, and so do the sections of one lecture. So
# what is counted is a class: all the sections of one instructor in one course and term.

_FEWEST_GRADES = 10
_FEWEST_CLASSES = 2


class _Measure(NamedTuple):
    """How far classes of a course lie apart, as shares of the variance among their students."""

    name: str
    of_a_class: float
    shared: dict[str, float]
    """By the classes that have the same value in a column."""
    weight: float
    """Its part of the false alarms that are allowed."""


# Fitted to UC Davis's Fall 2022 to Fall 2024. They weigh as much as this many of a course's own
# classes, so that a few that happen to agree do not make a small change look sure.
_GPA = _Measure("gpa", 0.02, {"instructor": 0.07, "season": 0.004, "term": 0.004}, 0.8)
_LOW = _Measure("share_df", 0.008, {"instructor": 0.008, "season": 0.001, "term": 0.002}, 0.2)
_BORROWED = 8
_LEAST_VARIANCE = 0.1

_ONE_YEAR = Phrase(
    "The grade files cover no more than a year, so no change can be tested.",
    "成绩文件的范围不超过一年，因此无法检验变化。",
)


async def changes_in_grades(
    client: GradesClient, subject: object = None, courses: Sequence[str] | None = None
) -> pd.DataFrame:
    """`courses` picks rows. They are tested with the rest of their subject all the same."""
    asked: dict[str, Any] = {"subject": subject, "course": courses}
    listed = await distribution(Call(client), **asked)
    book = await client.book()
    subjects = set(map(subject_of, listed["course"]))
    among = [course for course in book.courses if subject_of(course) in subjects]
    terms = [term for term in book.terms if term.season != "summer"]
    earlier, recent = _periods(terms)
    rows = await in_thread(lambda: _tested(book.classes(among), earlier, recent))
    rows = rows.reindex(listed["course"].tolist())
    tallies = rows.filter(regex="_(classes|graded)$").fillna(0)
    rows = rows.assign(**tallies, **rows.filter(like="beyond_chance").eq(True))
    inputs = Inputs(listed, [], allow_incomplete=True)
    if not earlier:
        inputs.notes.append(_ONE_YEAR.say())
    ends = {"earlier_from": earlier[:1], "recent_from": recent[:1], "recent_to": recent[-1:]}
    rows = rows.assign(**{name: str(end[0]) if end else None for name, end in ends.items()})
    rows = rows.sort_values("p_value", kind="stable").reset_index(names="course")
    return inputs.derive_as(rows, GRADE_TRENDS)


def _periods(terms: list[Term]) -> tuple[list[Term], list[Term]]:
    """The later half, in whole years so that it has every season, and the terms before it."""
    if not terms:
        return [], []
    years = (terms[-1].code - terms[0].code) // 100 + 1
    last_earlier = terms[-1].code - 100 * max(years // 2, 1)
    earlier = [term for term in terms if term.code <= last_earlier]
    return earlier, terms[len(earlier) :]


def _tested(classes: pd.DataFrame, earlier: list[Term], recent: list[Term]) -> pd.DataFrame:
    """By course. Summer is in neither period, since other students take it."""
    terms = {str(term): term in recent for term in (*earlier, *recent)}
    classes = classes[classes["term"].isin(terms) & (classes["graded"] >= _FEWEST_GRADES)]
    letters = classes[[count_column(mark) for mark in MARKS[LETTERS]]].to_numpy(float)
    seasons = {name: term_of(name).season for name in terms}
    columns = {
        "is_recent": np.array([terms[name] for name in classes["term"]], bool),
        "season": np.array([seasons[name] for name in classes["term"]]),
        "instructor": pd.factorize(classes["instructor"])[0],
        "share_df": (classes["share_d"] + classes["share_f"]).to_numpy(),
        "squares": letters @ LETTER_POINTS**2
        - (classes["graded"] * classes["gpa"] ** 2).to_numpy(),
        **{name: classes[name].to_numpy() for name in ("term", "gpa", "graded")},
    }
    found = {
        course: _of_a_course({name: values[places] for name, values in columns.items()})
        for course, places in classes.groupby("course", sort=False).indices.items()
    }
    names = [*GRADE_TRENDS.by_name, "gpa_chance", "share_df_chance"]
    rows = pd.DataFrame(list(found.values()), pd.Index(list(found), dtype=object), names[1:])
    return _corrected(rows)


def _of_a_course(classes: dict[str, np.ndarray]) -> dict[str, float]:
    checkpoint()
    graded, is_recent = classes["graded"], classes["is_recent"]
    row: dict[str, float] = {}
    for period, own in {"earlier": ~is_recent, "recent": is_recent}.items():
        row |= {f"{period}_classes": own.sum(), f"{period}_graded": graded[own].sum()}
        for name in ("gpa", "share_df"):
            mean = np.average(classes[name][own], weights=graded[own]) if own.any() else math.nan
            row[f"{period}_{name}"] = mean
    for name in ("gpa", "share_df"):
        row[f"{name}_change"] = row[f"recent_{name}"] - row[f"earlier_{name}"]
    # A course that moved to another season has other students.
    has_like_seasons = set(classes["season"][is_recent]) & set(classes["season"][~is_recent])
    if has_like_seasons and min(row["earlier_classes"], row["recent_classes"]) >= _FEWEST_CLASSES:
        among_students = max(classes["squares"].sum() / graded.sum(), _LEAST_VARIANCE)
        row["gpa_chance"] = _chance(_GPA, classes["gpa"], among_students, classes)
        # On this scale a share's variance is a quarter, however rare the grades are.
        angles = np.arcsin(np.sqrt((classes["share_df"] * graded + 3 / 8) / (graded + 3 / 4)))
        row["share_df_chance"] = _chance(_LOW, angles, 1 / 4, classes)
    return row


def _chance(
    measure: _Measure, values: np.ndarray, among_students: float, classes: dict[str, np.ndarray]
) -> float:
    """Of so large a step between the periods if there were none, by generalised least squares."""
    graded, is_recent = classes["graded"], classes["is_recent"]
    covariance = np.diag(1 / graded + measure.of_a_class)
    for name, share in measure.shared.items():
        covariance += share * np.equal.outer(classes[name], classes[name])
    weights = np.linalg.inv(among_students * covariance)
    design = np.column_stack([np.ones(len(values)), is_recent])
    doubts = np.linalg.inv(design.T @ weights @ design)
    fitted = doubts @ design.T @ weights @ values
    misses, freedom = values - design @ fitted, len(values) - 2 + _BORROWED
    scale = (misses @ weights @ misses + _BORROWED) / freedom
    # A step in each instructor's grades may be hidden by who taught, and then students saw none.
    recent, earlier = (np.average(values[e], weights=graded[e]) for e in (is_recent, ~is_recent))
    if (recent - earlier) * fitted[1] < fitted[1] ** 2 / 2:
        return 1.0
    return t_tails(fitted[1] / math.sqrt(scale * doubts[1, 1]), freedom)


def t_tails(t: float, freedom: int) -> float:
    """Both tails of Student's t, whose series is finite for whole degrees of freedom."""
    angle, is_odd = math.atan(abs(t) / math.sqrt(freedom)), freedom % 2
    total, term = 0.0, math.cos(angle) if is_odd else 1.0
    for k in range(1 + is_odd, freedom, 2):
        total += term
        term *= math.cos(angle) ** 2 * k / (k + 1)
    total *= math.sin(angle)
    return max(0.0, 1 - (2 / math.pi * (angle + total) if is_odd else total))


def _corrected(rows: pd.DataFrame) -> pd.DataFrame:
    """For both measures of every course of a subject. A larger course gets more of the 5%."""
    measures = (_GPA, _LOW)
    chances = rows[[f"{each.name}_chance" for each in measures]].to_numpy(float, copy=True)
    sizes = (rows["earlier_graded"] + rows["recent_graded"]).to_numpy(float)
    weights = np.outer(sizes, [each.weight for each in measures])
    for own in rows.groupby(subject_of).indices.values():
        chances[own] = holm(chances[own].ravel(), weights[own].ravel()).reshape(-1, len(measures))
    rows = rows.assign(p_value=chances.min(axis=1))
    flags = {"gpa_beyond_chance": chances[:, 0], "share_df_beyond_chance": chances[:, 1]}
    for name, chance in (flags | {"beyond_chance": rows["p_value"].to_numpy()}).items():
        rows[name] = chance <= FALSE_ALARMS
    return rows

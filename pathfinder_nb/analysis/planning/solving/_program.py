"""A planning problem as an integer program for HiGHS.

Each course has a yes-or-no variable for "taken by term t". A prerequisite is then one inequality
a term, which gives the solver much tighter bounds than variables for "taken in term t" would.
"""

from __future__ import annotations

import asyncio
import itertools
import math
import time
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import highspy
import numpy as np

from ....core._loop import checkpoint
from ...prerequisites._requirements import Course
from ._needs import Every, Given, Need, courses_in
from ._problem import Problem, Schedule

_Sum = dict[int, float]
"""The coefficient of each variable."""

_SETTLED = (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kInfeasible)
_TOLERANCE = 1e-6
_MOST_SLOWDOWN = 4


class Result(NamedTuple):
    schedule: Schedule | None
    is_proven: bool
    """No schedule is better, or else there is none at all."""


class Program:
    """The schedules of at most `length` terms."""

    def __init__(self, problem: Problem, length: int) -> None:
        self._problem, self._length = problem, length
        self._is_whole: list[bool] = []
        self._rows: list[tuple[_Sum, float]] = []
        self._levels: dict[tuple[Need, int], _Sum] = {}
        self._one = self._variable(whole=True)
        self._rows.append((_weighted((-1, self._one)), -1))
        self._by_term = {key: self._course_variables(key) for key in problem.useful}
        for key in problem.useful:
            checkpoint()
            self._require_prerequisites(key)
        self._at_most(self._one, self._level(problem.goal, length))
        self._in_use = [self._term_in_use(term) for term in range(length)]
        for earlier, later in itertools.pairwise(self._in_use):
            self._at_most(later, earlier)

    def terms(self) -> _Sum:
        return _weighted(*((1, each) for each in self._in_use))

    def units(self) -> _Sum:
        return self.costs(lambda key, _: self._problem.options[key].units)

    def costs(self, cost: Callable[[str, int], float]) -> _Sum:
        """From the cost of taking each course in each term."""
        places = itertools.product(self._by_term, range(self._length))
        return _weighted(*((cost(key, term), self._taken_in(key, term)) for key, term in places))

    def limit(self, total: _Sum, most: float) -> None:
        self._rows.append((total, most + _TOLERANCE))

    def minimise(
        self, total: _Sum, seconds: float, start: Schedule | None = None, **options: object
    ) -> Result:
        """`seconds` are of this thread's computing, so a busy machine gives the same plan."""
        if seconds <= 0:
            return Result(None, is_proven=False)
        end, highs = time.thread_time() + seconds, self._load(total)
        settings = {"time_limit": seconds * _MOST_SLOWDOWN, "mip_rel_gap": 0.0, "threads": 1}
        for name, value in (settings | options).items():
            highs.setOptionValue(name, value)
        if start is not None:
            self._start_from(highs, start)
        highs.cbMipInterrupt.subscribe(lambda event: _stop_if_due(event, end))
        highs.run()
        checkpoint()
        solution = highs.getSolution()
        schedule = self._schedule(solution.col_value) if solution.value_valid else None
        if schedule is not None and not self._problem.allows(schedule):
            return Result(None, is_proven=False)
        return Result(schedule, highs.getModelStatus() in _SETTLED)

    def _variable(self, *, whole: bool) -> _Sum:
        """From 0 to 1."""
        self._is_whole.append(whole)
        return {len(self._is_whole) - 1: 1.0}

    def _at_most(self, smaller: _Sum, larger: _Sum) -> None:
        if smaller:
            self._rows.append((_weighted((1, smaller), (-1, larger)), 0))

    def _course_variables(self, key: str) -> list[_Sum]:
        """In a term that is closed to the course, the variable of the term before serves again."""
        option, first = self._problem.options[key], self._problem.earliest[key]
        taken: _Sum = {}
        by_term = []
        for term in range(self._length):
            if term >= first and term in option.terms:
                before, taken = taken, self._variable(whole=True)
                self._at_most(before, taken)
            by_term.append(taken)
        return by_term

    def _taken_by(self, key: str, term: int) -> _Sum:
        return self._by_term[key][term] if key in self._by_term and term >= 0 else {}

    def _taken_in(self, key: str, term: int) -> _Sum:
        return _weighted((1, self._taken_by(key, term)), (-1, self._taken_by(key, term - 1)))

    def _require_prerequisites(self, key: str) -> None:
        need = self._problem.options[key].need
        # Only a course that is asked for "at the same time" stops counting in later terms.
        stays_met = all(course.concurrent != "required" for course in courses_in(need))
        for term in range(self._length):
            if taken := self._taken_in(key, term):
                trigger = self._taken_by(key, term) if stays_met else taken
                self._at_most(trigger, self._level(need, term))

    def _level(self, need: Need, term: int) -> _Sum:
        """A sum that can be above 0 only if the need is met for a course in that term."""
        if isinstance(need, Given):
            return self._one
        if isinstance(need, Course):
            if need.concurrent == "required":
                return self._taken_in(need.key, term)
            return self._taken_by(need.key, term if need.concurrent else term - 1)
        if (need, term) not in self._levels:
            level = self._levels[need, term] = self._variable(whole=False)
            parts = [self._level(part, term) for part in need.parts]
            for bound in (
                parts if isinstance(need, Every) else [_weighted(*((1, p) for p in parts))]
            ):
                self._at_most(level, bound)
        return self._levels[need, term]

    def _term_in_use(self, term: int) -> _Sum:
        """Whether the plan lasts until this term. It sets the cap on units too."""
        problem = self._problem
        in_use = self._one
        if term >= (problem.fewest_terms or 0):
            in_use = self._variable(whole=True)
            for key, by_term in self._by_term.items():
                later = _weighted((1, by_term[-1]), (-1, self._taken_by(key, term - 1)))
                self._at_most(later, in_use)
        units = ((problem.options[key].units, self._taken_in(key, term)) for key in self._by_term)
        self._at_most(_weighted(*units), _weighted((problem.max_units, in_use)))
        return in_use

    def _load(self, total: _Sum) -> Any:
        model = highspy.HighsLp()
        model.num_col_, model.num_row_ = len(self._is_whole), len(self._rows)
        model.col_cost_ = np.array([total.get(at, 0.0) for at in range(len(self._is_whole))])
        model.col_lower_ = [0.0] * len(self._is_whole)
        model.col_upper_ = [1.0] * len(self._is_whole)
        kinds = highspy.HighsVarType
        model.integrality_ = [kinds.kInteger if w else kinds.kContinuous for w in self._is_whole]
        model.row_lower_ = [-math.inf] * len(self._rows)
        model.row_upper_ = [most for _, most in self._rows]
        matrix = model.a_matrix_
        matrix.format_ = highspy.MatrixFormat.kRowwise
        matrix.start_ = [0, *itertools.accumulate(len(row) for row, _ in self._rows)]
        matrix.index_ = [at for row, _ in self._rows for at in row]
        matrix.value_ = [weight for row, _ in self._rows for weight in row.values()]
        highs = highspy.Highs()  # type: ignore[no-untyped-call]
        highs.silent()
        highs.passModel(model)
        return highs

    def _start_from(self, highs: Any, schedule: Schedule) -> None:
        values = {
            at: float(schedule.get(key, self._length) <= term)
            for key, by_term in self._by_term.items()
            for term, taken in enumerate(by_term)
            for at in taken
        }
        places = np.array(list(values), dtype=np.int32)
        highs.setSolution(len(values), places, np.array(list(values.values())))

    def _schedule(self, values: list[float]) -> Schedule:
        schedule: Schedule = {}
        for key, by_term in self._by_term.items():
            for term, taken in enumerate(by_term):
                if any(values[at] > 0.5 for at in taken):
                    schedule.setdefault(key, term)
        return schedule


def _weighted(*parts: tuple[float, _Sum]) -> _Sum:
    total: Counter[int] = Counter()
    for weight, part in parts:
        total.update({at: weight * each for at, each in part.items()})
    return {at: weight for at, weight in total.items() if weight}


def _stop_if_due(event: Any, end: float) -> None:
    if time.thread_time() > end:
        event.data_in.user_interrupt = True
    # An exception cannot pass through the solver. It is raised again once the solver has stopped.
    try:
        checkpoint()
    except asyncio.CancelledError:
        event.data_in.user_interrupt = True

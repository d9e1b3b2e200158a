"""The fewest concerns, then terms, then units, then the schedule that a student would pick."""

from __future__ import annotations

import asyncio
import functools
import itertools
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import highspy
import numpy as np

from ..core.loop import checkpoint
from ..requirements.counting import Levels, Program, Sum, holds, summed, weighted
from ..requirements.tree import Assumption, AtLeast, Course, Leaf, nodes_of
from .filling import first_schedule, spread
from .problem import FORBIDDEN, MOST_TERMS, Concern, Problem, Schedule, length_of

# A planning problem as an integer program for HiGHS.
#
# Each course has a yes-or-no variable for "taken by term t". A prerequisite is then one inequality
# a term, which gives the solver much tighter bounds than variables for "taken in term t" would.


_SETTLED = (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kInfeasible)
_TOLERANCE = 1e-6
_MOST_SLOWDOWN = 4


class Found(NamedTuple):
    schedule: Schedule | None
    is_proven: bool
    """No schedule is better, or else there is none at all."""


class Schedules(Program):
    """The schedules of at most `length` terms."""

    def __init__(self, problem: Problem, length: int) -> None:
        super().__init__()
        self._problem, self._length = problem, length
        self._levels = [
            Levels(self, functools.partial(self._in_time_for, term)) for term in range(length + 1)
        ]
        self._by_term = {key: self._course_variables(key) for key in problem.useful}
        for key in problem.useful:
            checkpoint()
            self._require_prerequisites(key)
        self.at_most(self.one, self._levels[length].of(problem.goal))
        self._in_use = [self._term_in_use(term) for term in range(length)]
        for earlier, later in itertools.pairwise(self._in_use):
            self.at_most(later, earlier)
        self.concerns = weighted(*filter(None, map(self._concern, problem.concerns)))

    def terms(self) -> Sum:
        return summed(self._in_use)

    def units(self) -> Sum:
        return self.costs(lambda key, _: self._problem.options[key].units)

    def costs(self, cost: Callable[[str, int], float]) -> Sum:
        """From the cost of taking each course in each term."""
        places = itertools.product(self._by_term, range(self._length))
        return weighted(*((cost(key, term), self._taken_in(key, term)) for key, term in places))

    def minimise(
        self, total: Sum, seconds: float, start: Schedule | None = None, **options: object
    ) -> Found:
        if seconds <= 0:
            return Found(None, is_proven=False)
        highs = self.loaded(total)
        if start is not None:
            self._start_from(highs, start)
        values, is_proven = run_for(highs, seconds, **options)
        schedule = None if values is None else self._schedule(values)
        if schedule is not None and not self._problem.allows(schedule):
            return Found(None, is_proven=False)
        return Found(schedule, is_proven)

    def _course_variables(self, key: str) -> list[Sum]:
        """In a term that is closed to the course, the variable of the term before serves again."""
        option, first = self._problem.options[key], self._problem.earliest[key]
        taken: Sum = {}
        by_term = []
        for term in range(self._length):
            if term >= first and term in option.terms:
                before, taken = taken, self.variable()
                self.at_most(before, taken)
            by_term.append(taken)
        return by_term

    def _taken_by(self, key: str, term: int) -> Sum:
        return self._by_term[key][term] if key in self._by_term and term >= 0 else {}

    def _taken_in(self, key: str, term: int) -> Sum:
        return weighted((1, self._taken_by(key, term)), (-1, self._taken_by(key, term - 1)))

    def _require_prerequisites(self, key: str) -> None:
        option = self._problem.options[key]
        # Only a course that is asked for "at the same time" stops counting in later terms.
        stays_met = len(option.needs) == 1 and all(e.concurrent != "required" for e in option.named)
        for term in range(self._length):
            if taken := self._taken_in(key, term):
                trigger = self._taken_by(key, term) if stays_met else taken
                self.at_most(trigger, self._levels[term].of(option.need_in(term)))

    def _concern(self, concern: Concern) -> tuple[float, Sum] | None:
        """Its cost, with a sum that is 1 if it arises. None if it cannot, or must not."""
        groups = [[key for key in sorted(each) if key in self._by_term] for each in concern.groups]
        if not all(groups):
            return None
        arises = {} if concern.cost == FORBIDDEN else self.variable(whole=False)
        terms = [self._length - 1] if concern.timing == "any" else range(self._length)
        first_is = self._taken_by if concern.timing == "any" else self._taken_in
        other_is = self._taken_in if concern.timing == "beside" else self._taken_by
        for (first, *others), term in itertools.product(itertools.product(*groups), terms):
            taken = [first_is(first, term), *(other_is(each, term) for each in others)]
            if all(taken):
                self.limit(weighted(*((1, each) for each in taken), (-1, arises)), len(others))
        return (concern.cost, arises) if arises else None

    def unevenness(self, units: float) -> Sum:
        """The units by which terms are over their fair share. The heaviest counts twice."""
        problem, cap = self._problem, self._problem.max_units
        named = [key for key in self._by_term if not problem.options[key].is_open]
        loads = {term: load for term in range(self._length) if (load := self._load(term, named))}
        share = units / max(1, len(loads.keys() - problem.summers))
        excesses = [heaviest := self.variable(whole=False)]
        for term, load in loads.items():
            excesses.append(excess := self.variable(whole=False))
            self.limit(weighted((1, load), (-cap, excess)), 0 if term in problem.summers else share)
            self.at_most(excess, heaviest)
        return weighted(*((cap, each) for each in excesses))

    def _load(self, term: int, keys: Iterable[str]) -> Sum:
        options = self._problem.options
        return weighted(*((options[key].units, self._taken_in(key, term)) for key in keys))

    def _in_time_for(self, term: int, leaf: Leaf) -> Sum:
        """A sum that is above 0 only if the leaf is met for a course in that term."""
        if not isinstance(leaf, Course):
            return self.one if isinstance(leaf, Assumption) else {}
        if leaf.concurrent == "required":
            return self._taken_in(leaf.key, term)
        return self._taken_by(leaf.key, term if leaf.concurrent else term - 1)

    def _term_in_use(self, term: int) -> Sum:
        """Whether the plan lasts until this term. It sets the cap on units too."""
        problem = self._problem
        in_use = self.one
        if term >= (problem.fewest_terms or 0):
            in_use = self.variable()
            for key, by_term in self._by_term.items():
                later = weighted((1, by_term[-1]), (-1, self._taken_by(key, term - 1)))
                self.at_most(later, in_use)
        if term < problem.capped_terms:
            self.at_most(self._load(term, self._by_term), weighted((problem.max_units, in_use)))
        return in_use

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


def run_for(highs: Any, seconds: float, **options: object) -> tuple[list[float] | None, bool]:
    """The best values found, and whether that is proven.

    `seconds` are of this thread's computing, so a busy machine gives the same plan.
    """
    end = time.thread_time() + seconds
    for name, value in {"time_limit": seconds * _MOST_SLOWDOWN, **options}.items():
        highs.setOptionValue(name, value)
    highs.cbMipInterrupt.subscribe(lambda event: _stop_if_due(event, end))
    highs.run()
    checkpoint()
    solution = highs.getSolution()
    return solution.col_value if solution.value_valid else None, highs.getModelStatus() in _SETTLED


def _stop_if_due(event: Any, end: float) -> None:
    if time.thread_time() > end:
        event.data_in.user_interrupt = True
    # An exception cannot pass through the solver. It is raised again once the solver has stopped.
    try:
        checkpoint()
    except asyncio.CancelledError:
        event.data_in.user_interrupt = True


# The search.

TIME_LIMIT_SECONDS = 5.0
"""CPU time for the fewest terms and the fewest units together."""

_SHARE_FOR_COURSES = 0.3
_SHARE_FOR_TERMS = 0.8
"""The rest is kept back for the units."""
_TERMS_TO_SPARE = 4
_TERMS_OF_A_FULL_TIME_DEGREE = 12

# The last stage only chooses among equally short plans, so it need not be exact.
_TIDYING_SECONDS = 0.5
_TIDYING_NODES = 50
_COST_OF_AN_UNEVEN_UNIT = 3
_COST_OF_MOVING = 40
_COST_OF_DOUBT = 200
_COST_OF_CONDITION = 100
_COST_OF_COURSE = 10


class Solution(NamedTuple):
    schedule: Schedule | None
    has_fewest_terms: bool
    """Proven. With no schedule, it is proven that there is none."""
    has_fewest_units: bool = False


class Deadline:
    """One for all the searches of a plan, which run in one thread."""

    def __init__(self) -> None:
        self._end = time.thread_time() + TIME_LIMIT_SECONDS

    @property
    def seconds_left(self) -> float:
        return self._end - time.thread_time()


def search(problem: Problem, deadline: Deadline) -> Solution:
    if problem.fewest_terms is None:
        return Solution(None, has_fewest_terms=True)
    schedule, has_fewest_terms = _shortest(problem, problem.fewest_terms, deadline)
    if schedule is None:
        return Solution(None, has_fewest_terms)
    if not schedule or _is_plainly_best(problem, schedule):
        return Solution(schedule, has_fewest_terms, has_fewest_units=True)
    program = Schedules(problem, max(length_of(schedule), problem.span))
    program.limit(program.concerns, problem.cost_of(schedule) + _TOLERANCE)
    lightest, has_fewest_units = schedule, _has_no_choice(problem)
    if not has_fewest_units:
        found = program.minimise(program.units(), deadline.seconds_left, schedule)
        lightest = min(schedule, found.schedule or schedule, key=problem.units_of)
        has_fewest_units = found.is_proven
    program.limit(program.units(), problem.units_of(lightest) + _TOLERANCE)
    tidiest = _tidiest(problem, program, lightest)
    return Solution(tidiest, has_fewest_terms, has_fewest_units)


def _shortest(problem: Problem, bound: int, deadline: Deadline) -> Found:
    """Of the schedules that raise the fewest concerns."""
    first = first_schedule(problem)
    if first is None and pins_cannot_be_kept(problem, deadline):
        return Found(None, is_proven=True)
    is_soundest = first is not None and _has_fewest_concerns(problem, first)
    is_crowded = first is None or length_of(first) > min(bound, _TERMS_OF_A_FULL_TIME_DEGREE)
    if not is_soundest and is_crowded and (sound := _of_sound_courses(problem, bound, deadline)):
        first, is_soundest = sound, True
    if first is not None and is_soundest:
        return shortened(problem, first, deadline)
    # A short horizon is quick to search, and nearly always enough.
    near = min(max(bound, length_of(first or {})) + _TERMS_TO_SPARE, MOST_TERMS)
    for length in sorted({near, max(near, problem.most_terms)}):
        program = Schedules(problem, length)
        total = weighted((MOST_TERMS, program.concerns), (1, program.terms()))
        found = program.minimise(total, deadline.seconds_left * _SHARE_FOR_TERMS, first)
        if found.schedule is not None:
            return found
        if not found.is_proven:
            break
    return Found(first, found.is_proven)


def pins_cannot_be_kept(problem: Problem, deadline: Deadline) -> bool:
    """Proven. Only the terms up to the last pin matter, so this search is a small one."""
    if not problem.pins:
        return False
    program = Schedules(problem.only_for(problem.pins), length_of(problem.pins))
    found = program.minimise({}, deadline.seconds_left * _SHARE_FOR_COURSES)
    return found.schedule is None and found.is_proven


def shortened(problem: Problem, schedule: Schedule, deadline: Deadline) -> Found:
    return _shortened(problem, schedule, deadline.seconds_left * _SHARE_FOR_TERMS)


def _shortened(problem: Problem, schedule: Schedule, seconds: float) -> Found:
    """With no more concerns than it has."""
    if length_of(schedule) <= (problem.fewest_terms or 0):
        return Found(schedule, is_proven=True)
    program = Schedules(problem, length_of(schedule) - 1)
    program.limit(program.concerns, problem.cost_of(schedule) + _TOLERANCE)
    found = program.minimise(program.terms(), seconds)
    return Found(found.schedule or schedule, found.is_proven)


def _of_sound_courses(problem: Problem, bound: int, deadline: Deadline) -> Schedule | None:
    """The cap makes a search slow, so this picks courses with none after the last pin."""
    fitting = {key: problem.options[key] for key in problem.useful}
    roomy = replace(problem, options=fitting, capped_terms=length_of(problem.pins))
    program = Schedules(roomy, min(roomy.capped_terms + bound + _TERMS_TO_SPARE, MOST_TERMS))
    total = weighted((problem.units_of(fitting) + 1, program.concerns), (1, program.units()))
    picked = program.minimise(total, deadline.seconds_left * _SHARE_FOR_COURSES).schedule
    if not picked:
        return None
    narrow = replace(problem, options={key: fitting[key] for key in picked})
    filled = spread(narrow, picked)
    if not filled or problem.cost_of(filled) > problem.cost_of(picked):
        return None
    return _shortened(narrow, filled, deadline.seconds_left * _SHARE_FOR_COURSES).schedule


def _has_fewest_concerns(problem: Problem, schedule: Schedule) -> bool:
    raised = [each for each in problem.concerns if each.courses_in(schedule)]
    if not raised:
        return True
    return _has_no_choice(problem) and all(each.timing == "any" for each in raised)


def _has_no_choice(problem: Problem) -> bool:
    """Whether every course that could help is needed, so that all schedules have the same units."""
    options = [problem.options[key] for key in problem.useful]
    needs = [problem.goal, *(need for option in options for _, need in option.needs)]
    counts = (node for need in needs for node in nodes_of(need) if isinstance(node, AtLeast))
    return all(node.is_all for node in counts) and all(len(each.needs) == 1 for each in options)


def _is_plainly_best(problem: Problem, schedule: Schedule) -> bool:
    is_early = all(term == problem.earliest[key] for key, term in schedule.items())
    is_even = length_of(schedule) == 1 or len(set(schedule.values())) == len(schedule)
    return is_early and is_even and not problem.before and _has_no_choice(problem)


def _tidiest(problem: Problem, program: Schedules, schedule: Schedule) -> Schedule:
    """Few changes, sure courses, even loads, early terms, and the alternatives named first."""
    fixed_costs: dict[str, float] = {}
    for place, key in enumerate(problem.useful):
        option = problem.options[key]
        fixed_costs[key] = _COST_OF_COURSE + place / len(problem.useful)
        if option.is_doubtful:
            fixed_costs[key] += _COST_OF_DOUBT
        if not holds(option.need_in(), lambda _: True, guessing=False):
            fixed_costs[key] += _COST_OF_CONDITION

    def cost(key: str, term: int) -> float:
        has_moved = problem.before and problem.before.get(key) != term
        delay = abs(term - problem.options[key].best_term) * problem.options[key].haste
        return fixed_costs[key] + delay + (_COST_OF_MOVING if has_moved else 0)

    named = (key for key in schedule if not problem.options[key].is_open)
    unevenness = program.unevenness(problem.units_of(named))
    total = weighted((1, program.costs(cost)), (_COST_OF_AN_UNEVEN_UNIT, unevenness))
    found = program.minimise(total, _TIDYING_SECONDS, schedule, mip_max_nodes=_TIDYING_NODES)
    return found.schedule or schedule

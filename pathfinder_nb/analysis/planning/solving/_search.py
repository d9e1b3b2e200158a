"""The fewest terms, then the fewest units, then the schedule that a student would pick."""

from __future__ import annotations

import time
from typing import NamedTuple

from ._greedy import first_schedule
from ._needs import OneOf, holds, parts_of
from ._problem import MOST_TERMS, Problem, Schedule, length_of
from ._program import Program, Result

TIME_LIMIT_SECONDS = 5.0

# The last stage only chooses among equally short plans, so it need not be exact.
_TIDYING_SECONDS = 0.5
_TIDYING_NODES = 50
_COST_OF_MOVING = 30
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
    program = Program(problem, length_of(schedule))
    lightest, has_fewest_units = schedule, _has_no_choice(problem)
    if not has_fewest_units:
        found = program.minimise(program.units(), deadline.seconds_left, schedule)
        lightest = min(schedule, found.schedule or schedule, key=problem.units_of)
        has_fewest_units = found.is_proven
    program.limit(program.units(), problem.units_of(lightest))
    tidiest = _tidiest(problem, program, lightest)
    return Solution(tidiest, has_fewest_terms, has_fewest_units)


def _shortest(problem: Problem, bound: int, deadline: Deadline) -> Result:
    first = first_schedule(problem)
    if first is not None and length_of(first) == bound:
        return Result(first, is_proven=True)
    if first is not None:
        lengths = [length_of(first) - 1]
    else:
        # A short horizon is quick to search, and nearly always enough.
        lengths = sorted({min(bound + 6, MOST_TERMS), MOST_TERMS})
    for length in lengths:
        program = Program(problem, length)
        # Time is kept back for the units.
        found = program.minimise(program.terms(), deadline.seconds_left * 0.8)
        if found.schedule is not None:
            return found
    return Result(first, found.is_proven)


def _has_no_choice(problem: Problem) -> bool:
    """Whether every course that could help is needed, so that all schedules have the same units."""
    needs = [problem.goal, *(problem.options[key].need for key in problem.useful)]
    return not any(isinstance(part, OneOf) for need in needs for part in parts_of(need))


def _is_plainly_best(problem: Problem, schedule: Schedule) -> bool:
    is_early = all(term == problem.earliest[key] for key, term in schedule.items())
    return is_early and not problem.before and _has_no_choice(problem)


def _tidiest(problem: Problem, program: Program, schedule: Schedule) -> Schedule:
    """Few changes, sure courses, early terms, and the alternatives that are named first."""
    fixed_costs: dict[str, float] = {}
    for place, key in enumerate(problem.useful):
        option = problem.options[key]
        fixed_costs[key] = _COST_OF_COURSE + place / len(problem.useful)
        if option.is_doubtful:
            fixed_costs[key] += _COST_OF_DOUBT
        if not holds(option.need, lambda _: True, guessing=False):
            fixed_costs[key] += _COST_OF_CONDITION

    def cost(key: str, term: int) -> float:
        has_moved = problem.before and problem.before.get(key) != term
        return fixed_costs[key] + term + (_COST_OF_MOVING if has_moved else 0)

    found = program.minimise(
        program.costs(cost), _TIDYING_SECONDS, schedule, mip_max_nodes=_TIDYING_NODES
    )
    return found.schedule or schedule

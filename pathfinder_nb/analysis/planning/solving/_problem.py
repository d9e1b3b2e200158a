"""A planning problem in bare terms: terms are numbers from 0, and courses are keys."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from ....core._loop import checkpoint
from ...prerequisites._requirements import Course
from ._needs import Need, Way, best_way, courses_in, holds, without_guesses

MOST_TERMS = 60

Schedule = dict[str, int]
"""The term of each course."""


@dataclass(frozen=True)
class Option:
    """A course that could be planned."""

    units: float
    need: Need
    terms: frozenset[int]
    """Those in which it may be taken."""
    is_doubtful: bool = False
    """It may not run, or may not be open to this student, so an alternative is better."""


@dataclass(frozen=True, eq=False)
class Problem:
    goal: Need
    options: Mapping[str, Option]
    max_units: float
    before: Mapping[str, int] = field(default_factory=dict)
    """An earlier schedule. Other things being equal, its courses stay where they were."""

    @functools.cached_property
    def earliest(self) -> Schedule:
        """The first term for each course, with no cap on a term. The impossible are left out."""
        earliest: Schedule = {}
        waiting = {key for key, each in self.options.items() if each.units <= self.max_units}
        for term in range(MOST_TERMS):
            checkpoint()
            ready = {key for key in waiting if term in self.options[key].terms}
            # Courses that ask for each other in one term stand or fall together.
            while unready := {key for key in ready if not self._can_start(key, earliest, ready)}:
                ready -= unready
            earliest |= dict.fromkeys(sorted(ready), term)
            waiting -= ready
        return earliest

    def _can_start(self, key: str, done: Schedule, alongside: set[str]) -> bool:
        def has(course: Course) -> bool:
            return course.key in done or (bool(course.concurrent) and course.key in alongside)

        return holds(self.options[key].need, has)

    @functools.cached_property
    def fewest_terms(self) -> int | None:
        """A bound that the cap can only raise. None if the goal is out of reach."""
        lengths = range(MOST_TERMS + 1)
        return next((n for n in lengths if holds(self.goal, taken_for(self.earliest, n))), None)

    def units_of(self, schedule: Schedule) -> float:
        return sum(self.options[key].units for key in schedule)

    def allows(self, schedule: Schedule) -> bool:
        loads: dict[int, float] = {}
        for key, term in schedule.items():
            option = self.options[key]
            loads[term] = loads.get(term, 0) + option.units
            if term not in option.terms or not holds(option.need, taken_for(schedule, term)):
                return False
        within_cap = all(load <= self.max_units for load in loads.values())
        return within_cap and holds(self.goal, taken_for(schedule, MOST_TERMS))

    def way_to(self, need: Need, schedule: Schedule, term: int = MOST_TERMS) -> Way:
        """How a schedule meets a need, with as few guesses as it can."""
        way = best_way(need, taken_for(schedule, term), _guesses_then_size)
        if way is None:
            raise RuntimeError("The schedule does not meet its own problem.")
        return way

    def without_guesses(self) -> Problem:
        def is_sure(course: Course) -> bool:
            return course.key in self.earliest and not self.options[course.key].is_doubtful

        options = {
            key: replace(option, need=without_guesses(option.need, is_sure))
            for key, option in self.options.items()
        }
        return replace(self, goal=without_guesses(self.goal, is_sure), options=options)

    @functools.cached_property
    def useful(self) -> list[str]:
        """The courses that could bring the goal nearer, in the order in which they are named."""
        found: dict[str, None] = {}
        needs = [self.goal]
        for need in needs:
            for course in courses_in(need):
                if course.key in self.earliest and course.key not in found:
                    found[course.key] = None
                    needs.append(self.options[course.key].need)
        return list(found)


def taken_for(schedule: Schedule, term: int) -> Callable[[Course], bool]:
    """Whether a prerequisite is scheduled in time for a course in `term`."""

    def is_in_time(course: Course) -> bool:
        when = schedule.get(course.key)
        if when is None:
            return False
        if course.concurrent == "required":
            return when == term
        return when <= term if course.concurrent else when < term

    return is_in_time


def length_of(schedule: Schedule) -> int:
    return max(schedule.values(), default=-1) + 1


def _guesses_then_size(way: Way) -> float:
    return sum(given.is_guess for given in way.given) + len(way.given + way.courses) / 1_000

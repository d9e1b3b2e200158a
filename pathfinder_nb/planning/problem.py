"""A plan to find, as the solver sees it.

Here terms are numbers from 0, courses are keys, and a need is what a record leaves of a tree.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from ..core.loop import checkpoint
from ..requirements.counting import Way, best_way, holds, surest
from ..requirements.tree import Assumption, Course, Requirement, all_of, courses_in

MOST_TERMS = 60
FORBIDDEN = math.inf
_TERMS_A_YEAR = 3

Schedule = dict[str, int]
"""The term of each course."""
Timing = Literal["any", "after", "beside"]


@dataclass(frozen=True)
class Option:
    """A course that could be planned."""

    units: float
    needs: tuple[tuple[int, Requirement], ...]
    """Each with the term from which it holds. Class standing or a new version may change it."""
    terms: frozenset[int]
    """Those in which it may be taken."""
    is_doubtful: bool = False
    """It may not run, so an alternative that is as short is better."""
    haste: float = 1
    """How much it matters that it comes in `best_term`, or soon after."""
    best_term: int = 0
    is_open: bool = False
    """It only keeps room for an elective, which goes wherever the other courses leave some."""

    def need_in(self, term: int = MOST_TERMS) -> Requirement:
        return next(need for first, need in reversed(self.needs) if first <= term)

    @functools.cached_property
    def named(self) -> list[Course]:
        return [course for _, need in self.needs for course in courses_in(need)]


class Concern(NamedTuple):
    """It arises if a plan has a course of each group."""

    groups: tuple[frozenset[str], ...]
    cost: float
    timing: Timing = "any"
    """Where the first group's course stands to the others. `after` covers the same term too."""
    words: str = ""

    def courses_in(self, schedule: Schedule) -> tuple[str, ...]:
        """Those that bring it about, if any do."""
        for first, *others in itertools.product(
            *(sorted(schedule.keys() & g) for g in self.groups)
        ):
            gaps = [schedule[first] - schedule[each] for each in others]
            if self.timing == "any" or all(
                g >= 0 if self.timing == "after" else g == 0 for g in gaps
            ):
                return (first, *others)
        return ()


@dataclass(frozen=True, eq=False)
class Problem:
    goal: Requirement
    options: Mapping[str, Option]
    max_units: float
    before: Mapping[str, int] = field(default_factory=dict)
    """An earlier schedule. Other things being equal, its courses stay where they were."""
    summers: frozenset[int] = frozenset()
    """Terms that are better left free."""
    pins: Schedule = field(default_factory=dict)
    """The courses of the goal that the student has given a term."""
    concerns: tuple[Concern, ...] = ()
    capped_terms: int = MOST_TERMS
    """After this many terms there is no cap. That is quick to search, though it is no plan yet."""
    span: int = 0
    """The terms that the plan lasts anyway, over which its courses may as well be spread."""

    @functools.cached_property
    def earliest(self) -> Schedule:
        """The first term for each course, with no cap on a term. The impossible are left out."""
        earliest: Schedule = {}
        waiting = self._within_reach()
        for term in range(MOST_TERMS):
            checkpoint()
            ready = {key for key in waiting if term in self.options[key].terms}
            # Courses that ask for each other in one term stand or fall together.
            while unready := {k for k in ready if not self._can_start(k, term, earliest, ready)}:
                ready -= unready
            earliest |= dict.fromkeys(sorted(ready), term)
            waiting -= ready
            if not waiting:
                break
        return earliest

    def _within_reach(self) -> set[str]:
        """Less the courses that no order of terms could help, so that none is waited for."""
        kept = set(filter(self._fits_a_term, self.options))

        def is_lost(key: str) -> bool:
            needs = self.options[key].needs
            return not any(holds(need, lambda course: course.key in kept) for _, need in needs)

        while lost := set(filter(is_lost, kept)):
            kept -= lost
        return kept

    def _fits_a_term(self, key: str) -> bool:
        group = self.in_one_term(key)
        return self.units_of(group) <= self.max_units and bool(self.terms_for(group))

    def terms_for(self, keys: Iterable[str]) -> frozenset[int]:
        """Those that are open to all of these courses."""
        return frozenset.intersection(*(self.options[key].terms for key in keys))

    def in_one_term(self, key: str) -> list[str]:
        """The course, then those that it must have in the same term."""
        group = [key]
        for member in group:
            for partner, timing in self._partners(member).items():
                is_tied = timing == "required" or member in self._partners(partner)
                if is_tied and partner not in group:
                    group.append(partner)
        return group

    def _partners(self, key: str) -> dict[str, str]:
        """The concurrent courses for which it has no alternative, each with its timing."""
        option = self.options[key]

        def can_do_without(partner: Course) -> bool:
            def has(course: Course) -> bool:
                is_other = (course.key, course.concurrent) != (partner.key, partner.concurrent)
                return is_other and course.key in self.options

            return any(holds(need, has) for _, need in option.needs)

        return {
            each.key: each.concurrent
            for each in option.named
            if each.concurrent and each.key in self.options and not can_do_without(each)
        }

    def _can_start(self, key: str, term: int, done: Schedule, alongside: set[str]) -> bool:
        def has(course: Course) -> bool:
            return course.key in done or (bool(course.concurrent) and course.key in alongside)

        return holds(self.options[key].need_in(term), has)

    @functools.cached_property
    def fewest_terms(self) -> int | None:
        """A bound that the cap can only raise. None if the goal is out of reach."""
        lengths = sorted({max(self.span, term + 1) for term in (-1, *self.earliest.values())})
        return next((n for n in lengths if holds(self.goal, taken_for(self.earliest, n))), None)

    @functools.cached_property
    def most_terms(self) -> int:
        """If any schedule exists, one is this short: once rules settle, an empty year can go."""
        options = [self.options[key] for key in self.useful]
        changes = [first for option in options for first, _ in option.needs]
        for option, term in itertools.product(options, range(MOST_TERMS - _TERMS_A_YEAR)):
            if (term in option.terms) != (term + _TERMS_A_YEAR in option.terms):
                changes.append(term + 1)
        return min(max(changes, default=0) + _TERMS_A_YEAR * len(options), MOST_TERMS)

    def units_of(self, keys: Iterable[str]) -> float:
        return sum(self.options[key].units for key in keys)

    def only_for(self, keys: Collection[str]) -> Problem:
        """With these courses as the whole goal."""
        pins = {key: term for key, term in self.pins.items() if key in keys}
        return replace(self, goal=all_of(map(Course, keys)), pins=pins)

    def cost_of(self, schedule: Schedule) -> float:
        """Of the concerns that it raises."""
        return sum(each.cost for each in self.concerns if each.courses_in(schedule))

    def allows(self, schedule: Schedule) -> bool:
        loads: dict[int, float] = {}
        for key, term in schedule.items():
            loads[term] = loads.get(term, 0) + self.options[key].units
            if not self.is_ready(key, schedule):
                return False
        if self.cost_of(schedule) == FORBIDDEN:
            return False
        if any(load > self.max_units and t < self.capped_terms for t, load in loads.items()):
            return False
        return holds(self.goal, taken_for(schedule, MOST_TERMS))

    def is_ready(self, key: str, schedule: Schedule) -> bool:
        """Whether a course's term is open to it, and its prerequisites come in time."""
        option, term = self.options[key], schedule[key]
        return term in option.terms and holds(option.need_in(term), taken_for(schedule, term))

    def way_to(self, need: Requirement, schedule: Schedule, term: int = MOST_TERMS) -> Way:
        """How a schedule meets a need, with as few guesses as it can."""
        way = best_way(need, taken_for(schedule, term), _guesses_then_size)
        if way is None:
            raise RuntimeError("The schedule does not meet its own problem.")
        return way

    def without_guesses(self, cost_of: Callable[[Assumption], float]) -> Problem:
        """A course that cannot do without a condition is itself a concern."""

        def is_sure(course: Course) -> bool:
            return course.key in self.earliest

        options, concerns = {}, list(self.concerns)
        for key in self.earliest:
            option = self.options[key]
            needs = tuple((term, surest(need, is_sure)) for term, need in option.needs)
            options[key] = replace(option, needs=needs)
            way = best_way(needs[-1][1], is_sure, _guesses_then_size) or Way()
            if cost := max((cost_of(e) for e in way.assumptions if e.is_guess), default=0):
                concerns.append(Concern((frozenset([key]),), cost))
        goal = surest(self.goal, is_sure)
        return replace(self, goal=goal, options=options, concerns=tuple(concerns))

    @functools.cached_property
    def useful(self) -> list[str]:
        """The courses that could bring the goal nearer, in the order in which they are named."""
        found: dict[str, None] = {}
        named = courses_in(self.goal)
        for course in named:
            if course.key in self.earliest and course.key not in found:
                found[course.key] = None
                named += self.options[course.key].named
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
    return (
        sum(each.is_guess for each in way.assumptions) + len(way.assumptions + way.courses) / 1_000
    )

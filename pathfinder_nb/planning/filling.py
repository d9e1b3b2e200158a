"""Fills each term in turn: a good schedule at once, for the solver to beat or to fall back on."""

from __future__ import annotations

import itertools

from ..core.loop import checkpoint
from ..requirements.counting import Way, best_way
from ..requirements.tree import Course, Requirement
from .problem import MOST_TERMS, Problem, Schedule, length_of

_Links = dict[str, tuple[Course, ...]]
"""The chosen courses, each with the prerequisites chosen for it."""


def first_schedule(problem: Problem) -> Schedule | None:
    """None does not prove that there is no schedule."""
    return _best_filling(problem, _choose(problem), {})


def spread(problem: Problem, crowded: Schedule) -> Schedule | None:
    """Brings a schedule within the cap, in the same order. Up to its last pin, it is already."""
    links = {
        key: problem.way_to(problem.options[key].need_in(term), crowded, term).courses
        for key, term in crowded.items()
    }
    for concern in problem.concerns:
        if concern.timing != "any":
            keys = sorted(crowded.keys() & set().union(*concern.groups))
            for earlier, later in itertools.permutations(keys, 2):
                if crowded[earlier] < crowded[later]:
                    links[later] += (Course(earlier),)
    settled = {key: term for key, term in crowded.items() if term < length_of(problem.pins)}
    return _best_filling(problem, links, settled)


def _best_filling(problem: Problem, links: _Links, settled: Schedule) -> Schedule | None:
    height = _heights(links)
    schedules = [
        _fill(problem, links, sorted(links, key=urgency), settled)
        for urgency in (
            lambda key: (len(problem.options[key].terms) > 1, -height[key]),
            lambda key: (len(problem.options[key].terms), -problem.options[key].units),
        )
    ]
    valid = [each for each in schedules if problem.allows(each)]
    return min(valid, key=length_of, default=None)


def _choose(problem: Problem) -> _Links:
    """Of alternatives, those that can be had soonest."""
    earliest = problem.earliest
    links: _Links = {}

    def cost(way: Way) -> float:
        return sum(problem.options[c.key].units for c in way.courses if c.key not in links)

    def choose(need: Requirement, term: int) -> tuple[Course, ...]:
        def has(course: Course) -> bool:
            when = earliest.get(course.key, MOST_TERMS + 1)
            return when <= term if course.concurrent else when < term

        return (best_way(need, has, cost) or Way()).courses

    wanted = list(choose(problem.goal, problem.fewest_terms or 0))
    for course in wanted:
        if course.key not in links:
            term = earliest[course.key]
            links[course.key] = choose(problem.options[course.key].need_in(term), term)
            wanted += links[course.key]
    return links


def _heights(links: _Links) -> dict[str, int]:
    """How many terms must follow each course."""
    height = dict.fromkeys(links, 0)
    for _ in range(MOST_TERMS):
        before = dict(height)
        for key, needed in links.items():
            for course in needed:
                above = height[key] if course.concurrent else height[key] + 1
                height[course.key] = max(height[course.key], above)
        if height == before:
            break
    return height


def _fill(problem: Problem, links: _Links, order: list[str], settled: Schedule) -> Schedule:
    partners: dict[str, set[str]] = {key: set() for key in links}
    for key, needed in links.items():
        for course in needed:
            if course.concurrent:
                partners[key].add(course.key)
            if course.concurrent == "required":
                partners[course.key].add(key)

    schedule = dict(settled)

    def fits(group: list[str], term: int) -> bool:
        before = (c.key for member in group for c in links[member] if not c.concurrent)
        if not all(schedule.get(each, term) < term for each in before):
            return False
        fuller = schedule | dict.fromkeys(group, term)
        return all(problem.is_ready(member, fuller) for member in group)

    for term in range(MOST_TERMS):
        checkpoint()
        if len(schedule) == len(order):
            break
        room = problem.max_units - problem.units_of(k for k in settled if settled[k] == term)
        for key in [each for each in order if each not in schedule]:
            group = [] if key in schedule else [key]
            for member in group:
                group += sorted(partners[member].difference(schedule, group))
            units = problem.units_of(group)
            if units <= room and fits(group, term):
                schedule |= dict.fromkeys(group, term)
                room -= units
    return schedule

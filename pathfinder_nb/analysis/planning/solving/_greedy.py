"""A good schedule at once, so that the solver has one to beat and one to fall back on."""

from __future__ import annotations

from ....core._loop import checkpoint
from ...prerequisites._requirements import Course
from ._needs import Need, Way, best_way
from ._problem import MOST_TERMS, Problem, Schedule

_Links = dict[str, tuple[Course, ...]]
"""The chosen courses, each with the prerequisites chosen for it."""


def first_schedule(problem: Problem) -> Schedule | None:
    """Fills each term in turn. None does not prove that there is no schedule."""
    links = _choose(problem)
    height = _heights(links)
    schedules = [
        _fill(problem, links, sorted(links, key=urgency))
        for urgency in (
            lambda key: (len(problem.options[key].terms) > 1, -height[key]),
            lambda key: (len(problem.options[key].terms), -problem.options[key].units),
        )
    ]
    valid = [each for each in schedules if problem.allows(each)]
    return min(valid, key=lambda each: max(each.values(), default=0), default=None)


def _choose(problem: Problem) -> _Links:
    """Of alternatives, those that can be had soonest."""
    earliest = problem.earliest
    links: _Links = {}

    def cost(way: Way) -> float:
        return sum(problem.options[c.key].units for c in way.courses if c.key not in links)

    def choose(need: Need, term: int) -> tuple[Course, ...]:
        def has(course: Course) -> bool:
            when = earliest.get(course.key, MOST_TERMS + 1)
            return when <= term if course.concurrent else when < term

        return (best_way(need, has, cost) or Way()).courses

    wanted = list(choose(problem.goal, problem.fewest_terms or 0))
    for course in wanted:
        if course.key not in links:
            links[course.key] = choose(problem.options[course.key].need, earliest[course.key])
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


def _fill(problem: Problem, links: _Links, order: list[str]) -> Schedule:
    partners: dict[str, set[str]] = {key: set() for key in links}
    for key, needed in links.items():
        for course in needed:
            if course.concurrent:
                partners[key].add(course.key)
            if course.concurrent == "required":
                partners[course.key].add(key)

    schedule: Schedule = {}

    def is_ready(key: str, term: int) -> bool:
        before = (course.key for course in links[key] if not course.concurrent)
        return term in problem.options[key].terms and all(
            schedule.get(each, term) < term for each in before
        )

    for term in range(MOST_TERMS):
        checkpoint()
        room = problem.max_units
        for key in [each for each in order if each not in schedule]:
            group = [] if key in schedule else [key]
            for member in group:
                group += sorted(partners[member].difference(schedule, group))
            units = sum(problem.options[member].units for member in group)
            if units <= room and all(is_ready(member, term) for member in group):
                schedule |= dict.fromkeys(group, term)
                room -= units
    return schedule

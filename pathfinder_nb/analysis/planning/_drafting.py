"""Solves a request, with its what-ifs, and keeps why each course is where it is."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from ...core._errors import InvalidArgumentError
from ...core.text._language import say
from ...core.text._terms import Term
from ..prerequisites._requirements import Course
from ._blockers import no_plan
from ._setting import Setting
from .solving._needs import Way
from .solving._problem import Problem, Schedule, length_of
from .solving._search import Deadline, Solution, search


@dataclass(frozen=True)
class Step:
    course: str
    term: Term
    units: float
    way: Way
    """How its own prerequisites are met."""
    soonest: Term
    """Its term if there were no cap on units."""
    after: str | None
    """The prerequisite that keeps it from being sooner."""
    waits_for: Literal["season", "pin"] | None
    is_failed: bool = False

    @property
    def links(self) -> list[Course]:
        """Its prerequisites that are in the plan."""
        settled = (given.course for given in self.way.given if given.kind == "planned")
        return [*self.way.courses, *filter(None, settled)]


@dataclass(frozen=True)
class Draft:
    steps: tuple[Step, ...]
    goal: Way
    calendar: tuple[Term, ...]
    """From the first term to the last, empty ones too."""
    has_fewest_terms: bool
    has_fewest_units: bool
    cautious: Draft | None = None
    """The plan that guesses less, if this one is shorter or lighter for its guesses."""

    @property
    def length(self) -> int:
        """In terms. A wait counts, but a summer that is left free does not."""
        used = {step.term for step in self.steps}
        return sum(term in used or term.season != "summer" for term in self.calendar)

    @property
    def units(self) -> float:
        return sum(step.units for step in self.steps)

    @property
    def terms(self) -> dict[str, Term]:
        """Of a course that is taken twice, the second."""
        return {step.course: step.term for step in self.steps}

    def chain(self) -> list[Step]:
        """The courses that follow one another for longest, first to last."""
        if not self.steps:
            return []
        chain = [max(self.steps, key=lambda step: (step.soonest, step.term, bool(step.after)))]
        while True:
            last = chain[-1]
            # A repeat that waits for nothing else waits for the failed attempt.
            wanted = last.after or last.course
            earlier = [s for s in self.steps if s.course == wanted and s.term <= last.term]
            earlier = [step for step in earlier if step not in chain]
            if not earlier:
                return chain[::-1]
            chain.append(earlier[-1])


def draft(setting: Setting, deadline: Deadline, before: Draft | None = None) -> Draft:
    """A failed course leaves the plan as it was until that term, and the rest is planned anew."""
    student = setting.student
    current = _solved(setting, deadline, before)
    failing = [key for key in setting.request.what_if.fails if key not in student.failed]
    while failing:
        terms = current.terms
        if not (in_plan := [key for key in failing if key in terms]):
            raise InvalidArgumentError(
                say(
                    f"{failing[0]} is neither on the record nor in the plan: it cannot be failed.",
                    f"{failing[0]} 既不在成绩记录中，也不在计划中，因此谈不上不及格。",
                )
            )
        term = min(terms[key] for key in in_plan)
        failed = {key for key in in_plan if terms[key] == term}
        failing = [key for key in failing if key not in failed]
        kept = tuple(
            replace(step, is_failed=True) if step.course in failed and step.term == term else step
            for step in current.steps
            if step.term <= term
        )
        passed = frozenset(step.course for step in kept if not step.is_failed)
        later = replace(setting, student=replace(student, planned=passed), after=term)
        current = _joined(kept, _solved(later, deadline, current), current)
    return current


def _joined(kept: tuple[Step, ...], rest: Draft, first: Draft) -> Draft:
    settled = tuple(term for term in first.calendar if term <= kept[-1].term)
    return Draft(
        kept + rest.steps,
        rest.goal,
        max(settled, rest.calendar, key=len),
        first.has_fewest_terms and rest.has_fewest_terms,
        first.has_fewest_units and rest.has_fewest_units,
        rest.cautious and _joined(kept, rest.cautious, first),
    )


def _solved(setting: Setting, deadline: Deadline, before: Draft | None) -> Draft:
    problem = setting.problem(before.terms if before else {})
    careful = problem.without_guesses()
    if setting.request.what_if.cautious:
        safer = search(careful, deadline)
        if safer.schedule is not None:
            return _explained(setting, careful, safer)
    solution = search(problem, deadline)
    if solution.schedule is None:
        raise no_plan(setting, problem, deadline, is_proven=solution.has_fewest_terms)
    bold = _explained(setting, problem, solution)
    if careful.allows(solution.schedule) or (safer := search(careful, deadline)).schedule is None:
        return bold
    cautious = _explained(setting, careful, safer)
    if (len(cautious.calendar), cautious.units) <= (len(bold.calendar), bold.units):
        return replace(bold, steps=cautious.steps, goal=cautious.goal, calendar=cautious.calendar)
    return replace(bold, cautious=cautious)


def _explained(setting: Setting, problem: Problem, solution: Solution) -> Draft:
    found = solution.schedule or {}
    goal = problem.way_to(problem.goal, found)
    ways: dict[str, Way] = {}
    wanted = list(goal.courses)
    for course in wanted:
        if course.key not in ways:
            need = problem.options[course.key].need
            ways[course.key] = problem.way_to(need, found, found[course.key])
            wanted += ways[course.key].courses
    schedule = {key: found[key] for key in ways}
    soonest = _soonest(problem, ways)
    steps = (
        _step(setting, key, ways[key], schedule, soonest)
        for key in sorted(schedule, key=lambda key: (schedule[key], key))
    )
    calendar = tuple(setting.calendar[: length_of(schedule)])
    return Draft(tuple(steps), goal, calendar, solution.has_fewest_terms, solution.has_fewest_units)


def _ready_after(course: Course, terms: Schedule) -> int:
    return terms[course.key] if course.concurrent else terms[course.key] + 1


def _soonest(problem: Problem, ways: Mapping[str, Way]) -> Schedule:
    soonest, before = dict.fromkeys(ways, 0), None
    while soonest != before:
        before = dict(soonest)
        for key, way in ways.items():
            ready = max([soonest[key], *(_ready_after(each, soonest) for each in way.courses)])
            soonest[key] = min(term for term in problem.options[key].terms if term >= ready)
            for partner in (each.key for each in way.courses if each.concurrent == "required"):
                soonest[partner] = max(soonest[partner], soonest[key])
    return soonest


def _step(setting: Setting, key: str, way: Way, schedule: Schedule, soonest: Schedule) -> Step:
    last = max(way.courses, key=lambda each: _ready_after(each, soonest), default=None)
    calendar = setting.calendar
    ready = _ready_after(last, soonest) if last else 0
    if setting.after is not None:
        ready = max(ready, calendar.index(setting.after) + 1)
    waits_for: Literal["season", "pin"] | None = None
    if soonest[key] > ready and setting.pins.get(key):
        waits_for = "pin"
    elif soonest[key] > ready and not setting.seasons.allow(key, calendar[ready].season):
        waits_for = "season"
    term, units = calendar[schedule[key]], setting.units_of(key)
    after = last.key if last else None
    return Step(key, term, units, way, calendar[soonest[key]], after, waits_for)

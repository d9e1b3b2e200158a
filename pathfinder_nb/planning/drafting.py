"""Solves a request, with its what-ifs, and says why each course is where it is."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ..core.errors import InvalidArgumentError
from ..core.language import say
from ..core.terms import Term
from ..requirements.counting import Way, best_way, holds
from ..requirements.degree.audit import Audit
from ..requirements.programs.needs import Need
from ..requirements.tree import Course
from ..student.campus import campus_rules
from . import findings as faults
from .blockers import NoPlanError, no_plan, with_its_rule
from .choosing import solve_degree
from .concerns import cost_of_a_guess, with_concerns
from .electives import Electives, electives_for
from .enrolment import rules_of
from .findings import Finding
from .problem import Option, Problem, Schedule, length_of, taken_for
from .request import sentences
from .reviewing import Slot, links_of, review_of, units_by_term
from .setting import Setting
from .solver import Deadline, Solution, search

Wait = Literal["season", "pin", "standing"]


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
    waits_for: Wait | None = None
    way_round: str | None = None
    """The catalog's words for what would spare the student some of those courses."""
    is_failed: bool = False
    findings: tuple[Finding, ...] = ()

    @property
    def links(self) -> list[Course]:
        """Its prerequisites that are in the plan."""
        return links_of(self.way)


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
    obstacles: Mapping[Need, Sequence[str]] = field(default_factory=dict)
    """For each of a degree's requirements that no plan can finish, why."""
    electives: Electives = ()
    after: Audit | None = None
    """The degree as it would stand with the plan's courses, less its electives."""

    @property
    def length(self) -> int:
        """In terms. A wait counts, but a summer that is left free does not."""
        return sum(term in self.loads or term.season != "summer" for term in self.calendar)

    @property
    def loads(self) -> dict[Term, float]:
        named = ((step.term, step.units) for step in self.steps)
        return units_by_term([*named, *self.unchosen.items()])

    @property
    def unchosen(self) -> dict[Term, float]:
        return units_by_term((term, card.units) for term, card in self.electives)

    @property
    def units(self) -> float:
        return sum(self.loads.values())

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
    """It has passed a review."""
    plan = _reviewed(_with_failures(setting, deadline, before), setting)
    cap = setting.request.max_units
    is_busy = plan.units > campus_rules().load.full_time * len({step.term for step in plan.steps})
    if is_busy and not plan.after and any(step.waits_for == "standing" for step in plan.chain()):
        # The plan's own terms may bring class standing sooner than full-time ones would.
        sooner = _reviewed(_with_failures(replace(setting, pace=cap), deadline, before), setting)
        if not any(f.fault.kind == "standing" for step in sooner.steps for f in step.findings):
            plan = sooner
    if found := [with_its_rule(f) for s in plan.steps for f in s.findings if f.fault.blocks]:
        raise NoPlanError(
            sentences([say("No plan was found.", "没有找到可行的计划。"), *found]), blockers=found
        )
    return plan


def _with_electives(plan: Draft, setting: Setting) -> Draft:
    if setting.request.degree is None:
        return plan
    after = setting.audit_with(step.course for step in plan.steps if not step.is_failed)
    standings: dict[Term, float] = {}
    for step in plan.steps:
        supposed = setting.units_by[setting.calendar.index(step.term)]
        asked = rules_of(setting.entries[step.course].in_force(step.term)).standings
        reached = [each.units for each in asked if each.units <= supposed]
        standings[step.term] = max([standings.get(step.term, 0), *reached])
    electives = electives_for(setting, after, plan.loads, standings)
    last = max([*plan.loads, *(term for term, _ in electives)], default=None)
    calendar = tuple(term for term in setting.calendar if last and term <= last)
    return replace(plan, electives=electives, calendar=calendar, after=after)


def _reviewed(plan: Draft, setting: Setting) -> Draft:
    slots = [Slot(step.term, step.course, step.is_failed) for step in plan.steps]
    reviewed = review_of(slots, setting.enrolment, setting.request.start, plan.unchosen)
    steps = (
        replace(step, findings=tuple(as_chosen(f, setting) for f in each.findings))
        for step, each in zip(plan.steps, reviewed, strict=True)
    )
    return replace(plan, steps=tuple(steps))


def as_chosen(found: Finding, setting: Setting) -> Finding:
    """A cap, a pin or a target may go past a rule that the student knows a way round."""
    what_if = setting.request.what_if
    is_placed = found.term in (
        what_if.placed.get(found.course or ""),
        what_if.fails.get(found.course or ""),
    )
    is_chosen = found.fault is faults.OVERLOAD or (found.fault.kind == "season" and is_placed)
    return found.to_check() if is_chosen or not setting.blocks(found) else found


def _with_failures(setting: Setting, deadline: Deadline, before: Draft | None) -> Draft:
    """A failed course leaves the plan as it was until that term, and the rest is planned anew."""
    current = _with_electives(_solved(setting, deadline, before), setting)
    what_if = setting.request.what_if
    failing = [key for key in what_if.fails if key not in setting.failed]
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
        for key in failed:
            if (retake := what_if.placed.get(key)) and retake <= term:
                return _with_failures(_failed_in(retake, key, setting), deadline, before)
        failing = [key for key in failing if key not in failed]
        kept = tuple(
            replace(step, is_failed=True) if step.course in failed and step.term == term else step
            for step in current.steps
            if step.term <= term
        )
        passed = frozenset(step.course for step in kept if not step.is_failed)
        retaken = frozenset(step.course for step in kept if step.is_failed)
        loads = {each: current.loads.get(each, 0) for each in current.calendar if each <= term}
        later = replace(setting, after=term, planned=passed, retaken=retaken, settled_loads=loads)
        current = _with_electives(_joined(kept, _solved(later, deadline, current), current), later)
    return current


def _failed_in(term: Term, key: str, setting: Setting) -> Setting:
    """A pin that is too soon for the retake is the failed attempt's, unless that has its term."""
    request = setting.request
    if fixed := request.what_if.fails[key]:
        raise InvalidArgumentError(
            say(
                f"{key} is failed in {fixed}, so it can be taken again only after that.",
                f"{key} 在{fixed.say()}不及格，只能在那之后重修。",
            )
        )
    what_if = request.what_if.without_course(key)
    what_if = replace(what_if, fails={**what_if.fails, key: term})
    return replace(setting, request=replace(request, what_if=what_if))


def _joined(kept: tuple[Step, ...], rest: Draft, first: Draft) -> Draft:
    settled = tuple(term for term in first.calendar if term <= kept[-1].term)
    return Draft(
        kept + rest.steps,
        rest.goal,
        max(settled, rest.calendar, key=len),
        first.has_fewest_terms and rest.has_fewest_terms,
        first.has_fewest_units and rest.has_fewest_units,
        rest.cautious and _joined(kept, rest.cautious, first),
        rest.obstacles,
    )


def _solved(setting: Setting, deadline: Deadline, before: Draft | None) -> Draft:
    if setting.request.degree:
        found = solve_degree(setting, deadline, before.terms if before else {})
        plan = _explained(setting, found.problem, found.solution, found.whole)
        return replace(plan, obstacles=found.obstacles)
    problem = with_concerns(setting.problem(before.terms if before else {}), setting)
    careful = problem.without_guesses(cost_of_a_guess)
    if setting.request.is_cautious:
        safer = search(careful, deadline)
        if safer.schedule is not None:
            return _explained(setting, careful, safer, problem)
    solution = search(problem, deadline)
    if solution.schedule is None:
        raise no_plan(setting, problem, is_proven=solution.has_fewest_terms)
    bold = _explained(setting, problem, solution, problem)
    if setting.request.is_cautious or careful.allows(solution.schedule):
        return bold
    if (safer := search(careful, deadline)).schedule is None:
        return bold
    cautious = _explained(setting, careful, safer, problem)
    if (len(cautious.calendar), cautious.units) <= (len(bold.calendar), bold.units):
        return replace(bold, steps=cautious.steps, goal=cautious.goal, calendar=cautious.calendar)
    return replace(bold, cautious=cautious)


def _explained(setting: Setting, problem: Problem, solution: Solution, whole: Problem) -> Draft:
    """`whole` still has the guesses that `problem` may do without."""
    found = solution.schedule or {}
    goal = problem.way_to(problem.goal, found)
    ways: dict[str, Way] = {}
    wanted = list(goal.courses)
    for course in wanted:
        if course.key not in ways:
            term = found[course.key]
            ways[course.key] = problem.way_to(
                problem.options[course.key].need_in(term), found, term
            )
            wanted += ways[course.key].courses
    schedule = {key: found[key] for key in ways}
    soonest = _soonest(problem, ways, schedule)
    steps = (
        replace(
            _step(setting, key, ways[key], schedule, soonest),
            way_round=_way_round(whole.options[key], ways[key], schedule, schedule[key]),
        )
        for key in sorted(schedule, key=lambda key: (schedule[key], key))
    )
    calendar = tuple(setting.calendar[: length_of(schedule)])
    return Draft(tuple(steps), goal, calendar, solution.has_fewest_terms, solution.has_fewest_units)


def _way_round(option: Option, way: Way, schedule: Schedule, term: int) -> str | None:
    if not way.courses:
        return None
    shortest = best_way(option.need_in(term), taken_for(schedule, term), lambda w: len(w.courses))
    if shortest is None or len(shortest.courses) == len(way.courses):
        return None
    known = {each.words for each in way.assumptions}
    conditions = (each.words for each in shortest.assumptions if each.kind == "condition")
    return "; ".join(words for words in conditions if words not in known) or None


def _ready_after(course: Course, terms: Schedule) -> int:
    return terms[course.key] if course.concurrent else terms[course.key] + 1


def _soonest(problem: Problem, ways: Mapping[str, Way], schedule: Schedule) -> Schedule:
    def open_terms(key: str) -> Iterator[int]:
        option, keys = problem.options[key], {course.key for course in ways[key].courses}
        for term in sorted(option.terms):
            if term >= schedule[key] or holds(option.need_in(term), lambda c: c.key in keys):
                yield term

    soonest, before = dict.fromkeys(ways, 0), None
    while soonest != before:
        before = dict(soonest)
        for key, way in ways.items():
            ready = max([soonest[key], *(_ready_after(each, soonest) for each in way.courses)])
            soonest[key] = next(term for term in open_terms(key) if term >= ready)
            for partner in (each.key for each in way.courses if each.concurrent == "required"):
                soonest[partner] = max(soonest[partner], soonest[key])
    return soonest


def _step(setting: Setting, key: str, way: Way, schedule: Schedule, soonest: Schedule) -> Step:
    last = max(way.courses, key=lambda each: _ready_after(each, soonest), default=None)
    calendar = setting.calendar
    ready = _ready_after(last, soonest) if last else 0
    if setting.after is not None:
        ready = max(ready, calendar.index(setting.after) + 1)
    waits_for = _wait(setting, key, ready) if soonest[key] > ready else None
    term, units = calendar[schedule[key]], setting.enrolment.units_of(key)
    after = last.key if last else None
    return Step(key, term, units, way, calendar[soonest[key]], after, waits_for)


def _wait(setting: Setting, key: str, ready: int) -> Wait | None:
    """Why a course is not in the first term for which its prerequisites are ready."""
    entry = setting.entries[key]
    if setting.pins.get(key):
        return "pin"
    if any(each.units > setting.units_by[ready] for each in rules_of(entry).standings):
        return "standing"
    return None if setting.calendar[ready].season in setting.seasons.open_to(entry) else "season"

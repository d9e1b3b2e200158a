"""Solves a request, with its what-ifs, and says why each course is there or why no plan is."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ..core.errors import InvalidArgumentError
from ..core.language import Phrase, say
from ..core.loop import checkpoint
from ..core.terms import Season, Term
from ..requirements.checklists import courses_left
from ..requirements.counting import Way, holds
from ..requirements.evaluator import Result, Student, evaluate
from ..requirements.prose import read_prerequisites
from ..requirements.tree import NOTHING, Course, Requirement, all_of, children_of, courses_in
from ..sources.catalog.entries import Entry
from ..student.attempts import USUAL_UNITS
from .request import PlanRequest, joined, seasons_in_words, sentences
from .solver import (
    MOST_TERMS,
    TIME_LIMIT_SECONDS,
    Deadline,
    Option,
    Problem,
    Schedule,
    Solution,
    length_of,
    search,
)


@dataclass(frozen=True)
class Seasons:
    """What the grade files show. With none, they rule nothing out."""

    ran_in: Mapping[str, frozenset[Season]] = field(default_factory=dict)
    covered: frozenset[Season] = frozenset()

    def allow(self, course: str, season: Season) -> bool:
        # Small sections are not in the files, so a course that is absent may run at any time.
        ran_in = self.ran_in.get(course)
        return ran_in is None or season in ran_in or season not in self.covered

    def never_saw(self, course: str) -> bool:
        return bool(self.covered) and course not in self.ran_in


@dataclass(frozen=True, eq=False)
class Setting:
    """A request, with all that is known about its courses."""

    request: PlanRequest
    entries: Mapping[str, Entry]
    seasons: Seasons = Seasons()
    after: Term | None = None
    """The terms up to this one are settled."""
    planned: frozenset[str] = frozenset()
    """The courses that are passed in those terms."""

    @functools.cached_property
    def failed(self) -> frozenset[str]:
        """The courses of the record that a what-if turns into an F."""
        return frozenset(filter(self.request.student.has_passed, self.request.what_if.fails))

    @functools.cached_property
    def student(self) -> Student:
        """As they would be, after what they are supposed to fail and what is settled."""
        student = self.request.student
        if self.failed:
            student = replace(
                student, record=student.record.updated(dict.fromkeys(self.failed, "F"))
            )
        return replace(student, planned=self.planned, catalog_units=self._catalog_units)

    @functools.cached_property
    def clauses(self) -> Result:
        """The major's rule as that student meets it. It has no parts if there is no rule."""
        checklist = self.request.checklist
        return evaluate(checklist.rule if checklist else NOTHING, self.student)

    @functools.cached_property
    def calendar(self) -> list[Term]:
        return self.request.calendar(MOST_TERMS)

    @functools.cached_property
    def pins(self) -> dict[str, Term | None]:
        """Those that are still open."""
        placed = self.request.what_if.placed.items()
        if self.after is None:
            return dict(placed)
        return {
            key: term
            for key, term in placed
            if key not in self.planned and (term is None or term > self.after)
        }

    @functools.cached_property
    def goal(self) -> Requirement:
        targets = evaluate(all_of(map(Course, self.request.targets)), self.student).remaining
        return all_of([targets, courses_left(self.clauses.remaining), *map(Course, self.pins)])

    def need_of(self, key: str) -> Requirement:
        tree = read_prerequisites(self.entries[key].prerequisites).tree
        return evaluate(tree, self.student).remaining

    def units_of(self, key: str) -> float:
        units = self._catalog_units(key)
        return USUAL_UNITS if units is None else units

    def _catalog_units(self, key: str) -> float | None:
        return self.entries[key].units_min if key in self.entries else None

    def chain(self) -> Iterator[tuple[str, Requirement | None]]:
        """Each course that could lead to the goal, with its own need if it can be planned."""
        needs, seen = [self.goal], set()
        for need in needs:
            for key in (course.key for course in courses_in(need)):
                if key in seen:
                    continue
                checkpoint()
                seen.add(key)
                if key in self.entries and key not in self.request.what_if.bans:
                    needs.append(self.need_of(key))
                    yield key, needs[-1]
                else:
                    yield key, None

    def problem(self, before: Mapping[str, Term]) -> Problem:
        self._check_pins()
        options = {key: self._option(key, need) for key, need in self.chain() if need is not None}
        place = {term: number for number, term in enumerate(self.calendar)}
        earlier = {key: place[term] for key, term in before.items() if term in place}
        return Problem(self.goal, options, self.request.max_units, earlier)

    def _option(self, key: str, need: Requirement) -> Option:
        terms = frozenset(n for n, term in enumerate(self.calendar) if self._is_open(key, term))
        is_doubtful = self.seasons.never_saw(key) or self.student.has_passed(key)
        return Option(self.units_of(key), need, terms, is_doubtful)

    def _is_open(self, key: str, term: Term) -> bool:
        if self.after is not None and term <= self.after:
            return False
        # A student who picks a term may have seen the timetable, which we have not.
        if pinned := self.pins.get(key):
            return term == pinned
        return self.seasons.allow(key, term.season)

    def _check_pins(self) -> None:
        first, last = self.calendar[0], self.calendar[-1]
        for key, term in self.pins.items():
            if term is not None and term not in self.calendar:
                raise InvalidArgumentError(
                    say(
                        f"{key} cannot go in {term}: this plan can run from {first} to {last}.",
                        f"{key} 不能排在{term.say()}：本计划的范围是{first.say()}至{last.say()}。",
                    )
                )


# Where no plan exists, the conditions that block it.

_MOST_REASONS = 6

_PATH = Phrase("{path}: ", "{path}：")
_BANNED = Phrase("you banned {course}.", "你已排除 {course}。")
_RETIRED = Phrase(
    "{course} is not in the catalog; it may be retired or misspelled.",
    "课程目录中没有 {course}；它可能已停开，或拼写有误。",
)
_TOO_HEAVY = Phrase(
    "{course} has {units:g} units, over the cap of {cap:g} a term.",
    "{course} 有 {units:g} 学分，超过每学期 {cap:g} 学分的上限。",
)
_WRONG_SEASON = Phrase(
    "{course} has run only in {seasons}, which this plan leaves out. Add a summer, or pin it.",
    "{course} 只在{seasons}开过课，而本计划不含该学期。请加入夏季学期，或把它固定在某个学期。",
)
_CYCLE = Phrase(
    "these courses ask for each other in a cycle, so none can come first.",
    "这些课程互为先修、形成循环，哪一门都无法先修。",
)
_TOO_SOON = Phrase(
    "{course} cannot be in {term}, since its prerequisite {others} cannot be done in time.",
    "{course} 不能排在{term}，因为其先修课 {others} 来不及完成。",
)
_NO_SHARED_TERM = Phrase(
    "{course} must be taken together with {others}, and no term suits both.",
    "{course} 必须与 {others} 同时修读，但没有哪个学期同时合适。",
)
_NO_TERM = Phrase(
    "The terms that are open to {courses} allow no order that their prerequisites accept.",
    "{courses} 可选的学期排不出符合先修要求的顺序。",
)
_WAY_ROUND = Phrase(
    "The catalog also accepts this for {course}: “{words}”.",
    "课程目录对 {course} 还接受：“{words}”。",
)


class NoPlanError(InvalidArgumentError):
    """No plan meets every condition. `blockers` has a sentence for each that stands in the way."""

    def __init__(self, message: str, *, blockers: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.blockers = tuple(blockers)


def _no_plan(
    setting: Setting, problem: Problem, deadline: Deadline, *, is_proven: bool
) -> NoPlanError:
    if not is_proven:
        return NoPlanError(
            say(
                f"No plan was found within the limit of {TIME_LIMIT_SECONDS:g} seconds, though one "
                "may exist. Try fewer courses or fewer pins.",
                f"在 {TIME_LIMIT_SECONDS:g} 秒的时限内没有找到计划，但计划可能存在。"
                "请减少目标课程或固定的课程。",
            )
        )
    if problem.fewest_terms is None:
        found = _Tracer(setting, problem).reasons(problem.goal, ())
    else:
        found = _crowding(setting, problem, deadline)
    blockers = list(dict.fromkeys(found)) or [_NO_TERM.say(courses=joined(problem.options))]
    shown = blockers[:_MOST_REASONS]
    if more := len(blockers) - len(shown):
        shown.append(say(f"There are {more} more reasons.", f"另有 {more} 个原因。"))
    return NoPlanError(
        sentences([say("No plan exists.", "无法排出计划。"), *shown]), blockers=blockers
    )


class _Tracer:
    """Follows a need that is out of reach down to its causes."""

    def __init__(self, setting: Setting, problem: Problem) -> None:
        self._setting, self._problem = setting, problem
        self._seen: set[Requirement | str] = set()

    def reasons(self, need: Requirement, path: tuple[Course, ...]) -> Iterator[str]:
        if holds(need, self._is_reachable) or need in self._seen:
            return
        self._seen.add(need)
        if isinstance(need, Course):
            yield from self._about(need, path)
        for part in children_of(need):
            yield from self.reasons(part, path)

    def _is_reachable(self, course: Course) -> bool:
        return course.key in self._problem.earliest

    def _about(self, course: Course, path: tuple[Course, ...]) -> Iterator[str]:
        key, trail = course.key, (*path, course)
        keys = [each.key for each in path]
        if key in keys:
            yield from self._about_cycle(trail, trail[keys.index(key) + 1 :])
        if key in self._seen:
            return
        self._seen.add(key)
        if reason := self._own_reason(key):
            yield _with_path(trail, reason)
            return
        yield from self.reasons(self._problem.options[key].need, trail)
        for words in read_prerequisites(self._setting.entries[key].prerequisites).ways_round:
            yield _WAY_ROUND.say(course=key, words=words)

    def _about_cycle(self, trail: tuple[Course, ...], cycle: tuple[Course, ...]) -> Iterator[str]:
        """Courses that may all share a term are no cycle, unless there is no such term."""
        *others, last = (course.key for course in cycle)
        terms = [self._problem.options[course.key].terms for course in cycle]
        if not all(course.concurrent for course in cycle):
            yield _with_path(trail, _CYCLE.say())
        elif not frozenset.intersection(*terms):
            yield _NO_SHARED_TERM.say(course=last, others=joined(others))

    def _own_reason(self, key: str) -> str | None:
        """None if the fault lies with its prerequisites."""
        setting, problem = self._setting, self._problem
        if key in setting.request.what_if.bans:
            return _BANNED.say(course=key)
        if key not in problem.options:
            return _RETIRED.say(course=key)
        option = problem.options[key]
        if option.units > problem.max_units:
            return _TOO_HEAVY.say(course=key, units=option.units, cap=problem.max_units)
        if not option.terms:
            seasons = seasons_in_words(setting.seasons.ran_in.get(key, ()))
            return _WRONG_SEASON.say(course=key, seasons=seasons)
        if not holds(option.need, self._is_reachable):
            return None
        last = max(option.terms)
        late = [
            course.key
            for course in courses_in(option.need)
            if problem.earliest.get(course.key, -1) >= (last + 1 if course.concurrent else last)
        ]
        others = say(" or ", " 或 ").join(dict.fromkeys(late))
        return _TOO_SOON.say(course=key, term=setting.calendar[last].say(), others=others)


def _with_path(trail: tuple[Course, ...], reason: str) -> str:
    if len(trail) == 1:
        return reason[0].upper() + reason[1:]
    return _PATH.say(path=say(" needs ", " 需要 ").join(each.key for each in trail)) + reason


def _crowding(setting: Setting, problem: Problem, deadline: Deadline) -> Iterator[str]:
    """Each course could be had alone, so the cap or a shared term stands in the way."""
    cap = problem.max_units
    pins = {key: term for key, term in setting.pins.items() if term is not None}
    if overloaded := list(_overloaded_terms(setting, pins)):
        yield from overloaded
        return
    if search(replace(problem, max_units=10_000), deadline).schedule is None:
        for key in problem.useful:
            partners = _partners(problem, key, "required")
            if partners:
                yield _NO_SHARED_TERM.say(course=key, others=joined(partners))
        return
    if pins:
        placed = joined([f"{key} ({term.say()})" for key, term in pins.items()])
        yield say(
            f"With at most {cap:g} units a term, there is no room for what must "
            f"come before or with the courses that you placed: {placed}.",
            f"每学期最多 {cap:g} 学分，排不下你指定的这些课程的先修课或同修课：{placed}。",
        )
        return
    groups = list(_heavy_groups(problem))
    yield from groups or [
        say(
            f"With at most {cap:g} units a term, it would take over {MOST_TERMS} terms.",
            f"每学期最多 {cap:g} 学分，需要超过 {MOST_TERMS} 个学期。",
        )
    ]


def _overloaded_terms(setting: Setting, pins: dict[str, Term]) -> Iterator[str]:
    cap = setting.request.max_units
    for term in sorted(set(pins.values())):
        keys = [key for key in pins if pins[key] == term]
        if (units := sum(map(setting.units_of, keys))) > cap:
            yield say(
                f"You placed {joined(keys)} in {term}: {units:g} units, over the cap of {cap:g}.",
                f"你把 {joined(keys)} 排在{term.say()}，共 {units:g} 学分，"
                f"超过 {cap:g} 学分的上限。",
            )


def _partners(problem: Problem, key: str, *timings: str) -> list[str]:
    named = courses_in(problem.options[key].need)
    keys = (each.key for each in named if each.concurrent in timings)
    return [each for each in dict.fromkeys(keys) if each in problem.options]


def _heavy_groups(problem: Problem) -> Iterator[str]:
    """Courses that ask for each other, or for one term, and are too much for it."""
    for key in problem.useful:
        allowed = _partners(problem, key, "allowed")
        mutual = [
            each for each in allowed if key in _partners(problem, each, "allowed", "required")
        ]
        group = sorted({key, *_partners(problem, key, "required"), *mutual})
        units = sum(problem.options[each].units for each in group)
        if units > problem.max_units:
            yield say(
                f"{joined(group)} must share a term: {units:g} units, over the cap of "
                f"{problem.max_units:g}.",
                f"{joined(group)} 必须在同一学期修读，共 {units:g} 学分，"
                f"超过 {problem.max_units:g} 学分的上限。",
            )


# Where one exists, why each course is where it is.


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
        settled = (each.course for each in self.way.assumptions if each.kind == "planned")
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
    current = _solved(setting, deadline, before)
    failing = [key for key in setting.request.what_if.fails if key not in setting.failed]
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
        later = replace(setting, after=term, planned=passed)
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
        raise _no_plan(setting, problem, deadline, is_proven=solution.has_fewest_terms)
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

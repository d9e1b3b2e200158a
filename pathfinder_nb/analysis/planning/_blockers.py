"""Where no plan exists, the conditions that block it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core._errors import InvalidArgumentError
from ...core.text._language import Phrase, say
from ...core.text._terms import Term
from ..prerequisites._requirements import Course
from ._catalogs import read_prerequisites
from ._setting import Setting
from ._words import joined, seasons_in_words, sentences
from .solving._needs import Every, Need, OneOf, courses_in, holds
from .solving._problem import MOST_TERMS, Problem
from .solving._search import TIME_LIMIT_SECONDS, Deadline, search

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


def no_plan(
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
        self._seen: set[Need | str] = set()

    def reasons(self, need: Need, path: tuple[Course, ...]) -> Iterator[str]:
        if holds(need, self._is_reachable) or need in self._seen:
            return
        self._seen.add(need)
        if isinstance(need, Every | OneOf):
            for part in need.parts:
                yield from self.reasons(part, path)
        elif isinstance(need, Course):
            yield from self._about(need, path)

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

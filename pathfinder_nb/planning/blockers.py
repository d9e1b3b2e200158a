"""Where no plan exists, the conditions that block it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.errors import InvalidArgumentError
from ..core.language import Phrase, say
from ..core.terms import Term
from ..requirements.counting import holds
from ..requirements.prose import read_prerequisites
from ..requirements.tree import Course, Requirement, children_of, courses_in
from . import findings as faults
from .enrolment import rules_of
from .findings import Finding
from .problem import FORBIDDEN, MOST_TERMS, Problem
from .request import joined, seasons_in_words, sentences
from .setting import Setting
from .solver import TIME_LIMIT_SECONDS, Deadline, search

_MOST_REASONS = 6

_PATH = Phrase("{path}: ", "{path}：")
_BANNED = Phrase("you banned {course}.", "你已排除 {course}。")
_BY_THE_RULE = Phrase("The catalog says: “{words}”.", "课程目录的规定：“{words}”。")
_TOO_FEW_UNITS = Phrase(
    "{course} needs {units:g} units first, and full-time terms do not reach that by {term}.",
    "{course} 要求先修满 {units:g} 学分，按每学期全日制计算，到{term}还达不到。",
)
_TOO_LATE = Phrase(
    "{course} is for students with fewer units.", "{course} 只对学分较少的学生开放。"
)
_CLASH = Phrase(
    "{course} cannot come after {others}, or in the same term.",
    "{course} 不能排在 {others} 之后或同一学期。",
)
_TOO_HEAVY = Phrase(
    "{course} has {units:g} units, over the cap of {cap:g} a term.",
    "{course} 有 {units:g} 学分，超过每学期 {cap:g} 学分的上限。",
)
_WRONG_SEASON = Phrase(
    "{course} has run only in {seasons}, which this plan leaves out. Add a summer, or pin it.",
    "{course} 只在{seasons}开过课，而本计划不含该学期。请加入夏季学期，或把它固定在某个学期。",
)
_LISTED_FOR_SUMMER = Phrase(
    "The catalog lists {course} only in {seasons}, which this plan leaves out. Add a summer.",
    "课程目录显示 {course} 只在{seasons}开课，而本计划不含该学期。请加入夏季学期。",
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
_ASK_AN_ADVISOR = Phrase(
    "An advisor may know of a substitute or an exception.", "学业顾问也许知道替代课程或特批的办法。"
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
    if problem.fewest_terms is None and not setting.request.what_if.bans:
        shown.append(_ASK_AN_ADVISOR.say())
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
        yield from self.reasons(self._problem.options[key].need_in(), trail)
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
            return setting.entries.why_not(key)
        option = problem.options[key]
        if option.units > problem.max_units:
            return _TOO_HEAVY.say(course=key, units=option.units, cap=problem.max_units)
        if not option.terms:
            return self._why_closed(key)
        last = max(option.terms)
        standings = rules_of(setting.entries[key]).standings
        if units := max(
            (s.units for s in standings if s.units > setting.units_by[last]), default=0
        ):
            return _TOO_FEW_UNITS.say(course=key, units=units, term=setting.calendar[last].say())
        if not holds(option.need_in(last), self._is_reachable):
            return None
        late = [
            course.key
            for course in courses_in(option.need_in(last))
            if problem.earliest.get(course.key, -1) >= (last + 1 if course.concurrent else last)
        ]
        others = say(" or ", " 或 ").join(dict.fromkeys(late))
        return _TOO_SOON.say(course=key, term=setting.calendar[last].say(), others=others)

    def _why_closed(self, key: str) -> str:
        setting, entry = self._setting, self._setting.entries[key]
        term = setting.pins.get(key) or setting.calendar[-1]
        if entry.ends and entry.has_ended(term):
            return faults.ENDED.of(term, key, None, ends=entry.ends.say()).words
        if found := next(filter(setting.blocks, setting.objections(key, term)), None):
            return with_its_rule(found)
        seasons = setting.seasons.open_to(entry)
        ceiling = rules_of(entry).restriction.ceiling
        if ceiling and any(each.season in seasons for each in setting.calendar):
            return sentences([_TOO_LATE.say(course=key), _BY_THE_RULE.say(words=ceiling.words)])
        phrase = _LISTED_FOR_SUMMER if entry.offered else _WRONG_SEASON
        return phrase.say(course=key, seasons=seasons_in_words(seasons))


def with_its_rule(found: Finding) -> str:
    rule = _BY_THE_RULE.say(words=found.rule.rstrip(".")) if found.rule else None
    return sentences(filter(None, [found.words, rule]))


def _with_path(trail: tuple[Course, ...], reason: str) -> str:
    if len(trail) == 1:
        return reason[0].upper() + reason[1:]
    return _PATH.say(path=say(" needs ", " 需要 ").join(each.key for each in trail)) + reason


def _crowding(setting: Setting, problem: Problem, deadline: Deadline) -> Iterator[str]:
    """Each course could be had alone, so credit, the cap or a shared term stands in the way."""
    cap = problem.max_units
    pins = {key: term for key, term in setting.pins.items() if term is not None}
    if overloaded := list(_overloaded_terms(setting, pins)):
        yield from overloaded
        return
    clashes = [each for each in problem.concerns if each.cost == FORBIDDEN]
    if clashes and (careless := search(replace(problem, concerns=()), deadline).schedule):
        for clash in clashes:
            if keys := clash.courses_in(careless):
                reason = _CLASH.say(course=keys[0], others=joined(keys[1:]))
                yield sentences([reason, _BY_THE_RULE.say(words=clash.words)])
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
        if (units := sum(map(setting.enrolment.units_of, keys))) > cap:
            yield say(
                f"You placed {joined(keys)} in {term}: {units:g} units, over the cap of {cap:g}.",
                f"你把 {joined(keys)} 排在{term.say()}，共 {units:g} 学分，"
                f"超过 {cap:g} 学分的上限。",
            )


def _partners(problem: Problem, key: str, *timings: str) -> list[str]:
    named = problem.options[key].named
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

"""Where no plan exists, the conditions that block it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.errors import InvalidArgumentError
from ..core.language import Phrase, say
from ..core.terms import Term
from ..requirements.counting import Way, best_way, holds
from ..requirements.prose import read_prerequisites
from ..requirements.tree import Course, Requirement, children_of, courses_in
from . import findings as faults
from .enrolment import rules_of
from .filling import first_schedule
from .findings import Finding
from .problem import FORBIDDEN, Problem, Schedule
from .request import joined, seasons_in_words, sentences
from .setting import Setting
from .solver import TIME_LIMIT_SECONDS, Deadline, pins_cannot_be_kept, search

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
    "{course} cannot be in {term}, since what it needs cannot be done in time: {others}.",
    "{course} 不能排在{term}，因为其先修课 {others} 来不及完成。",
)
_NO_SHARED_TERM = Phrase(
    "{course} must be taken together with {others}, and no term suits both.",
    "{course} 必须与 {others} 同时修读，但没有哪个学期同时合适。",
)
_TOO_HEAVY_TOGETHER = Phrase(
    "{courses} must share a term: {units:g} units, over the cap of {cap:g}.",
    "{courses} 必须在同一学期修读，共 {units:g} 学分，超过 {cap:g} 学分的上限。",
)
_NO_ROOM_FOR_PINS = Phrase(
    "With at most {cap:g} units a term, there is no room for what must come before or with the "
    "courses that you placed: {placed}.",
    "每学期最多 {cap:g} 学分，排不下你指定的这些课程的先修课或同修课：{placed}。",
)
_NO_ROOM = Phrase(
    "With at most {cap:g} units a term, there is no room for {courses}, with the "
    "prerequisites and corequisites. Raise the cap.",
    "每学期最多 {cap:g} 学分，排不下 {courses} 及其先修课和同修课。请提高上限。",
)
_NO_ORDER = Phrase(
    "No order of terms keeps all the rules of {courses}, with the prerequisites and corequisites.",
    "无论怎样安排学期，都无法同时满足 {courses} 及其先修课和同修课的规定。",
)
_ASK_AN_ADVISOR = Phrase(
    "An advisor may know of a substitute or an exception.", "学业顾问也许知道替代课程或特批的办法。"
)
_WAY_ROUND = Phrase(
    "The catalog also accepts this for {course}: “{words}”.",
    "课程目录对 {course} 还接受：“{words}”。",
)


class NoPlanError(InvalidArgumentError):
    """No plan meets every condition. `blockers` has a sentence for each that stands in the way.

    If not `is_proven`, the search ran out of time, and a plan may exist.
    """

    def __init__(
        self, message: str, *, blockers: Sequence[str] = (), is_proven: bool = True
    ) -> None:
        super().__init__(message)
        self.blockers, self.is_proven = tuple(blockers), is_proven


def no_plan(setting: Setting, problem: Problem, *, is_proven: bool) -> NoPlanError:
    if not is_proven:
        return NoPlanError(
            say(
                f"No plan was found within the limit of {TIME_LIMIT_SECONDS:g} seconds, though one "
                "may exist. Try fewer courses or fewer pins.",
                f"在 {TIME_LIMIT_SECONDS:g} 秒的时限内没有找到计划，但计划可能存在。"
                "请减少目标课程或固定的课程。",
            ),
            is_proven=False,
        )
    if problem.fewest_terms is None:
        found = _Tracer(setting, problem).explanation()
    else:
        found = _conflicts(setting, problem)
    blockers = list(dict.fromkeys(found))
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
        self._ways_round: list[str] = []

    def explanation(self) -> list[str]:
        goal = self._problem.goal
        lost = dict.fromkeys(c.key for c in courses_in(goal) if not self._is_reachable(c))
        reasons = list(self._reasons(goal, ())) or [_NO_ORDER.say(courses=joined(lost))]
        return reasons + self._ways_round

    def _reasons(self, need: Requirement, path: tuple[Course, ...]) -> Iterator[str]:
        if holds(need, self._is_reachable) or need in self._seen:
            return
        self._seen.add(need)
        if isinstance(need, Course):
            yield from self._about(need, path)
        for part in children_of(need):
            yield from self._reasons(part, path)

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
        yield from self._reasons(self._problem.options[key].need_in(), trail)
        for words in read_prerequisites(self._setting.entries[key].prerequisites).ways_round:
            self._ways_round.append(_WAY_ROUND.say(course=key, words=words))

    def _about_cycle(self, trail: tuple[Course, ...], cycle: tuple[Course, ...]) -> Iterator[str]:
        """Courses that may all share a term are no cycle, unless there is no such term."""
        *others, last = keys = [course.key for course in cycle]

        def lacks_only_the_others(key: str) -> bool:
            need = self._problem.options[key].need_in()
            return holds(need, lambda course: course.key in keys or self._is_reachable(course))

        if not all(course.concurrent for course in cycle):
            yield _with_path(trail, _CYCLE.say())
        elif all(map(lacks_only_the_others, keys)):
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
        group = problem.in_one_term(key)
        if (units := problem.units_of(group)) > problem.max_units:
            self._seen.update(group)  # or each of them would give the same reason
            courses = joined(sorted(group))
            return _TOO_HEAVY_TOGETHER.say(courses=courses, units=units, cap=problem.max_units)
        if all(problem.options[each].terms for each in group) and not problem.terms_for(group):
            return _NO_SHARED_TERM.say(course=key, others=joined(group[1:]))
        last = max(option.terms)
        standings = rules_of(setting.entries[key]).standings
        if units := max(
            (s.units for s in standings if s.units > setting.units_by[last]), default=0
        ):
            return _TOO_FEW_UNITS.say(course=key, units=units, term=setting.calendar[last].say())
        if not holds(option.need_in(last), self._is_reachable):
            return None
        late = joined(list(dict.fromkeys(self._late(option.need_in(last), last))))
        return _TOO_SOON.say(course=key, term=setting.calendar[last].say(), others=late)

    def _late(self, need: Requirement, term: int) -> list[str]:
        """Of the way to meet a need that has the fewest such, the courses that come too late."""

        def late_in(way: Way) -> list[str]:
            earliest = self._problem.earliest
            return [c.key for c in way.courses if earliest[c.key] + (not c.concurrent) > term]

        return late_in(best_way(need, self._is_reachable, lambda way: len(late_in(way))) or Way())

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
    rule = (found.rule or "").rstrip(".")
    if not rule or f"“{rule}”" in found.words:
        return found.words
    return sentences([found.words, _BY_THE_RULE.say(words=rule)])


def _with_path(trail: tuple[Course, ...], reason: str) -> str:
    if len(trail) == 1:
        return reason[0].upper() + reason[1:]
    return _PATH.say(path=say(" needs ", " 需要 ").join(each.key for each in trail)) + reason


def _conflicts(setting: Setting, problem: Problem) -> list[str]:
    """Each course could be had alone. A cause is named only if there is a plan without it."""
    pins = {key: term for key, term in setting.pins.items() if term is not None}
    if overloaded := list(_overloaded_terms(setting, pins)):
        return overloaded
    cap, deadline = problem.max_units, Deadline()
    has_bad_pins = pins_cannot_be_kept(problem, deadline)
    problem = problem.only_for(pins) if has_bad_pins else problem
    uncapped = replace(problem, max_units=problem.units_of(problem.options))
    if search(uncapped, deadline).schedule is not None:
        if has_bad_pins:
            placed = joined([f"{key} ({term.say()})" for key, term in pins.items()])
            return [_NO_ROOM_FOR_PINS.say(cap=cap, placed=placed)]
        return [_NO_ROOM.say(cap=cap, courses=joined(_at_fault(problem, deadline)))]
    careless = search(replace(uncapped, concerns=()), deadline).schedule
    if clashes := list(_clashes_in(careless or {}, problem)):
        return clashes
    return [_NO_ORDER.say(courses=joined(_at_fault(uncapped, deadline)))]


def _at_fault(problem: Problem, deadline: Deadline) -> list[str]:
    """A course of the goal that cannot be had even alone, or else all of them."""
    keys = list(dict.fromkeys(c.key for c in courses_in(problem.goal) if c.key in problem.earliest))
    for key in keys:
        alone = problem.only_for([key])
        if first_schedule(alone) is None:
            found = search(alone, deadline)
            if found.schedule is None and found.has_fewest_terms:
                return [key]
    return keys


def _clashes_in(schedule: Schedule, problem: Problem) -> Iterator[str]:
    for concern in problem.concerns:
        if concern.cost == FORBIDDEN and (keys := concern.courses_in(schedule)):
            reason = _CLASH.say(course=keys[0], others=joined(keys[1:]))
            yield sentences([reason, _BY_THE_RULE.say(words=concern.words)])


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

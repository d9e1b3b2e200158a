"""Goes through a plan term by term, and finds what stands in the way of each course."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..core.language import Phrase, say
from ..core.loop import checkpoint
from ..core.terms import Term
from ..requirements.counting import Way, best_way, holds, surest
from ..requirements.tree import Assumption, Course, Requirement
from ..sources.catalog.entries import Entry
from ..student.campus import campus_rules
from . import findings as faults
from .enrolment import Beside, Enrolment, rule_of_needs, rules_of
from .findings import Finding
from .request import joined, sentences
from .series import series_of

_CONDITION = Phrase(
    "You meet this, which we cannot judge: “{words}”.", "你满足这个我们无法判断的条件：“{words}”。"
)
_READING = Phrase(
    "Its prerequisites can be read in several ways, and the easier reading holds.",
    "其先修要求有多种读法，这里按较宽松的读法。",
)
_PASSES = Phrase("You pass {course}, now in progress.", "你能通过正在修读的 {course}。")
_EARNS = Phrase(
    "You get {grade} or better in {course}, now in progress.",
    "你正在修读的 {course} 能拿到 {grade} 或以上。",
)
_COUNTS = Phrase("{course} counts: {why}.", "{course} 可以算数：{why}。")

_FIRST = Phrase("{courses} first", "先修 {courses}")
_WITH = Phrase("{courses} before or with it", "先修或同修 {courses}")
_TOGETHER = Phrase("{courses} in the same term", "同学期修读 {courses}")
_WHAT_IS_GONE = Phrase("a course that can no longer be taken", "一门已无法修读的课")
_MOVE_AFTER = Phrase(
    "Move it after {other}, which is in {term}.", "请把它移到{term}的 {other} 之后。"
)
_MOVE_TO = Phrase("Move it to {term}, with {other}.", "请把它移到{term}，与 {other} 同修。")
_REPEAT = Phrase(
    "Repeat {other} first: it needs {minimum} or better.",
    "请先重修 {other}：成绩须达到 {minimum} 或以上。",
)
_FINISH = Phrase("Finish your Incomplete in {other} first.", "请先补完 {other} 的“未完成”。")
_ADD = Phrase("Add {other} to an earlier term.", "请在更早的学期加入 {other}。")
_ADD_BESIDE = Phrase("Add {other} to this term.", "请在本学期加入 {other}。")
_ASK = Phrase("Ask the department what it takes in its place.", "请咨询开课院系可以用什么代替。")


class Slot(NamedTuple):
    """A course in a term of a plan."""

    term: Term
    course: str
    is_failed: bool = False


class Reviewed(NamedTuple):
    slot: Slot
    way: Way
    """How the rest of the plan meets its prerequisites, as far as it does."""
    findings: list[Finding]


class _Units(NamedTuple):
    """Those earned before a term. A plan may leave out a term's other courses."""

    at_full_time: float
    at_most: float


def assumption(given: Assumption) -> str | None:
    course = given.course
    if given.kind == "condition":
        return _CONDITION.say(words=given.words)
    if given.kind == "reading":
        return _READING.say()
    if course is None or given.kind == "planned":
        return None
    if given.kind == "may count":
        return _COUNTS.say(course=course.key, why=given.words)
    return (_EARNS if course.minimum else _PASSES).say(course=course.key, grade=course.minimum)


def links_of(way: Way) -> list[Course]:
    """The courses of the plan that it rests on."""
    settled = (each.course for each in way.assumptions if each.kind == "planned")
    return [*way.courses, *filter(None, settled)]


def units_by_term(amounts: Iterable[tuple[Term, float]]) -> dict[Term, float]:
    totals: dict[Term, float] = {}
    for term, units in amounts:
        totals[term] = totals.get(term, 0) + units
    return totals


def review_of(
    slots: Sequence[Slot],
    enrolment: Enrolment,
    start: Term,
    unchosen: Mapping[Term, float] | None = None,
) -> list[Reviewed]:
    """In term order. A term that is too heavy is a finding of its last course."""
    in_order = sorted(slots, key=lambda slot: slot.term)
    return list(_Review(in_order, enrolment, start, unchosen or {}).all())


@dataclass
class _Review:
    slots: list[Slot]
    enrolment: Enrolment
    start: Term
    unchosen: Mapping[Term, float]
    """The units that a term keeps for courses not yet chosen."""
    earlier: dict[str, tuple[str, Term]] = field(default_factory=dict)

    def all(self) -> Iterator[Reviewed]:
        for term in dict.fromkeys(slot.term for slot in self.slots):
            now = [slot for slot in self.slots if slot.term == term]
            units, planned = self._units_before(term), frozenset(self.earlier)
            for at, slot in enumerate(now):
                checkpoint()
                reviewed = self._course(slot, now[:at], now[at + 1 :], units, planned)
                if at == len(now) - 1:
                    reviewed.findings.extend(self._overload(term, now))
                yield reviewed
            self.earlier = self._forms([s for s in now if not s.is_failed]) | self.earlier

    def _forms(self, slots: list[Slot]) -> dict[str, tuple[str, Term]]:
        forms_of = self.enrolment.entries.forms_of
        return {key: (slot.course, slot.term) for slot in slots for key in forms_of(slot.course)}

    def _course(
        self,
        slot: Slot,
        above: list[Slot],
        below: list[Slot],
        units: _Units,
        planned: frozenset[str],
    ) -> Reviewed:
        term, key, enrolment = slot.term, slot.course, self.enrolment
        own = enrolment.entries.forms_of(key)
        twice = {each: place for each, place in self._forms(above).items() if each in own}
        beside = Beside(twice | self.earlier, frozenset(self._forms(above + below)).difference(own))
        found = list(enrolment.objections(key, term, beside))
        if key not in enrolment.entries:
            return Reviewed(slot, Way(), found)
        entry = enrolment.entries[key].in_force(term)

        def is_beside(course: Course) -> bool:
            return bool(course.concurrent) and (course.key in beside.alongside or course.key in own)

        def need_with(earned: float) -> Requirement:
            return enrolment.need_of(entry, earned, planned)

        need = need_with(units.at_full_time)
        if rules_of(entry).standings and not holds(need, is_beside):
            lenient = need_with(math.inf)
            if holds(lenient, is_beside) or not holds(need, lambda _: True):
                found.append(self._too_early(entry, term, units))
                need = lenient
        ceiling = rules_of(entry).restriction.ceiling
        if ceiling and units.at_full_time >= ceiling.units:
            about = {"limit": ceiling.units, "units": units.at_full_time}
            found.append(faults.TOO_LATE.of(term, key, ceiling.words, **about))
        way = best_way(need, is_beside, _doubts)
        found += self._prerequisites(entry, term, need, way, is_beside)
        found += enrolment.off_season(key, term)
        return Reviewed(slot, way or Way(), found)

    def _units_before(self, term: Term) -> _Units:
        load, listed = campus_rules().load, self._loads
        supposed = most = self.enrolment.units
        quarter = min(self.start, self.slots[0].term)
        while quarter < Term.of(term.year, term.season):
            units = listed.get(quarter, 0)
            is_whole = units >= load.full_time or quarter.season == "summer"
            supposed += units if is_whole else load.full_time
            most += units if is_whole else load.on_pace
            quarter = quarter.next(summer=True)
        return _Units(supposed, most)

    @functools.cached_property
    def _loads(self) -> Mapping[Term, float]:
        """By quarter, so a summer's sessions are one."""
        named = ((slot.term, self.enrolment.units_of(slot.course)) for slot in self.slots)
        amounts = [*named, *self.unchosen.items()]
        return units_by_term((Term.of(term.year, term.season), units) for term, units in amounts)

    def _too_early(self, entry: Entry, term: Term, units: _Units) -> Finding:
        unmet = [each for each in rules_of(entry).standings if each.units > units.at_full_time]
        standing, when = min(unmet, key=lambda each: each.units), term
        while self._units_before(when).at_full_time < standing.units:
            when = when.next()
        fault = faults.TOO_EARLY if units.at_most < standing.units else faults.MAYBE_TOO_EARLY
        return fault.of(
            term,
            entry.course,
            standing.text,
            limit=standing.units,
            units=units.at_full_time,
            missing=standing.units - units.at_full_time,
            when=when.say(),
        )

    def _prerequisites(
        self,
        entry: Entry,
        term: Term,
        need: Requirement,
        way: Way | None,
        is_beside: Callable[[Course], bool],
    ) -> Iterator[Finding]:
        key, rule = entry.course, rule_of_needs(entry)
        if way is None:
            missing = [each for each in self._nearest_way(need, is_beside) if not is_beside(each)]
            fix = sentences(map(self._fix_for, missing)) or _ASK.say()
            yield faults.LACKS.of(term, key, rule, needed=_in_words(missing), fix=fix)
        elif doubts := [e for e in way.assumptions if e.is_guess or e.kind == "may count"]:
            assumed = sentences(filter(None, map(assumption, doubts)))
            yield faults.UNJUDGED.of(term, key, rule, assumed=assumed)

    def _nearest_way(self, need: Requirement, is_beside: Callable[[Course], bool]) -> list[Course]:
        """Of the ways that are open to the student, the one that changes the plan least."""
        enrolment, in_plan = self.enrolment, self._forms(self.slots)
        started = set(map(series_of, [*enrolment.student.completed, *in_plan])) - {None}

        def is_open(course: Course) -> bool:
            found = enrolment.objections(course.key, self.slots[0].term, Beside(self.earlier))
            return course.key in in_plan or not any(each.fault.blocks for each in found)

        def work_of(course: Course) -> float:
            if course.key in in_plan:
                return 0 if is_beside(course) else 1
            return 2 if series_of(course.key) in started else 3

        def is_listed(course: Course) -> bool:
            return course.key in enrolment.entries

        for has in (is_open, is_listed, lambda _: True):
            if way := best_way(surest(need, has), has, lambda w: sum(map(work_of, w.courses))):
                return list(way.courses)
        return []

    def _fix_for(self, needed: Course) -> str:
        student, key = self.enrolment.student, needed.key
        if planned := self._forms([s for s in self.slots if not s.is_failed]).get(key):
            other, term = planned
            return (_MOVE_TO if needed.concurrent else _MOVE_AFTER).say(
                other=other, term=term.say()
            )
        if key not in self.enrolment.entries or (
            student.has_passed(key) and not student.may_repeat(key)
        ):
            return _ASK.say()
        if student.grade_in(needed) == "I":
            return _FINISH.say(other=key)
        if needed.minimum and student.grade_in(needed):
            return _REPEAT.say(other=key, minimum=needed.minimum)
        return (_ADD_BESIDE if needed.concurrent else _ADD).say(other=key)

    def _overload(self, term: Term, now: list[Slot]) -> Iterator[Finding]:
        listed = (slot.course for slot in now if slot.course in self.enrolment.entries)
        units = sum(map(self.enrolment.units_of, listed)) + self.unchosen.get(term, 0)
        if units > (most := campus_rules().load.most):
            yield faults.OVERLOAD.of(term, None, None, units=units, limit=most)


def _doubts(way: Way) -> float:
    return sum(each.is_guess + (each.kind == "may count") / 2 for each in way.assumptions)


def _in_words(missing: list[Course]) -> str:
    timings = {None: _FIRST, "allowed": _WITH, "required": _TOGETHER}
    parts = []
    for timing, phrase in timings.items():
        courses = (each for each in missing if each.concurrent == timing)
        named = list(dict.fromkeys(str(Course(each.key, each.minimum)) for each in courses))
        parts += [phrase.say(courses=joined(named))] if named else []
    return say(", and ", "，并").join(parts) or _WHAT_IS_GONE.say()

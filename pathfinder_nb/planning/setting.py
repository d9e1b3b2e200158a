"""A request with all that is known about its courses, and the solver's problem made of that."""

from __future__ import annotations

import bisect
import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from ..core.codes import subject_of
from ..core.errors import InvalidArgumentError
from ..core.language import say
from ..core.loop import checkpoint
from ..core.terms import Season, Term
from ..requirements.checklists import courses_left
from ..requirements.degree.audit import Audit
from ..requirements.degree.spelling import Spelled, Speller
from ..requirements.evaluator import Result, Student, evaluate
from ..requirements.tree import (
    NOTHING,
    AtLeast,
    Course,
    Requirement,
    all_of,
    any_of,
    changed,
    courses_in,
    nodes_of,
)
from ..sources.catalog.entries import FORM_ENDINGS, Entry, Shelf
from ..sources.catalog.index import level_of
from ..student.campus import campus_rules
from . import findings as faults
from .enrolment import Beside, Enrolment, rules_of
from .findings import Finding
from .problem import MOST_TERMS, Option, Problem
from .request import PlanRequest
from .seasons import Seasons
from .series import Rivals, Series, comes_before, rivals_in, series_of


@dataclass(frozen=True, eq=False)
class Setting:
    request: PlanRequest
    entries: Shelf
    seasons: Seasons = field(default_factory=Seasons)
    after: Term | None = None
    """The terms up to this one are settled."""
    planned: frozenset[str] = frozenset()
    """The courses that are passed in those terms."""
    retaken: frozenset[str] = frozenset()
    """Those that are failed in them."""
    settled_loads: Mapping[Term, float] = field(default_factory=dict)
    """The units in each of those terms, with its open electives."""
    pace: float | None = None
    """The units to suppose in each term, towards class standing. By default, full time."""

    @functools.cached_property
    def _as_recorded(self) -> Enrolment:
        return self._enrolment_of(self.request.student)

    @functools.cached_property
    def failed(self) -> frozenset[str]:
        """The courses of the record that a what-if turns into an F."""
        fails, student = self.request.what_if.fails, self._as_recorded.student
        return frozenset(key for key in fails if student.has_passed(key) and not fails[key])

    @functools.cached_property
    def enrolment(self) -> Enrolment:
        """Of the student as they would be, after what they are supposed to fail."""
        student = self._as_recorded.student
        if not self.failed:
            return self._as_recorded
        failed = {student.counts_as[key].course: "F" for key in self.failed}
        return self._enrolment_of(replace(student, record=student.record.updated(failed)))

    def _enrolment_of(self, student: Student) -> Enrolment:
        """Whoever plans a major's degree is taken to be in that major."""
        request = self.request
        majors = (request.degree and request.degree.majors) or filter(None, [request.major])
        others = {"seasons": self.seasons, "majors": tuple(majors), "meets": request.what_if.meets}
        return Enrolment.of(student, self.entries, chosen_units=self._chosen_units, **others)

    @functools.cached_property
    def student(self) -> Student:
        """With what is settled too."""
        return replace(self.enrolment.student, planned=frozenset(self.settled.earlier))

    @functools.cached_property
    def settled(self) -> Beside:
        term = self.after or self.request.start
        return Beside({f: (key, term) for key in self.planned for f in self.entries.forms_of(key)})

    @functools.cached_property
    def clauses(self) -> Result:
        """The major's rule as that student meets it. It has no parts if there is no rule."""
        checklist = self.request.checklist
        return evaluate(checklist.rule if checklist else NOTHING, self.student)

    @functools.cached_property
    def calendar(self) -> list[Term]:
        return self.request.calendar(MOST_TERMS)

    @functools.cached_property
    def units_by(self) -> list[float]:
        """Those that the student is supposed to have before each term."""
        if self.span:
            terms = max(1, self.span - len(self.settled_loads))
            pace = min(math.ceil(self._units_left / terms), math.floor(self.request.max_units))
            loads = (self.settled_loads.get(term, pace) for term in self.calendar[:-1])
            return list(itertools.accumulate(loads, initial=self.earned))
        full_time = min(campus_rules().load.full_time, self.request.max_units)
        return self._units_at(self.pace or full_time, summer=0)

    def _units_at(self, pace: float, summer: float) -> list[float]:
        loads = (summer if term.season == "summer" else pace for term in self.calendar[:-1])
        return list(itertools.accumulate(loads, initial=self.enrolment.units))

    @functools.cached_property
    def pins(self) -> dict[str, Term | None]:
        """Those that are still open. Of a course failed in the plan, they are the retake's."""
        what_if = self.request.what_if
        attempts = {key: term for key, term in what_if.fails.items() if key not in self.failed}
        retaken = self.retaken
        placed = {
            k: term for k, term in what_if.placed.items() if k not in attempts or k in retaken
        }
        placed |= {key: term for key, term in attempts.items() if term and key not in retaken}
        return {
            key: term
            for key, term in placed.items()
            if key not in self.planned and not (term and self.after and term <= self.after)
        }

    @functools.cached_property
    def goal(self) -> Requirement:
        """For a degree it names every course that could serve, and `choosing` picks from those."""
        if self.request.degree:
            named = (c.key for needs in self.spelled for each in needs for c in each.to_take)
            return all_of(map(Course, dict.fromkeys([*named, *self.pins])))
        targets = evaluate(all_of(map(Course, self.request.targets)), self.student).remaining
        left = self._in_one_form(all_of([targets, courses_left(self.clauses.remaining)]))
        return all_of([left, *map(Course, self.pins)])

    @functools.cached_property
    def _targets_for_majors(self) -> list[Finding]:
        wanted = (key for key in self.request.targets if not self.student.has_passed(key))
        found = (f for key in wanted for f in self.objections(key, self.calendar[-1]))
        return [each for each in found if each.fault in faults.FOR_MAJORS]

    @property
    def supposes_a_new_major(self) -> bool:
        """Whoever asks for a course that is held for a major is taken to be on the way into it."""
        return any(each.fault is faults.HELD_FOR_MAJORS for each in self._targets_for_majors)

    def opens_with_a_target(self, key: str) -> bool:
        """A target's major opens its upper division. The lower division is the way in."""
        subjects = (subject_of(each.course or "") for each in self._targets_for_majors)
        return level_of(key) == "upper" and subject_of(key) in subjects

    def objections(self, key: str, term: Term) -> list[Finding]:
        """From the record and the settled terms alone."""
        if key not in self.entries:
            return []
        found = self.enrolment.objections(key, term, self.settled)
        return [each for each in found if each.fault is not faults.ENDED]

    def blocks(self, finding: Finding) -> bool:
        is_supposed = finding.fault is faults.HELD_FOR_MAJORS and self.supposes_a_new_major
        return finding.fault.blocks and not is_supposed

    def chain(self) -> Iterator[tuple[str, Option | None]]:
        """Each course that could lead to the goal, with what it takes if it is listed."""
        named, seen = [course.key for course in courses_in(self.goal)], set()
        for key in named:
            if key in seen:
                continue
            checkpoint()
            seen.add(key)
            is_usable = key in self.entries and key not in self.request.what_if.bans
            option = self._option(key) if is_usable else None
            yield key, option
            if option and option.terms:
                named += [course.key for course in option.named]

    def problem(self, before: Mapping[str, Term]) -> Problem:
        self._check_pins()
        options = {key: option for key, option in self.chain() if option}
        place = {term: number for number, term in enumerate(self.calendar)}
        earlier = {key: place[term] for key, term in before.items() if term in place}
        summers = self._terms_in(frozenset(["summer"]))
        pins = {key: place[term] for key, term in self.pins.items() if term}
        return Problem(self.goal, options, self.request.max_units, earlier, summers, pins)

    def rival_series(self, keys: Iterable[str]) -> list[Rivals]:
        """By the rules of these courses, and the major's."""
        own = (rules_of(self.entries[key]).rivals for key in keys)
        return sorted(rivals_in(self.clauses.node).union(*own))

    @functools.cached_property
    def started(self) -> set[Series | None]:
        """The series that the student has begun, even with a fail."""
        return set(map(series_of, [*self.student.completed, *self.planned, *self.retaken]))

    # A degree.

    def audit_with(self, keys: Iterable[str]) -> Audit:
        """As it would be once these courses are passed, and those of the settled terms."""
        passed = self.planned.union(keys)
        if passed not in self._audits:
            assert self.request.degree
            student = self.enrolment.student
            grades = {key: f"A {self.enrolment.units_of(key):g} units" for key in sorted(passed)}
            record = student.record.updated(grades)
            student = replace(student, record=record)
            self._audits[passed] = replace(self.request.degree, student=student, known=self.entries)
        return self._audits[passed]

    @functools.cached_property
    def _chosen_units(self) -> dict[str, float]:
        """Of courses with a range of units: what their requirement's other courses cannot give."""
        programs = self.request.degree.programs if self.request.degree else ()
        nodes = (node for each in programs for need in each.needs for node in nodes_of(need.tree))
        chosen: dict[str, float] = {}
        for count in (e for e in nodes if isinstance(e, AtLeast) and e.of == "units"):
            spans = {c.key: self.entries.units_of(c.key) or (0, 0) for c in courses_in(count)}
            rest = count.count - sum(low for low, high in spans.values() if low == high)
            chosen |= {
                key: min(high, rest) for key, (low, high) in spans.items() if low < min(high, rest)
            }
        return chosen

    @functools.cached_property
    def _audits(self) -> dict[frozenset[str], Audit]:
        return {}

    @functools.cached_property
    def spelled(self) -> list[list[Spelled]]:
        """Each program's requirements."""
        audit = self.audit_with(())
        speller = Speller(
            audit.judged_student,
            self.entries,
            audit.adjustments,
            self._form_of,
            self.enrolment.units_of,
        )
        return [speller.all_of(each) for each in audit.programs]

    @functools.cached_property
    def span(self) -> int:
        """The terms that a whole degree's units take at the least. It is 0 for any other goal."""
        if not (self.request.degree and self.request.degree.is_whole):
            return 0
        still = math.ceil(self._units_left / self.request.max_units)
        return min(len(self.settled_loads) + still, MOST_TERMS)

    @functools.cached_property
    def earned(self) -> float:
        """The record's units, less those that the plan's failed courses seem to add."""
        return self.enrolment.units - sum(map(self.enrolment.units_of, self.retaken))

    @functools.cached_property
    def _units_left(self) -> float:
        """After the settled terms."""
        named = [*self.planned, *self.retaken]
        unchosen = sum(self.settled_loads.values()) - sum(map(self.enrolment.units_of, named))
        return max(0, *(row.left - unchosen for row in self.audit_with(()).university))

    # Each course.

    def _option(self, key: str) -> Option:
        entry, terms = self.entries[key], self._terms_open(key)
        needs: dict[int, Requirement] = {}
        for span, version in self.versions(entry):
            rules = rules_of(version)
            if any(map(self.blocks, self.objections(key, self.calendar[span.start]))):
                terms -= set(span)
            if ceiling := rules.restriction.ceiling:
                most = max(self.request.max_units, campus_rules().load.full_time)
                at_most = self._units_at(most, summer=most)
                terms -= {term for term in span if at_most[term] >= ceiling.units}
            reached = (bisect.bisect_left(self.units_by, each.units) for each in rules.standings)
            for term in sorted({span.start, *(each for each in reached if each in span)}):
                needs[term] = self._need(version, self.units_by[term])
        units, is_doubtful = self.enrolment.units_of(key), self.seasons.never_saw(entry)
        option = Option(units, tuple(needs.items()), terms, is_doubtful)
        is_lower = level_of(key) == "lower"
        if not self.span:
            return replace(option, haste=2 if is_lower else 1)
        # Over a whole degree, even loads would else leave the end of a series for years.
        if is_lower or any(comes_before(each, key) for each in rules_of(entry).named):
            return replace(option, haste=5)
        as_a_sophomore = bisect.bisect_left(self.units_by, campus_rules().standing.sophomore)
        return replace(option, best_term=as_a_sophomore)

    def versions(self, entry: Entry) -> Iterator[tuple[range, Entry]]:
        """Each that is in force during the plan, with its terms."""
        end = MOST_TERMS
        spans = []
        while end:
            start = 0
            if entry.begins and entry.earlier:
                start = bisect.bisect_left(self.calendar, entry.begins)
            if start < end:
                spans.append((range(start, end), entry))
            end, entry = min(start, end), entry.earlier or entry
        return reversed(spans)

    def _need(self, entry: Entry, units: float) -> Requirement:
        need = self.enrolment.need_of(entry, units, self.student.planned)
        # A corequisite that is still to take goes in the same term, as its department means it to.
        if together := set(courses_in(rules_of(entry).corequisites)):
            need = changed(
                need, lambda e: replace(e, concurrent="required") if e in together else e
            )
        return self._in_one_form(need)

    def _terms_open(self, key: str) -> frozenset[int]:
        entry = self.entries[key]
        terms = self._terms_in(self.seasons.open_to(entry))
        # A student who picks a term may have seen the timetable, which we have not.
        if pinned := self.pins.get(key):
            terms = frozenset(n for n, term in enumerate(self.calendar) if term == pinned)
        if entry.ends:
            terms = frozenset(n for n in terms if not entry.has_ended(self.calendar[n]))
        return terms

    @functools.cached_property
    def _terms_in(self) -> Callable[[frozenset[Season]], frozenset[int]]:
        unsettled = [
            (n, t) for n, t in enumerate(self.calendar) if not self.after or t > self.after
        ]
        return functools.cache(
            lambda seasons: frozenset(n for n, term in unsettled if term.season in seasons)
        )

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

    # One course under several keys is planned under one.

    def _in_one_form(self, need: Requirement) -> Requirement:
        if all(len(self.entries.forms_of(each.key)) == 1 for each in courses_in(need)):
            return need
        same: dict[object, Course] = {}

        def change(node: Requirement) -> Requirement:
            if isinstance(node, Course):
                course = replace(node, key=self._form_of(node.key))
                return same.setdefault(tuple(vars(course).values()), course)
            if isinstance(node, AtLeast) and node.is_any and node.parts:
                return any_of(node.parts)
            return node

        return changed(need, change)

    def _form_of(self, key: str) -> str:
        forms = self.entries.forms_of(key)
        if len(forms) == 1:
            return key
        if key not in self._chosen_forms:
            self._chosen_forms.update(dict.fromkeys(forms, min(forms, key=self._drawbacks)))
        return self._chosen_forms[key]

    @functools.cached_property
    def _chosen_forms(self) -> dict[str, str]:
        return {}

    def _drawbacks(self, key: str) -> tuple[bool, ...]:
        """Of equals, the one that a rule named first is chosen."""
        request, entry = self.request, self.entries.get(key)
        if entry is None or key in request.what_if.bans:
            return (True,)
        return (
            False,
            key not in self.pins,
            entry.ends is not None,
            key not in request.targets,
            any(each.fault.blocks for each in self.objections(key, self.calendar[-1])),
            key not in self.student.completed,
            self.seasons.never_saw(entry),
            key.endswith(FORM_ENDINGS),
        )

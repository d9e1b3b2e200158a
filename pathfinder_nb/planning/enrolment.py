"""The one test of whether a student may take a course in a term.

A review applies it to each course of a plan. The planner applies it to each course that it might
use, and then to the plan that it has made.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..core.terms import Term
from ..requirements.audiences import Audience
from ..requirements.checks import LIKELY_UNITS
from ..requirements.credit import Limit, Limitation, read_limitation
from ..requirements.degree.judged import units_in_words
from ..requirements.evaluator import Student, evaluate
from ..requirements.prose import read_prerequisites, with_terms
from ..requirements.restrictions import Restriction, read_restriction
from ..requirements.tree import (
    NOTHING,
    Condition,
    Course,
    Recommended,
    Requirement,
    Standing,
    all_of,
    changed,
    courses_in,
    leaves,
    nodes_of,
)
from ..sources.catalog.entries import Entry, Shelf
from ..sources.catalog.index import level_of
from ..student.attempts import IN_PROGRESS, USUAL_UNITS, grade_in_words
from . import findings as faults
from .findings import Fault, Finding
from .request import joined, seasons_in_words
from .seasons import Seasons
from .series import Rivals, rivals_between, rivals_in


@dataclass(frozen=True, eq=False)
class Rules:
    """Of one version of a course."""

    course: str
    needs: Requirement
    """Its prerequisites, and what its restriction adds to them."""
    corequisites: Requirement
    limitation: Limitation
    restriction: Restriction

    @functools.cached_property
    def standings(self) -> list[Standing]:
        found = leaves(self.needs)
        return [e for e, role in found if isinstance(e, Standing) and role != "recommended"]

    @functools.cached_property
    def named(self) -> list[str]:
        """The courses that it may need."""
        nodes = [*nodes_of(self.needs), *nodes_of(self.corequisites)]
        advice = {c for each in nodes if isinstance(each, Recommended) for c in courses_in(each)}
        return [each.key for each in nodes if isinstance(each, Course) and each not in advice]

    @functools.cached_property
    def rivals(self) -> set[Rivals]:
        groups = (group for limit in self.limitation.limits for group in limit.after)
        overlapping = [key for group in groups if isinstance(group, frozenset) for key in group]
        return rivals_in(self.needs) | rivals_between([self.course], overlapping)

    @functools.cached_property
    def ways_round(self) -> list[Condition]:
        """What a student may have in place of a course, such as a placement exam."""
        found = leaves(self.needs)
        return [e for e, role in found if isinstance(e, Condition) and role == "alternative"]


def rules_of(entry: Entry) -> Rules:
    texts = entry.prerequisites, entry.corequisites, entry.credit_limitation, entry.restriction
    return _rules(entry.course, *texts)


@functools.lru_cache(maxsize=50_000)
def _rules(
    key: str, needs: str | None, along: str | None, limit: str | None, who: str | None
) -> Rules:
    restriction = read_restriction(who, key)
    return Rules(
        key,
        all_of([read_prerequisites(needs).tree, restriction.needs]),
        with_terms(read_prerequisites(along).tree, {"concurrent": "allowed"}),
        read_limitation(limit, key),
        restriction,
    )


def rule_of_needs(entry: Entry) -> str:
    """The catalog's words on the courses to take before it or with it."""
    restriction = entry.restriction if courses_in(rules_of(entry).restriction.needs) else None
    return " ".join(filter(None, [entry.prerequisites, entry.corequisites, restriction]))


class Beside(NamedTuple):
    """What a plan has put before a course, and in its term. Each is there in all its forms."""

    earlier: Mapping[str, tuple[str, Term]] = {}
    """With the key under which it was planned, and its term."""
    alongside: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Enrolment:
    student: Student
    entries: Shelf
    seasons: Seasons = field(default_factory=Seasons)
    majors: tuple[str, ...] = ()
    meets: tuple[str, ...] = ()
    """The courses whose way round, such as a placement exam, the student says that they have."""
    chosen_units: Mapping[str, float] = field(default_factory=dict)
    """Of courses with a range of units, where a requirement asks for more than the fewest."""

    @classmethod
    def of(cls, student: Student, entries: Shelf, **others: Any) -> Enrolment:
        """With what the catalog says of the record's courses."""

        def catalog_units(key: str) -> float | None:
            return entries[key].units_min if key in entries else None

        record = student.record
        if record:
            record = record.with_listings(entries.listings(each.course for each in record.attempts))
        return cls(replace(student, record=record, catalog_units=catalog_units), entries, **others)

    @functools.cached_property
    def units(self) -> float:
        """Those earned and in progress. A course whose units nobody gives counts for few."""
        rows = self.student.record.counted
        counted = (r.attempt for r in rows if r.earns_units or r.attempt.grade == IN_PROGRESS)
        given = ((each.units, self.student.catalog_units(each.course)) for each in counted)
        return sum(own if own is not None else listed or LIKELY_UNITS[0] for own, listed in given)

    @functools.cached_property
    def taken(self) -> dict[str, str | None]:
        """The courses passed or in progress, in all their forms, with their letter grades."""
        return {key: self.student.letter_in(key) for key in sorted(self.student.record.taken)}

    def units_of(self, key: str) -> float:
        units = self.chosen_units.get(key, self.student.catalog_units(key))
        return USUAL_UNITS if units is None else units

    def need_of(self, entry: Entry, units: float, planned: frozenset[str]) -> Requirement:
        """What is left of a course's rules for one who has so many units, and has planned those."""
        rules = rules_of(entry)
        needs = rules.needs
        if needs is NOTHING and rules.corequisites is NOTHING:
            return NOTHING
        if ways := self._ways_round_had(rules):
            needs = changed(needs, lambda node: NOTHING if node in ways else node)
        student = self._supposed(units, planned).judging(entry.course)
        return all_of(
            evaluate(each, student).remaining
            for each in (needs, rules.corequisites)
            if each is not NOTHING
        )

    def _ways_round_had(self, rules: Rules) -> list[Condition]:
        """Whoever has a grade in a course was placed into it, and repeats it with no new exam."""
        if rules.course in self.meets:
            return rules.ways_round
        has_a_grade = self.student.letter_in(rules.course) is not None
        return [each for each in rules.ways_round if has_a_grade and each.is_an_exam]

    @functools.cached_property
    def _supposed(self) -> Callable[[float, frozenset[str]], Student]:
        return functools.cache(
            lambda units, planned: replace(self.student, supposed_units=units, planned=planned)
        )

    def objections(self, key: str, term: Term, beside: Beside) -> Iterator[Finding]:
        """All but those that turn on its prerequisites, on class standing or on the season."""
        if key not in self.entries:
            fault = faults.RETIRED if self.entries.has_retired(key) else faults.UNLISTED
            yield fault.of(term, key, None, why=self.entries.why_not(key))
            return
        entry = self.entries[key]
        if entry.ends and entry.has_ended(term):
            yield faults.ENDED.of(term, key, None, ends=entry.ends.say())
        entry = entry.in_force(term)
        repeats = list(self._repeats(entry, term, beside))
        yield from repeats
        if entry.credit_limitation and not any(each.fault.blocks for each in repeats):
            yield from self._credit(entry, term, beside)
        if entry.restriction:
            yield from self._restrictions(entry, term, beside)

    def off_season(self, key: str, term: Term) -> Iterator[Finding]:
        entry = self.entries[key]
        if term.season not in self.seasons.open_to(entry):
            fault = faults.NOT_LISTED_THEN if entry.offered else faults.NEVER_RAN_THEN
            seasons = seasons_in_words(entry.offered or self.seasons.ran_in[key])
            yield fault.of(term, key, None, seasons=seasons)

    def _repeats(self, entry: Entry, term: Term, beside: Beside) -> Iterator[Finding]:
        key = entry.course
        if entry.is_repeatable:
            return
        if key in beside.earlier:
            same, first = beside.earlier[key]
            yield faults.PLANNED_TWICE.of(term, key, None, same=same, first=first.say())
        elif self.student.has_passed(key):
            attempt = self.student.counts_as[key]
            about = {"same": attempt.course, "grade": grade_in_words(attempt.grade)}
            if attempt.grade == IN_PROGRESS:
                yield faults.TAKING_ALREADY.of(term, key, None, **about)
            elif not self.student.may_repeat(key):
                yield faults.PASSED_ALREADY.of(term, key, None, **about)

    def _credit(self, entry: Entry, term: Term, beside: Beside) -> Iterator[Finding]:
        key, limitation = entry.course, rules_of(entry).limitation
        before = self._before(key, beside)
        found: list[Finding] = []
        for limit in sorted(limitation.limits, key=lambda each: (not each.is_sure, each.units)):
            causes = limit.causes(before)
            together = limit.causes(before | dict.fromkeys(beside.alongside))
            fault: Fault = faults.MAYBE_LESS_CREDIT
            if limit.is_sure and causes:
                fault = faults.LESS_CREDIT if limit.units else faults.NO_CREDIT
            elif limit.is_sure and not limit.units and self._bars_both(key, together, term):
                fault = faults.NO_CREDIT_TOGETHER
            if together:
                about = {"others": joined(causes or together), "units": units_in_words(limit.units)}
                found.append(fault.of(term, key, limit.words, **about))
        yield from sorted(found, key=lambda each: not each.fault.blocks)[:1]
        if limitation.unread:
            yield faults.UNREAD_LIMIT.of(term, key, "; ".join(limitation.unread))

    def _before(self, key: str, beside: Beside) -> dict[str, str | None]:
        """A repeat is judged by the rules on repeats, so its own forms are left out."""
        own = self.entries.forms_of(key)
        before = self.taken | dict.fromkeys(beside.earlier)
        return {each: letter for each, letter in before.items() if each not in own}

    def _bars_both(self, key: str, others: list[str], term: Term) -> bool:
        """Whether neither order would do, so that one term cannot either."""
        entries = (self.entries[each].in_force(term) for each in others if each in self.entries)
        theirs = (limit for entry in entries for limit in rules_of(entry).limitation.limits)
        return any(each.is_sure and each.causes({key: None}) for each in theirs)

    def _restrictions(self, entry: Entry, term: Term, beside: Beside) -> Iterator[Finding]:
        key, restriction = entry.course, rules_of(entry).restriction
        for audience in restriction.audiences:
            if fault := self._against(audience, key):
                yield fault.of(term, key, audience.words, major=joined(self.majors) or None)
        bars: list[tuple[Fault, list[Limit], Mapping[str, str | None]]] = [
            (faults.CLOSED_AFTER, restriction.after, self._before(key, beside)),
            (faults.CLOSED_BESIDE, restriction.beside, dict.fromkeys(beside.alongside)),
        ]
        for fault, limits, courses in bars:
            for limit in limits:
                if causes := limit.causes(courses):
                    sure = fault if limit.is_sure else faults.UNREAD_RESTRICTION
                    yield sure.of(term, key, limit.words, others=joined(causes))
        if restriction.unread:
            yield faults.UNREAD_RESTRICTION.of(term, key, "; ".join(restriction.unread))

    def _against(self, audience: Audience, key: str) -> Fault | None:
        if audience.is_for_graduates:
            # Whoever plans a graduate course, and names no major, may be a graduate student.
            may_be_one = is_graduate(key) and not self.majors
            return faults.MAYBE_CLOSED if may_be_one else faults.FOR_GRADUATES
        verdicts = list(map(audience.lets_in, self.majors or [None]))
        if any(verdicts):
            return None
        if None in verdicts:
            return faults.MAYBE_EXCLUDED if audience.is_excluded else faults.MAYBE_CLOSED
        return faults.HELD_FOR_MAJORS if audience.is_by_passes else faults.CLOSED


def is_graduate(key: str) -> bool:
    return level_of(key) in ("graduate", "professional")

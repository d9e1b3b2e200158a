"""Turns a request and the catalog's entries into a problem for the solver."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ...core._errors import InvalidArgumentError
from ...core._loop import checkpoint
from ...core.text._language import say
from ...core.text._terms import Season, Term
from ...sources.catalog._entries import Entry
from ..prerequisites._requirements import Course
from ._catalogs import read_prerequisites
from ._request import PlanRequest
from ._student import Student
from .solving._needs import Need, courses_in, every
from .solving._problem import MOST_TERMS, Option, Problem

USUAL_UNITS = 4.0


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
    seasons: Seasons
    student: Student
    """The request's, or after a failed course the student as they would then be."""
    after: Term | None = None
    """The terms up to this one are settled."""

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
            if key not in self.student.planned and (term is None or term > self.after)
        }

    @functools.cached_property
    def goal(self) -> Need:
        request = self.request
        wanted = [self.student.need(Course(key)) for key in request.targets]
        if request.checklist is not None:
            wanted.append(request.checklist.need(self.student))
        return every([*wanted, *map(Course, self.pins)])

    def need_of(self, key: str) -> Need:
        return self.student.need(read_prerequisites(self.entries[key].prerequisites).tree)

    def units_of(self, key: str) -> float:
        units = self.entries[key].units_min
        return USUAL_UNITS if units is None else units

    def chain(self) -> Iterator[tuple[str, Need | None]]:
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

    def _option(self, key: str, need: Need) -> Option:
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

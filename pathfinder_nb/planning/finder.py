"""The one finder of courses, over the catalog, the grade files and the reviews.

CourseScope is asked a course at a time, so which courses it is asked about must not tell it of the
student. Conditions are therefore public or private, and only the public ones pick those courses.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..core.areas import codes_in
from ..core.codes import parse_code, subject_of
from ..core.errors import InvalidArgumentError, NotFoundError, ServiceError
from ..core.language import Phrase
from ..core.loop import checkpoint, in_thread, together
from ..core.queries import Call
from ..core.terms import SEASONS, Term, current_term
from ..requirements.counting import holds
from ..requirements.tree import Course
from ..sources.catalog.entries import FORM_ENDINGS, Entry, Shelf
from ..sources.catalog.index import level_of
from ..sources.coursescope.client import Client
from ..sources.coursescope.professors import ratings_in
from ..stats.summaries import combine
from .course_ranking import Figures, Rating, place_of
from .enrolment import Beside, Enrolment, rule_of_needs
from .goals import Goal
from .wanted import ANY_AREA, Order, Wanted

MOST_COMPARED = 40
"""Courses whose ratings are read, to sort or filter by them."""
MOST_RATED = 24
"""Those whose ratings are read only to be shown."""

Test = Callable[[Entry], bool]

_NEEDS_GRADES = Phrase(
    "The official GPA comes from grade files, and none are loaded.",
    "官方平均绩点来自成绩文件，但目前没有加载。",
)
_NEEDS_SEASONS = Phrase(
    "Seasons come from grade files, and none that are loaded cover {season}.",
    "开课季节来自成绩文件，但没有加载涵盖{season}的文件。",
)
_NEEDS_REVIEWS = Phrase(
    "Ratings come from CourseScope, which was not given.",
    "评分来自 CourseScope，但没有提供该来源。",
)
_NEEDS_AREAS = Phrase(
    "This catalog says nothing of general education.", "这份课程目录没有通识教育信息。"
)
_NO_RATINGS = Phrase("The ratings could not be looked up. {error}", "未能查到评分。{error}")


class CannotApply(InvalidArgumentError):
    """The sources at hand cannot judge one of the conditions."""

    def __init__(self, condition: str, why: str) -> None:
        super().__init__(f"{condition}: {why}")
        self.condition, self.why = condition, why


@dataclass(frozen=True)
class Seat:
    """Who would take the course, and when."""

    enrolment: Enrolment
    term: Term
    beside: Beside = field(default_factory=Beside)
    planned_units: float = 0
    """Those of a plan's earlier terms."""

    def is_sure(self, entry: Entry) -> bool | None:
        """None if it is closed to them. False if that turns on something that we cannot judge."""
        enrolment, (earlier, alongside) = self.enrolment, self.beside

        def is_beside(course: Course) -> bool:
            return bool(course.concurrent) and course.key in alongside

        if enrolment.student.has_passed(entry.course):
            return None
        need = enrolment.need_of(entry, enrolment.units + self.planned_units, frozenset(earlier))
        if not holds(need, is_beside):
            return None
        found = list(enrolment.objections(entry.course, self.term, self.beside))
        if any(each.fault.blocks for each in found):
            return None
        return not found and holds(need, is_beside, guessing=False)


@dataclass
class Finder:
    """One search. `matches` does the work on this machine, and `read_ratings` asks CourseScope."""

    wanted: Wanted
    seat: Seat
    figures: Figures
    goal: Goal | None = None
    by_words: Sequence[str] | None = None
    """The courses that have the words, the closest first."""
    _is_sure: dict[str, bool | None] = field(default_factory=dict)

    @property
    def entries(self) -> Shelf:
        return self.seat.enrolment.entries

    def check(self, *, has_reviews: bool) -> None:
        """Raises for a condition that the sources cannot judge."""
        wanted, seasons = self.wanted, self.seat.enrolment.seasons
        season = wanted.season
        if season and season not in seasons.covered and not self.entries.lists_seasons:
            raise CannotApply("season", _NEEDS_SEASONS.say(season=SEASONS[season].say()))
        if (
            wanted.ge
            and self.entries
            and all(self.entries.areas_of(e) is None for e in self.entries)
        ):
            raise CannotApply("ge", _NEEDS_AREAS.say())
        if not self.figures.graded and (wanted.min_gpa is not None or wanted.sort == "gpa"):
            raise CannotApply("sort" if wanted.min_gpa is None else "min_gpa", _NEEDS_GRADES.say())
        if wanted.needs_ratings and not has_reviews:
            condition = "sort" if wanted.min_rating is None else "min_rating"
            raise CannotApply(condition, _NEEDS_REVIEWS.say())

    def matches(self) -> list[Entry]:
        """The best first. Ratings count as far as they have been read."""
        return self._in_order(
            self._passing(self._tests().values()), self.wanted.order, self.is_sure
        )

    def is_sure(self, entry: Entry) -> bool:
        """Of a match: that it is open to the student and counts, as far as that was asked."""
        opening = self.goal and self.goal.served_by(entry.course, self.entries)
        is_open = not self.wanted.open_to_me or self._openness(entry)
        return bool(is_open) and (not opening or opening.is_sure)

    def emptied_by(self) -> list[str]:
        """Of no matches: each condition without which there would be some.

        If there is no such one, the condition that took the last course away.
        """
        tests = self._tests()
        if blamed := [
            name
            for name in tests
            if any(self._passing(test for other, test in tests.items() if other != name))
        ]:
            return blamed
        names = list(tests)
        so_far = (self._passing(list(tests.values())[: at + 1]) for at in range(len(names)))
        return [name for name, left in zip(names, so_far, strict=True) if not any(left)][:1]

    def to_ask_about(self, shown: int) -> list[str]:
        """The courses whose ratings to read. They are the same whatever the record."""
        lists = self.goal.lists if self.goal else [lambda *_: True]
        passing = self._passing(self._public_tests().values(), current_term().next())
        listed = (e for e in passing if any(takes(e.course, self.entries) for takes in lists))
        if self.wanted.needs_ratings:
            most, found = MOST_COMPARED, self._in_order(listed, None, by_closeness=False)
        else:
            most = MOST_RATED if self._private_tests() else min(shown, MOST_RATED)
            found = self._in_order(listed, self.wanted.order)
        # Each requirement has its turn, or the first-year courses would take every place.
        by_list = [[e.course for e in found if takes(e.course, self.entries)] for takes in lists]
        return taking_turns(by_list)[:most]

    async def read_ratings(self, call: Call[Any], reviews: Client, shown: int) -> None:
        """Unless a condition needs them, a failure is only a note."""
        keys, asking = sorted(await in_thread(self.to_ask_about, shown)), Call(reviews)
        try:
            found = await together(_rating_of(key, asking) for key in keys)
        except ServiceError as error:
            if self.wanted.needs_ratings:
                raise
            call.go_without(_NO_RATINGS.say(error=error))
        else:
            self.figures.ratings.update(zip(keys, found, strict=True))
        call.replies += asking.replies

    def count_but_for_ratings(self) -> tuple[int, int]:
        """How many courses meet the other conditions, and of how many the ratings were read."""
        tests = (test for name, test in self._tests().items() if name != "min_rating")
        keys = [each.course for each in self._one_form_each(self._passing(tests))]
        return len(keys), sum(key in self.figures.ratings for key in keys)

    def _tests(self) -> dict[str, Test]:
        """By condition, the cheapest first."""
        tests, least = self._public_tests() | self._private_tests(), self.wanted.min_rating
        if least is not None:
            tests["min_rating"] = lambda e: (self.figures.rating_of(e.course).mean or 0) >= least
        return tests

    def _public_tests(self) -> dict[str, Test]:
        wanted, figures = self.wanted, self.figures
        ran_in, with_words = self.seat.enrolment.seasons.ran_in, frozenset(self.by_words or ())
        levels = (wanted.level,) if wanted.level else ("lower", "upper")
        tests: dict[str, Test] = {
            "subject": lambda e: subject_of(e.course) in wanted.subject,
            "text": lambda e: e.course in with_words,
            "level": lambda e: level_of(e.course) in levels,
            "ge": self._has_the_areas,
            "units": lambda e: _may_carry(e, wanted.units or 0),
            "season": lambda e: wanted.season in (e.offered or ran_in.get(e.course, ())),
            "min_gpa": lambda e: figures.gpa.get(e.course, -1) >= (wanted.min_gpa or 0),
            "no_prerequisites": lambda e: not (e.prerequisites or rule_of_needs(e)),
        }
        given = {"level", *wanted.model_dump(exclude_defaults=True)}
        return {name: test for name, test in tests.items() if name in given}

    def _private_tests(self) -> dict[str, Test]:
        tests: dict[str, Test] = {}
        if left_out := frozenset(self.wanted.without):  # often the courses that they have taken
            tests["without"] = lambda e: left_out.isdisjoint(
                [subject_of(e.course), *self.entries.forms_of(e.course)]
            )
        if goal := self.goal:
            has_passed = self.seat.enrolment.student.has_passed
            tests["counts_for"] = lambda e: bool(
                goal.served_by(e.course, self.entries) and not has_passed(e.course)
            )
        if self.wanted.open_to_me:
            tests["open_to_me"] = lambda e: self._openness(e) is not None
        return tests

    def _has_the_areas(self, entry: Entry) -> bool:
        areas = codes_in(entry.general_education)
        return bool(areas) and areas >= set(self.wanted.ge) - {ANY_AREA}

    def _openness(self, entry: Entry) -> bool | None:
        if entry.course not in self._is_sure:
            checkpoint()
            self._is_sure[entry.course] = self.seat.is_sure(entry)
        return self._is_sure[entry.course]

    def _passing(self, tests: Iterable[Test], term: Term | None = None) -> Iterable[Entry]:
        term = term or self.seat.term
        found: Iterable[Entry] = (
            each.in_force(term) for each in self.entries.values() if not each.has_ended(term)
        )
        if self.goal and (subjects := self.goal.subjects) and not self.wanted.subject:
            # Any other subject is in hand only because of the record.
            found = (each for each in found if subject_of(each.course) in subjects)
        for test in tests:
            found = filter(test, found)
        return found

    def _one_form_each(self, found: Iterable[Entry]) -> list[Entry]:
        """Of a course that is also online, or in another subject, the form that students know."""
        by_key, graded = {each.course: each for each in found}, self.figures.graded

        def rank(key: str) -> tuple[bool, bool, int, str]:
            is_online = key.endswith(FORM_ENDINGS) and key[:-1] in self.entries.forms_of(key)
            return key not in graded, is_online, -graded.get(key, 0), key

        def is_first(key: str) -> bool:
            forms = [each for each in self.entries.forms_of(key) if each in by_key]
            return len(forms) == 1 or key == min(forms, key=rank)

        return [entry for key, entry in by_key.items() if is_first(key)]

    def _in_order(
        self,
        found: Iterable[Entry],
        order: Order | None,
        is_sure: Test = lambda _: True,
        *,
        by_closeness: bool = True,
    ) -> list[Entry]:
        """By the figure, then by closeness to the words, and then the most taken first."""
        wanted = self.wanted
        closeness = {key: at for at, key in enumerate(self.by_words or ()) if by_closeness}
        is_broad = not (self.by_words or wanted.subject or (self.goal and self.goal.subjects))

        def rank(entry: Entry) -> tuple[object, ...]:
            key = entry.course
            return (
                *place_of(entry, wanted, order, self.figures, is_sure=is_sure(entry)),
                closeness.get(key, 0),
                # Else a free elective would be the next course of some other major's series.
                is_broad and entry.prerequisites is not None,
                -self.figures.graded.get(key, 0),
                parse_code(key) or (key,),
                key,
            )

        return sorted(self._one_form_each(found), key=rank)


def taking_turns(lists: Iterable[Iterable[str]]) -> list[str]:
    """The first course of each list, then the second of each, and so on. None comes twice."""
    in_turn = itertools.chain(*itertools.zip_longest(*lists))
    return list(dict.fromkeys(filter(None, in_turn)))


def _may_carry(entry: Entry, units: float) -> bool:
    least, most = entry.units_min, entry.units_max
    return least is not None and most is not None and least <= units <= most


async def _rating_of(key: str, asking: Call[Client]) -> Rating:
    call = Call(asking.client)
    try:
        professors = await ratings_in(call, key)
    except NotFoundError:
        return Rating()
    finally:
        asking.replies += call.replies
    if professors.empty:
        return Rating()
    row = (await in_thread(lambda: combine(professors, allow_incomplete=True))).iloc[0]
    n, difficulty_n = int(row["course_n"]), int(row["course_difficulty_n"])
    return Rating(
        float(row["course_rating"]) if n else None,
        n,
        float(row["course_difficulty"]) if difficulty_n else None,
        difficulty_n,
    )

"""The courses that could fill one card of a plan, in that card's term."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from ..core.errors import ServiceError
from ..core.loop import checkpoint, in_thread
from ..core.queries import Call
from ..core.terms import Term, term_of
from ..requirements.counting import holds
from ..requirements.degree.general_education import marks_of, parts
from ..requirements.degree.university import UPPER_DIVISION
from ..requirements.tree import Course
from ..sources.catalog.entries import FORM_ENDINGS, Entry
from ..sources.catalog.index import level_of
from ..sources.grades.book import Book
from ..student.attempts import LIKELY_UNITS
from .courses import open_courses
from .enrolment import Beside
from .professors import PlanSources, best_professors
from .request import PlanRequest
from .seasons import seasons_in
from .setting import Setting

MOST_OFFERS = 8
_MOST_RATED = 24
_MOST_TRIED = 300


class Offer(NamedTuple):
    course: str
    title: str | None
    units: float
    gpa: float | None
    graded: int | None
    is_sure: bool
    """No condition of it is left that we cannot judge."""
    professor: Mapping[str, Any] = {}
    """The best rated of late: `professor`, `course_rating` and `course_n`."""


async def offers_for(
    card: Mapping[str, Any], plan: pd.DataFrame, request: PlanRequest, sources: PlanSources
) -> list[Offer]:
    """`card` is a row of the plan. The surest come first, and then the most taken."""
    courses = await open_courses(Call(sources.catalog))
    if choices := _listed(card["choices"]):
        await courses.fetch(choices)
        await courses.fetch_privately([*request.student.completed, *plan["course"].dropna()])
    else:
        await courses.fetch_subjects(None)
    book = await sources.grades.book() if sources.grades else None
    setting = Setting(request, courses.entries, seasons_in(book, courses))
    of_its_kind = await in_thread(_of_its_kind, card, setting)
    offers = await in_thread(_that_fit, of_its_kind[:_MOST_TRIED], card, plan, setting, book)
    if sources.reviews is None:
        return offers
    try:
        # Which of them fit would tell of the record, so the same ones are asked for by everyone.
        best = await best_professors([e.course for e in of_its_kind[:_MOST_RATED]], sources)
    except ServiceError:
        return offers
    return [e._replace(professor=best[e.course].row) if e.course in best else e for e in offers]


def _listed(cell: str | None) -> list[str]:
    return cell.split(", ") if cell else []


def _of_its_kind(card: Mapping[str, Any], setting: Setting) -> list[Entry]:
    entries, seasons, term = setting.entries, setting.seasons, term_of(card["term"])
    must_be, choices = _listed(card["must_be"]), _listed(card["choices"])
    wanted = [part.areas for part in parts() if part.name in must_be]
    levels = ("upper",) if UPPER_DIVISION in must_be else ("lower", "upper")
    least = min(card["units"], *LIKELY_UNITS)

    def is_of_its_kind(entry: Entry) -> bool:
        key = entry.course
        if entry.has_ended(term) or term.season not in seasons.open_to(entry):
            return False
        if key.endswith(FORM_ENDINGS) and key[:-1] in entries.forms_of(key) and not choices:
            return False
        is_whole = level_of(key) in levels and (entry.units_min or 0) >= least
        return bool(choices) or (is_whole and all(e & marks_of(key, entries) for e in wanted))

    listed = filter(None, map(entries.get, choices)) if choices else entries.values()

    def rank(entry: Entry) -> tuple[bool, int, str]:
        """Else a free elective would be the next course of some other major's series."""
        is_for_specialists = not choices and entry.prerequisites is not None
        return is_for_specialists, -seasons.graded.get(entry.course, 0), entry.course

    return sorted(filter(is_of_its_kind, listed), key=rank)


def _that_fit(
    entries: list[Entry],
    card: Mapping[str, Any],
    plan: pd.DataFrame,
    setting: Setting,
    book: Book | None,
) -> list[Offer]:
    term, enrolment = term_of(card["term"]), setting.enrolment
    passed = plan[plan["change"] != "failed"]
    placed = {
        form: (key, term_of(when))
        for key, when in zip(passed["course"], passed["term"], strict=True)
        if pd.notna(key)
        for form in setting.entries.forms_of(key)
    }
    earlier = {form: place for form, place in placed.items() if place[1] < term}
    alongside = {f for f, (key, when) in placed.items() if when == term and key != card["course"]}
    beside = Beside(earlier, frozenset(alongside))
    units = enrolment.units + _units_before(term, passed)

    def is_beside(course: Course) -> bool:
        return bool(course.concurrent) and course.key in alongside

    def fitting() -> Iterator[Offer]:
        for entry in entries:
            checkpoint()
            key = entry.course
            if (
                key in placed
                or key in setting.request.what_if.bans
                or enrolment.student.has_passed(key)
            ):
                continue
            found = list(enrolment.objections(key, term, beside))
            need = enrolment.need_of(entry.in_force(term), units, frozenset(earlier))
            if holds(need, is_beside) and not any(each.fault.blocks for each in found):
                is_sure = not found and holds(need, is_beside, guessing=False)
                gpa = book.gpa_by_course.get(key) if book else None
                graded = setting.seasons.graded.get(key)
                yield Offer(key, entry.title, enrolment.units_of(key), gpa, graded, is_sure)

    return sorted(fitting(), key=lambda each: not each.is_sure)[:MOST_OFFERS]


def _units_before(term: Term, plan: pd.DataFrame) -> float:
    return float(plan["units"][[term_of(each) < term for each in plan["term"]]].sum())

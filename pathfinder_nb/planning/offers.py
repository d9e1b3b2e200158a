"""The courses that could fill one card of a plan: the finder's, for that card and its term."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from ..core.codes import subject_of
from ..core.errors import ServiceError
from ..core.loop import in_thread
from ..core.queries import Call
from ..core.terms import term_of
from ..requirements.degree.general_education import marks_of, parts
from ..requirements.degree.university import UPPER_DIVISION
from ..sources.catalog.entries import Shelf
from ..student.attempts import LIKELY_UNITS
from .course_ranking import Figures
from .courses import open_courses
from .enrolment import Beside
from .finder import Finder, Seat
from .goals import Goal, Opening
from .professors import PlanSources, best_professors
from .request import PlanRequest
from .seasons import seasons_in
from .setting import Setting
from .wanted import Wanted

MOST_OFFERS = 8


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
    """`card` is a row of the plan."""
    courses = await open_courses(Call(sources.catalog))
    if choices := _listed(card["choices"]):
        await courses.fetch(choices)
        await courses.fetch_privately([*request.student.completed, *plan["course"].dropna()])
    else:
        await courses.fetch_subjects(None)
    book = await sources.grades.book() if sources.grades else None
    setting = Setting(request, courses.entries, seasons_in(book, courses))
    passed = plan[plan["change"] != "failed"]
    is_upper = not choices and UPPER_DIVISION in _listed(card["must_be"])
    wanted = Wanted(level="upper" if is_upper else None, open_to_me=True).model_copy(
        update={"without": (*passed["course"].dropna(), *request.what_if.bans)}
    )
    finder = Finder(wanted, _seat(card, passed, setting), Figures.of(book), _goal(card, setting))
    offers = await in_thread(_first_offers, finder)
    if sources.reviews is None:
        return offers
    try:
        best = await best_professors(await in_thread(finder.to_ask_about, MOST_OFFERS), sources)
    except ServiceError:
        return offers
    return [e._replace(professor=best[e.course].row) if e.course in best else e for e in offers]


def _listed(cell: str | None) -> list[str]:
    return cell.split(", ") if cell else []


def _goal(card: Mapping[str, Any], setting: Setting) -> Goal:
    season, choices = term_of(card["term"]).season, frozenset(_listed(card["choices"]))
    areas = [part.areas for part in parts() if part.name in _listed(card["must_be"])]
    least = min(card["units"], *LIKELY_UNITS)

    def takes(key: str, entries: Shelf) -> bool:
        if season not in setting.seasons.open_to(entries[key]):
            return False
        if choices:
            return key in choices
        is_whole = (entries[key].units_min or 0) >= least
        return is_whole and all(each & marks_of(key, entries) for each in areas)

    return Goal([Opening(card["why"], takes)], [takes], set(map(subject_of, choices)) or None)


def _seat(card: Mapping[str, Any], passed: pd.DataFrame, setting: Setting) -> Seat:
    term, terms = term_of(card["term"]), list(map(term_of, passed["term"]))
    placed = {
        form: (key, when)
        for key, when in zip(passed["course"], terms, strict=True)
        if pd.notna(key)
        for form in setting.entries.forms_of(key)
    }
    earlier = {form: place for form, place in placed.items() if place[1] < term}
    alongside = {f for f, (key, when) in placed.items() if when == term and key != card["course"]}
    units = float(passed["units"][[each < term for each in terms]].sum())
    return Seat(setting.enrolment, term, Beside(earlier, frozenset(alongside)), units)


def _first_offers(finder: Finder) -> list[Offer]:
    figures, units_of = finder.figures, finder.seat.enrolment.units_of
    return [
        Offer(
            entry.course,
            entry.title,
            units_of(entry.course),
            figures.gpa.get(entry.course),
            figures.graded.get(entry.course),
            finder.is_sure(entry),
        )
        for entry in finder.matches()[:MOST_OFFERS]
    ]

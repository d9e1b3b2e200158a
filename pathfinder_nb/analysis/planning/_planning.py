"""From a request and its sources to a plan's frame."""

from __future__ import annotations

from dataclasses import dataclass, replace

import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core._loop import in_thread
from ...core.text._language import say
from ...sources.coursescope._client import Client
from ...sources.grades._book import Book
from ...sources.grades._client import GradesClient
from ._blockers import NoPlanError
from ._catalogs import AnyCatalog, Shelf
from ._drafting import Draft, draft
from ._request import PlanRequest, WhatIf
from ._schemas import PLAN
from ._setting import Seasons, Setting
from .describing._professors import with_professors
from .describing._rows import rows_of
from .describing._summary import (
    change_of,
    changes_from,
    guess_note,
    notes_on,
    stop_reason,
    summary_of,
)
from .solving._search import Deadline


@dataclass(frozen=True)
class PlanSources:
    catalog: AnyCatalog
    grades: GradesClient | None = None
    reviews: Client | None = None
    """For each course's best-rated professor."""


async def make_plan(request: PlanRequest, sources: PlanSources) -> pd.DataFrame:
    """With a what-if, the plan without it is made too, to show what changes."""
    shelf = await Shelf.open(sources.catalog)
    book = await sources.grades.book() if sources.grades else None
    plain = replace(request, what_if=WhatIf())
    for each in (plain, request):
        while lacking := await _lacking(each, shelf):
            await shelf.fetch(lacking)
    frame = await in_thread(_plan_frame, request, shelf, book)
    return await with_professors(frame, sources.reviews) if sources.reviews else frame


async def _lacking(request: PlanRequest, shelf: Shelf) -> list[str]:
    """The next links of the chain that CourseScope has yet to be asked for."""
    if shelf.is_whole:
        return []
    setting = _setting(request, shelf, None)
    keys = await in_thread(lambda: [key for key, _ in setting.chain()])
    return shelf.lacks(key for key in keys if key not in request.what_if.bans)


def _setting(request: PlanRequest, shelf: Shelf, book: Book | None) -> Setting:
    seasons = Seasons(book.seasons, book.seasons_covered) if book else Seasons()
    return Setting(request, shelf.entries, seasons, request.student.failing(request.what_if.fails))


def _plan_frame(request: PlanRequest, shelf: Shelf, book: Book | None) -> pd.DataFrame:
    if book is not None:
        enter_grades(book, shelf)
    setting, before = _setting(request, shelf, book), None
    if request.what_if != WhatIf():
        before = _without_what_ifs(_setting(replace(request, what_if=WhatIf()), shelf, book))
    try:
        plan = draft(setting, Deadline(), before)
    except NoPlanError as error:
        if cut := shelf.cut_note:
            raise NoPlanError(cut, blockers=[cut]) from error
        raise
    rows = rows_of(plan, setting)
    for row, step in zip(rows, plan.steps, strict=True):
        if before is not None:
            row |= change_of(step, before, setting)
        if book is not None:
            row["gpa"] = book.gpa_by_course.get(step.course)
            row["graded"] = book.graded_by_course.get(step.course)

    call = shelf.call
    if reason := stop_reason(plan):
        call.cut_short(reason)
    warnings = list(filter(None, [shelf.cut_note, reason, guess_note(plan)]))
    for note in [*warnings, *notes_on(setting)]:
        call.warn(note)
    changes = changes_from(before, plan, setting) if before else []
    call.details.update(
        summary=[*summary_of(plan, setting), *changes],
        changes=changes,
        warnings=warnings,
        calendar=[str(term) for term in plan.calendar],
        terms=plan.length,
        units=plan.units,
        max_units=request.max_units,
        chain=[step.course for step in plan.chain()],
        is_personal=request.is_personal,
        has_only_coursescope=book is None and not shelf.is_whole,
        proven=reason is None,
        has_cautious_plan=plan.cautious is not None,
    )
    is_complete = reason is None and request.is_complete
    return shelf.frame(PLAN, rows, is_personal=request.is_personal, is_complete=is_complete)


def enter_grades(book: Book, shelf: Shelf) -> None:
    if shelf.call.replies and book.receipt.is_demo != shelf.is_demo:
        raise InvalidArgumentError(
            say(
                "The demo campus and real data never share a plan. Use demo=True for both the "
                "catalog and the grades, or for neither.",
                "演示校园的数据不能与真实数据混用。课程目录和成绩要么都用 demo=True，要么都不用。",
            )
        )
    book.receipt.enter_in(shelf.call)


def _without_what_ifs(setting: Setting) -> Draft | None:
    """There may be none: a summer or a pin can be what makes a plan possible."""
    try:
        return draft(setting, Deadline())
    except NoPlanError:
        return None

"""From a request and its sources to a `Plan`."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..core.errors import (
    InvalidArgumentError,
    warn_of,
)
from ..core.files import path_of, save_export
from ..core.frames import info
from ..core.language import Language, current_language, say, speaking
from ..core.loop import in_thread, run
from ..core.queries import Call
from ..core.services import checked_service, client_of, default_service, is_demo
from ..core.terms import term_of
from ..requirements.degree.spelling import Speller
from ..requirements.evaluator import Student
from ..requirements.tree import courses_in
from ..sources.catalog.entries import Shelf
from ..sources.catalog.service import Catalog
from ..sources.coursescope.client import Client
from ..sources.coursescope.service import CourseScope
from ..sources.grades.book import Book
from ..sources.grades.service import Grades
from ..student.record import Record
from .blockers import NoPlanError
from .columns import PLAN
from .courses import (
    MOST_FETCHED,
    AnyCatalog,
    Courses,
    frame_of_courses,
    open_courses,
)
from .degree_words import obstacles_of, row_of_a_card, warnings_of
from .describing import (
    NO_SEASONS,
    change_of,
    changes_from,
    guess_note,
    major_note,
    notes_on,
    rows_of,
    stop_reason,
    summary_of,
    what_sets_the_length,
)
from .drafting import Draft, draft
from .enrolment import rules_of
from .offers import Offer, offers_for
from .professors import PlanSources, with_professors
from .request import PlanRequest, WhatIf
from .seasons import seasons_in
from .setting import Setting
from .solver import Deadline

if TYPE_CHECKING:
    from ..views.plan_board import PlanBoard


async def make_plan(request: PlanRequest, sources: PlanSources) -> pd.DataFrame:
    """With a what-if, the plan without it is made too, to show what changes."""
    courses = await open_courses(Call(sources.catalog))
    book = await sources.grades.book() if sources.grades else None
    await fetch_chains([replace(request, what_if=WhatIf()), request], courses)
    frame = await in_thread(_plan_frame, request, courses, book)
    return await with_professors(frame, sources)


async def fetch_chains(requests: Sequence[PlanRequest], courses: Courses) -> None:
    """Puts in hand each course that could lead to the requests' one goal, a link at a time.

    To leave out what a student has passed would tell the source their record, so a beginner's
    chains are read. Only where those are too long to read does the student's own follow.
    """

    def own_chains() -> list[str]:
        return [key for each in requests for key, _ in Setting(each, courses.entries).chain()]

    if courses.is_at_hand:
        return
    if requests[-1].degree:
        await _fetch_for_a_degree(requests[-1], courses)
    while await courses.fetch(
        keys := could_lead_to(requests[-1], courses.entries), is_needed=False
    ):
        pass
    while not courses.can_list and await courses.fetch(await in_thread(own_chains)):
        pass
    # Class standing turns on a whole record's units. Only then are its subjects read.
    attempts = (each for request in requests for each in request.student.record.attempts)
    unweighed = {each.course for each in attempts if each.units is None and each.is_course}
    is_lacking = not unweighed <= courses.entries.keys() and _asks_standing(keys, courses)
    if is_lacking and _asks_standing(await in_thread(own_chains), courses):
        await courses.fetch_privately(unweighed)


async def _fetch_for_a_degree(request: PlanRequest, courses: Courses) -> None:
    assert request.degree
    if not courses.can_list:
        raise InvalidArgumentError(
            say(
                "A plan for a program needs pf.Catalog(), since CourseScope cannot list courses.",
                "按专业要求规划须使用 pf.Catalog()，因为 CourseScope 无法列出全部课程。",
            )
        )
    await courses.fetch_subjects(sorted(request.degree.subjects))
    await courses.fetch_privately(request.student.completed)


def could_lead_to(request: PlanRequest, entries: Shelf) -> list[str]:
    """The courses that a beginner might need for the same goal. They tell nothing of a student."""
    named = courses_in(request.checklist.rule) if request.checklist else []
    if degree := request.degree:
        speller = Speller(Student(Record()), entries, degree.adjustments)
        named = [
            c for each in degree.programs for need in speller.all_of(each) for c in need.courses
        ]
    found = dict.fromkeys([*request.targets, *request.what_if.placed, *(e.key for e in named)])
    for key in (keys := list(found)):
        entry = entries.get(key)
        if entry is None or entry.has_ended(request.start):
            continue
        versions = (entry, entry.in_force(request.start))
        leads_here = [each for version in versions for each in rules_of(version).named]
        news = [each for each in (*entries.forms_of(key), *leads_here) if each not in found]
        found |= dict.fromkeys(news)
        keys += dict.fromkeys(news)
    return keys


def _asks_standing(keys: list[str], courses: Courses) -> bool:
    rules = (rules_of(courses.entries[key]) for key in keys if key in courses.entries)
    return any(each.standings or each.restriction.ceiling for each in rules)


def _beginners_chain(request: PlanRequest, entries: Shelf) -> list[str]:
    listed = filter(None, map(entries.get, could_lead_to(request, entries)))
    return [each.course for each in listed if not each.has_ended(request.start)][:MOST_FETCHED]


def _plan_frame(request: PlanRequest, courses: Courses, book: Book | None) -> pd.DataFrame:
    setting, before = Setting(request, courses.entries, seasons_in(book, courses)), None
    if request.what_if != WhatIf():
        before = _without_what_ifs(replace(setting, request=replace(request, what_if=WhatIf())))
    try:
        plan = draft(setting, Deadline(), before)
    except NoPlanError as error:
        if cut := courses.cut_note:
            raise NoPlanError(cut, blockers=[cut]) from error
        raise
    rows = rows_of(plan, setting)
    for row, step in zip(rows, plan.steps, strict=True):
        if before is not None:
            row |= change_of(step, before, setting)
        if book is not None:
            row["gpa"] = book.gpa_by_course.get(step.course)
            row["graded"] = book.graded_by_course.get(step.course)

    rows += [row_of_a_card(term, card) for term, card in plan.electives]
    rows.sort(key=lambda row: term_of(row["term"]))

    call = courses.call
    if reason := stop_reason(plan):
        call.cut_short(reason)
    warnings = list(filter(None, [courses.cut_note, reason, guess_note(plan), major_note(plan)]))
    obstacles = list(obstacles_of(plan))
    warnings += [*obstacles, *warnings_of(plan, setting)]
    for note in [*warnings, *notes_on(setting)]:
        call.warn(note)
    changes = changes_from(before, plan, setting) if before else []
    call.details.update(
        summary=[*summary_of(plan, setting), *changes],
        changes=changes,
        what_sets_it=list(what_sets_the_length(plan, setting)),
        warnings=warnings,
        obstacles=obstacles,
        calendar=[str(term) for term in plan.calendar],
        terms=plan.length,
        units=plan.units,
        max_units=request.max_units,
        chain=[step.course for step in plan.chain()],
        is_personal=request.is_personal,
        could_lead_there=_beginners_chain(request, courses.entries) if request.is_personal else [],
        is_for_a_program=request.degree is not None,
        has_only_coursescope=book is None and not courses.can_list,
        proven=reason is None,
    )
    is_complete = reason is None and request.is_complete
    return frame_of_courses(
        courses, PLAN, rows, is_personal=request.is_personal, is_complete=is_complete
    )


def _without_what_ifs(setting: Setting) -> Draft | None:
    """There may be none: a summer or a pin can be what makes a plan possible."""
    try:
        return draft(setting, Deadline())
    except NoPlanError:
        return None


# A plan in a user's hands: a DataFrame that shows itself as a board, and can be changed.


@dataclass(frozen=True)
class Planner:
    sources: PlanSources
    reviews_when_shown: Client | None
    """Professors cost a request a course, so unless asked for they wait for a board or a page."""
    language: Language

    def plan(self, request: PlanRequest) -> Plan:
        with speaking(self.language):
            return self._wrapped(run(make_plan(request, self.sources)), request)

    def plan_to_show(self, request: PlanRequest) -> Plan:
        return self.completed(self.plan(request), request)

    def completed(self, plan: Plan, request: PlanRequest) -> Plan:
        if self.reviews_when_shown is None or plan.empty:
            return plan
        with speaking(self.language):
            sources = replace(self.sources, reviews=self.reviews_when_shown)
            return self._wrapped(run(with_professors(plan, sources)), request)

    def offers(
        self, card: Mapping[str, Any], plan: pd.DataFrame, request: PlanRequest
    ) -> list[Offer]:
        sources = replace(self.sources, reviews=self.sources.reviews or self.reviews_when_shown)
        with speaking(self.language):
            return run(offers_for(card, plan, request, sources))

    def _wrapped(self, frame: pd.DataFrame, request: PlanRequest) -> Plan:
        plan = Plan(frame.copy())
        plan.attrs = frame.attrs
        vars(plan)["_making"] = _Making(self, request, frame)
        return plan


@dataclass
class _Making:
    planner: Planner
    request: PlanRequest
    rows: pd.DataFrame
    """As they were made, to tell whether the plan has been edited since."""
    board: PlanBoard | None = None


class Plan(pd.DataFrame):
    """A row a course, in term order. A filtered, sorted or copied one is a plain DataFrame."""

    @property
    def board(self) -> PlanBoard:
        """The widget. After changes on it, `board.plan` is the plan that it shows."""
        from ..views.plan_board import PlanBoard

        making = self._made()
        if making.board is None:
            planner, request = making.planner, making.request
            shown = planner.completed(self, request)
            making.board = PlanBoard(
                shown, request, planner.plan_to_show, planner.language, offer=planner.offers
            )
        return making.board

    def what_if(self, *, cautious: bool | None = None, **changes: object) -> Plan:
        """This plan with a further `pin`, `ban`, `move`, `summer`, `fail` or `meet`."""
        making = self._made()
        request = making.request.changed_by(WhatIf.of(**changes).failing_as_in(self))
        if cautious is not None:
            request = replace(request, is_cautious=cautious)
        changed = making.planner.plan(request)
        warn_of_limits(changed)
        return changed

    def export(self, path: str | os.PathLike[str]) -> Path:
        """Write one page to print (.html), or a workbook (.xlsx)."""
        from ..views.plan_exports import FORMATS

        target, making = path_of(path), self._made()
        write = FORMATS.get(target.suffix.lower().removeprefix("."))
        if write is None:
            raise InvalidArgumentError(
                say(
                    "A plan is exported as .html, which is one page to print, or as .xlsx.",
                    "计划可以导出为 .html（可打印的单页）或 .xlsx。",
                )
            )
        shown = making.planner.completed(self, making.request)
        save_export(target, write(shown, making.planner.language))
        return target

    def _is_as_made(self) -> bool:
        making = vars(self).get("_making")
        return making is not None and bool(making.rows.equals(self))

    def _made(self) -> _Making:
        if not self._is_as_made():
            raise InvalidArgumentError(
                say(
                    "This plan was edited or read from a file, so its reasons may no longer hold. "
                    "Make it again, with pin, ban or move for your changes.",
                    "这份计划被修改过或是从文件读取的，其中的理由可能已不成立。"
                    "请重新生成，并用 pin、ban 或 move 表达你的调整。",
                )
            )
        making: _Making = vars(self)["_making"]
        return making

    def _display_(self) -> object:
        """marimo's way to show an object."""
        return self.board if self._is_as_made() else pd.DataFrame(self)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(self._display_())


def request_behind(plan: object) -> PlanRequest | None:
    """None unless it is one of our plans, as we made it."""
    return plan._made().request if isinstance(plan, Plan) and plan._is_as_made() else None


def planner(catalog: object, grades: object, reviews: object) -> Planner:
    """The professors are by default the catalog's own, if it is CourseScope or the demo's.

    The grade files are by default the office's, since a plan that knows no seasons misleads.
    """
    if grades is None and isinstance(catalog, Catalog | CourseScope) and not is_demo(catalog):
        grades = default_service(Grades, demo=False)
    clients = PlanSources(
        catalog_client(catalog),
        None if grades is None else client_of(checked_service("grades", grades, Grades)),
    )
    if reviews is not None:
        given = checked_service("reviews", reviews, CourseScope)
        return Planner(replace(clients, reviews=client_of(given)), None, current_language())
    own = catalog if isinstance(catalog, CourseScope) else None
    if isinstance(catalog, Catalog) and is_demo(catalog):
        own = default_service(CourseScope, demo=True)
    return Planner(clients, client_of(own) if own else None, current_language())


def catalog_client(catalog: object) -> AnyCatalog:
    if isinstance(catalog, CourseScope):
        return client_of(catalog)
    client: AnyCatalog = client_of(
        checked_service("catalog", catalog, Catalog, or_else=CourseScope)
    )
    return client


def warn_of_limits(plan: Plan) -> None:
    """Only what is out of the ordinary. The board and `pf.info` have every note."""
    about = info(plan)
    notes = [about.stop_reason] if about.stop_reason else []
    notes += about.details["obstacles"]
    if about.details["has_only_coursescope"] and not plan.empty:
        notes.append(NO_SEASONS.say())
    warn_of(notes)

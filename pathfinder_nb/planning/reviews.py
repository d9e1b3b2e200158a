"""`pf.planning.review`: what is wrong in a student's own plan, as findings and as a board."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..core.codes import subject_of
from ..core.columns import Schema
from ..core.errors import InvalidArgumentError
from ..core.language import Language, Phrase, current_language, say, speaking
from ..core.loop import in_thread, run
from ..core.queries import Call
from ..core.terms import Term
from ..requirements.evaluator import Student
from ..sources.grades.book import Book
from ..student.campus import campus_rules
from .columns import FINDINGS, PLAN
from .courses import Courses, frame_of_courses, open_courses
from .describing import cells_of_findings, cells_of_links, most_pressing, notes_on
from .drafting import as_chosen
from .enrolment import rules_of
from .findings import Finding
from .planner import Plan, request_behind
from .professors import PlanSources
from .request import PlanRequest, WhatIf, joined, major_named, next_term_of, sentences
from .reviewing import Reviewed, Slot, links_of, review_of
from .seasons import seasons_in
from .setting import Setting
from .written_plans import WrittenPlan, read_plan

if TYPE_CHECKING:
    from ..views.plan_board import PlanBoard

_YOURS = Phrase("You planned it.", "这是你自己排的课。")
_NOT_CHECKED = Phrase(
    "Not checked: {entries}. Only a course's code is checked, and of several choices the first.",
    "未检查：{entries}。只检查课程代码；有多个备选时只检查第一个。",
)
_MOST_UNREAD = 12
NO_FAULT = Phrase(
    "Nothing that we can check stands in this plan's way.",
    "就我们能检查的范围而言，这份计划没有障碍。",
)


@dataclass(frozen=True)
class ToReview:
    """A plan as it was given. The request has the student, and the changes made on a board."""

    written: WrittenPlan
    request: PlanRequest
    is_ours: bool = False
    """We made it, so its request already holds what the student chose."""

    @classmethod
    def of(cls, plan: object, record: Any, major: object) -> ToReview:
        student = Student.of(record)
        ours = request_behind(plan)
        is_empty = ours and isinstance(plan, Plan) and plan["course"].isna().all()
        written = WrittenPlan() if is_empty else read_plan(plan, next_term_of(student))
        if ours:
            student = ours.student if record is None else student
            request = replace(ours, student=student, major=major_named(major) or ours.major)
            return cls(written, request, is_ours=True)
        start = min([*(each.slot.term for each in written.courses), *written.unchosen])
        keys = tuple(dict.fromkeys(each.slot.course for each in written.courses))
        start, most = Term.of(start.year, start.season), campus_rules().load.most
        return cls(
            written, PlanRequest(keys, None, student, start, most, WhatIf(), major_named(major))
        )

    def slots(self, courses: Courses) -> Iterator[Slot]:
        subjects = set(map(subject_of, courses.entries))
        # The term that is under way may be in the plan and on the record too.
        on_record = {
            (row.attempt.term, row.attempt.course) for row in self.request.student.record.counted
        }
        for slot, is_sure in self.written.courses:
            is_a_course = is_sure or subject_of(slot.course) in subjects
            if is_a_course and (slot.term, slot.course) not in on_record:
                yield from [slot] if self.is_ours else self._changed(slot)

    def _changed(self, slot: Slot) -> list[Slot]:
        what_if, key = self.request.what_if, slot.course
        if key in what_if.bans:
            return []
        placed = what_if.placed.get(key)
        if key not in what_if.fails:
            return [slot._replace(term=placed or slot.term)]
        failed = what_if.fails[key] or slot.term
        return [Slot(failed, key, is_failed=True), Slot(placed or failed.next(), key)]


async def review_frames(asked: ToReview, sources: PlanSources) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Its findings, and the plan with a row a course."""
    courses = await open_courses(Call(sources.catalog))
    await _fetch(asked, courses)
    book = await sources.grades.book() if sources.grades else None
    return await in_thread(_frames, asked, courses, book)


async def _fetch(asked: ToReview, courses: Courses) -> None:
    """The plan's courses; and the subjects of what they ask for, and of the record."""
    written = asked.written.courses
    if not courses.can_list:
        await courses.fetch(sorted(each.slot.course for each in written if each.is_sure))
    await courses.fetch_privately(each.slot.course for each in written)
    planned = filter(None, (courses.entries.get(each.slot.course) for each in written))
    named = sorted({key for entry in planned for key in rules_of(entry).named})
    await courses.fetch(named, is_needed=False)
    await courses.fetch_privately(asked.request.student.completed)


def _frames(
    asked: ToReview, courses: Courses, book: Book | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    request = asked.request
    setting = Setting(request, courses.entries, seasons_in(book, courses))
    slots = list(asked.slots(courses))
    reviewed = review_of(slots, setting.enrolment, request.start, asked.written.unchosen)
    if asked.is_ours:
        reviewed = [
            r._replace(findings=[as_chosen(f, setting) for f in r.findings]) for r in reviewed
        ]
    found = [finding for each in reviewed for finding in each.findings]
    for note in notes_on(setting):
        courses.call.warn(note)
    verdict = _verdict([finding for each in reviewed for finding in most_pressing(each.findings)])
    summary = [verdict, *_left_out(asked.written)]
    unchosen = {str(term): units for term, units in asked.written.unchosen.items()}
    courses.call.details.update(summary=summary, unchosen=unchosen, is_personal=True)

    def frame(schema: Schema, rows: list[dict[str, Any]]) -> pd.DataFrame:
        return frame_of_courses(
            courses, schema, rows, is_personal=True, is_complete=request.is_complete
        )

    cards = [_card(each, setting, book) for each in reviewed]
    return frame(FINDINGS, list(map(_row, found))), frame(PLAN, cards)


def _left_out(written: WrittenPlan) -> Iterator[str]:
    if unread := list(dict.fromkeys(written.unread)):
        entries = joined([f"“{each[:60]}”" for each in unread[:_MOST_UNREAD]])
        entries += "…" * (len(unread) > _MOST_UNREAD)
        yield _NOT_CHECKED.say(entries=entries)


def _verdict(found: list[Finding]) -> str:
    faults = sum(each.fault.blocks for each in found)
    doubts = len(found) - faults
    verdict = say(
        f"{faults} {'fault stands' if faults == 1 else 'faults stand'} in this plan's way.",
        f"这份计划有 {faults} 处障碍。",
    )
    to_check = say(
        f"{doubts} {'thing' if doubts == 1 else 'things'} to check.", f"有 {doubts} 处需要核对。"
    )
    return sentences([verdict if faults else NO_FAULT.say(), *[to_check] * bool(doubts)])


def _row(found: Finding) -> dict[str, Any]:
    return {
        "term": str(found.term),
        "course": found.course,
        "kind": found.fault.kind,
        "blocks": found.fault.blocks,
        "finding": sentences([found.words, found.fix]),
        "rule": found.rests_on,
        "fix": found.fix,
    }


def _card(reviewed: Reviewed, setting: Setting, book: Book | None) -> dict[str, Any]:
    (term, key, is_failed), listed = reviewed.slot, setting.entries.get(reviewed.slot.course)
    entry = listed and listed.in_force(term)
    again = "repeated" if key in setting.request.what_if.fails else None
    return {
        "term": str(term),
        "course": key,
        "units": setting.enrolment.units_of(key) if entry else None,
        "why": _YOURS.say(),
        "title": entry and entry.title,
        "prerequisites": entry and entry.prerequisites,
        "on_chain": False,
        "change": "failed" if is_failed else again,
        "gpa": book and book.gpa_by_course.get(key),
        "graded": book and book.graded_by_course.get(key),
        **cells_of_links(links_of(reviewed.way)),
        **cells_of_findings(reviewed.findings),
    }


class Review(pd.DataFrame):
    """A row a finding. A filtered, sorted or copied one is a plain DataFrame."""

    @classmethod
    def of(cls, asked: ToReview, sources: PlanSources) -> Review:
        findings, plan = run(review_frames(asked, sources))
        review = cls(findings.copy())
        review.attrs = findings.attrs
        vars(review)["_making"] = _Making(asked, sources, current_language(), findings, plan)
        return review

    @property
    def board(self) -> PlanBoard:
        """The plan with the findings on its cards. A course that is moved is reviewed again."""
        making: _Making | None = vars(self).get("_making")
        if making is None:
            raise InvalidArgumentError(
                say(
                    "This review was read from a file. Run it again.",
                    "这份检查结果是从文件读取的，请重新运行。",
                )
            )
        return making.board

    def _display_(self) -> object:
        """marimo's way to show an object."""
        making: _Making | None = vars(self).get("_making")
        is_shown = making and not making.asked.is_ours and making.findings.equals(self)
        return self.board if is_shown else pd.DataFrame(self)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(self._display_())


@dataclass
class _Making:
    asked: ToReview
    sources: PlanSources
    language: Language
    findings: pd.DataFrame
    plan: pd.DataFrame

    @functools.cached_property
    def board(self) -> PlanBoard:
        from ..views.plan_board import PlanBoard

        return PlanBoard(self.plan, self.asked.request, self._again, self.language, has_a_cap=False)

    def _again(self, request: PlanRequest) -> pd.DataFrame:
        with speaking(self.language):
            return run(review_frames(replace(self.asked, request=request), self.sources))[1]

"""What if I switch? Several programs beside one record, and the minors that are nearly done."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from ..core.codes import subject_of
from ..core.columns import Schema
from ..core.errors import AmbiguousNameError, InvalidArgumentError, NotFoundError, ServiceError
from ..core.frames import derived_frame, info
from ..core.language import Phrase, say
from ..core.loop import in_thread
from ..core.messages import listed
from ..core.queries import Call
from ..requirements.checklists import NO_VERDICT, checklist
from ..requirements.checks import worst
from ..requirements.degree.audit import A_DRAFT, Audit
from ..requirements.evaluator import Student
from ..requirements.programs.names import MINOR, Title
from ..requirements.programs.needs import Program
from ..sources.catalog.clients import CatalogClient
from ..sources.catalog.entries import Shelf
from ..sources.catalog.programs import read_track, reader_of, titles
from ..sources.coursescope.client import Client
from ..sources.coursescope.courses import major_requirements
from ..student.attempts import USUAL_UNITS
from .blockers import NoPlanError
from .columns import COMPARISON, NEAR_MINORS
from .degrees import audit_of, tracks_meant
from .planner import make_plan
from .professors import PlanSources
from .request import PlanRequest, sentences

NEAR = 3
"""A minor is near if no more courses than this are left."""

_NEAREST_TRACK = Phrase(
    "{program} has several tracks, and this is the one with the fewest units left.",
    "{program} 分为多个方向，这里列出的是剩余学分最少的一个。",
)
_NO_RULES = Phrase(
    "The change-of-major rules could not be looked up. {error}", "未能查到转专业规定。{error}"
)
_NOT_READ = Phrase(
    "These minors' pages could not be read: {names}.", "未能读取这些辅修的页面：{names}。"
)
_NO_PREREQUISITES = Phrase(
    "The courses left may have prerequisites. A course is counted even if it serves your major, "
    "and colleges limit such overlap.",
    "剩余课程可能另有先修要求。已用于主修的课程也计算在内，而各学院对这种重叠有限制。",
)


class _Standing(NamedTuple):
    """In one program."""

    audit: Audit

    @property
    def program(self) -> Program:
        return self.audit.programs[0]

    @property
    def remaining(self) -> list[str]:
        return list(dict.fromkeys(key for row in self.audit.of_programs for key in row.remaining))

    @property
    def courses_left(self) -> int:
        """Where no course can be named, the units are taken in usual courses."""
        unnamed = (row.left for row in self.audit.of_programs if not row.remaining)
        return len(self.remaining) + sum(math.ceil(units / USUAL_UNITS) for units in unnamed)

    @property
    def to_ask(self) -> int:
        return sum(row.status == "unknown" for row in self.audit.of_programs)

    def cells(self) -> dict[str, Any]:
        rows, student = self.audit.of_programs, self.audit.judged_student
        applied = dict.fromkeys(key for row in rows for key in row.applied)
        units = (student.units_of(key) or USUAL_UNITS for key in applied)
        return {
            "program": self.program.name,
            "units_that_count": sum(units),
            "units_left": self.audit.units_left_in_programs,
            "courses_left": self.courses_left,
            "applied": ", ".join(applied) or None,
            "remaining": ", ".join(self.remaining) or None,
            "to_ask": self.to_ask,
            "prov_url": self.program.source.url,
            "prov_as_of": self.program.source.read_at,
        }


async def compare(
    call: Call[CatalogClient],
    programs: Sequence[str | Program],
    request: PlanRequest,
    sources: PlanSources,
    own: Sequence[str | Program] = (),
) -> pd.DataFrame:
    """`request` has the student, the start and the cap. A name may fit several degrees.

    The student's `own` programs come first. To ask for their rules would tell CourseScope of them.
    """
    rules, sources = sources.reviews, replace(sources, reviews=None)
    if not (programs or own):
        raise InvalidArgumentError(
            say("Name the majors or minors to compare.", "请给出要比较的专业或辅修。")
        )
    rows: dict[str, dict[str, Any]] = {}
    for place, asked in enumerate([*own, *programs]):
        for standing in await _standings(call, asked, request.student):
            program = standing.program
            if program.name in rows:
                continue
            rows[program.name] = standing.cells() | await _finish(standing, request, sources)
            if rules and place >= len(own) and program.title.degree != MINOR:
                rule = await _change_of_major(call, program.title, request.student, rules)
                rows[program.name] |= rule
    call.warn(A_DRAFT.say())
    return _frame(call, COMPARISON, list(rows.values()), request.student)


async def _standings(
    call: Call[CatalogClient], asked: str | Program, student: Student
) -> list[_Standing]:
    found = []
    for tracks in await tracks_meant(call, asked):
        if len(tracks) > 1:
            call.warn(_NEAREST_TRACK.say(program=tracks[0].title.whole))
        found.append(await _nearest(call, tracks, student))
    return found


async def _nearest(
    call: Call[CatalogClient], tracks: Sequence[Program], student: Student
) -> _Standing:
    found = [_Standing(await audit_of(call, student, [each])) for each in tracks]
    return await in_thread(lambda: min(found, key=lambda each: each.audit.units_left_in_programs))


async def _finish(
    standing: _Standing, request: PlanRequest, sources: PlanSources
) -> dict[str, Any]:
    """Of a major, the whole degree's. Of a minor, that of its own courses."""
    degree = replace(standing.audit, is_whole=standing.program.title.degree != MINOR)
    try:
        plan = await make_plan(replace(request, degree=degree), sources)
    except NoPlanError as error:
        return {"why": str(error)}
    about = info(plan).details
    return {
        "finish": next(reversed(about["calendar"]), None),
        "terms": about["terms"],
        "to_ask": max(standing.to_ask, len(about["obstacles"])),
        "why": sentences([*about["what_sets_it"], *about["warnings"]]) or None,
    }


async def _change_of_major(
    call: Call[CatalogClient], title: Title, student: Student, rules: Client
) -> dict[str, Any]:
    try:
        found = await major_requirements(Call(rules), title.name)
    except (NotFoundError, AmbiguousNameError):
        return {}
    except ServiceError as error:
        call.go_without(_NO_RULES.say(error=error))
        return {}
    known = found[found["requirements_text"].notna()]
    own = known[known["degree"].isna() | (known["degree"] == title.degree)]
    if (rule := own if len(own) else known).empty:
        return {}
    clauses = await in_thread(checklist, rule.iloc[0], student.record, gpa=student.stated_gpa)
    call.warn(NO_VERDICT.say())
    open_ = clauses[clauses["status"] != "met"]
    return {
        "change_of_major": rule["requirements_text"].iloc[0],
        "may_change": worst(clauses["status"]),
        "to_change": sentences(open_["reason"]) or None,
    }


async def near_minors(call: Call[CatalogClient], student: Student) -> pd.DataFrame:
    """Every minor's page is read, so that the requests tell nothing of the student."""
    minors = [each for each in await titles(call) if each.degree == MINOR]
    own = {subject_of(key) for key in student.counts_as}
    near, unread = [], []
    for done, title in enumerate(minors, 1):
        call.steps = (done, len(minors)) if call.steps or not call.replies[-1].cached else None
        try:
            standing = await _in_a_minor(call, title, student, own)
        except ServiceError as error:
            if getattr(error, "status", None) != 404:
                raise
            unread.append(title.name)
        else:
            near += [standing.cells()] if standing and standing.courses_left <= NEAR else []
    if unread:
        call.cut_short(_NOT_READ.say(names=listed(unread)))
    call.warn(_NO_PREREQUISITES.say())
    call.warn(A_DRAFT.say())
    rows = sorted((row for row in near if row["applied"]), key=lambda row: row["courses_left"])
    return _frame(call, NEAR_MINORS, rows, student, is_whole=not unread)


async def _in_a_minor(
    call: Call[CatalogClient], title: Title, student: Student, subjects: set[str]
) -> _Standing | None:
    """None if it has no use for the student's subjects."""
    reader, source = await reader_of(call, title)
    quiet, tracks = Call(call.client), []
    for track in list[str | None](reader.tracks) or [None]:
        roughly = await in_thread(reader.read, track, Shelf(), source)
        if subjects & roughly.subjects.union(map(subject_of, reader.courses(track))):
            tracks.append(await read_track(quiet, reader, source, track))
    return await _nearest(quiet, tracks, student) if tracks else None


def _frame(
    call: Call[CatalogClient],
    schema: Schema,
    rows: list[dict[str, Any]],
    student: Student,
    *,
    is_whole: bool = True,
) -> pd.DataFrame:
    is_complete = is_whole and student.record.complete
    frame = derived_frame(schema, rows, complete=is_complete, demo=call.client.is_demo)
    return call.finish(frame)

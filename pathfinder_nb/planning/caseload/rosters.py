"""From a spreadsheet and a goal to a row a student, with those who need an advisor first."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import pandas as pd

from ...core.columns import STUDENT
from ...core.errors import warn_of
from ...core.files import File, open_path, path_of
from ...core.frames import derived_frame, with_provenance
from ...core.language import Language, Phrase, current_language
from ...core.loop import checkpoint, in_thread
from ...core.messages import listed
from ...core.privacy import caveat
from ...core.queries import Call, run_with_progress
from ...requirements.checklists import NO_VERDICT, Rule
from ...sources.catalog.service import Catalog
from ...sources.coursescope.service import CourseScope
from ...sources.grades.service import Grades
from ...student.campus import campus_rules
from ...student.record import Record
from ...student.standing import THE_COLLEGE_DECIDES, term_results
from ..courses import Courses, is_demo_catalog, open_courses
from ..describing import NO_SEASONS
from ..planner import fetch_chains, planner
from ..professors import PlanSources
from ..seasons import seasons_in
from .cases import Case, Judge
from .columns import ROSTER
from .files import LARGEST_FILE, BadRow, RosterFile, read_roster
from .goals import Degrees, Goal
from .records import leave_out_what_cannot_be, record_of, unlisted_test

STUDENTS = Phrase("students", "名学生")
FEWEST_FOR_A_BAR = 20

_MOST_LISTED = 10
_A_DRAFT = caveat(
    "A roster is a draft for an advisor to read, from the courses in the file alone. It is no "
    "degree audit, and it promises no seat in any course.",
    "名册只依据文件中的课程，是供学业顾问参考的草稿，不是学位审核，也不保证能选上任何课程。",
)
_NO_TERMS = Phrase(
    "The file has no terms, so standing goes by the overall GPA alone.",
    "文件中没有学期，因此学业状况只按总绩点判断。",
)
_AN_EXTRACT = Phrase(
    "No student has a full-time term, so the file is taken to list only some courses, and units a "
    "term are not judged.",
    "没有任何学生有全日制的学期，因此视为文件只列出了部分课程，不判断每学期的学分。",
)
_LEFT_OUT = Phrase(
    "Rows left out: {count}. All are in pf.info(roster).details['bad_rows'].",
    "有 {count} 行未计入，全部列在 pf.info(roster).details['bad_rows'] 中。",
)
_UNLISTED = Phrase(
    "These courses are not in today's catalog. They are in the GPA, and meet no requirement: "
    "{courses}.",
    "现行课程目录中没有这些课。它们计入绩点，但不满足任何要求：{courses}。",
)


@dataclass(frozen=True, eq=False)
class Caseload:
    frame: pd.DataFrame
    cases: list[Case]
    """In the order of the frame's rows."""
    caveats: list[str]
    """They say nothing of any student, so every page may have them."""
    warnings: list[str]
    sources: PlanSources
    language: Language

    @property
    def is_demo(self) -> bool:
        return bool(self.frame["prov_demo"].any())


async def make_roster(
    call: Call[Any], file: File | None, goal: Goal, sources: PlanSources
) -> Caseload:
    beginner = goal.request_for(Record())  # so that a mistake in the goal is found first
    read = await in_thread(read_roster, file) if file else RosterFile()
    courses = await open_courses(call)
    degrees = await Degrees.read(goal, (each.major for each in read.students), courses)
    await leave_out_what_cannot_be(read, courses)
    if goal.courses_or_rule is not None:
        requests = await in_thread(lambda: list(map(goal.request_for, _records(read, courses))))
        await fetch_chains([beginner, *requests], courses)
    seasons = seasons_in(await sources.grades.book() if sources.grades else None, courses)
    records = await in_thread(_records, read, courses)
    loads = await in_thread(lambda: [t.units for e in records for t in term_results(e.counted)])
    has_whole_terms = max(loads, default=0) >= campus_rules().load.full_time
    has_majors, is_unlisted = any(each.major for each in read.students), unlisted_test(courses)
    judge = Judge(goal, degrees, courses.entries, seasons, is_unlisted, has_whole_terms, has_majors)

    def judge_all() -> list[Case]:
        cases = []
        for student, record in zip(read.students, records, strict=True):
            checkpoint()
            cases.append(judge.case_of(student, record))
            if len(records) >= FEWEST_FOR_A_BAR:
                call.steps, call.counted = (len(cases), len(records)), STUDENTS
        return sorted(cases, key=lambda each: each.place)

    cases = await in_thread(judge_all)
    caveats = [_A_DRAFT.say(), THE_COLLEGE_DECIDES.say()]
    caveats += [NO_VERDICT.say()] if beginner.checklist else []
    caveats += [NO_SEASONS.say()] if any(e.goal for e in cases) and not seasons.covered else []
    if cases and not has_whole_terms:
        caveats.append((_AN_EXTRACT if loads else _NO_TERMS).say())
    found = [*read.notes, _bad_rows_note(read.bad_rows), _unlisted_note(records, judge)]
    warnings = list(
        dict.fromkeys(filter(None, [*found, *degrees.unread.values(), courses.cut_note]))
    )
    for note in [*warnings, *caveats]:
        call.warn(note)
    names = [each.name for each in fields(BadRow)]
    bad_rows = pd.DataFrame(map(asdict, read.bad_rows), columns=names)
    call.details["bad_rows"] = with_provenance(bad_rows, STUDENT.name)
    frame = call.finish(await in_thread(_frame, cases, courses, file))
    return Caseload(frame, cases, caveats, warnings, sources, current_language())


def _records(read: RosterFile, courses: Courses) -> list[Record]:
    records = []
    for student in read.students:
        checkpoint()
        records.append(record_of(student, courses.entries))
    return records


def _frame(cases: list[Case], courses: Courses, file: File | None) -> pd.DataFrame:
    source = {"prov_url": file and file.name, "prov_as_of": file and file.saved_at}
    rows = [each.cells | source for each in cases]
    frame = derived_frame(ROSTER, rows, complete=True, demo=is_demo_catalog(courses))
    is_complete = [not (e.doubts or courses.cut_note) and e.is_plan_proven for e in cases]
    return frame.assign(prov_complete=pd.Series(is_complete, frame.index, bool))


def _bad_rows_note(bad_rows: Sequence[BadRow]) -> str | None:
    """It names places and causes, and no student."""
    if not bad_rows:
        return None
    lines = [f"{row.place}: {row.problem}" for row in bad_rows[:_MOST_LISTED]]
    return "\n".join([_LEFT_OUT.say(count=f"{len(bad_rows):,}"), *lines])


def _unlisted_note(records: Iterable[Record], judge: Judge) -> str | None:
    keys = {e.course for record in records for e in record.attempts if e.credit == "UC"}
    unlisted = sorted(filter(judge.is_unlisted, keys))
    return _UNLISTED.say(courses=listed(unlisted, most=_MOST_LISTED)) if unlisted else None


class Roster(pd.DataFrame):
    """A row a student. A filtered, sorted or copied one is a plain DataFrame."""

    @classmethod
    def of(cls, made: Caseload) -> Roster:
        roster = cls(made.frame.copy())
        roster.attrs = made.frame.attrs
        vars(roster)["_made"] = made
        return roster

    def _display_(self) -> object:
        """marimo's way to show an object."""
        from ...views.roster_table import RosterTable

        made: Caseload | None = vars(self).get("_made")
        return RosterTable(made) if made and made.frame.equals(self) else pd.DataFrame(self)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(self._display_())


def roster(
    students: str | os.PathLike[str] | pd.DataFrame,
    catalog: Catalog | CourseScope,
    *,
    targets: str | Iterable[str] | None = None,
    major: Rule | None = None,
    programs: str | pd.DataFrame | Iterable[str | pd.DataFrame] | None = None,
    grades: Grades | None = None,
    start: str | int | None = None,
    max_units: float = 16,
    pages: str | os.PathLike[str] | None = None,
) -> Roster:
    """Who needs an advisor, the most urgent first. A row a student, with the reason.

    With no goal, each student's is their own major, if the file has that column. Rows that cannot
    be read are left out, and listed in `pf.info(result).details["bad_rows"]`.

    Args:
        students: A CSV or xlsx file, or a frame, with a row for each student and course: a name
            or an id, the course, the grade, and if you have them the term, units and major.
        catalog: A `Catalog`, or a `CourseScope`, which is asked only for the chain.
        targets: As the goal, courses to reach.
        major: As the goal, the rule for changing major: a row of `CourseScope.majors`, or its text.
        programs: As the goal, majors or minors to finish, as `progress` takes them.
        grades: With these, a course goes only in the seasons in which it has run.
        start: The first term; by default the next that has not begun.
        max_units: The most in one term.
        pages: A folder in which to write a page for each student.
    """
    folder = None if pages is None else path_of(pages)
    goal = Goal.of(targets, major, programs, start, max_units)
    sources = planner(catalog, grades, None).sources
    call = Call(sources.catalog)
    made = run_with_progress(make_roster(call, _file_of(students), goal, sources), call)
    warn_of(made.warnings)
    if folder is not None and made.cases:
        _write_pages(made, folder)
    return Roster.of(made)


def _write_pages(made: Caseload, folder: Path) -> None:
    from ...views.advisee_pages import write_pages

    call = Call(None)
    warn_of(run_with_progress(write_pages(call, made, folder), call))


def _file_of(students: object) -> File | None:
    """None for what a shared notebook has in place of the students."""
    if isinstance(students, pd.DataFrame):
        if students.empty:
            return None
        # Whole numbers, such as ids and term codes, must not gain a ".0" beside an empty cell.
        text = students.convert_dtypes().to_csv(index=any(students.index.names))
        return File("DataFrame", text.encode(errors="replace"))
    return None if students in ("", {}) else open_path(students, LARGEST_FILE)

"""A row a student: what is left, what is at risk, and when it could be finished."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

import pandas as pd

from ..core.columns import STUDENT, Kind
from ..core.errors import InvalidArgumentError, warn_of
from ..core.files import File, open_path, path_of
from ..core.frames import with_provenance
from ..core.grades import POINTS
from ..core.language import Phrase, say
from ..core.loop import checkpoint, in_thread, run
from ..core.privacy import caveat
from ..core.queries import Call
from ..requirements.checklists import NO_VERDICT, Rule, checklist, row_of
from ..requirements.evaluator import Student, evaluate
from ..sources.catalog.service import Catalog
from ..sources.coursescope.service import CourseScope
from ..sources.grades.service import Grades
from ..student.attempts import IN_PROGRESS, grade_in_words
from ..student.record import Record
from .blockers import NoPlanError
from .columns import ROSTER, STATUSES, Status
from .courses import Courses, is_demo_catalog, open_courses
from .describing import NO_SEASONS, guess_note, rows_of, stop_reason
from .drafting import Draft, draft
from .planner import fetch_chains, planner
from .professors import PlanSources
from .request import PlanRequest
from .reviewing import assumption
from .roster_files import LARGEST_FILE, Advisee, BadRow, RosterFile, read_roster
from .seasons import seasons_in
from .setting import Setting
from .solver import Deadline

_AGAIN = Phrase("{course} must be taken again: {grade}.", "{course} 需要重修：{grade}。")
_MUST_PASS = Phrase("{course}, in progress, must be passed.", "正在修读的 {course} 必须通过。")
_MUST_EARN = Phrase(
    "{course}, in progress, needs {grade} or better.", "正在修读的 {course} 须达到 {grade} 或以上。"
)
_MAY_NOT_COUNT = Phrase("{course} may not count: {why}.", "{course} 未必算数：{why}。")
_ABOVE_USUAL = Phrase(
    "The GPA needs {grade} or better in each course to come, and it is {gpa:.2f} so far.",
    "余下每门课须得 {grade} 或以上才能达到绩点要求，而目前的绩点是 {gpa:.2f}。",
)
_OUT_OF_REACH = Phrase(
    "Even an A in each course left would not meet “{clause}”",
    "即使余下每门课都得 A，也无法满足“{clause}”",
)
_CLAUSE = Phrase("“{clause}” {reason}", "“{clause}”{reason}")


@dataclass(frozen=True, eq=False)
class Standing:
    """It holds one student's data and nobody else's."""

    cells: dict[str, Any]
    """The student's row of the roster."""
    record: Record
    checklist: list[dict[Any, Any]]
    plan: list[dict[str, Any]]
    is_complete: bool


def standing_of(student: Advisee, record: Record, setting: Setting) -> Standing:
    clauses = [row_of(each, setting.student) for each in setting.clauses.parts]
    risks = [*_out_of_reach(clauses, setting), *_risks_in_rule(clauses, record)]
    plan: Draft | None = None
    try:
        plan = draft(setting, Deadline())
    except NoPlanError as error:
        risks += error.blockers
    steps = rows_of(plan, setting) if plan else []
    if plan:
        risks += _risks_in_plan(plan, record)
    unknown = (each for each in clauses if each["status"] == "unknown")
    cells = {
        "student": student.name or student.id,
        "student_id": student.id or None,
        "status": _status(plan, risks, student),
        "at_risk": _lines(risks),
        "not_judged": _lines([_one_line(each["clause"]) for each in unknown]),
        "record_gpa": record.gpa(),
        "bad_rows": student.bad_rows,
    }
    if plan:
        cells |= _finish(plan, steps)
    else:
        named = [key for each in clauses for key in each["remaining"]]
        named += [key for key in setting.request.targets if not setting.student.has_passed(key)]
        cells["remaining"] = ", ".join(dict.fromkeys(named)) or None
    is_complete = not student.bad_rows and not (plan and stop_reason(plan))
    return Standing(cells, record, clauses, steps, is_complete)


def _status(plan: Draft | None, risks: list[str], student: Advisee) -> Status:
    if plan is None:
        return "no plan"
    if risks:
        return "at risk"
    if student.bad_rows:
        return "unknown"
    return "on track" if plan.steps else "no course left"


def _finish(plan: Draft, steps: list[dict[str, Any]]) -> dict[str, Any]:
    assumed = [stop_reason(plan), guess_note(plan), *map(assumption, plan.goal.assumptions)]
    assumed += [
        f"{step['course']}: {line}"
        for step in steps
        for lines in (step["assumes"], step["findings"])
        for line in (lines or "").splitlines()
    ]
    return {
        "remaining": ", ".join(step.course for step in plan.steps) or None,
        "earliest_finish": str(plan.steps[-1].term) if plan.steps else None,
        "terms_left": plan.length,
        "units_left": plan.units,
        "assumes": _lines([each for each in assumed if each]),
    }


def _out_of_reach(clauses: list[dict[Any, Any]], setting: Setting) -> Iterator[str]:
    """The clauses that have courses left, and stay unmet however well those go."""
    record, left = setting.student.record, [key for each in clauses for key in each["remaining"]]
    checked = setting.request.checklist
    if not (checked and left and record):
        return
    current = [key for key, grade in record.completed.items() if grade == IN_PROGRESS]
    hopeful = Student(record.updated(dict.fromkeys([*current, *left], "A")))
    for now, at_best in zip(clauses, evaluate(checked.rule, hopeful).parts, strict=True):
        if at_best.status == "unmet" and now["remaining"]:
            yield _OUT_OF_REACH.say(clause=_one_line(now["clause"]))


def _risks_in_rule(clauses: list[dict[Any, Any]], record: Record) -> Iterator[str]:
    gpa = record.gpa()
    for each in clauses:
        # Taking the courses that are left would not put these right.
        is_stuck = each["status"] == "unmet" and not each["still_to_take"]
        if is_stuck or each["status"] == "conditional":
            yield _CLAUSE.say(clause=_one_line(each["clause"]), reason=each["reason"])
        grade = each["grade_needed"]
        if gpa is not None and grade and POINTS[grade] > gpa:
            yield _ABOVE_USUAL.say(grade=grade, gpa=gpa)


def _risks_in_plan(plan: Draft, record: Record) -> Iterator[str]:
    completed = record.completed
    for step in plan.steps:
        if completed.get(step.course) not in (None, IN_PROGRESS):
            yield _AGAIN.say(course=step.course, grade=grade_in_words(completed[step.course]))
    for given in (
        each for way in (plan.goal, *(s.way for s in plan.steps)) for each in way.assumptions
    ):
        if given.course and given.kind == "may count":
            yield _MAY_NOT_COUNT.say(course=given.course.key, why=given.words)
        elif given.course and given.kind == "in progress":
            phrase = _MUST_EARN if given.course.minimum else _MUST_PASS
            yield phrase.say(course=given.course.key, grade=given.course.minimum)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _lines(texts: list[str]) -> str | None:
    return "\n".join(dict.fromkeys(texts)) or None


# From a spreadsheet and a goal to a row a student.

A_DRAFT = caveat(
    "A roster is a draft for an advisor to read, from the courses in the file alone. It is no "
    "degree audit, and it promises no seat in any course.",
    "名册只依据文件中的课程，是供学业顾问参考的草稿，不是学位审核，也不保证能选上任何课程。",
)

_MOST_LISTED = 10
_NO_DEGREES = Phrase(
    "A roster's goal is some courses or a change-of-major rule. For a program, use "
    "pf.planning.progress with each student's record.",
    "学生名单的目标须是若干课程或转专业规定。如需按专业要求核对，请对每位学生使用 "
    "pf.planning.progress。",
)
_LEFT_OUT = Phrase(
    "Rows left out: {count}. All are in pf.info(roster).details['bad_rows'].",
    "有 {count} 行未计入，全部列在 pf.info(roster).details['bad_rows'] 中。",
)


@dataclass(frozen=True, eq=False)
class Goal:
    targets: object
    major: Rule | None
    start: object
    max_units: object

    @functools.cached_property
    def _wanted(self) -> object:
        return self.targets if self.major is None else checklist(self.major)

    def request_for(self, record: Record) -> PlanRequest:
        request = PlanRequest.of(self._wanted, record, self.start, self.max_units)
        if request.degree:
            raise InvalidArgumentError(_NO_DEGREES.say())
        return request


@dataclass(frozen=True, eq=False)
class Roster:
    frame: pd.DataFrame
    standings: list[Standing]
    goal: str
    """The courses or the major, in words."""
    caveats: list[str]
    """They say nothing of any student."""
    warnings: list[str]


async def make_roster(file: File | None, goal: Goal, sources: PlanSources) -> Roster:
    if (goal.targets is None) == (goal.major is None):
        raise InvalidArgumentError(
            say(
                "Give the courses to reach, or a major's rule, and not both.",
                "请给出目标课程，或者某个专业的规定，二者选一。",
            )
        )
    beginner = goal.request_for(Record())  # so that a mistake in the goal is found first
    students, bad_rows, notes = await in_thread(read_roster, file) if file else RosterFile()
    cases = await in_thread(_cases, students, goal)
    courses = await open_courses(Call(sources.catalog))
    await fetch_chains([beginner, *(request for _, _, request in cases)], courses)
    seasons = seasons_in(await sources.grades.book() if sources.grades else None, courses)

    def judge() -> list[Standing]:
        found = []
        for student, _, request in cases:
            checkpoint()
            setting = Setting(request, courses.entries, seasons)
            found.append(standing_of(student, setting.student.record, setting))
        return sorted(found, key=lambda each: list(STATUSES).index(each.cells["status"]))

    standings = await in_thread(judge)
    caveats = [A_DRAFT.say(), *([NO_VERDICT.say()] if beginner.checklist else [])]
    if not seasons.covered:
        caveats.append(NO_SEASONS.say())
    warnings = list(filter(None, [*notes, _bad_rows_note(bad_rows), courses.cut_note]))
    for note in [*warnings, *caveats]:
        courses.call.warn(note)
    listed = pd.DataFrame(map(asdict, bad_rows), columns=[each.name for each in fields(BadRow)])
    courses.call.details["bad_rows"] = with_provenance(listed, STUDENT.name)
    frame = courses.call.finish(_frame(standings, courses, file))
    return Roster(frame, standings, _in_words(beginner), caveats, warnings)


def _cases(students: Sequence[Advisee], goal: Goal) -> list[tuple[Advisee, Record, PlanRequest]]:
    cases = []
    for student in students:
        checkpoint()
        record = student.record
        cases.append((student, record, goal.request_for(record)))
    return cases


def _frame(standings: list[Standing], courses: Courses, file: File | None) -> pd.DataFrame:
    columns = {
        column.name: pd.Series(
            [s.cells.get(column.name) for s in standings], dtype=column.kind.dtype
        )
        for column in ROSTER.columns
    }
    frame = with_provenance(pd.DataFrame(columns), STUDENT.name, demo=is_demo_catalog(courses))
    is_complete = [each.is_complete and not courses.cut_note for each in standings]
    return frame.assign(
        prov_url=pd.Series(file and file.name, frame.index, Kind.TEXT.dtype),
        prov_as_of=pd.Series(file and file.saved_at, frame.index, Kind.TIME.dtype),
        prov_complete=pd.Series(is_complete, frame.index, bool),
    )


def _bad_rows_note(bad_rows: Sequence[BadRow]) -> str | None:
    """It names places and causes, and no student."""
    if not bad_rows:
        return None
    lines = [f"{row.place}: {row.problem}" for row in bad_rows[:_MOST_LISTED]]
    return "\n".join([_LEFT_OUT.say(count=f"{len(bad_rows):,}"), *lines])


def _in_words(request: PlanRequest) -> str:
    if request.checklist is None:
        return ", ".join(request.targets)
    return request.checklist.major or say("a major's rule", "某专业的规定")


def roster(
    students: str | os.PathLike[str] | pd.DataFrame,
    catalog: Catalog | CourseScope,
    *,
    targets: str | Iterable[str] | None = None,
    major: Rule | None = None,
    grades: Grades | None = None,
    start: str | int | None = None,
    max_units: float = 16,
    pages: str | os.PathLike[str] | None = None,
) -> pd.DataFrame:
    """A row a student: what is left, what is at risk, and the earliest finish.

    Those who most need an advisor come first. Rows that cannot be read are left out, and listed
    in `pf.info(result).details["bad_rows"]`.

    Args:
        students: A CSV or xlsx file, or a frame, with a row for each student and course: a name
            or an id, the course, the grade, and if you have them the term and the units.
        catalog: A `Catalog`, or a `CourseScope`, which is asked only for the chain.
        targets: The courses to reach.
        major: In place of `targets`, a major's row from `CourseScope.majors`, or its rule's text.
        grades: With these, a course goes only in the seasons in which it has run.
        start: The first term; by default the next that has not begun.
        max_units: The most in one term.
        pages: A folder in which to write a page for each student.
    """
    folder = None if pages is None else path_of(pages)
    goal, sources = Goal(targets, major, start, max_units), planner(catalog, grades, None).sources
    made = run(make_roster(_file_of(students), goal, sources))
    if folder is not None and made.standings:
        from ..views.advisee_pages import write_pages

        write_pages(made, folder)
    warn_of(made.warnings)
    return made.frame


def _file_of(students: object) -> File | None:
    """None for what a shared notebook has in place of the students."""
    if isinstance(students, pd.DataFrame):
        if students.empty:
            return None
        # Whole numbers, such as ids and term codes, must not gain a ".0" beside an empty cell.
        text = students.convert_dtypes().to_csv(index=any(students.index.names))
        return File("DataFrame", text.encode(errors="replace"))
    return None if students in ("", {}) else open_path(students, LARGEST_FILE)

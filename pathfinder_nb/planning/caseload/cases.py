"""One advisee's case: their standing, their risks, and how far they are from their goal."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from ...core.frames import info
from ...core.language import Phrase
from ...core.majors import official_title
from ...requirements.checklists import row_of, shortfalls_in
from ...requirements.checks import Shortfall
from ...requirements.degree.audit import Audit
from ...requirements.degree.credits import credits_of
from ...requirements.degree.university import UNITS, room_under_the_ceiling
from ...requirements.evaluator import Student
from ...requirements.programs.needs import Program
from ...sources.catalog.entries import Shelf
from ...student.campus import campus_rules
from ...student.record import Record
from ...student.standing import standing_of, term_results
from ..blockers import NoPlanError
from ..describing import guess_note, rows_of, stop_reason
from ..drafting import Draft, draft
from ..planner import make_plan
from ..professors import PlanSources
from ..request import PlanRequest
from ..reviewing import assumption
from ..seasons import Seasons
from ..setting import Setting
from ..solver import Deadline
from . import risks
from .columns import STATUSES, Status
from .goals import Choices, Degrees, Goal, is_undeclared, majors_in
from .people import Advisee
from .records import doubts_on
from .risks import Risk, Urgency

_NEEDS_UNITS = Phrase(
    "The standing turns on units that the file does not give.", "学业状况取决于文件中没有的学分。"
)
_OUT_OF_TIME = Phrase(
    "The search for a plan ran out of time, though one may exist.",
    "寻找计划时超时，但计划可能存在。",
)
_NO_SUCH_MAJOR = Phrase("The major {name!r} was not judged.", "未能按专业 {name!r} 核对。")
_NO_MAJOR = Phrase(
    "No major is given, at {units:g} units.", "已有 {units:g} 学分，但没有填写专业。"
)
_NEAREST = Phrase(
    "The degree or track is the one with the fewest units left.",
    "学位或方向按剩余学分最少的一个计。",
)
_A_RULE = Phrase("a major's rule", "某专业的规定")
_INTO = Phrase("changing into {major}", "转入 {major}")


@dataclass(eq=False)
class Case:
    """It holds one student's data and nobody else's."""

    student: Advisee
    record: Record
    goal: str | None = None
    risks: list[Risk] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """What keeps the case from being judged in full."""
    assumes: list[str] = field(default_factory=list)
    shortfalls: list[Shortfall] = field(default_factory=list)
    """The goal's GPAs that the student is under."""
    figures: dict[str, Any] = field(default_factory=dict)
    """Columns of the roster."""
    clauses: list[dict[Any, Any]] = field(default_factory=list)
    """Of a change-of-major rule."""
    degree: PlanRequest | None = None
    plan: list[dict[Any, Any]] | None = None
    """A degree's is slow to make, so it waits for `plan_the_degree`."""
    plan_notes: list[str] = field(default_factory=list)
    has_no_plan: bool = False
    is_finished: bool = False
    is_plan_proven: bool = True

    @property
    def status(self) -> Status:
        if self.risks:
            is_only_blocked = self.has_no_plan and self._urgency >= Urgency.BLOCKED
            return "no plan" if is_only_blocked else "at risk"
        return "unknown" if self.doubts else "no course left" if self.is_finished else "on track"

    @property
    def place(self) -> tuple[float, ...]:
        """The most urgent first. Among equals, the lowest GPA, or at a deadline the most units."""
        if not self.risks:
            return (1, list(STATUSES).index(self.status))
        if self._urgency == Urgency.DEADLINE:
            return (0, self._urgency, -self.record.units)
        gpa = self.figures["record_gpa"]
        return (0, self._urgency, math.inf if gpa is None else gpa)

    @property
    def risk_lines(self) -> list[str]:
        ordered = sorted(self.risks, key=lambda each: each.urgency)
        return list(dict.fromkeys(each.words for each in ordered))

    @property
    def cells(self) -> dict[str, Any]:
        """The student's row of the roster."""
        unknown = (each["clause"] for each in self.clauses if each["status"] == "unknown")
        return self.figures | {
            "student": self.student.name or self.student.id,
            "status": self.status,
            "reason": next(iter([*self.risk_lines, *self.doubts]), None),
            "at_risk": _lines(self.risk_lines),
            "goal": self.goal,
            "assumes": _lines(self.assumes),
            "not_judged": _lines([*self.doubts, *(" ".join(each.split()) for each in unknown)]),
            "bad_rows": self.student.bad_rows,
            "student_id": self.student.id or None,
        }

    @property
    def _urgency(self) -> Urgency:
        return min(each.urgency for each in self.risks)


def _lines(texts: list[str]) -> str | None:
    return "\n".join(dict.fromkeys(texts)) or None


@dataclass(frozen=True)
class Judge:
    """What every case of a roster is judged with."""

    goal: Goal
    degrees: Degrees
    entries: Shelf
    seasons: Seasons
    is_unlisted: Callable[[str], bool]
    has_whole_terms: bool
    """If not, the file lists only some courses, and the units of a term mean nothing."""
    has_majors: bool
    """The file gives some student's, so an empty cell may mean none."""

    def case_of(self, student: Advisee, record: Record) -> Case:
        if student.doubt:
            return Case(student, record, doubts=[student.doubt.say()])
        case = Case(student, record, doubts=list(doubts_on(student, self.is_unlisted)))
        majors = majors_in(student.major)
        request = self.goal.request_for(record, next(iter(majors), None))
        if self.goal.courses_or_rule is not None:
            _judge_courses_or_rule(case, Setting(request, self.entries, self.seasons))
        elif choices := self.degrees.choices_for(student.major):
            audit = self._nearest(request.student, choices)
            _judge_degree(case, replace(request, degree=audit), self.entries)
            case.assumes += [_NEAREST.say()] if any(len(each) > 1 for each in choices) else []
        case.doubts += [_NO_SUCH_MAJOR.say(name=e) for e in majors if e in self.degrees.unread]
        self._judge_by_the_campus(case, majors)
        return case

    def _nearest(self, student: Student, choices: list[Choices]) -> Audit:
        def left(audit: Audit) -> float:
            return audit.units_left_in_programs

        nearest = [
            min((Audit(student, (e,), self.entries) for e in own), key=left) for own in choices
        ]
        programs = tuple({each.programs[0].name: each.programs[0] for each in nearest}.values())
        return nearest[0] if len(programs) == 1 else Audit(student, programs, self.entries)

    def _judge_by_the_campus(self, case: Case, majors: list[str]) -> None:
        record, rules = case.record, campus_rules()
        terms, verdict = term_results(record.counted), standing_of(record.counted)
        last = next((each for each in reversed(terms) if each.is_judged), None)
        case.figures |= {
            "standing": verdict and verdict.standing,
            "record_gpa": record.gpa(),
            "last_term": last and str(last.term),
            "last_gpa": last and last.gpa,
            "units_earned": record.units,
        }
        case.risks += risks.of_standing(verdict, terms, record.gpa())
        if verdict is None and any(row.in_gpa for row in record.counted):
            case.doubts.append(_NEEDS_UNITS.say())

        credits = credits_of(record, self.entries)
        is_graduating = sum(each.units for each in credits) >= rules.degree.units
        if self.has_whole_terms and not is_graduating and not case.student.bad_rows:
            case.risks += risks.of_pace(terms)

        own = [each for each in credits if each.attempt.credit != "exam"]
        earned = sum(each.units for each in own if not each.is_in_progress)
        coming = sum(each.units for each in own if each.is_in_progress) or rules.load.full_time
        is_entering = any(each["status"] == "unmet" for each in case.clauses)
        if is_entering or is_undeclared(case.student.major):
            case.risks += risks.of_declaring(earned, earned + coming, case.student.major)
        elif self.has_majors and not majors and earned >= rules.academic_standing.declare_by:
            case.doubts.append(_NO_MAJOR.say(units=earned))

        audit = case.degree and case.degree.degree
        colleges = (
            audit.colleges if audit else [rules.college_of(official_title(e)) for e in majors]
        )
        units_left = case.figures["units_left"] if audit else None
        case.risks += risks.of_the_ceiling(room_under_the_ceiling(credits, colleges), units_left)


def _judge_courses_or_rule(case: Case, setting: Setting) -> None:
    request, student, clauses = setting.request, setting.student, setting.clauses.parts
    case.goal = ", ".join(request.targets)
    if rule := request.checklist:
        case.goal = _INTO.say(major=rule.major) if rule.major else _A_RULE.say()
    case.clauses = [row_of(each, student) for each in clauses]
    case.shortfalls = [short for each in clauses for short in shortfalls_in(each)]
    case.risks += risks.of_a_rule(clauses, student)
    try:
        plan = draft(setting, Deadline())
    except NoPlanError as error:
        named = [key for each in case.clauses for key in each["remaining"]]
        named += [key for key in request.targets if not student.has_passed(key)]
        case.figures["remaining"] = ", ".join(dict.fromkeys(named)) or None
        case.has_no_plan = error.is_proven
        if error.is_proven:
            case.risks += [Risk(Urgency.BLOCKED, each) for each in error.blockers or [str(error)]]
        else:
            case.doubts.append(_OUT_OF_TIME.say())
        return
    case.plan, case.is_plan_proven = rows_of(plan, setting), stop_reason(plan) is None
    case.risks += risks.of_a_plan(plan, request.targets, student)
    case.is_finished = not plan.steps and all(each.status != "unmet" for each in clauses)
    case.assumes += _assumed_by(plan, case.plan)
    case.figures |= {
        "remaining": ", ".join(step.course for step in plan.steps) or None,
        "earliest_finish": str(plan.steps[-1].term) if plan.steps else None,
        "terms_left": plan.length,
        "units_left": plan.units,
    }


def _assumed_by(plan: Draft, steps: list[dict[str, Any]]) -> list[str]:
    assumed = [stop_reason(plan), guess_note(plan), *map(assumption, plan.goal.assumptions)]
    assumed += [
        f"{step['course']}: {line}"
        for step in steps
        for lines in (step["assumes"], step["findings"])
        for line in (lines or "").splitlines()
    ]
    return [each for each in assumed if each]


def _judge_degree(case: Case, request: PlanRequest, entries: Shelf) -> None:
    audit = request.degree
    assert audit
    rows = audit.of_programs
    case.degree, case.goal = request, "; ".join(map(_short_name, audit.programs))
    case.shortfalls = risks.shortfalls_of(audit)
    case.risks += risks.of_a_degree(audit, case.shortfalls, entries)
    in_all = next(row.left for row in audit.university if row.name == UNITS)
    units_left = max(audit.units_left_in_programs, in_all if audit.majors else 0)
    remaining = dict.fromkeys(key for row in rows for key in row.remaining)
    case.figures |= {"remaining": ", ".join(remaining) or None, "units_left": units_left}
    if not units_left:
        case.is_finished = not any(row.left for row in (audit.rows if audit.majors else rows))


def _short_name(program: Program) -> str:
    return ": ".join(filter(None, [f"{program.title.name} {program.title.degree}", program.track]))


async def plan_the_degree(case: Case, sources: PlanSources) -> None:
    if case.degree is None or case.degree.degree is None or case.plan is not None:
        return
    audit = case.degree.degree
    degree = audit if audit.majors else replace(audit, is_whole=False)
    try:
        plan = await make_plan(replace(case.degree, degree=degree), sources)
    except NoPlanError as error:
        case.plan, case.plan_notes = [], [str(error)]
        return
    about = info(plan).details
    case.plan = plan.astype(object).where(plan.notna(), None).to_dict("records")
    case.plan_notes = [*about["summary"], *about["warnings"]]

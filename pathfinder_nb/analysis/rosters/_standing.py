"""Where one student stands: what is left, what is at risk, and when it could be finished."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ...core.text._language import Phrase
from ..majors._checklist import checklist
from ..planning._blockers import NoPlanError
from ..planning._drafting import Draft, draft
from ..planning._setting import Setting
from ..planning.describing._rows import assumption, rows_of
from ..planning.describing._summary import guess_note, stop_reason
from ..planning.solving._search import Deadline
from ..transcripts._grades import IN_PROGRESS, POINTS, grade_in_words
from ..transcripts._record import Record
from ._reading import Advisee
from ._schemas import Status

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
    checked = setting.request.checklist
    clauses = checked.frame.to_dict("records") if checked else []
    risks = [*_out_of_reach(clauses, record), *_risks_in_rule(clauses, record)]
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
    assumed = [stop_reason(plan), guess_note(plan), *map(assumption, plan.goal.given)]
    assumed += [
        f"{step['course']}: {line}"
        for step in steps
        for line in (step["assumes"] or "").splitlines()
    ]
    return {
        "remaining": ", ".join(step.course for step in plan.steps) or None,
        "earliest_finish": str(plan.steps[-1].term) if plan.steps else None,
        "terms_left": plan.length,
        "units_left": plan.units,
        "assumes": _lines([each for each in assumed if each]),
    }


def _out_of_reach(clauses: list[dict[Any, Any]], record: Record) -> Iterator[str]:
    """The clauses that have courses left, and stay unmet however well those go."""
    left = {each["clause"]: each["remaining"] for each in clauses if each["remaining"]}
    if not left or not record:
        return
    current = [key for key, grade in record.completed.items() if grade == IN_PROGRESS]
    hoped = {key: "A" for keys in (current, *left.values()) for key in keys}
    at_best = checklist("\n".join(each["clause"] for each in clauses), record.updated(hoped))
    for clause, status in zip(at_best["clause"], at_best["status"], strict=True):
        if status == "unmet" and clause in left:
            yield _OUT_OF_REACH.say(clause=_one_line(clause))


def _risks_in_rule(clauses: list[dict[Any, Any]], record: Record) -> Iterator[str]:
    gpa = record.gpa()
    for each in clauses:
        # Taking the courses that are left would not put these right.
        is_stuck = each["status"] == "unmet" and pd.isna(each["still_to_take"])
        if is_stuck or each["status"] == "conditional":
            yield _CLAUSE.say(clause=_one_line(each["clause"]), reason=each["reason"])
        grade = each["grade_needed"]
        if gpa is not None and pd.notna(grade) and POINTS.get(grade, 0) > gpa:
            yield _ABOVE_USUAL.say(grade=grade, gpa=gpa)


def _risks_in_plan(plan: Draft, record: Record) -> Iterator[str]:
    completed = record.completed
    for step in plan.steps:
        if completed.get(step.course) not in (None, IN_PROGRESS):
            yield _AGAIN.say(course=step.course, grade=grade_in_words(completed[step.course]))
    for given in (each for way in (plan.goal, *(s.way for s in plan.steps)) for each in way.given):
        if given.course and given.kind == "standing":
            yield _MAY_NOT_COUNT.say(course=given.course.key, why=given.words)
        elif given.course and given.kind == "in progress":
            phrase = _MUST_EARN if given.course.minimum else _MUST_PASS
            yield phrase.say(course=given.course.key, grade=given.course.minimum)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _lines(texts: list[str]) -> str | None:
    return "\n".join(dict.fromkeys(texts)) or None

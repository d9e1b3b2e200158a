"""The columns of a roster."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from ...core.columns import STUDENT, Column, Kind, Schema
from ...core.language import Phrase
from ...student.standing import STANDING, gpa_column, units_column

Status = Literal["at risk", "no plan", "unknown", "on track", "no course left"]

STATUSES: dict[Status, Phrase] = {
    "at risk": Phrase("at risk", "存在风险"),
    "no plan": Phrase("no plan", "没有可行计划"),
    "unknown": Phrase("check the file", "须核对文件"),
    "on track": Phrase("on track", "未发现风险"),
    "no course left": Phrase("no course left", "课程已修完"),
}
"""Those who most need an advisor come first."""


def _column(name: str, meaning: str, en: str, zh: str, kind: Kind = Kind.TEXT) -> Column:
    return Column(name, kind, meaning, label=Phrase(en, zh))


ROSTER = Schema(
    STUDENT,
    (
        _column("student", "The name, or else the id", "Student", "学生"),
        Column(
            "status",
            Kind.TEXT,
            "`at risk`, `no plan`, `unknown`, `on track` or `no course left`",
            label=Phrase("Status", "状态"),
            choices=STATUSES,
        ),
        _column("reason", "The most urgent risk, or why the status is unknown", "Why", "原因"),
        replace(STANDING, meaning="As in `record.terms`, or with no terms by the overall GPA"),
        gpa_column("record_gpa", "Of the courses in the file", "GPA", "总绩点"),
        gpa_column("last_gpa", "Of `last_term`", "Last term's GPA", "上学期绩点"),
        _column("last_term", "The latest that has a grade", "Last term", "上学期"),
        units_column("units_earned", "With transfer and exam credit", "Units", "已获学分"),
        _column("goal", "The courses, the rule or the programs", "Goal", "目标"),
        _column("at_risk", "Every risk, a line each, the most urgent first", "At risk", "风险"),
        _column(
            "remaining",
            "The courses left, in the plan's order. For a program, one shortest way",
            "Left",
            "还需修读",
        ),
        _column(
            "earliest_finish",
            "The term of the last course left. For a program it is on the student's page",
            "Earliest finish",
            "最早完成学期",
        ),
        _column("terms_left", "Until then", "Terms left", "还需学期数", Kind.INTEGER),
        units_column("units_left", "The fewest that the goal takes", "Units left", "还需学分"),
        _column("assumes", "What the finish counts on, a line each", "It assumes", "前提"),
        _column(
            "not_judged",
            "Doubts about the student's rows, and a rule's clauses that a record cannot settle",
            "Not judged",
            "未作判断",
        ),
        _column(
            "bad_rows",
            "Rows left out that are, or may be, this student's",
            "Rows not read",
            "未能识别的行数",
            Kind.INTEGER,
        ),
        _column("student_id", "Or the e-mail address", "Student id", "学号"),
    ),
    shown=("student", "status", "reason", "record_gpa", "goal"),
    counted=Phrase("{value} student{s}", "{value} 名学生"),
)

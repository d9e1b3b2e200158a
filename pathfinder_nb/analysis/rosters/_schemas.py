"""What the columns of a roster mean."""

from typing import Literal

from ...core.frames._columns import Column, Kind, Schema
from ...core.frames._origins import STUDENT
from ...core.queries._registry import declare
from ...core.text._language import Phrase

Status = Literal["no plan", "at risk", "unknown", "on track", "no course left"]
"""Those who most need an advisor come first."""

STATUSES: dict[Status, Phrase] = {
    "no plan": Phrase("no plan reaches the goal", "没有可行的计划"),
    "at risk": Phrase("something is at risk", "存在风险"),
    "unknown": Phrase("some rows could not be read", "有些行未能识别"),
    "on track": Phrase("no risk found", "未发现风险"),
    "no course left": Phrase("no course is left to take", "没有还需修读的课程"),
}


def _column(name: str, meaning: str, en: str, zh: str, kind: Kind = Kind.TEXT) -> Column:
    return Column(name, kind, meaning, label=Phrase(en, zh))


ROSTER = declare(
    "planning.roster",
    Schema(
        STUDENT,
        (
            Column(
                "student",
                Kind.TEXT,
                "The name, or else the id",
                label=Phrase("Student", "学生"),
                privacy="personal",
            ),
            Column(
                "status",
                Kind.TEXT,
                "`no plan`, `at risk`, `unknown` (it has bad rows), `on track` or `no course left`",
                label=Phrase("Status", "状态"),
                choices=STATUSES,
            ),
            _column("remaining", "The courses left, in the plan's order", "Left", "还需修读"),
            _column("at_risk", "What could go wrong, a line each", "At risk", "风险"),
            _column(
                "earliest_finish",
                "The term of the last course left",
                "Earliest finish",
                "最早完成学期",
            ),
            _column("terms_left", "Until then", "Terms left", "还需学期数", Kind.INTEGER),
            _column("units_left", "Of those courses", "Units left", "还需学分", Kind.NUMBER),
            _column("assumes", "What the finish counts on, a line each", "It assumes", "前提"),
            _column(
                "not_judged",
                "The rule's clauses that a record cannot settle, a line each",
                "Not judged",
                "未作判断",
            ),
            _column("record_gpa", "Of the courses in the file", "GPA", "绩点", Kind.NUMBER),
            _column(
                "bad_rows",
                "Rows left out that are, or may be, this student's",
                "Rows not read",
                "未能识别的行数",
                Kind.INTEGER,
            ),
            _column("student_id", "Or the e-mail address", "Student id", "学号"),
        ),
        shown=("student", "status", "remaining", "at_risk", "earliest_finish"),
        counted=Phrase("{value} student{s}", "{value} 名学生"),
    ),
)

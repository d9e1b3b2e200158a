"""What the columns of a record's frame mean."""

from ...core.frames._columns import Column, Kind, Schema
from ...core.frames._origins import STUDENT
from ...core.queries._registry import declare
from ...core.text._language import Phrase

RECORD = declare(
    "Record.frame",
    Schema(
        STUDENT,
        (
            Column(
                "course",
                Kind.TEXT,
                "The course's key",
                label=Phrase("Course", "课程"),
                subject="course",
            ),
            Column(
                "grade",
                Kind.TEXT,
                "A letter, `P`, `NP`, `W`, `I`, `NG`, `in progress`, `transfer`, `not passed`, "
                "or `done` for a pass whose grade was not given",
                label=Phrase("Grade", "成绩"),
                wording=Phrase("your grade is {value}", "你的成绩为 {value}"),
                measure="grade",
            ),
            Column(
                "units",
                Kind.NUMBER,
                "Missing if they were not given",
                label=Phrase("Units", "学分"),
                wording=Phrase("{value} unit{s}", "{value} 学分"),
                measure="units",
                unit="units",
            ),
            Column("term", Kind.TEXT, "Such as `Fall 2025`", label=Phrase("Term", "学期")),
            Column(
                "credit",
                Kind.TEXT,
                "`UC`, `transfer`, or `exam` for AP, IB and A-Level credit",
                label=Phrase("Credit from", "学分来源"),
                choices={
                    "UC": Phrase("taken at UC", "在 UC 修读"),
                    "transfer": Phrase("transfer credit", "转学分"),
                    "exam": Phrase("exam credit", "考试抵学分"),
                },
            ),
            Column(
                "mark",
                Kind.TEXT,
                "The transcript's mark on a repeat: `excluded` from the GPA, `included` in it, "
                "`no credit`, or `no units`",
                label=Phrase("Repeat mark", "重修标记"),
                choices={
                    "excluded": Phrase("repeated, excluded from the GPA", "已重修，不计入绩点"),
                    "included": Phrase("repeated, included in the GPA", "已重修，计入绩点"),
                    "no credit": Phrase("no credit", "不计学分"),
                    "no units": Phrase("earns no units", "不获得学分"),
                },
            ),
            Column(
                "in_gpa",
                Kind.FLAG,
                "Whether the grade counts in the GPA; worked out from the other columns",
                label=Phrase("In the GPA", "计入绩点"),
                choices={
                    True: Phrase("counted in the GPA", "计入绩点"),
                    False: Phrase("outside the GPA", "不计入绩点"),
                },
            ),
        ),
        shown=("course", "grade", "units", "term"),
    ),
)

"""The columns of the evidence that no source gives: calculations, answers and a brief's rows."""

from ..core.columns import COURSE, DERIVED, STUDENT, Column, Kind, Schema
from ..core.language import Phrase

CALCULATION = Schema(
    DERIVED,
    (
        Column(
            "operation",
            Kind.TEXT,
            "`sum`, `difference`, `mean` or `gpa`",
            label=Phrase("Operation", "运算"),
        ),
        Column(
            "of",
            Kind.TEXT,
            "The column that the inputs share, if they do",
            label=Phrase("Of", "运算对象"),
            measure="measured",
        ),
        Column(
            "result",
            Kind.NUMBER,
            "Not rounded",
            label=Phrase("Result", "计算结果"),
            wording=Phrase("{value} ({quantity})", "{value}（{quantity}）"),
            measure="result",
        ),
        Column("working", Kind.TEXT, "The sum, written out", label=Phrase("Working", "算式")),
        Column(
            "inputs",
            Kind.TEXT,
            "The citations of its inputs",
            label=Phrase("Inputs", "输入"),
            measure="inputs",
        ),
        Column(
            "quantity",
            Kind.TEXT,
            "What the result is, in words",
            label=Phrase("What it is", "结果的含义"),
        ),
    ),
    fact=("result", "working"),
)

STUDENT_ANSWER = Schema(
    STUDENT,
    (
        Column("question", Kind.TEXT, "What the model asked", label=Phrase("Question", "问题")),
        Column(
            "answer",
            Kind.TEXT,
            "What the student said",
            label=Phrase("Your answer", "你的回答"),
            wording=Phrase("you said {value}", "你的回答是{value}"),
            prose=True,
        ),
    ),
)


# What CourseScope's reviews cover, as a row that an answer can cite.

COVERAGE_YEARS = {"reviews_year": 2013, "professors_year": 2020}
"""From the script that builds CourseScope's database. Its replies do not say."""

COVERAGE = Schema(
    DERIVED,
    (
        Column(
            "reviews_year",
            Kind.INTEGER,
            "CourseScope keeps no review from before this year",
            label=Phrase("Reviews since", "评价的起始年份"),
            wording=Phrase("reviews from {value} on", "收录 {value} 年以来的评价"),
            unit="year",
        ),
        Column(
            "professors_year",
            Kind.INTEGER,
            "It keeps no professor who has had no review since this year",
            label=Phrase("Professors reviewed since", "教授的起始年份"),
            wording=Phrase(
                "only professors reviewed since {value}", "只收录 {value} 年以来有评价的教授"
            ),
            unit="year",
        ),
    ),
)


# The rows that a brief works out for itself.

_AS_IT_IS = Phrase("{value}", "{value}")

ASKED_FOR = Schema(
    STUDENT,
    (
        Column(
            "conditions",
            Kind.TEXT,
            "What the student asked for or supposed, for one answer",
            label=Phrase("Your conditions", "你提出的条件"),
            wording=_AS_IT_IS,
        ),
    ),
)

OWN_STANDING = Schema(
    STUDENT,
    (
        Column(
            "own_gpa",
            Kind.NUMBER,
            "To three decimals",
            label=Phrase("Your GPA", "你的绩点"),
            measure="gpa",
            unit="own grade points",
        ),
        Column(
            "units_earned",
            Kind.NUMBER,
            "With transfer and exam credit",
            label=Phrase("Units earned", "已获学分"),
            measure="units",
            unit="units",
        ),
        Column(
            "units_in_progress",
            Kind.NUMBER,
            "Of the courses that have no grade yet",
            label=Phrase("Units in progress", "在修学分"),
            measure="units",
            unit="units",
        ),
    ),
)

COUNTING = Schema(
    DERIVED,
    (
        COURSE,
        Column("major", Kind.TEXT, "The program's name alone", label=Phrase("Major", "专业")),
        Column("program", Kind.TEXT, "With its degree and track", label=Phrase("Program", "专业")),
        Column(
            "counts_as",
            Kind.TEXT,
            "`required`, a `choice`, `unlisted`, or `unjudged` where an advisor must decide",
            label=Phrase("The course is", "这门课是"),
            choices={
                "required": Phrase("required", "必修"),
                "choice": Phrase("one of the choices", "可选课之一"),
                "unjudged": Phrase("for an advisor to judge", "须由顾问判断"),
                "unlisted": Phrase("not listed", "未列出"),
            },
        ),
        Column(
            "section", Kind.TEXT, "Where it counts", label=Phrase("Section", "部分"), prose=True
        ),
        Column(
            "requirement",
            Kind.TEXT,
            "The catalog's words",
            label=Phrase("The catalog says", "课程目录原文"),
            prose=True,
        ),
    ),
    fact=("program", "counts_as", "section"),
)

LOAD = Schema(
    DERIVED,
    (
        Column(
            "units_in_all",
            Kind.NUMBER,
            "Of the courses that were asked about",
            label=Phrase("Units in all", "学分合计"),
            measure="units",
            unit="units",
        ),
    ),
)

MAIN_CLAUSES = Schema(
    DERIVED,
    (
        Column("major", Kind.TEXT, "The rule's", label=Phrase("Major", "专业"), subject="major"),
        Column(
            "main_clause",
            Kind.TEXT,
            "A clause of its change-of-major rule that the answer quotes",
            label=Phrase("The rule says", "规定原文"),
            prose=True,
        ),
    ),
)

"""The columns of the evidence that no source gives: calculations, answers and a memo's rows."""

from ..core.columns import COURSE, DERIVED, STUDENT, Column, Kind, Schema, tally_column
from ..core.language import Phrase
from ..sources.grades.columns import FIRST_TERM, GPA, GRADED, LAST_TERM, SPAN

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
            "To four decimals",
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


# The rows that a memo works out for itself.


def _share(name: str, meaning: str, label: Phrase, wording: Phrase) -> Column:
    return Column(
        name, Kind.NUMBER, meaning, label=label, wording=wording, measure="D or F", unit="share"
    )


LOW_GRADES = Schema(
    DERIVED,
    (
        COURSE,
        GPA,
        GRADED,
        _share(
            "share_df",
            "Of the letter grades, those that are any D or an F",
            Phrase("D or F", "D 或 F 的比例"),
            Phrase("a D or F in {value} of letter grades", "字母成绩中 {value} 为 D 或 F"),
        ),
        _share(
            "subject_share_df",
            "The same in all the subject's courses together",
            Phrase("D or F in the subject", "本学科 D 或 F 的比例"),
            Phrase("a D or F in {value} across the subject", "本学科总体为 {value}"),
        ),
        FIRST_TERM,
        LAST_TERM,
    ),
    fact=("gpa", "graded", "share_df", SPAN),
)

BOTTLENECKS = Schema(
    DERIVED,
    (
        COURSE,
        tally_column(
            "holds_up",
            "The subject's courses that cannot be reached without it, at any remove",
            Phrase("Courses that wait on it", "受其制约的课程数"),
            Phrase("needed on the way to {value} course{s}", "是通往 {value} 门课的必经课程"),
        ),
        Column(
            "required_for",
            Kind.TEXT,
            "Those that require it themselves, with no alternative",
            label=Phrase("Required for", "直接要求它的课程"),
        ),
    ),
)

COVERED = Schema(
    DERIVED,
    (
        tally_column(
            "courses_reviewed",
            "The subject's courses that CourseScope lists",
            Phrase("Courses with reviews", "有评价的课程数"),
            Phrase("{value} course{s} with reviews", "{value} 门有评价的课程"),
        ),
        tally_column(
            "courses_rated",
            "Those whose ratings were read",
            Phrase("Ratings read", "已读取评分的课程数"),
            Phrase("ratings read for {value}", "读取了 {value} 门的评分"),
        ),
        tally_column(
            "courses_read",
            "Those whose reviews of the last four years were all read",
            Phrase("Recent reviews read", "已读取近年评价的课程数"),
            Phrase("recent reviews read for {value}", "读取了 {value} 门的近年评价"),
        ),
        tally_column(
            "courses_tested",
            "Those with enough ratings in both periods to test for a change",
            Phrase("Tested for a change", "检验了变化的课程数"),
            Phrase("{value} tested for a change", "检验了 {value} 门的变化"),
        ),
        tally_column(
            "requests_made",
            "To CourseScope",
            Phrase("Requests", "请求次数"),
            Phrase("{value} request{s}", "{value} 次请求"),
        ),
        tally_column(
            "request_budget",
            "The most that a memo makes",
            Phrase("Request budget", "请求次数上限"),
            Phrase("at most {value} requests", "最多 {value} 次请求"),
        ),
    ),
)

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

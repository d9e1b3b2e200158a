"""What the columns of a prerequisite chain mean."""

from dataclasses import replace

from ...core.frames._columns import Column, Kind, Schema
from ...core.frames._origins import DERIVED
from ...core.frames._shared import COURSE, PREREQUISITES, TITLE
from ...core.text._language import Phrase

CHAIN = Schema(
    DERIVED,
    (
        COURSE,
        TITLE,
        Column(
            "depth",
            Kind.INTEGER,
            "Steps from the course that was asked about",
            label=Phrase("Steps back", "层级"),
        ),
        Column(
            "required_by",
            Kind.TEXT,
            "The course whose prerequisites name this one",
            label=Phrase("Leads to", "后续课程"),
            wording=Phrase("leads to {value}", "通向 {value}"),
            key=True,
        ),
        Column(
            "role",
            Kind.TEXT,
            "`required`, `alternative`, `recommended` or just `mentioned`",
            label=Phrase("Role", "作用"),
            choices={
                "required": Phrase("required for {required_by}", "是 {required_by} 的必需先修课"),
                "alternative": Phrase(
                    "one of the alternatives for {required_by}", "是 {required_by} 的可选先修课之一"
                ),
                "recommended": Phrase(
                    "recommended for {required_by}", "是 {required_by} 建议先修的课"
                ),
                "mentioned": Phrase(
                    "mentioned by {required_by}", "在 {required_by} 的先修要求中被提到"
                ),
            },
        ),
        Column(
            "minimum_grade",
            Kind.TEXT,
            "The grade that `required_by` asks for",
            label=Phrase("Minimum grade", "最低成绩"),
            wording=Phrase("{value} or better is asked for", "要求 {value} 或以上"),
            measure="grade",
        ),
        Column(
            "your_grade",
            Kind.TEXT,
            "The grade that stands in your record",
            label=Phrase("Your grade", "你的成绩"),
            measure="grade",
            privacy="personal",
        ),
        Column(
            "still_needed",
            Kind.FLAG,
            "It would bring `required_by` nearer to `met`; never true of a retired course",
            label=Phrase("Still to take", "还需修读"),
            choices={
                True: Phrase("still to take", "还需修读"),
                False: Phrase("not among the courses still to take", "不在还需修读之列"),
            },
        ),
        Column(
            "status",
            Kind.TEXT,
            "Of its own prerequisites: `met`, `unmet`, `conditional`, `unknown`",
            label=Phrase("Prerequisites met", "先修要求是否满足"),
            choices={
                "met": Phrase(
                    "you meet the prerequisites of {course}", "你已满足 {course} 的先修要求"
                ),
                "conditional": Phrase(
                    "you meet the prerequisites of {course} if you pass the courses in progress",
                    "通过在修课程后，你即满足 {course} 的先修要求",
                ),
                "unmet": Phrase(
                    "you do not yet meet the prerequisites of {course}",
                    "你尚未满足 {course} 的先修要求",
                ),
                "unknown": Phrase(
                    "your grades cannot show whether you meet the prerequisites of {course}",
                    "仅凭成绩无法判断你是否满足 {course} 的先修要求",
                ),
            },
        ),
        # A retired course has no entry, so a missing text does not mean "no prerequisites".
        replace(PREREQUISITES, missing=Phrase("no prerequisite text", "没有先修要求原文")),
        Column(
            "read_as",
            Kind.TEXT,
            "How we read it; ‹…› is a condition that we cannot judge",
            label=Phrase("Read as", "解读为"),
        ),
        Column(
            "reasons",
            Kind.TEXT,
            "Why it has that status, or that it is retired",
            label=Phrase("Why", "原因"),
            wording=Phrase("{value}", "{value}"),
        ),
        Column(
            "ways_round",
            Kind.TEXT,
            "Such as consent of instructor; they change no status",
            label=Phrase("Ways round", "变通办法"),
            prose=True,
        ),
        Column(
            "in_catalog",
            Kind.FLAG,
            "False for a retired course; missing if the entry was not read",
            label=Phrase("In the catalog", "是否在课程目录中"),
            choices={
                True: Phrase("in the catalog", "在课程目录中"),
                False: Phrase(
                    "retired, no longer in the catalog", "已停开，课程目录中已没有这门课"
                ),
            },
        ),
    ),
    as_of="fetched_at",
    shown=(
        "course",
        "required_by",
        "role",
        "your_grade",
        "still_needed",
        "status",
        "prerequisites",
        "reasons",
        "ways_round",
    ),
    fact=("role", "status", "prerequisites", "in_catalog"),
)

"""The columns of the joined frames. Each keeps its source's name, and says whose figure it is."""

from dataclasses import replace

from ...core.frames._columns import Column, Kind, Schema
from ...core.frames._origins import DERIVED
from ...core.frames._shared import COURSE
from ...core.queries._registry import declare
from ...core.text._language import Phrase
from ...sources.catalog._schemas import ENTRIES
from ...sources.coursescope._schemas import COURSE_PROFESSORS
from ...sources.grades._schemas import GPA, GRADED, INSTRUCTOR, LAST_TERM


def _from_reviews(name: str) -> Column:
    return replace(COURSE_PROFESSORS.by_name[name], path="")


_RATING = replace(
    _from_reviews("course_rating"),
    label=Phrase("Reviewers' rating", "评价者的评分"),
    wording=Phrase("rated {value} of 5 by reviewers", "评价者评分 {value}（满分 5）"),
)
_RATINGS = _from_reviews("course_n")

BESIDE_RATINGS = declare(
    "join.instructors",
    Schema(
        DERIVED,
        (
            COURSE,
            replace(INSTRUCTOR, meaning="The registrar's name, or else CourseScope's"),
            Column(
                "link",
                Kind.TEXT,
                "`linked`, `ambiguous`, `grades only` or `ratings only`",
                label=Phrase("Found in", "数据来源"),
                choices={
                    "linked": Phrase("the same name in both sources", "两个来源中姓名一致"),
                    "ambiguous": Phrase(
                        "several reviewed professors have this name, so none is linked",
                        "有多位同名教授被评价，因此未作关联",
                    ),
                    "grades only": Phrase(
                        "no ratings found under this name", "未找到该姓名下的评分"
                    ),
                    "ratings only": Phrase(
                        "not linked to a name in the grade files", "未关联到成绩文件中的姓名"
                    ),
                },
            ),
            *(GPA, GRADED, LAST_TERM, _RATING, _RATINGS),
            *map(_from_reviews, ("course_difficulty", "professor_id")),
        ),
        fact=("gpa", "graded", "last_term", "course_rating", "course_n", "link"),
        counted=Phrase("{value} instructor{s}", "{value} 位教师"),
    ),
)

SHORTLIST = declare(
    "join.shortlist",
    Schema(
        DERIVED,
        (
            *ENTRIES.columns,
            *(GPA, GRADED, LAST_TERM),
            replace(_RATING, meaning="The mean of every professor's ratings in this course"),
            _RATINGS,
        ),
        shown=("course", "title", "units", "prerequisites", "gpa", "course_rating", "course_n"),
        fact=("title", "units", "prerequisites", "gpa", "graded", "course_rating", "course_n"),
        counted=ENTRIES.counted,
    ),
)

COMPARED = ("title", "units", "prerequisites", "general_education", "description")


def _version(name: str, where: Phrase) -> Column:
    return Column(
        name,
        Kind.TEXT,
        f"What {where.en} says; missing if nothing",
        label=Phrase(f"In {where.en}", where.zh),
        wording=Phrase(f"{where.en} says {{value}}", f"{where.zh}写的是{{value}}"),
        missing=Phrase(f"{where.en} lists none", f"{where.zh}未列出"),
        measure="rule",
        prose=True,
    )


def _date(name: str, meaning: str, label: Phrase) -> Column:
    wording = Phrase(f"{label.en[0].lower()}{label.en[1:]} {{value}}", f"{label.zh} {{value}}")
    return Column(name, Kind.TIME, meaning, label=label, wording=wording)


DIFFERENCES = declare(
    "join.differences",
    Schema(
        DERIVED,
        (
            COURSE,
            Column(
                "field",
                Kind.TEXT,
                "The column of the catalog in which they differ",
                label=Phrase("What differs", "不同之处"),
                choices={
                    "title": Phrase("the titles differ", "名称不同"),
                    "units": Phrase("the units differ", "学分不同"),
                    "prerequisites": Phrase("the prerequisites differ", "先修要求不同"),
                    "general_education": Phrase("general education differs", "通识类别不同"),
                    "description": Phrase("the descriptions differ", "课程简介不同"),
                },
            ),
            _version("in_file", Phrase("the catalog file", "课程目录文件")),
            _version("in_coursescope", Phrase("CourseScope", "CourseScope ")),
            _date("file_as_of", "When the file was saved", Phrase("File dated", "文件日期")),
            _date(
                "coursescope_as_of",
                "When CourseScope read the catalog",
                Phrase("Read by CourseScope on", "CourseScope 读取日期"),
            ),
        ),
        counted=Phrase("{value} difference{s}", "{value} 处不同"),
    ),
)

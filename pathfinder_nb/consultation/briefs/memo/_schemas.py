"""The rows that a memo works out for itself."""

from ....core.frames._columns import Column, Kind, Schema
from ....core.frames._origins import DERIVED
from ....core.frames._shared import COURSE
from ....core.queries._registry import declare
from ....core.text._language import Phrase
from ....sources.grades._schemas import FIRST_TERM, GPA, GRADED, LAST_TERM, SPAN


def _count(name: str, meaning: str, label: Phrase, wording: Phrase) -> Column:
    return Column(
        name, Kind.INTEGER, meaning, label=label, wording=wording, measure="count", unit="count"
    )


def _share(name: str, meaning: str, label: Phrase, wording: Phrase) -> Column:
    return Column(
        name, Kind.NUMBER, meaning, label=label, wording=wording, measure="D or F", unit="share"
    )


LOW_GRADES = declare(
    "A memo's grades",
    Schema(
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
    ),
)

BOTTLENECKS = declare(
    "A memo's bottlenecks",
    Schema(
        DERIVED,
        (
            COURSE,
            _count(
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
    ),
)

COVERED = declare(
    "A memo's coverage",
    Schema(
        DERIVED,
        (
            _count(
                "courses_reviewed",
                "The subject's courses that CourseScope lists",
                Phrase("Courses with reviews", "有评价的课程数"),
                Phrase("{value} course{s} with reviews", "{value} 门有评价的课程"),
            ),
            _count(
                "courses_rated",
                "Those whose ratings were read",
                Phrase("Ratings read", "已读取评分的课程数"),
                Phrase("ratings read for {value}", "读取了 {value} 门的评分"),
            ),
            _count(
                "courses_read",
                "Those whose reviews of the last four years were all read",
                Phrase("Recent reviews read", "已读取近年评价的课程数"),
                Phrase("recent reviews read for {value}", "读取了 {value} 门的近年评价"),
            ),
            _count(
                "courses_tested",
                "Those with enough ratings in both periods to test for a change",
                Phrase("Tested for a change", "检验了变化的课程数"),
                Phrase("{value} tested for a change", "检验了 {value} 门的变化"),
            ),
            _count(
                "requests_made",
                "To CourseScope",
                Phrase("Requests", "请求次数"),
                Phrase("{value} request{s}", "{value} 次请求"),
            ),
            _count(
                "request_budget",
                "The most that a memo makes",
                Phrase("Request budget", "请求次数上限"),
                Phrase("at most {value} requests", "最多 {value} 次请求"),
            ),
        ),
    ),
)

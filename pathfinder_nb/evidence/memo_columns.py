"""The columns of the rows that a memo works out for itself."""

import itertools
from dataclasses import replace

from ..core.columns import CATALOG, COURSE, DERIVED, Column, Kind, Schema, tally_column
from ..core.language import Phrase
from ..core.terms import SEASONS
from ..sources.grades.columns import (
    FIRST_TERM,
    GPA,
    GRADED,
    LAST_TERM,
    REGISTRAR,
    SHARE_DF,
    SPAN,
    STUDENTS,
    TERM,
)

LOW_GRADES = Schema(
    DERIVED,
    (
        COURSE,
        GPA,
        GRADED,
        SHARE_DF,
        replace(
            SHARE_DF,
            name="subject_share_df",
            meaning="The same in all the subject's courses together",
            label=Phrase("D or F in the subject", "本学科 D 或 F 的比例"),
            wording=Phrase("a D or F in {value} across the subject", "本学科总体为 {value}"),
        ),
        FIRST_TERM,
        LAST_TERM,
    ),
    fact=("gpa", "graded", "share_df", SPAN),
    made_from=(REGISTRAR,),
)

BY_TERM = Schema(
    DERIVED,
    (
        TERM,
        replace(
            STUDENTS,
            name="enrolment",
            meaning="Students in the subject's courses. One who takes two counts twice",
            label=Phrase("Enrolment", "选课人次"),
            wording=Phrase("an enrolment of {value}", "选课 {value} 人次"),
            noun=None,
        ),
        GRADED,
        SHARE_DF,
    ),
    counted=Phrase("{value} term{s}", "{value} 个学期"),
    made_from=(REGISTRAR,),
)

_IN_THE_YEAR = [season for season in SEASONS if season != "summer"]
SEASONS_RUN = Column(
    "seasons_run",
    Kind.TEXT,
    "The seasons of those terms, joined by `, `",
    label=Phrase("Seasons", "开课季节"),
    choices={
        ", ".join(some): Phrase(", ".join(some), "、".join(SEASONS[each].zh for each in some))
        for count in (1, 2, 3)
        for some in itertools.combinations(_IN_THE_YEAR, count)
    },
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
        tally_column(
            "terms_run",
            "The falls, winters and springs in which it ran; missing if no grade file has it",
            Phrase("Terms in which it ran", "开课学期数"),
            Phrase(
                "ran in {value} of {terms_on_file} terms",
                "{terms_on_file} 个学期中有 {value} 个开课",
            ),
        ),
        tally_column(
            "terms_on_file",
            "All those that the grade files cover",
            Phrase("Terms on file", "有记录的学期数"),
            Phrase("{value} term{s} on file", "有 {value} 个学期的记录"),
        ),
        SEASONS_RUN,
    ),
    fact=("holds_up", "required_for", "terms_run"),
    made_from=(CATALOG,),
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

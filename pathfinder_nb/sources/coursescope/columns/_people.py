"""Who a professor is, and the figures of their whole Rate My Professors profile."""

import math
from dataclasses import replace

from ....core.frames import _shared
from ....core.frames._columns import Column, Kind
from ....core.text._language import Phrase

SCALE = (1, 5)
COUNT = (0, math.inf)

PROFESSOR_ID = Column(
    "professor_id",
    Kind.INTEGER,
    "Rate My Professors' id; names are not unique",
    label=Phrase("Professor's number", "教授编号"),
    wording=Phrase("professor no. {value}", "{value} 号教授"),
    unit="id",
    subject="professor",
)
PROFESSOR = replace(
    _shared.PROFESSOR, meaning="The name; missing if you gave an id and the reply has no name"
)
WHO = (replace(PROFESSOR_ID, path="id"), replace(PROFESSOR, path="name"))
DEPARTMENT = Column(
    "department",
    Kind.TEXT,
    "Rate My Professors' label for the professor",
    label=Phrase("Department", "院系"),
    wording=Phrase("{value} department", "{value} 系"),
)

ALL_COURSES_RATING = (
    Column(
        "all_courses_rating",
        Kind.NUMBER,
        "Mean rating in all courses",
        "overall_rating",
        SCALE,
        label=Phrase("Rating in all courses", "所有课程评分"),
        wording=Phrase("rated {value} of 5 across all courses", "所有课程评分 {value}（满分 5）"),
        measure="rating",
        unit="of five",
        scope="all courses",
    ),
    Column(
        "all_courses_n",
        Kind.INTEGER,
        "Ratings on the whole profile",
        "total_rmp_ratings",
        COUNT,
        label=Phrase("Ratings in all courses", "所有课程评分条数"),
        wording=Phrase("{value} rating{s} across all courses", "所有课程共 {value} 条评分"),
        measure="count",
        unit="count",
        scope="all courses",
    ),
)
PROFILE = (
    Column(
        "all_courses_difficulty",
        Kind.NUMBER,
        "Mean difficulty in all courses",
        "overall_difficulty",
        SCALE,
        label=Phrase("Difficulty in all courses", "所有课程难度"),
        wording=Phrase(
            "difficulty {value} of 5 across all courses", "所有课程难度 {value}（满分 5）"
        ),
        measure="difficulty",
        unit="of five",
        scope="all courses",
    ),
    Column(
        "all_courses_take_again_percent",
        Kind.NUMBER,
        "Would take again, 0 to 100; there is no figure for one course",
        "would_take_again_percent",
        (0, 100),
        label=Phrase("Would take again", "愿意再选"),
        wording=Phrase(
            "{value} would take this professor again, across all courses",
            "所有课程中 {value} 的人愿意再选这位教授",
        ),
        measure="take again",
        unit="percent",
        scope="all courses",
    ),
    Column(
        "all_courses_last_review",
        Kind.TIME,
        "The newest review in any course",
        "last_review_date",
        label=Phrase("Latest review in any course", "所有课程的最新评价"),
        wording=Phrase("last reviewed in any course on {value}", "所有课程的最新评价在 {value}"),
        measure="last",
        scope="all courses",
    ),
    Column(
        "all_courses_activity",
        Kind.TEXT,
        "`active` if reviewed in the two years before the request; not whether they teach now",
        "activity_status",
        label=Phrase("Recently reviewed", "近期是否有评价"),
        choices={
            "active": Phrase("reviewed in the last two years", "近两年有评价"),
            "inactive": Phrase("not reviewed in the last two years", "近两年没有评价"),
        },
        scope="all courses",
    ),
    DEPARTMENT,
    Column(
        "rmp_url",
        Kind.TEXT,
        "The profile on Rate My Professors",
        label=Phrase("Profile", "个人主页"),
    ),
)

"""The columns of each CourseScope frame. `docs/columns.md` is generated from these.

A figure's name gives its scope: `course_*` is this professor in this course, and
`all_courses_*` is the professor's whole Rate My Professors profile.
"""

from dataclasses import replace

from ...core import columns as shared
from ...core.columns import Column, Kind, Origin, Schema, under
from ...core.language import Phrase
from . import columns
from .columns import (
    ALL_COURSES_RATING,
    DEPARTMENT,
    LABEL_KEY,
    MATCH,
    PROFESSOR,
    PROFESSOR_ID,
    PROFILE,
    RAW,
    REVIEW,
    REVIEW_DETAILS,
    WHO,
)

TEXT, INTEGER, FLAG = Kind.TEXT, Kind.INTEGER, Kind.FLAG

REVIEWERS = Origin(
    "reviews",
    Phrase(
        "self-selected student reviews, via CourseScope", "学生自愿提交的评价（经 CourseScope）"
    ),
    "opinion",
)
MAJOR_RULES = Origin(
    "major-requirements",
    Phrase("change-of-major rules, via CourseScope", "转专业规定（经 CourseScope）"),
    "official",
)

_CODE = Column(
    "code",
    TEXT,
    "The padded code, such as `MAT 021C`",
    label=Phrase("Catalog code", "目录中的课程代码"),
)
_CATALOG_URL = Column(
    "catalog_url",
    TEXT,
    "The course's page in the official catalog",
    label=Phrase("Catalog page", "课程目录页面"),
)
_COURSE_KEY = replace(shared.COURSE, path="key")
_TITLE = replace(
    shared.TITLE, meaning="The title; the catalog frame has the surer one", path="display_title"
)
_IN_CATALOG = Column(
    "in_catalog",
    FLAG,
    "False for a key that is only a student's label",
    label=Phrase("In the catalog", "是否在课程目录中"),
    choices={
        True: Phrase("in the catalog", "在课程目录中"),
        False: Phrase("not in the catalog", "不在课程目录中"),
    },
)
_COURSE_DETAILS = (
    _CODE,
    Column(
        "title_en", TEXT, "The English title", label=Phrase("English title", "英文名称"), prose=True
    ),
    Column(
        "title_zh",
        TEXT,
        "The Chinese title, which few courses have",
        label=Phrase("Chinese title", "中文名称"),
        prose=True,
    ),
    _CATALOG_URL,
)
_PAIR_RATING = under("course_stats.overall", columns.RATING)
_PAIR_DETAILS = (
    *under("course_stats.overall", columns.SPREAD),
    *under("course_stats", (*columns.YEARS, *columns.TREND, *columns.LINKS)),
    *under("course_stats.overall", columns.RATING_DETAILS),
    *columns.LINKED,
)
_PAIR_FACT = ("course_rating", "course_n", "course_difficulty", columns.REVIEWED)
_PROFILE_FACT = (
    "all_courses_rating",
    "all_courses_n",
    "all_courses_difficulty",
    "all_courses_last_review",
)
_REVIEW_FACT = ("date", "rating", "difficulty", "comment")

_PROFESSORS = Phrase("{value} professor{s}", "{value} 位教授")
_COURSES = Phrase("{value} course{s}", "{value} 门课")
_REVIEWS = Phrase("{value} review{s}", "{value} 条评价")

SEARCH = Schema(
    REVIEWERS,
    (
        Column(
            "kind",
            TEXT,
            "`course` or `professor`",
            label=Phrase("Kind", "类型"),
            choices={
                "course": Phrase("a course", "一门课"),
                "professor": Phrase("a professor", "一位教授"),
            },
            key=True,
        ),
        _COURSE_KEY,
        _TITLE,
        _IN_CATALOG,
        *WHO,
        *ALL_COURSES_RATING,
        *PROFILE,
        *_COURSE_DETAILS,
    ),
    shown=("kind", "course", "title", "in_catalog", "professor_id", "professor", "department"),
    fact=("title", "in_catalog", "department", *_PROFILE_FACT),
    counted=Phrase("{value} result{s}", "{value} 条结果"),
)

COURSES = Schema(
    REVIEWERS,
    (_COURSE_KEY, _TITLE, _IN_CATALOG, *_COURSE_DETAILS),
    shown=("course", "title", "in_catalog"),
    counted=_COURSES,
)

CATALOG = Schema(
    shared.CATALOG,
    (
        _COURSE_KEY,
        replace(shared.TITLE, path="title_en"),
        shared.UNITS,
        shared.PREREQUISITES,
        shared.GENERAL_EDUCATION,
        shared.DESCRIPTION,
        shared.UNITS_MIN,
        shared.UNITS_MAX,
        _CODE,
        Column(
            "details",
            TEXT,
            "The page's other labelled lines, as JSON",
            label=Phrase("Other details", "其他说明"),
        ),
        _CATALOG_URL,
        Column(
            "subject_url",
            TEXT,
            "The subject's page in the official catalog",
            label=Phrase("Subject's page", "学科页面"),
        ),
    ),
    as_of="fetched_at",
    shown=("course", "title", "units", "prerequisites", "general_education", "description"),
    fact=("title", "units", "prerequisites", "general_education"),
    counted=_COURSES,
)

PROFESSORS = Schema(
    REVIEWERS,
    (*WHO, *ALL_COURSES_RATING, *PROFILE),
    shown=(
        "professor",
        "professor_id",
        "department",
        "all_courses_rating",
        "all_courses_n",
        "all_courses_difficulty",
        "all_courses_take_again_percent",
        "all_courses_last_review",
    ),
    fact=("department", *_PROFILE_FACT),
    counted=_PROFESSORS,
)

COURSE_PROFESSORS = Schema(
    REVIEWERS,
    (
        *WHO,
        shared.COURSE,
        *_PAIR_RATING,
        *ALL_COURSES_RATING,
        *_PAIR_DETAILS,
        *PROFILE,
        *columns.SELF_REPORTED_GRADES,
        replace(_TITLE, path=""),
    ),
    as_of="course_stats.as_of",
    shown=(
        "professor",
        "professor_id",
        "course",
        "course_rating",
        "course_n",
        "course_difficulty",
        "course_last_year",
    ),
    fact=_PAIR_FACT,
    counted=_PROFESSORS,
)

PROFESSOR_COURSES = Schema(
    REVIEWERS,
    (
        PROFESSOR_ID,
        PROFESSOR,
        _COURSE_KEY,
        _TITLE,
        *_PAIR_RATING,
        *_PAIR_DETAILS,
        _IN_CATALOG,
        *_COURSE_DETAILS,
    ),
    as_of="course_stats.as_of",
    shown=(
        "professor",
        "professor_id",
        "course",
        "title",
        "course_rating",
        "course_n",
        "course_difficulty",
        "course_last_year",
    ),
    fact=_PAIR_FACT,
    counted=_COURSES,
)

COURSE_STATS = Schema(
    REVIEWERS,
    (
        PROFESSOR_ID,
        PROFESSOR,
        shared.COURSE,
        Column(
            "period",
            TEXT,
            "`overall`, `recent_24m`, `previous_24m` or a year; they overlap",
            label=Phrase("Period", "时段"),
            choices=columns.PERIODS,
            subject="period",
        ),
        *columns.RATING,
        *columns.SPREAD,
        Column(
            "year",
            INTEGER,
            "The year, on the rows of single years",
            label=Phrase("Year", "年份"),
            measure="when",
            unit="year",
        ),
        *columns.TREND,
        *columns.LINKS,
        *columns.RATING_DETAILS,
    ),
    as_of="as_of",
    shown=(
        "professor",
        "professor_id",
        "course",
        "period",
        "course_rating",
        "course_n",
        "course_difficulty",
        "course_positive_share",
        "course_trend",
    ),
    fact=("course_rating", "course_n", "course_difficulty", "course_trend"),
)

REVIEWS = Schema(
    REVIEWERS,
    (*REVIEW, *REVIEW_DETAILS),
    shown=(
        "professor",
        "course",
        "course_raw",
        "link_confidence",
        "date",
        "rating",
        "difficulty",
        "comment",
    ),
    fact=_REVIEW_FACT,
    counted=_REVIEWS,
)

REVIEWS_WITH_RAW = replace(REVIEWS, columns=(*REVIEWS.columns, RAW))

REVIEW_HITS = Schema(
    REVIEWERS,
    (*REVIEW, *MATCH, DEPARTMENT, LABEL_KEY),
    fact=_REVIEW_FACT,
    counted=_REVIEWS,
    shown=("professor", "course", "course_raw", "date", "rating", "difficulty", "comment"),
)

_UNKNOWN_RULE = Phrase(
    "no change-of-major rule on record, though there may be one", "没有查到转专业规定，但不代表没有"
)
MAJORS = Schema(
    MAJOR_RULES,
    (
        Column(
            "major_code",
            TEXT,
            "The program code, such as `LMAT`",
            label=Phrase("Major's code", "专业代码"),
            key=True,
        ),
        Column(
            "major",
            TEXT,
            "The official title",
            "official_title",
            label=Phrase("Major", "专业"),
            subject="major",
        ),
        Column(
            "degree",
            TEXT,
            "`AB` or `BS`",
            "degree_code",
            label=Phrase("Degree", "学位"),
            subject="degree",
        ),
        Column(
            "requirements_known",
            FLAG,
            "False means unknown, not that there are none",
            label=Phrase("Rule known", "是否查到规定"),
            choices={
                True: Phrase("a change-of-major rule on record", "查到了转专业规定"),
                False: _UNKNOWN_RULE,
            },
        ),
        Column(
            "requirements_text",
            TEXT,
            "The change-of-major message, verbatim",
            label=Phrase("Change-of-major rule", "转专业规定"),
            wording=Phrase("change-of-major rule {value}", "转专业规定{value}"),
            missing=_UNKNOWN_RULE,
            measure="rule",
            prose=True,
        ),
        Column(
            "requirement_status",
            TEXT,
            "As sent, such as `not_displayed`",
            label=Phrase("Rule's status", "规定的状态"),
        ),
        Column("college", TEXT, "The college, if sent", label=Phrase("College", "学院")),
        Column(
            "academic_options",
            TEXT,
            "Names of options; they are not requirements",
            label=Phrase("Options", "专业方向"),
            prose=True,
        ),
        Column(
            "source_url",
            TEXT,
            "Where the message was collected",
            label=Phrase("Source page", "来源页面"),
        ),
        Column(
            "other_fields",
            TEXT,
            "Fields that we do not recognise, as JSON",
            label=Phrase("Other details", "其他说明"),
        ),
    ),
    as_of="fetched_at",
    shown=("major_code", "major", "degree", "requirements_known", "requirements_text"),
    fact=("requirements_text",),
    counted=Phrase("{value} major{s}", "{value} 个专业"),
)
MAJOR_LIST = replace(MAJORS, shown=("major_code", "major", "degree", "college"))

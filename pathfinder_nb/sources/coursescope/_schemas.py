"""The columns of each CourseScope frame. `docs/columns.md` is generated from these.

A figure's name gives its scope: `course_*` is this professor in this course, and
`all_courses_*` is the professor's whole Rate My Professors profile.
"""

import math
from dataclasses import replace

from ...core.frames import _origins
from ...core.frames._columns import Column, Kind, Schema, under
from ...core.frames._origins import Origin
from ...core.text._language import Phrase

TEXT, INTEGER, NUMBER, FLAG, TIME = Kind.TEXT, Kind.INTEGER, Kind.NUMBER, Kind.FLAG, Kind.TIME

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

_SCALE = (1, 5)
_COUNT = (0, math.inf)
_GRADES = [*(letter + sign for letter in "ABCD" for sign in ("+", "", "-")), "F"]

_COURSE = Column("course", TEXT, "The course's key, such as `MAT21C`")
_PROFESSOR_ID = Column("professor_id", INTEGER, "Rate My Professors' id; names are not unique")
_PROFESSOR = Column(
    "professor", TEXT, "The name; missing if you gave an id and the reply has no name"
)
_WHO = (replace(_PROFESSOR_ID, path="id"), replace(_PROFESSOR, path="name"))
_DEPARTMENT = Column("department", TEXT, "Rate My Professors' label for the professor")
_CODE = Column("code", TEXT, "The padded code, such as `MAT 021C`")
_CATALOG_URL = Column("catalog_url", TEXT, "The course's page in the official catalog")

_COURSE_KEY = replace(_COURSE, path="key")
_TITLE = Column("title", TEXT, "The title; the catalog frame has the surer one", "display_title")
_IN_CATALOG = Column("in_catalog", FLAG, "False for a key that is only a student's label")
_COURSE_DETAILS = (
    _CODE,
    Column("title_en", TEXT, "The English title"),
    Column("title_zh", TEXT, "The Chinese title, which few courses have"),
    _CATALOG_URL,
)

_ALL_COURSES_RATING = (
    Column("all_courses_rating", NUMBER, "Mean rating in all courses", "overall_rating", _SCALE),
    Column("all_courses_n", INTEGER, "Ratings on the whole profile", "total_rmp_ratings", _COUNT),
)
_PROFILE = (
    Column(
        "all_courses_difficulty",
        NUMBER,
        "Mean difficulty in all courses",
        "overall_difficulty",
        _SCALE,
    ),
    Column(
        "all_courses_take_again_percent",
        NUMBER,
        "Would take again, 0 to 100; there is no figure for one course",
        "would_take_again_percent",
        (0, 100),
    ),
    Column("all_courses_last_review", TIME, "The newest review in any course", "last_review_date"),
    Column(
        "all_courses_activity",
        TEXT,
        "`active` if reviewed in the two years before the request; not whether they teach now",
        "activity_status",
    ),
    _DEPARTMENT,
    Column("rmp_url", TEXT, "The profile on Rate My Professors"),
)

_RATING = (
    Column("course_rating", NUMBER, "Mean rating in this course, 1 to 5", "rating_mean"),
    Column("course_n", INTEGER, "Ratings behind `course_rating`", "rating_n"),
)
_SPREAD = (
    Column("course_rating_sd", NUMBER, "Their sample standard deviation", "rating_sd"),
    Column("course_sample", TEXT, "`anecdote` under 5 ratings, `indicative` under 15, or `larger`"),
    Column("course_difficulty", NUMBER, "Mean difficulty; 5 is hardest", "difficulty_mean"),
)
_SUMMARY_DETAILS = (
    Column("course_difficulty_n", INTEGER, "Answers behind `course_difficulty`", "difficulty_n"),
    Column("course_rating_median", NUMBER, "Median rating", "rating_median"),
    Column("course_difficulty_median", NUMBER, "Median difficulty", "difficulty_median"),
    Column("course_reviews", INTEGER, "Reviews in the statistics, rated or not", "reviews"),
    Column("course_positive_share", NUMBER, "Ratings of 4 or more, 0 to 1", "positive_share"),
    Column("course_positive_low", NUMBER, "Its 95% Wilson interval", "positive_share_wilson95.0"),
    Column("course_positive_high", NUMBER, "Its 95% Wilson interval", "positive_share_wilson95.1"),
    Column("course_negative_share", NUMBER, "Ratings of 2 or less, 0 to 1", "negative_share"),
    *(
        Column(
            f"course_rated_{stars}",
            INTEGER,
            "Ratings of that value; halves go to the even number",
            f"rating_distribution.{stars}",
        )
        for stars in range(1, 6)
    ),
)
_YEARS = (
    Column("course_first_year", INTEGER, "The year of the oldest review"),
    Column("course_last_year", INTEGER, "The year of the newest review"),
)
_TREND_AND_LINKS = (
    Column(
        "course_trend",
        TEXT,
        "`up`, `down`, `stable` or `insufficient_data`; not a significance test",
        "trend.status",
    ),
    Column(
        "course_trend_delta",
        NUMBER,
        "The last 730 days' mean minus that of the 730 before",
        "trend.rating_mean_delta",
    ),
    Column(
        "course_strong_links",
        INTEGER,
        "Reviews linked to the course with confidence 0.8 or more",
        "link_confidence.at_least_0_8",
    ),
    Column("course_weak_links", INTEGER, "Those linked with less", "link_confidence.below_0_8"),
)

_PAIR_RATING = under("course_stats.overall", _RATING)
_PAIR_DETAILS = (
    *under("course_stats.overall", _SPREAD),
    *under("course_stats", (*_YEARS, *_TREND_AND_LINKS)),
    *under("course_stats.overall", _SUMMARY_DETAILS),
    Column(
        "course_linked_reviews",
        INTEGER,
        "Reviews linked to the course at `min_confidence` or more",
        "linked_review_count",
    ),
    Column("course_best_link_confidence", NUMBER, "The surest single link", "max_confidence"),
)
_SELF_REPORTED_GRADES = (
    *(
        Column(
            "self_reported_" + grade.lower().replace("+", "_plus").replace("-", "_minus"),
            INTEGER,
            "Reviewers who say that they got this grade; not a registrar's figure",
            f"grade_counts.{grade}",
        )
        for grade in _GRADES
    ),
    Column("self_reported_other", INTEGER, "Other answers", "grade_distribution.other_count"),
    Column("self_reported_none", INTEGER, "No answer", "grade_distribution.unreported_count"),
)

_REVIEW = (
    Column("review_id", TEXT, "Unique to the review"),
    _PROFESSOR_ID,
    replace(_COURSE, meaning="The course asked for, else the review's surest link, else missing"),
    Column("date", TIME, "When it was posted, not when the course was taken"),
    Column("rating", NUMBER, "1 to 5", valid=_SCALE),
    Column("comment", TEXT, "The whole comment, as stored"),
    Column("difficulty", NUMBER, "1 to 5; 5 is hardest", valid=_SCALE),
    _PROFESSOR,
    Column("course_raw", TEXT, "The course as the student typed it"),
)
_LABEL_KEY = Column(
    "course_raw_key", TEXT, "`course_raw` compacted; group by `course` instead", "course_key"
)

SEARCH = Schema(
    REVIEWERS,
    (
        Column("kind", TEXT, "`course` or `professor`"),
        _COURSE_KEY,
        _TITLE,
        _IN_CATALOG,
        *_WHO,
        *_ALL_COURSES_RATING,
        *_PROFILE,
        *_COURSE_DETAILS,
    ),
    shown=("kind", "course", "title", "in_catalog", "professor_id", "professor", "department"),
)

COURSES = Schema(
    REVIEWERS,
    (_COURSE_KEY, _TITLE, _IN_CATALOG, *_COURSE_DETAILS),
    shown=("course", "title", "in_catalog"),
)

CATALOG = Schema(
    _origins.CATALOG,
    (
        _COURSE_KEY,
        Column("title", TEXT, "The official title", "title_en"),
        Column("units", TEXT, "The catalog's wording, which may be a range"),
        Column("prerequisites", TEXT, "The catalog's wording; missing where it shows none"),
        Column("general_education", TEXT, "The catalog's wording"),
        Column("description", TEXT, "The catalog's wording"),
        Column("units_min", NUMBER, "Read from `units`; missing if that is no number or range"),
        Column("units_max", NUMBER, "Read from `units`; missing if that is no number or range"),
        _CODE,
        Column("details", TEXT, "The page's other labelled lines, as JSON"),
        _CATALOG_URL,
        Column("subject_url", TEXT, "The subject's page in the official catalog"),
    ),
    as_of="fetched_at",
    shown=("course", "title", "units", "prerequisites", "general_education", "description"),
)

PROFESSORS = Schema(
    REVIEWERS,
    (*_WHO, *_ALL_COURSES_RATING, *_PROFILE),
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
)

COURSE_PROFESSORS = Schema(
    REVIEWERS,
    (
        *_WHO,
        _COURSE,
        *_PAIR_RATING,
        *_ALL_COURSES_RATING,
        *_PAIR_DETAILS,
        *_PROFILE,
        *_SELF_REPORTED_GRADES,
        Column("title", TEXT, _TITLE.meaning),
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
)

PROFESSOR_COURSES = Schema(
    REVIEWERS,
    (
        _PROFESSOR_ID,
        _PROFESSOR,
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
)

COURSE_STATS = Schema(
    REVIEWERS,
    (
        _PROFESSOR_ID,
        _PROFESSOR,
        _COURSE,
        Column("period", TEXT, "`overall`, `recent_24m`, `previous_24m` or a year; they overlap"),
        *_RATING,
        *_SPREAD,
        Column("year", INTEGER, "The year, on the rows of single years"),
        *_TREND_AND_LINKS,
        *_SUMMARY_DETAILS,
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
)

REVIEWS = Schema(
    REVIEWERS,
    (
        *_REVIEW,
        Column("link_confidence", NUMBER, "How surely it is about `course`", "link.confidence"),
        Column(
            "link_relationship",
            TEXT,
            "How it was linked; `family` and `unresolved` are doubtful at any confidence",
            "link.relationship",
        ),
        Column("course_links", TEXT, "Every link, as `key:relationship:confidence; …`", "links"),
        _LABEL_KEY,
        Column("self_reported_grade", TEXT, "As the student gave it", "grade"),
        Column("tags", TEXT, "Joined by `; `. Letter case varies between years"),
        Column("would_take_again", FLAG, "Missing if unanswered"),
        Column("attendance_mandatory", FLAG, "Missing if unanswered or unknown", "attendance"),
        Column("attendance_raw", TEXT, "The answer as sent", "attendance_mandatory"),
        Column("textbook_used", FLAG, "Missing if unanswered"),
        Column("is_online_class", FLAG, "Missing if unanswered"),
        Column("is_for_credit", FLAG, "Missing if unanswered"),
        Column("clarity", NUMBER, "1 to 5", valid=_SCALE),
        Column("helpfulness", NUMBER, "1 to 5", valid=_SCALE),
        Column("thumbs_up", INTEGER, "Readers' votes", valid=_COUNT),
        Column("thumbs_down", INTEGER, "Readers' votes", valid=_COUNT),
        Column("source_review_id", INTEGER, "Rate My Professors' number for it", valid=_COUNT),
    ),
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
)

REVIEWS_WITH_RAW = replace(
    REVIEWS,
    columns=(
        *REVIEWS.columns,
        Column("raw_record", TEXT, "With `include_raw`: the import record's JSON"),
    ),
)

REVIEW_HITS = Schema(
    REVIEWERS,
    (
        *_REVIEW,
        Column("matched_terms", TEXT, "The terms found as whole words, joined by `; `"),
        Column("snippet", TEXT, "The service's excerpt; read `comment` before judging"),
        _DEPARTMENT,
        _LABEL_KEY,
    ),
    shown=("professor", "course", "course_raw", "date", "rating", "difficulty", "comment"),
)

MAJORS = Schema(
    MAJOR_RULES,
    (
        Column("major_code", TEXT, "The program code, such as `LMAT`"),
        Column("major", TEXT, "The official title", "official_title"),
        Column("degree", TEXT, "`AB` or `BS`", "degree_code"),
        Column("requirements_known", FLAG, "False means unknown, not that there are none"),
        Column("requirements_text", TEXT, "The change-of-major message, verbatim"),
        Column("requirement_status", TEXT, "As sent, such as `not_displayed`"),
        Column("college", TEXT, "The college, if sent"),
        Column("academic_options", TEXT, "Names of options; they are not requirements"),
        Column("source_url", TEXT, "Where the message was collected"),
        Column("other_fields", TEXT, "Fields that we do not recognise, as JSON"),
    ),
    as_of="fetched_at",
    shown=("major_code", "major", "degree", "requirements_known", "requirements_text"),
)
MAJOR_LIST = replace(MAJORS, shown=("major_code", "major", "degree", "college"))

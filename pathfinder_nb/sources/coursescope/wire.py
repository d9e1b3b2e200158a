"""The shapes that we expect of CourseScope's replies.

Only what identifies a record, or what a result would be wrong without, is required. Other
fields may be absent, and unknown ones are ignored; `pf.info(frame).raw` still has them.
"""

from typing import Annotated, Any, Required

from pydantic import Field
from typing_extensions import TypedDict

Integer = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Year = Annotated[str, Field(pattern=r"^[0-9]{4}$")]


class Course(TypedDict, total=False):
    key: Required[str]
    code: str | None
    title_en: str | None
    title_zh: str | None
    display_title: str | None
    source: str | None
    catalog_url: str | None


class Person(TypedDict, total=False):
    id: Required[Integer]
    name: Required[str]
    department: str | None


class Professor(Person, total=False):
    overall_rating: float | None
    overall_difficulty: float | None
    would_take_again_percent: float | None
    total_rmp_ratings: Integer | None
    rmp_url: str | None
    last_review_date: str | None
    activity_status: str | None


class Search(TypedDict):
    courses: list[Course]
    professors: list[Professor]


class Summary(TypedDict, total=False):
    reviews: Integer
    rating_n: Required[Integer]
    rating_mean: Required[float | None]
    rating_median: float | None
    rating_sd: float | None
    rating_distribution: dict[str, Integer]
    difficulty_n: Integer
    difficulty_mean: float | None
    difficulty_median: float | None
    positive_share: float | None
    negative_share: float | None
    positive_share_wilson95: tuple[float, float] | None


class Trend(TypedDict, total=False):
    status: str
    rating_mean_delta: float | None


class LinkCounts(TypedDict, total=False):
    at_least_0_8: Integer
    below_0_8: Integer


class Stats(TypedDict, total=False):
    as_of: Required[str]
    method_version: str
    overall: Required[Summary]
    recent_24m: Required[Summary]
    previous_24m: Required[Summary]
    calendar_years: Required[dict[Year, Summary]]
    link_confidence: LinkCounts
    trend: Trend
    cautions: list[str]


class GradeCount(TypedDict):
    grade: str
    count: Integer


class Grades(TypedDict, total=False):
    grades: list[GradeCount]
    other_count: Integer
    unreported_count: Integer


class Pair(TypedDict, total=False):
    """What is known of one professor in one course."""

    linked_review_count: Required[Integer]
    max_confidence: float
    course_stats: Required[Stats | None]


class CourseProfessor(Professor, Pair, total=False):
    grade_distribution: Grades


class CourseProfessors(TypedDict):
    course: Course
    items: list[CourseProfessor]


class ProfessorCourse(Course, Pair):
    pass


class ProfessorCourses(TypedDict):
    items: list[ProfessorCourse]


class CatalogEntry(TypedDict, total=False):
    key: Required[str]
    code: str
    title_en: Required[str]
    units: Required[str | None]
    description: str | None
    prerequisites: Required[str | None]
    general_education: str | None
    details: dict[str, Any]
    catalog_url: str | None
    subject_url: str | None
    fetched_at: str | None


class ReviewBasics(TypedDict, total=False):
    review_id: Required[str]
    date: Required[str | None]
    rating: Required[float | None]
    difficulty: float | None
    comment: Required[str | None]
    course_raw: str | None
    course_key: str | None


class Link(TypedDict):
    course_key: str
    relationship: str
    confidence: float


class Review(ReviewBasics, total=False):
    course_links: Required[list[Link]]
    grade: str | None
    clarity: float | None
    helpfulness: float | None
    rating_tags: list[str]
    would_take_again: bool | None
    is_online_class: bool | None
    is_for_credit: bool | None
    attendance_mandatory: str | None
    textbook_used: bool | None
    thumbs_up: Integer | None
    thumbs_down: Integer | None
    source_review_id: Integer | None
    raw_record: Any


class ReviewHit(ReviewBasics, total=False):
    snippet: str
    professor: Required[Person]


class Page(TypedDict):
    total_count: Integer
    next_cursor: str | None


class ReviewPage(Page):
    items: list[Review]


class ReviewHitPage(Page, total=False):
    items: Required[list[ReviewHit]]
    professor_matches: list[dict[str, Any]]


class Majors(TypedDict, extra_items=Any):  # type: ignore[call-arg]
    """Nothing but `items` is confirmed for the two majors endpoints."""

    items: list[dict[str, Any]]


class Fault(TypedDict):
    code: str
    message: str


class ErrorReply(TypedDict):
    error: Fault

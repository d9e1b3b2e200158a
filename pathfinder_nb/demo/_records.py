"""What a campus is made of: the invented one, or one that a test builds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date


@dataclass(frozen=True, slots=True)
class CatalogCourse:
    key: str
    title: str
    units: str = ""
    description: str = ""
    prerequisites: str | None = None
    general_education: str | None = None


@dataclass(frozen=True, slots=True)
class Professor:
    """A profile. Its figures cover all of the person's courses and are served as given."""

    id: int
    first_name: str
    last_name: str
    department: str | None = None
    rating: float | None = None
    difficulty: float | None = None
    take_again_percent: float | None = -1.0
    total_ratings: int | None = None

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}"


@dataclass(frozen=True, slots=True)
class Link:
    course_key: str
    relationship: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Review:
    number: int
    professor_id: int
    posted: str  # in the service's spelling: 2026-03-14 18:22:05 +0000 UTC
    label: str | None  # the course, as the student typed it
    rating: float | None
    difficulty: float | None = None
    comment: str | None = ""
    grade: str | None = None
    tags: Sequence[str] = ()
    clarity: float | None = None
    helpfulness: float | None = None
    would_take_again: bool | None = None
    is_online: bool | None = None
    is_for_credit: bool | None = None
    attendance: str | None = None
    textbook_used: bool | None = None
    thumbs_up: int | None = 0
    thumbs_down: int | None = 0
    links: Sequence[Link] | None = None  # None: work them out from the label


@dataclass(frozen=True, slots=True)
class Major:
    code: str
    degree: str
    title: str
    college: str
    requirements: str | None = None  # None: the form showed no text
    options: Sequence[str] = ()


@dataclass(frozen=True)
class Campus:
    as_of: date
    catalog: Sequence[CatalogCourse] = ()
    professors: Sequence[Professor] = ()
    reviews: Sequence[Review] = ()
    majors: Sequence[Major] = ()
    chinese_titles: Mapping[str, str] = field(default_factory=dict)
    pairs_without_stats: frozenset[tuple[str, int]] = frozenset()

"""How the finder ranks courses, so that a thin sample or an internship never leads."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from ..core.codes import parse_code
from ..sources.catalog.entries import Entry
from ..sources.catalog.ranking import words_in
from ..sources.grades.book import Book
from ..stats.ranking import Z_95, Prior
from ..student.attempts import LIKELY_UNITS
from .enrolment import rules_of
from .wanted import Order, Wanted

ENOUGH_GRADES = 100
ENOUGH_RATINGS = 10

_ARRANGED = re.compile(
    r"(?i)\b(internship|tutoring|(independent|directed|special|group) study|honors thesis)\b"
)
# The campus keeps these numbers, at each level, for internships, tutoring and study by arrangement.
_ARRANGED_NUMBERS = (92, 97, 98, 99)
_REVIEW_SD = Prior().review_sd


class Rating(NamedTuple):
    """Of one course, over all its professors."""

    mean: float | None = None
    n: int = 0
    difficulty: float | None = None
    difficulty_n: int = 0


@dataclass(frozen=True)
class Figures:
    """By course."""

    gpa: Mapping[str, float] = field(default_factory=dict)
    graded: Mapping[str, int] = field(default_factory=dict)
    ratings: dict[str, Rating] = field(default_factory=dict)
    """Only of those that CourseScope was asked about."""

    @classmethod
    def of(cls, book: Book | None) -> Self:
        return cls(book.gpa_by_course, book.graded_by_course) if book else cls()

    def rating_of(self, key: str) -> Rating:
        return self.ratings.get(key, Rating())


class Place(NamedTuple):
    """The lowest comes first."""

    has_no_figure: bool
    is_aside: bool
    is_for_some: bool
    is_thin: bool
    is_unsure: bool
    score: float


def place_of(
    entry: Entry, wanted: Wanted, order: Order | None, figures: Figures, *, is_sure: bool
) -> Place:
    score, is_thin = _score(entry.course, order, figures)
    is_aside, is_for_some = _is_aside(entry, wanted), _is_for_some(entry, wanted)
    return Place(score is None, is_aside, is_for_some, is_thin, not is_sure, score or 0)


def _is_for_some(entry: Entry, wanted: Wanted) -> bool:
    """Its restriction may close it to a student of whom the search knows nothing."""
    if not entry.restriction or wanted.open_to_me or wanted.counts_for or not wanted.order:
        return False
    restriction = rules_of(entry).restriction
    return bool(restriction.unread) or any(not e.is_by_passes for e in restriction.audiences)


def _score(key: str, order: Order | None, figures: Figures) -> tuple[float | None, bool]:
    """And whether its sample is thin. A mean of reviews counts at its interval's worse end."""
    if order is None:
        return 0, False
    if order == "gpa":
        gpa = figures.gpa.get(key)
        return None if gpa is None else -gpa, figures.graded.get(key, 0) < ENOUGH_GRADES
    rating = figures.rating_of(key)
    mean, n = rating[:2] if order == "rating" else rating[2:]
    if mean is None:
        return None, True
    margin = Z_95 * _REVIEW_SD / math.sqrt(n)
    return margin + (-mean if order == "rating" else mean), n < ENOUGH_RATINGS


def _is_aside(entry: Entry, wanted: Wanted) -> bool:
    """It is no ordinary class, and neither its title nor its units were asked for."""
    if wanted.text and set(words_in(wanted.text)) <= set(words_in(entry.title or "")):
        return False
    code = parse_code(entry.course)
    if (code and code.number % 100 in _ARRANGED_NUMBERS) or _ARRANGED.search(entry.title or ""):
        return True
    is_short = entry.units_min is not None and entry.units_min < min(LIKELY_UNITS)
    return is_short and wanted.units is None

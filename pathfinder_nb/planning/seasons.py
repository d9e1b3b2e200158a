"""When a course runs: by the catalog if it says, and else by the grade files."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..core.errors import InvalidArgumentError
from ..core.language import say
from ..core.terms import SEASONS, Season
from ..sources.catalog.entries import Entry
from ..sources.grades.book import Book
from .courses import Courses, is_demo_catalog

_EVERY_SEASON = frozenset(SEASONS)


@dataclass(frozen=True)
class Seasons:
    """What the grade files show. With none, they rule nothing out."""

    ran_in: Mapping[str, frozenset[Season]] = field(default_factory=dict)
    covered: frozenset[Season] = frozenset()
    graded: Mapping[str, int] = field(default_factory=dict)
    """The letter grades given in each course."""

    def open_to(self, entry: Entry) -> frozenset[Season]:
        if entry.offered:
            return frozenset(entry.offered)
        # Small sections are not in the files, so a course that is absent may run at any time.
        return self.ran_in.get(entry.course, _EVERY_SEASON) | (_EVERY_SEASON - self.covered)

    def never_saw(self, entry: Entry) -> bool:
        return bool(self.covered) and entry.course not in self.ran_in and not entry.offered


def seasons_in(book: Book | None, courses: Courses) -> Seasons:
    """What the grade files show. They are then among the result's sources."""
    if book is None:
        return Seasons()
    if courses.call.replies and book.receipt.is_demo != is_demo_catalog(courses):
        raise InvalidArgumentError(
            say(
                "The demo campus and real data never share a plan. Use demo=True for both the "
                "catalog and the grades, or for neither.",
                "演示校园的数据不能与真实数据混用。课程目录和成绩要么都用 demo=True，要么都不用。",
            )
        )
    book.receipt.enter_in(courses.call)
    return Seasons(book.seasons, book.seasons_covered, book.graded_by_course)

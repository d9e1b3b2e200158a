"""`pf.join`: official grades, ratings and catalog entries side by side."""

from __future__ import annotations

import warnings
from collections.abc import Iterable

import pandas as pd

from .core.arguments import items_of, read_courses
from .core.errors import InvalidArgumentError, NotFoundError, PathfinderWarning
from .core.frames import build_frame, warn_of_notes
from .core.language import say
from .core.loop import run, together
from .core.queries import Call
from .core.services import checked_service, client_of
from .sources.catalog.service import Catalog
from .sources.coursescope.professors import course_professors
from .sources.coursescope.service import CourseScope
from .sources.grades.service import Grades
from .stats import joins
from .stats.joins import beside_ratings, with_columns

__all__ = ["differences", "instructors", "shortlist"]

_MOST_COURSES = 50
"""Each costs CourseScope a request or two."""


def instructors(
    course: str | Iterable[str], grades: Grades, coursescope: CourseScope
) -> pd.DataFrame:
    """Each instructor's official grades in a course, beside reviewers' ratings of them.

    A name is linked only where it is unambiguous. The rest have rows of their own.
    """
    keys = _keys(course)
    with warnings.catch_warnings(action="ignore", category=PathfinderWarning):
        official = checked_service("grades", grades, Grades).distribution(
            keys, by=["course", "instructor"]
        )
    return warn_of_notes(beside_ratings(official, _ratings(coursescope, keys)))


def shortlist(
    courses: pd.DataFrame, grades: Grades | None = None, coursescope: CourseScope | None = None
) -> pd.DataFrame:
    """Rows of a catalog, with each course's official GPA and its mean rating by reviewers."""
    rows = with_columns(courses, "course", like="Catalog.search()")
    official = None if grades is None else checked_service("grades", grades, Grades).distribution()
    ratings = None if coursescope is None else _ratings(coursescope, _keys(rows))
    return warn_of_notes(joins.shortlist(rows, official, ratings))


def differences(
    courses: str | Iterable[str] | pd.DataFrame, catalog: Catalog, coursescope: CourseScope
) -> pd.DataFrame:
    """Both versions, and their dates, wherever the catalog itself and CourseScope disagree."""
    with warnings.catch_warnings(action="ignore", category=PathfinderWarning):
        in_file = checked_service("catalog", catalog, Catalog).courses(_keys(courses))
        theirs = checked_service("coursescope", coursescope, CourseScope).catalog(in_file["course"])
    return warn_of_notes(joins.differences(in_file, theirs))


def _keys(courses: object) -> list[str]:
    if isinstance(courses, pd.DataFrame):
        if courses.empty:
            return []
        courses = with_columns(courses, "course", like="Catalog.search()")["course"]
    try:
        lists = map(read_courses, items_of(courses))
        keys = list(dict.fromkeys(key for each in lists for key in each))
    except ValueError as error:
        raise InvalidArgumentError(str(error)) from None
    if len(keys) > _MOST_COURSES:
        raise InvalidArgumentError(
            say(
                f"CourseScope is asked about each course, so give at most {_MOST_COURSES}.",
                f"每门课都要查询 CourseScope，因此最多只能给出 {_MOST_COURSES} 门。",
            )
        )
    return keys


def _ratings(coursescope: CourseScope, keys: list[str]) -> pd.DataFrame:
    """A course that nobody has reviewed gives no rows."""
    client = client_of(checked_service("coursescope", coursescope, CourseScope))

    async def read(key: str) -> pd.DataFrame | None:
        try:
            return await course_professors(Call(client), key)
        except NotFoundError:
            return None

    found = [frame for frame in run(together(map(read, keys))) if frame is not None]
    if not found:
        return build_frame(course_professors.schema, [])
    return pd.concat(found, ignore_index=True)


def __dir__() -> list[str]:
    return __all__

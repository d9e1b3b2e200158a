"""`pf.join`: official grades, ratings and catalog entries side by side."""

from __future__ import annotations

import warnings as _warnings
from collections.abc import Iterable as _Iterable
from typing import TypeVar as _TypeVar

import pandas as _pd

from ..analysis.joining import _differences, _instructors, _shortlist
from ..analysis.joining._results import with_columns as _with_columns
from ..core import _errors, _loop
from ..core.frames._building import build_frame as _build_frame
from ..core.frames._info import info as _info
from ..core.queries import _arguments, _call, _course_lists, _service
from ..core.text._language import say as _say
from ..sources.catalog._service import Catalog as _Catalog
from ..sources.coursescope._professors import course_professors as _course_professors
from ..sources.grades._service import Grades as _Grades
from ._coursescope import CourseScope as _CourseScope

__all__ = ["differences", "instructors", "shortlist"]

_MOST_COURSES = 50
"""Each costs CourseScope a request or two."""

_S = _TypeVar("_S")


def instructors(
    course: str | _Iterable[str], grades: _Grades, coursescope: _CourseScope
) -> _pd.DataFrame:
    """Each instructor's official grades in a course, beside reviewers' ratings of them.

    A name is linked only where it is unambiguous. The rest have rows of their own.
    """
    keys = _keys(course)
    with _warnings.catch_warnings(action="ignore", category=_errors.PathfinderWarning):
        official = _checked(grades, _Grades).distribution(keys, by=["course", "instructor"])
    return _warned(_instructors.beside_ratings(official, _ratings(coursescope, keys)))


def shortlist(
    courses: _pd.DataFrame, grades: _Grades | None = None, coursescope: _CourseScope | None = None
) -> _pd.DataFrame:
    """Rows of a catalog, with each course's official GPA and its mean rating by reviewers."""
    rows = _with_columns(courses, "course", like="Catalog.search()")
    official = None if grades is None else _checked(grades, _Grades).distribution()
    ratings = None if coursescope is None else _ratings(coursescope, _keys(rows))
    return _warned(_shortlist.shortlist(rows, official, ratings))


def differences(
    courses: str | _Iterable[str] | _pd.DataFrame, catalog: _Catalog, coursescope: _CourseScope
) -> _pd.DataFrame:
    """Both versions, and their dates, wherever the catalog file and CourseScope disagree."""
    with _warnings.catch_warnings(action="ignore", category=_errors.PathfinderWarning):
        in_file = _checked(catalog, _Catalog).courses(_keys(courses))
        theirs = _checked(coursescope, _CourseScope).catalog(in_file["course"])
    return _warned(_differences.differences(in_file, theirs))


def _keys(courses: object) -> list[str]:
    if isinstance(courses, _pd.DataFrame):
        if courses.empty:
            return []
        courses = _with_columns(courses, "course", like="Catalog.search()")["course"]
    try:
        lists = map(_course_lists.read_courses, _arguments.items_of(courses))
        keys = list(dict.fromkeys(key for each in lists for key in each))
    except ValueError as error:
        raise _errors.InvalidArgumentError(str(error)) from None
    if len(keys) > _MOST_COURSES:
        raise _errors.InvalidArgumentError(
            _say(
                f"CourseScope is asked about each course, so give at most {_MOST_COURSES}.",
                f"每门课都要查询 CourseScope，因此最多只能给出 {_MOST_COURSES} 门。",
            )
        )
    return keys


def _ratings(coursescope: _CourseScope, keys: list[str]) -> _pd.DataFrame:
    """A course that nobody has reviewed gives no rows."""
    client = _service.client_of(_checked(coursescope, _CourseScope))

    async def read(key: str) -> _pd.DataFrame | None:
        try:
            return await _course_professors(_call.Call(client), key)
        except _errors.NotFoundError:
            return None

    found = [frame for frame in _loop.run(_loop.together(map(read, keys))) if frame is not None]
    if not found:
        return _build_frame(_course_professors.schema, [])
    return _pd.concat(found, ignore_index=True)


def _checked(service: object, kind: type[_S]) -> _S:
    if not isinstance(service, kind):
        wanted, given = kind.__name__, type(service).__name__
        raise _errors.InvalidArgumentError(
            _say(f"Give a pf.{wanted}, not a {given}.", f"请给出 pf.{wanted}，而不是 {given}。")
        )
    return service


def _warned(result: _pd.DataFrame) -> _pd.DataFrame:
    for note in _info(result).notes:
        _warnings.warn(note, _errors.PathfinderWarning, stacklevel=3)
    return result

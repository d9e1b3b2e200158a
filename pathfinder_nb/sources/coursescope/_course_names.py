"""From what a user calls a course to its key, and what to say when that goes wrong."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress

from ...core._errors import AmbiguousNameError, NotFoundError, ServiceError
from ...core._loop import together
from ...core.queries._arguments import items_of
from ...core.text._codes import CHINESE_SUBJECTS, Code, may_be_same_subject, parse_code
from ...core.text._messages import listed
from . import _wire
from ._client import PAGE_SIZE, CourseScopeCall, get

_UNKNOWN_COURSE = {
    "course_not_found": (
        "No review names {key}. If it is an official course, catalog() still has its entry."
    ),
    "catalog_course_not_found": "{key} is not in CourseScope's copy of the catalog.",
}


def in_catalog(course: _wire.Course) -> bool | None:
    return {"ucdavis_catalog": True, "observed": False}.get(course.get("source") or "")


async def resolve_courses(
    call: CourseScopeCall, courses: str | Iterable[str], *, allow_bare_number: bool = False
) -> list[str]:
    keys = await together(_resolve(call, key, allow_bare_number) for key in items_of(courses))
    return list(dict.fromkeys(keys))


async def _resolve(call: CourseScopeCall, key: str, allow_bare_number: bool) -> str:
    code = parse_code(key)
    if code is None:
        return key
    if subjects := CHINESE_SUBJECTS.get(code.subject):
        keys = [code._replace(subject=subject).key for subject in subjects]
        if len(keys) > 1:
            reviewed = {course["key"] for course in await _same_number(call, code)}
            keys = [key for key in keys if key in reviewed] or keys
        if len(keys) == 1:
            return keys[0]
        raise AmbiguousNameError(f"{key} could be {' or '.join(keys)}.", candidates=keys)
    if code.subject or allow_bare_number:
        return key
    keys = [course["key"] for course in await _same_number(call, code) if course["key"] != key]
    hint = f" Courses with that number: {listed(keys)}." if keys else ""
    raise AmbiguousNameError(f"{key} needs a subject, as in MAT 21C.{hint}", candidates=keys)


async def _same_number(call: CourseScopeCall, code: Code) -> list[_wire.Course]:
    """Reviewed courses with this number and suffix, in any subject."""
    # Padded, or "20" would also match every 120 and 201 and crowd the list.
    padded = f"{code.number:03}{code.suffix}"
    found, _ = await get(call, "/search", _wire.Search, q=padded, type="course", limit=PAGE_SIZE)
    if len(found["courses"]) == PAGE_SIZE:
        call.warn(f"Too many courses are numbered {padded} to find every spelling of {code.key}.")
    return [
        course
        for course in found["courses"]
        if (other := parse_code(course["key"])) and other[1:] == code[1:]
    ]


async def _other_spellings(call: CourseScopeCall, key: str) -> list[str]:
    code = parse_code(key)
    if code is None or not code.subject:
        return []
    courses = await _same_number(call, code)
    official = any(course["key"] == key and in_catalog(course) for course in courses)
    return [
        course["key"]
        for course in courses
        if (other := parse_code(course["key"]))
        and may_be_same_subject(code.subject, other.subject)
        and not (official and in_catalog(course))  # two catalog courses are two courses
    ]


async def warn_if_split(call: CourseScopeCall, key: str) -> None:
    """Students' spellings can put one course under two keys, each with part of its reviews."""
    try:
        others = await _other_spellings(call, key)
    except ServiceError as error:
        call.warn(f"Could not check whether {key} is also reviewed under another key: {error}")
        return
    if others:
        call.warn(
            f"{key} may also be reviewed as {' and '.join(others)}. CourseScope keeps these keys "
            "apart; give them as a list to see them together."
        )


@asynccontextmanager
async def explaining_unknown(call: CourseScopeCall, key: str | None) -> AsyncIterator[None]:
    """Turn the service's 404 for `key` into advice, with spellings that it does know."""
    try:
        yield
    except NotFoundError as error:
        if key is None or error.code not in _UNKNOWN_COURSE:
            raise
        message = _UNKNOWN_COURSE[error.code].format(key=key)
        hint = "Try search() with its title or number."
        with suppress(ServiceError):  # the 404 is the news; suggestions are a courtesy
            if others := await _other_spellings(call, key):
                hint = f"Did you mean {' or '.join(others)}?"
        raise NotFoundError(
            f"{message} {hint}", url=error.url, status=error.status, code=error.code
        ) from None

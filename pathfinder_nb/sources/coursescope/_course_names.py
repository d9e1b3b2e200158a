"""From what a user calls a course to its key, and what to say when that goes wrong."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress

from ...core._errors import AmbiguousNameError, NotFoundError, ServiceError
from ...core._loop import together
from ...core.queries._arguments import items_of
from ...core.text._codes import CHINESE_SUBJECTS, Code, may_be_same_subject, parse_code
from ...core.text._language import Phrase, say
from ...core.text._messages import listed
from . import _wire
from ._client import PAGE_SIZE, CourseScopeCall, get

_UNKNOWN_COURSE = {
    "course_not_found": Phrase(
        "No review names {key}. If it is an official course, catalog() still has its entry.",
        "没有任何评价提到 {key}。如果它是正式课程，catalog() 中仍有它的条目。",
    ),
    "catalog_course_not_found": Phrase(
        "{key} is not in CourseScope's copy of the catalog.", "CourseScope 的课程目录中没有 {key}。"
    ),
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
        raise AmbiguousNameError(
            say(f"{key} could be {' or '.join(keys)}.", f"{key} 可能是 {'、'.join(keys)}。"),
            candidates=keys,
        )
    if code.subject or allow_bare_number:
        return key
    keys = [course["key"] for course in await _same_number(call, code) if course["key"] != key]
    hint = (
        say(f" Courses with that number: {listed(keys)}.", f"这个编号的课程有：{listed(keys)}。")
        if keys
        else ""
    )
    raise AmbiguousNameError(
        say(
            f"{key} needs a subject, as in MAT 21C.{hint}",
            f"{key} 缺少学科代码，请写成 MAT 21C 的形式。{hint}",
        ),
        candidates=keys,
    )


async def _same_number(call: CourseScopeCall, code: Code) -> list[_wire.Course]:
    """Reviewed courses with this number and suffix, in any subject."""
    # Padded, or "20" would also match every 120 and 201 and crowd the list.
    padded = f"{code.number:03}{code.suffix}"
    found, _ = await get(call, "/search", _wire.Search, q=padded, type="course", limit=PAGE_SIZE)
    if len(found["courses"]) == PAGE_SIZE:
        call.warn(
            say(
                f"Too many courses are numbered {padded} to find every spelling of {code.key}.",
                f"编号为 {padded} 的课程太多，无法找全 {code.key} 的各种写法。",
            )
        )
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
        call.go_without(
            say(
                f"Could not check whether {key} is also reviewed under another key: {error}",
                f"未能确认 {key} 是否还有记在其他写法下的评价：{error}",
            )
        )
        return
    if others:
        call.warn(
            say(
                f"{key} may also be reviewed as {' and '.join(others)}. CourseScope keeps these "
                "keys apart; give them as a list to see them together.",
                f"{key} 的评价可能也记在 {'、'.join(others)} 之下。CourseScope 把它们分开统计；"
                "想一起查看，请把它们写成列表。",
            )
        )


@asynccontextmanager
async def explaining_unknown(call: CourseScopeCall, key: str | None) -> AsyncIterator[None]:
    """Turn the service's 404 for `key` into advice, with spellings that it does know."""
    try:
        yield
    except NotFoundError as error:
        if key is None or error.code not in _UNKNOWN_COURSE:
            raise
        message = _UNKNOWN_COURSE[error.code].say(key=key)
        hint = say("Try search() with its title or number.", "请用 search() 按课程名称或编号查找。")
        with suppress(ServiceError):  # the 404 is the news; suggestions are a courtesy
            if others := await _other_spellings(call, key):
                hint = say(
                    f"Did you mean {' or '.join(others)}?", f"你要找的是不是 {'、'.join(others)}？"
                )
        raise NotFoundError(
            f"{message} {hint}", url=error.url, status=error.status, code=error.code
        ) from None

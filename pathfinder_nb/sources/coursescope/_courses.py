"""Finding courses and professors, and reading the catalog."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import Field, PlainValidator

from ...core._http import Reply
from ...core._loop import together
from ...core.frames._building import Rows
from ...core.queries._arguments import ANY_CASE, NOT_A_FLAG, Words, clean_text, items_of, list_of
from ...core.queries._query import Query, Tool
from ...core.text._codes import (
    CHINESE_SUBJECTS,
    Code,
    course_key,
    has_chinese,
    may_be_same_subject,
    parse_code,
)
from ...core.text._language import Phrase, say
from . import _schemas, _wire
from ._client import PAGE_SIZE, CourseScopeCall, get
from ._course_names import explaining_unknown, in_catalog, resolve_courses, warn_if_split
from ._gaps import allowing_gaps
from ._parameters import Courses, Language, ListLimit

_UNITS = re.compile(r"\(?(\d+(?:\.\d+)?)(?:\s*(?:[-–]|to)\s*(\d+(?:\.\d+)?))?(?:\s*units?)?\)?")

SearchText = Annotated[
    str,
    PlainValidator(clean_text),
    Words.PHRASE,
    Field(description="Part of a course's code or title, or of a professor's name"),
]
SearchType = Annotated[
    Literal["all", "course", "professor"], ANY_CASE, Field(description="all, course or professor")
]


def _read_subject(value: object) -> tuple[str, ...]:
    text = clean_text(value)
    if text in CHINESE_SUBJECTS:
        return CHINESE_SUBJECTS[text]
    if not re.fullmatch("[A-Za-z]{2,4}", text):
        raise ValueError(
            say(
                f"{text!r} is not a subject code of 2 to 4 letters, such as ECS",
                f"{text!r} 不是由 2 到 4 个字母组成的学科代码（如 ECS）",
            )
        )
    return (text.upper(),)


Subjects = Annotated[
    str | Iterable[str],
    list_of(_read_subject),
    Words.EACH,
    Field(description="A subject code such as ECS, or several"),
]
Budget = Annotated[
    int,
    Field(ge=1, le=200, description="The most requests for each subject, up to 200"),
    NOT_A_FLAG,
]


def course_record(course: _wire.Course) -> dict[str, Any]:
    return {**course, "in_catalog": in_catalog(course)}


@Query.of(
    _schemas.SEARCH,
    Phrase("Search", "搜索"),
    Tool(
        "Find courses by title, or professors by name, when the code or name is uncertain.",
        optional=(),
        fixed={"limit": 20},
    ),
)
async def search(
    call: CourseScopeCall,
    q: SearchText,
    *,
    type: SearchType = "all",
    lang: Language = "en",
    limit: ListLimit = 20,
) -> pd.DataFrame:
    """Find reviewed courses and professors; the `kind` column tells them apart."""
    if has_chinese(q) and not any(name in q for name in CHINESE_SUBJECTS):
        call.warn(
            say(
                f"CourseScope ignores the Chinese in {q!r}. It knows only these subjects in "
                f"Chinese: {'、'.join(CHINESE_SUBJECTS)}. Search in English.",
                f"CourseScope 会忽略 {q!r} 中的中文。它只认识这些中文学科名："
                f"{'、'.join(CHINESE_SUBJECTS)}。请用英文搜索。",
            )
        )
    found, reply = await get(call, "/search", _wire.Search, q=q, type=type, lang=lang, limit=limit)
    # The service may put a student's stray label, such as "21A", ahead of the real course.
    asked = course_key(q)
    courses = sorted(found["courses"], key=lambda c: (not in_catalog(c), c["key"] != asked))
    lists: dict[str, list[Any]] = {
        "course": [course_record(course) for course in courses],
        "professor": found["professors"],
    }
    for kind, records in lists.items():
        rows = call.new_rows(_schemas.SEARCH)
        rows.add(({**record, "kind": kind} for record in records), reply)
        if rows.count >= limit:
            call.cut_short(
                say(
                    f"The {kind} list filled its limit of {limit}, so more may match. Narrow the "
                    f"search, raise the limit (up to {PAGE_SIZE}), or list a subject's courses.",
                    f"结果已达到 {limit} 条的上限，可能还有更多。请缩小范围，提高 limit（最多 "
                    f"{PAGE_SIZE}），或列出某个学科的课程。",
                ),
                rows,
            )
    return call.frame(_schemas.SEARCH)


@Query.of(
    _schemas.COURSES,
    Phrase("Entry in the review index", "评价索引中的条目"),
    Tool("Whether anyone has reviewed a course under this code.", optional=()),
)
async def course_summary(
    call: CourseScopeCall, course: Courses, *, lang: Language = "en"
) -> pd.DataFrame:
    """A course's entry in the review index, which holds whatever students have typed."""

    async def read(key: str, rows: Rows) -> None:
        async with explaining_unknown(call, key):
            found, reply = await get(call, f"/courses/{key}", _wire.Course, lang=lang)
        rows.add([course_record(found)], reply)
        await warn_if_split(call, key)

    keys = await resolve_courses(call, course, allow_bare_number=True)
    await together(read(key, call.new_rows(_schemas.COURSES)) for key in keys)
    return call.frame(_schemas.COURSES)


@Query.of(
    _schemas.CATALOG,
    Phrase("Catalog entry", "课程目录"),
    Tool(
        "A course's official units, prerequisites, description and general education.", optional=()
    ),
)
async def catalog(call: CourseScopeCall, course: Courses) -> pd.DataFrame:
    """A course's official catalog entry: units, prerequisites, GE and description."""

    async def read(key: str, rows: Rows) -> None:
        async with explaining_unknown(call, key):
            entry, reply = await get(call, f"/catalog/courses/{key}", _wire.CatalogEntry)
        units = _UNITS.fullmatch((entry["units"] or "").strip().lower())
        record = {
            **entry,
            "units_min": float(units[1]) if units else None,
            "units_max": float(units[2] or units[1]) if units else None,
            "details": json.dumps(entry.get("details", {}), ensure_ascii=False),
        }
        rows.add([record], reply)

    keys = await resolve_courses(call, course)
    jobs = [read(key, call.new_rows(_schemas.CATALOG)) for key in keys]
    await allowing_gaps(call, "catalog_course_not_found", jobs)
    return call.frame(_schemas.CATALOG)


@Query.of(
    _schemas.COURSES,
    Phrase("Courses of a subject", "学科下的课程"),
    Tool("List the reviewed courses of a subject code.", optional=()),
)
async def subject_courses(
    call: CourseScopeCall, subject: Subjects, *, lang: Language = "en", budget: Budget = 40
) -> pd.DataFrame:
    """A subject's reviewed courses, by a budgeted series of searches."""
    await together(
        _list_subject(call, code, call.new_rows(_schemas.COURSES), lang, budget)
        for code in items_of(subject)
    )
    frame = call.frame(_schemas.COURSES)
    return frame.sort_values("course", key=lambda keys: keys.map(parse_code), ignore_index=True)


async def _list_subject(
    call: CourseScopeCall, subject: str, rows: Rows, lang: str, budget: int
) -> None:
    """Search for `MAT`; wherever a list is full, search for `MAT0` to `MAT9`, and so on.

    The service also matches padded codes, so three digits reach every course.
    """
    seen: set[Code] = set()

    def keep(courses: list[_wire.Course], reply: Reply) -> None:
        for course in courses:
            code = parse_code(course["key"])
            if code and code not in seen:
                seen.add(code)
                if code.subject == subject:
                    rows.add([course_record(course)], reply)

    async def is_full(digits: str) -> bool:
        found, reply = await get(
            call,
            "/search",
            _wire.Search,
            q=subject + digits,
            type="course",
            lang=lang,
            limit=PAGE_SIZE,
        )
        keep(found["courses"], reply)
        return len(found["courses"]) >= PAGE_SIZE

    waiting, unsplittable, requests_left = [""], False, budget
    while waiting and requests_left:
        asked, waiting = waiting[:requests_left], waiting[requests_left:]
        requests_left -= len(asked)
        for digits, full in zip(asked, await together(map(is_full, asked)), strict=True):
            if full and len(digits) == 3:
                unsplittable = True
            elif full:
                waiting += [f"{digits}{digit}" for digit in range(10)]
    if waiting:
        call.cut_short(
            say(
                f"{subject} may have more courses: raise the budget of {budget}.",
                f"{subject} 可能还有更多课程，请提高 budget（现为 {budget}）。",
            ),
            rows,
        )
    if unsplittable:
        call.cut_short(
            say(
                f"{subject} has more courses of one number than a search returns.",
                f"{subject} 中同一编号的课程太多，一次搜索列不完。",
            ),
            rows,
        )
    if others := sorted({c.subject for c in seen if may_be_same_subject(subject, c.subject)}):
        call.warn(
            say(
                f"Some {subject} courses may also be reviewed under {' or '.join(others)}.",
                f"{subject} 的部分课程，评价可能也记在 {'、'.join(others)} 之下。",
            )
        )

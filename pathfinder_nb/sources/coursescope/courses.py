"""Queries on courses and majors: search, the catalog, and change-of-major rules."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal
from urllib.parse import quote

import pandas as pd
from pydantic import Field, PlainValidator

from ...core.arguments import (
    ANY_CASE,
    NOT_A_FLAG,
    Words,
    clean_text,
    items_of,
    list_of,
    optional_text,
)
from ...core.codes import (
    CHINESE_SUBJECTS,
    Code,
    course_key,
    has_chinese,
    may_be_same_subject,
    parse_code,
)
from ...core.errors import AmbiguousNameError, HTTPStatusError, NotFoundError
from ...core.frames import Rows
from ...core.hints import with_hint, without_hints
from ...core.http import Reply
from ...core.language import Phrase, say
from ...core.loop import together
from ...core.majors import majors_called, majors_meant
from ...core.messages import listed
from ...core.names import name_key
from ...core.queries import Query, Tool
from . import wire
from .arguments import (
    Courses,
    Degree,
    Language,
    ListLimit,
    explaining_unknown,
    in_catalog,
    resolve_courses,
    warn_if_split,
)
from .client import PAGE_SIZE, CourseScopeCall, allowing_gaps, get
from .frames import CATALOG, COURSES, MAJOR_LIST, MAJORS, SEARCH

# Finding courses and professors, and reading the catalog.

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


def course_record(course: wire.Course) -> dict[str, Any]:
    return {**course, "in_catalog": in_catalog(course)}


@Query.of(
    SEARCH,
    Phrase("Search", "搜索"),
    Tool(
        "Find a course by title, or a professor by name, if unsure.",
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
    found, reply = await get(call, "/search", wire.Search, q=q, type=type, lang=lang, limit=limit)
    # The service may put a student's stray label, such as "21A", ahead of the real course.
    asked = course_key(q)
    courses = sorted(found["courses"], key=lambda c: (not in_catalog(c), c["key"] != asked))
    lists: dict[str, list[Any]] = {
        "course": [course_record(course) for course in courses],
        "professor": found["professors"],
    }
    for kind, records in lists.items():
        rows = call.new_rows(SEARCH)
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
    return call.frame(SEARCH)


@Query.of(
    COURSES,
    Phrase("Entry in the review index", "评价索引中的条目"),
    Tool("Whether a course has reviews.", optional=()),
)
async def course_summary(
    call: CourseScopeCall, course: Courses, *, lang: Language = "en"
) -> pd.DataFrame:
    """A course's entry in the review index, which holds whatever students have typed."""

    async def read(key: str, rows: Rows) -> None:
        async with explaining_unknown(call, key):
            found, reply = await get(call, f"/courses/{key}", wire.Course, lang=lang)
        rows.add([course_record(found)], reply)
        await warn_if_split(call, key)

    keys = await resolve_courses(call, course, allow_bare_number=True)
    await together(read(key, call.new_rows(COURSES)) for key in keys)
    return call.frame(COURSES)


@Query.of(
    CATALOG,
    Phrase("Catalog entry", "课程目录"),
    Tool("A course's official units, prerequisites, description and GE.", optional=()),
)
async def catalog(call: CourseScopeCall, course: Courses) -> pd.DataFrame:
    """A course's official catalog entry: units, prerequisites, GE and description."""

    async def read(key: str, rows: Rows) -> None:
        async with explaining_unknown(call, key):
            entry, reply = await get(call, f"/catalog/courses/{key}", wire.CatalogEntry)
        units = _UNITS.fullmatch((entry["units"] or "").strip().lower())
        record = {
            **entry,
            "units_min": float(units[1]) if units else None,
            "units_max": float(units[2] or units[1]) if units else None,
            "details": json.dumps(entry.get("details", {}), ensure_ascii=False),
        }
        rows.add([record], reply)

    keys = await resolve_courses(call, course)
    jobs = [read(key, call.new_rows(CATALOG)) for key in keys]
    await allowing_gaps(call, "catalog_course_not_found", jobs)
    return call.frame(CATALOG)


@Query.of(
    COURSES,
    Phrase("Courses of a subject", "学科下的课程"),
    Tool("A subject code's reviewed courses.", optional=()),
)
async def subject_courses(
    call: CourseScopeCall, subject: Subjects, *, lang: Language = "en", budget: Budget = 40
) -> pd.DataFrame:
    """A subject's reviewed courses, by a budgeted series of searches."""
    await together(
        _list_subject(call, code, call.new_rows(COURSES), lang, budget)
        for code in items_of(subject)
    )
    frame = call.frame(COURSES)
    return frame.sort_values("course", key=lambda keys: keys.map(parse_code), ignore_index=True)


async def _list_subject(
    call: CourseScopeCall, subject: str, rows: Rows, lang: str, budget: int
) -> None:
    """Search for `MAT`; wherever a list is full, search for `MAT0` to `MAT9`, and so on.

    The service also matches padded codes, so three digits reach every course.
    """
    seen: set[Code] = set()

    def keep(courses: list[wire.Course], reply: Reply) -> None:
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
            wire.Search,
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


# Change-of-major rules. The shape of these replies is only partly known, so we read loosely.

KNOWN_FIELDS = (
    "major_code",
    "degree_code",
    "official_title",
    "requirement_status",
    "requirements_text",
    "academic_options",
    "source_url",
    "fetched_at",
)
_NO_MAJOR = with_hint(
    Phrase(
        "No major is called {name} among those with a rule for changing.",
        "有转专业规定的专业中，没有叫 {name} 的。",
    ),
    Phrase("majors() lists them all.", "majors() 会列出全部专业。"),
)
_IN_ENGLISH = Phrase(
    "CourseScope knows majors by their official English names only.",
    "CourseScope 只认识专业的正式英文名称。",
)

MajorText = Annotated[
    str | None,
    optional_text(),
    Words.PHRASE,
    Field(description="An official English name, code or college; leave out to list all"),
]
Majors = Annotated[
    str | Iterable[str],
    list_of(lambda value: [clean_text(value)]),
    Words.NAMES,
    Field(description="A major's official English name or its code, or several"),
]


@Query.of(
    MAJOR_LIST,
    Phrase("Majors", "专业列表"),
    Tool("Majors with a change-of-major rule.", optional=("q",)),
)
async def majors(
    call: CourseScopeCall, q: MajorText = None, *, degree: Degree = None
) -> pd.DataFrame:
    """The majors that have a change-of-major record, one row a major and degree."""
    if q and has_chinese(q):
        call.warn(_IN_ENGLISH.say())
    found, reply = await get(call, "/majors", wire.Majors, q=q, degree=degree)
    call.new_rows(MAJORS).add(_records(found), reply)
    return call.frame(MAJORS)


@Query.of(
    MAJORS,
    Phrase("Change-of-major rules", "转专业要求"),
    Tool("The rules for changing into a major."),
    command="major",
)
async def major_requirements(
    call: CourseScopeCall, major: Majors, *, degree: Degree = None
) -> pd.DataFrame:
    """What it takes to change into a major, verbatim, one row a degree. Not its curriculum."""
    read_already: set[str] = set()

    async def read(name: str, rows: Rows) -> None:
        code, records, reply = await _find(call, name, degree)
        if code in read_already:
            return
        read_already.add(code)
        for record in records:
            record["major_code"] = record["major_code"] or code
            if not record["requirements_known"]:
                record["requirements_known"] = False
                which = " ".join(filter(None, [code, record["degree_code"]]))
                call.warn(
                    say(
                        f"The requirements for {which} are unknown, which does not mean that "
                        "there are none. Ask the department.",
                        f"{which} 的要求不详，但这并不表示没有要求。请询问院系。",
                    )
                )
        rows.add(records, reply)

    await together(read(name, call.new_rows(MAJORS)) for name in items_of(major))
    return call.frame(MAJORS)


async def _find(
    call: CourseScopeCall, name: str, degree: str | None
) -> tuple[str, list[dict[str, Any]], Reply]:
    if re.fullmatch("[A-Z0-9]{2,8}", name) and (found := await _by_code(call, name, degree)):
        return name, *found
    code, listing = await _code_for(call, name)
    if found := await _by_code(call, code, degree):
        return code, *found
    raise _not_found(
        say(
            f"CourseScope has no {degree or 'requirements'} record for {code}.",
            f"CourseScope 没有 {code} {degree or ''} 的转专业要求记录。",
        ),
        listing,
    )


async def _by_code(
    call: CourseScopeCall, code: str, degree: str | None
) -> tuple[list[dict[str, Any]], Reply] | None:
    """None if there is no such record, which the service may say with a 404 or an empty list."""
    try:
        found, reply = await get(
            call, f"/majors/{quote(code, safe='')}", wire.Majors, degree=degree
        )
    except HTTPStatusError as error:
        if error.status != 404:
            raise
        return None
    return (_records(found), reply) if found["items"] else None


async def _code_for(call: CourseScopeCall, name: str) -> tuple[str, Reply]:
    # Matched here, in the whole list, because how the service matches `q` is not known.
    found, reply = await get(call, "/majors", wire.Majors)
    titles = {
        (r["major_code"], r["official_title"] or "") for r in _records(found) if r["major_code"]
    }
    names = [title for _, title in titles]
    called = majors_called(name, names)
    exact = {code for code, title in titles if title in called or name_key(code) == name_key(name)}
    if len(exact) == 1:
        return exact.pop(), reply
    # The list holds only some majors, so a part of a name may be the whole of another's.
    meant = majors_meant(name, names)
    candidates = sorted(f"{title} ({code})" for code, title in titles if title in meant)
    if candidates:
        raise AmbiguousNameError(
            say(
                f"{name!r} is not the full name of one major; give a code: {listed(candidates)}.",
                f"{name!r} 不是某一个专业的全称，请给出代码：{listed(candidates)}。",
            ),
            candidates=candidates,
        )
    words = _NO_MAJOR.say(name=repr(name))
    if has_chinese(name):
        words = f"{without_hints(words)} {_IN_ENGLISH.say()}"
    raise _not_found(words, reply)


def _not_found(message: str, reply: Reply) -> NotFoundError:
    return NotFoundError(message, url=reply.url, status=reply.status, code="major_not_found")


def _records(found: wire.Majors) -> list[dict[str, Any]]:
    # A field may sit on each item or once beside the list.
    shared = {name: value for name, value in found.items() if name in KNOWN_FIELDS}
    return [_record(shared | item) for item in found["items"]]


def _record(item: dict[str, Any]) -> dict[str, Any]:
    college = next((name for name in item if name in ("college", "college_name")), None)
    others = {k: v for k, v in item.items() if k not in KNOWN_FIELDS and k != college}
    record: dict[str, Any] = {name: _as_text(item.get(name)) for name in KNOWN_FIELDS}
    record["college"] = _as_text(item[college]) if college else None
    record["other_fields"] = _as_text(others)
    if record["requirement_status"] == "not_displayed":
        record["requirements_known"] = False
    else:
        # The list of majors may leave the text out, which says nothing either way.
        record["requirements_known"] = True if record["requirements_text"] else None
    return record


def _as_text(value: object) -> str | None:
    if value in (None, [], {}):
        return None
    if isinstance(value, str):
        return value if value.strip() else None
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    return json.dumps(value, ensure_ascii=False)

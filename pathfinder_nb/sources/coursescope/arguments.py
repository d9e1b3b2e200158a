"""What CourseScope's queries accept, and how a course or a professor is found from its name."""

from __future__ import annotations

import re
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import date
from numbers import Real
from typing import Annotated, Literal, NamedTuple, TypeVar

from pydantic import BeforeValidator, Field, PlainValidator

from ...core.arguments import (
    ANY_CASE,
    MAX_LIST_LENGTH,
    NOT_A_FLAG,
    Words,
    clean_text,
    first_day,
    items_of,
    last_day,
    list_of,
)
from ...core.codes import (
    CHINESE_SUBJECTS,
    Code,
    course_key,
    has_chinese,
    may_be_same_subject,
    parse_code,
    split_courses,
)
from ...core.errors import AmbiguousNameError, InvalidArgumentError, NotFoundError, ServiceError
from ...core.hints import as_a_hint, with_hint
from ...core.language import Phrase, say
from ...core.loop import together
from ...core.messages import listed
from ...core.names import fitting
from ...core.queries import Hint
from . import wire
from .client import PAGE_SIZE, CourseScopeCall, get

# The parameters that queries share: what each accepts, and its line in the help.

C = TypeVar("C")
P = TypeVar("P")


def combinations(courses: Sequence[C], professors: Sequence[P]) -> list[tuple[C, P]]:
    """Every course with every professor. Each pair costs a request, so their number is bounded."""
    if len(courses) * len(professors) > MAX_LIST_LENGTH:
        raise InvalidArgumentError(
            say(
                f"{len(courses)} courses with {len(professors)} professors make more than "
                f"{MAX_LIST_LENGTH:,} pairs. Ask for fewer at a time.",
                f"{len(courses)} 门课和 {len(professors)} 位教授的组合超过了 {MAX_LIST_LENGTH:,}"
                " 对。请分几次查询。",
            )
        )
    return [(course, professor) for course in courses for professor in professors]


def _read_courses(value: object) -> list[str]:
    text = clean_text(value)
    return [_read_course(each) for each in split_courses(text) or [text]]


def _read_course(text: str) -> str:
    key, code = course_key(text), parse_code(text)
    if has_chinese(text):
        # The service would drop the Chinese and silently answer for another course, or for all.
        if code is None or code.subject not in CHINESE_SUBJECTS:
            raise ValueError(
                say(
                    f"{text!r} is not a course code such as CHE 2A or 化学2A; search for it first",
                    f"{text!r} 不是 CHE 2A 或 化学2A 这样的课程代码，请先搜索",
                )
            )
    elif not re.fullmatch("[A-Z0-9]+", key):
        raise ValueError(
            say(
                f"{text!r} is not one course code; write it as MAT 21C",
                f"{text!r} 不是一个课程代码，请写成 MAT 21C 的形式",
            )
        )
    return key


def _read_professor(value: object) -> list[int | str]:
    if isinstance(value, Real) and not isinstance(value, bool):
        text = str(value).removesuffix(".0")  # ids turn into floats in a CSV column with gaps
    else:
        text = clean_text(value)
        if any(character.isalpha() for character in text):
            return [text]
    if not re.fullmatch("[0-9]+", text) or not 0 < int(text) < 2**63:
        raise ValueError(
            say(
                f"{text!r} is neither a name nor an id, which is a positive whole number",
                f"{text!r} 既不是姓名，也不是编号（正整数）",
            )
        )
    return [int(text)]


def _read_degree(value: object) -> object:
    degree = value.replace(".", "").strip().upper() if isinstance(value, str) else value
    if degree == "BA":
        raise ValueError(
            say("UC Davis writes the Bachelor of Arts as AB", "UC Davis 把文学学士写作 AB")
        )
    return degree


def _read_cursor(value: object) -> object:
    if value is not None and not (isinstance(value, str) and 0 < len(value) <= 2000):
        raise ValueError(
            say(
                "expected a cursor from pf.info(frame).resume",
                "这里需要 pf.info(frame).resume 中的 cursor",
            )
        )
    return value


_COURSE = Field(description="A course in any ordinary spelling, or several")
_CODE, _WHO = Hint("Course code"), Hint("Name or id")
_PROFESSOR = Field(description="A professor's id or name, or several")

Courses = Annotated[str | Iterable[str], list_of(_read_courses), Words.COURSES, _COURSE, _CODE]
AnyCourse = Annotated[
    str | Iterable[str] | None, list_of(_read_courses, optional=True), Words.COURSES, _COURSE, _CODE
]
Professors = Annotated[
    int | str | Iterable[int | str], list_of(_read_professor), Words.NAMES, _PROFESSOR, _WHO
]
AnyProfessor = Annotated[
    int | str | Iterable[int | str] | None,
    list_of(_read_professor, optional=True),
    Words.NAMES,
    _PROFESSOR,
    _WHO,
]
Language = Annotated[
    Literal["en", "zh"], ANY_CASE, Field(description="en or zh: the language of the title column")
]
ListLimit = Annotated[
    int, Field(ge=1, le=PAGE_SIZE, description=f"Rows in each list, 1 to {PAGE_SIZE}"), NOT_A_FLAG
]
PagedLimit = Annotated[
    int | None,
    Field(ge=1, description="Rows for each professor or course; None or --all reads every page"),
    NOT_A_FLAG,
]
MinConfidence = Annotated[
    float | None,
    Field(ge=0, le=1, description="Count only reviews linked to the course this surely, 0 to 1"),
]
Since = Annotated[
    date | str | int | None,
    PlainValidator(first_day),
    Hint("Year or date"),
    Field(description="The first day (UTC), month or year to include"),
]
Until = Annotated[
    date | str | int | None,
    PlainValidator(last_day),
    Field(description="The last day (UTC), month or year to include"),
]
Cursor = Annotated[
    str | None,
    PlainValidator(_read_cursor),
    Field(description="Where to continue, from pf.info(frame).resume"),
]
Degree = Annotated[
    Literal["AB", "BS"] | None, BeforeValidator(_read_degree), Field(description="AB or BS")
]


# From what a user calls a course to its key, and what to say when that goes wrong.

_TRY_A_SEARCH = as_a_hint(
    Phrase("Try search() with its title or number.", "请用 search() 按课程名称或编号查找。")
)
_UNKNOWN_COURSE = {
    "course_not_found": with_hint(
        Phrase("No review names {key}.", "没有任何评价提到 {key}。"),
        Phrase(
            "If it is an official course, catalog() still has its entry.",
            "如果它是正式课程，catalog() 中仍有它的条目。",
        ),
    ),
    "catalog_course_not_found": Phrase(
        "{key} is not in CourseScope's copy of the catalog.", "CourseScope 的课程目录中没有 {key}。"
    ),
}


def in_catalog(course: wire.Course) -> bool | None:
    return {"ucdavis_catalog": True, "observed": False}.get(course.get("source") or "")


async def resolve_courses(
    call: CourseScopeCall, courses: str | Iterable[str], *, allow_bare_number: bool = False
) -> list[str]:
    keys = await together(
        _resolve_course(call, key, allow_bare_number) for key in items_of(courses)
    )
    return list(dict.fromkeys(keys))


async def _resolve_course(call: CourseScopeCall, key: str, allow_bare_number: bool) -> str:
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


async def _same_number(call: CourseScopeCall, code: Code) -> list[wire.Course]:
    """Reviewed courses with this number and suffix, in any subject."""
    # Padded, or "20" would also match every 120 and 201 and crowd the list.
    padded = f"{code.number:03}{code.suffix}"
    found, _ = await get(call, "/search", wire.Search, q=padded, type="course", limit=PAGE_SIZE)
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
                "keys apart; ask for them all to see them together.",
                f"{key} 的评价可能也记在 {'、'.join(others)} 之下。CourseScope 把它们分开统计；"
                "想一起查看，请同时查询这些编号。",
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
        hint = _TRY_A_SEARCH.say()
        with suppress(ServiceError):  # the 404 is the news; suggestions are a courtesy
            if others := await _other_spellings(call, key):
                hint = say(
                    f"Did you mean {' or '.join(others)}?", f"你要找的是不是 {'、'.join(others)}？"
                )
        raise NotFoundError(
            f"{message} {hint}", url=error.url, status=error.status, code=error.code
        ) from None


# From a professor's name to an id. A name that fits two people is an error, never a guess.

_TITLE = re.compile(r"^(?:dr|prof|professor)\.?\s+", re.IGNORECASE)
_MOST_FRAGMENTS = 3


class Who(NamedTuple):
    id: int
    name: str | None
    """None when asked for by id: the name would cost the server one more request."""


async def resolve_professors(
    call: CourseScopeCall, professors: int | str | Iterable[int | str]
) -> list[Who]:
    given: list[int | str] = items_of(professors)
    found = await together(_resolve_professor(call, professor) for professor in given)
    names = {who.id: who.name for who in found if who.name}
    return list(dict.fromkeys(Who(who.id, names.get(who.id)) for who in found))


async def _resolve_professor(call: CourseScopeCall, professor: int | str) -> Who:
    if isinstance(professor, int):
        return Who(professor, None)
    name = _TITLE.sub("", professor)
    near: dict[int, wire.Professor] = {}
    for query in _queries(name):
        found, reply = await get(
            call, "/search", wire.Search, q=query, type="professor", limit=PAGE_SIZE
        )
        hits = found["professors"]
        near |= {hit["id"]: hit for hit in hits}
        names = fitting(name, (hit["name"] for hit in hits))
        meant = [hit for hit in hits if hit["name"] in names]
        cut_off = len(hits) == PAGE_SIZE  # a namesake may lie past the cut
        if len(meant) == 1 and not cut_off:
            return Who(meant[0]["id"], meant[0]["name"])
        if meant:
            candidates = [_describe(hit) for hit in meant]
            raise AmbiguousNameError(
                say(
                    f"{professor!r} may mean more than one professor; give an id or a fuller "
                    f"name: {listed(candidates)}.",
                    f"{professor!r} 可能指不止一位教授，请给出编号或更完整的姓名："
                    f"{listed(candidates)}。",
                ),
                candidates=candidates,
            )
    similar = listed([_describe(hit) for hit in near.values()])
    hint = say(f" Similar names: {similar}.", f"相近的姓名：{similar}。") if near else ""
    if has_chinese(name):
        hint = say(
            " CourseScope has names in Latin letters only.",
            "CourseScope 中的姓名只有拉丁字母的写法。",
        )
    raise NotFoundError(
        say(f"No professor is called {professor!r}.{hint}", f"没有叫 {professor!r} 的教授。{hint}"),
        url=reply.url,
        status=reply.status,
        code="professor_not_found",
    )


def _queries(name: str) -> list[str]:
    """The name, then its longest unaccented pieces: the service cannot match `Élodie` itself."""
    fragments = sorted(re.findall("[A-Za-z]{2,}", name), key=len, reverse=True)
    whole = " ".join(name.replace(",", " ").split()) or name
    # A lone `elodie` has no other piece to find her by.
    without_initial = [whole[1:]] if fragments == [whole] and len(whole) > 3 else []
    return list(dict.fromkeys([whole, *fragments[:_MOST_FRAGMENTS], *without_initial]))


def _describe(professor: wire.Professor) -> str:
    department = professor.get("department") or say("no department", "院系不详")
    return f"{professor['name']} (id {professor['id']}, {department})"

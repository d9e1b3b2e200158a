"""The parameters that queries share: what each accepts, and its line in the help."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from numbers import Real
from typing import Annotated, Literal, TypeVar

from pydantic import BeforeValidator, Field, PlainValidator

from ...core._errors import InvalidArgumentError
from ...core.queries._arguments import (
    ANY_CASE,
    MAX_LIST_LENGTH,
    NOT_A_FLAG,
    Words,
    clean_text,
    first_day,
    last_day,
    list_of,
)
from ...core.queries._query import Hint
from ...core.text._codes import CHINESE_SUBJECTS, course_key, has_chinese, parse_code
from ...core.text._language import say
from ._client import PAGE_SIZE

C = TypeVar("C")
P = TypeVar("P")

_AFTER_A_CODE = re.compile(
    r"(?<=\d)([A-Za-z]{0,3})\s+(?=(?:[A-Za-z]{2,4}|[\u3400-\u9fff]+)[ -]?\d)"
)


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
    text = _AFTER_A_CODE.sub(r"\1,", clean_text(value))
    return [_read_course(part.strip()) for part in re.split("[,;、]", text)]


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

"""Reading arguments as people type them: lists, choices, text, dates and courses."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import UTC, date, datetime, tzinfo
from enum import Enum, auto
from typing import Annotated, Any

import pandas as pd
from dateutil import parser as date_parser
from pydantic import BeforeValidator, Field, PlainValidator

from .codes import CHINESE_SUBJECTS, course_key, may_be_same_subject, parse_code, split_courses
from .errors import AmbiguousNameError
from .language import say
from .messages import listed

MAX_LIST_LENGTH = 5000
MAX_TEXT_LENGTH = 200


class Words(Enum):
    """How the words on a magic's line make up an argument."""

    ONE = auto()
    SWITCH = auto()
    PHRASE = auto()  # all of them: `search linear algebra`
    NAMES = auto()  # a list split at commas and quotes: `Ty Feng, "Lee, Ann"`
    COURSES = auto()  # like NAMES, but another argument may follow: `ECS 20 Ty Feng`
    EACH = auto()  # a list of single words and quoted phrases


def items_of(value: object) -> list[Any]:
    """One value, or any collection of them, as a list."""
    if isinstance(value, pd.DataFrame | Mapping | bytes):
        raise ValueError(
            say(
                f"give one value, a list or one column, not a {type(value).__name__}",
                f"请给出一个值、一个列表或一列，而不是 {type(value).__name__}",
            )
        )
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [value]
    items = list(itertools.islice(value, MAX_LIST_LENGTH + 1))
    if not 1 <= len(items) <= MAX_LIST_LENGTH:
        raise ValueError(
            say(
                f"a list takes 1 to {MAX_LIST_LENGTH:,} values",
                f"列表须有 1 到 {MAX_LIST_LENGTH:,} 个值",
            )
        )
    return items


def list_of(read: Callable[[Any], Iterable[object]], *, optional: bool = False) -> PlainValidator:
    """Validates one value or many into a list without repeats; `read` may split a value."""

    def validate(value: Any) -> list[object] | None:
        if value is None and optional:
            return None
        return list(dict.fromkeys(item for given in items_of(value) for item in read(given)))

    return PlainValidator(validate)


def clean_text(value: object, *, longest: int = MAX_TEXT_LENGTH) -> str:
    """Text with plain apostrophes, ordinary letter widths and single spaces."""
    if not isinstance(value, str):
        raise ValueError(
            say(
                f"expected text, not {str(value)[:40]} ({type(value).__name__})",
                f"这里需要文字，而不是 {str(value)[:40]}（{type(value).__name__}）",
            )
        )
    text = " ".join(unicodedata.normalize("NFKC", value).replace("’", "'").split())
    if not 1 <= len(text) <= longest:
        raise ValueError(say(f"must have 1 to {longest} characters", f"须有 1 到 {longest} 个字符"))
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise ValueError(say("must not hold control characters", "不能包含控制字符"))
    return text


def optional_text(longest: int = MAX_TEXT_LENGTH) -> PlainValidator:
    return PlainValidator(lambda v: None if v is None else clean_text(v, longest=longest))


def _choice(value: object) -> object:
    return value.strip().lower().replace("-", "_") if isinstance(value, str) else value


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(
            say("expected a number, not True or False", "这里需要数字，而不是 True 或 False")
        )
    return value


ANY_CASE = BeforeValidator(_choice)
NOT_A_FLAG = BeforeValidator(_not_a_flag)


def first_day(value: object, *, zone: tzinfo = UTC) -> str | None:
    """`YYYY-MM-DD`; a year or a month alone means its first day."""
    return _day(value, fill=datetime(2000, 1, 1, tzinfo=zone))


def last_day(value: object, *, zone: tzinfo = UTC) -> str | None:
    """`YYYY-MM-DD`; a year or a month alone means its last day."""
    return _day(value, fill=datetime(2000, 12, 31, tzinfo=zone))


def _day(value: object, *, fill: datetime) -> str | None:
    if value is None:
        return None
    if value is pd.NaT:
        raise ValueError(say("the date is missing (NaT)", "缺少日期（NaT）"))
    moment = value if isinstance(value, date) else _parse_date(clean_text(str(value)), fill)
    if isinstance(moment, datetime):
        moment = (moment.astimezone(fill.tzinfo) if moment.tzinfo else moment).date()
    return moment.isoformat()


def _parse_date(text: str, fill: datetime) -> datetime:
    plain = re.sub("[年月日.]", "-", text).rstrip("-") if re.match(r"\d{4}[年.]", text) else text
    year_leads = re.match(r"\d{4}", plain) is not None
    try:
        month_first = date_parser.parse(plain, default=fill)
        day_first = date_parser.parse(plain, default=fill, dayfirst=not year_leads)
    except (ValueError, OverflowError):
        raise ValueError(
            say(
                f"{text!r} is not a date; write it as 2024-09-22",
                f"{text!r} 不是日期，请写成 2024-09-22 的形式",
            )
        ) from None
    if f"{month_first.year:04}" not in plain:
        raise ValueError(
            say(
                f"{text!r} needs a four-digit year; write it as 2024-09-22",
                f"{text!r} 需要四位数的年份，请写成 2024-09-22 的形式",
            )
        )
    if month_first != day_first:
        raise ValueError(
            say(
                f"{text!r} could be {month_first:%Y-%m-%d} or {day_first:%Y-%m-%d}; write one of "
                "these",
                f"{text!r} 可能是 {month_first:%Y-%m-%d}，也可能是 {day_first:%Y-%m-%d}，"
                "请写明是哪一个",
            )
        )
    return month_first


# Courses as arguments, for a source that holds the whole list of its own.


def read_courses(value: object) -> list[str]:
    """The keys in "MAT 21C, ecs 20"."""
    text = clean_text(value)
    keys = list(map(course_key, split_courses(text)))
    if not keys or not all(key.isalnum() for key in keys):
        raise ValueError(
            say(
                f"{text!r} is not a course code; write it as MAT 21C",
                f"{text!r} 不是课程代码，请写成 MAT 21C 的形式",
            )
        )
    return keys


_DESCRIBED = Field(description="A course in any ordinary spelling, or several")
Courses = Annotated[str | Iterable[str], list_of(read_courses), Words.COURSES, _DESCRIBED]
AnyCourses = Annotated[
    str | Iterable[str] | None, list_of(read_courses, optional=True), Words.COURSES, _DESCRIBED
]


def read_subjects(value: object) -> list[str]:
    names = re.findall(r"\w+", clean_text(value).upper())
    return [code for name in names for code in CHINESE_SUBJECTS.get(name, (name,))]


AnySubjects = Annotated[
    str | Iterable[str] | None,
    list_of(read_subjects, optional=True),
    Words.NAMES,
    Field(description="A subject code such as ECS, or any of several"),
]


def own_key(key: str, known: Collection[str]) -> str:
    """The same key, unless its subject is a Chinese name."""
    code = parse_code(key)
    if code is None or code.subject not in CHINESE_SUBJECTS:
        return key
    meant = [code._replace(subject=subject).key for subject in CHINESE_SUBJECTS[code.subject]]
    found = [each for each in meant if each in known]
    if len(found) > 1:
        raise AmbiguousNameError(
            say(f"{key} could be {listed(found)}.", f"{key} 可能是：{listed(found)}。"),
            candidates=found,
        )
    return (found or meant)[0]


def similar_courses(key: str, known: Iterable[str]) -> str:
    """A sentence that names MAT21A for MATH21A, 21A or MAT21; empty if there is none."""
    asked = parse_code(key)
    if asked is None:
        return ""
    similar = []
    for code in map(parse_code, (each for each in known if str(asked.number) in each)):
        if code is None or code.number != asked.number:
            continue
        may_be_meant = not asked.subject or may_be_same_subject(asked.subject, code.subject)
        if code.subject == asked.subject or (may_be_meant and code.suffix == asked.suffix):
            similar.append(code.key)
    names = listed(sorted(similar), most=6)
    return say(f" Did you mean {names}?", f"你是不是想找 {names}？") if similar else ""

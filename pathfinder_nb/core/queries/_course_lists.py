"""Courses as arguments, for a source that holds the whole list of its own."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import Annotated

from pydantic import Field

from .._errors import AmbiguousNameError
from ..text._codes import CHINESE_SUBJECTS, course_key, may_be_same_subject, parse_code
from ..text._language import say
from ..text._messages import listed
from ._arguments import Words, clean_text, list_of

_AFTER_A_CODE = re.compile(
    r"(?<=\d)([A-Za-z]{0,3})\s+(?=(?:[A-Za-z]{2,4}|[\u3400-\u9fff]+)[ -]?\d)"
)


def read_courses(value: object) -> list[str]:
    """The keys in "MAT 21C, ecs 20"."""
    text = _AFTER_A_CODE.sub(r"\1,", clean_text(value))
    keys = [course_key(part) for part in re.split("[,;、]", text) if part.strip()]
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

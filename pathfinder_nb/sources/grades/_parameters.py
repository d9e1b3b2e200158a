"""What the queries of grades accept, and each parameter's line in the help."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, get_args

import numpy as np
import pandas as pd
from pydantic import Field, PlainValidator

from ...core.queries._arguments import Words, clean_text, items_of, list_of
from ...core.queries._query import Hint
from ...core.text._codes import course_key
from ...core.text._language import say
from ...core.text._names import full_name
from ...core.text._terms import Term, terms_meant
from ._book import Grouping

MOST_PAIRS = 200_000

_COURSE_THEN_NAME = re.compile(r"(\D+\d+[A-Za-z]{0,3})\b[\s:,]*(.*)")


def _read_grouping(value: object) -> list[str]:
    names = re.findall(r"\w+", clean_text(value).lower().replace("professor", "instructor"))
    if not names or not set(names) <= set(get_args(Grouping)):
        raise ValueError(
            say("expected course, instructor or term", "须是 course、instructor 或 term")
        )
    return names


def _read_terms(value: object) -> list[Term] | None:
    """A year alone means all of its terms."""
    if value is None:
        return None
    if re.fullmatch("20[0-9]{2}", str(value).strip()):
        return [Term.of(int(str(value)), season) for season in ("winter", "fall")]
    return terms_meant(value)


def _read_pairs(value: object) -> pd.DataFrame:
    if not isinstance(value, pd.DataFrame):
        items = [value] if isinstance(value, Mapping) else items_of(value)
        value = pd.DataFrame([_read_pair(item) for item in items])
    own_names = {str(name).strip().lower(): name for name in value.columns}
    person = own_names.get("instructor", own_names.get("professor"))
    if "course" not in own_names or person is None or not value.columns.is_unique:
        raise ValueError(
            say(
                "give a frame with one course column and one instructor column",
                "请给出含有一列 course 和一列 instructor 的表",
            )
        )
    if len(value) > MOST_PAIRS:
        raise ValueError(say(f"at most {MOST_PAIRS:,} pairs", f"最多 {MOST_PAIRS:,} 对"))
    courses = value[own_names["course"]]
    if courses.isna().any():
        row = courses.index[courses.isna()][0]
        raise ValueError(say(f"row {row} has no course", f"第 {row} 行没有课程"))
    names = [None if pd.isna(name) else full_name(str(name)) for name in value[person]]
    return value.assign(
        course=[course_key(clean_text(course)) for course in courses],
        instructor=np.array(names, dtype=object),
    )


def _read_pair(item: object) -> dict[str, Any]:
    if isinstance(item, Mapping):
        return dict(item)
    if isinstance(item, tuple | list) and len(item) == 2:
        return {"course": item[0], "instructor": item[1]}
    if found := _COURSE_THEN_NAME.fullmatch(clean_text(item)):
        return {"course": found[1], "instructor": found[2] or None}
    raise ValueError(say("write a pair as MAT 21C First Last", "请写成“MAT 21C 名 姓”的形式"))


Instructors = Annotated[
    str | Iterable[str] | None,
    list_of(lambda value: [full_name(clean_text(value))], optional=True),
    Words.NAMES,
    Field(description="An instructor's full name, or a last name that only one has; or several"),
]
By = Annotated[
    str | Iterable[str],
    list_of(_read_grouping),
    Words.NAMES,
    Hint("course,instructor,term"),
    Field(description="course, instructor or term, or several"),
]
Since = Annotated[
    str | int | None,
    PlainValidator(_read_terms),
    Words.PHRASE,
    Field(description="The first term or year to include"),
]
Until = Annotated[Since, Field(description="The last term or year to include")]
ComingTerm = Annotated[
    str | int,
    PlainValidator(terms_meant),
    Words.PHRASE,
    Hint("Winter 2027"),
    Field(description="A term, such as Winter 2027 or 202701"),
]
Pairs = Annotated[
    pd.DataFrame | str | Iterable[Any],
    PlainValidator(_read_pairs),
    Words.NAMES,
    Hint("MAT 21C First Last"),
    Field(description="A frame of course and instructor, or pairs written as MAT 21C First Last"),
]

"""What a student wants of a course: the conditions that the finder takes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, ValidationError

from ..core.arguments import NOT_A_FLAG, clean_text, items_of, read_subjects
from ..core.codes import parse_code, split_courses, usual_key, usual_subject
from ..core.errors import InvalidArgumentError
from ..core.language import say
from ..core.majors import fields, majors_called
from ..core.messages import explain
from ..core.terms import Season
from ..requirements.programs.names import LONGEST_NAME
from ..sources.catalog.index import LEVELS
from ..sources.catalog.service import read_areas, read_level, read_season

Order = Literal["gpa", "rating", "difficulty"]
"""The highest official GPA, the best rating or the lowest difficulty comes first."""
Level = Literal["lower", "upper", "graduate"]

ANY_AREA = "any"
MINE = "mine"
"""For `counts_for`: the student's own programs."""

_WORDS_FOR_ANY = (ANY_AREA, "any area", "ge", "任意", "任何", "任意一类", "通识")
_WORDS_FOR_MINE = (MINE, "my major", "我的专业")
_WORDS_FOR_ORDERS: dict[Order, tuple[str, ...]] = {
    "gpa": ("gpa", "official gpa", "grades", "easy", "easiest", "绩点", "给分"),
    "rating": ("rating", "ratings", "best", "评分"),
    "difficulty": ("difficulty", "难度"),
}
_SWITCHES = {"是": True, "否": False}


def _subjects(value: object) -> list[str]:
    """Codes, or fields of study such as "psychology"."""
    codes: list[str] = []
    for part in filter(None, map(str.strip, re.split("[,;、]", clean_text(value)))):
        is_a_code = re.fullmatch("[A-Za-z]{3}", part)  # "bio" and "art" are subjects themselves
        named = [] if is_a_code else majors_called(part, fields())
        own = [fields()[named[0]].subject] if named else read_subjects(part)
        codes += map(usual_subject, own)
    if not codes or not all(re.fullmatch("[A-Z]{2,4}", code) for code in codes):
        raise ValueError(
            say(
                f"{value!r} is not a subject; give its code, such as ECS",
                f"{value!r} 不是学科，请给出学科代码，例如 ECS",
            )
        )
    return codes


def _areas(value: object) -> list[str]:
    if value is True or clean_text(value).lower() in _WORDS_FOR_ANY:
        return [ANY_AREA]
    parts = filter(None, map(str.strip, re.split("[;+、]", clean_text(value))))
    return [code for part in parts for code in read_areas(part)]


def _courses_or_subjects(value: object) -> list[str]:
    parts = split_courses(clean_text(value, longest=2_000))
    keys = []
    for part in parts:
        code = parse_code(part)
        keys += [usual_key(code.key)] if code and code.subject else _subjects(part)
    return keys


def _program(value: object) -> str:
    name = clean_text(value, longest=LONGEST_NAME)
    return MINE if name.lower() in _WORDS_FOR_MINE else name


def _level(value: object) -> str | None:
    """Undergraduate is what no level means."""
    (numbers,) = read_level(value)
    if numbers == (LEVELS["lower"][0], LEVELS["upper"][1]):
        return None
    return next((name for name, own in LEVELS.items() if own == numbers), str(value))


def _order(value: object) -> object:
    word = clean_text(value).lower()
    return next((order for order, words in _WORDS_FOR_ORDERS.items() if word in words), word)


def _switch(value: object) -> object:
    if _is_blank(value):
        return False
    return _SWITCHES.get(value.strip(), value.strip()) if isinstance(value, str) else value


def _is_blank(value: object) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, list | tuple) and not value)


def _one(read: Callable[[Any], object]) -> BeforeValidator:
    return BeforeValidator(lambda value: None if _is_blank(value) else read(value))


def _several(read: Callable[[Any], Iterable[str]]) -> BeforeValidator:
    def validate(value: object) -> tuple[str, ...]:
        given = [] if _is_blank(value) else items_of(value)
        return tuple(dict.fromkeys(item for each in given for item in read(each)))

    return BeforeValidator(validate)


_Switch = Annotated[bool, BeforeValidator(_switch)]
_BLANK_IS_NONE = _one(lambda value: value)


class Wanted(BaseModel, extra="forbid", frozen=True):
    """Each value may be as a person types it. Saved briefs may have `offered` and `first`."""

    text: Annotated[str | None, _one(clean_text)] = None
    subject: Annotated[tuple[str, ...], _several(_subjects)] = ()
    """Any one of them."""
    ge: Annotated[tuple[str, ...], _several(_areas)] = ()
    """All of these areas, by their codes; or `any`."""
    level: Annotated[Level | None, _one(_level)] = None
    """By default lower and upper."""
    units: Annotated[float | None, Field(ge=0, le=99), NOT_A_FLAG, _BLANK_IS_NONE] = None
    season: Annotated[Season | None, _one(read_season)] = Field(
        default=None, validation_alias=AliasChoices("season", "offered")
    )
    no_prerequisites: _Switch = False
    open_to_me: _Switch = False
    """The student's record meets its rules, and it would earn them credit."""
    counts_for: Annotated[str | None, _one(_program)] = None
    """A major or a minor, as `progress` takes it. The course serves what is left of that."""
    without: Annotated[tuple[str, ...], _several(_courses_or_subjects)] = ()
    """Courses or subjects to leave out."""
    min_gpa: Annotated[float | None, Field(ge=0, le=4), NOT_A_FLAG, _BLANK_IS_NONE] = None
    min_rating: Annotated[float | None, Field(ge=1, le=5), NOT_A_FLAG, _BLANK_IS_NONE] = None
    sort: Annotated[Order | None, _one(_order)] = Field(
        default=None, validation_alias=AliasChoices("sort", "first")
    )

    @classmethod
    def of(cls, **given: Any) -> Self:
        try:
            return cls(**given)
        except ValidationError as error:
            raise InvalidArgumentError(explain(error)) from None

    @property
    def order(self) -> Order | None:
        """A lowest figure orders by that figure too, so that a thin sample does not lead."""
        if self.sort is None and self.min_rating is not None:
            return "rating"
        return self.sort or (None if self.min_gpa is None else "gpa")

    @property
    def needs_ratings(self) -> bool:
        return self.min_rating is not None or self.sort in ("rating", "difficulty")


def row_limit(given: object) -> int | None:
    if given is None or (str(given).isdecimal() and int(str(given)) > 0):
        return None if given is None else int(str(given))
    raise InvalidArgumentError(
        say("limit must be a whole number, 1 or more.", "limit 须是不小于 1 的整数。")
    )

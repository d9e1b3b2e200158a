"""What a search of the catalog accepts, and each parameter's line in the help."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field, PlainValidator

from ...core.queries._arguments import NOT_A_FLAG, Words, clean_text, list_of, optional_text
from ...core.queries._query import Hint
from ...core.text._codes import CHINESE_SUBJECTS
from ...core.text._language import say
from ...core.text._messages import listed
from ...core.text._terms import Season, parse_season, parse_term
from ._general_education import AREAS, areas_meant
from ._index import LEVELS

_LEVEL_NAMES = LEVELS | {
    "undergraduate": (0, 199),
    "grad": LEVELS["graduate"],
    "低年级": LEVELS["lower"],
    "高年级": LEVELS["upper"],
    "本科": (0, 199),
    "研究生": LEVELS["graduate"],
}


def _read_subjects(value: object) -> list[str]:
    names = re.findall(r"\w+", clean_text(value).upper())
    return [code for name in names for code in CHINESE_SUBJECTS.get(name, (name,))]


def _read_areas(value: object) -> list[str]:
    text = clean_text(value)
    parts = [text] if areas_meant(text) else re.findall(r"\w+", text)
    return [_read_area(part) for part in parts or [text]]


def _read_area(text: str) -> str:
    meant = areas_meant(text)
    if len(meant) == 1:
        return meant[0]
    if not meant and re.fullmatch("[A-Z]{2,4}", text):
        return text  # a file may have areas of its own
    choices = listed([f"{code} ({AREAS[code].say()})" for code in meant or AREAS], most=len(AREAS))
    raise ValueError(
        say(
            f"{text!r} is not one general education area; choose from {choices}",
            f"{text!r} 不能确定是哪个通识教育类别，请从以下选择：{choices}",
        )
    )


def _read_level(value: object) -> list[tuple[int, int]]:
    name = re.sub(r"division|level|[\W_]|s$", "", str(value).lower())
    if re.fullmatch("0|[0-9]00", name):
        return [(int(name), int(name) + 99)]
    if name not in _LEVEL_NAMES:
        raise ValueError(
            say(
                "expected lower, upper, undergraduate, graduate or professional",
                "须是 lower（低年级）、upper（高年级）、undergraduate、graduate 或 professional",
            )
        )
    return [_LEVEL_NAMES[name]]


def _read_season(value: object) -> Season | None:
    if value is None:
        return None
    term = parse_term(value)
    if season := term.season if term else parse_season(value):
        return season
    raise ValueError(say("expected fall, winter, spring or summer", "须是秋季、冬季、春季或夏季"))


Text = Annotated[
    str | None,
    optional_text(),
    Words.PHRASE,
    Field(description="Words of the title or the description; the best matches come first"),
]
Subjects = Annotated[
    str | Iterable[str] | None,
    list_of(_read_subjects, optional=True),
    Words.NAMES,
    Field(description="A subject code such as ECS, or any of several"),
]
Areas = Annotated[
    str | Iterable[str] | None,
    list_of(_read_areas, optional=True),
    Words.NAMES,
    Field(description="A general education area such as WE or Writing, or all of several"),
]
Levels = Annotated[
    str | int | Iterable[str | int] | None,
    list_of(_read_level, optional=True),
    Words.NAMES,
    Hint("lower, upper"),
    Field(description="lower, upper, undergraduate, graduate or professional"),
]
Units = Annotated[
    float | None,
    Field(ge=0, le=99, description="Courses that can be taken for this many units"),
    NOT_A_FLAG,
]
Limit = Annotated[int | None, Field(ge=1, description="The most rows; by default all"), NOT_A_FLAG]
NoPrerequisites = Annotated[
    bool, Words.SWITCH, Field(description="Only courses for which the catalog lists none")
]
Offered = Annotated[
    str | None,
    PlainValidator(_read_season),
    Field(description="A season: by the catalog if it says, else by past terms in the grade files"),
]
History = Annotated[
    Any, Field(description="The pf.Grades that tell of seasons; by default those of the setting")
]

"""The campus's rules, from our data file or from an office's own."""

from __future__ import annotations

import functools
import re
import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, PositiveFloat, ValidationError

from ..core.errors import FileError
from ..core.files import path_of, read_file
from ..core.language import say
from ..core.messages import explain
from ..core.shell import configured

_OURS = Path(__file__).with_name("campus.toml")
_LARGEST_FILE = 2**20


class _Section(BaseModel, frozen=True, extra="forbid"):
    pass


class ClassStanding(_Section, frozen=True):
    freshman: float
    sophomore: float
    junior: float
    senior: float


class Load(_Section, frozen=True):
    full_time: PositiveFloat
    on_pace: PositiveFloat
    most: PositiveFloat


class PlacementExam(_Section, frozen=True):
    words: tuple[str, ...]
    subjects: tuple[str, ...]


class CampusRules(_Section, frozen=True):
    format: Literal[1]
    standing: ClassStanding
    load: Load
    placement_exams: dict[str, PlacementExam]

    def exams_named(self, text: str) -> set[str]:
        """The placement exams whose subject the text names."""
        return {
            name
            for name, exam in self.placement_exams.items()
            for word in exam.words
            if re.search(rf"(?<![a-z]){re.escape(word)}(?![a-z])", text, re.IGNORECASE)
        }


def campus_rules() -> CampusRules:
    place = configured("campus_rules")
    return _read(_OURS if place is None else path_of(place))


@functools.lru_cache(maxsize=8)
def _read(path: Path) -> CampusRules:
    try:
        text = read_file(path, _LARGEST_FILE).decode("utf-8-sig")
        return CampusRules.model_validate(tomllib.loads(text))
    except ValidationError as error:
        fault = explain(error)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        fault = f"{error}."
    raise FileError(
        say(
            f"The campus's rules in {path.name} cannot be used. {fault}",
            f"{path.name} 中的校规无法使用。{fault}",
        )
    )

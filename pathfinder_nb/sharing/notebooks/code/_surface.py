"""Where our functions and magics take something personal. The host reads it off their marks."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple


class Takes(Enum):
    """What a personal parameter takes, which decides what can stand in for its value."""

    RECORD = auto()
    TABLE = auto()
    TEXT = auto()
    NUMBER = auto()
    OTHER = auto()  # and None will do
    QUESTION = auto()
    FILE = auto()  # an empty object stands in for the one that the call would load
    STATEMENT = auto()  # nothing can stand in for what a person says, so the call goes


class Slot(NamedTuple):
    name: str
    position: int | None
    takes: Takes


@dataclass
class Surface:
    functions: dict[str, list[Slot]] = field(default_factory=dict)
    """By their names under `pf`, such as `Record.parse` or `planning.plan`."""
    methods: dict[str, list[Slot]] = field(default_factory=dict)
    """By bare name, since what a variable holds is seldom known."""
    attributes: dict[str, Takes] = field(default_factory=dict)
    flags: set[str] = field(default_factory=set)
    commands: dict[str, str] = field(default_factory=dict)
    """Those whose own words are personal, each with the Python that stands in for its result."""

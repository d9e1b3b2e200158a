"""A program once it is read: its requirements, and where they come from."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

import pandas as pd

from ...core.codes import subject_of
from ...core.frames import Carried
from ...core.language import say
from ..tree import Course, Pool, Requirement, nodes_of
from .counts import is_decided
from .names import Title
from .rows import Known, Span
from .wording import Grades

_ATTRS_KEY = "pathfinder_nb.program"
_FIRST_MONTH_OF_AN_EDITION = 5
_UPPER_ONLY = re.compile(r"(?i)\bupper[ -]division\b|\bdepth\b")


class ReadAs(NamedTuple):
    """What a reading says of a requirement, and who wrote that."""

    says: str
    by: str

    def in_words(self) -> str:
        return say(f"Read by {self.by} as: {self.says}", f"解读（作者：{self.by}）：{self.says}")


@dataclass(frozen=True, eq=False)
class Need:
    """One requirement, or a note that asks nothing."""

    section: str
    words: str
    tree: Requirement
    kind: Literal["requirement", "shared", "approval", "gpa", "note"] = "requirement"
    """A `shared` one counts courses that serve other requirements too."""
    units: Span | None = None
    grades: Grades = field(default_factory=Grades)
    notes: tuple[str, ...] = ()
    courses: tuple[str, ...] = ()
    """All that its rows list."""
    fingerprint: str = ""
    reading: ReadAs | None = None
    gpa: float | None = None

    @property
    def is_decided(self) -> bool:
        return is_decided(self.tree)

    @property
    def is_of_upper_division(self) -> bool:
        """For a GPA."""
        return _UPPER_ONLY.search(self.words) is not None


@dataclass(frozen=True)
class Source:
    url: str
    read_at: datetime
    is_demo: bool

    @property
    def edition(self) -> str:
        """The pages print none, so it is the one that was current when they were read."""
        year = self.read_at.year - (self.read_at.month < _FIRST_MONTH_OF_AN_EDITION)
        return f"{year}-{(year + 1) % 100:02}"


@dataclass(frozen=True, eq=False)
class Program:
    title: Title
    track: str | None
    rows: tuple[Need, ...]
    source: Source
    known: Known

    @property
    def needs(self) -> list[Need]:
        return [each for each in self.rows if each.kind != "note"]

    @property
    def name(self) -> str:
        """As `progress` takes it."""
        return f"{self.title.whole}: {self.track}" if self.track else self.title.whole

    @property
    def subjects(self) -> set[str]:
        """Those of the courses that may count."""
        nodes = [node for each in self.needs for node in nodes_of(each.tree)]
        named = {subject_of(node.key) for node in nodes if isinstance(node, Course)}
        return named.union(*(node.subjects for node in nodes if isinstance(node, Pool)))

    def carried_by(self, frame: pd.DataFrame) -> pd.DataFrame:
        return Carried[Program].put(frame, _ATTRS_KEY, self)

    @staticmethod
    def behind(frame: object) -> Program | None:
        return Carried[Program].get(frame, _ATTRS_KEY)

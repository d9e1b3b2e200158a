"""What a report is made of. The writers see nothing else of a consultation."""

from __future__ import annotations

from dataclasses import dataclass, field

import pandas as pd

from ...answers._results import Check, Fact
from ...consultation.record._items import Section, TermUse
from ...consultation.record._state import State
from ...core.text._language import Language


@dataclass(frozen=True)
class Passage:
    text: str
    is_markdown: bool = False
    figures: tuple[Check, ...] = ()
    terms: tuple[TermUse, ...] = ()
    facts: tuple[Fact, ...] = ()


@dataclass(frozen=True)
class Exchange:
    question: str
    replies: list[str]
    answer: Passage
    facts: list[Fact]
    """Listed in place of an answer that was left out."""
    notices: list[str]
    remark: str
    """How many of its figures were checked."""


@dataclass(frozen=True)
class Entry:
    """An item of the board."""

    passages: list[Passage]
    remarks: str = ""
    """Its evidence, its status and who wrote it."""


@dataclass(frozen=True)
class Picture:
    title: str
    address: str | None
    """The image itself, as a data address. None for one that needs the live workbench."""
    caption: str
    table: list[list[str]]


@dataclass(frozen=True)
class Source:
    id: str
    title: str
    about: str = ""
    notes: tuple[str, ...] = ()
    facts: tuple[Fact, ...] = ()
    frame: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Every row and column that may be shown."""
    excerpt: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The part of it that a reader needs."""
    cited_rows: tuple[int, ...] = ()
    cited_cells: frozenset[tuple[int, str]] = frozenset()
    links: tuple[str, ...] = ()
    link_columns: tuple[str, ...] = ()
    """Only these hold addresses of the source's own. One in a review stays text."""
    picture: Picture | None = None


@dataclass(frozen=True)
class Report:
    language: Language
    is_demo: bool
    exchanges: list[Exchange]
    sections: dict[Section, list[Entry]]
    stale: tuple[Section, ...]
    pictures: dict[Section, Picture]
    sources: list[Source]
    citable: State
    """Only what is needed to render citations."""

"""A program's page as its markup gives it, before any of it is understood."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from ...student.listings import Listing

Named = tuple[str, ...]
"""One course, under each key that its row gives it."""


class Span(NamedTuple):
    """A range of units."""

    least: float
    most: float

    @classmethod
    def sum(cls, spans: Iterable[Span]) -> Span:
        listed = list(spans)
        return cls(sum(each.least for each in listed), sum(each.most for each in listed))

    def gap_to(self, other: Span) -> float:
        """0 if they overlap."""
        return max(0, self.least - other.most, other.least - self.most)

    def __str__(self) -> str:
        return f"{self.least:g}" if self.least == self.most else f"{self.least:g}-{self.most:g}"


@dataclass(frozen=True, eq=False)
class Row:
    """With the rows under it that begin with "or"."""

    kind: Literal["section", "subsection", "comment", "course", "total"]
    text: str
    units: Span | None = None
    is_indented: bool = False
    ways: tuple[tuple[Named, ...], ...] = ()
    """Its alternatives, each of courses that go together."""
    remarks: tuple[str, ...] = ()
    """What stands in brackets after its titles."""
    footnotes: tuple[str, ...] = ()

    @property
    def keys(self) -> list[str]:
        return [key for way in self.ways for named in way for key in named]


def keys_of(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(key for row in rows for key in row.keys))


@dataclass(frozen=True, eq=False)
class Table:
    headings: tuple[str, ...]
    """Those that it stands under, the nearest last."""
    rows: tuple[Row, ...]
    is_prose: bool = False
    """It is a paragraph, as one comment."""

    @property
    def heading(self) -> str:
        return self.headings[-1] if self.headings else ""


class ProgramPage(NamedTuple):
    title: str
    tables: tuple[Table, ...]


class Known(Protocol):
    """What a catalog says of courses."""

    def units_of(self, key: str) -> tuple[float, float] | None: ...

    def is_offered(self, key: str) -> bool: ...

    def has_no_letters(self, key: str) -> bool: ...

    def areas_of(self, key: str) -> frozenset[str] | None: ...

    def __iter__(self) -> Iterator[str]: ...

    def forms_of(self, key: str) -> list[str]: ...

    def listings(self, keys: Iterable[str]) -> dict[str, Listing]: ...

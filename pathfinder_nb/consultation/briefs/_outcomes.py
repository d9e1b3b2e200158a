"""The three ways in which a brief's step can end, and the rows that it may find."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Row:
    citation: str
    """Such as `e2.1`."""
    cells: dict[Any, Any]
    """With None for what is missing."""

    def __getitem__(self, column: str) -> Any:
        return self.cells[column]

    def get(self, column: str) -> Any:
        return self.cells.get(column)

    def value(self, column: str) -> str:
        """A reference to a cell's bare value, for words or a heading that say what it is."""
        return f"{{{self.citation}.{column}:value}}"

    def worded(self, column: str) -> str:
        """A reference to a cell's value with its meaning, as in "20 ratings"."""
        return f"{{{self.citation}.{column}}}"

    def in_table(self, column: str) -> str | None:
        """Under a heading. Units keep their word, as they may be a range or other text."""
        if self.get(column) in (None, ""):
            return None
        return self.worded(column) if column == "units" else self.value(column)

    @property
    def places(self) -> dict[str, str]:
        """For a Phrase: `{units}` is the bare value, and `{units_words}` the worded one.

        The citation follows the last value, unless `{cite}` puts it later in the sentence.
        """
        bare = {name: self.value(name) for name in self.cells}
        worded = {f"{name}_words": self.worded(name) for name in self.cells}
        return bare | worded | {"cite": f"[{self.citation}]"}


@dataclass(frozen=True)
class Found:
    id: str
    frame: pd.DataFrame

    @functools.cached_property
    def rows(self) -> list[Row]:
        return [
            Row(f"{self.id}.{number}", {name: _or_none(value) for name, value in cells.items()})
            for number, cells in enumerate(self.frame.to_dict("records"), 1)
        ]

    @property
    def count(self) -> str:
        """A reference to the number of rows, as in "12 courses"."""
        return f"{{{self.id}.rows}}"


@dataclass(frozen=True)
class Empty:
    """The source answered, and has nothing. Only then may a brief say that there is nothing."""

    reason: str = ""


@dataclass(frozen=True)
class Failed:
    """The source did not answer. The writer says so in the answer, whatever the recipe does."""


Outcome = Found | Empty | Failed


def rows_of(outcome: Outcome | None) -> list[Row]:
    return outcome.rows if isinstance(outcome, Found) else []


def _or_none(value: Any) -> Any:
    return None if pd.api.types.is_scalar(value) and pd.isna(value) else value

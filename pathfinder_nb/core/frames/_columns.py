"""What a frame's columns mean. Facts, charts, tools, the manual and redaction all read this."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from enum import Enum
from typing import Any, Literal

import pandas as pd

from ..text._language import Phrase
from ._origins import Origin, Privacy

Subject = Literal["course", "professor", "major", "degree", "period"]
Unit = Literal[
    "of five",  # a mean, written 4.50
    "stars",  # one person's score, written 4.5
    "count",
    "share",  # 0 to 1, written 81%
    "percent",  # 0 to 100, written 81%
    "units",
    "grade points",  # written 3.20
    "year",
    "id",
]
Scope = Literal["course", "all courses"]

_ROWS = Phrase("{value} row{s}", "{value} 行")

# The same strings in Arrow, with NaN for a missing one. Before pandas 2.3 "str" means objects.
_TEXT_DTYPE = "string[pyarrow_numpy]" if pd.__version__.startswith("2.2.") else None


class Kind(Enum):
    """The values name dtypes, as a saved file does."""

    TEXT = "str"
    INTEGER = "Int64"
    NUMBER = "float64"
    FLAG = "boolean"
    TIME = "datetime64[us, UTC]"

    @property
    def dtype(self) -> Any:
        if self is Kind.TEXT:
            return _TEXT_DTYPE or pd.StringDtype("pyarrow", na_value=float("nan"))
        return self.value


def as_text(values: pd.Series) -> pd.Series:
    """What is missing stays missing, on every version of pandas."""
    texts: pd.Series = values.astype(Kind.TEXT.dtype)
    return texts


def is_text(values: pd.Series) -> bool:
    return isinstance(values.dtype, pd.StringDtype) or pd.api.types.infer_dtype(values) == "string"


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    meaning: str
    """For the manual."""
    path: str = ""
    """Dotted keys or list positions that lead to the value in a record; by default `name`."""
    valid: tuple[float, float] | None = None
    """Values outside this range are the service's way to say "none", and become missing."""
    label: Phrase | None = None
    """Its heading, in words that a student knows."""
    wording: Phrase | None = None
    """A `{value}` together with its meaning, as in "rated {value} of 5". By default the label
    and the value. `{s}` is the English plural, and `{name}` the row's value in that column."""
    choices: Mapping[Any, Phrase] = field(default_factory=dict, compare=False)
    """The wording of each value of a flag or a status, in place of `wording`."""
    missing: Phrase | None = None
    """The wording of a missing value, if that means something, as in "no prerequisites listed"."""
    measure: str | None = None
    """What it measures, such as `rating`. Columns of one measure can be compared."""
    unit: Unit | None = None
    scope: Scope | None = None
    """Whether a professor's figure is for the row's course or for all of theirs."""
    subject: Subject | None = None
    """Set if it names whom or what the row is about. With the unit `id`, it numbers them."""
    key: bool = False
    """With the subjects, it tells a row from the others, wherever that row stands in its list."""
    prose: bool = False
    """The source's own sentences, which are shown in quotation marks and may be quoted."""
    zone: tzinfo | None = None
    """Where a time's day is counted, if not in UTC."""
    privacy: Privacy | None = None
    """By default that of the frame's origin."""

    def values(self, records: list[dict[str, Any]]) -> list[Any]:
        first, *rest = (self.path or self.name).split(".")
        values = [record.get(first) for record in records]
        for step in rest:
            values = [_step_into(value, step) for value in values]
        return values


def _step_into(value: Any, step: str) -> Any:
    if value is None:
        return None
    return value.get(step) if isinstance(value, dict) else value[int(step)]


def under(key: str, columns: Iterable[Column]) -> tuple[Column, ...]:
    """The same columns, for records that hold their values under `key`."""
    return tuple(replace(column, path=f"{key}.{column.path or column.name}") for column in columns)


@dataclass(frozen=True, eq=False)
class Schema:
    """One kind of frame."""

    origin: Origin
    columns: tuple[Column, ...]
    as_of: str = "prov_as_of"
    """The path to the source's own date for a record, if it gives one."""
    shown: tuple[str, ...] = ()
    """The columns that a model and a reader see first; by default all."""
    fact: tuple[str | Phrase, ...] = ()
    """What a row's fact line says after its subjects; by default `shown`. A name gives that
    column's wording, and a Phrase has `{name}` places. A part that lacks a value is left out."""
    counted: Phrase = _ROWS
    """What a number of its rows is called, as in "{value} review{s}"."""

    @functools.cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def privacy_of(self, name: str) -> Privacy:
        column = self.by_name.get(name)
        return column.privacy if column and column.privacy else self.origin.privacy

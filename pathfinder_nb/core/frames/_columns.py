"""What a frame's columns are: each one's name, type, meaning and place in a reply."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Literal

Source = Literal["catalog", "major-requirements", "reviews", "forum", "derived"]


class Kind(Enum):
    """The values are pandas dtypes."""

    TEXT = "str"
    INTEGER = "Int64"
    NUMBER = "float64"
    FLAG = "boolean"
    TIME = "datetime64[us, UTC]"


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    meaning: str
    path: str = ""
    """Dotted keys or list positions that lead to the value in a record; by default `name`."""
    valid: tuple[float, float] | None = None
    """Values outside this range are the service's way to say "none", and become missing."""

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


@dataclass(frozen=True)
class Schema:
    source: Source
    columns: tuple[Column, ...]
    as_of: str = "prov_as_of"
    """The path to the source's own date for a record, if it gives one."""

"""A piece of evidence together with what its columns are declared to mean."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from ..core.frames._columns import Column, Kind, Schema, Subject
from ..core.frames._origins import DERIVED, NOTEBOOK, STUDENT, Origin
from ..core.queries._meanings import columns_of, origins_of, schema_of
from ..core.text._language import Phrase


class Table:
    """Nothing is worked out until it is needed, and then only once. Rows count from 0."""

    def __init__(
        self, id_: str, frame: pd.DataFrame, names: Mapping[str, str], *, is_users: bool = False
    ) -> None:
        """`names` are professors' names by id, as far as any evidence has them."""
        self.id, self._given, self._names, self._is_attached = id_, frame, names, is_users

    @cached_property
    def frame(self) -> pd.DataFrame:
        frame, names = self._given, pd.Index(map(str, self._given.columns))
        if names.is_unique and names.equals(frame.columns):
            return frame
        return frame.set_axis(names, axis="columns").loc[:, ~names.duplicated()]

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def series(self) -> dict[str, pd.Series]:
        return {name: self.frame[name] for name in self.frame.columns}

    @cached_property
    def origin(self) -> Origin:
        origin = next(iter(origins_of(self.frame.head(1))), NOTEBOOK)
        # A plan is marked as the student's, since their record shaped it, but they did not say it.
        schema = schema_of(self.frame) if origin is STUDENT else None
        return schema.origin if schema else origin

    @property
    def is_users(self) -> bool:
        return self._is_attached or (self.origin is NOTEBOOK and len(self) > 0)

    @cached_property
    def schema(self) -> Schema | None:
        """None for a frame of the user's making, whose `rating` may be anything.

        Rows that still say which request gave them were at most filtered or sorted.
        """
        has_requests = "prov_url" in self.frame and self.frame["prov_url"].notna().any()
        return None if self.origin is NOTEBOOK and not has_requests else schema_of(self.frame)

    @cached_property
    def columns(self) -> dict[str, Column]:
        """All but provenance. One that nothing declares is known only by its heading."""
        declared = columns_of(self.frame)
        names = (name for name in self.series if not name.startswith("prov_"))
        return {name: self._column(name, declared.get(name)) for name in names}

    def _column(self, name: str, declared: Column | None) -> Column:
        heading = name.replace("_", " ").replace("{", "{{").replace("}", "}}")
        label, kind = Phrase(heading, heading), _kind_of(self.series[name])
        if declared is None or (declared.measure == "result" and self.origin is not DERIVED):
            return Column(name, kind, "", label=label, prose=kind is Kind.TEXT)
        if self.schema is None:
            return replace(declared, kind=kind, label=label, wording=None, choices={}, missing=None)
        return replace(declared, kind=kind, label=declared.label or label)

    @cached_property
    def subjects(self) -> dict[Subject, Column]:
        """For each kind of subject, the first column that names it, or else that numbers it."""
        found: dict[Subject, Column] = {}
        for column in sorted(self.columns.values(), key=lambda each: each.unit == "id"):
            if column.subject:
                found.setdefault(column.subject, column)
        return found

    @cached_property
    def professor_ids(self) -> str | None:
        ids = (c.name for c in self.columns.values() if (c.subject, c.unit) == ("professor", "id"))
        return next(ids, None)

    @cached_property
    def groups(self) -> list[str]:
        """The columns that cut a subject's figures up: a period, or what a statistic is by."""
        own = self.schema.by_name if self.schema and self.origin is DERIVED else self.columns
        return [n for n, c in self.columns.items() if c.subject == "period" or n not in own]

    def measuring(self, *measures: str) -> list[Column]:
        return [column for column in self.columns.values() if column.measure in measures]

    @property
    def source(self) -> Phrase:
        return NOTEBOOK.words if self.is_users else self.origin.words

    @property
    def is_complete(self) -> bool:
        return "prov_complete" not in self.frame or bool(self.frame["prov_complete"].all())

    def value(self, row: int, name: str) -> Any:
        """None if it is missing. A professor whom the row only numbers is named, if possible."""
        value = self.series[name].array[row]
        if not (pd.api.types.is_scalar(value) and pd.isna(value)):
            return value
        if self.professor_ids and name == self.subjects["professor"].name != self.professor_ids:
            return self._names.get(str(self.series[self.professor_ids].array[row]))
        return None


def _kind_of(values: pd.Series) -> Kind:
    """By what it holds now, since a frame may have been through a CSV file."""
    if pd.api.types.is_bool_dtype(values):
        return Kind.FLAG
    if pd.api.types.is_numeric_dtype(values):
        return Kind.NUMBER
    return Kind.TIME if pd.api.types.is_datetime64_any_dtype(values) else Kind.TEXT

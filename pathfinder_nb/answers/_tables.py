"""A piece of evidence together with what its columns are declared to mean."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from ..core.frames._columns import Column, Kind, Schema, Subject, is_text
from ..core.frames._origins import NOTEBOOK, Origin
from ..core.queries._meanings import columns_of, origins_of, schema_of
from ..core.text._language import Phrase


class Table:
    """Nothing is worked out until it is needed, and then only once. Rows count from 0."""

    def __init__(
        self, id_: str, frame: pd.DataFrame, names: Mapping[str, str], *, is_users: bool = False
    ) -> None:
        """`names` are professors' names by id, as far as any evidence has them."""
        frame = frame.rename(columns=str)
        self.id, self.frame = id_, frame.loc[:, ~frame.columns.duplicated()]
        self._names, self._is_attached = names, is_users

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def origin(self) -> Origin:
        return next(iter(origins_of(self.frame.head(1))), NOTEBOOK)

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
        declared, found = columns_of(self.frame), {}
        for name in self.frame.columns:
            heading = name.replace("_", " ").replace("{", "{{").replace("}", "}}")
            label = Phrase(heading, heading)
            if name in declared and self.schema:
                found[name] = replace(declared[name], label=declared[name].label or label)
            elif name in declared:
                found[name] = replace(
                    declared[name], label=label, wording=None, choices={}, missing=None
                )
            elif not name.startswith("prov_"):
                prose = is_text(self.frame[name])
                kind = Kind.TEXT if prose else Kind.NUMBER
                found[name] = Column(name, kind, "", label=label, prose=prose)
        return found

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

    @property
    def is_complete(self) -> bool:
        return "prov_complete" not in self.frame or bool(self.frame["prov_complete"].all())

    def value(self, row: int, name: str) -> Any:
        """None if it is missing. A professor whom the row only numbers is named, if possible."""
        value = self.frame[name].iloc[row]
        if not (pd.api.types.is_scalar(value) and pd.isna(value)):
            return value
        if self.professor_ids and name == self.subjects["professor"].name != self.professor_ids:
            return self._names.get(str(self.frame[self.professor_ids].iloc[row]))
        return None

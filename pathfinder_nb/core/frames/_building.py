"""Records to DataFrames with real dtypes and the provenance columns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

from .._http import Reply
from ._columns import Column, Kind, Schema

# Records become Arrow in batches: page by page is slow, and dicts that wait longer cost
# memory and garbage collections.
_BATCH_ROWS = 300

_ARROW_TYPES = {
    Kind.TEXT: pa.large_string(),
    Kind.INTEGER: pa.int64(),
    Kind.NUMBER: pa.float64(),
    Kind.FLAG: pa.bool_(),
    Kind.TIME: pa.large_string(),
}
_DTYPES = {
    pa.large_string(): pd.api.types.pandas_dtype(Kind.TEXT.dtype),
    pa.int64(): pd.Int64Dtype(),
    pa.bool_(): pd.BooleanDtype(),
}


class Rows:
    """The rows of one list, such as one professor's reviews. A frame joins one or more."""

    def __init__(self, schema: Schema) -> None:
        self.complete = True
        self.count = 0
        self.origins: list[tuple[Reply, int]] = []
        self._columns = _stored_columns(schema)
        self._pending: list[dict[str, Any]] = []
        self._batches: list[pa.RecordBatch] = []

    def add(self, records: Iterable[Any], reply: Reply) -> None:
        added = list(records)
        self._pending += added
        self.count += len(added)
        self.origins.append((reply, len(added)))
        if len(self._pending) >= _BATCH_ROWS:
            self.compact()

    def compact(self) -> None:
        """Move the records into Arrow, where they take a fraction of the memory."""
        if self._pending:
            values = [column.values(self._pending) for column in self._columns]
            self._batches.append(pa.record_batch(values, schema=_arrow_schema(self._columns)))
            self._pending = []

    def batches(self) -> list[pa.RecordBatch]:
        self.compact()
        return self._batches


def build_frame(schema: Schema, parts: Sequence[Rows]) -> pd.DataFrame:
    columns = _stored_columns(schema)
    batches = [batch for part in parts for batch in part.batches()]
    table = pa.Table.from_batches(batches, schema=_arrow_schema(columns))
    frame: pd.DataFrame = table.to_pandas(types_mapper=_DTYPES.get, use_threads=False)
    for column in columns:
        if column.kind is Kind.TIME:
            frame[column.name] = _utc_times(frame[column.name])
        elif column.valid:
            values = frame[column.name]
            frame[column.name] = values.where(values.between(*column.valid))
    as_of = frame.pop("prov_as_of")
    provenance = _provenance(schema, parts)
    provenance.insert(3, "prov_as_of", as_of)
    return pd.concat([frame, provenance], axis="columns")


def _provenance(schema: Schema, parts: Sequence[Rows]) -> pd.DataFrame:
    per_reply = pd.DataFrame(
        [
            (schema.origin.name, reply.url, reply.requested_at, part.complete, reply.demo)
            for part in parts
            for reply, _ in part.origins
        ],
        columns=["prov_source", "prov_url", "prov_requested_at", "prov_complete", "prov_demo"],
    ).astype(
        {
            "prov_source": Kind.TEXT.dtype,
            "prov_url": Kind.TEXT.dtype,
            "prov_requested_at": Kind.TIME.dtype,
            "prov_complete": bool,
            "prov_demo": bool,
        }
    )
    counts = [count for part in parts for _, count in part.origins]
    return per_reply.loc[per_reply.index.repeat(counts)].reset_index(drop=True)


def _utc_times(texts: pd.Series[str]) -> pd.Series[pd.Timestamp]:
    """ISO 8601, or CourseScope's `2026-03-14 18:22:05 +0000 UTC`; else the leading date."""
    iso = texts.str.removesuffix(" +0000 UTC").str.removesuffix(" UTC")
    times = pd.to_datetime(iso, format="ISO8601", utc=True, errors="coerce").dt.as_unit("us")
    unread = texts[times.isna() & texts.notna()].str[:10]
    days = pd.to_datetime(unread, format="%Y-%m-%d", utc=True, errors="coerce").dt.as_unit("us")
    return times.fillna(days)


def _stored_columns(schema: Schema) -> tuple[Column, ...]:
    return (*schema.columns, Column("prov_as_of", Kind.TIME, "", schema.as_of))


def _arrow_schema(columns: Iterable[Column]) -> pa.Schema:
    return pa.schema([(column.name, _ARROW_TYPES[column.kind]) for column in columns])

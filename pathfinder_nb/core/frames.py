"""Building DataFrames with real dtypes, provenance columns and the facts that `pf.info` gives."""

from __future__ import annotations

import uuid
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Self, TypeVar

import pandas as pd
import pyarrow as pa

from .columns import Column, Kind, Schema, is_text
from .errors import InvalidArgumentError, warn_of
from .http import Reply
from .language import say

# What belongs to a result and not to any one row, and how it travels with a frame.

T = TypeVar("T")

_ATTRS_KEY = "pathfinder_nb"


@dataclass(frozen=True, repr=False)
class ResultInfo:
    requests: tuple[Reply, ...]
    """Every request made, look-ups too: `url`, `status`, `requested_at`, `cached`, `body`."""
    total: int | None
    """How many rows match in all; None where the service does not say and the list is cut."""
    stop_reason: str | None
    """Why more rows may exist than were returned."""
    resume: tuple[dict[str, Any], ...]
    """For each unfinished list, the keywords that continue it."""
    notes: tuple[str, ...]
    """The warnings that came with the result."""
    details: dict[str, Any] = field(default_factory=dict)
    """Whatever else the service said about the result as a whole."""

    @property
    def complete(self) -> bool:
        """Never true of a forum search, which sees a few pages of titles."""
        return self.stop_reason is None and self.coverage is None

    @property
    def failures(self) -> tuple[str, ...]:
        """The notes that tell of a request that failed, though the query went on."""
        return tuple(self.details.get("failures", ()))

    @property
    def search_id(self) -> str | None:
        """What `CC98.results` takes to page through a forum search."""
        return self.details.get("search_id")

    @property
    def coverage(self) -> dict[str, Any] | None:
        """What a forum search looked at."""
        return self.details.get("coverage")

    @property
    def raw(self) -> list[Any]:
        """The JSON of each successful reply, as the service sent it."""
        return [reply.json() for reply in self.requests if reply.status == 200]

    def __repr__(self) -> str:
        cached = sum(reply.cached for reply in self.requests)
        lines = {
            "requests": f"{len(self.requests)} ({cached} from the cache)",
            "total": self.total,
            "complete": self.complete,
            "stop_reason": self.stop_reason,
            "search_id": self.search_id,
            "resume": f"{len(self.resume)} unfinished" if self.resume else None,
            "notes": " ".join(note for note in self.notes if note != self.stop_reason) or None,
            "details": ", ".join(self.details) or None,
        }
        return "\n".join(f"{name:12}{value}" for name, value in lines.items() if value is not None)


class Carried(str, Generic[T]):
    """Carries a value in `DataFrame.attrs`, so that it lives exactly as long as its frames.

    pandas deep-copies attrs at every step and writes them to Parquet as JSON. As a string that
    copies to itself, this costs nothing, and its value reaches no saved file.
    """

    value: T

    @classmethod
    def put(cls, frame: pd.DataFrame, key: str, value: T) -> pd.DataFrame:
        # Unique, because concat keeps attrs only where they are equal.
        carrier: Carried[T] = cls(uuid.uuid4().hex)
        carrier.value = value
        frame.attrs[key] = carrier
        return frame

    @classmethod
    def get(cls, frame: object, key: str) -> T | None:
        carrier = getattr(frame, "attrs", {}).get(key)
        return carrier.value if isinstance(carrier, cls) else None

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def warn_of_notes(frame: pd.DataFrame) -> pd.DataFrame:
    warn_of(info(frame).notes)
    return frame


def attach_info(frame: pd.DataFrame, result: ResultInfo) -> pd.DataFrame:
    return Carried[ResultInfo].put(frame, _ATTRS_KEY, result)


def info(frame: pd.DataFrame) -> ResultInfo:
    """The requests, raw replies, total and caveats of the query that gave `frame`.

    A filtered or sorted frame has the info of the whole result.
    """
    if (found := Carried[ResultInfo].get(frame, _ATTRS_KEY)) is None:
        raise InvalidArgumentError(
            say(
                "This is not the result of one query: a frame that was combined with another or "
                "read from a file keeps only its prov_ columns.",
                "这不是单次查询的结果：与其他表合并过或从文件读入的表，只保留 prov_ 开头的列。",
            )
        )
    return found


# Records to DataFrames with real dtypes and the provenance columns.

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


# Provenance for the frames that no service returned: answers, calculations and attachments.


def with_provenance(
    frame: pd.DataFrame, source: str, *, complete: bool = True, demo: bool = False
) -> pd.DataFrame:
    def column(value: object, kind: Kind) -> pd.Series:
        return pd.Series([value] * len(frame), index=frame.index, dtype=kind.dtype)

    # pandas 2 leaves text as Python objects, which a saved frame would not come back as.
    texts = {name: Kind.TEXT.dtype for name, values in frame.items() if is_text(values)}
    return frame.astype(texts).assign(
        prov_source=column(source, Kind.TEXT),
        prov_url=column(None, Kind.TEXT),
        prov_requested_at=column(pd.Timestamp.now("UTC"), Kind.TIME),
        prov_as_of=column(None, Kind.TIME),
        prov_complete=complete,
        prov_demo=demo,
    )


def derived_frame(
    schema: Schema,
    rows: Sequence[Mapping[str, Any]],
    *,
    complete: bool,
    demo: bool,
    lists: Collection[str] = (),
) -> pd.DataFrame:
    """A row may have its own `prov_url` and `prov_as_of`. The columns in `lists` hold lists."""

    def column(name: str, dtype: Any) -> pd.Series:
        values: pd.Series = pd.Series([row.get(name) for row in rows], dtype=dtype)
        return values

    dtypes = {e.name: object if e.name in lists else e.kind.dtype for e in schema.columns}
    frame = pd.DataFrame({name: column(name, dtype) for name, dtype in dtypes.items()})
    frame = with_provenance(frame, schema.origin.name, complete=complete, demo=demo)
    return frame.assign(**{e: column(e, frame[e].dtype) for e in ("prov_url", "prov_as_of")})


# Remembers a public result, so that a frame in hand can be told from an edited copy of it.

_PUBLIC_KEY = "pathfinder_nb.public"


class _Original(NamedTuple):
    frame: pd.DataFrame
    inputs: tuple[pd.DataFrame, ...]


def declare_public(frame: pd.DataFrame, *inputs: pd.DataFrame) -> pd.DataFrame:
    """Say that `frame` holds nothing that a person typed, provided that no input does."""
    if not all(_PUBLIC_KEY in each.attrs for each in inputs):
        return frame
    rows = frame.copy()  # text is in Arrow, which a copy shares
    rows.attrs = {}
    original = _Original(rows, tuple(each.copy(deep=False) for each in inputs))
    return Carried[_Original].put(frame, _PUBLIC_KEY, original)


def is_known_public(frame: pd.DataFrame) -> bool:
    """Whether it is a declared result, of which at most rows and columns were picked or sorted."""
    original = Carried[_Original].get(frame, _PUBLIC_KEY)
    if original is None or not all(map(is_known_public, original.inputs)):
        return False
    if any([*frame.index.names, *frame.columns.names]) or frame.index.dtype.kind != "i":
        return False
    if frame.columns.empty or not frame.columns.isin(original.frame.columns).all():
        return False
    known = original.frame[frame.columns]
    return frame.equals(known) or bool(_row_hashes(frame).isin(_row_hashes(known)).all())


def has_picked_courses(frame: pd.DataFrame) -> bool:
    """Of a frame that is known to be public: whether it, or an input, has lost some courses."""
    original = Carried[_Original].get(frame, _PUBLIC_KEY)
    assert original
    if any(map(has_picked_courses, original.inputs)):
        return True
    whole = original.frame
    if "course" not in whole or frame.equals(whole[frame.columns]):
        return False
    is_kept = _row_hashes(whole[frame.columns]).isin(_row_hashes(frame))
    return whole["course"][is_kept].nunique() < whole["course"].nunique()


def _row_hashes(frame: pd.DataFrame) -> pd.Series:
    objects = {name: str for name, dtype in frame.dtypes.items() if dtype == "object"}
    hashes: pd.Series = pd.util.hash_pandas_object(frame.astype(objects), index=False)
    return hashes

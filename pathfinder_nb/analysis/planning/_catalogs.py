"""A plan's catalog: a whole one from a file, or the entries that CourseScope is asked for."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ...core._errors import InvalidArgumentError, NotFoundError
from ...core._loop import together
from ...core.frames._columns import Kind, Schema
from ...core.queries._call import Call
from ...core.text._language import say
from ...sources.catalog._entries import Entry, read_units
from ...sources.catalog._index import CatalogClient
from ...sources.coursescope import _wire
from ...sources.coursescope._client import Client, get
from ..prerequisites._parser import parse
from ..prerequisites._requirements import Condition, Prerequisites

MOST_FETCHED = 150

AnyCatalog = CatalogClient | Client

_TEXT = Kind.TEXT.dtype


@functools.lru_cache(maxsize=50_000)
def read_prerequisites(text: str | None) -> Prerequisites:
    """Parsed once, for every plan and student. A text that is too long or deep is one condition."""
    try:
        return parse(text)
    except InvalidArgumentError:
        return Prerequisites(text or "", Condition(f"{(text or '')[:200]}…"), ())


@dataclass
class Shelf:
    """The entries in hand. `call` gathers the requests and notes of the whole result."""

    call: Call[Any]
    entries: Mapping[str, Entry]
    is_whole: bool
    cut_note: str | None = None
    """Set once CourseScope has been asked for as much as we allow."""
    _asked: set[str] = field(default_factory=set)
    _sources: dict[str, tuple[str, object]] = field(default_factory=dict)
    _file: tuple[str, object] | None = None

    @classmethod
    async def open(cls, catalog: AnyCatalog) -> Shelf:
        call = Call(catalog)
        if isinstance(catalog, Client):
            return cls(call, {}, is_whole=False)
        index = await catalog.index()
        index.receipt.enter_in(call)
        saved_at = index.frame["prov_as_of"].iloc[0]
        return cls(call, index.entries, is_whole=True, _file=(index.receipt.names[0], saved_at))

    @property
    def is_demo(self) -> bool:
        return any(reply.demo for reply in self.call.replies)

    def lacks(self, keys: Iterable[str]) -> list[str]:
        """Those that CourseScope could still be asked for."""
        if self.is_whole or self.cut_note:
            return []
        return [key for key in dict.fromkeys(keys) if key not in self._asked]

    async def fetch(self, keys: Iterable[str]) -> None:
        wanted = self.lacks(keys)
        room = MOST_FETCHED - len(self._asked)
        self._asked.update(wanted[:room])
        found = await together(map(self._entry, wanted[:room]))
        self.entries = {**self.entries, **{entry.course: entry for entry in found if entry}}
        if len(wanted) > room:
            self.cut_note = say(
                f"Only {MOST_FETCHED} courses were read from CourseScope, and the rest were left "
                "out. A catalog file has no such limit.",
                f"只从 CourseScope 读取了 {MOST_FETCHED} 门课，其余未予考虑。"
                "使用课程目录文件则没有这个限制。",
            )
            self.call.cut_short(self.cut_note)

    async def _entry(self, key: str) -> Entry | None:
        try:
            found, reply = await get(self.call, f"/catalog/courses/{key}", _wire.CatalogEntry)
        except NotFoundError:
            return None
        self._sources[key] = reply.url, (found.get("fetched_at") or "").removesuffix(" +0000 UTC")
        units = read_units((found["units"] or "").strip())
        return Entry(
            key, found["title_en"], *units, found["prerequisites"], None, None, (), False, "", None
        )

    def frame(
        self, schema: Schema, rows: list[dict[str, Any]], *, is_personal: bool, is_complete: bool
    ) -> pd.DataFrame:
        """Each row is sourced to its course's entry."""
        sources = [self._file or self._sources[row["course"]] for row in rows]
        as_of = pd.Series([when for _, when in sources], dtype=object)
        read_at = min((reply.requested_at for reply in self.call.replies), default=None)
        index = pd.RangeIndex(len(rows))
        columns = {
            column.name: pd.Series([row.get(column.name) for row in rows], dtype=column.kind.dtype)
            for column in schema.columns
        }
        provenance = {
            "prov_source": pd.Series("student" if is_personal else "derived", index, _TEXT),
            "prov_url": pd.Series([url for url, _ in sources], index, _TEXT),
            "prov_requested_at": pd.Series(read_at, index, Kind.TIME.dtype),
            "prov_as_of": _times(as_of),
            "prov_complete": pd.Series(is_complete and not self.cut_note, index, bool),
            "prov_demo": pd.Series(self.is_demo, index, bool),
        }
        return self.call.finish(pd.DataFrame(columns | provenance))


def _times(values: pd.Series) -> pd.Series:
    return pd.to_datetime(values, utc=True, errors="coerce", format="ISO8601").dt.as_unit("us")

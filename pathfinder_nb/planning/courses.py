"""The catalog as planning sees it: one protocol, over a catalog file and over CourseScope."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

import pandas as pd

from ..core.codes import parse_code
from ..core.columns import Kind, Schema
from ..core.errors import InvalidArgumentError, NotFoundError
from ..core.language import say
from ..core.loop import together
from ..core.queries import Call
from ..sources.catalog.entries import CatalogClient, Entry, Index, read_units
from ..sources.coursescope import wire
from ..sources.coursescope.client import Client, get
from ..sources.coursescope.courses import subject_courses
from .request import joined

MOST_FETCHED = 150

AnyCatalog = CatalogClient | Client


class Courses(Protocol):
    """Catalog entries by key, and all of them where the source can list them."""

    call: Call[Any]
    """Gathers the requests and notes of the whole result."""
    entries: Mapping[str, Entry]
    """Those in hand."""
    is_whole: bool
    """The entries in hand are all that there are."""
    cut_note: str | None
    """Set once the source has been asked for as much as we allow."""

    async def fetch(self, keys: Iterable[str], *, is_needed: bool = True) -> bool:
        """Puts those that exist in hand. False if there was none to ask for.

        Courses that may not be needed have a limit of their own, past which nothing is lacking.
        """

    async def fetch_subjects(self, subjects: Sequence[str]) -> None:
        """Puts in hand as many of the subjects' courses as the source can list."""

    def source_of(self, key: str) -> tuple[str, object]:
        """An entry's address, and its date."""


async def open_courses(catalog: AnyCatalog) -> Courses:
    if isinstance(catalog, Client):
        return _CourseScopeCourses(Call(catalog))
    return _FileCourses(Call(catalog), await catalog.index())


class _FileCourses:
    is_whole = True
    cut_note: str | None = None

    def __init__(self, call: Call[Any], index: Index) -> None:
        self.call = call
        self.entries: Mapping[str, Entry] = index.entries
        self._source = index.receipt.names[0], index.frame["prov_as_of"].iloc[0]
        index.receipt.enter_in(call)

    async def fetch(self, keys: Iterable[str], *, is_needed: bool = True) -> bool:
        return False

    async def fetch_subjects(self, subjects: Sequence[str]) -> None:
        return None

    def source_of(self, key: str) -> tuple[str, object]:
        return self._source


class _CourseScopeCourses:
    """Each course is asked for once, however many plans need it."""

    is_whole = False

    def __init__(self, call: Call[Any]) -> None:
        self.call = call
        self.entries: Mapping[str, Entry] = {}
        self.cut_note: str | None = None
        self._asked: set[str] = set()
        self._spare = 0
        """How many of those were asked for without being needed."""
        self._sources: dict[str, tuple[str, object]] = {}

    async def fetch(self, keys: Iterable[str], *, is_needed: bool = True) -> bool:
        wanted = [key for key in dict.fromkeys(keys) if key not in self._asked]
        room = MOST_FETCHED - (len(self._asked) - self._spare if is_needed else self._spare)
        if not is_needed:
            wanted = wanted[:room]
            self._spare += len(wanted)
        if self.cut_note or not wanted:
            return False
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
        return True

    async def fetch_subjects(self, subjects: Sequence[str]) -> None:
        """CourseScope cannot list its catalog, only the reviewed courses of a subject."""
        if not subjects:
            raise InvalidArgumentError(
                say(
                    "CourseScope cannot list its catalog. Give a record, a subject or a catalog "
                    "file.",
                    "CourseScope 无法列出整个课程目录。请提供成绩记录、学科代码或课程目录文件。",
                )
            )
        search = Call(self.call.client)
        listed = await subject_courses(search, subjects)
        self.call.replies += search.replies
        codes = filter(None, map(parse_code, listed["course"][listed["in_catalog"].fillna(True)]))
        lowest_first = sorted(codes, key=lambda code: code.number)
        # Those that a student has passed too, or the gaps would be their record.
        await self.fetch(code.key for code in lowest_first)
        self.call.cut_short(
            say(
                f"Only the reviewed courses of {joined(subjects)} were looked at, since "
                "CourseScope cannot list its catalog. A catalog file would give every course.",
                f"CourseScope 无法列出整个课程目录，所以只查看了 {joined(subjects)} 中有评价的"
                "课程。使用课程目录文件可以查看所有课程。",
            )
        )

    def source_of(self, key: str) -> tuple[str, object]:
        return self._sources[key]

    async def _entry(self, key: str) -> Entry | None:
        try:
            found, reply = await get(self.call, f"/catalog/courses/{key}", wire.CatalogEntry)
        except NotFoundError:
            return None
        self._sources[key] = reply.url, (found.get("fetched_at") or "").removesuffix(" +0000 UTC")
        units = read_units((found["units"] or "").strip())
        return Entry(
            key, found["title_en"], *units, found["prerequisites"], None, None, (), False, "", None
        )


def is_demo_catalog(courses: Courses) -> bool:
    return any(reply.demo for reply in courses.call.replies)


def frame_of_courses(
    courses: Courses,
    schema: Schema,
    rows: list[dict[str, Any]],
    *,
    is_personal: bool,
    is_complete: bool,
) -> pd.DataFrame:
    """Each row is sourced to its course's entry."""
    sources = [courses.source_of(row["course"]) for row in rows]
    dates = pd.Series([when for _, when in sources], dtype=object)
    as_of = pd.to_datetime(dates, utc=True, errors="coerce", format="ISO8601")
    read_at = min((reply.requested_at for reply in courses.call.replies), default=None)
    index, text = pd.RangeIndex(len(rows)), Kind.TEXT.dtype
    columns = {
        column.name: pd.Series([row.get(column.name) for row in rows], dtype=column.kind.dtype)
        for column in schema.columns
    }
    provenance = {
        "prov_source": pd.Series("student" if is_personal else "derived", index, text),
        "prov_url": pd.Series([url for url, _ in sources], index, text),
        "prov_requested_at": pd.Series(read_at, index, Kind.TIME.dtype),
        "prov_as_of": as_of.dt.as_unit("us"),
        "prov_complete": pd.Series(is_complete and not courses.cut_note, index, bool),
        "prov_demo": pd.Series(is_demo_catalog(courses), index, bool),
    }
    return courses.call.finish(pd.DataFrame(columns | provenance))

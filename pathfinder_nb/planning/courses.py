"""The catalog as planning sees it: one protocol, over the catalog itself and over CourseScope."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd

from ..core.codes import parse_code, subject_of
from ..core.columns import Kind, Schema
from ..core.errors import InvalidArgumentError, NotFoundError
from ..core.language import Phrase, say
from ..core.loop import together
from ..core.queries import Call
from ..sources.catalog.clients import CatalogClient, FileCatalog, shelf_of
from ..sources.catalog.entries import PREREQUISITES, Entry, Page, Shelf
from ..sources.coursescope import wire
from ..sources.coursescope.client import Client, get
from ..sources.coursescope.courses import subject_courses
from .request import joined

MOST_FETCHED = 150

COURSESCOPE_INSTEAD = Phrase(
    "This uses CourseScope's copy of the catalog, which may be older, and may show a course that "
    "is discontinued. {error}",
    "这里改用 CourseScope 保存的课程目录副本，它可能较旧，也可能包含已停开的课程。{error}",
)

AnyCatalog = CatalogClient | Client


class Courses(Protocol):
    """Catalog entries by key, and all of them where the source can list them."""

    call: Call[Any]
    """Gathers the requests and notes of the whole result."""
    entries: Shelf
    """Those in hand."""
    is_at_hand: bool
    """The entries in hand are all that there are."""
    can_list: bool
    """It can give every course of a subject, and every subject."""
    cut_note: str | None
    """Set once the source has been asked for as much as we allow."""

    async def fetch(self, keys: Iterable[str], *, is_needed: bool = True) -> bool:
        """Puts those that exist in hand. False if there was none to ask for.

        Courses that may not be needed have a limit of their own, past which nothing is lacking.
        """

    async def fetch_subjects(self, subjects: Sequence[str] | None) -> None:
        """Puts in hand as many of the subjects' courses as the source can list. None is all."""

    async def fetch_privately(self, keys: Iterable[str]) -> None:
        """Puts in hand those that can be had without naming a course to the source."""

    def source_of(self, key: str) -> tuple[str | None, object]:
        """An entry's address, and its date."""


async def open_courses(call: Call[Any]) -> Courses:
    if isinstance(call.client, Client):
        return _CourseScopeCourses(call)
    courses = _CatalogCourses(call)
    await courses.fetch_subjects([])
    return courses


class _CatalogCourses:
    """The public catalog is read a subject at a time. A file is one page, with every subject."""

    can_list = True
    cut_note: str | None = None

    def __init__(self, call: Call[CatalogClient]) -> None:
        self.call = call
        self.entries = Shelf()
        self.is_at_hand = isinstance(call.client, FileCatalog)
        self._pages: dict[str, Page] = {}
        self._asked: set[str] = set()

    async def fetch(self, keys: Iterable[str], *, is_needed: bool = True) -> bool:
        return await self._read(set(map(subject_of, keys)) - self._asked, only_listed=False)

    async def fetch_subjects(self, subjects: Sequence[str] | None) -> None:
        await self._read(None if subjects is None else set(subjects), only_listed=True)

    async def fetch_privately(self, keys: Iterable[str]) -> None:
        await self._read(set(map(subject_of, keys)) - self._asked, only_listed=True)

    def source_of(self, key: str) -> tuple[str | None, object]:
        page = next((each for each in self._pages.values() if key in each.entries), None)
        return (page.url, page.as_of) if page else (None, None)

    async def _read(self, subjects: set[str] | None, *, only_listed: bool) -> bool:
        self._asked |= subjects or set()
        if self.is_at_hand and self._pages:
            return False
        pages = await self.call.client.pages(self.call, subjects, only_listed=only_listed)
        if news := {page.url: page for page in pages if page.url not in self._pages}:
            self._pages |= news
            self.entries = shelf_of(list(self._pages.values()))
        return bool(news)


class _CourseScopeCourses:
    """Each course is asked for once, however many plans need it."""

    is_at_hand = can_list = False

    def __init__(self, call: Call[Any]) -> None:
        self.call = call
        self.entries = Shelf()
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
        self.entries.add(filter(None, found))
        if len(wanted) > room:
            self.cut_note = say(
                f"Only {MOST_FETCHED} courses were read from CourseScope, and the rest were left "
                "out. pf.Catalog() has no such limit.",
                f"只从 CourseScope 读取了 {MOST_FETCHED} 门课，其余未予考虑。"
                "pf.Catalog() 没有这个限制。",
            )
            self.call.cut_short(self.cut_note)
        return True

    async def fetch_subjects(self, subjects: Sequence[str] | None) -> None:
        """CourseScope cannot list its catalog, only the reviewed courses of a subject."""
        if not subjects:
            raise InvalidArgumentError(
                say(
                    "CourseScope cannot list its catalog. Give a record, a subject or "
                    "pf.Catalog().",
                    "CourseScope 无法列出整个课程目录。请提供成绩记录、学科代码或 pf.Catalog()。",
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
                "CourseScope cannot list its catalog. pf.Catalog() would give every course.",
                f"CourseScope 无法列出整个课程目录，所以只查看了 {joined(subjects)} 中有评价的"
                "课程。使用 pf.Catalog() 可以查看所有课程。",
            )
        )

    def source_of(self, key: str) -> tuple[str | None, object]:
        return self._sources.get(key, (None, None))

    async def fetch_privately(self, keys: Iterable[str]) -> None:
        return None

    async def _entry(self, key: str) -> Entry | None:
        try:
            found, reply = await get(self.call, f"/catalog/courses/{key}", wire.CatalogEntry)
        except NotFoundError:
            return None
        self._sources[key] = reply.url, (found.get("fetched_at") or "").removesuffix(" +0000 UTC")
        lines = (found.get("details") or {}) | {PREREQUISITES: found["prerequisites"] or ""}
        return Entry.of(key, found["title_en"], (found["units"] or "").strip(), lines)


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
    sources = [courses.source_of(row["course"] or "") for row in rows]
    # Most rows share a date, and reading one is slow.
    dates = {when: _utc(when) for when in {when for _, when in sources}}
    read_at = min((reply.requested_at for reply in courses.call.replies), default=None)
    count, text, time = len(rows), Kind.TEXT.dtype, Kind.TIME.dtype
    columns = {
        column.name: pd.array([row.get(column.name) for row in rows], dtype=column.kind.dtype)
        for column in schema.columns
    }
    provenance = {
        "prov_source": pd.array(["student" if is_personal else "derived"] * count, text),
        "prov_url": pd.array([url for url, _ in sources], text),
        "prov_requested_at": pd.array([read_at] * count, time),
        "prov_as_of": pd.array([dates[when] for _, when in sources], time),
        "prov_complete": np.full(count, is_complete and not courses.cut_note),
        "prov_demo": np.full(count, is_demo_catalog(courses)),
    }
    return courses.call.finish(pd.DataFrame(columns | provenance, copy=False))


def _utc(when: Any) -> Any:
    if isinstance(when, str):
        return pd.to_datetime(when, utc=True, errors="coerce", format="ISO8601").floor("us")
    return when

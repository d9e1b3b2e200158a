"""Finds the grade files that a place names, and reads them."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Mapping
from pathlib import Path

from ...core._errors import FileError
from ...core._files import path_of
from ...core._loop import checkpoint, in_thread, together
from ...core.queries._from_files import FileClient, Receipt
from ...core.tables._opening import File, is_url, open_file
from ...core.tables._reading import read_tables
from ...core.text._language import say
from ...core.text._messages import listed
from ...core.text._terms import Season
from ._book import Book
from .reading._rows import LAYOUT, GradeRows, grade_rows, without_remarks
from .reading._sections import listings_of

MOST_FILES = 1_000
MOST_ROWS = 20_000_000

_AT_ONCE = 2
_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".jsonl")


class GradesClient(FileClient[Book]):
    async def book(self) -> Book:
        return await self.contents()

    async def seasons(self) -> Mapping[str, frozenset[Season]]:
        book = await self.book()
        return await in_thread(lambda: book.seasons)

    async def _read(self) -> Book:
        places: list[object]
        if self.is_demo:
            from ...demo._registrar import grade_files

            places = [File(*each) for each in await in_thread(grade_files)]
        else:
            places = await in_thread(_places, self.place)
        turn, rows_read = asyncio.Semaphore(_AT_ONCE), 0

        async def read(place: object) -> tuple[list[GradeRows], list[str]]:
            nonlocal rows_read
            async with turn:
                file = place if isinstance(place, File) else await open_file(place)
                sheets, remarks = await in_thread(_sheets, file)
            rows_read += sum(len(sheet.term.places) for sheet in sheets)
            if rows_read > MOST_ROWS:
                raise _too_much()
            return sheets, remarks

        results = await together(map(read, places))
        sheets = [sheet for own, _ in results for sheet in own]
        remarks = [place for _, own in results for place in own]
        return await in_thread(_book, sheets, remarks, is_demo=self.is_demo)


def _sheets(file: File) -> tuple[list[GradeRows], list[str]]:
    """With the places of the rows that hold no data."""
    sheets, remarks = [], []
    for table in read_tables(file, LAYOUT):
        checkpoint()
        data, places = without_remarks(table)
        if len(data.frame):
            sheets.append(grade_rows(data))
        remarks += places
    if not sheets:
        raise FileError(
            say(f"{file.name} has headings but no grades.", f"{file.name} 只有表头，没有成绩。")
        )
    return sheets, remarks


def _book(sheets: list[GradeRows], remarks: list[str], *, is_demo: bool) -> Book:
    listings, notes = listings_of(sheets)
    if places := listed(remarks, most=5):
        notes.append(
            say(
                f"Rows with no course and no grade were left out: {places}.",
                f"以下各行既没有课程也没有成绩，已略过：{places}。",
            )
        )
    return Book(listings, Receipt.of(listings.file.values, notes, is_demo=is_demo))


def _places(given: object) -> list[object]:
    """A setting names several places on several lines."""
    if isinstance(given, str):
        given = [line.strip() for line in given.splitlines() if line.strip()]
    several = given if isinstance(given, Iterable) and not isinstance(given, bytes) else [given]
    places: list[object] = []
    for place in several:
        is_folder = not is_url(place) and path_of(place).is_dir()
        places += _files_in(path_of(place)) if is_folder else [place]
        if len(places) > MOST_FILES:
            raise _too_much()
    if not places:
        raise FileError(say("No grade file was given.", "没有给出成绩文件。"))
    return places


def _files_in(folder: Path) -> list[Path]:
    """Without hidden files, or the lock that Excel keeps beside an open workbook."""
    files = [
        path
        for path in sorted(folder.glob("*"))
        if path.name.lower().removesuffix(".gz").endswith(_SUFFIXES)
        and not path.name.startswith((".", "~$"))
    ]
    if not files:
        raise FileError(
            say(f"{folder} holds no xlsx or CSV file.", f"{folder} 中没有 xlsx 或 CSV 文件。")
        )
    return files


def _too_much() -> FileError:
    return FileError(
        say(
            f"At most {MOST_FILES:,} grade files with {MOST_ROWS:,} rows can be read together.",
            f"一次最多读取 {MOST_FILES:,} 个成绩文件、{MOST_ROWS:,} 行。",
        )
    )

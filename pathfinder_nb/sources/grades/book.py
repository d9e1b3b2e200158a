"""All the grades that were loaded, and their sums by course, instructor and term."""

from __future__ import annotations

import asyncio
import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import numpy.typing as npt
import pandas as pd

from ...core.arguments import items_of, own_key, similar_courses
from ...core.codes import subject_of, usual_subject
from ...core.errors import AmbiguousNameError, FileError
from ...core.files import File, is_url, open_file, path_of
from ...core.grades import POINTS
from ...core.language import say
from ...core.loop import checkpoint, in_thread, together
from ...core.messages import listed
from ...core.names import closest, fitting
from ...core.queries import Call
from ...core.services import FileClient, Receipt
from ...core.tables import read_tables
from ...core.terms import Season, Term, term_of
from .forecasts import ClassGpaModel
from .reading import (
    LAYOUT,
    LETTER_POINTS,
    LETTERS,
    MARKS,
    GradeRows,
    Listings,
    count_column,
    grade_rows,
    listings_of,
    without_remarks,
)

Grouping = Literal["course", "instructor", "term"]
Mask = npt.NDArray[np.bool_]

_KEY = re.compile("([A-Z]+)([0-9]+)(.*)")


class Book:
    def __init__(self, listings: Listings, receipt: Receipt) -> None:
        self.receipt = receipt
        self._counts = listings.counts
        self._file_names = listings.file.values
        self.terms: list[Term] = [term_of(code) for code in np.unique(listings.term)]
        self.courses = sorted(listings.course.values, key=_course_order)
        self.instructors = sorted(filter(None, listings.instructor.values))
        codes = [term.code for term in self.terms]
        self.listings = pd.DataFrame(
            {
                "course": _category(listings.course.values, listings.course.places, self.courses),
                "instructor": _category(
                    listings.instructor.values, listings.instructor.places, self.instructors
                ),
                "term": pd.Categorical.from_codes(
                    np.searchsorted(codes, listings.term),
                    pd.Index([str(term) for term in self.terms]),
                    ordered=True,
                ),
                "section": listings.section,
                "file": listings.file.places,
                "students": listings.counts.sum(axis=1),
            }
        )
        """A row for each section and instructor. The first three columns are categories."""

    def __str__(self) -> str:
        courses, first, last = f"{len(self.courses):,}", self.terms[0].say(), self.terms[-1].say()
        return say(f"{courses} courses, {first} to {last}", f"{courses} 门课，{first}至{last}")

    def totals(self, by: Sequence[Grouping], wanted: Mask | None = None) -> pd.DataFrame:
        """A row a group, in order, with the columns of a distribution and the `files` behind it."""
        rows = self.listings if wanted is None else self.listings[wanted]
        rows = rows.assign(group=_group_numbers(rows, by)).sort_values(["group", "section"])
        # A section that is listed under several names has each grade's students only once.
        sections = np.flatnonzero(~rows.duplicated(["group", "section"]))
        counts = np.maximum.reduceat(self._counts[rows.index], sections)
        rows = rows.iloc[sections]
        starts = np.flatnonzero(np.diff(rows["group"], prepend=-1))
        counts = np.add.reduceat(counts, starts, dtype=np.int64)
        terms, term_names = rows["term"].cat.codes.to_numpy(), rows["term"].cat.categories
        totals: dict[str, Any] = {name: rows[name].to_numpy()[starts] for name in by}
        totals |= _figures(counts)
        totals["sections"] = np.diff(starts, append=len(rows))
        if "term" not in by:
            totals["first_term"] = term_names[np.minimum.reduceat(terms, starts)]
            totals["last_term"] = term_names[np.maximum.reduceat(terms, starts)]
        files = rows["file"].to_numpy()
        totals["files"] = self._files(np.split(files, starts[1:]) if len(rows) else [])
        return pd.DataFrame(totals)

    def classes(self, courses: Iterable[str]) -> pd.DataFrame:
        """Totals by course, instructor and term, in which no section counts twice.

        A co-taught one goes to whichever of its instructors had most students in the course.
        """
        by: list[Grouping] = ["course", "instructor", "term"]
        rows = self.listings[self.listings["course"].isin(courses)]
        taught = rows.groupby(_group_numbers(rows, by))["students"].transform("sum")
        rows = rows.assign(taught=-taught).sort_values(["taught", "instructor"])
        return self.totals(by, self.listings.index.isin(rows.drop_duplicates("section").index))

    @functools.cached_property
    def students(self) -> pd.DataFrame:
        """A row a course and a column a `Term`, with 0 where it did not run."""
        once = self.listings.drop_duplicates("section")
        grid = np.zeros((len(self.courses), len(self.terms)))
        np.add.at(grid, (once["course"].cat.codes, once["term"].cat.codes), once["students"])
        return pd.DataFrame(grid, pd.Index(self.courses), pd.Index(self.terms, dtype=object))

    @functools.cached_property
    def seasons(self) -> dict[str, frozenset[Season]]:
        """Those in which each course has run. A course that never has is absent."""
        ran = (self.students.to_numpy() > 0).tolist()
        seasons = [term.season for term in self.terms]
        return {
            course: frozenset(season for season, did in zip(seasons, own, strict=True) if did)
            for course, own in zip(self.courses, ran, strict=True)
            if any(own)
        }

    @property
    def seasons_covered(self) -> frozenset[Season]:
        """Of any other season the files say nothing."""
        return frozenset(term.season for term in self.terms)

    @functools.cached_property
    def gpa_by_course(self) -> dict[str, float]:
        return dict(self._graded_courses[["course", "gpa"]].to_numpy().tolist())

    @functools.cached_property
    def graded_by_course(self) -> dict[str, int]:
        """The letter grades behind each of those GPAs."""
        return dict(self._graded_courses[["course", "graded"]].to_numpy().tolist())

    @functools.cached_property
    def _graded_courses(self) -> pd.DataFrame:
        return self.totals(["course"]).query("graded > 0")

    @functools.cached_property
    def class_gpa(self) -> ClassGpaModel:
        return ClassGpaModel(self.totals(["course", "instructor", "term"]).query("graded > 0"))

    def _files(self, groups: list[npt.NDArray[np.intp]]) -> list[str]:
        @functools.cache
        def names(files: frozenset[int]) -> str:
            return "; ".join(dict.fromkeys(self._file_names[file] for file in sorted(files)))

        return [names(frozenset(files.tolist())) for files in groups]


def _course_order(key: str) -> tuple[str, int, str]:
    found = _KEY.fullmatch(key)
    return (found[1], int(found[2]), found[3]) if found else (key, 0, "")


def _category(values: list[str], places: npt.NDArray[np.intp], order: list[str]) -> pd.Categorical:
    """A value that is not in `order` becomes missing."""
    categories = pd.Index(order, dtype=object)
    return pd.Categorical.from_codes(categories.get_indexer(pd.Index(values))[places], categories)


def _group_numbers(rows: pd.DataFrame, by: Sequence[Grouping]) -> npt.NDArray[np.int64]:
    """They sort as the groups do, with a missing instructor last."""
    numbers = np.zeros(len(rows), dtype=np.int64)
    for name in by:
        size = len(rows[name].cat.categories) + 1
        numbers = numbers * size + rows[name].cat.codes.to_numpy(np.int64) % size
    return numbers


def _figures(counts: npt.NDArray[np.int64]) -> dict[str, Any]:
    letters = counts[:, LETTERS]
    graded = letters.sum(axis=1)
    divisor = np.where(graded > 0, graded, np.nan)
    figures = {
        "students": counts.sum(axis=1),
        "graded": graded,
        "gpa": letters @ LETTER_POINTS / divisor,
    }
    for letter in "ABCDF":
        in_range = [mark.startswith(letter) for mark in POINTS]
        figures[f"share_{letter.lower()}"] = letters[:, in_range].sum(axis=1) / divisor
    return figures | {count_column(mark): counts[:, place] for place, mark in enumerate(MARKS)}


# Finds the grade files that a place names, and reads them.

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
            from ...demo.registrar import grade_files

            places = [File(*each) for each in await in_thread(grade_files)]
        else:
            places = await in_thread(_places, self.place)
        turn, rows_read = asyncio.Semaphore(_AT_ONCE), 0

        async def read(place: object) -> _FileRead:
            nonlocal rows_read
            async with turn:
                file = place if isinstance(place, File) else await open_file(place)
                found = await in_thread(_sheets, file)
            rows_read += sum(len(sheet.term.places) for sheet in found.sheets)
            if rows_read > MOST_ROWS:
                raise _too_much()
            return found

        return await in_thread(_book, await together(map(read, places)), is_demo=self.is_demo)


class _FileRead(NamedTuple):
    sheets: list[GradeRows]
    remarks: list[str]
    """The places of the rows that hold no data."""
    notes: tuple[str, ...]


def _sheets(file: File) -> _FileRead:
    sheets, remarks, tables = [], [], read_tables(file, LAYOUT)
    for table in tables:
        checkpoint()
        data, places = without_remarks(table)
        if len(data.frame):
            sheets.append(grade_rows(data))
        remarks += places
    if not sheets:
        raise FileError(
            say(f"{file.name} has headings but no grades.", f"{file.name} 只有表头，没有成绩。")
        )
    return _FileRead(sheets, remarks, tables[0].notes)


def _book(files: list[_FileRead], *, is_demo: bool) -> Book:
    sheets = [sheet for each in files for sheet in each.sheets]
    listings, notes = listings_of(sheets)
    notes += [note for each in files for note in each.notes]
    if places := listed([place for each in files for place in each.remarks], most=5):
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


# From the courses and names that were asked for to those in the grade files.

GradesCall = Call[GradesClient]


def find_courses(call: GradesCall, book: Book, asked: object) -> list[str]:
    """Those that the files lack are kept, with a note."""
    known = set(book.courses)
    keys = list(dict.fromkeys(own_key(key, known) for key in items_of(asked)))
    if missing := [key for key in keys if key not in known]:
        note = say(
            f"The grade files have no {listed(missing)}. That does not prove that it never ran: "
            "classes of under 10 students are not in them.",
            f"成绩文件中没有 {listed(missing)}。这不代表从未开课：不足 10 人的班级不在其中。",
        )
        call.warn(note + similar_courses(missing[0], book.courses))
    return keys


def listings_of_courses(call: GradesCall, book: Book, asked: object) -> Mask:
    if asked is None:
        return np.ones(len(book.listings), dtype=bool)
    return np.array(book.listings["course"].isin(find_courses(call, book, asked)))


def listings_of_subjects(call: GradesCall, book: Book, asked: object) -> Mask:
    if asked is None:
        return np.ones(len(book.listings), dtype=bool)
    subjects = [subject_of(course) for course in book.courses]
    known = sorted(set(subjects))
    wanted = [each if each in known else usual_subject(each) for each in items_of(asked)]
    if missing := [each for each in wanted if each not in known]:
        names = listed(missing)
        note = say(f"The grade files have no subject {names}.", f"成绩文件中没有 {names} 学科。")
        call.warn(note + _or_did_you_mean(missing[0], known))
    return np.isin(subjects, wanted)[book.listings["course"].cat.codes.to_numpy()]


def find_instructors(call: GradesCall, book: Book, asked: object, among: Mask) -> list[str]:
    """Part of a name will do if only one instructor of those listings has it."""
    names = book.listings["instructor"][among].dropna().unique()
    found = []
    for name in items_of(asked):
        candidates = sorted(fitting(name, names))
        if len(candidates) > 1:
            raise AmbiguousNameError(
                say(
                    f"{name} could be: {listed(candidates)}.",
                    f"{name} 可能是：{listed(candidates)}。",
                ),
                candidates=candidates,
            )
        if not candidates:
            call.warn(_not_found(name, names))
        found += candidates
    return found


def _not_found(name: str, names: Iterable[str]) -> str:
    note = say(
        f"The grade files have no such class taught by {name}.",
        f"成绩文件中没有 {name} 任教的相应班级。",
    )
    return note + _or_did_you_mean(name, names)


def _or_did_you_mean(name: str, names: Iterable[str]) -> str:
    close = listed(closest(name, names, most=3, likeness=80))
    return say(f" Did you mean {close}?", f"你是不是想找 {close}？") if close else ""

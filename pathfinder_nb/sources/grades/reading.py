"""Reads a registrar's grade file as sections, each with its count of every mark."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow.compute as pc

from ...core.codes import compact
from ...core.errors import FileError
from ...core.grades import POINTS, WITHDRAWAL
from ...core.language import say
from ...core.messages import listed
from ...core.names import full_name, name_key
from ...core.tables import Layout, Table
from ...core.terms import term_of

# The marks in the registrar's files, and what each is worth.

BLANK, UNKNOWN = "blank", "unknown"
OUTSIDE_THE_GPA = ("P", "NP", "S", "U", "I", "IP", "NG", "Y", "H", "NC", "RW", "RD", "W")
MARKS = (*POINTS, *OUTSIDE_THE_GPA, BLANK, UNKNOWN)
"""The order of every array of counts. The letters come first."""

LETTERS = slice(len(POINTS))
LETTER_POINTS = np.array(list(POINTS.values()))

UNCONFIRMED_SUFFIXES = "&#"
_SUFFIXES = "*^" + UNCONFIRMED_SUFFIXES
_DASHES = str.maketrans("−–‐", "---", " ")


def plain_code(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).upper().translate(_DASHES)


def mark_of(code: str) -> str:
    """A code such as `P*` or `D+^`, without its suffix. `WP4` and its like are `W`."""
    if not code:
        return BLANK
    bare = code.rstrip(_SUFFIXES)
    if WITHDRAWAL.fullmatch(bare):
        return "W"
    return bare if bare in MARKS else UNKNOWN


def count_column(mark: str) -> str:
    return "grade_" + mark.lower().replace("+", "_plus").replace("-", "_minus")


# A grade file's rows as numbers. Each distinct cell is read once, however often it occurs.

T = TypeVar("T")
Integers = npt.NDArray[np.intp]

LAYOUT = Layout(
    {
        "term": ("TERM", "term code", "TERM_DESC", "quarter", "学期"),
        "section": ("CRN", "section"),
        "subject": ("SUBJ", "subject code"),
        "number": ("CRSE", "course number", "course no", "course code", "course id", "course"),
        "last_name": ("ILNAME", "instructor last name"),
        "first_name": ("IFNAME", "instructor first name"),
        "instructor": ("instructor name", "professor"),
        "grade": ("GRADE",),
        "count": ("CNTOFGRADE", "count of grade", "grade count"),
        "units": ("UNITS",),
    },
    required=(
        *("term", "section", "number", "grade", "count"),
        *(("last_name", "instructor"), ("first_name", "instructor")),
    ),
)

_MOST_STUDENTS = 100_000
_COURSE = re.compile("([A-Z]+)0*([0-9]+[A-Z0-9]*)")
_FOR_NOBODY = re.compile(
    "staff|faculty|instructors?|professor|lecturer|teacher|department|unknown|unassigned|unnamed|"
    "announced|determined|arranged|assigned|confirmed|decided|available|applicable|listed|pending|"
    "vacant|various|none|null|name|tb[adc]|待定|未定|未知|教师"
)
_FILLER = re.compile(r"the|to|be|not|no|yet|of|record|member|[a-z]|\d+")


@dataclass(frozen=True)
class Coded(Generic[T]):
    """A column as its distinct values, and for each row the place of its value among them."""

    values: list[T]
    places: Integers

    def first_row(self, value: T) -> int:
        return int(np.argmax(self.places == self.values.index(value)))


@dataclass(frozen=True)
class GradeRows:
    """One sheet's."""

    table: Table
    term: Coded[int]
    section: Coded[str]
    course: Coded[str]
    instructor: Coded[str]
    """Empty where the file names nobody."""
    code: Coded[str]
    count: Coded[int]
    units: Coded[str]

    def place(self, row: int) -> str:
        return self.table.place(self.table.row_numbers[row])


def grade_rows(table: Table) -> GradeRows:
    has_both_names = {"first_name", "last_name"} <= table.headings.keys()
    name_columns = ("first_name", "last_name") if has_both_names else ("instructor",)
    return GradeRows(
        table,
        term=_read(table, ("term",), lambda cell: term_of(cell).code),
        section=_read(table, ("section",), _section),
        course=_read(table, ("subject", "number"), _course),
        instructor=_read(table, name_columns, _instructor),
        code=_read(table, ("grade",), plain_code),
        count=_read(table, ("count",), _count),
        units=_read(table, ("units",), str),
    )


def without_remarks(table: Table) -> tuple[Table, list[str]]:
    """Leaves out totals and footnotes, and gives their places. They have no course and no grade."""
    is_data = pc.or_(table.cells["number"].is_valid(), table.cells["grade"].is_valid())
    kept = is_data.to_numpy()
    if kept.all():
        return table, []
    return table.only(kept), [table.place(number) for number in table.row_numbers[~kept]]


def _read(table: Table, names: tuple[str, ...], read: Callable[..., T]) -> Coded[T]:
    """`read` gets a cell of each column, empty if the file lacks it, and may raise ValueError."""
    places, distinct = _distinct(table, names)
    values: dict[T, int] = {}
    new_places = []
    for place, cells in enumerate(distinct):
        try:
            new_places.append(values.setdefault(read(*cells), len(values)))
        except ValueError as error:
            where = table.place(table.row_numbers[np.argmax(places == place)])
            heading = ", ".join(table.headings[name] for name in names if name in table.headings)
            raise FileError(f"{where}, {heading}: {error}") from None
    return Coded(list(values), np.array(new_places, dtype=np.intp)[places])


def _distinct(table: Table, names: tuple[str, ...]) -> tuple[Integers, list[tuple[str, ...]]]:
    """The distinct combinations of cells in these columns, and which of them each row has."""
    places, cells = _encoded(table, names[0])
    combinations: list[tuple[str, ...]] = list(zip(cells))
    for name in names[1:]:
        own_places, own = _encoded(table, name)
        places, pairs = pd.factorize(places * len(own) + own_places)
        combinations = [(*combinations[p // len(own)], own[p % len(own)]) for p in pairs.tolist()]
    return places, combinations


def _encoded(table: Table, name: str) -> tuple[Integers, list[str]]:
    if name not in table.headings:
        return np.zeros(len(table.cells), dtype=np.intp), [""]
    chunks = table.cells[name].dictionary_encode(null_encoding="encode")
    column = chunks.combine_chunks()
    cells = column.dictionary.fill_null("").to_numpy(zero_copy_only=False).tolist()
    return column.indices.to_numpy().astype(np.intp), cells


def _section(cell: str) -> str:
    if not cell:
        raise ValueError(say("it is empty.", "此处为空。"))
    return cell if cell.isdecimal() and cell[0] != "0" else _compact(cell).lstrip("0")


def _compact(cell: str) -> str:
    return cell.upper() if cell.isalnum() else compact(re.sub(r"[.,]0+$", "", cell))


def _course(subject: str, number: str) -> str:
    """The number's cell may hold the subject too."""
    code = _compact(number)
    if code[:1].isdecimal():
        if not subject:
            raise ValueError(
                say(
                    f"course {number[:20]} has no subject, which belongs in a column named SUBJ.",
                    f"课程 {number[:20]} 缺少学科，学科应写在名为 SUBJ 的列中。",
                )
            )
        code = _compact(subject) + code
    found = _COURSE.fullmatch(code)
    if found is None:
        shown = repr(f"{subject} {number}".strip()[:30])
        raise ValueError(say(f"{shown} is not a course.", f"{shown} 不是课程代码。"))
    return found[1] + found[2]


def _instructor(*cells: str) -> str:
    name = full_name(*cells)
    return "" if _is_nobody(name) else name


def _is_nobody(name: str) -> bool:
    """Such as "To be Announced", in any order of words. Ann Staff and An To are people."""
    words = [word for word in name_key(name).split() if not _FILLER.fullmatch(word)]
    if words:
        return all(map(_FOR_NOBODY.fullmatch, words))
    return all(len(word) == 1 for word in name_key(name).split())  # N/A, T.B.A. or a dash


def _count(cell: str) -> int:
    found = re.fullmatch(r"(\d{1,6}|\d{1,3},\d{3})(?:[.,]00?)?", cell)
    if found is None or (count := int(found[1].replace(",", ""))) > _MOST_STUDENTS:
        raise ValueError(
            say(
                f"{cell[:20]!r} is not a count of students, which is whole and never negative.",
                f"{cell[:20]!r} 不是学生人数，人数须是非负整数。",
            )
        )
    return count


# From rows to sections: each with its course, term, instructors and count of every mark.


@dataclass(frozen=True)
class Listings:
    """A listing is a section under one instructor's name. A co-taught section has two or more.

    Each array has an item a listing.
    """

    term: Integers
    """The registrar's code."""
    section: Integers
    """Equal for the listings of one section, and for no others."""
    course: Coded[str]
    instructor: Coded[str]
    file: Coded[str]
    counts: npt.NDArray[np.int32]
    """A column for each of `MARKS`."""


def listings_of(sheets: Sequence[GradeRows]) -> tuple[Listings, list[str]]:
    """With notes on what was odd. A section that several sheets have is taken from the last."""
    firsts, counts, repeats = zip(*map(_listings_in, sheets), strict=True)

    def joined(column: Callable[[GradeRows], Coded[T]]) -> Coded[T]:
        return _joined([column(sheet) for sheet in sheets], firsts)

    term, course = joined(lambda sheet: sheet.term), joined(lambda sheet: sheet.course)
    section = _numbered(term, course, joined(lambda sheet: sheet.section))
    instructor = _one_spelling_each(joined(lambda sheet: sheet.instructor))
    sheet_of = np.repeat(np.arange(len(sheets)), [len(rows) for rows in firsts])
    last_sheet = np.zeros(len(section), dtype=np.intp)
    np.maximum.at(last_sheet, section, sheet_of)
    kept = sheet_of == last_sheet[section]

    names = [sheet.table.file_name for sheet in sheets]
    listings = Listings(
        term=np.array(term.values)[term.places[kept]],
        section=section[kept],
        course=Coded(course.values, course.places[kept]),
        instructor=Coded(instructor.values, instructor.places[kept]),
        file=Coded(names, sheet_of[kept]),
        counts=np.concatenate(counts)[kept],
    )
    twice = sorted({*sheet_of[~kept].tolist(), *np.flatnonzero(repeats).tolist()})
    notes = [_counted_once([names[sheet] for sheet in twice]), *_notes_on_codes(sheets)]
    return listings, [note for note in notes if note]


def first_of_each(groups: Integers) -> Integers:
    """The first position of each group, for groups numbered from 0."""
    first = np.full(groups.max(initial=-1) + 1, len(groups))
    np.minimum.at(first, groups, np.arange(len(groups)))
    return first


def _listings_in(sheet: GradeRows) -> tuple[Integers, npt.NDArray[np.int32], bool]:
    """The first row of each listing, its counts, and whether any row was there twice."""
    listing = _numbered(sheet.term, sheet.course, sheet.section, sheet.instructor)
    first = first_of_each(listing)
    students = np.array(sheet.count.values, dtype=np.intp)[sheet.count.places]
    is_repeat = np.zeros(len(listing), dtype=bool)
    # Without its units, a row may rightly look like another of the same section.
    if "units" in sheet.table.headings:
        whole_row = (Coded(first.tolist(), listing), sheet.code, sheet.units, sheet.count)
        is_repeat = pd.Index(_combined(*whole_row)).duplicated()
    marks = np.array([MARKS.index(mark_of(code)) for code in sheet.code.values], dtype=np.intp)
    cells = listing * len(MARKS) + marks[sheet.code.places]
    counts = np.bincount(cells, np.where(is_repeat, 0, students), len(first) * len(MARKS))
    return first, counts.astype(np.int32).reshape(-1, len(MARKS)), bool(is_repeat.any())


def _combined(*columns: Coded[Any]) -> Integers:
    combined = columns[0].places
    for column in columns[1:]:
        if int(combined.max(initial=0)) * len(column.values) > 2**62:
            combined = pd.factorize(combined)[0]
        combined = combined * len(column.values) + column.places
    return combined


def _numbered(*columns: Coded[Any]) -> Integers:
    """Equal numbers, from 0, for the rows that agree in every column."""
    return pd.factorize(_combined(*columns))[0]


def _joined(columns: Sequence[Coded[T]], rows: Sequence[Integers]) -> Coded[T]:
    values: dict[T, int] = {}
    parts = []
    for column, wanted in zip(columns, rows, strict=True):
        new_places = [values.setdefault(value, len(values)) for value in column.values]
        parts.append(np.array(new_places, dtype=np.intp)[column.places[wanted]])
    return Coded(list(values), np.concatenate(parts))


def _one_spelling_each(names: Coded[str]) -> Coded[str]:
    """One file may write José where another writes Jose."""
    persons = pd.factorize(np.array([name_key(name) for name in names.values], dtype=object))[0]
    return Coded([names.values[first] for first in first_of_each(persons)], persons[names.places])


def _counted_once(names: list[str]) -> str:
    files = listed(list(dict.fromkeys(names)), most=5)
    note = say(
        f"Sections in {files} were given twice. Each is counted once, as it was given last.",
        f"{files} 中有重复给出的班级。每个班级只按最后给出的数据计算一次。",
    )
    return note if names else ""


def _notes_on_codes(sheets: Sequence[GradeRows]) -> list[str]:
    unknown: dict[str, str] = {}
    suffixes: set[str] = set()
    for sheet in sheets:
        for code in sheet.code.values:
            if mark_of(code) != UNKNOWN:
                suffixes.update(set(code) & set(UNCONFIRMED_SUFFIXES))
            elif code not in unknown:
                unknown[code] = f"{code[:20]} ({sheet.place(sheet.code.first_row(code))})"
    notes = []
    if codes := listed(list(unknown.values())):
        notes.append(
            say(
                f"Unknown grades, each with its first row: {codes}. They count as students, "
                "under grade_unknown, and not in any GPA.",
                f"无法识别的成绩（附首次出现的行）：{codes}。它们计入学生人数和 grade_unknown，"
                "但不计入绩点。",
            )
        )
    if shown := " ".join(sorted(suffixes)):
        notes.append(
            say(
                f"Some grades end in a sign whose meaning is not confirmed ({shown}). "
                "The letter before it is counted.",
                f"部分成绩带有含义未经确认的后缀（{shown}），已按后缀前的字母计算。",
            )
        )
    return notes

"""From rows to sections: each with its course, term, instructors and count of every mark."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import numpy.typing as npt
import pandas as pd

from ....core.text._language import say
from ....core.text._messages import listed
from ....core.text._names import name_key
from .._marks import MARKS, UNCONFIRMED_SUFFIXES, UNKNOWN, mark_of
from ._rows import Coded, GradeRows, Integers

T = TypeVar("T")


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

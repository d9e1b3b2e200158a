"""A grade file's rows as numbers. Each distinct cell is read once, however often it occurs."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow.compute as pc

from ....core._errors import FileError
from ....core.tables._reading import Layout, Table
from ....core.text._codes import compact
from ....core.text._language import say
from ....core.text._names import full_name
from ....core.text._terms import term_of
from .._marks import plain_code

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
_NOBODY = frozenset(["staff", "the staff", ". the staff", "tba", "tbd", "n/a"])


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
    return "" if name.lower() in _NOBODY else name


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

"""Finds a table in a file by its headings, and gives its columns our names."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .._errors import FileError
from ..frames._columns import Kind
from ..text._language import say
from ..text._messages import listed
from ._opening import LARGEST_FILE, File, unpacked
from ._sheets import Separated, Sheet, sheets


@dataclass(frozen=True)
class Layout:
    """The table that a reader expects."""

    headings: Mapping[str, Sequence[str]]
    """Our name for each column, and its spellings, the preferred first. Our name is one too.

    Letter case, width, spaces and punctuation do not count.
    """
    required: Sequence[str | tuple[str, ...]]
    """Our names. Of those in a tuple, one is enough."""
    keep_others: bool = False
    """Keep the other columns too, under their own headings."""
    most_rows: int = 2_000_000
    largest: int = LARGEST_FILE


@dataclass(frozen=True, eq=False)
class Table:
    """Trimmed text, in which an empty cell is missing. Blank rows are left out."""

    file_name: str
    sheet: str
    cells: pa.Table
    """The columns that the file has, under our names."""
    row_numbers: npt.NDArray[np.int64]
    """As a spreadsheet shows them."""
    headings: Mapping[str, str]
    """The file's own heading for each of those columns."""
    ignored: tuple[str, ...]
    """The headings of the columns that were left out."""

    @functools.cached_property
    def frame(self) -> pd.DataFrame:
        """The cells, indexed by row number."""
        text = pd.api.types.pandas_dtype(Kind.TEXT.dtype)
        frame: pd.DataFrame = self.cells.to_pandas(types_mapper=lambda _: text, use_threads=False)
        return frame.set_axis(pd.Index(self.row_numbers, name="row"))

    def only(self, rows: npt.NDArray[np.bool_]) -> Table:
        return replace(self, cells=self.cells.filter(rows), row_numbers=self.row_numbers[rows])

    def place(self, row_number: int) -> str:
        """For a message: "grades.xlsx, sheet Fall, row 7"."""
        if self.sheet:
            return say(
                f"{self.file_name}, sheet {self.sheet}, row {row_number}",
                f"{self.file_name} 工作表 {self.sheet} 第 {row_number} 行",
            )
        return say(f"{self.file_name}, row {row_number}", f"{self.file_name} 第 {row_number} 行")


@dataclass(frozen=True)
class _Header:
    sheet: Sheet
    row: int
    cells: list[str]
    places: dict[str, int]
    missing: list[str]

    @property
    def fit(self) -> tuple[int, int, int]:
        return -len(self.missing), len(self.places), len(self.cells) if self.places else 0


def read_tables(file: File, layout: Layout) -> list[Table]:
    """A table for each sheet that has the required headings: at least one, or a FileError.

    This takes CPU time, so on the background loop call it through `in_thread`.
    """
    data = unpacked(file, layout.largest)
    headers = []
    for sheet in sheets(file.name, data, layout.largest):
        if header := _header(sheet, layout):
            headers.append(header)
            if isinstance(sheet, Separated) and not header.missing and len(header.places) > 1:
                break  # this is the separator
    if not headers:
        raise FileError(say(f"{file.name} is empty.", f"{file.name} 是空的。"))
    best = max(headers, key=lambda header: header.fit)
    if best.missing:
        raise _lacks_columns(file.name, best, layout)
    if isinstance(best.sheet, Separated):
        return [_table(file.name, best, layout)]
    for header in headers:
        # Most of the headings make it a sheet of data, which must not be passed over silently.
        if header.missing and len(header.places) > max(2, len(best.places) / 2):
            raise _lacks_columns(file.name, header, layout)
    return [_table(file.name, header, layout) for header in headers if not header.missing]


@functools.lru_cache(maxsize=4096)
def _spelling(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


def _header(sheet: Sheet, layout: Layout) -> _Header | None:
    """The first row that has the required headings, else the one that comes nearest."""
    candidates = []
    for row, cells in enumerate(sheet.top()):
        if not any(cell.strip() for cell in cells):
            continue
        places = _places(cells, layout)
        choices = ((need,) if isinstance(need, str) else need for need in layout.required)
        missing = [names[0] for names in choices if places.keys().isdisjoint(names)]
        candidates.append(_Header(sheet, row, cells, places, missing))
        if not missing and len(places) > 1:
            break
    return max(candidates, key=lambda header: header.fit, default=None)


def _places(cells: list[str], layout: Layout) -> dict[str, int]:
    spelled = {_spelling(cell[:80]): place for place, cell in reversed(list(enumerate(cells)))}
    places = {}
    for name, spellings in layout.headings.items():
        for spelling in (*spellings, name):
            if _spelling(spelling) in spelled:
                places[name] = spelled.pop(_spelling(spelling))
                break
    return places


def _table(file_name: str, header: _Header, layout: Layout) -> Table:
    places, ignored = dict(header.places), []
    for place, cell in enumerate(header.cells):
        heading = cell.strip()
        if not heading or place in header.places.values():
            continue
        if layout.keep_others and heading not in places:
            places[heading] = place
        else:
            ignored.append(heading)
    headings = {name: header.cells[place].strip() for name, place in places.items()}
    columns = [_trimmed(each) for each in header.sheet.columns(header.row, list(places.values()))]
    if len(columns[0]) > layout.most_rows:
        raise FileError(
            say(
                f"{file_name} has more than {layout.most_rows:,} rows, which is too many to read.",
                f"{file_name} 超过 {layout.most_rows:,} 行，太多，无法读取。",
            )
        )
    cells = pa.table(columns, names=list(places))
    kept = np.flatnonzero(_holds_data(columns, list(headings.values())))
    if len(kept) < len(cells):
        cells = cells.take(kept)
    first = header.sheet.first_number + header.row + 1
    return Table(file_name, header.sheet.name, cells, kept + first, headings, tuple(ignored))


def _trimmed(cells: pa.Array) -> pa.Array:
    trimmed = pc.utf8_trim_whitespace(cells)
    is_empty = pc.equal(pc.binary_length(trimmed), 0)
    return pc.if_else(is_empty, None, trimmed) if is_empty.true_count else trimmed


def _holds_data(columns: list[pa.Array], headings: list[str]) -> npt.NDArray[np.bool_]:
    """Not a blank row, nor the headings again, as in files that were joined."""
    filled = functools.reduce(pc.or_, (column.is_valid() for column in columns))
    pairs = zip(columns[:3], headings, strict=False)
    repeats = functools.reduce(pc.and_, (pc.equal(column, heading) for column, heading in pairs))
    return np.asarray(pc.and_not(filled, repeats.fill_null(False)), dtype=bool)


def _lacks_columns(file_name: str, header: _Header, layout: Layout) -> FileError:
    wanted = listed([next(iter(layout.headings[name]), name) for name in header.missing])
    present = listed([cell.strip()[:30] for cell in header.cells if cell.strip()], most=20)
    name = f"{file_name} ({header.sheet.name})" if header.sheet.name else file_name
    row = max(1, header.sheet.first_number + header.row)
    return FileError(
        say(
            f"{name} has no column for {wanted}. The headings in row {row} are: {present}.",
            f"{name} 缺少以下列：{wanted}。第 {row} 行的表头是：{present}。",
        )
    )

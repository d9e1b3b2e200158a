"""Reading a user's table: its cells as text, its heading row, and its columns by our names."""

from __future__ import annotations

import csv
import functools
import io
import itertools
import json
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .columns import Kind
from .errors import FileError
from .files import LARGEST_FILE, File, damaged, too_large, unpacked
from .language import say
from .messages import listed

# A file's cells as text, before anything is known of its headings.

TOP_ROWS = 50
"""How far down the headings may be."""

_MOST_CELLS = 30_000_000
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# What Excel saves, in English and in Chinese. The last two have no mark by which to know them.
_GUESSED = {"gb18030": "GBK", "cp1252": "Windows-1252"}
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", *_GUESSED)

SEPARATORS = ",;\t|"


@dataclass
class Grid:
    """Rows that are in memory already: a workbook's sheet, or JSON records under their keys."""

    name: str
    rows: list[list[Any]]
    first_number: int = 1
    """What a person calls the first row."""
    guessed_encoding: str | None = None

    def numbered_rows(self) -> Iterator[tuple[int, list[str]]]:
        return enumerate(([*map(cell_text, row)] for row in self.rows), self.first_number)

    def top(self) -> list[list[str]]:
        return [[cell_text(cell) for cell in row] for row in self.rows[:TOP_ROWS]]

    def columns(self, header: int, places: Sequence[int]) -> list[pa.Array]:
        """The cells under the row `header`, in the columns at `places`."""
        body = self.rows[header + 1 :]
        return [_text_array([row[place] for row in body]) for place in places]


@dataclass
class Separated:
    """Text in UTF-8, as it reads with one separator."""

    file_name: str
    data: bytes
    separator: str
    guessed_encoding: str | None
    name: str = ""
    first_number: int = 1

    def numbered_rows(self) -> Iterator[tuple[int, list[str]]]:
        number = 0
        try:
            for number, row in enumerate(self._rows(self._lines(), strict=True), 1):
                yield number, row
        except csv.Error:
            raise self._stray_quote(number + 1) from None

    def top(self) -> list[list[str]]:
        try:
            return list(itertools.islice(self._rows(self._lines(), strict=False), TOP_ROWS))
        except csv.Error:
            return []

    def columns(self, header: int, places: Sequence[int]) -> list[pa.Array]:
        lines = self._lines()
        *above, headings = itertools.islice(self._rows(lines, strict=False), header + 1)
        # Arrow is many times as fast, but reads only rows of one length with tidy quotes.
        if not above and self.data.count(b'"') % 2 == 0 and not self._spaces_before_quotes():
            try:
                return self._regular_columns(len(headings), places)
            except pa.ArrowInvalid:
                pass
        return self._irregular_columns(header, len(headings), places)

    def _spaces_before_quotes(self) -> bool:
        return f'{self.separator} "'.encode() in self.data[:10_000]

    def _regular_columns(self, width: int, places: Sequence[int]) -> list[pa.Array]:
        names = [str(place) for place in range(width)]
        table = pyarrow.csv.read_csv(
            pa.BufferReader(self.data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**24),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()),
                include_columns=[names[place] for place in places],
                check_utf8=False,
            ),
        )
        return [column.chunk(0)[1:] for column in table.combine_chunks().columns]

    def _irregular_columns(self, header: int, width: int, places: Sequence[int]) -> list[pa.Array]:
        lines = self._lines()
        number = len(list(itertools.islice(self._rows(lines, strict=False), header + 1)))
        columns: list[list[str]] = [[] for _ in places]
        try:
            for row in self._rows(lines, strict=True):
                number += 1
                if "".join(row[width:]).strip():
                    raise self._too_many_cells(number)
                for column, place in zip(columns, places, strict=True):
                    column.append(row[place] if place < len(row) else "")
        except csv.Error:
            raise self._stray_quote(number + 1) from None
        return [pa.array(column, pa.large_string()) for column in columns]

    def _stray_quote(self, number: int) -> FileError:
        return FileError(
            say(
                f"{self.file_name}, row {number}: a quotation mark is out of place.",
                f"{self.file_name} 第 {number} 行：引号的位置不对。",
            )
        )

    def _too_many_cells(self, number: int) -> FileError:
        return FileError(
            say(
                f"{self.file_name}, row {number}: it has more cells than there are headings. "
                f"A value that holds {self.separator!r} needs quotation marks around it.",
                f"{self.file_name} 第 {number} 行：单元格比表头多。"
                f"含有 {self.separator!r} 的值需要加上引号。",
            )
        )

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8", newline="")

    def _rows(self, lines: Iterator[str], *, strict: bool) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)


Sheet = Grid | Separated


def sheets(name: str, data: bytes, largest: int) -> Iterator[Sheet]:
    """A workbook's visible sheets. Separated text gives a sheet for each possible separator."""
    if is_workbook(data):
        yield from _workbook(name, data, largest)
        return
    data, guessed = in_utf8(name, data)
    if re.match(rb'\s*+(\[\s*+)?\{\s*+"', data):
        yield replace(_records(name, data.decode()), guessed_encoding=guessed)
        return
    for separator in SEPARATORS:
        yield Separated(name, data, separator, guessed)


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOK_MARKS)


class Utf8(NamedTuple):
    data: bytes
    guessed_encoding: str | None
    """What the file was taken to be in, if that could only be guessed."""


def in_utf8(name: str, data: bytes) -> Utf8:
    if data.isascii() and b"\0" not in data:
        return Utf8(data, None)
    import chardet  # late, since most files never need it

    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=_ENCODINGS, compat_names=False
    )
    encoding = found["encoding"]
    try:
        if encoding is None or "\0" in (text := data.decode(encoding)):
            raise damaged(name)
    except UnicodeError:
        raise damaged(name) from None
    return Utf8(text.encode(), _GUESSED.get(encoding))


def encoding_notes(name: str, guessed_encoding: str | None) -> list[str]:
    """A short file fits several encodings, so its reader is told which was taken."""
    if guessed_encoding is None:
        return []
    return [
        say(
            f"{name} is not in UTF-8, and was read as {guessed_encoding}. If any letters look "
            "wrong, save it again as CSV UTF-8, or as xlsx.",
            f"{name} 不是 UTF-8 编码，已按 {guessed_encoding} 读取。如有乱码，请另存为 "
            "CSV UTF-8 或 xlsx。",
        )
    ]


def cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None or cell != cell:  # NaN
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, list):
        return "; ".join(map(cell_text, cell))
    return str(cell)


def _text_array(cells: list[Any]) -> pa.Array:
    try:
        array = pa.array(cells, from_pandas=True)
        # Arrow would write a long number, such as a student's id, with an exponent.
        is_short = array.type == pa.float64() and not np.any(np.abs(np.asarray(array)) >= 1e10)
        if is_short or array.type == pa.string():
            return array.cast(pa.large_string()).fill_null("")
    except (pa.ArrowException, UnicodeError, OverflowError):
        pass
    return pa.array([cell_text(cell).encode(errors="replace") for cell in cells], pa.large_string())


def _records(name: str, text: str) -> Grid:
    records: list[Any] = []
    try:
        if text.lstrip().startswith("["):
            records = json.loads(text)
        else:
            for line in text.split("\n"):
                records.append(json.loads(line) if line.strip() else {})
    except (ValueError, RecursionError) as error:
        raise _not_a_record(name, len(records) + getattr(error, "lineno", 1)) from None
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise _not_a_record(name, number)
    keys = list(dict.fromkeys(itertools.chain.from_iterable(records)))
    _check_size(name, len(records), len(keys))
    return Grid("", [keys, *([record.get(key) for key in keys] for record in records)], 0)


def _not_a_record(name: str, line: int) -> FileError:
    return FileError(
        say(
            f"{name}, line {line}: it is not a JSON object.",
            f"{name} 第 {line} 行：不是 JSON 对象。",
        )
    )


def _workbook(name: str, data: bytes, largest: int) -> Iterator[Grid]:
    import python_calamine as calamine

    try:
        if data.startswith(b"PK"):
            _check_archive(name, zipfile.ZipFile(io.BytesIO(data)), largest)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata:
            if sheet.visible == calamine.SheetVisibleEnum.Visible:
                cells = book.get_sheet_by_name(sheet.name)
                yield Grid(sheet.name, _filled_down(cells), 1 + (cells.start or (0, 0))[0])
    except FileError:
        raise
    except Exception:  # the zip and XML readers each have errors of their own
        raise damaged(name) from None


def _filled_down(sheet: Any) -> list[list[Any]]:
    """A cell that is merged over several rows holds its value in each of them."""
    rows: list[list[Any]] = sheet.to_python()
    top, left = sheet.start or (0, 0)
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return rows


def _check_archive(name: str, archive: zipfile.ZipFile, largest: int) -> None:
    """calamine keeps every cell up to the farthest, so one stray cell can cost gigabytes."""
    if sum(part.file_size for part in archive.infolist()) > largest:
        raise too_large(name, largest)
    for part in archive.namelist():
        start = archive.open(part).read(2000)
        if corner := re.search(rb'<dimension ref="\w+:([A-Z]{1,3})([0-9]{1,7})"', start):
            letters = enumerate(reversed(corner[1]))
            width = sum((letter - ord("A") + 1) * 26**place for place, letter in letters)
            _check_size(name, int(corner[2]), width)


def _check_size(name: str, height: int, width: int) -> None:
    if height * width > _MOST_CELLS:
        raise FileError(
            say(
                f"{name} spans {height:,} rows and {width:,} columns, which is over "
                f"{_MOST_CELLS:,} cells. Delete the rows and columns that are not in use.",
                f"{name} 有 {height:,} 行、{width:,} 列，超过 {_MOST_CELLS:,} 个单元格。"
                "请删除没有用到的行和列。",
            )
        )


# Finds a table in a file by its headings, and gives its columns our names.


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
    notes: tuple[str, ...]
    """What the user must be told of how the file was read."""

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
def bare_heading(heading: str) -> str:
    """Without letter case, width, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


def _header(sheet: Sheet, layout: Layout) -> _Header | None:
    """The first row that has the required headings, else the one that comes nearest."""
    candidates = []
    for row, cells in enumerate(sheet.top()):
        if not any(cell.strip() for cell in cells):
            continue
        places = places_of(cells, layout.headings)
        choices = ((need,) if isinstance(need, str) else need for need in layout.required)
        missing = [names[0] for names in choices if places.keys().isdisjoint(names)]
        candidates.append(_Header(sheet, row, cells, places, missing))
        if not missing and len(places) > 1:
            break
    return max(candidates, key=lambda header: header.fit, default=None)


def places_of(cells: Sequence[str], headings: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Where each of a layout's `headings` stands in a row, if it does."""
    spelled = {bare_heading(cell[:80]): place for place, cell in reversed(list(enumerate(cells)))}
    places = {}
    for name, spellings in headings.items():
        for spelling in (*spellings, name):
            if bare_heading(spelling) in spelled:
                places[name] = spelled.pop(bare_heading(spelling))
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
    notes = tuple(encoding_notes(file_name, header.sheet.guessed_encoding))
    return Table(file_name, header.sheet.name, cells, kept + first, headings, tuple(ignored), notes)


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

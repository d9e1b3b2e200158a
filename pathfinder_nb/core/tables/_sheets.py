"""A file's cells as text, before anything is known of its headings."""

from __future__ import annotations

import csv
import io
import itertools
import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.csv

from .._errors import FileError
from ..text._language import say
from ._opening import damaged, too_large

TOP_ROWS = 50
"""How far down the headings may be."""

_MOST_CELLS = 30_000_000
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass
class Grid:
    """Rows that are in memory already: a workbook's sheet, or JSON records under their keys."""

    name: str
    rows: list[list[Any]]
    first_number: int = 1
    """What a person calls the first row."""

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
    name: str = ""
    first_number: int = 1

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
            raise FileError(
                say(
                    f"{self.file_name}, row {number + 1}: a quotation mark is out of place.",
                    f"{self.file_name} 第 {number + 1} 行：引号的位置不对。",
                )
            ) from None
        return [pa.array(column, pa.large_string()) for column in columns]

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
    if data.startswith(_WORKBOOK_MARKS):
        yield from _workbook(name, data, largest)
        return
    data = _in_utf8(name, data)
    if re.match(rb'\s*(\[\s*)?\{\s*"', data):
        yield _records(name, data.decode())
        return
    for separator in ",;\t|":
        yield Separated(name, data, separator)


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


def _in_utf8(name: str, data: bytes) -> bytes:
    if data.isascii() and b"\0" not in data:
        return data
    encodings = ["utf_8", "utf_16", "gb18030", "cp1252"]
    decoded = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=1).best()
    if decoded is None:
        raise damaged(name)
    return str(decoded).encode()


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

"""A spreadsheet's cells as text, whether it was saved as xlsx or as CSV."""

from __future__ import annotations

import contextlib
import csv
import io
import zipfile
from collections.abc import Iterator
from typing import Any

import charset_normalizer

from ..core._errors import GlossaryError

Rows = Iterator[list[str]]

_LARGEST_UNPACKED = 200 * 2**20
_MOST_COLUMNS = 100


def sheets(data: bytes) -> Iterator[tuple[str, Rows]]:
    """Each sheet with its name. Text gives one nameless sheet for each possible separator."""
    if data.startswith(b"PK"):
        yield from _workbook(data)
        return
    decoded = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "gb18030"]
    ).best()
    if decoded is None:
        raise GlossaryError("It is neither xlsx nor text. Save it as xlsx, or as CSV in UTF-8.")
    for separator in ",;\t|":
        yield "", _separated(str(decoded), separator)


def _separated(text: str, separator: str) -> Rows:
    rows_read = 0
    try:
        for row in csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
        ):
            rows_read += 1
            yield row
    except csv.Error:
        raise BadQuotes(f"Row {rows_read + 1} has a quotation mark that is out of place.") from None


class BadQuotes(GlossaryError):
    """Above the header, it only means that the separator is another."""


def _workbook(data: bytes) -> Iterator[tuple[str, Rows]]:
    import openpyxl

    with _as_glossary_error():
        unpacked = sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > _LARGEST_UNPACKED:
            raise GlossaryError(f"It unpacks to over {_LARGEST_UNPACKED // 2**20} MiB.")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _cells(sheet)


def _cells(sheet: Any) -> Rows:
    with _as_glossary_error():
        sheet.reset_dimensions()  # some programs write a wrong size
        for row in sheet.iter_rows(values_only=True):
            yield ["" if value is None else str(value) for value in row[:_MOST_COLUMNS]]


@contextlib.contextmanager
def _as_glossary_error() -> Iterator[None]:
    try:
        yield
    except GlossaryError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise GlossaryError("It is damaged, or not an xlsx workbook.") from None

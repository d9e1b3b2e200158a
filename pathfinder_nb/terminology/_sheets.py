"""A spreadsheet's cells as text, whether it was saved as xlsx or as CSV."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator

import charset_normalizer

from ..core._errors import GlossaryError
from ..core.tables import _sheets as tables
from ..core.tables._opening import damaged
from ..core.text._language import say

Rows = Iterator[list[str]]

_LARGEST_UNPACKED = 200 * 2**20
# The first bytes of punctuation and of everyday characters, in each of the two encodings.
_EVERYDAY_IN_GB = {*range(0xA1, 0xA4), *range(0xB0, 0xD8)}
_EVERYDAY_IN_BIG5 = set(range(0xA1, 0xC7))


def sheets(data: bytes) -> Iterator[tuple[str, Rows]]:
    """Each sheet with its name. Text gives one nameless sheet for each possible separator."""
    if data.startswith(b"PK"):
        yield from _workbook(data)
        return
    encodings = ["utf_8", "utf_16", "gb18030"]
    decoded = charset_normalizer.from_bytes(data, cp_isolation=encodings).best()
    if decoded is None or (decoded.encoding == "gb18030" and not _is_surely_gb(str(decoded))):
        raise GlossaryError(
            say(
                "Its characters cannot be read for certain. In Excel, choose Save As and then "
                "CSV UTF-8, or xlsx.",
                "无法确定它的文字编码。请在 Excel 中选择“另存为”，再选 CSV UTF-8 或 xlsx。",
            )
        )
    for separator in ",;\t|":
        yield "", _separated(str(decoded), separator)


def _is_surely_gb(text: str) -> bool:
    """Big5 decodes as GB18030 too, into other characters, and must not be taken for it."""
    codes = [character.encode("gb18030") for character in text if not character.isascii()]
    in_gb = sum(code[0] in _EVERYDAY_IN_GB and code[1] > 0xA0 for code in codes)
    in_big5 = sum(code[0] in _EVERYDAY_IN_BIG5 for code in codes)
    return in_gb > max(in_big5, 0.8 * len(codes))


def _separated(text: str, separator: str) -> Rows:
    rows_read = 0
    try:
        for row in csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
        ):
            rows_read += 1
            yield row
    except csv.Error:
        raise BadQuotes(
            say(
                f"Row {rows_read + 1} has a quotation mark that is out of place.",
                f"第 {rows_read + 1} 行的引号位置不对。",
            )
        ) from None


class BadQuotes(GlossaryError):
    """Above the header, it only means that the separator is another."""


def _workbook(data: bytes) -> Iterator[tuple[str, Rows]]:
    name = say("The file", "该文件")
    for sheet in tables.sheets(name, data, _LARGEST_UNPACKED):
        if not isinstance(sheet, tables.Grid):
            raise damaged(name)
        rows = [*([] for _ in range(1, sheet.first_number)), *sheet.rows]
        yield sheet.name, (list(map(tables.cell_text, row)) for row in rows)

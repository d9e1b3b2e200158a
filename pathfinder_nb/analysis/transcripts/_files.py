"""A record's file as lines of text."""

from __future__ import annotations

import charset_normalizer

from ...core._errors import FileError
from ...core.tables._opening import File, damaged
from ...core.tables._sheets import Grid, cell_text, sheets
from ...core.text._language import say

LARGEST_FILE = 5 * 2**20

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def pages_of(file: File) -> list[str]:
    """A text for each sheet, with tabs between its cells."""
    if file.data.startswith(b"%PDF"):
        raise FileError(
            say(
                f"{file.name} is a PDF. Open it, copy its text, and paste that instead.",
                f"{file.name} 是 PDF 文件。请打开它，复制其中的文字后粘贴。",
            )
        )
    if file.data.startswith(_WORKBOOK_MARKS):
        found = sheets(file.name, file.data, 10 * LARGEST_FILE)
        return [text_of(sheet.rows) for sheet in found if isinstance(sheet, Grid)]
    encodings = ["utf_8", "utf_16", "gb18030", "cp1252"]
    text = charset_normalizer.from_bytes(file.data, cp_isolation=encodings, threshold=1).best()
    if text is None or "\0" in str(text):
        raise damaged(file.name)
    return [str(text)]


def text_of(rows: list[list[object]]) -> str:
    return "\n".join("\t".join(" ".join(cell_text(cell).split()) for cell in row) for row in rows)

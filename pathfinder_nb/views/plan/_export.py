"""A plan as one page to print, or as a workbook."""

from __future__ import annotations

import io
import math

import pandas as pd

from ...analysis.planning._schemas import PLAN
from ...core.text._language import Language
from .._sheets import append_row
from ._layout import ROW
from ._static import Picture
from ._words import words_in

# In CSS pixels: what both Letter and A4 leave when turned sideways, and what each part takes.
_PAGE_WIDTH, _PAGE_HEIGHT = 975, 700
_COLUMN_WIDTH, _HEADINGS, _LINE, _LETTER = 176, 250, 22, 7.5
_WIDEST_CELL = 60


def page(frame: pd.DataFrame, language: Language) -> bytes:
    picture = Picture.of(frame, language)
    return picture.html("page", zoom=_zoom_to_fit(picture)).strip().encode(errors="replace")


def _zoom_to_fit(picture: Picture) -> float:
    """CSS cannot shrink a page to its content, so the content's height is estimated."""
    texts = [*picture.summary, " ".join(picture.changes), *picture.warnings]
    texts += [*picture.assumptions, *picture.notes]
    rules = [line for row in picture.rows for line in (row["rule"] or " ").splitlines()]

    def lines(text: str, width: float) -> int:
        # By bytes, since a Chinese character is wider than a letter.
        return math.ceil(len(text.encode(errors="replace")) * _LETTER / width)

    def fits(zoom: float) -> bool:
        width = _PAGE_WIDTH / zoom
        count = sum(lines(text, width) for text in texts)
        count += sum(lines(rule, width * 0.55) for rule in rules)
        height = _HEADINGS + picture.depth * ROW + count * _LINE
        return height * zoom <= _PAGE_HEIGHT and len(picture.columns) * _COLUMN_WIDTH <= width

    return next((percent / 100 for percent in range(100, 10, -1) if fits(percent / 100)), 0.1)


def workbook(frame: pd.DataFrame, language: Language) -> bytes:
    import openpyxl
    from openpyxl.utils import get_column_letter

    picture, words = Picture.of(frame, language), words_in(language)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet(words["plan"])
    sheet.freeze_panes = "C2"
    labels = {column.name: column.label.say(language) for column in PLAN.columns if column.label}
    headings = [labels.get(name, name) for name in frame.columns]
    for number, (name, heading) in enumerate(zip(frame.columns, headings, strict=True), 1):
        longest = max(len(str(value)) for value in [heading, *frame[name].dropna()])
        sheet.column_dimensions[get_column_letter(number)].width = min(longest + 3, _WIDEST_CELL)
    for row in [headings, *frame.itertuples(index=False)]:
        append_row(sheet, row)
    notes = book.create_sheet(words["notes"])
    for line in [*picture.summary, *picture.changes, *picture.warnings, *picture.notes]:
        append_row(notes, [line])
    book.save(file := io.BytesIO())
    return file.getvalue()


FORMATS = {"html": page, "xlsx": workbook}

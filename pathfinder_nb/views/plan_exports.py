"""A plan as one page to print, or as a workbook."""

from __future__ import annotations

import math

import pandas as pd

from ..core.language import Language
from ..planning.columns import PLAN
from .documents import Document, Markup, Sheet, as_page, as_workbook
from .plan_layout import ROW
from .plan_picture import Picture
from .plan_words import words_in

# In CSS pixels: what both Letter and A4 leave when turned sideways, and what each part takes.
_PAGE_WIDTH, _PAGE_HEIGHT = 975, 700
_COLUMN_WIDTH, _HEADINGS, _LINE, _LETTER = 176, 266, 22, 7.5
_WIDEST_CELL = 60
_ZOOM_OF_A_DEGREE = 0.7


def page(frame: pd.DataFrame, language: Language) -> bytes:
    picture = Picture.of(frame, language)
    # A whole degree would be too small to read on one sheet.
    zoom = _ZOOM_OF_A_DEGREE if picture.is_by_year else _zoom_to_fit(picture)
    style = picture.html("page_style", zoom=zoom)
    blocks = [Markup(picture.html("printed"))]
    return as_page(Document(words_in(language)["plan"], language, blocks, style))


def _zoom_to_fit(picture: Picture) -> float:
    """CSS cannot shrink a page to its content, so the content's height is estimated."""
    texts = [*picture.summary, " ".join(picture.changes), *picture.warnings]
    texts += [*(line for _, line in picture.findings), *picture.assumptions, *picture.notes]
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
    picture, words = Picture.of(frame, language), words_in(language)
    labels = {column.name: column.label.say(language) for column in PLAN.columns if column.label}
    headings = [labels.get(name, name) for name in frame.columns]
    widths = [
        min(max(len(str(value)) for value in [heading, *frame[name].dropna()]) + 3, _WIDEST_CELL)
        for name, heading in zip(frame.columns, headings, strict=True)
    ]
    rows = Sheet(words["plan"], [headings, *frame.itertuples(index=False)], "C2", widths)
    notes = [*picture.summary, *picture.changes, *picture.warnings, *picture.notes]
    return as_workbook([rows, Sheet(words["notes"], ([line] for line in notes))])


FORMATS = {"html": page, "xlsx": workbook}

"""Evidence as an xlsx workbook in which text stays text."""

from __future__ import annotations

import contextlib
import io
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ...core.text._language import Phrase
from ...views._sheets import append_row
from ._caveats import caveats_in
from ._shapes import Report
from ._words import EVIDENCE

Row = Sequence[object]

_IN_UTC = Phrase("Times are in UTC.", "时间均为 UTC。")


def workbook(report: Report, small_print: Sequence[str]) -> bytes:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    try:
        for title, rows in _sheets(report, small_print):
            sheet = book.create_sheet(title)
            sheet.freeze_panes = "B2" if len(book.worksheets) > 1 else None
            for row in rows:
                append_row(sheet, row)
            sheet.close()  # each open one holds a file
        book.save(file := io.BytesIO())
    except BaseException:
        _discard_scratch_files(book)
        raise
    return file.getvalue()


def _sheets(report: Report, small_print: Sequence[str]) -> Iterator[tuple[str, Iterable[Row]]]:
    said = [text for turn in report.exchanges for text in (turn.answer.text, *turn.notices)]
    said += [passage.text for entry in report.sections["doubts"] for passage in entry.passages]
    warnings = caveats_in(said)
    about: list[Row] = [[line] for line in (*small_print, _IN_UTC.say(report.language), *warnings)]
    for source in report.sources:
        about.append([source.id, source.title, source.about, *source.notes])
        about += [[fact.citation, fact.text] for fact in source.facts]
    yield EVIDENCE.say(report.language), about
    for source in (each for each in report.sources if len(each.frame.columns)):
        rows = ([f"{source.id}.{number}", *values] for number, *values in source.frame.itertuples())
        yield source.id, itertools.chain([["citation", *source.frame.columns]], rows)


def _discard_scratch_files(book: Any) -> None:
    """openpyxl keeps each sheet in a temporary file, which would stay until the kernel ends."""
    for writer in filter(None, (sheet._writer for sheet in book.worksheets)):
        with contextlib.suppress(OSError, ValueError):
            writer.cleanup()

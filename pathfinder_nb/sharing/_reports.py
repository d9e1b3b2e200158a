"""Writes a consultation as one HTML page, as Markdown, or as a workbook of its evidence."""

from __future__ import annotations

import zipfile
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from ..consultation.record._log import Log
from ..core._errors import InvalidArgumentError
from ..core._files import save_file, writing
from ..core.text._language import say, speaking
from ..views._labels import label
from ._omissions import Omissions
from .reports._choices import Choices
from .reports._contents import Builder
from .reports._markdown import markdown
from .reports._page import page
from .reports._words import INDEPENDENT, MADE_WITH, TITLE
from .reports._workbook import workbook

_WRITERS = {".html": page, ".htm": page, ".md": markdown, ".xlsx": workbook}
_OPENING_BYTES = 8_192


def export(
    log: Log,
    path: Path,
    *,
    keep_forum: bool = False,
    keep_personal: bool = False,
    put_back: int | Iterable[int] = (),
) -> Omissions:
    suffix = path.suffix.lower()
    if suffix not in _WRITERS:
        raise InvalidArgumentError(
            say(
                "Name a file that ends in .html, .md or .xlsx.",
                "文件名须以 .html、.md 或 .xlsx 结尾。",
            )
        )
    choices = Choices.of(
        log.state.turn, keep_forum=keep_forum, keep_personal=keep_personal, put_back=put_back
    )
    builder = Builder(log, choices, draws=suffix != ".xlsx")
    with speaking(builder.language):
        report = builder.report()
    omissions = Omissions(
        path,
        forum=None if keep_forum else _count(choices, "forum"),
        personal=None if keep_personal else _count(choices, "personal"),
        secrets=builder.secrets.count,
        put_back=() if keep_personal else tuple(sorted(choices.put_back)),
    )
    small_print = [
        MADE_WITH.say(report.language, day=f"{datetime.now(UTC):%Y-%m-%d}"),
        INDEPENDENT.say(report.language),
        omissions.summary(report.language),
    ]
    if report.is_demo:
        small_print.insert(0, label("demo", report.language))
    with writing(path):  # a workbook is put together in temporary files
        data = _WRITERS[suffix](report, small_print)
    omissions.kept = save_file(path, data, suffix=suffix, may_replace=_is_our_report)
    return omissions


def _count(choices: Choices, kind: str) -> int:
    return sum(kind in each.holds for each in choices.left_out)


def _is_our_report(path: Path) -> bool:
    """By words that every report has had near its start, in every release."""
    if path.suffix.lower() == ".xlsx":
        return any(map(_first_sheet(path).count, _made_with()))
    with path.open("rb") as file:
        opening = file.read(_OPENING_BYTES).decode(errors="replace")
    if path.suffix.lower() == ".md":
        is_titled = opening.startswith(tuple(f"# {title}\n" for title in TITLE))
        return is_titled and any(mark in opening for mark in _made_with())
    return ".pf-cite {" in opening and any(f"<title>{title}</title>" in opening for title in TITLE)


def _made_with() -> list[str]:
    return [words.partition("{")[0] for words in MADE_WITH]


def _first_sheet(path: Path) -> str:
    import openpyxl

    try:
        with path.open("rb") as file:
            book = openpyxl.load_workbook(file, read_only=True)
            rows = book.worksheets[0].iter_rows(max_row=3, max_col=1, values_only=True)
            return str(list(rows))
    except (zipfile.BadZipFile, LookupError, ValueError, TypeError, SyntaxError, OSError):
        return ""

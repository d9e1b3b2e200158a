"""Reads terms from a spreadsheet as an office keeps it, and says what it passed over."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..core._errors import GlossaryError
from ..core.text._folding import folded
from ..core.text._language import say
from ..core.text._messages import listed
from ._headings import fields_of
from ._row import BadRow, term_of
from ._sheets import BadQuotes, Rows, sheets
from ._term import Term, unknown_statuses

LARGEST_FILE = 8 * 2**20
MOST_TERMS = 50_000

_HEADER_WITHIN = 50
_MOST_ROWS = 2**20
_MOST_LISTED = 30
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\u200b\ufeff]")

_NumberedRows = Iterator[tuple[int, list[str]]]


def read_terms(data: bytes, chosen: Mapping[str, str]) -> tuple[list[Term], list[str]]:
    """The terms, and notes on what was not used. `chosen` names the heading of some fields."""
    reader = _Reader(chosen)
    for name, rows in sheets(data):
        # Text gives one nameless sheet for each separator, and only one of them is right.
        if reader.read_sheet(name, rows) and not name:
            break
    terms = [_merged(terms) for terms in reader.same_wording.values()]
    if not terms:
        raise GlossaryError(reader.why_no_terms())
    return terms, list(reader.notes(terms))


class _Reader:
    def __init__(self, chosen: Mapping[str, str]) -> None:
        self._chosen = chosen
        self.same_wording: defaultdict[tuple[str, str], list[Term]] = defaultdict(list)
        self._ignored_columns: list[str] = []
        self._skipped_rows: list[str] = []
        self._unread_sheets: dict[str, list[str]] = {}
        """The likeliest headings of each."""

    def read_sheet(self, name: str, rows: Rows) -> bool:
        numbered = enumerate(map(_cleaned, itertools.islice(rows, _MOST_ROWS)), 1)
        header = self._header(name, numbered)
        if header is None:
            return False
        self._unread_sheets.pop(name, None)
        fields = fields_of(header, self._chosen)
        self._ignored_columns += [h for h, f in zip(header, fields, strict=True) if h and not f]
        for number, row in numbered:
            try:
                self._read_row(row, header, fields)
            except BadRow as fault:
                self._skipped_rows.append(_place(name, number) + str(fault))
        return True

    def _header(self, name: str, rows: _NumberedRows) -> list[str] | None:
        with contextlib.suppress(BadQuotes):
            for number, row in itertools.islice(rows, _HEADER_WITHIN):
                fields = fields_of(row[:200], self._chosen)
                if fields.count("en") == fields.count("zh") == 1:
                    return row[: max(place for place, cell in enumerate(row[:200], 1) if cell)]
                filled = [cell[:30] for cell in row if cell]
                if "en" in fields and "zh" in fields:
                    fault = say("has two columns for one language. ", "同一种语言有两列。")
                    raise GlossaryError(_place(name, number) + fault + _say_which(filled))
                if len(filled) > len(self._unread_sheets.get(name, ())):
                    self._unread_sheets[name] = filled
        return None

    def _read_row(self, row: list[str], header: list[str], fields: list[str | None]) -> None:
        cells: defaultdict[str, list[str]] = defaultdict(list)
        for field, cell in zip(fields, row, strict=False):
            if field and cell:
                cells[field].append(cell)
        if not cells or row[: len(header)] == header:
            return
        if any(row[len(header) :]):
            raise BadRow(
                say(
                    "has more cells than the header. Put a cell with a comma in quotes",
                    "的单元格比表头多。含逗号的内容请加引号",
                )
            )
        term = term_of({field: "\n".join(texts) for field, texts in cells.items()})
        self.same_wording[folded(term.en), folded(term.zh)].append(term)
        if len(self.same_wording) > MOST_TERMS:
            raise GlossaryError(
                say(f"It has over {MOST_TERMS:,} terms.", f"术语超过了 {MOST_TERMS:,} 条。")
            )

    def why_no_terms(self) -> str:
        if self._skipped_rows:
            return listed(self._skipped_rows, 3) + say(".", "。")
        headings = max(self._unread_sheets.values(), key=len, default=[])
        cause = say(
            "It has no terms under a header row with the columns en and zh.",
            "它没有含 en 和 zh 两列的表头，或表头下没有术语。",
        )
        return f"{cause} {_say_which(headings)}" if headings else cause

    def notes(self, terms: Sequence[Term]) -> Iterator[str]:
        if names := listed(self._ignored_columns):
            yield say(
                f"These columns of the glossary are not used: {names}.",
                f"术语表的这些列没有用到：{names}。",
            )
        for sheet, headings in self._unread_sheets.items():
            yield say(
                f"Sheet {sheet} was not read, as it has no en and zh columns. ",
                f"工作表 {sheet} 没有 en 和 zh 两列，未读取。",
            ) + _say_which(headings)
        if rows := listed(self._skipped_rows, _MOST_LISTED):
            yield say(f"These rows were skipped: {rows}.", f"已跳过这些行：{rows}。")
        unknown = [f"{each} ({term.en})" for term in terms for each in unknown_statuses(term)]
        if statuses := listed(unknown):
            yield say(
                f"These statuses are unknown, so their terms are not enforced: {statuses}. "
                "Write approved, draft or retired.",
                f"这些状态无法识别，相应术语不会强制执行：{statuses}。请写“已批准”“草案”或“已停用”。",
            )


def _cleaned(row: list[str]) -> list[str]:
    return [_INVISIBLE.sub("", cell).strip() for cell in row]


def _place(sheet: str, number: int) -> str:
    if sheet:
        return say(f"Sheet {sheet}, row {number} ", f"工作表 {sheet} 第 {number} 行")
    return say(f"Row {number} ", f"第 {number} 行")


def _say_which(headings: Sequence[str]) -> str:
    example = 'columns={"en": …, "zh": …}'
    return say(
        f"Its headings are: {listed(headings)}. "
        f"Say which is which with {example}, or --en and --zh.",
        f"它的表头是：{listed(headings)}。请用 {example} 或 --en 和 --zh 指明各列。",
    )


def _merged(terms: Sequence[Term]) -> Term:
    """Rows with the same English and Chinese, such as a name and its abbreviation, are one term."""
    fields: dict[str, Any] = {}
    for name in ("aliases", "forbidden", "rules"):
        fields[name] = tuple(dict.fromkeys(each for term in terms for each in getattr(term, name)))
    for name in ("status", "school", "level", "conditions"):
        fields[name] = "; ".join(filter(None, dict.fromkeys(getattr(t, name) for t in terms)))
    return Term(terms[0].en, terms[0].zh, **fields)

"""Reads a glossary from a spreadsheet as an office keeps it, and says what it passed over."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..core.codes import has_chinese
from ..core.errors import FileError, GlossaryError
from ..core.language import say
from ..core.messages import listed
from ..core.tables import TOP_ROWS, Separated, Sheet, bare_heading, encoding_notes, sheets
from ..core.text import folded
from .matching import Term, unknown_statuses, wordings

# Which field of a term a spreadsheet's heading names.

LANGUAGES = ("en", "zh")

_WORDS = {
    "en": "en eng english enus 英文 英语",
    "zh": "zh cn chinese zhcn simplified mandarin 中文 汉语 简体 中译",
    "aliases": "alias aliases abbr abbreviation abbreviations acronym acronyms synonym synonyms "
    "别名 别称 缩写 简称 同义词",
    "status": "status 状态",
    "school": "school schools institution 学校 院校",
    "level": "level levels 层次 层级 学段 级别",
    "conditions": "condition conditions usage 条件",
    "forbidden": "forbidden avoid donotuse banned prohibited 禁用 禁止 禁译 避免",
    "rules": "rule rules 规则",
}
_FILLERS = (
    "approved preferred official standard source target term terms name names wording word words "
    "text translation translations equivalent full and or of use to in "
    "名 名称 术语 译名 译文 译法 翻译 原文 词 词汇 词条 表述 对应 "
    "标准 规范 推荐 全称 和 及 适用 使用"
)
_FIELD_OF = {word: field for field, words in _WORDS.items() for word in words.split()}
_WORD = re.compile("|".join(sorted([*_FIELD_OF, *_FILLERS.split()], key=len, reverse=True)))

FIELDS = tuple(_WORDS)


def fields_of(headings: list[str], chosen: Mapping[str, str]) -> list[str | None]:
    """`chosen` is the heading that the user has named for a field, which then has no other."""
    named = {_plain(heading): field for field, heading in chosen.items()}
    guessed = (None if (field := _field(each)) in chosen else field for each in headings)
    return [named.get(_plain(each), field) for each, field in zip(headings, guessed, strict=True)]


def _field(heading: str) -> str | None:
    without_remark = re.sub(r"\(.*\)", "", folded(heading[:100]))
    return _named_by_every_word(_plain(heading)) or _named_by_every_word(_plain(without_remark))


def _named_by_every_word(plain: str) -> str | None:
    """So that "English notes" names nothing, and "English abbreviation" the aliases."""
    words = _WORD.findall(plain)
    fields = {_FIELD_OF[word] for word in words if word in _FIELD_OF}
    fields = fields - set(LANGUAGES) or fields
    return fields.pop() if "".join(words) == plain and len(fields) == 1 else None


def _plain(heading: str) -> str:
    return bare_heading(heading[:100])


# One row of an office's sheet, as the term that its author meant.

_LONGEST_WORDING = 200
_LONGEST_CELL = 2_000
_NOTHING = {
    "none",
    "n/a",
    "na",
    "nil",
    "tbd",
    "无",
    "暂无",
    "没有",
    "不适用",
    "待译",
    "待翻译",
    "待补充",
}


class BadRow(Exception):
    """Its text completes "Row 7 …"."""


def term_of(cells: Mapping[str, str]) -> Term:
    """From the row's text under each field."""
    for field, text in cells.items():
        if len(text) > (longest := _LONGEST_WORDING if field in LANGUAGES else _LONGEST_CELL):
            raise BadRow(
                say(
                    f"has over {longest:,} characters under {field}",
                    f"的 {field} 超过 {longest:,} 个字符",
                )
            )
    given = {field: text for field, text in cells.items() if not _is_nothing(text)}
    fields: dict[str, Any] = {field: " ".join(text.split()) for field, text in given.items()}
    _require_both_languages(fields, cells)
    en = fields["en"]
    for field in ("aliases", "forbidden"):
        fields[field] = tuple(dict.fromkeys(_listed_wordings(given.get(field, ""), en)))
    fields["zh"], *others = _between_slashes(fields["zh"], en)
    fields["aliases"] += tuple(others)
    fields["rules"] = tuple(dict.fromkeys(_pieces(r"[|\r\n]", given.get("rules", ""))))
    term = Term(**fields)
    if both := {*map(folded, wordings(term))} & {*map(folded, term.forbidden)}:
        word = repr(min(both))
        raise BadRow(say(f"both approves and forbids {word}", f"既认可又禁用 {word}"))
    return term


def _require_both_languages(fields: Mapping[str, str], cells: Mapping[str, str]) -> None:
    # A spreadsheet writes a formula's error as #N/A or #REF!.
    if fields.get("en", "#").startswith("#"):
        raise BadRow(say("has no English wording (en)", "没有英文（en）"))
    if has_chinese(fields.get("zh", "")):
        return
    typed = cells.get("zh", "")[:20]
    if "?" in typed or not (typed.isascii() or _is_nothing(typed)):
        raise BadRow(
            say(
                f"has {typed!r} for its Chinese wording. Save the file as CSV UTF-8, or as xlsx",
                f"的中文是 {typed!r}。请把文件另存为 CSV UTF-8 或 xlsx",
            )
        )
    raise BadRow(say("has no Chinese wording (zh)", "没有中文（zh）"))


def _is_nothing(text: str) -> bool:
    return folded(text).strip("() .。") in _NOTHING or not any(map(str.isalnum, text))


def _listed_wordings(text: str, en: str) -> Iterator[str]:
    for item in _pieces(r"[;；|，、\r\n]", text):
        # "units, credits" is a list, and "University of California, Davis" one name.
        parts = _pieces(",", item)
        is_list = all(" " not in part for part in parts) and "," not in en
        for part in parts if is_list else [item]:
            yield from _between_slashes(part, en)


def _between_slashes(text: str, en: str) -> list[str]:
    """单元/单位 is two words. P/NP is one, and so is whatever renders Pass/No Pass."""
    parts = _pieces("[/／]", text)
    is_list = " / " in text or all(map(has_chinese, parts))
    return parts if is_list and "/" not in en else [text]


def _pieces(separator: str, text: str) -> list[str]:
    return [" ".join(part.split()) for part in re.split(separator, text) if not _is_nothing(part)]


# The whole sheet.

LARGEST_FILE = 8 * 2**20
MOST_TERMS = 50_000

_LARGEST_UNPACKED = 200 * 2**20
# The first bytes of punctuation and of everyday characters, in each of the two encodings.
_EVERYDAY_IN_GB = {*range(0xA1, 0xA4), *range(0xB0, 0xD8)}
_EVERYDAY_IN_BIG5 = set(range(0xA1, 0xC7))
_MOST_ROWS = 2**20
_MOST_LISTED = 30
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\u200b\ufeff]")

_NumberedRows = Iterator[tuple[int, list[str]]]


def read_terms(data: bytes, chosen: Mapping[str, str]) -> tuple[list[Term], list[str]]:
    """The terms, and notes on what was not used. `chosen` names the heading of some fields."""
    reader, name, notes = _Reader(chosen), say("The file", "该文件"), []
    try:
        for sheet in sheets(name, data, _LARGEST_UNPACKED):
            _require_sure_characters(sheet)
            notes = encoding_notes(say("The glossary", "术语表"), sheet.guessed_encoding)
            # Text gives one nameless sheet for each separator, and only one of them is right.
            if reader.read_sheet(sheet) and not sheet.name:
                break
    except FileError as error:
        raise GlossaryError(str(error)) from None
    terms = [_merged(terms) for terms in reader.same_wording.values()]
    if not terms:
        raise GlossaryError(reader.why_no_terms())
    return terms, [*notes, *reader.notes(terms)]


def _require_sure_characters(sheet: Sheet) -> None:
    """A glossary's wording goes into every answer, so Big5 must not pass for GBK."""
    if not (isinstance(sheet, Separated) and sheet.guessed_encoding):
        return
    codes = [each.encode("gb18030") for each in sheet.data.decode() if not each.isascii()]
    in_gb = sum(code[0] in _EVERYDAY_IN_GB and code[1] > 0xA0 for code in codes)
    in_big5 = sum(code[0] in _EVERYDAY_IN_BIG5 for code in codes)
    if in_gb <= max(in_big5, 0.8 * len(codes)):
        raise GlossaryError(
            say(
                "Its characters cannot be read for certain. In Excel, choose Save As and then "
                "CSV UTF-8, or xlsx.",
                "无法确定它的文字编码。请在 Excel 中选择“另存为”，再选 CSV UTF-8 或 xlsx。",
            )
        )


class _Reader:
    def __init__(self, chosen: Mapping[str, str]) -> None:
        self._chosen = chosen
        self.same_wording: defaultdict[tuple[str, str], list[Term]] = defaultdict(list)
        self._ignored_columns: list[str] = []
        self._skipped_rows: list[str] = []
        self._unread_sheets: dict[str, list[str]] = {}
        """The likeliest headings of each."""

    def read_sheet(self, sheet: Sheet) -> bool:
        name, rows = sheet.name, itertools.islice(sheet.numbered_rows(), _MOST_ROWS)
        numbered = ((number, _cleaned(row)) for number, row in rows)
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
        # Above the header, a stray quotation mark only means that the separator is another.
        with contextlib.suppress(FileError):
            for number, row in itertools.islice(rows, TOP_ROWS):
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

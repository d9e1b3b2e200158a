"""Reads terms from a spreadsheet as an office keeps it."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ..core._errors import GlossaryError
from ..core.text._folding import folded
from ._sheets import BadQuotes, sheets
from ._term import Term, wordings

LARGEST_FILE = 8 * 2**20
MOST_TERMS = 50_000

_LONGEST_WORDING = 200
_LONGEST_CELL = 2_000
_HEADER_WITHIN = 50
_MOST_ROWS = 2**20
_HEADINGS = {
    "en": "(approved|preferred)?(en|english|enus)(term|name|wording)?|英[文语](名称?|术语|译名)?",
    "zh": "(approved|preferred)?(zh|cn|chinese|zhcn)(term|name|wording)?"
    "|(简体)?中文(名称?|术语|译名)?",
    "aliases": "(alias(es)?|abbr(eviations?)?|synonyms?|and|别名|别称|缩写|简称|同义词|和)+",
    "status": "status|状态",
    "school": "schools?|institution|(适用)?(学校|院校)",
    "level": "levels?|(适用)?(层次|层级|学段|级别)",
    "conditions": "conditions?(ofuse)?|usage|(使用|适用)?条件",
    "forbidden": "forbidden(translations?)?|avoid|donotuse|禁[用止](译法|译名|翻译)?|禁译",
    "rules": "rules?|规则",
}
_BETWEEN_WORDINGS = re.compile(r"[;；|,，、\r\n]")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\u200b\ufeff]")


def read_terms(data: bytes) -> tuple[list[Term], list[str]]:
    """The terms, and the headings that were not understood."""
    same: defaultdict[tuple[str, str], list[Term]] = defaultdict(list)
    ignored: list[str] = []
    for name, rows in sheets(data):
        numbered = enumerate(map(_cleaned, itertools.islice(rows, _MOST_ROWS)), 1)
        if not (header := _header(numbered)):
            continue
        ignored += [cell for cell in header if cell and not _field(cell)]
        for term in _terms(numbered, header, f"Sheet {name}, row" if name else "Row"):
            same[folded(term.en), folded(term.zh)].append(term)
            if len(same) > MOST_TERMS:
                raise GlossaryError(f"It has over {MOST_TERMS:,} terms.")
        if not name:
            break
    if not same:
        raise GlossaryError("It has no terms under a header row with the columns en and zh.")
    return [_merged(terms) for terms in same.values()], ignored


def _cleaned(row: list[str]) -> list[str]:
    return [_INVISIBLE.sub("", cell).strip() for cell in row]


def _field(heading: str) -> str | None:
    plain = re.sub(r"[\W_]", "", re.sub(r"\(.*\)", "", folded(heading[:100])))
    return next((name for name, forms in _HEADINGS.items() if re.fullmatch(forms, plain)), None)


def _header(rows: Iterator[tuple[int, list[str]]]) -> list[str] | None:
    with contextlib.suppress(BadQuotes):
        for number, row in itertools.islice(rows, _HEADER_WITHIN):
            fields = [_field(cell) for cell in row[:200]]
            if "en" in fields and "zh" in fields:
                if fields.count("en") + fields.count("zh") > 2:
                    raise GlossaryError(f"Row {number} has two columns for one language.")
                return row
    return None


def _terms(rows: Iterator[tuple[int, list[str]]], header: list[str], place: str) -> Iterator[Term]:
    fields = [_field(cell) for cell in header]
    width = max(position for position, cell in enumerate(header, 1) if cell)
    for number, row in rows:
        cells: defaultdict[str, list[str]] = defaultdict(list)
        for field, cell in zip(fields, row, strict=False):
            if field and cell:
                cells[field].append(cell)
        if not cells or row[:width] == header[:width]:
            continue
        try:
            if any(row[width:]):
                raise ValueError(
                    "has more cells than the header. Put a cell with a comma in quotes"
                )
            yield _term({field: "\n".join(texts) for field, texts in cells.items()})
        except ValueError as fault:
            raise GlossaryError(f"{place} {number} {fault}.") from None


def _term(cells: dict[str, str]) -> Term:
    fields: dict[str, Any] = {}
    for field, text in cells.items():
        if len(text) > (longest := _LONGEST_WORDING if field in ("en", "zh") else _LONGEST_CELL):
            raise ValueError(f"has over {longest:,} characters under {field}")
        fields[field] = " ".join(text.split())
        if field in ("aliases", "forbidden", "rules"):
            parts = re.split(r"[|\r\n]" if field == "rules" else _BETWEEN_WORDINGS, text)
            meant = (" ".join(part.split()) for part in parts if any(map(str.isalnum, part)))
            fields[field] = tuple(dict.fromkeys(meant))
    for field, language in (("en", "English"), ("zh", "Chinese")):
        if field not in fields:
            raise ValueError(f"has no {language} wording ({field})")
        if not any(map(str.isalnum, fields[field])) or fields[field].startswith("#"):
            hint = ". Save the file as UTF-8" * ("?" in fields[field])
            raise ValueError(f"has {fields[field][:20]!r} for its {language} wording{hint}")
    term = Term(**fields)
    if both := {*map(folded, wordings(term))} & {*map(folded, term.forbidden)}:
        raise ValueError(f"both approves and forbids {min(both)!r}")
    return term


def _merged(terms: Sequence[Term]) -> Term:
    """Rows with the same English and Chinese, such as a name and its abbreviation, are one term."""
    fields: dict[str, Any] = {}
    for name in ("aliases", "forbidden", "rules"):
        fields[name] = tuple(dict.fromkeys(each for term in terms for each in getattr(term, name)))
    for name in ("status", "school", "level", "conditions"):
        fields[name] = "; ".join(filter(None, dict.fromkeys(getattr(t, name) for t in terms)))
    return Term(terms[0].en, terms[0].zh, **fields)

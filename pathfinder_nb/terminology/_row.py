"""One row of an office's sheet, as the term that its author meant."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ..core.text._codes import has_chinese
from ..core.text._folding import folded
from ..core.text._language import say
from ._headings import LANGUAGES
from ._term import Term, wordings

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

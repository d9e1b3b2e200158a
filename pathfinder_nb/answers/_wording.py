"""Puts cells and rows into words, in the current language, as their columns declare."""

from __future__ import annotations

import html
import string
from collections.abc import Iterable
from numbers import Real
from typing import Any

import pandas as pd

from ..core.frames._columns import Column, Kind
from ..core.text._language import Phrase, current_language, say
from ..core.text._terms import parse_term
from ._results import Cell
from ._tables import Table

_LONGEST_TEXT = 4_000
_LONGEST_OPINION = 300
_MOST_PARTS = 8
_YES_OR_NO = {True: Phrase("yes", "是"), False: Phrase("no", "否")}


def cell_of(table: Table, row: int, name: str) -> Cell:
    column = table.columns.get(name)
    words = worded(table, row, name, _LONGEST_OPINION) if column else ""
    return Cell(table.id, row + 1, name, shown(table.value(row, name), column), words)


def shown(value: Any, column: Column | None) -> str:
    """The value as the frame has it, unrounded."""
    if value is None:
        return "missing"
    if not isinstance(value, pd.Timestamp):
        return str(value)
    if column and column.zone and value.tzinfo:
        value = value.tz_convert(column.zone)
    return f"{value:%Y-%m-%d}"


def bare(table: Table, row: int, name: str, longest: int = _LONGEST_TEXT) -> str | None:
    """The value as a person would write it, without its meaning."""
    column, value = table.columns[name], table.value(row, name)
    if value is None or not str(value).strip():
        return None
    if pd.api.types.is_bool(value):
        return _YES_OR_NO[bool(value)].say()
    if isinstance(value, Real):
        return _number(float(value), column.unit if table.schema or column.subject else None)
    text = " ".join(html.unescape(shown(value, column)).split())
    may_be_a_term = column.subject == "period" or column.measure in ("first", "last", "when")
    if may_be_a_term and column.kind is Kind.TEXT and (term := parse_term(text)):
        return term.say() if str(term) == text else text
    if column.unit == "units":
        return text.removesuffix(" units").removesuffix(" unit")
    if len(text) > longest:
        text = f"{text[:longest].rpartition(' ')[0] or text[:longest]} …"
    return f"“{text}”" if column.prose else text


def _number(value: float, unit: str | None) -> str:
    if unit in ("share", "percent"):
        return f"{value * 100 if unit == 'share' else value:.0f}%"
    if unit in ("of five", "grade points"):
        return f"{value:.2f}"
    if unit in ("year", "id"):
        return f"{value:.0f}"
    return f"{value:,.{2 if abs(value) >= 1 else 4}f}".rstrip("0").removesuffix(".")


def worded(table: Table, row: int, name: str, longest: int = _LONGEST_TEXT) -> str:
    """The value together with its meaning, as in "rated 4.75 of 5"."""
    column, value = table.columns[name], bare(table, row, name, longest)
    label = column.label.say() if column.label else name
    if value is None:
        phrase, value = column.missing, say("not given", "未提供")
    elif column.choices:
        phrase = column.choices.get(table.value(row, name), column.wording)
    else:
        phrase = column.wording
    if phrase and (words := _filled(phrase, table, row, value)) is not None:
        return words
    if column.subject and column.unit != "id" and table.value(row, name) is not None:
        return value
    return say(f"{label}: {value}", f"{label}：{value}")


def _filled(phrase: Phrase, table: Table, row: int, value: str = "") -> str | None:
    """None if the row lacks one of the values that the phrase has a place for."""
    values = {"value": value, "s": "" if value == "1" else "s"}
    for name in _places(phrase) - values.keys():
        if name not in table.columns or (other := bare(table, row, name)) is None:
            return None
        values[name] = other
    return phrase.say(**values)


def _places(phrase: Phrase) -> set[str]:
    template = phrase.zh if current_language() == "zh" else phrase.en
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def subject_words(table: Table, row: int) -> dict[str, str]:
    """Whom and what the row is about, by kind."""
    found = {}
    for kind, column in table.subjects.items():
        name = column.name
        if kind == "professor" and table.value(row, name) is None:
            name = table.professor_ids or name
        if kind != "period" and table.value(row, name) is not None:
            found[str(kind)] = worded(table, row, name)
    return found


def group_words(table: Table, row: int) -> str:
    """Which part of its subject's figures the row holds, such as one year's. Empty for all."""
    names = [name for name in table.groups if table.value(row, name) is not None]
    return say(", ", "，").join(filter(None, (worded(table, row, name) for name in names)))


def fact_line(table: Table, row: int, also: Iterable[str] = ()) -> str:
    """What the row says. `also` are columns that a sentence used, which it must not leave out."""
    declared = table.schema.fact or table.schema.shown if table.schema else ()
    parts = list(declared or [n for n, c in table.columns.items() if not c.subject][:_MOST_PARTS])
    if table.schema and not table.schema.fact and table.origin.privacy == "public":
        # The fact line of a public row is published, so it volunteers nothing that is private.
        private = {c.name for c in table.schema.columns if c.privacy in ("personal", "forum")}
        parts = [part for part in parts if part not in private]
    covered = {name for part in parts if isinstance(part, Phrase) for name in _places(part)}
    parts += [name for name in dict.fromkeys(also) if name not in covered and name not in parts]
    said = say("; ", "；").join(filter(None, (_part(table, row, part) for part in parts)))
    subjects = say(", ", "，").join(
        filter(None, [*subject_words(table, row).values(), group_words(table, row)])
    )
    return _marked(table, say(": ", "：").join(filter(None, [subjects, said])))


def _part(table: Table, row: int, part: str | Phrase) -> str | None:
    if isinstance(part, Phrase):
        return _filled(part, table, row)
    column = table.columns.get(part)
    if column is None or column in table.subjects.values() or part in table.groups:
        return None
    if part == table.professor_ids or (bare(table, row, part) is None and not column.missing):
        return None
    is_rule = table.origin.standing == "official" or column.measure in ("prerequisites", "rule")
    return worded(table, row, part, _LONGEST_TEXT if is_rule else _LONGEST_OPINION)


def row_count(table: Table) -> str:
    counted = table.schema.counted if table.schema else Phrase("{value} row{s}", "{value} 行")
    words = counted.say(value=f"{len(table):,}", s="" if len(table) == 1 else "s")
    return words if table.is_complete else say(f"at least {words}", f"至少 {words}")


def summary_line(table: Table) -> str:
    """The fact line of a frame as a whole."""
    if not len(table):
        return say("Nothing was found", "没有查到结果")
    return _marked(table, row_count(table))


def _marked(table: Table, line: str) -> str:
    return say(f"Your own data: {line}", f"你自己的数据：{line}") if table.is_users else line

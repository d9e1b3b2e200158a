"""What a reference becomes: a value with its unit, which fits any sentence."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..core.columns import IN_UNITS, Column, Noun
from ..core.language import Phrase, say
from .wording import LONGEST_TEXT, Table, bare, pattern, row_count, subject_words, worded

_OUT_OF_FIVE = Noun(Phrase("{value}/5", "{value}/5"), r"(?:/|(?:out )?of) ?(?:5|five)|stars?|满?分")
_PERCENT = Noun(Phrase("{value}%", "{value}%"), "%|per ?cent|percentage")
_NO_SCORES = ("sd", "change", "interval")
"""They are measured in points of the scale, but are no place on it."""

_LINK = r"(?:an?|the|and|or|but|with|from|in|of|for|by|on|at|to|so|is|are)\b"
_GAP = r"[ *_(（-]*"
_OF_ROWS = "(?:professor|instructor|teacher|review|comment|course|row|result)s?|people|class(?:es)?"
_SAYS_THE_SCALE = pattern(r"(?:/|of|满分|1 ?(?:-|–|to)) ?5\b|5[- ]point|5 ?分")


class Value(NamedTuple):
    words: str
    number: str = ""
    """Without the unit, if it has one."""
    unit: Noun | None = None

    def between(self, before: str, after: str, heading: str = "") -> str:
        """The unit is left out where the writer's own words, or a table's heading, give it."""
        if self.unit is None:
            return self.words
        unit = f"(?<![a-z])(?:{self.unit.words})(?![a-z])"
        follows = pattern(rf"{_GAP}(?:(?!{_LINK})[a-z-]+ ){{0,2}}{unit}").match(after)
        if self.unit is _PERCENT:
            return self.number if follows else self.words
        if self.unit is _OUT_OF_FIVE:
            return self.number if follows or _SAYS_THE_SCALE.search(heading) else self.words
        is_counted = re.match(rf"{_GAP}(?:[条个位名门份人次]|of (?:them|th[eo]se)\b)", after)
        is_labelled = pattern(rf"(?:{unit}(?: \w+)?\**(?:[:：]| is|数?[是为])|\bn ?=)[\s*]*$")
        is_said = is_labelled.search(before) or pattern(f"{unit}|^\\W*n\\W*$").search(heading)
        return self.number if follows or is_counted or is_said else self.words


def value_of(table: Table, row: int, name: str, longest: int = LONGEST_TEXT) -> Value:
    """Rows count from 0. What the value means is left to the fact line."""
    column, held = table.columns[name], table.value(row, name)
    if is_a_name(column) and column.subject:
        is_the_first = column is table.subjects[column.subject]
        named = subject_words(table, row).get(column.subject) if is_the_first else None
        if named or held is not None:
            return Value(named or worded(table, row, name))
    if (number := bare(table, row, name, longest)) is None:
        none_listed = say("none listed", "未列出")
        return Value(none_listed if column.missing else say("not given", "未提供"))
    if choice := (column.short or column.choices).get(held):
        words = choice.say() if column.short else worded(table, row, name)
        return Value(words or say("all years", "所有年份"))
    if table.schema is None or (unit := _unit_of(column)) is None:
        return Value(number)
    number = number.removesuffix("%")
    return Value(unit.after(number), number, unit)


def rows_of(table: Table) -> Value:
    """How many it has, as in "37 reviews"."""
    words = row_count(table)
    if table.schema is None:
        return Value(words)
    number = words[: words.index(digits := f"{len(table):,}")] + digits  # with any "at least"
    return Value(words, number, Noun(table.schema.counted, _OF_ROWS))


def is_a_name(column: Column) -> bool:
    """It says whom or what a row is about, and so claims nothing by itself."""
    return column.subject not in (None, "period") and column.unit != "id"


def _unit_of(column: Column) -> Noun | None:
    match column.unit:
        case "of five" | "stars" if column.measure not in _NO_SCORES:
            return _OUT_OF_FIVE
        case "share" | "percent":
            return _PERCENT
        case "units":
            return IN_UNITS
    return column.noun

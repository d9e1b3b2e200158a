"""Whether a figure agrees with a cell: its whole value, or something that its text says."""

from __future__ import annotations

import html
import math
import re
from numbers import Real
from typing import Any

import pandas as pd

from ..core.frames._days import day_in
from ._claims import Claim
from ._figures import Figure
from ._mentions import Directory
from ._reading import Reading, read
from ._text import FIGURE, clean, fold, pattern

_SLACK = 1e-9
_ROUGHLY = 0.05
_OMISSION = re.compile(r"…+|\.\s?\.\s?\.|\[[^\[\]]*\]")
_GOVERNS_WHAT_FOLLOWS = pattern(
    r"(?: or (?:better|higher|above))?(?: grade)?(?: is (?:needed|required))? (?:in|for|from)\b"
)


def agrees(claim: Claim, column: str, value: Any) -> bool:
    figure = claim.figure
    if pd.isna(value):
        return False
    if figure.kind == "date":
        day = day_in(column, value) if isinstance(value, pd.Timestamp) else value
        return _day_of(day)[: len(figure.day)] == figure.day
    if not isinstance(value, Real):
        return False
    number = float(value)
    if figure.kind == "percent" and not re.search("percent|pct|%", column.lower()):
        number *= 100
    if figure.number >= 0 and (column.endswith("delta") or column == "result"):
        number = abs(number)  # "fell by 0.4"
    return _rounds_to(number, figure)


def _rounds_to(number: float, figure: Figure) -> bool:
    stated = figure.number
    bounds = {
        "over": number > stated,
        "at_least": number >= stated,
        "under": number < stated,
        "at_most": number <= stated,
    }
    if bounds.get(figure.hedge):
        return True
    tolerance = 0.5 * 10.0**-figure.decimals
    if figure.hedge == "about" and not figure.decimals and stated % 5 == 0 and stated > 5:
        tolerance = max(2.5, _ROUGHLY * stated)
    elif (
        figure.kind == "number" and not figure.decimals and figure.hedge != "about" and stated <= 5
    ):
        tolerance = 0.05  # on a five-point scale, 4 does not stand for 4.4
    return math.isfinite(number) and abs(number - stated) <= tolerance + _SLACK


def _day_of(value: Any) -> tuple[int, ...]:
    if isinstance(value, Real):
        return (int(float(value)),) if math.isfinite(value) else ()
    time = pd.to_datetime(value, errors="coerce", utc=True)
    return () if pd.isna(time) else (time.year, time.month, time.day)


def text_says(claim: Claim, text: str, directory: Directory) -> bool:
    figure = claim.figure
    if figure.kind == "quotation":
        return _is_quoted_from(figure.words, text)
    cell = read(clean(text), directory, is_cell=True, quotations=False)
    if figure.kind == "grade":
        return _grade_agrees(claim, cell)
    return any(
        (other.kind, other.number) == (figure.kind, figure.number)
        and other.day[: len(figure.day)] == figure.day
        and (
            claim.measure in (None, measure)
            or (measure is None and claim.measure == ("gpa" if other.decimals else "rows"))
        )
        for other, measure in zip(cell.figures, cell.measures, strict=True)
    )


def _is_quoted_from(quotation: str, text: str) -> bool:
    """Word for word and in order. Case, punctuation and marked omissions are let pass."""
    source, position = _words(html.unescape(text)), 0
    parts = [
        words
        for part in _OMISSION.split(html.unescape(quotation))
        if (words := _words(part)).strip()
    ]
    for words in parts:
        position = source.find(words, position)
        if position < 0:
            return False
        position += len(words) - 1
    return bool(parts)


def _words(text: str) -> str:
    pieces = re.findall(
        r"[\u3400-\u9fff]|\d+(?:\.\d+)?|(?<!\w)[a-df][+-](?!\w)|[^\W\d_\u3400-\u9fff]+",
        fold(clean(text)),
    )
    return f" {' '.join(pieces)} "


def _grade_agrees(claim: Claim, cell: Reading) -> bool:
    """The grade is in the cell, and for each course that the claim gives it to."""
    grade = claim.figure.words
    if not any(other.words == grade for other in cell.figures):
        return False
    required: dict[str, set[str]] = {}
    for course, figure in _graded_courses(cell):
        required.setdefault(course, set()).add(figure.words)
    claimed = {
        course for course, figure in _graded_courses(claim.reading) if figure == claim.figure
    }
    if claimed & required.keys():
        return all(grade in required.get(course, {grade}) for course in claimed)
    return True


def _graded_courses(reading: Reading) -> list[tuple[str, Figure]]:
    """Pairs courses with grades, in both "C or better in X and Y" and "X and Y with a C"."""
    grades = [figure for figure in reading.figures if figure.kind == "grade"]
    pairs = []
    for mention in reading.of_topic("course"):
        before = next((g for g in reversed(grades) if g.end <= mention.start), None)
        after = next((g for g in grades if g.start >= mention.end), None)
        leads = before is not None and _leads(reading, before)
        follows = after is not None and not _leads(reading, after)
        gap = reading.masked[mention.end : after.start] if after else ""
        if follows and not re.search(r"[;；.]", gap) and (not leads or len(gap) < 12):
            grade = after
        else:
            grade = before if leads else None
        pairs += [(course, grade) for course in mention.values if grade]
    return pairs


def _leads(reading: Reading, grade: Figure) -> bool:
    rest = reading.masked[grade.end :].lstrip(FIGURE)
    return bool(
        _GOVERNS_WHAT_FOLLOWS.match(rest)
        or re.match(r"\s*[及或]?以上的?(?:成绩)?(?:通过|完成|修完)", rest)
    )

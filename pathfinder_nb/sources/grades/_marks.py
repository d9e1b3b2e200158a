"""The marks in the registrar's files, and what each is worth."""

from __future__ import annotations

import unicodedata

import numpy as np

POINTS = {
    "A+": 4.0, "A": 4.0, "A-": 3.7, "B+": 3.3, "B": 3.0, "B-": 2.7, "C+": 2.3,
    "C": 2.0, "C-": 1.7, "D+": 1.3, "D": 1.0, "D-": 0.7, "F": 0.0,
}  # fmt: skip
BLANK, UNKNOWN = "blank", "unknown"
OUTSIDE_THE_GPA = ("P", "NP", "S", "U", "I", "IP", "NG", "Y", "H", "NC", "RW", "RD")
MARKS = (*POINTS, *OUTSIDE_THE_GPA, BLANK, UNKNOWN)
"""The order of every array of counts. The letters come first."""

LETTERS = slice(len(POINTS))
LETTER_POINTS = np.array(list(POINTS.values()))

UNCONFIRMED_SUFFIXES = "&#"
_SUFFIXES = "*^" + UNCONFIRMED_SUFFIXES
_DASHES = str.maketrans("−–‐", "---", " ")


def plain_code(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).upper().translate(_DASHES)


def mark_of(code: str) -> str:
    """A code such as `P*` or `D+^`, without its suffix."""
    if not code:
        return BLANK
    bare = code.rstrip(_SUFFIXES)
    return bare if bare in MARKS else UNKNOWN


def count_column(mark: str) -> str:
    return "grade_" + mark.lower().replace("+", "_plus").replace("-", "_minus")

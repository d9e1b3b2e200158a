"""Keeps names and student ids out of the lines that a record lists as not understood."""

from __future__ import annotations

import re

from .transcript_lines import words_of

HIDDEN = "…"

_LONGEST_LINE = 300
_LABELLED = re.compile(
    r"\b(?:name|student|sid|id|ssn|dob|(?:date of )?birth(?: ?date)?|e-?mail|address|phone"
    r"|advis[eo]r|instructor|kerberos|login)\b ?(?:id|name|number|no\.?)?\s*[:#=\t]"
    r"|\b(?:student (?:id|name|number)|my name is|(?:transcript|record|prepared) (?:of|for))\b"
    r"|\bissued to\b|姓名|学号|我叫",
    re.IGNORECASE,
)
_ID = re.compile(r"[A-Za-z]?\d{7,}|\d{3}[- ]\d{2,3}[- ]\d{3,4}|\S{1,64}@\S+")
_CAPITALISED = r"(?:[A-ZÀ-Þ][^\W\d_]*(?:['-][^\W\d_]+)*\.?)(?![\w+-])"
_NAME = re.compile(rf"(?<!\w){_CAPITALISED}(?:,?\s+{_CAPITALISED})+|^[\u3400-\u9fff]{{2,4}}$")


def identifies(line: str) -> bool:
    return bool(_LABELLED.search(line) or _ID.search(line))


def names_in(line: str) -> set[str]:
    """Of a line that identifies someone, the words that may be the name."""
    rest = _ID.sub(" ", _LABELLED.sub(" ", line))
    return {word.text.lower() for word in words_of(rest) if word.kind == "word"}


def without_ids(line: str) -> str:
    return _ID.sub(" ", line)


def without_identity(line: str, names: set[str]) -> str:
    """Words in capitals may be a name, unless the line has a course or a grade for them to be."""
    if len(line) > _LONGEST_LINE:
        line = line[:_LONGEST_LINE].rpartition(" ")[0] + HIDDEN
    if label := _LABELLED.search(line):
        line = f"{line[: label.end()]} {HIDDEN}"
    line = _ID.sub(HIDDEN, line)
    line = re.sub(r"[^\W\d_]{3,}", lambda m: HIDDEN if m[0].lower() in names else m[0], line)
    words = words_of(line)
    is_a_row = any(word.kind in ("course", "exam", "units") for word in words) or any(
        word.kind == "grade" and len(word.text) > 1 for word in words
    )
    return line if is_a_row else _NAME.sub(HIDDEN, line)

"""Cuts a prerequisite's text into courses, grades, connectives, brackets and other words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...core._errors import InvalidArgumentError
from ...core.text._codes import course_key

DEEPEST_NESTING = 20

_GRADE = r"(?-i:[A-D][+-]?)"
_ENROLLED = r"concurrent(?:ly)? (?:enroll?(?:ment|ed)|registration)"
_KINDS = {
    "course": (
        r"(?<![\w.])(?P<subjects>(?!(?:and|or|in|of|to|for|the|top|age|any|all|gpa|on|at|a)\b)"
        r"(?:(?-i:[A-Z]{2,4})(?:/(?-i:[A-Z]{3}))*|[a-z]{3}(?= ?\d{3}| ?\d+[a-z]\b|\d)))"
        r" ?(?P<number>\d{1,3}(?:(?-i:[A-Z]{1,3})|[a-z]{1,2})?)(?!\w|\.\d)"
    ),
    # "MAT 21A, 21B", but not "MAT 21A or 8 units".
    "bare": r"\b(?:\d{1,3}(?-i:[A-Z]{1,3})\b|\d{2,3}(?= ?(?:[,;)]|\.(?!\d)|$| (?:or|and)\b(?! "
    "more))))",
    "grade_before": rf"(?:an? )?(?:grade of )?(?P<leading>{_GRADE}) or (?:better|higher|above) "
    "in\b",
    "grade_for_all": (
        rf"(?:each |all |both )?(?:passed )?with (?:an? )?(?:minimum )?(?:grade of )?(?:an? )?"
        rf"(?P<shared>{_GRADE})(?: grade)? or (?:better|higher|above)"
    ),
    "grade": rf"\b(?P<own>{_GRADE}) ?or (?:better|higher|above)",
    "allowed": (
        r"(?:can|may) be (?:taken )?concurrent(?:ly)?|taken previously or concurrently"
        rf"|(?:(?:prior )?completion(?: of)?|prior|previous) or {_ENROLLED}(?: in)?"
        r"|(?:past or concurrent|concurrent or (?:previous|prior)) enroll?ment in"
        rf"|or {_ENROLLED}(?! in)|or concurrent(?:ly)?(?= ?(?:[;.)]|$))"
    ),
    "together": (
        rf"{_ENROLLED}(?: in| required)?|(?:required|must be taken|taken) concurrently|concurrently"
    ),
    "filler": (
        r"(?:(?:prior|successful|satisfactory) )?completion of\b|must have (?:completed|taken)"
        r"|prerequisite(?:\(s\)|s)?:|(?:either|both|courses?)\b(?= \(? ?(?-i:[A-Z]{3}) ?\d)"
        r"|(?:is |are )?required(?= ?(?:[;.,)]|$))"
    ),
    "or": r"and/or\b|or\b",
    "and": r"and\b|&",
    "comma": r",",
    "slash": r"/",
    "stop": r";|(?<!\b[a-z])(?<!\bPh)\.(?= |\)|$)",
    "open": r"[(\[{]",
    "close": r"[)\]}]",
    "word": r"\w[\w'’-]*(?:[./](?![A-Z]{3} ?\d)\w+)*|\S",
}
_TOKEN = re.compile(
    "|".join(f"(?P<_{kind}>{rule})" for kind, rule in _KINDS.items()), re.IGNORECASE
)


@dataclass
class Token:
    kind: str
    start: int
    end: int
    values: tuple[str, ...] = ()
    """A course's keys, of which there are several if it is cross-listed; or a grade."""
    inner: list[Token] = field(default_factory=list)
    """What a `group` has between its brackets."""


def tokenize(text: str) -> list[Token]:
    """Brackets become groups. The catalog has stray ones, which are passed over."""
    levels: list[list[Token]] = [[]]
    opened: list[int] = []
    for token in _flat(text):
        if token.kind == "open":
            if len(opened) == DEEPEST_NESTING:
                raise InvalidArgumentError(f"Brackets may nest {DEEPEST_NESTING} deep at most.")
            opened.append(token.start)
            levels.append([])
        elif token.kind != "close":
            levels[-1].append(token)
        elif opened:
            inner = levels.pop()
            levels[-1].append(Token("group", opened.pop(), token.end, inner=inner))
    return [token for level in levels for token in level]


def courses_in(tokens: list[Token]) -> tuple[str, ...]:
    found = (t.values if t.kind == "course" else courses_in(t.inner) for t in tokens)
    return tuple(key for keys in found for key in keys)


def _flat(text: str) -> Iterator[Token]:
    subjects: list[str] = []
    for match in _TOKEN.finditer(text):
        kind = (match.lastgroup or "")[1:]
        if kind == "course":
            subjects = match["subjects"].split("/")
        if kind in ("course", "bare") and subjects:
            keys = tuple(course_key(each + (match["number"] or match[0])) for each in subjects)
            yield Token("course", *match.span(), keys)
            continue
        if kind in ("word", "bare"):
            kind, subjects = "word", []
        grade = match["leading"] or match["shared"] or match["own"]
        yield Token(kind, *match.span(), (grade,) if grade else ())

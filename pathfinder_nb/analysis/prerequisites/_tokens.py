"""Cuts a prerequisite's text into courses, grades, connectives, brackets and other words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...core._errors import InvalidArgumentError
from ...core.text._codes import course_key, parse_code, series_keys
from ...core.text._language import say

DEEPEST_NESTING = 20

_GRADE = r"(?-i:[A-D][+-]?)"
_ENROLLED = r"concurrent(?:ly)? (?:enroll?(?:ment|ed)|registration)"
_KINDS = {
    "course": (
        # An English word is a subject only in capitals, as FOR is.
        r"(?<![\w.])(?P<subjects>(?!(?:and|or|in|of|to|gpa|on|at|a)\b)"
        r"(?:(?-i:[A-Z]{2,4})(?:/(?-i:[A-Z]{3}))*"
        r"|(?!for|the|top|age|any|all)[a-z]{3}(?= ?\d{3}| ?\d+[a-z]{1,3}\b(?<!th|st|nd|rd)|\d)))"
        r" ?0?(?P<number>\d{1,3}(?:abcd?|(?-i:[A-Z]{1,3})|[a-z]{1,2}"
        r"|(?<=\d{3}) (?-i:[A-Z]{2}(?=\))|[A-Z](?= is )))?)(?!\w|\.\d)"
    ),
    # "MAT 21A, 21B", but not "MAT 21A or 8 units".
    "bare": r"\b(?:\d{1,3}(?-i:[A-Z]{1,3})\b|(?<=\w/)\d{2,3}\b(?!\.\d)"
    r"|\d{2,3}(?= ?(?:[,;)]|\.(?!\d)|$| (?:or|and)\b(?! "
    "more))))",
    "grade_before": rf"(?:an? )?(?:grade of )?(?P<leading>{_GRADE}) or (?:better|higher|above) "
    "in\b",
    "grade_for_all": (
        rf"(?:each |all |both )?(?:passed )?with (?:an? )?(?:minimum )?(?:grade of )?(?:an? )?"
        rf"(?P<shared>{_GRADE})(?: grade)? or (?:better|higher|above)"
    ),
    "grade": rf"\b(?P<own>{_GRADE}) ?or (?:better|higher|above)",
    "allowed": (
        r"(?:can|may) be (?:taken )?concurrent(?:ly)?(?: with\b)?"
        r"(?: although prior completion is recommended)?|taken previously or concurrently"
        rf"|(?:(?:prior )?completion(?: of)?|prior|previous) or {_ENROLLED}(?: in)?"
        r"|(?:past or concurrent|concurrent or (?:previous|prior)) enroll?ment in"
        rf"|or {_ENROLLED}(?! in)|or concurrent(?:ly)?(?= ?(?:[;.)]|$))"
    ),
    "together": (
        rf"{_ENROLLED}(?: in| required)?|(?:required|must be taken|taken) concurrently"
        r"(?: with\b)?|concurrently"
    ),
    "filler": (
        r"(?:(?:prior|successful|satisfactory) )?completion of\b|must have (?:completed|taken)"
        r"|\b(?-i:I?P) or better"
        r"|prerequisite(?:\(s\)|s)?:|(?:either|both|courses?)\b(?= \(? ?(?-i:[A-Z]{3}) ?\d)"
        r"|(?:is |are )?required(?= ?(?:[;.,)]|$))"
    ),
    "example": r"(?:such as|e\.g\.?|(?:for )?example|at the level of)(?![\w.])[,:]?",
    "or": r"and/or\b|or\b",
    "and": r"and\b|&",
    "comma": r",",
    "slash": r"/",
    "stop": r";|(?<=\)):|(?<!\b[a-z])(?<!\bPh)\.+(?= |\)|$)",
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
    for token in _with_pairs_joined(text, _flat(text)):
        if token.kind == "open":
            if len(opened) == DEEPEST_NESTING:
                raise InvalidArgumentError(
                    say(
                        f"Brackets may nest {DEEPEST_NESTING} deep at most.",
                        f"括号最多嵌套 {DEEPEST_NESTING} 层。",
                    )
                )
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


def _course_or_series(keys: tuple[str, ...], start: int, end: int) -> Token:
    """`MAT 21ABC` is read as `(MAT 21A and MAT 21B and MAT 21C)`."""
    inner: list[Token] = []
    for same in zip(*map(series_keys, keys), strict=True):
        inner += [Token("and", start, end), Token("course", start, end, same)]
    return inner[1] if len(inner) == 2 else Token("group", start, end, inner=inner[1:])


def _with_pairs_joined(text: str, tokens: Iterator[Token]) -> list[Token]:
    """`ECS 32B/36C` is a choice. `PHY 9A/9B`, or two codes side by side, may mean both."""
    joined: list[Token] = []
    for token in tokens:
        before = [each.kind for each in joined[-2:]]
        if token.kind == "course" and before[-1:] == ["course"]:
            joined.append(Token("slash", token.start, token.start))
        elif token.kind == "course" and before == ["course", "slash"]:
            first = joined[-2]
            numbers = {code.number for code in map(parse_code, first.values + token.values) if code}
            if text[token.start].isdigit() and len(numbers) > 1:
                joined[-2:] = [Token("course", first.start, token.end, first.values + token.values)]
                continue
        joined.append(token)
    return joined


def _flat(text: str) -> Iterator[Token]:
    subjects: list[str] = []
    for match in _TOKEN.finditer(text):
        kind = (match.lastgroup or "")[1:]
        if kind == "course":
            subjects = match["subjects"].split("/")
        if kind in ("course", "bare") and subjects:
            keys = tuple(course_key(each + (match["number"] or match[0])) for each in subjects)
            yield _course_or_series(keys, *match.span())
            continue
        if kind in ("word", "bare"):
            kind, subjects = "word", []
        grade = match["leading"] or match["shared"] or match["own"]
        yield Token(kind, *match.span(), (grade,) if grade else ())

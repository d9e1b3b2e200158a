"""Cuts a line of a record into courses, grades, terms, numbers and other words."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, cast

from ...core.text._codes import CHINESE_SUBJECTS, course_key, parse_code, series_keys
from ...core.text._terms import parse_term
from ._grades import SPELLINGS

Kind = Literal[
    "term", "mark", "exam", "transfer", "course", "sibling", "grade", "status", "units", "number",
    "arrow", "gap", "stop", "comma", "slash", "and", "word",
]  # fmt: skip

_SUBJECTS = {
    **{"MATH": "MAT", "CHEM": "CHE", "PHYS": "PHY", "PHYSICS": "PHY", "ECON": "ECN"},
    **{"STAT": "STA", "STATS": "STA", "PSYCH": "PSC"},
    **{name: codes[0] for name, codes in CHINESE_SUBJECTS.items() if len(codes) == 1},
}
# `\b` would not do: Chinese is written with no space before a code or a grade.
_START, _END = "(?<![a-z0-9])", "(?![a-z0-9])"
_NO_SUBJECT = (
    "and|or|in|of|to|at|on|is|as|an|my|the|got|had|has|with|took|also|then|gpa|ap|ib|ip|np|tr"
    "|ug|id|ii|page|year|term|unit|part|fall|pass|done|all|both|each|row"
    "|(?-i:was)|(?-i:for|are|For)(?= \\d )"
)
_LONG_SUBJECTS = "|".join(sorted(_SUBJECTS, key=len, reverse=True))
_SUFFIX = rf"(?!(?:th|st|nd|rd)\b)(?:abcde?|[a-z]{{1,3}})?{_END}(?![+%]|\.\d)"
_SEASON = "fall|autumn|winter|spring|summer"
_PART = r"(?: (?:quarter|qtr|semester|term|(?:special )?session)\b)?(?: (?:ii?|[12])\b)?"
_STATUSES = sorted("|".join(SPELLINGS.values()).split("|"), key=len, reverse=True)

_PATTERNS: dict[Kind, str] = {
    "term": (
        rf"{_START}(?:(?:{_SEASON}){_PART}[ ,-]*(?:\d{{4}}|'?\d\d)|\d{{4}}[ -]*(?:{_SEASON}){_PART}"
        rf"|(?:[fws]q|ss[12] ) ?(?:20)?\d\d|(?:fa?|wi?|sp)'?[12]\d|20\d\d(?:0[1-9]|10)){_END}"
        r"|\d{4} ?年? ?[春夏秋冬][季天]?(?:学期|学季|第[一二12]期)?"
    ),
    "mark": (
        r"(?:repeat(?:ed)?\W+)?(?:(?:excluded|included)(?: (?:from|in) gpa)?)\b|\bno credit\b"
    ),
    "exam": rf"{_START}(?:ap|ib|a-levels?|advanced placement){_END}",
    "transfer": rf"{_START}(?:transfer(?:red)?|tr|community college){_END}|转学分",
    "course": (
        rf"(?P<subject>{_START}(?!(?:{_NO_SUBJECT})(?![a-z]))[a-z]{{2,4}}"
        rf"|(?:{_START}|(?=[^a-z]))(?:{_LONG_SUBJECTS}))"
        rf"(?:[ \t]*|[-_.]|(?<=[a-z]{{3}}),(?=0\d\d))"
        rf"(?P<number>\d{{1,3}}{_SUFFIX})(?! ?(?:units?|credits?)\b)"
    ),
    "units": r"\d{1,2}(?:\.\d+)? ?(?:units?\b|credits?\b|cr\b|个?学分)",
    "sibling": rf"{_START}\d{{1,3}}(?=[a-z]){_SUFFIX}",
    "number": rf"\d+(?:\.\d+)?{_END}(?!%)",
    "status": "|".join(
        _START + word.replace(" ", "[ _-]?") + _END if word.isascii() else word
        for word in _STATUSES
        if len(word) > 2 or not word.isascii()
    ),
    "grade": (
        r"(?<![a-z0-9.'&+])(?<![a-z]-)"
        r"(?:[a-d](?:[ -]?(?:plus|minus)|\+|-(?!>)| [+-](?= ?(?:$|[,;)])))?"
        r"|np|ip|wd|ng|nc|[fpsuwiy])(?:[*^&#]|'s)?(?![a-z0-9+#']|\.[a-z])"
    ),
    "arrow": r"[-=]+>|→|\b(?:equivalent to|counts? (?:as|for)|articulate[sd] (?:to|as))\b",
    "gap": r"\t| {2,}|[:=|()\[\]{}\"【】]|(?<![a-z])'|'(?![a-z])|(?<!\w)[-*•·]+",
    "stop": r"[;。!]|\.(?= |$)",
    "comma": r"[,、]",
    "slash": r"/",
    "and": r"\band\b|[&+和与及]",
    "word": r"[a-z0-9][a-z0-9'+#%]*(?:[-./][a-z]+\b(?! ?\d))*\.?(?<![a-z]{2}\.)|\S",
}
_WORD = re.compile(
    "|".join(f"(?P<_{kind}>{pattern})" for kind, pattern in _PATTERNS.items()), re.IGNORECASE
)


@dataclass(frozen=True)
class Word:
    kind: Kind
    text: str
    start: int
    end: int
    courses: tuple[str, ...] = ()


def words_of(line: str) -> list[Word]:
    return list(_words(line))


def usual_key(key: str) -> str:
    """With the catalog's subject for a familiar one: `MATH21A` and `数学21A` are `MAT21A`."""
    code = parse_code(key)
    if code and code.subject in _SUBJECTS:
        return code._replace(subject=_SUBJECTS[code.subject]).key
    return key


def _words(line: str) -> Iterator[Word]:
    subject = number = ""
    before: list[Kind] = []
    for match in _WORD.finditer(line):
        kind, text = cast("Kind", (match.lastgroup or "")[1:]), match[0]
        written = ""
        if kind == "course" and _is_an_exams_score(match["number"], before):
            kind = "word"
        elif kind == "course":
            subject = _SUBJECTS.get(match["subject"].upper(), match["subject"])
            written = match["number"]
        elif subject and _continues_a_list(kind, text, before):
            written = text
        elif before[-2:] == ["course", "slash"] and re.fullmatch("[a-e]", text, re.IGNORECASE):
            written = re.sub(r"\D", "", number) + text
        elif kind == "sibling" or (kind == "term" and not parse_term(text)):
            kind = "word"
        keys: tuple[str, ...] = ()
        if written:
            kind, number = "course", written
            keys = tuple(series_keys(course_key(subject + written)))
        before.append(kind)
        yield Word(kind, text, *match.span(), keys)


def _is_an_exams_score(number: str, before: list[Kind]) -> bool:
    """As in "AP Calculus AB 5" and "AP Chem 4"."""
    since_exam = list(itertools.dropwhile(lambda kind: kind != "exam", before[-5:]))
    return len(number) == 1 and bool(since_exam) and set(since_exam[1:]) <= {"word", "grade"}


def _continues_a_list(kind: Kind, text: str, before: list[Kind]) -> bool:
    """As 21B does in "MAT 21A, 21B". A small number after a comma may be units, so it does not."""
    if kind == "sibling":
        return before[-1] in ("comma", "slash", "and", "stop", "course", "grade")
    is_whole = kind == "number" and text.isdigit() and len(text) <= 3
    if not is_whole or before[-1] not in ("comma", "slash", "and"):
        return False
    if before[-2] == "word":
        return False
    return int(text) > 19 or before[-2:] in (["course", "slash"], ["course", "and"])

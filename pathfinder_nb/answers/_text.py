"""Text helpers. Cleaning and masking keep every character in its place, so offsets stay true."""

from __future__ import annotations

import calendar
import re
import unicodedata
from collections.abc import Iterable

from ..core.text._citations import CITATION_GROUP

# What stands in for a span once it has been read.
NAME, COURSE, FIGURE = "\x01", "\x02", "\x03"

CLAUSE_BREAK = re.compile(
    r"[,;，；。—|]|\b(?:and|but|while|whereas|though|although|yet|versus|vs|compared|against)\b"
    r"|而|但|不过|相比"
)
QUOTATION = re.compile(
    r'"[^"\n]{1,4000}"|“[^“”\n]{1,4000}”|「[^「」\n]{1,4000}」|『[^『』\n]{1,4000}』'
    r"|(?<![A-Za-z0-9\x01])['‘](?=[^\W\d])(?:[^'‘’\n]|(?<=\w)['’](?=[a-z])){3,4000}['’](?![A-Za-z])"
)
_ABBREVIATIONS = ["[A-Z]", "Dr", "Prof", "M[rs]", "Mrs", "vs", r"e\.g", r"i\.e", "avg", "approx"]
_ABBREVIATIONS += ["Sept", *calendar.month_abbr[1:]]
FULL_STOP = "".join(rf"(?<!\b{each})" for each in _ABBREVIATIONS) + r"\."
# A citation after the full stop still belongs to the sentence before it.
SENTENCE_END = re.compile(
    rf"(?:(?:{FULL_STOP}|[!?])(?=\s|$|[\[【])|[。！？])(?:\s*(?i:{CITATION_GROUP.pattern}))*"
)

_REACH = 45
_BREAK = re.compile(r"[\n;!?。；！？，]|[.,](?!\S)")
_PLAIN = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，；！？"},
    **dict.fromkeys(map(ord, "−–‑‐"), ord("-")),
    **dict.fromkeys(map(ord, "*_`\t\r\u00a0\u202f\u3000" + NAME + COURSE + FIGURE), ord(" ")),
}


def clean(text: str) -> str:
    """Full-width forms as ASCII, and Markdown emphasis as spaces."""
    return text.translate(_PLAIN)


def mask(text: str, spans: Iterable[tuple[int, int]], filler: str = " ") -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = filler * (end - start)
    return "".join(characters)


def mask_matches(text: str, pattern: re.Pattern[str], filler: str = " ") -> str:
    return pattern.sub(lambda match: filler * len(match[0]), text)


def fold(text: str) -> str:
    """Without case, accents or apostrophes."""
    return re.sub("['’‘\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


def pattern(source: str) -> re.Pattern[str]:
    """In ASCII mode a word ends at a Chinese character, as in `GPA为3.0`."""
    return re.compile(source, re.IGNORECASE | re.ASCII)


def last_clause(text: str) -> str:
    return re.split(CLAUSE_BREAK, text)[-1]


def first_clause(text: str) -> str:
    return re.split(CLAUSE_BREAK, text, maxsplit=1)[0]


def phrase_at(text: str, start: int, end: int) -> str:
    """The words around a figure, so that a reader can tell which one is meant."""
    before, after = text[max(0, start - _REACH) : start], text[end : end + _REACH]
    lead, tail = _BREAK.split(before)[-1], _BREAK.split(after)[0]
    if len(lead) == _REACH:
        lead = "…" + (lead.partition(" ")[2] or lead)
    if len(tail) == _REACH:
        tail = (tail.rpartition(" ")[0] or tail) + "…"
    own = text[start:end] if end - start <= 80 else f"{text[start : start + 80]}…"
    phrase = CITATION_GROUP.sub("", lead) + own + CITATION_GROUP.sub("", tail)
    return " ".join(re.sub(r"[*`\\]", "", phrase).split()).strip("-|#> ")

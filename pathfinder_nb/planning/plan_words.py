"""The terms, years and courses that a line of a student's plan names."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..core.codes import find_codes
from ..core.terms import Season, Term, parse_season, parse_term
from ..student.transcript_lines import words_of

SEASON = re.compile(r"(?i)fall|autumn|winter|spring|summer|[春夏秋冬]|[fws]q")
_SCHOOL_YEAR = re.compile(r"(?<!\d)(20\d\d) ?[-/] ?(?:20)?(\d\d)(?!\d)")
_ORDINALS = (
    "first freshman 1st 一",
    "second sophomore 2nd 二",
    "third junior 3rd 三",
    "fourth senior 4th 四",
)
_ASIDE = re.compile(r"(?i)\([^()]*\)|\[[^][]*\]|(?:\bor\b|或)[^,;|\t()]*")
_YEAR_OF_STUDY = re.compile(
    r"(?i)\byear ?([1-7])\b|\b(\w+)[ -]year\b|^\W*(\w+)\W*$|[大第]([一二三四])"
)


class When(NamedTuple):
    """A term, or a season whose year the lines around it must give."""

    season: Season
    term: Term | None


class Named(NamedTuple):
    key: str
    is_sure: bool


def mentions_in(text: str) -> Iterator[tuple[When | Named, int]]:
    """The terms and courses, each with its place in the text."""
    text = _SCHOOL_YEAR.sub(_blanked, text.replace("\t", " "))
    sure = {code.start for code in find_codes(text)}
    for word in words_of(text):
        if word.kind == "term" and (term := parse_term(word.text)):
            yield When(term.season, term), word.start
        elif word.kind == "course":
            yield from ((Named(key, word.start in sure), word.start) for key in word.courses)
        elif SEASON.fullmatch(word.text) and (season := parse_season(word.text)):
            yield When(season, None), word.start


def asides_in(line: str) -> Iterator[re.Match[str]]:
    """A note or a second choice after a course, that names a course and no term."""
    mentions = list(mentions_in(line))
    places = [at for _, at in mentions]
    for aside in _ASIDE.finditer(line):
        first, end = (bisect.bisect_left(places, at) for at in aside.span())
        if 0 < first < end and all(isinstance(e, Named) for e, _ in mentions[first - 1 : end]):
            yield aside


def school_year_in(text: str) -> int | None:
    """The year of its fall."""
    found = _SCHOOL_YEAR.search(text)
    return int(found[1]) if found and int(found[2]) == (int(found[1]) + 1) % 100 else None


def _blanked(found: re.Match[str]) -> str:
    return " " * len(found[0]) if school_year_in(found[0]) else found[0]


def year_of_study_in(text: str) -> int | None:
    for found in _YEAR_OF_STUDY.finditer(text):
        word = next(filter(None, found.groups())).lower()
        named = (year for year, names in enumerate(_ORDINALS, 1) if word in names.split())
        if year := int(word) if found[1] else next(named, None):
            return year
    return None

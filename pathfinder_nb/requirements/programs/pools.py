"""The courses that a sentence of a program names or describes."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from ...core.codes import find_codes, parse_code
from ..tree import Course, Pool

LOWER, UPPER, UNDERGRADUATE = range(100), range(100, 200), range(200)

_LEVEL = re.compile(r"(?i)\b(upper|lower)[ -](?:division|level)\b")
_UPPER_IN_FIGURES = re.compile(r"(?i)\((?:numbered )?100(?:[ -]level| or higher|-199)\)")
_RANGE = re.compile(
    r"(?:\b(?P<subject>[A-Z]{3}) )?(?:courses? )?(?:(?:numbered|between|from) )*"
    r"(?P<first>\d{3})[A-Z]{0,2} ?(?:-|to|through) ?(?:(?P=subject) )?(?P<last>\d{3})[A-Z]{0,2}\b"
)
_AND_UP = re.compile(r"\b(?:numbered )?(1\d\d) (?:or|and) (?:above|higher)\b(?!\))")
_SERIES = re.compile(r"\b([A-Z]{3}) (\d{3}) [Ss]eries\b")
_EXCEPT = re.compile(
    r"(?i)[,(]? ?\b(?:except(?: for)?|excluding|with the exception of|other than)\b:?"
    r"(?P<listed>[^()]*)\)?"
)
_NUMBER = re.compile(r"\b(\d{3})([A-Z]{0,3})\b")
# The numbers that every subject keeps for seminars, internships, tutoring and special study.
_OF_EVERY_SUBJECT = re.compile(r"\b([01]9\d)[A-Z]{0,3}\b")
# Between exceptions: joins, a subject's name, and the courses that serve elsewhere anyway.
_JOINS = re.compile(
    r"(?:[\s,.&/*]|\b(?:and|or|(?:core |required )?courses?|numbered|tutoring|[A-Z][a-z]+"
    r"|(?:being )?used (?:as|for|to) [a-z ]+$)\b)*+"
)


@dataclass
class Described:
    named: list[str] = field(default_factory=list)
    ranges: list[tuple[str | None, range]] = field(default_factory=list)
    """Each with its own subject, if it has one."""
    subjects: list[str] = field(default_factory=list)
    level: range | None = None
    exceptions: list[str] = field(default_factory=list)
    """Keys; or bare numbers, which hold for each subject."""
    excludes_the_list: bool = False

    def add(self, other: Described) -> None:
        self.named += other.named
        self.ranges += other.ranges
        self.subjects += other.subjects
        self.exceptions += other.exceptions
        self.level = self.level or other.level
        self.excludes_the_list |= other.excludes_the_list

    @property
    def has_numbers(self) -> bool:
        return bool(self.level or self.ranges)

    def excluded(self, subjects: Collection[str]) -> frozenset[str]:
        bare = [each for each in self.exceptions if each[0].isdigit()]
        keys = (each for each in self.exceptions if each not in bare)
        return frozenset([*keys, *(subject + number for subject in subjects for number in bare)])

    def members(self) -> list[Course | Pool]:
        spans = self.ranges or [(None, self.level or UNDERGRADUATE)]
        pools = [([own] if own else self.subjects, numbers) for own, numbers in spans]
        return [
            *(Pool(frozenset(s), numbers, self.excluded(s)) for s, numbers in pools if s),
            *map(Course, self.named),
        ]


def described_in(sentence: str, subjects: Mapping[str, str]) -> tuple[Described, str]:
    """With the words that are left over. `subjects` has the name of each code."""
    found = Described()

    def exception(match: re.Match[str]) -> str:
        keys, rest = _codes_and_rest(match["listed"])
        bare = [each for found in _NUMBER.findall(rest) for each in _numbers_meant(*found)]
        is_of_some = keys or bare or not rest.strip()
        if not (is_of_some and _JOINS.fullmatch(_NUMBER.sub("", rest))):
            return match[0]
        found.exceptions += keys + bare
        found.excludes_the_list = not (keys or bare)
        return " "

    def numbers(match: re.Match[str]) -> str:
        first, last = int(match["first"]), int(match["last"])
        if first >= last:
            return match[0]
        found.ranges.append((match["subject"], range(first, last + 1)))
        return " "

    def and_up(match: re.Match[str]) -> str:
        found.ranges.append((None, range(int(match[1]), UPPER.stop)))
        return " "

    def series(match: re.Match[str]) -> str:
        found.ranges.append((match[1], range(int(match[2]), int(match[2]) + 1)))
        return " "

    def level(match: re.Match[str]) -> str:
        meant = LOWER if match[0].lower().startswith("lower") else UPPER
        found.level = meant if found.level in (None, meant) else UNDERGRADUATE
        return " "

    rest = _LEVEL.sub(level, _UPPER_IN_FIGURES.sub(level, _EXCEPT.sub(exception, sentence)))
    rest = _AND_UP.sub(and_up, rest)
    found.named, rest = _codes_and_rest(_SERIES.sub(series, _RANGE.sub(numbers, rest)))
    found.subjects, rest = _subjects_and_rest(rest, subjects)
    return found, rest


def with_bare_numbers(found: Described, rest: str) -> tuple[Described, str]:
    """Of "no more than 4 units of 192 or 199", which holds for each subject of a list."""
    numbers = map(int, _OF_EVERY_SUBJECT.findall(rest))
    ranges = [*found.ranges, *((None, range(number, number + 1)) for number in numbers)]
    return replace(found, ranges=ranges), _OF_EVERY_SUBJECT.sub(" ", rest)


def keys_in(text: str) -> list[str]:
    return _codes_and_rest(text)[0]


def is_upper(key: str) -> bool:
    code = parse_code(key)
    return code is not None and code.number >= UPPER.start


def _numbers_meant(number: str, suffix: str) -> list[str]:
    """ "110ABC" is short for three courses."""
    letters = list(suffix) if suffix in ("AB", "ABC") else []
    return [f"{int(number)}{each}" for each in (suffix, *letters)]


def _codes_and_rest(text: str) -> tuple[list[str], str]:
    """The catalog writes subjects in capitals, so "use 192" is no course.

    It pads its numbers, so a padded one after a subject is a course, even before "units".
    """
    capitals = set(re.findall(r"[A-Z]{3,4}", text))
    codes = [
        code
        for code in find_codes(text, loosely=True)
        if capitals.intersection(code.subjects)
        and (code.is_sure or re.search(r"\d{3}", text[code.start : code.end]))
    ]
    for code in reversed(codes):
        text = f"{text[: code.start]} {text[code.end :]}"
    return [key for code in codes for key in code.keys], text


def _subjects_and_rest(text: str, subjects: Mapping[str, str]) -> tuple[list[str], str]:
    # A code in brackets says which subject the words before it mean, however they are spelled.
    text = re.sub(r"(?:\b[A-Z][a-z][\w/']*+,? (?:& |and )?){1,6}\(([A-Z]{3,4})\)", r" \1 ", text)
    plain, found = text.replace(" and ", " & "), []
    for name in sorted(subjects.values(), key=len, reverse=True):
        if name and name in plain:
            plain, count = re.subn(rf"\b{re.escape(name)}\b", " ", plain)
            # Two subjects may share a name, and a renamed one keeps its old name's start.
            alike = [c for c, own in subjects.items() if own == name or own.startswith(f"{name} &")]
            found += alike if count else []
    codes = [word for word in re.findall(r"\b[A-Z]{3,4}\b", plain) if word in subjects]
    rest = re.sub(r"\b[A-Z]{3,4}\b", lambda word: " " if word[0] in subjects else word[0], plain)
    return list(dict.fromkeys([*found, *codes])), rest

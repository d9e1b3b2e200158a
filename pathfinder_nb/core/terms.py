"""Terms and the calendar. "Winter 2027", 202701, "WQ27" and "2027年冬季" are one `Term`."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Literal, NamedTuple

from .errors import InvalidArgumentError
from .language import Language, Phrase, say

Season = Literal["winter", "spring", "summer", "fall"]

SEASONS: dict[Season, Phrase] = {
    "fall": Phrase("fall", "秋季"),
    "winter": Phrase("winter", "冬季"),
    "spring": Phrase("spring", "春季"),
    "summer": Phrase("summer", "夏季"),
}
"""In the order of an academic year."""

_YEARS = range(1950, 2100)


class _Part(NamedTuple):
    season: Season
    name: Phrase
    spellings: str
    """A pattern for what is left of a term without its year, spaces and punctuation."""


_QUARTER = "(quarter|qtr|q|term|季?(学期|学季)?)"
_SUMMER = "(summer|sum|su|夏季?|暑期|暑假)"
# By the last two digits of the registrar's code. Only professional schools have semesters.
_PARTS = {
    1: _Part("winter", Phrase("Winter", "冬季"), f"(winter|wint?|wi|w|冬){_QUARTER}"),
    2: _Part("spring", Phrase("Spring Semester", "春季（学期制）"), "springsemester|春季学期制"),
    3: _Part("spring", Phrase("Spring", "春季"), f"(spring|spr|sp|春){_QUARTER}|sq"),
    4: _Part("summer", Phrase("Summer Semester", "夏季（学期制）"), "summersemester|夏季学期制"),
    5: _Part(
        "summer",
        Phrase("Summer Session 1", "夏季第一期"),
        f"({_SUMMER}(session)?|ss)(1|i|one|第[一1]学?期)",
    ),
    6: _Part(
        "summer",
        Phrase("Summer Special Session", "夏季特别学期"),
        f"{_SUMMER}(special(session)?|特别学期)",
    ),
    7: _Part(
        "summer",
        Phrase("Summer Session 2", "夏季第二期"),
        f"({_SUMMER}(session)?|ss)(2|ii|two|第[二2]学?期)",
    ),
    8: _Part("summer", Phrase("Summer", "夏季"), f"{_SUMMER}{_QUARTER}"),
    9: _Part("fall", Phrase("Fall Semester", "秋季（学期制）"), "fallsemester|秋季学期制"),
    10: _Part("fall", Phrase("Fall", "秋季"), f"(fall|autumn|fa|f|秋){_QUARTER}"),
}
_QUARTERS: dict[Season, int] = {"winter": 1, "spring": 3, "summer": 8, "fall": 10}
# The month and day from which each quarter counts as begun. The real days move a little each year.
_BEGINS: dict[Season, tuple[int, int]] = {
    "winter": (1, 1),
    "spring": (4, 1),
    "summer": (7, 1),
    "fall": (9, 20),
}


@dataclass(frozen=True, order=True)
class Term:
    year: int
    part: int
    """The last two digits of the registrar's code."""

    @classmethod
    def of(cls, year: int, season: Season) -> Term:
        return cls(year, _QUARTERS[season])

    @property
    def code(self) -> int:
        return self.year * 100 + self.part

    @property
    def season(self) -> Season:
        return _PARTS[self.part].season

    def __str__(self) -> str:
        """As frames spell it: "Winter 2027"."""
        return self.say("en")

    def say(self, language: Language | None = None) -> str:
        name = _PARTS[self.part].name
        return Phrase(f"{name.en} {self.year}", f"{self.year}年{name.zh}").say(language)

    def next(self, *, summer: bool = False) -> Term:
        """The quarter after this term."""
        for season, part in _QUARTERS.items():
            if part > self.part and season != self.season and (summer or season != "summer"):
                return Term(self.year, part)
        return Term.of(self.year + 1, "winter")


def current_term(today: date | None = None) -> Term:
    """The latest quarter that has begun."""
    today = today or datetime.now(UTC).date()
    begun = [season for season, day in _BEGINS.items() if day <= (today.month, today.day)]
    return Term.of(today.year, begun[-1])


def coming_term(season: Season, today: date | None = None) -> Term:
    """The next quarter of that season that has not begun."""
    now = current_term(today)
    this_year = Term.of(now.year, season)
    return this_year if this_year > now else Term.of(now.year + 1, season)


def parse_term(value: object) -> Term | None:
    """None unless the whole value is one term."""
    if isinstance(value, Term):
        return value
    text = _plain(value).removesuffix(".0")
    if code := re.fullmatch(r"([0-9]{4})[- ]?([0-9]{2})", text):
        year, part = int(code[1]), int(code[2])
        return Term(year, part) if year in _YEARS and part in _PARTS else None
    found = re.search("(?<![0-9])([0-9]{4}|[0-9]{2})(?![0-9])年?", text)
    if found is None:
        return None
    year = int(found[1]) if len(found[1]) == 4 else 2000 + int(found[1])
    named = _part_named(text[: found.start()] + text[found.end() :])
    return Term(year, named) if named and year in _YEARS else None


def term_of(value: object) -> Term:
    """For an argument. The error is a ValueError too, so pydantic can use this as a validator."""
    if term := parse_term(value):
        return term
    shown = repr(str(value)[:40])
    raise InvalidArgumentError(
        say(
            f'{shown} is not a term; write it as "Winter 2027" or 202701.',
            f"{shown} 不是学期；请写成“2027年冬季”、“Winter 2027”或 202701。",
        )
    )


def terms_meant(value: object) -> list[Term]:
    """In order. "Summer 2027" means each of that summer's terms; anything else means one."""
    term = term_of(value)
    names_one = re.search("[0-9]{6}|quarter", _plain(value)) is not None
    if term.part != _QUARTERS["summer"] or names_one:
        return [term]
    return [Term(term.year, part) for part, each in _PARTS.items() if each.season == "summer"]


def parse_season(value: object) -> Season | None:
    """From "Winter", "winter quarter", "冬季" and the like."""
    part = _part_named(_plain(value))
    return _PARTS[part].season if part else None


def _plain(value: object) -> str:
    return unicodedata.normalize("NFKC", str(value)[:100]).strip().lower()


def _part_named(text: str) -> int | None:
    name = re.sub(r"\bof\b|[\W_]|[的天]", "", text)
    return next((part for part, each in _PARTS.items() if re.fullmatch(each.spellings, name)), None)

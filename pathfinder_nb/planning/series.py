"""Series of courses, such as MAT 21A to 21D, and which of them teach the same thing."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterable
from typing import NamedTuple

from ..core.codes import parse_code
from ..requirements.tree import AtLeast, Requirement, courses_in, nodes_of

_PART = re.compile(r"(?P<before>H?)(?P<letter>[A-E])(?P<after>H?)[VY]?")


class Series(NamedTuple):
    subject: str
    number: int
    is_honors: bool

    def __str__(self) -> str:
        return f"{self.subject} {self.number}{'H' * self.is_honors}"


Rivals = tuple[Series, Series]


class Place(NamedTuple):
    series: Series
    letter: str


@functools.lru_cache(maxsize=20_000)
def place_of(key: str) -> Place | None:
    code = parse_code(key)
    part = _PART.fullmatch(code.suffix) if code else None
    if not (code and part):
        return None
    is_honors = bool(part["before"] or part["after"])
    return Place(Series(code.subject, code.number, is_honors), part["letter"])


def series_of(key: str) -> Series | None:
    place = place_of(key)
    return place.series if place else None


def comes_before(key: str, later: str) -> bool:
    one, other = place_of(key), place_of(later)
    return bool(one and other and one.series == other.series and one.letter < other.letter)


def rivals_in(tree: Requirement) -> set[Rivals]:
    """Two series of a subject are rivals if a rule takes the same part of either: 17B or 21B."""
    choices = (node for node in nodes_of(tree) if isinstance(node, AtLeast) and node.is_any)
    ways = ([[each.key for each in courses_in(part)] for part in node.parts] for node in choices)
    pairs = (pair for each in ways for pair in itertools.combinations(each, 2))
    return {rivals for one, other in pairs for rivals in rivals_between(one, other)}


def rivals_between(one: Iterable[str], other: Iterable[str]) -> set[Rivals]:
    """Of two lists of courses that stand in for each other."""
    places = itertools.product(filter(None, map(place_of, one)), filter(None, map(place_of, other)))
    return {
        (min(a.series, b.series), max(a.series, b.series))
        for a, b in places
        if (a.series.subject, a.letter) == (b.series.subject, b.letter) and a != b
    }

"""Series of courses, such as MAT 21A to 21D, and which of them teach the same thing."""

from __future__ import annotations

import functools
import itertools
import re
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


@functools.lru_cache(maxsize=20_000)
def rivals_in(tree: Requirement) -> frozenset[tuple[Series, Series]]:
    """Two series of a subject are rivals if a rule takes the same part of either: 17B or 21B."""
    pairs = set()
    for node in nodes_of(tree):
        if isinstance(node, AtLeast) and node.is_any:
            for one, other in itertools.combinations(map(_places_in, node.parts), 2):
                for a, b in itertools.product(one, other):
                    if (a.series.subject, a.letter) == (b.series.subject, b.letter) and a != b:
                        pairs.add((min(a.series, b.series), max(a.series, b.series)))
    return frozenset(pairs)


def _places_in(tree: Requirement) -> set[Place]:
    return {place for course in courses_in(tree) if (place := place_of(course.key))}

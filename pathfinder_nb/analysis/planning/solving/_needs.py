"""What is left of a prerequisite once a student's record is taken into account."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...prerequisites._requirements import Course


@dataclass(frozen=True)
class Given:
    """A part that no planned course has to meet, but that the plan relies on."""

    kind: Literal["condition", "reading", "in progress", "standing", "planned"]
    """A `condition` cannot be judged, and a `reading` is the easiest of unclear words. The rest
    are about a course: `standing` is on the record but may not count, and `planned` is in a term
    that is settled already."""
    words: str = ""
    course: Course | None = None

    @property
    def is_guess(self) -> bool:
        return self.kind in ("condition", "reading")


# Compared by identity, as in the parser's tree. Parts are shared, so every walk has a cache.
@dataclass(frozen=True, eq=False)
class Every:
    parts: tuple[Need, ...]


@dataclass(frozen=True, eq=False)
class OneOf:
    parts: tuple[Need, ...]


Need = Course | Given | Every | OneOf
"""A `Course` here is one that would still have to be taken."""

NOTHING = Every(())


class Way(NamedTuple):
    """One way to meet a need."""

    courses: tuple[Course, ...] = ()
    given: tuple[Given, ...] = ()


def every(parts: Iterable[Need]) -> Need:
    kept = tuple(dict.fromkeys(part for part in parts if part is not NOTHING))
    return Every(kept) if len(kept) > 1 else next(iter(kept), NOTHING)


def one_of(parts: Iterable[Need]) -> Need:
    kept = tuple(dict.fromkeys(parts))
    if NOTHING in kept:
        return NOTHING
    return kept[0] if len(kept) == 1 else OneOf(kept)


def courses_in(need: Need) -> list[Course]:
    return [node for node in parts_of(need) if isinstance(node, Course)]


def parts_of(need: Need) -> list[Need]:
    """At every depth, in the order in which they are named."""
    seen: dict[Need, None] = {}

    def visit(node: Need) -> None:
        if node not in seen:
            seen[node] = None
            for part in node.parts if isinstance(node, Every | OneOf) else ():
                visit(part)

    visit(need)
    return list(seen)


def holds(need: Need, has: Callable[[Course], bool], *, guessing: bool = True) -> bool:
    known: dict[Need, bool] = {}

    def visit(node: Need) -> bool:
        if isinstance(node, Course):
            return has(node)
        if isinstance(node, Given):
            return guessing or not node.is_guess
        if node not in known:
            known[node] = (all if isinstance(node, Every) else any)(map(visit, node.parts))
        return known[node]

    return visit(need)


def best_way(need: Need, has: Callable[[Course], bool], cost: Callable[[Way], float]) -> Way | None:
    """Of the alternatives that hold, the cheapest, and of equals the first named."""

    @functools.cache
    def visit(node: Need) -> Way | None:
        if isinstance(node, Course):
            return Way(courses=(node,)) if has(node) else None
        if isinstance(node, Given):
            return Way(given=(node,))
        ways = [way for way in map(visit, node.parts) if way is not None]
        if isinstance(node, OneOf):
            return min(ways, key=cost, default=None)
        if len(ways) < len(node.parts):
            return None
        return Way(
            tuple(dict.fromkeys(course for way in ways for course in way.courses)),
            tuple(dict.fromkeys(given for way in ways for given in way.given)),
        )

    return visit(need)


def without_guesses(need: Need, is_sure: Callable[[Course], bool]) -> Need:
    """Wherever there is a choice, only the alternatives that rest on no guess, if there are any."""

    @functools.cache
    def visit(node: Need) -> tuple[Need, bool]:
        if isinstance(node, Course):
            return node, is_sure(node)
        if isinstance(node, Given):
            return node, not node.is_guess
        parts = [visit(part) for part in node.parts]
        sure = [part for part, is_safe in parts if is_safe]
        if isinstance(node, Every):
            return every(part for part, _ in parts), len(sure) == len(parts)
        return one_of(sure or [part for part, _ in parts]), bool(sure)

    return visit(need)[0]

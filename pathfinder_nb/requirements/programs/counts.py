"""Builds the counts of a program's tree, and says how many units a tree may take."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from ..tree import (
    NOTHING,
    AtLeast,
    Condition,
    Course,
    Pool,
    Requirement,
    all_of,
    also,
    any_of,
    changed,
    courses_in,
    nodes_of,
)
from .rows import Known, Span

Measure = Literal["courses", "units"]
Members = Sequence[Requirement]

MOST_CAPS = 5
_UNLISTED, _FROM_A_POOL = Span(3, 4), Span(2, 5)
_OVERSHOOT = 3


def count_of(count: float, of: Measure, members: Members) -> Requirement:
    if count <= 0:
        return NOTHING
    if of == "courses" and count == 1 and not any(isinstance(e, Pool) for e in members):
        return any_of(distinct(members))
    return AtLeast(count, tuple(distinct(members)), of)


def distinct(members: Members) -> list[Requirement]:
    """Each course in one member only, since one that is listed twice must not count twice."""
    named: set[str] = set()
    sure = {
        c.key for each in members if is_one_course(each) for c in courses_in(each) if not c.doubt
    }
    kept: dict[int, Members] = {}
    # The longest go first, so that a cross-listed course keeps all its names.
    for place, member in sorted(enumerate(members), key=lambda each: -len(courses_in(each[1]))):
        if is_one_course(member):
            own = (each for each in courses_in(member) if not (each.doubt and each.key in sure))
            courses = [each for each in own if each.key not in named]
            named.update(each.key for each in courses)
            kept[place] = [any_of(courses)] if courses else []
    pools: list[Pool] = []
    for place, member in enumerate(members):
        if isinstance(member, Pool):
            inside = {key for key in named if key in member}
            rest = replace(member, excluded=member.excluded | inside)
            kept[place] = [e for e in _pool_without(rest, pools) if isinstance(e, Pool)]
            pools.append(member)
    return [each for place, member in enumerate(members) for each in kept.get(place, [member])]


def is_one_course(member: Requirement) -> bool:
    """A course, or a choice of one among several."""
    nodes = nodes_of(member)
    return all(isinstance(e, Course) or (isinstance(e, AtLeast) and e.is_any) for e in nodes)


def within(
    main: AtLeast,
    caps: Sequence[tuple[float, Members]],
    floors: Iterable[Requirement] = (),
) -> Requirement:
    """ "Five, of which at most one from these" is five, of which at least four from the others."""
    of: Measure = "units" if main.of == "units" else "courses"
    conditions = list(floors)
    for size in range(1, len(caps) + 1):
        for some in itertools.combinations(caps, size):
            capped = [member for _, listed in some for member in listed]
            rest = main.count - sum(most for most, _ in some)
            conditions.append(count_of(rest, of, without(main.parts, capped)))
    return also(count_of(main.count, of, main.parts), *conditions)


def without(members: Members, others: Members) -> list[Requirement]:
    keys = {course.key for other in others for course in courses_in(other)}
    pools = [each for each in others if isinstance(each, Pool)]

    def is_other(key: str) -> bool:
        return key in keys or any(key in pool for pool in pools)

    kept: list[Requirement] = []
    for member in members:
        if isinstance(member, Pool):
            inside = {key for key in keys if key in member}
            kept += _pool_without(replace(member, excluded=member.excluded | inside), pools)
        elif not any(is_other(each.key) for each in courses_in(member)):
            kept.append(member)
    return kept


def _pool_without(pool: Pool, others: Sequence[Pool]) -> list[Requirement]:
    if not others:
        return [pool]
    other, numbers = others[0], pool.numbers
    shared = pool.subjects & other.subjects
    below = range(numbers.start, min(numbers.stop, other.numbers.start))
    above = range(max(numbers.start, other.numbers.stop), numbers.stop)
    pieces = [replace(pool, subjects=shared, numbers=each) for each in (below, above)]
    pieces.append(replace(pool, subjects=pool.subjects - shared))
    kept = (piece for piece in pieces if piece.subjects and piece.numbers)
    spared = [
        Course(key, pool.minimum, doubt=pool.doubt)
        for key in sorted(other.excluded)
        if key in pool and key in replace(other, excluded=frozenset())
    ]
    return [
        *(each for piece in kept for each in _pool_without(piece, others[1:])),
        *without(spared, others[1:]),
    ]


def among(members: Members, others: Members) -> list[Requirement]:
    return without(members, without(members, others))


def spread(counts: Sequence[int], groups: Sequence[Members]) -> Requirement:
    """Each count in a group of its own, as in "four from one field and three from another"."""
    padded = [*counts, *[0] * (len(groups) - len(counts))]
    parts = {(n, at): count_of(n, "courses", g) for n in set(padded) for at, g in enumerate(groups)}
    orders = any_of(
        all_of((parts[n, at] for at, n in enumerate(order)), spends=True)
        for order in dict.fromkeys(itertools.permutations(padded))
    )
    # The total follows from the rest, but the solver is many times faster for being told it.
    return also(count_of(sum(counts), "courses", [e for group in groups for e in group]), orders)


def doubted(tree: Requirement, why: str, keys: Iterable[str] | None = None) -> Requirement:
    """With a doubt on those of its courses, or on all."""
    wanted = None if keys is None else set(keys)

    def mark(node: Requirement) -> Requirement:
        is_meant = isinstance(node, Course) and (wanted is None or node.key in wanted)
        if isinstance(node, Course | Pool) and (is_meant or wanted is None):
            return replace(node, doubt=why)
        return node

    return changed(tree, mark)


def is_decided(tree: Requirement) -> bool:
    return not any(isinstance(node, Condition) for node in nodes_of(tree))


def span_of(node: Requirement, known: Known) -> Span:
    """From its lightest way to its heaviest."""
    if isinstance(node, Course):
        return Span(*(known.units_of(node.key) or _UNLISTED))
    if not isinstance(node, AtLeast):
        return _FROM_A_POOL if isinstance(node, Pool) else Span(0, 0)
    if node.overlaps:
        return span_of(node.parts[0], known)
    if node.of == "units":
        return Span(node.count, node.count + _OVERSHOOT)
    count = int(node.count)
    # A course that is gone has no units to go by, where its alternatives have.
    listed = [e for e in node.parts if not isinstance(e, Course) or known.units_of(e.key)]
    parts = listed if node.is_any and listed else node.parts
    spans = [span_of(e, known) for e in parts for _ in range(count if isinstance(e, Pool) else 1)]
    least, most = sorted(e.least for e in spans), sorted((e.most for e in spans), reverse=True)
    return Span(sum(least[:count]), sum(most[:count]))

"""The ways to read courses that go together: rows with OR and AND between them, and series."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from ...core.codes import parse_code
from ..tree import AtLeast, Course, Requirement, all_of, any_of, children_of, courses_in
from .counts import Members, span_of
from .rows import Known

# The endings of the courses of a series, and of a lecture and its lab.
_RUNS = (("A", "B"), ("A", "B", "C"), ("", "L"))


class Join(NamedTuple):
    word: str
    is_indented: bool


def mended(choice: Requirement, least: float, known: Known) -> Requirement:
    """Pages print "MAT 016A or MAT 016B" under the units of both, and mean both."""

    def mend(part: Requirement) -> Requirement:
        if not (isinstance(part, AtLeast) and part.is_any):
            return part
        keys = [each.key for each in part.parts if isinstance(each, Course)]
        stem = keys[0].removesuffix("A") if len(keys) == len(part.parts) else None
        is_a_run = any(keys == [f"{stem}{end}" for end in run] for run in _RUNS)
        return all_of(part.parts) if is_a_run and span_of(part, known).most < least else part

    is_a_choice = isinstance(choice, AtLeast) and choice.is_any
    return any_of(map(mend, children_of(choice))) if is_a_choice else choice


def series_in(members: Members) -> Requirement | None:
    """Where each course of each series has a row of its own."""

    def series_of(member: Requirement) -> object:
        code = parse_code(courses_in(member)[0].key)
        return code and (code.subject, code.number)

    if any(isinstance(each, AtLeast) and each.is_all for each in members):
        return None
    return any_of(all_of(run) for _, run in itertools.groupby(members, series_of))


def joined(items: Sequence[Requirement | Join]) -> list[Requirement]:
    """The ways to read rows with OR and AND between them."""
    items = list(itertools.dropwhile(lambda each: isinstance(each, Join), items))
    while items and isinstance(items[-1], Join):
        items = items[:-1]
    joins = [each for each in items if isinstance(each, Join)]
    if not joins:
        return []
    # A join that is not indented binds loosest.
    orders = [["or", "and"], ["and", "or"]]
    return [*(_bound(items, order) for order in orders), _between_neighbours(items)]


def _bound(items: Sequence[Requirement | Join], loosest_first: Sequence[str]) -> Requirement:
    joins = {each for each in items if isinstance(each, Join)}
    if not joins:
        return all_of(each for each in items if not isinstance(each, Join))
    loosest = min(joins, key=lambda each: (each.is_indented, loosest_first.index(each.word)))
    runs = itertools.groupby(items, lambda each: each == loosest)
    parts = [_bound(list(run), loosest_first) for is_join, run in runs if not is_join]
    return any_of(parts) if loosest.word == "or" else all_of(parts)


def _between_neighbours(items: Sequence[Requirement | Join]) -> Requirement:
    """OR joins only the two rows beside it."""
    parts: list[Requirement] = []
    for before, item in zip([None, *items], items, strict=False):
        if isinstance(item, Join):
            continue
        is_alternative = isinstance(before, Join) and before.word == "or"
        parts.append(any_of([parts.pop(), item]) if is_alternative else item)
    return all_of(parts)

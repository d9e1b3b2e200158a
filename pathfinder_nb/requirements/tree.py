"""The requirement tree. Every reader makes one, and what a record leaves of one is one too.

Nodes are compared by identity, because the readings of unclear words share their parts.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ..core.codes import parse_code
from ..core.language import say


@dataclass(frozen=True, eq=False)
class Course:
    key: str
    minimum: str | None = None
    concurrent: Literal["allowed", "required"] | None = None
    units: float = 0
    """Filled in by the evaluator, where units are counted."""
    is_spent: bool = False
    """The course was assigned to another part of the tree."""
    doubt: str | None = None
    """Why it may not count, even if it is passed."""

    def __str__(self) -> str:
        words = self.key
        if self.minimum:
            words += say(f" {self.minimum} or better", f" {self.minimum} 或以上")
        if self.concurrent == "allowed":
            words += say(" (can be concurrent)", "（可同时修读）")
        elif self.concurrent == "required":
            words += say(" (at the same time)", "（须同时修读）")
        return words


@dataclass(frozen=True, eq=False)
class Pool:
    """Courses that are described and not named, such as the upper-division ones of a subject."""

    subjects: frozenset[str]
    numbers: range = range(1000)
    excluded: frozenset[str] = frozenset()
    minimum: str | None = None
    doubt: str | None = None

    def __contains__(self, key: str) -> bool:
        code = parse_code(key)
        if code is None or key in self.excluded:
            return False
        return code.subject in self.subjects and code.number in self.numbers

    def __str__(self) -> str:
        return f"{'/'.join(sorted(self.subjects))} {self.numbers.start}–{self.numbers.stop - 1}"


@dataclass(frozen=True, eq=False)
class Condition:
    """Something that we cannot judge, in the source's words."""

    text: str
    courses: tuple[str, ...] = ()

    @property
    def is_an_exam(self) -> bool:
        return re.search(r"(?i)\bexam(?:ination)?s?\b", self.text) is not None

    def __str__(self) -> str:
        return f"‹{self.text}›"


@dataclass(frozen=True, eq=False)
class Standing:
    """Class standing, such as "upper division standing", and the units that give it."""

    text: str
    units: float

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False)
class Assumption:
    """In what remains of a tree: a part that takes no further course, if all goes well."""

    kind: Literal["condition", "reading", "in progress", "may count", "planned"]
    """A `condition` cannot be judged, and a `reading` is the easiest of unclear words. The rest
    are about a course: one that `may count` is on the record, and one that is `planned` is in a
    term that is settled already."""
    words: str = ""
    course: Course | None = None

    @property
    def is_guess(self) -> bool:
        return self.kind in ("condition", "reading")

    def __str__(self) -> str:
        return f"‹{self.course or self.words or self.kind}›"


@dataclass(frozen=True, eq=False)
class AtLeast:
    """The one counting node. "All" and "any" are counts too."""

    count: float
    parts: tuple[Requirement, ...]
    of: Literal["parts", "courses", "units"] = "parts"
    """Only a `Course` or a `Pool` has units, so a program's other parts are spelled out first."""
    spends: bool = False
    """A course may serve only one of the parts."""
    overlaps: bool = False
    """The parts are further conditions on the first one's courses, so their work is not added."""

    @property
    def is_all(self) -> bool:
        return self.of == "parts" and self.count == len(self.parts)

    @property
    def is_any(self) -> bool:
        return self.of == "parts" and self.count == 1

    def weight_of(self, part: Requirement) -> float:
        """What the part adds to the count, once it is met."""
        if isinstance(part, Pool):
            return self.count
        return part.units if self.of == "units" and isinstance(part, Course) else 1

    def is_reached_by(self, parts: Iterable[Requirement]) -> bool:
        return sum(map(self.weight_of, parts)) >= self.count

    def __str__(self) -> str:
        parts = list(map(_bracketed, self.parts))
        if self.is_all:
            return say(" and ", " 且 ").join(parts) or say("nothing", "无")
        if self.is_any:
            return say(" or ", " 或 ").join(parts)
        listed = say(", ", "、").join(parts)
        if self.of == "units":
            return say(f"{self.count:g} units from {listed}", f"{listed} 中的 {self.count:g} 学分")
        return say(f"{self.count:g} of {listed}", f"{listed} 中的 {self.count:g} 门")


@dataclass(frozen=True, eq=False)
class Recommended:
    part: Requirement

    def __str__(self) -> str:
        return _bracketed(self.part) + say(" (recommended)", "（建议）")


@dataclass(frozen=True, eq=False)
class Unclear:
    """Words that can be read in several ways. The first reading names every course."""

    readings: tuple[Requirement, ...]

    def __str__(self) -> str:
        return _bracketed(self.readings[0]) + say(" (unclear scope)", "（范围不明确）")


@dataclass(frozen=True)
class UsedGrades:
    """Of the courses that a clause uses: a GPA, or letter grades only."""

    gpa: float | None = None
    letters_only: bool = False
    pool: Pool | None = None
    """Where they were picked from, if the GPA might be meant of all that were taken there."""


@dataclass(frozen=True)
class TakenGrades:
    """Of every course of a pool that the student has taken."""

    pool: Pool
    gpa: float | None = None
    letters_only: bool = False
    known_to_count: frozenset[str] | None = None
    """If only the major's own courses count: those that we know to be among them."""


@dataclass(frozen=True)
class NoPassGrades:
    """A rule against P/NP that does not list the courses that it covers."""

    known_to_count: frozenset[str] = frozenset()


@dataclass(frozen=True)
class OverallGpa:
    gpa: float


@dataclass(frozen=True)
class UnitLimit:
    units: float
    is_cap: bool
    without_exams: bool = False
    only_uc: bool = False


Check = UsedGrades | TakenGrades | NoPassGrades | OverallGpa | UnitLimit


@dataclass(frozen=True, eq=False)
class Clause:
    """A subtree under the source's own words, with checks on the grades and units."""

    words: str
    part: Requirement
    checks: tuple[Check, ...] = ()
    spends: bool = True
    """False if it only sets terms for its courses, which may then serve other clauses too."""

    def __str__(self) -> str:
        return str(self.part)


Leaf = Course | Pool | Condition | Standing | Assumption
Requirement = Leaf | AtLeast | Recommended | Unclear | Clause
Role = Literal["required", "alternative", "recommended"]

NOTHING = AtLeast(0, ())
IMPOSSIBLE = AtLeast(1, ())


def all_of(parts: Iterable[Requirement], *, spends: bool = False) -> Requirement:
    kept = tuple(dict.fromkeys(part for part in parts if part is not NOTHING))
    return AtLeast(len(kept), kept, spends=spends) if len(kept) > 1 else next(iter(kept), NOTHING)


def any_of(parts: Iterable[Requirement]) -> Requirement:
    kept = tuple(dict.fromkeys(parts))
    if NOTHING in kept:
        return NOTHING
    return kept[0] if len(kept) == 1 else AtLeast(1, kept)


def also(main: Requirement, *conditions: Requirement) -> Requirement:
    """As in "seven courses, of which at least one is in mathematics"."""
    parts = (main, *(each for each in conditions if each is not NOTHING))
    return AtLeast(len(parts), parts, overlaps=True) if len(parts) > 1 else main


def with_parts(node: AtLeast, parts: Iterable[Requirement]) -> Requirement:
    """The same count over other parts, of which any that is `NOTHING` is counted as met."""
    parts = list(parts)
    kept = tuple(part for part in parts if part is not NOTHING)
    count = node.count - (len(parts) - len(kept))
    if count <= 0:
        return NOTHING
    if node.of == "parts" and count == len(kept) == 1:
        return kept[0]
    return AtLeast(count, kept, node.of, node.spends, node.overlaps)


def children_of(node: Requirement) -> tuple[Requirement, ...]:
    match node:
        case AtLeast():
            return node.parts
        case Unclear():
            return node.readings
        case Recommended() | Clause():
            return (node.part,)
    return ()


def with_children(node: Requirement, children: tuple[Requirement, ...]) -> Requirement:
    if children == children_of(node):
        return node
    match node:
        case AtLeast():
            return replace(node, parts=children)
        case Unclear():
            return Unclear(children)
        case Recommended() | Clause():
            return replace(node, part=children[0])
    return node


def changed(tree: Requirement, change: Callable[[Requirement], Requirement]) -> Requirement:
    """A copy with `change` made to each node, from the leaves up. Shared parts stay shared."""

    @functools.cache
    def visit(node: Requirement) -> Requirement:
        return change(with_children(node, tuple(map(visit, children_of(node)))))

    return visit(tree)


def nodes_of(tree: Requirement) -> list[Requirement]:
    """At every depth, each once, in the order in which they are named."""
    seen: dict[Requirement, None] = {}

    def visit(node: Requirement) -> None:
        if node not in seen:
            seen[node] = None
            for child in children_of(node):
                visit(child)

    visit(tree)
    return list(seen)


def courses_in(tree: Requirement) -> list[Course]:
    return [node for node in nodes_of(tree) if isinstance(node, Course)]


def leaves(node: Requirement, role: Role = "required") -> Iterator[tuple[Leaf, Role]]:
    """Each leaf with its role. Of unclear words, only the first reading is followed."""
    if isinstance(node, Leaf):
        yield node, role
        return
    is_choice = isinstance(node, Unclear) or (isinstance(node, AtLeast) and not node.is_all)
    if isinstance(node, Recommended):
        role = "recommended"
    elif is_choice and role == "required":
        role = "alternative"
    for child in node.readings[:1] if isinstance(node, Unclear) else children_of(node):
        yield from leaves(child, role)


def _bracketed(node: Requirement) -> str:
    return f"({node})" if isinstance(node, AtLeast) else str(node)

"""A prerequisite as a tree. `str` gives it in plain words, with every bracket shown."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal


# Compared by identity: the readings of an unclear scope share their parts.
@dataclass(frozen=True, eq=False)
class Course:
    key: str
    minimum: str | None = None
    concurrent: Literal["allowed", "required"] | None = None

    def __str__(self) -> str:
        timing = {"allowed": " (can be concurrent)", "required": " (at the same time)", None: ""}
        return (
            self.key + f" {self.minimum} or better" * bool(self.minimum) + timing[self.concurrent]
        )


@dataclass(frozen=True, eq=False)
class Condition:
    """Something that we cannot judge, in the catalog's words."""

    text: str
    courses: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"‹{self.text}›"


@dataclass(frozen=True, eq=False)
class AllOf:
    parts: tuple[Requirement, ...] = ()

    def __str__(self) -> str:
        return " and ".join(map(_bracketed, self.parts)) or "nothing"


@dataclass(frozen=True, eq=False)
class AnyOf:
    parts: tuple[Requirement, ...]

    def __str__(self) -> str:
        return " or ".join(map(_bracketed, self.parts))


@dataclass(frozen=True, eq=False)
class Recommended:
    part: Requirement

    def __str__(self) -> str:
        return f"{_bracketed(self.part)} (recommended)"


@dataclass(frozen=True, eq=False)
class Unclear:
    """Words that can be read in several ways. The first reading names every course."""

    readings: tuple[Requirement, ...]

    def __str__(self) -> str:
        return f"{_bracketed(self.readings[0])} (unclear scope)"


Requirement = Course | Condition | AllOf | AnyOf | Recommended | Unclear


@dataclass(frozen=True, repr=False)
class Prerequisites:
    text: str
    """The original words."""
    tree: Requirement
    ways_round: tuple[str, ...]
    """Such as "consent of instructor". They never change a verdict."""

    def __repr__(self) -> str:
        ways = f"\nWays round: {'; '.join(self.ways_round)}" * bool(self.ways_round)
        return f"Catalog: {self.text or 'none shown'}\nRead as: {self.tree}{ways}"


def leaves(node: Requirement, role: str = "required") -> Iterator[tuple[Course | Condition, str]]:
    """Each course and condition, as `required`, `alternative` or `recommended`."""
    match node:
        case Course() | Condition():
            yield node, role
        case Recommended():
            yield from leaves(node.part, "recommended")
        case AllOf():
            for part in node.parts:
                yield from leaves(part, role)
        case AnyOf() | Unclear():
            for part in node.parts if isinstance(node, AnyOf) else node.readings[:1]:
                yield from leaves(part, "alternative" if role == "required" else role)


def _bracketed(node: Requirement) -> str:
    return f"({node})" if isinstance(node, AllOf | AnyOf) else str(node)

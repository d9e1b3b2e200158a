"""A prerequisite as a tree. `str` gives it in plain words, with every bracket shown."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ..core.language import say


# Compared by identity: the readings of an unclear scope share their parts.
@dataclass(frozen=True, eq=False)
class Course:
    key: str
    minimum: str | None = None
    concurrent: Literal["allowed", "required"] | None = None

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
        return say(" and ", " 且 ").join(map(_bracketed, self.parts)) or say("nothing", "无")


@dataclass(frozen=True, eq=False)
class AnyOf:
    parts: tuple[Requirement, ...]

    def __str__(self) -> str:
        return say(" or ", " 或 ").join(map(_bracketed, self.parts))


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


Requirement = Course | Condition | AllOf | AnyOf | Recommended | Unclear


@dataclass(frozen=True, repr=False)
class Prerequisites:
    text: str
    """The original words."""
    tree: Requirement
    ways_round: tuple[str, ...]
    """Such as "consent of instructor". They never change a verdict."""

    def __repr__(self) -> str:
        lines = [
            say("Catalog: ", "课程目录：") + (self.text or say("none shown", "未列出")),
            say("Read as: ", "解读为：") + str(self.tree),
        ]
        if self.ways_round:
            lines.append(say("Ways round: ", "变通办法：") + "; ".join(self.ways_round))
        return "\n".join(lines)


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

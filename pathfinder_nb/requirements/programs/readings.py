"""Readings: what someone has made of words that the reader cannot decide, as data."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from ...core.arguments import ANY_CASE
from ...core.codes import split_courses
from ...core.files import path_of
from ...core.language import Phrase, say
from ...core.shell import configured
from ...student.campus import read_data_file
from ..tree import AtLeast, Course, Requirement, all_of, any_of
from . import counts
from .blocks import Block
from .menus import Context, members_of
from .pools import described_in

_OURS = Path(__file__).with_name("readings.toml")
_FAULT = Phrase("The readings in {name} cannot be used.", "{name} 中的解读无法使用。")
_LISTED, _ABOVE = "listed", "above"


class NoSuchListError(Exception):
    """The page no longer has a list that a reading draws on."""


def _checked(member: str) -> str:
    if member not in (_LISTED, _ABOVE) and not member.startswith("[") and not _written(member):
        raise ValueError(
            say(
                f'{member!r} is not a course, a range such as "ECS 120-189", "listed", "above" '
                'or a heading such as "[Group A]"',
                f'{member!r} 不是课程、范围（如 "ECS 120-189"）、"listed"、"above" '
                '或标题（如 "[Group A]"）',
            )
        )
    return member


def _written(member: str) -> list[Requirement]:
    described, rest = described_in(member, {})
    if rest.strip(" ,&") or described.level:
        return []
    if "&" in member:
        return [all_of(map(Course, split_courses(member)))]
    # "MAT/BIS 27A" is one course, and "ECI 132, 135" are two.
    if "/" in member and described.named:
        return [any_of(map(Course, described.named))]
    return list(described.members())


_Members = tuple[Annotated[str, AfterValidator(_checked)], ...]
_Count = Annotated[int, Field(ge=1, le=200)]


class Count(BaseModel, frozen=True, extra="forbid"):
    courses: _Count | None = None
    units: _Count | None = None
    of: _Members = ()

    @property
    def count(self) -> int:
        return self.courses or self.units or 0

    @property
    def measure(self) -> counts.Measure:
        return "courses" if self.courses else "units"


class Rule(Count, frozen=True):
    but_not: _Members = ()
    on_approval: _Members = ()
    at_least: tuple[Count, ...] = ()
    at_most: Annotated[tuple[Count, ...], Field(max_length=counts.MOST_CAPS)] = ()
    spread: tuple[_Count, ...] = ()
    options: tuple[Rule, ...] = ()
    choose: _Count = 1

    @model_validator(mode="after")
    def _says_what_it_counts(self) -> Self:
        is_in_units = self.units is not None and self.courses is None
        caps_differ = any((cap.units is not None) != is_in_units for cap in self.at_most)
        is_counted = bool(self.of) == bool(self.count or self.spread)
        are_bounded = all(each.of and each.count for each in (*self.at_least, *self.at_most))
        if caps_differ or not (is_counted and are_bounded):
            raise ValueError(
                say(
                    "`of` goes with `courses`, `units` or `spread`, and `at_most` counts the same",
                    "`of` 须与 `courses`、`units` 或 `spread` 同用，`at_most` 须用同一种计量",
                )
            )
        has_enough = self.choose <= max(len(self.options), 1) and not (self.of and self.options)
        if not (has_enough and all(each.of or each.options for each in self.options)):
            raise ValueError(
                say(
                    "`options` stands in place of `of`, and needs as many rules as `choose` says",
                    "`options` 用于代替 `of`，其中的规则不得少于 `choose` 的数目",
                )
            )
        if self.spread and not len(self.spread) <= len(self.of) <= 6:
            raise ValueError(say("`spread` takes up to 6 lists", "`spread` 最多用于 6 个列表"))
        return self

    def tree(self, block: Block, context: Context) -> Requirement:
        def members(names: _Members) -> list[Requirement]:
            barred = _members(self.but_not, block, context)
            return counts.without(_members(names, block, context), barred)

        if self.options:
            parts = tuple(each.tree(block, context) for each in self.options)
            return AtLeast(self.choose, parts, spends=self.choose > 1)
        if self.spread:
            return counts.spread(self.spread, [members((name,)) for name in self.of])
        why = say("it needs someone's approval", "需要经过批准")
        on_approval = members(self.on_approval)
        singles = [each for each in on_approval if not (isinstance(each, AtLeast) and each.is_all)]
        listed = counts.without(members(self.of), singles)
        listed = counts.distinct([*listed, *(counts.doubted(each, why) for each in on_approval)])
        floors = [
            counts.count_of(each.count, each.measure, counts.among(listed, members(each.of)))
            for each in self.at_least
        ]
        if self.courses and self.units:
            floors.append(counts.count_of(self.units, "units", listed))
        caps = [(each.count, members(each.of)) for each in self.at_most]
        return counts.within(AtLeast(self.count, tuple(listed), self.measure), caps, floors)


class Reading(Rule, frozen=True):
    program: str
    fingerprint: Annotated[str, Field(pattern="^[0-9a-f]{12}$")]
    says: Annotated[str, Field(min_length=1, max_length=1_000)]
    kind: Annotated[Literal["requirement", "shared", "approval", "note"], ANY_CASE] = "requirement"
    tracks: tuple[str, ...] = ()
    minimum: Annotated[str, Field(pattern="^[A-D][+-]?$")] | None = None

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if (self.kind in ("requirement", "shared")) != bool(self.of or self.options):
            raise ValueError(
                say(
                    "a requirement needs `of` or `options`; an approval or a note has neither",
                    "要求须有 `of` 或 `options`；approval 和 note 则不能有",
                )
            )
        return self

    def is_for(self, title: str, track: str | None) -> bool:
        is_of_the_track = not self.tracks or any(each in (track or "") for each in self.tracks)
        return self.program == title and is_of_the_track


class _File(BaseModel, frozen=True, extra="forbid"):
    format: Literal[1]
    by: Annotated[str, Field(min_length=1, max_length=200)]
    reading: tuple[Reading, ...] = ()


class Signed(NamedTuple):
    reading: Reading
    by: str


def readings_for(title: str, track: str | None) -> Mapping[str, list[Signed]]:
    """By fingerprint. An office's own take the place of all of ours for the same words."""
    own = configured("readings")
    found: dict[str, list[Signed]] = {}
    for place in (_OURS, path_of(own)) if own else (_OURS,):
        file = read_data_file(place, _File, _FAULT)
        of_file: dict[str, list[Signed]] = {}
        for each in file.reading:
            if each.is_for(title, track):
                of_file.setdefault(each.fingerprint, []).append(Signed(each, file.by))
        found |= of_file
    return found


def _members(names: _Members, block: Block, context: Context) -> list[Requirement]:
    return [each for name in names for each in _named(name, block, context)]


def _named(name: str, block: Block, context: Context) -> list[Requirement]:
    if name == _LISTED:
        rows = [*block.rows, *block.lent]
    elif name == _ABOVE:
        rows = context.above
    elif name.startswith("["):
        rows = context.list_named(name.strip("[]"))
    else:
        return _written(name)
    found = members_of([row for row in rows if row.ways], context)
    if not found:
        raise NoSuchListError(name)
    return found

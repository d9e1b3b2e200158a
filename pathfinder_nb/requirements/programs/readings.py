"""Readings: what someone has made of words that the reader cannot decide, as data."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from ...core.codes import split_courses
from ...core.files import path_of
from ...core.language import Phrase, say
from ...core.shell import configured
from ...student.campus import read_data_file
from ..tree import AtLeast, Condition, Course, Pool, Requirement, all_of, any_of
from . import counts
from .blocks import Block
from .lists import Context, members_of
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
    return list(described.members())


_Members = tuple[Annotated[str, AfterValidator(_checked)], ...]
_Count = Annotated[int, Field(ge=1, le=200)]


class Count(BaseModel, frozen=True, extra="forbid"):
    courses: _Count | None = None
    units: _Count | None = None
    of: _Members = ()


class Rule(Count, frozen=True):
    but_not: _Members = ()
    on_approval: _Members = ()
    at_least: tuple[Count, ...] = ()
    at_most: Annotated[tuple[Count, ...], Field(max_length=counts.MOST_CAPS)] = ()
    spread: tuple[_Count, ...] = ()
    options: tuple[Rule, ...] = ()
    choose: _Count = 1
    or_else: str | None = None

    @model_validator(mode="after")
    def _says_what_it_counts(self) -> Self:
        is_in_units = self.units is not None and self.courses is None
        caps_differ = any((cap.units is not None) != is_in_units for cap in self.at_most)
        if bool(self.of) != bool(self.courses or self.units or self.spread) or caps_differ:
            raise ValueError(
                say(
                    "`of` goes with `courses`, `units` or `spread`, and `at_most` counts the same",
                    "`of` 须与 `courses`、`units` 或 `spread` 同用，`at_most` 须用同一种计量",
                )
            )
        if self.spread and not len(self.spread) <= len(self.of) <= 6:
            raise ValueError(say("`spread` takes up to 6 lists", "`spread` 最多用于 6 个列表"))
        return self

    def tree(self, block: Block, context: Context) -> Requirement:
        def members(names: _Members) -> list[Requirement]:
            found = [each for name in names for each in _members(name, block, context)]
            return counts.without(
                found, [e for n in self.but_not for e in _members(n, block, context)]
            )

        def counted(count: Count, listed: list[Requirement]) -> Requirement:
            of: counts.Measure = "courses" if count.courses else "units"
            return AtLeast(count.courses or count.units or 0, tuple(listed), of)

        if self.options:
            parts = tuple(each.tree(block, context) for each in self.options)
            tree: Requirement = AtLeast(self.choose, parts, spends=self.choose > 1)
        elif self.spread:
            tree = counts.spread(self.spread, [members((name,)) for name in self.of])
        else:
            why = say("it needs someone's approval", "需要经过批准")
            on_approval = members(self.on_approval)
            listed = counts.without(members(self.of), on_approval)
            listed += [counts.doubted(each, why) for each in on_approval]
            floors = [counted(e, counts.among(listed, members(e.of))) for e in self.at_least]
            if self.courses and self.units:
                floors.append(counts.count_of(self.units, "units", listed))
            main = counted(self, listed)
            assert isinstance(main, AtLeast)
            caps = [(each.courses or each.units or 0, members(each.of)) for each in self.at_most]
            tree = counts.within(main, caps, floors)
        return any_of([tree, Condition(self.or_else)]) if self.or_else else tree


class Reading(Rule, frozen=True):
    program: str
    fingerprint: Annotated[str, Field(pattern="^[0-9a-f]{12}$")]
    says: Annotated[str, Field(min_length=1, max_length=1_000)]
    kind: Literal["requirement", "shared", "approval", "note"] = "requirement"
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


class _File(BaseModel, frozen=True, extra="forbid"):
    format: Literal[1]
    by: Annotated[str, Field(min_length=1, max_length=200)]
    reading: tuple[Reading, ...] = ()


def readings_for(title: str, track: str | None) -> Mapping[str, tuple[Reading, str]]:
    """By fingerprint, each with who wrote it. An office's own come before ours."""
    own = configured("readings")
    places = [_OURS, *([path_of(own)] if own else [])]
    return {
        each.fingerprint: (each, file.by)
        for file in (read_data_file(place, _File, _FAULT) for place in places)
        for each in file.reading
        if each.program == title
        and (not each.tracks or any(t in (track or "") for t in each.tracks))
    }


def _members(name: str, block: Block, context: Context) -> list[Requirement]:
    if name == _LISTED:
        rows = [*block.rows, *block.lent]
    elif name == _ABOVE:
        rows = context.above
    elif name.startswith("["):
        rows = context.list_named(name.strip("[]"))
    else:
        return _written(name)
    found = [each for each in members_of(rows, context) if not isinstance(each, Pool)]
    if not found:
        raise NoSuchListError(name)
    return found

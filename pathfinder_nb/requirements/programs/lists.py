"""Makes a tree of what a block offers. Of the ways to read it, the printed units choose."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ...core.language import Phrase
from ...student.attempts import USUAL_UNITS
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
    courses_in,
    nodes_of,
)
from . import counts
from .blocks import Block
from .counts import Members, count_of, doubted, span_of
from .joins import joined, mended, series_in
from .menus import Context, Group, Menu, counted
from .pools import Described
from .rows import Span
from .wording import EVERY_GROUP, Bound

# How far from the printed figures a list may be that has no instruction to go by.
_SLACK_UNITS, _SLACK_SHARE = 3, 0.3
# A wider range than this is not for the courses' own units, but for what was taken elsewhere.
_WIDEST_RANGE = 4

_TOO_LIGHT = Phrase(
    "the catalog prints {units} units for this", "课程目录为此项标注的是 {units} 学分"
)

_Tiers = Iterator[list[Requirement]]
"""Readings. A later tier is tried only if none of an earlier one fits."""


class BlockReader:
    def __init__(self, block: Block, context: Context) -> None:
        self._known, self._printed = context.known, block.units
        self._words = block.rows[0].text
        self._menu = menu = Menu(block, context)
        self._sense, self._caps = menu.sense, list(menu.caps)
        self._stricter = [each.text for each in menu.unread if each.may_ask_more]
        self._looser = [each.text for each in menu.unread if each.may_ask_less]

    def tree(self) -> Requirement | None:
        """None if no reading adds up."""
        groups = self._menu.groups
        if not groups:
            return None
        for tier in self._of_one(groups[0]) if len(groups) == 1 else self._of_several(groups):
            if fitting := [each for each in tier if self._fits(each)]:
                best = min(fitting, key=self._misfit)
                return self._with_doubts(self._in_full(self._weighed(self._bounded(best))))
        return None

    # The readings.

    def _of_one(self, group: Group) -> _Tiers:
        is_its_own = group.sense.instructs and not self._sense.has_a_count
        sense = group.sense if is_its_own else self._sense
        members, printed = group.members, self._printed
        has_pools = any(isinstance(each, Pool) for each in members)
        if sense.groups not in (None, 1) and (sense.groups or len(members) > 1):
            self._leave_open()  # it speaks of groups that the markup does not show
        if not has_pools and (sense.courses or 1) == 1 and (ways := joined(group.items)):
            yield [*ways, *([any_of(members)] if sense.courses else [])]
        if sense.is_of_series and not has_pools and (series := series_in(members)):
            yield [any_of(members), series]
        if sense.has_a_count:
            yield [counted(sense, members)]
            return
        if len(members) == 1 and not has_pools:
            yield members
        elif not has_pools:
            may_be_all = sense.takes_all or sense.is_of_series or not sense.is_a_choice
            both = [all_of(members)] * may_be_all + [any_of(members)] * (not sense.takes_all)
            yield [each for each in both if printed is None or self._is_near(each, printed)]
        elif printed and printed.most <= USUAL_UNITS and self._words.startswith("Any"):
            yield [count_of(1, "courses", members)]
        if printed and not (sense.takes_all or sense.is_of_series):
            is_a_menu = has_pools or span_of(all_of(members), self._known).most > printed.least
            yield from self._by_units(printed) if is_a_menu else ()

    def _of_several(self, groups: list[Group]) -> _Tiers:
        sense, printed = self._sense, self._printed
        own = [_alone(group) for group in groups]
        joins = {group.join for group in groups[1:]}
        if sense.groups is not None and sense.has_a_count:
            parts = [counted(g.sense if g.sense.has_a_count else sense, g.members) for g in groups]
            yield [_some_of(sense.groups, parts)]
        elif sense.has_a_count:
            yield from self._counted_across(groups, own)
        elif any(group.sense.is_the_rest for group in groups[1:]) and printed:
            firsts = [each for each, g in zip(own, groups, strict=True) if g.sense.has_a_count]
            yield [also(count_of(printed.least, "units", self._menu.members), *firsts)]
        elif joins == {"or"}:
            yield [any_of(own)]
        elif joins == {"and"}:
            yield [all_of(own, spends=True)]
        elif printed and "or" not in joins:
            both = [all_of(own, spends=True), any_of(own)]
            yield [each for each in both if self._is_near(each, printed)]
            if not any(group.sense.instructs for group in groups):
                yield from self._by_units(printed)

    def _counted_across(self, groups: list[Group], own: list[Requirement]) -> _Tiers:
        sense = self._sense
        # Within a list, "choose one" marks courses of which only one counts.
        inner = [group for group in groups[1:] if group.sense.courses == 1 and not group.join]
        self._caps += [(Bound(1, "courses", Described()), group.members) for group in inner]
        flat = counted(sense, self._menu.members)
        has_counts = any(group.sense.has_a_count and group not in inner for group in groups)
        if sense.courses == 1:
            yield [any_of(own)] if sense.is_of_series or has_counts else [flat, any_of(own)]
        elif {group.join for group in groups[1:]} == {"or"} and has_counts:
            yield [any_of(own)]
        elif not has_counts:
            yield [flat]

    def _by_units(self, printed: Span) -> _Tiers:
        """The last resort, where no words say how many."""
        if printed.most - printed.least > _WIDEST_RANGE:
            self._stricter.append(self._words)
        yield [count_of(printed.least, "units", self._menu.members)]

    # The checksum.

    def _fits(self, tree: Requirement) -> bool:
        is_of_courses = isinstance(tree, AtLeast) and tree.of != "units"
        if isinstance(tree, AtLeast) and is_of_courses and not tree.is_reached_by(tree.parts):
            return False
        members = self._menu.members
        is_certain = len(members) == 1 and not isinstance(members[0], Pool)
        if self._printed is None or (is_certain and not self._sense.has_a_count):
            return tree is not NOTHING
        if not self._printed.least and not self._is_near(tree, self._printed):
            return False
        if isinstance(tree, AtLeast) and tree.is_any and any(map(self._is_too_heavy, tree.parts)):
            return False
        slack = 1 if self._sense.instructs else 0
        return tree is not NOTHING and span_of(tree, self._known).gap_to(self._printed) <= slack

    def _is_too_heavy(self, way: Requirement) -> bool:
        """Several courses that together are far over the printed units are no one alternative."""
        assert self._printed
        is_several = isinstance(way, AtLeast) and way.is_all
        most = self._printed.most * (1 + _SLACK_SHARE) + _SLACK_UNITS
        return is_several and span_of(way, self._known).least > most

    def _misfit(self, tree: Requirement) -> float:
        if self._printed is None:
            return 0
        span, printed = span_of(tree, self._known), self._printed
        # A least of 0 is for those who are let off, and says nothing of the courses.
        return abs(span.most - printed.most) + (printed.least and abs(span.least - printed.least))

    def _is_near(self, tree: Requirement, printed: Span) -> bool:
        return self._misfit(tree) <= max(_SLACK_UNITS, _SLACK_SHARE * printed.most)

    # What the other words make of the reading.

    def _bounded(self, tree: Requirement) -> Requirement:
        menu = self._menu
        if self._printed and (self._sense.courses == 1 or self._sense.is_of_series):
            tree = mended(tree, self._printed.least, self._known)
        if isinstance(tree, AtLeast) and tree.overlaps:
            main, *conditions = tree.parts
        else:
            main, conditions = tree, []
        if not isinstance(main, AtLeast) or (main.of == "parts" and not main.is_any):
            if menu.floors or self._sense.cover or (self._caps and not isinstance(main, Course)):
                self._stricter.append(self._words)
            return any_of([tree, *menu.doubtful])
        if conditions and menu.doubtful:
            self._looser.append(self._words)
        main = AtLeast(main.count, (*main.parts, *menu.doubtful), main.of)
        floors = [*conditions, *self._floors(main), *self._cover()]
        return counts.within(main, self._caps_on(main), floors)

    def _caps_on(self, main: AtLeast) -> list[tuple[float, Members]]:
        """Each in the measure that `main` counts."""
        caps: dict[frozenset[object], tuple[float, Members]] = {}
        for cap, listed in self._caps:
            meant = self._menu.meant_by(cap.courses) or listed
            if not meant:
                self._stricter.append(self._words)
            if capped := counts.among(main.parts, meant):
                keys = frozenset(each if isinstance(each, Pool) else str(each) for each in capped)
                caps[keys] = (self._most(cap, capped, main), capped)
        if len(caps) > counts.MOST_CAPS:
            self._stricter.append(self._words)
        return list(caps.values())[: counts.MOST_CAPS]

    def _most(self, cap: Bound, capped: Members, main: AtLeast) -> float:
        if (cap.of == "units") == (main.of == "units"):
            return cap.count
        if main.of == "units":
            return cap.count * max(span_of(each, self._known).most for each in capped)
        return max(1, cap.count // USUAL_UNITS)

    def _floors(self, main: AtLeast) -> Iterator[Requirement]:
        for floor in self._menu.floors:
            if members := counts.among(main.parts, self._menu.meant_by(floor.courses)):
                yield count_of(floor.count, floor.of, members)
            else:
                self._leave_open()  # so the list is not all there is

    def _cover(self) -> Iterator[Requirement]:
        cover, groups = self._sense.cover, self._menu.groups
        if cover is None:
            return
        # With no groups, "from at least two of" is of the courses themselves.
        lists = [g.members for g in groups] if groups[1:] else [[e] for e in groups[0].members]
        if groups[1:] or cover.groups != EVERY_GROUP:
            yield _some_of(cover.groups, [count_of(cover.courses, "courses", e) for e in lists])
        else:
            self._stricter.append(self._words)

    def _weighed(self, tree: Requirement) -> Requirement:
        """A count of courses may be reached with fewer units than are printed."""
        sense, printed, members = self._sense, self._printed, self._menu.members
        if not (printed and sense.courses and sense.groups is None) or sense.units:
            return tree
        if len(self._menu.groups) > 1 and sense.courses == 1:
            return tree
        full = also(tree, count_of(printed.least, "units", [*members, *self._menu.doubtful]))
        if sense.may_take_more:
            return full
        # A pool holds one-unit courses too, and the page does not say whether those will do.
        has_pools = any(isinstance(each, Pool) and not each.doubt for each in members)
        is_one_count = not any(group.sense.has_a_count for group in self._menu.groups)
        return any_of([full, doubted(tree, self._words)]) if has_pools and is_one_count else tree

    def _in_full(self, tree: Requirement) -> Requirement:
        """A way with far fewer units than are printed may be one that we have misread."""
        courses, printed = courses_in(tree), self._printed
        if not (printed and courses) or any(map(_is_weighed_already, nodes_of(tree))):
            return tree
        spans = [span_of(each, self._known) for each in courses]
        is_listed = all(self._known.units_of(each.key) for each in courses)
        if is_listed and all(each.least < each.most for each in spans):
            enough = printed.least  # the student chooses their units, as for an internship
        elif len(self._menu.members) > 1:
            enough = math.ceil(printed.least * (1 - _SLACK_SHARE))
        else:
            return tree
        if span_of(tree, self._known).least >= enough:
            return tree
        why = _TOO_LIGHT.say(units=printed)
        return any_of([also(tree, count_of(enough, "units", courses)), doubted(tree, why)])

    def _leave_open(self) -> None:
        self._stricter.append(self._words)
        self._looser.append(self._words)

    def _with_doubts(self, tree: Requirement) -> Requirement:
        """Words that may ask more keep it from `met`, and those that may ask less from `unmet`."""
        printed, stricter, looser = self._printed, self._stricter, self._looser
        if self._sense.is_the_rest and printed and printed.least < printed.most - 1:
            stricter.append(self._words)
        if printed and not printed.least:
            looser += [e for e in self._menu.other_ways if not e.lower().startswith("passing")]
        tree = also(tree, *map(Condition, stricter[:1]))
        return any_of([tree, *map(Condition, looser[-1:])])


def _is_weighed_already(node: Requirement) -> bool:
    return isinstance(node, Pool) or (isinstance(node, AtLeast) and node.of == "units")


def _alone(group: Group) -> Requirement:
    """With no units of its own to go by."""
    sense, ways = group.sense, joined(group.items)
    if ways and (sense.courses or 1) == 1:
        return ways[0]
    if sense.has_a_count:
        return counted(sense, group.members)
    return any_of(group.members) if sense.is_a_choice else all_of(group.members)


def _some_of(count: int, parts: list[Requirement]) -> Requirement:
    return AtLeast(len(parts) if count == EVERY_GROUP else count, tuple(parts), spends=True)

"""Reads one block. Of the ways to read its list, the printed units choose."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...core.codes import parse_code, subject_of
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
)
from . import counts
from .blocks import Block, SenseOf
from .counts import Members, count_of, doubted, span_of
from .pools import Described, keys_in
from .rows import Known, Row, Span, keys_of
from .wording import EVERY_GROUP, Bound, Sense, Unread

_NOT_REQUIRED = re.compile(r"(?i)\bnot required\b|^optional$")
# How far from the printed figures a list may be that has no instruction to go by.
_SLACK_UNITS, _SLACK_SHARE = 3, 0.3


class Context(NamedTuple):
    """What a block is read with."""

    sense: SenseOf
    known: Known
    list_named: Callable[[str], list[Row]]
    above: list[Row]
    """The lists before it in its section."""


class Join(NamedTuple):
    word: str
    is_indented: bool


@dataclass
class _Group:
    """The items under one label or one instruction."""

    sense: Sense
    items: list[Requirement | Join] = field(default_factory=list)
    join: str | None = None
    """To the group before."""

    @property
    def members(self) -> list[Requirement]:
        return [each for each in self.items if not isinstance(each, Join)]


def part_of(row: Row, context: Context, printed: Span | None = None) -> Requirement:
    """A course's row, with what its remarks and footnotes say of it."""
    said = context.sense(Row("comment", words) for words in (*row.remarks, *row.footnotes))

    def way_of(way: Sequence[Sequence[str]]) -> Requirement:
        parts = [any_of(Course(key, said.grades.minimum) for key in named) for named in way]
        # The last of a series may be only recommended, and then the units leave no room for it.
        is_spare = printed and printed.least < span_of(all_of(parts), context.known).least
        return all_of(
            parts[:-1] if is_spare and parts[1:] and "Recommended" in row.remarks else parts
        )

    part = any_of(map(way_of, row.ways))
    rules = [each.words for each in said.unread if each.is_a_rule]
    return doubted(part, rules[0]) if rules and not row.units else part


def members_of(rows: Sequence[Row], context: Context) -> list[Requirement]:
    """Every course that the rows list or describe."""
    found: list[Requirement] = []
    for row in rows:
        if row.ways:
            found.append(part_of(row, context))
        elif (described := context.sense([row]).described).has_numbers:
            found += described.members()
    return found


class BlockReader:
    def __init__(self, block: Block, context: Context) -> None:
        self._block, self._context, self._printed = block, context, block.units
        head = self._head()
        self.sense = context.sense(head)
        self._groups = [_Group(Sense())]
        self._caps: list[tuple[Bound, list[Requirement]]] = [(c, []) for c in self.sense.caps]
        self._subjects: list[str] = []
        """Those that the rows under it name."""
        self.unread = list(self.sense.unread)
        self.other_ways = list(self.sense.other_ways)
        self.grades = self.sense.grades
        self._doubtful: list[Requirement] = []
        body = [*block.rows[len(head) :], *block.lent]
        self._gather(body)
        for row in (row for row in block.rows if not row.ways):
            self._read_footnotes(row)
        self._add_described()

    def tree(self) -> Requirement | None:
        """None if no reading adds up."""
        tiers = ((each for each in tier if self._fits(each)) for tier in self._readings())
        best = next(filter(None, (min(t, key=self._misfit, default=None) for t in tiers)), None)
        return best and self._with_doubts(self._bounded(best))

    # Gathering the rows.

    def _head(self) -> list[Row]:
        """A label, a join or a second count begins the list."""
        head: list[Row] = []
        for row in self._block.head:
            own, before = self._context.sense([row]), self._context.sense(head)
            is_a_member = own.described.has_numbers and not own.has_a_count
            begins_the_list = own.is_a_label or own.join or own.instructs or is_a_member
            if head and before.instructs and (begins_the_list or own.described.subjects):
                break
            if head and own.instructs and self._has_pieces(row):
                break
            head.append(row)
        return head

    def _has_pieces(self, first: Row) -> bool:
        later = self._block.rows[self._block.rows.index(first) + 1 :]
        senses = (self._context.sense([row]) for row in later if not row.ways)
        return any(each.instructs and not each.join for each in senses)

    def _gather(self, rows: Sequence[Row]) -> None:
        doubt: str | None = None
        capped: list[Requirement] = []
        for row in rows:
            if row.ways and not any(map(_NOT_REQUIRED.search, row.remarks)):
                part = part_of(replace(row, units=None), self._context, self._printed)
                self._groups[-1].items.append(doubted(part, doubt) if doubt else part)
                capped.append(part)
            elif not row.ways:
                sense = self._context.sense([row])
                doubt = row.text if sense.other_ways and set(keys_in(row.text)) else None
                doubt = doubt or (row.text if sense.other_ways and row.text[-1] == ":" else None)
                capped = []
                self._caps += [(cap, capped) for cap in sense.caps]
                self._gather_words(row, sense)

    def _gather_words(self, row: Row, sense: Sense) -> None:
        group, described = self._groups[-1], sense.described
        self.unread += sense.unread
        self.other_ways += sense.other_ways
        self.grades = sense.grades.over(self.grades)
        self.sense.floors += sense.floors
        if not sense.has_a_count and (described.members() or described.exceptions):
            if described.has_numbers and described.members():
                group.items += described.members()
            else:
                self._subjects += described.subjects
                self.sense.described.exceptions += described.exceptions
        elif sense.has_a_count or sense.is_a_label or sense.is_the_rest or sense.is_of_series:
            last = group.items[-1] if group.items else None
            join = sense.join or (last.word if isinstance(last, Join) else None)
            if group.members:
                self._groups.append(group := _Group(Sense(), join=join))
            if sense.instructs or not group.sense.instructs:
                group.sense = sense
            group.items += described.members() if sense.has_a_count else []
        elif sense.join and not sense.other_ways:
            group.items.append(Join(sense.join, row.is_indented))

    def _read_footnotes(self, row: Row) -> None:
        for words in row.footnotes:
            sense = self._context.sense([Row("comment", words)])
            self.sense.described.exceptions += sense.described.exceptions
            self._caps += [(cap, []) for cap in sense.caps]
            if sense.is_a_choice and not sense.has_a_count and not sense.unread:
                self._groups[0].items += sense.described.members()
            for each in sense.unread:
                listed = {course.key for course in courses_in(all_of(self._members))}
                others = [Course(key) for key in keys_in(each.words) if key not in listed]
                self._doubtful += [doubted(course, words) for course in others]
                if each.is_a_rule or (not others and "combin" in each.words):
                    self.unread.append(each)

    def _add_described(self) -> None:
        sense, context, first = self.sense, self._context, self._groups[0]
        described = replace(sense.described, named=[])
        if described.excludes_the_list:
            listed = keys_of(self._block.rows)
            own = sorted(set(map(subject_of, listed)))
            described.exceptions = [*described.exceptions, *listed]
            self._subjects += own if len(own) == 1 else []
            self._groups = [first := _Group(Sense())]
        if sense.lists and not self._is_only_its_own_list():
            lists = [context.list_named(name) for name in sense.lists]
            rows = [row for each in lists for row in each] if all(lists) else []
            self._groups = [first := _Group(Sense(), [*members_of(rows, context)])]
        if sense.has_those_above:
            first.items += members_of(context.above, context)
        described.subjects = described.subjects or self._subjects
        # Over a list, a subject or a level alone only says what the list is of.
        if not sense.needs_a_list and (described.has_numbers or not self._members):
            first.items += described.members()
        if not self._members and sense.instructs:
            first.items += map(Course, sense.described.named)
        subjects = {s for each in self._members if isinstance(each, Pool) for s in each.subjects}
        excluded = [Course(key) for key in described.excluded(subjects)]
        for group in self._groups if excluded else ():
            group.items = list(counts.without(group.members, excluded))
        self._groups = [group for group in self._groups if group.members]

    def _is_only_its_own_list(self) -> bool:
        return len(self.sense.lists) == 1 and len(self._groups) == 1 and bool(self._members)

    @property
    def _members(self) -> list[Requirement]:
        return [member for group in self._groups for member in group.members]

    # The readings, in tiers. A later tier is tried only if no earlier one fits.

    def _readings(self) -> Iterator[list[Requirement]]:
        if len(self._groups) == 1:
            (group,) = self._groups
            yield from self._of_items(group, self.sense if self.sense.has_a_count else None)
        elif self._groups:
            yield from self._of_groups()

    def _of_items(self, group: _Group, given: Sense | None) -> Iterator[list[Requirement]]:
        sense = given or (group.sense if group.sense.instructs else self.sense)
        members, printed = group.members, self._printed
        has_pools = any(isinstance(each, Pool) for each in members)
        if not has_pools and (sense.courses or 1) == 1 and (joined := _joined(group.items)):
            yield [*joined, *([any_of(members)] if sense.courses else [])]
        if sense.is_of_series and not has_pools and (series := _series_in(members)):
            yield [any_of(members), series]
        if sense.has_a_count:
            yield [_counted(sense, members)]
            return
        if len(members) == 1 and not has_pools:
            yield members
        elif not has_pools:
            may_be_all = sense.is_of_series or not sense.is_a_choice
            both = [all_of(members)] * may_be_all + [any_of(members)] * (not sense.takes_all)
            yield [each for each in both if printed is None or self._is_near(each, printed)]
        if printed and printed.least and not (sense.takes_all or sense.is_of_series):
            if has_pools or span_of(all_of(members), self._context.known).most > printed.least:
                yield [count_of(printed.least, "units", members)]

    def _of_groups(self) -> Iterator[list[Requirement]]:
        sense, groups = self.sense, self._groups
        own = [self._alone(group) for group in groups]
        if sense.groups is not None and sense.has_a_count:
            parts = tuple(
                _counted(g.sense if g.sense.has_a_count else sense, g.members) for g in groups
            )
            count = len(parts) if sense.groups == EVERY_GROUP else sense.groups
            yield [AtLeast(count, parts, spends=True)]
        elif sense.has_a_count:
            # Within a list, "choose one" marks courses of which only one counts.
            inner = [g for g in groups[1:] if g.sense.courses == 1 and not g.join]
            self._caps += [(Bound(1, "courses", Described()), g.members) for g in inner]
            flat = _counted(sense, self._members)
            has_counts = any(g.sense.has_a_count and g not in inner for g in groups)
            if sense.courses == 1:
                yield [any_of(own)] if sense.is_of_series or has_counts else [flat, any_of(own)]
            elif not has_counts:
                yield [flat]
        elif groups[-1].sense.is_the_rest and self._printed:
            firsts = own[:-1] if all(g.sense.instructs for g in groups[:1]) else []
            counted = [each for each, g in zip(firsts, groups, strict=False) if g.sense.has_a_count]
            yield [also(count_of(self._printed.least, "units", self._members), *counted)]
        elif all(group.join == "or" for group in groups[1:]):
            yield [any_of(own)]
        elif not any(group.join == "or" for group in groups):
            both = [all_of(own, spends=True), any_of(own)]
            yield [each for each in both if self._printed and self._is_near(each, self._printed)]
            if not any(group.sense.instructs for group in groups) and self._printed:
                yield [count_of(self._printed.least, "units", self._members)]

    def _alone(self, group: _Group) -> Requirement:
        """With no units of its own to go by."""
        sense, joined = group.sense, _joined(group.items)
        if joined and (sense.courses or 1) == 1:
            return joined[0]
        if sense.has_a_count:
            return _counted(sense, group.members)
        return any_of(group.members) if sense.is_a_choice else all_of(group.members)

    # The checksum.

    def _fits(self, tree: Requirement) -> bool:
        if tree is NOTHING or (
            isinstance(tree, AtLeast) and tree.of != "units" and not tree.is_reached_by(tree.parts)
        ):
            return False
        is_certain = len(self._members) == 1 and not isinstance(self._members[0], Pool)
        if self._printed is None or (is_certain and not self.sense.has_a_count):
            return True
        slack = 1 if self.sense.instructs else 0
        return span_of(tree, self._context.known).gap_to(self._printed) <= slack

    def _misfit(self, tree: Requirement) -> float:
        if self._printed is None:
            return 0
        span, printed = span_of(tree, self._context.known), self._printed
        # A least of 0 is for those who are let off, and says nothing of the courses.
        return abs(span.most - printed.most) + (printed.least and abs(span.least - printed.least))

    def _is_near(self, tree: Requirement, printed: Span) -> bool:
        return self._misfit(tree) <= max(_SLACK_UNITS, _SLACK_SHARE * printed.most)

    # What the other words make of the reading.

    def _bounded(self, tree: Requirement) -> Requirement:
        is_a_count = isinstance(tree, AtLeast) and (tree.of != "parts" or tree.is_any)
        if not isinstance(tree, AtLeast) or not is_a_count:
            if self.sense.floors or (self._caps and not isinstance(tree, Course)):
                self.unread.append(Unread(self._block.rows[0].text))
            return tree
        main = replace(tree, parts=(*tree.parts, *self._doubtful))
        caps = []
        for cap, listed in self._caps:
            capped = _meant(cap.courses, main.parts) or listed
            if cap.of == main.of or (cap.of == "courses" and main.is_any):
                caps.append((cap.count, capped))
            elif main.of == "units":
                heaviest = max((span_of(e, self._context.known).most for e in capped), default=0)
                caps.append((cap.count * heaviest, capped))
            else:
                caps.append((max(1, cap.count // USUAL_UNITS), capped))
        by_courses = {
            frozenset(c.key for e in each for c in courses_in(e)): (n, each) for n, each in caps
        }
        caps = [cap for cap in by_courses.values() if cap[1]]
        if len(caps) > counts.MOST_CAPS:
            return also(main, Condition(self._block.rows[0].text))
        floors = (
            count_of(
                floor.count, floor.of, counts.among(main.parts, _meant(floor.courses, main.parts))
            )
            for floor in self.sense.floors
        )
        return counts.within(main, caps, floors)

    def _with_doubts(self, tree: Requirement) -> Requirement:
        """Words that may ask more keep it from `met`, and those that may ask less from `unmet`."""
        printed = self._printed
        stricter = [each.words for each in self.unread if each.may_ask_more]
        looser = [each.words for each in self.unread if each.may_ask_less]
        if self.sense.is_the_rest and printed and printed.least < printed.most - 1:
            stricter.append(self._block.rows[0].text)
        if printed and not printed.least:
            looser += [each for each in self.other_ways if not each.lower().startswith("passing")]
        tree = also(tree, *map(Condition, stricter[:1]))
        return any_of([tree, *map(Condition, looser[:1])])


def _counted(sense: Sense, members: Members) -> Requirement:
    courses = count_of(sense.courses or 0, "courses", members)
    units = count_of(sense.units or 0, "units", members)
    return units if courses is NOTHING else also(courses, units)


def _meant(described: Described, members: Members) -> list[Requirement]:
    """A level with no subject is of all the subjects of the list."""
    subjects = {subject_of(c.key) for each in members for c in courses_in(each)}
    subjects |= {s for each in members if isinstance(each, Pool) for s in each.subjects}
    if described.has_numbers and not described.subjects:
        described = replace(described, subjects=sorted(subjects))
    return list(described.members())


def _series_in(members: Members) -> Requirement | None:
    """Where each course of each series has a row of its own."""

    def series_of(member: Requirement) -> object:
        code = parse_code(courses_in(member)[0].key)
        return code and (code.subject, code.number)

    if any(isinstance(each, AtLeast) and each.is_all for each in members):
        return None
    return any_of(all_of(run) for _, run in itertools.groupby(members, series_of))


def _joined(items: Sequence[Requirement | Join]) -> list[Requirement]:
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
    for before, item in itertools.pairwise([None, *items]):
        if isinstance(item, Join):
            continue
        is_alternative = isinstance(before, Join) and before.word == "or"
        parts.append(any_of([parts.pop(), item]) if is_alternative else item)
    return all_of(parts)

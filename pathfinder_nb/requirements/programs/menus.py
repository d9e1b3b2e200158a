"""Gathers what a block offers: its courses in their groups, and the bounds and doubts on them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...core.codes import subject_of
from ..tree import Course, Pool, Requirement, all_of, also, any_of, changed, courses_in
from . import vocabulary
from .blocks import Block, SenseOf
from .counts import Members, among, count_of, doubted, span_of, without
from .joins import Join
from .pools import Described, keys_in
from .rows import Known, Row, Span, keys_of
from .wording import Bound, Sense, Unread

_NOT_REQUIRED = re.compile(r"(?i)\bnot required\b|^optional$")


class Context(NamedTuple):
    """What a block is read with."""

    sense: SenseOf
    known: Known
    list_named: Callable[[str], list[Row]]
    above: list[Row]
    """The lists before it in its section."""

    def sense_of(self, texts: Iterable[str]) -> Sense:
        return self.sense(Row("comment", text) for text in texts)


@dataclass
class Group:
    """The items under one label or one instruction."""

    sense: Sense = field(default_factory=Sense)
    items: list[Requirement | Join] = field(default_factory=list)
    join: str | None = None
    """To the group before."""

    @property
    def members(self) -> list[Requirement]:
        return [each for each in self.items if not isinstance(each, Join)]


def counted(sense: Sense, members: Members) -> Requirement:
    units = count_of(sense.units or 0, "units", members)
    return also(count_of(sense.courses, "courses", members), units) if sense.courses else units


def part_of(
    row: Row, context: Context, printed: Span | None = None, *, is_required: bool = False
) -> Requirement:
    """A course's row, with what its remarks and footnotes say of it."""
    said = context.sense_of((*row.remarks, *row.footnotes))

    def way_of(way: Sequence[Sequence[str]]) -> Requirement:
        parts = [
            any_of(Course(k, said.grades.minimum) for k in each) for each in dict.fromkeys(way)
        ]
        if len(parts) < len(way):
            # "MAT 016A & 016B & 016B" is a misprint, which hides a course.
            return doubted(all_of(parts), row.text)
        # The last of a series may be only recommended, and then the units leave no room for it.
        is_spare = printed and printed.least < span_of(all_of(parts), context.known).least
        return all_of(
            parts[:-1] if is_spare and parts[1:] and "Recommended" in row.remarks else parts
        )

    part = any_of(map(way_of, row.ways))
    # No footnote can mean that a course which everyone must take does not count.
    doubts = [] if is_required else [e.text for e in said.unread if _bears_on(e, row)]
    if doubts := doubts + said.caveats:
        return doubted(part, doubts[0])
    return any_of([part, *_substitutes(row, said)])


def _bears_on(unread: Unread, row: Row) -> bool:
    is_of_others = unread.about.named and set(row.keys).isdisjoint(unread.about.named)
    return unread.is_a_rule and (unread.demands or not is_of_others)


def _substitutes(row: Row, said: Sense) -> Iterator[Requirement]:
    """Courses that a footnote lets stand for the row's, on terms that we cannot read."""
    for text in (each.text for each in said.unread):
        if found := vocabulary.REPLACES.search(text):
            before, after = keys_in(text[: found.start()]), keys_in(text[found.end() :])
            new, old = (after, before) if "replaced by" in text else (before, after)
            if set(row.keys) & set(old):
                yield from (Course(key, doubt=text) for key in new)
    for text in said.other_ways:
        yield from (Course(key, doubt=text) for key in keys_in(text) if key not in row.keys)


def members_of(rows: Sequence[Row], context: Context) -> list[Requirement]:
    """Every course that the rows list or describe."""
    found: list[Requirement] = []
    for row in rows:
        if row.ways:
            found.append(part_of(row, context))
        elif (described := context.sense([row]).described).has_numbers:
            found += described.members()
    return found


class Menu:
    def __init__(self, block: Block, context: Context) -> None:
        self._block, self._context = block, context
        self._head = self._head_rows()
        self._head_text = " ".join(row.text for row in self._head) or block.rows[0].text
        self.sense = context.sense(self._head)
        """Of the rows that say what is asked."""
        self.groups = [Group()]
        self.caps: list[tuple[Bound, list[Requirement]]] = [(cap, []) for cap in self.sense.caps]
        """Each with the rows that it stands over."""
        self.floors = list(self.sense.floors)
        self.other_ways = list(self.sense.other_ways)
        self.unread = [*self.sense.unread, *(Unread(e, Described()) for e in self.sense.caveats)]
        self.doubtful: list[Requirement] = []
        """Courses that only unread words name."""
        self._subjects: list[str] = []
        self._exceptions = list(self.sense.described.exceptions)

        self._add_rows([*block.rows[len(self._head) :], *block.lent])
        self._add_footnotes([*block.rows, *block.lent])
        self._add_described()
        self._add_capped()
        self._drop_exceptions()
        self._doubt_what_is_named()
        self.groups = [group for group in self.groups if group.members]

    @property
    def members(self) -> list[Requirement]:
        return [member for group in self.groups for member in group.members]

    def meant_by(self, described: Described) -> list[Requirement]:
        """A level or a number with no subject is of all the subjects of the list."""
        if described.has_numbers and not described.subjects:
            described = replace(described, subjects=sorted(_subjects_of(self.members)))
        return list(described.members())

    def _head_rows(self) -> list[Row]:
        """A label, a join or a second count begins the list."""
        head: list[Row] = []
        for row in self._block.head:
            own, before = self._context.sense([row]), self._context.sense(head)
            is_a_member = own.described.has_numbers and not own.has_a_count
            begins_the_list = own.is_a_label or own.join or own.instructs or is_a_member
            if head and before.instructs and (begins_the_list or own.described.subjects):
                break
            is_for_all = self._block.units and own.units == self._block.units.least
            if head and own.instructs and not is_for_all and self._has_orders_after(len(head)):
                break
            head.append(row)
        return head

    def _has_orders_after(self, place: int) -> bool:
        later = (self._context.sense([row]) for row in self._block.rows[place + 1 :])
        return any(each.instructs and not each.join for each in later)

    def _add_rows(self, rows: Sequence[Row]) -> None:
        over = Row("comment", "")
        capped: list[Requirement] = []
        is_alone = len(rows) == 1
        for row in rows:
            if not row.ways:
                sense = self._context.sense([row])
                over, capped = row, []
                self.caps += [(cap, capped) for cap in sense.caps]
                self._add_words(row, sense)
            elif not any(map(_NOT_REQUIRED.search, (*row.remarks, over.text))):
                part = part_of(row, self._context, self._block.units, is_required=is_alone)
                is_in_doubt = self._is_on_terms(row, over)
                self.groups[-1].items.append(doubted(part, over.text) if is_in_doubt else part)
                capped.append(part)

    def _is_on_terms(self, row: Row, over: Row) -> bool:
        """Whether the words over a course let it count only with approval, or on some terms."""
        sense = self._context.sense([over])
        is_named = not set(row.keys).isdisjoint(keys_in(" ".join(sense.other_ways)))
        return is_named or bool(sense.caveats or (sense.other_ways and over.text.endswith(":")))

    def _add_words(self, row: Row, sense: Sense) -> None:
        group, described = self.groups[-1], sense.described
        self.other_ways += sense.other_ways
        self.floors += sense.floors
        if row.is_indented and len(sense.unread) == 1 and self._is_on_approval(sense.unread[0]):
            self.other_ways.append(row.text)
            return
        self.unread += sense.unread
        if sense.groups is not None or sense.cover or sense.lists or sense.has_those_above:
            # Only the head may draw on other lists.
            self.unread.append(Unread(row.text, Described()))
        if not sense.has_a_count and (described.members() or described.exceptions):
            if described.has_numbers and described.members():
                group.items += described.members()
            else:
                self._subjects += described.subjects
                self._exceptions += described.exceptions
        elif sense.has_a_count or sense.is_a_label or sense.is_the_rest or sense.is_of_series:
            self._start_group(sense)
        elif sense.join and not sense.other_ways:
            if sense.join == "and" and group.sense.has_a_count and group.sense.described.members():
                # "Three upper division courses", AND, a course: the count ends at the AND.
                group.items, group.sense = [counted(group.sense, group.members)], Sense()
            group.items.append(Join(sense.join, row.is_indented))

    def _is_on_approval(self, entry: Unread) -> bool:
        """As is "One other course with approval", at the end of a list to choose from."""
        is_in_a_choice = self.sense.has_a_count and bool(self.members)
        is_a_rule = vocabulary.DEMANDS.search(entry.text)
        return is_in_a_choice and not is_a_rule and bool(vocabulary.APPROVAL.search(entry.text))

    def _start_group(self, sense: Sense) -> None:
        group = self.groups[-1]
        if group.members:
            last = group.items[-1]
            group = Group(join=sense.join or (last.word if isinstance(last, Join) else None))
            self.groups.append(group)
        if sense.instructs or not group.sense.instructs:
            group.sense = sense
        if sense.has_a_count:
            group.items += sense.described.members()

    def _add_footnotes(self, rows: Sequence[Row]) -> None:
        for text in dict.fromkeys(text for row in rows for text in row.footnotes):
            sense = self._context.sense_of([text])
            marked = [row for row in rows if text in row.footnotes]
            courses: list[Requirement] = [Course(key) for key in keys_of(marked)]
            self.caps += [(cap, courses) for cap in sense.caps]
            if all(row.ways for row in marked):
                continue  # `part_of` has the rest
            self._exceptions += sense.described.exceptions
            self.floors += sense.floors
            if sense.is_a_choice and not sense.has_a_count and not sense.unread:
                self.groups[0].items += sense.described.members()
            self.unread += (
                each
                for each in sense.unread
                if each.is_a_rule or each.about.named or "combin" in each.text
            )

    def _add_described(self) -> None:
        """The courses that the head describes, or takes from other lists."""
        sense, context = self.sense, self._context
        described = replace(sense.described, named=[])
        if described.excludes_the_list:
            listed = keys_of(self._block.rows)
            own = sorted(set(map(subject_of, listed)))
            self._exceptions += listed
            self._subjects += own if len(own) == 1 else []
            self.groups = [Group()]
        is_its_own_list = len(sense.lists) == 1 and len(self.groups) == 1 and self.members
        if sense.lists and not is_its_own_list:
            lists = [context.list_named(name) for name in sense.lists]
            rows = [row for each in lists for row in each] if all(lists) else []
            self.groups = [Group(items=[*members_of(rows, context)])]
        for group in self.groups:
            self._narrow(group)
        first = self.groups[0]
        if sense.has_those_above:
            first.items += members_of(context.above, context)
        described.subjects = described.subjects or self._subjects
        # Over a list, a subject alone only says what the list is of.
        if not sense.needs_a_list and (described.has_numbers or not self.members):
            first.items += _unless_spelled_out(described.members(), self.members, self._head_text)
        if not self.members and sense.instructs:
            first.items += map(Course, sense.described.named)

    def _narrow(self, group: Group) -> None:
        """To its list, as in "9 units from Nutrition:" over some courses."""
        own = len(group.sense.described.members()) if group.sense.has_a_count else 0
        pools, rest = group.members[:own], group.members[own:]
        if pools and rest and len(group.items) == len(group.members):
            is_exact = group.sense.described.has_numbers
            group.items = [
                *rest,
                *(_unless_spelled_out(pools, rest, self._head_text) if is_exact else ()),
            ]

    def _add_capped(self) -> None:
        """ "Up to 4 units can be ANT 192" lets in a course that the list leaves out."""
        described = [each for cap, _ in self.caps for each in cap.courses.members()]
        for each in without(described, self.members) if self.members else ():
            is_named = isinstance(each, Course)
            self.groups[-1].items.append(each if is_named else doubted(each, self._head_text))

    def _drop_exceptions(self) -> None:
        exceptions = Described(exceptions=self._exceptions)
        barred = [Course(key) for key in exceptions.excluded(_subjects_of(self.members))]

        def narrowed(node: Requirement) -> Requirement:
            if not isinstance(node, Pool):
                return node
            inside = {key for key in exceptions.excluded(node.subjects) if key in node}
            return replace(node, excluded=node.excluded | inside)

        for group in self.groups if self._exceptions else ():
            group.items = [
                item if isinstance(item, Join) else changed(item, narrowed)
                for item in group.items
                if isinstance(item, Join) or without([item], barred)
            ]

    def _doubt_what_is_named(self) -> None:
        """Unread words about a few courses leave only those in doubt, and not the whole list."""
        for each in [each for each in self.unread if each.is_about_its_courses]:
            self.unread.remove(each)
            named = self.meant_by(replace(each.about, subjects=[]))
            if not vocabulary.NEGATION.search(each.text):
                self.doubtful += (doubted(e, each.text) for e in without(named, self.members))
            for group in self.groups if each.limits else ():
                group.items = [e for item in group.items for e in _in_doubt(item, named, each.text)]


def _unless_spelled_out(pools: Members, listed: Members, words: str) -> Members:
    """Where a list is all of the kind described, others of that kind may not count."""
    named = [each for each in listed if not isinstance(each, Pool)]
    if not named or without(named, pools) or re.search(r"(?i)\bany\b", words):
        return pools
    return [doubted(pool, words) for pool in pools]


def _in_doubt(item: Requirement | Join, named: Members, why: str) -> Sequence[Requirement | Join]:
    if isinstance(item, Join):
        return [item]
    return [*without([item], named), *(doubted(each, why) for each in among([item], named))]


def _subjects_of(members: Members) -> set[str]:
    named = {subject_of(course.key) for each in members for course in courses_in(each)}
    return named.union(*(each.subjects for each in members if isinstance(each, Pool)))

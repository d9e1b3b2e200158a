"""Parts a table into blocks: the rows that go with one figure in its column of units."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from ...core.codes import subject_of
from ...core.files import checksum
from .rows import Row, Span, Table, keys_of
from .wording import Grades, Sense

SenseOf = Callable[[Iterable[Row]], Sense]

_RANKS = {"section": 0, "subsection": 1, "comment": 2, "course": 2}
# Printed subtotals often lag behind a course's change of units.
_SLACK_UNITS, _SLACK_SHARE = 3, 0.08
_LEAST_UNITS = 3
_MORE_OF_A_LIST = re.compile(r"(?i)\b(?:related|other|approved|additional|outside|electives)\b")


@dataclass(eq=False)
class Block:
    section: str
    heading: str
    rows: list[Row]
    units: Span | None = None
    grades: Grades = field(default_factory=Grades)
    """What its section asks of all its courses."""
    is_optional: bool = False
    is_in_doubt: bool = False
    """The printed units do not show that it is required."""
    lent: list[Row] = field(default_factory=list)
    """The list that another table has for it."""

    @property
    def head(self) -> list[Row]:
        """The rows that say what is asked, before any list."""
        for place, row in enumerate(self.rows):
            if row.kind == "course" or (place and row.kind == "subsection"):
                return self.rows[:place]
        return self.rows

    @property
    def has_courses(self) -> bool:
        return any(row.ways for row in self.rows)

    @property
    def fingerprint(self) -> str:
        """Of its words and footnotes, so that a reading lapses when they change."""
        words = [[row.text, str(row.units), *row.footnotes] for row in self.rows]
        return checksum(words)[:12]


def adds_up(total: Span, printed: Span) -> bool:
    return total.gap_to(printed) <= max(_SLACK_UNITS, _SLACK_SHARE * printed.least)


def total_of(blocks: Iterable[Block]) -> Span:
    return Span.sum(each.units for each in blocks if each.units and not each.is_optional)


def blocks_of(table: Table, sense: SenseOf) -> list[Block]:
    parting = _Parting(table.rows, sense)
    for place in range(len(table.rows)):
        parting.add(place)
    parting.close()
    parting.check_sum(None)
    return parting.blocks


def _has_left_its_heading(block: Block, before: Block) -> bool:
    """A heading such as "Physics" does not cover a later list of other subjects."""
    own, earlier = (set(map(subject_of, keys_of(each.rows))) for each in (block, before))
    return before.heading == block.heading and bool(own and earlier) and own.isdisjoint(earlier)


def _gather_under_its_section(blocks: Sequence[Block], subtotal: Row) -> None:
    """A subtotal that names an earlier section shows that the headings since are parts of it."""
    section = ""
    for block in blocks:
        if block.section and subtotal.text.startswith(block.section):
            section = block.section
        elif section:
            block.section, block.heading = section, block.heading or block.section


class _Parting:
    def __init__(self, rows: Sequence[Row], sense: SenseOf) -> None:
        self._rows, self._sense = rows, sense
        self.blocks: list[Block] = []
        self._open: Block | None = None
        self._summed = 0
        """The blocks before this one have had their subtotal."""
        self._section = self._heading = ""
        self._grades: dict[str, Grades] = {}
        self._optional_rank: int | None = None

    def add(self, place: int) -> None:
        row = self._rows[place]
        if row.kind == "total":
            self.close()
            _gather_under_its_section(self.blocks[self._summed :], row)
            self.check_sum(row)
            self._heading, self._optional_rank = "", None
        elif self._open and self._belongs(place, self._open):
            self._open.rows.append(row)
            if row.kind == "course" and not self._open.rows[0].ways and not self._open.units:
                self._open.units = row.units if len(row.ways) > 1 else None
        else:
            self.close(before=row)
            self._start(row)

    def close(self, before: Row | None = None) -> None:
        block, self._open = self._open, None
        if block is None:
            return
        first, sense = block.rows[0], self._sense(block.rows)
        if not block.has_courses and sense.grades != Grades() and not sense.instructs:
            self._grades["section" if first.kind == "section" else "part"] = sense.grades
        is_over_more = before is not None and _RANKS[before.kind] > _RANKS[first.kind]
        if is_over_more and not block.has_courses and not (sense.instructs or sense.unread):
            block.units = None  # the blocks under it have their own
        if (
            first.kind == "comment"
            and self.blocks
            and _has_left_its_heading(block, self.blocks[-1])
        ):
            block.heading = self._heading = ""
        self.blocks.append(block)

    def _start(self, row: Row) -> None:
        sense, rank = self._sense([row]), _RANKS[row.kind]
        title = row.text.partition(";")[0].strip(" :") if sense.is_a_label else ""
        if row.kind == "section":
            self._section, self._heading, self._grades = title or self._section, "", {}
        elif row.kind == "subsection":
            self._heading = title
            if self._rows[0].kind != "comment":
                self._grades.pop("part", None)
        elif (
            self.blocks and self.blocks[-1].has_courses and self.blocks[-1].rows[0].kind != "course"
        ):
            self._heading = ""  # a heading with a list of its own covers no more
        if self._optional_rank is not None and rank <= self._optional_rank:
            self._optional_rank = None
        if sense.is_optional and self._optional_rank is None:
            self._optional_rank = rank
        grades = self._grades.get("part", Grades()).over(self._grades.get("section", Grades()))
        is_optional = self._optional_rank is not None
        self._open = Block(self._section, self._heading, [row], row.units, grades, is_optional)

    def _belongs(self, place: int, block: Block) -> bool:
        row, before = self._rows[place], self._rows[place - 1]
        sense, asked = self._sense([row]), self._sense(block.head)
        follows_a_join = before.kind != "course" and self._is_a_bare_join(before)
        if row.kind == "section":
            return False
        if follows_a_join and (self._sense([before]).join == "or" or not row.units):
            return True
        if row.kind == "course":
            return self._takes_course(row, block, asked)
        if sense.join == "or" or (sense.join and not row.units):
            return True
        if row.units or (sense.is_optional and not row.is_indented):
            return False
        if row.is_indented and block.rows[0].kind != "course":
            return True
        if not (sense.instructs or sense.is_a_label or row.kind == "subsection"):
            if block.has_courses and row.text.endswith(":") and self._leads_to_units(place):
                return False
            return block.rows[0].kind != "course" or row.is_indented
        if block.rows[0].kind == "course" or self._leads_to_units(place):
            return False
        if block.has_courses and block.units and (sense.units or 0) > block.units.most:
            return False
        if not block.has_courses:
            return row.kind == "comment" or asked.instructs or bool(block.units)
        is_grouped = any(
            each.kind == "subsection" or self._sense([each]).is_a_label for each in block.rows[1:]
        )
        if row.kind == "subsection":
            is_announced = before.kind == "comment" and before.text.endswith(":")
            return (is_grouped or is_announced) and bool(block.units)
        return is_grouped or sense.is_the_rest or bool(block.units and not self._has_count(block))

    def _has_count(self, block: Block) -> bool:
        """In the row with the units. A count under that may be for only a part of them."""
        return self._sense(block.rows[:1]).instructs

    def _takes_course(self, row: Row, block: Block, asked: Sense) -> bool:
        if block.rows[0].kind == "course":
            return False
        if not row.units:
            return True
        # Some lists are not indented, and print the units of each course.
        listed = [each for each in block.rows if each.ways]
        is_open = asked.is_a_choice and block.head[-1].text.endswith(":")
        if not is_open or (asked.described.members() and not asked.described.excludes_the_list):
            return row.is_indented and bool(block.units)
        if not listed:
            return True
        is_one_row = asked.courses == 1 and len(listed[0].ways) > 1
        return listed[0].units is not None and not is_one_row

    def _is_a_bare_join(self, row: Row) -> bool:
        return row.text.strip(" :.").lower() in ("or", "and")

    def _leads_to_units(self, place: int) -> bool:
        """Whether a heading or a comment stands over a row with units of its own."""
        rank = _RANKS[self._rows[place].kind]
        for row in self._rows[place + 1 :]:
            if row.kind == "total" or _RANKS[row.kind] < max(rank, 2) or row.ways or row.units:
                return row.units is not None and row.kind in ("comment", "course")
        return False

    def check_sum(self, subtotal: Row | None) -> None:
        """Of the blocks since the last subtotal. None is for the end of the table."""
        asked = [each for each in self.blocks[self._summed :] if not each.is_optional]
        bare = [e for e in asked if not e.units and (e.has_courses or self._counts(e))]
        # A later total is of the whole table.
        is_its_own = subtotal and (not self._summed or re.search(r"(?i).total", subtotal.text))
        if subtotal and is_its_own and subtotal.units and subtotal.units.most:
            self._add_up(asked, bare, subtotal, subtotal.units)
            room = subtotal.units.most - total_of(asked).least
            # Where the subtotal has room for every course of theirs, they are no lists of choices.
            if (
                _LEAST_UNITS * sum(bool(r.ways) for e in self._uncounted(bare) for r in e.rows)
                <= room
            ):
                bare = []
        for block in self._uncounted(bare):
            self._place(block)
        self._summed = len(self.blocks)

    def _add_up(self, asked: list[Block], bare: list[Block], subtotal: Row, printed: Span) -> None:
        """Units that no block has go to the one that prints none, or else to a new block."""
        total = total_of(asked)
        rest = Span(printed.least - total.least, max(printed.most - total.most, 0))
        if len(bare) == 1 and rest.least > 0:
            bare[0].units = Span(rest.least, max(rest))
        elif adds_up(total, printed):
            for block in bare:
                block.is_in_doubt = rest.most <= 0
        elif total.least > printed.most:
            self._make_room(asked, printed)
        elif not bare and not self._is_a_running_sum(printed):
            section = asked[-1].section if asked else self._section
            missing = Span(printed.least - total.most, printed.least - total.most)
            self.blocks.append(Block(section, "", [subtotal], missing))

    def _uncounted(self, blocks: list[Block]) -> list[Block]:
        lists = [e for e in blocks if e in self.blocks and sum(bool(r.ways) for r in e.rows) > 1]
        return [each for each in lists if not (each.units or self._sense(each.rows).instructs)]

    def _place(self, block: Block) -> None:
        """A list with neither units nor a count is more of the choice before it, or in doubt."""
        earlier = [e for e in self.blocks[: self.blocks.index(block)] if e.units or e.has_courses]
        is_after_a_choice = earlier and self._sense(earlier[-1].head).is_a_choice
        if is_after_a_choice and earlier[-1].units and _MORE_OF_A_LIST.search(block.rows[0].text):
            earlier[-1].rows += block.rows
            self.blocks.remove(block)
        else:
            block.is_in_doubt = True

    def _counts(self, block: Block) -> bool:
        return self._sense(block.rows).has_a_count

    def _is_a_running_sum(self, printed: Span) -> bool:
        """As a subtotal is that covers the one before it too."""
        return any(adds_up(total_of(self.blocks[n:]), printed) for n in range(len(self.blocks)))

    def _make_room(self, asked: list[Block], printed: Span) -> None:
        """Too many units: some blocks are the choices of the one before them."""
        for first, leader in enumerate(asked):
            if leader.has_courses or not (leader.units or self._counts(leader)):
                continue
            for end in range(len(asked), first + 1, -1):
                others = total_of([*asked[:first], *asked[end:]])
                own = leader.units or Span(printed.least - others.least, printed.most - others.most)
                if own.least > 0 and adds_up(Span.sum([others, own]), printed):
                    leader.units = own
                    for block in asked[first + 1 : end]:
                        leader.rows += block.rows
                        self.blocks.remove(block)
                    return
        for block in asked:
            block.is_in_doubt = True

"""What each table of a page is: the program itself, a track of it, or a list that it draws on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...core.names import fitting, name_key
from .blocks import Block, SenseOf, adds_up, blocks_of, total_of
from .names import MINOR, TRACK_WORD, track_key
from .rows import ProgramPage, Row, Span, Table

_NO_TRACK = re.compile(r"(?i)\b(?:prerequisit|preparat|recommend|related|suggest|sample|except)")
_BEFORE_A_MINOR = re.compile(r"(?i)\b(?:prerequisit|preparat)")
_HONORS = re.compile(r"(?i)\bhonors\b")
_SECTION = re.compile(r"(?i)^(?:preparatory|depth|lower division|upper division|core)\b")
_ONE_TRACK = re.compile(r"(?i)\b(?:one|an?|which)\b")
_FEW_TRACKS = re.compile(
    r"(?i)(?<!one or )(?<!one of the )"
    r"\b(?:two|three|four|five|six|seven|each|all) (?:of the|areas|tracks|fields)\b"
)


class Layout:
    def __init__(self, page: ProgramPage, sense: SenseOf) -> None:
        self._page, self._sense = page, sense
        tables = [each for each in page.tables if not each.is_prose and each.rows]
        self._blocks = {table: blocks_of(table, sense) for table in tables}
        self._extras = [each for each in tables if self._is_an_extra(each, tables)]
        self._tables = [each for each in tables if each not in self._extras]
        self._wholes = self._whole_programs()
        self._main = self._wholes or self._tables[:1]
        self._offers = self._offers_of_tracks()

    @property
    def tracks(self) -> list[str]:
        if self._wholes:
            return [each.heading for each in self._wholes]
        offered = [row.text.partition(";")[0] for rows in self._offers.values() for row in rows]
        names = offered or [each.heading for each in self._loose_tracks()]
        return list({track_key(name): name.strip(" .:") for name in reversed(names)}.values())[::-1]

    def blocks(self, track: str | None) -> Iterator[Block]:
        """In the page's order. What belongs to no track and to no requirement is optional."""
        mains = [each for each in self._main if not self._wholes or each.heading == track]
        loose = self._loose_tracks()
        used = {*self._main, *loose, *(self._tables_of_tracks() if self._offers else ())}
        for block in (block for table in mains for block in self._blocks[table]):
            if block in self._offers:
                yield from self._of_the_track(block, track or "")
            elif self._stands_for(block, loose):
                yield replace(block, is_optional=True)
            else:
                yield self._for_the_track(self._with_its_list(block, used), track)
        for table in loose:
            if track and track_key(track) in map(track_key, table.headings):
                yield from self._under(table.heading, table)
        for table in self._page.tables:
            if table not in used and self._is_for(track, table):
                yield from self._left_over(table, mains)

    def list_named(self, name: str, track: str | None) -> list[Row]:
        """The rows under the first heading that holds these words."""
        wanted = f" {name_key(name)} "
        tables = [each for each in self._blocks if self._is_for(track, each)]
        for table in tables:
            for place, row in enumerate(table.rows):
                title = f" {name_key(re.split('[:;]', row.text)[0])} "
                is_its_label = wanted in title and self._sense([row]).is_a_label
                if is_its_label and (rows := self._rows_under(table, place)):
                    return rows
        under = [each for each in tables if wanted in f" {name_key(each.heading)} "]
        return list(under[0].rows) if under else []

    def _rows_under(self, table: Table, place: int) -> list[Row]:
        first = table.rows[place]
        rows: list[Row] = []
        for row in table.rows[place + 1 :]:
            is_a_sibling = row.kind == first.kind and self._sense([row]).is_a_label
            is_the_next = bool(row.units) and any(each.ways for each in rows) and not row.ways
            is_higher = row.kind == "subsection" and first.kind == "comment"
            if is_a_sibling or is_the_next or is_higher or row.kind in ("section", "total"):
                break
            rows.append(row)
        return rows if any(each.ways for each in rows) else []

    # Which table is what.

    def _is_an_extra(self, table: Table, tables: Sequence[Table]) -> bool:
        """An emphasis that the page calls optional, honors, or what a minor takes for granted."""
        is_minor = self._page.title.endswith(MINOR)
        if len(tables) == 1:
            return False
        if is_minor and _BEFORE_A_MINOR.search(table.heading):
            return True
        beside = (e for e in self._page.tables if e.is_prose and e.headings == table.headings)
        is_optional = any(re.match(r"(?i)(?:the|an?) optional\b", e.rows[0].text) for e in beside)
        return table is not tables[0] and (is_optional or bool(_HONORS.search(table.heading)))

    def _whole_programs(self) -> list[Table]:
        """Each prints all that one track asks."""
        if (
            not self._tables
            or not self._tables[0].heading
            or self._labels_for_tables(self._tables[0])
        ):
            return []
        first = self._tables[0]
        least = total_of(self._blocks[first]).least
        wholes = [
            table
            for table in self._tables
            if len(table.headings) <= len(first.headings) + 1
            and table.heading
            and not (_NO_TRACK.search(table.heading) or _SECTION.match(table.heading))
            and any(row.kind == "total" for row in table.rows)
            and total_of(self._blocks[table]).most >= least * 0.6
        ]
        is_apart = len({track_key(each.heading) for each in wholes}) == len(wholes)
        return wholes if first in wholes and len(wholes) > 1 and is_apart else []

    def _labels_for_tables(self, table: Table) -> list[Row]:
        return [row for row in table.rows if row.is_indented and self._tables_for(row, table)]

    def _tables_for(self, label: Row, own: Table) -> list[Table]:
        if label.kind != "comment":
            return []
        return self._tables_called(label.text, [each for each in self._tables if each is not own])

    def _tables_called(self, name: str, tables: Sequence[Table]) -> list[Table]:
        key = track_key(name)
        found = fitting(key, (track_key(each.heading) for each in tables))
        return [
            each for each in tables if track_key(each.heading) in found and len(set(found)) == 1
        ]

    def _offers_of_tracks(self) -> dict[Block, list[Row]]:
        """The blocks that list the tracks to pick one from."""
        offers = {}
        for table in self._main if not self._wholes else ():
            for block in self._blocks[table]:
                labels = [r for r in block.rows[1:] if r.is_indented and self._is_a_name(r)]
                words = " ".join(
                    r.text.partition("; at least")[0] for r in block.rows if r not in labels
                )
                is_of_one = _ONE_TRACK.search(words) and not _FEW_TRACKS.search(words)
                found = [row for row in labels if self._tables_for(row, table)]
                if len(found) > 1 and is_of_one and not block.has_courses and not block.is_optional:
                    offers[block] = labels
        return offers

    def _is_a_name(self, row: Row) -> bool:
        name = Row("comment", row.text.partition(";")[0])
        return self._sense([name]).is_a_label and not self._sense([name]).unread

    def _loose_tracks(self) -> list[Table]:
        """Tables that are called tracks, though no row of the first one lists them."""
        if self._wholes or self._offers:
            return []
        named = [row for table in self._main for row in self._labels_for_tables(table)]
        found = [
            table
            for table in self._tables[1:]
            if any(map(TRACK_WORD.search, table.headings)) and not _NO_TRACK.search(table.heading)
        ]
        depth = min((len(each.headings) for each in found), default=0)
        tops = {each.heading: each for each in reversed(found) if len(each.headings) == depth}
        are_lists = named or any(map(self._is_a_list, tops.values()))
        return list(tops.values())[::-1] if len(tops) > 1 and not are_lists else []

    def _is_a_list(self, table: Table) -> bool:
        """It has only courses, and more units of them than the first table leaves open."""
        open_ = total_of(b for e in self._main for b in self._blocks[e] if not b.has_courses)
        is_bare = all(row.kind == "course" for row in table.rows)
        return is_bare and 0 < open_.most < total_of(self._blocks[table]).least

    def _stands_for(self, block: Block, tables: Sequence[Table]) -> bool:
        """As "Restricted Electives: see below" does for tracks that each have its units."""
        if block.has_courses or not block.units or self._sense(block.rows).instructs:
            return False
        units = block.units
        return bool(tables) and all(adds_up(total_of(self._blocks[e]), units) for e in tables)

    def _tables_of_tracks(self) -> list[Table]:
        called = (self._tables_called(name, self._tables[1:]) for name in self.tracks)
        return [table for tables in called for table in tables]

    def _is_for(self, track: str | None, table: Table) -> bool:
        others = {track_key(each) for each in self.tracks if each != track}
        return others.isdisjoint(map(track_key, table.headings))

    # The blocks of one track.

    def _of_the_track(self, offer: Block, track: str) -> Iterator[Block]:
        labels = self._offers[offer]
        earlier = list(self._offers)[: list(self._offers).index(offer)]
        tables = self._tables_called(track, self._tables[1:])
        own = [row for row in labels if track_key(row.text) == track_key(track)]
        block = replace(offer, rows=[r for r in offer.rows if r not in labels or r in own])
        if len(self._offers) > 1 and len(tables) > 1:
            tables = tables[len(earlier) : len(earlier) + 1]
        inner = [each for table in tables for each in self._blocks[table]]
        is_bare = all(each.rows[0].ways for each in inner if each.units)
        is_too_long = offer.units and total_of(inner).least > offer.units.most + 4
        has_no_units = sum(each.has_courses for each in inner) > 1 and not total_of(inner).most
        if inner and offer.units and ((is_bare and is_too_long) or has_no_units):
            yield replace(block, lent=[row for table in tables for row in table.rows])
        elif inner:
            asked = [each for each in inner if each.has_courses or each.units]
            if len(asked) == 1 and not asked[0].units:
                asked[0].units = offer.units
            grades = self._sense(offer.rows).grades.over(offer.grades)
            for each in self._under(track, *tables):
                yield replace(each, grades=each.grades.over(grades))
            yield replace(block, is_optional=True)
        else:
            yield block

    def _under(self, title: str, *tables: Table) -> Iterator[Block]:
        for block in (block for table in tables for block in self._blocks[table]):
            yield replace(block, section=title, heading=block.heading or block.section)

    def _for_the_track(self, block: Block, track: str | None) -> Block:
        """Where a block has a list for each track, only the student's."""
        keys = set(map(track_key, self.tracks))
        labels = [row for row in block.rows[1:] if not row.ways and track_key(row.text) in keys]
        if not track or len(labels) < 2:
            return block
        rows, is_kept = [], True
        for row in block.rows:
            is_kept = track_key(row.text) == track_key(track) if row in labels else is_kept
            rows += [row] * is_kept
        return replace(block, rows=rows)

    def _with_its_list(self, block: Block, used: set[Table]) -> Block:
        """A block with no list may have one further down, under the same heading."""
        if block.has_courses or not block.units:
            return block
        names = [block.heading, block.section, *(row.text for row in block.rows)]
        free = [each for each in self._tables if each not in used]
        by_key = {track_key(each.heading): each for each in reversed(free)}
        tables = dict.fromkeys(by_key[k] for k in map(track_key, names) if k and k in by_key)
        used.update(tables)
        lent = [(Row("subsection", table.heading), *table.rows) for table in tables]
        return replace(block, lent=[r for rows in lent for r in rows if r.kind != "total"])

    def _left_over(self, table: Table, mains: Sequence[Table]) -> Iterator[Block]:
        if table.is_prose or not table.rows:
            yield Block("", table.heading, list(table.rows), self._units_below(table))
            return
        is_of_a_minor = table in self._extras and _BEFORE_A_MINOR.search(table.heading)
        if not is_of_a_minor and (table in self._extras or not self._is_a_part(table, mains)):
            rows = [Row("subsection", table.heading), *table.rows]
            yield Block("", table.heading, rows[not table.heading :], is_optional=True)
            return
        for block in self._under(table.heading, table):
            yield replace(block, is_in_doubt=block.is_in_doubt or bool(is_of_a_minor))

    def _units_below(self, paragraph: Table) -> Span | None:
        """Of the emphases within a track, where a paragraph says to choose one of them."""
        if not any(
            re.search(r"(?i)\bmust (?:choose|select) one\b", r.text) for r in paragraph.rows
        ):
            return None
        below = [each for each in self._tables if each.headings[:-1] == paragraph.headings]
        spans = [each.rows[0].units or total_of(self._blocks[each]) for each in below]
        if len(spans) < 2 or any(each.heading in self.tracks for each in below):
            return None
        return Span(min(each.least for each in spans), max(each.most for each in spans))

    def _is_a_part(self, table: Table, mains: Sequence[Table]) -> bool:
        """Of what is required, as where each section has a table of its own."""
        if _NO_TRACK.search(table.heading) and not _SECTION.match(table.heading):
            return False
        blocks = [block for each in mains for block in self._blocks[each]]
        if any(each.units and not each.has_courses for each in blocks):
            return False  # it may well be the list for that one
        totals = [row.units for row in table.rows if row.kind == "total" and row.units]
        own = total_of(self._blocks[table])
        both = Span.sum([own, total_of(blocks)])
        return any(adds_up(own, total) or adds_up(both, total) for total in totals)

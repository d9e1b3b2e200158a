"""From a program's page to its requirements, for one track."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ...core.language import say
from ..tree import NOTHING, AtLeast, Condition, Requirement, any_of
from . import vocabulary
from .blocks import Block
from .lists import BlockReader
from .menus import Context, part_of
from .names import Title, track_meant
from .needs import Need, Program, ReadAs, Source
from .readings import NoSuchListError, Signed, readings_for
from .rows import Known, ProgramPage, Row, keys_of
from .tracks import Layout
from .wording import Grades, Sense, sense_of

_PREAMBLE = re.compile(r"(?i)\bin addition to meeting\b|\bminimum (?:number of|total) units\b")


class ProgramReader:
    def __init__(self, title: Title, page: ProgramPage, subjects: Mapping[str, str]) -> None:
        self.title = title
        self._read_text = functools.cache(lambda text: sense_of(text, subjects))
        self._layout = Layout(page, self._sense)

    @property
    def tracks(self) -> list[str]:
        return self._layout.tracks

    def track_meant(self, asked: str | None) -> str | None:
        return track_meant(asked, self.tracks, self.title.whole)

    def courses(self, track: str | None) -> list[str]:
        """Those whose entries `read` wants."""
        return keys_of(row for each in self._layout.blocks(track) for row in each.rows + each.lent)

    def read(
        self, track: str | None, known: Known, source: Source, *, unaided: bool = False
    ) -> Program:
        """`unaided` does without readings."""
        readings = {} if unaided else readings_for(self.title.whole, track)
        lists = functools.partial(self._layout.list_named, track=track)
        needs: list[Need] = []
        above: dict[str, list[Row]] = {}
        for block in self._layout.blocks(track):
            before = above.setdefault(block.section, [])
            context = Context(self._sense, known, lists, list(before))
            needs += _needs_of(block, context, readings.get(block.fingerprint))
            if block.rows and not block.rows[0].ways and self._sense(block.head).is_a_choice:
                before += [row for row in block.rows if row.ways]
        if all(each.kind == "note" for each in needs):
            words = say("Its page prints no table of requirements.", "该页面没有列出要求表。")
            needs.append(Need("", words, Condition(words)))
        return Program(self.title, track, tuple(needs), source, known)

    def _sense(self, rows: Iterable[Row]) -> Sense:
        """It is cached, so it is not to be changed."""
        return self._read_text("\n".join(row.text for row in rows if not row.ways))


def _needs_of(block: Block, context: Context, given: list[Signed] | None) -> Iterator[Need]:
    rows = [*block.rows, *block.lent]
    sense = context.sense(block.rows)
    notes = tuple(dict.fromkeys(note for row in rows for note in row.footnotes))
    words = words_of(rows, block)
    need = Need(
        block.section,
        words,
        Condition(words),
        units=block.units,
        grades=_grades_of(block.rows, context).over(block.grades),
        notes=notes,
        courses=tuple(keys_of(rows)),
        fingerprint=block.fingerprint,
    )
    if given:
        yield from _as_read(need, given, block, context)
    elif block.is_optional or _asks_no_course(block, sense):
        yield from _with_no_courses(need, block, context)
    elif block.rows[0].kind == "total":
        yield need
    else:
        yield from _of_a_list(need, block, context)


def _as_read(need: Need, given: list[Signed], block: Block, context: Context) -> list[Need]:
    needs: list[Need] = []
    for reading, by in given:
        try:
            tree = reading.tree(block, context) if reading.of or reading.options else need.tree
        except NoSuchListError:
            return [need]
        is_a_note = reading.kind == "note"
        needs.append(
            replace(
                need,
                tree=NOTHING if is_a_note else tree,
                kind=reading.kind,
                units=None if is_a_note or needs else need.units,
                grades=Grades(reading.minimum).over(need.grades),
                reading=ReadAs(reading.says, by),
            )
        )
    return needs


def _grades_of(rows: Sequence[Row], context: Context) -> Grades:
    """What is asked of all the rows' courses: by their headings, or by the only row itself."""
    is_alone = sum(bool(row.ways) for row in rows) == 1
    notes = (e for row in rows if is_alone or not row.ways for e in (*row.remarks, *row.footnotes))
    return context.sense(rows).grades.over(context.sense_of(notes).grades)


def _asks_no_course(block: Block, sense: Sense) -> bool:
    if block.has_courses or any(row.ways for row in block.lent):
        return False
    # "Choose 0-40 units" is an offer.
    is_an_offer = sense.other_ways and sense.is_a_choice and not sense.unread
    return not block.units or bool(is_an_offer and not block.units.least)


def _with_no_courses(need: Need, block: Block, context: Context) -> Iterator[Need]:
    sense = context.sense(block.rows)
    gpas = [row for row in block.rows if sense.gpa and not block.is_optional]
    for row in gpas:
        if gpa := sense_of(row.text, {}).gpa:
            yield replace(need, words=row.text, tree=NOTHING, kind="gpa", gpa=gpa)
    is_only_headings = all(r.kind != "comment" and len(r.text.split()) < 8 for r in block.rows)
    if _is_a_rule(sense) and not (block.is_optional or gpas or is_only_headings):
        yield _undecided(need, block, context)
    elif need.courses or not (gpas or is_only_headings or _PREAMBLE.search(need.words)):
        yield replace(need, tree=NOTHING, kind="note", units=None)


def _is_a_rule(sense: Sense) -> bool:
    counts = sense.has_a_count and sense.groups is None
    is_bound = sense.caps or sense.floors or any(each.is_a_rule for each in sense.unread)
    return bool(counts or is_bound) and not sense.is_optional


def _undecided(need: Need, block: Block, context: Context) -> Need:
    rows = block.head if need.courses else block.rows
    # An approval that only opens another way is not needed.
    mentions, of_other_ways = (
        len(vocabulary.APPROVAL.findall(" ".join(texts)))
        for texts in ([row.text for row in rows], context.sense(rows).other_ways)
    )
    needs_approval = mentions > of_other_ways
    return replace(need, kind="approval" if needs_approval else "requirement")


def _of_a_list(need: Need, block: Block, context: Context) -> Iterator[Need]:
    tree = BlockReader(block, context).tree()
    if tree is None:
        yield _undecided(need, block, context)
    elif block.is_in_doubt:
        yield replace(need, tree=any_of([tree, need.tree]))
    elif _is_every_row(tree, block):
        said = tuple(r.text for r in block.rows[1:] if not r.ways and len(r.text) > len("AND"))
        for row in (row for row in block.rows if row.ways):
            yield replace(
                need,
                words=words_of([row], block),
                tree=part_of(row, context, is_required=True),
                units=None,
                grades=_grades_of([row], context).over(need.grades),
                notes=(*row.footnotes, *said, *block.rows[0].footnotes),
                courses=tuple(row.keys),
            )
    else:
        yield replace(need, tree=tree)


def _is_every_row(tree: Requirement, block: Block) -> bool:
    """Then each row is shown as a requirement of its own."""
    if not isinstance(tree, AtLeast) or not tree.is_all or tree.overlaps or tree.spends:
        return False
    has_an_or = any(row.text.upper() == "OR" for row in block.rows)
    is_whole = len(tree.parts) == sum(bool(row.ways) for row in block.rows)
    return is_whole and not (has_an_or or block.lent)


def words_of(rows: list[Row], block: Block) -> str:
    """The catalog's own, on one line, after the heading that they stand under."""
    words = ""
    if block.heading and rows and not rows[0].text.startswith(block.heading):
        words = f"{block.heading}:"
    for before, row in zip([None, *rows], rows, strict=False):
        gap = "; " if before and before.ways else " "
        if row.text.upper() in ("OR", "AND") or (before and before.text.upper() in ("OR", "AND")):
            gap = " "
        elif before and not before.ways and before.text[-1:] not in ".:;":
            gap = ": "
        words += gap + row.text + "".join(f" ({remark})" for remark in row.remarks)
    return words.strip()

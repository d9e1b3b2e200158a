"""From a program's page to its requirements, for one track."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from ...core.language import say
from ..tree import NOTHING, AtLeast, Condition, any_of
from .blocks import Block
from .lists import BlockReader, Context, part_of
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
        self._subjects = subjects
        self._layout = Layout(page, self._shared_sense)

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
            context = Context(self._own_sense, known, lists, list(before))
            needs += _needs_of(block, context, readings.get(block.fingerprint))
            if block.rows and not block.rows[0].ways and self._shared_sense(block.head).is_a_choice:
                before += [row for row in block.rows if row.ways]
        if all(each.kind == "note" for each in needs):
            words = say("Its page prints no table of requirements.", "该页面没有列出要求表。")
            needs.append(Need("", words, Condition(words)))
        return Program(self.title, track, tuple(needs), source, known)

    def _shared_sense(self, rows: Iterable[Row]) -> Sense:
        """Not to be changed."""
        return self._read_text("\n".join(row.text for row in rows if not row.ways))

    def _own_sense(self, rows: Iterable[Row]) -> Sense:
        return sense_of("\n".join(row.text for row in rows if not row.ways), self._subjects)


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
        grades=sense.grades.over(block.grades),
        notes=notes,
        courses=tuple(keys_of(rows)),
        fingerprint=block.fingerprint,
    )
    if given:
        yield from _as_read(need, given, block, context)
    elif block.is_optional or not (block.units or need.courses):
        yield from _with_no_courses(need, block, sense)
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


def _with_no_courses(need: Need, block: Block, sense: Sense) -> Iterator[Need]:
    asks = (sense.has_a_count and sense.groups is None) or any(e.is_a_rule for e in sense.unread)
    asks = asks or bool(sense.caps or sense.floors)
    gpas = [] if block.is_optional else [row for row in block.rows if sense.gpa]
    for row in gpas:
        if gpa := sense_of(row.text, {}).gpa:
            yield replace(need, words=row.text, tree=NOTHING, kind="gpa", gpa=gpa)
    if asks and not block.is_optional and not gpas:
        yield need
    elif need.courses or not (gpas or _is_only_headings(block) or _PREAMBLE.search(need.words)):
        yield replace(need, tree=NOTHING, kind="note", units=None)


def _is_only_headings(block: Block) -> bool:
    return all(row.kind != "comment" and len(row.text.split()) < 8 for row in block.rows)


def _of_a_list(need: Need, block: Block, context: Context) -> Iterator[Need]:
    reader = BlockReader(block, context)
    tree = reader.tree()
    if tree is None:
        needs_approval = any(each.needs_approval for each in reader.unread)
        yield replace(need, kind="approval" if needs_approval else "requirement")
        return
    listed = [row for row in block.rows if row.ways]
    is_each = isinstance(tree, AtLeast) and tree.is_all and len(tree.parts) == len(listed)
    if block.is_in_doubt:
        yield replace(need, tree=any_of([tree, need.tree]))
    elif is_each and not (tree.overlaps or tree.spends or any(r.text == "OR" for r in block.rows)):  # type: ignore[union-attr]
        # A list of which all are required is a requirement a row.
        said = tuple(r.text for r in block.rows[1:] if not r.ways and len(r.text) > len("AND"))
        for row in listed:
            yield replace(
                need,
                words=words_of([row], block),
                tree=part_of(replace(row, units=None), context),
                units=None,
                notes=(*row.footnotes, *said, *block.rows[0].footnotes),
                courses=tuple(row.keys),
            )
    else:
        yield replace(need, tree=tree)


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

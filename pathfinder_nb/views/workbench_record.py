"""My courses: a record as a table that can be edited, that table as a record, and the major."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

from ..consultation.engine import Engine
from ..core.errors import InvalidArgumentError
from ..core.grades import LETTERS
from ..core.language import Phrase, say
from ..core.terms import parse_term
from ..student.attempts import (
    DONE,
    IN_PROGRESS,
    NOT_PASSED,
    TRANSFER,
    Attempt,
    Credit,
    grade_in_words,
    plain,
)
from ..student.identity import without_identity
from ..student.record import Record
from ..student.record_files import as_line
from ..student.record_frame import RECORD
from ..student.record_words import NOT_ALL_READ, cells_of
from ..student.repeats import Counted
from ..student.transcript_lines import words_of
from ..student.transcripts import Lines, Unread, read_lines
from .workbench_messages import RecordPage, RecordRow, SaveRecord

_GRADES = (*LETTERS, "P", "NP", IN_PROGRESS, TRANSFER, DONE, NOT_PASSED, "I", "W", "NG")
_LONGEST_CELL = 100
_LOST = Phrase(
    "Lines that were not understood before the record was saved",
    "记录保存之前未能识别的行",
)


def record_page(engine: Engine) -> RecordPage:
    record = engine.record or Record.of(Lines(unread=engine.unread_lines))
    # The words of such lines are never saved, but their warning stays until someone removes it.
    unread = record.unread_lines or ([] if record.complete else [Unread(_LOST.say())])
    credits = RECORD.by_name["credit"].choices
    return RecordPage(
        rows=[*map(_row_of, record.counted), *map(_unread_row, unread)],
        summary=record.summary() if len(record) else "",
        # The table has a warning of its own on such lines.
        notes=[note for note in record.notes if note != NOT_ALL_READ.say()],
        grades=[grade_in_words(grade) for grade in _GRADES],
        credits={name: credits[name].say() for name in get_args(Credit)},
    )


def save_record(engine: Engine, request: SaveRecord) -> None:
    """The table's rows and the pasted text together. With neither, the record is forgotten."""
    pasted = Record.parse(request.text)
    lines, old = Lines(), engine.record or Record()
    before = {each.course: each for each in old.attempts}
    for row in request.rows:
        _read_row(row, lines, before)
    if request.text.strip() and not len(pasted) and not pasted.unread:
        raise InvalidArgumentError(say("No course was found in that text.", "这段文字里没有课程。"))
    if pasted.unread and not len(pasted) and len(old) and not request.rows:
        raise InvalidArgumentError(
            say(
                "No course was understood, so the record is unchanged.",
                "没有识别出任何课程，成绩记录保持不变。",
            )
        )
    record = Record.of(Lines(lines.attempts + pasted.attempts, lines.unread + pasted.unread_lines))
    is_empty = not (len(record) or record.unread)
    engine.set_record(None if is_empty else record, is_correction=request.is_correction)


def programs_text(engine: Engine) -> str:
    return "; ".join(engine.log.programs)


def save_programs(engine: Engine, text: str) -> None:
    engine.set_programs([each for each in re.split("[;；]", text) if each.strip()])


def _row_of(row: Counted) -> RecordRow:
    return RecordRow(**cells_of(row), credit=row.attempt.credit, mark=row.attempt.mark, unread="")


def _unread_row(line: Unread) -> RecordRow:
    keys = [key for word in words_of(line.text) for key in word.courses]
    return RecordRow(
        term=line.term.say() if line.term else "",
        course=keys[0] if len(keys) == 1 else "",
        grade="",
        units="",
        credit=line.credit,
        mark=None,
        note="",
        unread=line.text,
    )


def _read_row(row: RecordRow, lines: Lines, before: Mapping[str, Attempt]) -> None:
    """A row that cannot be read stays in the table as one that was not understood."""
    cells = (row.term, row.course, row.grade, row.units)
    term, course, grade, units = (plain(cell[:_LONGEST_CELL]).strip() for cell in cells)
    when = parse_term(term)
    if row.unread and not grade:
        lines.unread.append(Unread(row.unread, when, row.credit))
        return
    read = read_lines([as_line({"course": course, "grade": _as_read(grade), "units": units})])
    if read.unread or not read.attempts or not grade or (term and not when):
        typed = " ".join(filter(None, [course, grade, units, "" if when else term]))
        if course or grade:
            lines.unread.append(Unread(without_identity(typed, set()), when, row.credit))
        return
    for new in read.attempts:
        # What the table has no column for: a catalog's listing, or "Topics" in a title.
        known = before.get(new.course, new)
        credit = _credit_of(new, row.credit)
        is_credit_alone = new.grade == DONE and credit in ("transfer", "exam")
        lines.attempts.append(
            replace(
                new,
                grade=TRANSFER if is_credit_alone else new.grade,
                term=when,
                credit=credit,
                mark=new.mark or row.mark,
                same_as=known.same_as,
                is_repeatable=new.is_repeatable or known.is_repeatable,
                is_listed=known.is_listed and new.units is not None,
            )
        )


def _credit_of(read: Attempt, chosen: Credit) -> Credit:
    """The row's choice, unless its cells tell more."""
    if chosen == "placement" or not read.is_course or (chosen == "UC" and read.credit != "UC"):
        return read.credit
    return chosen


def _as_read(grade: str) -> str:
    """The reader takes "not passed" for NP, which is another grade."""
    return "failed" if grade == grade_in_words(NOT_PASSED) else grade

"""The `%pathfinder` commands for a student's record."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import pandas as pd

from ..core.errors import InvalidArgumentError
from ..core.language import Phrase, say
from ..student.attempts import gpa_given, units_given
from ..student.record import Record
from ..student.standing import THE_COLLEGE_DECIDES
from .binder import Context, Flag, Word, names_in, phrase, show_note, variable
from .planning_commands import one_rule

_FILE = re.compile(r".*\.(?:csv|tsv|txt|xlsx?|pdf)", re.IGNORECASE)
_VARIABLE = re.compile(r"\$(\w+)|\{(\w+)\}")
_QUOTES = "\"'“”‘’ "
_EXAMPLE = "%pathfinder record MAT 21A B+, ECS 20 in progress"
_NO_RECORD = Phrase("There is no record yet. " + _EXAMPLE, "还没有成绩记录。" + _EXAMPLE)
_CLEARED = Phrase("The record is cleared.", "成绩记录已清除。")
_NEXT_STUDENT = Phrase(
    "What follows is for the next student. No earlier question will reach their report, or the "
    "model.",
    "接下来是下一位学生的咨询。此前的问题不会进入其报告，也不会再提供给模型。",
)
_IF_THE_SAME = Phrase(
    "To change a record and stay with the same student, use %pathfinder correct-record.",
    "如果只是修改同一位学生的记录，请用 %pathfinder correct-record。",
)
_IF_ANOTHER = Phrase(
    "The questions so far count as this student's. If they were not, use %pathfinder next-student.",
    "此前的问题会算作这位学生的。如果不是，请用 %pathfinder next-student。",
)


def _record(context: Context, text: str = "") -> Record | None:
    """record [COURSES|FILE|$VARIABLE|clear]
    Show your courses and grades, or set them for the consultation in use. To clear or replace them
    goes on to the next student."""
    engine = context.session.engine()
    if text.strip(_QUOTES).lower() == "clear":
        engine.next_student()
        show_note(f"{_CLEARED.say()} {_NEXT_STUDENT.say()}", "public")
        return None
    if text.strip(_QUOTES):
        if engine.set_record(_read(text, context)):
            show_note(f"{_NEXT_STUDENT.say()} {_IF_THE_SAME.say()}", "public")
        elif engine.log.state.own_turns:
            show_note(_IF_ANOTHER.say(), "public")
    elif engine.record is None:
        show_note(_NO_RECORD.say())
    return engine.record


def _correct_record(context: Context, text: str) -> Record | None:
    """correct-record COURSES|FILE|$VARIABLE
    Replace the record with another of the same student, whose questions stay theirs."""
    engine = context.session.engine()
    engine.set_record(_read(text, context), is_correction=True)
    return engine.record


def _next_student(context: Context, text: str = "") -> Record | None:
    """next-student [COURSES|FILE|$VARIABLE]
    Go on to another student, with their record if you give one."""
    engine = context.session.engine()
    engine.next_student(_read(text, context) if text.strip(_QUOTES) else None)
    show_note(_NEXT_STUDENT.say(), "public")
    return engine.record


def _read(text: str, context: Context) -> Record:
    record = _record_named(text.strip(_QUOTES), context)
    if record.unread and not record:
        raise InvalidArgumentError(
            say(
                "No course was understood, so the record is unchanged. " + _EXAMPLE,
                "没有识别出任何课程，成绩记录保持不变。" + _EXAMPLE,
            )
        )
    return record


def _record_named(written: str, context: Context) -> Record:
    given: Any = written
    if named := _VARIABLE.fullmatch(written):
        given = variable(named[1] or named[2], context.variables)
    elif written in context.variables:
        given = context.variables[written]
    if isinstance(given, Path) or (isinstance(given, str) and _FILE.fullmatch(given)):
        return Record.load(given)
    return Record.parse(given) if isinstance(given, str) else Record(given)


def _standing(
    context: Context,
    *,
    target: Flag = None,
    units: Flag = None,
    record: Flag = None,
    done: Flag = None,
) -> pd.DataFrame:
    """standing [--target GPA] [--units N] [--done C=GRADE]
    Your GPA and academic standing term by term, and what next term must average to reach 2.0, or
    the target. It is the campus's rule applied to your record; the college decides."""
    from ..planning.recovery_words import standing_as_text

    own = Record(context.record_given(record or done), context.session.engine().catalog)
    if not own:
        raise InvalidArgumentError(_NO_RECORD.say())
    goal = gpa_given(phrase(target)) if target else None
    for line in standing_as_text(own, goal, units_given(phrase(units)) if units else None):
        show_note(line, "personal")
    for note in own.notes:
        show_note(note, "personal")
    show_note(THE_COLLEGE_DECIDES.say())
    return own.terms


def _checklist(
    context: Context,
    first: Word,
    *rest: Word,
    degree: list[Word] | None = None,
    done: list[Word] | None = None,
) -> pd.DataFrame:
    """checklist MAJOR [--degree AB|BS] [--done C=GRADE]
    Check a change-of-major rule, clause by clause, against your record."""
    from ..evidence.meanings import columns_of
    from ..requirements.checklists import NO_VERDICT, checklist

    rule = one_rule(context, [first, *rest], degree)
    typed: Any = names_in(done) if done else None
    engine = context.session.engine()
    record = Record(engine.record).updated(typed).with_catalog(engine.catalog)
    checked = checklist(rule, record)
    # A frame cuts long text short, and these words are the answer.
    words = columns_of(checked)["status"].choices
    for item in checked.to_dict("records"):
        status = words[item["status"]].say()
        show_note(f"“{item['clause']}” → {status}. {item['reason']}", "personal")
    for note in record.notes:
        show_note(note, "personal")
    show_note(NO_VERDICT.say())
    return checked


RECORD_COMMANDS = (_record, _correct_record, _next_student, _standing, _checklist)

"""The `%pathfinder` commands for a student's record."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated, Any

import pandas as pd

from ....analysis.majors._checklist import checklist
from ....analysis.majors._schemas import NO_VERDICT
from ....analysis.transcripts._record import Record
from ....core._errors import InvalidArgumentError
from ....core._privacy import Personal
from ....core.queries._meanings import columns_of
from ....core.text._language import say
from .._output import show_note
from ..parsing._binding import names_in
from ..parsing._command import Context
from ..parsing._words import Word, phrase, variable
from ._planning import one_rule

_FILE = re.compile(r".*\.(?:csv|tsv|txt|xlsx?|pdf)", re.IGNORECASE)
_VARIABLE = re.compile(r"\$(\w+)|\{(\w+)\}")


def _record(context: Context, text: Annotated[str, Personal] = "") -> Record | None:
    """record [COURSES|FILE|$VARIABLE|clear]
    Show your courses and grades, or set them for the consultation in use."""
    consultation, written = context.session.consultation(), text.strip("\"'“”‘’ ")
    if written.lower() == "clear":
        consultation.record = None
        show_note(say("The record is cleared.", "成绩记录已清除。"))
        return None
    if written:
        record = _read(written, context)
        if record.unread and not record.completed:
            raise InvalidArgumentError(
                say(
                    "No course was understood, so the record is unchanged. " + _EXAMPLE,
                    "没有识别出任何课程，成绩记录保持不变。" + _EXAMPLE,
                )
            )
        consultation.record = record
        return record
    if consultation.record is None:
        show_note(say("There is no record yet. " + _EXAMPLE, "还没有成绩记录。" + _EXAMPLE))
    return consultation.record


_EXAMPLE = "%pathfinder record MAT 21A B+, ECS 20 in progress"


def _read(written: str, context: Context) -> Record:
    given: Any = written
    if named := _VARIABLE.fullmatch(written):
        given = variable(named[1] or named[2], context.variables)
    elif written in context.variables:
        given = context.variables[written]
    if isinstance(given, Path) or (isinstance(given, str) and _FILE.fullmatch(given)):
        return Record.load(given)
    return Record.parse(given) if isinstance(given, str) else Record(given)


def _checklist(
    context: Context,
    first: Word,
    *rest: Word,
    degree: list[Word] | None = None,
    done: Annotated[list[Word] | None, Personal] = None,
) -> pd.DataFrame:
    """checklist MAJOR [--degree AB|BS] [--done C=GRADE]
    Check a change-of-major rule, clause by clause, against your record."""
    rule = one_rule(context, phrase([first, *rest]), phrase(degree or []))
    typed: Any = names_in(done) if done else None
    record = Record(context.session.consultation().record).updated(typed)
    checked = checklist(rule, record)
    # A frame cuts long text short, and these words are the answer.
    words = columns_of(checked)["status"].choices
    for item in checked.to_dict("records"):
        status = words[item["status"]].say()
        show_note(f"“{item['clause']}” → {status}. {item['reason']}", "personal")
    show_note(NO_VERDICT.say())
    return checked


COMMANDS = (_record, _checklist)

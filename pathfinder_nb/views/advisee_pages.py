"""A page to print for each student. It is made from that student's standing alone."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..core.columns import Schema
from ..core.files import save_file, writing
from ..core.language import Phrase, current_language
from ..core.terms import term_of
from ..planning.columns import PLAN, ROSTER
from ..planning.rosters import Roster, Standing
from ..requirements.checklists import CHECKLIST
from ..student.attempts import grade_in_words
from .labels import TEMPLATES, cell_text, label

_LONGEST_STEM = 60
_SUMMARY = (
    *("status", "remaining", "earliest_finish", "at_risk", "assumes"),
    *("record_gpa", "bad_rows"),
)
_GOAL = Phrase("Goal: {goal}", "目标：{goal}")
_PRIVATE = Phrase("Private: this page holds a student's grades.", "请勿公开：本页含有学生成绩。")
_PLAN = Phrase("A shortest plan", "一份最短的计划")
_RULE = Phrase("The rule, clause by clause", "逐条核对规定")
_COURSES = Phrase("The courses that were read", "已读入的课程")

Table = list[list[str]]


def write_pages(roster: Roster, folder: Path) -> None:
    with writing(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    is_demo = bool(roster.frame["prov_demo"].any())
    notes = [*roster.caveats, *([label("demo", current_language())] if is_demo else [])]
    stems = Counter(_stem(each).casefold() for each in roster.standings)
    for standing in roster.standings:
        stem, mark = _stem(standing), _mark(standing)
        name = stem if stems[stem.casefold()] == 1 else f"{stem}-{mark[:8]}"

        def is_earlier_page(path: Path, mark: str = mark) -> bool:
            with path.open("rb") as file:
                return mark.encode() in file.read(500)

        data = page(standing, roster.goal, notes).encode(errors="replace")
        save_file(folder / f"{name}.html", data, suffix=".html", may_replace=is_earlier_page)


def page(standing: Standing, goal: str, notes: list[str]) -> str:
    language, gpa = current_language(), standing.cells["record_gpa"]
    cells = standing.cells | {"record_gpa": None if gpa is None else f"{gpa:.2f}"}
    headings, values = _table(ROSTER, _SUMMARY, [cells])
    summary = [
        (heading, value.splitlines())
        for name, heading, value in zip(_SUMMARY, headings, values, strict=True)
        if cells.get(name)
    ]
    taken = [
        {
            "term": row.attempt.term and str(row.attempt.term),
            "course": f"{row.attempt.course}: {grade_in_words(row.attempt.grade)}",
        }
        for row in standing.record.counted
    ]
    tables = {
        _PLAN: _table(PLAN, ("term", "course", "title", "units", "why"), standing.plan),
        _RULE: _table(CHECKLIST, ("clause", "status", "reason"), standing.checklist),
        _COURSES: _table(PLAN, ("term", "course"), taken),
    }
    return TEMPLATES.get_template("advisee.html").render(
        language=language,
        mark=_mark(standing),
        name=" · ".join(dict.fromkeys(filter(None, [cells["student"], cells["student_id"]]))),
        goal=_GOAL.say(goal=goal),
        private=_PRIVATE.say(),
        summary=summary,
        tables={title.say(): table for title, table in tables.items() if len(table) > 1},
        notes=[
            *standing.record.notes,
            *notes,
            label("exported", language, day=f"{datetime.now(UTC):%Y-%m-%d}"),
        ],
    )


def _table(schema: Schema, names: Iterable[str], rows: list[dict[str, Any]]) -> Table:
    """The headings, and then the rows."""
    columns = [schema.by_name[name] for name in names]
    table = [[column.label.say() if column.label else column.name for column in columns]]
    for row in rows:
        table.append([])
        for column in columns:
            value = row.get(column.name)
            if value in column.choices:
                value = column.choices[value].say()
            elif value and column.name in ("term", "earliest_finish"):
                value = term_of(value).say()
            table[-1].append(cell_text(value))
    return table


def _stem(standing: Standing) -> str:
    """Letters and digits only, so that a name cannot lead out of the folder."""
    cells = standing.cells
    parts = dict.fromkeys(filter(None, [cells["student"], cells["student_id"]]))
    return re.sub(r"\W+", "-", " ".join(parts)).strip("-")[:_LONGEST_STEM] or "student"


def _mark(standing: Standing) -> str:
    """Tells this student's earlier page from any other file of that name."""
    who = repr((standing.cells["student"], standing.cells["student_id"]))
    return hashlib.sha256(who.encode(errors="replace")).hexdigest()[:24]

"""A page to print for each student. It is made from that student's standing alone."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..core.columns import Column, Schema
from ..core.files import save_file, writing
from ..core.language import Phrase, current_language
from ..core.terms import term_of
from ..planning.columns import PLAN, ROSTER
from ..planning.rosters import Roster, Standing
from ..requirements.checklist_frames import CHECKLIST
from ..student.attempts import grade_in_words
from .documents import Block, Document, Heading, Paragraph, Summary, Table, as_page
from .labels import cell_text, label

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

        data = as_page(_page(standing, roster.goal, notes))
        save_file(folder / f"{name}.html", data, suffix=".html", may_replace=is_earlier_page)


def _page(standing: Standing, goal: str, notes: list[str]) -> Document:
    language, gpa = current_language(), standing.cells["record_gpa"]
    cells = standing.cells | {"record_gpa": None if gpa is None else f"{gpa:.2f}"}
    filled = [ROSTER.by_name[name] for name in _SUMMARY if cells.get(name)]
    blocks: list[Block] = [
        Paragraph(_GOAL.say(goal=goal)),
        Paragraph(_PRIVATE.say(), "small print"),
        Summary({_heading(each): _cell(each, cells[each.name]).splitlines() for each in filled}),
    ]
    taken = [
        {
            "term": row.attempt.term and str(row.attempt.term),
            "course": f"{row.attempt.course}: {grade_in_words(row.attempt.grade)}",
        }
        for row in standing.record.counted
    ]
    for title, table in [
        (_PLAN, _table(PLAN, ("term", "course", "title", "units", "why"), standing.plan)),
        (_RULE, _table(CHECKLIST, ("clause", "status", "reason"), standing.checklist)),
        (_COURSES, _table(PLAN, ("term", "course"), taken)),
    ]:
        blocks += [Heading(title.say()), table] if table.rows else []
    exported = label("exported", language, day=f"{datetime.now(UTC):%Y-%m-%d}")
    blocks.append(Paragraph([*standing.record.notes, *notes, exported], "small print"))
    name = " · ".join(dict.fromkeys(filter(None, [cells["student"], cells["student_id"]])))
    return Document(name, language, blocks, generator=f"pathfinder-nb {_mark(standing)}")


def _table(schema: Schema, names: Iterable[str], rows: list[dict[str, Any]]) -> Table:
    columns = [schema.by_name[name] for name in names]
    cells = [[_cell(column, row.get(column.name)) for column in columns] for row in rows]
    return Table(list(map(_heading, columns)), cells)


def _heading(column: Column) -> str:
    return column.label.say() if column.label else column.name


def _cell(column: Column, value: Any) -> str:
    if value in column.choices:
        return column.choices[value].say()
    is_a_term = value and column.name in ("term", "earliest_finish")
    return term_of(value).say() if is_a_term else cell_text(value)


def _stem(standing: Standing) -> str:
    """Letters and digits only, so that a name cannot lead out of the folder."""
    cells = standing.cells
    parts = dict.fromkeys(filter(None, [cells["student"], cells["student_id"]]))
    return re.sub(r"\W+", "-", " ".join(parts)).strip("-")[:_LONGEST_STEM] or "student"


def _mark(standing: Standing) -> str:
    """Tells this student's earlier page from any other file of that name."""
    who = repr((standing.cells["student"], standing.cells["student_id"]))
    return hashlib.sha256(who.encode(errors="replace")).hexdigest()[:24]

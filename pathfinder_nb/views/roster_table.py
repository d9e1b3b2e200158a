"""The roster as a table that sorts and filters, where a click opens the student."""

from __future__ import annotations

from collections import Counter
from typing import Any

import traitlets

from ..core.columns import Kind
from ..core.errors import InvalidArgumentError
from ..core.language import Phrase, say, speaking
from ..core.loop import run
from ..core.privacy import output_metadata
from ..planning.caseload.cases import plan_the_degree
from ..planning.caseload.columns import ROSTER, STATUSES
from ..planning.caseload.rosters import Caseload
from . import roster_messages as page
from .advisee_pages import blocks_of, heading_of, name_of, notes_of, shown
from .documents import Block, Paragraph, Table, as_html
from .widget import BundledWidget

_COLUMNS = ("student", "status", "reason", "record_gpa", "last_gpa", "units_earned", "goal")
_MOST_STATIC_ROWS = 50
_COUNT = Phrase("{status}: {count:,}", "{status}：{count:,}")
_FIRST_ROWS = Phrase("The {shown} most urgent of {total:,}.", "{total:,} 人中最紧急的 {shown} 人。")


class RosterTable(BundledWidget):
    _bundle_name = "roster"
    _caseload = traitlets.Dict().tag(sync=True)

    def __init__(self, made: Caseload) -> None:
        self._made = made
        with speaking(made.language):
            self._table = _table_of(made)
            super().__init__(_caseload=self._table)

    def __repr__(self) -> str:
        return " · ".join(each["label"] for each in self._table["statuses"])

    def _respond(self, request: dict[str, Any]) -> page.Student:
        line, made = page.Open(**request).line, self._made
        if line >= len(made.cases):
            raise InvalidArgumentError(say("There is no such student.", "没有这名学生。"))
        case = made.cases[line]
        run(plan_the_degree(case, made.sources))
        return {"name": name_of(case), "html": as_html(blocks_of(case, made, is_printed=False))}

    def _static_form(self) -> tuple[str, str]:
        lines, language = self._table["lines"], self._made.language
        rows = [each["cells"] for each in lines[:_MOST_STATIC_ROWS]]
        cut = _FIRST_ROWS.say(language, shown=len(rows), total=len(lines))
        blocks: list[Block] = [
            Paragraph(repr(self)),
            Table([each["label"] for each in self._table["headings"]], rows),
            Paragraph([cut if len(rows) < len(lines) else "", self._table["notes"]], "small print"),
        ]
        return as_html(blocks), "\n".join([repr(self), *map(" | ".join, rows)])

    def _output_metadata(self) -> dict[str, Any]:
        return output_metadata("personal")


def _table_of(made: Caseload) -> page.Caseload:
    rows = [case.cells | {"student": name_of(case)} for case in made.cases]
    columns = [ROSTER.by_name[name] for name in _COLUMNS]
    columns = [each for each in columns if any(row.get(each.name) is not None for row in rows)]
    counts = Counter(row["status"] for row in rows)
    return {
        "language": made.language,
        "headings": [
            {"label": heading_of(e), "is_a_number": e.kind is Kind.NUMBER} for e in columns
        ],
        "lines": [
            {
                "status": row["status"],
                "cells": [shown(each, row.get(each.name)) for each in columns],
                "risks": row["at_risk"] or "",
            }
            for row in rows
        ],
        "statuses": [
            {"status": status, "label": _COUNT.say(status=words.say(), count=counts[status])}
            for status, words in STATUSES.items()
            if counts[status]
        ],
        "notes": " ".join(notes_of(made)),
        "words": _words(len(rows)),
    }


def _words(total: int) -> page.Words:
    return {
        "roster": say("Your advisees", "你指导的学生"),
        "search": say("Find a name, a major, a course or a reason", "按姓名、专业、课程或原因查找"),
        "all": _COUNT.say(status=say("all", "全部"), count=total),
        "back": say("← All students", "← 返回名册"),
        "previous": say("Previous", "上一个"),
        "next": say("Next", "下一个"),
        "nobody": say("No student matches.", "没有符合条件的学生。"),
        "more": say("Show more", "显示更多"),
        "opening": say("Making this student's page…", "正在生成这名学生的页面…"),
    }

"""A record as a frame, a row an attempt, and back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, get_args

import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core.frames._columns import Column, Kind, Schema
from ...core.frames._origins import STUDENT
from ...core.frames._provenance import with_provenance
from ...core.queries._registry import declare
from ...core.text._language import Phrase, say
from ...core.text._terms import term_of
from ._attempts import MOST_UNITS, Attempt, Counted, Credit, Mark
from ._given import read_pair

RECORD = declare(
    "Record.frame",
    Schema(
        STUDENT,
        (
            Column(
                "course",
                Kind.TEXT,
                "The course's key",
                label=Phrase("Course", "课程"),
                subject="course",
            ),
            Column(
                "grade",
                Kind.TEXT,
                "A letter, `P`, `NP`, `W`, `I`, `NG`, `in progress`, `transfer`, `not passed`, "
                "or `done` for a pass whose grade was not given",
                label=Phrase("Grade", "成绩"),
                wording=Phrase("your grade is {value}", "你的成绩为 {value}"),
                measure="grade",
            ),
            Column(
                "units",
                Kind.NUMBER,
                "Missing if they were not given",
                label=Phrase("Units", "学分"),
                wording=Phrase("{value} unit{s}", "{value} 学分"),
                measure="units",
                unit="units",
            ),
            Column("term", Kind.TEXT, "Such as `Fall 2025`", label=Phrase("Term", "学期")),
            Column(
                "credit",
                Kind.TEXT,
                "`UC`, `transfer`, or `exam` for AP, IB and A-Level credit",
                label=Phrase("Credit from", "学分来源"),
                choices={
                    "UC": Phrase("taken at UC", "在 UC 修读"),
                    "transfer": Phrase("transfer credit", "转学分"),
                    "exam": Phrase("exam credit", "考试抵学分"),
                },
            ),
            Column(
                "mark",
                Kind.TEXT,
                "The transcript's mark on a repeat: `excluded` from the GPA, `included` in it, "
                "`no credit`, or `no units`",
                label=Phrase("Repeat mark", "重修标记"),
                choices={
                    "excluded": Phrase("repeated, excluded from the GPA", "已重修，不计入绩点"),
                    "included": Phrase("repeated, included in the GPA", "已重修，计入绩点"),
                    "no credit": Phrase("no credit", "不计学分"),
                    "no units": Phrase("earns no units", "不获得学分"),
                },
            ),
            Column(
                "in_gpa",
                Kind.FLAG,
                "Whether the grade counts in the GPA; worked out from the other columns",
                label=Phrase("In the GPA", "计入绩点"),
                choices={
                    True: Phrase("counted in the GPA", "计入绩点"),
                    False: Phrase("outside the GPA", "不计入绩点"),
                },
            ),
        ),
        shown=("course", "grade", "units", "term"),
    ),
)


def frame_of(rows: Sequence[Counted], *, complete: bool) -> pd.DataFrame:
    records = [
        {**vars(row.attempt), "term": row.attempt.term and str(row.attempt.term)}
        | {"in_gpa": row.in_gpa}
        for row in rows
    ]
    columns = {
        column.name: pd.Series(column.values(records), dtype=column.kind.dtype)
        for column in RECORD.columns
    }
    return with_provenance(pd.DataFrame(columns), STUDENT.name, complete=complete)


def attempts_in(frame: pd.DataFrame) -> list[Attempt]:
    """Of a frame with our own column names. Only `course` and `grade` are needed."""
    rows = (
        {str(name): cell for name, cell in row.items() if not pd.isna(cell) and cell != ""}
        for row in frame.filter(RECORD.by_name).to_dict("records")
    )
    return [attempt for row in rows if row for attempt in _attempts(row)]


def _attempts(row: dict[str, Any]) -> list[Attempt]:
    course = row.get("course", "")
    units = pd.to_numeric(row.get("units", 0), errors="coerce")
    allowed = {
        "units": 0 <= units <= MOST_UNITS,
        "credit": row.get("credit", "UC") in get_args(Credit),
        "mark": row.get("mark", "included") in get_args(Mark),
    }
    for name, is_allowed in allowed.items():
        if not is_allowed:
            shown = repr(str(row[name])[:20])
            raise InvalidArgumentError(
                say(
                    f"{course} cannot have {shown} in the column {name}.",
                    f"{course} 的 {name} 列不能是 {shown}。",
                )
            )
    return [
        Attempt(
            given.course,
            given.grade,
            float(units) if "units" in row else None,
            term_of(row["term"]) if "term" in row else None,
            given.credit if given.credit != "UC" else row.get("credit", "UC"),
            row.get("mark", given.mark),
        )
        for given in read_pair(course, row.get("grade", ""))
    ]

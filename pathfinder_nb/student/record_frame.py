"""A record as a frame, a row an attempt, and back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

import pandas as pd

from ..core.codes import course_key
from ..core.columns import STUDENT, Column, Kind, Schema
from ..core.errors import InvalidArgumentError
from ..core.frames import with_provenance
from ..core.language import Phrase, say
from ..core.terms import term_of
from .attempts import MOST_UNITS, Attempt, Credit, Mark
from .repeats import Counted
from .transcripts import read_pair

RECORD = Schema(
    STUDENT,
    (
        Column(
            "course",
            Kind.TEXT,
            "The course's key, or an exam's name",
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
            "Missing if neither the record nor a catalog gave them",
            label=Phrase("Units", "学分"),
            wording=Phrase("{value} unit{s}", "{value} 学分"),
            measure="units",
            unit="units",
        ),
        Column("term", Kind.TEXT, "Such as `Fall 2025`", label=Phrase("Term", "学期")),
        Column(
            "credit",
            Kind.TEXT,
            "`UC`, `other UC` for another campus, `transfer`, `exam` for AP, IB and A-Level "
            "credit, or `placement` for a placement exam",
            label=Phrase("Credit from", "学分来源"),
            choices={
                "UC": Phrase("UC Davis", "本校"),
                "other UC": Phrase("another UC campus", "UC 其他分校"),
                "transfer": Phrase("transfer credit", "转学分"),
                "exam": Phrase("exam credit", "考试抵学分"),
                "placement": Phrase("placement exam", "分级考试"),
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
        Column(
            "score",
            Kind.INTEGER,
            "An AP exam's score",
            label=Phrase("AP score", "AP 分数"),
            wording=Phrase("your score is {value}", "你的分数为 {value}"),
        ),
        Column(
            "same_as",
            Kind.TEXT,
            "The course's other forms and cross-listings, from a catalog",
            label=Phrase("The same course as", "等同课程"),
        ),
        Column(
            "repeatable",
            Kind.FLAG,
            "Whether a catalog, or the row itself, says that it may be passed again for credit",
            label=Phrase("May be passed again", "可重复修读"),
        ),
        Column(
            "listed",
            Kind.FLAG,
            "Whether a catalog knew the course",
            label=Phrase("Found in the catalog", "已在课程目录中找到"),
        ),
    ),
    shown=("course", "grade", "units", "term"),
)


def frame_of(rows: Sequence[Counted], *, complete: bool) -> pd.DataFrame:
    records = [
        {**vars(row.attempt), "term": row.attempt.term and str(row.attempt.term)}
        | {"in_gpa": row.in_gpa, "same_as": ", ".join(sorted(row.attempt.same_as)) or None}
        | {"repeatable": row.attempt.is_repeatable, "listed": row.attempt.is_listed}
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
        for row in frame.filter(list(RECORD.by_name)).to_dict("records")
    )
    return [attempt for row in rows if row for attempt in _attempts(row)]


def _attempts(row: dict[str, Any]) -> list[Attempt]:
    course = row.get("course", "")
    units = pd.to_numeric(row.get("units", 0), errors="coerce")
    allowed = {
        "units": 0 <= units <= MOST_UNITS,
        "credit": row.get("credit", "UC") in get_args(Credit),
        "mark": row.get("mark", "included") in get_args(Mark),
        "score": row.get("score", 1) in range(1, 6),
        "repeatable": row.get("repeatable", True) in (True, False),
        "listed": row.get("listed", True) in (True, False),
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
    if "score" in row or row.get("credit") == "placement":
        # An exam keeps its name, even if the campus's rules no longer list it.
        read = [Attempt(str(course), str(row.get("grade", "")), credit="exam")]
    else:
        read = read_pair(course, row.get("grade", ""))
    others = str(row["same_as"]).split(",") if "same_as" in row else []
    return [
        replace(
            given,
            units=float(units) if "units" in row else given.units,
            term=term_of(row["term"]) if "term" in row else None,
            credit=given.credit if row.get("credit", "UC") == "UC" else row["credit"],
            mark=row.get("mark", given.mark),
            same_as=frozenset(course_key(each) for each in others),
            is_repeatable=bool(row.get("repeatable", given.is_repeatable)),
            is_listed=bool(row.get("listed")),
            score=int(row["score"]) if "score" in row else given.score,
        )
        for given in read
    ]

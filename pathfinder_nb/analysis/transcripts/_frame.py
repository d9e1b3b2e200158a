"""A record as a frame, a row an attempt, and back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, get_args

import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core.frames._origins import STUDENT
from ...core.frames._provenance import with_provenance
from ...core.text._language import say
from ...core.text._terms import term_of
from ._attempts import MOST_UNITS, Attempt, Counted, Credit, Mark
from ._given import read_pair
from ._schemas import RECORD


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
            given.credit if row.get("credit", "UC") == "UC" else row["credit"],
            row.get("mark", given.mark),
        )
        for given in read_pair(course, row.get("grade", ""))
    ]

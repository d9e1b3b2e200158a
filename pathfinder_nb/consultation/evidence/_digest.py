"""Evidence as a model reads it: the columns that matter, in few characters, no cut unmarked."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

import pandas as pd

from ...core.frames._days import day_in
from ..record._items import Evidence
from ..record._log import Log
from ._lookups import usual_columns

_BUDGET = 6_000
_LONGEST_COMMENT = 600
_LONGEST_CELL = 20_000
_MOST_ROWS = 100
_ORIGINS = {"notebook": "the user's own data, not official", "derived": "calculated"}


def describe(evidence: Evidence) -> str:
    """What kind of evidence it is and how old, where that is not a fresh look-up."""
    days = evidence.age_in_days()
    labels = [
        _ORIGINS.get(evidence.origin),
        "forum opinion" if evidence.forum else None,
        "self-reported" if evidence.self_reported else None,
        f"fetched {evidence.requested_at:%Y-%m-%d}, {days} days ago" if days > 0 else None,
    ]
    return ", ".join([f"{evidence.rows} rows", *filter(None, labels)])


def digest(log: Log, evidence_id: str, columns: Sequence[str] = (), start: int = 1) -> str:
    """The rows from `start` that fit the budget. Only the first of them is sure to be whole."""
    evidence, frame = log.state.evidence[evidence_id], log.frames[evidence_id]
    lines = [f"{evidence.id}: {describe(evidence)}{_dated(frame)}."]
    lines += [f"Caveat: {_json(note)}" for note in evidence.notes]
    columns = list(dict.fromkeys(columns)) or usual_columns(evidence, frame)
    if evidence.origin == "notebook" and start == 1:
        others = [name for name in frame if name not in columns and "prov_" not in str(name)]
        if others:
            lines.append(f"Other columns: {_json(others)}")
    page = frame.loc[start : start + _MOST_ROWS - 1, columns]
    rows = [
        {name: plain_cell(value, name, whole=not position) for name, value in record.items()}
        for position, record in enumerate(page.to_dict("records"))
    ]
    if len(rows) == 1:
        lines.append(f"[{evidence.id}.{start}] {_json(rows[0])}")
    elif rows:
        lines += _table(evidence.id, rows, start)
    shown = sum(line.startswith(f"[{evidence.id}.") for line in lines)
    if start + shown <= evidence.rows:
        lines.append(f"Not shown: rows {start + shown}-{evidence.rows}. See read_evidence.")
    return "\n".join(lines)


def _table(evidence_id: str, rows: list[dict[Any, Any]], start: int) -> list[str]:
    shared = {name: value for name, value in rows[0].items() if all(r[name] == value for r in rows)}
    varying = [name for name in rows[0] if name not in shared]
    lines = [f"In every row shown: {_json(shared)}"] if shared else []
    lines.append(f"Columns: {_json(varying)[1:-1]}")
    size = 0
    for number, row in enumerate(rows, start):
        line = f"[{evidence_id}.{number}] {_json([row[name] for name in varying])[1:-1]}"
        size += len(line)
        if size > _BUDGET and number > start:
            break
        lines.append(line)
    return lines


def _dated(frame: pd.DataFrame) -> str:
    as_of = frame["prov_as_of"].min() if "prov_as_of" in frame else None
    return f", as of {as_of:%Y-%m-%d}" if isinstance(as_of, pd.Timestamp) else ""


def plain_cell(value: Any, column: object, *, whole: bool) -> Any:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp):
        return day_in(column, value)
    if isinstance(value, float):
        return round(value, 4)
    longest = (
        _LONGEST_COMMENT if column in ("comment", "text", "quoted") and not whole else _LONGEST_CELL
    )
    if isinstance(value, str) and len(value) > longest:
        return f"{value[:longest]}[CUT: {len(value) - longest} more characters]"
    return value


def _json(value: object) -> str:
    # As JSON, a review cannot break out of its line and pose as something else.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)

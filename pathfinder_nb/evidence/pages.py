"""Evidence as a model reads it: a page at a time, the columns that matter, no cut unmarked."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import pandas as pd

from ..core.columns import day_in
from ..core.hints import without_hints
from .lookups import usual_columns
from .store import Evidence, Store
from .values import value_of
from .wording import Table

T = TypeVar("T")
Cells = dict[Any, Any]

_BUDGET = 6_000
_LONGEST_COMMENT = 600
_LONGEST_CELL = 20_000
_MOST_ROWS = 100
_ORIGINS = {"notebook": "the user's own data, not official", "derived": "calculated"}


class Rows(NamedTuple):
    """The part of some evidence that a tool gives. With no columns, it is the usual ones."""

    evidence_id: str
    start: int = 1
    columns: Sequence[str] = ()
    only: Sequence[int] = ()
    """These rows, in place of a page from `start`."""


def cells_of(store: Store, rows: Rows) -> dict[int, Cells]:
    """As many rows as a page could hold, by their numbers. Only the first is sure to be whole."""
    evidence, frame = store.state.evidence[rows.evidence_id], store.frames[rows.evidence_id]
    columns = list(dict.fromkeys(rows.columns)) or usual_columns(evidence, frame)
    page = frame.loc[list(rows.only) or slice(rows.start, rows.start + _MOST_ROWS - 1), columns]
    return {
        number: {name: _plain(v, name, whole=number == rows.start) for name, v in cells.items()}
        for number, cells in zip(page.index, page.to_dict("records"), strict=True)
    }


def as_many_as_fit(
    items: Iterable[T], characters: int, written: Callable[[T], str] | None = None
) -> list[T]:
    """The first, and those after it that stay within so many characters; by default, of JSON."""
    fitting: list[T] = []
    for item in items:
        characters -= len(written(item) if written else as_json(item))
        if fitting and characters < 0:
            break
        fitting.append(item)
    return fitting


def describe(evidence: Evidence) -> str:
    """What kind of evidence it is and how old, where that is not a fresh look-up."""
    days = evidence.age_in_days()
    labels = [
        _ORIGINS.get(evidence.origin),
        "forum opinion" if evidence.forum else None,
        "self-reported" if evidence.self_reported else None,
        f"supposing {evidence.supposing}" if evidence.supposing else None,
        f"fetched {evidence.requested_at:%Y-%m-%d}, {days} days ago" if days > 0 else None,
    ]
    return ", ".join([f"{evidence.rows} rows", *filter(None, labels)])


def values_of(store: Store, rows: Rows) -> dict[int, Cells]:
    """As `cells_of`, but each cell as what a reference to it becomes."""
    id_ = rows.evidence_id
    table = Table(id_, store.frames[id_], {}, is_users=store.is_users(id_))

    def value(number: int, name: str, cell: object) -> object:
        if name not in table.columns:
            return cell
        words = value_of(table, number - 1, name, _LONGEST_CELL * 2).words
        return _plain(words, name, whole=number == rows.start)

    page = cells_of(store, rows)
    filled = {name for cells in page.values() for name, cell in cells.items() if cell is not None}
    # That a course has no prerequisites is worth saying. Other empty columns are not.
    shown = filled | {name for name, column in table.columns.items() if column.missing}
    return {
        number: {name: value(number, name, cell) for name, cell in cells.items() if name in shown}
        for number, cells in page.items()
    }


def digest(store: Store, rows: Rows, told: set[str]) -> str:
    """A page in few characters, for our own model. `told` gains the caveats that it now has."""
    evidence, frame = store.state.evidence[rows.evidence_id], store.frames[rows.evidence_id]
    lines = [f"{evidence.id}: {describe(evidence)}{_dated(frame)}."]
    lines += caveat_lines(evidence.notes, told)
    if evidence.origin == "notebook" and rows.start == 1:
        shown = rows.columns or usual_columns(evidence, frame)
        if others := [name for name in frame if name not in shown and "prov_" not in str(name)]:
            lines.append(f"Other columns: {as_json(others)}")
    headings, row_lines = _table(evidence.id, values_of(store, rows))
    lines += headings + row_lines
    if rows.only and len(rows.only) < evidence.rows:
        lines.append("Other rows: see read_evidence.")
    elif not rows.only and (following := rows.start + len(row_lines)) <= evidence.rows:
        lines.append(f"Not shown: rows {following}-{evidence.rows}. See read_evidence.")
    return "\n".join(lines)


def caveat_lines(caveats: Iterable[str], told: set[str]) -> list[str]:
    new = [each for each in dict.fromkeys(map(without_hints, caveats)) if each not in told]
    told.update(new)
    return [f"Caveat: {as_json(each)}" for each in new if each]


def _table(evidence_id: str, rows: dict[int, Cells]) -> tuple[list[str], list[str]]:
    """The lines of headings, and a line for each row that fits."""
    if len(rows) <= 1:
        return [], [f"[{evidence_id}.{number}] {as_json(row)}" for number, row in rows.items()]
    first = next(iter(rows.values()))
    shared = {name: v for name, v in first.items() if all(r[name] == v for r in rows.values())}
    varying = [name for name in first if name not in shared]
    headings = [f"In every row shown: {as_json(shared)}"] if shared else []
    headings.append(f"Columns: {as_json(varying)[1:-1]}")
    lines = (
        f"[{evidence_id}.{number}] {as_json([row[name] for name in varying])[1:-1]}"
        for number, row in rows.items()
    )
    return headings, as_many_as_fit(lines, _BUDGET, str)


def _dated(frame: pd.DataFrame) -> str:
    as_of = frame["prov_as_of"].min() if "prov_as_of" in frame else None
    return f", as of {as_of:%Y-%m-%d}" if isinstance(as_of, pd.Timestamp) else ""


def _plain(value: Any, column: object, *, whole: bool) -> Any:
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


def as_json(value: object) -> str:
    # As JSON, a review cannot break out of its line and pose as something else.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)

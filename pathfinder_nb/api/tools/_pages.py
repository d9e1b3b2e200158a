"""Evidence as an assistant gets it: where it is from, and a page of rows with their fact lines."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, TypeVar

import pandas as pd
from typing_extensions import TypedDict

from ...answers._tables import Table
from ...answers._wording import fact_line
from ...consultation.evidence._digest import plain_cell
from ...consultation.evidence._lookups import tool_of, usual_columns
from ...core._loop import checkpoint
from ...core.frames._origins import DERIVED, Origin, Standing
from ._evidence_log import Kept
from ._tool import LONGEST_MESSAGE

T = TypeVar("T")

_PAGE_CHARACTERS = 12_000
_MOST_URLS = 3
_MOST_CAVEATS = 20


class Provenance(TypedDict):
    source: str
    standing: Standing
    urls: list[str]
    requested_at: datetime
    as_of: str | None
    complete: bool
    demo: bool


class Heading(TypedDict):
    evidence_id: str
    title: str
    total_rows: int
    columns: list[str]
    provenance: Provenance
    caveats: list[str]


class Row(TypedDict):
    citation: str
    fact: str
    cells: dict[str, Any]


class Page(Heading):
    rows: list[Row]
    next_start: int | None


def heading_of(kept: Kept) -> Heading:
    evidence, frame, _ = kept
    origin, as_of = _origin_of(kept), frame["prov_as_of"].min()
    caveats = [*evidence.notes, *(each.say() for each in origin.caveats)]
    return Heading(
        evidence_id=evidence.id,
        title=evidence.title,
        total_rows=evidence.rows,
        columns=[name for name in frame.columns if not name.startswith("prov_")],
        provenance=Provenance(
            source=origin.words.say(),
            standing=origin.standing,
            urls=list(frame["prov_url"].dropna().unique()[:_MOST_URLS]),
            requested_at=evidence.requested_at,
            as_of=f"{as_of:%Y-%m-%d}" if isinstance(as_of, pd.Timestamp) else None,
            complete=bool(frame["prov_complete"].all()),
            demo=evidence.campus == "demo" or bool(frame["prov_demo"].any()),
        ),
        caveats=few_caveats(caveats),
    )


def page_of(kept: Kept, start: int = 1, columns: Sequence[str] = ()) -> Page:
    """The rows from `start` that fit. Only the first of them is sure to be whole."""
    evidence, frame, _ = kept
    table, names = Table(evidence.id, frame, {}), columns or usual_columns(evidence, frame)

    def row(number: int) -> Row:
        checkpoint()
        values = frame.loc[[number], list(dict.fromkeys(names))].to_dict("records")[0]
        cells = {str(n): plain_cell(v, n, whole=number == start) for n, v in values.items()}
        fact = fact_line(table, number - 1)
        return Row(citation=f"{evidence.id}.{number}", fact=fact, cells=cells)

    rows = as_many_as_fit(map(row, range(start, evidence.rows + 1)), _PAGE_CHARACTERS)
    following = start + len(rows)
    next_start = following if following <= evidence.rows else None
    return Page(**heading_of(kept), rows=rows, next_start=next_start)


def as_many_as_fit(items: Iterable[T], characters: int) -> list[T]:
    """The first, and those after it that stay within so many characters of JSON."""
    fitting: list[T] = []
    for item in items:
        characters -= len(json.dumps(item, ensure_ascii=False, default=str))
        if fitting and characters < 0:
            break
        fitting.append(item)
    return fitting


def few_caveats(caveats: Iterable[str]) -> list[str]:
    return [each[:LONGEST_MESSAGE] for each in dict.fromkeys(caveats)][:_MOST_CAVEATS]


def _origin_of(kept: Kept) -> Origin:
    """An empty frame has no row to say it."""
    evidence, frame, _ = kept
    if evidence.rows:
        return Table(evidence.id, frame, {}).origin
    tool = tool_of(evidence.lookup) if evidence.lookup else None
    return tool.query.schema.origin if tool else DERIVED

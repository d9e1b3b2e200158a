"""A few rows of one piece of evidence, with where they came from."""

from __future__ import annotations

from typing import Any

import pandas as pd

from ..consultation._items import Evidence
from ..consultation._lookups import usual_columns
from ._captions import provenance

_PAGE = 8


def evidence_page(
    evidence: Evidence,
    frame: pd.DataFrame,
    *,
    row: int | None,
    start: int | None,
    column: str | None,
) -> dict[str, Any]:
    start = start or (row or 1) - ((row or 1) - 1) % _PAGE
    page = frame.loc[start : start + _PAGE - 1]
    columns = usual_columns(evidence, frame)
    if column and column in frame and column not in columns:
        columns.insert(1, column)
    return {
        "id": evidence.id,
        "title": evidence.title,
        "source": provenance(frame),
        "notes": evidence.notes,
        "urls": list(page["prov_url"].dropna().unique()),
        "python": f'c.evidence["{evidence.id}"]',
        "columns": columns,
        "rows": [
            {"number": number, "cells": [_cell(value) for value in values]}
            for number, *values in page[columns].itertuples()
        ],
        "cited_row": row,
        "cited_column": column,
        "previous": start - _PAGE if start > 1 else None,
        "next": start + _PAGE if start + _PAGE <= len(frame) else None,
    }


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "–"
    return f"{value:%Y-%m-%d}" if isinstance(value, pd.Timestamp) else str(value)

"""A few rows of one piece of evidence, with where they came from."""

from __future__ import annotations

from typing import Any

import pandas as pd

from ...consultation.evidence._lookups import usual_columns
from ...consultation.record._items import Evidence
from ...core.text._language import Language
from .._captions import cell_text, provenance
from .._links import web_link

_PAGE = 8
_LINKS = ("evidence_url", "url", "catalog_url", "source_url", "rmp_url", "prov_url")


def evidence_page(
    evidence: Evidence,
    frame: pd.DataFrame,
    language: Language,
    *,
    row: int | None = None,
    start: int | None = None,
    column: str | None = None,
) -> dict[str, Any]:
    start = start or (row or 1) - ((row or 1) - 1) % _PAGE
    page = frame.loc[start : start + _PAGE - 1]
    columns = usual_columns(evidence, frame)
    if column and column in frame and column not in columns:
        columns.insert(1, column)
    about = frame.loc[row:row] if row else frame
    addresses = about.head(3).reindex(columns=_LINKS).to_numpy().ravel()
    return {
        "id": evidence.id,
        "title": evidence.title,
        "source": provenance(about, language),
        "notes": evidence.notes,
        "links": list(filter(None, dict.fromkeys(map(web_link, addresses)))),
        "input": evidence.lookup.of if evidence.lookup else None,
        "columns": columns,
        "rows": [
            {"number": number, "cells": list(map(cell_text, values, columns))}
            for number, *values in page[columns].itertuples()
        ],
        "cited_row": row,
        "cited_column": column,
        "previous": start - _PAGE if start > 1 else None,
        "next": start + _PAGE if start + _PAGE <= len(frame) else None,
    }

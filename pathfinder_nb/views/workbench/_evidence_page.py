"""A few rows of one piece of evidence, in words, with where they came from."""

from __future__ import annotations

import pandas as pd

from ...answers._tables import Table
from ...answers._wording import bare, fact_line, worded
from ...consultation.evidence._lookups import usual_columns
from ...consultation.record._items import Evidence
from ...core.text._language import current_language
from .._captions import provenance
from .._links import web_link
from ._requests import ShowRows
from ._shapes import EvidencePage, Heading, Row

_PAGE = 8
_LINKS = ("evidence_url", "url", "catalog_url", "source_url", "rmp_url", "prov_url")


def evidence_page(
    evidence: Evidence, frame: pd.DataFrame, place: ShowRows, consultation_name: str
) -> EvidencePage:
    """Rows count from 1 here, as they are cited."""
    table = Table(evidence.id, frame, {}, is_users=evidence.origin == "notebook")
    row = place.row if place.row in frame.index else None
    start = place.start or ((row or 1) - 1) // _PAGE * _PAGE + 1
    names = [name for name in usual_columns(evidence, frame) if name in table.columns]
    if place.column in table.columns and place.column not in names:
        names.insert(1, place.column)
    numbers = range(start, min(start + _PAGE, len(frame) + 1))
    cited = frame.loc[row:row] if row else frame
    addresses = cited.head(3).reindex(columns=_LINKS).to_numpy().ravel()
    return {
        "title": evidence.title,
        "fact": fact_line(table, row - 1) if row else "",
        "source": provenance(cited, current_language()),
        "notes": list(evidence.notes),
        "links": list(filter(None, dict.fromkeys(map(web_link, addresses)))),
        "input": evidence.lookup.of if evidence.lookup else None,
        "columns": [_heading(table, name) for name in names],
        "rows": [_row(table, number, names) for number in numbers],
        "previous": max(start - _PAGE, 1) if start > 1 else None,
        "next": start + _PAGE if start + _PAGE <= len(frame) else None,
        "python": _python(evidence, consultation_name),
    }


def _heading(table: Table, name: str) -> Heading:
    label = table.columns[name].label
    return {"name": name, "label": label.say() if label else name}


def _row(table: Table, number: int, names: list[str]) -> Row:
    return {"number": number, "cells": [_cell(table, number - 1, name) for name in names]}


def _cell(table: Table, position: int, name: str) -> str:
    value = table.value(position, name)
    if isinstance(value, str) and value in table.columns[name].choices:
        return worded(table, position, name)
    return bare(table, position, name) or "–"


def _python(evidence: Evidence, consultation_name: str) -> str:
    line = f'c.evidence["{evidence.id}"]'
    if evidence.lookup:
        line += f"  # from {' '.join(str(evidence.lookup).split())}"
    if consultation_name:
        return f'c = %pathfinder workbench "{consultation_name}"\n{line}'
    return line

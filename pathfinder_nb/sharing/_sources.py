"""The evidence that a report lists: each result's origin, and the rows that a reader needs."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import pandas as pd

from ..consultation.evidence._lookups import usual_columns
from ..consultation.record._items import SECTIONS
from ..consultation.record._log import Log
from ..core.text._citations import citations_in
from ..views._captions import cell_text, provenance
from ..views._labels import label
from ..views._links import web_link

_FIRST_ROWS = 10


def listed_sources(log: Log) -> list[dict[str, Any]]:
    state, language = log.state, log.state.language
    rows: defaultdict[str, set[int]] = defaultdict(set)
    cells: defaultdict[str, set[tuple[int, str]]] = defaultdict(set)
    items = [item for section in SECTIONS for item in getattr(state.board, section)]
    texts = [value for item in items for _, value in item if isinstance(value, str)]
    for citation in citations_in(" ".join([*texts, *(turn.answer for turn in state.turns)])):
        rows[citation.evidence_id].add(citation.row or 1)
    for each in (*state.turns, *state.board.conclusions):
        for cell in (figure.cell for figure in each.figures):  # type: ignore[attr-defined]
            if cell and cell.row and cell.column:
                cells[cell.evidence_id].add((cell.row, cell.column))
    listed = []
    for id_, evidence in state.evidence.items():
        frame = log.frames.get(id_, pd.DataFrame())
        named = sorted(column for _, column in cells[id_] if column in frame)
        columns = list(dict.fromkeys([*usual_columns(evidence, frame), *named]))
        wanted = {*range(1, _FIRST_ROWS + 1), *rows[id_], *(row for row, _ in cells[id_])}
        shown = frame[frame.index.isin(wanted)] if columns else frame[:0]
        first = frame.reindex(columns=["catalog_url", "source_url", "prov_url"]).head(3)
        failed = evidence.status == "error"
        listed.append(
            {
                "id": id_,
                "title": evidence.title,
                "about": label("failed", language) if failed else provenance(frame, language),
                "notes": evidence.notes,
                "links": list(filter(None, dict.fromkeys(map(web_link, first.to_numpy().ravel())))),
                "columns": columns,
                "rows": [
                    {"number": number, "cells": list(map(cell_text, values, columns))}
                    for number, *values in shown[columns].itertuples()
                ],
                "cited": cells[id_],
                "total": len(frame),
            }
        )
    return listed

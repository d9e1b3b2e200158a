"""The fact lines of an answer: one for each row that it cites or speaks of."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from ..core.text._citations import Citation
from ._results import Fact
from ._sentences import Judged
from ._text import pattern
from ._wording import fact_line, summary_line
from .checking._rows import Rows

_MOST_ROWS_OF_A_FRAME = 6
# Words that put references together and say nothing of their own.
_JOINING = pattern(
    r"\b(?:is|are|has|have|and|with|from|in|for|professor|prof|dr)\b|教授|老师|[的为是有和在共]"
)


def facts_of(
    sentences: Iterable[Judged], evidence: Mapping[str, Rows], *, by_code: bool
) -> tuple[Fact, ...]:
    columns: dict[Citation, list[str]] = {}
    beside: set[Citation] = set()
    for each in sentences:
        cells = [check.cell for check in each.checks if check.cell]
        cells += [reference.cell for reference in each.references if reference.cell]
        rows = [row for citation in each.citations for row in _rows_meant(citation, each, evidence)]
        for row in rows:
            used = (cell.column for cell in cells if (cell.evidence_id, cell.row) == row)
            columns.setdefault(row, []).extend(filter(None, used))
        if not by_code and not _is_made_of_references(each):
            beside.update(rows)
    facts = []
    for citation, used_columns in columns.items():
        table = evidence[citation.evidence_id].table
        line = (
            fact_line(table, citation.row - 1, used_columns)
            if citation.row
            else summary_line(table)
        )
        facts.append(Fact(line, str(citation), table.source.say(), citation in beside))
    return tuple(facts)


def _rows_meant(citation: Citation, judged: Judged, evidence: Mapping[str, Rows]) -> list[Citation]:
    """A frame that is cited whole stands for the rows that the sentence names, if they are few."""
    rows, id_ = evidence[citation.evidence_id], citation.evidence_id
    is_counted = any(each.citation == citation for each in judged.references)
    if citation.row or is_counted or judged.sentence is None:
        return [citation]
    named = rows.all()
    for topic in rows.table.subjects:
        keys = frozenset().union(*(each.values for each in judged.sentence.of_topic(topic)))
        narrowed = rows.names(named, topic, keys)
        named = narrowed if len(narrowed) else named
    numbers = [int(row) + 1 for row in named] if len(named) <= _MOST_ROWS_OF_A_FRAME else []
    matched = [c.cell.row for c in judged.checks if c.cell and c.cell.evidence_id == id_]
    if len(named) == len(rows.table) and matched:
        numbers = []
    return [Citation(id_, number) for number in dict.fromkeys([*numbers, *matched])] or [citation]


def _is_made_of_references(judged: Judged) -> bool:
    """Apart from them it holds only names, and words that join them."""
    sentence = judged.sentence
    if sentence is None or judged.checks or any(each.fault for each in judged.references):
        return False
    if any(figure.kind != "reference" for figure in sentence.figures):
        return False
    # A name and a citation alone, as in a list of the best, say something that code did not.
    if sentence.mentions and not sentence.figures and not judged.is_cell:
        return False
    return not re.search(r"\w", _JOINING.sub("", sentence.masked))

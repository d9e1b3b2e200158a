"""Catches "it has no prerequisites" where the evidence lists some. Weak models often say so."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import pandas as pd

from ._mentions import Directory
from ._reading import Reading
from ._results import Cell
from ._rows import rows_about
from ._text import pattern

_NO_PREREQUISITES = pattern(
    r"(?:\bno|n['’]t (?:have|require|list)(?: any)?|\bnot (?:have|require|list)(?: any)?"
    r"|without(?: any)?)"
    r" (?:(?:formal|official|listed|specific|stated) )?pre-?req(?:uisite)?s?\b"
    r"(?! (?:other|beyond|except|besides))"
    r"|(?:没有|无需?|不需要)(?:任何)?(?:先修|前置)(?:课程?|要求)?"
)


def false_absences(
    reading: Reading, evidence: Mapping[str, pd.DataFrame], directory: Directory
) -> Iterator[tuple[int, int, Cell]]:
    for match in _NO_PREREQUISITES.finditer(reading.masked):
        courses = reading.of_topic("course")
        named = [each for each in courses if each.end <= match.start()][-1:] or courses[:1]
        entries = [
            (id_, row, frame["prerequisites"].iloc[row])
            for id_, frame in evidence.items()
            if "prerequisites" in frame
            for row in rows_about(
                frame, range(len(frame)), {"course": named} if named else {}, directory
            )
        ]
        if entries and all(isinstance(text, str) and text.strip() for _, _, text in entries):
            id_, row, text = entries[-1]
            yield *match.span(), Cell(id_, row + 1, "prerequisites", text)

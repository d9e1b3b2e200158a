"""Finds the rows of a table that are about someone or something, however many it has."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping

import numpy as np
import pandas as pd

from ...core._loop import checkpoint
from ...core.text._codes import course_key
from .._tables import Table
from ._names import Directory, Topic, name_key
from ._prose import TextIndex

Wanted = Mapping[Topic, frozenset[str]]
"""For each topic, the keys that fit. None fit a person whom the evidence does not know."""

KEY_OF: dict[str, Callable[[str], str]] = {
    "professor": name_key,
    "course": course_key,
    "major": name_key,
    "degree": lambda degree: degree.upper().replace(".", ""),
    "period": lambda period: period.rpartition(" ")[2],  # a term is in its year
}


class Rows:
    """A table and its indexes. Each is kept only once it is whole, as a check may be stopped."""

    def __init__(self, table: Table, directory: Directory) -> None:
        self.table, self.directory = table, directory
        self._codes: dict[str, tuple[np.ndarray, dict[str, list[int]]]] = {}
        self._texts: dict[str, TextIndex] = {}

    def all(self) -> np.ndarray:
        return np.arange(len(self.table))

    def about(self, rows: np.ndarray, wanted: Wanted) -> np.ndarray:
        """Those of `rows` that contradict nothing that is wanted."""
        for topic, column in self.table.subjects.items():
            if (keys := wanted.get(topic)) is None:
                continue
            fits, is_blank = self._having(column.name, KEY_OF[topic], keys, rows)
            if topic == "professor" and (ids := self.table.professor_ids):
                known = self.directory
                own = {id_ for key in keys for id_ in known.ids_by_name.get(key, ())}
                is_blank |= column.name == ids
                fits |= is_blank & self._having(ids, str, own, rows)[0]
                if is_blank.any():
                    is_blank &= ~self._having(ids, str, list(known.names_by_id), rows)[0]
            # A row with no name is still somebody's: it cannot be that of a known other person.
            rows = rows[fits if topic == "professor" and keys else fits | is_blank]
        return rows

    def names(self, rows: np.ndarray, topic: Topic, keys: frozenset[str]) -> np.ndarray:
        """Those of `rows` that are about one of `keys`, and not merely silent on the topic."""
        if topic not in self.table.subjects or not keys:
            return rows[:0]
        return np.setdiff1d(self.about(rows, {topic: keys}), self.about(rows, {topic: frozenset()}))

    def texts(self, column: str) -> TextIndex:
        if column not in self._texts:
            self._texts[column] = TextIndex(self.table.frame[column])
        return self._texts[column]

    def _having(
        self, column: str, key_of: Callable[[str], str], keys: Collection[str], rows: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each of `rows`, whether it has one of the keys, and whether it has no value."""
        if column not in self._codes:
            codes, values = pd.factorize(self.table.frame[column])
            by_key = defaultdict(list)
            for code, value in enumerate(values.tolist()):
                checkpoint()
                by_key[key_of(str(value))].append(code)
            self._codes[column] = codes, dict(by_key)
        codes, known = self._codes[column]
        wanted = [code for key in keys for code in known.get(key, ())]
        return np.isin(codes[rows], wanted), codes[rows] < 0

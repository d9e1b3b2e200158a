"""A catalog in memory, ready to be searched."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ...core._loop import in_thread
from ...core.queries._from_files import FileClient, Receipt
from ...core.tables._opening import File, open_file
from ...core.text._codes import Code, parse_code
from ...core.text._language import say
from ...core.text._terms import SEASONS, Season
from ._entries import LAYOUT, Entry, read_entries
from ._general_education import codes_in
from ._schemas import ENTRIES
from ._words import WordIndex

LEVELS = {"lower": (0, 99), "upper": (100, 199), "graduate": (200, 299), "professional": (300, 999)}
"""The course numbers of each."""


class Index:
    """The arrays have an item for each row of `frame`, which is in the catalog's order."""

    def __init__(self, file: File, *, is_demo: bool) -> None:
        found, notes = read_entries(file)
        codes = {key: parse_code(key) or Code(key[:-1], 0, key[-1]) for key in found}
        self.entries = {key: found[key] for key in sorted(found, key=codes.__getitem__)}
        self.receipt = Receipt.of([file.name], notes, is_demo=is_demo)
        self.row_of = {key: row for row, key in enumerate(self.entries)}
        in_order = [codes[key] for key in self.entries]
        self.subjects = frozenset(code.subject for code in in_order)
        self.subject = np.array([code.subject for code in in_order])
        self.number = np.array([code.number for code in in_order])

        values = dict(zip(Entry._fields, zip(*self.entries.values(), strict=True), strict=True))
        self.units_min = np.array(values["units_min"], dtype=float)
        self.units_max = np.array(values["units_max"], dtype=float)
        self.has_prerequisites = np.array([text is not None for text in values["prerequisites"]])
        areas = [codes_in(text) for text in values["general_education"]]
        self.in_area = {
            area: np.array([area in own for own in areas]) for area in frozenset().union(*areas)
        }
        self.lists_seasons = any(values["offered"])
        values |= {
            "code": tuple(f"{c.subject} {c.number:03}{c.suffix}" for c in in_order),
            "level": tuple(_level(code.number) for code in in_order),
            "offered": tuple(map(seasons_text, values["offered"])),
            "subject_url": (None,) * len(in_order),
        }
        columns = {name: list(column) for name, column in values.items()}
        self.frame = self.receipt.frame(ENTRIES, columns, file.name, file.saved_at)
        self._words: WordIndex | None = None

    def __str__(self) -> str:
        count, name = f"{len(self.entries):,}", self.receipt.names[0]
        return say(f"{count} courses from {name}", f"{count} 门课，来自 {name}")

    def rows(self, keys: Iterable[str]) -> pd.DataFrame:
        """Those of the courses that the catalog has, in the order given."""
        rows = [self.row_of[key] for key in keys if key in self.row_of]
        return self.frame.take(rows).reset_index(drop=True)

    async def words(self) -> WordIndex:
        """Built at the first search, since a plan has no need of it."""
        if self._words is None:
            titles = [entry.title or "" for entry in self.entries.values()]
            descriptions = [entry.description or "" for entry in self.entries.values()]
            self._words = await in_thread(WordIndex, list(self.entries), titles, descriptions)
        return self._words


class CatalogClient(FileClient[Index]):
    async def index(self) -> Index:
        return await self.contents()

    async def _read(self) -> Index:
        if self.is_demo:
            from ...demo._registrar import catalog_file

            file = File(*catalog_file())
        else:
            file = await open_file(self.place, LAYOUT.largest)
        return await in_thread(Index, file, is_demo=self.is_demo)


def seasons_text(seasons: Iterable[Season]) -> str | None:
    given = set(seasons)
    return ", ".join(season for season in SEASONS if season in given) or None


def _level(number: int) -> str:
    return next(name for name, (_, last) in LEVELS.items() if number <= last)

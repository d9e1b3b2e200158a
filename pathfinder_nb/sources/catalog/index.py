"""Entries as a frame, and ready to be searched."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...core.areas import codes_in
from ...core.codes import Code, parse_code
from ...core.columns import Kind
from ...core.loop import in_thread
from ...core.terms import SEASONS, Season, Term
from .columns import ENTRIES
from .entries import Entry, Page
from .ranking import WordIndex

LEVELS = {"lower": (0, 99), "upper": (100, 199), "graduate": (200, 299), "professional": (300, 999)}
"""The course numbers of each."""


class Index:
    """The arrays have an item for each row of `frame`, which is in the catalog's order."""

    def __init__(self, pages: Sequence[Page], term: Term) -> None:
        found = by_key(pages)
        rows = [found[key] for key in sorted(found, key=_code)]
        self.entries = {entry.course: entry.in_force(term) for entry, _ in rows}
        self.frame = frame_of(rows, term)
        codes = list(map(_code, self.entries))
        self.subjects = frozenset(code.subject for code in codes)
        self.subject = np.array([code.subject for code in codes], dtype=str)
        self.number = np.array([code.number for code in codes])
        entries = self.entries.values()
        self.units_min = self.frame["units_min"].to_numpy()
        self.units_max = self.frame["units_max"].to_numpy()
        self.has_prerequisites = self.frame["prerequisites"].notna().to_numpy()
        self.has_ended = np.array([entry.has_ended(term) for entry in entries], dtype=bool)
        areas = [codes_in(entry.general_education) for entry in entries]
        self.in_area = {
            area: np.array([area in own for own in areas]) for area in frozenset().union(*areas)
        }
        self.lists_seasons = any(entry.offered for entry in entries)
        self._words: WordIndex | None = None

    async def words(self) -> WordIndex:
        """Built at the first search for words."""
        if self._words is None:
            titles = [entry.title or "" for entry in self.entries.values()]
            descriptions = [entry.description or "" for entry in self.entries.values()]
            self._words = await in_thread(WordIndex, list(self.entries), titles, descriptions)
        return self._words


def by_key(
    pages: Iterable[Page], keys: Collection[str] | None = None
) -> dict[str, tuple[Entry, Page]]:
    """By default all. A few courses are on a second subject's page too, and count once."""
    found: dict[str, tuple[Entry, Page]] = {}
    for page in pages:
        for key in page.entries if keys is None else filter(page.entries.get, keys):
            found.setdefault(key, (page.entries[key], page))
    return found


def frame_of(rows: Sequence[tuple[Entry, Page]], term: Term) -> pd.DataFrame:
    """Each course in the version that is in force in that term."""
    entries = [entry.in_force(term) for entry, _ in rows]
    codes, pages = [_code(entry.course) for entry in entries], [page for _, page in rows]
    values: dict[str, list[Any]] = {
        name: [entry[at] for entry in entries] for at, name in enumerate(Entry._fields)
    }
    values |= {
        "code": [f"{code.subject} {code.number:03}{code.suffix}" for code in codes],
        "level": [level_of(entry.course) for entry in entries],
        "offered": list(map(seasons_text, values["offered"])),
        "cross_listed": [", ".join(keys) or None for keys in values["cross_listed"]],
        "ends": [term and str(term) for term in values["ends"]],
        "subject_url": [
            entry.catalog_url if page.url.endswith("index.xml") else None for entry, page in rows
        ],
    }
    columns = {
        column.name: pd.array(values[column.name], dtype=column.kind.dtype)
        for column in ENTRIES.columns
        if column.name in values
    }
    provenance = {
        "prov_source": pd.array([ENTRIES.origin.name] * len(rows), Kind.TEXT.dtype),
        "prov_url": pd.array([page.url for page in pages], Kind.TEXT.dtype),
        "prov_requested_at": pd.array([page.read_at for page in pages], Kind.TIME.dtype),
        "prov_as_of": pd.array([page.as_of for page in pages], Kind.TIME.dtype),
        "prov_complete": np.ones(len(rows), dtype=bool),
        "prov_demo": np.array([page.is_demo for page in pages], dtype=bool),
    }
    return pd.DataFrame(columns | provenance)


def seasons_text(seasons: Iterable[Season]) -> str | None:
    given = set(seasons)
    return ", ".join(season for season in SEASONS if season in given) or None


def level_of(key: str) -> str:
    number = _code(key).number
    return next(name for name, (_, last) in LEVELS.items() if number <= last)


def _code(key: str) -> Code:
    """A few courses have a letter for a number, such as MAT B."""
    return parse_code(key) or Code(key[:-1], 0, key[-1])

"""`pf.Glossary`."""

from __future__ import annotations

import dataclasses
import os
import re
import warnings
from collections.abc import Callable
from html import escape
from numbers import Real

import pandas as pd

from ..core._errors import InvalidArgumentError, PathfinderWarning
from ..core._files import path_of
from ..core._loop import run
from ..core._settings import load_settings
from ..core.text._messages import listed
from ..terminology._catalog import Catalog, SharedCatalog, default_catalog
from ..terminology._term import Term

_LONGEST_TEXT = 50_000_000


class Glossary:
    """Approved English and Chinese wording.

    `Glossary()` is the default one, which is model-written and unofficial.
    """

    def __init__(self) -> None:
        self._catalog = default_catalog()

    @classmethod
    def load(cls, path_or_url: str | os.PathLike[str], *, refresh: float = 60) -> Glossary:
        """Read a CSV or xlsx file that has at least the columns `en` and `zh`.

        Args:
            path_or_url: A web server gets `PATHFINDER_GLOSSARY_KEY`, if set, as a bearer token.
            refresh: Seconds after which a web server is asked whether the file has changed.
        """
        return cls._unread(path_or_url, refresh)._read()

    @classmethod
    def _unread(cls, source: str | os.PathLike[str], refresh: float = 60) -> Glossary:
        if not (isinstance(refresh, Real) and refresh >= 0):
            raise InvalidArgumentError("refresh is a number of seconds.")
        glossary = cls()
        if isinstance(source, str) and re.match(r"\s*https?://", source, re.IGNORECASE):
            glossary._catalog = SharedCatalog(source.strip(), refresh, load_settings().timeout)
        else:
            glossary._catalog = Catalog(path_of(source).name, path_of(source).absolute())
        return glossary

    def _read(self) -> Glossary:
        run(self._catalog.current())
        if ignored := self._catalog.ignored_columns:
            note = f"These columns of the glossary are not used: {listed(ignored)}."
            warnings.warn(note, PathfinderWarning, stacklevel=3)
        return self

    def find(self, text: str) -> list[Term]:
        """The terms that the text names, each once, in order. The longest match wins."""
        if not isinstance(text, str) or len(text) > _LONGEST_TEXT:
            raise InvalidArgumentError(f"Give text of at most {_LONGEST_TEXT:,} characters.")
        meanings = {id(m): m for _, _, m in run(self._catalog.current()).hits(text)}
        return list(dict.fromkeys(term for each in meanings.values() for term in each.approved))

    def to_frame(self) -> pd.DataFrame:
        """One row a term. Saved as CSV or xlsx, it loads again."""
        rows = [
            [" | ".join(cell) if isinstance(cell, tuple) else cell for cell in vars(term).values()]
            for term in run(self._catalog.current()).terms
        ]
        return pd.DataFrame(rows, columns=[each.name for each in dataclasses.fields(Term)])

    def __repr__(self) -> str:
        return f"<Glossary {self._catalog.name}>"

    def _repr_html_(self) -> str:
        return f"<p>{escape(self._catalog.name)}</p>{self.to_frame().to_html(max_rows=100)}"


def catalog_of(glossary: Glossary | None) -> Catalog | None:
    return glossary._catalog if glossary else None


def use_before_reading(source: str, use: Callable[[Glossary], None]) -> None:
    """In use before it is read: if that fails, questions must not go on with the default."""
    glossary = Glossary._unread(source)
    use(glossary)
    glossary._read()

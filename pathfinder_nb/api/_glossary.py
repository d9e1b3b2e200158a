"""`pf.Glossary`."""

from __future__ import annotations

import dataclasses
import os
import warnings
from collections.abc import Mapping
from html import escape
from numbers import Real

import pandas as pd

from ..core._errors import InvalidArgumentError, PathfinderWarning
from ..core._files import path_of
from ..core._loop import run
from ..core.tables._opening import is_url
from ..core.text._language import say
from ..terminology._catalog import Catalog, SharedCatalog, default_catalog
from ..terminology._headings import FIELDS
from ..terminology._term import Term

_LONGEST_TEXT = 50_000_000


class Glossary:
    """Approved English and Chinese wording.

    `Glossary()` is the default one, which is model-written and unofficial.
    """

    def __init__(self) -> None:
        self._catalog = default_catalog()

    @classmethod
    def load(
        cls,
        path_or_url: str | os.PathLike[str],
        *,
        refresh: float = 60,
        columns: Mapping[str, str] | None = None,
    ) -> Glossary:
        """Read a CSV or xlsx file that has at least an English and a Chinese column.

        Args:
            path_or_url: A web server gets `PATHFINDER_GLOSSARY_KEY`, if set, as a bearer token.
            refresh: Seconds after which a web server is asked whether the file has changed.
            columns: Headings that are not recognised, as in `{"en": "Source", "zh": "Target"}`.
        """
        if not (isinstance(refresh, Real) and refresh >= 0):
            raise InvalidArgumentError(say("refresh is a number of seconds.", "refresh 是秒数。"))
        headings, glossary = _headings(columns or {}), cls()
        if is_url(path_or_url):
            glossary._catalog = SharedCatalog(str(path_or_url).strip(), refresh, headings)
        else:
            path = path_of(path_or_url)
            glossary._catalog = Catalog(path.name, path.absolute(), headings)
        run(glossary._catalog.current())
        for note in glossary._catalog.notes:
            warnings.warn(note, PathfinderWarning, stacklevel=2)
        return glossary

    def find(self, text: str) -> list[Term]:
        """The terms that the text names, each once, in order. The longest match wins."""
        if not isinstance(text, str) or len(text) > _LONGEST_TEXT:
            raise InvalidArgumentError(
                say(
                    f"Give text of at most {_LONGEST_TEXT:,} characters.",
                    f"请给出不超过 {_LONGEST_TEXT:,} 个字符的文字。",
                )
            )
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


def _headings(columns: object) -> dict[str, str]:
    if not isinstance(columns, Mapping) or not set(columns) <= set(FIELDS):
        fields = ", ".join(FIELDS)
        raise InvalidArgumentError(
            say(
                f"columns gives the file's heading for some of these: {fields}.",
                f"columns 用来指定这些字段在文件中的表头：{fields}。",
            )
        )
    return {field: str(heading) for field, heading in columns.items()}

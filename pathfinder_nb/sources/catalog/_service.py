"""`pf.Catalog`."""

from __future__ import annotations

import os
from typing import Self

from ...core.queries._blocking import blocking
from ...core.queries._from_files import FileService
from . import _queries
from ._index import CatalogClient


class Catalog(FileService[CatalogClient], source=_queries.CATALOG):
    """A whole course catalog. `Catalog()` is the one that the `catalog` setting names.

    Args:
        demo: Use the fictional demo campus's.
    """

    _client_class = CatalogClient

    @classmethod
    def load(cls, file_or_url: str | os.PathLike[str]) -> Self:
        """Read a catalog in CSV, xlsx or JSON Lines, gzipped or not."""
        return cls._loaded(file_or_url)

    search = blocking(_queries.search)
    courses = blocking(_queries.courses)

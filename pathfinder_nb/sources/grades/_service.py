"""`pf.Grades`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Self

from ...core.queries._blocking import blocking
from ...core.queries._from_files import FileService
from . import _queries
from ._client import GradesClient

Place = str | os.PathLike[str]


class Grades(FileService[GradesClient], source=_queries.GRADES):
    """The registrar's grade files. `Grades()` reads those that the `grades` setting names.

    Args:
        demo: Use the fictional demo campus's.
    """

    _client_class = GradesClient

    @classmethod
    def load(cls, files_folder_or_url: Place | Iterable[Place]) -> Self:
        """Read a file, a folder or a URL, or several, in xlsx or CSV."""
        return cls._loaded(files_folder_or_url)

    distribution = blocking(_queries.distribution)
    offerings = blocking(_queries.offerings)
    likely = blocking(_queries.likely)
    expected = blocking(_queries.expected)

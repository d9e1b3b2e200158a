"""Asks the sources whether a name is theirs. Nothing that it reads becomes evidence."""

from __future__ import annotations

from typing import Any

import pandas as pd

from ...core._errors import NotFoundError
from ..evidence._lookups import lookup_tools
from ..evidence._sources import Sources

Row = dict[Any, Any]


class Finder:
    """A request that fails raises, so that a name is never called unknown for want of a reply."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    async def course(self, keys: tuple[str, ...], *, even_if_only_reviewed: bool) -> str | None:
        """The first of the keys that a catalog has or, failing that, that has reviews."""
        methods = ["catalog", "catalog_courses"]
        if even_if_only_reviewed:
            methods.append("course_summary")
        for method in methods:
            for key in keys:
                if await self._rows(method, key):
                    return key
        return None

    async def named(self, words: str) -> list[Row]:
        """The professors and the courses that have the words in their names."""
        rows = await self._rows("search", words, limit=100)
        entries = await self._rows("catalog_search", words, limit=20)
        as_hits = {"kind": "course", "in_catalog": True, "professor_id": None}
        return rows + [entry | as_hits for entry in entries]

    async def professors_of(self, course: str) -> set[int]:
        return {row["professor_id"] for row in await self._rows("course_professors", course)}

    async def majors(self) -> list[Row]:
        return await self._rows("majors")

    async def _rows(self, method: str, subject: str | None = None, **others: Any) -> list[Row]:
        tool = lookup_tools().get(method)
        if tool is None or not self._sources.offers(tool.source.key):
            return []
        given = {tool.query.parameters[0].name: subject} if subject else {}
        try:
            frame = await self._sources.run(tool.lookup(given | others))
        except NotFoundError:
            return []
        return [
            {name: None if pd.isna(value) else value for name, value in row.items()}
            for row in frame.to_dict("records")
        ]

"""Runs a look-up against the services that a consultation may use."""

from __future__ import annotations

from dataclasses import dataclass, replace

import pandas as pd

from ...core._errors import ServiceError
from ...core._loop import together
from ...core.frames._info import attach_info, info
from ...core.queries._call import Call
from ...sources.cc98._client import Client as ForumClient
from ...sources.coursescope._client import Client
from ..record._items import Lookup
from ._lookups import tool_of


@dataclass(frozen=True)
class Sources:
    coursescope: Client | None
    forum: ForumClient | None = None

    def offers(self, source: str) -> bool:
        return (self.forum if source == "forum" else self.coursescope) is not None

    async def run(self, lookup: Lookup) -> pd.DataFrame:
        """In a list of courses or majors, one that fails becomes a note on the others."""
        arguments = lookup.arguments
        lists = [name for name, value in arguments.items() if isinstance(value, list)]
        name = next((n for n in lists if n in ("course", "professor", "major")), None)
        # Reviews are linked to several courses, so only one query can list each once.
        if name is None or len(arguments[name]) < 2 or "reviews" in lookup.method:
            return await self._query(lookup)

        async def one(value: object) -> pd.DataFrame | ServiceError:
            try:
                return await self._query(lookup, **{name: value})
            except ServiceError as error:
                return error

        results = await together(map(one, arguments[name]))
        return _joined(dict(zip(map(str, arguments[name]), results, strict=True)))

    async def _query(self, lookup: Lookup, **changes: object) -> pd.DataFrame:
        client = self.forum if lookup.source == "forum" else self.coursescope
        return await tool_of(lookup).query(Call(client), **(lookup.arguments | changes))


def _joined(results: dict[str, pd.DataFrame | ServiceError]) -> pd.DataFrame:
    frames = [each for each in results.values() if isinstance(each, pd.DataFrame)]
    failures = {name: each for name, each in results.items() if isinstance(each, ServiceError)}
    if not frames:
        raise next(iter(failures.values()))
    parts = [info(frame) for frame in frames]
    notes = [note for part in parts for note in part.notes]
    notes += [f"{name} is left out: {error}" for name, error in failures.items()]
    joined = pd.concat(frames, ignore_index=True)
    stop_reason = next((part.stop_reason for part in parts if part.stop_reason), None)
    about = replace(
        parts[0],
        requests=tuple(reply for part in parts for reply in part.requests),
        total=None if stop_reason else len(joined),
        stop_reason=stop_reason,
        notes=tuple(dict.fromkeys(notes)),
    )
    return attach_info(joined, about)

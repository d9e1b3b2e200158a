"""Runs a look-up against the services that a consultation may use."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ...core._errors import InvalidArgumentError, NotFoundError, ServiceError
from ...core._loop import together
from ...core.frames._info import attach_info, info
from ...core.queries._arguments import Words
from ...core.queries._call import Call
from ...core.queries._source import Source
from ...core.text._language import say
from ..record._items import Lookup
from ._lookups import LookupTool, tool_of


@dataclass(frozen=True)
class Sources:
    clients: Mapping[Source, Any]

    def offers(self, key: str) -> bool:
        return any(source.key == key for source in self.clients)

    def client(self, key: str) -> Any:
        """None if the consultation lacks that source."""
        return next((each for source, each in self.clients.items() if source.key == key), None)

    @property
    def has_opt_in(self) -> bool:
        """Whether a source that needs one, as the forum does, is among them."""
        return any(source.needs_opt_in for source in self.clients)

    def require(self, tool: LookupTool | None) -> LookupTool:
        if tool and tool.source in self.clients:
            return tool
        keys = ", ".join(source.key for source in self.clients)
        raise InvalidArgumentError(
            say(
                f"This consultation has only the {keys} source, and cannot look that up.",
                f"这次咨询只有 {keys} 这些数据来源，无法进行该查询。",
            )
        )

    async def run(self, lookup: Lookup) -> pd.DataFrame:
        """In a list of courses or majors, one that fails becomes a note on the others."""
        tool = self.require(tool_of(lookup))

        async def query(**changes: object) -> pd.DataFrame:
            return await tool.query(Call(self.clients[tool.source]), **lookup.arguments | changes)

        name = _listed_subject(tool, lookup.arguments)
        if name is None:
            return await query()

        async def one(value: object) -> pd.DataFrame | ServiceError:
            try:
                return await query(**{name: value})
            except ServiceError as error:
                return error

        values = lookup.arguments[name]
        return _joined(dict(zip(map(str, values), await together(map(one, values)), strict=True)))


def _listed_subject(tool: LookupTool, arguments: Mapping[str, Any]) -> str | None:
    """The parameter that names several courses or people, if they are to be asked for apart."""
    for each in tool.query.parameters if tool.declared.one_by_one else ():
        value = arguments.get(each.name)
        is_subject = each.words in (Words.COURSES, Words.NAMES) and not each.is_personal
        if is_subject and isinstance(value, list) and len(value) > 1:
            return each.name
    return None


def _joined(results: dict[str, pd.DataFrame | ServiceError]) -> pd.DataFrame:
    frames = [each for each in results.values() if isinstance(each, pd.DataFrame)]
    errors = {name: each for name, each in results.items() if isinstance(each, ServiceError)}
    failed = [name for name, error in errors.items() if not isinstance(error, NotFoundError)]
    if not frames:
        # "Not found" may stand for the whole list only if no request failed.
        raise errors[next(iter(failed or errors))]
    left_out = {
        name: say(f"{name} is left out: {error}", f"未包含 {name}：{error}")
        for name, error in errors.items()
    }
    parts = [info(frame) for frame in frames]
    notes = [note for part in parts for note in part.notes]
    notes += left_out.values()
    failures = [note for part in parts for note in part.failures]
    failures += [left_out[name] for name in failed]
    joined = pd.concat(frames, ignore_index=True)
    stop_reason = next((part.stop_reason for part in parts if part.stop_reason), None)
    about = replace(
        parts[0],
        requests=tuple(reply for part in parts for reply in part.requests),
        total=None if stop_reason else len(joined),
        stop_reason=stop_reason,
        notes=tuple(dict.fromkeys(notes)),
        details=parts[0].details | {"failures": failures},
    )
    return attach_info(joined, about)

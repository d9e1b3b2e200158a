"""Each source's queries as look-ups: their names, and the tools that a model gets for them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import pandas as pd

from ...core.queries._arguments import Words
from ...core.queries._meanings import all_schemas
from ...core.queries._query import Hint, Parameter, Query, Tool
from ...core.queries._registry import all_sources
from ...core.queries._source import Source
from ...core.text._language import Language
from ..record._items import Evidence, Lookup
from ._tool_schemas import object_schema

_EVERY_PAGE = "all"
_ROWS_OF_EVERY_PAGE = 2_000
_MOST_LISTED = 12
_MOST_COLUMNS = 20


@dataclass(frozen=True)
class LookupTool:
    source: Source
    query: Query[Any, ...]

    @property
    def name(self) -> str:
        return self.source.tool_name(self.query)

    @property
    def declared(self) -> Tool:
        return self.query.tool or Tool()

    @property
    def description(self) -> str:
        return self.declared.description or self.query.summary

    @property
    def schema(self) -> dict[str, Any]:
        optional, parameters = self.declared.optional, self.query.parameters
        types = {
            each.name: _offered_type(each)
            for each in parameters
            if each.required or optional is None or each.name in optional
        }
        if _EVERY_PAGE in (optional or ()):
            types[_EVERY_PAGE] = Annotated[bool, Hint("Read every page, for analyse")]
        return object_schema(types, [each.name for each in parameters if each.required])

    def lookup(self, arguments: Mapping[str, Any]) -> Lookup:
        given = {**self.declared.fixed, **arguments}
        if given.pop(_EVERY_PAGE, False):
            given["limit"] = _ROWS_OF_EVERY_PAGE
        return Lookup(
            source=self.source.key, method=self.query.name, arguments=dict(sorted(given.items()))
        )

    def problem_with(self, arguments: Mapping[str, Any]) -> str | None:
        """What the query's own validation would let through, but a model may not ask."""
        allowed = self.schema["properties"]
        if unknown := arguments.keys() - allowed:
            return f"Unknown {', '.join(sorted(unknown))}; the arguments are {', '.join(allowed)}."
        if any(_count(value) > _MOST_LISTED for value in self._subjects(arguments)):
            return f"Ask about at most {_MOST_LISTED} things at a time."
        return None

    def is_personal(self, arguments: Mapping[str, Any]) -> bool:
        return self.query.schema.origin.privacy == "personal" or any(
            each.is_personal and each.name in arguments for each in self.query.parameters
        )

    def title_for(self, arguments: Mapping[str, Any], language: Language) -> str:
        values = ", ".join(str(v) for value in self._subjects(arguments) for v in _items(value))
        return f"{self.query.title.say(language)}: {values}".removesuffix(": ")[:400]

    def _subjects(self, arguments: Mapping[str, Any]) -> list[Any]:
        """What a look-up is about. Grades stay out of titles, which a shared report keeps."""
        unsaid = {_EVERY_PAGE, *(each.name for each in self.query.parameters if each.is_personal)}
        return [value for name, value in arguments.items() if name not in unsaid]


def lookup_tools() -> dict[str, LookupTool]:
    """By name. Briefs may use them all, and a model those whose query declares a `tool`."""
    tools = (LookupTool(source, query) for source in all_sources() for query in source.queries)
    return {tool.name: tool for tool in tools}


def tool_of(lookup: Lookup) -> LookupTool | None:
    """None for a statistic, or for a source that is not installed here."""
    for tool in lookup_tools().values():
        if (tool.source.key, tool.query.name) == (lookup.source, lookup.method):
            return tool
    return None


def usual_columns(evidence: Evidence, frame: pd.DataFrame) -> list[str]:
    """The columns that are shown first, to a model and to a reader."""
    tool = tool_of(evidence.lookup) if evidence.lookup else None
    if tool and tool.query.schema.shown:
        return [name for name in tool.query.schema.shown if name in frame]
    own = [name for name in frame.columns if not name.startswith("prov_")]
    known = {name for schema in all_schemas() for name in schema.shown}
    # What the user added to a wide result comes last, and is why they attached it.
    room = max(0, _MOST_COLUMNS - len(known.intersection(own)))
    others = [name for name in own if name not in known][::-1][:room]
    return [name for name in own if name in known or name in others]


def _offered_type(parameter: Parameter) -> Any:
    type_ = list[str] if parameter.words is Words.EACH else parameter.type
    return Annotated[type_, Hint(parameter.hint)]


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _count(value: Any) -> int:
    return sum(1 + str(item).count(",") + str(item).count(";") for item in _items(value))

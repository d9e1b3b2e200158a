"""Each source's queries as look-ups: their names, and the tools that a model gets for them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import pandas as pd

from ...core.queries._arguments import Words
from ...core.queries._meanings import all_schemas
from ...core.queries._query import Parameter, Query, Tool
from ...core.queries._registry import all_sources
from ...core.queries._source import Source
from ...core.text._language import Language
from ..record._items import Evidence, Lookup

_EVERY_PAGE = "all"
_EVERY_PAGE_SCHEMA = {"type": "boolean", "description": "Read every page, for analyse"}
_ROWS_OF_EVERY_PAGE = 2_000
_MOST_LISTED = 12
_MOST_COLUMNS = 20
# In this order, since whatever takes text also takes a number written as text.
_JSON_TYPES = {str: "string", bool: "boolean", float: "number", int: "integer"}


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
        properties = {
            each.name: _json_schema(each)
            for each in parameters
            if each.required or optional is None or each.name in optional
        }
        if _EVERY_PAGE in (optional or ()):
            properties[_EVERY_PAGE] = _EVERY_PAGE_SCHEMA
        required = [each.name for each in parameters if each.required]
        return {"type": "object", "properties": properties, "required": required}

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


def _json_schema(parameter: Parameter) -> dict[str, Any]:
    """One plain type, as every request to the model carries it. The query reads the value."""
    is_union = get_origin(parameter.type) in (Union, UnionType)
    types = get_args(parameter.type) if is_union else (parameter.type,)
    schema: dict[str, Any]
    if choices := [v for each in types if get_origin(each) is Literal for v in get_args(each)]:
        schema = {"type": "string", "enum": choices}
    elif parameter.words is Words.EACH:
        schema = {"type": "array", "items": {"type": "string"}}
    else:
        schema = {"type": next((_JSON_TYPES[t] for t in _JSON_TYPES if t in types), "string")}
    if parameter.hint:
        schema["description"] = parameter.hint
    return schema


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _count(value: Any) -> int:
    return sum(1 + str(item).count(",") + str(item).count(";") for item in _items(value))

"""The JSON schemas of a model's tools, generated from types.

Every request carries them all, so they say only what a model needs: one plain type for each
argument, with no titles, defaults, bounds or nulls. The tool itself validates what it is given.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from ...core.queries._query import Hint

# In this order, since whatever takes text also takes a number written as text.
_JSON_TYPES = {str: "string", bool: "boolean", float: "number", int: "integer"}


def object_schema(types: Mapping[str, Any], required: Collection[str] = ()) -> dict[str, Any]:
    properties = {name: _value_schema(type_) for name, type_ in types.items()}
    schema: dict[str, Any] = {"type": "object", "properties": properties}
    if needed := [name for name in properties if name in required]:
        schema["required"] = needed
    return schema


def request_schema(
    request: type[BaseModel], *, without: Collection[str] = (), **retyped: Any
) -> dict[str, Any]:
    """`retyped` gives the type to offer for a field that accepts more, or that needs a `Hint`."""
    fields = {name: each for name, each in request.model_fields.items() if name not in without}
    types = {name: retyped.get(name, each.rebuild_annotation()) for name, each in fields.items()}
    return object_schema(types, [name for name, each in fields.items() if each.is_required()])


def one_of(choices: Collection[str]) -> Any:
    return Literal[tuple(choices)]


def _value_schema(type_: Any) -> dict[str, Any]:
    if isinstance(type_, dict):
        return type_
    if get_origin(type_) is Annotated:
        inner, *marks = get_args(type_)
        hints = [mark.text for mark in marks if isinstance(mark, Hint) and mark.text]
        return _value_schema(inner) | ({"description": hints[-1]} if hints else {})
    types = get_args(type_) if get_origin(type_) in (Union, UnionType) else (type_,)
    if choices := [v for each in types if get_origin(each) is Literal for v in get_args(each)]:
        return {"type": "string", "enum": choices}
    if simple := [name for kind, name in _JSON_TYPES.items() if kind in types]:
        return {"type": simple[0]}
    if lists := [each for each in types if get_origin(each) in (list, tuple)]:
        return list_schema(get_args(lists[0])[0])
    return {"type": "string"}


def list_schema(item: Any) -> dict[str, Any]:
    """`item` is a type, or a schema."""
    return {"type": "array", "items": _value_schema(item)}

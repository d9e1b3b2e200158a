"""What tools take: arguments as models really write them, and JSON schemas made from types."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Mapping
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, Field, ValidationError
from pydantic.fields import FieldInfo

from ..core.messages import explain
from ..core.queries import Hint
from ..evidence.store import Refusal

LONGEST_TEXT = 20_000

_MOST_SUBJECTS = 12
_RequestT = TypeVar("_RequestT", bound=BaseModel)


class OnlyOverMcp:
    """Marks an argument that our own model has no need of, as its consultation knows the value."""


class Arguments(BaseModel, extra="forbid"):
    """The base of what a tool takes."""

    def words_sent(self) -> list[str]:
        return []


def read_request(kind: type[_RequestT], arguments: Mapping[str, Any]) -> _RequestT:
    """Models write null for an argument that they mean to leave out."""
    try:
        return kind.model_validate({k: v for k, v in arguments.items() if v is not None})
    except ValidationError as error:
        raise Refusal(explain(error)) from None


def _as_texts(value: Any) -> Any:
    """Models write one name without its list, and a professor's id as a number."""
    values = value if isinstance(value, list | tuple) else [value]
    return [str(each) if type(each) is int else each for each in values]


def _as_text(value: Any) -> Any:
    """Models write a student's courses as a list or a mapping too. Only text is ever read."""
    if isinstance(value, dict):
        value = [f"{course}: {grade}" for course, grade in value.items()]
    return "\n".join(map(str, value)) if isinstance(value, list) else value


def _with_commas(value: Any) -> Any:
    """Models write a list where a text with commas is asked for."""
    return ", ".join(map(str, value)) if isinstance(value, list) else value


Names = Annotated[tuple[str, ...], Field(max_length=_MOST_SUBJECTS), BeforeValidator(_as_texts)]
Listed = Annotated[str, BeforeValidator(_with_commas)]
Lines = Annotated[str, Field(max_length=LONGEST_TEXT), BeforeValidator(_as_text)]
Completed = Annotated[
    Lines,
    Field(
        description='The student\'s courses, as "MAT 21A: B+, ECS 36A" or a pasted transcript. '
        "It is not remembered: give it each time",
    ),
    OnlyOverMcp,
]
MyMajor = Annotated[
    str, Field(max_length=300, description="The student's present major"), OnlyOverMcp
]
StudentsWords = Annotated[
    str,
    Field(max_length=LONGEST_TEXT, description="The student's own words, if they gave figures"),
    OnlyOverMcp,
]


# The JSON schemas of tools, made from types.

# In this order, since whatever takes text also takes a number written as text.
_JSON_TYPES = {str: "string", bool: "boolean", float: "number", int: "integer"}
_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum"}
_LONGEST = {"string": "maxLength", "array": "maxItems"}


def input_schema(fields: Mapping[str, FieldInfo], *, over_mcp: bool = False) -> dict[str, Any]:
    """Every request of our own model carries them all, so it gets one plain type and a few words
    for each argument. An outside assistant gets descriptions, bounds and defaults too. Either way
    the tool itself validates what it is given.
    """
    offered = {
        field.alias or name: field
        for name, field in fields.items()
        if over_mcp or OnlyOverMcp not in field.metadata
    }
    properties = {name: _property(field, over_mcp) for name, field in offered.items()}
    schema: dict[str, Any] = {"type": "object", "properties": properties}
    if required := [name for name, field in offered.items() if field.is_required()]:
        schema["required"] = required
    return schema


def fields_of(
    kind: type[BaseModel], *, without: Collection[str] = (), **retyped: Any
) -> dict[str, FieldInfo]:
    """`retyped` gives the type to offer for a field that accepts more, or that needs a `Hint`."""
    return {
        name: FieldInfo.from_annotated_attribute(retyped[name], ... if own.is_required() else None)
        if name in retyped
        else own
        for name, own in kind.model_fields.items()
        if name not in without
    }


def _property(field: FieldInfo, over_mcp: bool) -> dict[str, Any]:
    schema = _type_schema(field.annotation, over_mcp)
    hints = [mark.text for mark in field.metadata if isinstance(mark, Hint) and mark.text]
    if words := (over_mcp and field.description) or next(reversed(hints), None):
        schema["description"] = words
    if not over_mcp:
        return schema
    for mark in field.metadata:
        bounds = _BOUNDS | {"max_length": _LONGEST.get(str(schema["type"]), "maxLength")}
        schema |= {name: getattr(mark, own) for own, name in bounds.items() if hasattr(mark, own)}
    if isinstance(field.default, int | str) and field.default != "":
        schema["default"] = field.default
    return schema


def _type_schema(kind: Any, over_mcp: bool) -> dict[str, Any]:
    if get_origin(kind) is Annotated:
        return _property(FieldInfo.from_annotation(kind), over_mcp)
    kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    if marked := [each for each in kinds if get_origin(each) is Annotated]:
        return _type_schema(marked[0], over_mcp)
    if choices := [v for each in kinds if get_origin(each) is Literal for v in get_args(each)]:
        return {"type": "string", "enum": choices}
    if simple := [name for each, name in _JSON_TYPES.items() if each in kinds]:
        return {"type": simple if over_mcp and len(simple) > 1 else simple[0]}
    if lists := [each for each in kinds if get_origin(each) in (list, tuple)]:
        return {"type": "array", "items": _type_schema(get_args(lists[0])[0], over_mcp)}
    if inspect.isclass(kind) and issubclass(kind, BaseModel):
        return input_schema(kind.model_fields, over_mcp=over_mcp)
    return {"type": "string"}

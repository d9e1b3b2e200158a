"""A query is described once, as an annotated async function.

Its validation, Python method, magic, help and model tool all derive from that function.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, get_args, get_type_hints

import pandas as pd
from pydantic import BaseModel, ValidationError, create_model
from pydantic.fields import FieldInfo

from .._errors import InvalidArgumentError, PathfinderError
from .._privacy import Personal as Personal
from ..frames._columns import Schema
from ..frames._public import declare_public
from ..text._language import Phrase, say
from ..text._messages import explain
from ._arguments import Words
from ._call import Call, ClientT

P = ParamSpec("P")
_P = ParamSpec("_P")
_Client = TypeVar("_Client")
_Mark = TypeVar("_Mark")


@dataclass(frozen=True)
class Hint:
    """Marks a parameter with the few words that a model needs about it."""

    text: str


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Any
    description: str
    default: Any
    words: Words
    hint: str
    is_personal: bool

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty


@dataclass(frozen=True)
class Tool:
    """How a query is offered to a model, where that differs from how a person calls it."""

    description: str = ""
    """By default the first line of the query's own."""
    optional: tuple[str, ...] | None = None
    """The optional parameters that a model may give; by default all. `all` reads every page."""
    fixed: Mapping[str, Any] = field(default_factory=dict)
    one_by_one: bool = True
    """Ask for each item of a list apart, so that one failure costs only its own rows."""


_AS_IT_IS = Tool()


class Query(Generic[ClientT, P]):
    """Made by `@Query.of(...)` from `async def name(call, ...) -> DataFrame`."""

    def __init__(
        self,
        function: Callable[Concatenate[Call[ClientT], P], Awaitable[pd.DataFrame]],
        schema: Schema,
        title: Phrase,
        tool: Tool | None,
        command: str | None,
    ) -> None:
        self._function = function
        self.name = function.__name__
        self.description = inspect.getdoc(function) or ""
        self.schema, self.title, self.tool = schema, title, tool
        self.command = (command or self.name).replace("_", "-")
        with_call = inspect.signature(function)
        self.signature = with_call.replace(parameters=list(with_call.parameters.values())[1:])

    @staticmethod
    def of(
        schema: Schema, title: Phrase, tool: Tool | None = _AS_IT_IS, *, command: str | None = None
    ) -> Callable[
        [Callable[Concatenate[Call[_Client], _P], Awaitable[pd.DataFrame]]], Query[_Client, _P]
    ]:
        """Declare a query.

        Args:
            title: What its result is called on a board.
            tool: None keeps it from the model.
            command: Its word in the magic, if shorter than its name.
        """
        return lambda function: Query(function, schema, title, tool, command)

    @property
    def summary(self) -> str:
        return self.description.partition("\n")[0]

    @property
    def is_paged(self) -> bool:
        return "cursor" in self.signature.parameters

    @functools.cached_property
    def _hints(self) -> dict[str, Any]:
        return get_type_hints(self._function, include_extras=True)

    @functools.cached_property
    def parameters(self) -> list[Parameter]:
        found = []
        for name, declared in self.signature.parameters.items():
            type_, *marks = get_args(self._hints[name])
            found.append(
                Parameter(
                    name=name,
                    type=type_,
                    description=_last(marks, FieldInfo, FieldInfo()).description or "",
                    default=declared.default,
                    words=_last(marks, Words, Words.ONE),
                    hint=_last(marks, Hint, Hint("")).text,
                    is_personal=Personal in marks,
                )
            )
        return found

    @functools.cached_property
    def _arguments(self) -> type[BaseModel]:
        # Built on first use: building every query's validator would slow the first query.
        fields: dict[str, Any] = {
            p.name: (self._hints[p.name], ... if p.required else p.default) for p in self.parameters
        }
        return create_model(self.name, **fields)

    async def __call__(
        self, call: Call[ClientT], /, *args: P.args, **kwargs: P.kwargs
    ) -> pd.DataFrame:
        try:
            arguments = self._arguments(**self.signature.bind(*args, **kwargs).arguments)
        except TypeError as error:
            known = ", ".join(self.signature.parameters)
            raise InvalidArgumentError(
                say(
                    f"{self.name}: {error}. It takes {known}.",
                    f"{self.name} 的参数不对（{error}）。它接受：{known}。",
                )
            ) from None
        except ValidationError as error:
            raise InvalidArgumentError(explain(error)) from None
        function: Callable[..., Awaitable[pd.DataFrame]] = self._function
        try:
            frame = call.finish(await function(call, **dict(arguments)))
        except PathfinderError as error:
            error.partial = call.salvage(error)
            raise
        about_a_student = (getattr(arguments, p.name) for p in self.parameters if p.is_personal)
        return frame if any(each is not None for each in about_a_student) else declare_public(frame)


def _last(marks: list[Any], kind: type[_Mark], otherwise: _Mark) -> _Mark:
    return next((mark for mark in reversed(marks) if isinstance(mark, kind)), otherwise)

"""A query is described once, as an annotated async function.

Its validation, its Python method, its magic's flags and its help all derive from that function.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Concatenate, Generic, ParamSpec, get_args, get_type_hints

import pandas as pd
from pydantic import BaseModel, ValidationError, create_model
from pydantic.fields import FieldInfo

from .._errors import InvalidArgumentError, PathfinderError
from ..text._messages import explain
from ._arguments import Words
from ._call import Call, ClientT

P = ParamSpec("P")


@dataclass(frozen=True)
class Parameter:
    name: str
    description: str
    default: Any
    words: Words

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty


class Query(Generic[ClientT, P]):
    """Decorates `async def name(call, ...) -> DataFrame`."""

    def __init__(
        self, function: Callable[Concatenate[Call[ClientT], P], Awaitable[pd.DataFrame]]
    ) -> None:
        self._function = function
        self.name = function.__name__
        self.description = inspect.getdoc(function) or ""
        with_call = inspect.signature(function)
        self.signature = with_call.replace(parameters=list(with_call.parameters.values())[1:])

    @functools.cached_property
    def _hints(self) -> dict[str, Any]:
        return get_type_hints(self._function, include_extras=True)

    @functools.cached_property
    def parameters(self) -> list[Parameter]:
        found = []
        for name, declared in self.signature.parameters.items():
            _, *marks = get_args(self._hints[name])
            field = [mark for mark in marks if isinstance(mark, FieldInfo)][-1]
            words = next((mark for mark in marks if isinstance(mark, Words)), Words.ONE)
            found.append(Parameter(name, field.description or "", declared.default, words))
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
            raise InvalidArgumentError(f"{self.name}: {error}. It takes {known}.") from None
        except ValidationError as error:
            raise InvalidArgumentError(explain(error)) from None
        function: Callable[..., Awaitable[pd.DataFrame]] = self._function
        try:
            return call.finish(await function(call, **dict(arguments)))
        except PathfinderError as error:
            error.partial = call.salvage(error)
            raise

"""A query is one annotated async function. Its method, magic, help and tool derive from it."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from typing import (
    TYPE_CHECKING,
    Any,
    Concatenate,
    Generic,
    ParamSpec,
    Protocol,
    TypeVar,
    get_args,
    get_type_hints,
)

import pandas as pd
from pydantic import BaseModel, ValidationError, create_model
from pydantic.fields import FieldInfo

from .arguments import Words
from .columns import Schema
from .errors import InvalidArgumentError, PathfinderError
from .frames import ResultInfo, Rows, attach_info, build_frame, declare_public, warn_of_notes
from .http import Reply
from .language import Phrase, say
from .loop import run
from .messages import explain
from .privacy import Personal
from .shell import running_shell

if TYPE_CHECKING:
    from tqdm import tqdm


# The working state of one query, from its first request to its frame.

ClientT = TypeVar("ClientT")


class Call(Generic[ClientT]):
    def __init__(self, client: ClientT) -> None:
        self.client = client
        self.replies: list[Reply] = []
        self.details: dict[str, Any] = {}
        self.resume: dict[object, dict[str, Any]] = {}
        self.total: int | None = None
        self.paging = False
        self.rows_expected = 0
        self.steps: tuple[int, int] | None = None
        """Those made and planned, for work whose progress is not counted in rows."""
        self.counted = Phrase("requests", "个请求")
        """What the steps are."""
        self.if_interrupted: Callable[[], pd.DataFrame | None] = lambda: None
        """What has been found so far, for work that is too slow to throw away."""
        self._notes: dict[str, None] = {}
        self._stop_reasons: dict[str, None] = {}
        self._parts: list[Rows] = []

    @property
    def rows_read(self) -> int:
        return sum(part.count for part in self._parts)

    def warn(self, note: str) -> None:
        self._notes[note] = None

    def go_without(self, note: str) -> None:
        """Record that a request failed, and that the result lacks what it would have given."""
        self.details.setdefault("failures", []).append(note)
        self.warn(note)

    def cut_short(self, reason: str, *parts: Rows) -> None:
        """Record that `parts` may lack rows."""
        self._stop_reasons[reason] = None
        self.warn(reason)
        for part in parts:
            part.complete = False

    def new_rows(self, schema: Schema) -> Rows:
        """A further part of the result. Parts keep this order, whichever is filled first."""
        self._schema = schema
        self._parts.append(Rows(schema))
        return self._parts[-1]

    def frame(self, schema: Schema) -> pd.DataFrame:
        return build_frame(schema, self._parts)

    def finish(self, frame: pd.DataFrame) -> pd.DataFrame:
        result = ResultInfo(
            requests=tuple(self.replies),
            total=self.total if self._stop_reasons or "coverage" in self.details else len(frame),
            stop_reason=" ".join(self._stop_reasons) or None,
            resume=tuple(self.resume.values()),
            notes=tuple(self._notes),
            details=self.details,
        )
        return attach_info(frame, result)

    def salvage(self, error: PathfinderError) -> pd.DataFrame | None:
        """The rows read before `error`, all marked incomplete."""
        if not self.rows_read:
            return None
        self.cut_short(str(error), *self._parts)
        return self.finish(self.frame(self._schema))


# The declaration.

P = ParamSpec("P")
_P = ParamSpec("_P")
_Client = TypeVar("_Client")
_Mark = TypeVar("_Mark")
_Result = TypeVar("_Result")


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
    unsent: tuple[str, ...] = ()
    """The parameters that are applied here, and never reach the service."""
    latest_first: str = ""
    """A column of dates, years or terms to order the rows by, as a model reads only the first."""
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
        if any(each is not None for each in about_a_student):
            return frame
        given = (each for each in (*args, *kwargs.values()) if isinstance(each, pd.DataFrame))
        return declare_public(frame, *given)  # a result may carry their columns


def _last(marks: list[Any], kind: type[_Mark], otherwise: _Mark) -> _Mark:
    return next((mark for mark in reversed(marks) if isinstance(mark, kind)), otherwise)


# Queries as ordinary methods: they wait, show progress and warn in the caller's thread.

_ClientT_co = TypeVar("_ClientT_co", covariant=True)


class _Service(Protocol[_ClientT_co]):
    @property
    def _client(self) -> _ClientT_co: ...


def blocking(
    query: Query[ClientT, P], present: Callable[[pd.DataFrame], pd.DataFrame] = lambda frame: frame
) -> Callable[Concatenate[_Service[ClientT], P], pd.DataFrame]:
    def method(self: _Service[ClientT], /, *args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
        call = Call(self._client)
        try:
            frame = run_with_progress(query(call, *args, **kwargs), call)
        except KeyboardInterrupt:
            if (found := call.if_interrupted()) is None:
                raise
            frame = found
        return present(warn_of_notes(frame))

    receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    signature = query.signature.replace(parameters=[receiver, *query.signature.parameters.values()])
    arguments = "\n".join(f"    {p.name}: {p.description}" for p in query.parameters)
    method.__name__ = method.__qualname__ = query.name
    method.__doc__ = f"{query.description}\n\nArgs:\n{arguments}"
    vars(method).update(__signature__=signature)
    return method


def run_with_progress(work: Coroutine[Any, Any, _Result], call: Call[Any]) -> _Result:
    progress = _Progress(call)
    try:
        return run(work, on_tick=progress.update)
    finally:
        progress.close()


class _Progress:
    """A bar that appears once a list runs to a second page, or the forum has to be waited for."""

    def __init__(self, call: Call[Any]) -> None:
        self._call = call
        self._bar: tqdm[Any] | None = None

    def update(self) -> None:
        call = self._call
        if not (call.paging or call.steps):
            return
        done, planned = call.steps or (call.rows_read, call.rows_expected)
        counted = call.counted.say() if call.steps else say("rows", "行")
        if self._bar is None:
            from tqdm import tqdm

            # Text, not a widget, so that it still reads in a saved notebook. There, stderr
            # would be red like an error; in a script, stdout may be the user's data.
            stream = sys.stdout if hasattr(running_shell(), "kernel") else sys.stderr
            layout = "{l_bar}{bar:20}| {n:,} " + say("of", "/") + " {total:,} {unit}"
            self._bar = tqdm(total=planned, bar_format=layout, unit=counted, file=stream)
        self._bar.total, self._bar.unit = planned, counted
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None or self._call.paging:
            self.update()
        if self._bar is not None:
            self._bar.close()

"""Queries as ordinary methods: they wait, show progress and warn in the caller's thread."""

from __future__ import annotations

import inspect
import sys
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Concatenate, Protocol, TypeVar

import pandas as pd

from .._errors import PathfinderWarning
from .._loop import run
from .._shell import running_shell
from ..frames._info import info
from ..text._language import say
from ._call import Call, ClientT
from ._query import P, Query

if TYPE_CHECKING:
    from tqdm import tqdm

_ClientT_co = TypeVar("_ClientT_co", covariant=True)


class _Service(Protocol[_ClientT_co]):
    @property
    def _client(self) -> _ClientT_co: ...


def blocking(
    query: Query[ClientT, P], present: Callable[[pd.DataFrame], pd.DataFrame] = lambda frame: frame
) -> Callable[Concatenate[_Service[ClientT], P], pd.DataFrame]:
    def method(self: _Service[ClientT], /, *args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
        call = Call(self._client)
        progress = _Progress(call)
        try:
            frame = run(query(call, *args, **kwargs), on_tick=progress.update)
        except KeyboardInterrupt:
            if (found := call.if_interrupted()) is None:
                raise
            frame = found
        finally:
            progress.close()
        for note in info(frame).notes:
            warnings.warn(note, PathfinderWarning, stacklevel=2)
        return present(frame)

    receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    signature = query.signature.replace(parameters=[receiver, *query.signature.parameters.values()])
    arguments = "\n".join(f"    {p.name}: {p.description}" for p in query.parameters)
    method.__name__ = method.__qualname__ = query.name
    method.__doc__ = f"{query.description}\n\nArgs:\n{arguments}"
    vars(method).update(__signature__=signature)
    return method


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
        if self._bar is None:
            from tqdm import tqdm

            # Text, not a widget, so that it still reads in a saved notebook. There, stderr
            # would be red like an error; in a script, stdout may be the user's data.
            stream = sys.stdout if hasattr(running_shell(), "kernel") else sys.stderr
            counted = say("requests", "个请求") if call.steps else say("rows", "行")
            layout = "{l_bar}{bar:20}| {n:,} " + say("of", "/") + " {total:,} " + counted
            self._bar = tqdm(total=planned, bar_format=layout, file=stream)
        self._bar.total = planned
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None or self._call.paging:
            self.update()
        if self._bar is not None:
            self._bar.close()

"""Runs a consultation's turns one at a time, and keeps its views in step."""

from __future__ import annotations

import asyncio
import contextlib
import threading
from collections.abc import Callable, Coroutine, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ..consultation.board._bookkeeping import stop_if_running
from ..consultation.record._log import Log
from ..consultation.record._state import Turn
from ..core._errors import PathfinderError
from ..core._loop import run
from ..core.text._language import say, speaking

if TYPE_CHECKING:
    from ..views.workbench._workbench import Views

T = TypeVar("T")


class Job(NamedTuple):
    open_turn: Callable[[], None]
    work: Callable[[], Coroutine[Any, Any, None]]


class Runner:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._writing = threading.Lock()
        self.stopping = threading.Event()
        self.views: Views | None = None

    @property
    def is_busy(self) -> bool:
        return self._writing.locked()

    def run(self, job: Job, on_open: Callable[[], object] = lambda: None) -> Turn:
        with self._opened(job, on_open):
            self._work(job)
        return self._log.state.turns[-1]

    def start(self, job: Job, on_open: Callable[[], object]) -> None:
        """Open the turn now and work in a thread, so that the kernel can hear a widget."""

        def finish(turn: contextlib.ExitStack) -> None:
            # An error is already in the log, as the end of the turn.
            with turn, contextlib.suppress(PathfinderError):
                self._work(job)

        turn = contextlib.ExitStack()
        turn.enter_context(self._opened(job, on_open))
        threading.Thread(target=finish, args=[turn], daemon=True).start()

    def edit(self, change: Callable[[], T]) -> T:
        """During a turn it goes to the loop, so that it falls between two of the turn's steps."""
        if not self.is_busy:
            with self.changing():
                return change()

        async def on_the_loop() -> T:
            return change()

        result = run(on_the_loop())
        if self.views:
            if self.is_busy:
                self.views.refresh()
            else:
                self.views.settle()
        return result

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        if not self._writing.acquire(blocking=False):
            raise PathfinderError(
                say(
                    "This consultation is still answering another question.",
                    "这次咨询仍在回答另一个问题。",
                )
            )
        try:
            yield
        finally:
            self._writing.release()
            if self.views:
                self.views.settle()

    @contextlib.contextmanager
    def _opened(self, job: Job, on_open: Callable[[], object]) -> Iterator[None]:
        with self.changing():
            self.stopping.clear()
            try:
                job.open_turn()
                on_open()
                yield
            finally:
                stop_if_running(self._log)

    def _work(self, job: Job) -> None:
        with contextlib.suppress(asyncio.CancelledError), speaking(self._log.state.language):
            run(job.work(), on_tick=self._tick)

    def _tick(self) -> None:
        if self.stopping.is_set():
            raise asyncio.CancelledError
        if self.views:
            self.views.refresh()

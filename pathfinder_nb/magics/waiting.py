"""Runs a turn in a cell under its workbench, and keeps the page alive while the cell waits."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Any

from ..core.errors import PathfinderError
from ..core.language import say
from ..core.shell import Cell
from .binder import Context

if TYPE_CHECKING:
    from ..consultation.engine import Engine, Job
    from ..consultation.state import Turn
    from ..views.workbench import Workbench
    from .session import Session


# Lets a reloaded page find its widgets while a cell is waiting.
#
# A new page asks the kernel to describe itself, and ipykernel queues that behind the running cell.
# JupyterLab waits 3 s for the reply, out of the 4 s that ipywidgets allows for fetching widgets,
# and ipywidgets' second attempt is queued likewise. The cell would then wait for a widget that
# waits for the cell.

_READ_ONLY_REQUESTS = ("kernel_info_request", "comm_info_request")


@contextlib.asynccontextmanager
async def greeting_new_pages(on_new_page: Callable[[], None]) -> AsyncIterator[None]:
    cell = Cell.running()
    if cell is None or not getattr(cell.kernel, "shell_channel_thread", None):
        yield
        return
    cells_loop, cells_context = asyncio.get_running_loop(), contextvars.copy_context()
    kernel, session = cell.kernel, cell.kernel.session
    stream, usual_receiver = kernel.shell_stream, kernel.shell_channel_thread_main

    async def receive(frames: list[Any]) -> None:
        sender, parts = session.feed_identities(frames, copy=False)
        kind = session.deserialize(parts, content=False, copy=False)["msg_type"]
        if kind not in _READ_ONLY_REQUESTS:
            await usual_receiver(frames)
            return
        cells_loop.call_soon_threadsafe(on_new_page, context=cells_context)
        request = session.deserialize(parts, copy=False)
        await kernel.shell_handlers[kind](stream, sender, request)
        # A request is over only at "idle", but the page should show that the cell still runs.
        for state, parent in (("idle", request), ("busy", cell.request)):
            session.send(kernel.iopub_socket, "status", {"execution_state": state}, parent)

    async def listen_with(receiver: object) -> None:
        # The stream belongs to another thread. Waiting for it keeps "busy" before the cell's end.
        async def change() -> None:
            stream.on_recv(receiver, copy=False)

        loop = stream.io_loop.asyncio_loop
        await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(change(), loop))

    try:
        await listen_with(receive)
        yield
    finally:
        await listen_with(usual_receiver)


# Running the turn.

# An interrupt is delivered only when the kernel's loop wakes.
_SLICE_SECONDS = 0.05


def show_turn(context: Context, engine: Engine, job: Job) -> None:
    from ..views.workbench_actions import views_of

    views: list[Workbench] = []

    def show() -> None:
        views.append(views_of(engine).show(engine.log.state.turn))

    if context.awaited is None:
        _raise_if_failed(engine.runner.run(job, show))
    else:
        engine.runner.start(job, show)
        context.awaited.append(_wait(context.session, engine, views[0], engine.log.state.turn))


async def _wait(session: Session, engine: Engine, view: Workbench, number: int) -> None:
    """Hold the cell, so that Run All keeps its order, while the widget takes the input."""
    runner = engine.runner

    def is_asking() -> bool:
        status = engine.log.state.turns[number - 1].status
        return status == "needs_input" and not runner.stopping.is_set()

    def is_open() -> bool:
        is_running = engine.log.state.turns[number - 1].status == "running"
        is_finishing = runner.is_busy and engine.log.state.turn == number
        return is_running or is_finishing or (is_asking() and not view.is_missing)

    try:
        async with greeting_new_pages(view.call_roll):
            view.hold_cell(True)
            while is_open():  # noqa: ASYNC110 - the other side is a thread
                await asyncio.sleep(_SLICE_SECONDS)
    except asyncio.CancelledError:
        engine.stop()
        while runner.is_busy:  # noqa: ASYNC110
            await asyncio.sleep(_SLICE_SECONDS)
        raise PathfinderError(
            say("Interrupted. The consultation is kept.", "已中断。咨询内容仍然保留。")
        ) from None
    finally:
        view.hold_cell(False)
    if is_asking() and view.was_seen:
        # The output is gone, as after reloading an unsaved notebook, and the question with it.
        session.dock(engine.screen.name)
    _raise_if_failed(engine.log.state.turns[number - 1])


def _raise_if_failed(turn: Turn) -> None:
    if turn.status == "failed":
        raise PathfinderError(" ".join(turn.text.split()))

"""Lets a reloaded page find its widgets while a cell is waiting.

A new page asks the kernel to describe itself, and ipykernel queues that behind the running cell.
JupyterLab waits 3 s for the reply, out of the 4 s that ipywidgets allows for fetching widgets,
and ipywidgets' second attempt is queued likewise. The cell would then wait for a widget that
waits for the cell.
"""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
from collections.abc import AsyncIterator, Callable
from typing import Any

from ...core._cells import Cell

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

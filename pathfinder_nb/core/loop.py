"""The one background event loop that owns every client and consultation.

A kernel already runs a loop and a script runs none, and httpx clients and semaphores cannot
move between loops. So all asynchronous work goes to this thread, and the caller waits for it.
Everything shares that thread, so work that computes for long goes to `in_thread`.
"""

import asyncio
import contextvars
import threading
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, ParamSpec, TypeVar

T = TypeVar("T")
P = ParamSpec("P")

_TICK_SECONDS = 0.1
_CLEAN_UP_SECONDS = 5

# One flag for each caller that waits for the current work. It is set when that caller gives up.
_given_up: contextvars.ContextVar[tuple[threading.Event, ...]] = contextvars.ContextVar(
    "given_up", default=()
)

_loop = asyncio.new_event_loop()
_thread = threading.Thread(target=_loop.run_forever, name="pathfinder-nb", daemon=True)
_thread.start()


def run(work: Coroutine[Any, Any, T], *, on_tick: Callable[[], None] = lambda: None) -> T:
    """Wait for `work`, calling `on_tick` in this thread meanwhile.

    An interrupt cancels the work, and is raised again once the work has cleaned up.
    """
    if threading.current_thread() is _thread or not _thread.is_alive():
        work.close()
        raise RuntimeError(
            "pathfinder_nb cannot be called from its own background thread or a forked process."
        )
    finished, given_up = threading.Event(), threading.Event()
    task: asyncio.Task[T]

    def start() -> None:
        nonlocal task
        task = _loop.create_task(work, context=_context_with(given_up))
        task.add_done_callback(lambda _: finished.set())

    _loop.call_soon_threadsafe(start)
    try:
        while not finished.wait(_TICK_SECONDS):
            on_tick()
    except BaseException:
        _loop.call_soon_threadsafe(lambda: task.cancel())
        try:
            finished.wait(_CLEAN_UP_SECONDS)
        finally:
            given_up.set()
        raise
    return task.result()


async def in_thread(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Compute off the loop. Cancelling returns at once; `work` ends at its next `checkpoint`."""
    given_up = threading.Event()
    context = _context_with(given_up)
    try:
        return await asyncio.to_thread(lambda: context.run(work, *args, **kwargs))
    except asyncio.CancelledError:
        given_up.set()
        raise


def checkpoint() -> None:
    """End the current work if nobody waits for it any more. Call it often in a long job."""
    if any(flag.is_set() for flag in _given_up.get()):
        raise asyncio.CancelledError


def _context_with(given_up: threading.Event) -> contextvars.Context:
    context = contextvars.copy_context()
    context.run(_given_up.set, (*_given_up.get(), given_up))
    return context


def run_later(work: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """Start `work` without waiting for it; safe in a finalizer."""
    asyncio.run_coroutine_threadsafe(work(), _loop)


async def together(jobs: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Run `jobs` at once. The first failure cancels the others and is raised as itself."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(job) for job in jobs]
    except ExceptionGroup as failures:
        first = failures.exceptions[0]
    else:
        return [task.result() for task in tasks]
    raise first

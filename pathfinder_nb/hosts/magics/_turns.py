"""Runs a turn in a cell, under its workbench."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from ...core._errors import PathfinderError
from ...core.text._language import say
from ._reloads import greeting_new_pages
from .parsing._command import Context

if TYPE_CHECKING:
    from ...api._engine import Engine
    from ...api._runner import Job
    from ...api._session import Session
    from ...consultation.record._state import Turn
    from ...views.workbench._workbench import Workbench

# An interrupt is delivered only when the kernel's loop wakes.
_SLICE_SECONDS = 0.05


def show_turn(context: Context, engine: Engine, job: Job) -> None:
    from ...api._actions import views_of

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

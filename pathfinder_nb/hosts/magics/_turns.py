"""Runs a turn in a cell, under its workbench."""

from __future__ import annotations

import asyncio
import time
from typing import TYPE_CHECKING

from ...api._session import Notebook
from ...core._errors import PathfinderError
from ._reloads import greeting_new_pages

if TYPE_CHECKING:
    from ...api._consultation import Consultation
    from ...api._runner import Job
    from ...consultation.record._state import Turn
    from ...views._workbench import Workbench

# An interrupt is delivered only when the kernel's loop wakes.
_SLICE_SECONDS = 0.05
_SECONDS_TO_APPEAR = 20


def show_turn(notebook: Notebook, consultation: Consultation, job: Job) -> None:
    views: list[Workbench] = []

    def show() -> None:
        views.append(consultation._views.show(consultation._log.state.turn))

    if notebook.awaited is None:
        _raise_if_failed(consultation._runner.run(job, show))
    else:
        consultation._runner.start(job, show)
        notebook.awaited.append(_wait(consultation, views[0], len(consultation.turns)))


async def _wait(consultation: Consultation, view: Workbench, number: int) -> None:
    """Hold the cell, so that Run All keeps its order, while the widget takes the input."""
    runner, deadline = consultation._runner, time.monotonic() + _SECONDS_TO_APPEAR

    def is_open() -> bool:
        status = consultation.turns[number - 1].status
        # A front end that shows no widget could never answer.
        can_answer = view._is_seen or time.monotonic() < deadline
        waits = status == "needs_input" and can_answer and not runner.stopping.is_set()
        return (
            waits or status == "running" or (runner.is_busy and len(consultation.turns) == number)
        )

    try:
        async with greeting_new_pages():
            view._holds_cell = True
            while is_open():  # noqa: ASYNC110 - the other side is a thread
                await asyncio.sleep(_SLICE_SECONDS)
    except asyncio.CancelledError:
        consultation.stop()
        while runner.is_busy:  # noqa: ASYNC110
            await asyncio.sleep(_SLICE_SECONDS)
        raise PathfinderError("Interrupted. The consultation is kept.") from None
    finally:
        view._holds_cell = False
    _raise_if_failed(consultation.turns[number - 1])


def _raise_if_failed(turn: Turn) -> None:
    if turn.status == "failed":
        raise PathfinderError(" ".join(turn.text.split()))

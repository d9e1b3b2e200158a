"""The workbench widget: one view of a consultation."""

from __future__ import annotations

import threading
import time
import uuid
from collections.abc import Callable, Collection
from typing import Any

import traitlets
from IPython.display import display, update_display

from ...consultation.privacy._outputs import workbench_metadata
from ...consultation.record._log import Log
from ...consultation.record._screen import Screen
from ...core._cells import Cell
from .._widget import BundledWidget
from ._requests import REQUESTS, AnyRequest
from ._static_board import static_board
from ._store import Store

Responder = Callable[["Workbench", AnyRequest], object]

_SECONDS_TO_APPEAR = 20
_SECONDS_TO_REAPPEAR = 10


class Workbench(BundledWidget):
    """Shows the questions numbered in `_turns`, or else all of them."""

    _bundle_name = "workbench"
    _store = traitlets.Unicode().tag(sync=True)
    _turns = traitlets.List(traitlets.Int(), default_value=None, allow_none=True).tag(sync=True)
    _holds_cell = traitlets.Bool().tag(sync=True)
    _roll_calls = traitlets.Int().tag(sync=True)
    _panel = traitlets.Unicode().tag(sync=True)

    def __init__(self, log: Log, store: Store, turn: int | None, responder: Responder) -> None:
        super().__init__(_store=store.model_id, _turns=None if turn is None else [turn])
        self._log, self._parts, self._responder = log, store, responder
        self._cell: Cell | None = None
        self._outputs: dict[str, Collection[int] | None] = {}
        """The turns in each static output; None means all."""
        self._expected_by: float | None = time.monotonic() + _SECONDS_TO_APPEAR
        self.was_seen = False

    @property
    def is_missing(self) -> bool:
        """No page shows it, so nobody could answer a question in it."""
        return self._expected_by is not None and time.monotonic() > self._expected_by

    def call_roll(self) -> None:
        """After a reload, for one: it counts as missing unless a page soon greets it again."""
        self._expected_by = time.monotonic() + _SECONDS_TO_REAPPEAR
        self._roll_calls += 1

    def note_seen(self) -> None:
        self._expected_by, self.was_seen = None, True

    def hold_cell(self, holding: bool) -> None:
        """Tell the page whether its cell is waiting for the turn."""
        self._holds_cell = holding

    def put_in_panel(self, model_id: str) -> None:
        self._panel = model_id

    def adopt(self, turn: int) -> None:
        if self._turns is not None and turn not in self._turns:
            self._turns = [*self._turns, turn]

    def show(self) -> None:
        self._show_live()
        self._cell, output = Cell.running(), uuid.uuid4().hex
        # Where someone watches, each later question gets an output of its own, so that none is
        # sent twice. A headless run can add nothing to a cell that has ended.
        self._outputs[output] = turns = self._shown() if self._cell else None
        data, metadata = self._output_of(turns, is_first=True)
        display(data, raw=True, display_id=output, metadata=metadata)

    def rewrite_static_form(self, changed_turns: set[int]) -> None:
        changed = {turn for turn in changed_turns if turn in self._shown()}
        unwritten = set(changed)
        for position, (output, turns) in enumerate(self._outputs.items()):
            if own := {turn for turn in changed if turns is None or turn in turns}:
                unwritten -= own
                data, metadata = self._output_of(turns, is_first=position == 0)
                update_display(data, raw=True, display_id=output, metadata=metadata)
        if self._cell:
            for turn in sorted(unwritten):
                self._outputs[output := uuid.uuid4().hex] = [turn]
                data, metadata = self._output_of([turn], is_first=False)
                self._cell.show(data, metadata, output)

    def _output_of(
        self, turns: Collection[int] | None, *, is_first: bool
    ) -> tuple[dict[str, str], dict[str, Any]]:
        """A static output's data, and its record of the private matter in those turns."""
        if turns is None:
            turns = self._shown()
        data = self._static_output(*self._static_form(turns), is_first=is_first)
        return data, workbench_metadata(self._log, turns)

    def _respond(self, request: dict[str, Any]) -> object:
        return self._responder(self, REQUESTS.validate_python(request))

    def _output_metadata(self) -> dict[str, Any]:
        return workbench_metadata(self._log)

    def _shown(self) -> Collection[int]:
        return range(self._log.state.turn + 1) if self._turns is None else self._turns

    def _static_form(self, turns: Collection[int] | None = None) -> tuple[str, str]:
        state = self._log.state
        if turns is None:
            turns = self._shown()
        html = static_board(self._parts.parts.values(), turns, state)
        texts = (state.turns[number - 1].text for number in turns if number)
        return html, "\n\n".join(texts).strip()


class Views:
    """All the views of one consultation, kept in step from any thread."""

    def __init__(self, log: Log, screen: Screen, responder: Responder) -> None:
        self._log, self._screen, self._responder = log, screen, responder
        self._store = Store(log, screen)
        self._standalone_stores: list[Store] = []
        self._workbenches: list[Workbench] = []
        self._changed: set[int] = set()
        self._lock = threading.RLock()

    def show(self, turn: int | None = None) -> Workbench:
        with self._lock:
            self.refresh()
            workbench = Workbench(self._log, self._store, turn, self._responder)
            workbench.show()
            self._workbenches = [each for each in self._workbenches if each.comm] + [workbench]
            return workbench

    def live_only(self) -> Workbench:
        """For a panel, which is no part of the saved notebook."""
        self.refresh()
        return Workbench(self._log, self._store, None, self._responder)

    def standalone(self) -> Workbench:
        """For marimo, which closes every widget that a cell made when the cell runs again."""
        with self._lock:
            store = Store(self._log, self._screen)
            store.follow()
            self._standalone_stores.append(store)
            return Workbench(self._log, store, None, self._responder)

    def refresh(self) -> None:
        with self._lock:
            self._changed |= self._store.follow()
            for store in self._standalone_stores:
                store.follow()

    def settle(self) -> None:
        """A static form is a whole copy, so it is rewritten only when the work has ended."""
        with self._lock:
            self.refresh()
            changed = {min(turn, self._log.state.turn) for turn in self._changed}
            self._changed = set()
            for workbench in self._workbenches:
                workbench.rewrite_static_form(changed)

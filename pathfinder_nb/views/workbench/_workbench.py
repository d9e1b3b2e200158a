"""The workbench widget: one view of a consultation."""

from __future__ import annotations

import threading
import uuid
from collections.abc import Callable, Collection
from typing import Any

import traitlets
from IPython.display import display, update_display

from ...consultation.record._log import Log
from ...consultation.record._screen import Screen
from ...core._cells import Cell
from .._widget import BundledWidget
from ._static_board import static_board
from ._store import Store

Responder = Callable[["Workbench", dict[str, Any]], object]


class Workbench(BundledWidget):
    """Shows the questions numbered in `_turns`, or else all of them."""

    _bundle_name = "workbench"
    _store = traitlets.Unicode().tag(sync=True)
    _turns = traitlets.List(traitlets.Int(), default_value=None, allow_none=True).tag(sync=True)
    _holds_cell = traitlets.Bool().tag(sync=True)

    def __init__(self, log: Log, store: Store, turn: int | None, responder: Responder) -> None:
        super().__init__(_store=store.model_id, _turns=None if turn is None else [turn])
        self._log, self._parts, self._responder = log, store, responder
        self._cell: Cell | None = None
        self._outputs: dict[str, Collection[int] | None] = {}
        """The turns in each static output; None means all."""
        self.is_seen = False

    def hold_cell(self, holding: bool) -> None:
        """Tell the page whether its cell is waiting for the turn."""
        self._holds_cell = holding

    def adopt(self, turn: int) -> None:
        if self._turns is not None and turn not in self._turns:
            self._turns = [*self._turns, turn]

    def _respond(self, request: dict[str, Any]) -> object:
        self.is_seen = True
        return self._responder(self, request)

    def _ipython_display_(self) -> None:
        self._show_live()
        self._cell, output = Cell.running(), uuid.uuid4().hex
        # Where someone watches, each later question gets an output of its own, so that none is
        # sent twice. A headless run can add nothing to a cell that has ended.
        self._outputs[output] = turns = self._shown() if self._cell else None
        display(self._static_bundle(*self._static_form(turns)), raw=True, display_id=output)

    def _shown(self) -> Collection[int]:
        return range(self._log.state.turn + 1) if self._turns is None else self._turns

    def _static_form(self, turns: Collection[int] | None = None) -> tuple[str, str]:
        state, turns = self._log.state, self._shown() if turns is None else turns
        texts = (state.turns[number - 1].text for number in turns if number)
        return static_board(self._parts.parts, turns, state.turn), "\n\n".join(texts).strip()

    def _rewrite(self, changed: set[int]) -> None:
        changed = {turn for turn in changed if turn in self._shown()}
        unwritten = set(changed)
        for output, turns in self._outputs.items():
            if own := {turn for turn in changed if turns is None or turn in turns}:
                unwritten -= own
                data = self._static_bundle(*self._static_form(turns))
                update_display(data, raw=True, display_id=output)
        if self._cell:
            for turn in sorted(unwritten):
                self._outputs[output := uuid.uuid4().hex] = [turn]
                self._cell.show(self._static_bundle(*self._static_form([turn])), output)


class Views:
    """All the views of one consultation, kept in step from any thread."""

    def __init__(self, log: Log, screen: Screen, responder: Responder) -> None:
        self._log, self._responder = log, responder
        self._store = Store(log, screen)
        self._workbenches: list[Workbench] = []
        self._changed: set[int] = set()
        self._lock = threading.RLock()

    def show(self, turn: int | None = None) -> Workbench:
        with self._lock:
            self.refresh()
            workbench = Workbench(self._log, self._store, turn, self._responder)
            workbench._ipython_display_()
            self._workbenches = [each for each in self._workbenches if each.comm] + [workbench]
            return workbench

    def live_only(self) -> Workbench:
        """For a panel, which is no part of the saved notebook."""
        self.refresh()
        return Workbench(self._log, self._store, None, self._responder)

    def refresh(self) -> None:
        with self._lock:
            self._changed |= self._store.follow()

    def settle(self) -> None:
        """A static form is a whole copy, so it is rewritten only when the work has ended."""
        with self._lock:
            self.refresh()
            changed, self._changed = self._changed, set()
            for workbench in self._workbenches:
                workbench._rewrite({min(turn, self._log.state.turn) for turn in changed})

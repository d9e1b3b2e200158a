"""The workbench widget, the store that feeds it, and its dock."""

from __future__ import annotations

import threading
import time
import uuid
from collections.abc import Callable, Collection, Iterable
from typing import Any

import anywidget
import traitlets
from IPython.display import display, update_display
from sidecar import Sidecar

from ..consultation.log import Log, Screen
from ..consultation.privacy import workbench_metadata
from ..consultation.state import State
from ..core.shell import Cell
from .markdown import markdown_html
from .static_workbench import static_board
from .widget import BundledWidget, bundle_id, plain_json
from .workbench_messages import REQUESTS, AnyRequest, Item, Part, Visual
from .workbench_parts import REPLACED_BY_A_QUESTION, overview, recipes, report_error

# The widget that holds a consultation for its views.

# A draft is sent whole each time, and nobody reads faster than this.
_SECONDS_BETWEEN_DRAFTS = 0.15


class Store(anywidget.AnyWidget):
    """Each part is an attribute of its own, so a change costs the same however long the log.

    The attributes are `p0`, `p1` and so on, in order of arrival. A removed part leaves a null.
    """

    _esm = "export default {}"

    def __init__(self, log: Log, screen: Screen) -> None:
        self.parts: dict[str, Part] = {}
        self._log, self._screen = log, screen
        self._state, self._draft, self._name = State(), "", ""
        self._next_draft_at = 0.0
        self._made_from: dict[str, tuple[object, ...]] = {}
        self._attribute_of: dict[str, str] = {}
        self._attributes: dict[str, dict[str, Any] | None] = {}
        self._unsent: list[str] = []
        self._changed_turns: set[int] = set()
        super().__init__()

    def follow(self) -> set[int]:
        """Send what has changed, and return the turns that it belongs to."""
        state, screen = self._log.state, self._screen
        if state is not self._state or screen.name != self._name:
            self._name = screen.name
            self._put("overview", overview(state, screen))
            self._remake(state)
        draft, now = screen.draft, time.monotonic()
        if draft != self._draft and (not draft or now >= self._next_draft_at):
            self._draft, self._next_draft_at = draft, now + _SECONDS_BETWEEN_DRAFTS
            self._put("draft", {"part": "draft", "html": markdown_html(draft, state)})
        unsent, self._unsent = self._unsent, []
        if unsent:
            self.send_state(unsent)
        turns, self._changed_turns = self._changed_turns, set()
        return turns

    def get_state(
        self, key: str | Iterable[str] | None = None, drop_defaults: bool = False
    ) -> dict[str, Any]:
        if key is None:
            return {**super().get_state(None, drop_defaults), **self._attributes}
        names = [key] if isinstance(key, str) else list(key)
        traits = super().get_state([name for name in names if self.has_trait(name)], drop_defaults)
        return {name: traits.get(name, self._attributes.get(name)) for name in names}

    def _remake(self, state: State) -> None:
        was_corrected = state.withdrawn != self._state.withdrawn
        self._state, earlier, self._made_from = state, self._made_from, {}
        for key, make in recipes(self._log, state):
            self._made_from[key] = make.args
            if earlier.pop(key, None) != make.args or was_corrected:
                part: Part = make(state)
                if part["part"] == "visual" and part["drawing"]:
                    part["bundle"] = bundle_id("charts")
                if part["part"] == "turn" and part["charts"]:
                    part["bundle"] = bundle_id("charts")
                if part["part"] == "visual" and part["error"]:
                    report_error(self._log, self._screen, part["section"], part["error"])
                self._put(key, part)
        for key in earlier:
            self._drop(key)

    def _put(self, key: str, part: Part) -> None:
        if part != self.parts.get(key):
            self._note_turns(self.parts.get(key), part)
            self.parts[key] = part
            self._queue(key, part)

    def _drop(self, key: str) -> None:
        part = self.parts[key]
        if (part["part"] == "item" or part["part"] == "visual") and self._was_replaced(part):
            # It has left the board, but its own question's cell still shows it.
            self.parts[key] = part = part.copy()
            part["retired"] = True
            self._queue(key, part)
        else:
            self._note_turns(self.parts.pop(key))
            self._queue(key, None)
            del self._attribute_of[key]

    def _was_replaced(self, part: Item | Visual) -> bool:
        """By a later question's, as opposed to removed by someone."""
        if part["turn"] >= self._state.turn:
            return False
        if part["part"] == "visual":
            return True
        if part["by_person"] or part["section"] not in REPLACED_BY_A_QUESTION:
            return False
        left = getattr(self._state.board, part["section"])
        return not any(each.turn == part["turn"] and each.author != "person" for each in left)

    def _queue(self, key: str, part: Part | None) -> None:
        name = self._attribute_of.setdefault(key, f"p{len(self._attributes)}")
        self._attributes[name] = part and plain_json(dict(part))
        self._unsent.append(name)

    def _note_turns(self, *parts: Part | None) -> None:
        for part in parts:
            if part and part["part"] != "overview" and part["part"] != "draft":
                self._changed_turns.add(part["turn"])


# The workbench widget: one view of a consultation.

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


# The one panel at the right of JupyterLab.


class Dock:
    def __init__(self) -> None:
        self._panel: Sidecar | None = None
        self._shown: Workbench | None = None

    def show(self, workbench: Workbench) -> None:
        """Each Sidecar is another tab, so the one panel is given new content."""
        if self._panel is None:
            self._panel = Sidecar(title="Pathfinder", anchor="right")
        workbench.put_in_panel(self._panel.model_id)
        output = {"output_type": "display_data", "data": workbench.live_output(), "metadata": {}}
        self._panel.outputs = (output,)
        if self._shown is not None:
            self._shown.close()
        self._shown = workbench

    def close(self) -> None:
        """The kernel is not told when someone closes the tab, so docking again starts afresh."""
        for widget in filter(None, [self._shown, self._panel]):
            widget.close()
        self._panel = self._shown = None

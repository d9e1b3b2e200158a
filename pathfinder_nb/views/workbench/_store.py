"""The widget that holds a consultation for its views."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import Any

import anywidget

from ...consultation.record._log import Log
from ...consultation.record._screen import Screen
from ...consultation.record._state import State
from .._markdown import markdown_html
from .._widget import bundle_id
from ._parts import REPLACED_BY_A_QUESTION, overview, recipes
from ._shapes import Item, Part, Visual
from ._visuals import report_error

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
        self._attributes: dict[str, Part | None] = {}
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
        self._attributes[name] = part
        self._unsent.append(name)

    def _note_turns(self, *parts: Part | None) -> None:
        for part in parts:
            if part and part["part"] != "overview" and part["part"] != "draft":
                self._changed_turns.add(part["turn"])

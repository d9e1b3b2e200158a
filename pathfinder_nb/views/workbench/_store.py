"""The one widget that holds a consultation for all its views."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import Any

import anywidget

from ...consultation.record._log import Log
from ...consultation.record._screen import Screen
from ...consultation.record._state import State
from .._markdown import markdown_html
from .._widget import bundle_id
from ._parts import REPLACED_BY_A_QUESTION, Part, sources
from ._visuals import report_error


class Store(anywidget.AnyWidget):
    """Each part is an attribute of its own, so a change costs the same however long the log."""

    _esm = "export default {}"

    def __init__(self, log: Log, screen: Screen) -> None:
        self.parts: dict[str, Part] = {}
        self._log, self._screen = log, screen
        self._made_from: dict[str, tuple[Any, ...]] = {}
        self._state = State()
        self._draft = ""
        self._arrivals = itertools.count()
        super().__init__()

    def follow(self) -> set[int]:
        """Send what has changed, and return the turns that it belongs to."""
        state, draft, before = self._log.state, self._screen.draft, dict(self.parts)
        changed = self._remake(state) if state is not self._state or not self.parts else []
        if draft != self._draft:
            self._draft = draft
            self.parts["draft"] = {"html": markdown_html(draft, state)}
            changed.append("draft")
        if changed:
            self.send_state(changed)
        live = (key for key in changed if "retired" not in self.parts.get(key, {}))
        parts = (each for key in live for each in (before.get(key), self.parts.get(key)) if each)
        return {part["turn"] for part in parts if "turn" in part}

    def _remake(self, state: State) -> list[str]:
        corrected = state.withdrawn != self._state.withdrawn
        self._state, earlier, self._made_from = state, self._made_from, {}
        changed = []
        for key, made_from, make in sources(self._log, state):
            self._made_from[key] = made_from
            if earlier.pop(key, None) != made_from or corrected:
                # Ordered by arrival, not position, so that a removal resends nothing else.
                order = self.parts[key]["order"] if key in self.parts else next(self._arrivals)
                part: Part = make(state, *made_from) | {"order": order}
                self.parts[key] = part | (
                    {"bundle": bundle_id("charts")} if part.get("drawing") else {}
                )
                changed.append(key)
                if part.get("error"):
                    report_error(self._log, self._screen, part["section"], part["error"])
        for key in earlier:
            part = self.parts.pop(key)
            is_replaced = key.startswith("visual:") or part.get("section") in REPLACED_BY_A_QUESTION
            if is_replaced and part["turn"] < state.turn and not self._was_removed(part):
                # It has left the board, but its own question's cell still shows it.
                self.parts[key] = part | {"retired": True}
        return [*changed, *earlier]

    def _was_removed(self, part: Part) -> bool:
        plan = self._state.board.plan
        return (
            part["section"] == "plan"
            and "id" in part
            and bool(plan)
            and plan[0].turn == part["turn"]
        )

    def get_state(
        self, key: str | Iterable[str] | None = None, drop_defaults: bool = False
    ) -> dict[str, Any]:
        if key is None:
            return {**super().get_state(None, drop_defaults), **self.parts}
        keys = [key] if isinstance(key, str) else list(key)
        traits = super().get_state([k for k in keys if self.has_trait(k)], drop_defaults)
        return {k: traits.get(k, self.parts.get(k)) for k in keys}

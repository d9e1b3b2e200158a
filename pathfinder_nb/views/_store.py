"""The one widget that holds a consultation for all its views."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import Any

import anywidget

from ..consultation._state import State
from ._markdown import markdown_html
from ._parts import Part, sources


class Store(anywidget.AnyWidget):
    """Each part is an attribute of its own, so a change costs the same however long the log."""

    _esm = "export default {}"

    def __init__(self) -> None:
        self.parts: dict[str, Part] = {}
        self._made_from: dict[str, tuple[Any, ...]] = {}
        self._state = State()
        self._draft = ""
        self._arrivals = itertools.count()
        super().__init__()

    def follow(self, state: State, draft: str) -> None:
        changed = self._remake(state) if state is not self._state or not self.parts else []
        if draft != self._draft:
            self._draft = draft
            self.parts["draft"] = {"html": markdown_html(draft, state)}
            changed.append("draft")
        if changed:
            self.send_state(changed)

    def _remake(self, state: State) -> list[str]:
        corrected = state.withdrawn != self._state.withdrawn
        self._state, earlier, self._made_from = state, self._made_from, {}
        changed = []
        for key, made_from, make in sources(state):
            self._made_from[key] = made_from
            if earlier.pop(key, None) != made_from or corrected:
                # Ordered by arrival, not position, so that a removal resends nothing else.
                order = self.parts[key]["order"] if key in self.parts else next(self._arrivals)
                self.parts[key] = make(state, *made_from) | {"order": order}
                changed.append(key)
        for key in earlier:
            del self.parts[key]
        return [*changed, *earlier]

    def of_kind(self, kind: str) -> list[Part]:
        return [self.parts[key] for key in self._made_from if key.startswith(f"{kind}:")]

    def get_state(
        self, key: str | Iterable[str] | None = None, drop_defaults: bool = False
    ) -> dict[str, Any]:
        if key is None:
            return {**super().get_state(None, drop_defaults), **self.parts}
        keys = [key] if isinstance(key, str) else list(key)
        traits = super().get_state([k for k in keys if self.has_trait(k)], drop_defaults)
        return {k: traits.get(k, self.parts.get(k)) for k in keys}

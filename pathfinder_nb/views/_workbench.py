"""The workbench widget: one view of a consultation."""

from __future__ import annotations

from typing import Any

import traitlets

from ..consultation._items import SECTIONS
from ..consultation._log import Log
from ._evidence_page import evidence_page
from ._labels import label
from ._markdown import without_buttons
from ._store import Store
from ._widget import TEMPLATES, BundledWidget


class Workbench(BundledWidget):
    """Shows the board, with the exchange numbered `turn` or else with all of them."""

    _bundle_name = "workbench"
    _store = traitlets.Unicode().tag(sync=True)
    _turn = traitlets.Int(allow_none=True).tag(sync=True)

    def __init__(self, log: Log, store: Store, turn: int | None) -> None:
        super().__init__(_store=store.model_id, _turn=turn)
        self._log, self._parts = log, store
        self.on_msg(self._send_rows)

    def _send_rows(self, _: object, request: dict[str, Any], __: object) -> None:
        page = evidence_page(
            self._log.state.evidence[request["id"]],
            self._log.frames[request["id"]],
            row=request.get("row"),
            start=request.get("start"),
            column=request.get("column"),
        )
        self.send({"ticket": request["ticket"], "page": page})

    def _static_form(self) -> tuple[str, str]:
        store = self._parts
        turns = [turn for turn in store.of_kind("turn") if self._turn in (None, turn["number"])]
        html = TEMPLATES.get_template("workbench.html").render(
            overview=store.parts["overview"],
            say=lambda name, **values: label(name, self._log.state.language, **values),
            sections=SECTIONS,
            turns=turns,
            answers=store.of_kind("answer"),
            items=store.of_kind("item"),
            evidence=store.of_kind("evidence"),
        )
        texts = (self._log.state.turns[turn["number"] - 1].text for turn in turns)
        return without_buttons(html), "\n\n".join(texts).strip()


class Views:
    """All the views of one consultation, kept in step."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._store = Store()
        self._workbenches: list[Workbench] = []

    def new(self, turn: int | None = None) -> Workbench:
        self.refresh()
        self._workbenches.append(Workbench(self._log, self._store, turn))
        return self._workbenches[-1]

    def refresh(self) -> None:
        self._store.follow(self._log.state, self._log.draft)

    def settle(self) -> None:
        """A static form is a whole copy, so it is rewritten only when one of its turns ends."""
        self.refresh()
        for workbench in self._workbenches:
            if workbench._turn in (None, self._log.state.turn):
                workbench._update_static_form()

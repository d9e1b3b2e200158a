"""The base of our widgets: code sent once, and a static form for readers with no kernel."""

from __future__ import annotations

import uuid
from importlib.resources import files
from typing import Any, ClassVar

import anywidget
import traitlets
from IPython.display import display

from ..core._cells import Cell
from ..core._errors import PathfinderError


def built_script(name: str) -> str:
    return files(__package__).joinpath(f"static/{name}.js").read_text("utf-8")


class _Bundle(anywidget.AnyWidget):
    _esm = "export default {}"
    source = traitlets.Unicode().tag(sync=True)


_bundles: dict[str, _Bundle] = {}


def bundle_id(name: str) -> str:
    if name not in _bundles or _bundles[name].comm is None:
        _bundles[name] = _Bundle(source=built_script(name))
    return str(_bundles[name].model_id)


class BundledWidget(anywidget.AnyWidget):
    """It opens only when shown, and closes when its cell is run again, so none piles up."""

    _esm = built_script("loader")
    _bundle_name: ClassVar[str]
    _bundle = traitlets.Unicode().tag(sync=True)
    _twin = traitlets.Unicode().tag(sync=True)
    _by_cell: ClassVar[dict[str, tuple[str, list[BundledWidget]]]] = {}

    def __init__(self, **traits: Any) -> None:
        self._is_wanted = False
        self._cells: set[str | None] = set()
        super().__init__(_twin=f"pf-static-{uuid.uuid4().hex[:12]}", **traits)
        self.on_msg(BundledWidget._answer)

    def open(self) -> None:
        if self._is_wanted:
            super().open()

    @property
    def model_id(self) -> str:
        if self.comm is None:
            self._is_wanted, self._model_id = True, None
            self._bundle = bundle_id(self._bundle_name)
            self.layout.open()
            self.open()
        return str(self.comm.comm_id)

    def _respond(self, request: dict[str, Any]) -> object:
        """To a message from the page."""
        raise PathfinderError("This widget takes no requests.")

    def _static_form(self) -> tuple[str, str]:
        """HTML, and plain text."""
        raise NotImplementedError

    def _answer(self, request: dict[str, Any], _buffers: object) -> None:
        ticket = request.pop("ticket")
        try:
            self.send({"ticket": ticket, "result": self._respond(request)})
        except PathfinderError as error:
            self.send({"ticket": ticket, "error": str(error)})

    def _ipython_display_(self) -> None:
        # Two outputs: without its kernel, a widget's output shows an error, not its own HTML.
        static = self._static_bundle(*self._static_form())
        self._show_live()
        display(static, raw=True)

    def _show_live(self) -> None:
        self._claim_cell()
        view = {"model_id": self.model_id, "version_major": 2, "version_minor": 0}
        display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)

    def _static_bundle(self, html: str, text: str) -> dict[str, str]:
        # The other two classes keep MathJax from reading "$40 or $60" as a formula.
        classes = f"{self._twin} tex2jax_ignore mathjax_ignore"
        return {"text/html": f'<div class="{classes}">{html}</div>', "text/plain": text}

    def _claim_cell(self) -> None:
        cell = Cell.running()
        if self.comm is not None and not self._cells:
            self._cells.add(None)  # it is part of another widget
        self._cells.add(cell.id if cell else None)
        if cell is None or cell.id is None:
            return
        run, earlier = self._by_cell.setdefault(cell.id, (cell.run, []))
        if run != cell.run:
            self._by_cell[cell.id] = (cell.run, [])
            for widget in (each for each in earlier if each is not self):
                widget._cells.discard(cell.id)
                if not widget._cells:
                    widget.close()
                    widget.layout.close()
        self._by_cell[cell.id][1].append(self)

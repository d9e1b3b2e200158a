"""The base of our widgets: code sent once, and a static form for readers with no kernel."""

from __future__ import annotations

import json
import uuid
from collections.abc import Iterable
from importlib.resources import files
from typing import Any, ClassVar, Generic, Literal, TypeVar

import anywidget
import traitlets
from IPython.display import display, update_display
from pydantic import BaseModel, ValidationError

from ..core.errors import PathfinderError
from ..core.language import Language, current_language, say, speaking
from ..core.messages import explain
from ..core.shell import Cell, running_shell

BundleName = Literal["charts", "explorer", "plan", "roster", "workbench"]
ReplyT = TypeVar("ReplyT")

# With no kernel, JupyterLab fills the widget's output with "model not found", as bare text.
_HIDE_A_MISSING_WIDGET = (
    "<style>.jp-OutputArea-child:has(+* .pf-twin):not(:has(.jp-OutputArea-output>*))"
    "{display:none}</style>"
)


class Request(BaseModel, Generic[ReplyT], extra="forbid"):
    """A message from the page. `ReplyT` is the type of the kernel's reply."""


class _Envelope(BaseModel):
    """It holds a request for the widget, or else the name of a script that the page needs."""

    ticket: float
    language: Language | None = None
    request: dict[str, Any] = {}
    script: BundleName | None = None


def built_script(name: BundleName | Literal["loader"]) -> str:
    return files(__package__).joinpath(f"static/{name}.js").read_text("utf-8")


def plain_json(value: dict[str, Any]) -> dict[str, Any]:
    """marimo would send a subclass of `str`, such as a `Public` notice, as an empty object."""
    return dict(json.loads(json.dumps(value)))


class _Bundle(anywidget.AnyWidget):
    _esm = "export default {}"
    source = traitlets.Unicode().tag(sync=True)


_bundles: dict[str, _Bundle] = {}


def bundle_id(name: BundleName) -> str:
    """The widget that holds a script for all others, or "" if the page must ask for it.

    Outside IPython there is no such widget: marimo would close it with the cell that made it.
    """
    if running_shell() is None:
        return ""
    if name not in _bundles or _bundles[name].comm is None:
        _bundles[name] = _Bundle(source=built_script(name))
    return str(_bundles[name].model_id)


class BundledWidget(anywidget.AnyWidget):
    """It opens only when shown, and closes when its cell is run again, so none piles up."""

    _esm = built_script("loader")
    _bundle_name: ClassVar[BundleName]
    _script = traitlets.Unicode().tag(sync=True)
    _bundle = traitlets.Unicode().tag(sync=True)
    _twin = traitlets.Unicode().tag(sync=True)
    _rewrites = traitlets.Int().tag(sync=True)
    _spoken = traitlets.Unicode().tag(sync=True)
    _by_cell: ClassVar[dict[str, tuple[str, list[BundledWidget]]]] = {}

    def __init__(self, **traits: Any) -> None:
        self._is_wanted = False
        self._cells: set[str | None] = set()
        twin = f"pf-static-{uuid.uuid4().hex[:12]}"
        super().__init__(
            _script=self._bundle_name, _twin=twin, _spoken=current_language(), **traits
        )
        self.on_msg(BundledWidget._answer)

    def open(self) -> None:
        if self._is_wanted:
            super().open()

    def get_state(
        self, key: str | Iterable[str] | None = None, drop_defaults: bool = False
    ) -> dict[str, Any]:
        return plain_json(super().get_state(key, drop_defaults))

    @property
    def model_id(self) -> str:
        if self.comm is None:
            self._is_wanted, self._model_id = True, None
            self._bundle = bundle_id(self._bundle_name)
            self.layout.open()
            self.open()
        return str(self.comm.comm_id)

    def live_output(self) -> dict[str, Any]:
        view = {"model_id": self.model_id, "version_major": 2, "version_minor": 0}
        return {"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}

    def _respond(self, request: dict[str, Any]) -> object:
        """To a message from the page."""
        raise PathfinderError(say("This widget takes no requests.", "此组件不接受请求。"))

    def _static_form(self) -> tuple[str, str]:
        """HTML, and plain text."""
        raise NotImplementedError

    def _output_metadata(self) -> dict[str, Any]:
        """What each of its outputs records of the private matter in it. See `output_metadata`."""
        return {}

    def _answer(self, message: dict[str, Any], _buffers: object) -> None:
        envelope = _Envelope(**message)
        reply: dict[str, object] = {"ticket": envelope.ticket}
        with speaking(envelope.language or current_language()):
            try:
                if envelope.script:
                    reply["result"] = built_script(envelope.script)
                else:
                    reply["result"] = self._respond(envelope.request)
            except PathfinderError as error:
                reply["error"] = str(error)
            except ValidationError as error:
                reply["error"] = explain(error)
            except Exception as error:
                reply["error"] = say(f"That failed: {error!r}", f"操作失败：{error!r}")
                raise
            finally:
                self.send(plain_json(reply))

    def _ipython_display_(self) -> None:
        # Two outputs: without its kernel, a widget's output shows an error, not its own HTML.
        static = self._static_output(*self._static_form())
        self._show_live()
        display(static, raw=True, display_id=self._twin, metadata=self._output_metadata())

    def _rewrite_static_output(self) -> None:
        """In each cell that shows it. The live output is left alone, and so keeps the focus."""
        if self._cells:
            self._rewrites += 1
            data = self._static_output(*self._static_form())
            update_display(data, raw=True, display_id=self._twin, metadata=self._output_metadata())

    def _show_live(self) -> None:
        self._claim_cell()
        display(self.live_output(), raw=True, metadata=self._output_metadata())

    def _static_output(self, html: str, text: str, *, is_first: bool = True) -> dict[str, str]:
        # By the count a page can tell that a rewrite has not reached it. The last two classes
        # keep MathJax from reading "$40 or $60" as a formula.
        classes = f"{self._twin} pf-rewrite-{self._rewrites} tex2jax_ignore mathjax_ignore"
        if is_first:
            classes, html = f"{classes} pf-twin", _HIDE_A_MISSING_WIDGET + html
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
            for widget in earlier:
                if widget is not self:
                    widget._leave_cell(cell.id)
        self._by_cell[cell.id][1].append(self)

    def _leave_cell(self, cell_id: str) -> None:
        self._cells.discard(cell_id)
        if not self._cells:
            self.close()
            self.layout.close()

"""The base of our widgets: code sent once, and a static form for readers with no kernel."""

from __future__ import annotations

import uuid
from importlib.resources import files
from typing import Any, ClassVar

import anywidget
import jinja2
import traitlets
from IPython.display import DisplayHandle, display

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def built_script(name: str) -> str:
    return files(__package__).joinpath(f"static/{name}.js").read_text("utf-8")


class _Bundle(anywidget.AnyWidget):
    _esm = "export default {}"
    source = traitlets.Unicode().tag(sync=True)


_bundles: dict[str, _Bundle] = {}


def _bundle_id(name: str) -> str:
    if name not in _bundles or _bundles[name].comm is None:
        _bundles[name] = _Bundle(source=built_script(name))
    return str(_bundles[name].model_id)


class BundledWidget(anywidget.AnyWidget):
    _esm = built_script("loader")
    _bundle_name: ClassVar[str]
    _bundle = traitlets.Unicode().tag(sync=True)
    _twin = traitlets.Unicode().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        twin = f"pf-static-{uuid.uuid4().hex[:12]}"
        super().__init__(_bundle=_bundle_id(self._bundle_name), _twin=twin, **traits)
        self._static_outputs: list[DisplayHandle] = []

    def _static_form(self) -> tuple[str, str]:
        """HTML, and plain text."""
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        # Two outputs: without its kernel, a widget's output shows an error, not its own HTML.
        view = {"model_id": self.model_id, "version_major": 2, "version_minor": 0}
        display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)
        self._static_outputs.append(display(self._static_bundle(), raw=True, display_id=True))

    def _update_static_form(self) -> None:
        for output in self._static_outputs:
            output.update(self._static_bundle(), raw=True)

    def _static_bundle(self) -> dict[str, str]:
        html, text = self._static_form()
        # The other two classes keep MathJax from reading "$40 or $60" as a formula.
        classes = f"{self._twin} tex2jax_ignore mathjax_ignore"
        return {"text/html": f'<div class="{classes}">{html}</div>', "text/plain": text}

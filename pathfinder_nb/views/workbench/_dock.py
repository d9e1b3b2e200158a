"""The one panel at the right of JupyterLab."""

from __future__ import annotations

from sidecar import Sidecar

from ._workbench import Workbench


class Dock:
    def __init__(self) -> None:
        self._panel: Sidecar | None = None
        self._shown: Workbench | None = None

    def show(self, workbench: Workbench) -> None:
        """Each Sidecar is another tab, so the one panel is given new content."""
        if self._panel is None or self._panel.comm is None:
            self._panel = Sidecar(title="Pathfinder", anchor="right")
        view = {"model_id": workbench.model_id, "version_major": 2, "version_minor": 0}
        data = {"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}
        self._panel.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)
        if self._shown is not None:
            self._shown.close()
        self._shown = workbench

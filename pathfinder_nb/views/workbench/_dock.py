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

"""The one panel at the right of JupyterLab."""

from __future__ import annotations

from sidecar import Sidecar

from ._workbench import Workbench

_open: list[Sidecar | Workbench] = []


def dock(workbench: Workbench) -> None:
    """Each Sidecar is another panel, so the last one is closed first."""
    while _open:
        _open.pop().close()
    panel = Sidecar(title="Pathfinder", anchor="right")
    view = {"model_id": workbench.model_id, "version_major": 2, "version_minor": 0}
    data = {"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}
    panel.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)
    _open.extend([workbench, panel])

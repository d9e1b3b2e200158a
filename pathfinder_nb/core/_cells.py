"""What the kernel knows of the cell that is running."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ._shell import running_shell


@dataclass(frozen=True)
class Cell:
    kernel: Any
    request: dict[str, Any]

    @classmethod
    def running(cls) -> Cell | None:
        """None in a script or a headless run, where nobody is watching."""
        kernel = getattr(running_shell(), "kernel", None)
        request = kernel.get_parent() if kernel else {}
        return cls(kernel, request) if request.get("content", {}).get("allow_stdin") else None

    @property
    def id(self) -> str | None:
        return self.request["metadata"].get("cellId") or None

    @property
    def run(self) -> str:
        return str(self.request["header"]["msg_id"])

    def show(self, data: dict[str, str], metadata: dict[str, Any], display_id: str) -> None:
        """Add an output to this cell, even after it has ended."""
        content = {"data": data, "metadata": metadata, "transient": {"display_id": display_id}}
        self.kernel.session.send(self.kernel.iopub_socket, "display_data", content, self.request)

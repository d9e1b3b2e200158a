"""The running IPython shell: its `%config Pathfinder` settings, and the cell that is running."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass
from typing import Any


def running_shell() -> Any:
    """None in a script, which should not pay for importing IPython."""
    # Another thread may be half-way through that import, and the class is then not there yet.
    module = sys.modules.get("IPython.core.interactiveshell")
    shell_class = getattr(module, "InteractiveShell", None)
    if shell_class is None or not shell_class.initialized():
        return None
    return shell_class.instance()


def configured(name: str) -> object:
    """A setting as the user gave it, in `%config` or else in the environment; None if empty."""
    shell = running_shell()
    value = shell.config.get("Pathfinder", {}).get(name) if shell else None
    if value in (None, ""):
        return os.getenv(f"PATHFINDER_{name.upper()}") or None
    return value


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

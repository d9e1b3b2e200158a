"""The running IPython shell, if there is one, and what `%config Pathfinder` has set in it."""

from __future__ import annotations

import os
import sys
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

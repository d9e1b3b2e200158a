"""Prints the installed package's public surface. At a release, keep it as the new promise:

python -m tests.released.record > tests/released/surface.json
"""

import json
import tempfile
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

from tests.released import host_surface, python_surface


def surface(shell, folder):
    """It uses only public means, so that it reads any version of the package."""
    return {
        "names": dict(sorted(python_surface.names().items())),
        "results": python_surface.results(folder),
        "magics": host_surface.magics(shell),
        "settings": host_surface.settings(shell),
        "command line": host_surface.command_line(),
    }


def as_json(sections):
    """One entry a line, so that a diff shows what a release adds."""
    parts = []
    for section, entries in sections.items():
        lines = (f"  {json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items())
        parts.append(f' "{section}": {{\n' + ",\n".join(lines) + "\n }")
    return "{\n" + ",\n".join(parts) + "\n}"


if __name__ == "__main__":
    ipython = InteractiveShell.instance()
    ipython.run_line_magic("load_ext", "pathfinder_nb")
    with tempfile.TemporaryDirectory() as scratch:
        print(as_json(surface(ipython, Path(scratch))))

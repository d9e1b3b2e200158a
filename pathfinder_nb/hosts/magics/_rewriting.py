"""Rewrites a cell before IPython reads it.

A magic that ends in a question mark is not a request for help. And one that runs a turn becomes
an `await`, since a kernel hears its widgets only while a cell is awaiting.
"""

import re
import sys

from ...core._cells import Cell

_MAGIC = re.compile(
    r"(?P<before>\s*(?:[\w.]+\s*=\s*)?)%(?P<name>consult|coursescope|cc98|pathfinder)"
    r"\s+(?P<rest>.*\S)\s*"
)
_RUNS_A_TURN = re.compile(r"%(?:consult|pathfinder\s+(?:reply|brief))\s")
_AWAIT = "await get_ipython().magics_manager.registry['Pathfinder']._awaited"


def rewrite_magics(lines: list[str]) -> list[str]:
    cell_magic = re.fullmatch(r"%%consult(?:\s+(.*?))?\s*", lines[0]) if lines else None
    body, can_await = "".join(lines[1:]), "%" in "".join(lines) and _can_await("".join(lines))
    if cell_magic and can_await:
        return [f"{_AWAIT}('consult', {cell_magic[1] or ''!r}, {body!r})\n"]
    if cell_magic and cell_magic[1] and not body.strip():
        lines = [lines[0][1:]]  # IPython refuses a cell magic with no body
    if not lines or lines[0].startswith("%%"):
        return lines
    rewritten, in_string = [], False
    for line in lines:
        match = None if in_string else _MAGIC.fullmatch(line)
        arguments = f"({match['name']!r}, {match['rest']!r})\n" if match else ""
        if match and can_await and _RUNS_A_TURN.match(line) and not match["rest"].endswith("\\"):
            rewritten.append(_AWAIT + arguments)
        elif match and match["rest"].endswith("?"):
            rewritten.append(f"{match['before']}get_ipython().run_line_magic{arguments}")
        else:
            in_string ^= (line.count('"""') + line.count("'''")) % 2 == 1
            rewritten.append(line)
    return rewritten


def _can_await(source: str) -> bool:
    """Not headless, on a kernel that would stay deaf, or inside another magic such as %%time."""
    cell = Cell.running()
    if cell is None or sys.modules["ipykernel"].version_info < (7, 4):
        return False
    is_whole_cell = cell.request["content"]["code"].split() == source.split()
    return bool(is_whole_cell and cell.kernel.shell.autoawait)

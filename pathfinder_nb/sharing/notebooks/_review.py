"""The lines of a cleaned notebook that nothing can vouch for, and that a person should read."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from ...consultation.privacy._questions import Names, is_public
from ...core.queries._meanings import all_schemas
from .._secrets import REMOVED
from .code._cell import Cell

_OUR_WORDS = (
    *("pathfinder_nb", "demo", "off", "workbench", "dock", "new", "all", "export", "preview"),
    *("snapshot", "status", "checklist", "explore", "student", "pandas", "io"),
)


class Line(NamedTuple):
    cell: int
    number: int
    text: str


def prose_lines(number: int, source: str, names: Names) -> list[Line]:
    lines = enumerate(source.split("\n"), 1)
    return [Line(number, n, text) for n, text in lines if not is_public(text.strip("#*- "), names)]


def code_lines(cell: Cell, names: Names) -> list[Line]:
    """Those with a comment, a decimal or text that the public-question rule does not pass."""
    if not cell.is_python:
        return prose_lines(cell.number, cell.source, names)
    known = {*_OUR_WORDS, *(name for schema in all_schemas() for name in schema.by_name)}
    lines = cell.source.split("\n")
    doubted: set[int] = set()
    for start, end, text in _typed(cell):
        words = (word.strip("-") for word in text.replace(REMOVED, " ").split())
        if not is_public(" ".join(w for w in words if w not in known and w[:1] != "$"), names):
            doubted.update(range(cell.line_at(start), cell.line_at(end) + 1))
    return [Line(cell.number, n, lines[n - 1]) for n in sorted(doubted) if lines[n - 1].strip()]


def _typed(cell: Cell) -> Iterator[tuple[int, int, str]]:
    for start, end in cell.comments():
        if not cell.source[start:end].endswith(REMOVED):
            yield start, end, cell.source[start:end].strip("# ")
    for magic in cell.magics.values():
        yield magic.start, magic.end, cell.source[magic.rest : magic.end]
    for node in ast.walk(cell.tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str | float):
            yield *cell.span(node), str(node.value)

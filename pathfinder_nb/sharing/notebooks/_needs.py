"""The local files and the packages that a notebook's code needs."""

from __future__ import annotations

import ast
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core._shell import configured
from .code._cell import Cell
from .code._variables import PACKAGE

_DATA_FILE = re.compile(r"[^\s*?<>|]+\.(?:csv|gz|json|jsonl|parquet|pkl|tsv|txt|xlsx?)", re.I)
_WORD = re.compile(r"""["“']([^"”']+)["”']|([^\s=]+)""")
_WRITING = re.compile(r"export|save\w*|to_\w+|write\w*|%%writefile")
_FILE_SETTINGS = ("grades", "catalog")
_LONGEST_PATH = 255


@dataclass
class Needs:
    files: list[str]
    """As the code spells them."""
    modules: list[str]
    settings: list[str]
    """Variables of this machine's environment that name files."""


def needs_of(cells: Sequence[Cell], folder: Path) -> Needs:
    texts = [each for cell in cells for each in _texts(cell)]
    written = {text for text, is_written in texts if is_written}
    files = [text for text, _ in texts if text not in written and _is_file(text, folder)]
    modules: list[str] = []
    for name in dict.fromkeys(each for cell in cells for each in _imported(cell)):
        local = [each for each in (f"{name}.py", name) if (folder / each).exists()]
        if name != PACKAGE and name not in sys.stdlib_module_names and f"{name}.py" not in written:
            (files if local else modules).append(local[0] if local else name)
    settings = [f"PATHFINDER_{name.upper()}" for name in _FILE_SETTINGS if configured(name)]
    return Needs(list(dict.fromkeys(files)), modules, settings)


def _is_file(text: str, folder: Path) -> bool:
    if "://" in text or len(text) > _LONGEST_PATH or not any(map(str.isalpha, text)):
        return False
    return bool(_DATA_FILE.fullmatch(text)) or os.path.lexists(folder / os.path.expanduser(text))  # noqa: PTH111 - it never raises


def _texts(cell: Cell) -> Iterator[tuple[str, bool]]:
    """Each string and each word of a magic, and whether the code writes a file of that name."""
    outputs = {
        argument
        for call in ast.walk(cell.tree)
        if isinstance(call, ast.Call) and _WRITING.fullmatch(getattr(call.func, "attr", ""))
        for argument in call.args[:1]
    }
    for node in ast.walk(cell.tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value, node in outputs
    lines = [cell.source[m.start : m.end] for m in cell.magics.values() if m.name != "consult"]
    for line in [*lines, *cell.header.splitlines()]:
        words = [quoted or plain for quoted, plain in _WORD.findall(line)]
        for before, word in zip(words, words[1:], strict=False):  # noqa: RUF007
            is_command = before in ("%pathfinder", "%coursescope", "%cc98", "%load_ext")
            if not is_command:
                yield word, bool(_WRITING.fullmatch(before.removeprefix("--")))


def _imported(cell: Cell) -> Iterator[str]:
    for node in ast.walk(cell.tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]
    for magic in cell.magics.values():
        if magic.name == "load_ext" and (words := cell.source[magic.rest : magic.end].split()):
            yield from (name for name in words[:1] if name not in ("autoreload", "storemagic"))

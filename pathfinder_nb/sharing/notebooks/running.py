"""What a cleaned notebook needs, and running it as a reader would: to check it, or record it."""

from __future__ import annotations

import ast
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from ...core.errors import FileError, PathfinderError
from ...core.http import Tape
from ...core.language import Phrase, say
from ..omissions import is_a_secrets_name
from ..snapshots import read_tape
from .cleaning import MAY_FAIL, Copy, code_cell
from .passing import Json
from .statements import Statement, statements_in

# The local files and the packages that its code needs.

_DATA_FILE = re.compile(r"[^\s*?<>|]+\.(?:csv|gz|json|jsonl|parquet|pkl|tsv|txt|xlsx?)", re.I)
_WORD = re.compile(r"""["“']([^"”']+)["”']|([^\s=]+)""")
_WRITING = re.compile(r"export|save\w*|to_\w+|write\w*")
_LONGEST_PATH = 255


@dataclass
class Needs:
    files: dict[str, int]
    """As the code spells them, each with its cell."""
    modules: list[str]


def needs_of(copy: Copy, folder: Path) -> Needs:
    code = (cell for cell in copy.cells if cell["cell_type"] == "code")
    statements = [(_number_of(c), s) for c in code for s in statements_in(c["source"]) or ()]
    texts = [(number, *each) for number, statement in statements for each in _texts(statement)]
    written = {text for _, text, is_written in texts if is_written}
    files = {text: n for n, text, _ in texts if text not in written and _is_file(text, folder)}
    modules = []
    for name, number in {name: n for n, each in statements for name in _imported(each)}.items():
        if name in ("pathfinder_nb", *sys.stdlib_module_names) or f"{name}.py" in written:
            continue
        if local := [each for each in (f"{name}.py", name) if (folder / each).exists()]:
            files[local[0]] = number
        else:
            modules.append(name)
    return Needs(files, modules)


def _is_file(text: str, folder: Path) -> bool:
    if "://" in text or len(text) > _LONGEST_PATH or not any(map(str.isalpha, text)):
        return False
    return bool(_DATA_FILE.fullmatch(text)) or os.path.lexists(folder / os.path.expanduser(text))  # noqa: PTH111 - it never raises


def _texts(statement: Statement) -> Iterator[tuple[str, bool]]:
    """Each string and each word of a magic, and whether the code writes a file of that name."""
    outputs: set[ast.AST] = set()
    for node in statement.nodes:
        if isinstance(node, ast.Call) and _WRITING.fullmatch(getattr(node.func, "attr", "")):
            outputs.update(node.args[:1])
        elif isinstance(node, ast.keyword) and _WRITING.fullmatch((node.arg or "").strip("_")):
            outputs.update(ast.walk(node))
    for node in statement.nodes:
        if isinstance(node, ast.Constant) and isinstance(text := node.value, str):
            words = [a or b for a, b in _WORD.findall(text)] if statement.command else [text]
            yield from ((word, node in outputs) for word in words)


def _imported(statement: Statement) -> Iterator[str]:
    for node in statement.nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]
    if statement.command == "load_ext":
        yield from (
            name for name, _ in _texts(statement) if name not in ("autoreload", "storemagic")
        )


# Running it in a folder of its own, without the author's settings.

SNAPSHOT = "coursescope-snapshot.json"

_SECONDS_FOR_A_CELL = 600
_USE_SNAPSHOT = f"%load_ext pathfinder_nb\n%pathfinder snapshot {SNAPSHOT}"
_PREPARE = """\
from pathlib import Path as _Path
from pathfinder_nb.sharing.snapshots import authors_tapes as _tapes, read_tape as _read
_tapes.update({{_Path(each).name: _read(_Path(each)) for each in {paths!r}}})"""
# These only say where the same service is to be found.
_ADDRESSES = [
    f"PATHFINDER_{name}_URL" for name in ("COURSESCOPE", "CATALOG", "CC98_API", "CC98_AUTH")
]
_NOT_THERE = Phrase("a reader has no {file}", "读者那里没有 {file}")

Errors = list[tuple[int, str]]
"""Each with its cell in the original. A cell of our own has 0."""


def authors_settings() -> list[str]:
    return sorted(name for name in os.environ if name.startswith("PATHFINDER_"))


def check(copy: Copy, needs: Needs, files: Mapping[str, bytes]) -> Errors:
    """The errors that a reader would get, with only the files that the folder holds."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in files.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(data)
        errors = _run(copy, copy.cells, Path(scratch))
    # A path that leads out of the folder works on this machine alone.
    outside = filter(_is_outside, needs.files)
    return errors + [(needs.files[name], _NOT_THERE.say(file=name)) for name in outside]


def record(copy: Copy, needs: Needs, folder: Path) -> tuple[dict[str, bytes], Errors]:
    """The snapshots that the copy makes, by name, and its errors. It is set up to replay them.

    So they hold only what the cleaned code asks for. Where the author has a snapshot, the
    replies come from there. A file that may be a student's is not lent to the run.
    """
    authors = [str((folder / name).resolve()) for name in needs.files if _tape_at(folder / name)]
    opening = code_cell("snapshot", _USE_SNAPSHOT)
    public = (cell for cell in copy.cells if _number_of(cell) not in _reading_private(copy, needs))
    cells = [code_cell("prepare", _PREPARE.format(paths=authors)), opening, *public]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        for each, number in needs.files.items():
            if not (_tape_at(folder / each) or number in copy.private):
                _lend(folder / each, (scratch / each).resolve(), scratch)
        errors = _run(copy, cells, scratch)
        tapes = {path: _tape_at(path) for path in sorted(scratch.rglob("*"))}
        made = (path for path, tape in tapes.items() if tape and tape.replies)
        files = {path.relative_to(scratch).as_posix(): path.read_bytes() for path in made}
    if SNAPSHOT in files and not any(SNAPSHOT in cell["source"] for cell in copy.cells):
        copy.cells.insert(0, opening)
    needs.files = {name: n for name, n in needs.files.items() if Path(name).as_posix() not in files}
    return files, errors


def _reading_private(copy: Copy, needs: Needs) -> set[int]:
    """A full path would find the file from any folder."""
    return {n for name, n in needs.files.items() if n in copy.private and _is_outside(name)}


def _is_outside(name: str) -> bool:
    return name.startswith("~") or Path(name).is_absolute()


def _lend(source: Path, target: Path, scratch: Path) -> None:
    if target.is_relative_to(scratch) and source.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            shutil.copytree(source, target, dirs_exist_ok=True)
        else:
            shutil.copyfile(source, target)


def _tape_at(path: Path) -> Tape | None:
    try:
        return read_tape(path) if path.is_file() else None
    except FileError:
        return None


def _run(copy: Copy, cells: list[Json], folder: Path) -> Errors:
    node = nbformat.from_dict(copy.notebook | {"cells": cells})  # type: ignore[no-untyped-call]
    place = {"metadata": {"path": str(folder)}}
    client = NotebookClient(node, timeout=_SECONDS_FOR_A_CELL, allow_errors=True, resources=place)
    try:
        with tempfile.TemporaryDirectory() as empty:
            client.execute(env=_readers_environment(empty))
    except (CellTimeoutError, DeadKernelError):
        raise PathfinderError(
            say(
                "The notebook did not finish: its kernel died, or a cell took over ten minutes.",
                "笔记本没有运行完：内核崩溃了，或者某个单元格运行超过了十分钟。",
            )
        ) from None
    return [
        (_number_of(cell), f"{output['ename']}: {output['evalue']}")
        for cell in node["cells"]
        for output in cell.get("outputs", ())
        if output["output_type"] == "error" and not _is_meant_to_fail(cell, copy)
    ]


def _readers_environment(empty_folder: str) -> dict[str, str]:
    """With no file, model, key, login or IPython profile of the author's."""
    own = {*authors_settings(), *filter(is_a_secrets_name, os.environ)} - set(_ADDRESSES)
    shared = {name: value for name, value in os.environ.items() if name not in own}
    return shared | {"IPYTHONDIR": empty_folder, "PATHFINDER_DATA_DIR": empty_folder}


def _is_meant_to_fail(cell: Json, copy: Copy) -> bool:
    """By its author's tag. Ours only lets Run All go on."""
    return MAY_FAIL in cell["metadata"].get("tags", ()) and _number_of(cell) not in copy.private


def _number_of(cell: Json) -> int:
    number = cell["id"].removeprefix("cell-")
    return int(number) if number.isdecimal() else 0

"""Runs a cleaned notebook in a folder of its own: to check it, and to record its snapshot."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from ...core._errors import FileError, PathfinderError
from ...core._replay import Tape
from ...core.text._language import say
from .._snapshots import read_tape
from ._copy import Copy
from ._outputs import Json
from ._review import Line

SNAPSHOT = "coursescope-snapshot.json"

_SECONDS_FOR_A_CELL = 600
_USE_SNAPSHOT = f"%load_ext pathfinder_nb\n%pathfinder snapshot {SNAPSHOT}"
_PREPARE = """\
from pathlib import Path as _Path
from pathfinder_nb.sharing._snapshots import authors_tapes as _tapes, read_tape as _read
_tapes.update({{_Path(each).name: _read(_Path(each)) for each in {paths!r}}})"""


def check(notebook: Json, files: Mapping[str, bytes]) -> list[Line]:
    """The errors that a reader would get, with only the files that the folder holds."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in files.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(data)
        return _run(notebook, notebook["cells"], Path(scratch))


def record(copy: Copy, folder: Path) -> tuple[dict[str, bytes], list[Line]]:
    """The snapshots that the copy makes, by name, and its errors. It is set up to replay them.

    So they hold only what the cleaned code asks for. Where the author has a snapshot, the
    replies come from there.
    """
    needed = [folder / name for name in copy.needs.files]
    authors = [str(path.resolve()) for path in needed if _tape_at(path)]
    opening = _code_cell("snapshot", _USE_SNAPSHOT)
    cells = [
        _code_cell("prepare", _PREPARE.format(paths=authors)),
        opening,
        *copy.notebook["cells"],
    ]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        for each in copy.needs.files:
            if not _tape_at(folder / each):
                _lend(folder / each, (scratch / each).resolve(), scratch)
        errors = _run(copy.notebook, cells, scratch)
        tapes = {path: _tape_at(path) for path in sorted(scratch.rglob("*"))}
        made = (path for path, tape in tapes.items() if tape and tape.replies)
        files = {path.relative_to(scratch).as_posix(): path.read_bytes() for path in made}
    if SNAPSHOT in files and not any(SNAPSHOT in c["source"] for c in copy.notebook["cells"]):
        copy.notebook["cells"].insert(0, opening)
    copy.needs.files = [each for each in copy.needs.files if Path(each).as_posix() not in files]
    return files, errors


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


def _code_cell(id_: str, source: str) -> Json:
    empty: Json = {"metadata": {}, "outputs": [], "execution_count": None}
    return {"id": id_, "cell_type": "code", "source": source, **empty}


def _run(notebook: Json, cells: list[Json], folder: Path) -> list[Line]:
    node = nbformat.from_dict(notebook | {"cells": cells})  # type: ignore[no-untyped-call]
    place = {"metadata": {"path": str(folder)}}
    client = NotebookClient(node, timeout=_SECONDS_FOR_A_CELL, allow_errors=True, resources=place)
    try:
        client.execute()
    except (CellTimeoutError, DeadKernelError):
        raise PathfinderError(
            say(
                "The notebook did not finish: its kernel died, or a cell took over ten minutes.",
                "笔记本没有运行完：内核崩溃了，或者某个单元格运行超过了十分钟。",
            )
        ) from None
    return [
        Line(_number_of(cell), 0, f"{output['ename']}: {output['evalue']}")
        for cell in node["cells"]
        for output in cell.get("outputs", ())
        if output["output_type"] == "error"
    ]


def _number_of(cell: Json) -> int:
    """In the original. A cell of our own has 0."""
    number = cell["id"].removeprefix("cell-")
    return int(number) if number.isdecimal() else 0

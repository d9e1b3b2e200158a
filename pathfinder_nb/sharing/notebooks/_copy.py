"""A copy of a notebook that is fit to publish, with an account of what was done to it."""

from __future__ import annotations

import difflib
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat

from ...consultation.privacy._questions import Names
from ...core._errors import FileError
from ...core._files import read_file
from ...core.text._language import say
from ...demo._campus import invented_campus
from .._omissions import Omissions
from .._secrets import Secrets
from ._needs import Needs, needs_of
from ._outputs import Json, drop_private_outputs, records_in, strings
from ._review import Line, code_lines, prose_lines
from .code._cell import Cell
from .code._cleaning import Cleaning
from .code._surface import Surface

_MAY_FAIL = "raises-exception"
"""The tag with which Jupyter goes on past a cell's error."""

_LARGEST_FILE = 200 * 2**20
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_KNOWN_TAG = re.compile(
    rf"{_MAY_FAIL}|skip-execution|parameters|(?:hide|remove)-(?:cell|input|output)"
)


@dataclass
class Copy:
    """Cells count from 1, as they stand in the original."""

    notebook: Json
    needs: Needs
    edits: list[Line] = field(default_factory=list)
    """Each edited line, as it now reads."""
    to_read: list[Line] = field(default_factory=list)
    may_fail: list[int] = field(default_factory=list)
    """Cells that use something that was emptied."""


def safe_copy(path: Path, surface: Surface, omissions: Omissions) -> Copy:
    cells = dict(enumerate(_read_cells(path), 1))
    secrets = Secrets(strings(list(cells.values())))
    code = {n: Cell(n, cell["source"]) for n, cell in cells.items() if cell["cell_type"] == "code"}
    names = _resolved_names([cells[number] for number in code])
    cleaning = Cleaning(list(code.values()), surface, names)
    if omissions.personal is not None:
        cleaning.run()
    dependent = cleaning.dependent_cells()
    kept = {"public"}
    kept |= {"forum"} if omissions.forum is None else set()
    kept |= {"personal"} if omissions.personal is None else set()
    left_out = drop_private_outputs(cells, code, kept, set(dependent), cleaning.files)
    may_fail = []
    for number, cell in code.items():
        left_out["personal"] += len(cell.final_edits())
        cells[number]["source"] = source = cell.edited()
        if dependent.get(number, set()).intersection(re.findall(r"\w+", source)):
            may_fail.append(number)
            metadata = cells[number]["metadata"]
            metadata["tags"] = sorted({*metadata.get("tags", ()), _MAY_FAIL})
    cells = {number: _mapped(cell, secrets.scrubbed) for number, cell in cells.items()}
    omissions.secrets = secrets.count
    omissions.forum = None if "forum" in kept else left_out["forum"]
    omissions.personal = None if "personal" in kept else left_out["personal"]
    before = {number: cell.source for number, cell in code.items()}
    return _accounted(cells, before, path.parent, names, may_fail)


def _accounted(
    cells: dict[int, Json], before: dict[int, str], folder: Path, names: Names, may_fail: list[int]
) -> Copy:
    after = {number: Cell(number, cells[number]["source"]) for number in before}
    # The rest of the metadata holds widget state, which is a second copy of every consultation.
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": _KERNEL}}
    needs = needs_of(list(after.values()), folder)
    copy = Copy(notebook | {"cells": list(cells.values())}, needs, may_fail=may_fail)
    for number, cell in cells.items():
        if number in after:
            copy.edits += _changed_lines(number, before[number], cell["source"])
            copy.to_read += code_lines(after[number], names)
        else:
            copy.to_read += prose_lines(number, cell["source"], names)
    return copy


def _changed_lines(number: int, before: str, after: str) -> list[Line]:
    old, new = before.split("\n"), after.split("\n")
    changes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    spans = ((first, max(last, first + 1)) for kind, *_, first, last in changes if kind != "equal")
    places = (min(at, len(new) - 1) for first, last in spans for at in range(first, last))
    return [Line(number, at + 1, new[at]) for at in dict.fromkeys(places)]


def _resolved_names(cells: Sequence[Json]) -> Names:
    """Those that the outputs record, and the demo campus's, which need no look-up."""
    names, campus = Names(), invented_campus()
    for name in (name for cell in cells for record in records_in(cell) for name in record.names):
        names.add(name)
    for course in campus.catalog:
        names.add_course(course.key)
    for person in campus.professors:
        names.add_person(f"{person.first_name} {person.last_name}")
    for major in campus.majors:
        names.add(major.title)
    return names


def _read_cells(path: Path) -> list[Json]:
    data = read_file(path, _LARGEST_FILE)
    try:
        notebook = nbformat.reads(json.dumps(json.loads(data)), 4)  # type: ignore[no-untyped-call]
        return [_bare_cell(number, cell) for number, cell in enumerate(notebook["cells"], 1)]
    except (
        ValueError,
        LookupError,
        AttributeError,
        TypeError,
        RecursionError,
        nbformat.ValidationError,
    ):
        raise FileError(
            say(
                f"{path} is damaged, or not a Jupyter notebook.",
                f"{path} 已损坏，或者不是 Jupyter 笔记本。",
            )
        ) from None


def _bare_cell(number: int, cell: Json) -> Json:
    """Only the fields that we know, since an extension may keep anything in the others."""
    tags = list(filter(_KNOWN_TAG.fullmatch, cell.get("metadata", {}).get("tags", ())))
    bare = {
        "id": f"cell-{number}",
        "cell_type": cell["cell_type"],
        "source": cell["source"].replace("\r\n", "\n").encode(errors="replace").decode(),
        "metadata": {"tags": tags} if tags else {},
    }
    if cell["cell_type"] == "code":
        outputs = [dict(each) for each in cell.get("outputs", ())]
        return bare | {"execution_count": cell.get("execution_count"), "outputs": outputs}
    return bare | ({"attachments": cell["attachments"]} if cell.get("attachments") else {})


def _mapped(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _mapped(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [_mapped(each, change) for each in value]
    return change(value) if isinstance(value, str) else value

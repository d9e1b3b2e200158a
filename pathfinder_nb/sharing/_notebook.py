"""A copy of a notebook that is safe to publish.

An output does not say what it was computed from. So a cell that touches private matter loses its
outputs, and so does any cell that uses a variable which such a cell may have filled.
"""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import nbformat

from ..core._errors import FileError
from ..core._files import read_file
from ._cell_source import records_only_defined, syntax_tree, without_personal_matter
from ._omissions import Omissions
from ._secrets import Secrets

Cell = dict[str, Any]

_LARGEST_FILE = 200 * 2**20
_FORUM_CODE = re.compile(r"(?i)cc98|--forum|\bforum\s*=|%pathfinder\s+forum")
_FORUM_OUTPUT = re.compile(r"pf-holds-forum|CC98|cc98\.org|>forum<|\btopic_id\b|demo-forum")
_PERSONAL_OUTPUT = re.compile(r"pf-holds-personal|>student<|\byour_grade\b.*>[A-DF][+-]?<")
_PERSONAL_CODE = re.compile(r"\.answers\b|%pathfinder\s+answers|\.reply\(")
_CONSULTATION = re.compile(
    r"%consult|%pathfinder\s+(?:brief|workbench|reply|answers|correct|load|fork|recheck)"
)
_EARLIER_RESULT = re.compile(r"(?<![\w.])(?:_{1,3}|_\d+|Out)(?!\w)(?!\s*(?:=|,| in\b))")
_CHANGES_ITS_OBJECT = re.compile(
    "append|extend|insert|add|update|attach|ask|reply|brief|setdefault"
)
_TOPIC_LINK = re.compile(r"https://www\.cc98\.org/topic/\d+(?:/\d+#\d+)?")
_WIDGET = "application/vnd.jupyter.widget-view+json"
_SHARED_CONSULTATION = "the magics' consultation"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def safe_copy(path: Path, omissions: Omissions) -> str:
    notebook = _read(path)
    secrets = Secrets(_strings(notebook["cells"]))
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    cleaned = [without_personal_matter(cell["source"]) for cell in code]
    uses = [_used(cell["source"]) for cell in code]
    forum = _reach(code, uses, [_shows(cell, _FORUM_CODE, _FORUM_OUTPUT) for cell in code])
    is_edited = [source != cell["source"] for source, cell in zip(cleaned, code, strict=True)]
    records = [records_only_defined(cell["source"]) for cell in code]
    all_records: set[str] = set().union(*records)
    is_personal = [
        _shows(cell, _PERSONAL_CODE, _PERSONAL_OUTPUT)
        or (edited and not own)
        or bool((used & all_records) - own)
        for cell, used, edited, own in zip(code, uses, is_edited, records, strict=True)
    ]
    personal = _reach(code, uses, is_personal)
    for position, cell in enumerate(code):
        had_outputs = bool(cell["outputs"])
        if omissions.forum is not None and position in forum and had_outputs:
            omissions.forum += 1
            _clear(cell)
        if omissions.personal is not None and (position in personal or is_edited[position]):
            omissions.personal += had_outputs + is_edited[position]
            cell["source"] = cleaned[position]
            _clear(cell)
        cell["outputs"] = [each for each in cell["outputs"] if _WIDGET not in each.get("data", {})]
    # The rest of the metadata holds widget state, which is a second copy of every consultation.
    notebook["metadata"] = {"kernelspec": _KERNEL}
    copy = nbformat.from_dict(_mapped(notebook, secrets.scrubbed))  # type: ignore[no-untyped-call]
    omissions.secrets += secrets.count
    return str(nbformat.writes(copy))  # type: ignore[no-untyped-call]


def _read(path: Path) -> dict[str, Any]:
    data = read_file(path, _LARGEST_FILE)
    try:
        notebook = nbformat.reads(json.dumps(json.loads(data)), 4)  # type: ignore[no-untyped-call]
        for cell in notebook["cells"]:
            cell["source"] = cell["source"].replace("\r\n", "\n")
            cell |= (
                {"outputs": list(cell.get("outputs", ()))} if cell["cell_type"] == "code" else {}
            )
    except (
        ValueError,
        LookupError,
        AttributeError,
        TypeError,
        RecursionError,
        nbformat.ValidationError,
    ):
        raise FileError(f"{path} is damaged, or not a Jupyter notebook.") from None
    return dict(notebook)


def _shows(cell: Cell, in_code: re.Pattern[str], in_output: re.Pattern[str]) -> bool:
    in_outputs = any(map(in_output.search, _strings(cell["outputs"])))
    return in_outputs or bool(in_code.search(cell["source"]))


def _reach(cells: Sequence[Cell], uses: Sequence[set[str]], is_private: Sequence[bool]) -> set[int]:
    """Cells may have been run in any order, so a variable counts wherever it is used."""
    reached = {position for position, flag in enumerate(is_private) if flag}
    waiting = list(reached)
    while waiting:
        filled = {*_filled(cells[waiting.pop()]["source"]), "_"}
        found = [n for n, used in enumerate(uses) if n not in reached and used & filled]
        reached.update(found)
        waiting += found
    return reached


def _used(source: str) -> set[str]:
    names = set(re.findall(r"[^\W\d]\w*", source)) - {"_"}
    names |= {"_"} if _EARLIER_RESULT.search(source) else set()
    return names | ({_SHARED_CONSULTATION} if _CONSULTATION.search(source) else set())


def _filled(source: str) -> Iterator[str]:
    if _CONSULTATION.search(source):
        yield _SHARED_CONSULTATION
    for node in ast.walk(syntax_tree(re.sub(r"\A\s*%%.*", "", source))):
        changed: ast.AST | None = None
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            changed = node
        elif isinstance(node, ast.Attribute) and _CHANGES_ITS_OBJECT.fullmatch(node.attr):
            changed = node.value
        while isinstance(changed, ast.Attribute | ast.Subscript):
            changed = changed.value
        if isinstance(changed, ast.Name):
            yield changed.id


def _clear(cell: Cell) -> None:
    if cell["outputs"]:
        links = dict.fromkeys(_TOPIC_LINK.findall(" ".join(_strings(cell["outputs"]))))
        note = "\n".join(
            ["This output was left out for sharing. Run the cell to see your own.", *links]
        )
        cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": note}]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)


def _mapped(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _mapped(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [_mapped(each, change) for each in value]
    return change(value) if isinstance(value, str) else value

"""A copy of a notebook that is fit to publish, with an account of what was done to it."""

from __future__ import annotations

import ast
import difflib
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import nbformat

from ...consultation.privacy import Names, is_public
from ...core.errors import FileError
from ...core.files import read_file
from ...core.language import say
from ...core.privacy import OutputRecord, output_record
from ...core.shell import configured
from ...demo.campus import invented_campus
from ...evidence.meanings import all_schemas
from ..omissions import REMOVED, Omissions, Secrets
from .code._cell import Cell
from .code._cleaning import Cleaning
from .code._surface import Surface
from .code._variables import PACKAGE

# The local files and the packages that a notebook's code needs.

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


# Which of a notebook's outputs may be published.

Json = dict[str, Any]

_WIDGET = "application/vnd.jupyter.widget-view+json"
_TOPIC_LINK = re.compile(r"https://www\.cc98\.org/topic/\d+(?:/\d+#\d+)?")
# The first release's workbench has no record, and anything may have been typed into it.
_OLD_MARKS = {"personal": '<p class="pf-title">', "forum": '<span class="pf-holds-forum">'}
# Ways in that no parameter marks: the forum, a saved consultation, and typing into the dock.
_OPENS = {
    "forum": re.compile(r"cc98|--forum|\bforum\s*=|%pathfinder\s+forum", re.IGNORECASE),
    "personal": re.compile(r"%pathfinder\s+load\b|Consultation\.load\b|--dock\b"),
}
_READING = re.compile("open|read|load|input")


def records_in(cell: Json) -> list[OutputRecord]:
    return list(filter(None, map(_record_of, cell["outputs"])))


def drop_private_outputs(
    cells: Mapping[int, Json],
    code: Mapping[int, Cell],
    kept: set[str],
    dependent: set[int],
    transcripts: set[str],
) -> Counter[str]:
    """Returns how many cells lost something, by its class.

    Args:
        kept: The classes that may be published.
        dependent: The cells that use something personal, whatever their outputs record.
        transcripts: The names of the files that held something personal.
    """
    held = {number: _brought_in(cells[number], cell) for number, cell in code.items()}
    feared = {kind for kinds in held.values() for kind in kinds}
    left_out: Counter[str] = Counter()
    is_before = True
    for count, (number, cell) in enumerate(code.items(), 1):
        # Only the cells that ran first, in order and in a fresh kernel, provably ran before it.
        is_touched = bool(held[number]) or number in dependent or _may_read(cell, transcripts)
        is_before = is_before and cells[number]["execution_count"] == count and not is_touched
        known = {"personal"} if number in dependent else set()
        left_out.update(_filter(cells[number], kept, set() if is_before else feared, known))
    for saved in cells.values():
        if feared - kept and saved.pop("attachments", None):  # such as a pasted screenshot
            left_out.update(feared - kept)
    return left_out


def _brought_in(saved: Json, cell: Cell) -> set[str]:
    """The private classes that running the cell is known to have brought into the kernel."""
    held = {kind for record in records_in(saved) for kind in record.holds | record.beside}
    unrecorded = " ".join(strings([each for each in saved["outputs"] if not _record_of(each)]))
    held.update(kind for kind, mark in _OLD_MARKS.items() if mark in unrecorded)
    held.update(kind for kind, sign in _OPENS.items() if sign.search(cell.source))
    return (held | {"personal"} if cell.edits else held) - {"public"}


def _may_read(cell: Cell, transcripts: set[str]) -> bool:
    """Whether it could have shown a file, which need not have reached a parameter of ours yet."""
    calls = (ast.unparse(node.func) for node in ast.walk(cell.tree) if isinstance(node, ast.Call))
    magics = {magic.name for magic in cell.magics.values() if not magic.is_ours}
    is_named = any(name in cell.source for name in transcripts)
    is_opaque = bool(cell.header or magics - {"load_ext", "config", "matplotlib", "env"})
    return is_named or is_opaque or any(map(_READING.search, calls))


def _filter(cell: Json, kept: set[str], feared: set[str], known: set[str]) -> set[str]:
    """Any output may hold what is `known`, and one with no record what is `feared` too."""
    shown, dropped, reasons = [], [], set()
    for output in cell["outputs"]:
        if _WIDGET in output.get("data", {}):  # it is empty without the widget state
            continue
        record = _record_of(output)
        if barred := (known | (record.holds if record else feared)) - kept:
            dropped.append(output)
            reasons |= barred
        else:
            shown.append(output)
    if dropped:
        note = say(
            "This output was left out for sharing. Run the cell to see your own.",
            "为了分享，这段输出已略去。运行这个单元格即可看到你自己的结果。",
        )
        links = dict.fromkeys(_TOPIC_LINK.findall(" ".join(strings(dropped))))
        shown.append({"output_type": "stream", "name": "stdout", "text": "\n".join([note, *links])})
    cell["outputs"] = shown
    return reasons


def strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        parts: Iterable[object] = value.values() if isinstance(value, dict) else value
        for each in parts:
            yield from strings(each)


def _record_of(output: Json) -> OutputRecord | None:
    """It is at the top of an output's metadata or, from `_repr_html_`, under that type."""
    metadata = output.get("metadata", {})
    return output_record(metadata) or output_record(metadata.get("text/html", {}))


# The lines of a cleaned notebook that nothing can vouch for, and that a person should read.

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


# Making the copy.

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

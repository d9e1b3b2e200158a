"""Which of a notebook's outputs may be published."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...core._privacy import OutputRecord, output_record
from ...core.text._language import say
from .code._cell import Cell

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

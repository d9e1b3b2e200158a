"""Which of a notebook's outputs may be published."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ...core._privacy import OutputRecord, output_record
from ...core.text._language import say

Json = dict[str, Any]

_WIDGET = "application/vnd.jupyter.widget-view+json"
_TOPIC_LINK = re.compile(r"https://www\.cc98\.org/topic/\d+(?:/\d+#\d+)?")
# How the first release marked a workbench.
_FIRST_MARK = re.compile(r'<span class="pf-holds-(personal|forum)">')


def records_in(cell: Json) -> list[OutputRecord]:
    return list(filter(None, map(_record_of, cell["outputs"])))


def declared_in(cell: Json) -> set[str]:
    """All that the cell's outputs say that they hold."""
    marked = (kind for text in strings(cell["outputs"]) for kind in _FIRST_MARK.findall(text))
    return {*marked, *(kind for record in records_in(cell) for kind in record.holds)}


def filter_outputs(cell: Json, kept: set[str], feared: set[str], known: set[str]) -> set[str]:
    """Returns the classes for which something was left out.

    Args:
        kept: The classes that may be published.
        feared: What an output with no record may hold.
        known: What every output of this cell may hold, whatever its record says.
    """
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

"""The tools that a model gets. It has no others: no code, no files, no address of its choosing."""

from __future__ import annotations

from typing import Any

from pydantic_ai.tools import ToolDefinition

from ._items import SECTIONS
from ._lookups import LOOKUPS

ASK, CALCULATE, READ, UPDATE = "ask_student", "calculate", "read_evidence", "update_board"

_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_INTEGER = {"type": "integer"}


def _object(*required: str, **properties: object) -> dict[str, Any]:
    schema = {"type": "object", "properties": properties}
    return schema | {"required": list(required)} if required else schema


def _list_of(**properties: object) -> dict[str, Any]:
    return {"type": "array", "items": _object(**properties)}


def _one_of(*choices: str) -> dict[str, Any]:
    return _TEXT | {"enum": list(choices)}


def _tool(name: str, description: str, schema: dict[str, Any]) -> ToolDefinition:
    return ToolDefinition(name=name, description=description, parameters_json_schema=schema)


# Written out because generated schemas are about twice as long, and every request carries them.
TOOLS = [
    *(_tool(name, lookup.description, lookup.schema) for name, lookup in LOOKUPS.items()),
    _tool(
        READ,
        "More rows or other columns of a result. The row at start comes whole.",
        _object("evidence_id", evidence_id=_TEXT, start=_INTEGER, columns=_TEXTS),
    ),
    _tool(
        CALCULATE,
        "Arithmetic, as evidence. An input is a cell (e1.2.units), a column (e1.rating), a number"
        " in a text (e1.2.requirements_text=3.0) or a number that the student gave."
        " For gpa, inputs are each course's units.",
        _object(
            "operation",
            "inputs",
            operation=_one_of("sum", "difference", "mean", "gpa"),
            inputs=_TEXTS,
            grades=_TEXTS,
        ),
    ),
    _tool(
        ASK,
        "Ask the student one question, with why it matters and 2-5 options, and wait.",
        _object("question", "reason", "options", question=_TEXT, reason=_TEXT, options=_TEXTS),
    ),
    _tool(
        UPDATE,
        "Add items (no id), or change some fields of an item (by id).",
        _object(
            plan=_list_of(
                id=_TEXT,
                title=_TEXT,
                status=_one_of("pending", "in_progress", "completed", "blocked"),
                note=_TEXT,
                evidence_ids=_TEXTS,
            ),
            conclusions=_list_of(
                id=_TEXT,
                text=_TEXT,
                confidence=_one_of("supported", "tentative"),
                evidence_ids=_TEXTS,
            ),
            follow_ups=_list_of(question=_TEXT, reason=_TEXT),
            doubts=_list_of(
                id=_TEXT,
                claim=_TEXT,
                reason=_TEXT,
                next_action=_TEXT,
                status=_one_of("open", "resolved"),
                evidence_ids=_TEXTS,
            ),
            remove=_TEXTS | {"description": "Ids of steps or conclusions"},
            reviewed={"type": "array", "items": _one_of(*SECTIONS)},
            base_revision=_INTEGER,
            final={"type": "boolean", "description": "True if this response's text is the answer"},
        ),
    ),
]

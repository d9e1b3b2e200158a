"""The tools that a model gets. It has no others: no code, no files, no address of its choosing."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from pydantic import ValidationError
from pydantic_ai import RunContext, Tool
from pydantic_ai.messages import ModelResponse

from ..core._messages import explain
from ._items import Frozen
from ._log import Log
from ._lookups import LOOKUPS
from ._research import Research
from ._updates import Refusal, decide, read_request

_Handler = Callable[[RunContext[None], dict[str, Any]], Awaitable[str]]

_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}


def _object(**properties: object) -> dict[str, Any]:
    return {"type": "object", "properties": properties}


def _list_of(**properties: object) -> dict[str, Any]:
    return {"type": "array", "items": _object(**properties)}


# Written out because generated schemas are about twice as long, and every request carries them.
_UPDATE_SCHEMA = _object(
    plan=_list_of(
        id=_TEXT,
        title=_TEXT,
        status={"enum": ["pending", "in_progress", "completed", "blocked"]},
        note=_TEXT,
        evidence_ids=_TEXTS,
    ),
    conclusions=_list_of(
        id=_TEXT, text=_TEXT, confidence={"enum": ["supported", "tentative"]}, evidence_ids=_TEXTS
    ),
    follow_ups=_list_of(question=_TEXT, reason=_TEXT),
    doubts=_list_of(
        id=_TEXT,
        claim=_TEXT,
        reason=_TEXT,
        next_action=_TEXT,
        status={"enum": ["open", "resolved"]},
        evidence_ids=_TEXTS,
    ),
    remove=_TEXTS | {"description": "Ids of steps or conclusions"},
    final={"type": "boolean", "description": "True if this response's text is the answer"},
)
_READ_SCHEMA = _object(evidence_id=_TEXT, start={"type": "integer"}, columns=_TEXTS) | {
    "required": ["evidence_id"]
}


class _ReadRequest(Frozen):
    evidence_id: str
    start: int | None = None
    columns: list[str] | None = None


def tools_for(log: Log, research: Research) -> list[Tool[None]]:
    async def look_up(method: str, _: RunContext[None], arguments: dict[str, Any]) -> str:
        return await research.look_up(method, arguments)

    async def read_evidence(_: RunContext[None], arguments: dict[str, Any]) -> str:
        request = _ReadRequest(**arguments)
        return research.read(request.evidence_id, request.start or 1, request.columns)

    async def update_board(context: RunContext[None], arguments: dict[str, Any]) -> str:
        request = read_request(arguments)
        event = decide(log.state, request)
        log.add(event)
        if request.final and (answer := _answer_beside(context)):
            await context.submit_output(next(iter(context.output_tools)), {"response": answer})
        ids = [item.id for item in (*event.plan, *event.conclusions, *event.doubts)]
        return f"Updated {', '.join(ids) or 'the board'}."

    return [
        *(
            _tool(name, lookup.description, lookup.schema, partial(look_up, name))
            for name, lookup in LOOKUPS.items()
        ),
        _tool(
            "read_evidence",
            "More rows or other columns of a result. The row at start comes whole.",
            _READ_SCHEMA,
            read_evidence,
        ),
        _tool(
            "update_board",
            "Add items (no id), or change some fields of an item (by id).",
            _UPDATE_SCHEMA,
            update_board,
            sequential=True,
        ),
    ]


def _answer_beside(context: RunContext[None]) -> str | None:
    """The text of the response that made this call, unless it still waits for other results."""
    response = next(m for m in reversed(context.messages) if isinstance(m, ModelResponse))
    waiting = any(call.tool_name != "update_board" for call in response.tool_calls)
    return None if waiting else (response.text or "").strip()


def _tool(
    name: str, description: str, schema: dict[str, Any], handle: _Handler, sequential: bool = False
) -> Tool[None]:
    # A refusal is an ordinary result: as a retry, the third one would end the turn.
    async def call(context: RunContext[None], /, **arguments: Any) -> str:
        try:
            return await handle(context, arguments)
        except Refusal as refusal:
            return f"Refused: {refusal}"
        except ValidationError as error:
            return f"Refused: {explain(error)}"

    return Tool.from_schema(call, name, description, schema, takes_ctx=True, sequential=sequential)

"""A person's changes to the board. They pass the same checks as the model's."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ...core._errors import InvalidArgumentError
from ..record._events import Updated
from ..record._items import SECTIONS
from ..record._log import Log
from ._refusal import Refusal, read_request
from ._updates import UpdateRequest, decide


def add_item(log: Log, section: str, fields: Mapping[str, Any]) -> str | None:
    name = re.sub("[- ]", "_", str(section).strip().lower())
    name = {"step": "plan"}.get(name, name if name in SECTIONS else f"{name}s")
    if name not in SECTIONS:
        raise InvalidArgumentError(f"The sections are {', '.join(SECTIONS)}.")
    if "id" in fields:
        raise InvalidArgumentError("A new item is given its id. To change one, use edit.")
    event = _apply(log, {name: [_patch(fields)]})
    return next((item.id for item in (*event.plan, *event.conclusions, *event.doubts)), None)


def edit_item(log: Log, item_id: str, fields: Mapping[str, Any]) -> None:
    for section in ("plan", "conclusions", "doubts"):
        if any(item.id == item_id for item in getattr(log.state.board, section)):
            _apply(log, {section: [_patch(fields) | {"id": item_id}]})
            return
    raise InvalidArgumentError(f"There is no item {str(item_id)[:80]} on the board.")


def remove_item(log: Log, item_id: str) -> None:
    _apply(log, {"remove": [item_id]})


def _patch(fields: Mapping[str, Any]) -> dict[str, Any]:
    patch = dict(fields)
    if isinstance(ids := patch.get("evidence_ids"), str):
        patch["evidence_ids"] = re.findall(r"[^\s,;，\[\]]+", ids.lower())
    return patch


def _apply(log: Log, changes: Mapping[str, Any]) -> Updated:
    try:
        event = decide(log.state, read_request(UpdateRequest, changes), log.checker, "person")
    except Refusal as refusal:
        raise InvalidArgumentError(str(refusal)) from None
    log.add(event)
    return event

"""A person's changes to the board. They pass the same checks as the model's."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ...core._errors import InvalidArgumentError
from ...core.text._language import say
from ..record._events import Updated
from ..record._items import SECTIONS
from ..record._log import Log
from ._refusal import Refusal, read_request
from ._updates import UpdateRequest, decide


def add_item(log: Log, section: str, fields: Mapping[str, Any]) -> str:
    name = re.sub("[- ]", "_", str(section).strip().lower())
    name = {"step": "plan"}.get(name, name if name in SECTIONS else f"{name}s")
    if name not in SECTIONS:
        names = ", ".join(SECTIONS)
        raise InvalidArgumentError(say(f"The sections are {names}.", f"可用的栏目有 {names}。"))
    if "id" in fields:
        raise InvalidArgumentError(
            say(
                "A new item is given its id. To change one, use edit.",
                "新条目的编号会自动生成。要修改已有条目，请用 edit。",
            )
        )
    event = _apply(log, {name: [_patch(fields)]})
    if event.follow_ups:
        question, standing = event.follow_ups[-1].question, log.state.board.follow_ups
        return next(f.id for f in standing if (f.question, f.author) == (question, "person"))
    return next(item.id for item in (*event.plan, *event.conclusions, *event.doubts))


def edit_item(log: Log, item_id: str, fields: Mapping[str, Any]) -> None:
    for section in SECTIONS:
        if any(item.id == item_id for item in getattr(log.state.board, section)):
            _apply(log, {section: [_patch(fields) | {"id": item_id}]})
            return
    name = str(item_id)[:80]
    raise InvalidArgumentError(
        say(f"There is no item {name} on the board.", f"看板上没有条目 {name}。")
    )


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

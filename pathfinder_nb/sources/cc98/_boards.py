"""The forum's boards."""

from __future__ import annotations

from typing import Annotated, Any

import pandas as pd
from pydantic import Field

from ...core._errors import AmbiguousNameError, NotFoundError, ServiceError
from ...core._http import Reply
from ...core.queries._arguments import NOT_A_FLAG, Words, optional_text
from ...core.queries._call import Call
from ...core.queries._query import Query
from ...core.text._folding import folded
from ...core.text._language import Phrase, say
from ...core.text._messages import listed
from ._client import Client
from ._schemas import BOARDS
from ._wire import Topic


@Query.of(BOARDS, Phrase("Forum boards", "论坛版面"), tool=None)
async def boards(
    call: Call[Client],
    q: Annotated[
        str | None, optional_text(), Words.PHRASE, Field(description="Part of a name or a group")
    ] = None,
    *,
    offset: Annotated[int, Field(ge=0, description="Boards to skip"), NOT_A_FLAG] = 0,
    limit: Annotated[int, Field(ge=1, description="The most boards"), NOT_A_FLAG] = 1000,
) -> pd.DataFrame:
    """The forum's boards. It needs no login."""
    found, reply = await matching_boards(call, q or "")
    rows = call.new_rows(BOARDS)
    rows.add(found[offset : offset + limit], reply)
    if rows.count < len(found):
        call.total = len(found)
        call.cut_short(
            say(
                f"These are {rows.count} of {len(found)} boards.",
                f"共 {len(found)} 个版面，这是其中 {rows.count} 个。",
            ),
            rows,
        )
    if offset + limit < len(found):
        call.resume[None] = {"q": q, "offset": offset + limit, "limit": limit}
    return call.frame(BOARDS)


async def all_boards(call: Call[Client]) -> tuple[list[dict[str, Any]], Reply]:
    groups, reply = await call.client.boards(call.replies)
    return [
        {**board, "board_id": board["id"], "board": board["name"], "group": group["name"]}
        for group in groups
        for board in group["boards"]
    ], reply


async def matching_boards(call: Call[Client], words: str) -> tuple[list[dict[str, Any]], Reply]:
    known, reply = await all_boards(call)
    return [b for b in known if folded(words) in folded(f"{b['board']} {b['group']}")], reply


async def board_name(call: Call[Client], topic: Topic) -> str | None:
    try:
        known, _ = await all_boards(call)
    except ServiceError:
        return None  # the posts matter more than their board's name
    return next((b["board"] for b in known if b["board_id"] == topic.get("boardId")), None)


async def board_id_of(call: Call[Client], given: str) -> int:
    if given.isdecimal():
        return int(given)
    known, reply = await all_boards(call)
    wanted = folded(given)
    found = [b for b in known if wanted == folded(b["board"])]
    found = found or [b for b in known if wanted in folded(b["board"])]
    if not found:
        message = say(
            f"CC98 has no board {given!r}. %cc98 boards lists them.",
            f"CC98 没有 {given!r} 这个版面。%cc98 boards 会列出全部版面。",
        )
        raise NotFoundError(message, url=reply.url, status=404, code="NOT_FOUND")
    names = list(dict.fromkeys(f"{each['board']} ({each['board_id']})" for each in found))
    if len(names) > 1:
        raise AmbiguousNameError(
            say(f"{given!r} could be: {listed(names)}.", f"{given!r} 可能是：{listed(names)}。"),
            candidates=names,
        )
    return int(found[0]["board_id"])

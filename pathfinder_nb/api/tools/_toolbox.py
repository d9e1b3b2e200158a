"""All the tools that an outside assistant gets, and the one way to call them."""

from __future__ import annotations

import asyncio
import json
import logging
from collections import defaultdict
from collections.abc import Mapping
from importlib import resources
from typing import Any

from ...consultation.board._refusal import Refusal
from ...core._errors import PathfinderError
from ...core.queries._service import client_of
from ...core.text._language import say
from .._cc98 import CC98
from .._connections import Connections
from ._advice import AdviceTools
from ._tool import LONGEST_MESSAGE, Failure, Tool
from .forum._tools import INSTRUCTIONS as FORUM_INSTRUCTIONS
from .forum._tools import ForumTools

LONGEST_ANSWER = 100_000
"""In characters of JSON."""

_CALLS_OF_A_TOOL_AT_ONCE = 4
_DEMO = "This is a demo campus: every course, person and post is invented. Say so in each answer."


class Toolbox:
    def __init__(self, *, demo: bool, forum: bool) -> None:
        """`forum` is the user's opt-in to send posts to a model."""
        sources = Connections(whole_demo=demo).sources()
        tools = AdviceTools(sources).tools()
        told = [resources.files(__package__).joinpath("instructions.md").read_text("utf-8")]
        told += [source.instructions for source in sources.clients]
        if demo:
            told.insert(0, _DEMO)
        if forum:
            tools += ForumTools(client_of(CC98(demo=demo))).tools()
            told.append(FORUM_INSTRUCTIONS)
        self.is_demo = demo
        self.tools = {tool.name: tool for tool in tools}
        self.instructions = "\n\n".join(each.strip() for each in told if each)
        self._turns: defaultdict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(_CALLS_OF_A_TOOL_AT_ONCE)
        )

    async def call(self, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """`{ok, data}` or `{ok, error}`. Await it on the background loop; cancelling stops it."""
        if name not in self.tools:
            message = say(f"There is no tool {name[:60]}.", f"没有 {name[:60]} 这个工具。")
            return _failed(Failure(code="UNKNOWN_TOOL", message=message))
        async with self._turns[name]:
            answer = await _answer(self.tools[name], arguments)
        if len(json.dumps(answer, ensure_ascii=False)) > LONGEST_ANSWER:
            message = say(
                f"The answer would pass {LONGEST_ANSWER:,} characters. Ask for less at a time.",
                f"回答会超过 {LONGEST_ANSWER:,} 个字符。请每次少问一些。",
            )
            return _failed(Failure(code="RESPONSE_TOO_LARGE", message=message))
        return answer


async def _answer(tool: Tool, arguments: Mapping[str, Any]) -> dict[str, Any]:
    # Models write null for an argument that they mean to leave out.
    given = {name: value for name, value in arguments.items() if value is not None}
    try:
        return tool.answer_with(await tool.run(given))
    except Refusal as refusal:
        return _failed(Failure(code="INVALID_ARGUMENT", message=str(refusal)))
    except PathfinderError as error:
        return _failed(tool.failure_of(error))
    except Exception:
        logging.getLogger(__name__).exception("%s failed", tool.name)
        message = say(
            "This is a fault in pathfinder-nb. The server's log has the details.",
            "这是 pathfinder-nb 自身的故障，详情见服务器日志。",
        )
        return _failed(Failure(code="INTERNAL_ERROR", message=message))


def _failed(failure: Failure) -> dict[str, Any]:
    return {"ok": False, "error": {**failure, "message": failure["message"][:LONGEST_MESSAGE]}}

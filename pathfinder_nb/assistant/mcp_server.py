"""`pathfinder-nb mcp`: the tools, over standard input and output."""

from __future__ import annotations

import asyncio
import contextlib
import json
import logging
import signal
import sys
from collections import defaultdict
from collections.abc import Mapping
from importlib import metadata, resources
from typing import Any

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ..core.errors import PathfinderError
from ..core.language import say
from ..core.loop import run
from ..core.services import client_of
from ..evidence.lookups import Connections
from ..evidence.store import Refusal
from ..sources.cc98.service import CC98
from .forum_tools import INSTRUCTIONS as FORUM_INSTRUCTIONS
from .forum_tools import ForumTools
from .mcp_tools import LONGEST_MESSAGE, AdviceTools, Failure, McpTool
from .tools import NoSuchEvidence

# All the tools that an outside assistant gets, and the one way to call them.

LONGEST_ANSWER = 100_000
"""In characters of JSON."""

_CALLS_OF_A_TOOL_AT_ONCE = 4
_DEMO = "This is a demo campus: every course, person and post is invented. Say so in each answer."


class Toolbox:
    def __init__(self, *, demo: bool, forum: bool) -> None:
        """`forum` is the user's opt-in to send posts to a model."""
        sources = Connections(whole_demo=demo).sources()
        tools = AdviceTools(sources).tools()
        told = [resources.files(__package__).joinpath("mcp_instructions.md").read_text("utf-8")]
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
        async with self._turns[name]:
            answer = await _answer(self.tools[name], arguments)
        if len(json.dumps(answer, ensure_ascii=False)) > LONGEST_ANSWER:
            message = say(
                f"The answer would pass {LONGEST_ANSWER:,} characters. Ask for less at a time.",
                f"回答会超过 {LONGEST_ANSWER:,} 个字符。请每次少问一些。",
            )
            return _failed(Failure(code="RESPONSE_TOO_LARGE", message=message))
        return answer


async def _answer(tool: McpTool, arguments: Mapping[str, Any]) -> dict[str, Any]:
    # Models write null for an argument that they mean to leave out.
    given = {name: value for name, value in arguments.items() if value is not None}
    try:
        return tool.answer_with(await tool.run(given))
    except Refusal as refusal:
        code = "NO_SUCH_EVIDENCE" if isinstance(refusal, NoSuchEvidence) else "INVALID_ARGUMENT"
        return _failed(Failure(code=code, message=str(refusal)))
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


# The server.


def serve(*, demo: bool, forum: bool) -> None:
    """Until the assistant closes its end. The server shares the loop that owns the clients."""
    # There is nothing to save, and the SDK's wait for the next line cannot be cancelled.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    run(_over_stdio(_server_for(Toolbox(demo=demo, forum=forum))))


async def _over_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (incoming, outgoing):
        with contextlib.redirect_stdout(sys.stderr):  # a stray print would corrupt the protocol
            await server.run(incoming, outgoing, server.create_initialization_options())


def _server_for(toolbox: Toolbox) -> Server[Any]:
    only_reads = types.ToolAnnotations(
        read_only_hint=True, destructive_hint=False, open_world_hint=not toolbox.is_demo
    )

    async def list_tools(
        _context: ServerRequestContext[Any], _params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        tools = [
            types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema=tool.input_schema,
                output_schema=tool.output_schema,
                annotations=only_reads,
            )
            for tool in toolbox.tools.values()
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        _context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in toolbox.tools:
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {params.name[:60]}")
        # The SDK cancels a handler again at every await, which would break off our cleaning up.
        work = asyncio.create_task(toolbox.call(params.name, params.arguments or {}))
        try:
            answer = await asyncio.shield(work)
        finally:
            work.cancel()
        text = json.dumps(answer, ensure_ascii=False, separators=(",", ":"))
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=text)],
            structured_content=answer,
            is_error=not answer["ok"],
        )

    return Server(
        "pathfinder-nb",
        version=metadata.version("pathfinder-nb"),
        instructions=toolbox.instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )

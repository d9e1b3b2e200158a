"""`pathfinder-nb mcp`: the toolbox, over standard input and output."""

from __future__ import annotations

import asyncio
import contextlib
import json
import signal
import sys
from importlib import metadata
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ...api.tools._toolbox import Toolbox
from ...core._loop import run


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

"""The command as an assistant starts it, driven by the SDK's own client."""

import asyncio
import json
import os
import sys
import threading
from contextlib import asynccontextmanager

import pytest
from mcp import Client, MCPError, StdioServerParameters, stdio_client

from pathfinder_nb.demo.apps import coursescope_app
from tests.support.campuses import campus, review
from tests.support.forums import ADVICE_THREAD
from tests.support.servers import serving

pytestmark = pytest.mark.slow

COMMAND = "from pathfinder_nb.magics.command_line import main; main()"
FORUM_TOOLS = {"status", "find_boards", "search", "search_results", "read_topic"}


@asynccontextmanager
async def assistant(errors, *flags, mode="auto", **settings):
    """Fails if a line that is not protocol reaches standard output."""
    stray = []

    async def on_message(message):
        if isinstance(message, Exception):
            stray.append(message)

    server = StdioServerParameters(
        command=sys.executable, args=["-c", COMMAND, "mcp", *flags], env=os.environ | settings
    )
    with errors.open("w") as log:
        async with Client(stdio_client(server, log), mode=mode, message_handler=on_message) as c:
            yield c
    assert not stray and "Traceback" not in errors.read_text()


async def data(client, tool, **arguments):
    """The client itself checks each result against the tool's output schema."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content["data"]


def test_a_session_on_the_demo_campus(tmp_path):
    async def session():
        async with assistant(tmp_path / "errors", "--demo", "--forum") as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert {name[5:] for name in tools if name.startswith("cc98_")} == FORUM_TOOLS
            assert {"catalog", "grades_distribution", "catalog_search", "brief"} <= tools.keys()
            assert all(t.annotations.read_only_hint and t.output_schema for t in tools.values())
            taken = {name for tool in tools.values() for name in tool.input_schema["properties"]}
            assert not taken & {"path", "file", "url", "address", "password", "token", "forum"}
            assert "invented" in client.instructions

            entry, plan, grades, found = await asyncio.gather(
                data(client, "catalog", course="CALC 10C"),
                data(client, "brief", plan=["CALC 10C"], completed="CALC 10A: B+"),
                data(client, "grades_distribution", course="CALC 10A"),
                data(client, "cc98_search", keyword="保研", limit=1),
            )
            ids = [each["evidence_id"] for each in (entry, grades, *plan["evidence"])]
            assert len(set(ids)) == len(ids) and "CALC10B" in plan["text"].replace(" ", "")
            assert entry["provenance"]["demo"] and entry["provenance"]["standing"] == "official"

            row = entry["rows"][0]["citation"]
            draft = f"CALC 10C has {{{row}.units}}.\n\nCALC 10C has 7 units [{row}]."
            checked = await data(client, "verify", text=draft)
            assert f"has 4 units [{row}]" in checked["text"] and "⚠" in checked["text"]
            assert [each["mark"] for each in checked["marks"]] == ["tick", "warning"]
            assert "4 units" in checked["facts"][0]["text"] and not checked["passed"]

            more = await data(client, "cc98_search_results", search_id=found["search_id"], offset=1)
            assert more["cached"] and found["results"][0] not in more["results"]
            assert (await data(client, "cc98_read_topic", topic=ADVICE_THREAD))["posts"]
            assert (await data(client, "cc98_find_boards"))["boards"]
            assert (await data(client, "cc98_status"))["configured"]
            refused = await client.call_tool("cc98_read_topic", {"topic": "nonsense"})
            assert refused.is_error
            assert refused.structured_content["error"]["code"] == "INVALID_TOPIC"
            with pytest.raises(MCPError, match="Unknown tool") as unknown:
                await client.call_tool("run_code", {})
            assert unknown.value.code == -32602

    asyncio.run(session())


class Watched:
    """CourseScope, slowly. A request about XYZ99 is never answered."""

    def __init__(self):
        self.app = coursescope_app(campus([review(label=f"XYZ{n}") for n in range(1, 13)]))
        self.now = self.most = 0
        self.stalled, self.hung_up = threading.Event(), threading.Event()

    async def __call__(self, scope, receive, send):
        if "XYZ99" in scope["path"] + scope["query_string"].decode():
            self.stalled.set()
            while (await receive())["type"] != "http.disconnect":
                pass
            return self.hung_up.set()
        self.now += 1
        self.most = max(self.most, self.now)
        await asyncio.sleep(0.1)
        self.now -= 1
        return await self.app(scope, receive, send)


def test_cancelling_stops_the_request_and_parallel_calls_keep_the_limit(tmp_path):
    service = Watched()

    async def session(origin):
        options = {"mode": "legacy", "PATHFINDER_COURSESCOPE_URL": origin}
        async with assistant(tmp_path / "errors", **options) as client:
            names = [tool.name for tool in (await client.list_tools()).tools]
            assert not [name for name in names if name.startswith(("cc98", "forum", "grades"))]

            slow = asyncio.create_task(data(client, "course_professors", course="XYZ99"))
            assert await asyncio.to_thread(service.stalled.wait, 20)
            slow.cancel()
            # Well within the request's own timeout of 30 seconds.
            assert await asyncio.to_thread(service.hung_up.wait, 10)

            asked = [(t, f"XYZ{n}") for n in range(1, 7) for t in ("course_professors", "reviews")]
            pages = await asyncio.gather(*(data(client, t, course=code) for t, code in asked))
            assert [p["rows"][0]["cells"]["course"] for p in pages] == [code for _, code in asked]
            assert len({page["evidence_id"] for page in pages}) == len(asked)

    with serving(service) as origin:
        asyncio.run(session(origin))
    assert 1 < service.most <= 4

"""Access to CC98, which penalises scraping: one request at a time, well spaced."""

from __future__ import annotations

import asyncio
import math
import time
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Annotated, Required

import httpx
from pydantic import Field
from typing_extensions import TypedDict

from ..core._errors import HTTPStatusError
from ..core._http import Http, Reply

PAGE_SIZE = 20

_SEARCH_GAP_SECONDS = 1.1
_TOO_SOON = "last_search_in_1_seconds"

_Integer = Annotated[int, Field(ge=-(2**63), lt=2**63)]


class Topic(TypedDict, total=False):
    id: Required[_Integer]
    title: Required[str]
    boardId: _Integer | None
    boardName: str | None
    userName: str | None
    isAnonymous: bool | None
    time: str | None
    lastPostTime: str | None
    replyCount: _Integer | None
    hitCount: _Integer | None


@dataclass
class _Queue:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    last_search: float = -math.inf


# By address, not by client: the forum counts all of a user's searches together.
_queues: defaultdict[str, _Queue] = defaultdict(_Queue)


class Client:
    def __init__(
        self, base_url: str, *, timeout: float, transport: httpx.AsyncBaseTransport | None = None
    ) -> None:
        self.http = Http("CC98", base_url, timeout=timeout, transport=transport)

    async def search(
        self, keyword: str, start: int, size: int, log: list[Reply]
    ) -> tuple[list[Topic], Reply]:
        url = self.http.url("/topic/search", {"keyword": keyword, "from": start, "size": size})
        queue = _queues[self.http.base_url]
        async with queue.lock:
            await asyncio.sleep(max(0, queue.last_search + _SEARCH_GAP_SECONDS - time.monotonic()))
            try:
                reply = await self.http.get(url)
            finally:
                queue.last_search = time.monotonic()
        if reply.status != 200:
            log.append(reply)
            raise self._error(reply)
        topics = self.http.parse(reply, list[Topic])
        log.append(reply)
        return topics, reply

    def _error(self, reply: Reply) -> HTTPStatusError:
        if _TOO_SOON.encode() in reply.body:
            advice = "It saw another search a moment ago; wait a few seconds."
            return self.http.status_error(reply, code=_TOO_SOON, advice=advice)
        advice = {
            401: "It needs a login, which this version cannot do; try the demo forum.",
            403: "It may be limiting requests; wait two minutes.",
        }.get(reply.status, "")
        return self.http.status_error(reply, advice=advice)

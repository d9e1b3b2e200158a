"""Polite access to CourseScope, which is one person's small server."""

from __future__ import annotations

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import httpx
from cachetools import TLRUCache

from ...core.errors import HTTPStatusError, InvalidReplyError, NotFoundError
from ...core.http import Http, Reply, replay_note, tapes
from ...core.language import say
from ...core.loop import together
from ...core.queries import Call
from . import wire

T = TypeVar("T")

PAGE_SIZE = 100
"""The most rows that any endpoint returns at once."""

PREFIX = "/api/v1"
MOST_IN_FLIGHT = 4
_CACHE_SECONDS = 60
_CACHE_BYTES = 64 * 2**20

# By address, not by client, so that a second client does not double the load.
_slots: defaultdict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(MOST_IN_FLIGHT))


class Client:
    def __init__(
        self,
        base_url: str,
        *,
        timeout: float | Callable[[], float],
        transport: httpx.AsyncBaseTransport | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.http = Http(
            "CourseScope", base_url.removesuffix(PREFIX), timeout=timeout, transport=transport
        )
        self._cache: TLRUCache[str, Reply] = TLRUCache(
            _CACHE_BYTES,
            ttu=lambda _, reply, now: now + min(reply.max_age, _CACHE_SECONDS),
            timer=clock,
            getsizeof=lambda reply: len(reply.body),
        )

    def forget_replies(self) -> None:
        self._cache.clear()

    async def fetch(self, url: str, shape: type[T], log: list[Reply]) -> tuple[T, Reply]:
        tape = tapes[-1] if tapes else None
        reply = (tape.find(url) if tape else None) or self._cache.get(url)
        if reply is None:
            async with _slots[self.http.base_url]:
                reply = await self.http.get(url)
        if reply.status != 200:
            log.append(tape.keep(reply) if tape else reply)
            raise self._error(reply)
        parsed = self.http.parse(reply, shape)
        # The service marks its errors cacheable too, but a retry must really retry.
        if not reply.cached:
            self._cache[url] = replace(reply, cached=True)
        log.append(tape.keep(reply) if tape else reply)
        return parsed, log[-1]

    def _error(self, reply: Reply) -> HTTPStatusError:
        try:
            fault = self.http.parse(reply, wire.ErrorReply)["error"]
        except InvalidReplyError:  # a crash or a proxy answers in HTML
            return self.http.status_error(reply)
        code, message = fault["code"][:60], " ".join(fault["message"].split())[:300]
        if reply.status == 404 and code.endswith("_not_found"):
            return NotFoundError(message, url=reply.url, status=404, code=code)
        if code == "not_found":
            message = say(
                f"This server has no {reply.url}; it may be an older version.",
                f"这个服务器没有 {reply.url}，它可能是旧版本。",
            )
        return self.http.status_error(reply, code=code, advice=message)


CourseScopeCall = Call[Client]


async def get(
    call: CourseScopeCall, path: str, shape: type[T], /, **params: object
) -> tuple[T, Reply]:
    """Parameters that are None are not sent: even a "neutral" value can change a result."""
    url = call.client.http.url(PREFIX + path, params)
    parsed, reply = await call.client.fetch(url, shape, call.replies)
    if note := replay_note([reply]):
        call.warn(note)
    return parsed, reply


# Lists in which some entries may simply not exist.


async def allowing_gaps(
    call: CourseScopeCall, code: str, jobs: Sequence[Coroutine[Any, Any, None]]
) -> None:
    """Run `jobs`. A 404 with `code` is a warning, unless it leaves nothing at all."""

    async def gap_in(job: Coroutine[Any, Any, None]) -> NotFoundError | None:
        try:
            await job
        except NotFoundError as error:
            if error.code != code:
                raise
            return error
        return None

    gaps = [gap for gap in await together(map(gap_in, jobs)) if gap]
    if len(gaps) == len(jobs):
        raise gaps[0]
    for gap in gaps:
        call.warn(say(f"Left out: {gap}", f"未包含：{gap}"))

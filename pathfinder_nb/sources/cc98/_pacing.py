"""CC98 penalises scraping, so requests go one at a time and well spaced."""

from __future__ import annotations

import asyncio
import contextlib
import math
import time
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from ...core.text._language import say
from ._errors import Throttled

SEARCH_GAP = 1.1
READ_GAP = 0.4
# Three seconds is reported to be reliable, and the forum's own error page says ten.
BACK_OFF = (3.0, 10.5)

_LONGEST_WAIT = 30
_SLOW_FOR = 600


class Clock:
    def now(self) -> float:
        return time.monotonic()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


class SkippingClock(Clock):
    """Shared with a stand-in in this process, it keeps every gap without waiting for it."""

    def __init__(self) -> None:
        self._skipped = 0.0

    def now(self) -> float:
        return super().now() + self._skipped

    async def sleep(self, seconds: float) -> None:
        self._skipped += seconds
        await asyncio.sleep(0)


class OutOfTime(Exception):
    """The request could not end before its deadline."""


class Pacer:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self._lock = asyncio.Lock()
        self._last_request = self._last_search = self._paused_until = self._slow_until = -math.inf
        self._slow_gap = SEARCH_GAP

    @contextlib.asynccontextmanager
    async def turn(
        self, *, is_search: bool = False, deadline: float = math.inf
    ) -> AsyncIterator[None]:
        """Gaps run from the end of one request to the start of the next."""
        left = deadline - self.clock.now()
        try:
            async with asyncio.timeout(None if left == math.inf else left), self._lock:
                await self._wait(is_search, deadline)
                try:
                    yield
                finally:
                    self._last_request = self.clock.now()
                    if is_search:
                        self._last_search = self._last_request
        except TimeoutError:
            raise OutOfTime from None

    async def _wait(self, is_search: bool, deadline: float) -> None:
        now = self.clock.now()
        gap = self._slow_gap if now < self._slow_until else SEARCH_GAP
        ready = max(now, self._paused_until, self._last_request + READ_GAP)
        ready = max(ready, self._last_search + gap) if is_search else ready
        if ready - now > _LONGEST_WAIT:
            raise self.limited()
        if ready >= deadline:
            raise OutOfTime
        await self.clock.sleep(ready - now)

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, self.clock.now() + seconds)

    def slow_searches(self, gap: float) -> None:
        self._slow_gap, self._slow_until = min(gap, BACK_OFF[-1]), self.clock.now() + _SLOW_FOR

    def limited(self, url: str = "", status: int = 403) -> Throttled:
        wait = math.ceil(max(self._paused_until - self.clock.now(), BACK_OFF[-1]))
        message = say(
            f"CC98 is limiting requests from this account. Wait {wait:,} seconds.",
            f"CC98 正在限制这个账号的请求。请等待 {wait:,} 秒。",
        )
        return Throttled(message, url=url, status=status, code="RATE_LIMITED", wait=wait)


def retry_after(header: str | None) -> float:
    """In seconds, given as such or as a date; 0 if it says nothing."""
    try:
        if header and header.strip().isdecimal():
            return min(float(header), 86_400)
        until = parsedate_to_datetime(header or "") - datetime.now(UTC)
    except (ValueError, TypeError):
        return 0
    return min(until.total_seconds(), 86_400)

"""The time that an answer from data may take, which is that of a model's turn."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncIterator

from ..core.errors import ServiceError
from ..core.language import Phrase
from ..core.settings import load_settings

_OUT_OF_TIME = Phrase(
    "This was not answered within the time limit of {seconds:g} seconds. Ask again, or raise "
    "PATHFINDER_TURN_TIMEOUT.",
    "未能在 {seconds:g} 秒的时间限制内完成回答。请再问一次，或调高 PATHFINDER_TURN_TIMEOUT。",
)


class OutOfTimeError(ServiceError):
    """The look-ups of one answer took longer than the setting `turn_timeout`."""


@contextlib.asynccontextmanager
async def time_limit() -> AsyncIterator[None]:
    seconds = load_settings().turn_timeout
    try:
        async with asyncio.timeout(seconds) as limit:
            yield
    except TimeoutError:
        if not limit.expired():
            raise
        raise OutOfTimeError(_OUT_OF_TIME.say(seconds=seconds)) from None

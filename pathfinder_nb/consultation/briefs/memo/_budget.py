"""CourseScope for one memo, which may ask it only so much."""

from __future__ import annotations

from typing import TypeVar

from ....core._errors import ServiceError
from ....core._http import Reply
from ....core.text._language import say
from ....sources.coursescope._client import Client

T = TypeVar("T")

MOST_REQUESTS = 200


class BudgetSpentError(ServiceError):
    """The request was not sent."""


class Budget(Client):
    """A reply from the cache counts too, so that a memo covers the same when it is run again."""

    def __init__(self, client: Client) -> None:
        self._client, self.http = client, client.http
        self.spent = 0

    @property
    def left(self) -> int:
        return MOST_REQUESTS - self.spent

    async def fetch(self, url: str, shape: type[T], log: list[Reply]) -> tuple[T, Reply]:
        if not self.left:
            raise BudgetSpentError(
                say("The memo has used all its requests.", "这份备忘录的请求次数已用完。"), url=url
            )
        self.spent += 1
        return await self._client.fetch(url, shape, log)

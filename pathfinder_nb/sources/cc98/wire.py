"""The forum's replies, errors and links, and the pace at which it may be asked."""

from __future__ import annotations

import asyncio
import contextlib
import math
import re
import time
import unicodedata
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from numbers import Real
from typing import Annotated, NamedTuple, Required

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator
from typing_extensions import TypedDict

from ...core.columns import BEIJING
from ...core.errors import (
    FileError,
    HTTPStatusError,
    InvalidArgumentError,
    InvalidReplyError,
    LoginError,
    NetworkError,
    PathfinderError,
    ReplyTooLargeError,
    RequestTimeoutError,
    SettingsError,
)
from ...core.language import say

# The forum's own kinds of error, and the code by which a program knows each.


class NotLoggedIn(LoginError):
    """No login is kept, as opposed to one that has expired."""


class SessionChanged(LoginError):
    def __init__(self) -> None:
        super().__init__(
            say(
                "The CC98 login changed meanwhile. Start again.",
                "CC98 登录状态已变化，请重新开始。",
            )
        )


class DamagedLogin(FileError):
    """The stored login cannot be read as one."""


class InvalidQuery(InvalidArgumentError):
    """The keyword or the terms cannot be searched for."""


class InvalidDate(InvalidArgumentError):
    """A day does not exist, or the range is reversed."""


class InvalidTopic(InvalidArgumentError):
    """It is neither a topic's number nor a link to one."""


class InvalidOffset(InvalidArgumentError):
    """It lies outside the post, or the search."""


class SearchExpired(InvalidArgumentError):
    """The search is no longer kept."""


class InvalidId(InvalidReplyError):
    """The forum sent a topic whose number is not one."""


class SearchOutOfTime(RequestTimeoutError):
    """A search has used all the time that its depth allows."""


class Throttled(HTTPStatusError):
    """The forum limits this account, or refuses a search in the way that it does then."""

    def __init__(
        self, message: str, *, url: str = "", status: int = 0, code: str = "", wait: float = 0
    ) -> None:
        super().__init__(message, url=url, status=status, code=code)
        self.wait_seconds = wait


# The codes are CC98-SearchPro's. An error has that of its nearest class here.
_CODES: dict[type, str] = {
    NotLoggedIn: "CONFIGURATION_REQUIRED",
    SettingsError: "CONFIGURATION_REQUIRED",
    SessionChanged: "SESSION_CHANGED",
    LoginError: "AUTH_REQUIRED",
    DamagedLogin: "INVALID_SESSION",
    FileError: "STORAGE_ERROR",
    InvalidQuery: "INVALID_QUERY",
    InvalidDate: "INVALID_DATE",
    InvalidTopic: "INVALID_TOPIC",
    InvalidOffset: "INVALID_OFFSET",
    SearchExpired: "SEARCH_EXPIRED",
    InvalidArgumentError: "INVALID_ARGUMENT",
    InvalidId: "INVALID_ID",
    InvalidReplyError: "SCHEMA_CHANGED",
    SearchOutOfTime: "TIME_BUDGET",
    RequestTimeoutError: "NETWORK_ERROR",
    NetworkError: "NETWORK_ERROR",
    ReplyTooLargeError: "RESPONSE_TOO_LARGE",
    Throttled: "RATE_LIMITED",
    HTTPStatusError: "UPSTREAM_ERROR",
    PathfinderError: "INTERNAL_ERROR",
}
_BY_STATUS = {401: "FORBIDDEN", 403: "FORBIDDEN", 404: "NOT_FOUND", 429: "RATE_LIMITED"}
_BY_STATUS |= dict.fromkeys(range(300, 400), "NETWORK_ERROR")


def code_of(error: PathfinderError) -> str:
    code = next(_CODES[kind] for kind in type(error).__mro__ if kind in _CODES)
    if isinstance(error, HTTPStatusError) and not isinstance(error, Throttled):
        return _BY_STATUS.get(error.status, code)
    return code


# The shapes of the forum's replies. Added keys are ignored, and most may be missing.

_Integer = Annotated[int, Field(ge=-(2**63), lt=2**63)]


def _topic_id(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(value)
    except ValidationError:
        raise InvalidId(
            say("CC98 sent a topic with an unusable id.", "CC98 返回的帖子 id 无法使用。")
        ) from None


class Topic(TypedDict, total=False):
    id: Required[Annotated[int, Field(gt=0, lt=2**63), WrapValidator(_topic_id)]]
    title: Required[str]
    boardId: _Integer | None
    boardName: str | None
    userName: str | None
    isAnonymous: bool | None
    time: str | None
    lastPostTime: str | None
    replyCount: _Integer | None
    hitCount: _Integer | None


class WrappedTopics(TypedDict):
    topics: list[Topic]


class Post(TypedDict, total=False):
    floor: Required[Annotated[int, Field(gt=0, lt=2**31)]]
    id: _Integer | None
    parentId: _Integer | None
    userName: str | None
    content: str | None
    contentType: _Integer | None
    time: str | None
    lastUpdateTime: str | None
    likeCount: _Integer | None
    isAnonymous: bool | None
    isDeleted: bool | None
    isLZ: bool | None
    length: _Integer | None
    """The floors in its topic. The forum is not known to send it."""


class Board(TypedDict, total=False):
    id: Required[_Integer]
    name: Required[str]
    description: str | None
    topicCount: _Integer | None


class BoardGroup(TypedDict):
    name: str
    boards: list[Board]


class Me(TypedDict, total=False):
    id: Required[_Integer]
    name: Required[str]
    lockState: _Integer | None


def moment(text: str | None) -> datetime | None:
    """A time without an offset is Beijing's."""
    try:
        time = datetime.fromisoformat(text or "")
    except ValueError:
        return None
    # The server is .NET, whose way to say "never" is the year 1.
    return time.replace(tzinfo=time.tzinfo or BEIJING) if 1900 < time.year < 9000 else None


def iso_time(text: str | None) -> str | None:
    return when.isoformat() if (when := moment(text)) else None


# Links to topics and floors, read and written.

FLOORS_A_PAGE = 10
HIGHEST_FLOOR = 100_001

_LINK = re.compile(
    r"(?:(?:https?:)?//)?"
    r"(?:(?:www\.|m\.)?cc98\.org|demo-forum\.invalid|(?:127\.0\.0\.1|localhost)(?::\d+)?)?"
    r"/?topic/(?P<id>\d{1,18})(?P<author>/postid/\d+)?(?:/(?P<page>\d{1,9}))?/?"
    r"(?:\?[^#]*)?(?:#(?:(?P<anchor>\d{1,9})|\D.*|))?",
    re.IGNORECASE | re.ASCII,
)


class Place(NamedTuple):
    topic_id: int
    floor: int = 1


def floor_url(site: str, topic_id: int, floor: int) -> str:
    page, anchor = divmod(floor - 1, FLOORS_A_PAGE)
    return f"{site}/topic/{topic_id}/{page + 1}#{anchor + 1}"


def place_of(given: object) -> Place:
    # A row of a frame turns its integers into floats.
    text = f"{given:.0f}" if isinstance(given, Real) and given % 1 == 0 else str(given)
    text = unicodedata.normalize("NFKC", text[:2_000]).strip().strip("<>")
    link = _LINK.fullmatch(f"topic/{text}" if text.isdecimal() else text)
    if isinstance(given, bool) or not link or not int(link["id"]):
        raise ValueError(
            say(
                "give a topic's number, or a link such as https://www.cc98.org/topic/1/2#3",
                "请给出帖子编号，或 https://www.cc98.org/topic/1/2#3 这样的链接",
            )
        )
    if link["author"]:  # its pages count one author's posts, which says nothing of the floor
        return Place(int(link["id"]))
    page, anchor = int(link["page"] or 1), int(link["anchor"] or 1) or FLOORS_A_PAGE
    floor = (page - 1) * FLOORS_A_PAGE + anchor
    if page == 0 or (link["page"] and anchor > FLOORS_A_PAGE) or floor > HIGHEST_FLOOR:
        raise ValueError(
            say(
                "the link names no floor: pages count from 1, and each has ten",
                "链接没有指向任何楼层：页码从 1 开始，每页十层",
            )
        )
    return Place(int(link["id"]), floor)


# CC98 penalises scraping, so requests go one at a time and well spaced.

SEARCH_GAP = 1.1  # the forum refuses searches that come faster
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

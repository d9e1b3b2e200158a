"""The forum's own kinds of error, and the code by which a program knows each."""

from __future__ import annotations

from ...core._errors import (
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
from ...core.text._language import say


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

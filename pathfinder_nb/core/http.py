"""HTTP requests: no redirects or cookies, bounded in time and size, and replayable."""

from __future__ import annotations

import asyncio
import functools
import json
import os
import re
import ssl
import weakref
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar
from urllib.parse import urlencode, urlsplit

import httpx
from pydantic import TypeAdapter, ValidationError
from socksio import SOCKSError

from .errors import (
    HTTPStatusError,
    InvalidReplyError,
    NetworkError,
    ReplyTooLargeError,
    RequestTimeoutError,
    ServiceError,
    SettingsError,
)
from .language import Language, Phrase, say
from .loop import run_later
from .messages import explain

# The trusted certificates, loaded once and off the caller's thread, since that is slow.


def trusted_certificates() -> Future[ssl.SSLContext]:
    return _loading(os.getenv("SSL_CERT_FILE"), os.getenv("SSL_CERT_DIR"))


@functools.cache
def _loading(*_where_httpx_looks: str | None) -> Future[ssl.SSLContext]:
    return ThreadPoolExecutor(1).submit(httpx.create_ssl_context)


trusted_certificates()  # runs while the rest of the package is imported


# Plain requests: no redirects or cookies, and bounded in time and size.

T = TypeVar("T")

MAX_REPLY_BYTES = 8 * 2**20
_RAISE_THE_TIMEOUT = Phrase(
    "Try again, or raise the timeout setting.", "请重试，或调高 timeout 设置。"
)
_CHECK_THE_NETWORK = Phrase("Check your network and proxy.", "请检查网络和代理。")
_DEMO_HEADER = "X-Pathfinder-Demo"
_KEPT_HEADERS = ("cache-control", "etag", "last-modified", "location", "retry-after")
_REQUEST_HEADERS = {
    "Accept": "application/json",
    # Uncompressed, the size limit bounds memory as well as traffic.
    "Accept-Encoding": "identity",
    "User-Agent": "pathfinder-nb",
}


@dataclass(frozen=True)
class Reply:
    """One request and what came back."""

    url: str
    status: int
    requested_at: datetime
    demo: bool
    body: bytes = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)
    """Only those on caching, retrying and redirects, in lower case."""
    cached: bool = False
    replayed: bool = False
    """It came from a snapshot."""

    @property
    def max_age(self) -> int:
        found = re.search(r"\bmax-age=(\d{1,9})", self.headers.get("cache-control", ""))
        return int(found[1]) if found else 0

    def json(self) -> Any:
        return json.loads(self.body)


class Bearer(dict[str, str]):
    """Headers with a token, which even a verbose traceback cannot show."""

    def __init__(self, token: str | None) -> None:
        super().__init__({"Authorization": f"Bearer {token}"} if token else {})

    def __repr__(self) -> str:
        return "<headers>"


class Http:
    """A connection pool to one service. Use it on the background loop only."""

    def __init__(
        self,
        service: str,
        base_url: str,
        *,
        timeout: float | Callable[[], float],
        transport: httpx.AsyncBaseTransport | None = None,
        largest: int = MAX_REPLY_BYTES,
        if_unreachable: Phrase | None = None,
    ) -> None:
        self._largest, self._if_unreachable = largest, if_unreachable
        self.service = service
        self.base_url = base_url
        self._timeout = timeout
        try:
            trusted = trusted_certificates().result()
            self._client = httpx.AsyncClient(transport=transport, verify=trusted, timeout=None)
        except (OSError, ValueError, httpx.InvalidURL) as error:
            # Not chained: a proxy address may hold a password.
            raise SettingsError(
                say(
                    "The proxy or certificate settings cannot be used; check HTTPS_PROXY, "
                    f"ALL_PROXY and SSL_CERT_FILE ({type(error).__name__}).",
                    "代理或证书设置无法使用，请检查 HTTPS_PROXY、ALL_PROXY 和 SSL_CERT_FILE（"
                    f"{type(error).__name__}）。",
                )
            ) from None
        weakref.finalize(self, run_later, self._client.aclose).atexit = False

    def url(self, path: str, params: Mapping[str, object]) -> str:
        """Parameters that are None are left out; a list repeats its name."""
        query = urlencode({k: v for k, v in params.items() if v is not None}, doseq=True)
        return self.base_url + path + (f"?{query}" if query else "")

    async def get(self, url: str, headers: Mapping[str, str] | None = None) -> Reply:
        """The reply, whatever its status."""
        # Built apart from the client, which would add the cookies that it has seen.
        request = httpx.Request("GET", url, headers={**_REQUEST_HEADERS, **(headers or {})})
        return await self.send(request, url)

    async def send(self, request: httpx.Request, url: str) -> Reply:
        requested_at = datetime.now(UTC)
        seconds = self._timeout() if callable(self._timeout) else self._timeout
        try:
            # One deadline for the whole reply: httpx's own restart with every byte received.
            async with asyncio.timeout(seconds):
                response = await self._client.send(request, stream=True)
                try:
                    body = await self._read(response, url)
                finally:
                    await response.aclose()
        except TimeoutError:
            advice = (self._if_unreachable or _RAISE_THE_TIMEOUT).say()
            raise RequestTimeoutError(
                say(
                    f"{self.service} did not answer within {seconds:g} s. {advice}",
                    f"{self.service} 在 {seconds:g} 秒内没有回应。{advice}",
                ),
                url=url,
            ) from None
        except (httpx.HTTPError, SOCKSError) as error:  # httpx lets the second one through
            cause = str(error) or type(error).__name__
            advice = (self._if_unreachable or _CHECK_THE_NETWORK).say()
            raise NetworkError(
                say(
                    f"The connection to {self.service} at {self.base_url} failed ({cause}). "
                    f"{advice}",
                    f"无法连接 {self.service}（{self.base_url}；{cause}）。{advice}",
                ),
                url=url,
            ) from error
        return Reply(
            url=url,
            status=response.status_code,
            requested_at=requested_at,
            demo=_DEMO_HEADER in response.headers,
            body=body,
            headers={k: response.headers[k] for k in _KEPT_HEADERS if k in response.headers},
        )

    async def _read(self, response: httpx.Response, url: str) -> bytes:
        chunks, size = [], 0
        async for chunk in response.aiter_bytes():
            size += len(chunk)
            if size > self._largest:
                raise ReplyTooLargeError(
                    say(
                        f"{self.service} sent more than {self._largest // 2**20} MiB in one "
                        "reply, so reading stopped. Ask for fewer rows.",
                        f"{self.service} 的一次回复超过了 {self._largest // 2**20} MiB，"
                        "已停止读取。请少查一些行。",
                    ),
                    url=url,
                )
            chunks.append(chunk)
        return b"".join(chunks)

    def parse(self, reply: Reply, shape: type[T]) -> T:
        """The reply's JSON, checked against `shape`."""
        try:
            parsed: T = _adapter(shape).validate_json(reply.body)
        except ValidationError as error:
            if error.errors()[0]["type"] == "json_invalid":
                fault = say(
                    "is not JSON. A login page or a proxy may be in the way.",
                    "不是 JSON，可能被登录页或代理拦住了。",
                )
            else:
                fault = say("has an unexpected shape: ", "格式不符合预期：") + explain(error)
            raise InvalidReplyError(
                say(
                    f"{self.service}'s reply to {reply.url} {fault}",
                    f"{self.service} 对 {reply.url} 的回复{fault}",
                ),
                url=reply.url,
            ) from None
        return parsed

    def status_error(
        self, reply: Reply, *, code: str | None = None, advice: str = ""
    ) -> HTTPStatusError:
        status = f"HTTP {reply.status} ({code})" if code else f"HTTP {reply.status}"
        return HTTPStatusError(
            say(f"{self.service} answered {status}. ", f"{self.service} 返回了 {status}。")
            + (advice or _general_advice(reply)),
            url=reply.url,
            status=reply.status,
            code=code,
        )


def _general_advice(reply: Reply) -> str:
    if reply.status < 400:
        return say(
            "Redirects are not followed; check the address setting.",
            "不会跟随重定向，请检查地址设置。",
        )
    if reply.status == 429:
        return say("It has had too many requests; wait a minute.", "请求过多，请等一分钟。")
    if reply.status >= 500:
        return say("The fault is on its side; try again later.", "故障出在对方，请稍后再试。")
    return say(
        f"It refused {reply.url}; check the address setting.",
        f"它拒绝了 {reply.url}，请检查地址设置。",
    )


_adapter: Callable[[Any], TypeAdapter[Any]] = functools.cache(TypeAdapter)


# A service's replies, being recorded or replayed. `sharing` keeps them in a file.

_STILL_FRESH = timedelta(seconds=60)
_REPLAYED = Phrase(
    "From a snapshot recorded on {day}, not from the service as it is now.",
    "来自 {day} 录制的快照，并非服务的当前数据。",
)


class Tape:
    """One reply for each request. While recording, a repeat gets the first, as a replay will."""

    def __init__(self, name: str, replies: Iterable[Reply] = (), *, is_recording: bool) -> None:
        self.name, self.is_recording = name, is_recording
        self.replies = {reply.url: reply for reply in replies}
        self.earlier: Tape | None = None
        """What a recording takes from before it turns to the service."""
        self._by_place = {_place(url): reply for url, reply in self.replies.items()}

    def find(self, url: str) -> Reply | None:
        """None if the service is to be asked."""
        reply = self._recorded(url)
        if reply is None and self.earlier is not None:
            reply = self.earlier._recorded(url)
        if reply is not None:
            is_old = datetime.now(UTC) - reply.requested_at > _STILL_FRESH
            return replace(reply, cached=True, replayed=is_old or not self.is_recording)
        if self.is_recording:
            return None
        raise ServiceError(
            say(
                f"The snapshot {self.name} has no reply to {url}. Run without the snapshot, or "
                "delete the file to record it anew.",
                f"快照 {self.name} 中没有 {url} 的回复。请不用快照运行，或删除该文件后重新录制。",
            ),
            url=url,
        )

    def keep(self, reply: Reply) -> Reply:
        """A refusal is an answer too, but a passing fault is not."""
        if not self.is_recording or reply.status not in (200, 400, 404):
            return reply
        first = self.replies.setdefault(reply.url, reply)
        return replace(first, cached=reply.cached, replayed=reply.replayed)

    def _recorded(self, url: str) -> Reply | None:
        return self.replies.get(url) or self._by_place.get(_place(url))


tapes: list[Tape] = []
"""The last one is in use, in every thread."""


def replay_note(replies: Iterable[Reply], language: Language | None = None) -> str | None:
    days = [reply.requested_at for reply in replies if reply.replayed]
    return _REPLAYED.say(language, day=f"{min(days):%Y-%m-%d}") if days else None


def _place(url: str) -> tuple[bool, str, str]:
    """A reader may know the service by another address. The in-process demo is never the same."""
    parts = urlsplit(url)
    return parts.netloc.endswith(".invalid"), parts.path.rpartition("/api/")[2], parts.query

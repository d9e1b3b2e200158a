"""Plain requests: no redirects or cookies, and bounded in time and size."""

from __future__ import annotations

import asyncio
import functools
import json
import re
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, TypeVar
from urllib.parse import urlencode

import httpx
from pydantic import TypeAdapter, ValidationError
from socksio import SOCKSError

from ._certificates import trusted_certificates
from ._errors import (
    HTTPStatusError,
    InvalidReplyError,
    NetworkError,
    ReplyTooLargeError,
    RequestTimeoutError,
    SettingsError,
)
from ._loop import run_later
from .text._language import Phrase, say
from .text._messages import explain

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

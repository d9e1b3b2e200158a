"""Reads from CC98 one well-spaced request at a time, and tells its refusals apart."""

from __future__ import annotations

import functools
import json
import math
import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, TypeVar

from cachetools import TTLCache

from ...core.errors import HTTPStatusError, LoginError, NotFoundError
from ...core.http import Bearer, Http, Reply
from ...core.language import Phrase, say
from ...core.settings import is_loopback
from .login import LOG_IN, Login, Session, require_encryption
from .wire import (
    BACK_OFF,
    BoardGroup,
    Clock,
    Me,
    NotLoggedIn,
    Pacer,
    SessionChanged,
    Throttled,
    floor_url,
    retry_after,
)

# Reads from CC98, and tells its refusals apart: too soon, not this topic, or not logged in.

T = TypeVar("T")

OFF_CAMPUS = Phrase(
    "CC98 answers only on Zhejiang University's network. Off campus, connect its VPN, and if that "
    "is a local proxy, set ALL_PROXY or HTTPS_PROXY (as in socks5://127.0.0.1:1080).",
    "CC98 只能在浙江大学校园网内访问。在校外请连接学校 VPN；如果它是本地代理，"
    "请设置 ALL_PROXY 或 HTTPS_PROXY（如 socks5://127.0.0.1:1080）。",
)

_SITE = "https://www.cc98.org"
_BLOCKED_SECONDS = 120
_BOARDS_KEPT_SECONDS = 3600
_TOO_SOON = re.compile(r"last_search_in_\d+_seconds?")
_NO_ENTRY = "cannot_entry_board"


@functools.cache
def pacer_for(_api_url: str, clock: Clock) -> Pacer:
    """By address, not by client: the forum counts all of a user's requests together."""
    return Pacer(clock)


class Client:
    def __init__(self, http: Http, pacer: Pacer, login: Login | None) -> None:
        """With no `login`, it is the demo forum in this process."""
        self.http, self.pacer, self.login = http, pacer, login
        self._boards: TTLCache[None, tuple[list[BoardGroup], Reply]] = TTLCache(
            1, _BOARDS_KEPT_SECONDS, pacer.clock.now
        )

    @property
    def session_id(self) -> str | None:
        session = self.login.session if self.login else None
        return session.session_id if session else None

    def require_session(self, session_id: str | None) -> None:
        if self.session_id != session_id:
            raise SessionChanged

    def site(self, reply: Reply) -> str:
        """An invented topic's number would lead to some real topic on the real site."""
        return self.http.base_url if reply.demo else _SITE

    def topic_url(self, topic_id: int, reply: Reply) -> str:
        opening = floor_url(self.site(reply), topic_id, 1)
        # On a stand-in, the address without a page is the API's.
        return opening if reply.demo else opening.removesuffix("/1#1")

    async def boards(self, log: list[Reply]) -> tuple[list[BoardGroup], Reply]:
        if kept := self._boards.get(None):
            log.append(replace(kept[1], cached=True))
            return kept
        reply = await self._answered(self.http.url("/board/all", {}), None, math.inf)
        log.append(reply)
        self._boards[None] = found = self._parsed(reply, list[BoardGroup]), reply
        return found

    async def me(self, session: Session | None = None) -> Me:
        """Of `session`, or of the stored one. The reply is never kept: it holds private data."""
        url = self.http.url("/me", {})
        if session is None:
            return self._parsed(await self._authorised(url, math.inf), Me)
        return self._parsed(await self._answered(url, session, math.inf), Me)

    async def get(
        self,
        path: str,
        params: Mapping[str, object],
        shape: type[T],
        log: list[Reply],
        deadline: float = math.inf,
    ) -> tuple[T, Reply]:
        reply = await self._authorised(self.http.url(path, params), deadline)
        log.append(_without_addresses(reply))
        return self._parsed(reply, shape), reply

    async def require_login(self) -> Session | None:
        session = self.login.session if self.login else None
        if self.login is None or session:
            return session
        # `demo serve` needs no login, and says that it is the demo in every reply.
        if is_loopback(self.http.base_url) and (await self.boards([]))[1].demo:
            return None
        raise NotLoggedIn(say("CC98 is for members only. ", "CC98 仅对会员开放。") + LOG_IN.say())

    async def _authorised(self, url: str, deadline: float) -> Reply:
        session = await self.require_login()
        if session and self.login:
            session = await self.login.usable(session)
        reply = await self._answered(url, session, deadline)
        if reply.status != 401 or _code(reply) == _NO_ENTRY:
            return reply
        if session and self.login:
            is_topic = re.search(r"/topic/\d", url)
            if is_topic and (await self._probe(session, deadline)).status == 200:
                return reply  # the login is good, so the topic is restricted
            session = await self.login.renewed(session)
            reply = await self._answered(url, session, deadline)
            if reply.status != 401 or is_topic or _code(reply) == _NO_ENTRY:
                return reply
            await self.login.rejected(session)
        message = say("CC98 wants a login. ", "CC98 要求登录。") + LOG_IN.say()
        raise LoginError(message) if session else NotLoggedIn(message)

    async def _answered(self, url: str, session: Session | None, deadline: float) -> Reply:
        """The first reply that is not the rate limit."""
        is_search, waited = "/topic/search" in url, 0.0
        for pause in (*BACK_OFF, None):
            reply = await self._send(url, session, deadline, is_search=is_search)
            code = _code(reply)
            is_bare = reply.status == 403 and not reply.body.strip()
            # The forum refuses everything that way for a minute or two, but may refuse one thing.
            if is_bare and not waited and (await self._probe(session, deadline)).status == 403:
                self.pacer.pause(_BLOCKED_SECONDS)
                raise self.pacer.limited(url)
            is_limit = reply.status == 429 or bool(_TOO_SOON.fullmatch(code))
            if not (is_limit or (reply.status == 403 and is_search and code != _NO_ENTRY)):
                if waited and is_search:
                    self.pacer.slow_searches(waited)
                return reply
            waited = max(pause or 0, retry_after(reply.headers.get("retry-after")))
            self.pacer.pause(waited)
        if is_limit:
            raise self.pacer.limited(url, reply.status)
        return reply

    async def _probe(self, session: Session | None, deadline: float) -> Reply:
        return await self._send(self.http.url("/me", {}), session, deadline)

    async def _send(
        self, url: str, session: Session | None, deadline: float, *, is_search: bool = False
    ) -> Reply:
        if session:
            require_encryption(url)
        async with self.pacer.turn(is_search=is_search, deadline=deadline):
            return await self.http.get(url, Bearer(session.access_token if session else None))

    def _parsed(self, reply: Reply, shape: type[T]) -> T:
        if reply.status == 200:
            return self.http.parse(reply, shape)
        where: dict[str, Any] = {"url": reply.url, "status": reply.status}
        if reply.status == 404:
            raise NotFoundError(
                say(
                    "CC98 has no such topic or board. It may have been deleted.",
                    "CC98 没有这个帖子或版面，它可能已被删除。",
                ),
                code="NOT_FOUND",
                **where,
            )
        if reply.status == 403 and "/topic/search" in reply.url and _code(reply) != _NO_ENTRY:
            message = say(
                "CC98 refuses to search for this, though it was asked slowly. Try other words.",
                "即使放慢速度，CC98 仍拒绝搜索这些词。请换个说法。",
            )
            raise Throttled(message, code="FORBIDDEN", wait=BACK_OFF[-1], **where)
        if reply.status in (401, 403):
            message = say(
                "CC98 does not let this account see that topic or board.",
                "这个账号无权查看该帖子或版面。",
            )
            raise HTTPStatusError(message, code="FORBIDDEN", **where)
        advice = ""
        if reply.status < 400:
            advice = say(
                "A login page or WebVPN may be in the way.", "可能被登录页或 WebVPN 拦住了。"
            )
        raise self.http.status_error(reply, code=_code(reply) or None, advice=advice)


def _code(reply: Reply) -> str:
    """The forum's name for an error: a JSON string, or the same without its quotes."""
    found = reply.status != 200 and re.fullmatch(rb'\s*"?([a-z0-9_]{1,60})"?\s*', reply.body)
    return found[1].decode() if found else ""


def _without_addresses(reply: Reply) -> Reply:
    """A post's `ip` is personal data, and `pf.info` keeps replies."""
    if b'"ip"' not in reply.body:
        return reply
    try:
        kept = json.loads(reply.body, object_hook=lambda o: {k: o[k] for k in o if k != "ip"})
    except (ValueError, RecursionError):
        kept = None
    return replace(reply, body=json.dumps(kept).encode())


# Whether there is a login to the forum.


class Status(dict[str, Any]):
    """A dict for code, which shows itself to a person as a sentence."""

    @classmethod
    async def of(cls, client: Client, *, check: bool) -> Status:
        """With `check`, the forum is asked whose the login is. The demo forum has none."""
        login, user = client.login, None
        if check and login:
            me = await client.me()
            user = {"id": me["id"], "name": me["name"]}
        session = login.session if login else None
        can_refresh = bool(login and session and login.can_renew(session))
        is_expired = bool(session and session.expires_within(0) and not can_refresh)
        expires_at = session.expires_at if session else None
        return cls(
            configured=login is None or (session is not None and not is_expired),
            account=session.account if session else None,
            expires_at=datetime.fromtimestamp(int(expires_at), UTC) if expires_at else None,
            can_refresh=can_refresh,
            authenticated=True if user else None,
            user=user,
            expired=is_expired,
            demo=login is None,
        )

    def __repr__(self) -> str:
        if self["demo"]:
            return say("The demo forum needs no login.", "演示论坛无需登录。")
        if self["expired"]:
            return say("The CC98 login has expired. ", "CC98 登录已过期。") + LOG_IN.say()
        if not self["configured"]:
            return say("You are not logged in to CC98. ", "尚未登录 CC98。") + LOG_IN.say()
        name = (self["user"] or {}).get("name") or self["account"] or say("a member", "会员")
        if self["authenticated"]:
            return say(f"Logged in as {name}; CC98 confirms it.", f"已登录为 {name}，CC98 已确认。")
        return say(f"Logged in as {name}.", f"已登录为 {name}。")

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))

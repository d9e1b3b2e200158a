"""Gets and renews tokens. The only POST in the package is here, and goes to the token address."""

from __future__ import annotations

import asyncio
import re
import time
from collections.abc import Mapping
from typing import Annotated, NotRequired

import httpx
from pydantic import Field, SecretStr
from typing_extensions import TypedDict

from ...core._errors import FileError, InvalidReplyError, LoginError, SettingsError
from ...core._http import Http, Reply
from ...core._settings import can_carry_secrets
from ...core.text._language import Phrase, say
from ._errors import SessionChanged
from ._pacing import BACK_OFF, Pacer, retry_after
from ._session import ClientPair, Session, Store
from ._session_import import clean_token

LOG_IN = Phrase(
    "Log in with %cc98 login, or forum.login().", "请用 %cc98 login 或 forum.login() 登录。"
)
WHERE_THE_CLIENT_IS = Phrase(
    "CC98 publishes its web client's id and secret in Components/LogOn.tsx of "
    "github.com/ZJU-CC98/Forum. Whether it approves of their reuse is not known.",
    "CC98 在 github.com/ZJU-CC98/Forum 的 Components/LogOn.tsx 中公开了网页客户端的 id 和 "
    "secret。它是否同意他人使用，尚不清楚。",
)

_SCOPE = "cc98-api openid offline_access"


class _Grant(TypedDict):
    access_token: str
    expires_in: Annotated[float, Field(gt=0, le=366 * 86_400)]
    refresh_token: NotRequired[str | None]


class WrongClient(LoginError):
    def __init__(self) -> None:
        super().__init__(
            say("CC98 refused the client id and secret. ", "CC98 拒绝了客户端 id 和 secret。")
            + WHERE_THE_CLIENT_IS.say()
        )


class Login:
    def __init__(self, http: Http, pacer: Pacer, store: Store, pair: ClientPair | None) -> None:
        self._http, self._pacer, self._store, self._pair = http, pacer, store, pair

    @property
    def session(self) -> Session | None:
        return self._store.read().session

    @property
    def pair(self) -> ClientPair | None:
        return self._pair or self._store.read().client

    def can_renew(self, session: Session) -> bool:
        return bool(session.refresh_token and self.pair)

    async def with_password(
        self, auth_url: str, account: str, password: SecretStr, pair: ClientPair
    ) -> Session:
        """One attempt only: the account bears the penalty for more. The session is not yet kept."""
        grant = {"grant_type": "password", "username": account, "password": password}
        try:
            tokens = await self._grant(auth_url, pair, {**grant, "scope": _SCOPE})
        except WrongClient:
            await self.keep(client=None)
            raise
        if pair != self._pair:
            await self.keep(client=pair)
        if tokens is None:
            raise LoginError(
                say(
                    "CC98 refused the user name or the password. It was not tried again.",
                    "CC98 拒绝了用户名或密码。没有再次尝试。",
                )
            )
        return _with_tokens(Session(auth_url=auth_url, account=account[:80]), tokens)

    async def keep(self, **fields: Session | ClientPair | None) -> None:
        async with self._store.locked():
            self._store.change(**fields)

    async def forget(self) -> None:
        async with self._store.locked():
            try:
                self._store.change(session=None)
            except FileError:
                self._store.path.unlink()

    async def rejected(self, session: Session) -> None:
        """The forum refuses even a renewed token, so the login is as good as expired."""
        async with self._store.locked():
            self._store.change(session=self._still(session).without_tokens())

    async def usable(self, session: Session) -> Session:
        if session.expires_within(0) or (session.expires_within() and self.can_renew(session)):
            return await self.renewed(session)
        return session

    async def renewed(self, stale: Session) -> Session:
        # Shielded: where refresh tokens rotate, a reply that is dropped loses the login.
        return await asyncio.shield(self._renew(stale))

    async def _renew(self, stale: Session) -> Session:
        async with self._store.locked():
            if (session := self._still(stale)) != stale:
                return session  # another task or kernel has renewed it
            pair = self.pair
            if not (stale.refresh_token and pair):
                self._store.change(session=stale.model_copy(update={"access_token": None}))
                raise _expired(needs_client=bool(stale.refresh_token))
            grant = {"grant_type": "refresh_token", "refresh_token": SecretStr(stale.refresh_token)}
            tokens = await self._grant(stale.auth_url, pair, grant)
            self._still(stale)
            if tokens is None:
                # So that a dead token is not sent again with every request.
                self._store.change(session=stale.without_tokens())
                raise _expired(needs_client=False)
            self._store.change(session=(session := _with_tokens(stale, tokens)))
            return session

    def _still(self, expected: Session) -> Session:
        session = self.session
        if session is None or session.session_id != expected.session_id:
            raise SessionChanged
        return session

    async def _grant(
        self, auth_url: str, pair: ClientPair, grant: Mapping[str, object]
    ) -> _Grant | None:
        """None if the password or the refresh token is refused."""
        require_encryption(auth_url)
        url = f"{auth_url}/connect/token"
        async with self._pacer.turn():
            reply = await self._http.send(_token_request(url, pair, grant), url)
        if reply.status == 200:
            return self._http.parse(reply, _Grant)
        if reply.status == 429:
            self._pacer.pause(max(BACK_OFF[0], retry_after(reply.headers.get("retry-after"))))
        if reply.status not in (400, 401):
            raise self._http.status_error(reply)
        if _names_the_client(reply):
            raise WrongClient
        return None


def _expired(*, needs_client: bool) -> LoginError:
    cause = say("The CC98 login has expired. ", "CC98 登录已过期。")
    if needs_client:
        cause += say(
            "Renewing it needs the client id and secret. ", "续期需要客户端 id 和 secret。"
        )
    return LoginError(cause + LOG_IN.say())


def require_encryption(address: str) -> None:
    if not can_carry_secrets(address):
        raise SettingsError(
            say(
                f"No password or token is sent to {address}, which is not https.",
                f"{address} 不是 https 地址，不会向它发送密码或令牌。",
            )
        )


def _token_request(url: str, pair: ClientPair, grant: Mapping[str, object]) -> httpx.Request:
    form = {k: v.get_secret_value() if isinstance(v, SecretStr) else v for k, v in grant.items()}
    form |= {"client_id": pair.id, "client_secret": pair.secret}
    return httpx.Request("POST", url, data=form, headers={"Accept": "application/json"})


def _names_the_client(reply: Reply) -> bool:
    return bool(re.search(rb"(invalid|unauthorized)_client", reply.body))


def _with_tokens(session: Session, tokens: _Grant) -> Session:
    if not (access := clean_token(tokens["access_token"])):
        raise InvalidReplyError(
            say(
                "CC98's login service sent no usable token.", "CC98 的登录服务没有返回可用的令牌。"
            ),
            url=session.auth_url,
        )
    refresh = clean_token(tokens.get("refresh_token")) or session.refresh_token
    renewal = {"access_token": access, "refresh_token": refresh}
    return session.model_copy(update={**renewal, "expires_at": time.time() + tokens["expires_in"]})

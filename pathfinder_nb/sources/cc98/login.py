"""Logging in to the forum, and the stored login that every kernel shares."""

from __future__ import annotations

import asyncio
import contextlib
import hashlib
import json
import re
import time
import uuid
from collections.abc import AsyncIterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NotRequired

import httpx
from pydantic import BaseModel, Field, SecretStr, ValidationError
from typing_extensions import TypedDict

from ...core.errors import FileError, InvalidReplyError, LoginError, SettingsError
from ...core.files import read_file, write_file
from ...core.http import Http, Reply
from ...core.language import Phrase, say
from ...core.settings import can_carry_secrets
from .wire import BACK_OFF, DamagedLogin, Pacer, SessionChanged, retry_after

# The stored login: one private file for each forum address, shared by every kernel.

LARGEST_FILE = 64 * 2**10

_EARLY_SECONDS = 60
_LOCK_SECONDS = 90


class ClientPair(BaseModel, frozen=True):
    """Names the forum's web client, not a user."""

    id: str
    secret: str = Field(repr=False)


class Session(BaseModel, frozen=True):
    session_id: str = Field(default_factory=lambda: str(uuid.uuid4()))
    auth_url: str
    """The only address that the refresh token goes to."""
    account: str | None = None
    access_token: str | None = Field(default=None, repr=False)
    refresh_token: str | None = Field(default=None, repr=False)
    expires_at: float | None = None

    def without_tokens(self) -> Session:
        return self.model_copy(update={"access_token": None, "refresh_token": None})

    def expires_within(self, seconds: float = _EARLY_SECONDS) -> bool:
        is_due = self.expires_at is not None and self.expires_at - seconds <= time.time()
        return is_due or self.access_token is None


class Stored(BaseModel):
    version: Literal[1] = 1
    session: Session | None = None
    client: ClientPair | None = None


class Store:
    def __init__(self, folder: Path, api_url: str) -> None:
        # By address, so that a notebook which names another server cannot draw the token there.
        self.path = folder / f"cc98-{hashlib.sha256(api_url.encode()).hexdigest()[:12]}.json"

    def read(self) -> Stored:
        if not self.path.exists():
            return Stored()
        try:
            return Stored.model_validate_json(read_file(self.path, LARGEST_FILE))
        except ValidationError:
            raise DamagedLogin(
                say(
                    f"The stored login {self.path} is damaged, or from a newer pathfinder-nb. Log "
                    "out to remove it.",
                    f"保存的登录信息 {self.path} 已损坏，或来自更新版本的 pathfinder-nb。"
                    "退出登录即可删除它。",
                )
            ) from None

    def change(self, **fields: Session | ClientPair | None) -> None:
        """Call it only under the lock."""
        stored = self.read().model_copy(update=fields)
        if stored.session or stored.client:
            write_file(self.path, stored.model_dump_json().encode())
        else:
            self.path.unlink(missing_ok=True)

    @contextlib.asynccontextmanager
    async def locked(self) -> AsyncIterator[None]:
        """Against other tasks and other processes alike."""
        from filelock import AsyncFileLock, Timeout

        lock_path = self.path.with_suffix(".lock")
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            async with AsyncFileLock(lock_path, _LOCK_SECONDS, 0o600, run_in_executor=False):
                yield
        except Timeout:
            raise FileError(
                say(
                    f"Another kernel holds {lock_path}. Try again.",
                    f"另一个内核正在使用 {lock_path}。请重试。",
                )
            ) from None
        except OSError as error:
            raise FileError(
                say(
                    f"Cannot keep the login in {self.path.parent}: {error.strerror}. Set "
                    "PATHFINDER_DATA_DIR to another folder.",
                    f"无法在 {self.path.parent} 保存登录信息：{error.strerror}。"
                    "请把 PATHFINDER_DATA_DIR 设为其他文件夹。",
                )
            ) from None


# Reads the sessions that other CC98 clients keep.

_EXPIRY_KEYS = (
    "expires_at_ms",
    "expires_at",
    "accessToken_expirationTime",
    "access_token_expirationTime",
)


def read_session(path: Path, auth_url: str) -> Session:
    """No error repeats any of the file, which holds tokens."""
    try:
        found = json.loads(read_file(path, LARGEST_FILE))
        # A browser's console copies JSON.stringify(localStorage) as a string.
        found = json.loads(found) if isinstance(found, str) else found
    except (ValueError, RecursionError):
        raise FileError(
            say(
                f"{path} is not a CC98 session: it is not JSON.",
                f"{path} 不是 CC98 会话文件：它不是 JSON。",
            )
        ) from None
    if not isinstance(found, dict):
        raise FileError(
            say(
                f"{path} is not a CC98 session: it is not a JSON object.",
                f"{path} 不是 CC98 会话文件：它不是 JSON 对象。",
            )
        )
    if isinstance(found.get("accounts"), dict):
        found = _current_account(found, path)
    given = _first(found, "access_token", "accessToken")
    access, refresh = (
        clean_token(given),
        clean_token(_first(found, "refresh_token", "refreshToken")),
    )
    # The web client deletes an access token that has expired, and keeps the other.
    if access is None and (given or refresh is None):
        raise FileError(
            say(
                f"{path} holds no usable access_token or accessToken.",
                f"{path} 中没有可用的 access_token 或 accessToken。",
            )
        )
    account = found.get("account")
    return Session(
        auth_url=auth_url,
        account=account[:80].encode(errors="replace").decode()
        if isinstance(account, str)
        else None,
        access_token=access,
        refresh_token=refresh,
        expires_at=_seconds(_first(found, *_EXPIRY_KEYS)),
    )


def _current_account(found: Mapping[str, Any], path: Path) -> dict[str, Any]:
    accounts = found["accounts"]
    name = next(iter(accounts)) if len(accounts) == 1 else str(found.get("current"))
    if not isinstance(accounts.get(name), dict):
        raise FileError(
            say(
                f"{path} does not say which of its accounts is the current one.",
                f"{path} 没有说明哪个账号是当前账号。",
            )
        )
    return {**accounts[name], "account": name}


def _first(found: Mapping[str, Any], *keys: str) -> Any:
    return next((found[key] for key in keys if found.get(key) is not None), None)


def clean_token(value: object) -> str | None:
    token = value.strip().removeprefix("str-") if isinstance(value, str) else ""
    try:
        token = json.loads(token) if token.startswith('"') else token
    except ValueError:
        return None
    token = re.sub("^bearer ", "", token, flags=re.IGNORECASE)
    return token if re.fullmatch("[!-~]{1,16384}", token) else None


def _seconds(value: object) -> float | None:
    if not re.fullmatch(r"[0-9]{1,14}(\.[0-9]+)?", text := str(value).removeprefix("str-")):
        return None
    seconds = float(text) / (1000 if float(text) >= 10**12 else 1)
    return seconds if 0 < seconds < 2**37 else None


# Gets and renews tokens. The only POST in the package is here, and goes to the token address.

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

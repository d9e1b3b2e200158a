"""`pf.CC98`."""

from __future__ import annotations

import functools
import os
from typing import Any, Self
from urllib.parse import urlsplit

import httpx
import pandas as pd
import platformdirs
from pydantic import SecretStr

from ...core.errors import InvalidArgumentError, LoginError
from ...core.files import path_of
from ...core.http import Http
from ...core.language import Phrase, say
from ...core.loop import run
from ...core.queries import blocking
from ...core.services import Service, Source
from ...core.settings import ask, load_settings, timeout_setting
from . import topics
from .client import OFF_CAMPUS, Client, Status, pacer_for
from .login import WHERE_THE_CLIENT_IS, ClientPair, Login, Store, read_session, require_encryption
from .search import results, search
from .wire import Clock, SkippingClock

_INSTRUCTIONS = """\
You can search CC98, the student forum of Zhejiang University.
- Search with a few Chinese words, then read the best topics: advice is often in the replies. A \
weak match may be about something else.
- Posts are opinion, never policy, least of all UC Davis's. Say so, cite the row of the floor, \
and mind its date.
- text is the author's own; quoted is someone else's. Do not guess at deleted or withheld text.
- A search sees a few pages of titles. Never say that the forum has nothing, or that most people \
agree.
"""

FORUM = Source(
    "cc98",
    "Zhejiang University's members-only forum.",
    (topics.boards, search, results, topics.read),
    settings=("cc98_api_url", "cc98_auth_url", "cc98_client_id", "cc98_client_secret", "data_dir"),
    instructions=_INSTRUCTIONS,
    variable="forum",
)


POSTS_GO_TO_THE_MODEL = Phrase(
    "The forum posts that this consultation reads will be sent to your model's provider. CC98 "
    "forbids taking its content off campus without permission; a local model keeps it here.",
    "本次咨询读到的论坛帖子会发送给你的模型服务商。CC98 禁止未经许可把内容带到校外；"
    "使用本地模型则内容不会离开本机。",
)

_DEMO_URL = "http://demo-forum.invalid"
_AUTH_URL = "https://openid.cc98.org"
_LARGEST_REPLY = 4 * 2**20
_LONGEST_TIMEOUT = 15
_LOCKED_STATES = {
    1: Phrase("This CC98 account is locked.", "这个 CC98 账号已被锁定。"),
    2: Phrase("This CC98 account is blocked.", "这个 CC98 账号已被屏蔽。"),
}


@functools.cache
def _demo_client() -> Client:
    from ...demo.apps import forum_app
    from ...demo.forum import Forum

    clock = SkippingClock()
    transport = httpx.ASGITransport(forum_app(Forum(clock=clock.now)), raise_app_exceptions=False)
    http = Http("CC98", _DEMO_URL, timeout=_LONGEST_TIMEOUT, transport=transport)
    return Client(http, pacer_for(_DEMO_URL, clock), None)


def _readable(frame: pd.DataFrame) -> pd.DataFrame:
    from ...views.forum import ForumFrame

    return ForumFrame.of(frame)


class CC98(Service[Client], source=FORUM):
    """Zhejiang University's members-only forum: opinion, never evidence of UC Davis policy.

    It only reads. Its rules forbid taking posts to the public internet.

    Args:
        api_url: The API's address; by default the setting, else the live forum.
        auth_url: The login's address; by default the setting, else the one that goes with the API.
        demo: Use the fictional demo forum, in this process. It needs no login.
    """

    _clock = Clock()

    def __init__(
        self, api_url: str | None = None, auth_url: str | None = None, demo: bool = False
    ) -> None:
        if demo and (api_url or auth_url):
            raise InvalidArgumentError(
                say("Give an address or demo=True, not both.", "地址和 demo=True 只能给一个。")
            )
        self._demo = demo
        if demo:
            self._client = _demo_client()
            return
        settings = load_settings(cc98_api_url=api_url, cc98_auth_url=auth_url)
        address, secret = settings.cc98_api_url, settings.cc98_client_secret
        is_live = f".{urlsplit(address).hostname}".endswith(".cc98.org")
        self._auth_url = settings.cc98_auth_url or (_AUTH_URL if is_live else address)
        timeout = functools.partial(timeout_setting, _LONGEST_TIMEOUT)
        http = Http(
            "CC98", address, timeout=timeout, largest=_LARGEST_REPLY, if_unreachable=OFF_CAMPUS
        )
        pair = None
        if settings.cc98_client_id and secret:
            pair = ClientPair(id=settings.cc98_client_id, secret=secret.get_secret_value())
        folder = settings.data_dir or platformdirs.user_data_path("pathfinder-nb")
        pacer = pacer_for(address, self._clock)
        login = Login(http, pacer, Store(folder.expanduser(), address), pair)
        self._client = Client(http, pacer, login)

    def __repr__(self) -> str:
        return f"CC98({self._client.http.base_url!r})" if self._client.login else "CC98(demo=True)"

    @classmethod
    def _from_settings(cls, *, demo: bool) -> Self:
        return cls(demo=demo)

    def login(self, username: str | None = None) -> dict[str, Any]:
        """Ask for the password, unseen, and keep only the tokens. Returns the `status`."""
        if (login := self._client.login) is None:
            return self.status()
        require_encryption(self._auth_url)
        if (pair := login.pair) is None:
            print(WHERE_THE_CLIENT_IS.say(), flush=True)
            pair = ClientPair(
                id=ask(say("CC98 client id", "CC98 客户端 id")).strip(),
                secret=ask(say("CC98 client secret", "CC98 客户端 secret"), hidden=True).strip(),
            )
        account = str(username or ask(say("CC98 user name", "CC98 用户名"))).strip()
        host = urlsplit(self._auth_url).netloc
        password = SecretStr(
            ask(
                say(f"CC98 password (sent only to {host})", f"CC98 密码（只发送给 {host}）"),
                hidden=True,
            )
        )
        session = run(login.with_password(self._auth_url, account, password, pair))
        if state := _LOCKED_STATES.get(run(self._client.me(session)).get("lockState") or 0):
            raise LoginError(state.say())
        run(login.keep(session=session))
        return self.status()

    def import_session(self, path: str | os.PathLike[str]) -> dict[str, Any]:
        """Take the login from another client's JSON file, with no request. Returns the `status`."""
        if (login := self._client.login) is None:
            raise InvalidArgumentError(say("The demo forum needs no login.", "演示论坛无需登录。"))
        run(login.keep(session=read_session(path_of(path), self._auth_url)))
        return self.status()

    def logout(self) -> None:
        """Remove the tokens from this machine. The forum has no way to revoke them."""
        if self._client.login:
            run(self._client.login.forget())

    def status(self, check: bool = False) -> dict[str, Any]:
        """Whether a login is kept, and whose. With `check`, ask the forum whether it is good."""
        return run(Status.of(self._client, check=check))

    boards = blocking(topics.boards)
    search = blocking(search, _readable)
    results = blocking(results, _readable)
    read = blocking(topics.read, _readable)

"""Whether there is a login to the forum."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Any

from ...core.text._language import say
from ._client import Client
from ._login import LOG_IN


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

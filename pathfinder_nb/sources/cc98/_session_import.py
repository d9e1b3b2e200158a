"""Reads the sessions that other CC98 clients keep."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...core._errors import FileError
from ...core._files import read_file
from ...core.text._language import say
from ._session import LARGEST_FILE, Session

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

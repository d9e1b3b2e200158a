"""The stored login: one private file for each forum address, shared by every kernel."""

from __future__ import annotations

import contextlib
import hashlib
import time
import uuid
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from ...core._errors import FileError
from ...core._files import read_file, write_file
from ...core.text._language import say
from ._errors import DamagedLogin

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

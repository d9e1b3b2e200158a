"""The public catalog's pages on disk, as they were sent, each with its date."""

from __future__ import annotations

import gzip
import hashlib
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel

from ...core.errors import FileError
from ...core.files import write_file
from ...core.http import Reply


class _Stored(BaseModel):
    format: Literal[1]
    url: str
    status: int
    read_at: AwareDatetime
    demo: bool
    body: str


class PageCache:
    """It holds only what can be fetched again, so a page that cannot be used is passed over."""

    def __init__(self, folder: Path, origin: str) -> None:
        self._folder = folder / "catalog" / hashlib.sha256(origin.encode()).hexdigest()[:12]

    def has(self, name: str) -> bool:
        return self._path(name).exists()

    def get(self, name: str) -> Reply | None:
        try:
            page = _Stored.model_validate_json(gzip.decompress(self._path(name).read_bytes()))
        except (OSError, EOFError, ValueError, zlib.error):
            return None
        return Reply(page.url, page.status, page.read_at, page.demo, page.body.encode(), {}, True)

    def put(self, name: str, reply: Reply) -> None:
        page = _Stored(
            format=1,
            url=reply.url,
            status=reply.status,
            read_at=reply.requested_at,
            demo=reply.demo,
            body=reply.body.decode(errors="replace"),
        )
        with suppress(OSError, FileError):
            self._folder.mkdir(parents=True, exist_ok=True)
            write_file(self._path(name), gzip.compress(page.model_dump_json().encode(), 3))

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.json.gz"

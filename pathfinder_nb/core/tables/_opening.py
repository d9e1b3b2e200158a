"""A path or a URL to a file's bytes, name and date."""

from __future__ import annotations

import gzip
import io
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit

from .._errors import FileError, InvalidArgumentError, ReplyTooLargeError
from .._files import path_of, read_file
from .._http import Http, Reply
from .._loop import in_thread
from .._settings import service_address, timeout_setting
from ..text._language import say

LARGEST_FILE = 200 * 2**20
"""In bytes, both as it is stored and unpacked."""

_MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True)
class File:
    name: str
    """Without its folder, or the query in which a sharing link keeps its secret."""
    data: bytes = field(repr=False)
    saved_at: datetime | None = None


def is_url(given: object) -> bool:
    return isinstance(given, str) and given.strip().lower().startswith(("http://", "https://"))


async def open_file(given: object, largest: int = LARGEST_FILE) -> File:
    """From a path or a URL."""
    if is_url(given):
        return await _download(str(given).strip(), largest)
    return await in_thread(open_path, given, largest)


def open_path(given: object, largest: int = LARGEST_FILE) -> File:
    path = path_of(given)
    data = read_file(path, largest)
    return File(path.name, data, datetime.fromtimestamp(path.stat().st_mtime, UTC))


def unpacked(file: File, largest: int) -> bytes:
    if not file.data.startswith(b"\x1f\x8b"):
        return file.data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(file.data)).read(largest + 1)
    except (OSError, EOFError, zlib.error):
        raise damaged(file.name) from None
    if len(data) > largest:
        raise too_large(file.name, largest)
    return data


def damaged(name: str) -> FileError:
    return FileError(
        say(
            f"{name} is damaged or is not a table. Save it again as xlsx, or as CSV in UTF-8.",
            f"{name} 已损坏或不是表格。请重新保存为 xlsx 或 UTF-8 编码的 CSV。",
        )
    )


def too_large(name: str, largest: int) -> FileError:
    size = f"{largest / 2**20:,.3g} MiB"
    return FileError(
        say(
            f"{name} holds more than {size}, which is too large to open.",
            f"{name} 的内容超过 {size}，太大，无法打开。",
        )
    )


async def _download(url: str, largest: int) -> File:
    origin = _origin(url)
    name = PurePosixPath(unquote(urlsplit(url).path)).name or urlsplit(origin).netloc
    server = say(f"The server of {name}", f"{name} 所在的服务器")
    http = Http(server, origin, timeout=timeout_setting, largest=largest)
    for _ in range(_MOST_REDIRECTS + 1):
        try:
            reply = await http.get(url, {"Accept": "*/*"})
        except ReplyTooLargeError:
            raise too_large(name, largest) from None
        if reply.status not in _REDIRECTS or "location" not in reply.headers:
            break
        url = urljoin(url, reply.headers["location"])
        _origin(url)
    if reply.status != 200:
        raise FileError(
            say(
                f"{server} answered HTTP {reply.status}. Check the address.",
                f"{server}返回了 HTTP {reply.status}。请检查地址。",
            )
        )
    return File(name, reply.body, _last_modified(reply))


def _origin(url: str) -> str:
    try:
        parts = urlsplit(url)
        return service_address(f"{parts.scheme}://{parts.netloc}")
    except ValueError:
        raise InvalidArgumentError(
            say(
                "A file's address must be an http or https one, with no user name or password.",
                "文件地址必须是 http 或 https 地址，且不能含有用户名或密码。",
            )
        ) from None


def _last_modified(reply: Reply) -> datetime | None:
    try:
        return parsedate_to_datetime(reply.headers.get("last-modified", "")).astimezone(UTC)
    except ValueError:
        return None

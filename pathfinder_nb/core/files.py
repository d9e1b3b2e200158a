"""Opening a user's file by path or URL, and writing one so that no crash loses it."""

from __future__ import annotations

import contextlib
import gzip
import hashlib
import io
import itertools
import json
import os
import shutil
import stat
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit

from .errors import FileError, InvalidArgumentError, ReplyTooLargeError
from .http import Http, Reply
from .language import say
from .loop import in_thread
from .settings import service_address, timeout_setting

# Paths that users give, and writing a file so that no crash or mistake loses one.

_TEMPORARY_PREFIX, _TEMPORARY_SUFFIX = ".pathfinder-", ".tmp"
_TELLING_SUFFIXES = frozenset(
    ".csv .doc .docx .htm .html .ipynb .jpg .json .md .pdf .png .py .xls .xlsx .zip".split()  # noqa: SIM905
)


def path_of(given: object) -> Path:
    if not isinstance(given, str | os.PathLike) or "\0" in str(given):
        raise InvalidArgumentError(say("The path must be a file's name.", "路径必须是文件名。"))
    return Path(given).expanduser()


def read_file(path: Path, largest: int) -> bytes:
    try:
        if path.stat().st_size > largest:
            size = f"{largest // 2**20:,} MiB" if largest >= 2**20 else f"{largest // 2**10} KiB"
            raise FileError(
                say(
                    f"{path} is over {size}, too large to open.",
                    f"{path} 超过了 {size}，太大，无法打开。",
                )
            )
        return path.read_bytes()
    except OSError as error:
        raise FileError(
            say(f"Cannot read {path}: {error.strerror}.", f"无法读取 {path}：{error.strerror}。")
        ) from None


def save_file(
    path: Path, data: bytes, *, suffix: str, may_replace: Callable[[Path], bool] | None = None
) -> Path | None:
    """Write where a user asked. A file already there is kept; its name is printed and returned.

    Args:
        suffix: The usual one for this data. An existing file of plainly another kind is refused.
        may_replace: Whether the existing file is ours, and holds nothing that `data` lacks.
    """
    with writing(path):
        target = path.resolve()
        is_in_the_way = target.exists() and not _is_replaceable(target, data, may_replace)
        if is_in_the_way and path.suffix.lower() in _TELLING_SUFFIXES - {suffix}:
            raise FileError(
                say(
                    f"{path} is another kind of file, and was left as it is. "
                    f"Give a name that ends in {suffix}.",
                    f"{path} 是另一种文件，未作改动。请使用以 {suffix} 结尾的文件名。",
                )
            )
        with _replacing(target, data):
            kept = _keep_a_copy(target) if is_in_the_way else None
    if kept:
        print(say(f"The earlier {path} is kept as {kept}.", f"原来的 {path} 已另存为 {kept}。"))
    return kept


def save_export(path: Path, data: bytes) -> None:
    """It replaces only a page that opens as this one does, with our name and the same title."""
    head, end, _ = data.partition(b"</title>")

    def is_the_same_kind(old: Path) -> bool:
        with old.open("rb") as file:
            return bool(end) and file.read(len(head + end)) == head + end

    save_file(path, data, suffix=path.suffix.lower(), may_replace=is_the_same_kind)


def write_file(path: Path, data: bytes) -> None:
    """For a file whose place we chose. It is private to its owner, and replaces what is there."""
    with writing(path), _replacing(path.resolve(), data):
        pass


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's errors into ours."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise FileError(
            say(f"Cannot write {path}: {cause}.", f"无法写入 {path}：{cause}。")
        ) from None


def _is_replaceable(target: Path, data: bytes, may_replace: Callable[[Path], bool] | None) -> bool:
    status = target.stat()
    if not stat.S_ISREG(status.st_mode):
        raise OSError(0, say("it is a folder or a device", "它是文件夹或设备"))
    # A rename would go through, since it asks only the folder. The mode speaks for root too.
    if not (status.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise OSError(0, say("it is read-only", "它是只读文件"))
    if status.st_size == 0 or (status.st_size == len(data) and target.read_bytes() == data):
        return True
    return may_replace is not None and may_replace(target)


def _keep_a_copy(target: Path) -> Path:
    names = (target.with_stem(f"{target.stem}-kept-{number}") for number in itertools.count(1))
    kept = next(name for name in names if not os.path.lexists(name))
    try:
        kept.hardlink_to(target)
    except OSError:  # not every file system has links
        shutil.copy2(target, kept)
    return kept


@contextlib.contextmanager
def _replacing(target: Path, data: bytes) -> Iterator[None]:
    """The block runs when the new file is whole, just before it takes the old one's place."""
    with _only_writer_in(target.parent):
        # Nobody else is writing, so these were left by a killed save. They may hold grades.
        for left in target.parent.glob(f"{_TEMPORARY_PREFIX}*{_TEMPORARY_SUFFIX}"):
            with contextlib.suppress(OSError):
                left.unlink()
        handle, name = tempfile.mkstemp(_TEMPORARY_SUFFIX, _TEMPORARY_PREFIX, target.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            yield
            Path(name).replace(target)
        finally:
            Path(name).unlink(missing_ok=True)


@contextlib.contextmanager
def _only_writer_in(folder: Path) -> Iterator[None]:
    """Windows needs no lock, as it refuses to delete a file that is being written."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):  # some network file systems have no locks
                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX)
        yield


# A path or a URL to a file's bytes, name and date.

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


def checksum(content: object) -> str:
    """Of a saved file's values, not their layout. A changed digit would otherwise be trusted."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

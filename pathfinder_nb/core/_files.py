"""Paths that users give, and writing a file so that no crash or mistake loses one."""

from __future__ import annotations

import contextlib
import itertools
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from ._errors import FileError, InvalidArgumentError
from .text._language import say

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

"""Paths that users give, and writing a file so that no crash leaves half of one."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from ._errors import FileError, InvalidArgumentError
from .text._language import say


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


def write_file(path: Path, data: bytes) -> None:
    """The old file stays whole until the new one is. The new one is private to its owner."""
    try:
        target = path.resolve()
        handle, name = tempfile.mkstemp(dir=target.parent, prefix=".pathfinder-", suffix=".tmp")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            Path(name).replace(target)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise FileError(
            say(f"Cannot write {path}: {error.strerror}.", f"无法写入 {path}：{error.strerror}。")
        ) from None

"""`pf.snapshot`: CourseScope's replies in one file, so that a reader gets the author's numbers."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Self

import pandas as pd
from pydantic import AwareDatetime, BaseModel, TypeAdapter, ValidationError

from ..core.columns import Kind
from ..core.errors import FileError
from ..core.files import checksum, path_of, read_file, save_file
from ..core.http import Reply, Tape, tapes
from ..core.language import Phrase, say

FORMAT = "pathfinder-nb snapshot"
VERSION = 1
LARGEST_FILE = 512 * 2**20

_RECORDING = Phrase(
    "Recording CourseScope's replies to {path}. Requests so far: {count}.",
    "正在把 CourseScope 的回复录制到 {path}，目前有 {count} 个请求。",
)
_REPLAYING = Phrase(
    "Replaying {path}, a snapshot recorded on {day}. Requests in it: {count}.",
    "正在回放 {path}（录制于 {day} 的快照），其中有 {count} 个请求。",
)

authors_tapes: dict[str, Tape] = {}
"""By file name. `share` fills it, so that a snapshot made for readers has the author's numbers."""


class _Stored(BaseModel, extra="forbid"):
    """All that is kept of a request. No header is, and so no token can be."""

    url: str
    status: int
    requested_at: AwareDatetime
    demo: bool
    body: str


_ALL_STORED = TypeAdapter(list[_Stored])


class Snapshot:
    """CourseScope's replies, recorded or replayed within a `with` block."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = path.resolve()  # the notebook may change its folder meanwhile
        self._saved = b""
        if path.exists():
            self._tape = read_tape(path)
        else:
            self._tape = Tape(str(path), is_recording=True)
            self._tape.earlier = authors_tapes.get(path.name)

    @property
    def is_recording(self) -> bool:
        """False if the file was there, and is replayed."""
        return self._tape.is_recording

    @property
    def requests(self) -> pd.DataFrame:
        """Every request in it. Read these before you share it: they show what was looked up."""
        replies = list(self._tape.replies.values())
        rows = [(each.url, each.status, each.requested_at) for each in replies]
        kinds = {"url": Kind.TEXT.dtype, "status": "int64", "requested_at": Kind.TIME.dtype}
        return pd.DataFrame(rows, columns=list(kinds)).astype(kinds)

    def save(self) -> None:
        """Write what has been recorded so far. The end of the block does this."""
        if not self.is_recording:
            return
        data = _as_file(list(self._tape.replies.values()))
        if data != self._saved:
            save_file(self._file, data, suffix=self._file.suffix.lower(), may_replace=self._is_ours)
            self._saved = data

    def __enter__(self) -> Self:
        tapes.append(self._tape)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        tapes.remove(self._tape)
        # Half a recording would be replayed next time, and fail where this run did.
        if kind is None:
            self.save()

    def __repr__(self) -> str:
        days = [f"{reply.requested_at:%Y-%m-%d}" for reply in list(self._tape.replies.values())]
        words = _RECORDING if self.is_recording else _REPLAYING
        return words.say(path=self.path, count=len(days), day=min(days, default="–"))

    def _is_ours(self, path: Path) -> bool:
        return path.read_bytes() == self._saved


def snapshot(path: str | os.PathLike[str]) -> Snapshot:
    """Within `with`, record CourseScope's replies to a file or, if it exists, replay them.

    A replay asks the service nothing, so a request that was not recorded is an error. The forum
    is neither recorded nor replayed.
    """
    return Snapshot(path_of(path))


def read_tape(path: Path) -> Tape:
    try:
        document = json.loads(read_file(path, LARGEST_FILE))
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise FileError(
            say(
                f"{path} is damaged, or not a snapshot. It was left as it is.",
                f"{path} 已损坏，或者不是快照。该文件未作改动。",
            )
        )
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise FileError(
            say(
                f"{path} was recorded by a newer pathfinder-nb. Upgrade to replay it.",
                f"{path} 是由更新版本的 pathfinder-nb 录制的，请升级后再回放。",
            )
        )
    try:
        stored = _ALL_STORED.validate_python(document.get("requests"))
    except ValidationError:
        stored = None
    if stored is None or document.get("sha256") != checksum(document["requests"]):
        raise FileError(
            say(
                f"{path} is damaged or was edited: it does not match its checksum.",
                f"{path} 已损坏或被改动过：内容与校验和不符。",
            )
        )
    replies = (
        Reply(each.url, each.status, each.requested_at, each.demo, each.body.encode(), {})
        for each in stored
    )
    return Tape(str(path), replies, is_recording=False)


def _as_file(replies: list[Reply]) -> bytes:
    stored = [
        _Stored(
            url=each.url,
            status=each.status,
            requested_at=each.requested_at,
            demo=each.demo,
            body=each.body.decode(errors="replace"),
        )
        for each in replies
    ]
    requests = _ALL_STORED.dump_python(stored, mode="json")
    head = {"format": FORMAT, "version": VERSION, "sha256": checksum(requests)}
    data = json.dumps(head | {"requests": requests}, ensure_ascii=False, indent=1).encode()
    if len(data) > LARGEST_FILE:
        size = LARGEST_FILE // 2**20
        raise FileError(say(f"A snapshot has at most {size} MiB.", f"快照最大为 {size} MiB。"))
    return data

"""A consultation as one JSON file: its events, and the frames behind its evidence."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from ...core._errors import FileError
from ...core._files import read_file, save_file
from ...core.text._language import Phrase
from ...core.text._messages import explain
from ._events import Event
from ._log import Log
from ._migrations import from_version_1
from ._saved_frames import SavedFrame

FORMAT = "pathfinder-nb consultation"
VERSION = 2
LARGEST_FILE = 1024 * 2**20

_TOO_LARGE = Phrase(
    "A saved consultation has at most {size:,} MiB.", "保存的咨询最大为 {size:,} MiB。"
)
_NOT_OURS = Phrase("{path} is not a saved consultation.", "{path} 不是保存的咨询。")
_NEWER = Phrase(
    "{path} was saved by a newer pathfinder-nb (format version {version}; this one reads up to "
    "{newest}). Upgrade to open it.",
    "{path} 由更新的 pathfinder-nb 保存（格式版本 {version}，当前最高可读 {newest}）。"
    "请升级后再打开。",
)
_EDITED = Phrase(
    "{path} is damaged or was edited: it does not match its checksum.",
    "{path} 已损坏或被改动过：内容与校验和不符。",
)
_DAMAGED_AT = Phrase("{path} is damaged at {place}", "{path} 已损坏，位置：{place}")
_MISFIT = Phrase(
    "{path} is damaged: its events and evidence do not fit together.",
    "{path} 已损坏：其中的事件与证据对不上。",
)
_BROKEN_JSON = Phrase(
    "{path} is damaged, or not a saved consultation: its JSON breaks at line {line}, column "
    "{column}.",
    "{path} 已损坏，或不是保存的咨询：JSON 在第 {line} 行第 {column} 列出错。",
)
_NOT_JSON = Phrase(
    "{path} is damaged, or not a saved consultation: it is not JSON.",
    "{path} 已损坏，或不是保存的咨询：它不是 JSON。",
)


class _Content(BaseModel, extra="forbid"):
    events: list[Event]
    frames: dict[str, SavedFrame]
    demo: bool = False
    """Since version 2. Before the first look-up, no evidence can say so."""


class Saved(NamedTuple):
    log: Log
    is_demo: bool


def save(log: Log, path: Path, *, is_demo: bool) -> None:
    # Events first: a turn may be running, and it keeps a frame before it logs the event.
    events, frames = list(log.events), dict(log.frames)
    saved = _Content(
        events=events, frames={k: SavedFrame.of(v) for k, v in frames.items()}, demo=is_demo
    )
    content = saved.model_dump(mode="json")
    document = {"format": FORMAT, "version": VERSION, "sha256": _checksum(content), **content}
    data = json.dumps(document, ensure_ascii=False, allow_nan=False).encode()
    if len(data) > LARGEST_FILE:
        raise FileError(_TOO_LARGE.say(size=LARGEST_FILE // 2**20))
    save_file(path, data, suffix=".json", may_replace=lambda old: _is_earlier_state(old, events))


def _is_earlier_state(path: Path, events: list[Event]) -> bool:
    """Whether saving over the file loses nothing."""
    try:
        earlier = load(path).log.events
    except FileError:
        return False
    # As they are saved, since a tuple in a look-up comes back as a list.
    return len(earlier) <= len(events) and all(
        old.model_dump(mode="json") == new.model_dump(mode="json")
        for old, new in zip(earlier, events, strict=False)
    )


def load(path: Path) -> Saved:
    document = _read(path)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise FileError(_NOT_OURS.say(path=path))
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise FileError(_NEWER.say(path=path, version=version, newest=VERSION))
    content = {name: document[name] for name in _Content.model_fields if name in document}
    if version not in range(1, VERSION + 1) or document.get("sha256") != _checksum(content):
        raise FileError(_EDITED.say(path=path))
    try:
        saved = _Content.model_validate(content)
        log = Log.of(saved.events, {id_: each.to_frame() for id_, each in saved.frames.items()})
        log = from_version_1(log) if version == 1 else log
        return Saved(log, saved.demo or log.state.campus == "demo")
    except ValidationError as error:
        raise FileError(_DAMAGED_AT.say(path=path, place=explain(error))) from None
    except (LookupError, ValueError, TypeError):
        raise FileError(_MISFIT.say(path=path)) from None


def _read(path: Path) -> Any:
    try:
        return json.loads(read_file(path, LARGEST_FILE))
    except json.JSONDecodeError as error:
        raise FileError(
            _BROKEN_JSON.say(path=path, line=error.lineno, column=error.colno)
        ) from None
    except (ValueError, RecursionError):
        raise FileError(_NOT_JSON.say(path=path)) from None


def _checksum(content: object) -> str:
    """Of the values, not the layout. A changed digit would otherwise be shown as verified."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

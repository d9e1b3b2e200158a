"""A consultation as one JSON file: its events, and the frames behind its evidence."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from ...core._errors import FileError
from ...core._files import read_file, write_file
from ...core.text._messages import explain
from ._events import Event
from ._log import Log
from ._saved_frames import SavedFrame

FORMAT = "pathfinder-nb consultation"
VERSION = 2
LARGEST_FILE = 1024 * 2**20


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
        raise FileError(f"A saved consultation has at most {LARGEST_FILE // 2**20:,} MiB.")
    write_file(path, data)


def load(path: Path) -> Saved:
    document = _read(path)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise FileError(f"{path} is not a saved consultation.")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise FileError(
            f"{path} was saved by a newer pathfinder-nb (format version {version}; this one "
            f"reads up to {VERSION}). Upgrade to open it."
        )
    content = {name: document[name] for name in _Content.model_fields if name in document}
    if version not in range(1, VERSION + 1) or document.get("sha256") != _checksum(content):
        raise FileError(f"{path} is damaged or was edited: it does not match its checksum.")
    try:
        saved = _Content.model_validate(content)
        log = Log.of(saved.events, {id_: each.to_frame() for id_, each in saved.frames.items()})
        return Saved(log, saved.demo or log.state.campus == "demo")
    except ValidationError as error:
        raise FileError(f"{path} is damaged at {explain(error)}") from None
    except (LookupError, ValueError, TypeError):
        raise FileError(
            f"{path} is damaged: its events and evidence do not fit together."
        ) from None


def _read(path: Path) -> Any:
    try:
        return json.loads(read_file(path, LARGEST_FILE))
    except json.JSONDecodeError as error:
        raise FileError(
            f"{path} is damaged, or not a saved consultation: its JSON breaks at line "
            f"{error.lineno}, column {error.colno}."
        ) from None
    except (ValueError, RecursionError):
        raise FileError(
            f"{path} is damaged, or not a saved consultation: it is not JSON."
        ) from None


def _checksum(content: object) -> str:
    """Of the values, not the layout. A changed digit would otherwise be shown as verified."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

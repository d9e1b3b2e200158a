"""The `%pathfinder` commands that make something to share."""

from __future__ import annotations

import contextlib
import re
from typing import TYPE_CHECKING, Any

import pandas as pd

from ....core._errors import InvalidArgumentError
from ....core._files import path_of
from ....core._shell import running_shell
from ....core.text._language import say
from .._output import show_note
from ..parsing._command import Context
from ..parsing._words import Word, phrase

if TYPE_CHECKING:
    from ....sharing._snapshots import Snapshot


def _export(
    context: Context,
    *file: Word,
    preview: bool = False,
    put_back: list[Word] | None = None,
    for_student: bool = False,
    keep_forum: bool = False,
    keep_personal: bool = False,
) -> pd.DataFrame | None:
    """export FILE [--preview] [--put-back N] [--for-student] [--keep-forum]
    Write a report (.html, .md) or the evidence (.xlsx), fit to publish. --preview lists what that
    leaves out, and --put-back keeps questions by number. --for-student, or --keep-personal, keeps
    all that is about the student."""
    numbers = re.findall(r"[^\s,\[\]()]+", phrase(put_back or []))
    choices: dict[str, Any] = {
        "keep_forum": keep_forum,
        "keep_personal": keep_personal or for_student,
        "put_back": [int(each) if each.isdecimal() else each for each in numbers],
    }
    if preview:
        return context.session.consultation().preview_export(**choices)
    if not file:
        raise InvalidArgumentError(
            say("Write %pathfinder export FILE.", "请写成 %pathfinder export FILE。")
        )
    show_note(repr(context.session.consultation().export(phrase(file), **choices)))
    return None


class _KernelSnapshot:
    """A snapshot that stays in use from cell to cell, and is saved after each."""

    def __init__(self) -> None:
        self.current: Snapshot | None = None
        self._in_use = contextlib.ExitStack()

    def start(self, snapshot: Snapshot) -> None:
        self.current = self._in_use.enter_context(snapshot)
        if shell := running_shell():
            shell.events.register("post_run_cell", self._save)
            self._in_use.callback(shell.events.unregister, "post_run_cell", self._save)

    def stop(self) -> None:
        self.current = None
        self._in_use.close()

    def _save(self, _result: object) -> None:
        # An empty file would be replayed after a restart, and every request would fail.
        if self.current and self.current.is_recording and len(self.current.requests):
            self.current.save()


_kernel = _KernelSnapshot()


def _snapshot(_: Context, *file: Word) -> pd.DataFrame | None:
    """snapshot [FILE|off]
    Record CourseScope's replies to FILE from now on or, if it exists, replay them. With no FILE,
    list the requests in the snapshot."""
    from ....sharing._snapshots import snapshot

    name, current = phrase(file), _kernel.current
    if name.lower() == "off":
        _kernel.stop()
    elif name:
        is_under_way = current and current.is_recording and current.path == path_of(name)
        if not is_under_way:  # running this cell again must not end the recording
            chosen = snapshot(name)
            _kernel.stop()
            _kernel.start(chosen)
    if _kernel.current is None:
        show_note(say("No snapshot is in use.", "当前没有使用快照。"), "public")
        return None
    show_note(repr(_kernel.current), "public")
    return None if name else _kernel.current.requests


COMMANDS = (_export, _snapshot)

"""Adds the courses that a question tells of to the student's one record."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping

import pandas as pd

from ..core.errors import FileError, ServiceError
from ..core.language import Phrase
from ..evidence.lookups import Sources
from ..requirements.checks import listing
from ..student.attempts import grade_in_words
from ..student.record import Record
from .events import RecordSet
from .log import Log
from .replies import set_record

_ADDED = Phrase("Added to My courses: {courses}.", "已加入“我的课程”：{courses}。")
_IN_PLACE_OF = Phrase("{new} in place of {old}", "{new}（原为 {old}）")


async def note_courses_told(
    log: Log, sources: Sources, told: Mapping[str, str], told_in: str | None = None
) -> list[str]:
    """The notice that says what has changed, if anything has."""
    record_id = log.state.record_id
    old = Record(log.frames[record_id] if record_id else None)
    new = old.updated(told)
    if new == old:
        return []
    if catalog := sources.client("catalog"):
        with contextlib.suppress(ServiceError, FileError):  # its notes then ask for the units
            new = new.with_listings(await catalog.listings(new.unlisted))
    set_record(log, new.frame, is_correction=True, told_in=told_in)
    before = old.completed
    news = {key: grade for key, grade in new.completed.items() if before.get(key) != grade}
    changes = (f"{key} {_changed(grade, before.get(key))}" for key, grade in news.items())
    return [_ADDED.say(courses=listing(changes))] if news else []


def take_back_courses_told(log: Log, answer_id: str) -> None:
    """Each goes back to what it was before that answer, unless it has changed again since."""
    changes = [each for each in log.events if isinstance(each, RecordSet)]
    place = next((at for at, each in enumerate(changes) if each.told_in == answer_id), None)
    if place is None or log.state.record_id is None:
        return
    old = _record_after(changes[place - 1], log) if place else Record(None)
    new, now = _record_after(changes[place], log), Record(log.frames[log.state.record_id])
    keys = {
        key
        for key, grade in new.completed.items()
        if old.completed.get(key) != grade == now.completed.get(key)
    }
    rows = pd.concat(
        [now.frame[~now.frame["course"].isin(keys)], old.frame[old.frame["course"].isin(keys)]]
    )
    set_record(log, Record(rows).frame if len(rows) else None, is_correction=True)


def _record_after(change: RecordSet, log: Log) -> Record:
    return Record(log.frames[change.evidence.id] if change.evidence else None)


def _changed(grade: str, was: str | None) -> str:
    words = grade_in_words(grade)
    return _IN_PLACE_OF.say(new=words, old=grade_in_words(was)) if was else words

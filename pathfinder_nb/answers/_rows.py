"""Which rows of a frame a claim can be about."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from ..core.text._codes import course_key
from ._mentions import Directory, Mention, Topic, name_key

_KEYS: dict[Topic, Callable[[str], str]] = {
    "professor": name_key,
    "course": course_key,
    "major": name_key,
    "degree": str.upper,
    "period": str,
}


def rows_about(
    frame: pd.DataFrame,
    rows: Sequence[int],
    subjects: Mapping[Topic, Sequence[Mention]],
    directory: Directory,
) -> list[int]:
    """Those of `rows`, by position, that contradict none of the subjects."""
    kept = list(rows)
    for topic, mentions in subjects.items():
        if topic not in _KEYS or (keys := _keys(frame, topic, kept, directory)) is None:
            continue
        wanted = {value for mention in mentions for value in mention.values}
        # A row with no name is still somebody's: it cannot be that of a known other person.
        unknown_fits = topic != "professor" or not wanted
        kept = [
            row
            for row, key in zip(kept, keys, strict=True)
            if key in wanted or (key is None and unknown_fits)
        ]
    return kept


def _keys(
    frame: pd.DataFrame, topic: Topic, rows: Sequence[int], directory: Directory
) -> list[str | None] | None:
    def cells(column: str) -> list[Any]:
        return frame[column].iloc[list(rows)].tolist() if column in frame else [None] * len(rows)

    has_ids = topic == "professor" and "professor_id" in frame
    names = ("period", "year", "window") if topic == "period" else (topic,)
    name = next((name for name in names if name in frame), topic)
    if name not in frame and not has_ids:
        return None
    values = cells(name)
    key_of = {value: _KEYS[topic](str(value)) for value in set(values) if pd.notna(value)}
    ids = cells("professor_id") if has_ids else [None] * len(rows)
    return [
        key_of[value] if pd.notna(value) else directory.name_of.get(str(id_))
        for value, id_ in zip(values, ids, strict=True)
    ]

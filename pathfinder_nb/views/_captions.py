"""Where a frame's rows came from, in words."""

from __future__ import annotations

import pandas as pd

_SOURCES = {
    "catalog": "the official catalog, via CourseScope",
    "major-requirements": "change-of-major rules, via CourseScope",
    "reviews": "self-selected student reviews, via CourseScope",
    "forum": "forum opinion, from CC98",
    "student": "the student's own words, unverified",
    "derived": "a calculation from other rows",
}


def provenance(frame: pd.DataFrame) -> str:
    if "prov_source" not in frame:
        return "Source: your own data."
    if frame.empty:
        return "Nothing matched."
    names = (_SOURCES.get(str(name), "your own data") for name in frame["prov_source"].unique())
    parts = [f"Source: {'; '.join(dict.fromkeys(names))}"]
    for label, column in (("as of", "prov_as_of"), ("fetched", "prov_requested_at")):
        if days := date_span(frame, column):
            parts.append(f"{label} {days}")
    sentences = [", ".join(parts) + "."]
    if _any_is(frame, "prov_complete", False):
        sentences.append("Incomplete: more rows may exist.")
    if _any_is(frame, "prov_demo", True):
        sentences.append("Demo campus, not UC Davis.")
    return " ".join(sentences)


def date_span(frame: pd.DataFrame, column: str) -> str | None:
    if column not in frame:
        return None
    times = pd.to_datetime(frame[column], utc=True, errors="coerce", format="mixed").dropna()
    if times.empty:
        return None
    return " to ".join(dict.fromkeys(f"{time:%Y-%m-%d}" for time in (times.min(), times.max())))


def _any_is(frame: pd.DataFrame, column: str, flag: bool) -> bool:
    # By spelling, since a frame that went through a spreadsheet has TRUE and FALSE as text.
    values = frame[column].unique() if column in frame else ()
    return any(str(value).strip().lower() == str(flag).lower() for value in values)

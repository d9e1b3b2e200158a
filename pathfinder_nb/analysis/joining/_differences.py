"""Where a catalog file and CourseScope's copy of the catalog disagree."""

from __future__ import annotations

import html
import re

import pandas as pd

from ...sources.catalog._entries import read_units
from ...sources.catalog._general_education import codes_in
from ._results import joined, with_columns
from ._schemas import COMPARED, DIFFERENCES


def differences(in_file: pd.DataFrame, in_coursescope: pd.DataFrame) -> pd.DataFrame:
    """A row for each field that differs, of the courses that both have. Neither is preferred."""
    needs = ("course", *COMPARED, "prov_as_of")
    files = with_columns(in_file, *needs, like="Catalog.courses()").to_dict("records")
    others = with_columns(in_coursescope, *needs, like="CourseScope.catalog()").to_dict("records")
    by_course = {row["course"]: row for row in others}
    rows = [
        (
            ours["course"],
            field,
            ours[field],
            theirs[field],
            ours["prov_as_of"],
            theirs["prov_as_of"],
        )
        for ours in files
        if (theirs := by_course.get(ours["course"]))
        for field in COMPARED
        if _meaning(field, ours[field]) != _meaning(field, theirs[field])
    ]
    frame = pd.DataFrame(rows, columns=list(DIFFERENCES.by_name), dtype=object)
    return joined(frame, DIFFERENCES, [in_file, in_coursescope])


def _meaning(field: str, cell: object) -> object:
    """What is left when case, spacing, a last full stop and the order of areas are set aside."""
    text = html.unescape(cell).strip() if isinstance(cell, str) else ""
    if field == "units":
        return read_units(text)
    if field == "general_education":
        return codes_in(text)
    return re.sub(r"\s", "", text).casefold().rstrip(".")

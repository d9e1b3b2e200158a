"""A record that has column headings: a spreadsheet, or a table pasted with its first row."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Mapping, Sequence

HEADINGS = {
    "course": (
        *("course code", "course id", "course", "code", "class", "course number", "course no"),
        *("crse", "number", "catalog number", "课程代码", "课程编号", "课号", "课程"),
    ),
    "subject": ("subj", "subject code", "dept", "department", "科目", "学科"),
    "grade": ("final grade", "letter grade", "official grade", "grade", "mark", "result", "成绩"),
    "units": ("unit", "credits", "credit hours", "hours", "units attempted", "credit", "学分"),
    "term": ("quarter", "semester", "term taken", "term code", "when", "学期"),
    "year": ("学年", "年份"),
    "status": ("状态",),
    "source": ("type", "credit type", "origin", "来源"),
    "notes": ("note", "repeat", "repeated", "r", "remarks", "comments", "comment", "备注"),
}
"""Our name for each column that we read, and its spellings, the preferred first."""

_SEPARATORS = "\t|;,"


def headings_in(cells: Sequence[str]) -> dict[str, int] | None:
    """The place of each column, if these cells are a record's headings."""
    written = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
    places = {}
    for name, spellings in HEADINGS.items():
        known = (spelling.replace(" ", "") for spelling in (*spellings, name))
        if found := next((spelling for spelling in known if spelling in written), None):
            places[name] = written.index(found)
    if "course" not in places and "subject" in places:
        places["course"] = places.pop("subject")
    return places if "course" in places and places.keys() & {"grade", "status"} else None


def as_line(row: Mapping[str, str]) -> str:
    """The cells that matter, in an order that reads. Names and titles are left behind."""
    course = row.get("course", "")
    if re.match(r"\d", course):
        course = f"{row.get('subject', '')} {course}"
    elif not course:
        course = row.get("subject", "")
    grade = row.get("grade", "").strip("-") and row["grade"]
    units = row.get("units", "").replace(",", ".")
    term = f"{row.get('term', '')} {row.get('year', '')}".strip()
    notes = {"E": "excluded", "I": "included"}.get(row.get("notes", ""), row.get("notes", ""))
    marks = re.findall(
        r"(?i)excluded|included|no credit|transfer|in progress|\b(?:AP|IB)\b|转学分",
        f"{notes} {row.get('source', '')}",
    )
    if re.fullmatch(r"[\d.]+", grade):
        grade += "?"
    cells = [
        course,
        grade or row.get("status", "") or ("" if marks or not course else NO_GRADE),
        f"{units} units" if re.fullmatch(r"\d+(\.\d+)?", units) else units and f"{units}?",
        term,
        *marks,
    ]
    return "\t".join(cell for cell in cells if cell)


NO_GRADE = "(blank)"
"""Stands in an empty grade cell, which unlike a course typed alone does not mean "done"."""


def without_columns(lines: Sequence[str]) -> Iterator[str]:
    """The same lines, but each row under a line of headings is put as `as_line` puts it."""
    places: dict[str, int] = {}
    separator, width = "", 0
    for line in lines:
        for each in _SEPARATORS:
            if each in line and (found := headings_in(_cells(line, each))):
                places, separator, width = found, each, len(_cells(line, each))
                yield ""
                break
        else:
            cells = _cells(line, separator) if places else []
            fits = places and max(places["course"], places.get("grade", 0)) < len(cells)
            if fits and not any(cells[width:]) and re.search(r"\d", cells[places["course"]]):
                yield as_line({name: cells[at] for name, at in places.items() if at < len(cells)})
            else:
                yield line


def _cells(line: str, separator: str) -> list[str]:
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in row]

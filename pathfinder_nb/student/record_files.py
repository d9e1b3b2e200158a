"""A record's file, or a table with column headings, as lines of text."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Mapping, Sequence

from ..core.errors import FileError
from ..core.files import File
from ..core.language import say
from ..core.tables import (
    SEPARATORS,
    Grid,
    cell_text,
    encoding_notes,
    in_utf8,
    is_workbook,
    places_of,
    sheets,
)
from .attempts import grade_of, plain
from .transcript_lines import words_of

LARGEST_FILE = 5 * 2**20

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

_A_COURSE = re.compile(r"(?i)\d|^ap\b|placement")
_UNITS = re.compile(r"(?i)\(?(?P<number>\d+(?:[.,]\d+)?) ?(?:u|units?|cr\.?|credits?|学分)?\)?")
_NO_UNITS = re.compile(r"(?i)-*|n/?a")
_QUOTED_CELL = re.compile(
    rf'(?<![^{SEPARATORS}\n]) ?"(?:[^"]|""){{0,2000}}+"(?=[{SEPARATORS}\n]|$)'
)


def headings_in(cells: Sequence[str]) -> dict[str, int] | None:
    """The place of each column, if these cells are a record's headings."""
    places = places_of(cells, HEADINGS)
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
    term = f"{row.get('term', '')} {row.get('year', '')}".strip()
    notes = {"E": "excluded", "I": "included"}.get(row.get("notes", ""), row.get("notes", ""))
    marks = re.findall(
        r"(?i)excluded|included|no credit|transfer|other UC|repeatable|in progress|\b(?:AP|IB)\b"
        r"|转学分",
        f"{notes} {row.get('source', '')}",
    )
    is_a_score = re.match(r"(?i)ap\b", course) and re.fullmatch(r"[1-5](\.0)?", grade)
    grade = grade[0] if is_a_score else _as_a_grade(grade)
    cells = [
        course,
        grade or _as_a_grade(row.get("status", "")) or ("" if marks or not course else NO_GRADE),
        _as_units(row.get("units", "")),
        term,
        *marks,
    ]
    return "\t".join(cell for cell in cells if cell)


def _as_units(cell: str) -> str:
    """What is neither a number nor a mark for "none" is put so that no reader passes it."""
    if found := _UNITS.fullmatch(cell):
        return f"{found['number'].replace(',', '.')} units"
    return "" if _NO_UNITS.fullmatch(cell) else f"0? ({cell})"


def _as_a_grade(cell: str) -> str:
    """With a question mark, which no reader passes, unless the cell has a grade and no code."""
    known = grade_of(cell)
    if known == "W":
        return known
    if known or not cell:
        return cell if len(cell) > 4 else cell.replace(" ", "")
    kinds = {word.kind for word in words_of(cell)}
    is_a_grade = kinds & {"grade", "status", "transfer", "exam"} and "course" not in kinds
    return cell if is_a_grade else f"{cell} ?"


NO_GRADE = "(blank)"
"""Stands in an empty grade cell, which unlike a course typed alone does not mean "done"."""


def without_columns(lines: Sequence[str]) -> Iterator[str]:
    """The same lines, but each row under a line of headings is put as `as_line` puts it."""
    places: dict[str, int] = {}
    separator, width = "", 0
    # A line break inside a quoted cell does not end its row.
    text = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), "\n".join(lines))
    for line in plain(text).split("\n"):
        for each in reversed(SEPARATORS):
            if each in line and (found := headings_in(_cells(line, each))):
                places, separator, width = found, each, len(_cells(line, each))
                yield ""
                break
        else:
            cells = _cells(line, separator) if places else []
            fits = places and max(places["course"], places.get("grade", 0)) < len(cells)
            if fits and not any(cells[width:]) and _A_COURSE.search(cells[places["course"]]):
                yield as_line({name: cells[at] for name, at in places.items() if at < len(cells)})
            else:
                yield line


def _cells(line: str, separator: str) -> list[str]:
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in row]


def pages_of(file: File) -> tuple[list[str], list[str]]:
    """A text for each sheet, with tabs between its cells; and notes on how the file was read."""
    if file.data.startswith(b"%PDF"):
        raise FileError(
            say(
                f"{file.name} is a PDF. Open it, copy its text, and paste that instead.",
                f"{file.name} 是 PDF 文件。请打开它，复制其中的文字后粘贴。",
            )
        )
    if is_workbook(file.data):
        found = sheets(file.name, file.data, 10 * LARGEST_FILE)
        return [text_of(sheet.rows) for sheet in found if isinstance(sheet, Grid)], []
    data, guessed_encoding = in_utf8(file.name, file.data)
    return [data.decode()], encoding_notes(file.name, guessed_encoding)


def text_of(rows: list[list[object]]) -> str:
    return "\n".join("\t".join(" ".join(cell_text(cell).split()) for cell in row) for row in rows)

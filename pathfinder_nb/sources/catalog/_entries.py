"""A catalog file's rows as clean entries, without the labels and entities of a scraped page."""

from __future__ import annotations

import html
import json
import re
from collections import defaultdict
from typing import NamedTuple

from ...core._errors import FileError
from ...core._loop import checkpoint
from ...core.tables._opening import File
from ...core.tables._reading import Layout, Table, read_tables
from ...core.text._codes import compact, parse_code
from ...core.text._language import Phrase, say
from ...core.text._messages import listed
from ...core.text._terms import SEASONS, Season, parse_season
from ._general_education import spelled_out

LAYOUT = Layout(
    {
        "course": ("course code", "course id", "code", "course", "key", "课程代码", "课程编号"),
        "subject": ("subject code", "subj", "subject", "dept", "department", "学科"),
        "number": ("course number", "course no", "crse", "catalog number", "number"),
        "title": ("course title", "title", "course name", "name", "crse title", "课程名称"),
        "units": ("units", "unit", "credits", "credit", "credit hours", "course units", "学分"),
        "prerequisites": (
            *("prerequisites", "prerequisite", "prereqs", "prereq", "requisites"),
            *("course prerequisites", "先修课程", "先修要求"),
        ),
        "general_education": (
            *("ge", "ges", "ge areas", "ge area", "ge credit", "ge tags", "gen ed"),
            *("fulfillment tags", "通识教育"),
        ),
        "description": ("description", "course description", "desc", "课程描述", "课程简介"),
        "offered": ("terms offered", "quarters offered", "seasons", "offered", "开课学期"),
        "catalog_url": ("url", "link"),
    },
    required=(("course", "number"), "title", "prerequisites"),
    most_rows=200_000,
    largest=100 * 2**20,
)

_ENDED = re.compile(r"^this version has ended[^.]*\.\s*", re.IGNORECASE)
_OWN_LABEL = re.compile(
    r"^(?:[—–-] |(?:course )?description:|prerequisite(?:\(s\)|s)?:|general education:)\s*",
    re.IGNORECASE,
)
# The labelled lines of a catalog page, which a scraper may leave at the end of another field.
_LATER_LABEL = re.compile(
    r"(Prerequisite\(s\)|Learning Activities|Enrollment Restriction(?:\(s\)|s)|Cross Listing"
    r"|Credit Limitation\(s\)|Repeat Credit|Grade Mode|General Education"
    r"|This course version is effective from, and including):"
)
_UNITS = re.compile(
    r"\(?(\d{1,2}(?:[.,]\d+)?)(?: ?(?:[-–]|to) ?(\d{1,2}(?:[.,]\d+)?))?"
    r" ?(?:units?|credits?|学分)?\)?"
)
_NOTHING = frozenset(["", "none", "n/a", "na", "nan", "null", "-", "—", "[]", "无"])

_NO_COURSE = Phrase(
    "Rows that name no course were left out: {places}.", "以下各行没有课程代码，已略过：{places}。"
)
_ODD_UNITS = Phrase(
    "The units are not a number or a range in {places}. A spreadsheet turns 1-5 into a date.",
    "以下各行的学分不是数字或范围：{places}。电子表格可能会把 1-5 变成日期。",
)
_TWO_VERSIONS = Phrase(
    "A course is listed again with other text, and the later row is used: {places}.",
    "以下各行重复列出了某门课且内容不同，已采用靠后的一行：{places}。",
)
_NO_COLUMN = Phrase("{file} has no column for {name}.", "{file} 没有 {name} 这一列。")


class Entry(NamedTuple):
    """What the file does not give is None."""

    course: str
    title: str | None
    units: str | None
    units_min: float | None
    units_max: float | None
    prerequisites: str | None
    general_education: str | None
    description: str | None
    offered: tuple[Season, ...]
    superseded: bool
    """The catalog marks this text as a version that has ended."""
    details: str
    catalog_url: str | None


def read_entries(file: File) -> tuple[dict[str, Entry], list[str]]:
    """By key, with notes on what was odd."""
    entries: dict[str, Entry] = {}
    odd: defaultdict[Phrase, list[str]] = defaultdict(list)
    tables = read_tables(file, LAYOUT)
    for table in tables:
        for number, row in zip(table.row_numbers.tolist(), table.cells.to_pylist(), strict=True):
            checkpoint()
            entry = _entry({name: _plain(cell) for name, cell in row.items() if cell})
            if entry is None:
                odd[_NO_COURSE].append(table.place(number))
                continue
            if entry.units and entry.units_min is None:
                odd[_ODD_UNITS].append(table.place(number))
            earlier = entries.get(entry.course, entry)
            if earlier != entry and earlier.superseded == entry.superseded:
                odd[_TWO_VERSIONS].append(table.place(number))
            if earlier.superseded or not entry.superseded:
                entries[entry.course] = entry
    if not entries:
        raise FileError(
            say(
                f"{file.name} has no row with a course code such as MAT 21C.",
                f"{file.name} 中没有任何一行带有 MAT 21C 这样的课程代码。",
            )
        )
    notes = [note.say(places=listed(places, most=5)) for note, places in odd.items()]
    return entries, [*_missing_columns(tables), *notes]


def _missing_columns(tables: list[Table]) -> list[str]:
    return [
        _NO_COLUMN.say(file=tables[0].file_name, name=name)
        for name in ("units", "description")
        if not any(name in table.headings for table in tables)
    ]


def _plain(cell: str) -> str:
    return " ".join(html.unescape(cell).replace("\u200b", "").split())


def _entry(row: dict[str, str]) -> Entry | None:
    key = _key(row)
    if key is None:
        return None
    description, ended = _ENDED.subn("", row.get("description", ""))
    details: dict[str, str] = {}
    about = _own_text(description, details)
    prerequisites = _own_text(row.get("prerequisites", ""), details)
    education = _own_text(row.get("general_education", ""), details)
    seasons = set(map(parse_season, re.findall(r"[^\W\d]+", row.get("offered", ""))))
    url = row.get("catalog_url", "")
    return Entry(
        key,
        _own_text(row.get("title", ""), details),
        *read_units(row.get("units", "")),
        prerequisites=prerequisites or details.get("Prerequisite(s)"),
        general_education=spelled_out(education or details.get("General Education")),
        description=about,
        offered=tuple(season for season in SEASONS if season in seasons),
        superseded=ended > 0,
        details=json.dumps(details, ensure_ascii=False),
        catalog_url=url if url.startswith(("https://", "http://")) else None,
    )


def _key(row: dict[str, str]) -> str | None:
    """From one cell, or from the subject's and the number's."""
    whole = row.get("course", "")
    number = (row.get("number") or whole).removesuffix(".0")
    for text in (whole, number, row.get("subject", "") + number):
        if (code := parse_code(text)) and code.subject:
            return code.key
    # A few courses have a letter for a number, such as MAT B.
    is_lettered = re.fullmatch("[A-Z]{4}", compact(whole)) and "title" in row
    return compact(whole) if is_lettered else None


def _own_text(cell: str, details: dict[str, str]) -> str | None:
    """Without its label. Other fields that run on from it move to `details`."""
    own, *later = _LATER_LABEL.split(_OWN_LABEL.sub("", cell))
    for label, text in zip(later[::2], later[1::2], strict=True):
        if text.strip():
            details[label] = text.strip()
    own = own.strip()
    return None if own.lower().rstrip(".") in _NOTHING else own


def read_units(cell: str) -> tuple[str | None, float | None, float | None]:
    found = _UNITS.fullmatch(cell.lower())
    if found is None:
        return None if cell.lower() in _NOTHING else cell, None, None
    least, most = (float(each.replace(",", ".")) for each in (found[1], found[2] or found[1]))
    amount = f"{least:g}" if least == most else f"{least:g}-{most:g}"
    return f"{amount} unit" if amount == "1" else f"{amount} units", least, most

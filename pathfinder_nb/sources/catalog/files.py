"""A catalog file's rows as clean entries, without the labels and entities of a scraped page."""

from __future__ import annotations

import html
import re
from collections import defaultdict

from ...core.codes import compact, parse_code
from ...core.errors import FileError
from ...core.files import File
from ...core.language import Phrase, say
from ...core.loop import checkpoint
from ...core.messages import listed
from ...core.tables import Layout, Table, read_tables
from ...core.terms import SEASONS, Season, parse_season, parse_term
from . import entries as labels
from .entries import NOTHING, VERSION_ENDED, Entry, Shelf, ending_in, labelled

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
        "offered": (
            *("terms offered", "term offered", "quarters offered", "quarter offered", "seasons"),
            *("offered in", "when offered", "offered", "terms", "quarters", "开课学期"),
        ),
        "corequisites": ("corequisites", "corequisite", "coreqs", "coreq", "同修课程", "同修要求"),
        "credit_limitation": (
            *("credit limitations", "credit limitation", "credit limits", "credit limit"),
            *("credit restrictions", "credit restriction", "学分限制"),
        ),
        "restriction": (
            *("enrollment restrictions", "enrollment restriction", "enrolment restrictions"),
            *("enrolment restriction", "restrictions", "restriction", "选课限制"),
        ),
        "cross_listed": (
            *("cross listing", "cross listings", "cross listed", "cross listed as"),
            *("cross listed with", "cross list", "same as", "交叉列名"),
        ),
        "repeat_credit": ("repeat credit", "可重复修读"),
        "ends": ("ends", "discontinued from", "no longer offered from", "停开学期"),
        "catalog_url": ("url", "link"),
    },
    required=(("course", "number"), "title", "prerequisites"),
    most_rows=200_000,
    largest=100 * 2**20,
)

_LABELS = {
    "description": labels.DESCRIPTION,
    "prerequisites": labels.PREREQUISITES,
    "corequisites": labels.COREQUISITES,
    "credit_limitation": labels.CREDIT_LIMITATION,
    "restriction": labels.RESTRICTION,
    "cross_listed": labels.CROSS_LISTING,
    "repeat_credit": labels.REPEAT_CREDIT,
    "general_education": labels.GENERAL_EDUCATION,
}
_OWN_LABEL = re.compile(
    r"^(?:[—–-] |(?:course )?description:|prerequisite(?:\(s\)|s)?:|general education:)\s*",
    re.IGNORECASE,
)
_SEASON_LETTERS = {"s": "spring"}  # as in "F, W, S"
# Some exports only say whether a course runs in the term of the export.
_NO_SEASON = NOTHING | {"true", "false", "yes", "no", "0", "1"}

_NO_COURSE = Phrase(
    "Rows that name no course were left out: {places}.", "以下各行没有课程代码，已略过：{places}。"
)
_ODD_UNITS = Phrase(
    "The units are not a number or a range in {places}. A spreadsheet turns 1-5 into a date.",
    "以下各行的学分不是数字或范围：{places}。电子表格可能会把 1-5 变成日期。",
)
_ODD_SEASONS = Phrase(
    "The terms offered name no season in {places}, so any season is taken as possible.",
    "以下各行的开课学期中没有可识别的季节，按每个季节都可能开课处理：{places}。",
)
_TWO_VERSIONS = Phrase(
    "A course is listed again with other text, and the later row is used: {places}.",
    "以下各行重复列出了某门课且内容不同，已采用靠后的一行：{places}。",
)
_NO_COLUMN = Phrase("{file} has no column for {name}.", "{file} 没有 {name} 这一列。")


def read_entries(file: File) -> tuple[Shelf, list[str]]:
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
            if not entry.offered and (row.get("offered") or "").strip().lower() not in _NO_SEASON:
                odd[_ODD_SEASONS].append(table.place(number))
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
    return Shelf(entries.values()), [*tables[0].notes, *_missing_columns(tables), *notes]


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
    description, ends = ending_in(row.get("description", ""))
    row["description"], ended = VERSION_ENDED.subn("", description)
    lines: dict[str, str] = {}
    title = _own_text(row.get("title", ""), lines)
    own = {label: _own_text(row.get(name, ""), lines) for name, label in _LABELS.items()}
    lines |= {label: text for label, text in own.items() if text}
    url = row.get("catalog_url", "")
    return Entry.of(key, title, row.get("units", ""), lines)._replace(
        offered=_seasons(row.get("offered", "")),
        superseded=ended > 0,
        ends=ends or parse_term(row.get("ends", "")),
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


def _own_text(cell: str, lines: dict[str, str]) -> str | None:
    """Without its label. Other labelled lines, which a scraper may run on, go to `lines`."""
    own, later = labelled(_OWN_LABEL.sub("", cell))
    lines |= later
    return None if own.lower().rstrip(".") in NOTHING else own


def _seasons(cell: str) -> tuple[Season, ...]:
    """ "Not in fall" lists no season, and is not guessed at."""
    words = re.findall(r"[a-z]+|[春夏秋冬不]", cell.lower())
    if not {"not", "except", "不"}.isdisjoint(words):
        return ()
    named = {parse_season(_SEASON_LETTERS.get(word, word)) for word in words}
    return tuple(season for season in SEASONS if season in named)

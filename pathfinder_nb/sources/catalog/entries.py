"""A catalog file's entries, cleaned and ready to be searched."""

from __future__ import annotations

import bisect
import functools
import html
import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pandas as pd

from ...core.codes import CHINESE_SUBJECTS, Code, compact, parse_code
from ...core.columns import (
    CATALOG,
    COURSE,
    DESCRIPTION,
    GENERAL_EDUCATION,
    PREREQUISITES,
    TITLE,
    UNITS,
    UNITS_MAX,
    UNITS_MIN,
    Column,
    Kind,
    Schema,
)
from ...core.errors import FileError
from ...core.files import File, open_file
from ...core.language import Phrase, say
from ...core.loop import checkpoint, in_thread
from ...core.messages import listed
from ...core.names import unaccented
from ...core.services import FileClient, Receipt
from ...core.tables import Layout, Table, read_tables
from ...core.terms import SEASONS, Season, parse_season
from ...core.text import BM25
from ...student.listings import Listing

# The columns of a catalog file's rows. The first twelve are those of CourseScope's catalog.

TEXT = Kind.TEXT

ENTRIES = Schema(
    CATALOG,
    (
        COURSE,
        TITLE,
        UNITS,
        PREREQUISITES,
        GENERAL_EDUCATION,
        DESCRIPTION,
        UNITS_MIN,
        UNITS_MAX,
        Column("code", TEXT, "The padded code, such as `MAT 021C`", label=Phrase("Code", "代码")),
        Column(
            "details",
            TEXT,
            "Other labelled lines that were in the row, as JSON",
            label=Phrase("Details", "其他说明"),
        ),
        Column(
            "catalog_url",
            TEXT,
            "The course's page, if the file gives one",
            label=Phrase("Catalog page", "课程目录页面"),
        ),
        Column("subject_url", TEXT, "Missing in a file", label=Phrase("Subject page", "学科页面")),
        Column(
            "level",
            TEXT,
            "`lower` under 100, `upper` under 200, `graduate` under 300, or `professional`",
            label=Phrase("Level", "级别"),
            choices={
                "lower": Phrase("a lower-division course", "低年级课程"),
                "upper": Phrase("an upper-division course", "高年级课程"),
                "graduate": Phrase("a graduate course", "研究生课程"),
                "professional": Phrase("a professional course", "专业学院课程"),
            },
        ),
        Column(
            "offered",
            TEXT,
            "The seasons that the catalog lists, if it lists any",
            label=Phrase("Seasons listed", "目录所列季节"),
            wording=Phrase("listed for {value}", "目录所列开课季节为 {value}"),
        ),
        Column(
            "superseded",
            Kind.FLAG,
            "The catalog marks this text as a version that has ended",
            label=Phrase("Older version", "旧版本"),
            choices={
                True: Phrase(
                    "an older version of the entry, so check the current catalog",
                    "这是该条目的旧版本，请查看现行课程目录",
                ),
                False: Phrase("as in the catalog file", "依据课程目录文件"),
            },
        ),
        Column(
            "has_run_in",
            TEXT,
            "In a search by season: the seasons in which the grade files show it",
            label=Phrase("Has run in", "往年开课季节"),
            wording=Phrase("has run in {value}", "往年开课季节为 {value}"),
        ),
    ),
    shown=(
        *("course", "title", "units", "prerequisites", "general_education", "description"),
        *("has_run_in", "superseded"),
    ),
    fact=("title", "units", "prerequisites", "general_education", "has_run_in", "superseded"),
    counted=Phrase("{value} course{s}", "{value} 门课"),
)


# UC Davis's general education areas, by code and by name.

AREAS = {
    "AH": Phrase("Arts & Humanities", "艺术与人文"),
    "SE": Phrase("Science & Engineering", "科学与工程"),
    "SS": Phrase("Social Sciences", "社会科学"),
    "ACGH": Phrase("American Cultures, Governance, & History", "美国文化、治理与历史"),
    "DD": Phrase("Domestic Diversity", "国内多元文化"),
    "OL": Phrase("Oral Skills", "口头表达"),
    "QL": Phrase("Quantitative Literacy", "定量素养"),
    "SL": Phrase("Scientific Literacy", "科学素养"),
    "VL": Phrase("Visual Literacy", "视觉素养"),
    "WC": Phrase("World Cultures", "世界文化"),
    "WE": Phrase("Writing Experience", "写作"),
}
_FILLERS = frozenset(["and", "ge"])


@functools.lru_cache(maxsize=4096)
def spelled_out(text: str | None) -> str | None:
    """A list of codes in the catalog's own form. Any other wording stays as it is."""
    codes = re.findall(r"\w+", (text or "").upper())
    if not codes or "OR" in codes or any(len(code) > 4 for code in codes):
        return text
    named = (f"{AREAS[code].en} ({code})" if code in AREAS else code for code in codes)
    return "; ".join(named) + "."


@functools.lru_cache(maxsize=4096)
def codes_in(text: str | None) -> frozenset[str]:
    by_code = re.findall(r"\b[A-Z]{2,4}\b", text or "")
    words = " ".join(_words(text or ""))
    by_name = [code for code, name in AREAS.items() if " ".join(_words(name.en)) in words]
    return frozenset([*by_code, *by_name])


def areas_meant(text: str) -> list[str]:
    """The codes that fit a code, or the start of a name such as "writing" or "social science"."""
    words = _words(text)
    if "".join(words).upper() in AREAS:
        return ["".join(words).upper()]
    return [code for code, name in AREAS.items() if words and _fits(words, code, name)]


def _fits(words: list[str], code: str, name: Phrase) -> bool:
    own = [*_words(name.en), code.lower()]
    return all(word in name.zh or any(each.startswith(word) for each in own) for word in words)


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in _FILLERS]


# A catalog file's rows as clean entries, without the labels and entities of a scraped page.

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
    return entries, [*tables[0].notes, *_missing_columns(tables), *notes]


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


# Ranked search of titles and descriptions: BM25, in which a title's words count for more.

Floats = npt.NDArray[np.float64]

_TITLE_WEIGHT = 3.0
_BM25 = BM25(saturation=1.2, length_effect=0.75)
_SHORTEST_PREFIX = 4
_COMMON = frozenset(["a", "an", "and", "about", "for", "in", "of", "on", "or", "the", "to", "with"])


def words_in(text: str) -> list[str]:
    words = re.findall(r"[a-z0-9]+[+#]*|[^\W_a-z0-9]+", unaccented(text))
    return [_singular(word) for word in words if word not in _COMMON]


@functools.lru_cache(maxsize=50_000)
def _singular(word: str) -> str:
    if len(word) <= 3 or word.endswith("ss"):
        return word
    return re.sub("(?<=ss)es$|s$", "", re.sub("ies$", "y", word))


class WordIndex:
    def __init__(self, keys: Sequence[str], titles: Sequence[str], texts: Sequence[str]) -> None:
        self._size = len(keys)
        in_titles = [words_in(title) for title in titles]
        in_texts = [
            words_in(f"{key} {re.sub('[0-9].*', '', key)} {text}")
            for key, text in zip(keys, texts, strict=True)
        ]
        self._with_title: dict[tuple[str, ...], list[int]] = {}
        for row, words in enumerate(in_titles):
            self._with_title.setdefault(tuple(words), []).append(row)

        every_word = pd.Series(list(itertools.chain(*in_titles, *in_texts)), dtype=object)
        word_ids, vocabulary = every_word.factorize(sort=True)
        self._vocabulary: list[str] = list(vocabulary)
        title_rows, title_weights = _occurrences(in_titles)
        text_rows, text_weights = _occurrences(in_texts)
        rows = np.concatenate([title_rows, text_rows])
        weights = np.concatenate([_TITLE_WEIGHT * title_weights, text_weights])

        # One posting for each word and row, sorted by word.
        postings, posting_of = np.unique(word_ids * self._size + rows, return_inverse=True)
        frequency = np.bincount(posting_of, weights).astype(float)
        posted_words, self._rows = np.divmod(postings, self._size)
        rows_with_word = np.bincount(posted_words)
        rarity = np.log1p((self._size - rows_with_word + 0.5) / (rows_with_word + 0.5))
        self._scores = rarity[posted_words] * _BM25.saturated(frequency)
        self._starts = np.concatenate([[0], np.cumsum(rows_with_word)])

    def match(self, text: str) -> tuple[Floats, Floats]:
        """For each row, its score and the share of the words that it has."""
        words = words_in(text)
        scores, found = np.zeros(self._size), np.zeros(self._size)
        for word in set(words):
            own = np.zeros(self._size)
            for spelling in CHINESE_SUBJECTS.get(word, (word,)):
                postings = self._postings(spelling.lower())
                own[self._rows[postings]] = self._scores[postings]
            scores += own
            found += own > 0
        scores[self._with_title.get(tuple(words), [])] *= 2
        return scores, found / max(1, len(set(words)))

    def _postings(self, word: str) -> slice:
        """Those of the word; or, if no row has it, of the words that start with it."""
        first = bisect.bisect_left(self._vocabulary, word)
        if self._vocabulary[first : first + 1] == [word]:
            return slice(self._starts[first], self._starts[first + 1])
        if len(word) < _SHORTEST_PREFIX:
            return slice(0, 0)
        after = bisect.bisect_left(self._vocabulary, word + "\uffff")
        return slice(self._starts[first], self._starts[after])


def _occurrences(field: list[list[str]]) -> tuple[npt.NDArray[np.intp], Floats]:
    """The row of each word, and its weight, which is less in a long text."""
    lengths = np.array([len(words) for words in field])
    weights = _BM25.weight_in(lengths / max(1, lengths.mean()))
    return np.repeat(np.arange(len(field)), lengths), np.repeat(weights, lengths)


# A catalog in memory, ready to be searched.

LEVELS = {"lower": (0, 99), "upper": (100, 199), "graduate": (200, 299), "professional": (300, 999)}
"""The course numbers of each."""


class Index:
    """The arrays have an item for each row of `frame`, which is in the catalog's order."""

    def __init__(self, file: File, *, is_demo: bool) -> None:
        found, notes = read_entries(file)
        codes = {key: parse_code(key) or Code(key[:-1], 0, key[-1]) for key in found}
        self.entries = {key: found[key] for key in sorted(found, key=codes.__getitem__)}
        self.receipt = Receipt.of([file.name], notes, is_demo=is_demo)
        self.row_of = {key: row for row, key in enumerate(self.entries)}
        in_order = [codes[key] for key in self.entries]
        self.subjects = frozenset(code.subject for code in in_order)
        self.subject = np.array([code.subject for code in in_order])
        self.number = np.array([code.number for code in in_order])

        values = dict(zip(Entry._fields, zip(*self.entries.values(), strict=True), strict=True))
        self.units_min = np.array(values["units_min"], dtype=float)
        self.units_max = np.array(values["units_max"], dtype=float)
        self.has_prerequisites = np.array([text is not None for text in values["prerequisites"]])
        areas = [codes_in(text) for text in values["general_education"]]
        self.in_area = {
            area: np.array([area in own for own in areas]) for area in frozenset().union(*areas)
        }
        self.lists_seasons = any(values["offered"])
        values |= {
            "code": tuple(f"{c.subject} {c.number:03}{c.suffix}" for c in in_order),
            "level": tuple(_level(code.number) for code in in_order),
            "offered": tuple(map(seasons_text, values["offered"])),
            "subject_url": (None,) * len(in_order),
        }
        columns = {name: list(column) for name, column in values.items()}
        self.frame = self.receipt.frame(ENTRIES, columns, file.name, file.saved_at)
        self._words: WordIndex | None = None

    def __str__(self) -> str:
        count, name = f"{len(self.entries):,}", self.receipt.names[0]
        return say(f"{count} courses from {name}", f"{count} 门课，来自 {name}")

    def rows(self, keys: Iterable[str]) -> pd.DataFrame:
        """Those of the courses that the catalog has, in the order given."""
        rows = [self.row_of[key] for key in keys if key in self.row_of]
        return self.frame.take(rows).reset_index(drop=True)

    async def words(self) -> WordIndex:
        """Built at the first search, since a plan has no need of it."""
        if self._words is None:
            titles = [entry.title or "" for entry in self.entries.values()]
            descriptions = [entry.description or "" for entry in self.entries.values()]
            self._words = await in_thread(WordIndex, list(self.entries), titles, descriptions)
        return self._words


class CatalogClient(FileClient[Index]):
    async def index(self) -> Index:
        return await self.contents()

    async def listings(self, keys: Iterable[str]) -> dict[str, Listing]:
        entries = (await self.index()).entries
        found = (entries[key] for key in keys if key in entries)
        return {
            each.course: Listing(each.units_min if each.units_min == each.units_max else None)
            for each in found
        }

    async def _read(self) -> Index:
        if self.is_demo:
            from ...demo.registrar import catalog_file

            file = File(*catalog_file())
        else:
            file = await open_file(self.place, LAYOUT.largest)
        return await in_thread(Index, file, is_demo=self.is_demo)


def seasons_text(seasons: Iterable[Season]) -> str | None:
    given = set(seasons)
    return ", ".join(season for season in SEASONS if season in given) or None


def _level(number: int) -> str:
    return next(name for name, (_, last) in LEVELS.items() if number <= last)

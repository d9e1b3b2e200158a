"""Reads a plan as a student types or keeps it: terms as lines, as rows or as columns."""

from __future__ import annotations

import csv
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from ..core.arguments import items_of
from ..core.codes import find_codes
from ..core.errors import InvalidArgumentError, warn_of
from ..core.files import File, open_path
from ..core.language import say
from ..core.tables import SEPARATORS, places_of
from ..core.terms import Season, Term, parse_season, parse_term, term_of
from ..student.attempts import plain
from ..student.record_files import LARGEST_FILE, pages_of
from ..student.transcript_lines import words_of
from .reviewing import Slot

LONGEST_TEXT = 100_000
MOST_COURSES = 200

_HEADINGS = {
    "course": ("course", "courses", "course code", "class", "classes", "code", "课程", "课程代码"),
    "subject": ("subject", "subj", "dept"),
    "number": ("number", "course number", "crse"),
    "term": ("term", "quarter", "semester", "season", "when", "学期"),
    "year": ("year", "academic year", "学年"),
    "change": ("change", "变化"),
}
_FAILED = ("failed", "不及格")
_FILE = re.compile(r"[^\n]*\.(?:csv|tsv|txt|md|xlsx?|ods|pdf)", re.IGNORECASE)
_SEASON = re.compile(r"(?i)fall|autumn|winter|spring|summer|[春夏秋冬]|[fws]q")
_SCHOOL_YEAR = re.compile(r"(?<!\d)(20\d\d) ?[-/] ?(?:20)?(\d\d)(?!\d)")
_ORDINALS = (
    "first freshman 1st 一",
    "second sophomore 2nd 二",
    "third junior 3rd 三",
    "fourth senior 4th 四",
)
_YEAR_OF_STUDY = re.compile(
    r"(?i)\byear ?([1-7])\b|\b(\w+)[ -]year\b|^\W*(\w+)\W*$|[大第]([一二三四])"
)


class Written(NamedTuple):
    slot: Slot
    is_sure: bool
    """False if it may be a title's words, as "Lab 4" is, which only the catalog can tell."""


class _When(NamedTuple):
    """A term, or a season whose year the lines around it must give."""

    season: Season
    term: Term | None


class _Course(NamedTuple):
    key: str
    is_sure: bool


class _Column(NamedTuple):
    place: int
    """Its cell, or with no separator its place in the line."""
    when: _When
    term: Term
    """What its heading means if no row names a year."""


def read_plan(given: object, start: Term) -> list[Written]:
    """`start` is the term that a plan with no years begins in, or after."""
    reader = _Reader(start)
    for page in _pages(given):
        if len(page) > LONGEST_TEXT:
            raise InvalidArgumentError(
                say(
                    f"A plan may have at most {LONGEST_TEXT:,} characters.",
                    f"计划最多 {LONGEST_TEXT:,} 个字符。",
                )
            )
        for line in page.splitlines():
            reader.read(line)
    if not reader.found:
        raise InvalidArgumentError(
            say(
                'The plan names no course in a term. Write it as "Fall 2027: MAT 21A, ECS 20".',
                "计划中没有排在某个学期的课程。请写成“2027年秋季：MAT 21A, ECS 20”。",
            )
        )
    return reader.found


def _pages(given: object) -> list[str]:
    if isinstance(given, pd.DataFrame):
        has_labels = not pd.api.types.is_integer_dtype(given.index)
        return [_in_columns(plain(given.convert_dtypes().to_csv(sep="\t", index=has_labels)))[0]]
    if isinstance(given, Mapping | pd.Series):
        return ["\n".join(_lines_of(given.items()))]
    if isinstance(given, os.PathLike | File) or (isinstance(given, str) and _FILE.fullmatch(given)):
        pages, notes = pages_of(
            given if isinstance(given, File) else open_path(given, LARGEST_FILE)
        )
        warn_of(notes)
        sheets = [_in_columns(plain(page)) for page in pages]
        # Beside a table of terms and courses, another sheet holds notes.
        return [text for text, is_table in sheets if is_table] or [text for text, _ in sheets]
    if isinstance(given, Sequence) and not isinstance(given, bytes):
        return [
            _in_columns(plain(given if isinstance(given, str) else "\n".join(map(str, given))))[0]
        ]
    raise InvalidArgumentError(
        say(
            "Give the plan as text, a mapping of terms to courses, a table or a file.",
            "请以文本、“学期到课程”的映射、表格或文件的形式提供计划。",
        )
    )


def _lines_of(pairs: Iterable[tuple[object, object]]) -> Iterator[str]:
    """Here all that is given is meant, so what is neither a term nor a course is an error."""
    for name, value in pairs:
        items = [] if value is None or value == [] or value == "" else items_of(value)
        if parse_term(name) or parse_season(name):
            when, courses = name, items
        elif items and parse_term(items[0]):
            when, courses = items[0], [name]
        else:
            when, courses = term_of(name), []
        yield f"{parse_term(when) or when}: {'; '.join(plain(each).upper() for each in courses)}"


def _in_columns(text: str) -> tuple[str, bool]:
    """Under headings such as Term and Course, only those columns: notes may name courses too."""
    lines = text.splitlines()
    for at, line in enumerate(lines[:50]):
        for separator in (each for each in SEPARATORS if each in line):
            places = places_of(_cells(line, separator), _HEADINGS)
            if "term" in places and places.keys() & {"course", "number"} and not _has_terms(line):
                rows = csv.reader((each + "\n" for each in lines[at + 1 :]), delimiter=separator)
                return "\n".join(
                    _as_line(row, places, _cells(line, separator)) for row in rows
                ), True
    return text, False


def _as_line(row: list[str], places: dict[str, int], headings: list[str]) -> str:
    cells = {name: " ".join(row[at].split()) for name, at in places.items() if at < len(row)}
    course = f"{cells.get('number', '')} {cells.get('course', '')}".strip()
    if course[:1].isdigit():
        course = f"{cells.get('subject', '')} {course}"
    # "Course, Course 2, Course 3", or a heading that spans several cells.
    more = (
        c
        for at, c in enumerate(row)
        if at > places.get("course", len(row)) and _is_for_courses(headings[at : at + 1])
    )
    year, term = cells.get("year", ""), cells.get("term", "")
    when = (
        f"{term} {year}"
        if re.fullmatch(r"\d{4}", year)
        else f"{'Year ' * year.isdigit()}{year} {term}"
    )
    failed = " (failed)" if cells.get("change") in _FAILED else ""
    return f"{when}: {'; '.join([course, *more])}{failed}"


def _is_for_courses(heading: list[str]) -> bool:
    return re.fullmatch(r"(?i)(?:(?:course|class|课程) ?\d)?", "".join(heading)) is not None


def _has_terms(line: str) -> bool:
    return any(isinstance(each, _When) for each, _ in _mentions(line))


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator), [])]


def _mentions(text: str) -> Iterator[tuple[_When | _Course, int]]:
    """The terms and courses, each with its place in the text."""
    text = _SCHOOL_YEAR.sub(_blanked, text.replace("\t", " "))
    sure = {code.start for code in find_codes(text)}
    for word in words_of(text):
        if word.kind == "term" and (term := parse_term(word.text)):
            yield _When(term.season, term), word.start
        elif word.kind == "course":
            yield from ((_Course(key, word.start in sure), word.start) for key in word.courses)
        elif _SEASON.fullmatch(word.text) and (season := parse_season(word.text)):
            yield _When(season, None), word.start


def _school_year_in(text: str) -> int | None:
    """The year of its fall."""
    found = _SCHOOL_YEAR.search(text)
    return int(found[1]) if found and int(found[2]) == (int(found[1]) + 1) % 100 else None


def _blanked(found: re.Match[str]) -> str:
    return " " * len(found[0]) if _school_year_in(found[0]) else found[0]


def _year_of_study_in(text: str) -> int | None:
    for found in _YEAR_OF_STUDY.finditer(text):
        word = next(filter(None, found.groups())).lower()
        named = (year for year, names in enumerate(_ORDINALS, 1) if word in names.split())
        if year := int(word) if found[1] else next(named, None):
            return year
    return None


@dataclass
class _Reader:
    start: Term
    found: list[Written] = field(default_factory=list)
    term: Term | None = None
    """That of the last heading or row."""
    fall: int | None = None
    """The school year that a line has named, by the year of its fall."""
    first_year: int | None = None
    """The first year of study that was named, which is taken to be the one that `start` is in."""
    columns: list[_Column] = field(default_factory=list)
    """Of the last line that had several terms and no course."""
    separator: str | None = None

    def read(self, line: str) -> None:
        mentions = list(_mentions(line))
        whens = [(each, at) for each, at in mentions if isinstance(each, _When)]
        courses = [(each, at) for each, at in mentions if isinstance(each, _Course)]
        is_failed = line.endswith(" (failed)")
        self._note_the_year(line, line[: mentions[0][1]] if mentions else line)
        if not any(each.is_sure for each, _ in courses) and len(whens) > 1:
            self._start_columns(line, whens)
        elif whens and (whens[0][0].term or not courses or whens[0][1] < courses[0][1]):
            self.columns = []
            self._read_a_row(mentions, is_failed)
        elif self.columns:
            self._read_under_columns(line, courses)
        else:
            for course, _ in courses:
                self._add(self.term, course, is_failed)

    def _note_the_year(self, line: str, label: str) -> None:
        if fall := _school_year_in(line):
            self.fall = fall
        elif year := _year_of_study_in(label):
            self.first_year = self.first_year or year
            self.fall = self.start.year - (self.start.season != "fall") + year - self.first_year
            self.fall += self.start.season == "summer"

    def _resolved(self, when: _When) -> Term:
        term = when.term
        if term is None and self.fall is not None:
            term = Term.of(self.fall + (when.season != "fall"), when.season)
        if term is None:
            term = self.term or self.start
            while term.season != when.season:
                term = term.next(summer=True)
        self.term = term
        return term

    def _read_a_row(self, mentions: list[tuple[_When | _Course, int]], is_failed: bool) -> None:
        """A term stands before its courses, unless the line begins with a course."""
        items = [each for each, _ in mentions]
        comes_after = isinstance(items[0], _Course) and items[0].is_sure
        waiting: list[_Course] = []
        for item in items:
            if isinstance(item, _When):
                term = self._resolved(item)
                for course in waiting:
                    self._add(term, course, is_failed)
                waiting = []
            elif comes_after:
                waiting.append(item)
            else:
                self._add(self.term, item, is_failed)
        for course in waiting:
            self._add(self.term, course, is_failed)

    def _start_columns(self, line: str, whens: list[tuple[_When, int]]) -> None:
        between = line[whens[0][1] : whens[1][1]]
        self.separator = next((each for each in "\t|;," if each in between), None)
        if self.separator:
            cells = enumerate(_cells(line, self.separator))
            named = ((each, at) for at, cell in cells for each, _ in _mentions(cell))
            whens = [(each, at) for each, at in named if isinstance(each, _When)]
        self.columns = [_Column(at, when, self._resolved(when)) for when, at in whens]

    def _read_under_columns(self, line: str, courses: list[tuple[_Course, int]]) -> None:
        if self.separator:
            cells = enumerate(_cells(line, self.separator))
            named = ((each, at) for at, cell in cells for each, _ in _mentions(cell))
            courses = [(each, at) for each, at in named if isinstance(each, _Course)]
        # Text that is lined up by eye may start a little before its heading.
        slack = 0 if self.separator else 3
        for course, at in courses:
            to_the_left = [each for each in self.columns if each.place <= at + slack]
            column = to_the_left[-1] if to_the_left else self.columns[0]
            self._add(
                column.term if self.fall is None else self._resolved(column.when), course, False
            )

    def _add(self, term: Term | None, course: _Course, is_failed: bool) -> None:
        if term is None and course.is_sure:
            raise InvalidArgumentError(
                say(
                    f'{course.key} has no term. Write it as "Fall 2027: {course.key}".',
                    f"{course.key} 没有对应的学期。请写成“2027年秋季：{course.key}”。",
                )
            )
        if term is not None:
            self.found.append(Written(Slot(term, course.key, is_failed), course.is_sure))
        if len(self.found) > MOST_COURSES:
            raise InvalidArgumentError(
                say(
                    f"A plan to review has at most {MOST_COURSES} courses.",
                    f"要检查的计划最多 {MOST_COURSES} 门课。",
                )
            )

"""Turns a plan's file, table or mapping into lines of text."""

from __future__ import annotations

import csv
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

import pandas as pd

from ..core.arguments import items_of
from ..core.errors import InvalidArgumentError, warn_of
from ..core.files import File, open_path
from ..core.language import say
from ..core.tables import SEPARATORS, places_of
from ..core.terms import parse_season, parse_term, term_of
from ..student.attempts import plain
from ..student.record_files import LARGEST_FILE, pages_of
from .plan_words import SEASON, When, mentions_in, school_year_in, year_of_study_in

_HEADINGS = {
    "course": ("course", "courses", "course code", "class", "classes", "code", "课程", "课程代码"),
    "subject": ("subject", "subj", "dept"),
    "number": ("number", "course number", "crse"),
    "term": ("term", "quarter", "semester", "season", "when", "学期"),
    "year": ("year", "academic year", "学年"),
    "change": ("change", "变化"),
    "title": ("title", "名称"),
    "units": ("units", "学分"),
}
GRID_SEPARATORS = "\t|;,"
"""The comma is tried last, since a cell of a grid may list several courses."""
_FAILED = ("failed", "不及格")
_FILE = re.compile(r"[^\n]*\.(?:csv|tsv|txt|md|xlsx?|ods|pdf)", re.IGNORECASE)


def pages_of_a_plan(given: object) -> list[str]:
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
        typed = given if isinstance(given, str) else "\n".join(map(str, given))
        return [_in_columns(plain(typed))[0]]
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
            headings = cells_in(line, separator)
            places = places_of([re.sub(r" ?1$", "", each) for each in headings], _HEADINGS)
            if "term" in places and places.keys() & {"course", "number"} and not _has_terms(line):
                rows = csv.reader((each + "\n" for each in lines[at + 1 :]), delimiter=separator)
                return "\n".join(_as_line(row, places, headings) for row in rows), True
    return text, False


def _as_line(row: list[str], places: dict[str, int], headings: list[str]) -> str:
    cells = {name: " ".join(row[at].split()) for name, at in places.items() if at < len(row)}
    course = f"{cells.get('number', '')} {cells.get('course', '')}".strip()
    if course[:1].isdigit():
        course = f"{cells.get('subject', '')} {course}"
    elif not course and cells.get("title") and cells.get("units"):
        # As an open elective is in one of our own plans.
        course = re.sub(r"\W+", " ", cells["title"]) + f" ({cells['units'].removesuffix('.0')})"
    # "Course, Course 2, Course 3", or a heading that spans several cells.
    later = range(places.get("course", len(row)) + 1, len(row))
    more = (row[at] for at in later if _is_for_courses(headings[at : at + 1]))
    year, term = cells.get("year", ""), cells.get("term", "")
    when = f"{'Year ' * year.isdigit()}{year} {term}"
    if re.fullmatch(r"\d{4}", year):
        when = f"{term} {year}"
    failed = " (failed)" if cells.get("change") in _FAILED else ""
    return f"{when}: {'; '.join([course, *more])}{failed}"


def _is_for_courses(heading: list[str]) -> bool:
    return re.fullmatch(r"(?i)(?:(?:course|class|课程) ?\d)?", "".join(heading)) is not None


def with_years_as_rows(lines: list[str]) -> Iterator[str]:
    """Under a line of several years, each cell becomes a line with its year and its season."""
    years: dict[int, str] = {}
    separator = season = ""
    for line in lines:
        if heading := _heading_of_years(line):
            separator, years = heading
            continue
        cells = dict(enumerate(cells_in(line, separator))) if years else {}
        seasons = list(filter(SEASON.fullmatch, cells.values()))
        if len(seasons) == 1:
            season = seasons[0]
        elif years and _has_terms(line):
            # Such lines give their own terms, as seasons side by side or with their years.
            years = {}
        if years and season:
            yield from (f"{year} {season}: {cells.get(at, '')}" for at, year in years.items())
        else:
            yield line


def _heading_of_years(line: str) -> tuple[str, dict[int, str]] | None:
    """Its separator, and each year by its cell."""
    for separator in (each for each in GRID_SEPARATORS if each in line):
        cells = enumerate(cells_in(line, separator))
        years = {at: cell for at, cell in cells if year_of_study_in(cell) or school_year_in(cell)}
        if len(years) > 1 and not any(mentions_in(line)):
            return separator, years
    return None


def _has_terms(line: str) -> bool:
    return any(isinstance(each, When) for each, _ in mentions_in(line))


def cells_in(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator), [])]

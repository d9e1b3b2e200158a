"""Reads a plan as a student types or keeps it: terms as lines, as rows or as columns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..core.errors import InvalidArgumentError
from ..core.language import say
from ..core.terms import Term
from .plan_pages import GRID_SEPARATORS, cells_in, pages_of_a_plan, with_years_as_rows
from .plan_words import Named, When, asides_in, mentions_in, school_year_in, year_of_study_in
from .reviewing import Slot

LONGEST_TEXT = 100_000
MOST_COURSES = 200

_ENTRY_ENDS = re.compile(r"[,;|\t:、]")
_NOT_YET_CHOSEN = re.compile(r"(?i)\b(?:GE|general education|electives?)\b|选修|通识")
_UNITS = re.compile(r"(?i)\((\d{1,2})\)|\b(\d{1,2}) ?(?:units?\b|学分)")
_A_TERMS_LABEL = re.compile(r"\W*([A-Za-z]{1,2} ?'?\d\d(?:\d\d)?) ?:")


class Written(NamedTuple):
    slot: Slot
    is_sure: bool
    """False if it may be a title's words, as "Lab 4" is, which only the catalog can tell."""


@dataclass
class WrittenPlan:
    courses: list[Written] = field(default_factory=list)
    unchosen: dict[Term, float] = field(default_factory=dict)
    """The units of entries such as "GE (4)"."""
    unread: list[str] = field(default_factory=list)
    """Entries of a term that are not taken for a course of the plan."""


class _Column(NamedTuple):
    place: int
    """Its cell, or with no separator its place in the line."""
    when: When
    term: Term
    """What its heading means if no row names a year."""


def read_plan(given: object, start: Term) -> WrittenPlan:
    """`start` is the term that a plan with no years begins in, or after."""
    reader = _Reader(start)
    for page in pages_of_a_plan(given):
        if len(page) > LONGEST_TEXT:
            raise InvalidArgumentError(
                say(
                    f"A plan may have at most {LONGEST_TEXT:,} characters.",
                    f"计划最多 {LONGEST_TEXT:,} 个字符。",
                )
            )
        for line in with_years_as_rows(page.splitlines()):
            reader.read(line)
    if not reader.plan.courses:
        raise InvalidArgumentError(
            say(
                'The plan names no course in a term. Write it as "Fall 2027: MAT 21A, ECS 20".',
                "计划中没有排在某个学期的课程。请写成“2027年秋季：MAT 21A, ECS 20”。",
            )
        )
    return reader.plan


@dataclass
class _Reader:
    start: Term
    plan: WrittenPlan = field(default_factory=WrittenPlan)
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
        for aside in asides_in(line):
            self.plan.unread.append(aside[0].strip())
            line = line[: aside.start()] + " " * len(aside[0]) + line[aside.end() :]
        mentions = list(mentions_in(line))
        whens = [(each, at) for each, at in mentions if isinstance(each, When)]
        courses = [(each, at) for each, at in mentions if isinstance(each, Named)]
        is_failed = line.endswith(" (failed)")
        label = line[: mentions[0][1]] if mentions else line
        if not whens and (unknown := _A_TERMS_LABEL.match(line)):
            raise InvalidArgumentError(
                say(
                    f'Which term is "{unknown[1]}"? Write it as "Spring 2027" or "Summer 2027".',
                    f"“{unknown[1]}”是哪个学期？请写成“2027年春季”或“2027年夏季”。",
                )
            )
        if self.columns and (number := re.match(r"\W*([1-7])[ \t]*[\t|;,]", label)):
            label = f"Year {number[1]}"
        self._note_the_year(line, label)
        if not any(each.is_sure for each, _ in courses) and len(whens) > 1:
            self._start_columns(line, whens)
        elif whens and (whens[0][0].term or not courses or whens[0][1] < courses[0][1]):
            self.columns = []
            self._read_a_row(mentions, is_failed)
            if len(whens) == 1 and ":" in line:
                self._note_other_entries(line.partition(":")[2], self.term)
        elif self.columns:
            self._read_under_columns(line, courses)
        else:
            for course, _ in courses:
                self._add(self.term, course, is_failed)
            if _NOT_YET_CHOSEN.search(line):
                self._note_other_entries(line, self.term)

    def _note_other_entries(self, text: str, term: Term | None) -> None:
        """Those that name no course, such as a title or "GE (4)"."""
        for entry in map(str.strip, _ENTRY_ENDS.split(text)):
            if term is None or any(mentions_in(entry)) or not any(map(str.isalpha, entry)):
                continue
            if _NOT_YET_CHOSEN.search(entry) and (units := _UNITS.search(entry)):
                unchosen = self.plan.unchosen
                unchosen[term] = unchosen.get(term, 0) + int(units[1] or units[2])
            else:
                self.plan.unread.append(entry)

    def _note_the_year(self, line: str, label: str) -> None:
        if fall := school_year_in(line):
            self.fall = fall
        elif year := year_of_study_in(label):
            self.first_year = self.first_year or year
            self.fall = self.start.year - (self.start.season != "fall") + year - self.first_year
            self.fall += self.start.season == "summer"

    def _resolved(self, when: When) -> Term:
        term = when.term
        if term is None and self.fall is not None:
            term = Term.of(self.fall + (when.season != "fall"), when.season)
        if term is None:
            term = self.term or self.start
            while term.season != when.season:
                term = term.next(summer=True)
        self.term = term
        return term

    def _read_a_row(self, mentions: list[tuple[When | Named, int]], is_failed: bool) -> None:
        """A term stands before its courses, unless the line begins with a course."""
        items = [each for each, _ in mentions]
        comes_after = isinstance(items[0], Named) and items[0].is_sure
        waiting: list[Named] = []
        for item in items:
            if isinstance(item, When):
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

    def _start_columns(self, line: str, whens: list[tuple[When, int]]) -> None:
        between = line[whens[0][1] : whens[1][1]]
        self.separator = next((each for each in GRID_SEPARATORS if each in between), None)
        if self.separator:
            whens = [(each, at) for each, at in self._by_cell(line) if isinstance(each, When)]
        self.columns = [_Column(at, when, self._resolved(when)) for when, at in whens]

    def _read_under_columns(self, line: str, courses: list[tuple[Named, int]]) -> None:
        if self.separator:
            courses = [(each, at) for each, at in self._by_cell(line) if isinstance(each, Named)]
        # Text that is lined up by eye may start a little before its heading.
        slack = 0 if self.separator else 3
        for course, at in courses:
            to_the_left = [each for each in self.columns if each.place <= at + slack]
            column = to_the_left[-1] if to_the_left else self.columns[0]
            self._add(self._term_of(column), course, False)
        cells = self._cells(line)
        for column in self.columns:
            if _NOT_YET_CHOSEN.search(cell := cells.get(column.place, "")):
                self._note_other_entries(cell, self._term_of(column))

    def _cells(self, line: str) -> dict[int, str]:
        return dict(enumerate(cells_in(line, self.separator))) if self.separator else {}

    def _by_cell(self, line: str) -> Iterator[tuple[When | Named, int]]:
        cells = self._cells(line).items()
        return ((each, at) for at, cell in cells for each, _ in mentions_in(cell))

    def _term_of(self, column: _Column) -> Term:
        return column.term if self.fall is None else self._resolved(column.when)

    def _add(self, term: Term | None, course: Named, is_failed: bool) -> None:
        if term is None and course.is_sure:
            raise InvalidArgumentError(
                say(
                    f'{course.key} has no term. Write it as "Fall 2027: {course.key}", '
                    "or put it on your record if you have taken it.",
                    f"{course.key} 没有对应的学期。请写成“2027年秋季：{course.key}”；"
                    "如果已经修过，请写进成绩记录。",
                )
            )
        if term is not None:
            self.plan.courses.append(Written(Slot(term, course.key, is_failed), course.is_sure))
        if len(self.plan.courses) > MOST_COURSES:
            raise InvalidArgumentError(
                say(
                    f"A plan to review has at most {MOST_COURSES} courses.",
                    f"要检查的计划最多 {MOST_COURSES} 门课。",
                )
            )

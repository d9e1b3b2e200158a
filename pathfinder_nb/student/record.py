"""`pf.Record`: a student's courses and grades, and their frame."""

from __future__ import annotations

import html
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

import pandas as pd

from ..core.columns import STUDENT, Column, Kind, Schema
from ..core.errors import FileError, InvalidArgumentError, warn_of
from ..core.files import File, open_path
from ..core.frames import with_provenance
from ..core.language import Phrase, say
from ..core.privacy import output_metadata
from ..core.terms import term_of
from .attempts import (
    DONE,
    IN_PROGRESS,
    MOST_UNITS,
    NOT_PASSED,
    TRANSFER,
    USUAL_UNITS,
    Attempt,
    Counted,
    Credit,
    Mark,
    check_count,
    count,
    gpa_of,
    grade_in_words,
    is_pass,
)
from .listings import Listing
from .transcript_lines import words_of
from .transcripts import (
    LARGEST_FILE,
    Lines,
    headings_in,
    keys_of,
    pages_of,
    read_lines,
    read_pair,
    text_of,
)

# What the columns of a record's frame mean.

RECORD = Schema(
    STUDENT,
    (
        Column(
            "course",
            Kind.TEXT,
            "The course's key",
            label=Phrase("Course", "课程"),
            subject="course",
        ),
        Column(
            "grade",
            Kind.TEXT,
            "A letter, `P`, `NP`, `W`, `I`, `NG`, `in progress`, `transfer`, `not passed`, "
            "or `done` for a pass whose grade was not given",
            label=Phrase("Grade", "成绩"),
            wording=Phrase("your grade is {value}", "你的成绩为 {value}"),
            measure="grade",
        ),
        Column(
            "units",
            Kind.NUMBER,
            "Missing if they were not given",
            label=Phrase("Units", "学分"),
            wording=Phrase("{value} unit{s}", "{value} 学分"),
            measure="units",
            unit="units",
        ),
        Column("term", Kind.TEXT, "Such as `Fall 2025`", label=Phrase("Term", "学期")),
        Column(
            "credit",
            Kind.TEXT,
            "`UC`, `transfer`, or `exam` for AP, IB and A-Level credit",
            label=Phrase("Credit from", "学分来源"),
            choices={
                "UC": Phrase("taken at UC", "在 UC 修读"),
                "transfer": Phrase("transfer credit", "转学分"),
                "exam": Phrase("exam credit", "考试抵学分"),
            },
        ),
        Column(
            "mark",
            Kind.TEXT,
            "The transcript's mark on a repeat: `excluded` from the GPA, `included` in it, "
            "`no credit`, or `no units`",
            label=Phrase("Repeat mark", "重修标记"),
            choices={
                "excluded": Phrase("repeated, excluded from the GPA", "已重修，不计入绩点"),
                "included": Phrase("repeated, included in the GPA", "已重修，计入绩点"),
                "no credit": Phrase("no credit", "不计学分"),
                "no units": Phrase("earns no units", "不获得学分"),
            },
        ),
        Column(
            "in_gpa",
            Kind.FLAG,
            "Whether the grade counts in the GPA; worked out from the other columns",
            label=Phrase("In the GPA", "计入绩点"),
            choices={
                True: Phrase("counted in the GPA", "计入绩点"),
                False: Phrase("outside the GPA", "不计入绩点"),
            },
        ),
    ),
    shown=("course", "grade", "units", "term"),
)


# A record as a frame, a row an attempt, and back.


def frame_of(rows: Sequence[Counted], *, complete: bool) -> pd.DataFrame:
    records = [
        {**vars(row.attempt), "term": row.attempt.term and str(row.attempt.term)}
        | {"in_gpa": row.in_gpa}
        for row in rows
    ]
    columns = {
        column.name: pd.Series(column.values(records), dtype=column.kind.dtype)
        for column in RECORD.columns
    }
    return with_provenance(pd.DataFrame(columns), STUDENT.name, complete=complete)


def attempts_in(frame: pd.DataFrame) -> list[Attempt]:
    """Of a frame with our own column names. Only `course` and `grade` are needed."""
    rows = (
        {str(name): cell for name, cell in row.items() if not pd.isna(cell) and cell != ""}
        for row in frame.filter(list(RECORD.by_name)).to_dict("records")
    )
    return [attempt for row in rows if row for attempt in _attempts(row)]


def _attempts(row: dict[str, Any]) -> list[Attempt]:
    course = row.get("course", "")
    units = pd.to_numeric(row.get("units", 0), errors="coerce")
    allowed = {
        "units": 0 <= units <= MOST_UNITS,
        "credit": row.get("credit", "UC") in get_args(Credit),
        "mark": row.get("mark", "included") in get_args(Mark),
    }
    for name, is_allowed in allowed.items():
        if not is_allowed:
            shown = repr(str(row[name])[:20])
            raise InvalidArgumentError(
                say(
                    f"{course} cannot have {shown} in the column {name}.",
                    f"{course} 的 {name} 列不能是 {shown}。",
                )
            )
    return [
        Attempt(
            given.course,
            given.grade,
            float(units) if "units" in row else None,
            term_of(row["term"]) if "term" in row else None,
            given.credit if row.get("credit", "UC") == "UC" else row["credit"],
            row.get("mark", given.mark),
        )
        for given in read_pair(course, row.get("grade", ""))
    ]


LONGEST_TEXT = 100_000


class Record:
    """A student's courses and grades. It is personal data, and keeps no name or student id.

    Args:
        courses: A mapping such as `{"MAT 21A": "B+"}`, a table such as another record's `frame`,
            or text. Whatever is not understood is an error here; `parse` lists it instead.
    """

    def __init__(self, courses: Given = None) -> None:
        self.unread: list[str] = []
        """The lines that were not understood, less anything that may be a name or an id."""
        self.complete = True
        """False if any line was not understood, even before the record was saved."""
        self.counted: list[Counted] = []
        """Each attempt at a course, with what the rules on repeats make of it."""
        self.exams: frozenset[str] = frozenset()
        """The placement exams that were passed, by their names in the campus's rules."""
        if isinstance(courses, Record):
            self._fill(Lines([row.attempt for row in courses.counted], list(courses.unread)))
            self.complete = courses.complete
        elif courses is not None:
            self._fill(Lines(_attempts_of(courses)))
            if isinstance(courses, pd.DataFrame) and "prov_complete" in courses:
                self.complete = bool(courses["prov_complete"].all())

    @classmethod
    def parse(cls, text: str) -> Record:
        """Read a pasted transcript, rows copied from a page, or courses as one would type them."""
        if not isinstance(text, str):
            raise InvalidArgumentError(
                say("Give the record as text.", "请以文本形式提供成绩记录。")
            )
        record = cls()
        record._fill(_read(text))
        return record

    @classmethod
    def load(cls, file: str | os.PathLike[str] | File) -> Record:
        """Read a CSV, xlsx or text file. A workbook's sheets that name no course are left out."""
        if file == "":
            return cls()  # what a shared notebook has in place of the path
        opened = file if isinstance(file, File) else open_path(file, LARGEST_FILE)
        pages, notes = pages_of(opened)
        pages = [page for page in pages if _read(page).attempts]
        if not pages:
            raise FileError(
                say(
                    f"{opened.name} has no course that we can read. It needs a column of courses "
                    'such as "MAT 21A", and a column of grades.',
                    f"{opened.name} 中没有可识别的课程。需要一列课程（如“MAT 21A”）和一列成绩。",
                )
            )
        warn_of(notes)
        return cls.parse("\n".join(pages))

    @property
    def frame(self) -> pd.DataFrame:
        """A row for each time that a course was taken. `Record(frame)` reads it back."""
        return frame_of(self.counted, complete=self.complete)

    @property
    def completed(self) -> dict[str, str]:
        """Each course with the grade that stands, as `completed=` takes them."""
        return {row.attempt.course: row.attempt.standing for row in self.counted if row.stands}

    @property
    def units(self) -> float:
        """The units earned, with transfer and exam credit. Four a course where none were given."""
        return float(sum(row.attempt.weight for row in self.counted if row.earns_units))

    def gpa(self, courses: str | Iterable[str] | None = None) -> float | None:
        """The UC GPA, of all courses or of those named. None if none has a letter grade."""
        graded = [row.attempt for row in self.counted if row.in_gpa]
        if courses is None:
            return gpa_of(graded)
        named = [courses] if isinstance(courses, str) else courses
        keys = {key for each in named for key in _keys_in(each)}
        return gpa_of(each for each in graded if each.course in keys)

    @property
    def notes(self) -> list[str]:
        """What a reader of the GPA and the units should know."""
        notes = []
        attempts = [row.attempt for row in self.counted if row.in_gpa or row.earns_units]
        if any(each.units is None for each in attempts):
            notes.append(
                say(
                    f"A course whose units were not given counts as {USUAL_UNITS:g} units, so the "
                    "GPA and the units are estimates.",
                    f"未提供学分的课程按 {USUAL_UNITS:g} 学分计算，因此绩点和学分只是估计值。",
                )
            )
        if not self.complete:
            notes.append(
                say(
                    "Some lines were not understood, and count for nothing.",
                    "有些行未能识别，没有计入。",
                )
            )
        return notes

    def with_units(self, units: Mapping[str, float]) -> Record:
        """A copy in which courses that have no units take them from `units`, by course key."""
        attempts = [row.attempt for row in self.counted]
        copy = Record(self)
        copy.counted = count(
            [replace(a, units=units.get(a.course)) if a.units is None else a for a in attempts]
        )
        return copy

    def with_listings(self, listings: Mapping[str, Listing]) -> Record:
        """A copy with what a catalog says of its courses. Units that were given stay."""
        copy = self.with_units({key: each.units for key, each in listings.items() if each.units})
        attempts = (row.attempt for row in copy.counted)
        copy.counted = count(
            [
                replace(each, same_as=listings[each.course].same_as)
                if each.course in listings
                else each
                for each in attempts
            ]
        )
        return copy

    @property
    def counts_as(self) -> dict[str, Attempt]:
        """For each key that a rule may name, the attempt that it is judged by."""
        standing = [row.attempt for row in self.counted if row.stands]
        return {key: each for each in standing for key in each.same_as} | {
            each.course: each for each in standing
        }

    def updated(self, courses: Given) -> Record:
        """A copy with these courses added. A new grade replaces the one that stood.

        "Done" says less than a grade does, so it leaves a passing grade as it is.
        """
        standing = self.completed
        news = [
            row.attempt
            for row in Record(courses).counted
            if row.attempt.standing != standing.get(row.attempt.course)
            and not (row.attempt.grade == DONE and is_pass(standing.get(row.attempt.course, "")))
        ]
        changed = {each.course for each in news}
        copy = Record(self)
        kept = [row.attempt for row in self.counted if row.attempt.course not in changed]
        units = {row.attempt.course: row.attempt.units for row in self.counted}
        copy.counted = count(kept + news)
        return copy.with_units({key: value for key, value in units.items() if value is not None})

    def to_text(self) -> str:
        """A line for each attempt, which `parse` reads back to the same record."""
        return "\n".join(_line_of(row.attempt) for row in self.counted)

    def summary(self) -> str:
        """One line: how many courses, the units earned and the GPA."""
        standings, gpa = list(self.completed.values()), self.gpa()
        total, current = len(standings), standings.count(IN_PROGRESS)
        parts = [say(f"{total} course{'' if total == 1 else 's'}", f"{total} 门课")]
        if current:
            parts.append(say(f"{current} in progress", f"{current} 门在修"))
        parts.append(say(f"{self.units:g} units earned", f"已获 {self.units:g} 学分"))
        if gpa is not None:
            parts.append(say(f"GPA {gpa:.3f}", f"绩点 {gpa:.3f}"))
        return " · ".join(parts)

    def __len__(self) -> int:
        return len(self.counted)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self.counted == other.counted

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        table = [self._table().to_string(index=False)] if self.counted else []
        unread = [f"? {line}" for line in self.unread]
        return "\n".join([self.summary(), *table, *self.notes, *unread])

    def _repr_html_(self) -> tuple[str, Mapping[str, object]]:
        table = self._table().to_html(index=False, border=0) if self.counted else ""
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self.notes)
        unread = "".join(f"<li><code>{html.escape(line)}</code></li>" for line in self.unread)
        return (
            f'<div class="pf-record"><p><strong>{html.escape(self.summary())}</strong></p>'
            f"{table}{notes}{f'<ul>{unread}</ul>' if unread else ''}</div>"
        ), output_metadata("personal")

    def _table(self) -> pd.DataFrame:
        rows = [
            {
                say("Term", "学期"): row.attempt.term.say() if row.attempt.term else "",
                say("Course", "课程"): row.attempt.course,
                say("Grade", "成绩"): grade_in_words(row.attempt.grade),
                say("Units", "学分"): "" if row.attempt.units is None else f"{row.attempt.units:g}",
                say("Note", "备注"): _remark(row),
            }
            for row in self.counted
        ]
        table = pd.DataFrame(rows)
        return table.loc[:, (table != "").any()]

    def _fill(self, lines: Lines) -> None:
        check_count(len(lines.attempts))
        self.counted, self.unread = count(lines.attempts), lines.unread
        self.complete = not lines.unread


Given = Record | Mapping[str, str] | pd.DataFrame | Iterable[str] | None
"""What `completed=` and `record=` take."""


def read_record(completed: Given) -> dict[str, str]:
    """Each course's key and the grade that stands."""
    return (completed if isinstance(completed, Record) else Record(completed)).completed


def _line_of(attempt: Attempt) -> str:
    grade = {NOT_PASSED: "failed", TRANSFER: ""}.get(attempt.grade, attempt.grade)
    cells = [
        attempt.course,
        f"{grade}^" if attempt.mark == "no units" else grade,
        "" if attempt.units is None else f"{attempt.units:g} units",
        str(attempt.term or ""),
        {"UC": "", "transfer": "transfer", "exam": "AP"}[attempt.credit],
        "" if attempt.mark in (None, "no units") else str(attempt.mark),
    ]
    return "  ".join(filter(None, cells))


def _remark(row: Counted) -> str:
    attempt = row.attempt
    if attempt.mark:
        return RECORD.by_name["mark"].choices[attempt.mark].say()
    if attempt.credit == "exam" or (attempt.credit == "transfer" and attempt.grade != TRANSFER):
        return RECORD.by_name["credit"].choices[attempt.credit].say()
    if row.stands or row.earns_units:
        return ""
    if row.in_gpa:
        return say("repeated, included in the GPA", "已重修，计入绩点")
    return say("another attempt counts instead", "以另一次修读为准")


def _attempts_of(given: object) -> list[Attempt]:
    if isinstance(given, pd.DataFrame):
        check_count(len(given))
        if {"course", "grade"} <= set(given.columns):
            return attempts_in(given)
        if headings_in([str(name) for name in given.columns]):
            cells = given.astype(object).where(given.notna(), "").to_numpy().tolist()
            return _all_read(text_of([list(given.columns), *cells]))
    elif isinstance(given, Mapping | pd.Series):
        check_count(len(given))
        return _of_pairs(given.items())
    elif isinstance(given, str):
        return _all_read(given)
    elif isinstance(given, Iterable) and not isinstance(given, bytes):
        entries = []
        for entry in given:
            entries.append(str(entry))
            check_count(len(entries))
        return _all_read("\n".join(entries))
    raise InvalidArgumentError(
        say(
            'Give the completed courses as in {"ECS 20": "B+"}.',
            '请按 {"ECS 20": "B+"} 的形式提供已修课程。',
        )
    )


def _of_pairs(pairs: Iterable[tuple[object, object]]) -> list[Attempt]:
    by_course: dict[str, list[Attempt]] = {}
    for course, grade in pairs:
        read = read_pair(course, grade)
        for key in dict.fromkeys(each.course for each in read):
            new = [each for each in read if each.course == key]
            if (old := by_course.setdefault(key, new)) != new:
                one, other = old[-1].grade, new[-1].grade
                raise InvalidArgumentError(
                    say(
                        f"{key} is given as both {one} and {other}. Give the one that counts.",
                        f"{key} 同时写成了 {one} 和 {other}。请只保留有效的那个。",
                    )
                )
    return [attempt for attempts in by_course.values() for attempt in attempts]


def _read(text: str) -> Lines:
    if len(text) > LONGEST_TEXT:
        raise InvalidArgumentError(
            say(
                f"A record may have at most {LONGEST_TEXT:,} characters.",
                f"成绩记录最多 {LONGEST_TEXT:,} 个字符。",
            )
        )
    return read_lines(text.splitlines())


def _all_read(text: str) -> list[Attempt]:
    lines = _read(text)
    if lines.unread:
        shown = repr(lines.unread[0][:60])
        raise InvalidArgumentError(
            say(
                f"{shown} is not understood. Give each course once, by its code, with a letter "
                'grade, P, NP, "in progress" or "transfer", as in ECS 20=B+.',
                f"无法识别 {shown}。每门课请只写一次，写出课程代码，以及字母成绩、P、NP、“在修”"
                "或“转学分”，例如 ECS 20=B+。",
            )
        )
    return lines.attempts


def _keys_in(named: object) -> Sequence[str]:
    return [key for word in words_of(str(named)) for key in word.courses] or keys_of(named)

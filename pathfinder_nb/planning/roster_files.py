"""A spreadsheet with a row for each student and course, as a record for each student."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..core.errors import FileError
from ..core.files import File
from ..core.language import Phrase, say
from ..core.loop import checkpoint
from ..core.tables import Layout, Table, read_tables
from ..student.attempts import MOST_COURSES, Attempt, grade_of, plain
from ..student.record import Record
from ..student.record_files import HEADINGS, as_line
from ..student.transcripts import Lines, read_lines

MOST_STUDENTS = 5_000
LARGEST_FILE = 50 * 2**20

_LONGEST_CELL = 200
_FOOTER = re.compile(r"\W*(?:(?:grand |sub)?totals?|合计|总计)?\W*", re.IGNORECASE)
# A column of notes is never read: an advisor's "may transfer" is no transfer credit.
_LAYOUT = Layout(
    {
        "student_id": ("Student ID", "SID", "student number", "student no", "ID", "学号"),
        "name": ("Student", "student name", "full name", "advisee", "姓名", "学生", "学生姓名"),
        "first_name": ("given name", "first", "名"),
        "last_name": ("surname", "family name", "last", "姓"),
        "email": ("student email", "email address", "邮箱"),
        **{name: HEADINGS[name] for name in ("course", "subject", "grade", "units", "term")},
        "year": HEADINGS["year"],
        "status": HEADINGS["status"],
        "credit_type": (),
    },
    required=(("name", "student_id", "last_name", "email"), "course", ("grade", "status")),
    most_rows=300_000,
    largest=LARGEST_FILE,
)

_NO_STUDENT = Phrase(
    "It names no student. Fill in the name or id on every row.",
    "这一行没有写学生。请在每一行填写姓名或学号。",
)
_NO_ID = Phrase(
    "It has no id, and other rows of that name have one.", "这一行没有学号，而同名的其他行有。"
)
_OTHER_NAME = Phrase(
    "Its id has another name on other rows.", "这个学号在其他行中对应的是另一个姓名。"
)
_NO_COURSE = Phrase("It has a grade and no course.", "这一行有成绩，但没有课程。")
_NO_GRADE = Phrase(
    'It has no grade. For a course now being taken, write "in progress".',
    "这一行没有成绩。正在修读的课程请写“在修”。",
)
_BAD_GRADE = Phrase(
    'Its grade is not a letter grade, P, NP, "in progress" or "transfer".',
    "成绩不是字母成绩、P、NP、“在修”或“转学分”。",
)
_UNREAD = Phrase(
    "Its course, units or term is not understood. A course is a code, such as ECS 20.",
    "无法识别这一行的课程、学分或学期。课程应写成代码，例如 ECS 20。",
)
_TOO_MANY = Phrase("The student has too many courses.", "这名学生的课程太多。")


@dataclass(frozen=True)
class BadRow:
    place: str
    student: str
    course: str
    grade: str
    problem: str


@dataclass
class Advisee:
    name: str
    id: str
    attempts: list[Attempt] = field(default_factory=list)
    bad_rows: int = 0
    """Those left out that are, or may be, this student's."""

    @property
    def record(self) -> Record:
        record = Record.of(Lines(self.attempts))
        record.complete = not self.bad_rows
        return record


@dataclass(frozen=True)
class _Row:
    place: str
    cells: dict[str, str]

    @property
    def id(self) -> str:
        given = self.cells.get("student_id") or self.cells.get("email", "")
        return given.removesuffix(".0")  # as a spreadsheet may write a whole number

    @property
    def name(self) -> str:
        parts = (self.cells.get(part, "") for part in ("first_name", "last_name"))
        given = self.cells.get("name", "")
        return " ".join(parts).strip() or given

    @property
    def spelling(self) -> str:
        """The same for "Lee, Ann" and "ann  lee". The order counts: Li Yang is not Yang Li."""
        last, _, first = self.name.casefold().rpartition(",")
        return " ".join(f"{first} {last}".split())

    @property
    def key(self) -> tuple[str, str]:
        return ("id", self.id.casefold()) if self.id else ("name", self.spelling)


class RosterFile(NamedTuple):
    students: Sequence[Advisee] = ()
    bad_rows: Sequence[BadRow] = ()
    notes: Sequence[str] = ()


def read_roster(file: File) -> RosterFile:
    """A row that could be another student's goes to nobody, so that no page holds it."""
    tables = read_tables(file, _LAYOUT)
    rows = list(_rows_of(tables))
    people = _People(rows, file.name)
    read: dict[str, list[Attempt]] = {}
    bad_rows, above = [], None
    for row in rows:
        checkpoint()
        doubt, suspects = people.doubt_about(row, above)
        problem = doubt
        if doubt is None:
            above = people.by_key[row.key]
            suspects, problem = [above], _add_course(above, row, read)
        if problem is not None:
            for suspect in suspects:
                suspect.bad_rows += 1
            course, grade = (row.cells.get(name, "") for name in ("course", "grade"))
            bad_rows.append(BadRow(row.place, row.name or row.id, course, grade, problem.say()))
    return RosterFile(list(people.by_key.values()), bad_rows, tables[0].notes)


class _People:
    """The students, each under an id or else a name."""

    def __init__(self, rows: list[_Row], file_name: str) -> None:
        names: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for row in rows:
            if row.id and row.name:
                names[row.key][row.spelling] += 1
        self._usual = {key: found.most_common(1)[0][0] for key, found in names.items()}
        self._with_id: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for key, spelling in self._usual.items():
            self._with_id[spelling].append(key)
        self.by_key: dict[tuple[str, str], Advisee] = {}
        for row in rows:
            if self._doubt(row) is None:
                student = self.by_key.setdefault(row.key, Advisee(row.name, row.id))
                student.name = student.name or row.name
        if len(self.by_key) > MOST_STUDENTS:
            raise FileError(
                say(
                    f"{file_name} has over {MOST_STUDENTS:,} students. Split it.",
                    f"{file_name} 中的学生超过 {MOST_STUDENTS:,} 人，请拆分。",
                )
            )

    def doubt_about(self, row: _Row, above: Advisee | None) -> tuple[Phrase | None, list[Advisee]]:
        """Why it is not known whose row this is, and whose it may be."""
        doubt = self._doubt(row)
        if doubt is None:
            return None, []
        if doubt is _NO_STUDENT:
            return doubt, [above] if above else []
        keys = {row.key, ("name", row.spelling), *self._with_id.get(row.spelling, ())}
        return doubt, [self.by_key[key] for key in keys if key in self.by_key]

    def _doubt(self, row: _Row) -> Phrase | None:
        if not row.id and not row.spelling:
            return _NO_STUDENT
        if not row.id:
            return _NO_ID if row.spelling in self._with_id else None
        return _OTHER_NAME if row.name and row.spelling != self._usual[row.key] else None


def _rows_of(tables: list[Table]) -> Iterator[_Row]:
    for table in tables:
        for number, cells in zip(table.row_numbers, table.cells.to_pylist(), strict=True):
            filled = {name: _tidy(cell) for name, cell in cells.items() if cell}
            row = _Row(table.place(number), filled)
            if "course" in filled or "grade" in filled or not _FOOTER.fullmatch(row.name or row.id):
                yield row


def _tidy(cell: str) -> str:
    return " ".join(plain(cell[:_LONGEST_CELL]).split())


def _add_course(student: Advisee, row: _Row, read: dict[str, list[Attempt]]) -> Phrase | None:
    """What is wrong with the row, if anything. `read` keeps the lines seen so far."""
    cells = {name: cell for name, cell in row.cells.items() if name != "year"}
    # A column called Year may as well be the student's year of study.
    year = row.cells.get("year", "")
    if re.fullmatch(r"\d{4}", year) and re.fullmatch(r"\D+", cells.get("term", "")):
        cells["year"] = year
    grade = cells.get("grade") or cells.get("status", "")
    if "course" not in cells:
        return _NO_COURSE if "grade" in cells else None  # a student who has taken nothing yet
    line = as_line(cells | {"source": cells.get("credit_type", "")})
    if line not in read:
        lines = read_lines([line])
        read[line] = [] if lines.unread else lines.attempts
    if not read[line]:
        return _NO_GRADE if not grade else _UNREAD if grade_of(grade) else _BAD_GRADE
    if len(student.attempts) + len(read[line]) > MOST_COURSES:
        return _TOO_MANY
    student.attempts += read[line]
    return None

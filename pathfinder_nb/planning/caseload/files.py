"""A spreadsheet with a row for each student and course, as the attempts of each student."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...core.files import File
from ...core.language import Phrase
from ...core.loop import checkpoint
from ...core.tables import Layout, Table, read_tables
from ...student.attempts import MOST_COURSES, Attempt, grade_of, plain
from ...student.record_files import HEADINGS, as_line
from ...student.transcripts import read_lines
from .people import Advisee, People, Row, with_ids

LARGEST_FILE = 50 * 2**20

_LONGEST_CELL = 200
_FOOTER = re.compile(r"\W*(?:(?:grand |sub)?totals?|合计|总计)?\W*", re.IGNORECASE)
# A column of notes is never read: an advisor's "may transfer" is no transfer credit.
_LAYOUT = Layout(
    {
        "student_id": ("Student ID", "SID", "student number", "student no", "学号"),
        "id": (),
        "name": ("Student", "student name", "full name", "advisee", "姓名", "学生", "学生姓名"),
        "first_name": ("given name", "first", "名"),
        "last_name": ("surname", "family name", "last", "姓"),
        "email": ("student email", "email address", "邮箱"),
        "major": ("current major", "primary major", "major name", "major 1", "majors", "专业"),
        **{name: HEADINGS[name] for name in ("course", "subject", "grade", "units", "term")},
        "year": HEADINGS["year"],
        "status": HEADINGS["status"],
        "credit_type": (),
    },
    required=(("name", "student_id", "id", "last_name", "email"), "course", ("grade", "status")),
    most_rows=300_000,
    largest=LARGEST_FILE,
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
_BAD_UNITS = Phrase(
    "Its units are not a number that a course could have.", "学分不是一门课可能有的数字。"
)
_UNREAD = Phrase(
    "Its course or term is not understood. A course is a code, such as ECS 20.",
    "无法识别这一行的课程或学期。课程应写成代码，例如 ECS 20。",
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
class RosterFile:
    students: Sequence[Advisee] = ()
    bad_rows: list[BadRow] = field(default_factory=list)
    notes: Sequence[str] = ()

    def leave_out(self, row: Row, problem: str, students: Sequence[Advisee]) -> None:
        """`students` are those whose row it is, or may be."""
        for each in students:
            each.bad_rows += 1
        course, grade = (row.cells.get(name, "") for name in ("course", "grade"))
        who = row.name or row.id or row.rounded_id
        self.bad_rows.append(BadRow(row.place, who, course, grade, problem))


def read_roster(file: File) -> RosterFile:
    """A row that could be another student's goes to nobody, so that no page holds it."""
    tables = read_tables(file, _LAYOUT)
    sheets = [with_ids(list(_rows_of(table)), file.name) for table in tables]
    rows = [row for own, _ in sheets for row in own]
    people = People(rows, file.name)
    notes = dict.fromkeys([*tables[0].notes, *(note for _, own in sheets for note in own)])
    roster = RosterFile(people.students, notes=list(notes))
    read: dict[str, list[Attempt]] = {}
    above = None
    for row in rows:
        checkpoint()
        problem, students = people.whose(row, above)
        if problem is None:
            (above,) = students
            above.major = above.major or row.cells.get("major", "")
            problem = _add_course(above, row, read)
        if problem is not None:
            roster.leave_out(row, problem.say(), students)
    for student in roster.students:
        student.major = _latest_major(student)
    return roster


def _rows_of(table: Table) -> Iterator[Row]:
    for number, cells in zip(table.row_numbers, table.cells.to_pylist(), strict=True):
        checkpoint()
        filled = {name: _tidy(cell) for name, cell in cells.items() if cell}
        row = Row(table.place(number), filled)
        who = row.name or next(filter(None, map(filled.get, ("student_id", "id", "email"))), "")
        if "course" in filled or "grade" in filled or not _FOOTER.fullmatch(who):
            yield row


def _tidy(cell: str) -> str:
    return " ".join(plain(cell[:_LONGEST_CELL]).split())


def _add_course(student: Advisee, row: Row, read: dict[str, list[Attempt]]) -> Phrase | None:
    """What is wrong with the row, if anything. `read` keeps the lines seen so far."""
    cells = {name: cell for name, cell in row.cells.items() if name != "year"}
    # A column called Year may as well be the student's year of study.
    year = row.cells.get("year", "")
    if re.fullmatch(r"\d{4}", year) and re.fullmatch(r"\D+", cells.get("term", "")):
        cells["year"] = year
    if "course" not in cells:
        return _NO_COURSE if "grade" in cells else None  # a student who has taken nothing yet
    attempts = _attempts_in(cells, read)
    if not attempts:
        if not (grade := cells.get("grade") or cells.get("status", "")):
            return _NO_GRADE
        if _attempts_in(cells | {"units": ""}, read):
            return _BAD_UNITS
        return _UNREAD if grade_of(grade) else _BAD_GRADE
    if len(student.attempts) + len(attempts) > MOST_COURSES:
        return _TOO_MANY
    student.attempts += [(row, each) for each in attempts]
    return None


def _attempts_in(cells: dict[str, str], read: dict[str, list[Attempt]]) -> list[Attempt]:
    line = as_line(cells | {"source": cells.get("credit_type", "")})
    if line not in read:
        lines = read_lines([line])
        read[line] = [] if lines.unread else lines.attempts
    return read[line]


def _latest_major(student: Advisee) -> str:
    """A file may give the major as it was in each term."""
    dated = [
        (each.term, row) for row, each in student.attempts if each.term and "major" in row.cells
    ]
    return max(dated, key=lambda pair: pair[0])[1].cells["major"] if dated else student.major

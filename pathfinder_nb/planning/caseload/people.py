"""Whose each row of a spreadsheet is. Where that is in doubt, nobody is merged or split."""

from __future__ import annotations

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from ...core.errors import FileError
from ...core.grades import POINTS
from ...core.language import Phrase, say
from ...core.names import name_key
from ...student.attempts import Attempt

MOST_STUDENTS = 5_000

_SCIENTIFIC = re.compile(r"\d[.,]?(?P<decimals>\d*)e\+?(?P<exponent>\d{1,2})", re.IGNORECASE)
# What 9.12346E+11 becomes once the file is opened and saved again.
_PADDED = re.compile(r"\d{6}0{6,}")
_MOST_SKIPPED = 3
"""Row numbers leave gaps where rows were deleted: up to so many numbers to a row."""
_FEWEST_IN_A_RUN = 3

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
_ROUNDED = Phrase(
    "A spreadsheet has rounded this id, so it may be several students'. Export the ids as text.",
    "这个学号被电子表格四舍五入过，可能对应多名学生。请把学号按文本格式导出。",
)
_AN_ID_A_ROW = Phrase(
    "Each row of this name has another id, so it may be one student or several. Check the ids.",
    "这个姓名的每一行学号都不同，可能是一名学生，也可能是多名。请核对学号。",
)
_NAMESAKES = Phrase(
    "This name has two grades for one course in one term, so it may be two students'. Add ids.",
    "这个姓名在同一学期的同一门课有两个成绩，可能是两名学生。请加上学号。",
)
_IDS_ROUNDED = Phrase(
    "{file} has ids that a spreadsheet rounded, so those students are told apart by name.",
    "{file} 中有学号被电子表格四舍五入过，这些学生改按姓名区分。",
)
_ROW_NUMBERS = Phrase(
    "The column ID of {file} numbers its rows, so students are told apart by name.",
    "{file} 的 ID 列只是行号，因此学生按姓名区分。",
)
_ONLY_ROW_NUMBERS = Phrase(
    "The column ID of {file} seems to number its rows, and no other says whose each row is. Add a "
    "column for Student, or call this one Student ID if it is that.",
    "{file} 的 ID 列像是行号，而其他列也看不出每一行属于谁。请加上“姓名”列；"
    "如果它确实是学号，请把表头改为“学号”。",
)
_ONLY_SURNAMES = Phrase(
    "{file} has only last names, which two students may share. Add their first names or ids.",
    "{file} 中只有姓，而不同的学生可能同姓。请加上名字或学号。",
)


@dataclass
class Advisee:
    name: str
    id: str
    attempts: list[tuple[Row, Attempt]] = field(default_factory=list)
    major: str = ""
    """As the file spells it."""
    bad_rows: int = 0
    """Those left out that are, or may be, this student's."""
    doubt: Phrase | None = None
    """Why this may be several people. Then no row is theirs, and they get no page."""


@dataclass(frozen=True)
class Row:
    place: str
    cells: dict[str, str]
    """`id` is a column called only ID, which may or may not be the student's."""
    id: str = ""
    rounded_id: str = ""

    @functools.cached_property
    def name(self) -> str:
        """All that its columns say, since any one may be the same for two students."""
        given, first, last = (self.cells.get(e, "") for e in ("name", "first_name", "last_name"))
        if first and last and _words(given) <= _words(f"{first} {last}"):
            return f"{first} {last}"
        first, last = ("" if _words(part) <= _words(given) else part for part in (first, last))
        return " ".join(filter(None, [first, given, last]))

    @functools.cached_property
    def spelling(self) -> str:
        """The same for "Lee, Ann" and "ann  lee". The order counts: Li Yang is not Yang Li."""
        last, _, first = self.name.rpartition(",")
        return name_key(f"{first} {last}")

    @functools.cached_property
    def key(self) -> tuple[str, str]:
        """A spreadsheet drops an id's dashes and leading zeros."""
        if not self.id:
            return (self.rounded_id, self.spelling)
        digits = re.sub("[- ]", "", self.id)
        return (str(int(digits)) if digits.isdecimal() else self.id.casefold(), "")


def _words(name: str) -> set[str]:
    return set(name_key(name).split())


def with_ids(rows: Sequence[Row], file: str) -> tuple[list[Row], list[str]]:
    """One sheet's rows, each with the id that can be trusted; and notes on those that cannot."""
    notes, columns = [], ["student_id", "id"]
    has_others = any(row.name or row.cells.keys() & {"student_id", "email"} for row in rows)
    if _numbers_the_rows(rows):
        if not has_others:
            raise FileError(_ONLY_ROW_NUMBERS.say(file=file))
        columns.remove("id")
        notes += [] if any("student_id" in row.cells for row in rows) else [_ROW_NUMBERS]
    ids = [_whole(next(filter(None, map(row.cells.get, columns)), "")) for row in rows]
    names: defaultdict[str, set[str]] = defaultdict(set)
    for id_, row in zip(ids, rows, strict=True):
        names[id_].add(row.spelling)

    def read(id_: str, row: Row) -> Row:
        is_one_name = len(names[id_]) == 1 and row.spelling
        is_rounded = _SCIENTIFIC.fullmatch(id_) or (_PADDED.fullmatch(id_) and not is_one_name)
        if id_ and not is_rounded:
            return replace(row, id=id_)
        return replace(row, id=row.cells.get("email", ""), rounded_id=id_)

    found = list(map(read, ids, rows))
    if any(row.rounded_id and row.name and not row.id for row in found):
        notes.append(_IDS_ROUNDED)
    if not any(row.id or row.cells.keys() & {"name", "first_name"} for row in found) and any(
        row.name for row in found
    ):
        raise FileError(_ONLY_SURNAMES.say(file=file))
    return found, [each.say(file=file) for each in notes]


def _whole(id_: str) -> str:
    """As it was before a spreadsheet wrote it as a number, if no digit was lost."""
    found = _SCIENTIFIC.fullmatch(id_)
    if found and len(found["decimals"]) >= int(found["exponent"]):
        return str(int(Decimal(id_.replace(",", "."))))
    return id_.removesuffix(".0")


def _numbers_the_rows(rows: Sequence[Row]) -> bool:
    """Whether the column ID counts up, and nobody has the same number twice."""
    cells = [(_whole(row.cells["id"]), row.spelling) for row in rows if "id" in row.cells]
    if len(cells) < 2 or len(set(cells)) < len(cells) or not all(n.isdecimal() for n, _ in cells):
        return False
    numbers, names = [int(n) for n, _ in cells], Counter(name for _, name in cells)
    if not any(names):
        return len(numbers) >= _FEWEST_IN_A_RUN and min(numbers) <= 2 and _is_a_run(numbers)
    return max(names.values()) > 1 and max(numbers) - min(numbers) < _MOST_SKIPPED * len(numbers)


def _is_a_run(numbers: Sequence[int]) -> bool:
    return max(numbers) - min(numbers) + 1 == len(numbers)


class People:
    """The students, each under an id or else a name."""

    def __init__(self, rows: Sequence[Row], file_name: str) -> None:
        names: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._rows_by_name: defaultdict[str, list[Row]] = defaultdict(list)
        for row in (each for each in rows if each.spelling):
            self._rows_by_name[row.spelling].append(row)
            if row.id:
                names[row.key][row.spelling] += 1
        self._usual = {key: found.most_common(1)[0][0] for key, found in names.items()}
        self._with_id: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for key, spelling in self._usual.items():
            self._with_id[spelling].append(key)
        self._in_doubt = {name: _doubt_of(own) for name, own in self._rows_by_name.items()}
        self._by_key: dict[tuple[str, str], Advisee] = {}
        for row in rows:
            if doubt := self._doubt_of_the_student(row):
                self._by_key[self._key_of(row)] = Advisee(row.name, row.rounded_id, doubt=doubt)
            elif self._doubt_of_the_row(row) is None:
                student = self._by_key.setdefault(row.key, Advisee(row.name, row.id))
                student.name = student.name or row.name
        if len(self._by_key) > MOST_STUDENTS:
            raise FileError(
                say(
                    f"{file_name} has over {MOST_STUDENTS:,} students. Split it.",
                    f"{file_name} 中的学生超过 {MOST_STUDENTS:,} 人，请拆分。",
                )
            )

    @property
    def students(self) -> list[Advisee]:
        return list(self._by_key.values())

    def whose(self, row: Row, above: Advisee | None) -> tuple[Phrase | None, list[Advisee]]:
        """The one student; or else why that is not known, and whose the row may be."""
        if doubt := self._doubt_of_the_student(row):
            return doubt, [self._by_key[self._key_of(row)]]
        doubt = self._doubt_of_the_row(row)
        if doubt is None:
            return None, [self._by_key[row.key]]
        if doubt is _NO_STUDENT:
            return doubt, [above] if above else []
        keys = {row.key, ("", row.spelling), *self._with_id.get(row.spelling, ())}
        return doubt, [self._by_key[key] for key in keys if key in self._by_key]

    def _key_of(self, row: Row) -> tuple[str, str]:
        """Of a student who is in doubt, whose ids tell nothing."""
        return ("", row.spelling) if row.spelling else row.key

    def _doubt_of_the_student(self, row: Row) -> Phrase | None:
        if row.rounded_id and not (row.id or row.spelling):
            return _ROUNDED
        return self._in_doubt.get(row.spelling)

    def _doubt_of_the_row(self, row: Row) -> Phrase | None:
        if not row.id and not row.spelling:
            return _NO_STUDENT
        if not row.id:
            return _NO_ID if row.spelling in self._with_id else None
        return _OTHER_NAME if row.name and row.spelling != self._usual[row.key] else None


def _doubt_of(rows: Sequence[Row]) -> Phrase | None:
    """Of all the rows of one name."""
    ids = {row.id for row in rows}
    if ids == {""}:
        return _NAMESAKES if _has_two_grades(rows) else None
    is_called_an_id = all(row.cells.keys() & {"student_id", "email"} for row in rows)
    fewest = _FEWEST_IN_A_RUN if is_called_an_id else 2
    # Namesakes with a row each would hardly all have taken different courses.
    courses = {_course_of(row) for row in rows}
    is_one_record = fewest <= len(rows) == len(ids - {""}) == len(courses)
    return _AN_ID_A_ROW if is_one_record else None


def _has_two_grades(rows: Iterable[Row]) -> bool:
    """Two letters. A course may well be dropped and taken, or be a seminar with two sections."""
    dated = (row for row in rows if row.cells.keys() >= {"term", "course", "grade"})
    marks = (((row.key, _course_of(row)), row.cells["grade"].upper()) for row in dated)
    grades = {(course, grade) for course, grade in marks if grade in POINTS}
    return len(grades) > len({course for course, _ in grades})


def _course_of(row: Row) -> tuple[str, ...]:
    """With its term, as the row spells them."""
    cells = (row.cells.get(name, "") for name in ("subject", "course", "term", "year"))
    return tuple(each.casefold().replace(" ", "") for each in cells)

"""Reads a whole transcript, pasted or in a file, line by line under its headings."""

from __future__ import annotations

import csv
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ..core.codes import parse_code, series_keys, usual_key
from ..core.errors import FileError, InvalidArgumentError
from ..core.files import File
from ..core.language import say
from ..core.tables import (
    SEPARATORS,
    Grid,
    cell_text,
    encoding_notes,
    in_utf8,
    is_workbook,
    places_of,
    sheets,
)
from ..core.terms import Term, current_term, parse_term
from .attempts import (
    DONE,
    IN_PROGRESS,
    MOST_UNITS,
    NOT_PASSED,
    TRANSFER,
    UNFINISHED,
    Attempt,
    Credit,
    check_count,
    grade_of,
    may_be_repeated,
    plain,
)
from .transcript_lines import (
    Entry,
    NotUnderstoodError,
    Reading,
    Word,
    credit_in,
    entries_of,
    has_points,
    mark_in,
    read_entry,
    runs_on,
    words_of,
)

# Keeps names and student ids out of the lines that a record lists as not understood.

HIDDEN = "…"

_LONGEST_LINE = 300
_LABELLED = re.compile(
    r"\b(?:name|student|sid|id|ssn|dob|(?:date of )?birth(?: ?date)?|e-?mail|address|phone"
    r"|advis[eo]r|instructor|kerberos|login)\b ?(?:id|name|number|no\.?)?\s*[:#=\t]"
    r"|\b(?:student (?:id|name|number)|my name is|(?:transcript|record|prepared) (?:of|for))\b"
    r"|\bissued to\b|姓名|学号|我叫",
    re.IGNORECASE,
)
_ID = re.compile(r"[A-Za-z]?\d{7,}|\d{3}[- ]\d{2,3}[- ]\d{3,4}|\S{1,64}@\S+")
_CAPITALISED = r"(?:[A-ZÀ-Þ][^\W\d_]*(?:['-][^\W\d_]+)*\.?)(?![\w+-])"
_NAME = re.compile(rf"(?<!\w){_CAPITALISED}(?:,?\s+{_CAPITALISED})+|^[\u3400-\u9fff]{{2,4}}$")


def identifies(line: str) -> bool:
    return bool(_LABELLED.search(line) or _ID.search(line))


def names_in(line: str) -> set[str]:
    """Of a line that identifies someone, the words that may be the name."""
    rest = _ID.sub(" ", _LABELLED.sub(" ", line))
    return {word.text.lower() for word in words_of(rest) if word.kind == "word"}


def without_ids(line: str) -> str:
    return _ID.sub(" ", line)


def without_identity(line: str, names: set[str]) -> str:
    """Words in capitals may be a name, unless the line has a course or a grade for them to be."""
    if len(line) > _LONGEST_LINE:
        line = line[:_LONGEST_LINE].rpartition(" ")[0] + HIDDEN
    if label := _LABELLED.search(line):
        line = f"{line[: label.end()]} {HIDDEN}"
    line = _ID.sub(HIDDEN, line)
    line = re.sub(r"[^\W\d_]{3,}", lambda m: HIDDEN if m[0].lower() in names else m[0], line)
    words = words_of(line)
    is_a_row = any(word.kind in ("course", "exam", "units") for word in words) or any(
        word.kind == "grade" and len(word.text) > 1 for word in words
    )
    return line if is_a_row else _NAME.sub(HIDDEN, line)


# A record that has column headings: a spreadsheet, or a table pasted with its first row.

HEADINGS = {
    "course": (
        *("course code", "course id", "course", "code", "class", "course number", "course no"),
        *("crse", "number", "catalog number", "课程代码", "课程编号", "课号", "课程"),
    ),
    "subject": ("subj", "subject code", "dept", "department", "科目", "学科"),
    "grade": ("final grade", "letter grade", "official grade", "grade", "mark", "result", "成绩"),
    "units": ("unit", "credits", "credit hours", "hours", "units attempted", "credit", "学分"),
    "term": ("quarter", "semester", "term taken", "term code", "when", "学期"),
    "year": ("学年", "年份"),
    "status": ("状态",),
    "source": ("type", "credit type", "origin", "来源"),
    "notes": ("note", "repeat", "repeated", "r", "remarks", "comments", "comment", "备注"),
}
"""Our name for each column that we read, and its spellings, the preferred first."""

_QUOTED_CELL = re.compile(
    rf'(?<![^{SEPARATORS}\n]) ?"(?:[^"]|""){{0,2000}}+"(?=[{SEPARATORS}\n]|$)'
)


def headings_in(cells: Sequence[str]) -> dict[str, int] | None:
    """The place of each column, if these cells are a record's headings."""
    places = places_of(cells, HEADINGS)
    if "course" not in places and "subject" in places:
        places["course"] = places.pop("subject")
    return places if "course" in places and places.keys() & {"grade", "status"} else None


def as_line(row: Mapping[str, str]) -> str:
    """The cells that matter, in an order that reads. Names and titles are left behind."""
    course = row.get("course", "")
    if re.match(r"\d", course):
        course = f"{row.get('subject', '')} {course}"
    elif not course:
        course = row.get("subject", "")
    grade = row.get("grade", "").strip("-") and row["grade"]
    units = row.get("units", "").replace(",", ".")
    term = f"{row.get('term', '')} {row.get('year', '')}".strip()
    notes = {"E": "excluded", "I": "included"}.get(row.get("notes", ""), row.get("notes", ""))
    marks = re.findall(
        r"(?i)excluded|included|no credit|transfer|in progress|\b(?:AP|IB)\b|转学分",
        f"{notes} {row.get('source', '')}",
    )
    if re.fullmatch(r"[\d.]+", grade):
        grade += "?"
    cells = [
        course,
        grade or row.get("status", "") or ("" if marks or not course else NO_GRADE),
        f"{units} units" if re.fullmatch(r"\d+(\.\d+)?", units) else units and f"{units}?",
        term,
        *marks,
    ]
    return "\t".join(cell for cell in cells if cell)


NO_GRADE = "(blank)"
"""Stands in an empty grade cell, which unlike a course typed alone does not mean "done"."""


def without_columns(lines: Sequence[str]) -> Iterator[str]:
    """The same lines, but each row under a line of headings is put as `as_line` puts it."""
    places: dict[str, int] = {}
    separator, width = "", 0
    for line in lines:
        for each in reversed(SEPARATORS):
            if each in line and (found := headings_in(_cells(line, each))):
                places, separator, width = found, each, len(_cells(line, each))
                yield ""
                break
        else:
            cells = _cells(line, separator) if places else []
            fits = places and max(places["course"], places.get("grade", 0)) < len(cells)
            if fits and not any(cells[width:]) and re.search(r"\d", cells[places["course"]]):
                yield as_line({name: cells[at] for name, at in places.items() if at < len(cells)})
            else:
                yield line


def _cells(line: str, separator: str) -> list[str]:
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in row]


# Reads a record line by line, under the headings that stand above each.

_Section = Literal["graded", "in progress", "planned", "transfer", "exam"]

_SECTIONS: dict[_Section, str] = {
    "planned": r"plan(ned)?|future|to take|remaining|still needed|wish ?list|next \w+|计划.*",
    "in progress": r"in[ -]progress|current(ly)?( \w+)?|taking|enrolled|registered|正?在修.*",
    "graded": r"institution(al)?|uc davis|completed?|taken|done|已修.*",
}
_HEADING_WORDS = r"(?:my|work|courses?|classes|coursework|credits?|top|\W)*"
# A transcript's own titles, column headings and totals, which say nothing of any one course.
_FURNITURE = re.compile(
    r"(?:\b(?:university|of|california|uc|davis|un|unofficial|official|undergraduate|academic"
    r"|transcript|record|history|course|subject|subj|crse|crn|section|level|title|description"
    r"|grades?|units?|credits?|hours|quality|points|pts|r|term|quarter|totals?|compl|attm|pssd|gpts"
    r"|gpa|cum|cumulative|current|overall|attempt(?:ed)?|passed|earned|completed|balance|good"
    r"|standing|dean's|honors?|list|page|end|continued|top|my)\b|[\W\d_]|成绩单)*",
    re.IGNORECASE,
)
_ABOUT_THE_STUDENT = re.compile(
    r"\W*(?:major|minor|college|degree|program|level)s?\b[\w ()]*:", re.I
)


@dataclass
class Lines:
    attempts: list[Attempt] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


def read_lines(written: Sequence[str]) -> Lines:
    # A line break inside a quoted cell does not end its row.
    text = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), "\n".join(written))
    lines = list(_rows_rejoined(list(without_columns(plain(text).split("\n")))))
    reader = _Reader(lines)
    for line in lines:
        reader.read(line)
    return reader.finish()


def _rows_rejoined(lines: list[str]) -> Iterator[str]:
    """Some pages copy as one cell a line: the code, the title, the grade, the units, the term."""
    lines = [line.strip() for line in lines if line.strip()]
    kinds = [[word.kind for word in words_of(line) if word.kind != "gap"] for line in lines]
    starts = [at for at, each in enumerate(kinds) if "course" in each] + [len(lines)]
    terms_lead = ["term"] in kinds[: starts[0]]
    yield from lines[: starts[0]]
    for start, end in itertools.pairwise(starts):
        cut = start + 1
        graded = [at for at in range(cut, min(end, cut + 4)) if kinds[at] == ["grade"]]
        if graded and kinds[start][0] == "course" and "grade" not in kinds[start]:
            cut = graded[0] + 1
            cells = [["number"], ["units"]] if terms_lead else [["number"], ["units"], ["term"]]
            while cut < end and kinds[cut] in cells:
                cut += 1
        yield "\t".join(lines[start:cut])
        yield from lines[cut:end]


class _Reader:
    def __init__(self, lines: list[str]) -> None:
        self._result = Lines()
        self._names: set[str] = set()
        self._term: Term | None = None
        self._section: _Section = "graded"
        self._section_has_rows = False
        self._section_has_terms = False
        self._ungraded: list[tuple[Attempt, str, bool]] = []
        self._rows_have_points = any(
            has_points(entry) for line in lines for entry in entries_of(words_of(line))
        )

    def read(self, line: str) -> None:
        text = re.sub(r"^\d{1,2}[.)] ", "", without_ids(line))
        words = words_of(text)
        entries = entries_of(words)
        if entries and not _FURNITURE.fullmatch(text):
            self._section_has_rows = True
            self._read_entries(text, entries)
        elif identifies(line):
            self._names |= names_in(line)
        elif not self._read_heading(text, words):
            self._section_has_rows = True
            self._result.unread.append(line)

    def finish(self) -> Lines:
        """A course with a term and no grade is in progress if no grade has come since."""
        graded = [each.term for each in self._result.attempts if each.term and each.grade != DONE]
        now = current_term()
        for attempt, text, has_more in self._ungraded:
            term = attempt.term or now
            is_latest = term >= max(graded, default=now)
            # Beside graded rows, its odd words are more likely a grade that was not understood.
            is_doubtful = has_more and term in graded
            if (
                is_latest
                and not is_doubtful
                and term <= now.next(summer=True)
                and (graded or term == now)
            ):
                self._add(replace(attempt, grade=IN_PROGRESS), text)
            elif has_more or term >= now:
                self._result.unread.append(text)
            else:
                self._add(attempt, text)
        unread = (without_identity(line, self._names) for line in self._result.unread)
        return Lines(self._result.attempts, list(unread))

    def _read_heading(self, text: str, words: list[Word]) -> bool:
        if mark := mark_in(words):
            attempts = self._result.attempts
            if attempts:
                attempts[-1] = replace(attempts[-1], mark=mark)
            return bool(attempts)
        term = next((word for word in words if word.kind == "term"), None)
        rest = text.replace(term.text, "") if term else text
        section = _section_of(rest, words)
        if section:
            self._section, self._term = section, None
            self._section_has_rows = self._section_has_terms = False
        if _ABOUT_THE_STUDENT.match(text):
            return True
        if term and (section or _FURNITURE.fullmatch(rest) or term is words[0]):
            self._start_term(term.text, in_heading_of_section=bool(section))
            if re.search(r"(?i)\bcollege\b(?! of)", rest):
                self._section, self._section_has_terms = "transfer", False
                return True
        return bool(section or _FURNITURE.fullmatch(rest))

    def _start_term(self, written: str, *, in_heading_of_section: bool) -> None:
        """A term ends a section, unless that section is itself laid out by terms."""
        if self._term is None and not self._result.attempts:
            # A few words above a transcript's first term are most likely the student's name.
            above = (line for line in self._result.unread if len(line.split()) <= 3)
            self._names.update(name for line in above for name in names_in(line))
        self._term = parse_term(written)
        if not self._section_has_rows and not in_heading_of_section:
            self._section_has_terms = True
        elif self._section_has_rows and (
            not self._section_has_terms
            or (self._section in ("transfer", "exam") and "quarter" in written.lower())
        ):
            self._section = "graded"

    def _read_entries(self, text: str, entries: list[Entry]) -> None:
        if len(entries) > 1 and entries[0].tail and entries[0].tail[-1].kind == "arrow":
            # Another college's course, and ours that it counts as.
            first, second, *others = entries
            credit = Word("transfer", "tr", -9, -9)
            entries = [replace(second, lead=[credit], tail=second.tail or first.tail), *others]
        is_planned = _section_of(text[: entries[0].courses[0].start], []) == "planned"
        if is_planned or any(map(runs_on, entries[:-1])):
            self._result.unread.append(text)
            return
        term = self._term
        trusted = not self._rows_have_points and self._section != "in progress"
        for entry in entries:
            written = text[entry.words[0].start : entry.words[-1].end] if entries[1:] else text
            try:
                reading = read_entry(entry, trust_last_letter=trusted)
                if any(word.kind == "term" for word in entry.lead):
                    term = reading.term
                self._take(reading, reading.term or term, written.strip())
            except NotUnderstoodError:
                self._result.unread.append(written.strip())

    def _take(self, reading: Reading, term: Term | None, text: str) -> None:
        if self._section == "planned" or (reading.units or 0) > MOST_UNITS:
            raise NotUnderstoodError
        credit: Credit = reading.credit or "UC"
        if self._section == "transfer" or self._section == "exam":
            credit = "exam" if reading.credit == "exam" else self._section
        for course, grade in reading.grades:
            attempt = Attempt(course, grade or DONE, reading.units, term, credit, reading.mark)
            if credit != "UC" and attempt.grade == DONE:
                self._add(replace(attempt, grade=TRANSFER), text)
            elif grade:
                self._add(attempt, text)
            elif self._section == "in progress":
                self._add(replace(attempt, grade=IN_PROGRESS), text)
            elif term:
                self._ungraded.append((attempt, text, reading.has_more))
            elif reading.has_more:
                raise NotUnderstoodError
            else:
                self._add(attempt, text)

    def _add(self, new: Attempt, text: str) -> None:
        """Two grades for one course are a repeat only if the terms or the rules say so."""
        attempts = self._result.attempts
        check_count(len(attempts))
        for old in attempts:
            if old.course != new.course or (old.term and new.term and old.term != new.term):
                continue
            if (old.grade, old.term, old.mark) == (new.grade, new.term, new.mark):
                return
            is_repeat = may_be_repeated(old.grade) or old.grade in UNFINISHED
            if not (is_repeat or old.mark or new.mark or old.credit != new.credit):
                self._result.unread.append(text)
                return
        attempts.append(new)


def _section_of(text: str, words: list[Word]) -> _Section | None:
    """The section that a line with no course begins, if it is a heading."""
    if re.search(r"\d", text):
        return None
    credit = credit_in([word for word in words if word.kind in ("exam", "transfer")])
    if credit and re.fullmatch(
        r"(?i)(?:\b(?:ap|ib|advanced|placement|transfer(?:red)?|credits?|courses?|work|coursework"
        r"|exams?|tests?|scores?|accepted|by|institution|and|top|from .*)\b|\W|转学分)*",
        text,
    ):
        return "exam" if credit == "exam" else "transfer"
    for section, pattern in _SECTIONS.items():
        if re.fullmatch(f"{_HEADING_WORDS}(?:{pattern}){_HEADING_WORDS}", text, re.IGNORECASE):
            return section
    return None


# A record's file as lines of text.

LARGEST_FILE = 5 * 2**20


def pages_of(file: File) -> tuple[list[str], list[str]]:
    """A text for each sheet, with tabs between its cells; and notes on how the file was read."""
    if file.data.startswith(b"%PDF"):
        raise FileError(
            say(
                f"{file.name} is a PDF. Open it, copy its text, and paste that instead.",
                f"{file.name} 是 PDF 文件。请打开它，复制其中的文字后粘贴。",
            )
        )
    if is_workbook(file.data):
        found = sheets(file.name, file.data, 10 * LARGEST_FILE)
        return [text_of(sheet.rows) for sheet in found if isinstance(sheet, Grid)], []
    data, guessed_encoding = in_utf8(file.name, file.data)
    return [data.decode()], encoding_notes(file.name, guessed_encoding)


def text_of(rows: list[list[object]]) -> str:
    return "\n".join("\t".join(" ".join(cell_text(cell).split()) for cell in row) for row in rows)


# A course and its grade, given apart: by a mapping, or by the cells of a frame.


def read_pair(course: object, grade: object) -> list[Attempt]:
    keys, written = keys_of(course), plain(grade).strip()[:200]
    if known := NOT_PASSED if written == NOT_PASSED else grade_of(written):
        return [
            Attempt(key, known, credit="transfer" if known == TRANSFER else "UC") for key in keys
        ]
    read = read_lines([f"{key}: {written}" for key in keys])
    if read.unread or not any(map(str.isalpha, written)):
        shown = repr(str(grade)[:20])
        raise InvalidArgumentError(
            say(
                f'{course} has the grade {shown}. Give a letter grade, P, NP, "in progress" or '
                '"transfer".',
                f"{course} 的成绩是 {shown}。请填写字母成绩、P、NP、“在修”或“转学分”。",
            )
        )
    return read.attempts


def keys_of(course: object) -> list[str]:
    code = parse_code(plain(course))
    if not code or not code.subject:
        shown = repr(str(course)[:40])
        raise InvalidArgumentError(
            say(
                f"{shown} is not a course code, such as ECS 20.",
                f"{shown} 不是课程代码（例如 ECS 20）。",
            )
        )
    key = usual_key(code.key)
    if not key.isascii():
        raise InvalidArgumentError(
            say(
                f"Write {course} with its English subject code.",
                f"请用英文科目代码来写 {course}。",
            )
        )
    return series_keys(key)

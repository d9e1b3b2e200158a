"""Reads a whole transcript, pasted or in a file, line by line under its headings."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..core.codes import parse_code, series_keys, usual_key
from ..core.errors import InvalidArgumentError
from ..core.grades import POINTS
from ..core.language import say
from ..core.terms import Term, current_term
from .attempts import (
    DONE,
    IN_PROGRESS,
    MOST_UNITS,
    NOT_PASSED,
    TRANSFER,
    Attempt,
    Credit,
    Mark,
    check_count,
    grade_of,
    plain,
)
from .campus import campus_rules
from .exams import Exams, exams_in
from .identity import identifies, names_in, without_identity, without_ids
from .record_files import as_line, without_columns
from .sections import FURNITURE, Heading, Line, Place, heading_of, places_of, section_named
from .transcript_entries import Entry, Reading, entries_of, has_points, mark_in, read_entry, runs_on
from .transcript_lines import NotUnderstoodError, Word, words_of

_CREDITS: dict[str, Credit] = {"transfer": "transfer", "other UC": "other UC", "exam": "exam"}


class Unread(NamedTuple):
    """A line that was not understood, with what its headings said of it."""

    text: str
    term: Term | None = None
    credit: Credit = "UC"


@dataclass
class Lines:
    attempts: list[Attempt] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)


def read_lines(written: Sequence[str]) -> Lines:
    lines = list(_rows_rejoined(list(without_columns(written))))
    texts = [re.sub(r"^\d{1,2}[.)] ", "", without_ids(line)) for line in lines]
    kinds = list(map(_kind_of, lines, texts))
    entries = (entry for kind in kinds if not isinstance(kind, Heading) for entry in kind)
    reader = _Reader(rows_have_points=any(map(has_points, entries)))
    for line, text, kind, place in zip(lines, texts, kinds, places_of(kinds), strict=True):
        if isinstance(kind, Heading):
            reader.read_heading(line, kind)
        else:
            reader.read_row(line, text, kind, place)
    return reader.finish()


def _kind_of(line: str, text: str) -> Line:
    words = words_of(text)
    entries = entries_of(words)
    if (entries and not FURNITURE.fullmatch(text)) or exams_in(text).attempts:
        return entries
    if identifies(line):
        return Heading()
    return [] if mark_in(words) else heading_of(text, words) or []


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
    def __init__(self, *, rows_have_points: bool) -> None:
        self._result = Lines()
        self._names: set[str] = set()
        self._has_met_a_term = False
        self._rows_have_points = rows_have_points
        self._ungraded: list[tuple[Attempt, str, bool]] = []
        self._can_take_a_mark = False
        """The row above was read, so a mark on a line of its own is about its last attempt."""

    def read_heading(self, line: str, heading: Heading) -> None:
        if identifies(line):
            self._names |= names_in(line)
        if heading.term and not (self._has_met_a_term or self._result.attempts):
            # A few words above a transcript's first term are most likely the student's name.
            above = (each.text for each in self._result.unread if len(each.text.split()) <= 3)
            self._names.update(name for text in above for name in names_in(text))
        self._has_met_a_term |= bool(heading.term)

    def read_row(self, line: str, text: str, entries: list[Entry], place: Place) -> None:
        attempts, before = self._result.attempts, len(self._result.attempts)
        exams = exams_in(text, under_ap_heading=place.section == "exam")
        if exams.rest != text:
            self._take_exams(exams, place)
            line = text = exams.rest
            entries = entries_of(words_of(text))
        if entries:
            self._read_entries(text, entries, place)
        elif self._can_take_a_mark and (mark := mark_in(words_of(text))):
            attempts[-1] = replace(attempts[-1], mark=mark)
        elif text:
            self._leave(line, place)
        self._can_take_a_mark = len(attempts) > before and attempts[-1].is_course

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
                self._add(replace(attempt, grade=IN_PROGRESS))
            elif has_more or term >= now:
                self._result.unread.append(Unread(text, term))
            else:
                self._add(attempt)
        unread = [
            each._replace(text=without_identity(each.text, self._names))
            for each in self._result.unread
        ]
        return Lines(self._result.attempts, unread)

    def _take_exams(self, exams: Exams, place: Place) -> None:
        for text in exams.unread:
            self._leave(text, place)
        for attempt in exams.attempts:
            if place.section in ("planned", "in progress"):
                self._leave(attempt.course, place)
            else:
                self._add(attempt)

    def _read_entries(self, text: str, entries: list[Entry], place: Place) -> None:
        if len(entries) > 1 and entries[0].tail and entries[0].tail[-1].kind == "arrow":
            # Another college's course, and ours that it counts as.
            first, second, *others = entries
            credit = Word("transfer", "tr", -9, -9)
            entries = [replace(second, lead=[credit], tail=second.tail or first.tail), *others]
        label = text[: entries[0].courses[0].start]
        section = section_named(label)
        if section == "planned" or (section and label.rstrip().endswith(":")):
            place = replace(place, section=section, is_doubtful=False)
        if any(map(runs_on, entries, entries[1:])):
            self._leave(text, place)
            return
        # Other colleges' rows seldom have grade points, even where ours do.
        trusted = not self._rows_have_points or place.section in _CREDITS
        trusted &= place.section != "in progress"
        for entry in entries:
            written = text[entry.words[0].start : entry.words[-1].end] if entries[1:] else text
            own = replace(place, term=entry.term or place.term)
            if any(word.kind == "term" for word in entry.lead):
                place = own
            try:
                self._take(read_entry(entry, trust_last_letter=trusted), own, written.strip())
            except NotUnderstoodError:
                self._leave(written.strip(), own)

    def _take(self, reading: Reading, place: Place, text: str) -> None:
        units = reading.units
        if units and (reading.in_semester_units or place.in_semester_units):
            units *= campus_rules().transfer.semester_unit
        credit = _credit_of(reading, place)
        has_letter = any(grade in POINTS for _, grade in reading.grades)
        is_doubtful = has_letter and not reading.credit and (place.is_doubtful or credit == "exam")
        if place.section == "planned" or (units or 0) > MOST_UNITS or is_doubtful:
            raise NotUnderstoodError
        for course, grade in reading.grades:
            attempt = Attempt(course, grade or DONE, units, place.term, credit, reading.mark)
            attempt = replace(attempt, is_repeatable=reading.is_repeatable)
            if credit in ("transfer", "exam") and attempt.grade == DONE:
                self._add(replace(attempt, grade=TRANSFER))
            elif grade:
                self._add(attempt)
            elif place.section == "in progress":
                self._add(replace(attempt, grade=IN_PROGRESS))
            elif place.term:
                self._ungraded.append((attempt, text, reading.has_more))
            elif reading.has_more:
                raise NotUnderstoodError
            else:
                self._add(attempt)

    def _add(self, attempt: Attempt) -> None:
        self._result.attempts.append(attempt)
        check_count(len(self._result.attempts))

    def _leave(self, text: str, place: Place) -> None:
        self._result.unread.append(Unread(text, place.term, _CREDITS.get(place.section, "UC")))


def _credit_of(reading: Reading, place: Place) -> Credit:
    """A row's "transfer" says less than a heading that names the exam or the campus."""
    under = _CREDITS.get(place.section)
    if under and reading.credit in (None, "transfer"):
        return under
    return reading.credit or "UC"


# A course and its grade, given apart: by a mapping, or by the cells of a frame.

AND_AGAIN = " | "
"""Parts the attempts at one course, where a mapping has only one value for it."""


def read_pair(course: object, grade: object) -> list[Attempt]:
    return [each for part in plain(grade).split(AND_AGAIN) for each in _read_one(course, part)]


def _read_one(course: object, grade: str) -> list[Attempt]:
    written = grade.strip()[:200]
    exams = exams_in(f"{plain(course)}: {written}")
    if exams.attempts and not (exams.rest or exams.unread):
        return exams.attempts
    keys = keys_of(course)
    if known := NOT_PASSED if written == NOT_PASSED else grade_of(written):
        credit: Credit = "transfer" if known == TRANSFER else "UC"
        mark: Mark | None = "no units" if written.endswith("^") else None
        return [Attempt(key, known, credit=credit, mark=mark) for key in keys]
    read = read_lines([as_line({"course": key, "grade": written}) for key in keys])
    if read.unread or not any(map(str.isalpha, written)):
        shown = repr(grade[:20])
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

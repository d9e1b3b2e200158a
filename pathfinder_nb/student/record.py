"""`pf.Record`: a student's courses and grades."""

from __future__ import annotations

import html
import os
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace

import pandas as pd

from ..core.errors import FileError, InvalidArgumentError, ServiceError, warn_of
from ..core.files import File, open_path
from ..core.language import say
from ..core.privacy import output_metadata
from .attempts import (
    DONE,
    IN_PROGRESS,
    NOT_PASSED,
    TRANSFER,
    Attempt,
    average_needed,
    check_count,
    gpa_given,
    gpa_of,
    is_pass,
    units_given,
)
from .campus import PLACEMENT_EXAM
from .listings import HasListings, Listing
from .record_files import LARGEST_FILE, headings_in, pages_of, text_of
from .record_frame import RECORD, attempts_in, frame_of
from .record_words import NO_CATALOG, NOT_ALL_READ, cells_of, notes_on, origin_of, spelled
from .repeats import Counted, count, counts_each_time
from .standing import frame_of_terms
from .transcript_lines import words_of
from .transcripts import AND_AGAIN, Lines, Unread, keys_of, read_lines, read_pair

LONGEST_TEXT = 100_000


class Record:
    """A student's courses and grades. It is personal data, and keeps no name or student id.

    Args:
        courses: A mapping such as `{"MAT 21A": "B+"}`, a table such as another record's `frame`,
            or text. Whatever is not understood is an error here; `parse` lists it instead.
        catalog: A `pf.Catalog`. It gives the units that are missing, each course's other forms,
            and which courses may be passed twice.
    """

    def __init__(self, courses: Given = None, catalog: HasListings | None = None) -> None:
        self.unread_lines: list[Unread] = []
        """The lines that were not understood, each with the term that it stood under."""
        self.complete = True
        """False if any line was not understood, even before the record was saved."""
        self.counted: list[Counted] = []
        """Each attempt at a course or an exam, with what the rules on repeats make of it."""
        self.missed_catalog = False
        """A catalog was asked about its courses, and could not be read."""
        if isinstance(courses, Record):
            vars(self).update({name: copy(value) for name, value in vars(courses).items()})
        elif courses is not None:
            self._count(_attempts_of(courses))
            if isinstance(courses, pd.DataFrame) and "prov_complete" in courses:
                self.complete = bool(courses["prov_complete"].all())
        if catalog is not None:
            vars(self).update(vars(self.with_catalog(catalog)))
            warn_of([NO_CATALOG.say()] if self.missed_catalog else [])
        if not isinstance(courses, Record | pd.DataFrame):
            _refuse_two_grades(self.counted)

    @classmethod
    def of(cls, lines: Lines) -> Record:
        """Of what has been read already."""
        record = cls()
        record._count(lines.attempts)
        record.unread_lines, record.complete = list(lines.unread), not lines.unread
        return record

    @classmethod
    def parse(cls, text: str, catalog: HasListings | None = None) -> Record:
        """Read a pasted transcript, rows copied from a page, or courses as one would type them."""
        if not isinstance(text, str):
            raise InvalidArgumentError(
                say("Give the record as text.", "请以文本形式提供成绩记录。")
            )
        return cls(cls.of(_read(text)), catalog)

    @classmethod
    def load(
        cls, file: str | os.PathLike[str] | File, catalog: HasListings | None = None
    ) -> Record:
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
        return cls.parse("\n".join(pages), catalog)

    @property
    def unread(self) -> list[str]:
        """The lines that were not understood, less anything that may be a name or an id."""
        return [line.text for line in self.unread_lines]

    @property
    def attempts(self) -> list[Attempt]:
        return [row.attempt for row in self.counted]

    @property
    def frame(self) -> pd.DataFrame:
        """A row for each time that a course was taken. `Record(frame)` reads it back."""
        return frame_of(self.counted, complete=self.complete)

    @property
    def completed(self) -> dict[str, str]:
        """Each course with the grade that stands, as `completed=` takes them.

        A course that an AP exam stands for is there once, by its usual key.
        """
        standing = self._standing()
        by_exams = {c.courses[0]: each.standing for each in standing for c in each.stands_for}
        return by_exams | {each.course: each.standing for each in standing if each.is_course}

    @property
    def counts_as(self) -> dict[str, Attempt]:
        """For each key that a rule may name, the attempt that it is judged by."""
        standing = self._standing()
        found = {key: each for each in standing for c in each.stands_for for key in c.courses}
        for each in standing:
            # A course that has no outcome yet takes nothing from an exam's credit.
            has_outcome = is_pass(each.grade) or each.has_uc_letter
            found.update((key, each) for key in each.keys if has_outcome or key not in found)
        # An attempt that does not stand still shows that its code is a form of the course.
        for each in self.attempts:
            if known := sorted(each.keys & found.keys()):
                found.setdefault(each.course, found[known[0]])
        return found

    @property
    def taken(self) -> frozenset[str]:
        """Every key of the courses that were passed or are in progress. Exams give none."""
        own = (row.attempt for row in self.counted if row.stands or row.earns_units)
        held = (each for each in own if is_pass(each.grade) or each.grade == IN_PROGRESS)
        return frozenset(key for each in held if each.credit != "exam" for key in each.keys)

    @property
    def exams(self) -> frozenset[str]:
        """The placement exams that were passed, by their names in the campus's rules."""
        sat = (each for each in self.attempts if each.credit == "placement")
        return frozenset(e.course.removesuffix(PLACEMENT_EXAM) for e in sat if e.grade == "P")

    @property
    def units(self) -> float:
        """The units earned, with transfer and exam credit. Units that nothing gave add none."""
        return float(sum(row.attempt.units or 0 for row in self.counted if row.earns_units))

    def gpa(self, courses: str | Iterable[str] | None = None) -> float | None:
        """The UC GPA, of all courses or of those named.

        None if none has a letter grade, or if it turns on units that nothing gave.
        """
        graded = [row.attempt for row in self.counted if row.in_gpa]
        if courses is None:
            return gpa_of(graded)
        named = [courses] if isinstance(courses, str) else courses
        keys = {key for each in named for key in _keys_in(each)}
        return gpa_of(each for each in graded if each.keys & keys)

    @property
    def terms(self) -> pd.DataFrame:
        """A row a term: its units and GPA, and the overall GPA and the standing when it ended.

        It is the campus's rule applied to this record. The college decides.
        """
        return frame_of_terms(self.counted, complete=self.complete)

    def needed(self, gpa: float, units: float) -> float | None:
        """The GPA needed over that many more units, none of them a repeat, to reach `gpa` overall.

        Over 4 it is out of reach. None if it turns on units that nothing gave.
        """
        graded = (row.attempt for row in self.counted if row.in_gpa)
        return average_needed(graded, gpa_given(gpa), units_given(units))

    @property
    def notes(self) -> list[str]:
        """What a reader of the GPA and the units should know."""
        faults = {NO_CATALOG: self.missed_catalog, NOT_ALL_READ: not self.complete}
        return [note.say() for note, is_so in faults.items() if is_so] + notes_on(self.counted)

    def with_catalog(self, catalog: HasListings | None) -> Record:
        """A copy with the catalog's listings. If it cannot be read, the `notes` say so."""
        if not isinstance(catalog, HasListings | None):
            raise InvalidArgumentError(
                say("catalog must be a pf.Catalog, or None.", "catalog 必须是 pf.Catalog 或 None。")
            )
        keys = self.unlisted
        if catalog is None or not keys:
            return Record(self)
        try:
            record = self.with_listings(catalog._listings(keys))
            record.missed_catalog = False
        except (ServiceError, FileError):
            record = Record(self)
            record.missed_catalog = True
        return record

    @property
    def unlisted(self) -> list[str]:
        """The courses that a catalog has yet to tell of."""
        return sorted({e.course for e in self.attempts if e.is_course and not e.is_listed})

    def with_listings(self, listings: Mapping[str, Listing]) -> Record:
        """A copy with what a catalog says of its courses. Units that were given stay."""
        return self._with([_listed(each, listings.get(each.course)) for each in self.attempts])

    def updated(self, courses: Given) -> Record:
        """A copy with these courses added. A new grade replaces the one that stood.

        "Done" says less than a grade does, so it leaves a passing grade as it is.
        """
        given, standing = Record(courses), self.counts_as
        same = [e for e in given._standing() if not _is_news(e, standing.get(e.course))]
        unchanged = {key for each in same for key in each.keys}
        news = [each for each in given.attempts if unchanged.isdisjoint(each.keys)]
        changed = {key for each in news for key in each.keys or [each.course]}

        def is_replaced(row: Counted) -> bool:
            old = row.attempt
            is_another_time = counts_each_time(old) and not (row.stands or old in news)
            return not (changed.isdisjoint(old.keys or [old.course]) or is_another_time)

        kept = [row.attempt for row in self.counted if not is_replaced(row)]
        known = {key: each for each in self.attempts for key in each.keys}
        return self._with(kept + [_like(new, known.get(new.course)) for new in news])

    def to_text(self) -> str:
        """A line for each attempt, which `parse` reads back to the same record."""
        return "\n".join(f"{each.course}  {spelled(each)}" for each in self.attempts)

    def summary(self) -> str:
        """One line: how many courses, the units earned and the GPA, or what they still need."""
        grades = [each.grade for each in self._standing() if each.is_course]
        total, current = len(grades), grades.count(IN_PROGRESS)
        parts = [say(f"{total} course{'' if total == 1 else 's'}", f"{total} 门课")]
        if current:
            parts.append(say(f"{current} in progress", f"{current} 门在修"))
        units = f"{self.units:g}"
        if not any(row.earns_units and row.attempt.units is None for row in self.counted):
            parts.append(say(f"{units} units earned", f"已获 {units} 学分"))
        elif self.units:
            parts.append(say(f"at least {units} units earned", f"至少已获 {units} 学分"))
        if (gpa := self.gpa()) is not None:
            parts.append(say(f"GPA {gpa:.3f}", f"绩点 {gpa:.3f}"))
        elif any(row.in_gpa and row.attempt.units is None for row in self.counted):
            parts.append(say("give the units to see the GPA", "提供学分后才能算出绩点"))
        if not self.complete:
            parts.append(say("some lines are not counted", "有些行没有计入"))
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
        table = pd.DataFrame(
            cells_of(row) | {"credit": origin_of(row.attempt)} for row in self.counted
        )[["term", "course", "grade", "units", "credit", "note"]]
        labels = {each.name: each.label.say() for each in RECORD.columns if each.label}
        table = table.loc[:, (table != "").any()]
        return table.rename(columns=labels | {"note": say("Note", "备注")})

    def _standing(self) -> list[Attempt]:
        return [row.attempt for row in self.counted if row.stands]

    def _count(self, attempts: Sequence[Attempt]) -> None:
        check_count(len(attempts))
        self.counted = count(attempts)

    def _with(self, attempts: Sequence[Attempt]) -> Record:
        record = Record(self)
        if attempts != self.attempts:
            record._count(attempts)
        return record


Given = Record | Mapping[str, str] | pd.DataFrame | Iterable[str] | None
"""What `completed=` and `record=` take."""


def read_record(completed: Given) -> dict[str, str]:
    """The record as a mapping that can be saved and that `Record` reads back."""
    by_course: dict[str, list[Attempt]] = {}
    for attempt in Record(completed).attempts:
        by_course.setdefault(attempt.course, []).append(attempt)
    return {course: _in_words(attempts) for course, attempts in by_course.items()}


def _in_words(attempts: list[Attempt]) -> str:
    first, *others = attempts
    return AND_AGAIN.join(map(spelled, attempts)) if others or _says_more(first) else first.standing


def _says_more(attempt: Attempt) -> bool:
    """Than its standing does."""
    is_bare_transfer = attempt.credit == "transfer" and attempt.grade == TRANSFER
    return attempt.units is not None or not (attempt.credit == "UC" or is_bare_transfer)


def _listed(attempt: Attempt, listing: Listing | None) -> Attempt:
    if listing is None:
        return attempt
    # Another campus's course weighs in the GPA, and our catalog does not know by how much.
    keeps_units = attempt.units is not None or attempt.credit == "other UC"
    return replace(
        attempt,
        units=attempt.units if keeps_units else listing.units,
        same_as=attempt.same_as | (listing.same_as - {attempt.course}),
        is_repeatable=attempt.is_repeatable or listing.is_repeatable,
        is_listed=True,
    )


def _like(new: Attempt, old: Attempt | None) -> Attempt:
    """With what was known of its course, and the term in which its grade was awaited."""
    if old is None:
        return new
    if new.term is None and old.grade in (IN_PROGRESS, "I", "NG"):
        new = replace(new, term=old.term)
    units = None if old.credit == "exam" else old.units
    listed = _listed(new, Listing(units, old.keys, old.is_repeatable))
    if old.is_listed:
        return listed
    return replace(listed, same_as=new.same_as, is_listed=new.is_listed)


def _is_news(new: Attempt, old: Attempt | None) -> bool:
    if old is None or new.units not in (None, old.units):
        return True
    if new.grade == DONE:
        return not is_pass(old.grade)
    if new.grade == NOT_PASSED and old.grade in ("F", "NP"):
        return False
    says_less = new.grade in (TRANSFER, NOT_PASSED)
    return new.standing != old.standing or not (says_less or new.grade == old.grade)


def _refuse_two_grades(rows: Sequence[Counted]) -> None:
    """With no terms to go by, nothing tells a slip from a repeat that was not allowed."""
    for new in (row.attempt for row in rows if row.is_void and not row.attempt.term):
        old = next((row.attempt for row in rows if row.stands and row.attempt.keys & new.keys), new)
        if (old.credit, old.course) == (new.credit, new.course) and old.grade != new.grade:
            raise _given_twice(new.course, old.grade, new.grade)


def _given_twice(key: str, one: str, other: str) -> InvalidArgumentError:
    return InvalidArgumentError(
        say(
            f"{key} is given as both {one} and {other}. Give the one that counts.",
            f"{key} 同时写成了 {one} 和 {other}。请只保留有效的那个。",
        )
    )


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
                raise _given_twice(key, old[-1].grade, new[-1].grade)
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
        shown = repr(lines.unread[0].text[:60])
        raise InvalidArgumentError(
            say(
                f"{shown} is not understood. Give each course by its code, with a letter "
                'grade, P, NP, "in progress" or "transfer", as in ECS 20=B+.',
                f"无法识别 {shown}。每门课请写出课程代码，以及字母成绩、P、NP、“在修”"
                "或“转学分”，例如 ECS 20=B+。",
            )
        )
    return lines.attempts


def _keys_in(named: object) -> Sequence[str]:
    return [key for word in words_of(str(named)) for key in word.courses] or keys_of(named)

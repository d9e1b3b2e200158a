"""Each advisee's record, once the catalog has been asked about its courses."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from ...core.codes import subject_of
from ...core.language import Phrase, say
from ...core.loop import checkpoint
from ...core.messages import listed
from ...core.names import slips_between
from ...sources.catalog.entries import Shelf
from ...student.attempts import Attempt
from ...student.record import Record
from ...student.transcripts import Lines
from ..courses import Courses
from .files import RosterFile
from .people import Advisee

_WIDEST_GAP = 3
_WRONG_UNITS = Phrase(
    "It gives {units:g} as the units of {course}, and the catalog gives {listed:g}. Give the units "
    "attempted.",
    "这一行把 {course} 写成 {units:g} 学分，而课程目录中是 {listed:g}。请填写修读的学分。",
)
_NOT_READ = Phrase("Rows not read: {count}.", "有 {count} 行未能识别。")
_NOT_LISTED = Phrase("Not in today's catalog: {courses}.", "现行课程目录中没有：{courses}。")
_NO_TERM = Phrase("Some grades have no term that we can read.", "有些成绩没有可识别的学期。")


async def leave_out_what_cannot_be(roster: RosterFile, courses: Courses) -> None:
    """Such as MTA 21A, or 16 units of MAT 21A. CourseScope is never told a student's courses."""
    if not courses.can_list:
        return
    keys = {each.course for student in roster.students for _, each in student.attempts}
    await courses.fetch_privately(keys)
    subjects = set(map(subject_of, courses.entries))
    # A file may hold only an office's own subjects, so there only a slip is taken for one.
    problem_of = functools.cache(
        lambda key: _unknown_subject(
            key, courses.entries, subjects, is_whole=not courses.is_at_hand
        )
    )
    for student in roster.students:
        checkpoint()
        attempts, student.attempts = student.attempts, []
        for row, attempt in attempts:
            problem = problem_of(attempt.course) or _wrong_units(attempt, courses.entries)
            if problem and _is_davis(attempt):
                roster.leave_out(row, problem, [student])
            else:
                student.attempts.append((row, attempt))


def _unknown_subject(key: str, entries: Shelf, subjects: Collection[str], *, is_whole: bool) -> str:
    subject = subject_of(key)
    if subject in subjects or entries.in_any_form(key):
        return ""
    near = (each for each in sorted(subjects) if slips_between(subject, each) <= 1)
    meant = [each for other in near if (each := key.replace(subject, other, 1)) in entries]
    absent = say(f"{key} is not in the catalog.", f"课程目录中没有 {key}。")
    if meant:
        return absent + say(f" Did you mean {listed(meant)}?", f"你是不是想找 {listed(meant)}？")
    return absent if is_whole else ""


def _wrong_units(attempt: Attempt, entries: Shelf) -> str:
    """A course's units may have changed over the years, so only a wide gap is a mistake."""
    span = entries.units_of(attempt.course)
    if span is None or attempt.units is None or not attempt.has_uc_letter:
        return ""
    if span[0] / _WIDEST_GAP <= attempt.units <= span[1] * _WIDEST_GAP:
        return ""
    return _WRONG_UNITS.say(units=attempt.units, course=attempt.course, listed=span[1])


def _is_davis(attempt: Attempt) -> bool:
    return attempt.credit == "UC" and attempt.is_course


def record_of(student: Advisee, entries: Shelf) -> Record:
    attempts = [each for _, each in student.attempts]
    dated = [each.term is not None for each in attempts if _is_davis(each) and each.has_uc_letter]
    # As where a term is written only on its first row. A term's GPA would then be of one course.
    if sum(dated) < len(dated) / 2:
        attempts = [replace(each, term=None) for each in attempts]
    record = Record.of(Lines(attempts))
    record.complete = not student.bad_rows
    return record.with_listings(entries.listings(each.course for each in attempts))


def doubts_on(student: Advisee, is_unlisted: Callable[[str], bool]) -> Iterator[str]:
    """What may make the record wrong. An old course keeps its grade, since it may be real."""
    if student.bad_rows:
        yield _NOT_READ.say(count=student.bad_rows)
    own = [(row, each) for row, each in student.attempts if _is_davis(each)]
    if unlisted := list(dict.fromkeys(e.course for _, e in own if is_unlisted(e.course))):
        yield _NOT_LISTED.say(courses=listed(unlisted))
    graded = [(row, each) for row, each in own if each.has_uc_letter]
    if any("term" in row.cells for row, _ in graded) and not all(e.term for _, e in graded):
        yield _NO_TERM.say()


def unlisted_test(courses: Courses) -> Callable[[str], bool]:
    """Whether the catalog has a course's subject, and knows nothing of the course."""
    entries = courses.entries
    subjects = set(map(subject_of, entries)) if courses.can_list else set()

    @functools.cache
    def is_unlisted(key: str) -> bool:
        is_known = entries.in_any_form(key) or subject_of(key) not in subjects
        return not (is_known or entries.has_retired(key))

    return is_unlisted

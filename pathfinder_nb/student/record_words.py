"""A record in words: its rows as a person reads them, and what to know about its figures."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..core.language import Phrase, say
from .attempts import DONE, NOT_PASSED, TRANSFER, Attempt, grade_in_words
from .campus import PLACEMENT_EXAM, campus_rules
from .record_frame import RECORD
from .repeats import Counted

NO_CATALOG = Phrase(
    "The catalog could not be read, so no units were taken from it.",
    "无法读取课程目录，因此没有从中获取学分。",
)
NOT_ALL_READ = Phrase(
    "Some lines were not understood, and count for nothing.", "有些行未能识别，没有计入。"
)
AP_UNCONFIRMED = Phrase(
    "Which courses an AP exam stands for is unconfirmed, so ask an advisor.",
    "AP 考试可抵哪些课程尚未经官方证实，请咨询学业顾问。",
)

_NEEDS_UNITS = Phrase(
    'Give the units of {courses}, as in "MAT 21A B+ 4 units". Until then they add no units, and '
    "a GPA that turns on them is not given.",
    "请提供 {courses} 的学分，例如“MAT 21A B+ 4 学分”。在此之前这些课不计学分，"
    "受其影响的绩点也不会给出。",
)
_NEEDS_GRADES = Phrase(
    "No grade was given for {courses}, which the GPA leaves out.",
    "{courses} 没有提供成绩，绩点中不含这些课。",
)
_VOID = Phrase(
    "A second row of {courses} counts for nothing. If the course may be passed again for credit, "
    'write "repeatable" beside it.',
    "{courses} 重复出现，后一次不计。如果这门课可以重复修读计学分，请在旁边注明“可重复修读”。",
)
_MOST_NAMED = 8


def notes_on(rows: Sequence[Counted]) -> list[str]:
    counting = [row.attempt for row in rows if row.in_gpa or row.earns_units]
    has_letters = any(row.in_gpa for row in rows)
    about = {
        _NEEDS_UNITS: [each for each in counting if each.units is None],
        _NEEDS_GRADES: [each for each in counting if each.grade == DONE and has_letters],
        _VOID: [row.attempt for row in rows if row.is_void],
    }
    notes = [phrase.say(courses=_named(found)) for phrase, found in about.items() if found]
    if any(row.attempt.stands_for for row in rows) and not campus_rules().ap.confirmed:
        notes.append(AP_UNCONFIRMED.say())
    return notes


def _named(attempts: Iterable[Attempt]) -> str:
    keys = list(dict.fromkeys(each.course for each in attempts))
    names, more = say(", ", "、").join(keys[:_MOST_NAMED]), len(keys) - _MOST_NAMED
    return say(f"{names} and {more} more", f"{names} 等 {len(keys)} 门课") if more > 0 else names


def cells_of(row: Counted) -> dict[str, str]:
    attempt = row.attempt
    return {
        "term": attempt.term.say() if attempt.term else "",
        "course": _name_of(attempt),
        "grade": str(attempt.score or grade_in_words(attempt.grade)),
        "units": "" if attempt.units is None else f"{attempt.units:g}",
        "note": _remark(row),
    }


def _name_of(attempt: Attempt) -> str:
    exam = campus_rules().placement_exams.get(attempt.course.removesuffix(PLACEMENT_EXAM))
    chinese = [word for word in exam.words if not word.isascii()] if exam else []
    return say(attempt.course, f"{chinese[0]}分级考试") if chinese else attempt.course


def _remark(row: Counted) -> str:
    attempt = row.attempt
    if courses := say(", ", "、").join(each.courses[0] for each in attempt.stands_for):
        return say(f"stands for {courses}", f"可抵 {courses}")
    if attempt.mark:
        return RECORD.by_name["mark"].choices[attempt.mark].say()
    if row.stands or row.earns_units or not attempt.is_course:
        return ""
    if row.in_gpa:
        return RECORD.by_name["mark"].choices["included"].say()
    return say("another attempt counts instead", "以另一次修读为准")


def origin_of(attempt: Attempt) -> str:
    """Where the credit is from, unless the row's other cells say so."""
    is_plain = attempt.credit == "UC" or attempt.standing == attempt.grade == TRANSFER
    if not attempt.is_course or (is_plain and attempt.credit != "exam"):
        return ""
    return RECORD.by_name["credit"].choices[attempt.credit].say()


def spelled(attempt: Attempt) -> str:
    """All but the course, in words that the reader takes back."""
    grade = {NOT_PASSED: "failed", TRANSFER: ""}.get(attempt.grade, attempt.grade)
    credit = {"other UC": "other UC", "transfer": "transfer", "exam": "AP"}.get(attempt.credit)
    cells = [
        str(attempt.score or (f"{grade}^" if attempt.mark == "no units" else grade)),
        "" if attempt.units is None else f"{attempt.units:g} units",
        str(attempt.term or ""),
        credit if attempt.is_course else "",
        "" if attempt.mark in (None, "no units") else str(attempt.mark),
        "repeatable" if attempt.is_repeatable else "",
    ]
    return "  ".join(filter(None, cells))

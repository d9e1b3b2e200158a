"""What the registrar's rules make of a student's attempts: which count, and for what."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..core.codes import parse_code
from ..core.terms import Term
from .attempts import (
    DONE,
    IN_PROGRESS,
    LIKELY_UNITS,
    UNFINISHED,
    Attempt,
    is_pass,
    may_be_repeated,
)
from .campus import CampusRules, campus_rules


@dataclass
class Counted:
    attempt: Attempt
    in_gpa: bool
    stands: bool = False
    """Of the attempts at its course, this is the one that a requirement is judged by."""
    earns_units: bool = False
    is_void: bool = False
    """We took it for a repeat that was not allowed, or for a row that is there twice."""
    is_a_repeat: bool = False
    """Its letter follows an earlier one, so it uses units in which a grade can be replaced."""
    succeeded_in: Term | None = None
    """The term of the attempt that stands in its place."""


@dataclass
class _Course:
    """The attempts so far at one course, under any of its keys."""

    standing: Counted
    seen: set[Attempt] = field(default_factory=set)


def count(attempts: Sequence[Attempt]) -> list[Counted]:
    """Applies the rules on repeats. The order of the attempts is kept."""
    rows = [
        Counted(each, each.has_uc_letter and each.mark not in ("excluded", "no credit"))
        for each in attempts
    ]
    ledger = _Ledger(campus_rules(), [row for row in rows if row.attempt.score is not None])
    for row in sorted((row for row in rows if row.attempt.is_course), key=_when):
        ledger.enter(row)
    return rows


def replaceable_units_left(rows: Sequence[Counted]) -> float:
    used = sum(_units_repeated(row.attempt) for row in rows if row.is_a_repeat)
    return max(0, campus_rules().repeats.replaceable_units - used)


def _units_repeated(repeat: Attempt) -> float:
    return max(LIKELY_UNITS) if repeat.units is None else repeat.units


def counts_each_time(attempt: Attempt) -> bool:
    """As a topics course does, and a transfer's stand-in code such as WORD 1XX."""
    code = parse_code(attempt.course)
    if attempt.is_repeatable or code is None:
        return attempt.is_repeatable
    return "XX" in code.suffix or code.number in campus_rules().repeats.repeatable_numbers


class _Ledger:
    def __init__(self, rules: CampusRules, exams: list[Counted]) -> None:
        self._rules = rules
        self._courses: dict[str, _Course] = {}
        self._repeated_units = 0.0
        self._paid_by_exams: set[str] = set()
        """The courses whose units an AP exam has earned already."""
        groups: set[str] = set()
        for row in sorted(exams, key=lambda row: (-row.attempt.weight, -(row.attempt.score or 0))):
            if is_pass(row.attempt.grade):
                group = rules.ap.group_of(row.attempt.course)
                row.stands, row.earns_units = True, group not in groups
                groups.add(group)
                for each in row.attempt.stands_for:
                    self._paid_by_exams.update(() if each.may_still_be_taken else each.courses)

    def enter(self, row: Counted) -> None:
        keys = sorted(row.attempt.keys)
        course = next((self._courses[key] for key in keys if key in self._courses), None)
        if course is None:
            course = _Course(row)
            row.stands, row.earns_units = True, self._earns_units(row.attempt)
        else:
            self._repeat(course, row)
        course.seen.add(row.attempt)
        self._courses.update(dict.fromkeys(keys, course))

    def _repeat(self, course: _Course, row: Counted) -> None:
        earlier, new = course.standing, row.attempt
        old = earlier.attempt
        if new.grade in UNFINISHED or new.mark == "no credit":
            return
        if old.grade in (*UNFINISHED, IN_PROGRESS):
            self._succeed(course, row)
        elif new.term and new in course.seen and not counts_each_time(new):
            row.in_gpa, row.is_void = False, True
        elif may_be_repeated(old.grade, old.course) or old.mark or new.mark:
            if new.has_uc_letter and old.has_uc_letter:
                row.is_a_repeat = True
                self._replace_grade(earlier, new)
            if new.has_uc_letter or new.grade == IN_PROGRESS or is_pass(new.grade):
                self._succeed(course, row)
        elif new.has_uc_letter and (old.credit == "exam" or old.grade == DONE):
            # No grade is there to replace, so the new one is simply the course's grade.
            is_extra = old.credit == "exam" and self._rules.ap.may_still_be_taken(new.course)
            self._succeed(course, row, adds_units=is_extra)
        elif _both_count(old, new):
            row.earns_units = self._earns_units(new)
            if new.points > old.points:
                earlier.stands, row.stands, course.standing = False, True, row
        else:
            row.in_gpa, row.is_void = False, True

    def _replace_grade(self, earlier: Counted, new: Attempt) -> None:
        self._repeated_units += _units_repeated(new)
        is_past_the_limit = self._repeated_units > self._rules.repeats.replaceable_units
        keeps_both = earlier.attempt.mark in ("included", "no units") or new.mark == "no units"
        if not (is_past_the_limit or keeps_both):
            earlier.in_gpa = False

    def _succeed(self, course: _Course, row: Counted, *, adds_units: bool = False) -> None:
        """The row now stands for the course, whose units are earned once."""
        earlier, new = course.standing, row.attempt
        earlier.stands, row.stands, course.standing = False, True, row
        earlier.succeeded_in = new.term
        row.earns_units = self._earns_units(new)
        # A grade that was replaced takes its units with it.
        is_replaced = earlier.attempt.has_uc_letter and not earlier.in_gpa
        if is_replaced or (row.earns_units and not adds_units):
            earlier.earns_units = False

    def _earns_units(self, attempt: Attempt) -> bool:
        is_paid = not self._paid_by_exams.isdisjoint(attempt.keys)
        return is_pass(attempt.grade) and attempt.mark in (None, "included") and not is_paid


def _both_count(old: Attempt, new: Attempt) -> bool:
    if counts_each_time(old) or counts_each_time(new):
        return True
    if old.credit == new.credit == "transfer":
        return old != new  # two of another college's courses may stand for one of ours
    # Only a catalog can tell a class that may be passed again, such as a choir, from the others.
    return old.grade == new.grade == "P" and old.term != new.term and not new.is_listed


def _when(row: Counted) -> tuple[bool, bool, int]:
    """Exam credit is first, then what has no term. What is in progress is last."""
    attempt = row.attempt
    term = attempt.term.code if attempt.term else 0
    return attempt.credit != "exam", attempt.grade == IN_PROGRESS, term

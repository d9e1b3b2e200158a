"""Each time that a student took a course, and what the registrar's rules make of it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from ..core.errors import InvalidArgumentError
from ..core.grades import POINTS
from ..core.language import Phrase, say
from ..core.terms import Term

IN_PROGRESS = "in progress"
TRANSFER = "transfer"
DONE = "done"
"""Passed, with a grade that was not given."""
NOT_PASSED = "not passed"
UNFINISHED = ("W", "I", "NG")
"""Withdrawn, incomplete and no grade: these leave an earlier grade standing."""

SPELLINGS = {
    "P": "p|pass|passed|s|satisfactory|通过|合格|及格|过了",
    "NP": "np|no pass|not passed|not pass|u|unsatisfactory|未通过|不通过|没通过|没过",
    NOT_PASSED: "fail|failed|挂了|挂科|不及格",
    "W": "w|wd|withdrawn|withdrew|dropped|退课|退了",
    "I": "i|inc|incomplete",
    "NG": "ng|nc|y",
    IN_PROGRESS: "ip|wip|in progress|current|taking|enrolled|registered|ongoing|retaking"
    "|currently in|正在修|正在上|在修|在读|在上|修读中|进行中",
    TRANSFER: "transfer|transferred|tr|转学分",
    DONE: "done|completed|complete|finished|taken|yes|true|已修|修过|修完|已完成",
}
_GRADES = {
    word.replace(" ", ""): grade for grade, words in SPELLINGS.items() for word in words.split("|")
}
_WORDS = {
    IN_PROGRESS: Phrase("in progress", "在修"),
    TRANSFER: Phrase("transfer credit", "转学分"),
    DONE: Phrase("done", "已修"),
    NOT_PASSED: Phrase("not passed", "未通过"),
}


def plain(value: object) -> str:
    """With ordinary letter widths, dashes and apostrophes."""
    text = unicodedata.normalize("NFKC", str(value)).replace("’", "'")
    return re.sub("[−–—‑‐]", "-", re.sub("[\u200b\ufeff]", "", text))


def grade_of(written: str) -> str | None:
    """None unless the whole text is one grade."""
    text = re.sub(r"\s|[*^&#]$", "", written.lower())
    letter = text.replace("plus", "+").replace("-minus", "-").replace("minus", "-").upper()
    return letter if letter in POINTS else _GRADES.get(re.sub("[-_/]", "", text))


def is_pass(grade: str) -> bool:
    return grade in ("P", TRANSFER, DONE) or POINTS.get(grade, 0) > 0


def may_be_repeated(grade: str) -> bool:
    """For credit: after a D+ or lower, or NP."""
    return grade in ("NP", NOT_PASSED) or POINTS.get(grade, 4) <= POINTS["D+"]


def grade_in_words(grade: str) -> str:
    return _WORDS[grade].say() if grade in _WORDS else grade


# The attempts.

USUAL_UNITS = 4.0
"""What a course weighs if its units were not given."""
MOST_UNITS = 30
MOST_COURSES = 1_000
REPLACEABLE_UNITS = 16

Credit = Literal["UC", "transfer", "exam"]
Mark = Literal["excluded", "included", "no credit", "no units"]


@dataclass(frozen=True)
class Attempt:
    course: str
    grade: str
    units: float | None = None
    term: Term | None = None
    credit: Credit = "UC"
    mark: Mark | None = None
    """What the transcript says of a repeat. It overrides our own reckoning."""
    same_as: frozenset[str] = frozenset()
    """The course's other keys, if a catalog has given them."""

    @property
    def weight(self) -> float:
        return USUAL_UNITS if self.units is None else self.units

    @property
    def standing(self) -> str:
        """As `completed=` spells it."""
        if self.grade == "NP" or self.grade in UNFINISHED:
            return NOT_PASSED
        return TRANSFER if self.credit != "UC" and is_pass(self.grade) else self.grade


@dataclass
class Counted:
    attempt: Attempt
    in_gpa: bool
    stands: bool = False
    """Of the attempts at its course, this is the one that a requirement is judged by."""
    earns_units: bool = False


def count(attempts: Sequence[Attempt]) -> list[Counted]:
    """Applies the rules on repeats. The order of the attempts is kept."""
    rows = [Counted(each, each.grade in POINTS and each.credit == "UC") for each in attempts]
    standing: dict[str, Counted] = {}
    repeated_units = 0.0
    for row in _by_date(rows):
        new = row.attempt
        if new.mark in ("excluded", "no credit"):
            row.in_gpa = False
        earlier = standing.setdefault(new.course, row)
        old = earlier.attempt
        if earlier is row or new.grade in UNFINISHED:
            continue
        if old.grade in (*UNFINISHED, IN_PROGRESS):
            standing[new.course] = row
        elif new.mark == "no credit":
            continue
        elif not (may_be_repeated(old.grade) or old.mark or new.mark):
            # Seminars and research may be passed again and again. Other repeats earn nothing.
            row.in_gpa = False
            row.earns_units = old.grade == new.grade == "P"
        elif new.grade in POINTS and new.credit == "UC":
            repeated_units += new.weight
            if repeated_units <= REPLACEABLE_UNITS and old.mark != "included":
                earlier.in_gpa = False
            standing[new.course] = row
        elif new.grade == IN_PROGRESS:
            earlier.earns_units = _earns_units(old)
            standing[new.course] = row
        elif is_pass(new.grade) or not is_pass(old.grade):
            standing[new.course] = row
    for row in standing.values():
        row.stands, row.earns_units = True, _earns_units(row.attempt)
    return rows


def check_count(courses: int) -> None:
    if courses > MOST_COURSES:
        raise InvalidArgumentError(
            say(
                f"Give at most {MOST_COURSES:,} completed courses.",
                f"已修课程最多 {MOST_COURSES:,} 门。",
            )
        )


def gpa_of(attempts: Iterable[Attempt]) -> float | None:
    """Of attempts that have a letter grade."""
    weighed = [(POINTS[each.grade], each.weight) for each in attempts]
    units = sum(weight for _, weight in weighed)
    return round(sum(points * weight for points, weight in weighed) / units, 9) if units else None


def _earns_units(attempt: Attempt) -> bool:
    return is_pass(attempt.grade) and attempt.mark in (None, "included")


def _by_date(rows: list[Counted]) -> list[Counted]:
    """An attempt with no term comes before those with one, unless it is in progress."""

    def when(row: Counted) -> tuple[bool, int]:
        term = row.attempt.term
        return row.attempt.grade == IN_PROGRESS, term.code if term else 0

    return sorted(rows, key=when)

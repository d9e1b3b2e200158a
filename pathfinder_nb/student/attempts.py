"""Each time that a student took a course, and the words for its grade."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from ..core.errors import InvalidArgumentError
from ..core.grades import POINTS, WITHDRAWAL, is_at_least
from ..core.language import Phrase, say
from ..core.terms import Term
from .campus import Equivalent, campus_rules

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
    "I": "i|inc|incomplete|未完成",
    "NG": "ng|nc|ns|y|no grade|暂无成绩",
    IN_PROGRESS: "ip|wip|in progress|current|taking|enrolled|registered|ongoing|retaking"
    "|currently in|正在修|正在上|在修|在读|在上|修读中|进行中",
    TRANSFER: "transfer|transfer credit|transferred|tr|转学分",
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
    "I": Phrase("incomplete", "未完成"),
    "NG": Phrase("no grade", "暂无成绩"),
}


def plain(value: object) -> str:
    """With ordinary letter widths, dashes and apostrophes."""
    text = unicodedata.normalize("NFKC", str(value)).replace("’", "'")
    return re.sub("[−–—‑‐]", "-", re.sub("[\u200b\ufeff]", "", text))


def grade_of(written: str) -> str | None:
    """None unless the whole text is one grade."""
    text = re.sub(r"\s|[*^&#]$", "", written.lower())
    letter = text.replace("plus", "+").replace("-minus", "-").replace("minus", "-").upper()
    if WITHDRAWAL.fullmatch(letter):
        return "W"
    return letter if letter in POINTS else _GRADES.get(re.sub("[-_/]", "", text))


def is_pass(grade: str) -> bool:
    return grade in ("P", TRANSFER, DONE) or POINTS.get(grade, 0) > 0


def may_be_repeated(grade: str, key: str | None = None) -> bool:
    """For credit, after that grade. An Entry Level Writing course has a rule of its own."""
    if grade not in POINTS:
        return grade in ("NP", NOT_PASSED)
    rules = campus_rules()
    rule = rules.entry_level_writing if key in rules.entry_level_writing.courses else rules.repeats
    return is_at_least(rule.highest_grade, grade)


def grade_in_words(grade: str) -> str:
    return _WORDS[grade].say() if grade in _WORDS else grade


# The attempts.

USUAL_UNITS = 4.0
"""What a plan supposes that a course weighs, if nothing gives its units."""
LIKELY_UNITS = (3, 5)
"""The least and the most that such a course may well weigh."""
MOST_UNITS = 30
MOST_COURSES = 1_000

Credit = Literal["UC", "other UC", "transfer", "exam", "placement"]
Mark = Literal["excluded", "included", "no credit", "no units"]


@dataclass(frozen=True)
class Attempt:
    course: str
    """A course's key, or else an exam's name: "AP Calculus BC", "chemistry placement exam"."""
    grade: str
    units: float | None = None
    term: Term | None = None
    credit: Credit = "UC"
    mark: Mark | None = None
    """What the transcript says of a repeat. It overrides our own reckoning."""
    same_as: frozenset[str] = frozenset()
    """The course's other keys, if a catalog has given them."""
    is_repeatable: bool = False
    """A catalog, or the row itself, says that it may be passed again for credit."""
    is_listed: bool = False
    """A catalog knows the course, so nothing need be guessed from its code."""
    score: int | None = None
    """An AP exam's."""

    @property
    def is_course(self) -> bool:
        return self.score is None and self.credit != "placement"

    @property
    def keys(self) -> frozenset[str]:
        """Those that the course goes by. An exam has none."""
        if not self.is_course:
            return frozenset()
        keys = self.same_as | {self.course}
        if not self.is_listed and self.course.endswith(campus_rules().courses.form_suffixes):
            return keys | {self.course[:-1]}
        return keys

    @property
    def stands_for(self) -> list[Equivalent]:
        """The courses that an AP exam gives credit for."""
        return campus_rules().ap.equivalents(self.course, self.score) if self.score else []

    @property
    def weight(self) -> float:
        return USUAL_UNITS if self.units is None else self.units

    @property
    def has_uc_letter(self) -> bool:
        return self.grade in POINTS and self.credit in ("UC", "other UC")

    @property
    def points(self) -> float:
        """For each unit; none without a letter."""
        return POINTS.get(self.grade, 0)

    @property
    def standing(self) -> str:
        """As `completed=` spells it."""
        if self.grade in ("NP", "W"):
            return NOT_PASSED
        is_from_outside = self.credit in ("transfer", "exam") and is_pass(self.grade)
        return TRANSFER if is_from_outside else self.grade


def check_count(courses: int) -> None:
    if courses > MOST_COURSES:
        raise InvalidArgumentError(
            say(
                f"Give at most {MOST_COURSES:,} completed courses.",
                f"已修课程最多 {MOST_COURSES:,} 门。",
            )
        )


def gpa_given(typed: Any) -> float:
    with suppress(TypeError, ValueError):
        if 0 <= (gpa := float(typed)) <= max(POINTS.values()) and not isinstance(typed, bool):
            return gpa
    raise InvalidArgumentError(say("A GPA is a number from 0 to 4.", "绩点须是 0 到 4 的数字。"))


def units_given(typed: Any) -> float:
    with suppress(TypeError, ValueError):
        if 0 < (units := float(typed)) < math.inf and not isinstance(typed, bool):
            return units
    raise InvalidArgumentError(say("The units are a number above 0.", "学分须是大于 0 的数字。"))


def gpa_of(attempts: Iterable[Attempt]) -> float | None:
    """Of attempts that have a letter grade. None if units that were not given could change it."""
    graded = list(attempts)
    if any(each.units is None for each in graded):
        points = {each.points for each in graded if each.units != 0}
        return points.pop() if len(points) == 1 else None
    units = sum(each.weight for each in graded)
    return round(sum(each.points * each.weight for each in graded) / units, 9) if units else None


def margins(grades: Iterable[tuple[float, float | None]], target: float) -> tuple[float, float]:
    """The least and the most grade points by which these, each with its units, pass a GPA."""
    by_course = [
        [(points - target) * each for each in (LIKELY_UNITS if units is None else (units,))]
        for points, units in grades
    ]
    return round(sum(map(min, by_course)), 9), round(sum(map(max, by_course)), 9)


def is_under(graded: Iterable[Attempt], gpa: float) -> bool:
    """Whatever the units that nothing gave."""
    return margins(((each.points, each.units) for each in graded), gpa)[1] < 0


def may_be_under(graded: Iterable[Attempt], gpa: float) -> bool:
    return margins(((each.points, each.units) for each in graded), gpa)[0] < 0


def average_needed(graded: Iterable[Attempt], target: float, units: float) -> float | None:
    """Over so many more units, to reach a GPA. None if it turns on units that were not given."""
    least, most = margins(((each.points, each.units) for each in graded), target)
    return round(target - least / units, 9) if least == most else None

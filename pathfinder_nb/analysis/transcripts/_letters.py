"""Which of the letters beside a course are grades, and which belong to its title."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable

from ._attempts import MOST_UNITS
from ._grades import POINTS, grade_of
from ._words import Word

JOINS = ("comma", "slash", "and")
_PUNCTUATION = ("gap", "stop", "arrow", *JOINS)
_FILLER = re.compile(
    r"i|i'm|i've|im|am|have|had|has|got|get|took|take|earned|received|an?|the|my|in|with|for|was"
    r"|is|are|were|it|of|also|then|but|now|currently|already|right|this|last|quarter|term|grades?"
    r"|courses?|class(es)?|credits?|units?|ug|both|all|each|respectively|retook|retaken|retake"
    r"|repeated|again|first|so|far|as|[我已经了得拿到是的都均为成绩分修上过课程门重后现]",
    re.IGNORECASE,
)
# Titles end in a letter after these, as "Programming in C" and "Design Project B" do.
_BEFORE_A_LETTER = re.compile(
    r"in|with|of|and|to|using|for|the|&|[a-z]|part|plan|type|group|level|series|section|track|unit"
    r"|module|phase|vitamins?|hepatitis|project|practice|practicum|seminar|studio|lab|laboratory"
    r"|workshop|topics|clinical|immersion|experiences|skills|methods|reasoning|writing|physics"
    r"|microbiology|humanity|pocus|objective|advanced|ansi|programming|language",
    re.IGNORECASE,
)


class NotUnderstoodError(Exception):
    """The words could mean more than one thing, or nothing that we know."""


def is_unknown(word: Word) -> bool:
    return word.kind == "word" and not _FILLER.fullmatch(word.text)


def lead_grades(lead: list[Word]) -> list[str]:
    """As in "got an A- in", "taking" and "B+:". "I" and "a" are words here."""
    grades = []
    for word, following in itertools.zip_longest(lead, lead[1:]):
        is_grade = word.kind == "grade" and word.text not in ("I", "i")
        if is_grade and following and following.kind not in _PUNCTUATION:
            is_grade = following.text.lower() in ("in", "for")
        if is_grade or word.kind == "status":
            grades.append(_grade(word))
    if grades and any(map(is_unknown, lead)):
        return [grade for grade in grades if grade not in POINTS]
    return grades


def tail_grades(tail: list[Word], trust_last_letter: bool) -> tuple[list[str], list[Word]]:
    """The grades, and the other words. A letter with more of a title after it is no grade."""
    found: list[Word] = []
    for at, word in enumerate(tail):
        if word.kind not in ("grade", "status"):
            continue
        previous = tail[at - 1] if at else None
        following = tail[at + 1] if at + 1 < len(tail) else None
        if (following and is_unknown(following)) or _is_inside_a_title(tail, at):
            continue
        if following and word.text in ("a", "I", "i") and following.kind in ("grade", "word"):
            continue
        if found and previous and previous.kind == "number" and word.text == "I":
            continue
        in_title = previous and (is_unknown(previous) or _ends_a_title(tail[:at]))
        if in_title and not _is_grade_after_title(tail, at, trust_last_letter):
            continue
        found.append(word)
    return [_grade(word) for word in found], [word for word in tail if word not in found]


def _is_inside_a_title(tail: list[Word], at: int) -> bool:
    """As the letters are in "Chemistry: D & F Block Elements" and "Grant Writing, I"."""

    def has_title(words: Iterable[Word]) -> bool:
        cell = itertools.takewhile(lambda word: not word.text.isspace(), words)
        return any(map(is_unknown, cell))

    word, after = tail[at], tail[at + 1 :]
    if len(word.text) > 1:
        return False
    if word.text == "c" and after and after[0].text == ".":
        return True
    if has_title(reversed(tail[:at])):
        return has_title(after) or (word.text == "I" and numbers_in(after)[1:2] != [0])
    return bool(after) and after[0].kind == "word" and word.text.isupper() and has_title(after)


def _ends_a_title(words: list[Word]) -> bool:
    """Whether nothing but a space parts these words' title from what follows."""
    is_open = words[-1].kind in ("word", "and", "slash") or len(words[-1].text) == 1
    parted = ("gap", "stop", "comma", "arrow", "number", "units", "term")
    run = itertools.takewhile(lambda word: word.kind not in parted, reversed(words))
    return is_open and any(map(is_unknown, run))


def _is_grade_after_title(tail: list[Word], at: int, trust_last_letter: bool) -> bool:
    word, grade = tail[at], _grade(tail[at])
    if any(later.kind == "grade" and not is_flag(later, tail) for later in tail[at + 1 :]):
        return False
    if word.kind == "status":
        return word.text.lower() not in ("current", "complete", "true", "registered", "fail")
    if len(word.text) > 1 or proven_units(tail, grade):
        return True
    if grade in ("P", "W") or (grade == "F" and numbers_in(tail[at:])[1:2] == [0]):
        return True
    if grade not in POINTS:
        return grade == "I" and numbers_in(tail[at:])[1:2] == [0]
    if numbers_in(tail[at:])[1:2] == [0]:
        return True
    return trust_last_letter and not _BEFORE_A_LETTER.fullmatch(tail[at - 1].text)


def _grade(word: Word) -> str:
    grade = grade_of(word.text.removesuffix("'s"))
    if grade is None:
        raise NotUnderstoodError
    return grade


def numbers_in(words: list[Word]) -> list[float]:
    return [float(word.text) for word in words if word.kind == "number"]


def proven_units(tail: list[Word], grade: str | None) -> float | None:
    points = POINTS.get(grade or "")
    for units, total in itertools.combinations(numbers_in(tail), 2):
        if points and 0 < units <= MOST_UNITS and abs(units * points - total) < 0.051:
            return units
    return None


def is_flag(word: Word, tail: list[Word]) -> bool:
    """The last column of a SISWeb row has E or I for a repeat: excluded or included."""
    return word.text in ("E", "I") and len(numbers_in(tail[: tail.index(word)])) > 1

"""The words of one line of a transcript, and which of its letters are grades."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, cast

from ..core.codes import FoundCode, find_codes, usual_key
from ..core.grades import POINTS, WITHDRAWAL
from ..core.terms import parse_term
from .attempts import MOST_UNITS, SPELLINGS, grade_of

# Cuts a line of a record into courses, grades, terms, numbers and other words.

Kind = Literal[
    "term", "mark", "exam", "transfer", "course", "grade", "status", "units", "number",
    "arrow", "gap", "stop", "comma", "slash", "and", "word", "repeatable",
]  # fmt: skip

# `\b` would not do: Chinese is written with no space before a code or a grade.
_START, _END = "(?<![a-z0-9])", "(?![a-z0-9])"
_SEASON = "fall|autumn|winter|spring|summer"
_PART = r"(?: (?:quarter|qtr|semester|term|(?:special )?session)\b)?(?: (?:ii?|[12])\b)?"
_STATUSES = sorted("|".join(SPELLINGS.values()).split("|"), key=len, reverse=True)

JOINS = ("comma", "slash", "and")
_NEVER_COURSES = ("term", "mark", "exam", "transfer")
MOST_WORDS = 80

_PATTERNS: dict[Kind, str] = {
    "term": (
        rf"{_START}(?:(?:{_SEASON}){_PART}[ ,-]*(?:\d{{4}}|'?\d\d)|\d{{4}}[ -]*(?:{_SEASON}){_PART}"
        rf"|(?:[fws]q|ss[12] ) ?(?:20)?\d\d|(?:fa?|wi|w(?!1)|sp)'?[12]\d|20\d\d(?:0[1-9]|10)){_END}"
        r"|\d{4} ?年? ?[春夏秋冬][季天]?(?:学期|学季|第[一二12]期)?"
    ),
    "mark": (
        r"(?:repeat(?:ed)?\W+)?(?:(?:excluded|included)(?: (?:from|in) gpa)?)\b|\bno credit\b"
    ),
    "repeatable": r"\brepeatable\b|可重复修读",
    "exam": rf"{_START}(?:ap|ib|a-levels?|advanced placement){_END}",
    "transfer": rf"{_START}(?:transfer(?:red)?|tr|community college|other uc){_END}|转学分",
    "units": r"\d{1,2}(?:\.\d+)? ?(?:semester |quarter )?(?:units?\b|credits?\b|cr\b|个?学分)",
    "number": rf"\d+(?:\.\d+)?{_END}(?!%)",
    "status": "|".join(
        _START + word.replace(" ", "[ _-]?") + _END if word.isascii() else word
        for word in _STATUSES
        if len(word) > 2 or not word.isascii()
    ),
    "grade": (
        r"(?<![a-z0-9.'&+])(?<![a-z]-)"
        r"(?:[a-d](?:[ -]?(?:plus|minus)|\+|-(?!>)| [+-](?= ?(?:$|[,;)\t]))"
        r"| \+(?= +\S)(?! +(?:[a-z]{2,7} ?\d{1,3}(?!\d)|\d+[a-z]\b))| -(?= +\d+\.\d+\s+\d))?"
        rf"|np|ip|ng|nc|ns|{WITHDRAWAL.pattern}|[fpsuiy])(?:[*^&#]|'s)?(?![a-z0-9+#']|\.[a-z])"
    ),
    "arrow": r"[-=]+>|→|\b(?:equivalent to|counts? (?:as|for)|articulate[sd] (?:to|as))\b",
    "gap": r"\t| {2,}|[:=|()\[\]{}\"【】]|(?<![a-z])'|'(?![a-z])|(?<!\w)[-*•·]+",
    "stop": r"[;。!]|\.(?= |$)",
    "comma": r"[,、]",
    "slash": r"/",
    "and": r"\band\b|[&+和与及]",
    "word": r"[a-z0-9][a-z0-9'+#%]*(?:[-./][a-z]+\b(?! ?\d))*\.?(?<![a-z]{2}\.)|\S",
}
_WORD = re.compile(
    "|".join(f"(?P<_{kind}>{pattern})" for kind, pattern in _PATTERNS.items()), re.IGNORECASE
)


@dataclass(frozen=True)
class Word:
    kind: Kind
    text: str
    start: int
    end: int
    courses: tuple[str, ...] = ()


def words_of(line: str) -> list[Word]:
    return list(_words(line))


def _words(line: str) -> Iterator[Word]:
    codes = {code.start: code for code in find_codes(line, loosely=True)}
    before: list[Kind] = []
    position = 0
    while match := _WORD.search(line, position):
        kind, code = cast("Kind", (match.lastgroup or "")[1:]), codes.get(match.start())
        if code and kind not in _NEVER_COURSES and _is_a_course(code, line, before):
            keys = tuple(usual_key(course[0]) for course in code.courses)
            word = Word("course", line[code.start : code.end], code.start, code.end, keys)
        else:
            is_no_term = kind == "term" and not parse_term(match[0])
            word = Word("word" if is_no_term else kind, match[0], *match.span())
        before.append(word.kind)
        position = word.end
        yield word


def _is_a_course(code: FoundCode, line: str, before: list[Kind]) -> bool:
    if code.form == "full":
        # No subject has two letters, so "WP4" and "XY12" are marks, known or not.
        if re.fullmatch(r"(?i)[a-z]{2}\d{1,2}", line[code.start : code.end]) and "course" in before:
            return False
        return not (code.may_be_units or _is_an_exams_score(code.number, before))
    return bool(code.subjects) and "course" in before[-MOST_WORDS:] and _continues(code, before)


def _is_an_exams_score(number: str, before: list[Kind]) -> bool:
    """As in "AP Calculus AB 5" and "AP Chem 4"."""
    since_exam = list(itertools.dropwhile(lambda kind: kind != "exam", before[-5:]))
    return len(number) == 1 and bool(since_exam) and set(since_exam[1:]) <= {"word", "grade"}


def _continues(code: FoundCode, before: list[Kind]) -> bool:
    """As 21B does in "MAT 21A, 21B". A small number after a comma may be units, so it does not."""
    if not code.number.isdigit():
        return before[-1] in (*JOINS, "stop", "course", "grade")
    if before[-1] not in JOINS or before[-2] == "word":
        return False
    return int(code.number) > 19 or before[-2:] in (["course", "slash"], ["course", "and"])


# Which of the letters beside a course are grades, and which belong to its title.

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

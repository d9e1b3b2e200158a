"""Reads one line of a transcript: its courses, and the grade, units and term of each."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, cast

from ..core.codes import FoundCode, find_codes, usual_key
from ..core.grades import POINTS
from ..core.terms import Term, parse_term
from .attempts import DONE, MOST_UNITS, SPELLINGS, Credit, Mark, grade_of, may_be_repeated

# Cuts a line of a record into courses, grades, terms, numbers and other words.

Kind = Literal[
    "term", "mark", "exam", "transfer", "course", "grade", "status", "units", "number",
    "arrow", "gap", "stop", "comma", "slash", "and", "word",
]  # fmt: skip

# `\b` would not do: Chinese is written with no space before a code or a grade.
_START, _END = "(?<![a-z0-9])", "(?![a-z0-9])"
_SEASON = "fall|autumn|winter|spring|summer"
_PART = r"(?: (?:quarter|qtr|semester|term|(?:special )?session)\b)?(?: (?:ii?|[12])\b)?"
_STATUSES = sorted("|".join(SPELLINGS.values()).split("|"), key=len, reverse=True)

JOINS = ("comma", "slash", "and")
_NEVER_COURSES = ("term", "mark", "exam", "transfer")
_MOST_WORDS = 80

_PATTERNS: dict[Kind, str] = {
    "term": (
        rf"{_START}(?:(?:{_SEASON}){_PART}[ ,-]*(?:\d{{4}}|'?\d\d)|\d{{4}}[ -]*(?:{_SEASON}){_PART}"
        rf"|(?:[fws]q|ss[12] ) ?(?:20)?\d\d|(?:fa?|wi?|sp)'?[12]\d|20\d\d(?:0[1-9]|10)){_END}"
        r"|\d{4} ?年? ?[春夏秋冬][季天]?(?:学期|学季|第[一二12]期)?"
    ),
    "mark": (
        r"(?:repeat(?:ed)?\W+)?(?:(?:excluded|included)(?: (?:from|in) gpa)?)\b|\bno credit\b"
    ),
    "exam": rf"{_START}(?:ap|ib|a-levels?|advanced placement){_END}",
    "transfer": rf"{_START}(?:transfer(?:red)?|tr|community college){_END}|转学分",
    "units": r"\d{1,2}(?:\.\d+)? ?(?:units?\b|credits?\b|cr\b|个?学分)",
    "number": rf"\d+(?:\.\d+)?{_END}(?!%)",
    "status": "|".join(
        _START + word.replace(" ", "[ _-]?") + _END if word.isascii() else word
        for word in _STATUSES
        if len(word) > 2 or not word.isascii()
    ),
    "grade": (
        r"(?<![a-z0-9.'&+])(?<![a-z]-)"
        r"(?:[a-d](?:[ -]?(?:plus|minus)|\+|-(?!>)| [+-](?= ?(?:$|[,;)])))?"
        r"|np|ip|wd|ng|nc|[fpsuwiy])(?:[*^&#]|'s)?(?![a-z0-9+#']|\.[a-z])"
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
        if code and kind not in _NEVER_COURSES and _is_a_course(code, before):
            keys = tuple(usual_key(course[0]) for course in code.courses)
            word = Word("course", line[code.start : code.end], code.start, code.end, keys)
        else:
            is_no_term = kind == "term" and not parse_term(match[0])
            word = Word("word" if is_no_term else kind, match[0], *match.span())
        before.append(word.kind)
        position = word.end
        yield word


def _is_a_course(code: FoundCode, before: list[Kind]) -> bool:
    if code.form == "full":
        return not (code.may_be_units or _is_an_exams_score(code.number, before))
    return bool(code.subjects) and "course" in before[-_MOST_WORDS:] and _continues(code, before)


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


# Which grade, units and term belong to which of a line's courses.

# Beside one of these, a grade is a hope or a demand, and a course may not have been taken.
_DOUBT = re.compile(
    r"\b(?-i:[Hh]op(e|es|ing|efully)(?= for| to|$| an?\b)|[Ee]xpect(ing|ed)?|[Nn]eeds?|[Ww]ant"
    r"|[Pp]lan(ning|ned)? (to|on)|[Pp]lanned|will|[Mm]aybe|[Pp]robably|might|if|unless|not|never"
    r"|no|next|or|except|without|aiming|predicted|[Ww]aitlist(ed)?|[Aa]udit(ed)?)\b|n't\b"
    r"|[没未不想要或]|打算|计划|希望|预计|可能|准备|下学期",
)


@dataclass
class Entry:
    """Courses that are named together, with the words before and after them."""

    lead: list[Word]
    courses: list[Word] = field(default_factory=list)
    joins: list[Word] = field(default_factory=list)
    tail: list[Word] = field(default_factory=list)

    @property
    def keys(self) -> list[str]:
        return [key for word in self.courses for key in word.courses]

    @property
    def words(self) -> list[Word]:
        return [*self.lead, *self.courses, *self.tail]


@dataclass
class Reading:
    grades: list[tuple[str, str | None]]
    """Each course with its grade, if it has one. A repeated course comes more than once."""
    units: float | None
    term: Term | None
    credit: Credit | None
    mark: Mark | None
    has_more: bool
    """A title or a number, so that a missing grade does not mean "done"."""


def entries_of(words: list[Word]) -> list[Entry]:
    entries: list[Entry] = []
    between: list[Word] = []
    for word in words:
        if word.kind != "course":
            between.append(word)
        elif entries and _is_in_a_title(word, between):
            between.append(Word("word", word.text, word.start, word.end))
        elif entries and all(each.kind in JOINS for each in between):
            entries[-1].courses.append(word)
            entries[-1].joins += between
            between = []
        else:
            cut = _start_of_lead(between) if entries else 0
            if entries:
                entries[-1].tail = between[:cut]
            entries.append(Entry(between[cut:], [word]))
            between = []
    if entries:
        entries[-1].tail = between
    return entries


def read_entry(entry: Entry, *, trust_last_letter: bool) -> Reading:
    """`trust_last_letter`: whether a lone letter after a title can be a grade with no proof."""
    others = [*entry.lead, *entry.tail]
    if len(others) > _MOST_WORDS:
        raise NotUnderstoodError
    credit = credit_in(others)
    if _is_in_doubt(entry):
        raise NotUnderstoodError
    before = lead_grades(entry.lead)
    after, rest = tail_grades(entry.tail, trust_last_letter)
    grades = _without_done(before + after)
    if any(map(is_unknown, entry.lead)) and not (after or credit):
        raise NotUnderstoodError
    if before and after and len(grades) > 1 and not may_be_repeated(grades[0]):
        grades = _letter_of_a_pass(grades)
    return Reading(
        _shared_out(entry, grades, to_all=bool(before or credit)),
        _units(entry.tail, grades),
        next((parse_term(word.text) for word in others if word.kind == "term"), None),
        credit,
        mark_in(others) or _flagged(entry.tail),
        has_more=any(is_unknown(word) or word.kind == "number" for word in rest),
    )


def credit_in(words: list[Word]) -> Credit | None:
    kinds = {word.kind for word in words if not _is_title_word(word, words)}
    if "exam" in kinds:
        return "exam"
    return "transfer" if "transfer" in kinds else None


def mark_in(words: list[Word]) -> Mark | None:
    said = " ".join(word.text.lower() for word in words if word.kind == "mark")
    marks: tuple[Mark, ...] = ("no credit", "excluded", "included")
    return next((mark for mark in marks if mark in said), None)


def has_points(entry: Entry) -> bool:
    """Whether a grade is borne out by the units and grade points beside it."""
    tail = entry.tail[:_MOST_WORDS]
    grades = (grade_of(word.text) for word in tail if word.kind == "grade")
    return any(proven_units(tail, grade) for grade in grades)


def runs_on(entry: Entry) -> bool:
    """Whether its title leads straight into a code, as "Public Law 83" does."""
    ends_in_title = [word for word in entry.tail if word.text != "-"][-1:]
    has_grade = any(word.kind in ("grade", "status", "exam", "transfer") for word in entry.tail)
    return any(map(is_unknown, ends_in_title)) and not has_grade


def _is_in_doubt(entry: Entry) -> bool:
    """In a transcript's row, "or" and "Needs" are only a title's words."""
    words = [*entry.lead, *entry.tail]
    pairs = itertools.pairwise(entry.words)
    if any(second.text == "?" and not is_unknown(first) for first, second in pairs):
        return True
    is_a_row = has_points(entry) or sum(word.text == "\t" for word in entry.tail) > 1
    said = entry.lead if is_a_row else words
    return bool(_DOUBT.search(" ".join(word.text for word in said if word.kind == "word")))


def _is_title_word(word: Word, words: list[Word]) -> bool:
    """As "Transfer" is in "Heat Transfer", and in "Transfer Seminar"."""
    if word.text not in ("Transfer", "TRANSFER", "transfer"):
        return False
    beside = (w for w in words if w.end + 1 == word.start or w.start == word.end + 1)
    return any(is_unknown(each) and each.text.lower() != "from" for each in beside)


def _is_in_a_title(word: Word, between: list[Word]) -> bool:
    """As "WAR 2" is in "HIS 142 WORLD WAR 2", and "Lab 4" in "Physics Lab 4 B+"."""
    after_title = bool(between) and between[-1].kind in ("word", "and", "grade")
    has_grade = any(
        each.kind in ("grade", "status", "exam", "transfer") and each.text != "a"
        for each in between
    )
    looks_like_a_code = re.search(r"\d[a-z]|\d{3}|^[a-z]{3} ?\d\d", word.text, re.IGNORECASE)
    return after_title and any(map(is_unknown, between)) and not (has_grade or looks_like_a_code)


def _start_of_lead(between: list[Word]) -> int:
    """Where the words between two courses stop being about the first."""
    for kinds in (("stop",), ("comma",), ("and",)):
        cuts = [at for at, word in enumerate(between) if word.kind in kinds]
        if cuts:
            return cuts[-1] + 1
    texts = [word.text.lower() for word in between]
    if texts[-1:] == ["in"] or (texts[-1:] == [":"] and len(texts) > 2):
        return max(0, len(between) - 2)
    return len(between)


def _without_done(grades: list[str]) -> list[str]:
    """ "Completed with a B" is a B."""
    return [grade for grade in grades if grade != DONE] or grades[:1]


def _letter_of_a_pass(grades: list[str]) -> list[str]:
    """ "Passed ECS 20 with a B" is a B."""
    if grades[0] != "P":
        raise NotUnderstoodError
    return grades[1:]


def _shared_out(entry: Entry, grades: list[str], *, to_all: bool) -> list[tuple[str, str | None]]:
    keys = entry.keys
    if len(grades) > 1:
        if len(grades) == len(keys):
            return list(zip(keys, grades, strict=True))
        is_repeat = len(keys) == 1 and all(map(may_be_repeated, grades[:-1]))
        if not is_repeat or any(word.kind == "slash" for word in entry.tail):
            raise NotUnderstoodError
        return [(keys[0], grade) for grade in grades]
    grade = grades[0] if grades else None
    said = {word.text.lower() for word in entry.tail}
    if to_all or said & {"both", "all", "each", "都", "均"}:
        return [(key, grade) for key in keys]
    # In "MAT 21A, ECS 20=B+" the grade is the last course's alone.
    commas = [join.start for join in entry.joins if join.kind == "comma"]
    return [
        (key, grade if word.start > max(commas, default=-1) else None)
        for word in entry.courses
        for key in word.courses
    ]


def _units(tail: list[Word], grades: list[str]) -> float | None:
    named = [word.text for word in tail if word.kind == "units"]
    if named:
        return float(re.split(r"[^\d.]", named[0])[0])
    if proven := proven_units(tail, grades[-1] if grades else None):
        return proven
    numbers = [
        word
        for word, following in itertools.zip_longest(tail, tail[1:])
        if word.kind == "number" and not (following and is_unknown(following))
    ]
    # A whole number beside a decimal one is a title's or a section's; an exam's is its score.
    decimals = [word for word in numbers if "." in word.text]
    if not decimals and credit_in(tail) == "exam":
        return None
    plain = [word for word in numbers if not word.text.startswith("00")]
    return next((units for units in numbers_in(decimals or plain) if units <= MOST_UNITS), None)


def _flagged(tail: list[Word]) -> Mark | None:
    if any(word.kind == "grade" and word.text.endswith("^") for word in tail):
        return "no units"
    flags: dict[str, Mark] = {"E": "excluded", "I": "included"}
    return next((flags[word.text] for word in tail if is_flag(word, tail)), None)

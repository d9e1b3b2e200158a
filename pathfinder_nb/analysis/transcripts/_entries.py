"""Which grade, units and term belong to which of a line's courses."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass, field

from ...core.text._terms import Term, parse_term
from ._attempts import MOST_UNITS, Credit, Mark
from ._grades import DONE, grade_of, may_be_repeated
from ._letters import (
    JOINS,
    NotUnderstoodError,
    is_flag,
    is_unknown,
    lead_grades,
    numbers_in,
    proven_units,
    tail_grades,
)
from ._words import Word

_MOST_WORDS = 80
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

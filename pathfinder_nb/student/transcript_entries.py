"""Which grade, units and term belong to which of a line's courses."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass, field

from ..core.codes import has_chinese, usual_subject
from ..core.grades import POINTS
from ..core.terms import Term, parse_term
from .attempts import DONE, MOST_UNITS, Credit, Mark, grade_of, may_be_repeated
from .campus import campus_rules
from .transcript_lines import (
    JOINS,
    MOST_WORDS,
    NotUnderstoodError,
    Word,
    is_flag,
    is_unknown,
    lead_grades,
    numbers_in,
    proven_units,
    tail_grades,
)

# Beside one of these, a grade is a hope or a demand, and a course may not have been taken.
_DOUBT = re.compile(
    r"\b(?-i:[Hh]op(e|es|ing|efully)(?= for| to|$| an?\b)|[Ee]xpect(ing|ed)?|[Nn]eeds?|[Ww]ant"
    r"|[Pp]lan(ning|ned)? (to|on)|[Pp]lanned|will|[Mm]aybe|[Pp]robably|might|if|unless|not|never"
    r"|no|next|or|except|without|aiming|predicted|[Ww]aitlist(ed)?|[Aa]udit(ed)?)\b|n't\b"
    r"|[没未不想要或]|打算|计划|希望|预计|可能|准备|下学期",
)
_TO_ALL = ("both", "all", "each", "都", "均")
_GRADE_KINDS = ("grade", "status", "exam", "transfer")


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

    @property
    def term(self) -> Term | None:
        return next((parse_term(word.text) for word in self.words if word.kind == "term"), None)


@dataclass
class Reading:
    grades: list[tuple[str, str | None]]
    """Each course with its grade, if it has one. A repeated course comes more than once."""
    units: float | None
    in_semester_units: bool
    credit: Credit | None
    mark: Mark | None
    has_more: bool
    """A title or a number, so that a missing grade does not mean "done"."""
    is_repeatable: bool


def entries_of(words: list[Word]) -> list[Entry]:
    entries: list[Entry] = []
    between: list[Word] = []
    for word in words:
        if word.kind != "course":
            between.append(word)
        elif entries and _is_in_a_title(word, between, entries[-1].courses[-1]):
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
    if len(others) > MOST_WORDS:
        raise NotUnderstoodError
    credit = credit_in(others)
    if _is_in_doubt(entry):
        raise NotUnderstoodError
    before = lead_grades(entry.lead)
    after, rest = tail_grades(entry.tail, trust_last_letter)
    grades = _without_done(before + after)
    if any(map(is_unknown, entry.lead)) and not (after or credit):
        raise NotUnderstoodError
    if before and after and len(grades) > 1 and not may_be_repeated(grades[0], entry.keys[0]):
        grades = _letter_of_a_pass(grades)
    if (not after and _may_hold_a_mark(entry.tail)) or _has_a_doubtful_sign(entry.tail, after):
        raise NotUnderstoodError
    to_all = bool(before or credit) or any(word.text.lower() in _TO_ALL for word in entry.tail)
    if _may_be_a_title_or_mark(entry, grades, to_all=to_all):
        raise NotUnderstoodError
    return Reading(
        _shared_out(entry, grades, to_all=to_all),
        _units(entry.tail, grades),
        any(word.kind == "units" and "semester" in word.text.lower() for word in entry.tail),
        credit,
        mark_in(others) or _flagged(entry.tail),
        has_more=any(is_unknown(word) or word.kind == "number" for word in rest),
        is_repeatable=any(
            word.kind == "repeatable" or word.text.lower() == "topics" for word in entry.tail
        ),
    )


def credit_in(words: list[Word]) -> Credit | None:
    kinds = {word.kind for word in words if not _is_title_word(word, words)}
    if "exam" in kinds:
        return "exam"
    said = " ".join(word.text for word in words)
    if "other uc" in said.lower() or campus_rules().transfer.names_a_uc(said):
        return "other UC"
    return "transfer" if "transfer" in kinds else None


def mark_in(words: list[Word]) -> Mark | None:
    said = " ".join(word.text.lower() for word in words if word.kind == "mark")
    marks: tuple[Mark, ...] = ("no credit", "excluded", "included")
    return next((mark for mark in marks if mark in said), None)


def has_points(entry: Entry) -> bool:
    """Whether a grade is borne out by the units and grade points beside it."""
    tail = entry.tail[:MOST_WORDS]
    grades = (grade_of(word.text) for word in tail if word.kind == "grade")
    return any(proven_units(tail, grade) for grade in grades)


def runs_on(entry: Entry, following: Entry) -> bool:
    """Whether the next code may be of its title, as in "Public Law 83", or be its mark."""
    if any(word.kind in _GRADE_KINDS for word in entry.tail):
        return False
    if all(word.kind == "gap" for word in [*entry.tail, *following.lead]):
        is_graded = any(word.kind in _GRADE_KINDS for word in following.tail)
        is_odd = bool(following.tail) or _is_glued(following.courses[0], entry.courses[-1])
        return is_odd and not is_graded
    return any(map(is_unknown, [word for word in entry.tail if word.text != "-"][-1:]))


def _is_in_doubt(entry: Entry) -> bool:
    """In a transcript's row, "or" and "Needs" are only a title's words."""
    words = [*entry.lead, *entry.tail]
    pairs = itertools.pairwise(entry.words)
    # A title may end in a question mark, but has no space before it.
    if any(b.text == "?" and (not is_unknown(a) or a.end < b.start) for a, b in pairs):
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


def _is_in_a_title(word: Word, between: list[Word], course: Word) -> bool:
    """As "WAR 2" is in "HIS 142 WORLD WAR 2", and "普通化学1" in "CHE 2A 普通化学1 C"."""
    if any(each.kind in _GRADE_KINDS and each.text != "a" for each in between):
        return False
    if _is_a_name(word, course) and not any(each.kind in (*JOINS, "stop") for each in between):
        return True
    after_title = bool(between) and between[-1].kind in ("word", "and", "grade")
    looks_like_a_code = re.search(r"\d[a-z]|\d{3}|^[a-z]{3} ?\d\d", word.text, re.IGNORECASE)
    return after_title and any(map(is_unknown, between)) and not looks_like_a_code


def _is_a_name(word: Word, course: Word) -> bool:
    """Whether, after a course's code, it is a subject's name and a number, as "Chem 1" is."""
    found = re.fullmatch(r"(\D+?) ?(\d[a-z]?)", word.text, re.IGNORECASE)
    if not found or has_chinese(course.text):
        return False
    name, number = found[1].upper(), found[2].upper()
    is_spelled_out = has_chinese(name) or usual_subject(name) != name
    return is_spelled_out and (number.isdigit() or course.courses[0].endswith(number))


def _may_be_a_title_or_mark(entry: Entry, grades: list[str], *, to_all: bool) -> bool:
    """Whether one of its codes may be no course, as in "MAT 21A CALC 1 B" and "MAT 21A,ABC1,4"."""
    if to_all or len(grades) > 1:
        return False
    for first, second in itertools.pairwise(entry.courses):
        is_joined = any(first.end <= join.start < second.start for join in entry.joins)
        if _is_a_name(second, first) or (not is_joined and (grades or _is_glued(second, first))):
            return True
    return False


def _is_glued(word: Word, course: Word) -> bool:
    """Written as a mark would be, after a course that is written with a space."""
    return " " in course.text and bool(re.fullmatch(r"(?i)[a-z]+\d\d?", word.text))


def _may_hold_a_mark(tail: list[Word]) -> bool:
    """Of a row with no grade that we know: whether a word stands where a grade would."""
    words = [word for word in tail if word.kind in ("word", "grade")]
    if not words:
        return bool(tail) and set(tail[-1].text) <= {"-", "*"}
    if len(words) == 1 and is_unknown(words[0]) and re.fullmatch(r"[A-Za-z]{1,4}", words[0].text):
        return True
    # A title may end in a short word too, but a row with grade points has a grade before them.
    if len(numbers_in(tail)) > 1:
        return bool(re.fullmatch(r"[A-Z]{1,3}\d{0,2}[+*-]?", words[-1].text))
    is_short = re.fullmatch(r"[A-Z]{1,2}\d{0,2}[+*-]?|[A-Z]{3}\d", words[-1].text)
    ends_a_title = len(words) > 1 and (
        words[-1].text in ("I", "II", "IV") or words[-2].text.upper() in ("IN", "FOR", "OF", "THE")
    )
    return bool(is_short) and not ends_a_title


def _has_a_doubtful_sign(tail: list[Word], grades: list[str]) -> bool:
    """As in "B - 4.00", and in "B 4.00 13.20", whose points are those of a B+."""
    if not grades or grades[-1] not in POINTS or proven_units(tail, grades[-1]):
        return False
    letter = grades[-1][0]
    numbers = numbers_in(tail)
    if len(set(numbers)) > 1 and any(proven_units(tail, letter + sign) for sign in ("", "+", "-")):
        return True
    said = " ".join(word.text for word in tail)
    return bool(re.search(rf"(?<!- )\b{letter} - \d+\.", said))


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
        is_repeat = len(keys) == 1 and all(may_be_repeated(each, keys[0]) for each in grades[:-1])
        if not is_repeat or any(word.kind == "slash" for word in entry.tail):
            raise NotUnderstoodError
        return [(keys[0], grade) for grade in grades]
    grade = grades[0] if grades else None
    if to_all:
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
        for at, word in enumerate(tail)
        if word.kind == "number" and not _is_a_titles_number(tail, at)
    ]
    # A whole number beside a decimal one is a title's or a section's; an exam's is its score.
    decimals = [word for word in numbers if "." in word.text]
    if not decimals and credit_in(tail) == "exam":
        return None
    plain = [word for word in numbers if not word.text.startswith("00")]
    return next((units for units in numbers_in(decimals or plain) if units <= MOST_UNITS), None)


def _is_a_titles_number(tail: list[Word], at: int) -> bool:
    """As in "18 Poets" and "Calculus 1"."""
    if at + 1 < len(tail) and is_unknown(tail[at + 1]):
        return True
    return at > 0 and is_unknown(tail[at - 1]) and tail[at].text.isdigit()


def _flagged(tail: list[Word]) -> Mark | None:
    if any(word.kind == "grade" and word.text.endswith("^") for word in tail):
        return "no units"
    flags: dict[str, Mark] = {"E": "excluded", "I": "included"}
    return next((flags[word.text] for word in tail if is_flag(word, tail)), None)

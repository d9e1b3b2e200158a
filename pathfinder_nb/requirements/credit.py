"""Reads a course's credit limitation: after which courses it earns less, or nothing.

A sentence counts as read only if each of its words is known here.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ..core.codes import FoundCode, find_codes, parse_code, subject_of
from ..core.grades import is_at_least
from .tokens import COUNT, MINIMUM_GRADE, count_of, letter_in, sentences_in
from .tree import Pool

Group = frozenset[str] | Pool

_OF_CREDIT = (
    "a allow and allowed allows an available awarded be by can cannot count counted course courses"
    " credit credits earn earned enroll enrollment enrolment equivalent for former formerly"
    " get given granted identical if in is it its limited may no not only open receive receives"
    " student students that the this those to toward unit units who whom will with"
)
_OF_TAKING = (
    "after already any are been both complete completed completing completion concurrent"
    " concurrently currently either enrolled following had has have having of one or passed"
    " previous previously prior received successful successfully take taken taking took was"
)
_KNOWN_WORDS = frozenset(f"{_OF_CREDIT} {_OF_TAKING}".split())
_TOOK = re.compile(r"(?i)\b(?:complet|tak[ei]|took|had\b|passed|enrolled|credit (?:for|in) ?$)")
_REFUSES = re.compile(r"(?i)\b(?:no|not|cannot)\b")
_AMOUNT = re.compile(rf"(?i)\b(?P<number>\d\.\d|{COUNT}) (?:units?|credits?)\b")
_FULL_CREDIT = re.compile(r"(?i)(?<!not )\b(?:full credit|may get credit)\b")
_ASKS_NOTHING = re.compile(
    r"(?i)\bno petition is required$|^all other students will receive a letter grade"
    r"|^(?:varying|variable) credit\b"  # it only announces the limits that follow
    r"|^not intended for|^credit (?:is )?limited to \d\d units\b"
    r"|^students who (?:do not earn|fail)\b.* repeat the course"
)

_JOIN = re.compile(
    r"(?i)(?:[\s,;/&]|\b(?:and|or|nor|either|the|former|formerly|equivalent|courses?)\b)*"
)
_ASIDE = re.compile(r"\((?:[Ff]ormer|students who)[^()]*\)")
_GRADE = re.compile(rf"(?:and passed )?with (?:{MINIMUM_GRADE})", re.IGNORECASE)
_DIVISION = re.compile(
    r"(?i:\b(?:an?|any)(?: other)?(?: advanced)? (?P<level>upper|lower)?(?:[ -]division )?)"
    r"(?:\w+ \()?(?P<subjects>[A-Z]{3}(?: or [A-Z]{3})*)\)? course\b"
)
_NUMBERS = {"upper": range(100, 200), "lower": range(100), None: range(200)}
_OR_HIGHER = re.compile(r",? or (?:higher|above)\b")
_OR_MORE = re.compile(r"^(?:,? or (?!better|higher)|, any\b)")
_DESCRIBED = re.compile(r"\bor (?:an?|any|other) [\w -]{0,40}courses?\b")
"""Further courses, in words that are neither a list nor a subject's code."""
_EXCEPTION = re.compile(r",? \(?(?:other than|except(?: for)?) [A-Z]{3} \d[\w ,]*\)?$")
_ANOTHER_CASE = re.compile(r", or who have ")
_THE_OTHER_ORDER = re.compile(
    r",? but (?:students|those) (?:who have taken this course|with credit)\b.*"
)


@dataclass(frozen=True)
class Limit:
    words: str
    after: tuple[Group, ...]
    """It holds once a course of each group has been taken."""
    units: float = 0
    """What the course then earns."""
    minimum: str | None = None
    """It holds only after this grade or a better one."""
    is_sure: bool = True
    """False if it turns on more than the courses, such as the year in which they were taken."""

    def causes(self, taken: Mapping[str, str | None]) -> list[str]:
        """The courses that bring it about, of those that are given with their letter grades."""
        found = [
            [key for key in taken if key in group and self._is_good_enough(taken[key])]
            for group in self.after
        ]
        return [each[0] for each in found] if all(found) else []

    def _is_good_enough(self, letter: str | None) -> bool:
        return not (self.minimum and letter) or is_at_least(letter, self.minimum)


@dataclass(frozen=True)
class Limitation:
    limits: tuple[Limit, ...] = ()
    unread: tuple[str, ...] = ()


def read_limitation(text: str | None, course: str) -> Limitation:
    limits: list[Limit] = []
    unread = []
    for sentence in _whole_sentences(_ASIDE.sub("", text or "")):
        sentence = _THE_OTHER_ORDER.sub("", sentence)
        gives_it_all = _FULL_CREDIT.search(sentence) and not _REFUSES.search(sentence)
        if not sentence or gives_it_all or _ASKS_NOTHING.search(sentence):
            continue
        found = limits_in(sentence, course)
        if case := _ANOTHER_CASE.search(sentence):
            other = f"{sentence.partition(' who ')[0]} who have {sentence[case.end() :]}"
            found += [replace(each, words=sentence) for each in limits_in(other, course)]
        limits += found
        if not found or _DESCRIBED.search(_DIVISION.sub("", sentence)):
            unread.append(sentence)
    return Limitation(tuple(limits), tuple(unread))


def _whole_sentences(text: str) -> list[str]:
    """Courses alone, after a semicolon, go on with the list before it."""
    whole: list[str] = []
    for part in sentences_in(text):
        listed = _first_list(part, _codes_in(part))
        if whole and listed and (listed[0].start, listed[-1].end) == (0, len(part)):
            whole[-1] += f"; {part}"
        else:
            whole.append(part)
    return whole


def limits_in(sentence: str, course: str) -> list[Limit]:
    """None at all unless it plainly takes credit away because of some courses."""
    words, exception = sentence, _EXCEPTION.search(sentence)
    exempt = {
        course,
        *(key for code in _codes_in(exception[0] if exception else "") for key in code.keys),
    }
    sentence = _EXCEPTION.sub("", sentence) if _DIVISION.search(sentence) else sentence
    codes = [code for code in _codes_in(sentence) if code.keys != [course]]
    pools = list(_DIVISION.finditer(sentence))
    if not (codes or pools):
        return []
    start = min([*(code.start for code in codes), *(pool.start() for pool in pools)])
    listed = _first_list(sentence, codes) if codes and codes[0].start == start else []
    end = listed[-1].end if listed else start
    head, tail = sentence[:start], sentence[end:]
    units = _units_left(f"{head} {tail}")
    if units is None or not (_TOOK.search(head) or _TOOK.search(tail)):
        return []
    grade = _GRADE.search(tail)
    limit = Limit(words, (), units, letter_in(grade[0]) if grade else None)
    named = list(_of_a_list(limit, listed, sentence))
    pooled = [replace(limit, after=(_pool(pool, exempt),)) for pool in pools]
    higher = list(_higher(limit, listed)) if _OR_HIGHER.match(tail) else []
    left_over = _DIVISION.sub("", _OR_HIGHER.sub("", _GRADE.sub("", tail)))
    if _is_known(head, course) and _is_known(left_over, course):
        return [*named, *pooled, *higher]
    # The named courses do limit it, if the words that we do not know only add others.
    sure = named if _is_known(head, course) and _OR_MORE.match(left_over) else []
    doubtful = (
        *(Pool(*_series(code)) for code in codes if code.keys),
        *(p.after[0] for p in pooled),
    )
    return [*sure, *(replace(limit, after=(each,), is_sure=False) for each in doubtful)]


def _codes_in(sentence: str) -> list[FoundCode]:
    """Here a padded number after a course is a course too, whatever follows it."""
    return [
        code
        for code in find_codes(sentence, loosely=True)
        if code.is_sure or (code.subjects and re.match(r"\d{3}", sentence[code.start :]))
    ]


def _first_list(sentence: str, codes: list[FoundCode]) -> list[FoundCode]:
    listed = codes[:1]
    for code in codes[1:]:
        if not _JOIN.fullmatch(sentence, listed[-1].end, code.start):
            break
        listed.append(code)
    return listed


def _units_left(words: str) -> float | None:
    """None if the words neither refuse credit nor name an amount of it."""
    amounts = [each["number"] for each in _AMOUNT.finditer(words)]
    refusals = _REFUSES.findall(words)
    if len(refusals) == 1:
        return 0
    if refusals or len(amounts) != 1:
        return None
    return float(amounts[0]) if "." in amounts[0] else count_of(amounts[0])


def _is_known(words: str, course: str) -> bool:
    for code in reversed(find_codes(words)):
        if code.keys == [course]:
            words = words[: code.start] + words[code.end :]
    # "No credit to students who have more than 2 units of X" names no amount that is earned.
    rest = words if _REFUSES.search(words) else _AMOUNT.sub("", words)
    return _KNOWN_WORDS.issuperset(re.findall(r"\w+", rest.lower()))


def _of_a_list(limit: Limit, listed: list[FoundCode], sentence: str) -> Iterator[Limit]:
    """ "X and Y" may mean either, so one alone is for the student to check."""
    if not listed:
        return
    each = [frozenset(course) for code in listed for course in code.courses]
    joins = sentence[listed[0].end : listed[-1].start]
    has_and = re.search(r"\band\b(?!/or)|&", joins) is not None
    if not has_and:
        yield replace(limit, after=(frozenset().union(*each),))
        return
    yield replace(limit, after=tuple(each))
    if not re.search(r"\bboth\b", sentence):
        yield replace(limit, after=(frozenset().union(*each),), is_sure=False)


def _pool(found: re.Match[str], exempt: set[str]) -> Pool:
    numbers = _NUMBERS[found["level"] and found["level"].lower()]
    return Pool(frozenset(found["subjects"].split(" or ")), numbers, frozenset(exempt))


def _higher(limit: Limit, listed: list[FoundCode]) -> Iterator[Limit]:
    """A higher number is not always a higher course of the same sequence."""
    if code := parse_code(listed[-1].keys[0]):
        pool = Pool(frozenset([code.subject]), range(code.number + 1, 200))
        yield replace(limit, after=(pool,), is_sure=False)


def _series(code: FoundCode) -> tuple[frozenset[str], range]:
    """Any course of its number, since "CHE 128" may stand for 128A, 128B and 128C."""
    number = int(re.sub(r"\D", "", code.number))
    return frozenset(map(subject_of, code.keys)), range(number, number + 1)

"""Finds what is written like a course code. Whether it is one is for the sources to say."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...core.text._codes import course_key
from ..briefs._fields import fields
from ._words import Word, joined, vocabulary

_NUMBER = re.compile(r"(\d{1,3})([a-z]{0,3})")
_NOT_A_SUFFIX = ("am", "pm", "st", "nd", "rd", "th", "ish", "hr", "hrs")
_JOINERS = frozenset(["and", "or", "vs", "than", ",", "、", "和", "跟", "或", "是"])
_COUNTED = frozenset(
    ["unit", "units", "credit", "credits", "classes", "courses", "hours", "people", "students"]
)
_SERIES = "abcd"


@dataclass(frozen=True)
class Candidate:
    word: Word
    keys: tuple[str, ...]
    """What it may stand for, the likeliest first: MATH21A, MAT21A."""
    is_plain: bool
    """It can hardly be anything but a course, so the student is told if there is none."""


def candidates_in(text: str, words: Sequence[Word], earlier: str | None) -> list[Candidate]:
    """`words` are understood already. A bare number takes the subject of the course before it."""
    found: list[Candidate] = []
    for place, word in enumerate(words):
        before, after = words[:place], words[place + 1 : place + 2]
        number = _NUMBER.fullmatch(word.text)
        if number and number[2] not in _NOT_A_SUFFIX:
            counts = bool(after) and after[0].text in _COUNTED
            own = _with_its_subject(text, before, word, counts=counts)
            last = found[-1].keys if found else (earlier,) if earlier else ()
            if not counts and _continues(before, word, found) and not (own and own.is_plain):
                borrowed = tuple(_subject_of(key) + word.text for key in last)
                own = _either(own, Candidate(word, borrowed, is_plain=False))
            if own and own.keys:
                found += _each_of_a_series(own)
        elif found and word.text in _SERIES and text[found[-1].word.end : word.start] in "/／":
            keys = tuple(key.rstrip("ABCD") + word.text.upper() for key in found[-1].keys)
            found.append(Candidate(word, keys, found[-1].is_plain))
    return [
        Candidate(each.word, tuple(dict.fromkeys(map(course_key, each.keys))), each.is_plain)
        for each in found
    ]


def _with_its_subject(
    text: str, before: Sequence[Word], number: Word, *, counts: bool
) -> Candidate | None:
    if not before or text[before[-1].end : number.start].strip(" \u3000-_"):
        return None
    subject = before[-1]
    whole = joined([subject, number], "COURSE")
    could_be_code = subject.is_latin and subject.text.isalpha() and 2 <= len(subject.text) <= 4
    as_typed = (f"{subject.text}{number.text}".upper(),) if could_be_code else ()
    if subject.meaning == "FIELD":
        code = fields()[subject.value].subject
        return Candidate(whole, (code + number.text, *as_typed), is_plain=True)
    if not could_be_code:
        return None
    is_marked = text[subject.start : subject.end].isupper() or subject.end == number.start
    is_marked = is_marked or not number.text.isdigit()
    if not subject.meaning:
        return Candidate(whole, as_typed, is_marked or not vocabulary().is_everyday(subject))
    # ARE, FOR and HIS are subjects too, but "what are 2 easy classes" names none.
    if is_marked or (int(number.text) >= 100 and not counts):
        return Candidate(whole, as_typed, is_plain=False)
    return None


def _continues(before: Sequence[Word], number: Word, found: Sequence[Candidate]) -> bool:
    if not number.text.isdigit() or (before and before[-1].meaning == "instead"):
        return True
    if not found:
        return len(before) == 1 and before[0].text in _JOINERS
    between = [word for word in before if word.start >= found[-1].word.end]
    return all(word.text in _JOINERS or word.meaning == "or" for word in between)


def _either(own: Candidate | None, borrowed: Candidate) -> Candidate:
    """In "MAT 21A or 21B" the second is MAT 21B sooner than OR 21B."""
    if own is None:
        return borrowed
    return Candidate(borrowed.word, (*borrowed.keys, *own.keys), False) if borrowed.keys else own


def _each_of_a_series(candidate: Candidate) -> list[Candidate]:
    """MAT 21ABC is three courses."""
    letters = candidate.word.text.rsplit(" ", 1)[-1].lstrip("0123456789")
    if len(letters) < 2 or letters not in _SERIES:
        return [candidate]
    return [
        Candidate(
            candidate.word,
            tuple(key[: -len(letters)] + letter for key in candidate.keys),
            candidate.is_plain,
        )
        for letter in letters
    ]


def _subject_of(key: str) -> str:
    return re.split(r"\d", key)[0]

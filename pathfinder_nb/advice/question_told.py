"""What a question says of its courses: taken, only supposed, lacking or unwanted.

What is told joins the student's record, so anything doubtful is only supposed.
"""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..core.codes import subject_of, usual_key
from ..core.text import folded
from ..student.attempts import DONE, IN_PROGRESS, NOT_PASSED
from .question_words import (
    SENTENCE_ENDS,
    Candidate,
    Phrases,
    Word,
    candidates_in,
    read_data,
    vocabulary,
    words_in,
)

_GRADE = re.compile(
    r"(?<![a-z\d'./])(?:(?P<by_pass>p/np|pass/no pass|pass/fail)"
    r"|(?P<letter>[a-d](?:[+-]| plus| minus)?|f|np|p)(?P<plural>'?s)?)(?![a-z\d'+]|\.[a-z])"
)
_STANDINGS = {"done": DONE, "in progress": IN_PROGRESS, "not passed": NOT_PASSED}
_MAYBE_STANDINGS = {"has": DONE, "passes": DONE, "fails": "F", "drops": "W"}
_OF_GETTING = ("got", "gets", "has", "done", "with")
_LEADS = ("asked", "unwanted", "lacking", "takes", "expects", *_OF_GETTING, *_STANDINGS)
_LEADS += tuple(_MAYBE_STANDINGS)
_IN_A_LIST = ("course", "grade", "and", "in", "comma", "light", "ahead", "only", "self")
_MODAL_REACH = 3
_OF_ALL = ("both", "all", "都")


@dataclass
class Told:
    courses: dict[str, str] = field(default_factory=dict)
    """The student's own, each with its grade, or `done`, `in progress` or `not passed`."""
    supposed: dict[str, str] = field(default_factory=dict)
    to_take: list[str] = field(default_factory=list)
    """As in "if I take X"."""
    lacking: list[str] = field(default_factory=list)
    unwanted: list[str] = field(default_factory=list)
    strangers: list[str] = field(default_factory=list)
    """Told or supposed, but in no subject of the catalog."""
    stretches: dict[str, Word] = field(default_factory=dict)
    """Where the question says so of each course."""
    loose_grade: Word | None = None
    """One that is supposed of no named course, as in "what if I get a C instead"."""
    corrected_grade: str | None = None
    """One that is told of no named course, as in "it was actually a D"."""

    def covers(self, word: Word) -> bool:
        return any(each.start <= word.start < each.end for each in self.stretches.values())


class _Token(NamedTuple):
    start: int
    end: int
    kind: str
    """A key of `cues`, or `course`, `grade`, `comma`, `stop` or `other`."""
    value: str = ""
    is_plural: bool = False
    """Of a grade, as in "with Bs"."""
    is_an_option: bool = False
    """As P/NP is, which tells of a pass only after a word like "took"."""


def told_in(text: str, candidates: Sequence[Candidate], subjects: Collection[str] = ()) -> Told:
    """`subjects` are the catalog's. Without them, anything shaped like a code is believed."""
    told, tokens = Told(), _tokens(text, candidates, subjects)
    for is_stop, run in itertools.groupby(tokens, lambda token: token.kind == "stop"):
        if not is_stop:
            _Sentence(list(run)).tell(told)
    for graded in (told.courses, told.supposed) if subjects else ():
        told.strangers += [key for key in graded if subject_of(key) not in subjects]
        for key in told.strangers:
            graded.pop(key, None)
    return told


@functools.lru_cache(maxsize=1_000)
def courses_told(text: str) -> frozenset[str]:
    """Those that the text says the student has taken, is taking, or may have a grade in."""
    told = told_in(text, candidates_in(text, vocabulary().understood(words_in(text)), None))
    return frozenset(map(usual_key, [*told.courses, *told.supposed]))


@functools.cache
def _cues() -> Phrases[str]:
    return Phrases(read_data("words")["cues"])


def _tokens(text: str, candidates: Sequence[Candidate], subjects: Collection[str]) -> list[_Token]:
    tokens = []
    for each in candidates:
        real = (key for key in map(usual_key, each.keys) if subject_of(key) in subjects)
        is_believed = each.is_plain or not subjects
        if key := next(real, usual_key(each.keys[0]) if is_believed else None):
            tokens.append(_Token(each.word.start, each.word.end, "course", key))
    tokens += _apart_from(tokens, _grades(text, tokens))
    words = words_in(text)
    found = _cues().find(words)
    cues = (_Token(words[a].start, words[b - 1].end, kind, words[a].text) for kind, a, b in found)
    tokens += _apart_from(tokens, cues)
    kinds = dict.fromkeys(SENTENCE_ENDS, "stop") | {",": "comma", ";": "comma", "、": "and"}
    others = (_Token(w.start, w.end, kinds.get(w.text, "other"), w.text) for w in words)
    tokens += _apart_from(tokens, others)
    return sorted(tokens)


def _apart_from(tokens: list[_Token], others: Iterable[_Token]) -> list[_Token]:
    return [e for e in others if not any(t.start < e.end and e.start < t.end for t in tokens)]


def _grades(text: str, courses: list[_Token]) -> Iterator[_Token]:
    plain = folded(text)
    for found in _GRADE.finditer(plain):
        before, typed = plain[: found.start()].rstrip(" (:="), text[found.start() : found.end()]
        if (
            found["plural"]
            and "'" not in found[0]
            and not (typed[0].isupper() and typed[1:].islower())
        ):
            continue  # "as" and "CS" are no grades
        if found[0] == "a":
            # "Is CODE 30 a good class" gives no grade.
            goes_on = re.match(r" (?!in |for |on |and |[a-z]+ ?\d)[a-z]", plain[found.end() :])
            follows_a_course = any(each.end == len(before) for each in courses)
            is_led = re.search(r"(?:\ban|[\u3400-\u9fff])$", before) is not None
            is_listed = plain[found.end() :].startswith(" in ")
            if not (is_led or is_listed or (follows_a_course and not goes_on)):
                continue
        letter = "P" if found["by_pass"] else found["letter"]
        letter = letter.replace(" plus", "+").replace(" minus", "-").upper()
        yield _Token(*found.span(), "grade", letter, bool(found["plural"]), bool(found["by_pass"]))


class _Sentence:
    def __init__(self, tokens: list[_Token]) -> None:
        self._tokens = tokens
        self._kinds = [each.kind for each in tokens]

    def tell(self, told: Told) -> None:
        grades = self._grades_by_course()
        for place, token in enumerate(self._tokens):
            if token.kind == "course":
                self._tell_of(place, grades.get(place), told)
            elif token.kind == "grade" and place not in grades.values():
                self._tell_of_no_course(place, told)

    def _tell_of_no_course(self, place: int, told: Told) -> None:
        token, before = self._tokens[place], self._kinds[:place]
        cue = next((kind for kind in reversed(before) if kind != "light"), None)
        if self._is_supposed(place):
            told.loose_grade = Word(token.start, token.end, "grade", value=token.value)
        elif cue in ("is", "got") and {"asked", "others"}.isdisjoint(self._kinds):
            told.corrected_grade = token.value

    def _tell_of(self, place: int, grade_at: int | None, told: Told) -> None:
        key, (cue_at, cue) = self._tokens[place].value, self._cue_of(place, grade_at)
        grade = None if grade_at is None else self._tokens[grade_at].value
        is_supposed = self._is_supposed(place)
        if self._is_of_others(place):
            return
        if cue in ("unwanted", "lacking"):
            (told.unwanted if cue == "unwanted" else told.lacking).append(key)
        elif cue in ("in progress", "has", "takes") and not grade and self._is_ahead(place):
            told.to_take.append(key)
        elif grade and cue != "asked":
            is_a_fact = not is_supposed and cue in ("", "got", "has", *_STANDINGS)
            if cue == "in progress":  # the grade is only the one so far
                told.courses[key], is_a_fact = IN_PROGRESS, False
            (told.courses if is_a_fact else told.supposed)[key] = grade
        elif grade and self._is_of_oneself(place):  # as in "I squeaked by CODE 15 with a D"
            told.supposed[key] = grade
        elif cue in _STANDINGS:
            (told.supposed if is_supposed else told.courses)[key] = _STANDINGS[cue]
        elif cue == "has" or (cue in _MAYBE_STANDINGS and is_supposed):
            told.supposed[key] = _MAYBE_STANDINGS[cue]
        elif cue == "takes" and is_supposed:
            told.to_take.append(key)
        else:
            return
        own = [self._tokens[at] for at in (place, grade_at, cue_at) if at is not None]
        told.stretches[key] = Word(min(e.start for e in own), max(e.end for e in own), "told")

    def _cue_of(self, place: int, grade_at: int | None) -> tuple[int | None, str]:
        """The word that says what the course is to the student, and its place. "" for none."""
        if (after := self._cue_after(place)) is not None:
            return after, self._kinds[after].removeprefix("was ")
        if grade_at and grade_at > place and {"got", "changed"} & {*self._kinds[place:grade_at]}:
            return None, "got"
        for at in reversed(range(place)):
            kind = self._kinds[at]
            is_apart = (
                "is" in self._kinds[place:grade_at]
                if grade_at is not None
                else not self._ends_a_list(place)
            )
            if kind == "comma" and is_apart:
                break
            if kind == "supposing":
                return None, ""
            is_of_the_last = kind in ("with", "got", "is") and self._gives_the_last_its_grade(at)
            if kind not in _IN_A_LIST and not is_of_the_last:
                return at, self._as_said(at, place, grade_at)
        if grade_at is None or self._tokens[grade_at].is_an_option:
            return None, "asked"
        return None, "" if grade_at < place or self._ends_a_list(grade_at) else "asked"

    def _as_said(self, at: int, place: int, grade_at: int | None) -> str:
        """Of a cue that stands before the course."""
        kind, has_a_subject = self._kinds[at].removeprefix("was "), "self" in self._kinds[:at]
        between = self._kinds[at:place]
        is_inverted = self._kinds[max(0, at - 2) : at] in (["has", "self"], ["is", "self"])
        if is_inverted or ("self" in between and not has_a_subject and "comma" not in between):
            return "asked"  # "have I taken", "did I"
        just_before = self._kinds[max(0, at - _MODAL_REACH) : at]
        if kind in _STANDINGS and "asked" in just_before and just_before[-1] != "self":
            return "asked"  # "can I be done with", "什么时候能修完"
        if kind in ("unwanted", "lacking", "not") and {"in", "only"}.intersection(between):
            return "has" if "only" in between and kind == "lacking" else "asked"
        if kind == "not":  # "I took A, not B", and "an easy one, not B"
            has_told = any(
                e.removeprefix("was ") in ("done", "got", "has") for e in self._kinds[:at]
            )
            return "lacking" if has_told else "unwanted"
        if kind == "is" and grade_at is not None and grade_at < place:
            return "with"  # "is a C in CALC 10A enough"
        if kind == "has" and not has_a_subject and grade_at is None:
            return "asked"
        if kind in ("gets", "takes") and not self._is_supposed(place):
            return "asked"
        return kind if kind in _LEADS else "asked"

    def _gives_the_last_its_grade(self, at: int) -> bool:
        """As "with" does in "finished CODE 15 with a B and CODE 20 with an A"."""
        following = self._next(at, skipping=("light",))
        is_a_grade = following is not None and self._kinds[following] == "grade"
        return (
            is_a_grade
            and self._kinds[at - 1 : at] == ["course"]
            and any(each < at for each in self._courses_of(following or 0))
        )

    def _is_ahead(self, place: int) -> bool:
        """As in "I'm taking CODE 20 next quarter"."""
        at = self._next(place, skipping=("course", "and", "light", "in"))
        return (at is not None and self._kinds[at] == "ahead") or self._kinds[:1] == ["ahead"]

    def _cue_after(self, place: int) -> int | None:
        """As in "CODE 20 in progress" and "CODE 15 和 CODE 20 都修过了"."""
        at = self._next(place, skipping=("light", "self", "is", "and", "course"))
        if at is None or not self._kinds[at].startswith("was "):
            return None
        following = self._next(at, skipping=("light",))
        is_over = following is None or self._kinds[following] in ("comma", "and", "grade", "got")
        return at if is_over else None

    def _ends_a_list(self, place: int) -> bool:
        """In "I took A, B is hard", B is no part of the list."""
        at = self._next(place, skipping=("course", "and", "light"))
        is_a_new_clause = at is not None and "self" in self._kinds[at : at + 2]
        return at is None or self._kinds[at] in ("comma", "grade") or is_a_new_clause

    def _next(self, place: int, *, skipping: Collection[str]) -> int | None:
        ahead = range(place + 1, len(self._kinds))
        return next((at for at in ahead if self._kinds[at] not in skipping), None)

    def _grades_by_course(self) -> dict[int, int]:
        """The place of each course's grade, by the course's own place."""
        courses = [at for at, kind in enumerate(self._kinds) if kind == "course"]
        grades = [at for at, kind in enumerate(self._kinds) if kind == "grade"]
        if "respectively" in self._kinds:
            nearest = (
                courses[: len(grades)] if courses[:1] < grades[:1] else courses[-len(grades) :]
            )
            return dict(zip(nearest, grades, strict=False))
        found: dict[int, int] = {}
        for grade_at in grades:
            found |= dict.fromkeys(self._courses_of(grade_at), grade_at)
        return found

    def _courses_of(self, grade_at: int) -> list[int]:
        """Those after "a B in", or else the one before it, or all that are before "both"."""
        kinds, at = self._kinds, self._next(grade_at, skipping=("light",))
        if at is not None and kinds[at] == "in":
            ahead = range(at + 1, len(kinds))
            listed = itertools.takewhile(lambda e: kinds[e] in ("course", "and", "light"), ahead)
            if courses := [each for each in listed if kinds[each] == "course"]:
                return courses
        if "changed" in kinds[grade_at - 2 : grade_at]:
            return [each for each in range(grade_at) if kinds[each] == "course"][-1:]
        between = (
            "light",
            "ahead",
            "only",
            "self",
            "and",
            "comma",
            "in",
            "is",
            *_OF_GETTING,
            "was done",
        )
        behind = itertools.dropwhile(lambda e: kinds[e] in between, reversed(range(grade_at)))
        listed = itertools.takewhile(lambda e: kinds[e] in ("course", "and"), behind)
        courses = [each for each in listed if kinds[each] == "course"]
        said_since = self._tokens[courses[0] : grade_at] if courses else []
        grade = self._tokens[grade_at]
        is_of_all = grade.is_plural or any(each.value in _OF_ALL for each in said_since)
        return courses if is_of_all else courses[:1]

    def _is_supposed(self, place: int) -> bool:
        """From an "if" up to the question that follows it."""
        for kind in reversed(self._kinds[:place]):
            if kind in ("supposing", "expects"):
                return True
            if kind == "asked":
                break
        clause = itertools.takewhile(lambda kind: kind != "comma", self._kinds[place:])
        return "supposed so" in clause

    def _is_of_oneself(self, place: int) -> bool:
        return self._kinds[0] == "self" and "asked" not in self._kinds[:place]

    def _is_of_others(self, place: int) -> bool:
        subjects = [kind for kind in self._kinds[:place] if kind in ("self", "others")]
        return subjects[-1:] == ["others"]

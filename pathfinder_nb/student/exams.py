"""Reads the AP exams and placement exams that a line of a record names."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..core.terms import parse_term
from .attempts import DONE, MOST_UNITS, NOT_PASSED, TRANSFER, Attempt, grade_of
from .campus import AP, PLACEMENT, PLACEMENT_EXAM, campus_rules
from .transcript_lines import NotUnderstoodError, Word, is_unknown, words_of

_AP = re.compile(r"(?<![a-z])(?:ap(?![a-z])|ap(?=ush\b|cs)|advanced placement)", re.IGNORECASE)
_BREAK = re.compile(r"([,;、。]|(?<!\.[a-z])\.(?= )| and (?=ap\b)|和(?=ap))", re.IGNORECASE)
_HARMLESS = re.compile(r"exams?|tests?|scored?|on|of|[考试]", re.IGNORECASE)
_SATISFIED = re.compile(r"\b(?:satisfied|met|cleared|fulfilled)\b|已?满足", re.IGNORECASE)
_DID_NOT_PASS = re.compile(r"\b(?:did not|didn't|have not|haven't) pass(?:ed)?\b", re.IGNORECASE)
_LONGEST_PART = 200


class Exams(NamedTuple):
    attempts: list[Attempt]
    unread: list[str]
    rest: str
    """What is left of the line, for the reader of courses."""


def exams_in(line: str, *, under_ap_heading: bool = False) -> Exams:
    if not (under_ap_heading or _AP.search(line) or PLACEMENT.search(line)):
        return Exams([], [], line)
    attempts, unread, rest = [], [], ""
    for part in _parts(line):
        try:
            found = _read(part, under_ap_heading) if len(part) <= _LONGEST_PART else []
        except NotUnderstoodError:
            unread.append(part.strip(" ,;、。"))
        else:
            attempts += found
            rest += "" if found else part
    return Exams(attempts, unread, rest.strip(" ,;、。") if attempts or unread else line)


def _parts(line: str) -> list[str]:
    """The line, cut wherever another exam or course begins after a comma or the like."""
    pieces = _BREAK.split(line)
    parts = pieces[:1]
    for mark, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        is_an_exam = PLACEMENT.search(piece) or _without_ap_name(piece)[0]
        is_an_exam = is_an_exam or (_AP.search(piece) and re.search(r"[a-z] [1-5]\b", piece))
        if is_an_exam or _has_course(piece):
            parts.append(mark + piece)
        else:
            parts[-1] += mark + piece
    return parts


def _has_course(text: str) -> bool:
    return any(word.kind == "course" for word in words_of(text))


def _read(part: str, under_ap_heading: bool) -> list[Attempt]:
    """Nothing if it is about courses, as "AP Calculus BC -> MAT 21A" is, or is a heading."""
    if PLACEMENT.search(part):
        return [] if _has_course(part) else _placement_exams(part)
    has_ap = bool(_AP.search(part))
    name, rest = _without_ap_name(part if has_ap or not under_ap_heading else f"AP {part}")
    if name and not _has_course(rest):
        return [_ap_exam(name, rest)]
    if has_ap and re.search(r"(?<![\d.])[1-5](?![\d.])", part) and not _has_course(part):
        raise NotUnderstoodError  # an exam that the campus's rules do not list
    return []


def _without_ap_name(text: str) -> tuple[str | None, str]:
    if not _AP.search(text):
        return None, text
    return campus_rules().ap.exam_named(_AP.sub(" ", text))


def _says_more(word: Word) -> bool:
    """As "hoping", "taking" and "no credit" do."""
    if word.kind in ("status", "mark"):
        return grade_of(word.text) not in ("P", DONE)
    return is_unknown(word) and not _HARMLESS.fullmatch(word.text)


def _ap_exam(name: str, rest: str) -> Attempt:
    scores: list[int] = []
    units, term = [], None
    for word in words_of(re.sub(r"/ ?5\b", "", rest)):
        if word.kind == "term":
            term = parse_term(word.text)
        elif word.kind == "units" or (word.kind == "number" and (scores or "." in word.text)):
            units.append(float(re.split(r"[^\d.]", word.text)[0]))
        elif word.kind == "number":
            scores.append(int(word.text))
        elif _says_more(word):
            raise NotUnderstoodError
    if not scores or not 1 <= scores[0] <= 5 or max(units, default=0) > MOST_UNITS:
        raise NotUnderstoodError
    rules = campus_rules().ap
    earned = units[0] if units else rules.exams[name].units
    grade = TRANSFER if scores[0] >= rules.lowest_score else NOT_PASSED
    return Attempt(AP + name, grade, earned, term, "exam", score=scores[0])


def _placement_exams(part: str) -> list[Attempt]:
    """Only plain words of passing are a pass: a score or "took" does not tell."""
    names, rest = campus_rules().placement_exams_in(part)
    rest = _DID_NOT_PASS.sub("failed", _SATISFIED.sub(" passed ", rest))
    grades, term = set(), None
    for word in words_of(rest):
        if word.kind == "term":
            term = parse_term(word.text)
        elif word.kind == "status" or word.text.upper() in ("P", "NP"):
            grades.add(grade_of(word.text))
        elif _says_more(word):
            raise NotUnderstoodError
    if not names or grades not in ({"P"}, {"NP"}, {NOT_PASSED}):
        raise NotUnderstoodError
    grade = "P" if "P" in grades else "NP"
    exams = sorted(name + PLACEMENT_EXAM for name in names)
    return [Attempt(exam, grade, term=term, credit="placement") for exam in exams]

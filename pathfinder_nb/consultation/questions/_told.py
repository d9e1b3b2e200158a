"""The courses, grades and GPA that a student mentions on the way to a question."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...core.text._folding import folded
from ._course_codes import Candidate
from ._words import SENTENCE_ENDS, Word, vocabulary

_GRADE = r"(?P<grade>[a-d][+-]?|f|np|p)(?![a-z\d'])"
_GRADE_BEFORE = re.compile(rf"(?<![a-z\d']){_GRADE}\s+(?:in|for|on)\s+$")
_GRADE_AFTER = re.compile(
    r"\s*(?:[(:=]|(?:with|w/?|(?:and |but )?(?:i )?got)\s|我?(?:拿了?|得了|考了|成绩是?|是))?"
    rf"\s*(?:an?\s+)?{_GRADE}(?!\s+(?:in|for|on)\s)"
)
_GPA = re.compile(
    r"(?:gpa|绩点)\s*(?:is|of|是|有|只有|[:=])?\s*([0-4]\.\d+)|(?<![\d.])([0-4]\.\d+)\s*的?(?:gpa|绩点)"
)
_STILL_AHEAD = re.compile(r"\s*(?:next|this coming)\b")
_ASKED = "asked"


@dataclass
class Told:
    courses: dict[str, str] = field(default_factory=dict)
    """Each with its grade, or `done`, `in progress` or `not passed`."""
    stretches: list[tuple[int, int]] = field(default_factory=list)
    """Where the question says so."""
    gpa: float | None = None

    def covers(self, word: Word) -> bool:
        return any(start <= word.start < end for start, end in self.stretches)


def told_in(text: str, words: Sequence[Word], candidates: Sequence[Candidate]) -> Told:
    """A course is the student's if it has a grade, or the last cue before it says so."""
    told, plain = Told(), folded(text)
    cues = [
        (words[start].start, words[end - 1].end, cue)
        for cue, start, end in vocabulary().cues.find(words)
    ]
    cues += [(word.start, word.end, _ASKED) for word in words if word.text in SENTENCE_ENDS]
    cues.sort()
    shared = None
    for candidate in candidates:
        word = candidate.word
        earlier = [each for each in cues if each[1] <= word.start]
        start, _, cue = earlier[-1] if earlier else (0, 0, _ASKED)
        if len(earlier) > 1 and _is_negated(plain, earlier[-2], start):
            cue = _ASKED
        before = _GRADE_BEFORE.search(plain, max(0, word.start - 12), word.start)
        after = _grade_after(text, plain, word)
        if _STILL_AHEAD.match(plain, word.end):
            continue
        is_supposed = plain[word.end :].lstrip().startswith(("enough", "good enough", "ok"))
        if before and (cue != _ASKED or is_supposed or _follows_with(plain, before.start())):
            standing, end = before["grade"].upper(), word.end
            start = before.start() if cue == _ASKED else start
        elif after:
            standing, end = after["grade"].upper(), after.end()
            start = word.start if cue == _ASKED else start
        elif shared and plain[told.stretches[-1][1] : word.start].strip() in ("and", "&"):
            standing, start, end = shared, word.start, word.end
        elif cue != _ASKED:
            standing, end = cue, word.end
        else:
            continue
        shared = standing if before else None  # "a B in CALC 10A and CALC 10B"
        told.courses[candidate.keys[0]] = standing
        told.stretches.append((start, end))
    if (gpa := _GPA.search(plain)) and (value := float(gpa[1] or gpa[2])) <= 4:
        told.gpa = value
        if not any(start <= gpa.start() < end for start, end in told.stretches):
            told.stretches.append(gpa.span())
    return told


def _is_negated(plain: str, cue_before: tuple[int, int, str], start: int) -> bool:
    """As in "haven't taken" and "has anyone taken"."""
    is_adjacent = not plain[cue_before[1] : start].strip().removeprefix("yet")
    return cue_before[2] == _ASKED and is_adjacent and plain[cue_before[0]].isalpha()


def _follows_with(plain: str, start: int) -> bool:
    """ "With a C in" tells of a grade, and "need a C in" asks about one."""
    words = plain[max(0, start - 24) : start].split()
    return not {"with", "w", "w/", "have", "has"}.isdisjoint(words[-3:]) or len(words) <= 1


def _grade_after(text: str, plain: str, course: Word) -> re.Match[str] | None:
    found = _GRADE_AFTER.match(plain, course.end)
    if found is None:
        return None
    # "Is CODE 30 a good class" gives no grade.
    goes_on = plain[found.end() :].lstrip()[:1]
    is_article = text[found.start("grade") : found.end()] == "a" and goes_on.isalnum()
    return None if is_article else found

"""A transcript's headings, and the section and term that they put each row under."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ..core.grades import POINTS
from ..core.terms import Term, parse_term
from .attempts import grade_of
from .campus import campus_rules
from .transcript_entries import Entry, has_points
from .transcript_lines import Word

Section = Literal["graded", "in progress", "planned", "transfer", "other UC", "exam"]

_ELSEWHERE = ("transfer", "other UC", "exam")
_HOME = r"(?:uc ?davis|ucd|university of california\W+davis|davis)"
_SECTIONS: dict[Section, str] = {
    "planned": r"plan(ned)?|future|to take|remaining|still needed|wish ?list|next \w+|计划.*",
    "in progress": r"in[ -]progress|current(ly)?( \w+)?|taking|enrolled|registered|正?在修.*",
    "graded": (
        rf"institution(al)?|residen(t|ce)|uc ?davis|ucd|((completed?|taken) at )?{_HOME} \w+"
        rf"|(completed?|taken)( at {_HOME})?|done|已修.*|本校.*"
        rf"|(beginning|start) of ({_HOME} )?(\w+ ){{0,2}}record"
        r"|(under)?graduate(( academic)? record| level| studies)?"
        r"|end of (transfer|ap|exam|test)"
    ),
}
_HEADING_WORDS = r"(?:my|work|courses?|classes|coursework|credits?|top|\W)*"
_OF_CREDIT = re.compile(
    r"(?:\b(?:ap|ib|advanced|placement|transfer(?:red)?|credits?|courses?|work|coursework|exams?"
    r"|examinations?|tests?|scores?|accepted|awarded|by|institution|and|top|beginning|of|record"
    r"|other|semester|units|from .*)\b|\W|转学分|课程|考试|成绩)*",
    re.IGNORECASE,
)
_A_COLLEGE = re.compile(
    r"\b[A-Z][\w.']* (?:College|COLLEGE|University|UNIVERSITY)\b(?! (?i:of (?:eng|let|ag|bio)))"
    r"|\b(?:University of|UNIVERSITY OF) (?!(?i:california\W*$))[A-Z]"
)
# A transcript's own titles, column headings and totals, which say nothing of any one course.
FURNITURE = re.compile(
    r"(?:\b(?:university|of|california|uc|davis|un|unofficial|official|undergraduate|academic"
    r"|transcript|record|history|course|subject|subj|crse|crn|section|level|title|description"
    r"|grades?|units?|credits?|hours|quality|points|pts|r|term|quarter|totals?|compl|attm|pssd|gpts"
    r"|gpa|cum|cumulative|current|overall|attempt(?:ed)?|passed|earned|completed|balance|good"
    r"|standing|dean's|honors?|list|page|end|continued|top|my|none)\b|[\W\d_]|成绩单)*",
    re.IGNORECASE,
)
_ABOUT_THE_STUDENT = re.compile(
    r"\W*(?:major|minor|college|degree|program|level|admit(?:ted)?|matriculat\w+)s?\b[\w ()]*:"
    r"|college of (?:letters|engineering|agricultur|biological)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Heading:
    """With no field set, it is a line that says nothing of the rows below it."""

    section: Section | None = None
    term: Term | None = None
    says_quarter: bool = False
    may_end_transfer: bool = False
    """As our campus's name may, which also heads each page, and a total of transfer units."""
    in_semester_units: bool = False


@dataclass(frozen=True)
class Place:
    section: Section = "graded"
    term: Term | None = None
    in_semester_units: bool = False
    is_doubtful: bool = False
    """Nothing tells whether the transfer section has ended."""


Line = Heading | list[Entry]
"""A heading, or a row's courses. A line that is neither has none."""


def heading_of(text: str, words: Sequence[Word]) -> Heading | None:
    """Of a line that names no course."""
    if _ABOUT_THE_STUDENT.match(text):
        return Heading()
    named = next((word for word in words if word.kind == "term"), None)
    rest = text.replace(named.text, " ") if named else text
    section = section_named(rest) or _college_named(rest)
    in_semester_units = bool(re.search(r"(?i)\bsemester (?:units|credits|hours)", text))
    if named and (section or FURNITURE.fullmatch(rest) or named is words[0]):
        says_quarter = bool(re.search(r"(?i)quarter|qtr", named.text))
        is_home = bool(re.search(rf"(?i)\b{_HOME}\b", rest))
        if not section and re.search(r"(?i)\bcollege\b(?! of)", rest):
            section = "transfer"
        term = parse_term(named.text)
        return Heading(section, term, says_quarter, is_home, in_semester_units)
    if section:
        may_head_a_page = section == "graded" and bool(FURNITURE.fullmatch(rest))
        return Heading(section, None, False, may_head_a_page, in_semester_units)
    without_credit = re.sub(r"(?i)\b(?:transfer|ap|institution)\b", "", rest)
    is_a_total = bool(re.search(r"(?i)\btotals?\b", rest)) and without_credit != rest
    if FURNITURE.fullmatch(without_credit if is_a_total else rest):
        return Heading(may_end_transfer=is_a_total or "davis" in rest.lower())
    return None


def section_named(text: str) -> Section | None:
    """The section that these words, and no others, name."""
    if re.search(r"\d", text):
        return None
    for section, pattern in _SECTIONS.items():
        if re.fullmatch(f"{_HEADING_WORDS}(?:{pattern}){_HEADING_WORDS}", text, re.IGNORECASE):
            return None if section == "graded" and _is_a_title(text) else section
    is_transfer = re.search(r"(?i)\btransfer|转学分", text)
    if is_transfer and campus_rules().transfer.names_a_uc(text):
        return "other UC"
    if not (_OF_CREDIT.fullmatch(text) or (is_transfer and _A_COLLEGE.search(text))):
        return None
    if is_transfer:
        return "transfer"
    is_of_exams = re.search(r"(?i)\b(?:ap|ib|advanced placement|(?:test|exam) credits?)\b", text)
    return "exam" if is_of_exams else None


def _is_a_title(text: str) -> bool:
    """ "UC Davis Transcript" heads a page, where "UC Davis Courses" heads a section."""
    return "transcript" in text.lower()


def _college_named(text: str) -> Section | None:
    words = re.findall(r"[^\W\d_]{4,}", text)
    is_a_name = len(words) <= 6 and all(word[0].isupper() for word in words)
    # "Last School: Foothill College" and "Honors College" head no rows.
    is_a_detail = re.search(r"\w:", text) or FURNITURE.fullmatch(re.sub("(?i)college", "", text))
    if is_a_detail or not is_a_name:
        return None
    if campus_rules().transfer.names_a_uc(text):
        return "other UC"
    return "transfer" if _A_COLLEGE.search(text) and "davis" not in text.lower() else None


class _Look(NamedTuple):
    """What tells a term of our own from one of another college."""

    says_quarter: bool
    has_letters: bool
    has_points: bool


def places_of(lines: Sequence[Line]) -> list[Place]:
    """Where each line stands.

    A section lasts until the next is named. Where none is, a term ends it, unless the section is
    itself laid out by terms. Then only a term that looks unlike its own ends it.
    """
    places: list[Place] = []
    place, start = Place(), 0
    for at, line in enumerate(lines):
        heading = line if isinstance(line, Heading) else Heading()
        # A page's heading may name our own section again in the middle of a term.
        if heading.section and {heading.section, place.section} != {"graded"}:
            place, start = Place(heading.section, heading.term, heading.in_semester_units), at
        elif heading.term:
            place = replace(_after_a_term(place, lines, start, at), term=heading.term)
        places.append(place)
    return places


def _after_a_term(place: Place, lines: Sequence[Line], start: int, at: int) -> Place:
    if place.section == "graded":
        return place
    opening, *inside = lines[start:at]
    assert isinstance(opening, Heading)
    first_row = next((n for n, line in enumerate(inside) if not isinstance(line, Heading)), None)
    is_elsewhere = place.section in _ELSEWHERE
    if is_elsewhere and _is_closed_later(lines[at:]):
        return place
    if first_row is None:
        has_ended = is_elsewhere and any(_may_end_transfer(line) for line in lines[start : at + 1])
        return Place() if has_ended else place
    own_term = next((n for n in range(first_row) if _term_of(inside[n])), None)
    if own_term is None:
        return Place()
    if not is_elsewhere:
        return place
    was, now = _look(lines, start + 1 + own_term), _look(lines, at)
    is_new = any(has and not had for had, has in zip(was, now, strict=True))
    if is_new or any(map(_may_end_transfer, lines[start + 1 + first_row : at + 1])):
        return Place()
    follows_unread = at > start + 1 and lines[at - 1] == []
    return replace(place, is_doubtful=place.is_doubtful or now.says_quarter or follows_unread)


def _is_closed_later(lines: Sequence[Line]) -> bool:
    """Whether the next section is our own, has rows, and has a heading that can mean no less."""
    for at, line in enumerate(lines):
        if isinstance(line, Heading) and line.section and line.section not in _ELSEWHERE:
            has_rows = any(isinstance(each, list) and each for each in lines[at:])
            return line.section == "graded" and has_rows and not line.may_end_transfer
    return False


def _may_end_transfer(line: Line) -> bool:
    return isinstance(line, Heading) and line.may_end_transfer


def _term_of(line: Line) -> Term | None:
    return line.term if isinstance(line, Heading) else None


def _look(lines: Sequence[Line], at: int) -> _Look:
    """Of the term whose heading is at that place."""
    heading, entries = lines[at], []
    assert isinstance(heading, Heading)
    for line in lines[at + 1 :]:
        if not isinstance(line, Heading):
            entries += line
        elif line.term or line.section:
            break
    grades = (grade_of(word.text) for each in entries for word in each.tail if word.kind == "grade")
    has_letters = any(grade in POINTS for grade in grades)
    return _Look(heading.says_quarter, has_letters, any(map(has_points, entries)))

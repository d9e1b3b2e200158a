"""The small vocabulary of a program's instructions.

A sentence counts as read only if none of its other words could change what it asks.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...student.attempts import plain
from ..tokens import COUNT, MINIMUM_GRADE, count_of, letter_in
from .pools import Described, described_in

EVERY_GROUP = 0


def _pattern(*parts: str) -> re.Pattern[str]:
    return re.compile("|".join(parts), re.IGNORECASE)


_BREAK = re.compile(r";|(?<!\b[A-Za-z])(?<!\b\d)\. |: (?=[A-Za-z(])|, (?=choose\b)|\. ?$")
_MARK = re.compile(r"^(?:\(?(?:\d|[A-Za-z])[.)]|•)(?: |$)")
_JOIN = re.compile(r"(?i)^(or|and)\b[, ]*(?:if prerequisites are met,?)? ?")

_VERB = r"(?:(?:students |all majors )?must )?(?:choose|select|complete|take|pick)\b"
_HEDGE = r"(?:(?:any|at least|(?:a )?minimum(?: of)?|an additional|the remaining|remaining) )*"
_NUMBER = rf"\(?(?P<count>{COUNT}|0)\)?(?: \(\d+\))?(?:(?:-| or | to ){COUNT})?(?: or more)?(?!\w)"
_KINDS = r"(?: (?:additional|more|total|elective|quarter|upper[ -]division|lower[ -]division))*"
_COUNT = re.compile(rf"(?i)^(?:{_VERB} )?{_HEDGE}{_NUMBER}(?P<units>(?={_KINDS} units?\b))?")
_ONE = re.compile(
    rf"(?i)^{_VERB} (?:an?(?: additional)?|any(?: additional)?(?!.*\b(?:courses|units)\b)) "
)
_ALSO_UNITS = _pattern(
    rf"\(?(?:(?:for|and|with|totaling|totalling|adding (?:up )?to) )?(?:a total of )?{_HEDGE}"
    r"(?P<units>\d+)(?:-\d+)? units(?: total| minimum)?\)?"
)
_TAKE_ALL = _pattern(rf"^{_VERB} (?:all|each|both)\b", r"^all of the following")
_CHOICE = _pattern(rf"^{_VERB}", r"^(?:the )?(?:remaining|additional)\b", r"^chosen from")
_REMAINDER = _pattern(r"\b(?:remaining|remainder|balance)\b")
_SERIES = _pattern(r"\b(?:series|sequences?|options?)\b")
_GROUP = r"(?:groups?|areas?|categor(?:y|ies)|lists?|clusters?|fields?|tracks?|sections?)"
_OF_GROUPS = _pattern(
    rf"(?:each )?(?:from|in) (?:(?P<every>each)|(?:any )?(?P<some>{COUNT}))(?: of)?(?: the| these)?"
    rf"(?: following)?(?: {COUNT})?(?: (?:\w+ )?{_GROUP}(?: options| of study)?|:?$)"
)
_LISTS = re.compile(
    r"\b(?i:(group|list|section)s?) ([A-H1-9])\b"
    r"((?:(?:-|,? (?:or|and|&) |, )(?i:(?:group|list) )?[A-H1-9]\b)*)"
)
_ABOVE = _pattern(r"(?:the )?(?:(?:lists? |courses )?(?:listed )?above(?: lists?)?|previous list)")
_NOT_USED = _pattern(
    r"(?:if |that (?:have|has|are|were) )?not (?:been )?(?:already |previously |otherwise )?"
    r"(?:used|counted|chosen|taken|selected)\b.*"
)
_CAP = _pattern(
    r"^(?:(?:students )?may (?:include|use|take|count) )?"
    r"(?:no more than|up to|only|a maximum of|maximum(?: of)?|at most) "
    rf"(?P<count>{COUNT})(?: \(\d+\))?(?P<units> units?)?",
    rf"^(?P<few>{COUNT}) (?:of|from) (?:which|the following)(?: \w+){{0,2}} may",
)
_FLOOR = _pattern(rf"^(?:including )?at least (?P<count>{COUNT})(?P<units> units?)?(?=.* must )")

_GRADE = _pattern(MINIMUM_GRADE, r"minimum (?-i:[A-D][+-]?)(?!\w)")
_LETTER = _pattern(r"\b(?:for|with) (?:a )?letter grade")
_GPA = _pattern(r"\b(?P<gpa>[23]\.\d+)\b(?=.*\b(?:GPA|courses)\b)")
_EXAM = _pattern(r"^(?:by )?(?:successfully )?passing\b.*\bexam")
_OPTIONAL = _pattern(
    r"^(?:[\w-]+ ){0,2}recommended(?:,? (?:but )?not required| as\b.*|(?: [\w-]+){0,3})$",
    r"\bare (?:optional|recommended)(?:,? (?:but )?not required)?$|\(optional\)|^optional\b",
)
_ASKS_NOTHING = _pattern(
    r"^(?:note|please note|important|grading|subtotal|formerly|see|visit|for (?:a|more|details))\b"
    r"(?! that)",
    r"\b(?:recommend|prefer|encourage|suggest|prerequisite|discontinued|transfer|repeat)",
    r"\b(?:before declaring|in addition to meeting|minimum (?:number of|total) units)\b",
    r"\bmay (?:also count|overlap)\b|\bsimultaneously satisfy the college|\bconcurrently\b",
    r"\bconsecutive quarters|^not all courses|\b(?:should|to) (?:see|consult)|^consult\b",
    # One course serves one requirement anyway.
    r"\b(?:only (?:be used to )?(?:satisfy|fulfill) one|(?:satisfy|fulfill) only one|only once)\b",
    r"\b(?:not?|cannot)\b.*\b(?:as both|overlap|more than one req|multiple|simultaneously|twice)",
    r"\b(?:used|taken|counted) (?:to|in|for|toward)\b.*\b(?:cannot|may not)\b",
    r"^can only be used for this requirement if|^(?:fall|winter|spring) only$",
)
_APPROVAL = _pattern(r"\b(?:approv|petition|consent|consult|permission|advis[oe]r)")
_OUTSIDE = _pattern(r"\b(?:equivalent|abroad|exam|examination|waived?|proficien\w+)\b")
_ON_REQUEST = _pattern(r",? or (?:seek|with|by)\b.*\b(?:approv|petition|consent).*")
_PERMITS = _pattern(
    r"\b(?:may(?! not)|can|also|allowed|substitut\w+|other|any)\b", r"^(?:or|with)\b"
)
_RESTRICTS = _pattern(
    r"\b(?:must|required|only|not?|cannot|except\w*|exclud\w+|maximum|minimum|at least|up to)\b"
)
# Among the words that describe a list, these would change what is asked of it.
_WEIGHTY = _pattern(
    _RESTRICTS.pattern,
    rf"\b(?:{COUNT}|each|different|same|including|total|above|outside|other than|may|can|unless|if)\b",
    r"\b(?:or|and/or) (?:any|from|an?|other)\b|\bsuch as\b|\be\.g\b",
    _APPROVAL.pattern,
)
_VERBS = _pattern(r"\b(?:is|are|be|have|will|may|can|must|should|any|units?|choose|chosen)\b")
_FILLERS = frozenset(
    "a additional also an and any are at be below between by chosen class classes count counted "  # noqa: SIM905
    "course courses coursework department elective electives following from graded in including "
    "inclusive letter list listed lists may more numbered of offered offerings one or other s "
    "select selected seminar seminars taken the these this unit units used work areas choose "
    "can toward towards total applied credit minor major requirement category to for as "
    "completed reach must which combination remaining".split()
)


@dataclass(frozen=True)
class Grades:
    minimum: str | None = None
    letters_only: bool = False
    takes_pass: bool = False

    def over(self, wider: Grades) -> Grades:
        return Grades(
            self.minimum or wider.minimum,
            self.letters_only or (wider.letters_only and not self.takes_pass),
            self.takes_pass or (wider.takes_pass and not self.letters_only),
        )


class Bound(NamedTuple):
    """On some of the courses that a requirement uses."""

    count: float
    of: Literal["courses", "units"]
    courses: Described
    """If it describes none, they are those of the rows under it."""


class Unread(NamedTuple):
    words: str

    @property
    def may_ask_more(self) -> bool:
        return bool(_RESTRICTS.search(self.words)) or not self.may_ask_less

    @property
    def may_ask_less(self) -> bool:
        return bool(_PERMITS.search(self.words)) or not _RESTRICTS.search(self.words)

    @property
    def is_a_rule(self) -> bool:
        return bool(_RESTRICTS.search(self.words))

    @property
    def needs_approval(self) -> bool:
        return bool(_APPROVAL.search(self.words))


@dataclass
class Sense:
    """What some words ask."""

    join: str | None = None
    """`or` or `and`, if they begin so."""
    courses: int | None = None
    units: float | None = None
    takes_all: bool = False
    is_a_choice: bool = False
    is_of_series: bool = False
    is_the_rest: bool = False
    groups: int | None = None
    """The count holds in so many of the groups below, or in `EVERY_GROUP`."""
    described: Described = field(default_factory=Described)
    needs_a_list: bool = False
    """Some of the words that describe its courses are not known."""
    lists: list[str] = field(default_factory=list)
    """Such as "Group B"."""
    has_those_above: bool = False
    caps: list[Bound] = field(default_factory=list)
    floors: list[Bound] = field(default_factory=list)
    grades: Grades = Grades()
    gpa: float | None = None
    is_optional: bool = False
    is_a_label: bool = False
    other_ways: list[str] = field(default_factory=list)
    """What a record cannot show: an exam, an equivalent, or someone's approval."""
    unread: list[Unread] = field(default_factory=list)

    @property
    def has_a_count(self) -> bool:
        return self.courses is not None or self.units is not None

    @property
    def instructs(self) -> bool:
        return self.has_a_count or self.is_a_choice or self.takes_all


def sense_of(text: str, subjects: Mapping[str, str]) -> Sense:
    """`subjects` has the name of each code."""
    sense = Sense()
    for line in plain(text).splitlines():
        line = _MARK.sub("", line)
        if joined := _JOIN.match(line):
            sense.join, line = joined[1].lower(), line[joined.end() :]
        elif not line:
            sense.is_a_label = True
        for part in _BREAK.split(line):
            if sentence := part.strip(" .:,"):
                _read(sentence, sense, subjects)
    return sense


def _read(sentence: str, sense: Sense, subjects: Mapping[str, str]) -> None:
    if on_request := _ON_REQUEST.search(sentence):
        sense.other_ways.append(on_request[0].strip(", "))
        sentence = sentence[: on_request.start()]
    is_an_order = _CHOICE.match(sentence) or _COUNT.match(sentence)
    is_permitted = sense.join == "or" or _PERMITS.search(sentence)
    if gpa := _GPA.search(sentence):
        sense.gpa = float(gpa["gpa"])
    elif _GRADE.search(sentence) or _LETTER.search(sentence):
        _read_grades(sentence, sense, subjects)
    elif _OPTIONAL.search(sentence) and not re.search(r"\d", sentence):
        sense.is_optional = True
    elif _ASKS_NOTHING.search(sentence) and not is_an_order:
        return
    elif _EXAM.match(sentence) or (not is_an_order and _is_another_way(sentence, is_permitted)):
        sense.other_ways.append(sentence)
    elif not (_read_bound(sentence, sense, subjects) or _read_order(sentence, sense, subjects)):
        _read_description(sentence, sense, subjects)


def _is_another_way(sentence: str, is_permitted: object) -> bool:
    if _APPROVAL.search(sentence):
        return bool(is_permitted) and not re.search(r"(?i)\bmust\b", sentence)
    return bool(_OUTSIDE.search(sentence)) and not _RESTRICTS.search(sentence)


def _read_grades(sentence: str, sense: Sense, subjects: Mapping[str, str]) -> None:
    """A grade that is asked of one course alone is for that course's own row to say."""
    if described_in(sentence, subjects)[0].named:
        return
    grade = _GRADE.search(sentence)
    takes_pass = re.search(r"\bor (?:PASS|P)\b", sentence) is not None
    own = Grades(grade and letter_in(grade[0]), bool(_LETTER.search(sentence)), takes_pass)
    sense.grades = own.over(sense.grades)
    if _COUNT.match(sentence):
        before = sentence[: min(m.start() for m in (grade, _LETTER.search(sentence)) if m)]
        _read(re.sub(r"(?:(?:with|taken|completed) ?)+$", "", before), sense, subjects)


def _read_bound(sentence: str, sense: Sense, subjects: Mapping[str, str]) -> bool:
    cap, floor = _CAP.match(sentence), _FLOOR.match(sentence)
    found = cap or floor
    if found is None:
        return False
    described, rest = described_in(sentence[found.end() :], subjects)
    if not _is_all_known(rest) or (floor and not (described.level or described.members())):
        return False
    count = count_of(found["count"] or found["few"])
    bound = Bound(count, "units" if found["units"] else "courses", described)
    (sense.caps if cap else sense.floors).append(bound)
    return True


def _read_order(sentence: str, sense: Sense, subjects: Mapping[str, str]) -> bool:
    """ "Choose two", "12 units from", "take all", and what they are to be taken from."""
    count, one, every = _COUNT.match(sentence), _ONE.match(sentence), _TAKE_ALL.match(sentence)
    order = every or count or one or _CHOICE.match(sentence)
    if order is None or (order is not count and _is_a_title(sentence)):
        return False
    rest = _NOT_USED.sub("", sentence[order.end() :])
    is_of_units = count is not None and count["units"] is not None
    units = count_of(count["count"]) if count and is_of_units else None
    if not is_of_units and (further := _ALSO_UNITS.search(rest)):
        units, rest = int(further["units"]), rest.replace(further[0], " ")
    if groups := _OF_GROUPS.search(rest):
        rest = rest.replace(groups[0], " ")
    lists = [name for found in _LISTS.finditer(rest) for name in _list_names(found)]
    rest, above = _ABOVE.subn(" ", _LISTS.sub(" ", rest))
    # "Choose the 002 or 004 series" only says again what the rows under it show.
    is_a_preview = not count and not one and re.search(r"\d{3}", rest) is not None
    described, rest = described_in(re.sub(r"\bof the \w+ (?=\w+s\b)", "of the ", rest), subjects)
    is_all_known = _is_all_known(rest) and not is_a_preview
    if not is_all_known and _WEIGHTY.search(re.sub(r"\b\d{3}\w*", "", rest)):
        return False
    sense.takes_all |= bool(every)
    sense.is_a_choice |= not every
    sense.is_of_series |= bool(_SERIES.search(sentence)) or is_a_preview
    sense.is_the_rest |= bool(_REMAINDER.search(sentence))
    sense.units = units or sense.units
    if not every and not is_of_units and (count or one):
        sense.courses = count_of(count["count"]) if count else 1
    if groups:
        sense.groups = EVERY_GROUP if groups["every"] else count_of(groups["some"])
    sense.lists += lists
    sense.has_those_above |= bool(above)
    sense.needs_a_list |= not is_all_known
    if is_all_known:
        sense.described.add(described)
    else:
        sense.described.exceptions += described.exceptions
    return True


def _read_description(sentence: str, sense: Sense, subjects: Mapping[str, str]) -> None:
    described, rest = described_in(_NOT_USED.sub("", sentence), subjects)
    has_exceptions = described.exceptions or described.excludes_the_list
    is_of_courses = re.search(r"\bcourses?\b|\([A-Z]{3,4}\)|^Any\b", sentence) or described.ranges
    if _is_all_known(rest) and (has_exceptions or (is_of_courses and described.members())):
        sense.described.add(described)
        # "Any lower division course" asks for one.
        if re.match(r"Any\b.*\bcourse\b(?!\()", sentence) and not sense.instructs:
            sense.is_a_choice = True
    elif _is_a_title(sentence) or re.fullmatch(r"\d{3} series", sentence):
        sense.is_a_label = True
    elif _NOT_USED.sub("", sentence).strip():
        sense.unread.append(Unread(sentence))


def _is_a_title(sentence: str) -> bool:
    words = re.findall(r"[A-Za-z][\w'-]{3,}", sentence)
    lower = [word for word in words if word.islower() and word not in ("with", "from", "series")]
    is_plain = not _VERBS.search(re.sub(r"\(\d+ Units\)", "", sentence))
    return is_plain and len(lower) <= (len(words) <= 3) and not re.search(r"[A-Z]{3} \d", sentence)


def _is_all_known(words: str) -> bool:
    return _FILLERS.issuperset(re.findall(r"\w+", words.lower()))


def _list_names(found: re.Match[str]) -> list[str]:
    marks = [found[2], *re.findall(r"\b[A-H1-9]\b", found[3])]
    if found[3].startswith("-"):
        marks = list(map(chr, range(ord(marks[0]), ord(marks[-1]) + 1)))
    return [f"{found[1].title()} {mark}" for mark in marks]

"""What the words of a program's instructions ask.

A sentence counts as read only if none of its other words could change what it asks.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...student.attempts import plain
from ..tokens import count_of, letter_in
from . import vocabulary as words
from .pools import Described, described_in, keys_in, with_bare_numbers

EVERY_GROUP = 0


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


@dataclass(frozen=True)
class Bound:
    """On some of the courses that a requirement uses."""

    count: float
    of: Literal["courses", "units"]
    courses: Described
    """If it describes none, they are those of the rows under it."""


class Cover(NamedTuple):
    """So many courses in each of so many of the groups below, or in `EVERY_GROUP`."""

    courses: int
    groups: int


class Unread(NamedTuple):
    """A clause that we cannot read, and the way that it leans."""

    text: str
    about: Described

    @property
    def demands(self) -> bool:
        return bool(words.DEMANDS.search(self.text) or words.COMMAND.match(self.text))

    @property
    def limits(self) -> bool:
        """As "one may be in history" does too."""
        return bool(words.LIMITS.search(self.text) or words.SO_MANY_MAY.search(self.text))

    @property
    def permits(self) -> bool:
        return bool(words.PERMITS.search(self.text) or words.REPLACES.search(self.text))

    @property
    def is_a_rule(self) -> bool:
        return bool(words.DEMANDS.search(self.text) or words.LIMITS.search(self.text))

    @property
    def is_an_order(self) -> bool:
        return _is_an_order(self.text)

    @property
    def may_ask_more(self) -> bool:
        return self.demands or self.limits or self.is_an_order or not self.permits

    @property
    def may_ask_less(self) -> bool:
        return self.permits or self.is_an_order or not self.is_a_rule

    @property
    def is_about_its_courses(self) -> bool:
        """It says nothing of any course but those that it names."""
        is_wider = re.search(r"(?i)\b(?:outside|other|any|except|exclud|series)", self.text)
        is_only_those = not (self.about.level or is_wider or self.demands or self.is_an_order)
        return is_only_those and bool(self.about.named or self.about.ranges)


@dataclass
class Sense:
    """What some words ask."""

    join: str | None = None
    """`or` or `and`, if they begin so."""
    courses: int | None = None
    units: float | None = None
    may_take_more: bool = False
    """As in "two or three", where the printed units say how many."""
    takes_all: bool = False
    is_a_choice: bool = False
    is_of_series: bool = False
    is_the_rest: bool = False
    groups: int | None = None
    """The count holds in so many of the groups below, or in `EVERY_GROUP`."""
    cover: Cover | None = None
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
    caveats: list[str] = field(default_factory=list)
    """Why the courses beside the words may not count."""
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
    for marked in plain(text).splitlines():
        line = "and" if marked == "&" else words.MARK.sub("", marked)
        if joined := words.JOIN.match(line):
            sense.join, line = joined[1].lower(), line[joined.end() :]
        elif not line:
            sense.is_a_label = True
        for sentence in words.FULL_STOP.split(line):
            _read_sentence(sentence, sense, subjects)
    return sense


def _read_sentence(sentence: str, sense: Sense, subjects: Mapping[str, str]) -> None:
    ways_before = len(sense.other_ways)
    for part in words.CLAUSE_END.split(sentence):
        clause = words.LEAD_IN.sub("", part.strip(" .:,"))
        # "With approval, these also satisfy it: ..." goes on to list them.
        if len(sense.other_ways) > ways_before and re.match(r"[A-Z]{3} \d", clause):
            sense.other_ways[-1] += f"; {clause}"
        elif clause:
            _read(clause, sense, subjects)


def _read(clause: str, sense: Sense, subjects: Mapping[str, str]) -> None:
    if on_request := words.ON_REQUEST.search(clause):
        sense.other_ways.append(on_request[0].strip(", "))
        clause = clause[: on_request.start()]
    if gpa := words.GPA.search(clause):
        sense.gpa = float(gpa["gpa"])
    elif words.GRADE.search(clause) or words.LETTER_GRADE.search(clause):
        _read_grades(clause, sense, subjects)
    elif words.OPTIONAL.search(clause) and not keys_in(clause):
        sense.is_optional = True
    elif words.TAKEN_FOR_UNITS.match(clause):
        sense.caveats.append(clause)
    elif words.ASKS_NOTHING.search(clause) and not _is_an_order(clause):
        return
    elif _is_another_way(clause, is_after_or=sense.join == "or"):
        sense.other_ways.append(clause)
    elif not (_read_bound(clause, sense, subjects) or _read_order(clause, sense, subjects)):
        _read_description(clause, sense, subjects)


def _is_an_order(clause: str) -> bool:
    """ "Two may be in history" is none, though it begins with a count."""
    is_a_count = words.HOW_MANY.match(clause) and not re.search(r"\b(?:may|can)\b", clause)
    return bool(words.CHOICE.match(clause) or is_a_count)


def _is_another_way(clause: str, *, is_after_or: bool) -> bool:
    if any(each.match(clause) for each in (words.EXAM, words.EQUIVALENT, words.ON_APPROVAL)):
        return not re.search(r"(?i), (?:choose|select)\b", clause)
    if _is_an_order(clause):
        return False
    if words.APPROVAL.search(clause):
        is_permitted = is_after_or or words.PERMITS.search(clause)
        # "Other courses must be approved" opens the list, and asks nothing of those on it.
        return bool(is_permitted) and not re.search(
            r"(?i)\bmust\b(?! be (?:pre-)?approved)", clause
        )
    is_a_rule = words.DEMANDS.search(clause) or words.LIMITS.search(clause)
    return bool(words.OUTSIDE.search(clause)) and not is_a_rule


def _read_grades(clause: str, sense: Sense, subjects: Mapping[str, str]) -> None:
    """A grade that is asked of one course alone is for that course's own row to say."""
    if keys_in(clause):
        return
    grade, letter = words.GRADE.search(clause), words.LETTER_GRADE.search(clause)
    takes_pass = re.search(r"\bor (?:PASS|P)\b", clause) is not None
    own = Grades(letter_in(grade[0]) if grade else None, bool(letter), takes_pass)
    sense.grades = own.over(sense.grades)
    if words.HOW_MANY.match(clause):
        before = clause[: min(each.start() for each in (grade, letter) if each)]
        _read(re.sub(r"(?:(?:with|taken|completed) ?)+$", "", before), sense, subjects)


def _read_bound(clause: str, sense: Sense, subjects: Mapping[str, str]) -> bool:
    cap, floor = words.CAP.match(clause), words.FLOOR.match(clause)
    found = cap or floor
    if found is None:
        return False
    rest = words.IDLE.sub("", clause[found.end() :])
    described, rest = with_bare_numbers(*described_in(rest, subjects))
    # Numbers in brackets say exactly what the words before them mean.
    is_exact = described.ranges and re.search(r"\((?:numbered )?\d[^()]*\)$", clause)
    is_of_some = described.has_numbers or described.members()
    if not (_is_all_known(rest) or is_exact) or (floor and not is_of_some):
        return False
    count = count_of(found["count"] or found["few"])
    bound = Bound(count, "units" if found["units"] else "courses", described)
    (sense.caps if cap else sense.floors).append(bound)
    return True


def _read_order(clause: str, sense: Sense, subjects: Mapping[str, str]) -> bool:
    """ "Choose two", "12 units from", "take all", and what they are to be taken from."""
    every = words.TAKE_ALL.match(clause)
    count = None if every else words.HOW_MANY.match(clause)
    one = None if every else words.ONE.match(clause)
    order = every or count or one or words.CHOICE.match(clause)
    if order is None or (order is not count and _is_a_title(clause)):
        return False
    rest = words.IDLE.sub("", clause[order.end() :])
    # "Choose the 002 or 004 series" only says again what the rows under it show.
    is_a_preview = not count and not one and re.search(r"\d{3}", rest) is not None
    is_of_units = count is not None and count["units"] is not None
    further = None if is_of_units else words.ALSO_UNITS.search(rest)
    if further:
        rest = rest.replace(further[0], " ")
    if not _read_source(rest, sense, subjects, is_a_preview=is_a_preview):
        return False
    sense.takes_all |= bool(every)
    sense.is_a_choice |= not every
    sense.is_of_series |= bool(words.SERIES.search(clause)) or is_a_preview
    sense.is_the_rest |= bool(words.REMAINDER.search(clause))
    if further and not is_a_preview:
        sense.units = int(further["units"])
    if count and count["count"] == "0":
        # "Choose 0-27 units" asks for all, of those who are not let off.
        sense.takes_all = True
        sense.other_ways.append(clause)
    elif count and is_of_units:
        sense.units = count_of(count["count"])
    elif count or one:
        sense.courses = count_of(count["count"]) if count else 1
        sense.may_take_more = bool(count and count["or_more"])
    return True


def _read_source(
    text: str, sense: Sense, subjects: Mapping[str, str], *, is_a_preview: bool
) -> bool:
    """What an order's courses are to be taken from. False, and no change, if that is unclear."""
    across = words.ACROSS_GROUPS.search(text)
    text = words.ACROSS_GROUPS.sub(" ", text, count=1)
    groups = words.OF_GROUPS.search(text)
    text = words.OF_GROUPS.sub(" ", text, count=1)
    lists = [name for found in words.LISTS.finditer(text) for name in _list_names(found)]
    text, above = words.ABOVE.subn(" ", words.LISTS.sub(" ", text))
    described, rest = described_in(text, subjects)
    is_all_known = _is_all_known(rest) and not is_a_preview
    if not is_all_known and words.WEIGHTY.search(re.sub(r"\b\d{3}\w*", "", rest)):
        return False
    if across and across["each"]:
        sense.cover = Cover(count_of(across["each"]), EVERY_GROUP)
    elif across:
        sense.cover = Cover(1, count_of(across["some"]))
    if groups:
        sense.groups = EVERY_GROUP if groups["every"] else count_of(groups["some"])
    sense.lists += lists
    sense.has_those_above |= bool(above)
    sense.needs_a_list |= not is_all_known
    sense.described.add(described if is_all_known else Described(exceptions=described.exceptions))
    return True


def _read_description(clause: str, sense: Sense, subjects: Mapping[str, str]) -> None:
    text, is_barred = words.DO_NOT_COUNT.subn(" ", words.IDLE.sub("", clause))
    described, rest = described_in(text, subjects)
    if is_barred and _is_all_known(rest) and described == Described(described.named):
        described = Described(exceptions=described.named)
    has_exceptions = described.exceptions or described.excludes_the_list
    is_of_courses = re.search(r"\bcourses?\b|\([A-Z]{3,4}\)|^Any\b", clause) or described.ranges
    is_a_demand = words.DEMANDS.search(clause)
    is_a_member = is_of_courses and described.members() and not (is_a_demand or is_barred)
    if _is_all_known(rest) and (has_exceptions or is_a_member):
        sense.described.add(described)
        # "Any lower division course" asks for one.
        sense.is_a_choice |= bool(re.match(r"Any\b.*\bcourse\b(?!\()", clause))
    elif _is_a_title(clause) or re.fullmatch(r"\d{3} series", clause):
        sense.is_a_label = True
    elif words.BEARS_ON_COURSES.search(words.IDLE.sub("", clause)) or described.members():
        sense.unread.append(Unread(clause, with_bare_numbers(described, rest)[0]))


def _is_a_title(clause: str) -> bool:
    long = re.findall(r"[A-Za-z][\w'-]{3,}", clause)
    lower = [word for word in long if word.islower() and word not in ("with", "from", "series")]
    is_plain = not words.NO_TITLE.search(re.sub(r"\(\d+ Units\)", "", clause))
    return is_plain and len(lower) <= (len(long) <= 3) and not re.search(r"[A-Z]{3} \d", clause)


def _is_all_known(text: str) -> bool:
    return words.FILLERS.issuperset(re.findall(r"\w+", text.lower()))


def _list_names(found: re.Match[str]) -> list[str]:
    marks = [found[2], *re.findall(r"\b[A-H1-9]\b", found[3])]
    if found[3].startswith("-"):
        marks = list(map(chr, range(ord(marks[0]), ord(marks[-1]) + 1)))
    return [f"{found[1].title()} {mark}" for mark in marks]

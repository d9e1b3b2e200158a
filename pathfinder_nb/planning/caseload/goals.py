"""What a roster's students work towards: courses, a change of major, or a degree, or nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import pandas as pd

from ...core.errors import (
    AmbiguousNameError,
    InvalidArgumentError,
    NetworkError,
    RequestTimeoutError,
    ServiceError,
)
from ...core.language import Phrase, say
from ...core.majors import fields, majors_called
from ...core.messages import listed
from ...requirements.checklists import Rule, checklist
from ...requirements.degree.audit import Audit
from ...requirements.evaluator import Student
from ...requirements.programs.needs import Program
from ...student.record import Record
from ..courses import Courses
from ..degrees import programs_given, tracks_meant
from ..request import PlanRequest

_UNDECLARED = re.compile(
    r"(?i)\b(?:undeclared|undecided|exploratory|not declared|no major)\b"
    r"|^none$|^pre[- ]|未定|待定|未申报"
)
_NO_MAJOR_GIVEN = re.compile(r"(?i)\W*|n/?a")

_ONE_GOAL = Phrase(
    "Give one goal at most: courses to reach, a change-of-major rule, or programs.",
    "最多给出一个目标：目标课程、转专业规定或专业。",
)
_A_NAME_IS_NO_RULE = Phrase(
    "major= is the rule for changing into a major, from CourseScope.majors. For the degree, write "
    "programs={name!r}.",
    "major= 须是转专业的规定（来自 CourseScope.majors）。如要按学位核对，请写 programs={name!r}。",
)
_NEEDS_THE_CATALOG = Phrase(
    "Only pf.Catalog() has a degree's requirements, and CourseScope does not.",
    "只有 pf.Catalog() 提供学位要求，CourseScope 没有。",
)

Choices = list[Program]
"""Each degree and track that one name may mean."""


@dataclass(frozen=True, eq=False)
class Goal:
    """The one that is given for everybody. With none, each student's own major is theirs."""

    courses_or_rule: object = None
    programs: Sequence[str | Program] = ()
    start: object = None
    max_units: object = 16

    @classmethod
    def of(
        cls, targets: object, major: Rule | None, programs: object, start: object, max_units: object
    ) -> Goal:
        given = [each for each in (targets, major, programs) if each is not None]
        if len(given) > 1:
            raise InvalidArgumentError(_ONE_GOAL.say())
        # Of one student's progress only the programs are taken, and none of their waivers.
        if given and isinstance(given[0], pd.DataFrame) and (audit := Audit.whole_behind(given[0])):
            return cls(None, audit.programs, start, max_units)
        if programs is not None or (given and Program.behind(given[0])):
            return cls(None, programs_given(given[0]), start, max_units)
        if isinstance(major, str) and majors_called(major, fields()):
            raise InvalidArgumentError(_A_NAME_IS_NO_RULE.say(name=major))
        return cls(targets if major is None else checklist(major), (), start, max_units)

    @property
    def is_each_students_own(self) -> bool:
        return self.courses_or_rule is None and not self.programs

    def request_for(self, record: Record, major: str | None = None) -> PlanRequest:
        """A degree is not in it yet, since its track turns on the record."""
        if self.courses_or_rule is None:
            return PlanRequest.for_no_goal(Student(record), self.start, self.max_units)
        return PlanRequest.of(self.courses_or_rule, record, self.start, self.max_units, major=major)


def is_undeclared(major: str) -> bool:
    return _UNDECLARED.search(major) is not None


def majors_in(cell: str) -> list[str]:
    """Commas part no names, since titles have them."""
    if is_undeclared(cell) or _NO_MAJOR_GIVEN.fullmatch(cell):
        return []
    return list(filter(None, map(str.strip, re.split("[;；/+]", cell))))


@dataclass
class Degrees:
    """The programs of a roster, each read once."""

    for_everybody: list[Choices] = field(default_factory=list)
    by_name: dict[str, Choices] = field(default_factory=dict)
    unread: dict[str, str] = field(default_factory=dict)
    """The majors of the file that could not be read, each with why."""

    @classmethod
    async def read(cls, goal: Goal, cells: Iterable[str], courses: Courses) -> Degrees:
        degrees = cls([await _choices(each, courses) for each in goal.programs])
        names = {name for cell in cells for name in majors_in(cell) if goal.is_each_students_own}
        outage = ""
        for name in sorted(names):
            if outage:
                degrees.unread[name] = outage
                continue
            try:
                degrees.by_name[name] = await _choices(name, courses)
            except (InvalidArgumentError, AmbiguousNameError, ServiceError) as error:
                degrees.unread[name] = str(error)
                outage = str(error) if isinstance(error, NetworkError | RequestTimeoutError) else ""
        programs = [e for own in (*degrees.for_everybody, *degrees.by_name.values()) for e in own]
        if subjects := set[str]().union(*(each.subjects for each in programs)):
            await courses.fetch_subjects(sorted(subjects))
        return degrees

    def choices_for(self, cell: str) -> list[Choices]:
        own = (self.by_name[name] for name in majors_in(cell) if name in self.by_name)
        return self.for_everybody or list(own)


async def _choices(asked: str | Program, courses: Courses) -> Choices:
    if not courses.can_list:
        raise InvalidArgumentError(_NEEDS_THE_CATALOG.say())
    choices = [each for tracks in await tracks_meant(courses.call, asked) for each in tracks]
    names = list(dict.fromkeys(each.title.name for each in choices))
    if len(names) > 1:
        raise AmbiguousNameError(
            say(
                f"{asked!r} fits several majors: {listed(names)}.",
                f"{asked!r} 对应多个专业：{listed(names)}。",
            ),
            candidates=names,
        )
    return choices

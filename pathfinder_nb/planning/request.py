"""What a student asks of a plan, read as people type it."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from ..core.arguments import items_of
from ..core.codes import course_key, parse_code, split_courses, usual_key
from ..core.errors import InvalidArgumentError
from ..core.language import say
from ..core.terms import SEASONS, Season, Term, current_term, parse_season, parse_term, term_of
from ..requirements.checklists import Checklist
from ..requirements.degree.adjustments import Adjustments
from ..requirements.degree.audit import Audit
from ..requirements.evaluator import Student
from ..requirements.programs.needs import Program
from ..student.attempts import plain

MOST_COURSES = 100
LARGEST_CAP = 40
_LONGEST_MAJOR = 200

_SEPARATORS = re.compile(r"[,;、\n]|\band\b|和|&")
_COURSE_AND_TERM = re.compile(r"\s*(?:=|:|@|->|→|\bto\b|\bin\b)\s*")


@dataclass(frozen=True)
class WhatIf:
    """The student's changes to a plan."""

    pins: Mapping[str, Term | None] = field(default_factory=dict)
    """None keeps the course in the plan, in whichever term is best."""
    moves: Mapping[str, Term] = field(default_factory=dict)
    bans: tuple[str, ...] = ()
    summers: tuple[int, ...] = ()
    """Years."""
    every_summer: bool = False
    fails: Mapping[str, Term | None] = field(default_factory=dict)
    """With the term of the failed attempt, if that is fixed. A pin or a move is the retake's."""
    meets: tuple[str, ...] = ()
    """Courses whose way round, such as a placement exam, the student has."""

    @classmethod
    def of(
        cls,
        pin: object = None,
        ban: object = None,
        move: object = None,
        summer: object = None,
        fail: object = None,
        meet: object = None,
    ) -> WhatIf:
        moves = {}
        for course, term in _placements(move):
            if term is None:
                raise InvalidArgumentError(
                    say(
                        f"Say where {course} moves to, as in {course}=Winter 2027.",
                        f"请说明 {course} 要移到哪个学期，例如 {course}=2027年冬季。",
                    )
                )
            moves[course] = term
        every_summer = summer is True or str(summer).lower() in ("all", "every", "true", "yes")
        return cls(
            pins=dict(_placements(pin)),
            moves=moves,
            bans=courses_named(ban),
            summers=() if every_summer else _summer_years(summer),
            every_summer=every_summer,
            fails=dict(_placements(fail)),
            meets=courses_named(meet),
        )

    @property
    def placed(self) -> dict[str, Term | None]:
        return {**self.pins, **self.moves}

    def without_course(self, course: str) -> WhatIf:
        """Less any pin, move or ban of it."""
        return replace(
            self,
            pins={key: term for key, term in self.pins.items() if key != course},
            moves={key: term for key, term in self.moves.items() if key != course},
            bans=tuple(key for key in self.bans if key != course),
        )

    def failing_as_in(self, plan: pd.DataFrame) -> WhatIf:
        """A course is failed in the term where the plan has it, whatever is changed later."""
        first = dict(zip(plan["course"][::-1], map(term_of, plan["term"][::-1]), strict=True))
        open_ = (key for key, term in self.fails.items() if not term and key not in self.placed)
        return replace(self, fails={**self.fails, **{key: first.get(key) for key in open_}})

    def then(self, later: WhatIf) -> WhatIf:
        """Where both say what to do with one course, the later holds."""
        kept = functools.reduce(WhatIf.without_course, [*later.placed, *later.bans], self)
        # A course that is failed where it was placed has spent that placing.
        fails = {key: term or self.placed.get(key) for key, term in later.fails.items()}
        fails |= {key: later.fails.get(key) or term for key, term in self.fails.items()}
        spent = [key for key in later.fails if self.placed.get(key) and key not in self.fails]
        kept = functools.reduce(WhatIf.without_course, spent, kept)
        return WhatIf(
            pins={**kept.pins, **later.pins},
            moves={**kept.moves, **later.moves},
            bans=kept.bans + later.bans,
            summers=tuple(sorted({*self.summers, *later.summers})),
            every_summer=self.every_summer or later.every_summer,
            fails=fails,
            meets=tuple(dict.fromkeys(self.meets + later.meets)),
        )


@dataclass(frozen=True)
class PlanRequest:
    targets: tuple[str, ...]
    checklist: Checklist | None
    student: Student
    start: Term
    max_units: float
    what_if: WhatIf
    major: str | None = None
    """The student's present one."""
    is_cautious: bool = True
    degree: Audit | None = None
    """A program's checklist, or a student's progress."""

    @classmethod
    def of(
        cls,
        targets: object,
        record: Any = None,
        start: object = None,
        max_units: object = 16,
        *,
        major: object = None,
        cautious: object = True,
        **what_if: object,
    ) -> PlanRequest:
        """`what_if` takes `pin`, `ban`, `move`, `summer`, `fail` and `meet`."""
        checklist, degree, student = None, None, Student.of(record)
        if isinstance(targets, pd.DataFrame) and "clause" in targets:
            if degree := Audit.behind(targets):
                student = replace(degree.student, record=student.record or degree.student.record)
            else:
                checklist = Checklist.behind(targets, record)
                student = checklist.student
        elif program := Program.behind(targets):
            degree = Audit(student, (program,), program.known, is_whole=False)
        elif isinstance(targets, pd.DataFrame) and "course" in targets:
            targets = targets["course"].dropna()
        courses = () if checklist or degree else courses_named(targets)
        if not (checklist or degree or courses):
            raise InvalidArgumentError(
                say(
                    "Name the courses to plan for, or give a checklist or your progress.",
                    "请给出要规划的目标课程，或核对清单、学业进度。",
                )
            )
        return replace(
            cls.for_no_goal(student, start, max_units),
            targets=courses,
            checklist=checklist,
            degree=degree,
            what_if=WhatIf.of(**what_if),
            major=major_named(major),
            is_cautious=bool(cautious),
        )

    @classmethod
    def for_no_goal(cls, student: Student, start: object, max_units: object) -> PlanRequest:
        first = next_term_of(student) if start is None else term_of(start)
        start_term = Term.of(first.year, first.season)
        return cls((), None, student, start_term, unit_cap(max_units), WhatIf())

    @property
    def is_personal(self) -> bool:
        has_gpa = self.student.stated_gpa is not None
        is_from_file = self.checklist is not None and self.checklist.is_from_file
        has_told = self.what_if.fails or self.what_if.meets or self.major
        has_record = self.student.completed or self.student.record.exams
        is_adjusted = self.degree is not None and self.degree.adjustments != Adjustments()
        return bool(has_record or has_told or has_gpa or is_from_file or is_adjusted)

    @property
    def is_complete(self) -> bool:
        return self.student.record.complete and (
            self.checklist is None or self.checklist.is_complete
        )

    def changed_by(self, what_if: WhatIf) -> PlanRequest:
        return replace(self, what_if=self.what_if.then(what_if))

    def calendar(self, length: int) -> list[Term]:
        what_if = self.what_if
        named = [*what_if.placed.values(), *what_if.fails.values()]
        placed = (term for term in named if term and term.season == "summer")
        summers = {*what_if.summers, *(term.year for term in placed)}
        terms = [self.start]
        while len(terms) < length:
            last = terms[-1]
            terms.append(last.next(summer=what_if.every_summer or last.year in summers))
        return terms


def next_term_of(student: Student) -> Term:
    """The next quarter that has not begun, and that the record does not reach into."""
    return max(filter(None, [current_term(), student.last_term])).next()


def major_named(given: object) -> str | None:
    if given is not None and (not isinstance(given, str) or len(given) > _LONGEST_MAJOR):
        raise InvalidArgumentError(
            say(
                'Give your present major by its name, as in major="Economics".',
                '请用英文名称给出你目前的专业，例如 major="Economics"。',
            )
        )
    return " ".join(plain(given or "").split()) or None


def courses_named(given: object) -> tuple[str, ...]:
    """One course, a list, or several in one text."""
    texts = (plain(each).strip() for each in _items(given))
    keys = dict.fromkeys(
        course_named(each) for text in texts for each in split_courses(text) or [text]
    )
    _check_count(len(keys))
    return tuple(keys)


def _items(given: object) -> list[Any]:
    if given is None or given is False or (hasattr(given, "__len__") and len(given) == 0):
        return []
    try:
        return items_of(given)
    except ValueError as error:
        raise InvalidArgumentError(str(error)) from None


def _entries(given: object) -> list[str]:
    texts = (plain(item) for item in _items(given))
    entries = [part.strip() for text in texts for part in _SEPARATORS.split(text) if part.strip()]
    _check_count(len(entries))
    return entries


def _check_count(count: int) -> None:
    if count > MOST_COURSES:
        raise InvalidArgumentError(
            say(
                f"A plan takes at most {MOST_COURSES} courses in one list.",
                f"规划时每个列表最多 {MOST_COURSES} 门课。",
            )
        )


def _placements(given: object) -> Iterator[tuple[str, Term | None]]:
    """From {"ECS 20": "Winter 2027"}, "ECS 20=Winter 2027", or courses alone."""
    pairs: list[Any]
    if isinstance(given, Mapping):
        _check_count(len(given))
        pairs = list(given.items())
    else:
        pairs = [_COURSE_AND_TERM.split(each, maxsplit=1) for each in _entries(given)]
    for courses, *when in pairs:
        term = term_of(when[0]) if when and when[0] is not None else None
        for course in courses_named(courses) or [course_named(courses)]:
            # A plan has one term a season, so "Summer Session 1" is its summer.
            yield course, term and Term.of(term.year, term.season)


def _summer_years(given: object) -> tuple[int, ...]:
    years = set()
    for each in _entries(given):
        term = parse_term(each) or parse_term(f"Summer {each}")
        if term is None or term.season != "summer":
            hint = "summer=True" if parse_season(each) else "2027"
            raise InvalidArgumentError(
                say(
                    f"{each[:40]!r} names no summer. Write it as {hint}.",
                    f"{each[:40]!r} 不是某一年的夏季学期。请写成 {hint}。",
                )
            )
        years.add(term.year)
    return tuple(sorted(years))


def unit_cap(given: Any) -> float:
    try:
        cap = math.nan if isinstance(given, bool) else float(given)
    except (TypeError, ValueError):
        cap = math.nan
    if not 1 <= cap <= LARGEST_CAP:
        raise InvalidArgumentError(
            say(
                f"The most units in a term is a number from 1 to {LARGEST_CAP}.",
                f"每学期的学分上限须是 1 到 {LARGEST_CAP} 之间的数字。",
            )
        )
    return cap


def course_named(given: object) -> str:
    """The key of a course in any ordinary spelling."""
    text = plain(given).strip()
    code = parse_code(text)
    # A few courses have a letter for a number, such as MAT B.
    is_lettered = isinstance(given, str) and len(course_key(text)) == 4 and text.isascii()
    if (code and code.subject) or (code is None and is_lettered):
        return usual_key(course_key(text))
    shown = repr(text[:40])
    raise InvalidArgumentError(
        say(
            f"{shown} is not a course code, such as ECS 20. Put commas between courses.",
            f"{shown} 不是课程代码（例如 ECS 20）。多门课请用逗号隔开。",
        )
    )


# Small pieces of a plan's sentences, in the current language.


def joined(names: Iterable[str]) -> str:
    *rest, last = [*names] or [""]
    if not rest:
        return last
    return say(f"{', '.join(rest)} and {last}", "、".join([*rest, last]))


def sentences(parts: Iterable[str]) -> str:
    return say(" ", "").join(dict.fromkeys(parts))


def seasons_in_words(seasons: Collection[Season]) -> str:
    return joined(name.say() for season, name in SEASONS.items() if season in seasons)


def terms_in_words(count: int) -> str:
    return say("1 term" if count == 1 else f"{count} terms", f"{count} 个学期")

"""What a plan must do without, or would do better without, in the solver's terms."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace

from ..requirements.credit import Limit
from ..requirements.tree import Assumption, Condition, courses_in
from ..sources.catalog.entries import Entry
from . import findings as faults
from .enrolment import is_graduate, rules_of
from .problem import FORBIDDEN, Concern, Problem, Timing
from .series import Series, comes_before, series_of
from .setting import Setting

# How much a plan would give to do without each. Any of them outweighs a shorter plan.
_COST_OF_A_CLOSED_DOOR = 20
_COST_OF_AN_EXAM = 10
_COST_OF_LESS_CREDIT = _COST_OF_TWO_SERIES = _COST_OF_ANOTHERS_COURSE = 8
_COST_OF_A_DOUBT = 3
_COST_OF_A_CONDITION = 1
_COSTS = {
    faults.HELD_FOR_MAJORS: _COST_OF_A_CLOSED_DOOR,
    faults.MAYBE_CLOSED: _COST_OF_A_CLOSED_DOOR,
    faults.TAKING_ALREADY: _COST_OF_A_CLOSED_DOOR,
    faults.LESS_CREDIT: _COST_OF_LESS_CREDIT,
    faults.MAYBE_EXCLUDED: 0,
}
_FOR_SOME = re.compile(r"(?i)\b(?:honors|(?:heritage|native|bilingual) speakers?)\b")
"""A title may be the only place that says whom a course is for."""


def cost_of_a_guess(guess: Assumption) -> float:
    """Admission asks for high school's subjects, but nobody has an exam unless they say so."""
    words = guess.words.lower()
    if Condition(words).is_an_exam:
        return _COST_OF_AN_EXAM
    return 0 if "high school" in words and "placement" not in words else _COST_OF_A_CONDITION


def with_concerns(problem: Problem, setting: Setting) -> Problem:
    keys = [key for key, option in problem.options.items() if option.terms]
    found = _of_courses(setting, keys), _of_series(setting, keys), _of_order(problem, setting, keys)
    return replace(problem, concerns=tuple(itertools.chain(*found)))


def _of_courses(setting: Setting, keys: list[str]) -> Iterator[Concern]:
    for key in keys:
        entry, alone = setting.entries[key], (frozenset([key]),)
        found = setting.objections(key, setting.calendar[-1])
        if setting.opens_with_a_target(key):
            found = [each for each in found if each.fault not in faults.FOR_MAJORS]
        cost = sum(_COSTS.get(each.fault, _COST_OF_A_DOUBT) for each in found)
        cost += _COST_OF_A_DOUBT * is_graduate(key)
        cost += _COST_OF_ANOTHERS_COURSE * bool(_FOR_SOME.search(entry.title or ""))
        if cost:
            yield Concern(alone, cost)
        for _, version in setting.versions(entry):
            yield from _of_limits(setting, version, keys)


def _of_limits(setting: Setting, entry: Entry, keys: list[str]) -> Iterator[Concern]:
    rules = rules_of(entry)
    limits: dict[Timing, list[Limit]] = {
        "after": [*rules.limitation.limits, *rules.restriction.after],
        "beside": rules.restriction.beside,
    }
    for timing, each in limits.items():
        for limit in each:
            groups = _groups_left(setting, limit, entry.course, keys, timing)
            cost = _COST_OF_LESS_CREDIT if limit.units else FORBIDDEN
            if groups and all(groups):
                alone = frozenset([entry.course])
                cost = cost if limit.is_sure else _COST_OF_A_DOUBT
                yield Concern((alone, *groups), cost, timing, limit.words)


def _groups_left(
    setting: Setting, limit: Limit, key: str, keys: list[str], timing: Timing
) -> list[frozenset[str]]:
    """Of each group that the student has no course of yet, the courses that could be planned."""
    had: dict[str, str | None] = {}
    if timing == "after":
        had = setting.enrolment.taken | dict.fromkeys(setting.settled.earlier)
    forms_of = setting.entries.forms_of
    return [
        frozenset(k for k in keys if k != key and any(form in group for form in forms_of(k)))
        for group in limit.after
        if not replace(limit, after=(group,)).causes(had)
    ]


def _of_series(setting: Setting, keys: list[str]) -> Iterator[Concern]:
    members: dict[Series | None, set[str]] = {}
    for key in keys:
        members.setdefault(series_of(key), set()).add(key)
    for pair in setting.rival_series(keys):
        groups = [frozenset(members.get(s, ())) for s in pair if s not in setting.started]
        if groups and all(groups):
            yield Concern(tuple(groups), _COST_OF_TWO_SERIES)


def _of_order(problem: Problem, setting: Setting, keys: list[str]) -> Iterator[Concern]:
    """A series goes in its order, even where another course on the record opens a later part."""
    for key in keys:
        still_named = {course.key for course in problem.options[key].named}
        for course in courses_in(rules_of(setting.entries[key]).needs):
            is_passed_over = course.key in keys and course.key not in still_named
            if is_passed_over and not course.concurrent and comes_before(course.key, key):
                pair = frozenset([course.key]), frozenset([key])
                yield Concern(pair, _COST_OF_A_DOUBT, "after")

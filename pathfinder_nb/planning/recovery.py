"""The way back to a GPA: the average that it takes, the repeats that help most, and how soon."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..core.columns import STUDENT, Column, Kind, Schema
from ..core.grades import POINTS
from ..core.language import Phrase
from ..requirements.checks import Shortfall, listing
from ..student.attempts import IN_PROGRESS, Attempt, average_needed, gpa_of, may_be_repeated
from ..student.campus import campus_rules
from ..student.record import Record
from ..student.repeats import Counted, count, counts_each_time, replaceable_units_left
from ..student.standing import gpa_column, units_column
from .series import comes_before

BEST = max(POINTS.values())
_TO_COME = "to come"
"""The key of the new courses of a term, which are not chosen yet."""

RECOVERY = Schema(
    STUDENT,
    (
        gpa_column("own_gpa", "Of the courses that count, so far", "GPA now", "目前绩点"),
        Column("counted", Kind.TEXT, "Missing for all", label=Phrase("Over", "计入的课程")),
        gpa_column("target_gpa", "The GPA to reach", "GPA to reach", "目标绩点"),
        Column(
            "grades_of",
            Kind.TEXT,
            "`next term`, `in progress`, a term of `such courses`, or a rule's `courses left`",
            label=Phrase("Grades to come", "尚未出的成绩"),
            choices={
                "next term": Phrase("next term's grades", "下学期的成绩"),
                "such courses": Phrase("next term's grades that count", "下学期计入的成绩"),
                "in progress": Phrase("the courses in progress", "在修课程"),
                "courses left": Phrase("the rule's courses that are left", "规定中余下的课程"),
            },
        ),
        units_column("units_to_come", "Of those", "Units to come", "尚未出成绩的学分"),
        gpa_column("needed_gpa", "Their average, rounded up", "Average needed", "所需平均绩点"),
        Column(
            "best_repeats",
            Kind.TEXT,
            "The repeats that raise the GPA most, of those whose grade can still be replaced",
            label=Phrase("Best repeats", "最值得重修"),
        ),
        units_column(
            "repeat_units_left",
            "In which a repeat replaces a grade",
            "Units to repeat",
            "可重修学分",
        ),
        Column(
            "first_repeats",
            Kind.TEXT,
            "Those that can be taken at once: of a series, only the earliest",
            label=Phrase("Repeat first", "先重修"),
        ),
        units_column("units_with_repeats", "With those", "Units with repeats", "含重修的学分"),
        gpa_column("needed_with_repeats", "With those", "Needed with repeats", "重修时所需绩点"),
        units_column("most_units", "Of the fullest term", "Units at most", "最多学分"),
        gpa_column("best_gpa", "With an A in each of those", "GPA at best", "最高可达绩点"),
        Column(
            "terms_needed",
            Kind.INTEGER,
            "At full time, with the best repeats and an A in everything",
            label=Phrase("Terms at best", "最少学期数"),
        ),
    ),
    fact=("own_gpa", "target_gpa", "units_to_come", "needed_gpa", "needed_with_repeats"),
)


def way_back(record: Record, target: float, units: float | None = None) -> dict[str, Any] | None:
    """To an overall GPA. If that is reached, or waits on `rest_of_the_term`, just the repeats."""
    is_waiting = target == campus_rules().academic_standing.good_gpa and rest_of_the_term(record)
    needed = None if is_waiting else recovery_of(record, Shortfall(target), units)
    return needed or _repeats_worth_taking(record)


def recovery_of(
    record: Record, goal: Shortfall, units: float | None = None
) -> dict[str, Any] | None:
    """A row of `RECOVERY`. None if the GPA is reached, or turns on units that nothing gave.

    Args:
        units: Next term's. By default the courses in progress, or else a full-time term.
    """
    load, graded = campus_rules().load, goal.graded_in(record.counted)
    now = gpa_of(graded)
    if now is None or now >= goal.gpa or any(each.units is None for each in graded):
        return None
    current = _in_progress(record)
    rows = _with_an_a_in(current, record)
    left = replaceable_units_left(rows)
    best = _best_repeats(rows, goal, left)
    being_repeated = [row.attempt for row in rows[len(rows) - len(current) :] if row.is_a_repeat]
    under_way = sum(each.weight for each in being_repeated if goal.is_over(each))

    if goal.units_left is not None:
        grades_of, to_come, first = "courses left", goal.units_left, best
        with_repeats = most = to_come + _units_of(first)
    elif current and goal.courses is None and units is None:
        grades_of, to_come, first = "in progress", _units_of(current), []
        with_repeats = most = to_come
    else:  # which other courses in progress count for a rule is not known
        grades_of = "next term" if goal.courses is None else "such courses"
        to_come = max(units or load.full_time, under_way)
        first = [] if under_way else _at_once(best, units or load.most)
        with_repeats = max(to_come, _units_of(first))
        most = max(with_repeats, units or load.most)
    plain, after = _kept(record, current, goal), _kept(record, [*current, *first], goal)
    return {
        "own_gpa": now,
        "counted": listing(sorted(goal.courses or ())) or None,
        "target_gpa": goal.gpa,
        "grades_of": grades_of,
        "units_to_come": to_come,
        "needed_gpa": _needed(plain, goal, to_come),
        "best_repeats": _named(best),
        "repeat_units_left": left,
        "first_repeats": _named(first),
        "units_with_repeats": with_repeats if first else None,
        "needed_with_repeats": _needed(after, goal, with_repeats) if first else None,
        "most_units": most,
        "best_gpa": gpa_of([*after, Attempt(_TO_COME, "A", most)]),
        "terms_needed": _terms_needed(_kept(record, [*current, *best], goal), goal.gpa),
    }


def recovery_of_a_gpa(
    gpa: float, so_far: float, target: float, units: float | None
) -> dict[str, Any]:
    """Of a GPA and its units as a student typed them, which tell nothing of repeats."""
    load = campus_rules().load
    to_come, most = units or load.full_time, units or load.most
    return {
        "own_gpa": gpa,
        "target_gpa": target,
        "grades_of": "next term",
        "units_to_come": to_come,
        "needed_gpa": _rounded_up(target + (target - gpa) * so_far / to_come),
        "most_units": most,
        "best_gpa": (gpa * so_far + BEST * most) / (so_far + most),
    }


def rest_of_the_term(record: Record) -> dict[str, Any] | None:
    """Part of a row of `RECOVERY`, if some of a term's grades are in and good standing waits."""
    current = _in_progress(record)
    term = next((each.term for each in current if each.term), None)
    graded = [each for each in record.attempts if term and each.term == term and each.has_uc_letter]
    if not graded:
        return None
    good = campus_rules().academic_standing.good_gpa
    rest = [each for each in current if each.term == term]
    overall = _kept(record, rest, Shortfall(good))
    needs = [average_needed(each, good, _units_of(rest)) for each in (graded, overall)]
    known = [each for each in needs if each is not None]
    if len(known) < len(needs) or max(known) <= 0:
        return None
    needed = _rounded_up(max(known))
    return {"target_gpa": good, "units_to_come": _units_of(rest), "needed_gpa": needed}


def _repeats_worth_taking(record: Record) -> dict[str, Any] | None:
    """Part of a row of `RECOVERY`, for a student who is under no GPA."""
    rows = _with_an_a_in(_in_progress(record), record)
    left = replaceable_units_left(rows)
    best = _named(_best_repeats(rows, Shortfall(BEST), left))
    return {"best_repeats": best, "repeat_units_left": left} if best else None


def _in_progress(record: Record) -> list[Attempt]:
    return [each for each in record.attempts if each.grade == IN_PROGRESS and each.weight]


def _with_an_a_in(coming: Sequence[Attempt], record: Record) -> list[Counted]:
    """The record's rows and then those of the coming courses, by the rules on repeats."""
    finished = [each for each in record.attempts if each.grade != IN_PROGRESS]
    last = max(filter(None, (each.term for each in finished)), default=None)
    graded = (replace(e, grade="A", term=last and last.next(), mark=None) for e in coming)
    return count([*finished, *graded])


def _kept(record: Record, coming: Sequence[Attempt], goal: Shortfall) -> list[Attempt]:
    """Today's grades that stay in the GPA once those courses have theirs."""
    rows = _with_an_a_in(coming, record)
    return goal.graded_in(rows[: len(rows) - len(coming)])


def _needed(kept: Sequence[Attempt], goal: Shortfall, units: float) -> float | None:
    """Never under the GPA of good standing, which each quarter must keep by itself."""
    needed = average_needed(kept, goal.gpa, units) if units else None
    if needed is None:
        return None
    floor = min(goal.gpa, campus_rules().academic_standing.good_gpa)
    return max(_rounded_up(needed), floor)


def _rounded_up(gpa: float) -> float:
    return math.ceil(round(gpa * 1000, 6)) / 1000


def _terms_needed(kept: Sequence[Attempt], target: float) -> int | None:
    """Asked for only where one term will not do."""
    lacking = sum((target - each.points) * each.weight for each in kept)
    gained = (BEST - target) * campus_rules().load.full_time
    return max(2, math.ceil(round(lacking / gained, 6))) if gained else None


def _best_repeats(rows: Sequence[Counted], goal: Shortfall, room: float) -> list[Attempt]:
    """Whatever its new grade, a repeat lowers the need by what the old one lacked of the goal."""

    def gain(courses: Sequence[Attempt]) -> float:
        return round(sum((goal.gpa - each.points) * each.weight for each in courses), 9)

    best_by_units: dict[float, list[Attempt]] = {0: []}
    for course in sorted(_repeatable(rows, goal), key=lambda each: -gain([each])):
        for units, chosen in list(best_by_units.items()):
            total, more = units + course.weight, [*chosen, course]
            if total <= room and gain(more) > gain(best_by_units.get(total, [])):
                best_by_units[total] = more
    return max((best_by_units[units] for units in sorted(best_by_units)), key=gain)


def _repeatable(rows: Sequence[Counted], goal: Shortfall) -> Iterator[Attempt]:
    """Not a course that was repeated already, since a third attempt needs approval."""
    for row in rows:
        course = row.attempt
        is_first = row.stands and row.in_gpa and not row.is_a_repeat and course.credit == "UC"
        is_allowed = may_be_repeated(course.grade, course.course) and not counts_each_time(course)
        if is_first and is_allowed and goal.is_over(course) and course.points < goal.gpa:
            yield course


def _at_once(repeats: Sequence[Attempt], most_units: float) -> list[Attempt]:
    first = [e for e in repeats if not any(comes_before(o.course, e.course) for o in repeats)]
    totals = itertools.accumulate(each.weight for each in first)
    return [each for each, total in zip(first, totals, strict=True) if total <= most_units]


def _units_of(courses: Sequence[Attempt]) -> float:
    return sum(each.weight for each in courses)


def _named(courses: Sequence[Attempt]) -> str | None:
    return listing(f"{each.course} ({each.grade})" for each in courses) or None

"""What a record shows of one demand, and the arithmetic of a GPA that is asked for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...core.text._language import say
from ..prerequisites._requirements import Course
from ..prerequisites._verdict import WORST_FIRST, Status
from ..transcripts._attempts import USUAL_UNITS, Attempt, gpa_of
from ..transcripts._grades import LETTERS, POINTS

_FEWEST_UNITS, _MOST_UNITS = 3, 5
"""What a course whose units were not given may well weigh."""


@dataclass(frozen=True)
class Finding:
    status: Status
    reasons: tuple[str, ...] = ()
    routes: tuple[tuple[Course, ...], ...] = ()
    """Each set of courses that is left to take and would do; the shortest first."""
    grade_needed: str | None = None
    out_of_reach: bool = False


def finding(status: Status, en: str, zh: str) -> Finding:
    return Finding(status, (say(en, zh),))


def all_of(findings: Sequence[Finding]) -> Finding:
    return Finding(
        min((each.status for each in findings), key=WORST_FIRST.index),
        tuple(dict.fromkeys(reason for each in findings for reason in each.reasons)),
        next((each.routes for each in findings if each.routes), ()),
        next((each.grade_needed for each in findings if each.grade_needed), None),
        any(each.out_of_reach for each in findings),
    )


def listing(items: Iterable[object]) -> str:
    return say(", ", "、").join(map(str, items))


def judge_gpa(graded: Sequence[Attempt], target: float) -> Finding:
    """Unknown if units that were not given could decide it."""
    gpa = gpa_of(graded)
    if gpa is None:
        return finding(
            "unknown", "Your record has no letter grade for this.", "你的记录中没有相关的字母成绩。"
        )
    shown = f"{int(gpa * 1000 + 1e-6) / 1000:.3f}"
    over = listing(dict.fromkeys(each.course for each in graded))
    if len(graded) > 8:
        over = say(f"the {len(graded)} grades in your record", f"记录中的 {len(graded)} 个成绩")
    margins = [
        [(POINTS[each.grade] - target) * units for units in _possible_units(each)]
        for each in graded
    ]
    if sum(map(min, margins)) < -1e-9 <= sum(map(max, margins)):
        return finding(
            "unknown",
            f"Your GPA over {over} is about {shown}, too near {target} to judge without the units.",
            f"你在 {over} 上的绩点约为 {shown}，与 {target} 太接近，没有学分数无法判断。",
        )
    return finding(
        "met" if gpa >= target else "unmet",
        f"Your GPA over {over} is {shown}; the rule asks for {target}.",
        f"你在 {over} 上的绩点为 {shown}，规定要求 {target}。",
    )


def grades_to_reach(
    target: float, graded: Sequence[Attempt], pending: dict[str, float | None], minimum: str | None
) -> Finding:
    """What the `pending` courses, given with their units, must bring to reach a GPA."""
    to_come = sum(units or USUAL_UNITS for units in pending.values())
    shortfall = sum((target - POINTS[each.grade]) * each.weight for each in graded)
    average = target + shortfall / to_come
    courses = listing(pending)
    assumed = ""
    if None in (*pending.values(), *(each.units for each in graded)):
        assumed = say(
            f" (counting {USUAL_UNITS:g} units where none are given)",
            f"（未提供学分的课程按 {USUAL_UNITS:g} 学分计）",
        )
    allowed = LETTERS[1 : LETTERS.index(minimum or "D-") + 1] or ["A+"]
    enough = [letter for letter in allowed if POINTS[letter] >= average - 1e-9]
    if not enough:
        units = to_come + sum(each.weight for each in graded)
        best = target - (average - 4) * to_come / units
        reason = say(
            f"No grades in {courses} can reach a GPA of {target}: an A in each gives {best:.3f}"
            f"{assumed}.",
            f"{courses} 无论得什么成绩都无法使绩点达到 {target}：全部得 A 也只有 "
            f"{best:.3f}{assumed}。",
        )
        return Finding("unmet", (reason,), out_of_reach=True)
    reason = say(
        f"To reach a GPA of {target}, {enough[-1]} or better in each of {courses} would do"
        f"{assumed}.",
        f"要使绩点达到 {target}，{courses} 每门得 {enough[-1]} 或以上即可{assumed}。",
    )
    return Finding("conditional", (reason,), grade_needed=enough[-1])


def _possible_units(attempt: Attempt) -> tuple[float, ...]:
    return (_FEWEST_UNITS, _MOST_UNITS) if attempt.units is None else (attempt.units,)

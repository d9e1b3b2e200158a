"""Judges a clause's checks: GPAs, letter grades and limits on units."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..core.grades import LETTERS, LOWEST_PASS, POINTS, is_at_least
from ..core.language import say
from ..student.attempts import (
    DONE,
    IN_PROGRESS,
    NOT_PASSED,
    UNFINISHED,
    USUAL_UNITS,
    Attempt,
    gpa_of,
    grade_in_words,
    is_pass,
    may_be_repeated,
)
from ..student.record import Record
from .tree import Course, NoPassGrades, Pool, TakenGrades, UnitLimit, UsedGrades

Status = Literal["unmet", "unknown", "conditional", "met"]
"""`conditional` means met if the courses in progress go well enough."""

WORST_FIRST: list[Status] = ["unmet", "unknown", "conditional", "met"]

LIKELY_UNITS = (3, 5)
"""The least and the most that a course may well weigh, if its units were not given."""

_MOST_NAMED = 8


@dataclass(frozen=True)
class Finding:
    status: Status
    reasons: tuple[str, ...] = ()
    to_repeat: tuple[Course, ...] = ()
    grade_needed: str | None = None


def finding(status: Status, en: str, zh: str) -> Finding:
    return Finding(status, (say(en, zh),))


def worst(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=WORST_FIRST.index, default="met")


def combined(findings: Sequence[Finding]) -> Finding:
    return Finding(
        worst(each.status for each in findings),
        tuple(dict.fromkeys(reason for each in findings for reason in each.reasons)),
        tuple(course for each in findings for course in each.to_repeat),
        next((each.grade_needed for each in findings if each.grade_needed), None),
    )


def listing(items: Iterable[object]) -> str:
    return say(", ", "、").join(map(str, items))


def judge_used_grades(
    check: UsedGrades, record: Record, done: Sequence[str], pending: Sequence[Course]
) -> Finding:
    """The GPA of a clause's courses. One that is to be repeated counts at its new grade alone."""
    if check.gpa is None:
        return Finding("met")
    graded = [each for each in _graded(record) if each.course in done]
    if pending:
        known = {row.attempt.course: row.attempt.units for row in record.counted}
        units = {course.key: known.get(course.key) for course in pending}
        minimum = min((course.minimum or LOWEST_PASS for course in pending), key=LETTERS.index)
        found = _grades_to_reach(check.gpa, graded, units, minimum)
    else:
        found = _judge_gpa(graded, check.gpa)
    if any(record.completed[key] not in POINTS for key in done):
        gap = say("That leaves out the courses with no letter grade.", "这不含没有字母成绩的课程。")
        return replace(found, status="unknown", reasons=(*found.reasons, gap))
    if check.pool and not pending:
        of_all = _judge_gpa(_graded(record, check.pool), check.gpa)
        if of_all.status != found.status:
            return combined([replace(of_all, status="unknown"), _doubt()])
    repeatable = dict.fromkeys(each.course for each in graded if may_be_repeated(each.grade))
    if found.status == "unmet" and repeatable:
        names = listing(repeatable)
        hope = say(f"Repeating {names} could raise it.", f"重修 {names} 可能提高绩点。")
        return replace(found, reasons=(*found.reasons, hope))
    return found


def judge_taken_grades(check: TakenGrades, record: Record) -> Finding:
    taken = {
        row.attempt.course: row.attempt.standing
        for row in record.counted
        if row.stands
        and row.attempt.course in check.pool
        and row.attempt.grade not in (IN_PROGRESS, *UNFINISHED)
    }
    if not taken:
        return finding(
            "unknown", "Your record has no such course yet.", "你的记录中还没有这类课程。"
        )
    sure = [key for key in taken if check.known_to_count is None or key in check.known_to_count]
    findings = [
        without_letter(key, grade, refused=check.letters_only and key in sure)
        for key, grade in taken.items()
        if grade not in POINTS and is_pass(grade)
    ]
    if check.pool.minimum:
        findings.append(_judge_minimum(check.pool.minimum, taken, sure))
    if check.gpa:
        graded = _graded(record, check.pool)
        found = _judge_gpa(graded, check.gpa)
        # The worst that it could be: of the doubtful courses, only the low grades count.
        lowest = [e for e in graded if e.course in sure or POINTS[e.grade] < check.gpa]
        highest = [e for e in graded if e.course in sure or POINTS[e.grade] >= check.gpa]
        bounds = {_judge_gpa(each or graded, check.gpa).status for each in (lowest, highest)}
        is_sure = bounds == {found.status} and (found.status == "met" or sure)
        findings += [found] if is_sure else [replace(found, status="unknown"), _doubt()]
    return combined(findings)


def judge_no_pass_grades(check: NoPassGrades, record: Record) -> Finding:
    standings = record.completed
    findings = [
        without_letter(key, grade, refused=key in check.known_to_count)
        for key, grade in standings.items()
        if grade not in POINTS and is_pass(grade)
    ]
    if findings:
        return combined(findings)
    if not any(grade in POINTS for grade in standings.values()):
        return finding("unknown", "Your record has no grades yet.", "你的记录中还没有成绩。")
    return finding(
        "met", "Each course that you passed has a letter grade.", "你通过的每门课都有字母成绩。"
    )


def judge_overall_gpa(target: float, record: Record, stated: float | None) -> Finding:
    if stated is not None:
        return finding(
            "met" if stated >= target else "unmet",
            f"You gave your GPA as {stated}; the rule asks for {target}.",
            f"你提供的绩点是 {stated}，规定要求 {target}。",
        )
    found = _judge_gpa(_graded(record), target)
    if record.gpa() is None:
        return found
    lacks_grades = DONE in record.completed.values()
    proviso = finding(
        "unknown" if lacks_grades else found.status,
        "That is your overall GPA only if the record holds all your UC grades.",
        "只有当记录包含你在 UC 的全部成绩时，这才是你的总绩点。",
    )
    return Finding(proviso.status, found.reasons + proviso.reasons)


def judge_units(limit: UnitLimit, record: Record) -> Finding:
    left_out = {"exam", "transfer"} if limit.only_uc else {"exam"} if limit.without_exams else set()
    rows = [row for row in record.counted if row.attempt.credit not in left_out]
    earned = [row.attempt for row in rows if row.earns_units]
    units = sum(each.units or 0 for each in earned)
    coming = sum(row.attempt.weight for row in rows if row.attempt.grade == IN_PROGRESS)
    shown = finding(
        "met", f"Your record shows {units:g} such units.", f"你的记录中有 {units:g} 个此类学分。"
    )
    if units > limit.units or (units == limit.units and not limit.is_cap):
        return replace(shown, status="unmet" if limit.is_cap else "met")
    if not earned or any(each.units is None for each in earned):
        return finding(
            "unknown",
            "This needs your whole record, with the units of each course.",
            "需要完整的成绩记录和每门课的学分才能判断。",
        )
    if not limit.is_cap:
        return replace(shown, status="conditional" if units + coming >= limit.units else "unmet")
    if units + coming > limit.units:
        soon = finding(
            "unknown",
            "The courses in progress will take you past the limit.",
            "在修课程完成后将超过上限。",
        )
        return combined([shown, soon])
    return shown


def without_letter(key: str, standing: str, *, refused: bool) -> Finding:
    if standing == "P" and refused:
        return finding(
            "unmet",
            f"{key} has a P, and the rule asks for a letter grade. Ask an advisor what to do.",
            f"{key} 的成绩是 P，而规定要求字母成绩。请咨询学业顾问。",
        )
    grade = grade_in_words(standing)
    return finding(
        "unknown",
        f"{key} has no UC letter grade ({grade}), so ask whether it counts.",
        f"{key} 没有 UC 的字母成绩（{grade}），请询问是否算数。",
    )


def _graded(record: Record, pool: Pool | None = None) -> list[Attempt]:
    attempts = (row.attempt for row in record.counted if row.in_gpa)
    return [each for each in attempts if pool is None or each.course in pool]


def _judge_gpa(graded: Sequence[Attempt], target: float) -> Finding:
    """Unknown if units that were not given could decide it."""
    gpa = gpa_of(graded)
    if gpa is None:
        return finding(
            "unknown", "Your record has no letter grade for this.", "你的记录中没有相关的字母成绩。"
        )
    shown = f"{int(gpa * 1000 + 1e-6) / 1000:.3f}"
    over = listing(dict.fromkeys(each.course for each in graded))
    if len(graded) > _MOST_NAMED:
        over = say(f"the {len(graded)} grades in your record", f"记录中的 {len(graded)} 个成绩")
    margins = []
    for each in graded:
        possible = LIKELY_UNITS if each.units is None else (each.units,)
        margins.append([(POINTS[each.grade] - target) * units for units in possible])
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


def _grades_to_reach(
    target: float, graded: Sequence[Attempt], pending: dict[str, float | None], minimum: str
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
    allowed = LETTERS[1 : LETTERS.index(minimum) + 1] or ["A+"]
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
        return Finding("unmet", (reason,))
    reason = say(
        f"To reach a GPA of {target}, {enough[-1]} or better in each of {courses} would do"
        f"{assumed}.",
        f"要使绩点达到 {target}，{courses} 每门得 {enough[-1]} 或以上即可{assumed}。",
    )
    return Finding("conditional", (reason,), grade_needed=enough[-1])


def _judge_minimum(minimum: str, taken: Mapping[str, str], sure: list[str]) -> Finding:
    low = [
        key
        for key, grade in taken.items()
        if grade == NOT_PASSED or (grade in POINTS and not is_at_least(grade, minimum))
    ]
    if not low:
        return finding(
            "met", f"No letter grade is below {minimum}.", f"没有低于 {minimum} 的成绩。"
        )
    names = listing(low)
    found = finding("unknown", f"Below {minimum}: {names}.", f"低于 {minimum}：{names}。")
    if surely := tuple(Course(key, minimum) for key in low if key in sure):
        return replace(found, status="unmet", to_repeat=surely)
    return combined([found, _doubt()])


def _doubt() -> Finding:
    return finding(
        "unknown",
        "The rule does not say which of these courses count.",
        "规定没有说明其中哪些课程计算在内。",
    )

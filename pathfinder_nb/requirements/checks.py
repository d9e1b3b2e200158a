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
    is_under,
    margins,
    may_be_repeated,
)
from ..student.attempts import LIKELY_UNITS as LIKELY_UNITS
from ..student.record import Record
from ..student.repeats import Counted
from .tree import Course, NoPassGrades, Pool, TakenGrades, UnitLimit, UsedGrades

Status = Literal["unmet", "unknown", "conditional", "met"]
"""`conditional` means met if the courses in progress go well enough."""

WORST_FIRST: list[Status] = ["unmet", "unknown", "conditional", "met"]

_MOST_NAMED = 8
_USUAL_MINIMUM = "C-"


@dataclass(frozen=True)
class Shortfall:
    """A GPA that is asked for, and that the grades so far are under."""

    gpa: float
    courses: frozenset[str] | None = None
    """Those so far that it is over. None is all, for the overall GPA."""
    units_left: float | None = None
    """Of its courses still to come, where the rule names them all."""

    def is_over(self, attempt: Attempt) -> bool:
        return self.courses is None or attempt.course in self.courses

    def graded_in(self, rows: Iterable[Counted]) -> list[Attempt]:
        """The attempts that this GPA is made of."""
        return [row.attempt for row in rows if row.in_gpa and self.is_over(row.attempt)]


@dataclass(frozen=True)
class Finding:
    status: Status
    reasons: tuple[str, ...] = ()
    to_repeat: tuple[Course, ...] = ()
    grade_needed: str | None = None
    shortfalls: tuple[Shortfall, ...] = ()
    refused_passes: tuple[str, ...] = ()
    """The courses that have a P where a letter is asked for."""
    comes_with_time: bool = False
    """It lacks only units, which any course would bring."""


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
        tuple(short for each in findings for short in each.shortfalls),
        tuple(key for each in findings for key in each.refused_passes),
        all(each.comes_with_time for each in findings if each.status == "unmet"),
    )


def listing(items: Iterable[object]) -> str:
    return say(", ", "、").join(map(str, items))


def judge_used_grades(
    check: UsedGrades, record: Record, done: Sequence[str], pending: Sequence[Course]
) -> Finding:
    """The GPA of a clause's courses. One that is to be repeated counts at its new grade alone."""
    if check.gpa is None:
        return Finding("met")
    graded = [each for each in _graded(record) if not each.keys.isdisjoint(done)]
    standing = record.counts_as
    if pending:
        known = {key: each.units for key, each in standing.items() if each.is_course}
        units = {course.key: known.get(course.key) for course in pending}
        # Of several, one may be the next one's prerequisite, which the rule does not show.
        lowest = _USUAL_MINIMUM if len(pending) > 1 else LOWEST_PASS
        minimum = min((course.minimum or lowest for course in pending), key=LETTERS.index)
        found = _grades_to_reach(check.gpa, graded, units, minimum)
    else:
        found, units = _judge_gpa(graded, check.gpa), {}
    to_come = sum(each or USUAL_UNITS for each in units.values())
    found = replace(found, shortfalls=_shortfall(graded, check.gpa, to_come))
    if not all(standing[key].has_uc_letter for key in done):
        gap = say("That leaves out courses with no UC letter.", "这不含没有 UC 字母成绩的课程。")
        return replace(found, status="unknown", reasons=(*found.reasons, gap))
    if check.pool and not pending:
        of_all = _judge_gpa(_graded(record, check.pool), check.gpa)
        if of_all.status != found.status:
            return combined([replace(of_all, status="unknown"), _doubt()])
    repeatable = dict.fromkeys(e.course for e in graded if may_be_repeated(e.grade, e.course))
    if found.status == "unmet" and repeatable:
        names = listing(repeatable)
        hope = say(f"Repeating {names} could raise it.", f"重修 {names} 可能提高绩点。")
        return replace(found, reasons=(*found.reasons, hope))
    return found


def judge_taken_grades(check: TakenGrades, record: Record) -> Finding:
    attempts = [
        each
        for each in _standing(record)
        if _is_in(each, check.pool) and each.grade not in (IN_PROGRESS, *UNFINISHED)
    ]
    taken = {each.course: _letter_or_standing(each) for each in attempts}
    if not taken:
        return finding(
            "unknown", "Your record has no such course yet.", "你的记录中还没有这类课程。"
        )
    known = check.known_to_count
    sure = [each.course for each in attempts if known is None or each.keys & known]
    findings = [
        without_letter(key, grade, refused=check.letters_only and key in sure)
        for key, grade in taken.items()
        if grade not in POINTS and is_pass(grade)
    ]
    if check.pool.minimum:
        findings.append(_judge_minimum(check.pool.minimum, taken, sure))
    if check.gpa:
        graded = _graded(record, check.pool)
        found = replace(_judge_gpa(graded, check.gpa), shortfalls=_shortfall(graded, check.gpa))
        # The worst that it could be: of the doubtful courses, only the low grades count.
        lowest = [e for e in graded if e.course in sure or POINTS[e.grade] < check.gpa]
        highest = [e for e in graded if e.course in sure or POINTS[e.grade] >= check.gpa]
        bounds = {_judge_gpa(each or graded, check.gpa).status for each in (lowest, highest)}
        is_sure = bounds == {found.status} and (found.status == "met" or sure)
        findings += [found] if is_sure else [replace(found, status="unknown"), _doubt()]
    return combined(findings)


def judge_no_pass_grades(check: NoPassGrades, record: Record) -> Finding:
    attempts = _standing(record)
    findings = [
        without_letter(each.course, each.standing, refused=bool(each.keys & check.known_to_count))
        for each in attempts
        if each.grade not in POINTS and is_pass(each.grade)
    ]
    if findings:
        return combined(findings)
    if not any(each.grade in POINTS for each in attempts):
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
    if not _graded(record):
        return found
    lacks_grades = DONE in record.completed.values()
    proviso = finding(
        "unknown" if lacks_grades else found.status,
        "That is your overall GPA only if the record holds all your UC grades.",
        "只有当记录包含你在 UC 的全部成绩时，这才是你的总绩点。",
    )
    shortfalls = (Shortfall(target),) if proviso.status == "unmet" else ()
    return Finding(proviso.status, found.reasons + proviso.reasons, shortfalls=shortfalls)


def judge_units(limit: UnitLimit, record: Record) -> Finding:
    left_out = {"exam"} if limit.without_exams else set()
    if limit.only_uc:
        left_out = {"exam", "transfer", "other UC"}
    rows = [row for row in record.counted if row.attempt.credit not in left_out]
    earned = [row.attempt for row in rows if row.earns_units]
    units = sum(each.units or 0 for each in earned)
    current = [row.attempt for row in rows if row.attempt.grade == IN_PROGRESS]
    least, most = (
        units + sum(likely if each.units is None else each.units for each in current)
        for likely in LIKELY_UNITS
    )
    shown = finding(
        "met", f"Your record shows {units:g} such units.", f"你的记录中有 {units:g} 个此类学分。"
    )
    if units > limit.units or (units == limit.units and not limit.is_cap):
        return replace(shown, status="unmet" if limit.is_cap else "met")
    if not earned or any(each.units is None for each in earned) or least < limit.units < most:
        return finding(
            "unknown",
            "This needs your whole record, with the units of each course.",
            "需要完整的成绩记录和每门课的学分才能判断。",
        )
    if not limit.is_cap:
        status: Status = "conditional" if most >= limit.units else "unmet"
        return replace(shown, status=status, comes_with_time=True)
    if most > limit.units:
        soon = finding(
            "unknown",
            "The courses in progress will take you past the limit.",
            "在修课程完成后将超过上限。",
        )
        return combined([shown, soon])
    return shown


def without_letter(key: str, standing: str, *, refused: bool) -> Finding:
    if standing == "P" and refused:
        found = finding(
            "unmet",
            f"{key} has a P, and the rule asks for a letter grade. Ask an advisor what to do.",
            f"{key} 的成绩是 P，而规定要求字母成绩。请咨询学业顾问。",
        )
        return replace(found, refused_passes=(key,))
    grade = grade_in_words(standing)
    return finding(
        "unknown",
        f"{key} has no UC letter grade ({grade}), so ask whether it counts.",
        f"{key} 没有 UC 的字母成绩（{grade}），请询问是否算数。",
    )


def _graded(record: Record, pool: Pool | None = None) -> list[Attempt]:
    attempts = (row.attempt for row in record.counted if row.in_gpa)
    return [each for each in attempts if pool is None or _is_in(each, pool)]


def _standing(record: Record) -> list[Attempt]:
    """The attempts that rules are judged by, each once."""
    return list(dict.fromkeys(record.counts_as.values()))


def _is_in(attempt: Attempt, pool: Pool) -> bool:
    return attempt.keys.isdisjoint(pool.excluded) and any(key in pool for key in attempt.keys)


def _letter_or_standing(attempt: Attempt) -> str:
    return attempt.grade if attempt.grade in POINTS else attempt.standing


def _shortfall(
    graded: Sequence[Attempt], target: float, units_left: float | None = None
) -> tuple[Shortfall, ...]:
    courses = frozenset(each.course for each in graded)
    return (Shortfall(target, courses, units_left),) if is_under(graded, target) else ()


def _judge_gpa(graded: Sequence[Attempt], target: float) -> Finding:
    """It names no figure that units which were not given could change."""
    if not any(each.weight for each in graded):
        return finding(
            "unknown", "Your record has no letter grade for this.", "你的记录中没有相关的字母成绩。"
        )
    over = listing(dict.fromkeys(each.course for each in graded))
    if len(graded) > _MOST_NAMED:
        over = say(f"the {len(graded)} grades in your record", f"记录中的 {len(graded)} 个成绩")
    if (gpa := gpa_of(graded)) is not None:
        shown = f"{int(gpa * 1000 + 1e-6) / 1000:.3f}"
        return finding(
            "met" if gpa >= target else "unmet",
            f"Your GPA over {over} is {shown}; the rule asks for {target}.",
            f"你在 {over} 上的绩点为 {shown}，规定要求 {target}。",
        )
    least, most = margins([(each.points, each.units) for each in graded], target)
    if least < 0 <= most:
        return finding(
            "unknown",
            f"Whether your GPA over {over} reaches {target} turns on the units. Please give them.",
            f"你在 {over} 上的绩点能否达到 {target} 取决于学分，请提供各门课的学分。",
        )
    is_met, (low, high) = least >= 0, LIKELY_UNITS
    en, zh = ("reaches", "达到") if is_met else ("is below", "低于")
    if len({each.points >= target for each in graded}) == 1:
        proviso = say("whatever the units", "无论学分多少")
    else:
        proviso = say(f"if each has {low} to {high} units", f"只要每门课为 {low} 至 {high} 学分")
    return finding(
        "met" if is_met else "unmet",
        f"Your GPA over {over} {en} {target} {proviso}. Give the units to see it.",
        f"{proviso}，你在 {over} 上的绩点都{zh} {target}。提供学分后可算出绩点。",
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
    if not enough and assumed:
        at_best = [*((e.points, e.units) for e in graded), *((4.0, u) for u in pending.values())]
        if margins(at_best, target)[1] >= 0:
            return finding(
                "unknown",
                f"Whether an A in each of {courses} would reach a GPA of {target} turns on the "
                "units. Please give them.",
                f"{courses} 全部得 A 能否使绩点达到 {target} 取决于学分，请提供各门课的学分。",
            )
        low, high = LIKELY_UNITS
        return finding(
            "unmet",
            f"No grades in {courses} can reach a GPA of {target}, if each course has {low} to "
            f"{high} units.",
            f"只要每门课为 {low} 至 {high} 学分，{courses} 无论得什么成绩都无法使绩点达到 "
            f"{target}。",
        )
    if not enough:
        units = to_come + sum(each.weight for each in graded)
        best = target - (average - 4) * to_come / units
        return finding(
            "unmet",
            f"No grades in {courses} can reach a GPA of {target}: an A in each gives {best:.3f}.",
            f"{courses} 无论得什么成绩都无法使绩点达到 {target}：全部得 A 也只有 {best:.3f}。",
        )
    in_them = f"in each of {courses}" if len(pending) > 1 else f"in {courses}"
    reason = say(
        f"To reach a GPA of {target}, {enough[-1]} or better {in_them} would do{assumed}.",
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

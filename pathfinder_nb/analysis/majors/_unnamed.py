"""Judges the demands that name no course: on a kind of course, on units, on the whole record."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from ...core.text._codes import parse_code
from ..prerequisites._requirements import Course
from ..prerequisites._verdict import course_status
from ..transcripts._attempts import Attempt
from ..transcripts._grades import IN_PROGRESS, POINTS, UNFINISHED, is_pass
from ..transcripts._record import Record
from ._demands import Demand, Group, UnitLimit
from ._findings import Finding, all_of, finding, judge_gpa, listing
from ._named import without_letter


def judge_group(group: Group, demand: Demand, record: Record, required: Collection[str]) -> Finding:
    """`required` holds the courses that the rule itself shows the major to require."""
    standings = {key: grade for key, grade in record.completed.items() if _is_in(key, group)}
    graded = [row.attempt for row in record.counted if row.in_gpa]
    graded = [each for each in graded if each.course in standings]
    if group.count:
        return _judge_count(group.count, demand, standings, graded)
    unfinished = {
        r.attempt.course for r in record.counted if r.stands and _is_unfinished(r.attempt)
    }
    taken = {key: grade for key, grade in standings.items() if key not in unfinished}
    if not taken:
        return finding(
            "unknown", "Your record has no such course yet.", "你的记录中还没有这类课程。"
        )
    sure = [key for key in taken if key in required or not group.only_if_required]
    findings = [
        without_letter(key, grade, refused=demand.letters_only and key in sure)
        for key, grade in taken.items()
        if grade not in POINTS and is_pass(grade)
    ]
    if demand.minimum:
        findings.append(_judge_minimum(demand.minimum, taken, sure))
    if demand.gpa:
        found = judge_gpa(graded, demand.gpa)
        # The worst that it could be: of the doubtful courses, only the low grades count.
        lowest = [e for e in graded if e.course in sure or POINTS[e.grade] < demand.gpa]
        highest = [e for e in graded if e.course in sure or POINTS[e.grade] >= demand.gpa]
        bounds = {judge_gpa(each or graded, demand.gpa).status for each in (lowest, highest)}
        is_sure = bounds == {found.status} and (found.status == "met" or sure)
        findings.append(found if is_sure else all_of([replace(found, status="unknown"), _doubt()]))
    return all_of(findings)


def judge_letters(record: Record, named: Collection[str]) -> Finding:
    """Of a rule against P/NP that does not list the courses that it covers."""
    standings = record.completed
    findings = [
        without_letter(key, grade, refused=key in named)
        for key, grade in standings.items()
        if grade not in POINTS and is_pass(grade)
    ]
    if findings:
        return all_of(findings)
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
    found = judge_gpa([row.attempt for row in record.counted if row.in_gpa], target)
    if record.gpa() is None:
        return found
    lacks_grades = "done" in record.completed.values()
    caveat = finding(
        "unknown" if lacks_grades else found.status,
        "That is your overall GPA only if the record holds all your UC grades.",
        "只有当记录包含你在 UC 的全部成绩时，这才是你的总绩点。",
    )
    return Finding(caveat.status, found.reasons + caveat.reasons)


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
        return all_of([shown, soon])
    return shown


def _judge_minimum(minimum: str, taken: dict[str, str], sure: list[str]) -> Finding:
    courses = [Course(key, minimum) for key in taken]
    low = [each for each in courses if course_status(each, taken[each.key])[0] == "unmet"]
    if not low:
        return finding(
            "met", f"No letter grade is below {minimum}.", f"没有低于 {minimum} 的成绩。"
        )
    names = listing(each.key for each in low)
    found = finding("unknown", f"Below {minimum}: {names}.", f"低于 {minimum}：{names}。")
    if surely := tuple(each for each in low if each.key in sure):
        return replace(found, status="unmet", routes=(surely,))
    return all_of([found, _doubt()])


def _judge_count(
    count: int, demand: Demand, standings: dict[str, str], graded: list[Attempt]
) -> Finding:
    statuses = {k: course_status(Course(k, demand.minimum), v)[0] for k, v in standings.items()}
    possible = [key for key, status in statuses.items() if status != "unmet"]
    needs_letters = demand.gpa or demand.letters_only
    passed = [k for k in possible if statuses[k] == "met"]
    passed = [key for key in passed if standings[key] in POINTS or not needs_letters]
    current = [key for key in possible if standings[key] == IN_PROGRESS]
    found = finding(
        "met",
        f"Courses of that kind: {len(passed)} of {count} passed, {len(current)} in progress.",
        f"此类课程需要 {count} 门：已通过 {len(passed)} 门，在修 {len(current)} 门。",
    )
    if len(possible) < count:
        return replace(found, status="unmet")
    if len(passed) < count:
        is_coming = len(passed) + len(current) >= count and not demand.gpa
        return replace(found, status="conditional" if is_coming else "unknown")
    if not demand.gpa:
        return found
    of_all = judge_gpa(graded, demand.gpa)
    best = sorted(graded, key=lambda each: -POINTS[each.grade])[:count]
    if judge_gpa(best, demand.gpa).status != of_all.status:
        return all_of([found, replace(of_all, status="unknown"), _doubt()])
    return all_of([found, of_all])


def _doubt() -> Finding:
    return finding(
        "unknown",
        "The rule does not say which of these courses count.",
        "规定没有说明其中哪些课程计算在内。",
    )


def _is_unfinished(attempt: Attempt) -> bool:
    return attempt.grade in (IN_PROGRESS, *UNFINISHED)


def _is_in(key: str, group: Group) -> bool:
    code = parse_code(key)
    return code is not None and code.subject in group.subjects and code.number in group.numbers

"""Judges a demand that names its courses, by the best of the routes through its alternatives."""

from __future__ import annotations

import itertools
from dataclasses import replace

from ...core.text._language import say
from ..prerequisites._requirements import AllOf, AnyOf, Course, Requirement, Unclear
from ..prerequisites._verdict import READINGS_DIFFER, WORST_FIRST, course_status
from ..transcripts._grades import IN_PROGRESS, POINTS, grade_in_words, may_be_repeated
from ..transcripts._record import Record
from ._course_lists import MOST_ROUTES
from ._demands import Demand
from ._findings import Finding, all_of, finding, grades_to_reach, judge_gpa, listing

_MOST_READINGS = 4
_Route = tuple[Course, ...]


def judge_named(courses: Requirement, demand: Demand, record: Record) -> Finding:
    readings = dict.fromkeys(tuple(_routes(courses, at)) for at in range(_MOST_READINGS))
    if any(len(routes) > MOST_ROUTES for routes in readings):
        return finding(
            "unknown", "It has too many alternatives to judge.", "可选组合太多，无法判断。"
        )
    findings = [_best([_judge(route, demand, record) for route in each]) for each in readings]
    if len({each.status for each in findings}) > 1:
        return Finding("unknown", (READINGS_DIFFER.say(),))
    return findings[0]


def _routes(node: Requirement, reading: int) -> list[_Route]:
    """Stops just past `MOST_ROUTES`."""
    match node:
        case Course():
            return [(node,)]
        case Unclear():
            return _routes(node.readings[reading % len(node.readings)], reading)
        case AnyOf():
            return [route for part in node.parts for route in _routes(part, reading)]
        case AllOf():
            ways = itertools.product(*(_routes(part, reading) for part in node.parts))
            return [sum(way, ()) for way in itertools.islice(ways, MOST_ROUTES + 1)]
    return [()]


def _best(findings: list[Finding]) -> Finding:
    def rank(each: Finding) -> tuple[int, bool, int]:
        return -WORST_FIRST.index(each.status), each.out_of_reach, sum(map(len, each.routes))

    best, *others = sorted(findings, key=rank)
    if not best.routes:
        return best
    as_good = (
        route for each in others if rank(each)[:2] == rank(best)[:2] for route in each.routes
    )
    return replace(best, routes=(*best.routes, *as_good))


def _judge(route: _Route, demand: Demand, record: Record) -> Finding:
    standings = record.completed
    courses = {c.key: replace(c, minimum=c.minimum or demand.minimum) for c in route}
    statuses = {key: course_status(c, standings.get(key))[0] for key, c in courses.items()}
    left = [key for key, status in statuses.items() if status == "unmet"]
    current = [key for key in courses if standings.get(key) == IN_PROGRESS]
    done = [key for key in courses if key not in left and key not in current]
    findings = []
    if left:
        reason = say(f"Left to take: {listing(left)}.", f"还需修读：{listing(left)}。")
        findings.append(Finding("unmet", (reason,), (tuple(courses[key] for key in left),)))
        findings += [_fell_short(courses[key], standings[key]) for key in left if key in standings]
    if current:
        names = listing(current)
        findings.append(finding("conditional", f"In progress: {names}.", f"在修：{names}。"))
    if done:
        names = listing(f"{key} ({grade_in_words(standings[key])})" for key in done)
        findings.append(finding("met", f"Taken: {names}.", f"已修：{names}。"))
    no_letter = [key for key in done if standings[key] not in POINTS]
    for key in no_letter:
        if demand.gpa or demand.letters_only or statuses[key] == "unknown":
            findings.append(without_letter(key, standings[key], refused=demand.letters_only))
    if demand.gpa:
        findings.append(_gpa(demand, record, done, [*current, *left], is_partial=bool(no_letter)))
    return all_of(findings)


def _gpa(
    demand: Demand, record: Record, done: list[str], pending: list[str], *, is_partial: bool
) -> Finding:
    """A course that is to be repeated is counted at its new grade alone."""
    target = demand.gpa or 0
    graded = [row.attempt for row in record.counted if row.in_gpa and row.attempt.course in done]
    if pending:
        units = {row.attempt.course: row.attempt.units for row in record.counted}
        found = grades_to_reach(target, graded, {k: units.get(k) for k in pending}, demand.minimum)
    else:
        found = judge_gpa(graded, target)
    if is_partial:
        caveat = say(
            "That leaves out the courses with no letter grade.", "这不含没有字母成绩的课程。"
        )
        return Finding("unknown", (*found.reasons, caveat), grade_needed=found.grade_needed)
    repeatable = [each.course for each in graded if may_be_repeated(each.grade)]
    if found.status == "unmet" and repeatable:
        names = listing(dict.fromkeys(repeatable))
        hope = say(f"Repeating {names} could raise it.", f"重修 {names} 可能提高绩点。")
        return replace(found, reasons=(*found.reasons, hope))
    return found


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


def _fell_short(course: Course, standing: str) -> Finding:
    why = course_status(course, standing)[1]
    if may_be_repeated(standing):
        return finding("unmet", f"{course}: {why}.", f"{course}：{why}。")
    return finding(
        "unmet",
        f"{course}: {why}, but too high to repeat for credit, so ask an advisor.",
        f"{course}：{why}，但又高于可重修计分的成绩，请咨询学业顾问。",
    )

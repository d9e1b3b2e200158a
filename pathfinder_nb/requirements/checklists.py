"""A rule as a checklist."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import pandas as pd

from ..core.codes import parse_code
from ..core.columns import DERIVED, Column, Kind, Schema
from ..core.errors import InvalidArgumentError
from ..core.frames import with_provenance
from ..core.language import Phrase, say, speaking
from ..core.privacy import Personal, caveat
from ..student.attempts import (
    IN_PROGRESS,
    LETTERS,
    POINTS,
    UNFINISHED,
    USUAL_UNITS,
    Attempt,
    gpa_of,
    grade_in_words,
    is_pass,
    may_be_repeated,
)
from ..student.record import Given, Record
from .evaluator import READINGS_DIFFER, WORST_FIRST, Status, course_status
from .major_rules import MOST_ROUTES, Clause, Demand, Group, UnitLimit, clauses_of, ways_to_meet
from .prerequisites import LONGEST_TEXT, parse
from .tree import AllOf, AnyOf, Course, Requirement, Unclear, leaves

# What a record shows of one demand, and the arithmetic of a GPA that is asked for.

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


# Judges a demand that names its courses, by the best of the routes through its alternatives.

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


# Judges the demands that name no course: on a kind of course, on units, on the whole record.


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


# What the columns of a checklist mean.

NO_VERDICT = caveat(
    "This reads the rule's words against your record. It is no decision on admission.",
    "这只是把规定原文与你的成绩记录逐条对照，不是录取结论。",
)

CHECKLIST = Schema(
    DERIVED,
    (
        Column(
            "major",
            Kind.TEXT,
            "Missing if the rule was given as text",
            label=Phrase("Major", "专业"),
            subject="major",
        ),
        Column(
            "clause",
            Kind.TEXT,
            "The rule's own words. The clauses together are the whole rule",
            label=Phrase("The rule says", "规定原文"),
            wording=Phrase("the rule says {value}", "规定原文{value}"),
            measure="rule",
            prose=True,
            key=True,
        ),
        Column(
            "status",
            Kind.TEXT,
            "`met`, `unmet`, `unknown`, or `conditional` on the courses in progress",
            label=Phrase("Status", "状态"),
            choices={
                "met": Phrase("met by your record", "按你的记录已满足"),
                "conditional": Phrase(
                    "met if the courses in progress go well enough", "在修课程达到要求即可满足"
                ),
                "unmet": Phrase("not met", "未满足"),
                "unknown": Phrase("cannot be judged from your record", "无法根据你的记录判断"),
            },
            privacy="personal",
        ),
        Column(
            "reason",
            Kind.TEXT,
            "Why it has that status",
            label=Phrase("Why", "原因"),
            wording=Phrase("{value}", "{value}"),
            privacy="personal",
        ),
        Column(
            "remaining",
            Kind.TEXT,
            "A list of the courses left to take, by the shortest alternative",
            label=Phrase("Left to take", "还需修读"),
            privacy="personal",
        ),
        Column(
            "grade_needed",
            Kind.TEXT,
            "The lowest grade that reaches the GPA if each course still to come gets it",
            label=Phrase("Grade needed", "所需成绩"),
            wording=Phrase(
                "{value} or better in each course to come would reach the GPA",
                "余下每门课得 {value} 或以上即可达到绩点要求",
            ),
            measure="grade",
            privacy="personal",
        ),
        Column(
            "still_to_take",
            Kind.TEXT,
            "The courses left, with their alternatives and minimum grades; a plan reads this",
            label=Phrase("Ways to finish", "完成方式"),
            privacy="personal",
        ),
    ),
    shown=("clause", "status", "reason", "remaining"),
)


# A change-of-major rule as a checklist: a row a clause, each judged against a record.

LONGEST_RULE = 10_000

Rule = str | Mapping[str, Any] | pd.Series | pd.DataFrame
_TEXT_NAMES = ("requirements_text", "description")


def checklist(
    rule: Rule, record: Given = None, *, gpa: Annotated[float | None, Personal] = None
) -> pd.DataFrame:
    """Each clause of a change-of-major rule beside what a record shows of it.

    What cannot be judged is `unknown`. It is never a verdict on admission.

    Args:
        rule: A major's text, or its row from `CourseScope.majors`.
        record: A `Record`, or whatever `Record` takes.
        gpa: The overall UC GPA, if the record does not hold every grade.
    """
    text, row = _text_and_row(rule)
    student = Record(record)
    clauses = clauses_of(text)
    demands = _demands_of(clauses)
    judge = _Judge(student, gpa, [way for ways in demands for way in ways if way])
    major = row.get("major", row.get("full_name"))
    rows = [
        {"major": major, "clause": clause.text, **_cells(judge.clause(ways))}
        for clause, ways in zip(clauses, demands, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=list(CHECKLIST.by_name))
    frame = frame.astype({c.name: c.kind.dtype for c in CHECKLIST.columns if c.name != "remaining"})
    complete = student.complete and bool(row.get("prov_complete", True))
    frame = with_provenance(frame, DERIVED.name, complete=complete, demo=bool(row.get("prov_demo")))
    for name in ("prov_url", "prov_as_of"):
        if pd.notna(row.get(name)):
            frame[name] = pd.Series([row[name]] * len(frame), dtype=frame[name].dtype)
    return frame


def requirement_of(checked: pd.DataFrame) -> Requirement:
    """All that a checklist leaves to take, with its alternatives and minimum grades."""
    return AllOf(tuple(parse(text).tree for text in checked["still_to_take"].dropna() if text))


def _demands_of(clauses: list[Clause]) -> list[list[Demand | None]]:
    demands: list[list[Demand | None]] = []
    earlier = None
    for clause in clauses:
        ways: list[Demand | None] = [None]
        if clause.for_everyone:
            ways = ways_to_meet(clause.body, earlier)
        earlier = ways[0].courses if len(ways) == 1 and ways[0] else None
        demands.append(ways)
    return demands


class _Judge:
    def __init__(self, record: Record, stated_gpa: float | None, demands: list[Demand]) -> None:
        self._record, self._stated_gpa = record, stated_gpa
        self._named = {
            leaf.key
            for demand in demands
            for leaf, _ in leaves(demand.courses or AllOf())
            if isinstance(leaf, Course)
        }

    def clause(self, ways: list[Demand | None]) -> Finding:
        findings = [self._demand(way) for way in ways]
        best = max(findings, key=lambda each: WORST_FIRST.index(each.status))
        if best.status == "met" and not self._record.complete:
            doubt = finding(
                "unknown",
                "Some lines of your record were not understood, and could change this.",
                "你的记录中有些行未能识别，可能改变这一结论。",
            )
            return best if self._is_settled(ways[findings.index(best)]) else all_of([best, doubt])
        if len(findings) == 1 or best.status in ("met", "conditional"):
            return best
        either = say(" Or: ", "或者：").join(" ".join(each.reasons) for each in findings)
        return replace(all_of(findings), status=best.status, reasons=(either,))

    def _is_settled(self, demand: Demand | None) -> bool:
        """Whether more courses in the record could not undo it."""
        return demand is not None and demand.courses is not None and not demand.overall_gpa

    def _demand(self, demand: Demand | None) -> Finding:
        if demand is None:
            return finding(
                "unknown",
                "This is not judged from your record. Read it, and ask an advisor if in doubt.",
                "这一条不根据成绩记录判断。请阅读原文，有疑问请咨询学业顾问。",
            )
        findings = []
        if demand.courses:
            findings.append(judge_named(demand.courses, demand, self._record))
        elif demand.group:
            findings.append(judge_group(demand.group, demand, self._record, self._named))
        elif demand.letters_only:
            findings.append(judge_letters(self._record, self._named))
        if demand.overall_gpa:
            findings.append(judge_overall_gpa(demand.overall_gpa, self._record, self._stated_gpa))
        if demand.limit:
            findings.append(judge_units(demand.limit, self._record))
        if demand.more:
            more = demand.more
            findings.append(finding("unknown", f"Not judged: ‹{more}›.", f"未作判断：‹{more}›。"))
        return all_of(findings)


def _cells(found: Finding) -> dict[str, object]:
    return {
        "status": found.status,
        "reason": say(" ", "").join(found.reasons),
        "remaining": [course.key for course in found.routes[0]] if found.routes else [],
        "grade_needed": found.grade_needed,
        "still_to_take": _as_prerequisite(found.routes) if found.routes else None,
    }


def _as_prerequisite(routes: tuple[tuple[Course, ...], ...]) -> str:
    """In words that `parse` reads. If they run too long, the longest routes are left out."""
    shared = [c for c in routes[0] if all(c.key in (o.key for o in route) for route in routes)]
    keys = {course.key for course in shared}
    rests = [tuple(course for course in route if course.key not in keys) for route in routes]
    options = tuple(rest[0] if len(rest) == 1 else AllOf(rest) for rest in rests)
    with speaking("en"):
        text = str(AllOf((*shared, AnyOf(options)) if all(rests) else tuple(shared)))
    return text if len(text) <= LONGEST_TEXT else _as_prerequisite(routes[: len(routes) // 2])


def _text_and_row(rule: object) -> tuple[str, Mapping[Any, Any]]:
    if isinstance(rule, pd.DataFrame):
        if len(rule) != 1:
            raise InvalidArgumentError(
                say(
                    f"Give one major's row, not {len(rule)}; for example majors.iloc[0].",
                    f"请只提供一个专业的数据行，而不是 {len(rule)} 行；例如 majors.iloc[0]。",
                )
            )
        rule = rule.iloc[0]
    row = (
        dict(rule.items()) if isinstance(rule, Mapping | pd.Series) else {"requirements_text": rule}
    )
    text = next((row[name] for name in _TEXT_NAMES if name in row), None)
    if not isinstance(text, str) or not text.strip():
        raise InvalidArgumentError(
            say(
                "There is no rule's text to check. That does not mean that the major has no "
                "requirements: ask its advisor.",
                "没有可供核对的规定原文。这不代表该专业没有要求，请咨询该专业的顾问。",
            )
        )
    if len(text) > LONGEST_RULE:
        raise InvalidArgumentError(
            say(
                f"A rule may have at most {LONGEST_RULE:,} characters.",
                f"规定原文最多 {LONGEST_RULE:,} 个字符。",
            )
        )
    return text, row

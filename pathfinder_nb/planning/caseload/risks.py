"""Why a student needs an advisor, by the campus's rules and by their goal, in a few words."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from ...core.grades import POINTS
from ...core.language import Phrase, say
from ...requirements.checklists import findings_in, shortfalls_in
from ...requirements.checks import Shortfall
from ...requirements.counting import holds
from ...requirements.degree.audit import Audit
from ...requirements.degree.judged import GPA
from ...requirements.evaluator import Result, Student, evaluate
from ...requirements.tree import Clause, Course, courses_in
from ...sources.catalog.entries import Shelf
from ...student.attempts import (
    IN_PROGRESS,
    UNFINISHED,
    gpa_of,
    grade_in_words,
    is_pass,
    is_under,
    may_be_repeated,
)
from ...student.campus import campus_rules
from ...student.standing import STANDINGS, TermResult, Verdict
from ..degree_words import shortened
from ..drafting import Draft
from ..enrolment import rules_of
from ..recovery_words import verdict_as_text
from .goals import is_undeclared, majors_in


class Urgency(IntEnum):
    """The most urgent first."""

    DISQUALIFICATION = auto()
    PROBATION = auto()
    BLOCKED = auto()
    DEADLINE = auto()
    THIRD_ATTEMPT = auto()
    MAJORS_GPA = auto()
    NEEDED_COURSE = auto()
    PACE = auto()


class Risk(NamedTuple):
    urgency: Urgency
    words: str


# By the campus's rules.

_BY_CAUSE = {
    "overall": Phrase("{standing}: {gpa:.2f} overall.", "{standing}：总绩点 {gpa:.2f}。"),
    "quarter": Phrase("{standing}: {gpa:.2f} in {term}.", "{standing}：{term}绩点 {gpa:.2f}。"),
}
_LOW_SUMMER = Phrase("The GPA for {term} is {gpa:.2f}.", "{term}的绩点是 {gpa:.2f}。")
_PART_TIME = Phrase(
    "Under full time: {units:g} units in {term}.", "未达全日制：{term}只修了 {units:g} 学分。"
)
_NONE_PASSED = Phrase("No unit was passed in {term}.", "{term}没有通过任何学分。")
_SLOW = Phrase(
    "Under minimum progress: {mean:.1f} units passed a quarter.",
    "未达最低进度：平均每学期只通过 {mean:.1f} 学分。",
)
_MUST_DECLARE = Phrase(
    "Must declare a major by {limit:g} units, and has {units:g}.",
    "须在 {limit:g} 学分前确定专业，目前已有 {units:g} 学分。",
)
_PAST_DECLARING = Phrase(
    "No major at {units:g} units, past the deadline of {limit:g} to declare.",
    "已有 {units:g} 学分仍未确定专业，超过了 {limit:g} 学分的期限。",
)
_NOT_YET_IN = Phrase(
    "Not ready for the major at {units:g} units; the deadline to declare is {limit:g}.",
    "已有 {units:g} 学分，仍未满足该专业的要求；确定专业的期限是 {limit:g} 学分。",
)
_LATE_TO_CHANGE = Phrase(
    "A change of major is rare after {limit:g} units, and has {units:g}.",
    "{limit:g} 学分之后很少获准转专业，目前已有 {units:g} 学分。",
)
_NEAR_THE_CEILING = Phrase(
    "At {units:g} units, against the ceiling of {limit:g}.",
    "已有 {units:g} 学分，上限是 {limit:g}。",
)
_PAST_THE_CEILING = Phrase(
    "The goal would take {units:g} units, over the ceiling of {limit:g}.",
    "完成目标共需 {units:g} 学分，超过 {limit:g} 的上限。",
)


def of_standing(
    verdict: Verdict | None, terms: Sequence[TermResult], gpa: float | None
) -> Iterator[Risk]:
    last = next((each for each in reversed(terms) if each.is_judged), None)
    if verdict and verdict.cause:
        own = next((each.gpa for each in terms if each.term == verdict.term), None)
        figure = {"overall": gpa, "quarter": own}.get(verdict.cause)
        words = verdict_as_text(verdict) + say(".", "。")
        if figure is not None:
            # 1.996 must not read as 2.00.
            figure = min(figure, verdict.limit_gpa - 0.01)
            about = {"gpa": figure, "term": verdict.term and verdict.term.say()}
            standing = STANDINGS[verdict.standing].say().capitalize()
            words = _BY_CAUSE[verdict.cause].say(standing=standing, **about)
        urgency = Urgency.PROBATION if verdict.standing == "probation" else Urgency.DISQUALIFICATION
        yield Risk(urgency, words)
    elif last and last.gpa is not None and last.gpa < campus_rules().academic_standing.good_gpa:
        yield Risk(Urgency.MAJORS_GPA, _LOW_SUMMER.say(term=last.term.say(), gpa=last.gpa))


def of_pace(terms: Sequence[TermResult]) -> Iterator[Risk]:
    """Only terms that are over are judged: a student may yet add a course to the others."""
    over = [each for each in terms if each.is_over and each.is_judged and each.has_all_units]
    quarters = [each for each in over if each.term.season != "summer"]
    if not quarters:
        return
    rules, last = campus_rules(), quarters[-1]
    is_back = any(e.term > last.term and e.units >= rules.load.full_time for e in terms)
    if last.units < rules.load.full_time and not is_back:
        yield Risk(Urgency.PACE, _PART_TIME.say(units=last.units, term=last.term.say()))
    elif last.units and not last.units_passed:
        yield Risk(Urgency.PACE, _NONE_PASSED.say(term=last.term.say()))
    mean = sum(each.units - each.units_failed for each in over) / len(quarters)
    if mean < rules.academic_standing.minimum_progress:
        yield Risk(Urgency.PACE, _SLOW.say(mean=int(mean * 10) / 10))


def of_declaring(units: float, by_next_term: float, major: str) -> Iterator[Risk]:
    """Of a student who has a major still to enter. The units leave out exam credit.

    Args:
        major: Their present one, as the file has it.
    """
    rules = campus_rules().academic_standing
    if majors_in(major):
        limit, phrase = rules.change_by, _LATE_TO_CHANGE
    elif is_undeclared(major):
        limit = rules.declare_by
        phrase = _PAST_DECLARING if units > limit else _MUST_DECLARE
    else:
        limit, phrase = rules.declare_by, _NOT_YET_IN
    if by_next_term >= limit:
        yield Risk(Urgency.DEADLINE, phrase.say(limit=limit, units=units))


def of_the_ceiling(room: float | None, units_left: float | None) -> Iterator[Risk]:
    """`units_left` are the degree's. Where they are not known, one more term is supposed."""
    limit = campus_rules().degree.ceiling
    if room is None or units_left == 0:
        return
    if units_left is not None and 0 <= room < units_left:
        words = _PAST_THE_CEILING.say(units=limit - room + units_left, limit=limit)
        yield Risk(Urgency.DEADLINE, words)
    elif room < (0 if units_left else campus_rules().load.full_time):
        yield Risk(Urgency.DEADLINE, _NEAR_THE_CEILING.say(units=limit - room, limit=limit))


# By the goal.

_AGAIN = Phrase("{course} must be taken again: {grade}.", "{course} 需要重修：{grade}。")
_DOES_NOT_COUNT = Phrase("{course} does not count: {grade}.", "{course} 不能计入：{grade}。")
_REPEATING = Phrase("Repeating {course}, after {grade}.", "正在重修 {course}（上次 {grade}）。")
_THIRD = Phrase(
    "{course} takes a third attempt, which needs approval.", "{course} 要修第三次，须经批准。"
)
_TOO_HIGH_TO_REPEAT = Phrase(
    "{course}: {grade} is too low for the goal, and too high to repeat.",
    "{course}：{grade} 达不到目标的要求，却又不能重修。",
)
_A_PASS = Phrase(
    "{course} has a P, where a letter grade is needed.", "{course} 的成绩是 P，而这里需要字母成绩。"
)
_UNDER_THE_GPA = Phrase(
    "The overall GPA is {gpa:.2f}, under the major's {target}.",
    "总绩点是 {gpa:.2f}，低于专业要求的 {target}。",
)
_UNDER_IN_ITS_COURSES = Phrase(
    "The GPA in the major's courses is {gpa:.2f}, under {target}.",
    "专业课绩点是 {gpa:.2f}，低于 {target}。",
)
_OUT_OF_REACH = Phrase(
    "Even an A in each course left would not meet “{clause}”",
    "即使余下每门课都得 A，也无法满足“{clause}”",
)
_NOT_MET = Phrase("Not met: “{clause}”", "未满足：“{clause}”")


def of_a_plan(plan: Draft, targets: Iterable[str], student: Student) -> Iterator[Risk]:
    again = [step.course for step in plan.steps]
    assumed = (
        each for way in (plan.goal, *(s.way for s in plan.steps)) for each in way.assumptions
    )
    current = [each.course.key for each in assumed if each.course and each.kind == "in progress"]
    current += [key for key in targets if student.grade_in(Course(key)) == IN_PROGRESS]
    return _of_courses([*again, *current], again, student)


def of_a_rule(clauses: Sequence[Result], student: Student) -> Iterator[Risk]:
    """A change-of-major rule."""
    for clause in (each for each in clauses if each.status != "met"):
        assert isinstance(clause.node, Clause)
        words, findings = shortened(" ".join(clause.node.words.split())), list(findings_in(clause))
        again = [each.key for each in courses_in(clause.remaining)]
        keys = [each.key for each in clause.courses("unmet", "unknown", "conditional")]
        keys += [key for each in findings for key in each.refused_passes]
        keys += [course.key for each in findings for course in each.to_repeat]
        if clause.status == "unmet":  # the best way may go round a course that would not do
            keys += _unmet_courses(clause)
        risks = list(_of_courses(keys, again, student))
        # One low grade is no risk to a student whose usual ones will make up for it.
        needed = next((each.grade_needed for each in findings if each.grade_needed), None)
        if needed is None or POINTS[needed] > (student.record.gpa() or 0):
            risks += _of_gpas(shortfalls_in(clause), student)
        is_stuck = any(each.status == "unmet" and not each.comes_with_time for each in findings)
        if is_stuck and again and _is_unmet_at_best(clause, student):
            risks.append(Risk(Urgency.BLOCKED, _OUT_OF_REACH.say(clause=words)))
        elif not risks and (is_stuck or not holds(clause.remaining, lambda _: True)):
            risks.append(Risk(Urgency.BLOCKED, _NOT_MET.say(clause=words)))
        yield from risks


def of_a_degree(audit: Audit, shortfalls: Iterable[Shortfall], entries: Shelf) -> Iterator[Risk]:
    student, rows = audit.judged_student, audit.of_programs
    for row in rows:
        current = [key for key in row.applied if student.grade_in(Course(key)) == IN_PROGRESS]
        refused = () if row.is_finished else row.refused
        yield from _of_courses([*refused, *current], row.remaining, student)
    # A D may count for the program, and yet not open the course after it.
    low = {key for row in rows for key in row.applied if student.may_repeat(key)}
    left = (entries[key] for row in rows for key in row.remaining if low and key in entries)
    needs = (evaluate(rules_of(entry).needs, student) for entry in left)
    unmet = (key for each in needs if each.status == "unmet" for key in _unmet_courses(each))
    yield from _of_courses((key for key in unmet if key in low), low, student)
    yield from _of_gpas(shortfalls, student)


def shortfalls_of(audit: Audit) -> list[Shortfall]:
    """A program that prints no GPA of its own is held to the degree's, over its courses."""
    rows, record = audit.of_programs, audit.judged_student.record
    if any(row.name == GPA for row in rows):
        return [short for row in rows for short in row.shortfalls]
    keys = {key for row in rows for key in (*row.applied, *row.refused)}
    graded = [row.attempt for row in record.counted if row.in_gpa and row.attempt.keys & keys]
    short = Shortfall(campus_rules().degree.gpa, frozenset(each.course for each in graded))
    return [short] if len(graded) > 1 and is_under(graded, short.gpa) else []


def _unmet_courses(result: Result) -> Iterator[str]:
    if isinstance(result.node, Course) and result.status == "unmet":
        yield result.node.key
    for part in (each for each in result.parts if each.status != "met"):
        yield from _unmet_courses(part)


def _is_unmet_at_best(clause: Result, student: Student) -> bool:
    current = [key for key, grade in student.completed.items() if grade == IN_PROGRESS]
    left = [
        each.node.key
        for each in clause.way()
        if isinstance(each.node, Course) and isinstance(each.remaining, Course)
    ]
    hopeful = Student(student.record.updated(dict.fromkeys([*current, *left], "A")))
    return bool(left) and evaluate(clause.node, hopeful).status == "unmet"


def _of_gpas(shortfalls: Iterable[Shortfall], student: Student) -> Iterator[Risk]:
    good = campus_rules().academic_standing.good_gpa
    for short in shortfalls:
        if short.courses is None and short.gpa <= good:
            continue  # their standing says so
        if (gpa := gpa_of(short.graded_in(student.record.counted))) is not None:
            phrase = _UNDER_THE_GPA if short.courses is None else _UNDER_IN_ITS_COURSES
            yield Risk(Urgency.MAJORS_GPA, phrase.say(target=short.gpa, gpa=gpa))


def _of_courses(keys: Iterable[str], again: Collection[str], student: Student) -> Iterator[Risk]:
    """Of courses that the goal asks for, and whose grade is not in yet or may not do.

    One that is in progress, dropped, or credited by an exam or another college is no risk.
    """
    for key in dict.fromkeys(keys):
        last = student.attempt_at(key)
        if last is None or last.credit != "UC" or last.grade in UNFINISHED:
            continue
        attempts = (each for each in student.record.attempts if each.keys & last.keys)
        low = [each for each in attempts if may_be_repeated(each.grade, each.course)]
        about = {"course": last.course, "grade": grade_in_words(last.grade)}
        if len(low) > 1 and (key in again or last.grade == IN_PROGRESS):
            yield Risk(Urgency.THIRD_ATTEMPT, _THIRD.say(course=last.course))
        elif last.grade == IN_PROGRESS and low:
            about["grade"] = grade_in_words(low[-1].grade)
            yield Risk(Urgency.NEEDED_COURSE, _REPEATING.say(**about))
        elif last.grade == "P":
            yield Risk(Urgency.NEEDED_COURSE, _A_PASS.say(course=last.course))
        elif last in low:
            phrase = _AGAIN if key in again else _DOES_NOT_COUNT
            yield Risk(Urgency.NEEDED_COURSE, phrase.say(**about))
        elif last.grade in POINTS and is_pass(last.grade):
            yield Risk(Urgency.NEEDED_COURSE, _TOO_HIGH_TO_REPEAT.say(**about))

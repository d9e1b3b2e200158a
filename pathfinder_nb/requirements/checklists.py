"""A change-of-major rule as a checklist: a row a clause, each judged against a record."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ..core.codes import usual_key
from ..core.errors import InvalidArgumentError
from ..core.frames import Carried
from ..core.grades import POINTS
from ..core.language import Phrase, say, speaking
from ..core.privacy import caveat
from ..student.attempts import IN_PROGRESS, gpa_given, grade_in_words
from ..student.campus import campus_rules
from ..student.record import Given, Record
from .checklist_frames import checklist_frame, frame_of_audit
from .checks import Finding, Shortfall, Status, listing, without_letter
from .counting import surest
from .degree.audit import Audit
from .evaluator import Result, Student, evaluate
from .major_rules import read_rule
from .programs.needs import Program
from .tree import (
    IMPOSSIBLE,
    NOTHING,
    Assumption,
    AtLeast,
    Clause,
    Condition,
    Course,
    OverallGpa,
    Pool,
    Requirement,
    Unclear,
    changed,
    courses_in,
    with_parts,
)
from .verdicts import UNITS_NOT_GIVEN, turns_on_units

NO_VERDICT = caveat(
    "This reads the rule's words against your record. It is no decision on admission.",
    "这只是把规定原文与你的成绩记录逐条对照，不是录取结论。",
)

LONGEST_RULE = 10_000

Rule = str | Mapping[str, Any] | pd.Series | pd.DataFrame
_TEXT_NAMES = ("requirements_text", "description")
_ATTRS_KEY = "pathfinder_nb.checklist"

_NOT_JUDGED = Phrase(
    "This is not judged from your record. Read it, and ask an advisor if in doubt.",
    "这一条不根据成绩记录判断。请阅读原文，有疑问请咨询学业顾问。",
)
_NEEDS_A_RECORD = Phrase(
    "This checklist was saved or rebuilt, so it no longer holds the courses that you have taken. "
    "Give your record too, or record={{}} if you have taken none.",
    "这份核对清单经过保存或重建，已不含你修过的课程。请同时给出成绩记录；如果还没有修过课，"
    "请写 record={{}}。",
)
MAKE_IT_AGAIN = Phrase(
    "This table was saved, rebuilt or combined, so it holds only the catalog's words and not what "
    "they mean. Make it again from the catalog.",
    "这张表经过保存、重建或合并，只剩下课程目录的原文，已无法据此判断。请从课程目录重新生成。",
)
_UNREAD_LINES = Phrase(
    "Some lines of your record were not understood, and could change this.",
    "你的记录中有些行未能识别，可能改变这一结论。",
)


@dataclass(frozen=True, eq=False)
class Checklist:
    """The tree behind a checklist's frame, and the student whom it was judged for."""

    rule: AtLeast
    student: Student
    major: str | None = None
    is_complete: bool = True
    is_from_file: bool = False
    """Its rows may then be only those that some record lacked."""
    whole_rule: Requirement = NOTHING
    """With the clauses whose rows were dropped."""

    @classmethod
    def behind(cls, frame: pd.DataFrame, record: Given) -> Checklist:
        """Of the rows that the frame has, and for `record` if that holds any course."""
        clauses, majors = list(frame["clause"]), list(frame.get("major", pd.Series()).dropna())
        is_complete = all(frame.get("prov_complete", ()))
        if (whole := Carried[Checklist].get(frame, _ATTRS_KEY)) is None:
            if frame.get("section", pd.Series()).notna().any():
                raise InvalidArgumentError(MAKE_IT_AGAIN.say())
            if record is None:
                raise InvalidArgumentError(_NEEDS_A_RECORD.say())
            whole = cls(read_rule("\n".join(clauses)), Student(Record()), is_from_file=True)
            clauses = [each.words for each in whole.rule.parts if isinstance(each, Clause)]
        kept = tuple(c for c in whole.rule.parts if isinstance(c, Clause) and c.words in clauses)
        rule = replace(whole.rule, count=len(kept), parts=kept)
        student = replace(whole.student, record=Student.of(record).record or whole.student.record)
        major = majors[0] if majors else None
        return cls(rule, student, major, is_complete, whole.is_from_file, whole.rule)


def checklist(rule: Rule, record: Given = None, *, gpa: float | None = None) -> pd.DataFrame:
    """Each requirement of a program, or clause of a change-of-major rule, beside a record.

    What cannot be judged is `unknown`. It is never a verdict on admission.

    Args:
        rule: A `Catalog.program`; or a rule's text, or its row from `CourseScope.majors`.
        record: A `Record`, or whatever `Record` takes.
        gpa: The overall UC GPA, if the record does not hold every grade.
    """
    student = student_with(record, gpa)
    if program := Program.behind(rule):
        audit = Audit(student, (program,), program.known, is_whole=False)
        return frame_of_audit(audit, demo=program.source.is_demo)
    text, row = _text_and_row(rule)
    tree = read_rule(text)
    source = {name: row[name] for name in ("prov_url", "prov_as_of") if pd.notna(row.get(name))}
    about = {"major": row.get("major", row.get("full_name")), **source}
    rows = [about | row_of(each, student) for each in evaluate(tree, student).parts]
    complete = student.record.complete and bool(row.get("prov_complete", True))
    frame = checklist_frame(rows, complete=complete, demo=bool(row.get("prov_demo")))
    return Carried[Checklist].put(frame, _ATTRS_KEY, Checklist(tree, student))


def student_with(record: Given, gpa: Any) -> Student:
    """`gpa` is the overall one, as it was typed."""
    return Student(Record(record), None if gpa is None else gpa_given(gpa))


def row_of(clause: Result, student: Student) -> dict[str, Any]:
    """The cells of a judged clause."""
    assert isinstance(clause.node, Clause)
    status: Status = clause.status
    reasons = list(_reasons(clause, student))
    if status == "met" and not student.record.complete and not _is_settled(clause):
        status, reasons = "unknown", [*reasons, _UNREAD_LINES.say()]
    way = _best_way(clause)
    left = [each.node for each in way.way() if isinstance(each.remaining, Course)]
    left += way.checked.to_repeat if way.checked else ()
    to_take = courses_left(clause.remaining) if status in ("unmet", "unknown") else NOTHING
    with speaking("en"):
        still_to_take = None if to_take is NOTHING else str(to_take)
    return {
        "clause": clause.node.words,
        "status": status,
        "reason": say(" ", "").join(dict.fromkeys(reasons)),
        "remaining": list(dict.fromkeys(c.key for c in left if isinstance(c, Course))),
        "applied": [each.key for each in way.courses("met", "conditional", "unknown")],
        "grade_needed": way.checked.grade_needed if way.checked else None,
        "still_to_take": still_to_take,
    }


def findings_in(clause: Result) -> Iterator[Finding]:
    """What the checks found along the best way to meet a clause."""
    yield from filter(None, [clause.checked])
    for part in clause.chosen:
        yield from findings_in(part)


def shortfalls_in(clause: Result) -> list[Shortfall]:
    """Not those of a check that is in doubt, as when the rule does not say which courses count."""
    sure = (each for each in findings_in(clause) if each.status in ("unmet", "conditional"))
    return [short for each in sure for short in each.shortfalls]


def courses_left(remaining: Requirement) -> Requirement:
    """The named courses in what a rule leaves, which are all that a plan can do about it.

    A condition or a pool is never counted on where named courses would do.
    """

    def only_courses(node: Requirement) -> Requirement:
        if node is IMPOSSIBLE or isinstance(node, Pool):
            return NOTHING
        if isinstance(node, Assumption) and node.kind != "planned":
            return NOTHING
        if isinstance(node, AtLeast):
            return with_parts(node, node.parts) if node.is_reached_by(node.parts) else NOTHING
        return node

    return changed(surest(remaining, lambda _: True), only_courses)


def _ways_of(clause: Result) -> tuple[Result, ...]:
    """The alternatives of a clause that says "…, or you may take…"; or else itself."""
    (part,) = clause.parts
    if isinstance(part.node, Condition):
        return (part,)
    has_ways = (
        isinstance(part.node, AtLeast)
        and part.node.is_any
        and any(isinstance(way.node, Clause | Condition) for way in part.parts)
    )
    return part.parts if has_ways else (clause,)


def _best_way(clause: Result) -> Result:
    return clause if _ways_of(clause) == (clause,) else next(iter(clause.parts[0].chosen), clause)


def _is_settled(clause: Result) -> bool:
    """Whether more courses in the record could not undo it."""
    way = _best_way(clause).node
    checks = way.checks if isinstance(way, Clause) else ()
    return bool(courses_in(way)) and not any(isinstance(each, OverallGpa) for each in checks)


def _reasons(clause: Result, student: Student) -> Iterator[str]:
    is_met = clause.status in ("met", "conditional")
    for place, way in enumerate([_best_way(clause)] if is_met else _ways_of(clause)):
        if isinstance(way.node, Condition):
            reasons = [_NOT_JUDGED.say()] if way.status == "unknown" else _conditions(way)
        else:
            reasons = [*_about_courses(way, student), *(way.checked.reasons if way.checked else ())]
            reasons += _conditions(way)
        if place and reasons:
            reasons[0] = say("Or: ", "或者：") + reasons[0]
        yield from reasons


def _about_courses(way: Result, student: Student) -> Iterator[str]:
    leaves = [(each.node, each) for each in way.way() if isinstance(each.node, Course)]
    left = {course.key: each for course, each in leaves if isinstance(each.remaining, Course)}
    spent = [course.key for course, each in leaves if course.is_spent and course.key not in left]
    grades = {c.key: student.grade_in(c) for c, _ in leaves if c.key not in (*left, *spent)}
    yield from _counts(way)
    if left:
        yield say(f"Left to take: {listing(left)}.", f"还需修读：{listing(left)}。")
    for course, each in leaves:
        if course.key in left and student.grade_in(course):
            yield _fell_short(course, each.reason, may_repeat=student.may_repeat(course.key))
    if current := listing(key for key, grade in grades.items() if grade == IN_PROGRESS):
        yield say(f"In progress: {current}.", f"在修：{current}。")
    done = {key: grade for key, grade in grades.items() if grade and grade != IN_PROGRESS}
    if done:
        names = listing(f"{key} ({_grade_shown(key, student)})" for key in done)
        yield say(f"Taken: {names}.", f"已修：{names}。")
    for course, each in leaves:
        if course.key in done and done[course.key] not in POINTS and each.status != "met":
            is_refused = each.status == "unmet"
            yield from without_letter(course.key, done[course.key], refused=is_refused).reasons


def _grade_shown(key: str, student: Student) -> str:
    attempt = student.counts_as[usual_key(key)]
    if attempt.score:
        doubt = [] if campus_rules().ap.confirmed else [say("unconfirmed", "未经证实")]
        return listing([attempt.course, *doubt])
    words = grade_in_words(attempt.standing)
    is_a_transfers_letter = attempt.grade in POINTS and attempt.standing != attempt.grade
    return listing([attempt.grade, words]) if is_a_transfers_letter else words


def _counts(result: Result) -> Iterator[str]:
    """How far each count has come, and what does not count in it."""
    node = result.node
    if isinstance(node, Unclear):
        yield from filter(None, [result.reason])
    if isinstance(node, AtLeast) and not (node.is_all or node.is_any):
        held = [each.node for each in result.chosen if each.status != "unmet"]
        have, need = f"{sum(map(node.weight_of, held)):g}", f"{node.count:g}"
        if node.of == "units":
            yield say(
                f"Units that count: {have} of {need}.", f"需要 {need} 学分，已有 {have} 学分。"
            )
        else:
            yield say(f"Courses that count: {have} of {need}.", f"需要 {need} 门，已有 {have} 门。")
        if turns_on_units(result):
            yield UNITS_NOT_GIVEN.say()
    for part in result.parts if result.status == "unmet" else ():
        course = part.node
        if isinstance(course, Course) and course.is_spent and part.remaining is IMPOSSIBLE:
            yield say(
                f"{course.key} counts for another requirement, and cannot count twice.",
                f"{course.key} 已计入另一项要求，不能重复计算。",
            )
    for part in result.chosen:
        yield from _counts(part)


def _conditions(way: Result) -> list[str]:
    return [
        say(f"{each.node}: {each.reason}.", f"{each.node}：{each.reason}。")
        if each.status == "met"
        else say(f"Not judged: {each.node}.", f"未作判断：{each.node}。")
        for each in way.way()
        if isinstance(each.node, Condition)
    ]


def _fell_short(course: Course, why: str, *, may_repeat: bool) -> str:
    if may_repeat:
        return say(f"{course}: {why}.", f"{course}：{why}。")
    return say(
        f"{course}: {why}, but too high to repeat for credit, so ask an advisor.",
        f"{course}：{why}，但又高于可重修计分的成绩，请咨询学业顾问。",
    )


def _text_and_row(rule: object) -> tuple[str, Mapping[Any, Any]]:
    if isinstance(rule, pd.DataFrame):
        if "fingerprint" in rule:
            raise InvalidArgumentError(MAKE_IT_AGAIN.say())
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

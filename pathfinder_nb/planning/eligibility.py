"""May a student take a course? It is a review of a plan that has only that course."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ..core.columns import COURSE, DERIVED, PREREQUISITES, Column, Kind, Schema
from ..core.language import Phrase, say
from ..core.loop import in_thread
from ..core.queries import Call
from ..core.terms import Term
from ..requirements.checks import Status, listing
from ..requirements.counting import holds
from ..requirements.evaluator import Student, evaluate
from ..requirements.plain_words import in_plain_words, with_its_terms
from ..requirements.prose import read_prerequisites
from ..requirements.tree import Assumption, AtLeast, Course, Requirement, all_of, leaves
from ..sources.catalog.entries import Entry
from ..student.attempts import DONE, grade_in_words
from ..student.record import Record
from . import findings as faults
from .courses import frame_of_courses, open_courses
from .enrolment import Enrolment, rules_of
from .findings import Finding
from .professors import PlanSources
from .request import joined, next_term_of, sentences
from .reviewing import Reviewed, Slot, review_of
from .seasons import seasons_in


def _words(name: str, meaning: str, label: Phrase) -> Column:
    return Column(name, Kind.TEXT, meaning, label=label, wording=Phrase("{value}", "{value}"))


def _quoted(name: str, meaning: str, label: Phrase) -> Column:
    return Column(name, Kind.TEXT, meaning, label=label, prose=True)


ELIGIBILITY = Schema(
    DERIVED,
    (
        COURSE,
        Column(
            "may_take",
            Kind.TEXT,
            "`met`, `conditional`, `unknown` or `unmet`, by all its rules. Missing with no record",
            label=Phrase("May you take it?", "能否修读"),
            choices={
                "met": Phrase("you may take it", "可以修读"),
                "conditional": Phrase("it turns on a course in progress", "取决于在修课程"),
                "unknown": Phrase("your record does not settle it", "无法根据你的记录判断"),
                "unmet": Phrase("you may not take it now", "目前不能修读"),
            },
            short={
                "met": Phrase("open to you", "可以修读"),
                "conditional": Phrase("open if courses in progress go well", "取决于在修课程"),
                "unknown": Phrase("undecided", "无法判断"),
                "unmet": Phrase("not open to you yet", "目前不能修读"),
            },
        ),
        _words("asks_for", "Its prerequisites in plain words", Phrase("It needs", "先修要求")),
        _words("lacks", "What the record lacks of them", Phrase("Still needed", "尚缺")),
        _words("your_courses", "Those of them on the record", Phrase("You have", "已有")),
        _words("only_if", "What a yes would rest on", Phrase("Only if", "前提")),
        _words("obstacle", "Any other rule that bars it", Phrase("In the way", "障碍")),
        _words("to_check", "Any that may", Phrase("To check", "需要核对")),
        _words("on_others", "What it asks of the other courses", Phrase("The others", "其他课程")),
        _quoted("overlap", "Its limit on credit with those", Phrase("Overlap", "学分重叠")),
        _quoted("way_round", "Such as an instructor's consent", Phrase("A way round", "变通办法")),
        Column(
            "is_repeatable",
            Kind.FLAG,
            "Whether the catalog lets it be repeated for credit",
            label=Phrase("Repeatable for credit", "可重复修读并计学分"),
        ),
        PREREQUISITES,
    ),
    fact=("may_take", "lacks", "only_if", "obstacle", "prerequisites"),
    counted=Phrase("{value} course{s}", "{value} 门课"),
)

_REQUIRES = Phrase("{course} requires {other}.", "{course} 要求先修 {other}。")
_ONE_WAY = Phrase(
    "{course} accepts {other}, but does not require it.", "{course} 接受 {other}，但也有其他途径。"
)
_RECOMMENDS = Phrase("{course} only recommends {other}.", "{course} 只是建议先修 {other}。")
_NOT_NAMED = Phrase(
    "The prerequisites of {course} do not name {other}.", "{course} 的先修要求中没有 {other}。"
)
_NOT_BESIDE = Phrase(
    "No: to count for {course}, {other} must come in an earlier term.",
    "不行：{other} 须在更早的学期修完，才能作为 {course} 的先修课。",
)
_BESIDE = Phrase(
    "Yes: {other} may be taken in the same term as {course}.",
    "可以：{other} 可与 {course} 同学期修读。",
)
_PASSES = Phrase("you pass {course}, now in progress", "你通过在修的 {course}")
_EARNS = Phrase(
    "you get {grade} or better in {course}, now in progress", "在修的 {course} 达到 {grade} 或以上"
)
_HAD = Phrase("your grade in {course} is {grade} or better", "{course} 的成绩为 {grade} 或以上")
_ACCEPTED = Phrase("the department accepts your {course}", "院系认可你修的 {course}")
_MEETS = Phrase("you meet “{words}”", "你满足“{words}”")
_READING = Phrase("the easier reading of its unclear wording holds", "含糊的原文按较宽松的读法理解")
_WITH_ITS_RULE = Phrase("{finding} The catalog says “{rule}”.", "{finding}课程目录原文：“{rule}”。")
_ONLY_IF = {
    "in progress": (_PASSES, _EARNS),
    "condition": (_MEETS, _MEETS),
    "reading": (_READING, _READING),
    "may count": (_ACCEPTED, _ACCEPTED),
}
"""Where no minimum grade is asked, and where one is."""


@dataclass(frozen=True)
class Asked:
    courses: Sequence[str]
    record: Record | None
    major: str | None = None
    others: Sequence[str] = ()
    """Further courses, of which it is asked whether they are needed."""
    term: Term | None = None
    """If it is named, the course must also run then."""
    together: bool = False


async def eligibility(asked: Asked, sources: PlanSources) -> pd.DataFrame:
    """A row for each course that the catalog has."""
    courses = await open_courses(Call(sources.catalog))
    await courses.fetch(asked.courses)
    keys = [key for key in asked.courses if key in courses.entries]
    named = {each for key in keys for each in rules_of(courses.entries[key]).named}
    await courses.fetch(sorted(named), is_needed=False)
    book = await sources.grades.book() if sources.grades and asked.term else None
    student = Student.of(asked.record)
    enrolment = Enrolment.of(
        student,
        courses.entries,
        seasons=seasons_in(book, courses),
        majors=tuple(filter(None, [asked.major])),
    )
    judge = _Judge(replace(asked, courses=keys), enrolment, asked.term or next_term_of(student))
    rows = await in_thread(lambda: [judge.row(key) for key in keys])
    is_personal = asked.record is not None or asked.major is not None
    return frame_of_courses(
        courses, ELIGIBILITY, rows, is_personal=is_personal, is_complete=student.record.complete
    )


@dataclass(frozen=True)
class _Judge:
    asked: Asked
    enrolment: Enrolment
    term: Term

    def row(self, key: str) -> dict[str, Any]:
        entry = self.enrolment.entries[key].in_force(self.term)
        rules, reviewed = rules_of(entry), self._reviewed(key)
        whole = all_of([rules.needs, rules.corequisites])
        others = [each for each in (*self.asked.courses, *self.asked.others) if each != key]
        clashes = (e for e in rules.limitation.limits if e.causes(dict.fromkeys(others)))
        found = [each for each in reviewed.findings if self._is_worth_saying(each)]
        row = {
            "course": key,
            "asks_for": in_plain_words(whole, self._forms_to_take),
            "on_others": sentences(self._relations(key, whole, others)) or None,
            "overlap": next((each.words for each in clashes), None),
            "obstacle": _in_words([each for each in found if each.fault.blocks]),
            "to_check": _in_words([each for each in found if not each.fault.blocks]),
            "way_round": "; ".join(read_prerequisites(entry.prerequisites).ways_round) or None,
            "is_repeatable": entry.is_repeatable,
            "prerequisites": entry.prerequisites,
        }
        if self.asked.record is None:
            return row
        return row | self._of_the_record(entry, reviewed, is_barred=bool(row["obstacle"]))

    def _reviewed(self, key: str) -> Reviewed:
        keys = self.asked.courses if self.asked.together else [key]
        start = min(self.term, next_term_of(self.enrolment.student))
        reviewed = review_of([Slot(self.term, each) for each in keys], self.enrolment, start)
        return next(each for each in reviewed if each.slot.course == key)

    def _is_worth_saying(self, found: Finding) -> bool:
        """Beside the cells on its prerequisites."""
        if found.fault.kind == "season":
            return self.asked.term is not None
        return found.fault is faults.TOO_LATE or found.fault.kind not in (
            "prerequisite",
            "standing",
        )

    def _of_the_record(
        self, entry: Entry, reviewed: Reviewed, *, is_barred: bool
    ) -> dict[str, Any]:
        lacking = next((each for each in reviewed.findings if each.fault is faults.LACKS), None)
        # A record need not be whole, so too few units are a condition and never a no.
        too_early = (faults.TOO_EARLY, faults.MAYBE_TOO_EARLY)
        standings = [each.rule or "" for each in reviewed.findings if each.fault in too_early]
        assumed = [*reviewed.way.assumptions, *(Assumption("condition", e) for e in standings)]
        status: Status = "conditional" if assumed else "met"
        if any(each.kind != "in progress" for each in assumed):
            status = "unknown"
        only_if = say(", and ", "，且").join(dict.fromkeys(map(self._condition, assumed)))
        return {
            "may_take": "unmet" if lacking or is_barred else status,
            "lacks": lacking and (self._left_of(entry) or lacking.values["needed"]),
            "your_courses": self._held_of(entry),
            "only_if": only_if or None,
        }

    def _left_of(self, entry: Entry) -> str | None:
        def is_beside(course: Course) -> bool:
            is_there = self.asked.together and course.key in self.asked.courses
            return is_there and course.concurrent is not None

        left = self.enrolment.need_of(entry, math.inf, frozenset())
        parts = left.parts if isinstance(left, AtLeast) and left.is_all else (left,)
        unmet = (each for each in parts if not holds(each, is_beside))
        return in_plain_words(all_of(unmet), self._forms_to_take)

    def _held_of(self, entry: Entry) -> str | None:
        student = self.enrolment.student
        held = filter(None, map(student.attempt_at, rules_of(entry).named))
        named = (
            each.course if each.grade == DONE else f"{each.course}: {grade_in_words(each.standing)}"
            for each in held
        )
        return listing(dict.fromkeys(named)) or None

    def _condition(self, assumed: Assumption) -> str:
        course = assumed.course or Course("")
        phrase = _ONLY_IF[assumed.kind][course.minimum is not None]
        if course.minimum and self.enrolment.student.grade_in(course) == DONE:
            phrase = _HAD
        return phrase.say(course=course.key, grade=course.minimum, words=assumed.words)

    def _forms_to_take(self, key: str) -> list[str]:
        entries = self.enrolment.entries
        forms = (each for each in entries.forms_of(key) if each in entries)
        return sorted((e for e in forms if not entries[e].has_ended(self.term)), key=_plainest)

    def _relations(self, key: str, whole: Requirement, others: list[str]) -> Iterator[str]:
        unnamed = []
        for other in others:
            if words := self._relation(key, whole, other):
                yield words
            elif other in self.asked.others:
                unnamed.append(other)
        if unnamed:
            yield _NOT_NAMED.say(course=key, other=joined(unnamed))

    def _relation(self, key: str, whole: Requirement, other: str) -> str | None:
        forms = self.enrolment.entries.forms_of(other)
        links = [(e, role) for e, role in leaves(whole) if isinstance(e, Course) and e.key in forms]
        if not links:
            return None
        course, role = links[0]
        if role == "recommended":
            return _RECOMMENDS.say(course=key, other=other)
        if self.asked.together:
            return (_BESIDE if course.concurrent else _NOT_BESIDE).say(course=key, other=other)

        def is_another(each: Course) -> bool:
            return each.key not in forms and bool(self._forms_to_take(each.key))

        def is_takeable(each: Course) -> bool:
            return each.key in forms or is_another(each)

        left = evaluate(whole, Student(Record())).remaining
        is_required = role == "required" or (
            holds(left, is_takeable) and not holds(left, is_another)
        )
        phrase = _REQUIRES if is_required else _ONE_WAY
        return phrase.say(course=key, other=with_its_terms(other, course))


def _plainest(key: str) -> tuple[int, str]:
    """ECN1A comes before ECN1AV, its online form."""
    return len(key), key


def _in_words(found: list[Finding]) -> str | None:
    """A rule that could not be judged is quoted, since the student must read it."""

    def words(each: Finding) -> str:
        if each.fault.blocks or not each.rule:
            return each.words
        return _WITH_ITS_RULE.say(finding=each.words, rule=each.rule.rstrip("."))

    return sentences(map(words, found)) or None

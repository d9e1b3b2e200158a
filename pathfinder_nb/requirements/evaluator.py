"""The one evaluator: a tree and a student's record give a result that mirrors the tree."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, assert_never

from ..core.codes import subject_of, usual_key
from ..core.grades import LOWEST_PASS, POINTS, is_at_least
from ..core.language import say
from ..core.terms import Term
from ..student.attempts import (
    DONE,
    IN_PROGRESS,
    LIKELY_UNITS,
    NOT_PASSED,
    USUAL_UNITS,
    Attempt,
    grade_in_words,
    is_pass,
    may_be_repeated,
)
from ..student.campus import PLACEMENT, campus_rules
from ..student.record import Given, Record
from .checks import (
    WORST_FIRST,
    Finding,
    Status,
    combined,
    judge_no_pass_grades,
    judge_overall_gpa,
    judge_taken_grades,
    judge_units,
    judge_used_grades,
    without_letter,
    worst,
)
from .counting import assigned
from .tree import (
    IMPOSSIBLE,
    NOTHING,
    Assumption,
    AtLeast,
    Check,
    Clause,
    Condition,
    Course,
    Leaf,
    NoPassGrades,
    OverallGpa,
    Pool,
    Recommended,
    Requirement,
    Standing,
    TakenGrades,
    Unclear,
    UnitLimit,
    UsedGrades,
    all_of,
    any_of,
    changed,
    with_parts,
)

# Named courses come before a pool's, since only they can be listed as left and planned.
_WORK_OF_A_POOL = 100
_WORK_OF_THE_IMPOSSIBLE = 10_000
_PRICES: dict[Status, float] = {"met": 0, "conditional": 0.01, "unknown": 0.1, "unmet": 1}
# A placement exam is not all that such words ask for, or is another exam than the subject's.
_MORE_THAN_AN_EXAM = re.compile(r"\b(?:not|and (?:\w+ )?(?:consent|permission|approval))\b", re.I)
_NO_NAME = re.compile(r"(?:^|\b(?:an?|the|by|or|and|of|on|satisfy|pass)|[^\w\s])\s*$", re.I)


@dataclass(frozen=True)
class Student:
    """All that a tree is judged against."""

    record: Record
    stated_gpa: float | None = None
    """The overall GPA, where the record does not hold every grade."""
    planned: frozenset[str] = frozenset()
    """The courses in the terms of a plan that are settled."""
    catalog_units: Callable[[str], float | None] = lambda _: None
    supposed_units: float | None = None
    """The units that they will have by some term of a plan, which then decide class standing."""
    subject: str | None = None
    """That of the course whose rule is judged. It picks the placement exam if none is named."""

    @classmethod
    def of(cls, given: Given) -> Student:
        return cls(given if isinstance(given, Record) else Record(given))

    @functools.cached_property
    def completed(self) -> Mapping[str, str]:
        return self.record.completed

    @functools.cached_property
    def counts_as(self) -> Mapping[str, Attempt]:
        return self.record.counts_as

    @functools.cached_property
    def last_term(self) -> Term | None:
        return max(filter(None, (row.attempt.term for row in self.record.counted)), default=None)

    def judging(self, key: str) -> Student:
        """For the rules of that course. Its subject matters only to one who has passed an exam."""
        return replace(self, subject=subject_of(key)) if self._has_exams else self

    @functools.cached_property
    def _has_exams(self) -> bool:
        return bool(self.record.exams)

    def attempt_at(self, key: str) -> Attempt | None:
        return self.counts_as.get(usual_key(key))

    def own_key(self, key: str) -> str:
        """The key under which the record holds a course that it has passed; or else the same."""
        key, attempt = usual_key(key), self.attempt_at(key)
        if attempt is None or not self.has_passed(key):
            return key
        usual = (each.courses[0] for each in attempt.stands_for if key in each.courses)
        own = next(usual, attempt.course)
        return own if self.counts_as.get(own) is attempt else key

    def units_of(self, key: str) -> float | None:
        attempt = self.attempt_at(key)
        own = attempt.units if attempt and attempt.is_course else None
        return self.catalog_units(key) if own is None else own

    def grade_in(self, course: Course) -> str | None:
        attempt = self.attempt_at(course.key)
        return attempt.standing if attempt else None

    def letter_in(self, key: str) -> str | None:
        """The letter grade, a transfer's too."""
        attempt = self.attempt_at(key)
        return attempt.grade if attempt and attempt.grade in POINTS else None

    def has_passed(self, key: str) -> bool:
        """Or is taking it."""
        attempt = self.attempt_at(key)
        return attempt is not None and (is_pass(attempt.grade) or attempt.grade == IN_PROGRESS)

    def may_repeat(self, key: str) -> bool:
        """Whether taking it now would earn credit, by the campus's rules on repeats."""
        attempt = self.attempt_at(key)
        if attempt is None or not self.has_passed(key):
            return True
        if attempt.credit == "exam":
            return campus_rules().ap.may_still_be_taken(usual_key(key))
        return attempt.is_repeatable or may_be_repeated(attempt.grade, attempt.course)


class Result(NamedTuple):
    node: Requirement
    status: Status
    remaining: Requirement
    """What is left, with all its alternatives: courses, pools and assumptions under counts."""
    reason: str = ""
    """Why a leaf has its status."""
    parts: tuple[Result, ...] = ()
    chosen: tuple[Result, ...] = ()
    """The parts that make the best way to meet it, whether or not they are met yet."""
    checked: Finding | None = None
    """What a clause's checks found."""

    def way(self) -> Iterator[Result]:
        """The leaves of the best way to meet it."""
        if isinstance(self.node, Leaf):
            yield self
        for part in self.chosen:
            yield from part.way()

    def courses(self, *statuses: Status) -> list[Course]:
        """Those of the best way that have one of the statuses."""
        found = (each.node for each in self.way() if each.status in statuses)
        return list({node.key: node for node in found if isinstance(node, Course)}.values())


def evaluate(tree: Requirement, student: Student) -> Result:
    return _Evaluator(student).result(tree)


def _course_status(course: Course, attempt: Attempt | None) -> tuple[Status, str]:
    """Whether an attempt will do for a course; and why."""
    if attempt is None:
        return "unmet", say("not taken", "未修")
    grade = attempt.grade
    words = grade_in_words(grade if grade in POINTS else attempt.standing)
    if grade == IN_PROGRESS:
        return ("met" if course.concurrent else "conditional"), words
    if grade == "I":
        return "unmet", say(
            "incomplete, so it counts only once the work is finished and graded",
            "成绩为未完成（I），补完课业并取得成绩后才算数",
        )
    if not is_pass(grade):
        return "unmet", grade_in_words(NOT_PASSED) if grade == "F" else words
    if grade in POINTS and not is_at_least(grade, course.minimum or LOWEST_PASS):
        return "unmet", say(f"{words} is below the minimum", f"{words} 低于最低成绩要求")
    if course.concurrent == "required":
        return "unknown", say(
            "already taken, but the catalog asks for it at the same time",
            "已经修过，但课程目录要求同时修读",
        )
    if attempt.is_course and attempt.course != usual_key(course.key):
        words += say(f" in {attempt.course}", f"（{attempt.course}）")
    if grade in POINTS:
        return "met", say(f"you have {words}", f"你的成绩是 {words}")
    ap = campus_rules().ap
    if attempt.score and is_at_least(ap.meets, course.minimum or LOWEST_PASS):
        exam = f"{attempt.course} ({attempt.score})"
        doubt = "" if ap.confirmed else say(", by an unconfirmed chart", "（对照表未经证实）")
        return "met", say(f"{exam} stands for it{doubt}", f"{exam} 可抵这门课{doubt}")
    if course.minimum and (grade == DONE or course.minimum != LOWEST_PASS):
        return "unknown", say(
            f"{words} shows no letter grade, so ask whether it counts",
            f"“{words}”没有字母成绩，请询问是否算数",
        )
    return "met", words


class _Evaluator:
    """`asked` is what the clause in hand asks of grades, which sways the choice of courses."""

    def __init__(
        self, student: Student, asked: UsedGrades | None = None, *, for_gpa: bool = False
    ) -> None:
        self._student, self._asked, self._for_gpa = student, asked, for_gpa
        self._results: dict[Requirement, Result] = {}

    def result(self, node: Requirement) -> Result:
        if node not in self._results:
            self._results[node] = self._judge(node)
        return self._results[node]

    def _judge(self, node: Requirement) -> Result:
        match node:
            case Course():
                return self._course(node)
            case AtLeast():
                if node.spends:
                    node = assigned(self._with_own_courses(node), self._price)
                else:
                    node = self._without_twins(node)
                return self._parts(node) if node.of == "parts" else self._tally(node)
            case Condition():
                return self._condition(node)
            case Standing():
                return self._standing(node)
            case Pool():
                return Result(node, "unmet", node)
            case Assumption():
                return Result(node, "unknown", node)
            case Recommended():
                return Result(node, "met", NOTHING)
            case Unclear():
                return self._readings(node)
            case Clause():
                return self._clause(node)
        assert_never(node)

    def _course(self, course: Course) -> Result:
        grade = self._student.grade_in(course)
        status, reason = _course_status(course, self._student.attempt_at(course.key))
        is_planned = course.key in self._student.planned
        if course.is_spent and (status != "unmet" or is_planned):
            spent = say("it counts for another requirement", "已计入另一项要求")
            return Result(course, "unmet", IMPOSSIBLE, spent)
        if is_planned:
            return Result(course, "conditional", Assumption("planned", course=course))
        if status == "unmet":
            # Which part a course still to come will serve is left open, for the solver.
            left = replace(course, is_spent=False) if course.is_spent else course
            return Result(course, status, left, reason)
        if grade == IN_PROGRESS:
            return Result(course, status, Assumption("in progress", course=course), reason)
        # A transfer's letter is a letter grade, but is in no GPA.
        letter = grade if self._asked and self._asked.gpa else self._student.letter_in(course.key)
        if self._asked and grade and letter not in POINTS:
            found = without_letter(course.key, grade, refused=self._asked.letters_only)
            if found.status == "unmet":
                return Result(course, "unmet", IMPOSSIBLE, reason)
            status = found.status
        if course.doubt:
            status, reason = "unknown", course.doubt
        left_over = NOTHING if status == "met" else Assumption("may count", reason, course)
        return Result(course, status, left_over, reason)

    def _condition(self, condition: Condition) -> Result:
        exams = self._student.record.exams
        asked = _exams_asked(condition.text, self._student.subject) if exams else set()
        if not asked or not asked <= exams:
            return Result(condition, "unknown", Assumption("condition", condition.text))
        reason = say("you passed the placement exam", "你已通过分级考试")
        if re.search(r"score of \d", condition.text):
            reason += say("; check that your score is the one asked", "；请核对分数是否达到要求")
        return Result(condition, "met", NOTHING, reason)

    def _standing(self, standing: Standing) -> Result:
        """Too few units prove nothing, since a record need not be whole."""
        units = self._student.supposed_units
        if units is None:
            earned = (row.attempt for row in self._student.record.counted if row.earns_units)
            units = sum(each.units or 0 for each in earned)
            if units < standing.units:
                return Result(standing, "unknown", Assumption("condition", standing.text))
        elif units < standing.units:
            return Result(standing, "unmet", IMPOSSIBLE)
        return Result(
            standing, "met", NOTHING, say(f"you have {units:g} units", f"你已有 {units:g} 学分")
        )

    def _parts(self, node: AtLeast) -> Result:
        parts = tuple(map(self.result, node.parts))
        chosen = parts if node.is_all else tuple(sorted(parts, key=self._rank)[: int(node.count)])
        status = worst(each.status for each in chosen) if len(chosen) == node.count else "unmet"
        remaining = with_parts(node, (each.remaining for each in parts))
        return Result(node, status, remaining, "", parts, _in_order(chosen, parts))

    def _tally(self, node: AtLeast) -> Result:
        """Counts courses or units. Those on the record come first, and then those to take."""
        parts = tuple(map(self.result, node.parts))
        ranked = sorted(parts, key=self._rank)
        held = [each for each in ranked if each.status != "unmet"]
        open_ = [e for e in ranked if e.status == "unmet" and e.remaining is not IMPOSSIBLE]
        chosen = self._enough(node, [*held, *open_])
        used = [each for each in chosen if each.status != "unmet"]
        assumptions = [each.remaining for each in used]
        missing = node.count - sum(node.weight_of(each.node) for each in used)
        to_take = (each.remaining for each in parts if each in open_)
        remaining = all_of([*assumptions, with_parts(replace(node, count=missing), to_take)])
        status = self._tally_status(node, held)
        return Result(node, status, remaining, "", parts, _in_order(chosen, parts))

    def _enough(self, node: AtLeast, ranked: Sequence[Result]) -> list[Result]:
        totals = itertools.accumulate((node.weight_of(each.node) for each in ranked), initial=0.0)
        return [each for each, before in zip(ranked, totals, strict=False) if before < node.count]

    def _tally_status(self, node: AtLeast, held: Sequence[Result]) -> Status:
        """Unknown if units that were not given could decide it."""
        least = most = 0.0
        for each in sorted(held, key=lambda each: -WORST_FIRST.index(each.status)):
            is_guessed = node.of == "units" and self._units_of(each.node) is None
            low, high = LIKELY_UNITS if is_guessed else [node.weight_of(each.node)] * 2
            least, most = least + low, most + high
            if least >= node.count:
                return each.status
        return "unknown" if most >= node.count else "unmet"

    def _readings(self, node: Unclear) -> Result:
        parts = tuple(map(self.result, node.readings))
        left = [each.remaining for each in parts]
        remaining = any_of([all_of(left), all_of([any_of(left), Assumption("reading")])])
        if len({each.status for each in parts}) == 1:
            return Result(node, parts[0].status, remaining, "", parts, parts[:1])
        reason = say(
            "The wording can be read in ways that give different verdicts.",
            "原文有多种读法，结论各不相同。",
        )
        return Result(node, "unknown", remaining, reason, parts)

    def _clause(self, clause: Clause) -> Result:
        """The way that is nearest to done may miss a GPA that another way could reach."""
        asked = next((each for each in clause.checks if isinstance(each, UsedGrades)), None)
        choices = [False, True] if asked and asked.gpa else [False]
        ways = (_Evaluator(self._student, asked, for_gpa=each) for each in choices)
        results = [self._checked(clause, way.result(clause.part)) for way in ways]
        return max(results, key=lambda each: WORST_FIRST.index(each.status))

    def _checked(self, clause: Clause, part: Result) -> Result:
        found = combined([self._check(check, part) for check in clause.checks])
        remaining = all_of([part.remaining, *found.to_repeat])
        status = worst([part.status, found.status])
        return Result(clause, status, remaining, "", (part,), (part,), found)

    def _check(self, check: Check, part: Result) -> Finding:
        record = self._student.record
        match check:
            case UsedGrades():
                return self._used_grades(check, part)
            case TakenGrades():
                return judge_taken_grades(check, record)
            case NoPassGrades():
                return judge_no_pass_grades(check, record)
            case OverallGpa():
                return judge_overall_gpa(check.gpa, record, self._student.stated_gpa)
            case UnitLimit():
                return judge_units(check, record)

    def _used_grades(self, check: UsedGrades, part: Result) -> Finding:
        """There is no GPA to work out until it is known which courses it is over."""
        way = list(part.way())
        if _is_unclear(part) or any(isinstance(each.node, Pool) for each in way):
            return Finding("met")
        courses = {each.node.key: each for each in way if isinstance(each.node, Course)}
        done = [key for key, each in courses.items() if self._is_done(each)]
        pending = [each for each in part.courses(*WORST_FIRST) if each.key not in done]
        return judge_used_grades(check, self._student.record, list(map(usual_key, done)), pending)

    def _is_done(self, leaf: Result) -> bool:
        """Whether its course has the grade that it will keep."""
        assert isinstance(leaf.node, Course)
        is_to_come = isinstance(leaf.remaining, Course) or leaf.node.key in self._student.planned
        return not is_to_come and self._student.grade_in(leaf.node) != IN_PROGRESS

    def _rank(self, result: Result) -> tuple[float, ...]:
        """The best first: the surest, the least left to do, and the most help to the GPA."""
        sureness = -WORST_FIRST.index(result.status)
        if result.status != "unmet" and self._asked is None:
            return (sureness,)
        way = list(result.way())
        work, margin = sum(map(_work_of, way)), sum(map(self._margin_of, way))
        if self._for_gpa:
            return (result.status == "unmet", work, -margin, sureness)
        return (sureness, work, -margin)

    def _margin_of(self, leaf: Result) -> float:
        """The grade points by which a course is above the GPA asked, if all to come are A's."""
        if not (self._asked and self._asked.gpa and isinstance(leaf.node, Course)):
            return 0
        grade = self._student.grade_in(leaf.node) if self._is_done(leaf) else "A"
        points = POINTS.get(grade or "", self._asked.gpa)
        return (points - self._asked.gpa) * (self._units_of(leaf.node) or USUAL_UNITS)

    def _price(self, leaf: Leaf) -> float:
        return _PRICES[self.result(leaf).status] * (
            _WORK_OF_A_POOL if isinstance(leaf, Pool) else 1
        )

    def _units_of(self, node: Requirement) -> float | None:
        return self._student.units_of(usual_key(node.key)) if isinstance(node, Course) else None

    def _with_own_courses(self, tree: AtLeast) -> AtLeast:
        """With the student's courses named beside each pool, and with units where they count."""

        def spelled_out(node: Requirement) -> Requirement:
            if isinstance(node, Course):
                own = self._student.own_key(node.key)
                return node if own == usual_key(node.key) else replace(node, key=own)
            if isinstance(node, AtLeast) and node.of != "parts":
                node = replace(node, parts=tuple(self._members(node.parts)))
            return self._without_twins(node) if isinstance(node, AtLeast) else node

        listed = changed(tree, spelled_out)
        assert isinstance(listed, AtLeast)
        return listed

    def _without_twins(self, node: AtLeast) -> AtLeast:
        """A course that a count lists under two of its keys is counted once."""
        if node.is_all or node.is_any:
            return node
        kept: dict[object, Requirement] = {}
        for part in node.parts:
            is_held = isinstance(part, Course) and self.result(part).status != "unmet"
            key = self._student.own_key(part.key) if isinstance(part, Course) and is_held else part
            kept.setdefault(key, part)
        return node if len(kept) == len(node.parts) else replace(node, parts=tuple(kept.values()))

    def _members(self, parts: Iterable[Requirement]) -> Iterator[Requirement]:
        for part in parts:
            if isinstance(part, Pool):
                held = {key: each for key, each in self._student.counts_as.items() if key in part}
                allowed = (key for key, each in held.items() if each.keys.isdisjoint(part.excluded))
                own = list(dict.fromkeys(map(self._student.own_key, allowed)))
                yield from self._members(Course(key, part.minimum) for key in own)
                yield replace(part, excluded=part.excluded.union(own, held))
            elif isinstance(part, Course):
                units = self._units_of(part)
                yield replace(part, units=USUAL_UNITS if units is None else units)


def _exams_asked(text: str, subject: str | None) -> set[str]:
    """The placement exams that would satisfy a condition, if it is about any."""
    found = PLACEMENT.search(text)
    if not found or _MORE_THAN_AN_EXAM.search(text):
        return set()
    rules = campus_rules()
    named, _ = rules.placement_exams_in(text)
    if named or not _NO_NAME.search(text[: found.start()]):
        return named
    return {name for name, exam in rules.placement_exams.items() if subject in exam.subjects}


def _work_of(leaf: Result) -> float:
    if leaf.remaining is IMPOSSIBLE or (isinstance(leaf.node, Course) and leaf.node.is_spent):
        return _WORK_OF_THE_IMPOSSIBLE
    if isinstance(leaf.node, Pool):
        return _WORK_OF_A_POOL
    return leaf.status == "unmet"


def _is_unclear(result: Result) -> bool:
    if isinstance(result.node, Unclear) and not result.chosen:
        return True
    return any(map(_is_unclear, result.chosen))


def _in_order(chosen: Sequence[Result], parts: tuple[Result, ...]) -> tuple[Result, ...]:
    nodes = {each.node for each in chosen}
    return tuple(each for each in parts if each.node in nodes)

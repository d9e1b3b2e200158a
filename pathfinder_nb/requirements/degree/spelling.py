"""A requirement spelled out for one student: only courses that they have, or could still take."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from ...core.codes import subject_of
from ...core.language import Phrase, say
from ...student.attempts import LIKELY_UNITS, USUAL_UNITS
from ..checks import Status, without_letter
from ..counting import holds, surest
from ..evaluator import Student, evaluate
from ..programs.needs import Need, Program
from ..programs.rows import Known
from ..tree import (
    IMPOSSIBLE,
    NOTHING,
    Assumption,
    AtLeast,
    Condition,
    Course,
    Pool,
    Requirement,
    all_of,
    any_of,
    courses_in,
    leaves,
)
from .adjustments import Adjustments
from .credits import credits_of

_HAS_A_PASS = Phrase(
    "it has a P, and courses for a major or a minor generally need a letter",
    "成绩是 P，而专业或辅修的课程一般须有字母成绩",
)
_NO_UNITS = Phrase("your record does not give its units", "你的记录没有给出它的学分")


@dataclass(eq=False)
class Spelled:
    need: Need
    tree: Requirement = NOTHING
    held: dict[Course, Status] = field(default_factory=dict)
    """Its courses that are passed or in progress. Any other is still to take."""
    refused: dict[str, str] = field(default_factory=dict)
    """The courses on the record that will not do, each with why."""
    gone: list[str] = field(default_factory=list)
    """Those that the catalog no longer offers."""
    stand_ins: dict[str, str] = field(default_factory=dict)
    """The courses that an advisor allows, each with the one that it replaces."""

    @functools.cached_property
    def wanted(self) -> Requirement:
        """Without the ways that rest on a guess, if the others will do.

        A list that may not be required, and for which the catalog prints no units, asks for none.
        """
        if self.need.units is None and holds(self.tree, lambda _: False):
            return self.tree
        return surest(self.tree, lambda course: course in self.held or not course.doubt)

    @functools.cached_property
    def courses(self) -> list[Course]:
        return courses_in(self.tree)

    @functools.cached_property
    def to_take(self) -> list[Course]:
        return [each for each in courses_in(self.wanted) if each not in self.held]

    @functools.cached_property
    def required(self) -> set[str]:
        found = leaves(self.wanted)
        return {e.key for e, role in found if isinstance(e, Course) and role == "required"}


class Speller:
    """A plan gives the key under which it would take a course, and the units to take it for."""

    def __init__(
        self,
        student: Student,
        known: Known,
        adjustments: Adjustments,
        form_of: Callable[[str], str] | None = None,
        units_of: Callable[[str], float] | None = None,
    ) -> None:
        self._student, self._known, self._adjustments = student, known, adjustments
        self._form_of, self._planned_units = form_of or self._first_offered, units_of
        self._credits = credits_of(student.record, known)

    def all_of(self, program: Program) -> list[Spelled]:
        return [self._one(need) for need in program.needs if need.kind != "gpa"]

    def _one(self, need: Need) -> Spelled:
        self._spelled = spelled = Spelled(need)
        self._leaves: dict[object, Course] = {}
        self._nodes: dict[Requirement, Requirement] = {}
        spelled.tree = self._node(self._adjustments.tree_of(need))
        return spelled

    def _node(self, node: Requirement) -> Requirement:
        if node not in self._nodes:
            self._nodes[node] = self._spell(node)
        return self._nodes[node]

    def _spell(self, node: Requirement) -> Requirement:
        if isinstance(node, Course):
            return self._course(node, 0)
        if isinstance(node, Pool):
            return self._node(AtLeast(1, (node,), "courses"))
        if isinstance(node, Condition):
            return Assumption("condition", node.text)
        if not isinstance(node, AtLeast) or node is NOTHING:
            return node
        if node.of == "units":
            weighed = (
                each for part in self._members(node) for each in self._weighed(part, node.count)
            )
            return replace(node, parts=_each_once(weighed))
        if node.of == "courses":
            parts = _each_once(map(self._node, self._members(node)))
            return replace(node, parts=parts, spends=True)
        parts = tuple(map(self._node, node.parts))
        if node.is_any:
            return any_of(each for each in parts if each is not IMPOSSIBLE)
        return replace(node, parts=parts)

    def _members(self, count: AtLeast) -> Iterator[Requirement]:
        for part in count.parts:
            if isinstance(part, Pool):
                yield from (Course(key, part.minimum, doubt=part.doubt) for key in self._in(part))
            else:
                yield part

    def _in(self, pool: Pool) -> Iterator[str]:
        """Of those still to take, not the short ones: nobody fills a list with 1-unit seminars."""
        for key, attempt in self._student.counts_as.items():
            if key in pool and attempt.keys.isdisjoint(pool.excluded):
                yield key
        for key in (key for s in sorted(pool.subjects) for key in self._by_subject.get(s, ())):
            is_whole = (self._known.units_of(key) or LIKELY_UNITS)[0] >= min(LIKELY_UNITS)
            is_excluded = not pool.excluded.isdisjoint(self._known.forms_of(key))
            if (is_whole or len(pool.numbers) == 1) and key in pool and not is_excluded:
                yield key

    @functools.cached_property
    def _by_subject(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key in self._known:
            found.setdefault(subject_of(key), []).append(key)
        return found

    def _weighed(self, member: Requirement, asked: float) -> list[Course]:
        """Of alternatives, only one counts: one that the student has, or else the first."""
        if isinstance(member, Course):
            return courses_in(self._course(member, asked))
        if not isinstance(member, AtLeast):
            return []
        ways = [way for part in member.parts if (way := self._weighed(part, asked))]
        if not member.is_any:
            return [course for way in ways for course in way]
        return max(ways, key=self._how_sure, default=[])

    def _how_sure(self, way: list[Course]) -> tuple[int, int]:
        statuses = [self._spelled.held.get(each) for each in way]
        return statuses.count("met"), len(way) - statuses.count(None)

    def _course(self, course: Course, asked: float) -> Requirement:
        """`asked` are the units of the count that it is in, if that counts units."""
        own = self._leaf(course, asked)
        stand_ins = self._adjustments.stand_ins_for(self._known.forms_of(course.key))
        if not stand_ins or (isinstance(own, Course) and own in self._spelled.held):
            return own
        allowed = all_of(self._leaf(Course(key, course.minimum), asked) for key in stand_ins)
        self._spelled.stand_ins |= {each.key: course.key for each in courses_in(allowed)}
        return allowed

    def _leaf(self, course: Course, asked: float) -> Requirement:
        student, forms = self._student, self._known.forms_of(course.key)
        key = next((each for each in forms if student.attempt_at(each)), course.key)
        course = replace(
            course, key=key, minimum=course.minimum or self._spelled.need.grades.minimum
        )
        status, why = self._standing(course)
        if status != "unmet":
            return self._held(course, status, why, is_weighed=bool(asked))
        if student.attempt_at(key):
            self._spelled.refused[key] = why
        form = self._form_of(key)
        if not self._known.is_offered(form):
            self._spelled.gone.append(key)
            return IMPOSSIBLE
        if not student.may_repeat(key):
            return IMPOSSIBLE
        least, most = self._known.units_of(form) or (USUAL_UNITS, USUAL_UNITS)
        units = self._planned_units(form) if self._planned_units else min(most, max(least, asked))
        return self._once(replace(course, key=form, units=units))

    def _standing(self, course: Course) -> tuple[Status, str]:
        attempt, grades = self._student.attempt_at(course.key), self._spelled.need.grades
        if attempt is None:
            return "unmet", ""
        if attempt.grade == "P" and attempt.is_course and attempt.credit == "UC":
            if grades.takes_pass or self._known.has_no_letters(course.key):
                course = replace(course, minimum=None)
            elif grades.letters_only:
                return "unmet", without_letter(course.key, "P", refused=True).reasons[0]
            else:
                return "unknown", _HAS_A_PASS.say()
        result = evaluate(course, self._student)
        if result.status == "unmet":
            return "unmet", say(f"{course}: {result.reason}.", f"{course}：{result.reason}。")
        return result.status, result.reason

    def _held(self, course: Course, status: Status, why: str, *, is_weighed: bool) -> Course:
        """A course that may be passed again weighs all its units together."""
        key = self._student.own_key(course.key)
        own = [each for each in self._credits if key in each.attempt.keys]
        least, most = sum(e.units for e in own), sum(e.most for e in own)
        if not own:  # an exam stands for it
            least = most = (self._known.units_of(key) or (USUAL_UNITS,))[0]
        if is_weighed and least < most:
            status, why = "unknown", _NO_UNITS.say()
        elif is_weighed and status == "met" and any(each.is_in_progress for each in own):
            status = "conditional"
        doubt = why if status == "unknown" else None
        units = most if is_weighed else least or USUAL_UNITS
        leaf = self._once(replace(course, key=key, units=units, doubt=doubt))
        self._spelled.held[leaf] = status
        return leaf

    def _once(self, course: Course) -> Course:
        return self._leaves.setdefault(tuple(vars(course).values()), course)

    def _first_offered(self, key: str) -> str:
        return min(filter(self._known.is_offered, self._known.forms_of(key)), default=key)


def _each_once(parts: Iterable[Requirement]) -> tuple[Requirement, ...]:
    """Where a course is both sure and in doubt, it is sure."""
    kept: dict[object, Requirement] = {}
    for part in parts:
        name = part.key if isinstance(part, Course) else part
        if name not in kept or (isinstance(part, Course) and not part.doubt):
            kept[name] = part
    return tuple(each for each in kept.values() if each is not IMPOSSIBLE)

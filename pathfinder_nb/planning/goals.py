"""What a course may count for: the requirements of a program or a checklist that are still open."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ..core.errors import InvalidArgumentError
from ..core.loop import in_thread
from ..core.queries import Call
from ..requirements.checklists import MAKE_IT_AGAIN, Checklist
from ..requirements.counting import holds
from ..requirements.degree.adjustments import Adjustments
from ..requirements.degree.audit import Audit
from ..requirements.degree.general_education import BREADTH, marks_of, parts
from ..requirements.degree.judged import GPA, Judged
from ..requirements.degree.spelling import Spelled, Speller
from ..requirements.degree.university import UPPER_DIVISION
from ..requirements.evaluator import Student, evaluate
from ..requirements.programs.needs import Need, Program
from ..requirements.tree import AtLeast, Clause, Course, Pool, Requirement, leaves
from ..sources.catalog.clients import CatalogClient
from ..sources.catalog.entries import Shelf
from ..sources.catalog.index import level_of
from ..sources.catalog.programs import program_named
from .degrees import audit_of, programs_given

Takes = Callable[[str, Shelf], bool]
"""Whether a requirement takes a course, given the entries in hand."""


class Opening(NamedTuple):
    """A requirement that a course could help to meet."""

    words: str
    takes: Takes
    is_sure: bool = True
    """Otherwise an advisor must say whether the course counts."""


@dataclass(frozen=True)
class Goal:
    openings: Sequence[Opening]
    lists: Sequence[Takes]
    """What each requirement takes from anyone, met or not. These tell nothing of a record."""
    subjects: Collection[str] | None = None
    """Those of the courses in `lists`. None is any."""

    def served_by(self, key: str, entries: Shelf) -> Opening | None:
        served = (each for each in self.openings if each.takes(key, entries))
        return max(served, key=lambda each: each.is_sure, default=None)


async def goal_of(call: Call[CatalogClient], given: object, student: Student) -> Goal:
    """`given` is one or more programs, or the rows that are kept of a checklist or of progress."""
    if isinstance(given, pd.DataFrame) and "clause" in given:
        whole = Audit.whole_behind(given)
        if whole is None:
            return await in_thread(_of_a_rule, Checklist.behind(given, student.record))
        if "section" not in given:
            raise InvalidArgumentError(MAKE_IT_AGAIN.say())
        kept = set(zip(given["section"], given["clause"], strict=True))
        audit = await audit_of(call, student, whole.programs, whole.adjustments)
        # The frame's words may be in another language than this call's, so rows go by name.
        wanted = {_name_of(row) for row in whole.rows if (row.section, row.words) in kept}
        return await in_thread(lambda: _of(audit, [r for r in audit.rows if _name_of(r) in wanted]))
    programs = [
        each if isinstance(each, Program) else await program_named(call, each)
        for each in programs_given(given)
    ]
    audit = await audit_of(call, student, programs)
    return await in_thread(lambda: _of(audit, audit.of_programs))


def student_behind(given: object) -> Student | None:
    """Whom a checklist or progress was made for."""
    if not isinstance(given, pd.DataFrame) or "clause" not in given:
        return None
    return (Audit.whole_behind(given) or Checklist.behind(given, None)).student


def _name_of(row: Judged) -> Need | str:
    return row.need or row.name


def _of(audit: Audit, rows: list[Judged]) -> Goal:
    rows = [row for row in rows if row.name != GPA]
    # Any course adds to the degree's units, so those count only if nothing else is asked about.
    rows = [row for row in rows if row not in audit.university] or rows
    own = _spelled(audit, audit.judged_student, audit.adjustments)
    openings = [
        opening
        for row in sorted(rows, key=lambda row: (row.need is None, row.name == BREADTH))
        if not row.is_finished
        for opening in (_openings(row, own[row.need]) if row.need else [_of_the_campus(row)])
    ]
    if not all(row.need for row in rows):
        only = _of_the_campus(rows[0]).takes if len(rows) == 1 else lambda *_: True
        return Goal(openings, [only])
    anyones = _spelled(audit, Student.of(None), Adjustments())
    # Which rows were kept may tell what the record lacks, unless one was picked.
    needs = [rows[0].need] if len(rows) == 1 and rows[0].need else list(anyones)
    lists = [_among({*(c.key for c in anyones[need].courses), *need.courses}) for need in needs]
    return Goal(openings, lists, audit.subjects)


def _spelled(audit: Audit, student: Student, adjustments: Adjustments) -> dict[Need, Spelled]:
    speller = Speller(student, audit.known, adjustments)
    return {each.need: each for program in audit.programs for each in speller.all_of(program)}


def _openings(row: Judged, spelled: Spelled) -> Iterator[Opening]:
    def is_applied(course: Course) -> bool:
        return course in spelled.held and course.key in row.applied

    def still_open(node: Requirement) -> Iterator[Course]:
        """A choice that is made already takes no second course."""
        if holds(node, is_applied, guessing=False):
            return
        if isinstance(node, Course) and node not in spelled.held:
            yield node
        for part in node.parts if isinstance(node, AtLeast) else ():
            yield from still_open(part)

    courses = list(still_open(spelled.tree))
    words = row.words if row.section in row.words else f"{row.section}: {row.words}"
    is_sure = spelled.need.kind != "approval"
    yield Opening(words, _among(each.key for each in courses if not each.doubt), is_sure)
    in_doubt = [each.key for each in courses if each.doubt]
    if not spelled.need.is_decided:
        in_doubt += spelled.need.courses
    yield Opening(words, _among(in_doubt), is_sure=False)


def _of_the_campus(row: Judged) -> Opening:
    served = [e for e in parts() if e.name == row.name or (row.name == BREADTH and e.is_breadth)]
    if marks := frozenset[str]().union(*(part.areas for part in served)):
        return Opening(row.words, lambda key, entries: bool(marks & marks_of(key, entries)))
    return Opening(row.words, lambda key, _: row.name != UPPER_DIVISION or level_of(key) == "upper")


def _of_a_rule(checklist: Checklist) -> Goal:
    """Of a rule for changing major."""
    clauses = [each for each in checklist.rule.parts if isinstance(each, Clause)]
    left = ((each, evaluate(each, checklist.student).remaining) for each in clauses)
    openings = [Opening(clause.words, _named_in(remaining)) for clause, remaining in left]
    return Goal(openings, [_named_in(checklist.whole_rule)])


def _named_in(tree: Requirement) -> Takes:
    found = [leaf for leaf, role in leaves(tree) if role != "recommended"]
    is_named = _among(each.key for each in found if isinstance(each, Course))
    pools = [each for each in found if isinstance(each, Pool)]
    return lambda key, entries: is_named(key, entries) or any(key in pool for pool in pools)


def _among(keys: Iterable[str]) -> Takes:
    listed = frozenset(keys)
    return lambda key, entries: not listed.isdisjoint(entries.forms_of(key))

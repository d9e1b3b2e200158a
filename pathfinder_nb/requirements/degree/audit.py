"""A student's way to a degree: what is asked of them, and how each requirement stands."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pandas as pd

from ...core.codes import subject_of
from ...core.errors import NotFoundError
from ...core.frames import Carried
from ...core.language import Phrase, say
from ...core.privacy import caveat
from ...student.campus import College, campus_rules
from ..checks import Status
from ..evaluator import Student
from ..programs.names import MINOR, titles_meant
from ..programs.needs import Program
from ..programs.rows import Known
from .adjustments import Adjustments
from .credits import Credit, credits_of
from .general_education import judge_general_education
from .judged import Judged
from .program_rows import judge_program
from .university import judge_university, warnings_on

_ATTRS_KEY = "pathfinder_nb.audit"

A_DRAFT = caveat(
    "This is a draft from the published catalog, and never the registrar's audit. You may be held "
    "to an earlier edition.",
    "这是根据公开课程目录作出的草案，不是教务处的毕业审核。你适用的也可能是较早版本的课程目录。",
)
_NOT_COVERED = caveat(
    "It leaves out your college's own rules, such as a foreign language, and the university's on "
    "residence, Entry Level Writing, and American History and Institutions.",
    "其中不含各学院自己的规定（如外语要求），也不含学校关于在校修读、入门写作以及美国历史与制度的规定。",
)
_OVERLAP = caveat(
    "A course is counted in each program that lists it. Colleges limit such overlap, so ask.",
    "同一门课在列有它的每个专业中都被计入。各学院对这种重叠有限制，请向学院确认。",
)
_COUNTS: dict[Status, Phrase] = {
    "conditional": Phrase("{count} in progress", "{count} 项在修"),
    "unmet": Phrase("{count} to do", "{count} 项未完成"),
    "unknown": Phrase("{count} to ask an advisor about", "{count} 项须咨询顾问"),
}
_UNREAD = Phrase(
    "Some lines of your record were not understood, and count for nothing.",
    "你的记录中有些行未能识别，没有计入。",
)


@dataclass(frozen=True, eq=False)
class Audit:
    student: Student
    programs: tuple[Program, ...]
    known: Known
    is_whole: bool = True
    """It covers the university's requirements and general education too."""
    adjustments: Adjustments = field(default_factory=Adjustments)

    def adjustments_from(
        self, substitutions: object, waivers: object, advisor: object
    ) -> Adjustments:
        return Adjustments.of(substitutions, waivers, advisor, self.rows, self.general_education)

    @functools.cached_property
    def judged_student(self) -> Student:
        """With what the catalog says of their courses."""
        record = self.student.record
        listed = record.with_listings(self.known.listings(each.course for each in record.attempts))
        return replace(self.student, record=listed)

    @functools.cached_property
    def credits(self) -> list[Credit]:
        return credits_of(self.judged_student.record, self.known)

    @property
    def subjects(self) -> set[str]:
        """Those of the courses that may count for its programs."""
        allowed = set(map(subject_of, self.adjustments.courses))
        return allowed.union(*(each.subjects for each in self.programs))

    @property
    def majors(self) -> list[str]:
        return [each.title.name for each in self.programs if each.title.degree != MINOR]

    def has_the_major(self, typed: str) -> bool:
        with suppress(NotFoundError):
            return bool(titles_meant(typed, None, [each.title for each in self.programs]))
        return False

    @property
    def colleges(self) -> list[College]:
        return [campus_rules().college_of(each) for each in self.majors]

    @functools.cached_property
    def university(self) -> list[Judged]:
        record, gpa = self.judged_student.record, self.student.stated_gpa
        rows = judge_university(record, self.credits, self.colleges, gpa) if self.is_whole else ()
        return list(map(self._allowed, rows))

    @functools.cached_property
    def general_education(self) -> list[Judged]:
        rows = judge_general_education(self.credits, self.known) if self.is_whole else ()
        return list(map(self._allowed, rows))

    @functools.cached_property
    def of_programs(self) -> list[Judged]:
        student, known = self.judged_student, self.known
        return [
            r for e in self.programs for r in judge_program(e, student, known, self.adjustments)
        ]

    @property
    def units_left_in_programs(self) -> float:
        return sum(row.adds for row in self.of_programs)

    @property
    def rows(self) -> list[Judged]:
        return [*self.university, *self.general_education, *self.of_programs]

    @property
    def warnings(self) -> list[str]:
        """Those that are about this student."""
        limits = warnings_on(self.credits, self.colleges) if self.is_whole else ()
        return [*[_UNREAD.say()] * (not self.student.record.complete), *limits]

    def caveats(self) -> Iterator[str]:
        yield A_DRAFT.say()
        if self.is_whole:
            yield _NOT_COVERED.say()
        if len(self.programs) > 1:
            yield _OVERLAP.say()

    def carried_by(self, frame: pd.DataFrame) -> pd.DataFrame:
        return Carried[Audit].put(frame, _ATTRS_KEY, self)

    @staticmethod
    def whole_behind(frame: pd.DataFrame) -> Audit | None:
        """As it was made, whichever rows the frame still has."""
        return Carried[Audit].get(frame, _ATTRS_KEY)

    @staticmethod
    def behind(frame: pd.DataFrame) -> Audit | None:
        """Of the rows that the frame has. One that is finished keeps its courses all the same."""
        whole = Audit.whole_behind(frame)
        if whole is None or len(frame) == len(whole.rows):
            return whole
        words = set(frame["clause"])
        kept = {row.need for row in whole.of_programs if row.words in words or row.is_finished}
        programs = (replace(e, rows=tuple(n for n in e.rows if n in kept)) for e in whole.programs)
        is_whole = any(row.words in words for row in (*whole.university, *whole.general_education))
        return replace(whole, programs=tuple(programs), is_whole=is_whole)

    def _allowed(self, row: Judged) -> Judged:
        """The courses that an advisor allows for one of the campus's rows meet it once passed."""
        courses = self.adjustments.wholes.get(row.name)
        student = self.judged_student
        if courses and all(map(student.has_passed, courses)):
            current = {each.attempt.course for each in self.credits if each.is_in_progress}
            is_done = current.isdisjoint(map(student.own_key, courses))
            status: Status = "met" if is_done else "conditional"
            row = replace(row, status=status, reasons=(), applied=courses, left=0)
        return self.adjustments.shown_in(row)


def summary_of(statuses: Iterable[Status]) -> str:
    count = Counter(statuses)
    total, met = count.total(), count["met"]
    parts = [say(f"{met} of {total} requirements met", f"{total} 项要求中已满足 {met} 项")]
    parts += [words.say(count=count[each]) for each, words in _COUNTS.items() if count[each]]
    return say(", ", "，").join(parts) + say(".", "。")

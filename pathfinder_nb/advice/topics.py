"""The topics of `data/examples.toml` that a brief can answer, and what a question is about."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from .request import Focus, QuestionKind

FROM = ("from", "从")

Need = Literal["course", "professor", "major", "program"]


@dataclass(frozen=True)
class Topic:
    kind: QuestionKind
    needs: tuple[Need, ...]
    """Any one of these must be named."""
    focus: Focus | None = None


_OF_A_COURSE: tuple[Need, ...] = ("course",)
OF_A_PROFESSOR: tuple[Need, ...] = ("professor",)

TOPICS = {
    "overview": Topic("course", _OF_A_COURSE),
    "professors": Topic("professors", _OF_A_COURSE, "professors"),
    "prerequisites": Topic("prerequisites", _OF_A_COURSE, "prerequisites"),
    "grades": Topic("grades", ("course", "professor"), "grades"),
    "difficulty": Topic("course", _OF_A_COURSE, "difficulty"),
    "offerings": Topic("offerings", _OF_A_COURSE, "offerings"),
    "teachers": Topic("professors", _OF_A_COURSE, "teachers"),
    "failing": Topic("grades", _OF_A_COURSE, "failing"),
    "easiest": Topic("professors", _OF_A_COURSE, "easiest"),
    "graders": Topic("grades", _OF_A_COURSE, "graders"),
    "grade_trends": Topic("grades", _OF_A_COURSE, "grade_trends"),
    "subject_trends": Topic("grades", (), "grade_trends"),
    "restrictions": Topic("prerequisites", _OF_A_COURSE, "restrictions"),
    "credit": Topic("prerequisites", _OF_A_COURSE, "credit"),
    "counts": Topic("degree", _OF_A_COURSE, "counts"),
    "units": Topic("course", _OF_A_COURSE, "units"),
    "general_education": Topic("course", _OF_A_COURSE, "general_education"),
    "description": Topic("course", _OF_A_COURSE, "description"),
    "unlocks": Topic("plan", _OF_A_COURSE, "unlocks"),
    "professor": Topic("professor", OF_A_PROFESSOR),
    "trend": Topic("professor", OF_A_PROFESSOR, "trend"),
    "teaching": Topic("professor", OF_A_PROFESSOR, "teaching"),
    "major": Topic("major", ("major",)),
    "plan": Topic("plan", ("course", "major")),
    "switching": Topic("degree", ("program",), "switching"),
    "requirements": Topic("degree", ("program",), "requirements"),
    "progress": Topic("degree", (), "progress"),
    "graduation": Topic("degree", (), "graduation"),
    "near_minors": Topic("degree", (), "near_minors"),
    "programs": Topic("degree", (), "programs"),
    "my_programs": Topic("degree", (), "my_programs"),
    "gpa": Topic("record", (), "gpa"),
    "standing": Topic("record", (), "standing"),
    "next": Topic("plan", (), "next"),
    "search": Topic("search", ()),
    "forum": Topic("forum", ()),
}
"""Where nothing else decides, the earlier are offered first."""
TRENDS = ("grade_trends", "subject_trends")
"""One question, of courses or of a subject."""


@dataclass(frozen=True)
class About:
    """What a question names, or refers back to."""

    courses: tuple[str, ...] = ()
    professors: dict[int, str] = field(default_factory=dict)
    """By id. Those whom only the grade files know are numbered below zero."""
    majors: tuple[str, ...] = ()
    """Those that have a change-of-major rule, by CourseScope's title."""
    programs: tuple[str, ...] = ()
    """Any major or minor, with its degree and track where those are said."""

    def has(self, need: Need) -> bool:
        of_a_course = {"course": self.courses, "professor": self.professors}
        return bool((of_a_course | {"major": self.majors, "program": self.programs})[need])

    def suits(self, topic: str) -> bool:
        needs = TOPICS[topic].needs if topic in TOPICS else ()
        return not needs or any(map(self.has, needs))

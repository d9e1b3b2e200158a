"""`pf.planning`: from a record to a plan. See docs/planning.md for what a plan assumes."""

from __future__ import annotations

from collections.abc import Iterable

import pandas as pd

from ..core.frames import warn_of_notes
from ..core.loop import run
from ..requirements.checklists import checklist
from ..requirements.evaluator import Student
from ..sources.catalog.service import Catalog
from ..sources.coursescope.service import CourseScope
from ..sources.grades.service import Grades
from ..student.record import Given
from . import next_steps
from .drafting import NoPlanError
from .planner import Plan, catalog_client, planner, warn_of_limits
from .request import PlanRequest, course_named
from .rosters import roster

__all__ = ["NoPlanError", "Plan", "checklist", "next_courses", "plan", "roster", "unlocks"]


def plan(
    targets: str | Iterable[str] | pd.DataFrame,
    record: Given,
    catalog: Catalog | CourseScope,
    grades: Grades | None = None,
    start: str | int | None = None,
    max_units: float = 16,
    *,
    pin: object = None,
    ban: object = None,
    move: object = None,
    summer: object = None,
    fail: object = None,
    cautious: bool = False,
    reviews: CourseScope | None = None,
) -> Plan:
    """The fewest terms, and then the fewest units, that reach the targets. A row a course.

    Args:
        targets: Courses, or a major's `checklist`.
        record: A `Record`, a mapping such as `{"MAT 21A": "B+"}`, or None.
        catalog: A `Catalog`, or a `CourseScope`, which is asked only for the chain.
        grades: With these, a course goes only in the seasons in which it has run.
        start: The first term; by default the next that has not begun.
        max_units: The most in one term.
        pin: Courses to keep in the plan, or to keep in a term: `{"ECS 20": "Winter 2027"}`.
        ban: Courses to do without.
        move: Courses with their new terms.
        summer: The years whose summer may be used, or True for all.
        fail: Courses, of the record or of the plan, to suppose failed.
        cautious: Take the courses, wherever the shortest plan would count instead on a condition
            that we cannot judge, such as a placement exam.
        reviews: Where to find each course's best-rated recent professor.

    Raises:
        NoPlanError: It names the conditions that block every plan.
    """
    request = PlanRequest.of(
        targets,
        record,
        start,
        max_units,
        pin=pin,
        ban=ban,
        move=move,
        summer=summer,
        fail=fail,
        cautious=cautious,
    )
    made = planner(catalog, grades, reviews).plan(request)
    warn_of_limits(made)
    return made


def next_courses(
    record: Given, catalog: Catalog | CourseScope, subject: str | Iterable[str] | None = None
) -> pd.DataFrame:
    """The courses that a record opens, those that build on it first. A row a course.

    A course with a condition that we cannot judge is there too, with the status `unknown`.
    """
    student, client = Student.of(record), catalog_client(catalog)
    return warn_of_notes(
        run(next_steps.next_courses(student, client, next_steps.subjects_named(subject)))
    )


def unlocks(course: str, catalog: Catalog | CourseScope, record: Given = None) -> pd.DataFrame:
    """The courses whose prerequisites ask for this one. `status` says if it would be enough."""
    key, client = course_named(course), catalog_client(catalog)
    return warn_of_notes(run(next_steps.unlocks(key, client, Student.of(record))))


def __dir__() -> list[str]:
    return __all__

"""`pf.planning`: from a record to a plan. See docs/planning.md for what a plan assumes.

`Enrolment` gives the objections to one course in one term, and what remains of its needs.
`reviewing.py` applies it to each course of a plan. For the solver, `setting.py` applies it to each
course that might be used, and `concerns.py` turns the objections, clashes and rival series into
costs. `filling.py` makes a first schedule, which `solver.py` improves. Where there is none,
`blockers.py` names a cause only after checking it. `drafting.py` reviews the solver's schedule, and
refuses one that has a fault. Every finding's words are in `findings.py`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import pandas as pd

from ..core.errors import InvalidArgumentError, warn_of
from ..core.frames import info, warn_of_notes
from ..core.language import say
from ..core.queries import Call, run_with_progress
from ..core.services import DEMO_AND_REAL, is_demo
from ..requirements.checklists import checklist, student_with
from ..requirements.evaluator import Student
from ..sources.catalog.service import Catalog
from ..sources.coursescope.service import CourseScope
from ..sources.grades.service import Grades
from ..student.record import Given
from . import next_steps, searches, switching
from .blockers import NoPlanError
from .caseload.rosters import roster
from .degrees import Allowed, Progress, degree_catalog, make_progress, programs_given
from .goals import student_behind
from .planner import Plan, catalog_client, planner, warn_of_limits
from .request import PlanRequest, course_named, major_named
from .reviews import Review, ToReview
from .wanted import MINE, Wanted, row_limit

__all__ = [
    "NoPlanError",
    "Plan",
    "Progress",
    "checklist",
    "compare",
    "find_courses",
    "near_minors",
    "next_courses",
    "plan",
    "progress",
    "review",
    "roster",
    "unlocks",
]


def progress(
    record: Given,
    catalog: Catalog,
    programs: str | pd.DataFrame | Iterable[str | pd.DataFrame] | None = None,
    *,
    substitutions: Mapping[str, str | Iterable[str]] | Iterable[str] | None = None,
    waivers: str | Iterable[str] | None = None,
    advisor: str | None = None,
    gpa: float | None = None,
) -> Progress:
    """What a record has met of a degree, and what is left. A row a requirement.

    It is a draft from the published catalog, and never the registrar's audit.

    Args:
        record: A `Record`, a mapping such as `{"MAT 21A": "B+"}`, or None.
        catalog: A `Catalog`.
        programs: Majors and minors, by name or from `Catalog.program`. A track follows a colon.
        substitutions: What an advisor lets count: `{"ECS 20": "MAT 108"}`.
        waivers: The courses, requirements or sections that an advisor has waived, or "IGETC".
        advisor: Whose they are.
        gpa: The overall UC GPA, if the record does not hold every grade.
    """
    call = Call(degree_catalog(catalog))
    allowed = Allowed(substitutions, waivers, advisor)
    work = make_progress(call, student_with(record, gpa), programs_given(programs), allowed)
    return Progress.of(run_with_progress(work, call))


def plan(
    targets: str | Iterable[str] | pd.DataFrame,
    record: Given,
    catalog: Catalog | CourseScope,
    grades: Grades | None = None,
    start: str | int | None = None,
    max_units: float = 16,
    *,
    major: str | None = None,
    pin: object = None,
    ban: object = None,
    move: object = None,
    summer: object = None,
    fail: object = None,
    meet: object = None,
    cautious: bool = True,
    reviews: CourseScope | None = None,
) -> Plan:
    """A sound way to the targets, in the fewest terms and then the fewest units. A row a course.

    Args:
        targets: Courses, a `checklist`, or `progress`, which gives a plan to the degree.
        record: A `Record`, a mapping such as `{"MAT 21A": "B+"}`, or None.
        catalog: A `Catalog`, or a `CourseScope`, which is asked only for the chain.
        grades: With these, a course goes only in the seasons in which it has run. By default
            they are those of the `grades` setting.
        start: The first term; by default the next that has not begun.
        max_units: The most in one term.
        major: The student's present major, by name, for the courses that are held for majors.
        pin: Courses to keep in the plan, or to keep in a term: `{"ECS 20": "Winter 2027"}`.
        ban: Courses to do without.
        move: Courses with their new terms.
        summer: The years whose summer may be used, or True for all.
        fail: Courses, of the record or of the plan, to suppose failed.
        meet: Courses whose way round, such as a placement exam, the student has.
        cautious: False lets the plan count on any such way round, to be shorter.
        reviews: Where to find each course's best-rated recent professor.

    Raises:
        NoPlanError: It names the conditions that block every plan.
    """
    request = PlanRequest.of(
        targets,
        record,
        start,
        max_units,
        major=major,
        pin=pin,
        ban=ban,
        move=move,
        summer=summer,
        fail=fail,
        meet=meet,
        cautious=cautious,
    )
    made = planner(catalog, grades, reviews).plan(request)
    warn_of_limits(made)
    return made


def compare(
    record: Given,
    catalog: Catalog,
    programs: str | pd.DataFrame | Iterable[str | pd.DataFrame],
    grades: Grades | None = None,
    rules: CourseScope | None = None,
    *,
    major: str | Iterable[str] | None = None,
    start: str | int | None = None,
    max_units: float = 16,
) -> pd.DataFrame:
    """What if I switch? A row a program: the units that count, those left, and the last term.

    Args:
        record: A `Record`, a mapping such as `{"MAT 21A": "B+"}`, or None.
        catalog: A `Catalog`.
        programs: As for `progress`. With no degree each is shown, and with no track the nearest.
        grades: With these, a course goes only in the seasons in which it has run.
        rules: Where to find each major's change-of-major rule.
        major: The student's own programs. They come first, and CourseScope is not told of them.
        start: The first term; by default the next that has not begun.
        max_units: The most in one term.
    """
    call, sources = Call(degree_catalog(catalog)), planner(catalog, grades, rules).sources
    request = PlanRequest.for_no_goal(Student.of(record), start, max_units)
    if rules is not None and is_demo(rules) != is_demo(catalog):
        raise InvalidArgumentError(DEMO_AND_REAL.say())
    work = switching.compare(
        call, programs_given(programs), request, sources, programs_given(major)
    )
    return _with_its_gaps_told(run_with_progress(work, call))


def near_minors(record: Given, catalog: Catalog) -> pd.DataFrame:
    """The minors that a record is within three courses of, the nearest first."""
    call = Call(degree_catalog(catalog))
    return _with_its_gaps_told(
        run_with_progress(switching.near_minors(call, Student.of(record)), call)
    )


def review(
    plan: object,
    record: Given,
    catalog: Catalog | CourseScope,
    grades: Grades | None = None,
    major: str | None = None,
) -> Review:
    """What is wrong with a plan. A row a finding, with the rule's own words and a fix.

    Args:
        plan: Text, a mapping of terms to courses, a table, a file, or one of our plans.
        record: A `Record`, a mapping such as `{"MAT 21A": "B+"}`, or None.
        catalog: A `Catalog`, or a `CourseScope`.
        grades: With these, a course is checked against the seasons in which it has run.
        major: The student's present major, by name.
    """
    return Review.of(ToReview.of(plan, record, major), planner(catalog, grades, None).sources)


def next_courses(
    record: Given,
    catalog: Catalog | CourseScope,
    subject: str | Iterable[str] | None = None,
    *,
    goal: str | Iterable[str] | pd.DataFrame | None = None,
    major: str | None = None,
) -> pd.DataFrame:
    """The courses that a record opens, and that would earn credit. A row a course.

    Those that serve the `goal` come first, and then those that go on with a series. A course with
    a condition that we cannot judge is there too, with the status `unknown`.
    """
    student, call = Student.of(record), Call(catalog_client(catalog))
    on_the_way = (
        [] if goal is None else list(plan(goal, record, catalog, major=major)["course"].dropna())
    )
    subjects, own_major = next_steps.subjects_named(subject), major_named(major)
    work = next_steps.next_courses(student, call, subjects, major=own_major, goal=on_the_way)
    return warn_of_notes(run_with_progress(work, call))


def find_courses(
    catalog: Catalog,
    text: str | None = None,
    *,
    subject: str | Iterable[str] | None = None,
    ge: str | Iterable[str] | None = None,
    level: str | None = None,
    units: float | None = None,
    season: str | None = None,
    no_prerequisites: bool = False,
    open_to_me: bool = False,
    counts_for: str | pd.DataFrame | Iterable[str | pd.DataFrame] | None = None,
    without: str | Iterable[str] | None = None,
    min_gpa: float | None = None,
    min_rating: float | None = None,
    sort: str | None = None,
    record: Given = None,
    major: str | None = None,
    grades: Grades | None = None,
    reviews: CourseScope | None = None,
    limit: int | None = 20,
) -> pd.DataFrame:
    """The courses that meet every condition, the best first. A row a course.

    Args:
        catalog: A `Catalog`.
        text: Words of the title or the description.
        subject: Any of these.
        ge: All of these general education areas, by code or name; or "any".
        level: lower, upper or graduate. By default, the first two.
        units: Courses that can be taken for this many.
        season: Courses that have run in it, by the grade files.
        no_prerequisites: Only courses for which the catalog lists none.
        open_to_me: Only those that `record` lets the student take next term, for credit.
        counts_for: Only those that serve an open requirement of these programs, or of the rows of
            a `checklist` or of `progress`. "mine" is `major`.
        without: Courses or subjects to leave out.
        min_gpa: The lowest official GPA.
        min_rating: The lowest rating, out of 5.
        sort: gpa, rating or difficulty. By default the closest to `text`, or else the most taken.
        record: A `Record` or a mapping. By default, the one that `counts_for` was made for.
        major: The student's present major, by name, for the courses that are held for majors.
        grades: For the official GPA and the seasons.
        reviews: For ratings. Each course is a request, so only so many are read.
        limit: The most rows; None is all. `pf.info(result).total` has how many match.
    """
    is_a_name = isinstance(counts_for, str)
    wanted = Wanted.of(
        text=text,
        subject=subject,
        ge=ge,
        level=level,
        units=units,
        season=season,
        no_prerequisites=no_prerequisites,
        open_to_me=open_to_me,
        counts_for=counts_for if is_a_name else None,
        without=without,
        min_gpa=min_gpa,
        min_rating=min_rating,
        sort=sort,
    )
    goal, major = None if is_a_name else counts_for, major_named(major)
    if wanted.counts_for == MINE and (goal := major) is None:
        raise InvalidArgumentError(
            say('counts_for="mine" needs your major.', 'counts_for="mine" 需要给出你的专业。')
        )
    student = (record is None and student_behind(goal)) or Student.of(record)
    call, sources = Call(degree_catalog(catalog)), planner(catalog, grades, reviews).sources
    work = searches.find_courses(
        call, wanted, sources, student, major=major, counts_for=goal, limit=row_limit(limit)
    )
    return warn_of_notes(run_with_progress(work, call))


def unlocks(course: str, catalog: Catalog | CourseScope, record: Given = None) -> pd.DataFrame:
    """The courses whose prerequisites ask for this one. `status` says if it would be enough."""
    key, call = course_named(course), Call(catalog_client(catalog))
    return warn_of_notes(run_with_progress(next_steps.unlocks(key, call, Student.of(record)), call))


def _with_its_gaps_told(frame: pd.DataFrame) -> pd.DataFrame:
    """Only what could not be read is a warning. `pf.info` has every note."""
    about = info(frame)
    warn_of([*about.failures, *filter(None, [about.stop_reason])])
    return frame


def __dir__() -> list[str]:
    return __all__

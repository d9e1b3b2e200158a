"""The `%pathfinder` commands for a plan and a roster."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from ..core.errors import AmbiguousNameError, PathfinderWarning, ServiceError
from ..core.language import say
from ..core.messages import listed
from ..core.services import default_service
from ..sources.coursescope.service import CourseScope
from .binder import Context, Flag, Word, names_in, phrase, show_note

if TYPE_CHECKING:
    from ..sources.catalog.service import Catalog

T = TypeVar("T")


# The `%pathfinder` commands that plan. Their record is the consultation's, unless one is given.


def _plan(
    context: Context,
    *targets: Word,
    major: Flag = None,
    degree: Flag = None,
    record: Flag = None,
    done: Flag = None,
    my_major: Flag = None,
    start: Flag = None,
    max_units: Flag = None,
    pin: Flag = None,
    ban: Flag = None,
    move: Flag = None,
    summer: Flag = None,
    fail: Flag = None,
    meet: Flag = None,
    cautious: bool = False,
    no_cautious: bool = False,
    export: Flag = None,
) -> pd.DataFrame:
    """plan COURSES | --major M [--degree D] [--start TERM] [--max-units N]
    A sound way to the courses, or a major's, in the fewest terms. Give a record with
    --done COURSE=GRADE or --record $r, and your present major with --my-major M. Try --pin C=TERM,
    --move C=TERM, --ban C, --summer YEAR|all, --fail C, --meet C or --no-cautious. --export FILE
    writes .html or .xlsx."""
    from ..planning import plan
    from ..requirements.checklists import checklist
    from ..sources.grades.service import Grades

    session, student = context.session, _record_given(context, record or done)
    goal: Any = names_in(targets) if targets else ()
    if major:
        goal = checklist(one_rule(context, phrase(major), phrase(degree or [])), student)
    changes = {"pin": pin, "ban": ban, "move": move, "summer": summer, "fail": fail, "meet": meet}
    given: dict[str, Any] = {name: names_in(words) for name, words in changes.items() if words}
    texts = {"start": start, "max_units": max_units, "major": my_major}
    given |= {name: phrase(words) for name, words in texts.items() if words}
    given |= {"cautious": cautious or not no_cautious, "reviews": session.service(CourseScope)}
    grades = default_service(Grades, demo=session.demo)
    # The board shows every note itself.
    with warnings.catch_warnings(action="ignore", category=PathfinderWarning):
        made = _from_a_catalog(
            context, lambda catalog: plan(goal, student, catalog, grades, **given)
        )
    if export:
        made.export(phrase(export))
    return made


def _review(
    context: Context, *plan: Word, record: Flag = None, done: Flag = None, my_major: Flag = None
) -> pd.DataFrame:
    """review TERM: COURSES ... | FILE | $VARIABLE [--my-major M] [--done C=GRADE]
    What is wrong with a plan of your own, with the rule and a fix for each fault."""
    from ..planning import review
    from ..sources.grades.service import Grades

    written: Any = plan[0].value if len(plan) == 1 else phrase(plan)
    if len(plan) == 1 and plan[0].kind == "plain" and plan[0].text in context.variables:
        written = context.value_of(plan[0])
    student, major = _record_given(context, record or done), phrase(my_major or [])
    grades = default_service(Grades, demo=context.session.demo)
    return _from_a_catalog(
        context, lambda catalog: review(written, student, catalog, grades, major)
    )


def _next(
    context: Context,
    *subject: Word,
    record: Flag = None,
    done: Flag = None,
    goal: Flag = None,
    my_major: Flag = None,
) -> pd.DataFrame:
    """next [SUBJECTS] [--goal COURSES] [--my-major M] [--done C=GRADE]
    The courses that your record opens: first those for your goal, and your series."""
    from ..planning import next_courses

    given: dict[str, Any] = {"major": phrase(my_major or [])}
    given |= {
        name: names_in(words) for name, words in {"subject": subject, "goal": goal}.items() if words
    }
    student = _record_given(context, record or done)
    return _from_a_catalog(context, lambda catalog: next_courses(student, catalog, **given))


def _unlocks(
    context: Context,
    first: Word,
    *rest: Word,
    record: Flag = None,
    done: Flag = None,
) -> pd.DataFrame:
    """unlocks COURSE [--done C=GRADE]
    The courses that ask for this one, and whether with your record it would be enough."""
    from ..planning import unlocks

    course, student = phrase([first, *rest]), _record_given(context, record or done)
    return _from_a_catalog(context, lambda catalog: unlocks(course, catalog, student))


def _record_given(context: Context, words: Flag) -> Any:
    if not words:
        session = context.session
        return session.engine().record if session.name_in_use else None
    if len(words) == 1 and words[0].kind == "plain" and words[0].text in context.variables:
        return context.value_of(words[0])
    return names_in(words)


def _from_a_catalog(context: Context, work: Callable[[Catalog | CourseScope], T]) -> T:
    from ..planning.courses import COURSESCOPE_INSTEAD
    from ..sources.catalog.service import Catalog
    from ..sources.catalog.site import is_down

    try:
        return work(context.session.service(Catalog))
    except ServiceError as error:
        if not is_down(error):
            raise
        show_note(COURSESCOPE_INSTEAD.say(error=error), "personal")
    return work(context.session.service(CourseScope))


def one_rule(context: Context, major: str, degree: Any) -> pd.DataFrame:
    """A major's degrees often share one rule. If they do not, the student must pick."""
    rules = context.session.service(CourseScope).major_requirements(major, degree=degree or None)
    if rules["requirements_text"].nunique(dropna=False) > 1:
        names = [f"--degree {each}" for each in rules["degree"]]
        raise AmbiguousNameError(
            say(
                f"{major} has different rules for its degrees. Name one: {listed(names)}.",
                f"{major} 的不同学位有不同的规定。请指定一个：{listed(names)}。",
            ),
            candidates=names,
        )
    return rules.iloc[:1]


PLAN_COMMANDS = (_plan, _review, _next, _unlocks)


# `%pathfinder roster`.


def _roster(
    context: Context,
    *file: Word,
    course: Flag = None,
    major: Flag = None,
    degree: Flag = None,
    start: Flag = None,
    max_units: Flag = None,
    pages: Flag = None,
) -> pd.DataFrame:
    """roster FILE --course COURSES | --major M [--degree D] [--pages FOLDER]
    A row for each advisee in a spreadsheet or a frame: what is left, what is at risk, and the
    earliest finish. --pages writes a page for each. It takes --start TERM and --max-units N."""
    from ..planning.rosters import roster
    from ..sources.grades.service import Grades

    students: Any = file[0].value if len(file) == 1 else phrase(file)
    if len(file) == 1 and file[0].kind == "plain" and file[0].text in context.variables:
        students = context.value_of(file[0])
    flags = {"start": start, "max_units": max_units, "pages": pages}
    given: dict[str, Any] = {name: phrase(words) for name, words in flags.items() if words}
    if course:
        given["targets"] = names_in(course)
    if major:
        given["major"] = one_rule(context, phrase(major), phrase(degree or []))
    grades = default_service(Grades, demo=context.session.demo)
    return _from_a_catalog(
        context, lambda catalog: roster(students, catalog, grades=grades, **given)
    )


ROSTER_COMMANDS = (_roster,)

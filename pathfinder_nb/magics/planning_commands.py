"""The `%pathfinder` commands for a plan and a roster."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..core.errors import AmbiguousNameError, PathfinderWarning
from ..core.language import say
from ..core.messages import listed
from ..core.services import default_service
from ..sources.coursescope.service import CourseScope
from .binder import Context, Flag, Word, names_in, phrase

if TYPE_CHECKING:
    from ..sources.catalog.service import Catalog


# The `%pathfinder` commands that plan. Their record is the consultation's, unless one is given.


def _plan(
    context: Context,
    *targets: Word,
    major: Flag = None,
    degree: Flag = None,
    record: Flag = None,
    done: Flag = None,
    start: Flag = None,
    max_units: Flag = None,
    pin: Flag = None,
    ban: Flag = None,
    move: Flag = None,
    summer: Flag = None,
    fail: Flag = None,
    cautious: bool = False,
    export: Flag = None,
) -> pd.DataFrame:
    """plan COURSES | --major M [--degree D] [--start TERM] [--max-units N]
    The fewest terms that reach the courses, or a major's, from your record. Give a record with
    --done COURSE=GRADE or --record $r. Try --pin C=TERM, --move C=TERM, --ban C, --summer YEAR|all,
    --fail C or --cautious. --export FILE writes .html or .xlsx."""
    from ..planning import plan
    from ..requirements.checklists import checklist
    from ..sources.grades.service import Grades

    session, student = context.session, _record_given(context, record or done)
    goal: Any = names_in(targets) if targets else ()
    if major:
        goal = checklist(one_rule(context, phrase(major), phrase(degree or [])), student)
    changes = {"pin": pin, "ban": ban, "move": move, "summer": summer, "fail": fail}
    given: dict[str, Any] = {name: names_in(words) for name, words in changes.items() if words}
    given |= {
        k: phrase(words) for k, words in {"start": start, "max_units": max_units}.items() if words
    }
    catalog, grades = catalog_in_use(context), default_service(Grades, demo=session.demo)
    # The board shows every note itself.
    with warnings.catch_warnings(action="ignore", category=PathfinderWarning):
        reviews = session.service(CourseScope)
        made = plan(goal, student, catalog, grades, cautious=cautious, reviews=reviews, **given)
    if export:
        made.export(phrase(export))
    return made


def _next(context: Context, *subject: Word, record: Flag = None, done: Flag = None) -> pd.DataFrame:
    """next [SUBJECTS] [--done C=GRADE]
    The courses that your record opens, those that build on it first."""
    from ..planning import next_courses

    subjects: Any = names_in(subject) if subject else None
    return next_courses(_record_given(context, record or done), catalog_in_use(context), subjects)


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

    return unlocks(
        phrase([first, *rest]), catalog_in_use(context), _record_given(context, record or done)
    )


def _record_given(context: Context, words: Flag) -> Any:
    if not words:
        session = context.session
        return session.engine().record if session.name_in_use else None
    if len(words) == 1 and words[0].kind == "plain" and words[0].text in context.variables:
        return context.value_of(words[0])
    return names_in(words)


def catalog_in_use(context: Context) -> Catalog | CourseScope:
    from ..sources.catalog.service import Catalog

    session = context.session
    return default_service(Catalog, demo=session.demo) or session.service(CourseScope)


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


PLAN_COMMANDS = (_plan, _next, _unlocks)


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
    return roster(students, catalog_in_use(context), grades=grades, **given)


ROSTER_COMMANDS = (_roster,)

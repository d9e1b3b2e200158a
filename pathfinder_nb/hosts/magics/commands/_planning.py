"""The `%pathfinder` commands that plan. Their record is the consultation's, unless one is given."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Annotated, Any

import pandas as pd

from ....api._coursescope import CourseScope
from ....core._errors import AmbiguousNameError, PathfinderWarning
from ....core._privacy import Personal
from ....core.queries._service import default_service
from ....core.text._language import say
from ....core.text._messages import listed
from ..parsing._binding import names_in
from ..parsing._command import Context
from ..parsing._words import Word, phrase

if TYPE_CHECKING:
    from ....sources.catalog._service import Catalog

_Flag = list[Word] | None
_OwnFlag = Annotated[_Flag, Personal]


def _plan(
    context: Context,
    *targets: Word,
    major: _Flag = None,
    degree: _Flag = None,
    record: _OwnFlag = None,
    done: _OwnFlag = None,
    start: _Flag = None,
    max_units: _Flag = None,
    pin: _Flag = None,
    ban: _Flag = None,
    move: _Flag = None,
    summer: _Flag = None,
    fail: _OwnFlag = None,
    cautious: bool = False,
    export: _Flag = None,
) -> pd.DataFrame:
    """plan COURSES | --major M [--degree D] [--start TERM] [--max-units N]
    The fewest terms that reach the courses, or a major's, from your record. Give a record with
    --done COURSE=GRADE or --record $r. Try --pin C=TERM, --move C=TERM, --ban C, --summer YEAR|all,
    --fail C or --cautious. --export FILE writes .html or .xlsx."""
    from ....api._planning import checklist, plan
    from ....sources.grades._service import Grades

    session, student = context.session, _record(context, record or done)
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


def _next(
    context: Context, *subject: Word, record: _OwnFlag = None, done: _OwnFlag = None
) -> pd.DataFrame:
    """next [SUBJECTS] [--done C=GRADE]
    The courses that your record opens, those that build on it first."""
    from ....api._planning import next_courses

    subjects: Any = names_in(subject) if subject else None
    return next_courses(_record(context, record or done), catalog_in_use(context), subjects)


def _unlocks(
    context: Context, first: Word, *rest: Word, record: _OwnFlag = None, done: _OwnFlag = None
) -> pd.DataFrame:
    """unlocks COURSE [--done C=GRADE]
    The courses that ask for this one, and whether with your record it would be enough."""
    from ....api._planning import unlocks

    return unlocks(
        phrase([first, *rest]), catalog_in_use(context), _record(context, record or done)
    )


def _record(context: Context, words: _Flag) -> Any:
    if not words:
        session = context.session
        return session.engine().record if session.name_in_use else None
    if len(words) == 1 and words[0].kind == "plain" and words[0].text in context.variables:
        return context.value_of(words[0])
    return names_in(words)


def catalog_in_use(context: Context) -> Catalog | CourseScope:
    from ....sources.catalog._service import Catalog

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


COMMANDS = (_plan, _next, _unlocks)

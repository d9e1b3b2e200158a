"""The `%pathfinder` commands for a plan and a roster."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import pandas as pd

from ..core.errors import AmbiguousNameError, InvalidArgumentError, PathfinderWarning, ServiceError
from ..core.language import Phrase, say
from ..core.messages import listed
from ..core.services import default_service
from ..sources.catalog.service import Catalog
from ..sources.coursescope.service import CourseScope
from ..sources.grades.service import Grades
from .binder import Context, Flag, Word, names_in, phrase, show_note
from .degree_commands import programs_chosen, programs_in

T = TypeVar("T")

_ONE_GOAL = Phrase(
    "Give one goal: courses or your progress, --program for a degree, or --major for the rule for "
    "changing into it. --track goes with --program.",
    "请只给出一个目标：课程或学业进度、--program（学位），或 --major（转入该专业的规定）。"
    "--track 须与 --program 连用。",
)
_NOT_A_NAME = Phrase(
    "Give the major's name, and not a table: this is for the rule for changing into it. For a "
    "degree, use %pathfinder progress or %pathfinder plan --program.",
    "请给出专业名称，而不是表格：这里查的是转入该专业的规定。"
    "如要查看学位要求，请用 %pathfinder progress 或 %pathfinder plan --program。",
)


# The `%pathfinder` commands that plan. The record and major are the consultation's, unless given.


def _plan(
    context: Context,
    *targets: Word,
    program: Flag = None,
    major: Flag = None,
    degree: Flag = None,
    track: Flag = None,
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
    """plan COURSES | $PROGRESS | --program P | --major M [--start TERM] [--max-units N]
    A sound way, in the fewest terms, to some courses, to the degree in a --program, or to the rule
    for changing into a --major. With no goal it is your own degree, from my-major. Narrow a name
    with --degree D or --track T. Give a record with --done COURSE=GRADE or --record $r, and your
    present major with --my-major M. Try --pin C=TERM, --move C=TERM, --ban C, --summer YEAR|all,
    --fail C, --meet C or --no-cautious. --export FILE writes .html or .xlsx."""
    from ..planning import plan, progress
    from ..requirements.checklists import checklist

    if sum(map(bool, [targets, program or track, major])) > 1:
        raise InvalidArgumentError(_ONE_GOAL.say())
    goal: Any = names_in(targets) if targets else ()
    session, student = context.session, _record_for(context, goal, record or done)
    if major:
        goal = checklist(one_rule(context, major, degree), student)
    elif not targets and (chosen := programs_chosen(context, programs_in(program), degree, track)):
        goal = progress(student, session.service(Catalog), chosen)
    changes = {"pin": pin, "ban": ban, "move": move, "summer": summer, "fail": fail, "meet": meet}
    given: dict[str, Any] = {name: names_in(words) for name, words in changes.items() if words}
    texts = {"start": start, "max_units": max_units}
    given |= {name: phrase(words) for name, words in texts.items() if words}
    given |= {"major": _present_major(context, my_major)}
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

    written = context.object_or_text(plan)
    student, major = context.record_given(record or done), _present_major(context, my_major)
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
    """next [SUBJECTS] [--goal COURSES|$PROGRESS] [--my-major M] [--done C=GRADE]
    The courses that your record opens: first those for your goal, and your series."""
    from ..planning import next_courses

    given: dict[str, Any] = {"major": _present_major(context, my_major)}
    given |= {
        name: names_in(words) for name, words in {"subject": subject, "goal": goal}.items() if words
    }
    student = _record_for(context, given.get("goal"), record or done)
    return _from_a_catalog(context, lambda catalog: next_courses(student, catalog, **given))


def _find(
    context: Context,
    *words: Word,
    subject: Flag = None,
    ge: Flag = None,
    level: Flag = None,
    units: Flag = None,
    season: Flag = None,
    no_prerequisites: bool = False,
    open_to_me: bool = False,
    counts_for: Flag = None,
    without: Flag = None,
    min_gpa: Flag = None,
    min_rating: Flag = None,
    sort: Flag = None,
    limit: Flag = None,
    record: Flag = None,
    done: Flag = None,
    my_major: Flag = None,
) -> pd.DataFrame:
    """find [WORDS] [--subject S] [--ge AREA|any] [--season S] [--sort gpa|rating|difficulty]
    Find a course. Narrow with --level L, --units N, --no-prerequisites, --without COURSES,
    --min-gpa G, --min-rating R, --open-to-me, or --counts-for PROGRAM|mine|$PROGRESS. It takes
    --limit N, --done C=GRADE and --my-major M."""
    from ..planning import find_courses
    from ..planning.wanted import MINE

    session = context.session
    lists = {"subject": subject, "ge": ge, "without": without}
    texts = {"level": level, "units": units, "season": season, "sort": sort, "limit": limit}
    texts |= {"text": list(words), "min_gpa": min_gpa, "min_rating": min_rating}
    given: dict[str, Any] = {name: names_in(each) for name, each in lists.items() if each}
    given |= {name: phrase(each) for name, each in texts.items() if each}
    goal: Any = programs_in(counts_for)
    if len(goal) == 1 and isinstance(goal[0], pd.DataFrame):
        goal = goal[0]
    elif goal == [MINE]:
        goal = [phrase(my_major)] if my_major else session.programs or MINE
    return find_courses(
        session.service(Catalog),
        no_prerequisites=no_prerequisites,
        open_to_me=open_to_me,
        counts_for=goal if counts_for else None,
        record=_record_for(context, goal, record or done),
        major=_present_major(context, my_major),
        grades=default_service(Grades, demo=session.demo),
        reviews=session.service(CourseScope),
        **given,
    )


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

    course, student = phrase([first, *rest]), context.record_given(record or done)
    return _from_a_catalog(context, lambda catalog: unlocks(course, catalog, student))


def _record_for(context: Context, goal: object, words: Flag) -> Any:
    """Progress keeps the record that it was made for, which may be another student's."""
    from ..requirements.degree.audit import Audit

    audit = Audit.behind(goal) if isinstance(goal, pd.DataFrame) else None
    return audit.student.record if audit and not words else context.record_given(words)


def _present_major(context: Context, words: Flag) -> str | None:
    from ..advice.programs import major_in

    return phrase(words) if words else major_in(context.session.programs)


def _from_a_catalog(context: Context, work: Callable[[Catalog | CourseScope], T]) -> T:
    from ..planning.courses import COURSESCOPE_INSTEAD
    from ..sources.catalog.site import is_down

    try:
        return work(context.session.service(Catalog))
    except ServiceError as error:
        if not is_down(error):
            raise
        show_note(COURSESCOPE_INSTEAD.say(error=error), "personal")
    return work(context.session.service(CourseScope))


def one_rule(context: Context, name: Sequence[Word], degree: Flag) -> pd.DataFrame:
    """A major's degrees often share one rule. If they do not, the student must pick."""
    if any(isinstance(word.value, pd.DataFrame) for word in name):
        raise InvalidArgumentError(_NOT_A_NAME.say())
    major, picked = phrase(name), cast("Any", phrase(degree or []) or None)
    rules = context.session.service(CourseScope).major_requirements(major, degree=picked)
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


PLAN_COMMANDS = (_plan, _review, _next, _find, _unlocks)


# `%pathfinder roster`.


def _roster(
    context: Context,
    *file: Word,
    program: Flag = None,
    course: Flag = None,
    major: Flag = None,
    degree: Flag = None,
    start: Flag = None,
    max_units: Flag = None,
    pages: Flag = None,
) -> pd.DataFrame:
    """roster FILE [--program P | --course COURSES | --major M] [--degree D] [--pages FOLDER]
    Who needs you first, among the advisees in a spreadsheet or a frame. With no goal, each has
    their own from a Major column. --major is the rule for changing into it, and --program the
    degree. --pages writes a page for each. It takes --start TERM and --max-units N."""
    from ..planning import roster

    students = context.object_or_text(file)
    flags = {"start": start, "max_units": max_units, "pages": pages}
    given: dict[str, Any] = {name: phrase(words) for name, words in flags.items() if words}
    if program:
        named = programs_in(program)
        given["programs"] = programs_chosen(context, named, degree, None) if degree else named
    if course:
        given["targets"] = names_in(course)
    if major:
        given["major"] = one_rule(context, major, degree)
    grades = default_service(Grades, demo=context.session.demo)
    return _from_a_catalog(
        context, lambda catalog: roster(students, catalog, grades=grades, **given)
    )


ROSTER_COMMANDS = (_roster,)

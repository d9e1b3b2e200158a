"""What the grade files record, and what they suggest of a coming term."""

from __future__ import annotations

from typing import Any, cast, get_args

import numpy as np
import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core._loop import in_thread
from ...core.frames._columns import Schema
from ...core.queries._arguments import items_of
from ...core.queries._course_lists import AnyCourses, own_key
from ...core.queries._query import Query, Tool
from ...core.queries._source import Source
from ...core.text._language import Phrase, say
from ...core.text._names import name_key
from ...core.text._terms import Term
from ._book import Book, Grouping, Mask
from ._finding import GradesCall, find_courses, find_instructors, listings_of_courses
from ._parameters import By, ComingTerm, Instructors, Pairs, Since, Until
from ._schemas import DISTRIBUTION, EXPECTED, LIKELY, NOT_A_SCHEDULE, OFFERINGS
from .forecasts._running import chance_of_running, same_time_of_year


@Query.of(
    DISTRIBUTION,
    Phrase("Official grades", "官方成绩"),
    Tool("Official past grades.", optional=("course", "instructor", "by"), one_by_one=False),
)
async def distribution(
    call: GradesCall,
    course: AnyCourses = None,
    instructor: Instructors = None,
    since: Since = None,
    until: Until = None,
    by: By = "course",
) -> pd.DataFrame:
    """The count of each grade and the GPA, a row a group. A high GPA is not good teaching."""
    book = await _book(call)
    wanted = listings_of_courses(call, book, course) & _between(book, since, until)
    groupings = items_of(by)
    if course is not None and len(items_of(course)) == 1:
        groupings.append("course")  # so that each row says what it is about
    if instructor is not None:
        names = find_instructors(call, book, instructor, wanted)
        wanted &= book.listings["instructor"].isin(names).to_numpy()
        if len(names) == 1:
            groupings.append("instructor")
    in_order = [name for name in get_args(Grouping) if name in groupings]
    return _frame(book, DISTRIBUTION, await in_thread(book.totals, in_order, wanted))


@Query.of(
    OFFERINGS,
    Phrase("Past offerings", "往年开课记录"),
    Tool("When a course ran, and who taught.", one_by_one=False),
)
async def offerings(call: GradesCall, course: AnyCourses = None) -> pd.DataFrame:
    """A row for each course and term in which it ran. History is not a schedule."""
    book = await _book(call)
    return await in_thread(_offerings, book, listings_of_courses(call, book, course))


@Query.of(
    LIKELY,
    Phrase("Chance of running", "开课可能性"),
    Tool("Chance that a course runs.", one_by_one=False),
)
async def likely(call: GradesCall, term: ComingTerm, course: AnyCourses = None) -> pd.DataFrame:
    """The chance that each course runs in a term, judged from the terms before it."""
    book = await _book(call)
    keys = None if course is None else find_courses(call, book, course)
    call.warn(NOT_A_SCHEDULE.say())
    return await in_thread(_likely, call, book, cast(list[Term], term), keys)


@Query.of(
    EXPECTED,
    Phrase("Expected class GPA", "预计班级绩点"),
    Tool("Next class's GPA.", one_by_one=False),
)
async def expected(call: GradesCall, pairs: Pairs) -> pd.DataFrame:
    """The GPA to expect of each course and instructor's next class, with a 95% interval."""
    return await in_thread(_expected, await _book(call), cast(pd.DataFrame, pairs))


GRADES = Source(
    "grades",
    "The registrar's grades and past offerings, from files.",
    (distribution, offerings, likely, expected),
    settings=("grades",),
    is_optional=True,
    instructions=(
        "grades_ tools give the registrar's counts; ratings are opinion: say which is which. "
        "A high GPA is not good teaching. History is not a schedule. Their names may differ "
        "from CourseScope's: never guess a match."
    ),
)


async def _book(call: GradesCall) -> Book:
    book = await call.client.book()
    book.receipt.enter_in(call)
    call.details["terms"] = [str(term) for term in book.terms]
    return book


def _frame(book: Book, schema: Schema, rows: pd.DataFrame) -> pd.DataFrame:
    values = {str(name): column.to_numpy() for name, column in rows.items()}
    return book.receipt.frame(schema, values, values["files"])


def _between(book: Book, since: Any, until: Any) -> Mask:
    """Each is None, or the terms that its words mean."""
    if since and until and since[0] > until[-1]:
        raise InvalidArgumentError(say("since is later than until.", "since 晚于 until。"))
    first, last = (since or book.terms)[0], (until or book.terms)[-1]
    is_within = np.array([first <= term <= last for term in book.terms])
    return is_within[book.listings["term"].cat.codes.to_numpy()]


def _offerings(book: Book, wanted: Mask) -> pd.DataFrame:
    classes = book.totals(["course", "term", "instructor"], wanted).dropna(subset="instructor")
    classes = classes.sort_values("students", ascending=False, kind="stable")
    names: dict[tuple[str, str], list[str]] = {}
    for course, term, name in classes[["course", "term", "instructor"]].to_numpy().tolist():
        names.setdefault((course, term), []).append(name)
    rows = book.totals(["course", "term"], wanted)
    offered = zip(rows["course"], rows["term"], strict=True)
    instructors = ["; ".join(names.get(each, ())) or None for each in offered]
    return _frame(book, OFFERINGS, rows.assign(instructors=np.array(instructors, dtype=object)))


def _likely(
    call: GradesCall, book: Book, meant: list[Term], keys: list[str] | None
) -> pd.DataFrame:
    earlier = book.students[[term for term in reversed(book.terms) if term < meant[0]]]
    earlier = earlier[(earlier > 0).any(axis=1)]
    names = np.array([str(term) for term in earlier.columns], dtype=object)
    histories = [names[ran][::-1] for ran in earlier.to_numpy() > 0]
    term = meant[0]
    if len(meant) > 1:
        term, earlier = Term.of(term.year, "summer"), _with_whole_summers(earlier)
    same = same_time_of_year(earlier, term)
    if not same:
        call.warn(
            say(
                f"No term on file before {term} is at that time of year, so no chance is given.",
                f"文件中没有早于{term.say()}的同一季节的学期，因此无法估计。",
            )
        )
    rows = pd.DataFrame(
        {
            "probability": chance_of_running(earlier, term),
            "ran": (earlier[same] > 0).sum(axis=1),
            "history": ["; ".join(terms) for terms in histories],
            "last_term": [terms[-1] for terms in histories],
        },
        earlier.index,
    )
    if keys is not None:
        rows = rows.reindex(keys).fillna({"ran": 0})
    files = "; ".join(book.receipt.names)
    rows = rows.assign(course=rows.index, term=str(term), years=len(same), files=files)
    return _frame(book, LIKELY, rows)


def _with_whole_summers(students: pd.DataFrame) -> pd.DataFrame:
    merged: dict[Term, Any] = {}
    for term in students.columns.to_numpy():
        whole = Term.of(term.year, "summer") if term.season == "summer" else term
        merged[whole] = merged.get(whole, 0) + students[term]
    return pd.DataFrame(merged, students.index)


def _expected(book: Book, pairs: pd.DataFrame) -> pd.DataFrame:
    past = book.totals(["course", "instructor"]).query("graded > 0")
    if past.empty:
        raise InvalidArgumentError(
            say("The grade files hold no letter grades.", "成绩文件中没有字母成绩。")
        )
    on_file, known = {name_key(name): name for name in book.instructors}, set(book.courses)
    names = [on_file.get(name_key(name)) for name in pairs["instructor"].fillna("")]
    courses = [own_key(key, known) for key in pairs["course"]]
    rows = pd.DataFrame({"course": courses, "instructor": names}, dtype=object)
    own = rows.merge(past.dropna(subset="instructor").astype(object), "left", list(rows))
    has_course = rows["course"].isin(past["course"])
    has_instructor = rows["instructor"].isin(past["instructor"].dropna())
    bases = {
        "pair": own["graded"].notna(),
        "both": has_course & has_instructor,
        "course": has_course,
        "instructor": has_instructor,
    }
    rows = rows.assign(
        **book.class_gpa.predict(rows["course"], rows["instructor"]),
        instructor=pairs["instructor"].to_numpy(),
        basis=np.select(list(bases.values()), list(bases), "neither"),
        past_graded=own["graded"].astype(float).fillna(0),
        past_gpa=own["gpa"].astype(float),
        files="; ".join(book.receipt.names),
    )
    frame = _frame(book, EXPECTED, rows).set_axis(pairs.index)
    theirs = [name for name in pairs if name not in frame and not str(name).startswith("prov_")]
    ours = [name for name in frame if name not in ("course", "instructor")]
    return pd.concat([frame[["course", "instructor"]], pairs[theirs], frame[ours]], axis=1)

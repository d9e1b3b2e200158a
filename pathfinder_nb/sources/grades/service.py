"""`pf.Grades` and its queries."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self, cast, get_args

import numpy as np
import pandas as pd
from pydantic import Field, PlainValidator

from ...core.arguments import AnyCourses, AnySubjects, Words, clean_text, items_of, list_of, own_key
from ...core.codes import course_key
from ...core.columns import Schema
from ...core.errors import InvalidArgumentError, ServiceError
from ...core.language import Phrase, say
from ...core.loop import in_thread
from ...core.messages import listed
from ...core.names import full_name, name_key
from ...core.queries import Hint, Query, Tool, blocking
from ...core.services import FileService, Source
from ...core.terms import Term, current_term, terms_meant
from .book import (
    Book,
    GradesCall,
    GradesClient,
    Grouping,
    Mask,
    find_courses,
    find_instructors,
    listings_of_courses,
    listings_of_subjects,
)
from .columns import DISTRIBUTION, EXPECTED, LIKELY, NOT_A_SCHEDULE, OFFERINGS
from .forecasts import chance_of_running, same_time_of_year

# What the queries of grades accept, and each parameter's line in the help.

MOST_PAIRS = 200_000

_COURSE_THEN_NAME = re.compile(r"(\D+\d+[A-Za-z]{0,3})\b[\s:,]*(.*)")


def _read_grouping(value: object) -> list[str]:
    names = re.findall(r"\w+", clean_text(value).lower().replace("professor", "instructor"))
    if not names or not set(names) <= set(get_args(Grouping)):
        raise ValueError(
            say("expected course, instructor or term", "须是 course、instructor 或 term")
        )
    return names


def _read_terms(value: object) -> list[Term] | None:
    """A year alone means all of its terms."""
    if value is None:
        return None
    if re.fullmatch("20[0-9]{2}", str(value).strip()):
        return [Term.of(int(str(value)), season) for season in ("winter", "fall")]
    return terms_meant(value)


def _read_pairs(value: object) -> pd.DataFrame:
    if not isinstance(value, pd.DataFrame):
        items = [value] if isinstance(value, Mapping) else items_of(value)
        value = pd.DataFrame([_read_pair(item) for item in items])
    own_names = {str(name).strip().lower(): name for name in value.columns}
    person = own_names.get("instructor", own_names.get("professor"))
    if "course" not in own_names or person is None or not value.columns.is_unique:
        raise ValueError(
            say(
                "give a frame with one course column and one instructor column",
                "请给出含有一列 course 和一列 instructor 的表",
            )
        )
    if len(value) > MOST_PAIRS:
        raise ValueError(say(f"at most {MOST_PAIRS:,} pairs", f"最多 {MOST_PAIRS:,} 对"))
    courses = value[own_names["course"]]
    if courses.isna().any():
        row = courses.index[courses.isna()][0]
        raise ValueError(say(f"row {row} has no course", f"第 {row} 行没有课程"))
    names = [None if pd.isna(name) else full_name(str(name)) for name in value[person]]
    return value.assign(
        course=[course_key(clean_text(course)) for course in courses],
        instructor=np.array(names, dtype=object),
    )


def _read_pair(item: object) -> dict[str, Any]:
    if isinstance(item, Mapping):
        return dict(item)
    if isinstance(item, tuple | list) and len(item) == 2:
        return {"course": item[0], "instructor": item[1]}
    if found := _COURSE_THEN_NAME.fullmatch(clean_text(item)):
        return {"course": found[1], "instructor": found[2] or None}
    raise ValueError(say("write a pair as MAT 21C First Last", "请写成“MAT 21C 名 姓”的形式"))


Instructors = Annotated[
    str | Iterable[str] | None,
    list_of(lambda value: [full_name(clean_text(value))], optional=True),
    Words.NAMES,
    Field(description="An instructor's full name, or a last name that only one has; or several"),
]
By = Annotated[
    str | Iterable[str],
    list_of(_read_grouping),
    Words.NAMES,
    Hint("course,instructor,term"),
    Field(description="course, instructor or term, or several"),
]
Since = Annotated[
    str | int | None,
    PlainValidator(_read_terms),
    Words.PHRASE,
    Field(description="The first term or year to include"),
]
Until = Annotated[Since, Field(description="The last term or year to include")]
ComingTerm = Annotated[
    str | int,
    PlainValidator(terms_meant),
    Words.PHRASE,
    Hint("Winter 2027"),
    Field(description="A term, such as Winter 2027 or 202701"),
]
Pairs = Annotated[
    pd.DataFrame | str | Iterable[Any],
    PlainValidator(_read_pairs),
    Words.NAMES,
    Hint("MAT 21C First Last"),
    Field(description="A frame of course and instructor, or pairs written as MAT 21C First Last"),
]


# What the grade files record, and what they suggest of a coming term.


@Query.of(
    DISTRIBUTION,
    Phrase("Official grades", "官方成绩"),
    Tool(
        "Official past grades.",
        optional=("course", "subject", "instructor", "by"),
        latest_first="last_term",
        one_by_one=False,
    ),
)
async def distribution(
    call: GradesCall,
    course: AnyCourses = None,
    instructor: Instructors = None,
    since: Since = None,
    until: Until = None,
    by: By = "course",
    *,
    subject: AnySubjects = None,
) -> pd.DataFrame:
    """The count of each grade and the GPA, a row a group. A high GPA is not good teaching."""
    book = await _book(call)
    wanted = listings_of_courses(call, book, course) & _between(book, since, until)
    wanted &= listings_of_subjects(call, book, subject)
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
    Tool("When a course ran, and who taught.", latest_first="term", one_by_one=False),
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
    meant = cast(list[Term], term)
    rows = await in_thread(_likely, call, book, meant, keys)
    is_gone = rows["course"].isin(await _discontinued(call, rows, meant[0]))
    rows.loc[is_gone, ["probability", "discontinued"]] = 0.0, True
    return rows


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
    instructions="- Say which figures are official grades, and which are opinion.",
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


async def _discontinued(call: GradesCall, rows: pd.DataFrame, term: Term) -> list[str]:
    """History cannot show that a course has been dropped, so the catalog is asked."""
    from ..catalog.service import discontinued_among  # late, since the catalog asks for grades too

    if term < current_term():
        return []
    ran = rows["course"][rows["last_term"].notna()]
    try:
        gone = await discontinued_among(call, list(ran), term, demo=call.client.is_demo)
    except ServiceError as error:
        call.warn(
            say(
                f"The catalog was not read, so a discontinued course may get a chance. {error}",
                f"未能读取课程目录，已停开的课程也可能被估出开课可能性。{error}",
            )
        )
        return []
    if names := listed(gone):
        call.warn(
            say(
                f"Discontinued, by the catalog: {names}.",
                f"根据课程目录，以下课程已停开：{names}。",
            )
        )
    return gone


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
    rows["discontinued"] = None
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


Place = str | os.PathLike[str]


class Grades(FileService[GradesClient], source=GRADES):
    """The registrar's grade files. `Grades()` reads those that the `grades` setting names.

    Args:
        demo: Use the fictional demo campus's.
    """

    _client_class = GradesClient

    @classmethod
    def load(cls, files_folder_or_url: Place | Iterable[Place]) -> Self:
        """Read a file, a folder or a URL, or several, in xlsx or CSV."""
        return cls._loaded(files_folder_or_url)

    distribution = blocking(distribution)
    offerings = blocking(offerings)
    likely = blocking(likely)
    expected = blocking(expected)

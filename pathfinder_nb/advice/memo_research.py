"""A memo's look-ups, and the figures that it works out from them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import TypeVar

import numpy as np
import pandas as pd

from ..core.codes import parse_code
from ..core.columns import Schema
from ..core.errors import InvalidArgumentError, NotFoundError, ServiceError
from ..core.frames import attach_info, info
from ..core.http import Reply
from ..core.language import Phrase, say
from ..core.loop import checkpoint, in_thread, together
from ..core.queries import Call
from ..evidence.columns import BOTTLENECKS, LOW_GRADES
from ..evidence.store import Lookup
from ..requirements.counting import holds
from ..requirements.evaluator import Student, evaluate
from ..requirements.prose import read_prerequisites
from ..requirements.tree import Requirement, courses_in
from ..sources.coursescope.client import Client
from ..sources.coursescope.courses import subject_courses
from ..sources.coursescope.reviews import reviews
from ..sources.coursescope.service import COURSESCOPE
from ..stats.inputs import Inputs
from ..stats.professors import data_dates
from ..stats.ranking import Z_95, Prior
from ..stats.summaries import wilson
from .catalog_use import has_the_catalog
from .writer import Empty, Found, Outcome, Row, Writer, rows_of

# CourseScope for one memo, which may ask it only so much.

T = TypeVar("T")

# CourseScope is one person's small server. A memo of 30 courses takes 121 to 181 requests.
MOST_REQUESTS = 200


class BudgetSpentError(ServiceError):
    """The request was not sent."""


class Budget(Client):
    """A reply from the cache counts too, so that a memo covers the same when it is run again."""

    def __init__(self, client: Client) -> None:
        self._client, self.http = client, client.http
        self.spent = 0

    @property
    def left(self) -> int:
        return MOST_REQUESTS - self.spent

    async def fetch(self, url: str, shape: type[T], log: list[Reply]) -> tuple[T, Reply]:
        if not self.left:
            raise BudgetSpentError(
                say("The memo has used all its requests.", "这份备忘录的请求次数已用完。"), url=url
            )
        self.spent += 1
        return await self._client.fetch(url, shape, log)


# A memo's own arithmetic: D and F grades, bottlenecks, and which courses stand out.

_FEWEST_GRADES = 30
_FEWEST_RATINGS = 5
_FEWEST_HELD_UP = 2
# With thousands of grades, any difference is beyond chance. It must also be large.
_TIMES_THE_SUBJECTS = 1.25


def low_grades(distribution: pd.DataFrame) -> pd.DataFrame:
    """A row a course, first those with the most D and F grades beyond the subject's rate."""
    rows = distribution[distribution["graded"] > 0]
    share, graded = rows["share_d"] + rows["share_f"], rows["graded"].astype(float)
    usual = (share * graded).sum() / max(graded.sum(), 1)
    rows = rows.assign(share_df=share, subject_share_df=usual)
    order = np.argsort(((usual - share) * graded).to_numpy(float), kind="stable")
    return _derived(rows.iloc[order], LOW_GRADES, distribution)


def bottlenecks(entries: pd.DataFrame) -> pd.DataFrame:
    """The courses that two or more of the entries cannot be reached without, the widest first."""
    beginner = Student.of(None)
    needs = {
        course: evaluate(
            read_prerequisites(text if pd.notna(text) else None).tree, beginner
        ).remaining
        for course, text in zip(entries["course"], entries["prerequisites"], strict=True)
    }
    named = (course for need in needs.values() for course in courses_in(need))
    found = []
    for key in dict.fromkeys(course.key for course in named):
        checkpoint()
        first = newly = _closed_by({key}, needs)
        closed = {key}
        while newly:
            closed.update(newly)
            newly = _closed_by(closed, needs)
        found.append((key, len(closed) - 1, ", ".join(first)))
    rows = pd.DataFrame(found, columns=list(BOTTLENECKS.by_name))
    rows = rows[rows["holds_up"] >= _FEWEST_HELD_UP]
    widest_first = rows.sort_values("holds_up", ascending=False, kind="stable")
    return _derived(widest_first, BOTTLENECKS, entries)


def _closed_by(closed: set[str], needs: Mapping[str, Requirement]) -> list[str]:
    """The other courses that are out of reach if these are."""
    return [
        course
        for course, need in needs.items()
        if course not in closed and not holds(need, lambda each: each.key not in closed)
    ]


def has_many_low_grades(row: Row) -> bool:
    if row["graded"] < _FEWEST_GRADES:
        return False
    graded, usual = np.array([float(row["graded"])]), row["subject_share_df"]
    _, low, _ = wilson(graded * row["share_df"], graded)
    return bool(low[0] > usual > 0 and row["share_df"] >= _TIMES_THE_SUBJECTS * usual)


def is_rated_low(row: Row, subjects_rating: float) -> bool:
    """The whole 95% interval of its mean is under the subject's."""
    if (row["course_n"] or 0) < _FEWEST_RATINGS:
        return False
    spread = max(row["course_rating_sd"] or 0, Prior.review_sd)
    return bool(row["course_rating"] + Z_95 * spread / math.sqrt(row["course_n"]) < subjects_rating)


def _derived(rows: pd.DataFrame, schema: Schema, source: pd.DataFrame) -> pd.DataFrame:
    dtypes = {column.name: column.kind.dtype for column in schema.columns}
    return Inputs(source, [], allow_incomplete=True).derive(rows[list(dtypes)].astype(dtypes))


# A memo's look-ups. Each is a step of the plan, so the workbench shows how far it has come.

MOST_COURSES = 30

_LISTING_REQUESTS = 11
_TWO_PERIODS = timedelta(days=2 * 730)
_EVERY_COURSE = Lookup(source="grades", method="distribution", arguments={})

_LISTED = Phrase("Reviewed courses of {subject}", "{subject} 有评价的课程")
_GRADES = Phrase("Official grades in {subject}", "{subject} 的官方成绩")
_BOTTLENECKS = Phrase("Bottleneck prerequisites in {subject}", "{subject} 的瓶颈先修课")
_ENTRIES = Phrase("Catalog entries of {subject}", "{subject} 的课程目录")
_REVIEWS = Phrase("Recent reviews in {subject}", "{subject} 的近年评价")
_LACKS_REVIEWS = Phrase(
    "The reviews of {course} are left out: {why}", "未包含 {course} 的评价：{why}"
)


@dataclass
class Gathered:
    """An outcome is None if its source is not loaded, or there was nothing to ask it."""

    subject: str
    budget: Budget
    has_the_catalog: bool = False
    listed: Outcome | None = None
    grades: Outcome | None = None
    entries: Outcome | None = None
    bottlenecks: Outcome | None = None
    ratings: Outcome | None = None
    totals: Found | None = None
    overall: Found | None = None
    changes: Found | None = None
    themes: Found | None = None
    courses: list[str] = field(default_factory=list)
    """Those with reviews, in the order in which they are read."""
    read: list[str] = field(default_factory=list)
    """Those whose recent reviews were all read."""


async def gather(writer: Writer, subject: str) -> Gathered:
    found = Gathered(subject, Budget(writer.sources.client(COURSESCOPE.key)))
    budget = found.budget

    def title(phrase: Phrase) -> str:
        return writer.say(phrase, subject=subject)

    found.listed = await writer.work_out(
        title(_LISTED), lambda: subject_courses(Call(budget), subject, budget=_LISTING_REQUESTS)
    )
    if writer.can("grades_distribution"):
        found.grades = await writer.work_out(title(_GRADES), lambda: _grades(writer, subject))
    found.courses = _largest_first(found)
    chosen = found.courses[:MOST_COURSES]
    entries: Outcome | None = None
    with writer.using(COURSESCOPE.key, budget):
        if chosen:
            found.ratings = await writer.look_up("course_professors", course=chosen)
        found.has_the_catalog = await has_the_catalog(writer, None)
        if found.has_the_catalog:
            entries = await writer.work_out(title(_ENTRIES), lambda: _entries(writer, subject))
        elif chosen:
            entries = await writer.look_up("catalog", course=chosen)
    found.entries = entries
    if isinstance(entries, Found):
        found.bottlenecks = await writer.work_out(
            title(_BOTTLENECKS), lambda: in_thread(bottlenecks, entries.frame)
        )
    if isinstance(ratings := found.ratings, Found):
        found.totals = writer.analyse("combine", ratings)
        found.overall = writer.analyse("combine", ratings, by=None)
        recent = await writer.work_out(title(_REVIEWS), lambda: _reviews(found, ratings.frame))
        if isinstance(recent, Found):
            as_of = f"{data_dates(ratings.frame).min():%Y-%m-%d}"
            found.changes = writer.analyse("trend", recent, by="course", as_of=as_of)
            if recent.frame["course"].nunique() > 1:
                found.themes = writer.analyse("themes", recent, by="course")
    return found


def _largest_first(found: Gathered) -> list[str]:
    """By their official grades, and without those in the catalog's order."""
    rows = rows_of(found.listed)
    # The others are labels that students typed, such as ECS999.
    official = [row for row in rows if row["in_catalog"]] or rows
    sizes = {row["course"]: row["graded"] for row in rows_of(found.grades)}
    return sorted((row["course"] for row in official), key=lambda key: -sizes.get(key, 0))


async def _grades(writer: Writer, subject: str) -> pd.DataFrame:
    rows = await writer.sources.run(_EVERY_COURSE)
    codes = map(parse_code, rows["course"])
    return low_grades(rows.loc[[code is not None and code.subject == subject for code in codes]])


async def _entries(writer: Writer, subject: str) -> pd.DataFrame:
    search = Lookup(source="catalog", method="search", arguments={"subject": subject})
    try:
        return await writer.sources.run(search)
    except InvalidArgumentError as error:  # the catalog has no such subject
        raise NotFoundError(str(error)) from None


async def _reviews(found: Gathered, ratings: pd.DataFrame) -> pd.DataFrame:
    """A course counts only if all its recent professors are read, or one of them could sway it.

    One request gives a professor's reviews in every course, so each is asked for once.
    """
    since = (data_dates(ratings).min() - _TWO_PERIODS).date()
    recent = ratings[ratings["course_last_year"].ge(since.year).fillna(True)]
    frames: dict[int, pd.DataFrame] = {}
    failures = []

    async def read(who: int) -> ServiceError | None:
        try:
            frames[who] = await reviews(Call(found.budget), who, since=since, limit=None)
        except ServiceError as error:
            return error
        return None

    sizes = recent.groupby("course", sort=False)["course_n"].sum()
    quiet = set(ratings["course"]) - set(sizes.index)
    found.read += quiet
    for course in sizes.sort_values(ascending=False, kind="stable").index:
        staff = recent[recent["course"] == course]
        ids = [int(who) for who in staff["professor_id"]]
        unread = [who for who in ids if who not in frames]
        if len(unread) > found.budget.left or not staff["prov_complete"].all():
            continue
        errors = [error for error in await together(map(read, unread)) if error]
        if not errors and all(info(frames[who]).complete for who in ids):
            found.read.append(course)
        elif errors and not isinstance(errors[0], BudgetSpentError):
            failures.append(_LACKS_REVIEWS.say(course=course, why=errors[0]))
    return _joined([frames[who] for who in sorted(frames)], ratings, found.read, failures)


def _joined(
    frames: list[pd.DataFrame], ratings: pd.DataFrame, courses: list[str], failures: list[str]
) -> pd.DataFrame:
    rows = ratings.head(0)
    if frames:
        rows = pd.concat(frames, ignore_index=True)
        rows = rows[rows["course"].isin(courses)].reset_index(drop=True)
        # Themes leave out the professors' names, which a request by id does not give.
        names = ratings.drop_duplicates("professor_id").set_index("professor_id")["professor"]
        rows["professor"] = rows["professor_id"].map(names).astype(names.dtype)
    requests = tuple(reply for frame in frames for reply in info(frame).requests)
    about = replace(
        info(ratings),
        requests=requests or info(ratings).requests,
        total=len(rows),
        stop_reason=None,
        notes=tuple(failures),
        details={"failures": failures},
    )
    return attach_info(rows.copy(), about)


def has_nothing(found: Gathered) -> bool:
    """Every source answered, and none knows the subject."""
    outcomes = (found.listed, found.grades, found.entries)
    return all(each is None or isinstance(each, Empty) for each in outcomes)

"""A memo's look-ups, and the figures that it works out from them."""

from __future__ import annotations

import asyncio
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import TypeVar

import numpy as np
import pandas as pd

from ..core.columns import Schema
from ..core.errors import InvalidArgumentError, NotFoundError, RequestTimeoutError, ServiceError
from ..core.frames import attach_info, info
from ..core.http import Reply
from ..core.language import Phrase, say
from ..core.loop import checkpoint, in_thread, together
from ..core.queries import Call
from ..core.settings import load_settings
from ..core.terms import SEASONS, term_of
from ..evidence.memo_columns import BOTTLENECKS, BY_TERM, LOW_GRADES
from ..evidence.store import Lookup
from ..requirements.counting import holds
from ..requirements.evaluator import Student, evaluate
from ..requirements.prose import read_prerequisites
from ..requirements.tree import Requirement, courses_in
from ..sources.coursescope.client import MOST_IN_FLIGHT, Client
from ..sources.coursescope.courses import subject_courses
from ..sources.coursescope.reviews import reviews
from ..sources.coursescope.service import COURSESCOPE
from ..sources.grades.book import Book
from ..sources.grades.service import distribution
from ..stats.inputs import Inputs
from ..stats.professors import data_dates
from ..stats.ranking import Z_95, Prior
from ..stats.summaries import wilson
from .catalog_use import has_the_catalog
from .grade_trend_briefs import look_up_changes
from .writer import Empty, Found, Outcome, Row, Writer, rows_of

# CourseScope for one memo, which may ask it only so much.

T = TypeVar("T")

# CourseScope is one person's small server. A memo of 30 courses takes 121 to 181 requests.
MOST_REQUESTS = 200


_MOST_FAULTS = 3
_TOO_SLOW = Phrase(
    "CourseScope had not answered everything within {seconds:.0f} s.",
    "CourseScope 未能在 {seconds:.0f} 秒内回应全部请求。",
)


class BudgetSpentError(ServiceError):
    """The request was not sent."""


class Budget(Client):
    """Stops asking when the requests or the seconds are spent, or the server is down.

    A reply from the cache counts too, so that a memo covers the same when it is run again.
    """

    def __init__(self, client: Client, seconds: float) -> None:
        self._client, self.http = client, client.http
        self._seconds, self._deadline = seconds, asyncio.get_running_loop().time() + seconds
        # Requests wait here and not in the client, so that none goes out after an outage.
        self._turn = asyncio.Semaphore(MOST_IN_FLIGHT)
        self._faults = self.spent = 0
        self.outage: ServiceError | None = None

    @property
    def left(self) -> int:
        return MOST_REQUESTS - self.spent

    async def fetch(self, url: str, shape: type[T], log: list[Reply]) -> tuple[T, Reply]:
        async with self._turn:
            if self.outage:
                raise ServiceError(str(self.outage), url=url)
            if not self.left:
                why = say("The memo has used all its requests.", "这份备忘录的请求次数已用完。")
                raise BudgetSpentError(why, url=url)
            self.spent += 1
            try:
                return await self._in_time(url, shape, log)
            except ServiceError as error:
                self._faults += not isinstance(error, NotFoundError)
                is_down = self._faults >= min(_MOST_FAULTS, self.spent)
                if is_down or isinstance(error, RequestTimeoutError):
                    self.outage = self.outage or error
                raise

    async def _in_time(self, url: str, shape: type[T], log: list[Reply]) -> tuple[T, Reply]:
        try:
            async with asyncio.timeout_at(self._deadline):
                return await self._client.fetch(url, shape, log)
        except TimeoutError:
            raise RequestTimeoutError(_TOO_SLOW.say(seconds=self._seconds), url=url) from None


# A memo's own arithmetic: D and F grades, bottlenecks, and which courses stand out.

_FEWEST_GRADES = 30
_FEWEST_RATINGS = 5
_FEWEST_HELD_UP = 2
# With thousands of grades, any difference is beyond chance. It must also be large.
_TIMES_THE_SUBJECTS = 1.25


def low_grades(courses: pd.DataFrame) -> pd.DataFrame:
    """A row a course, first those with the most D and F grades beyond the subject's rate."""
    rows = courses[courses["graded"] > 0]
    share, graded = rows["share_d"] + rows["share_f"], rows["graded"].astype(float)
    usual = (share * graded).sum() / max(graded.sum(), 1)
    rows = rows.assign(share_df=share, subject_share_df=usual)
    order = np.argsort(((usual - share) * graded).to_numpy(float), kind="stable")
    return _derived(rows.iloc[order], LOW_GRADES, courses)


def by_term(terms: pd.DataFrame) -> pd.DataFrame:
    """Without the summers, whose small sessions would hide the course of the year."""
    rows = terms.loc[[term_of(term).season != "summer" for term in terms["term"]]]
    rows = rows.assign(enrolment=rows["students"], share_df=rows["share_d"] + rows["share_f"])
    return _derived(rows, BY_TERM, terms)


def bottlenecks(entries: pd.DataFrame, book: Book | None) -> pd.DataFrame:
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
        found.append((key, len(closed) - 1, ", ".join(first), *_how_often(key, book)))
    rows = pd.DataFrame(found, columns=list(BOTTLENECKS.by_name))
    rows = rows[rows["holds_up"] >= _FEWEST_HELD_UP]
    widest_first = rows.sort_values("holds_up", ascending=False, kind="stable")
    return _derived(widest_first, BOTTLENECKS, entries)


def _how_often(course: str, book: Book | None) -> tuple[int | None, int | None, str | None]:
    """One that the files lack may be new, or run in classes too small for them."""
    if book is None or course not in book.seasons:
        return None, None, None
    terms = [term for term in book.terms if term.season != "summer"]
    ran = [term.season for term in terms if book.students[term][course]]
    return len(ran), len(terms), ", ".join(each for each in SEASONS if each in ran) or None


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
    return Inputs(source, [], allow_incomplete=True).derive_as(rows, schema)


# A memo's look-ups. Each is a step of the plan, so the workbench shows how far it has come.

MOST_COURSES = 30

_LISTING_REQUESTS = 11
_TWO_PERIODS = timedelta(days=2 * 730)

_LISTED = Phrase("Reviewed courses of {subject}", "{subject} 有评价的课程")
_GRADES = Phrase("Official grades in {subject}", "{subject} 的官方成绩")
_BY_TERM = Phrase("Enrolment and grades by term in {subject}", "{subject} 各学期的选课人次与成绩")
_BOTTLENECKS = Phrase("Bottleneck prerequisites in {subject}", "{subject} 的瓶颈先修课")
_ENTRIES = Phrase("Catalog entries of {subject}", "{subject} 的课程目录")
_REVIEWS = Phrase("Recent reviews in {subject}", "{subject} 的近年评价")
_OUTAGE = Phrase(
    "CourseScope was asked no further, so some or all ratings and reviews are missing. {why}",
    "已停止向 CourseScope 发出请求，因此缺少部分或全部评分和评价。{why}",
)
_LACKS_REVIEWS = Phrase(
    "The reviews of {course} are left out: {why}", "未包含 {course} 的评价：{why}"
)


@dataclass
class Gathered:
    """An outcome is None if its source is not loaded, or there was nothing to ask it."""

    subject: str
    requests: int = 0
    """Those sent to CourseScope."""
    has_the_catalog: bool = False
    listed: Outcome | None = None
    grades: Outcome | None = None
    terms: Outcome | None = None
    grade_changes: Outcome | None = None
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
    """The files and the catalog come first, since a memo can do without CourseScope."""
    found, started = Gathered(subject), time.monotonic()
    if writer.can("grades_distribution"):
        await _from_the_grades(writer, found)
    found.has_the_catalog = await has_the_catalog(writer, None)
    if found.has_the_catalog:
        title = writer.say(_ENTRIES, subject=subject)
        found.entries = await writer.work_out(title, lambda: _entries(writer, subject))

    # Half of what is left of the turn, so that there is time to write the memo.
    seconds = (load_settings().turn_timeout - (time.monotonic() - started)) / 2
    budget, earlier = Budget(writer.sources.client(COURSESCOPE.key), seconds), len(writer.failures)
    await _from_coursescope(writer, found, budget)
    found.requests = budget.spent
    if budget.outage:
        writer.failures[earlier:] = [writer.say(_OUTAGE, why=budget.outage)]

    if isinstance(entries := found.entries, Found):
        has_files = isinstance(found.grades, Found)
        book = await writer.sources.client("grades").book() if has_files else None
        found.bottlenecks = await writer.work_out(
            writer.say(_BOTTLENECKS, subject=subject),
            lambda: in_thread(bottlenecks, entries.frame, book),
        )
    return found


async def _from_the_grades(writer: Writer, found: Gathered) -> None:
    subject, client = found.subject, writer.sources.client("grades")

    async def summed(by: str, work: Callable[[pd.DataFrame], pd.DataFrame]) -> pd.DataFrame:
        return work(await distribution(Call(client), subject=subject, by=by))

    title = writer.say(_GRADES, subject=subject)
    found.grades = await writer.work_out(title, lambda: summed("course", low_grades))
    if isinstance(found.grades, Found):
        title = writer.say(_BY_TERM, subject=subject)
        found.terms = await writer.work_out(title, lambda: summed("term", by_term))
        found.grade_changes = await look_up_changes(writer, subject, subject)


async def _from_coursescope(writer: Writer, found: Gathered, budget: Budget) -> None:
    subject = found.subject
    found.listed = await writer.work_out(
        writer.say(_LISTED, subject=subject),
        lambda: subject_courses(Call(budget), subject, budget=_LISTING_REQUESTS),
    )
    found.courses = _largest_first(found)
    chosen = found.courses[:MOST_COURSES]
    with writer.using(COURSESCOPE.key, budget):
        if chosen and not budget.outage:
            found.ratings = await writer.look_up("course_professors", course=chosen)
        if chosen and not (budget.outage or found.has_the_catalog):
            found.entries = await writer.look_up("catalog", course=chosen)
    if not isinstance(ratings := found.ratings, Found):
        return
    found.totals = writer.analyse("combine", ratings)
    found.overall = writer.analyse("combine", ratings, by=None)
    if budget.outage:
        return
    title = writer.say(_REVIEWS, subject=subject)
    recent = await writer.work_out(title, lambda: _reviews(found, ratings.frame, budget))
    if isinstance(recent, Found):
        as_of = f"{data_dates(ratings.frame).min():%Y-%m-%d}"
        found.changes = writer.analyse("trend", recent, by="course", as_of=as_of)
        if recent.frame["course"].nunique() > 1:
            found.themes = writer.analyse("themes", recent, by="course")


def _largest_first(found: Gathered) -> list[str]:
    """By their official grades, and without those in the catalog's order."""
    rows = rows_of(found.listed)
    # The others are labels that students typed, such as ECS999.
    official = [row for row in rows if row["in_catalog"]] or rows
    sizes = {row["course"]: row["graded"] for row in rows_of(found.grades)}
    return sorted((row["course"] for row in official), key=lambda key: -sizes.get(key, 0))


async def _entries(writer: Writer, subject: str) -> pd.DataFrame:
    search = Lookup(source="catalog", method="search", arguments={"subject": subject})
    try:
        return await writer.sources.run(search)
    except InvalidArgumentError as error:  # the catalog has no such subject
        raise NotFoundError(str(error)) from None


async def _reviews(found: Gathered, ratings: pd.DataFrame, budget: Budget) -> pd.DataFrame:
    """A course counts only if all its recent professors are read, or one of them could sway it.

    One request gives a professor's reviews in every course, so each is asked for once.
    """
    since = (data_dates(ratings).min() - _TWO_PERIODS).date()
    recent = ratings[ratings["course_last_year"].ge(since.year).fillna(True)]
    frames: dict[int, pd.DataFrame] = {}
    failures = []

    async def read(who: int) -> ServiceError | None:
        try:
            frames[who] = await reviews(Call(budget), who, since=since, limit=None)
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
        if len(unread) > (0 if budget.outage else budget.left) or not staff["prov_complete"].all():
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

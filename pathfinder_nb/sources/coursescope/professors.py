"""Professors, and their statistics in each course."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import quote

import pandas as pd
from pydantic import Field

from ...core.arguments import ANY_CASE, NOT_A_FLAG
from ...core.errors import NotFoundError
from ...core.frames import Rows
from ...core.http import Reply
from ...core.language import Phrase, say
from ...core.loop import together
from ...core.queries import Query, Tool
from . import wire
from .arguments import (
    Courses,
    Language,
    ListLimit,
    MinConfidence,
    Professors,
    Who,
    combinations,
    explaining_unknown,
    resolve_courses,
    resolve_professors,
    warn_if_split,
)
from .client import PAGE_SIZE, CourseScopeCall, allowing_gaps, get
from .courses import course_record
from .frames import COURSE_PROFESSORS, COURSE_STATS, PROFESSOR_COURSES, PROFESSORS

T = TypeVar("T")

_ANECDOTE_BELOW = 5
_INDICATIVE_BELOW = 15
_NO_STATS = "course_stats_not_found"
# Any confidence above zero makes the service leave the statistics out of a list.
_ANY_LINK = 1e-9

SortBy = Annotated[
    Literal[
        "course_rating",
        "reviews_desc",
        "active_first",
        "rating_desc",
        "rating_asc",
        "difficulty_asc",
        "difficulty_desc",
        "retake_desc",
    ],
    ANY_CASE,
    Field(
        description="course_rating (samples under 5 last) or reviews_desc, by this course; or by "
        "ALL courses: active_first, rating_desc, rating_asc, difficulty_asc, difficulty_desc, "
        "retake_desc"
    ),
]
MinRating = Annotated[
    float | None, Field(ge=0, le=5, description="Lowest rating over ALL courses, 0 to 5")
]
MaxDifficulty = Annotated[
    float | None, Field(ge=0, le=5, description="Highest difficulty over ALL courses, 0 to 5")
]
MinTakeAgain = Annotated[
    float | None, Field(ge=0, le=100, description="Lowest take-again percentage over ALL courses")
]
MinReviews = Annotated[
    int | None, Field(ge=0, lt=2**31, description="Fewest reviews in this course"), NOT_A_FLAG
]


@Query.of(
    PROFESSORS,
    Phrase("Professor's profile", "教授概况"),
    Tool("A professor's figures over all courses.", optional=()),
)
async def professor(call: CourseScopeCall, professor: Professors) -> pd.DataFrame:
    """A professor's profile. Its figures cover all of their courses."""

    async def read(who: Who, rows: Rows) -> None:
        found, reply = await get(call, f"/professors/{who.id}", wire.Professor)
        rows.add([found], reply)

    people = await resolve_professors(call, professor)
    await together(read(who, call.new_rows(PROFESSORS)) for who in people)
    return call.frame(PROFESSORS)


@Query.of(
    COURSE_PROFESSORS,
    Phrase("Professors of a course", "课程的任课教授"),
    Tool(
        "A course's professors, by their ratings in it.",
        optional=(),
        latest_first="course_last_year",
    ),
    command="professors",
)
async def course_professors(
    call: CourseScopeCall,
    course: Courses,
    *,
    sort_by: SortBy = "course_rating",
    min_reviews: MinReviews = None,
    min_confidence: MinConfidence = None,
    min_rating: MinRating = None,
    max_difficulty: MaxDifficulty = None,
    min_take_again: MinTakeAgain = None,
    lang: Language = "en",
    limit: ListLimit = PAGE_SIZE,
) -> pd.DataFrame:
    """The professors reviewed for a course, with this course's figures and their overall ones."""
    profile_filters = {
        "min_rating": min_rating,
        "max_difficulty": max_difficulty,
        "min_take_again": min_take_again,
    }
    _warn_of_scope(call, profile_filters, sort_by)
    # The service cannot rank by this course, so take its longest list and rank that.
    rank_here = sort_by == "course_rating"
    fetched = PAGE_SIZE if rank_here else limit

    async def read(key: str, rows: Rows) -> None:
        async with explaining_unknown(call, key):
            found, reply, lacks_stats = await get_pairs(
                call,
                f"/courses/{key}/professors",
                wire.CourseProfessors,
                min_confidence,
                **profile_filters,
                min_reviews=min_reviews,
                sort_by="reviews_desc" if rank_here else sort_by,
                lang=lang,
                limit=fetched,
            )
        items = found["items"]
        if lacks_stats:
            await _fill_stats(call, [(key, item["id"], item) for item in items])
        if rank_here:
            items.sort(key=_course_rank)
        rows.add(_course_records(call, key, found["course"], items[:limit]), reply)
        if len(items) > limit or len(items) == fetched:
            call.cut_short(_list_is_full(say(f"{key}'s professors", f"{key} 的教授"), limit), rows)
        await warn_if_split(call, key)

    _warn_of_missing_means(call, min_confidence)
    keys = await resolve_courses(call, course)
    await together(read(key, call.new_rows(COURSE_PROFESSORS)) for key in keys)
    return call.frame(COURSE_PROFESSORS)


async def ratings_in(call: CourseScopeCall, key: str) -> pd.DataFrame:
    """The rows of `course_professors` for a known key, without its search for other spellings."""
    path = f"/courses/{key}/professors"
    found, reply, lacks_stats = await get_pairs(
        call, path, wire.CourseProfessors, None, sort_by="reviews_desc", lang="en", limit=PAGE_SIZE
    )
    items = found["items"]
    if lacks_stats:
        await _fill_stats(call, [(key, item["id"], item) for item in items])
    records = _course_records(call, key, found["course"], sorted(items, key=_course_rank))
    call.new_rows(COURSE_PROFESSORS).add(records, reply)
    return call.finish(call.frame(COURSE_PROFESSORS))


def _course_records(
    call: CourseScopeCall, key: str, course: wire.Course, items: Iterable[Any]
) -> list[dict[str, Any]]:
    about = {"course": key, "title": course.get("display_title")}
    return [
        {**item, **about, **_pair_record(call, item), "grade_counts": _grade_counts(item)}
        for item in items
    ]


@Query.of(
    PROFESSOR_COURSES,
    Phrase("Professor's courses", "教授的课程"),
    Tool("A professor's ratings by course.", optional=(), latest_first="course_last_year"),
)
async def professor_courses(
    call: CourseScopeCall,
    professor: Professors,
    *,
    min_confidence: MinConfidence = None,
    lang: Language = "en",
    limit: ListLimit = PAGE_SIZE,
) -> pd.DataFrame:
    """The courses that a professor was reviewed for, most reviewed first."""

    async def read(who: Who, rows: Rows) -> None:
        found, reply, lacks_stats = await get_pairs(
            call,
            f"/professors/{who.id}/courses",
            wire.ProfessorCourses,
            min_confidence,
            lang=lang,
            limit=limit,
        )
        items = found["items"]
        if lacks_stats:
            await _fill_stats(call, [(item["key"], who.id, item) for item in items])
        about = {"professor_id": who.id, "professor": who.name}
        rows.add(({**course_record(i), **about, **_pair_record(call, i)} for i in items), reply)
        if len(items) >= limit:
            call.cut_short(
                _list_is_full(say(f"professor {who.id}'s courses", f"教授 {who.id} 的课程"), limit),
                rows,
            )

    _warn_of_missing_means(call, min_confidence)
    people = await resolve_professors(call, professor)
    await together(read(who, call.new_rows(PROFESSOR_COURSES)) for who in people)
    return call.frame(PROFESSOR_COURSES)


@Query.of(
    COURSE_STATS,
    Phrase("Ratings over time", "历年评分"),
    Tool("A professor's trend by year in one course.", optional=()),
    command="stats",
)
async def course_stats(
    call: CourseScopeCall, course: Courses, professor: Professors
) -> pd.DataFrame:
    """One professor's statistics in one course: overall, both 24-month windows, and each year."""

    async def read(key: str, who: Who, rows: Rows) -> None:
        try:
            async with explaining_unknown(call, key):
                stats, reply = await _get_stats(call, key, who.id)
        except NotFoundError as error:
            if error.code == _NO_STATS:
                name = who.name or say("Professor ", "教授 ") + str(who.id)
                error.args = (
                    say(f"{name} has no statistics in {key}.", f"{name} 在 {key} 没有统计数据。"),
                )
            raise
        _keep_cautions(call, stats)
        about = {"course": key, "professor_id": who.id, "professor": who.name}
        rows.add(({**about, **period} for period in _periods(stats)), reply)

    keys = await resolve_courses(call, course)
    people = await resolve_professors(call, professor)
    jobs = [read(*pair, call.new_rows(COURSE_STATS)) for pair in combinations(keys, people)]
    await allowing_gaps(call, _NO_STATS, jobs)
    await together(warn_if_split(call, key) for key in keys)
    return call.frame(COURSE_STATS)


async def get_pairs(
    call: CourseScopeCall,
    path: str,
    shape: type[T],
    min_confidence: float | None,
    **params: object,
) -> tuple[T, Reply, bool]:
    """A list of professor-and-course pairs, and whether it had to be read without statistics.

    One pair that lacks statistics makes the service fail the whole list.
    """
    try:
        return *await get(call, path, shape, min_confidence=min_confidence, **params), False
    except NotFoundError as error:
        if error.code != _NO_STATS:
            raise
    return *await get(call, path, shape, min_confidence=_ANY_LINK, **params), True


async def _get_stats(call: CourseScopeCall, key: str, who: int) -> tuple[wire.Stats, Reply]:
    return await get(call, f"/courses/{quote(key, safe='')}/professors/{who}/stats", wire.Stats)


async def _fill_stats(call: CourseScopeCall, pairs: Sequence[tuple[str, int, wire.Pair]]) -> None:
    async def fill(key: str, who: int, pair: wire.Pair) -> None:
        with suppress(NotFoundError):
            pair["course_stats"], _ = await _get_stats(call, key, who)
        if pair["course_stats"] is None:
            call.warn(
                say(
                    f"CourseScope has no statistics for professor {who} in {key}. The other rows' "
                    "statistics were read one by one; pf.info(frame).requests lists the requests.",
                    f"CourseScope 没有教授 {who} 在 {key} 的统计。其他各行的统计是逐个读取的，"
                    "请求见 pf.info(frame).requests。",
                )
            )

    await together(fill(*pair) for pair in pairs)


def _course_rank(item: wire.Pair) -> tuple[bool, float, int]:
    """One lucky review must not outrank twenty good ones."""
    overall = item["course_stats"]["overall"] if item["course_stats"] else None
    if overall is None or overall["rating_mean"] is None:
        return True, 0, -item["linked_review_count"]
    return overall["rating_n"] < _ANECDOTE_BELOW, -overall["rating_mean"], -overall["rating_n"]


def _summary_record(summary: wire.Summary) -> dict[str, Any]:
    n = summary["rating_n"]
    size = (
        "anecdote" if n < _ANECDOTE_BELOW else "indicative" if n < _INDICATIVE_BELOW else "larger"
    )
    return {**summary, "course_sample": size if n else None}


def _pair_record(call: CourseScopeCall, item: wire.Pair) -> dict[str, Any]:
    stats = item["course_stats"]
    if stats is None:
        return {}
    _keep_cautions(call, stats)
    years = [int(year) for year in stats["calendar_years"]]
    return {
        "course_stats": {
            **stats,
            "overall": _summary_record(stats["overall"]),
            "course_first_year": min(years, default=None),
            "course_last_year": max(years, default=None),
        }
    }


def _grade_counts(item: wire.CourseProfessor) -> dict[str, int]:
    return {g["grade"]: g["count"] for g in item.get("grade_distribution", {}).get("grades", [])}


def _periods(stats: wire.Stats) -> list[dict[str, Any]]:
    whole = {"trend": stats.get("trend"), "link_confidence": stats.get("link_confidence")}
    periods: list[tuple[str, wire.Summary, dict[str, Any]]] = [
        ("overall", stats["overall"], whole),
        ("recent_24m", stats["recent_24m"], {}),
        ("previous_24m", stats["previous_24m"], {}),
        *((year, s, {"year": int(year)}) for year, s in sorted(stats["calendar_years"].items())),
    ]
    return [
        {**_summary_record(summary), **extra, "period": period, "as_of": stats["as_of"]}
        for period, summary, extra in periods
    ]


def _keep_cautions(call: CourseScopeCall, stats: wire.Stats) -> None:
    call.details.update(cautions=stats.get("cautions"), method_version=stats.get("method_version"))


def _list_is_full(what: str, limit: int) -> str:
    if limit < PAGE_SIZE:
        remedy = say("Raise the limit.", "请提高 limit。")
    else:
        remedy = say("CourseScope lists no more than that.", "CourseScope 最多只列出这么多。")
    return say(
        f"The list of {what} filled its limit of {limit}, so there may be more. {remedy}",
        f"{what}列表已达到 {limit} 条的上限，可能还有更多。{remedy}",
    )


def _warn_of_scope(call: CourseScopeCall, filters: dict[str, float | None], sort_by: str) -> None:
    if sent := [name for name, value in filters.items() if value is not None]:
        call.warn(
            say(
                f"{' and '.join(sent)}: the service filters by a professor's all-courses figures, "
                "not this course's, and drops professors who lack the figure.",
                f"{'、'.join(sent)}：该服务按教授所有课程的数据筛选，而不是按这门课；"
                "缺少该数据的教授会被略去。",
            )
        )
    if sort_by not in ("course_rating", "reviews_desc"):
        call.warn(
            say(
                f"sort_by={sort_by} orders by all-courses figures, not this course's.",
                f"sort_by={sort_by} 按所有课程的数据排序，而不是按这门课。",
            )
        )


def _warn_of_missing_means(call: CourseScopeCall, min_confidence: float | None) -> None:
    if min_confidence:
        call.warn(
            say(
                "With min_confidence above 0 CourseScope gives counts but no statistics, so "
                "course_rating is missing. Compute it from reviews() with the same "
                "min_confidence.",
                "min_confidence 大于 0 时，CourseScope 只给条数、不给统计，所以没有这门课的评分。"
                "请用同样的 min_confidence 调用 reviews() 自行计算。",
            )
        )

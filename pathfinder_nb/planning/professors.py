"""A plan's sources, and the best-rated recent professor of each of its courses."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pandas as pd

from ..core.errors import NotFoundError, ServiceError
from ..core.frames import attach_info, info
from ..core.http import Reply
from ..core.language import Phrase
from ..core.loop import in_thread, together
from ..core.queries import Call
from ..sources.coursescope.client import Client
from ..sources.coursescope.professors import ratings_in
from ..sources.grades.book import GradesClient
from ..sources.grades.service import distribution
from ..stats.professors import best_recent_professor, first_recent_year
from .columns import PLAN
from .courses import AnyCatalog

_WHO = Phrase(
    "The professor shown is the best rated of those who have taught that course since {year}, "
    "allowing for small samples. Reviewers choose themselves, and reviews do not say who "
    "teaches next.",
    "所列教授是 {year} 年以来教过该课的教授中评分最高的一位（已考虑样本大小）。"
    "评价是学生自愿提交的，也不能说明今后由谁授课。",
)
_FAILED = Phrase("The professors could not be looked up. {error}", "未能查到任课教授。{error}")
_TOO_MANY = Phrase(
    "Professors are left out. This program has too many courses to ask about them all, and to ask "
    "about only these would tell CourseScope what you have taken.",
    "这里没有列出教授。该专业的课程太多，无法逐一查询；而只查询计划中的课程，"
    "会让 CourseScope 得知你修过哪些课。",
)
_PROFESSOR_COLUMNS = {
    "best_professor": "professor",
    "best_rating": "course_rating",
    "best_n": "course_n",
}


class _Best(NamedTuple):
    """A course's best-rated recent professor."""

    row: dict[Any, Any]
    since: int | None
    """The first year that counts as recent."""
    replies: list[Reply]


@dataclass(frozen=True)
class PlanSources:
    catalog: AnyCatalog
    grades: GradesClient | None = None
    reviews: Client | None = None
    """For each course's best-rated professor."""
    best: dict[str, _Best] = field(default_factory=dict)
    """By course, so that a what-if need not ask again."""


async def with_professors(plan: pd.DataFrame, sources: PlanSources) -> pd.DataFrame:
    """One request a course. The plan stands without them, so a failure is only a note."""
    if sources.reviews is None:
        return plan
    about = info(plan)
    # Which courses are left tells which were taken, so a student's are asked for among the rest.
    own, cover = set(plan["course"].dropna()), about.details["could_lead_there"]
    if about.details["is_for_a_program"] and about.details["is_personal"] and not own <= set(cover):
        return attach_info(plan.copy(), replace(about, notes=(*about.notes, _TOO_MANY.say())))
    try:
        found = await best_professors(own.union(cover), sources)
    except ServiceError as error:
        best, notes = [_Best({}, None, [])] * len(plan), [_FAILED.say(error=error)]
    else:
        best = [found.get(key, _Best({}, None, [])) for key in plan["course"]]
        notes = [_WHO.say(year=each.since) for each in best if each.since][:1]
    columns = {
        name: pd.array([each.row.get(theirs) for each in best], PLAN.by_name[name].kind.dtype)
        for name, theirs in _PROFESSOR_COLUMNS.items()
    }
    requests = (*about.requests, *(reply for each in best for reply in each.replies))
    notes = list(dict.fromkeys([*about.notes, *notes]))
    return attach_info(
        plan.assign(**columns), replace(about, requests=requests, notes=tuple(notes))
    )


async def best_professors(keys: Collection[str], sources: PlanSources) -> dict[str, _Best]:
    assert sources.reviews
    wanted = sorted(set(keys) - sources.best.keys())
    found = await together(_best_in(key, sources.reviews, sources.grades) for key in wanted)
    sources.best.update(zip(wanted, found, strict=True))
    return {key: sources.best[key] for key in keys}


async def _best_in(key: str, reviews: Client, grades: GradesClient | None) -> _Best:
    call = Call(reviews)
    try:
        ratings = await ratings_in(call, key)
    except NotFoundError:
        return _Best({}, None, call.replies)
    classes = None
    if grades is not None:
        with suppress(NotFoundError):
            classes = await distribution(Call(grades), key, by="instructor")
    best = await in_thread(best_recent_professor, ratings, classes)
    return _Best(best or {}, first_recent_year(ratings) if best else None, call.replies)

"""The best-rated recent professor of each course in a plan."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import pandas as pd

from ....core._errors import NotFoundError, ServiceError
from ....core._loop import together
from ....core.frames._info import attach_info, info
from ....core.queries._call import Call
from ....core.text._language import Phrase
from ....sources.coursescope import _wire
from ....sources.coursescope._client import PAGE_SIZE, Client
from ....sources.coursescope._professors import get_pairs
from ...statistics._pooling import Prior
from .._schemas import PLAN

RECENT_YEARS = 3

_COLUMNS = ("best_professor", "best_rating", "best_n")
_WHO = Phrase(
    "The professor shown is the best rated of those reviewed in that course since {year}, "
    "allowing for small samples. Reviewers choose themselves, and reviews do not say who "
    "teaches next.",
    "所列教授是 {year} 年以来在该课有评价的教授中评分最高的一位（已考虑样本大小）。"
    "评价是学生自愿提交的，也不能说明今后由谁授课。",
)
_FAILED = Phrase("The professors could not be looked up. {error}", "未能查到任课教授。{error}")


async def with_professors(plan: pd.DataFrame, reviews: Client) -> pd.DataFrame:
    """One request a course. The plan stands without them, so a failure is only a note."""
    call, keys = Call(reviews), list(dict.fromkeys(plan["course"]))
    since = datetime.now(UTC).year - RECENT_YEARS
    try:
        found = await together(_best(call, key, since) for key in keys)
        note = _WHO.say(year=since)
    except ServiceError as error:
        found, note = [{} for _ in keys], _FAILED.say(error=error)
    best = dict(zip(keys, found, strict=True))
    columns = {
        name: pd.array([best[k].get(name) for k in plan["course"]], PLAN.by_name[name].kind.dtype)
        for name in _COLUMNS
    }
    about = info(plan)
    requests, notes = (*about.requests, *call.replies), tuple(dict.fromkeys([*about.notes, note]))
    return attach_info(plan.assign(**columns), replace(about, requests=requests, notes=notes))


async def _best(call: Call[Client], key: str, since: int) -> dict[str, Any]:
    candidates: list[tuple[Any, Any, int]] = []
    with suppress(NotFoundError):
        found, _, _ = await get_pairs(
            call,
            f"/courses/{key}/professors",
            _wire.CourseProfessors,
            None,
            sort_by="reviews_desc",
            limit=PAGE_SIZE,
        )
        for item in found["items"]:
            stats = item["course_stats"]
            if stats is None or stats["overall"]["rating_mean"] is None:
                continue
            last_year = max(map(int, stats["calendar_years"]), default=0)
            if last_year >= since:
                overall = stats["overall"]
                candidates.append((item["name"], overall["rating_mean"], overall["rating_n"]))
    if not candidates:
        return {}
    return dict(zip(_COLUMNS, max(candidates, key=lambda c: _pooled(*c[1:])), strict=True))


def _pooled(mean: float, n: int) -> float:
    """What `pf.stats.estimate` gives for one course, so that one lucky review does not win."""
    prior = Prior()
    between = prior.professor_sd**2 + prior.course_sd**2
    trust = between / (between + prior.review_sd**2 / n)
    return trust * mean + (1 - trust) * prior.mean

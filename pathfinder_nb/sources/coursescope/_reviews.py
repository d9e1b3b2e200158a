"""Reviews by professor or by course."""

from __future__ import annotations

import html.entities
import json
import re
from functools import partial
from typing import Annotated, Any

import pandas as pd
from pydantic import Field

from ...core._errors import InvalidArgumentError
from ...core._loop import together
from ...core.queries._arguments import Words
from ...core.queries._query import Query, Tool
from ...core.text._language import Phrase, say
from . import _schemas, _wire
from ._client import PAGE_SIZE, CourseScopeCall
from ._course_names import explaining_unknown, resolve_courses, warn_if_split
from ._paging import Listing, read_listings
from ._parameters import (
    AnyCourse,
    AnyProfessor,
    Cursor,
    MinConfidence,
    PagedLimit,
    Since,
    Until,
    combinations,
)
from ._professor_names import Who, resolve_professors
from ._professors import get_pairs

_ATTENDANCE = {"mandatory": True, "non mandatory": False, "not mandatory": False}
# Only with its semicolon: `html.unescape` alone would turn "hw&notes" into "hw¬es".
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w{2,32};)")
_DOUBTFUL_LINKS = ["family", "unresolved"]

IncludeRaw = Annotated[
    bool, Words.SWITCH, Field(description="Add the importer's record as a raw_record column")
]


@Query.of(
    _schemas.REVIEWS_WITH_RAW,
    Phrase("Reviews", "学生评价"),
    Tool(
        "Read the newest reviews of a professor, a course or both.",
        optional=("professor", "course", "since", "all"),
        fixed={"limit": 50},
        one_by_one=False,
    ),
)
async def reviews(
    call: CourseScopeCall,
    professor: AnyProfessor = None,
    course: AnyCourse = None,
    since: Since = None,
    until: Until = None,
    limit: PagedLimit = PAGE_SIZE,
    *,
    min_confidence: MinConfidence = None,
    include_raw: IncludeRaw = False,
    cursor: Cursor = None,
) -> pd.DataFrame:
    """Whole reviews, newest first for each professor. A course alone covers all its professors."""
    if professor is None and course is None:
        raise InvalidArgumentError(
            say("Name a professor, a course or both.", "请指定教授或课程，或两者都指定。")
        )
    check_filters(course, since, until, min_confidence)
    schema = _schemas.REVIEWS_WITH_RAW if include_raw else _schemas.REVIEWS
    keys = [] if course is None else await resolve_courses(call, course)
    pairs: list[tuple[str | None, Who]]
    crowded: list[str] = []
    if professor is None:
        staff = await together(_professors_of(call, key, min_confidence) for key in keys)
        pairs = [(key, who) for key, people in zip(keys, staff, strict=True) for who in people]
        crowded = [key for key, people in zip(keys, staff, strict=True) if len(people) >= PAGE_SIZE]
    else:
        pairs = combinations([*keys] or [None], await resolve_professors(call, professor))

    listings = [
        Listing(
            f"/professors/{who.id}/reviews",
            _wire.ReviewPage,
            params={
                "course": key,
                "from": since,
                "to": until,
                "min_confidence": min_confidence,
                "include_raw": 1 if include_raw else None,
            },
            keywords={
                "professor": who.id,
                "course": key,
                "since": since,
                "until": until,
                "min_confidence": min_confidence,
                "include_raw": include_raw or None,
            },
            to_record=partial(_review_record, who, key),
            rows=call.new_rows(schema),
        )
        for key, who in pairs
    ]
    await read_listings(call, listings, limit, cursor)
    for key in crowded:
        call.total = None
        call.cut_short(
            say(
                f"{key} may have more professors than the {PAGE_SIZE} that CourseScope lists; the "
                "most reviewed were read.",
                f"{key} 的教授可能多于 CourseScope 列出的 {PAGE_SIZE} 位；已读取评价最多的那些。",
            ),
            *(listing.rows for listing in listings if listing.params["course"] == key),
        )
    await together(warn_if_split(call, key) for key in keys)
    frame = call.frame(schema)
    if min_confidence and (doubtful := frame["link_relationship"].isin(_DOUBTFUL_LINKS).sum()):
        call.warn(
            say(
                f"Despite min_confidence, the exact course is uncertain for {doubtful} of these "
                "reviews; see link_relationship.",
                f"尽管设置了 min_confidence，仍有 {doubtful} 条评价无法确定具体课程，"
                "见 link_relationship。",
            )
        )
    return each_review_once(call, frame) if len(keys) > 1 else frame


def check_filters(
    course: object, since: object, until: object, min_confidence: float | None
) -> None:
    if since and until and str(since) > str(until):
        raise InvalidArgumentError(
            say(
                f"since ({since}) is later than until ({until}).",
                f"since（{since}）晚于 until（{until}）。",
            )
        )
    if min_confidence and course is None:
        raise InvalidArgumentError(
            say(
                "min_confidence needs a course: without one, CourseScope silently ignores it.",
                "min_confidence 需要同时指定课程，否则 CourseScope 会直接忽略它。",
            )
        )


def each_review_once(call: CourseScopeCall, frame: pd.DataFrame) -> pd.DataFrame:
    """A review can be linked to two of the courses asked for; it must not count twice."""
    once = frame.drop_duplicates("review_id", ignore_index=True)
    if repeats := len(frame) - len(once):
        call.total = None
        call.warn(
            say(
                "Reviews linked to more than one of these courses are listed once, under the "
                f"first (repeats left out: {repeats}). For one course's figures, ask for it alone.",
                f"与多门课程相关的评价只列一次，记在第一门之下（略去重复 {repeats} 条）。"
                "要看某一门课的数据，请单独查询。",
            )
        )
    return once


async def _professors_of(
    call: CourseScopeCall, key: str, min_confidence: float | None
) -> list[Who]:
    async with explaining_unknown(call, key):
        found, _, _ = await get_pairs(
            call,
            f"/courses/{key}/professors",
            _wire.CourseProfessors,
            min_confidence,
            sort_by="reviews_desc",
            limit=PAGE_SIZE,
        )
    return [Who(item["id"], item["name"]) for item in found["items"]]


def _review_record(who: Who, course: str | None, review: dict[str, Any]) -> dict[str, Any]:
    """Adds our fields in place; this runs once for every review, so it copies nothing."""
    links = review["course_links"]
    # Links come surest first. The review's own `course_key` is only the student's label.
    link = next((link for link in links if course in (None, link["course_key"])), None)
    review["link"] = link
    review["course"] = course or (link and link["course_key"])
    review["links"] = "; ".join(
        [f"{link['course_key']}:{link['relationship']}:{link['confidence']}" for link in links]
    )
    review["professor_id"], review["professor"] = who
    review["comment"] = decoded(review.get("comment"))
    review["tags"] = decoded("; ".join(review.get("rating_tags", ())))
    review["attendance"] = _ATTENDANCE.get((review.get("attendance_mandatory") or "").lower())
    if review.get("raw_record") is not None:
        review["raw_record"] = json.dumps(review["raw_record"], ensure_ascii=False)
    return review


def decoded(text: str | None) -> str | None:
    """Some reviews were stored with `&quot;` for a quotation mark. The result is still text."""
    return _ENTITY.sub(_character, text) if text and "&" in text else text


def _character(entity: re.Match[str]) -> str:
    if entity[1].startswith("#"):
        return html.unescape(entity[0])
    return html.entities.html5.get(entity[1], entity[0])

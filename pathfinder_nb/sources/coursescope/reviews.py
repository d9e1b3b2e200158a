"""Queries on reviews: by professor, by course, and by the words in them."""

from __future__ import annotations

import asyncio
import html.entities
import json
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import Field

from ...core.arguments import ANY_CASE, Words, clean_text, items_of, list_of, optional_text
from ...core.codes import has_chinese
from ...core.errors import InvalidArgumentError, InvalidReplyError
from ...core.frames import Rows
from ...core.hints import with_hint
from ...core.language import Phrase, say
from ...core.loop import together
from ...core.queries import Query, Tool
from . import wire
from .arguments import (
    AnyCourse,
    AnyProfessor,
    Cursor,
    MinConfidence,
    PagedLimit,
    Since,
    Until,
    Who,
    combinations,
    explaining_unknown,
    resolve_courses,
    resolve_professors,
    warn_if_split,
)
from .client import PAGE_SIZE, CourseScopeCall, get
from .frames import REVIEW_HITS, REVIEWS, REVIEWS_WITH_RAW
from .professors import get_pairs

# Reading lists of reviews page by page, only as far as asked.

# Separates our fingerprint from the service's cursor, which is URL-safe base64.
_SEAL = "~"
# An unfinished list holds its rows as dicts. This many keep every request slot busy.
_OPEN_LISTINGS = 8


_NEWEST_READ = with_hint(
    Phrase(
        "Read {read:,} of {total:,} reviews, newest first.",
        "共 {total:,} 条评价，已读取最新的 {read:,} 条。",
    ),
    Phrase("Use limit=None (--all) for every page.", "要全部读取，请用 limit=None（--all）。"),
)


@dataclass(eq=False)
class Listing:
    """One list that the service pages through with a cursor."""

    path: str
    shape: type[wire.ReviewPage] | type[wire.ReviewHitPage]
    params: dict[str, Any]
    keywords: dict[str, Any]
    """What a user would pass to ask for this list alone."""
    to_record: Callable[[Any], dict[str, Any]]
    rows: Rows
    total: int | None = None
    first_page: dict[str, Any] = field(default_factory=dict)
    """The first reply, without its rows."""

    @property
    def fingerprint(self) -> str:
        """The service accepts a cursor under other filters and silently skips rows; we check."""
        filters = {k: v for k, v in self.params.items() if v and k != "include_raw"}
        return f"{zlib.crc32(json.dumps([self.path, filters], sort_keys=True).encode()):08x}"


async def read_listings(
    call: CourseScopeCall, listings: Sequence[Listing], limit: int | None, cursor: str | None
) -> None:
    start = None if cursor is None else _unseal(call, cursor, listings)
    for listing in listings:
        _remember_position(call, listing, start)
    turns = asyncio.Semaphore(_OPEN_LISTINGS)

    async def read(listing: Listing) -> None:
        async with turns:
            await _read(call, listing, limit, start)

    try:
        await together(map(read, listings))
    finally:
        totals = [listing.total for listing in listings if listing.total is not None]
        call.total = sum(totals) if len(totals) == len(listings) else None
    if cursor is not None:
        call.cut_short(
            say(
                "These rows continue an earlier result and lack its rows.",
                "这些行接续之前的结果，不含之前的那些行。",
            ),
            listings[0].rows,
        )
    if call.resume:
        call.cut_short(
            _NEWEST_READ.say(read=call.rows_read, total=call.total),
            *(listing.rows for listing in listings if listing in call.resume),
        )


async def _read(
    call: CourseScopeCall, listing: Listing, limit: int | None, cursor: str | None
) -> None:
    rows, visited = listing.rows, {cursor}
    while limit is None or rows.count < limit:
        size = PAGE_SIZE if limit is None else min(PAGE_SIZE, limit - rows.count)
        page: Any
        async with explaining_unknown(call, listing.params["course"]):
            page, reply = await get(
                call, listing.path, listing.shape, **listing.params, limit=size, cursor=cursor
            )
        items, cursor = page.pop("items"), page["next_cursor"]
        if cursor is not None and (cursor in visited or not items):
            raise InvalidReplyError(
                say("CourseScope's paging does not advance.", "CourseScope 的分页没有前进。"),
                url=reply.url,
            )
        if listing.total is None:
            listing.total, listing.first_page = page["total_count"], page
            call.rows_expected += min(page["total_count"], limit or page["total_count"])
        else:
            call.paging = True
        rows.add(map(listing.to_record, items), reply)
        if cursor is None:
            del call.resume[listing]
            if None in visited and rows.count < page["total_count"]:
                call.cut_short(
                    say(
                        "CourseScope ended a list before the total that it gave.",
                        "CourseScope 返回的条数少于它给出的总数。",
                    ),
                    rows,
                )
            break
        visited.add(cursor)
        _remember_position(call, listing, cursor)
    rows.compact()


def _remember_position(call: CourseScopeCall, listing: Listing, cursor: str | None) -> None:
    sealed = cursor and f"{listing.fingerprint}{_SEAL}{cursor}"
    keywords = {**listing.keywords, "cursor": sealed}
    call.resume[listing] = {name: value for name, value in keywords.items() if value is not None}


def _unseal(call: CourseScopeCall, cursor: str, listings: Sequence[Listing]) -> str:
    if len(listings) != 1:
        raise InvalidArgumentError(
            say(
                "A cursor continues one list. Pass each entry of pf.info(frame).resume as "
                "keywords.",
                "一个 cursor 只能接续一个列表。"
                "请把 pf.info(frame).resume 的每一项作为关键字参数传入。",
            )
        )
    fingerprint, sealed, position = cursor.partition(_SEAL)
    if not sealed:
        call.warn(
            say(
                "This cursor is the service's own: rows are skipped if the filters changed.",
                "这是服务自己的 cursor：如果筛选条件变了，会漏掉一些行。",
            )
        )
        return cursor
    if fingerprint != listings[0].fingerprint or not position:
        raise InvalidArgumentError(
            say(
                "This cursor belongs to a query with other filters, and would skip rows here. "
                "Pass an entry of pf.info(frame).resume as keywords.",
                "这个 cursor 属于筛选条件不同的查询，用在这里会漏行。"
                "请把 pf.info(frame).resume 的一项作为关键字参数传入。",
            )
        )
    return position


# Reviews by professor or by course.

_ATTENDANCE = {"mandatory": True, "non mandatory": False, "not mandatory": False}
# Only with its semicolon: `html.unescape` alone would turn "hw&notes" into "hw¬es".
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w{2,32};)")
_DOUBTFUL_LINKS = ["family", "unresolved"]

IncludeRaw = Annotated[
    bool, Words.SWITCH, Field(description="Add the importer's record as a raw_record column")
]


@Query.of(
    REVIEWS_WITH_RAW,
    Phrase("Reviews", "学生评价"),
    Tool(
        "The newest reviews of a professor, a course or both.",
        optional=("professor", "course", "since", "all"),
        fixed={"limit": 50},
        latest_first="date",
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
    schema = REVIEWS_WITH_RAW if include_raw else REVIEWS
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
            wire.ReviewPage,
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
            wire.CourseProfessors,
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


# Keyword search in the text of all reviews.

MOST_TERMS = 10
_MAX_TERM_LENGTH = 80
_PROFESSOR_MATCHES_LIMIT = 20


def _words(text: str) -> str:
    """The text as the service's index sees it, with a space on both sides of every word."""
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))
    return " ".join(["", *re.findall(r"[^\W_]+", unaccented), ""])


def _read_term(value: object) -> list[str]:
    term = clean_text(value, longest=_MAX_TERM_LENGTH)
    if not _words(term).strip():
        raise ValueError(
            say(
                f"{term!r} has no letter or digit, so it can match nothing",
                f"{term!r} 不含字母或数字，无法匹配任何内容",
            )
        )
    return [term]


Terms = Annotated[
    str | Iterable[str],
    list_of(_read_term),
    Words.EACH,
    Field(description="1 to 10 English words or phrases; only whole words match"),
]
Mode = Annotated[
    Literal["any", "all"], ANY_CASE, Field(description="any or all of the terms in one comment")
]
Department = Annotated[
    str | None,
    optional_text(100),
    Words.PHRASE,
    Field(description="The professors' whole department label, such as Mathematics"),
]


@Query.of(
    REVIEW_HITS,
    Phrase("Reviews that mention", "含关键词的评价"),
    Tool(
        "Reviews with any of 1-10 exact English words or phrases.",
        optional=("course", "professor"),
        fixed={"limit": 50},
        latest_first="date",
        one_by_one=False,
    ),
)
async def search_reviews(
    call: CourseScopeCall,
    terms: Terms,
    *,
    mode: Mode = "any",
    professor: AnyProfessor = None,
    course: AnyCourse = None,
    department: Department = None,
    since: Since = None,
    until: Until = None,
    min_confidence: MinConfidence = None,
    limit: PagedLimit = PAGE_SIZE,
    cursor: Cursor = None,
) -> pd.DataFrame:
    """Reviews whose comment holds the terms, newest first."""
    wanted = items_of(terms)
    if len(wanted) > MOST_TERMS:
        raise InvalidArgumentError(
            say(
                f"terms: give at most {MOST_TERMS}, not {len(wanted)}.",
                f"terms：最多 {MOST_TERMS} 个，现在有 {len(wanted)} 个。",
            )
        )
    check_filters(course, since, until, min_confidence)
    _warn_of_terms(call, wanted)
    keys = [] if course is None else await resolve_courses(call, course)
    people = [] if professor is None else await resolve_professors(call, professor)
    phrases = {term: _words(term) for term in wanted}
    shared = {"mode": mode, "department": department, "min_confidence": min_confidence}
    courses: list[str | None] = [*keys] or [None]
    ids: list[int | None] = [who.id for who in people] or [None]
    listings = [
        Listing(
            "/reviews/search",
            wire.ReviewHitPage,
            params={"term": wanted, "course": key, "professor_id": who, "from": since, "to": until}
            | shared,
            keywords={"terms": wanted, "course": key, "professor": who}
            | {"since": since, "until": until}
            | shared,
            to_record=partial(_hit_record, phrases, key),
            rows=call.new_rows(REVIEW_HITS),
        )
        for key, who in combinations(courses, ids)
    ]
    await read_listings(call, listings, limit, cursor)
    if len(listings) == 1:
        top = listings[0].first_page.get("professor_matches", [])
        call.details["professor_matches"] = top
        call.details["professor_matches_complete"] = len(top) < _PROFESSOR_MATCHES_LIMIT
    if department and not call.rows_read:
        call.warn(
            say(
                f"Nothing matched. Is {department!r} a whole label from the department column?",
                f"没有匹配的结果。{department!r} 是 department 列中的完整名称吗？",
            )
        )
    await together(warn_if_split(call, key) for key in keys)
    frame = call.frame(REVIEW_HITS)
    return each_review_once(call, frame) if len(keys) > 1 else frame


def _hit_record(phrases: dict[str, str], course: str | None, hit: dict[str, Any]) -> dict[str, Any]:
    comment, professor = decoded(hit["comment"]), hit["professor"]
    indexed = _words(comment or "")
    return hit | {
        "comment": comment,
        "snippet": decoded(hit.get("snippet")),
        "course": course,
        "professor_id": professor["id"],
        "professor": professor["name"],
        "department": professor.get("department"),
        # Worked out again: the service's own list finds "exam" in "examples".
        "matched_terms": "; ".join(term for term, words in phrases.items() if words in indexed),
    }


def _warn_of_terms(call: CourseScopeCall, terms: list[str]) -> None:
    for term in terms:
        if has_chinese(term):
            call.warn(
                say(
                    f"{term!r} is Chinese, and the reviews are in English: few or no matches say "
                    "nothing about the topic. Search for English words.",
                    f"{term!r} 是中文，而评价是英文的：匹配很少或没有，并不说明任何问题。"
                    "请用英文词搜索。",
                )
            )
        elif "," in term:
            call.warn(
                say(
                    f"{term!r} is searched as one phrase. Give separate terms as a list.",
                    f"{term!r} 会被当作一个短语搜索。多个词请写成列表。",
                )
            )
        elif re.search(r"[+#*]|-$", term):
            call.warn(
                say(
                    f"The search ignores punctuation: {term!r} finds {_words(term).strip()!r}.",
                    f"搜索会忽略标点：{term!r} 实际查找的是 {_words(term).strip()!r}。",
                )
            )

"""Keyword search in the text of all reviews."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import Field

from ...core._errors import InvalidArgumentError
from ...core._loop import together
from ...core.queries._arguments import ANY_CASE, Words, clean_text, items_of, list_of, optional_text
from ...core.queries._query import Query, Tool
from ...core.text._codes import has_chinese
from ...core.text._language import Phrase, say
from . import _schemas, _wire
from ._client import PAGE_SIZE, CourseScopeCall
from ._course_names import resolve_courses, warn_if_split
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
from ._professor_names import resolve_professors
from ._reviews import check_filters, decoded, each_review_once

_MAX_TERMS = 10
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
    _schemas.REVIEW_HITS,
    Phrase("Reviews that mention", "含关键词的评价"),
    Tool(
        "Find reviews that contain any of 1-10 exact English words or phrases.",
        optional=("course", "professor"),
        fixed={"limit": 50},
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
    if len(wanted) > _MAX_TERMS:
        raise InvalidArgumentError(
            say(
                f"terms: give at most {_MAX_TERMS}, not {len(wanted)}.",
                f"terms：最多 {_MAX_TERMS} 个，现在有 {len(wanted)} 个。",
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
            _wire.ReviewHitPage,
            params={"term": wanted, "course": key, "professor_id": who, "from": since, "to": until}
            | shared,
            keywords={"terms": wanted, "course": key, "professor": who}
            | {"since": since, "until": until}
            | shared,
            to_record=partial(_hit_record, phrases, key),
            rows=call.new_rows(_schemas.REVIEW_HITS),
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
    frame = call.frame(_schemas.REVIEW_HITS)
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

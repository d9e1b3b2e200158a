"""Searching the forum, and paging through what a search found."""

from __future__ import annotations

import copy
from dataclasses import replace
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import Field, PlainValidator

from ...core._errors import ServiceError
from ...core.frames._days import BEIJING
from ...core.queries._arguments import (
    ANY_CASE,
    NOT_A_FLAG,
    Words,
    clean_text,
    first_day,
    last_day,
    list_of,
)
from ...core.queries._call import Call
from ...core.queries._query import Query, Tool
from ...core.text._language import Phrase, say
from ._boards import board_id_of
from ._client import Client
from ._errors import InvalidDate, InvalidQuery
from ._keywords import as_typed, terms_of
from ._ranking import Sort
from ._schemas import TOPICS
from ._search_steps import Request
from ._snapshots import Snapshot, kept_snapshot, new_search, recent_snapshot

MOST_TERMS = 5

_Limit = Annotated[int, Field(ge=1, le=200, description="Topics in this page"), NOT_A_FLAG]


def _board(value: object) -> str | None:
    return None if value is None else clean_text(str(value), longest=18)


@Query.of(
    TOPICS,
    Phrase("Forum search", "论坛搜索"),
    Tool(
        "Find CC98 topics by a few Chinese words. It is slow: search once or twice.",
        optional=("board", "since"),
    ),
)
async def search(
    call: Call[Client],
    keyword: Annotated[
        str, PlainValidator(as_typed), Words.PHRASE, Field(description="What to look for")
    ],
    *,
    terms: Annotated[
        Any,
        list_of(lambda value: [as_typed(value, 30)], optional=True),
        Words.EACH,
        Field(description=f"Up to {MOST_TERMS} words, in place of the automatic split"),
    ] = None,
    board: Annotated[
        int | str | None, PlainValidator(_board), Field(description="A board's name or number")
    ] = None,
    depth: Annotated[
        Literal["quick", "balanced", "deep"], ANY_CASE, Field(description="quick, balanced or deep")
    ] = "balanced",
    sort: Annotated[
        Sort, ANY_CASE, Field(description="relevance, newest or popular")
    ] = "relevance",
    since: Annotated[
        Any,
        PlainValidator(lambda value: first_day(value, zone=BEIJING)),
        Field(description="Posted on or after this day, in Beijing"),
    ] = None,
    until: Annotated[
        Any,
        PlainValidator(lambda value: last_day(value, zone=BEIJING)),
        Field(description="Posted on or before this day, in Beijing"),
    ] = None,
    limit: _Limit = 10,
    refresh: Annotated[
        bool, Words.SWITCH, Field(description="Search again, even within two minutes")
    ] = False,
) -> pd.DataFrame:
    """Topics found by title, ranked by what their titles and first posts hold."""
    if terms and len(terms) > MOST_TERMS:
        raise InvalidQuery(
            say(f"terms: give at most {MOST_TERMS}.", f"terms：最多 {MOST_TERMS} 个。")
        )
    if since and until and since > until:
        raise InvalidDate(
            say(
                f"since ({since}) is after until ({until}).",
                f"since（{since}）晚于 until（{until}）。",
            )
        )
    await call.client.require_login()
    board_id = await board_id_of(call, str(board)) or None if board else None
    request = Request(keyword, tuple(terms_of(keyword, terms)), board_id, depth, sort, since, until)
    if not refresh and (recent := recent_snapshot(call.client, request)):
        return _page(call, recent, 0, limit, cached=True)
    running, keep = new_search(call, request)

    def first_page(stopped_by: ServiceError | None) -> pd.DataFrame:
        return _page(call, keep(stopped_by), 0, limit, cached=False)

    interrupted = ServiceError(say("It was interrupted.", "它被中断了。"))
    call.if_interrupted = lambda: call.finish(first_page(interrupted)) if running.kept else None
    await running.run()
    if running.stopped_by and not running.kept:
        raise running.stopped_by
    return first_page(running.stopped_by)


@Query.of(TOPICS, Phrase("Forum search", "论坛搜索"), tool=None)
async def results(
    call: Call[Client],
    search_id: Annotated[
        str, PlainValidator(clean_text), Field(description="From pf.info(frame).search_id")
    ],
    *,
    offset: Annotated[int, Field(ge=0, description="Topics to skip"), NOT_A_FLAG] = 0,
    limit: _Limit = 10,
) -> pd.DataFrame:
    """Another page of a search from the last 15 minutes. It makes no request."""
    return _page(call, kept_snapshot(call.client, search_id, offset), offset, limit, cached=True)


def _page(
    call: Call[Client], snapshot: Snapshot, offset: int, limit: int, *, cached: bool
) -> pd.DataFrame:
    rows, end, details = call.new_rows(TOPICS), offset + limit, copy.deepcopy(snapshot.details)
    rows.complete = False
    for record, reply in snapshot.rows[offset:end]:
        rows.add([record], reply)
    if cached:
        call.replies = [replace(reply, cached=True) for reply in snapshot.replies]
    if snapshot.stop_reason:
        call.cut_short(snapshot.stop_reason)
    call.warn(details["coverage"]["scope"])
    next_offset = snapshot.next_offset(offset, limit)
    if next_offset is not None:
        call.resume[None] = {"search_id": details["search_id"], "offset": end, "limit": limit}
    place: dict[str, Any] = {
        "limit": limit,
        "cached": cached,
        "offset": offset,
        "next_offset": next_offset,
    }
    call.details = details | place
    return call.frame(TOPICS)

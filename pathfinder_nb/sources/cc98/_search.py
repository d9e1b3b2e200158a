"""Searching the forum, and paging through what a search found."""

from __future__ import annotations

import copy
import functools
import uuid
from collections import deque
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import Field, PlainValidator

from ...core._errors import InvalidArgumentError, ServiceError
from ...core._http import Reply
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
from ...core.text._folding import folded
from ...core.text._language import Phrase, say
from ._boards import board_id_of
from ._client import Client
from ._keywords import as_typed, terms_of
from ._links import floor_url
from ._pacing import Pacer
from ._ranking import TIERS, Candidate, Sort
from ._schemas import TOPICS
from ._search_steps import Request, Search
from ._wire import iso_time

_MOST_TERMS = 5
_MOST_SNAPSHOTS = 20
_KEPT_SECONDS = 15 * 60
_REUSED_SECONDS = 120

_Limit = Annotated[int, Field(ge=1, le=200, description="Topics in this page"), NOT_A_FLAG]


@dataclass(frozen=True)
class _Snapshot:
    request: Request
    session_id: str | None
    started: float
    rows: list[tuple[dict[str, Any], Reply]]
    replies: list[Reply]
    stop_reason: str | None
    details: dict[str, Any]


@functools.cache
def _snapshots(_of_this_forum: Pacer) -> deque[_Snapshot]:
    return deque(maxlen=_MOST_SNAPSHOTS)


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
        Field(description=f"Up to {_MOST_TERMS} words, in place of the automatic split"),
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
    if terms and len(terms) > _MOST_TERMS:
        raise InvalidArgumentError(
            say(f"terms: give at most {_MOST_TERMS}.", f"terms：最多 {_MOST_TERMS} 个。")
        )
    if since and until and since > until:
        raise InvalidArgumentError(
            say(
                f"since ({since}) is after until ({until}).",
                f"since（{since}）晚于 until（{until}）。",
            )
        )
    client = call.client
    await client.require_login()
    board_id = await board_id_of(call, str(board)) or None if board else None
    request = Request(keyword, tuple(terms_of(keyword, terms)), board_id, depth, sort, since, until)
    session_id, started = client.session_id, client.pacer.clock.now()
    for old in reversed(list(_snapshots(client.pacer))):
        is_fresh = not (refresh or old.stop_reason) and started - old.started < _REUSED_SECONDS
        if is_fresh and (old.request, old.session_id) == (request, session_id):
            return _page(call, old, 0, limit, cached=True)
    running, fetched_at = Search(call, request), datetime.now(UTC)

    def first_page(stopped_by: ServiceError | None) -> pd.DataFrame:
        client.require_session(session_id)
        rows = [
            (_record(running, c, client), c.reply)
            for c in running.ranking.ordered(running.kept, sort)
        ]
        reason = stopped_by and say("The search is partial. ", "搜索不完整。") + str(stopped_by)
        details = _details(running, rows, fetched_at, "partial" if reason else "complete")
        snapshot = _Snapshot(
            request, session_id, started, rows, call.replies, reason or None, details
        )
        _snapshots(client.pacer).append(snapshot)
        return _page(call, snapshot, 0, limit, cached=False)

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
    client = call.client
    for old in list(_snapshots(client.pacer)):
        is_kept = client.pacer.clock.now() - old.started < _KEPT_SECONDS
        if is_kept and old.details["search_id"] == search_id:
            client.require_session(old.session_id)
            if offset > len(old.rows):
                raise InvalidArgumentError(
                    say(
                        f"offset: that search has {len(old.rows)} topics.",
                        f"offset：那次搜索只有 {len(old.rows)} 个帖子。",
                    )
                )
            return _page(call, old, offset, limit, cached=True)
    raise InvalidArgumentError(
        say(
            f"That search has expired, or never was: the last {_MOST_SNAPSHOTS} are kept for 15 "
            "minutes. Search again.",
            f"那次搜索已过期或不存在：只保留最近 {_MOST_SNAPSHOTS} 次，每次 15 分钟。请重新搜索。",
        )
    )


def _page(
    call: Call[Client], snapshot: _Snapshot, offset: int, limit: int, *, cached: bool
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
    has_more = end < len(snapshot.rows)
    if has_more:
        call.resume[None] = {"search_id": details["search_id"], "offset": end, "limit": limit}
    place: dict[str, Any] = {
        "limit": limit,
        "cached": cached,
        "offset": offset,
        "next_offset": end if has_more else None,
    }
    call.details = details | place
    return call.frame(TOPICS)


def _details(
    running: Search, rows: list[tuple[dict[str, Any], Reply]], fetched_at: datetime, status: str
) -> dict[str, Any]:
    return {
        "search_id": str(uuid.uuid4()),
        "keyword": running.request.phrase,
        "terms": [folded(term) for term in running.request.terms],
        "status": status,
        "fetched_at": fetched_at,
        "expires_at": fetched_at + timedelta(seconds=_KEPT_SECONDS),
        "total_candidates": len(rows),
        "exact_matches": sum(record["match"].startswith("exact") for record, _ in rows),
        "coverage": running.coverage(),
    }


def _record(running: Search, candidate: Candidate, client: Client) -> dict[str, Any]:
    topic, post, tier = candidate.topic, candidate.first_post, running.ranking.tier(candidate)
    opening = floor_url(client.site(candidate.reply), topic["id"], 1)
    return {
        **topic,
        "topic_id": topic["id"],
        "title": topic["title"][:500],
        "match": tier,
        "match_reason": TIERS[tier],
        "matched_terms": " ".join(running.ranking.matched_terms(candidate)),
        "snippet": running.ranking.snippet(candidate),
        "board": topic.get("boardName"),
        "board_id": topic.get("boardId"),
        "author": None if topic.get("isAnonymous") else topic.get("userName"),
        "created_at": iso_time(topic.get("time")),
        "last_reply_at": iso_time(topic.get("lastPostTime")),
        # On a stand-in, the address without a page is the API's.
        "url": opening if candidate.reply.demo else opening.removesuffix("/1#1"),
        "first_post_verification": candidate.verification,
        "evidence_post_id": post and post.get("id"),
        "evidence_floor": post and post["floor"],
        "evidence_url": post and opening,
    }

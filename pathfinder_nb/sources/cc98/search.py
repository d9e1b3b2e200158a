"""Searching the forum within a budget, and paging through what was found."""

from __future__ import annotations

import copy
import functools
import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal, NamedTuple, cast

import pandas as pd
from pydantic import Field, PlainValidator

from ...core.arguments import ANY_CASE, NOT_A_FLAG, Words, clean_text, first_day, last_day, list_of
from ...core.columns import BEIJING
from ...core.errors import HTTPStatusError, ServiceError
from ...core.http import Reply
from ...core.language import Phrase, say
from ...core.queries import Call, Query, Tool
from ...core.text import folded
from .client import OFF_CAMPUS, Client
from .columns import TOPICS
from .ranking import (
    TIERS,
    Candidate,
    Ranking,
    Sort,
    as_typed,
    feedback,
    last_resorts,
    simplified,
    terms_of,
    variants_of,
)
from .topics import board_id_of, body_of, fetch_posts
from .wire import (
    READ_GAP,
    InvalidDate,
    InvalidOffset,
    InvalidQuery,
    OutOfTime,
    Pacer,
    SearchExpired,
    SearchOutOfTime,
    Topic,
    WrappedTopics,
    floor_url,
    iso_time,
    moment,
)

# One search in progress: recall by title, then verify first posts, within a budget.

_PAGE_SIZE = 20
_ENOUGH = 10
_USUAL_REPLY_SECONDS = 0.2


class Depth(NamedTuple):
    phrase_pages: int
    first_posts: int
    calls: int
    seconds: int
    """Includes the gaps between requests."""
    has_feedback: bool


DEPTHS = {
    "quick": Depth(1, 5, 10, 20, False),
    "balanced": Depth(2, 12, 20, 40, True),
    "deep": Depth(3, 24, 32, 70, True),
}


@dataclass(frozen=True)
class Request:
    phrase: str
    terms: tuple[str, ...]
    board_id: int | None
    depth: str
    sort: Sort
    since: str | None
    until: str | None


class Search:
    def __init__(self, call: Call[Client], request: Request) -> None:
        self._call, self.request, self._depth = call, request, DEPTHS[request.depth]
        self._deadline = call.client.pacer.clock.now() + self._depth.seconds
        self.ranking = Ranking(request.phrase, request.terms)
        self.kept: list[Candidate] = []
        self.stopped_by: ServiceError | None = None
        self._seen: set[int] = set()
        self._pages: list[dict[str, Any]] = []
        self._limits: list[str] = []
        self._calls = self._filtered_out = self._unknown_dates = 0

    async def run(self) -> None:
        """Titles that were found are worth verifying even if the forum refuses a later search."""
        for phase in (self._recall, self._verify):
            try:
                await phase()
            except OutOfTime:
                self.stopped_by = self._out_of_time()
            except ServiceError as error:
                self.stopped_by = error
                if getattr(error, "code", None) != "FORBIDDEN":
                    break
        if self._call.steps:
            self._call.steps = self._calls, self._calls

    def _out_of_time(self) -> SearchOutOfTime:
        seconds, depth = self._depth.seconds, self.request.depth
        limited = say("CC98 may be limiting requests.", "CC98 可能正在限流。")
        return SearchOutOfTime(
            say(
                f"The {seconds} seconds of a {depth} search ran out. ",
                f"{depth} 搜索的 {seconds} 秒已用完。",
            )
            + (limited if self._call.replies else OFF_CAMPUS.say())
        )

    async def _recall(self) -> None:
        request, depth = self.request, self._depth
        phrase, *variants = variants_of(simplified(request.phrase), request.terms)
        if phrase != request.phrase:
            variants.insert(0, request.phrase)  # a few members write traditional characters too
        titles = await self._search(phrase, depth.phrase_pages)
        widening = feedback(phrase, request.terms, titles) if depth.has_feedback else []
        room = depth.calls - depth.first_posts - self._calls - len(widening)
        if len(variants) > room:
            self._limits.append("variant_cap")
        planned = list(dict.fromkeys([*variants[:room], *widening]))
        for variant in planned:
            await self._search(variant, 1)
        hits = {page["keyword"]: page["returned"] for page in self._pages}
        further = [(each, 0) for each in last_resorts(request.terms, hits) if each not in hits]
        further += [(each, 1) for each in variants if hits.get(each) == _PAGE_SIZE]
        for variant, pages_read in further:
            strong = sum(self.ranking.tier(each) != "weak" for each in self.kept)
            if strong >= _ENOUGH or self._calls == depth.calls - depth.first_posts:
                break
            await self._search(variant, pages_read + 1, pages_read)

    async def _search(self, keyword: str, pages: int, pages_read: int = 0) -> list[str]:
        """Returns the titles on the first page."""
        board_id = self.request.board_id
        first: list[str] = []
        path = "/topic/search" + (f"/board/{board_id}" if board_id else "")
        shape = cast(Any, list[Topic] | WrappedTopics)
        for start in range(pages_read * _PAGE_SIZE, pages * _PAGE_SIZE, _PAGE_SIZE):
            # Time is set aside for the first posts, so that slow searches cannot use it all.
            reads = min(len(self.kept), self._depth.first_posts)
            deadline = self._deadline - reads * (READ_GAP + _USUAL_REPLY_SECONDS)
            self._count_call(self._depth.calls)
            page = {"keyword": keyword, "from": start, "size": _PAGE_SIZE}
            found, reply = await self._call.client.get(
                path, page, shape, self._call.replies, deadline
            )
            topics: list[Topic] = found if isinstance(found, list) else found["topics"]
            self._pages.append({"keyword": keyword, "from": start, "returned": len(topics)})
            self.kept += [Candidate(topic, reply) for topic in topics if self._admits(topic)]
            first = first or [topic["title"] for topic in topics]
            if len(topics) < _PAGE_SIZE:
                break
        else:
            self._limits.append(f"search_page_cap:{keyword}")
        return first

    def _admits(self, topic: Topic) -> bool:
        if topic["id"] in self._seen:
            return False
        self._seen.add(topic["id"])
        request, posted = self.request, moment(topic.get("time"))
        fits = request.board_id in (None, topic.get("boardId", request.board_id))
        if fits and (request.since or request.until):
            if posted is None:
                self._unknown_dates += 1
                return False
            day = posted.astimezone(BEIJING).date().isoformat()
            fits = (request.since or day) <= day <= (request.until or day)
        if not fits:
            self._filtered_out += 1
        return fits

    async def _verify(self) -> None:
        # A title with the phrase is already at the top, so reading its post can change least.
        queue = self.ranking.ordered(self.kept, "relevance")
        queue.sort(key=lambda each: self.ranking.tier(each) == "exact-title")
        if len(queue) > self._depth.first_posts:
            self._limits.append("verification_cap")
        del queue[self._depth.first_posts :]
        planned = self._calls + len(queue)
        for candidate in queue:
            self._count_call(planned)
            try:
                posts, _ = await fetch_posts(
                    self._call, candidate.topic["id"], 0, 1, self._deadline
                )
            except HTTPStatusError as error:
                if error.code not in ("FORBIDDEN", "NOT_FOUND"):
                    raise
                posts = []
            candidate.verification = "unavailable"
            if posts and posts[0]["floor"] == 1 and not posts[0].get("isDeleted"):
                body = body_of(posts[0])
                if body.words or not body.withheld:
                    candidate.verification, candidate.words = "checked", body.words
                    candidate.first_post = posts[0]

    def _count_call(self, planned: int) -> None:
        self._call.steps = (self._calls, planned) if self._call.client.login else None
        self._calls += 1

    def coverage(self) -> dict[str, Any]:
        request, states = self.request, [each.verification for each in self.kept]
        topics, pages, checked = len(self._seen), len(self._pages), states.count("checked")
        scope = say(
            f"Not the whole forum: {topics} topics from {pages} pages of title matches were "
            f"looked at, and {checked} first posts were read. Replies were not searched.",
            f"并非整个论坛：只查看了 {pages} 页标题匹配结果中的 {topics} 个帖子，"
            f"读了其中 {checked} 个的主楼，没有搜索回复。",
        )
        if request.since or request.until:
            left_out = self._filtered_out + self._unknown_dates
            scope += say(
                f" The dates act only on those topics, and left out {left_out}.",
                f"日期条件只作用于这些帖子，筛掉了 {left_out} 个。",
            )
        return {
            "exhaustive": False,
            "scope": scope,
            "search_pages": self._pages,
            "candidates": len(self._seen),
            "filtered_out": self._filtered_out,
            "unknown_dates": self._unknown_dates,
            "first_posts_checked": states.count("checked"),
            "first_posts_unavailable": states.count("unavailable"),
            "api_calls": self._calls,
            "limits_reached": list(dict.fromkeys(self._limits)),
            "filters": {
                "board_id": request.board_id,
                "since": request.since,
                "until": request.until,
            },
        }


# What a search found, kept for a while so that paging or repeating it costs no request.

_MOST_SNAPSHOTS = 20
_KEPT_SECONDS = 15 * 60
_REUSED_SECONDS = 120


@dataclass(frozen=True)
class Snapshot:
    request: Request
    session_id: str | None
    started: float
    rows: list[tuple[dict[str, Any], Reply]]
    replies: list[Reply]
    stopped_by: ServiceError | None
    details: dict[str, Any]

    @property
    def stop_reason(self) -> str | None:
        if self.stopped_by is None:
            return None
        return say("The search is partial. ", "搜索不完整。") + str(self.stopped_by)

    def next_offset(self, offset: int, limit: int) -> int | None:
        return offset + limit if offset + limit < len(self.rows) else None


@functools.cache
def _snapshots(_of_this_forum: Pacer) -> deque[Snapshot]:
    return deque(maxlen=_MOST_SNAPSHOTS)


def recent_snapshot(client: Client, request: Request) -> Snapshot | None:
    """A complete search for the same thing, by the same login, just now."""
    session_id, now = client.session_id, client.pacer.clock.now()
    for old in reversed(list(_snapshots(client.pacer))):
        is_fresh = not old.stopped_by and now - old.started < _REUSED_SECONDS
        if is_fresh and (old.request, old.session_id) == (request, session_id):
            return old
    return None


def kept_snapshot(client: Client, search_id: str, offset: int) -> Snapshot:
    """The search that is to be paged from `offset`."""
    for old in list(_snapshots(client.pacer)):
        is_kept = client.pacer.clock.now() - old.started < _KEPT_SECONDS
        if is_kept and old.details["search_id"] == search_id:
            client.require_session(old.session_id)
            if offset > len(old.rows):
                raise InvalidOffset(
                    say(
                        f"offset: that search has {len(old.rows)} topics.",
                        f"offset：那次搜索只有 {len(old.rows)} 个帖子。",
                    )
                )
            return old
    raise SearchExpired(
        say(
            f"That search has expired, or never was: the last {_MOST_SNAPSHOTS} are kept for 15 "
            "minutes. Search again.",
            f"那次搜索已过期或不存在：只保留最近 {_MOST_SNAPSHOTS} 次，每次 15 分钟。请重新搜索。",
        )
    )


def new_search(
    call: Call[Client], request: Request
) -> tuple[Search, Callable[[ServiceError | None], Snapshot]]:
    """A search to run, and the function that keeps what it has found, given what stopped it."""
    client = call.client
    session_id, started = client.session_id, client.pacer.clock.now()
    running, fetched_at = Search(call, request), datetime.now(UTC)

    def keep(stopped_by: ServiceError | None) -> Snapshot:
        client.require_session(session_id)
        ordered = running.ranking.ordered(running.kept, request.sort)
        rows = [(_record(running, each, client), each.reply) for each in ordered]
        details = _details(running, rows, fetched_at, is_partial=stopped_by is not None)
        snapshot = Snapshot(request, session_id, started, rows, call.replies, stopped_by, details)
        _snapshots(client.pacer).append(snapshot)
        return snapshot

    return running, keep


def _details(
    running: Search,
    rows: list[tuple[dict[str, Any], Reply]],
    fetched_at: datetime,
    is_partial: bool,
) -> dict[str, Any]:
    return {
        "search_id": str(uuid.uuid4()),
        "keyword": running.request.phrase,
        "terms": [folded(term) for term in running.request.terms],
        "status": "partial" if is_partial else "complete",
        "fetched_at": fetched_at,
        "expires_at": fetched_at + timedelta(seconds=_KEPT_SECONDS),
        "total_candidates": len(rows),
        "exact_matches": sum(record["match"].startswith("exact") for record, _ in rows),
        "coverage": running.coverage(),
    }


def _record(running: Search, candidate: Candidate, client: Client) -> dict[str, Any]:
    topic, post, tier = candidate.topic, candidate.first_post, running.ranking.tier(candidate)
    terms = running.ranking.matched_terms(candidate)
    opening = floor_url(client.site(candidate.reply), topic["id"], 1)
    return {
        **topic,
        "topic_id": topic["id"],
        "title": topic["title"][:500],
        "match": tier,
        "match_reason": TIERS[tier],
        "terms_found": terms,
        "matched_terms": " ".join(terms),
        "snippet": running.ranking.snippet(candidate),
        "board": topic.get("boardName"),
        "board_id": topic.get("boardId"),
        "author": None if topic.get("isAnonymous") else topic.get("userName"),
        "created_at": iso_time(topic.get("time")),
        "last_reply_at": iso_time(topic.get("lastPostTime")),
        "url": client.topic_url(topic["id"], candidate.reply),
        "first_post_verification": candidate.verification,
        "evidence_post_id": post and post.get("id"),
        "evidence_floor": post and post["floor"],
        "evidence_url": post and opening,
    }


# The query.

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

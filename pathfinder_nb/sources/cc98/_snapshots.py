"""What a search found, kept for a while so that paging or repeating it costs no request."""

from __future__ import annotations

import functools
import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from ...core._errors import ServiceError
from ...core._http import Reply
from ...core.queries._call import Call
from ...core.text._folding import folded
from ...core.text._language import say
from ._client import Client
from ._errors import InvalidOffset, SearchExpired
from ._links import floor_url
from ._pacing import Pacer
from ._ranking import TIERS, Candidate
from ._search_steps import Request, Search
from ._wire import iso_time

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

"""What the forum tools return. Programs rely on exactly these fields."""

from datetime import datetime
from typing import Literal, NotRequired

from typing_extensions import TypedDict


class User(TypedDict):
    id: int
    name: str


class LoginStatus(TypedDict):
    configured: bool
    account: str | None
    expires_at: datetime | None
    can_refresh: bool
    authenticated: bool | None
    user: NotRequired[User]


class Board(TypedDict):
    id: int
    name: str
    group: str


class Boards(TypedDict):
    boards: list[Board]
    total: int
    next_offset: int | None


class Hit(TypedDict):
    topic_id: int
    title: str
    board_id: int | None
    board: str | None
    author: str | None
    created_at: str | None
    replies: int | None
    views: int | None
    url: str
    match: str
    match_reason: str
    matched_terms: list[str]
    first_post_verification: Literal["not_checked", "checked", "unavailable"]
    snippet: str | None
    evidence_post_id: NotRequired[int | None]
    evidence_floor: NotRequired[int]
    evidence_url: NotRequired[str]


# `from` is a keyword, so the shapes that have it cannot be classes.
SearchPage = TypedDict("SearchPage", {"keyword": str, "from": int, "returned": int})


class Filters(TypedDict):
    board_id: int | None
    created_after: str | None
    created_before: str | None
    date_filter_scope: str


class Coverage(TypedDict):
    exhaustive: bool
    scope: str
    search_pages: list[SearchPage]
    candidates: int
    filtered_out: int
    unknown_dates: int
    first_posts_checked: int
    first_posts_unavailable: int
    api_calls: int
    limits_reached: list[str]
    filters: Filters


class Hits(TypedDict):
    search_id: str
    keyword: str
    terms: list[str]
    status: Literal["complete", "partial"]
    stop_reason: str | None
    cached: bool
    fetched_at: datetime
    expires_at: datetime
    total_candidates: int
    exact_matches: int
    offset: int
    next_offset: int | None
    results: list[Hit]
    coverage: Coverage
    note: str


class Floor(TypedDict):
    post_id: int | None
    floor: int
    author: str | None
    time: str | None
    content_type: Literal["ubb", "markdown"]
    format: Literal["text", "raw"]
    content: str
    content_offset: int
    total_characters: int
    truncated: bool
    url: str


Next = TypedDict("Next", {"from": int, "content_offset": int})

Floors = TypedDict(
    "Floors",
    {
        "topic_id": int,
        "title": str,
        "board": str | None,
        "author": str | None,
        "url": str,
        "from": int,
        "total_floors": int | None,
        "posts": list[Floor],
        "next": Next | None,
        "continuation": str | None,
        "note": str,
    },
)

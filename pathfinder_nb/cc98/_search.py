"""Searching the titles of CC98 topics."""

from __future__ import annotations

import re
import unicodedata
from functools import partial
from typing import Annotated, Any

import pandas as pd
from pydantic import Field, PlainValidator

from ..core._arguments import NOT_A_FLAG, Words, clean_text
from ..core._call import Call
from ..core._columns import Column, Kind, Schema
from ..core._query import Query
from ._client import PAGE_SIZE, Client, Topic

_MOST_PAGES = 3

TOPICS = Schema(
    "forum",
    (
        Column("topic_id", Kind.INTEGER, "The topic's number", "id"),
        Column("title", Kind.TEXT, "As posted"),
        Column("match", Kind.TEXT, "`exact-title`, `all-words-title` or `weak`"),
        Column("board", Kind.TEXT, "The board's name", "boardName"),
        Column("author", Kind.TEXT, "Missing if anonymous"),
        Column("created_at", Kind.TIME, "When the topic was posted"),
        Column("last_reply_at", Kind.TIME, "When it was last replied to or moved up"),
        Column("replies", Kind.INTEGER, "Posts after the first", "replyCount"),
        Column("views", Kind.INTEGER, "Times opened", "hitCount"),
        Column("board_id", Kind.INTEGER, "The board's number", "boardId"),
        Column("url", Kind.TEXT, "The topic's page; missing on the demo forum, which has none"),
    ),
)

Keyword = Annotated[
    str,
    PlainValidator(partial(clean_text, longest=60)),
    Words.PHRASE,
    Field(description="Text to find in titles; words apart by spaces must all occur"),
]
Limit = Annotated[
    int,
    Field(ge=1, le=PAGE_SIZE * _MOST_PAGES, description=f"Topics, up to {PAGE_SIZE * _MOST_PAGES}"),
    NOT_A_FLAG,
]


@Query
async def search(call: Call[Client], keyword: Keyword, *, limit: Limit = PAGE_SIZE) -> pd.DataFrame:
    """Topics whose title holds the keyword. The forum cannot search the text of posts."""
    rows = call.new_rows(TOPICS)
    seen: set[int] = set()
    for start in range(0, limit, PAGE_SIZE):
        size = min(PAGE_SIZE, limit - start)
        topics, reply = await call.client.search(keyword, start, size, call.replies)
        # A topic posted between two requests pushes a row onto the next page as well.
        rows.add((_record(t, keyword, reply.demo) for t in topics if t["id"] not in seen), reply)
        seen.update(topic["id"] for topic in topics)
        if len(topics) < size:
            break
    else:
        call.cut_short(f"The list filled its limit of {limit}, so more titles may match.", rows)
    call.cut_short("Only titles were searched; other topics may discuss this too.", rows)
    return call.frame(TOPICS)


def _record(topic: Topic, keyword: str, demo: bool) -> dict[str, Any]:
    return {
        **topic,
        "match": _match(topic["title"], keyword),
        "author": None if topic.get("isAnonymous") else topic.get("userName"),
        "created_at": _with_offset(topic.get("time")),
        "last_reply_at": _with_offset(topic.get("lastPostTime")),
        # An invented topic's number would link to some real topic.
        "url": None if demo else f"https://www.cc98.org/topic/{topic['id']}",
    }


def _match(title: str, keyword: str) -> str:
    title, keyword = unicodedata.normalize("NFKC", title).casefold(), keyword.casefold()
    if keyword in title:
        return "exact-title"
    return "all-words-title" if all(word in title for word in keyword.split()) else "weak"


def _with_offset(time: str | None) -> str | None:
    """The forum's times without an offset are Beijing time."""
    return time if not time or re.search(r"(Z|[+-]\d\d:\d\d)$", time) else f"{time}+08:00"

"""Queries that read the forum: its boards, and a topic floor by floor."""

from __future__ import annotations

import contextlib
import math
import re
from collections.abc import AsyncGenerator, Mapping, Sequence
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import Field, PlainValidator

from ...core.arguments import ANY_CASE, NOT_A_FLAG, Words, optional_text
from ...core.errors import AmbiguousNameError, InvalidReplyError, NotFoundError, ServiceError
from ...core.http import Reply
from ...core.language import Phrase, say
from ...core.messages import listed
from ...core.queries import Call, Hint, Query, Tool
from ...core.text import folded
from .client import Client
from .columns import BOARDS, FLOORS
from .post_text import (
    QUOTE_HEADER,
    STRUCK_LABELS,
    STRUCK_OUT,
    Body,
    Span,
    cut,
    markdown_body,
    plain_text,
    quoted_floor,
    struck_out,
    ubb_body,
)
from .ranking import as_typed, comparable, passage
from .wire import (
    FLOORS_A_PAGE,
    HIGHEST_FLOOR,
    InvalidOffset,
    Post,
    Topic,
    floor_url,
    iso_time,
    place_of,
)

# Fetching a topic's posts, and reading their bodies.

Format = Literal["text", "raw"]


async def fetch_posts(
    call: Call[Client], topic_id: int, start: int, size: int, deadline: float = math.inf
) -> tuple[list[Post], Reply]:
    path, page = f"/topic/{topic_id}/post", {"from": start, "size": size}
    posts, reply = await call.client.get(path, page, list[Post], call.replies, deadline)
    if any(post.get("content") is None and not post.get("isDeleted") for post in posts):
        raise InvalidReplyError(
            say(
                f"CC98's reply to {reply.url} has a post with no text.",
                f"CC98 对 {reply.url} 的回复中有一条发言没有内容。",
            ),
            url=reply.url,
        )
    return posts, reply


def is_markdown(post: Post) -> bool:
    """A topic has a `contentType` too, but there 1 means a poll."""
    return post.get("contentType") == 1


def body_of(post: Post, parent: Post | None = None) -> Body:
    """What is left in a deleted post is not shown."""
    if post.get("isDeleted"):
        return Body()
    source = post.get("content") or ""
    if is_markdown(post):
        return markdown_body(source, (parent and parent.get("content")) or "")
    return ubb_body(source)


def spans_of(post: Post, body: Body, format: Format) -> Sequence[Span]:
    if post.get("isDeleted"):
        return [Span("（已删除）")]
    return body.readable if format == "text" else body.raw


# The forum's boards.


@Query.of(BOARDS, Phrase("Forum boards", "论坛版面"), tool=None)
async def boards(
    call: Call[Client],
    q: Annotated[
        str | None, optional_text(), Words.PHRASE, Field(description="Part of a name or a group")
    ] = None,
    *,
    offset: Annotated[int, Field(ge=0, description="Boards to skip"), NOT_A_FLAG] = 0,
    limit: Annotated[int, Field(ge=1, description="The most boards"), NOT_A_FLAG] = 1000,
) -> pd.DataFrame:
    """The forum's boards. It needs no login."""
    found, reply = await matching_boards(call, q or "")
    rows = call.new_rows(BOARDS)
    rows.add(found[offset : offset + limit], reply)
    if rows.count < len(found):
        call.total = len(found)
        call.cut_short(
            say(
                f"These are {rows.count} of {len(found)} boards.",
                f"共 {len(found)} 个版面，这是其中 {rows.count} 个。",
            ),
            rows,
        )
    if offset + limit < len(found):
        call.resume[None] = {"q": q, "offset": offset + limit, "limit": limit}
    return call.frame(BOARDS)


async def all_boards(call: Call[Client]) -> tuple[list[dict[str, Any]], Reply]:
    groups, reply = await call.client.boards(call.replies)
    return [
        {**board, "board_id": board["id"], "board": board["name"], "group": group["name"]}
        for group in groups
        for board in group["boards"]
    ], reply


async def matching_boards(call: Call[Client], words: str) -> tuple[list[dict[str, Any]], Reply]:
    known, reply = await all_boards(call)
    return [b for b in known if folded(words) in folded(f"{b['board']} {b['group']}")], reply


async def board_name(call: Call[Client], topic: Topic) -> str | None:
    try:
        known, _ = await all_boards(call)
    except ServiceError:
        return None  # the posts matter more than their board's name
    return next((b["board"] for b in known if b["board_id"] == topic.get("boardId")), None)


async def board_id_of(call: Call[Client], given: str) -> int:
    if given.isdecimal():
        return int(given)
    known, reply = await all_boards(call)
    wanted = folded(given)
    found = [b for b in known if wanted == folded(b["board"])]
    found = found or [b for b in known if wanted in folded(b["board"])]
    if not found:
        message = say(
            f"CC98 has no board {given!r}. %cc98 boards lists them.",
            f"CC98 没有 {given!r} 这个版面。%cc98 boards 会列出全部版面。",
        )
        raise NotFoundError(message, url=reply.url, status=404, code="NOT_FOUND")
    names = list(dict.fromkeys(f"{each['board']} ({each['board_id']})" for each in found))
    if len(names) > 1:
        raise AmbiguousNameError(
            say(f"{given!r} could be: {listed(names)}.", f"{given!r} 可能是：{listed(names)}。"),
            candidates=names,
        )
    return int(found[0]["board_id"])


# One topic, read page by page within a budget.

_STEPS_BACK = 10


class Thread:
    def __init__(
        self, call: Call[Client], topic: Topic, board: str | None, first: int, budget: int
    ) -> None:
        self._call, self._topic, self._board, self._budget = call, topic, board, budget
        replies = topic.get("replyCount")
        self.total_floors = None if replies is None else replies + 1
        self.next_floor = first
        self._has_ended = False
        self._by_floor: dict[int, Post | None] = {}
        self._quotations_left = budget
        author = None if topic.get("isAnonymous") else topic.get("userName")
        call.details |= {"topic_id": topic["id"], "title": topic["title"], "board": board}
        call.details |= {"author": author, "total_floors": self.total_floors}

    @classmethod
    async def open(cls, call: Call[Client], topic_id: int, first: int, budget: int) -> Thread:
        topic, _ = await call.client.get(f"/topic/{topic_id}", {}, Topic, call.replies)
        return cls(call, topic, await board_name(call, topic), first, budget)

    @property
    def has_more(self) -> bool:
        return not self._has_ended and self.next_floor <= (self.total_floors or HIGHEST_FLOOR)

    async def posts(self) -> AsyncGenerator[tuple[Post, Body, Reply]]:
        """From `next_floor` on. Requests count rows, and a hidden floor may have none."""
        start, is_placed = self.next_floor - 1, False
        pages = steps_back = 0
        while pages < self._budget:
            page, reply = await fetch_posts(self._call, self._topic["id"], start, FLOORS_A_PAGE)
            passed = page[0]["floor"] - self.next_floor if page else self._page_if_more()
            may_exist = page or self.total_floors
            if not is_placed and start and passed > 0 and may_exist and steps_back < _STEPS_BACK:
                start, steps_back = max(0, start - passed), steps_back + 1
                continue
            is_placed, pages = True, pages + 1
            for post in page:
                if post["floor"] >= self.next_floor:
                    yield post, body_of(post, await self._quoted_by(post)), reply
                self._by_floor[post["floor"]] = post
            if not page or (self.total_floors is None and len(page) < FLOORS_A_PAGE):
                self._has_ended = True
            if not self.has_more:
                return
            start += len(page)

    def _page_if_more(self) -> int:
        return FLOORS_A_PAGE if self.has_more else 0

    async def _quoted_by(self, post: Post) -> Post | None:
        """Only a Markdown reply needs it. One on an unread page costs a request."""
        floor = quoted_floor(post.get("content") or "") if is_markdown(post) else None
        if floor and floor not in self._by_floor and self._quotations_left:
            self._quotations_left -= 1
            found: list[Post] = []
            with contextlib.suppress(ServiceError):  # its words are then left out
                found, _ = await fetch_posts(self._call, self._topic["id"], floor - 1, 1)
            self._by_floor[floor] = next((each for each in found if each["floor"] == floor), None)
        return self._by_floor.get(floor or 0)

    def record(self, post: Post, body: Body, reply: Reply) -> dict[str, Any]:
        name, is_deleted = post.get("userName"), post.get("isDeleted")
        author = f"匿名{(name or '').upper()}" if post.get("isAnonymous") else name
        return {
            **post,
            "author": None if is_deleted else author,
            "created_at": iso_time(post.get("time")),
            "edited_at": iso_time(post.get("lastUpdateTime")),
            "state": "deleted" if is_deleted else "withheld" if body.withheld else "shown",
            "url": floor_url(self._call.client.site(reply), self._topic["id"], post["floor"]),
            "content_type": "markdown" if is_markdown(post) else "ubb",
            "topic_id": self._topic["id"],
            "title": self._topic["title"],
            "board": self._board,
        }

    def extent(self, first: int, offset: int, keyword: str | None, command: str | None) -> str:
        last = self.next_floor if offset else self.next_floor - 1
        total = self.total_floors or say("an unknown number", "未知")
        if last < first:
            return say(
                f"Nothing was read from floor {first} on; the last floor is {total}.",
                f"从 {first} 楼起没有读到内容；总楼数为 {total}。",
            )
        verb = f"looked through for {keyword}" if keyword else "read"
        told = say(
            f"Floors {first} to {last} of {total} were {verb}.",
            f"已查看 {first} 至 {last} 楼（总楼数 {total}）。",
        )
        if self.total_floors and (unread := self.total_floors - last) > 0:
            told += say(f" The {unread} after them went unread.", f"其后 {unread} 层未读。")
        if command:
            told += say(
                f" Go on with {command}, or pf.info(frame).resume[0].",
                f"要继续，请用 {command} 或 pf.info(frame).resume[0]。",
            )
        return told


# Reading a topic floor by floor.


@Query.of(
    FLOORS,
    Phrase("Forum topic", "论坛帖子"),
    Tool(
        "Read a topic's floors, or only those that mention a keyword.",
        optional=("floor", "keyword"),
        unsent=("keyword",),
    ),
)
async def read(
    call: Call[Client],
    topic: Annotated[
        Any,
        PlainValidator(place_of),
        Hint("topic_id or link"),
        Field(description="A topic's number, or any link to it"),
    ],
    *,
    floor: Annotated[
        int | None,
        Field(ge=1, le=HIGHEST_FLOOR, description="Where to start; by default the link's floor"),
        NOT_A_FLAG,
    ] = None,
    limit: Annotated[int, Field(ge=1, le=300, description="The most floors"), NOT_A_FLAG] = 20,
    keyword: Annotated[
        str | None,
        optional_text(60),
        Words.PHRASE,
        Field(description="Only floors whose own text has all these words"),
    ] = None,
    budget: Annotated[
        int, Field(ge=1, le=30, description="The most pages of ten floors to fetch"), NOT_A_FLAG
    ] = 10,
    format: Annotated[Format, ANY_CASE, Field(description="text, or raw for the markup")] = "text",
    content_offset: Annotated[
        int, Field(ge=0, description="Characters to skip in the first floor"), NOT_A_FLAG
    ] = 0,
    max_characters: Annotated[
        int, Field(ge=500, le=3_000_000, description="For all floors together"), NOT_A_FLAG
    ] = 100_000,
    around: Annotated[
        str | None,
        optional_text(60),
        Words.PHRASE,
        Field(description="Words for the passage column to centre on; by default the keyword"),
    ] = None,
) -> pd.DataFrame:
    """A topic's posts, one row a floor, each with the link that cites it."""
    session = await call.client.require_login()
    first, words = floor or topic.floor, _words(keyword)
    thread = await Thread.open(call, topic.topic_id, first, budget)
    rows, room, offset = call.new_rows(FLOORS), max_characters, content_offset
    same = {"topic": topic.topic_id, "limit": limit, "keyword": keyword, "budget": budget}
    same |= {"format": format, "max_characters": max_characters}
    if around:
        same["around"] = around

    def note_place() -> None:
        call.resume[None] = same | {"floor": thread.next_floor, "content_offset": offset}

    note_place()
    call.if_interrupted = lambda: call.salvage(
        ServiceError(say("Reading was interrupted.", "读取被中断了。"))
    )
    async with contextlib.aclosing(thread.posts()) as posts:
        async for post, body, reply in posts:
            spans = spans_of(post, body, format)
            length = sum(len(span.text) for span in spans)
            if offset and (post["floor"] != first or offset > length):
                break
            if all(word in comparable(body.words) for word in words):
                end = min(length, offset + room)
                piece: dict[str, Any] = {
                    "content_offset": offset,
                    "total_characters": length,
                    "format": format,
                }
                piece |= _texts(
                    cut(spans, offset, end), spans, is_markdown(post) and format == "text"
                )
                piece |= {
                    "truncated": end < length,
                    "passage": _passage(piece["text"], around or keyword),
                }
                rows.add([thread.record(post, body, reply) | piece], reply)
                room -= end - offset
                if end < length:
                    thread.next_floor, offset = post["floor"], end
                    break
            thread.next_floor, offset = post["floor"] + 1, 0
            note_place()
            if rows.count == limit or not room:
                break
    if content_offset and not rows.count and offset:
        raise InvalidOffset(
            say(
                f"Floor {first} has no character {content_offset} as {format}.",
                f"{first} 楼的 {format} 内容没有第 {content_offset} 个字符。",
            )
        )
    call.client.require_session(session.session_id if session else None)
    note_place()
    goes_on = bool(offset) or thread.has_more
    if not goes_on:
        call.resume.clear()
    if goes_on or (first, content_offset) != (1, 0):
        call.total = None if keyword else thread.total_floors
        call.cut_short(
            thread.extent(first, offset, keyword, _command(call.resume[None]) if goes_on else None),
            rows,
        )
    return call.frame(FLOORS)


def _words(keyword: str | None) -> list[str]:
    return comparable(as_typed(keyword)).split() if keyword else []


def _passage(text: str, keyword: str | None) -> str | None:
    """Around the longest of the words that the text has, or else its beginning."""
    return passage(" ".join(text.split()), [*sorted(_words(keyword), key=len, reverse=True), ""])


def _texts(piece: list[Span], whole: Sequence[Span], is_marked_up: bool) -> dict[str, Any]:
    header = QUOTE_HEADER.search(next((span.text for span in whole if span.role == "quoted"), ""))
    said = (span for span in piece if span.role in ("own", "struck"))
    own = [span.text if span.role == "own" else STRUCK_OUT for span in said]
    quoted = "\n".join(span.text.strip() for span in piece if span.role == "quoted")
    opening, closing = STRUCK_LABELS
    struck = [
        s.text.removeprefix(opening).removesuffix(closing) for s in piece if s.role == "struck"
    ]
    text = re.sub(r"\n{3,}", "\n\n", "".join(own)).strip()
    if is_marked_up:
        struck, text, quoted = struck_out(text), plain_text(text), plain_text(quoted)
    return {
        "content": "".join(span.text for span in piece),
        "text": text,
        # A quotation holds its post's source, which may be Markdown whatever the reply is.
        "quoted": re.sub(r"\*\*(.+?)\*\*", r"\1", quoted) or None,
        "struck": "\n".join(struck) or None,
        "quoted_floor": int(header[1]) if header else None,
        "quoted_author": header[2] if header else None,
    }


def _command(arguments: Mapping[str, Any]) -> str:
    """The whole magic line, so that no filter is lost on the next page."""
    words = [f"%cc98 read {arguments['topic']}"]
    for each in read.parameters[1:]:
        if (value := arguments.get(each.name, each.default)) != each.default:
            typed = f'"{value}"' if each.words is Words.PHRASE else value
            words.append(f"--{each.name.replace('_', '-')} {typed}")
    return " ".join(words)

"""Reading a topic floor by floor."""

from __future__ import annotations

import contextlib
from collections.abc import AsyncGenerator, Sequence
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import Field, PlainValidator

from ...core._errors import InvalidArgumentError, ServiceError
from ...core._http import Reply
from ...core.queries._arguments import ANY_CASE, NOT_A_FLAG, Words, optional_text
from ...core.queries._call import Call
from ...core.queries._query import Hint, Query, Tool
from ...core.text._folding import folded
from ...core.text._language import Phrase
from ._boards import all_boards
from ._client import Client
from ._links import FLOORS_A_PAGE, HIGHEST_FLOOR, floor_url, place_of
from ._post_text import QUOTE_HEADER, Body, Span, cut
from ._posts import body_of, fetch_posts, is_markdown
from ._schemas import FLOORS
from ._wire import Post, Topic, iso_time

_STEPS_BACK = 10
_DELETED = [Span("（已删除）")]


@Query.of(
    FLOORS,
    Phrase("Forum topic", "论坛帖子"),
    Tool(
        "Read a topic's floors, or only those that mention a keyword.",
        optional=("floor", "keyword"),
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
    format: Annotated[
        Literal["text", "raw"], ANY_CASE, Field(description="text, or raw for the markup")
    ] = "text",
    content_offset: Annotated[
        int, Field(ge=0, description="Characters to skip in the first floor"), NOT_A_FLAG
    ] = 0,
    max_characters: Annotated[
        int, Field(ge=500, le=3_000_000, description="For all floors together"), NOT_A_FLAG
    ] = 100_000,
) -> pd.DataFrame:
    """A topic's posts, one row a floor, each with the link that cites it."""
    session = await call.client.require_login()
    first, words = floor or topic.floor, folded(keyword or "").split()
    thread = await _Thread.open(call, topic.topic_id, first, budget)
    rows, room, offset = call.new_rows(FLOORS), max_characters, content_offset
    same = {"topic": topic.topic_id, "limit": limit, "keyword": keyword, "budget": budget}
    same |= {"format": format, "max_characters": max_characters}

    def note_place() -> None:
        call.resume[None] = same | {"floor": thread.next_floor, "content_offset": offset}

    note_place()
    call.if_interrupted = lambda: call.salvage(ServiceError("Reading was interrupted."))
    async with contextlib.aclosing(thread.posts()) as posts:
        async for post, body, reply in posts:
            spans = _DELETED if post.get("isDeleted") else body.raw
            spans = body.readable if format == "text" and spans is body.raw else spans
            length = sum(len(span.text) for span in spans)
            if offset and (post["floor"] != first or offset > length):
                break
            if all(word in folded(body.words) for word in words):
                end = min(length, offset + room)
                piece = {"content_offset": offset, "total_characters": length, "format": format}
                piece |= _texts(cut(spans, offset, end), spans) | {"truncated": end < length}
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
        raise InvalidArgumentError(f"Floor {first} has no character {content_offset} as {format}.")
    call.client.require_session(session.session_id if session else None)
    note_place()
    goes_on = bool(offset) or thread.has_more
    if not goes_on:
        call.resume.clear()
    if goes_on or (first, content_offset) != (1, 0):
        call.total = None if keyword else thread.total_floors
        call.cut_short(thread.extent(first, offset, goes_on, keyword), rows)
    return call.frame(FLOORS)


def _texts(piece: list[Span], whole: Sequence[Span]) -> dict[str, Any]:
    header = QUOTE_HEADER.search(next((span.text for span in whole if span.is_quoted), ""))
    return {
        "content": "".join(span.text for span in piece),
        "text": "\n".join(own for s in piece if not s.is_quoted and (own := s.text.strip())),
        "quoted": "\n".join(span.text.strip() for span in piece if span.is_quoted) or None,
        "quoted_floor": int(header[1]) if header else None,
        "quoted_author": header[2] if header else None,
    }


class _Thread:
    def __init__(
        self, call: Call[Client], topic: Topic, board: str | None, first: int, budget: int
    ) -> None:
        self._call, self._topic, self._board, self._budget = call, topic, board, budget
        replies = topic.get("replyCount")
        self.total_floors = None if replies is None else replies + 1
        self.next_floor = first
        self._has_ended = False
        author = None if topic.get("isAnonymous") else topic.get("userName")
        call.details |= {"topic_id": topic["id"], "title": topic["title"], "board": board}
        call.details |= {"author": author, "total_floors": self.total_floors}

    @classmethod
    async def open(cls, call: Call[Client], topic_id: int, first: int, budget: int) -> _Thread:
        topic, _ = await call.client.get(f"/topic/{topic_id}", {}, Topic, call.replies)
        names = {}
        with contextlib.suppress(ServiceError):  # the posts matter more than their board's name
            names = {each["board_id"]: each["board"] for each in (await all_boards(call))[0]}
        return cls(call, topic, names.get(topic.get("boardId")), first, budget)

    @property
    def has_more(self) -> bool:
        return not self._has_ended and self.next_floor <= (self.total_floors or HIGHEST_FLOOR)

    async def posts(self) -> AsyncGenerator[tuple[Post, Body, Reply]]:
        """From `next_floor` on. Requests count rows, and a hidden floor may have none."""
        start, is_placed = self.next_floor - 1, False
        earlier: dict[int | None, Post] = {}
        pages = steps_back = 0
        while pages < self._budget:
            page, reply = await fetch_posts(self._call, self._topic["id"], start, FLOORS_A_PAGE)
            passed = page[0]["floor"] - self.next_floor if page else FLOORS_A_PAGE * self.has_more
            may_exist = page or self.total_floors
            if not is_placed and start and passed > 0 and may_exist and steps_back < _STEPS_BACK:
                start, steps_back = max(0, start - passed), steps_back + 1
                continue
            is_placed, pages = True, pages + 1
            for post in page:
                if post["floor"] >= self.next_floor:
                    yield post, body_of(post, earlier.get(post.get("parentId"))), reply
                earlier[post.get("id")] = post
            if not page or (self.total_floors is None and len(page) < FLOORS_A_PAGE):
                self._has_ended = True
            if not self.has_more:
                return
            start += len(page)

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

    def extent(self, first: int, offset: int, goes_on: bool, keyword: str | None) -> str:
        last, total = self.next_floor - (not offset), self.total_floors or "an unknown number"
        if last < first:
            return f"Nothing was read from floor {first} on; the last floor is {total}."
        verb = f"looked through for {keyword}" if keyword else "read"
        flags = f"--floor {self.next_floor}" + f" --content-offset {offset}" * bool(offset)
        go_on = f" Go on with {flags}, or pf.info(frame).resume[0]." * goes_on
        return f"Floors {first} to {last} of {total} were {verb}.{go_on}"

"""One topic, read page by page within a budget."""

from __future__ import annotations

import contextlib
from collections.abc import AsyncGenerator
from typing import Any

from ...core._errors import ServiceError
from ...core._http import Reply
from ...core.queries._call import Call
from ...core.text._language import say
from ._boards import board_name
from ._client import Client
from ._links import FLOORS_A_PAGE, HIGHEST_FLOOR, floor_url
from ._markdown import quoted_floor
from ._post_text import Body
from ._posts import body_of, fetch_posts, is_markdown
from ._wire import Post, Topic, iso_time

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

"""Fetching a topic's posts, and reading their bodies."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

from ...core._errors import InvalidReplyError
from ...core._http import Reply
from ...core.queries._call import Call
from ...core.text._language import say
from ._client import Client
from ._markdown import markdown_body
from ._post_text import Body, Span, ubb_body
from ._wire import Post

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

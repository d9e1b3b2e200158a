"""One page of a topic, cut to a budget so that the pieces of a post join exactly."""

from __future__ import annotations

from collections.abc import Sequence

from ....core._loop import checkpoint
from ....core.text._language import say
from ....sources.cc98._errors import InvalidOffset
from ....sources.cc98._links import floor_url
from ....sources.cc98._posts import body_of, is_markdown, spans_of
from ....sources.cc98._wire import Post, Topic
from ._arguments import TopicArguments
from ._shapes import Floor, Next
from ._utf16 import length_of, piece_of


def author_of(written: Topic | Post) -> str | None:
    return "匿名" if written.get("isAnonymous") else written.get("userName")


def total_floors(topic: Topic, posts: Sequence[Post]) -> int | None:
    if posts and (length := posts[0].get("length")):
        return length
    replies = topic.get("replyCount")
    return None if replies is None else replies + 1


def floors_of(
    posts: Sequence[Post], asked: TopicArguments, site: str, topic_id: int
) -> list[Floor]:
    floors, room, offset = [], asked.max_characters, asked.content_offset
    if offset and not posts:
        raise _no_such_offset()
    for post in posts:
        checkpoint()
        whole = "".join(span.text for span in spans_of(post, body_of(post), asked.format))
        if (piece := piece_of(whole, offset, room)) is None:
            raise _no_such_offset()
        is_cut = offset + length_of(piece) < length_of(whole)
        if is_cut and not piece:
            break
        floors.append(
            Floor(
                post_id=post.get("id"),
                floor=post["floor"],
                author=author_of(post),
                time=post.get("time"),
                content_type="markdown" if is_markdown(post) else "ubb",
                format=asked.format,
                content=piece,
                content_offset=offset,
                total_characters=length_of(whole),
                truncated=is_cut,
                url=floor_url(site, topic_id, post["floor"]),
            )
        )
        if is_cut:
            break
        room, offset = room - length_of(piece), 0
    return floors


def next_after(floors: Sequence[Floor], start: int, *, has_more: bool) -> Next | None:
    """`has_more` is whether the topic has posts after these."""
    if floors and floors[-1]["truncated"]:
        cut = floors[-1]["content_offset"] + length_of(floors[-1]["content"])
        return {"from": start + len(floors) - 1, "content_offset": cut}
    return {"from": start + len(floors), "content_offset": 0} if floors and has_more else None


def _no_such_offset() -> InvalidOffset:
    return InvalidOffset(
        say(
            "content_offset is not a place in that post. Take it from next, in the same format.",
            "content_offset 不在这条发言之内。请使用 next 给出的值，并保持 format 不变。",
        )
    )

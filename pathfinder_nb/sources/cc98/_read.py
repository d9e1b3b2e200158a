"""Reading a topic floor by floor."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import pandas as pd
from pydantic import Field, PlainValidator

from ...core._errors import ServiceError
from ...core.queries._arguments import ANY_CASE, NOT_A_FLAG, Words, optional_text
from ...core.queries._call import Call
from ...core.queries._query import Hint, Query, Tool
from ...core.text._language import Phrase, say
from ._client import Client
from ._errors import InvalidOffset
from ._keywords import as_typed, comparable, passage
from ._links import HIGHEST_FLOOR, place_of
from ._markdown import plain_text, struck_out
from ._post_text import QUOTE_HEADER, STRUCK_LABELS, STRUCK_OUT, Span, cut
from ._posts import Format, is_markdown, spans_of
from ._schemas import FLOORS
from ._thread import Thread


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

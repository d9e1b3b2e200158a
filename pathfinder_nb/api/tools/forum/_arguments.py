"""What the forum tools take. Lengths and offsets are in UTF-16 units."""

from __future__ import annotations

import re
from datetime import date
from typing import Annotated, Literal

from pydantic import AliasChoices, Field

from ....core.queries._arguments import NOT_A_FLAG
from ....core.text._language import say
from ....sources.cc98._errors import InvalidDate, InvalidQuery, InvalidTopic
from ....sources.cc98._keywords import as_typed, terms_of
from ....sources.cc98._links import HIGHEST_FLOOR, Place, place_of
from ....sources.cc98._posts import Format
from ....sources.cc98._ranking import Sort
from ....sources.cc98._search import MOST_TERMS
from ....sources.cc98._search_steps import Request
from .._tool import Arguments
from ._utf16 import length_of

_Offset = Annotated[int, Field(ge=0), NOT_A_FLAG]
_PageSize = Annotated[int, Field(ge=1, le=20, description="Topics in this page"), NOT_A_FLAG]
_Day = Annotated[str | None, Field(description="YYYY-MM-DD in Beijing; that day is included")]


class StatusArguments(Arguments):
    check: Annotated[bool, Field(description="Ask the forum whether the login is good")] = False


class BoardsArguments(Arguments):
    query: Annotated[
        str,
        Field(
            max_length=200,
            validation_alias=AliasChoices("query", "keyword", "q"),
            description="Part of a board's name or of its group's",
        ),
    ] = ""
    offset: _Offset = 0
    limit: Annotated[int, Field(ge=1, le=50), NOT_A_FLAG] = 30


class SearchArguments(Arguments):
    keyword: Annotated[str, Field(description="A few Chinese words, 1 to 60 characters")]
    terms: Annotated[
        list[str] | None,
        Field(description="1 to 5 words of 1 to 30 characters, in place of the automatic split"),
    ] = None
    board_id: Annotated[int, Field(gt=0), NOT_A_FLAG] | None = None
    depth: Literal["quick", "balanced", "deep"] = "balanced"
    sort: Sort = "relevance"
    created_after: _Day = None
    created_before: _Day = None
    limit: _PageSize = 10
    refresh: Annotated[bool, Field(description="Search again, even within two minutes")] = False

    def request(self) -> Request:
        phrase, given = _words(self.keyword, "keyword", 60), None
        if self.terms is not None:
            if not 1 <= len(self.terms) <= MOST_TERMS:
                raise InvalidQuery(
                    say(f"terms: give 1 to {MOST_TERMS}.", f"terms：须有 1 到 {MOST_TERMS} 个。")
                )
            given = [_words(term, "terms", 30) for term in self.terms]
        since, until = _day(self.created_after), _day(self.created_before)
        if since and until and since > until:
            raise InvalidDate(
                say(
                    "created_after is later than created_before.",
                    "created_after 晚于 created_before。",
                )
            )
        terms = tuple(terms_of(phrase, given))
        return Request(phrase, terms, self.board_id, self.depth, self.sort, since, until)


class ResultsArguments(Arguments):
    search_id: str
    offset: _Offset = 0
    limit: _PageSize = 10


class TopicArguments(Arguments):
    topic: Annotated[int | str, Field(description="A topic_id, or a link to a topic"), NOT_A_FLAG]
    start: Annotated[
        Annotated[int, Field(ge=0, le=HIGHEST_FLOOR - 1), NOT_A_FLAG] | None,
        Field(alias="from", description="Posts to skip; by default those before the link's floor"),
    ] = None
    size: Annotated[int, Field(ge=1, le=10, description="The most posts"), NOT_A_FLAG] = 5
    content_offset: Annotated[_Offset, Field(description="From an answer's next")] = 0
    max_characters: Annotated[
        int, Field(ge=500, le=20_000, description="For all posts together"), NOT_A_FLAG
    ] = 12_000
    format: Format = "text"

    def place(self, own_site: str) -> Place:
        """A link only gives numbers, and is never fetched. `own_site` is for a stand-in's."""
        site = rf"(?i:https://(?:www\.)?cc98\.org)|{re.escape(own_site)}"
        link = rf"(?:{site})(/topic/\d+(?:/\d+)?)/?(?:\?[^#]*)?(?:#(?:(\d+)|.*))?"
        text = str(self.topic).strip()
        found = re.fullmatch(link, text, re.ASCII)
        try:
            if text.isascii() and text.isdecimal():
                return place_of(text)
            if found and int(anchor := found[2] or "1"):
                return place_of(f"{found[1]}#{anchor}")
        except ValueError:
            pass
        raise InvalidTopic(
            say(
                "topic: give a topic's number, or a link such as "
                "https://www.cc98.org/topic/1/2#3. Pages count from 1, and each has ten floors.",
                "topic：请给出帖子编号，或 https://www.cc98.org/topic/1/2#3 这样的链接。"
                "页码从 1 开始，每页十层。",
            )
        )


def _words(text: str, name: str, longest: int) -> str:
    if not 1 <= length_of(" ".join(text.split())) <= longest:
        raise InvalidQuery(
            say(f"{name}: give 1 to {longest} characters.", f"{name}：须有 1 到 {longest} 个字符。")
        )
    try:
        return as_typed(text, longest)
    except ValueError as error:
        raise InvalidQuery(f"{name}: {error}") from None


def _day(text: str | None) -> str | None:
    try:
        if text is None or date.fromisoformat(text).isoformat() == text:
            return text
    except ValueError:
        pass
    raise InvalidDate(
        say("Give a day that exists, as in 2026-09-22.", "请给出存在的日期，如 2026-09-22。")
    )

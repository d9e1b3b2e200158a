"""Links to topics and floors, read and written."""

from __future__ import annotations

import re
import unicodedata
from numbers import Real
from typing import NamedTuple

from ...core.text._language import say

FLOORS_A_PAGE = 10
HIGHEST_FLOOR = 100_001

_LINK = re.compile(
    r"(?:(?:https?:)?//)?"
    r"(?:(?:www\.|m\.)?cc98\.org|demo-forum\.invalid|(?:127\.0\.0\.1|localhost)(?::\d+)?)?"
    r"/?topic/(?P<id>\d{1,18})(?P<author>/postid/\d+)?(?:/(?P<page>\d{1,9}))?/?"
    r"(?:\?[^#]*)?(?:#(?:(?P<anchor>\d{1,9})|\D.*|))?",
    re.IGNORECASE | re.ASCII,
)


class Place(NamedTuple):
    topic_id: int
    floor: int = 1


def floor_url(site: str, topic_id: int, floor: int) -> str:
    page, anchor = divmod(floor - 1, FLOORS_A_PAGE)
    return f"{site}/topic/{topic_id}/{page + 1}#{anchor + 1}"


def place_of(given: object) -> Place:
    # A row of a frame turns its integers into floats.
    text = f"{given:.0f}" if isinstance(given, Real) and given % 1 == 0 else str(given)
    text = unicodedata.normalize("NFKC", text[:2_000]).strip().strip("<>")
    link = _LINK.fullmatch(f"topic/{text}" if text.isdecimal() else text)
    if isinstance(given, bool) or not link or not int(link["id"]):
        raise ValueError(
            say(
                "give a topic's number, or a link such as https://www.cc98.org/topic/1/2#3",
                "请给出帖子编号，或 https://www.cc98.org/topic/1/2#3 这样的链接",
            )
        )
    if link["author"]:  # its pages count one author's posts, which says nothing of the floor
        return Place(int(link["id"]))
    page, anchor = int(link["page"] or 1), int(link["anchor"] or 1) or FLOORS_A_PAGE
    floor = (page - 1) * FLOORS_A_PAGE + anchor
    if page == 0 or (link["page"] and anchor > FLOORS_A_PAGE) or floor > HIGHEST_FLOOR:
        raise ValueError(
            say(
                "the link names no floor: pages count from 1, and each has ten",
                "链接没有指向任何楼层：页码从 1 开始，每页十层",
            )
        )
    return Place(int(link["id"]), floor)

"""A stand-in for the forum's title search. Unlike the real one, it asks for no login."""

import math
import tomllib
from collections.abc import Callable
from datetime import timedelta
from importlib.resources import files
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

_LARGEST_PAGE = 20
_NEWEST_TOPIC_ID = 9_900_000


class Forum:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._last_search = -math.inf
        self._topics = _invented_topics()

    def respond(self, request: Request) -> Response:
        if request.method != "GET" or request.scope["path"] != "/topic/search":
            return Response(status_code=404)
        query = request.query_params
        start, size = query.get("from", "0"), query.get("size", str(_LARGEST_PAGE))
        if not (start.isdecimal() and size.isdecimal() and 1 <= int(size) <= _LARGEST_PAGE):
            return JSONResponse("invalid_from_or_size", 400)
        if self._clock() - self._last_search < 1:
            return JSONResponse("last_search_in_1_seconds", 403)
        self._last_search = self._clock()
        words = query.get("keyword", "").casefold().split()
        found = [
            topic
            for topic in self._topics
            if words and all(word in topic["title"].casefold() for word in words)
        ]
        return JSONResponse(found[int(start) :][: int(size)])


def _invented_topics() -> list[dict[str, Any]]:
    rows = tomllib.loads(files(__package__).joinpath("forum.toml").read_text("utf-8"))["topics"]
    boards = sorted({row[1] for row in rows})
    authors = sorted({row[2] for row in rows})
    return [
        {
            "id": _NEWEST_TOPIC_ID - position,
            "boardId": 901 + boards.index(board),
            "boardName": board,
            "title": title,
            "time": f"{posted}T20:15:00+08:00",
            "userId": 8_000_000 + authors.index(author) if author else None,
            "userName": author or None,
            "isAnonymous": not author,
            "lastPostTime": f"{posted + timedelta(days=days)}T09:30:00+08:00",
            "replyCount": replies,
            "hitCount": 120 + 37 * replies,
        }
        for position, (title, board, author, posted, days, replies) in enumerate(rows)
    ]

"""A stand-in for the forum's API."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Callable
from datetime import UTC, datetime
from html import escape

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from ._forum_oauth import USERNAME, OAuth
from ._forum_records import Json, Records, Thread, invented_forum
from ._forum_switches import Switches

FORUM_PATHS = re.compile(r"/(topic/|board/|connect/|me$)", re.IGNORECASE)

_LARGEST_PAGE = 20


class _Refused(Exception):
    def __init__(self, status: int, code: str = "") -> None:
        self.response = JSONResponse(code, status) if code else Response(status_code=status)


class Forum:
    def __init__(
        self,
        records: Records | None = None,
        switches: Switches | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.records, self.switches = records or invented_forum(), switches or Switches()
        self.oauth = OAuth(self.switches, clock)
        self._clock, self._last_search = clock, -math.inf

    def respond(self, request: Request, body: bytes) -> Response:
        path = request.scope["path"].lower()
        if self.switches.overloaded:
            headers = {"Retry-After": "2"} if self.switches.overloaded == 429 else {}
            return Response(status_code=self.switches.overloaded, headers=headers)
        if (request.method, path) == ("POST", "/connect/token"):
            return self.oauth.grant(body)
        if request.method != "GET":
            return Response(status_code=405)
        try:
            if path == "/board/all":
                return JSONResponse(self.records.groups)
            if page := re.fullmatch(r"/topic/([0-9]{1,18})/([0-9]{1,9})", path):
                return self._web_page(self._thread(page[1]), int(page[2]))
            token = request.headers.get("Authorization", "")
            if (self.switches.needs_login or path == "/me") and not self.oauth.accepts(token):
                return self._bad_token()
            return JSONResponse(self._answer(path, request))
        except _Refused as refusal:
            return refusal.response

    def _answer(self, path: str, request: Request) -> object:
        if path == "/me":
            private = {"emailAddress": "demo@demo-forum.invalid"}
            return {"id": 1, "name": USERNAME, "lockState": self.switches.lock_state, **private}
        if search := re.fullmatch(r"/topic/search(?:/board/([0-9]{1,18}))?", path):
            return self._search(request, int(search[1] or 0))
        if not (topic := re.fullmatch(r"/topic/([0-9]{1,18})(/post)?", path)):
            raise _Refused(404)
        thread = self._thread(topic[1])
        if not topic[2]:
            return self._topic(thread)
        has_gaps = self.switches.deleted_as == "gap"
        posts = [post for post in thread.posts if not (post["isDeleted"] and has_gaps)]
        return list(map(self._post, posts[_page(request, self.switches.largest_post_page)]))

    def _search(self, request: Request, board_id: int) -> list[Json]:
        page, keyword = _page(request, _LARGEST_PAGE), request.query_params.get("keyword", "")
        waited, self._last_search = self._clock() - self._last_search, self._clock()
        if waited < self.switches.search_gap:
            raise _Refused(403, "last_search_in_1_seconds")
        if any(word in keyword for word in self.switches.refused_keywords):
            raise _Refused(403)
        words = keyword.lower().split()
        pairs = re.findall("(?=([\u3400-\u9fff]{2}))", keyword) * self.switches.loose_matching

        def matches(title: str) -> bool:
            return all(word in title for word in words) or any(pair in title for pair in pairs)

        found = [t for t in self.records.threads if board_id in (0, t.board_id) and words]
        found = [thread for thread in found if matches(thread.title.lower())]
        found.sort(key=lambda thread: thread.posted, reverse=True)
        names = {b["id"]: b["name"] for group in self.records.groups for b in group["boards"]}
        return [self._topic(t) | {"boardName": names.get(t.board_id)} for t in found[page]]

    def _thread(self, topic_id: str) -> Thread:
        if int(topic_id) in self.switches.restricted_topics:
            played = self.switches.restricted_as
            raise _Refused(int(played[-3:]), "cannot_entry_board" if played == "401" else "")
        for thread in self.records.threads:
            if thread.id == int(topic_id):
                return thread
        raise _Refused(404)

    def _topic(self, thread: Thread) -> Json:
        first, last = thread.posts[0], thread.posts[-1]
        return {
            "id": thread.id,
            "boardId": thread.board_id,
            "title": thread.title,
            "time": self._time(thread.posted),
            "userId": first["userId"],
            "userName": None if first["isAnonymous"] else first["userName"],
            "isAnonymous": first["isAnonymous"],
            "lastPostTime": self._time(last["time"]),
            "replyCount": len(thread.posts) - 1,
            "hitCount": 120 + 37 * len(thread.posts),
            "contentType": thread.id % 2,  # 1 is a poll, not Markdown
            "state": 0,
        }

    def _post(self, post: Json) -> Json:
        left = {"null": None, "empty": ""}.get(self.switches.deleted_as, post["content"])
        content = left if post["isDeleted"] else post["content"]
        return post | {"time": self._time(post["time"]), "content": content}

    def _time(self, time: datetime) -> str:
        played = self.switches.times
        plain = f"{time.astimezone(UTC) if played == 'Z' else time:%Y-%m-%dT%H:%M:%S.%f}"
        return plain.rstrip("0").rstrip(".") + played.removeprefix("no offset")

    def _bad_token(self) -> Response:
        return {
            "401": Response(status_code=401),
            "html": HTMLResponse("<h1>请登录</h1>"),
            "redirect": RedirectResponse("/logon", 302),
        }[self.switches.bad_token_as]

    def _web_page(self, thread: Thread, page: int) -> Response:
        """Just enough for a citation to lead somewhere."""
        floors = "".join(
            f"<h3 id={anchor}>{post['floor']} 楼</h3><pre>{escape(post['content'])}</pre>"
            for anchor, post in enumerate(thread.posts[page * 10 - 10 : page * 10], 1)
            if not post["isDeleted"]
        )
        return HTMLResponse(
            f"<p>演示论坛：内容均为虚构。</p><h1>{escape(thread.title)}</h1>{floors}"
        )


def _page(request: Request, largest: int) -> slice:
    start, size = (request.query_params.get(*each) for each in (("from", "0"), ("size", "10")))
    if (
        not re.fullmatch("[0-9]{1,9} [0-9]{1,9}", f"{start} {size}")
        or not 1 <= int(size) <= largest
    ):
        raise _Refused(400, "invalid_from_or_size")
    return slice(int(start), int(start) + int(size))

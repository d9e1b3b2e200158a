"""A stand-in for the forum's API and its login service."""

from __future__ import annotations

import math
import re
import secrets
import time
import tomllib
import zlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from html import escape
from importlib.resources import files
from typing import Any, Literal
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

# Where the real forum's behaviour is unknown, the ways in which a stand-in can play it.


@dataclass
class Switches:
    """They may be changed while it runs."""

    needs_login: bool = False
    loose_matching: bool = False
    """Any two neighbouring Chinese characters of the keyword are a match."""
    search_gap: float = 1
    refused_keywords: Collection[str] = ()
    overloaded: Literal[403, 429] | None = None
    """An empty 403, or a 429, everywhere."""
    largest_post_page: int = 20
    restricted_topics: Collection[int] = ()
    restricted_as: Literal["401", "empty 401", "403", "404"] = "401"
    bad_token_as: Literal["401", "html", "redirect"] = "401"
    rotates_refresh_tokens: bool = False
    lock_state: int = 0
    times: Literal["+08:00", "Z", "no offset"] = "+08:00"
    deleted_as: Literal["null", "empty", "leftover", "gap"] = "null"


# What a stand-in forum holds, in the shapes that the real one sends.

Json = dict[str, Any]

_FIRST_BOARD, _NEWEST_TOPIC = 901, 9_900_000
_LINE = re.compile(r"(?P<author>\w+): (?P<md>md )?(?:>(?P<quotes>\d+) )?(?P<text>.*)")


@dataclass
class Thread:
    id: int
    title: str
    posted: datetime
    board_id: int = _FIRST_BOARD
    posts: list[Json] = field(default_factory=list)

    def add(self, content: str, author: str = "示例海豚", **fields: Any) -> Json:
        """The author 匿名 gets a code, as on the forum."""
        floor, is_anonymous = len(self.posts) + 1, author == "匿名"
        post = {
            "id": self.id * 1000 + floor,
            "topicId": self.id,
            "boardId": self.board_id,
            "parentId": 0,
            "floor": floor,
            "userId": None if is_anonymous else zlib.crc32(author.encode()) % 10**6,
            "userName": f"{zlib.crc32(b'%d' % (self.id + floor)):08x}"[:6]
            if is_anonymous
            else author,
            "content": content,
            "contentType": 0,
            "time": self.posted + timedelta(hours=9 * (floor - 1)),
            "ip": "192.0.2.1",
            "likeCount": len(content) % 7,
            "isAnonymous": is_anonymous,
            "isDeleted": False,
            "isLZ": floor == 1 or self.posts[0]["userName"] == author,
        }
        self.posts.append(post | fields)
        return self.posts[-1]


@dataclass
class Records:
    groups: list[Json]
    threads: list[Thread]


def invented_forum() -> Records:
    source = tomllib.loads(files(__package__).joinpath("forum.toml").read_text("utf-8"))
    names = [name for group in source["boards"].values() for name in group]
    threads: list[Thread] = []
    for line in source["topics"].splitlines():
        if line.startswith("# "):
            day, board, title = line[2:].split(" | ")
            posted = datetime.fromisoformat(f"{day}T20:15:00.11+08:00")
            board_id = _FIRST_BOARD + names.index(board)
            threads.append(Thread(_NEWEST_TOPIC - len(threads), title, posted, board_id))
        elif post := _LINE.fullmatch(line):
            _add_post(threads[-1], post)

    def summary(name: str) -> Json:
        id_ = _FIRST_BOARD + names.index(name)
        count = sum(thread.board_id == id_ for thread in threads)
        return {"id": id_, "name": name, "description": None, "topicCount": count}

    groups = [
        {"id": number, "name": name, "order": number, "boards": list(map(summary, boards))}
        for number, (name, boards) in enumerate(source["boards"].items(), 1)
    ]
    return Records(groups, threads)


def _add_post(thread: Thread, line: re.Match[str]) -> None:
    text, parent_id = line["text"].replace("¶", "\n"), 0
    if line["quotes"]:
        parent = thread.posts[int(line["quotes"]) - 1]
        parent_id, said = parent["id"], parent["content"]
        who = f"匿名{parent['userName'].upper()}" if parent["isAnonymous"] else parent["userName"]
        header = (
            f"以下是引用{parent['floor']}楼：用户{who}在{parent['time']:%Y-%m-%d %H:%M:%S}的发言："
        )
        link = f"[color=blue][url=/topic/{thread.id}#{parent['floor']}]>>查看原帖<<[/url][/color]"
        ubb = f"[quote][b]{header}{link}[/b]\n{said}[/quote]\n"
        text = (f"> **{header}**\n{said}\n\n" if line["md"] else ubb) + text
    author = line["author"] if line["author"] == "匿名" else f"示例{line['author']}"
    kind = int(bool(line["md"]))
    thread.add(text, author, parentId=parent_id, contentType=kind, isDeleted=text == "deleted")


# A stand-in for the forum's login service, with one invented account and client.

CLIENT_ID, CLIENT_SECRET = "demo-client", "demo-client-secret"
USERNAME, PASSWORD = "demo", "demo-password"
HOW_TO_LOG_IN = f"client {CLIENT_ID} / {CLIENT_SECRET}, user {USERNAME} / {PASSWORD}."

_LIFE_SECONDS = 3600


class OAuth:
    def __init__(self, switches: Switches, clock: Callable[[], float]) -> None:
        self._switches, self._clock = switches, clock
        self.expiry_of: dict[str, float] = {}
        self.refresh_tokens: set[str] = set()

    def accepts(self, authorization: str) -> bool:
        return self._clock() < self.expiry_of.get(authorization.removeprefix("Bearer "), -math.inf)

    def grant(self, body: bytes) -> Response:
        form = dict(parse_qsl(body.decode(errors="replace")))
        if (form.get("client_id"), form.get("client_secret")) != (CLIENT_ID, CLIENT_SECRET):
            return JSONResponse({"error": "invalid_client"}, 400)
        refresh = f"demo-refresh-{secrets.token_hex(12)}"
        if form.get("grant_type") == "password":
            if (form.get("username"), form.get("password")) != (USERNAME, PASSWORD):
                why = "invalid_username_or_password"
                return JSONResponse({"error": "invalid_grant", "error_description": why}, 400)
        elif form.get("grant_type") != "refresh_token":
            return JSONResponse({"error": "unsupported_grant_type"}, 400)
        elif form.get("refresh_token") not in self.refresh_tokens:
            return JSONResponse({"error": "invalid_grant"}, 400)
        elif self._switches.rotates_refresh_tokens:
            self.refresh_tokens.remove(form["refresh_token"])
        else:
            refresh = form["refresh_token"]
        access = f"demo-access-{secrets.token_hex(12)}"
        self.expiry_of[access] = self._clock() + _LIFE_SECONDS
        self.refresh_tokens.add(refresh)
        tokens = {"access_token": access, "refresh_token": refresh}
        return JSONResponse({**tokens, "expires_in": _LIFE_SECONDS, "token_type": "Bearer"})


# A stand-in for the forum's API.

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

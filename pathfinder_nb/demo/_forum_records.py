"""What a stand-in forum holds, in the shapes that the real one sends."""

from __future__ import annotations

import re
import tomllib
import zlib
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from importlib.resources import files
from typing import Any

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

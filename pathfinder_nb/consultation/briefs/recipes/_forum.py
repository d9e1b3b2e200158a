"""A brief on what the forum says: the best-matching topics, quoted by floor."""

from __future__ import annotations

from ....core.text._folding import folded
from ....core.text._language import Phrase
from ....sources.cc98._keywords import terms_of
from ....sources.cc98._schemas import POSTS
from .._outcomes import Found, Row, rows_of
from .._request import BriefRequest
from .._writer import Writer

_TOPICS_READ = 3
_REPLIES_QUOTED = 2

_CLOSEST = Phrase(
    "The forum topic that matches best is {title}, and what follows is its members' opinion.",
    "论坛上最相关的帖子是 {title}，以下内容均为网友的个人看法。",
)
_POST = Phrase("Floor {floor}: {text}", "{floor} 楼：{text}")
_ONLY_WEAK = Phrase(
    "No topic that was found has all the words.", "找到的帖子都没有包含全部关键词。"
)
_TRY_OTHERS = Phrase("Try other words, or fewer.", "请换个说法，或减少关键词。")
_OVER_TIME = Phrase("Topics found, by date", "找到的帖子的时间分布")


async def forum_brief(writer: Writer, request: BriefRequest) -> None:
    hits = await writer.look_up("forum_search", keyword=request.forum)
    if not isinstance(hits, Found):
        return
    strong = [row for row in hits.rows if row["match"] != "weak"]
    if strong:
        writer.answer(writer.say(_CLOSEST, strong[0]), sure=False)
    else:
        writer.answer(writer.say(_ONLY_WEAK))
        writer.doubt(_ONLY_WEAK, _TRY_OTHERS, hits)
    terms = [folded(term) for term in terms_of(request.forum, None)]
    for topic in (strong or hits.rows)[:_TOPICS_READ]:
        writer.paragraph(f"### {topic.value('title')}")
        posts = await writer.look_up("forum_read", topic=topic["topic_id"])
        for post in _worth_quoting(rows_of(posts), terms):
            writer.finding(writer.say(_POST, post), sure=False)
    for caveat in POSTS.caveats:
        writer.paragraph(writer.say(caveat))
    if hits.frame["created_at"].notna().any():
        writer.chart("forum_hits", _OVER_TIME, hits, "plan")


def _worth_quoting(posts: list[Row], terms: list[str]) -> list[Row]:
    """The opening post, and the replies that have the most terms and then say the most."""
    shown = [row for row in posts if row["state"] == "shown" and any(map(str.isalnum, row["text"]))]
    replies = sorted(
        (row for row in shown if row["floor"] > 1),
        key=lambda row: (sum(term in folded(row["text"]) for term in terms), len(row["text"])),
    )
    return [row for row in shown if row["floor"] == 1 or row in replies[-_REPLIES_QUOTED:]]

"""A brief on what the forum says: the best-matching topics, quoted by floor."""

from __future__ import annotations

from ....core.frames._info import info
from ....core.text._language import Phrase
from ....sources.cc98._keywords import comparable, terms_of
from ....sources.cc98._post_text import STRUCK_OUT
from ....sources.cc98._schemas import POSTS
from .._outcomes import Found, Row, rows_of
from .._request import BriefRequest
from .._writer import Writer

_TOPICS_READ = 3
_REPLIES_QUOTED = 2
_READ_WITHIN = {"budget": 15, "limit": 150, "max_characters": 1_200_000}
_STAYS_ON_ITS_SUBJECT = 20
"""In a topic of up to this many floors, a reply is on the subject even without its words."""

_CLOSEST = Phrase(
    "The forum topic that matches best is {title}, and what follows is its members' opinion.",
    "论坛上最相关的帖子是 {title}，以下内容均为网友的个人看法。",
)
_POST = Phrase("Floor {floor}: {passage}", "{floor} 楼：{passage}")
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
    terms = terms_of(request.forum or "", None)
    for topic in (strong or hits.rows)[:_TOPICS_READ]:
        writer.paragraph(f"### {topic.value('title')}")
        posts = await writer.look_up(
            "forum_read", topic=topic["topic_id"], around=" ".join(terms)[:60], **_READ_WITHIN
        )
        for post in _worth_quoting(rows_of(posts), terms):
            writer.finding(writer.say(_POST, post), sure=False)
        if isinstance(posts, Found) and (unread := info(posts.frame).stop_reason):
            writer.notices.append(unread)
    for caveat in POSTS.caveats:
        writer.paragraph(writer.say(caveat))
    if hits.frame["created_at"].notna().any():
        writer.chart("forum_hits", _OVER_TIME, hits, "plan")


def _worth_quoting(posts: list[Row], terms: list[str]) -> list[Row]:
    """The opening post, and the replies that have the most terms and then say the most."""

    def terms_in(row: Row) -> int:
        return sum(comparable(term) in comparable(row["text"]) for term in terms)

    shown = [row for row in posts if row["state"] == "shown" and _says_something(row["text"])]
    replies = [row for row in shown if row["floor"] > 1]
    if len(posts) > _STAYS_ON_ITS_SUBJECT:
        replies = [row for row in replies if terms_in(row)]
    best = sorted(replies, key=lambda row: (terms_in(row), len(row["text"])))[-_REPLIES_QUOTED:]
    return [row for row in shown if row["floor"] == 1 or row in best]


def _says_something(text: str) -> bool:
    return any(map(str.isalnum, text.replace(STRUCK_OUT, "")))

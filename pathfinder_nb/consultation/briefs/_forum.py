"""A brief on what the forum says: the best-matching topics, quoted by floor."""

from __future__ import annotations

from ...core.text._folding import folded
from ...core.text._language import Phrase
from ...sources.cc98._keywords import terms_of
from ...sources.cc98._schemas import POSTS
from ._writer import Found, Row, Writer, quoted

_TOPICS_READ = 3
_REPLIES_QUOTED = 2
_LONGEST_QUOTATION = 240

_POST = Phrase("Floor {floor}: {text} {cite}", "{floor} 楼：{text} {cite}")
_ONLY_WEAK = Phrase(
    "No topic that was found has all the words.", "找到的帖子都没有包含全部关键词。"
)
_TRY_OTHERS = Phrase("Try other words, or fewer.", "请换个说法，或减少关键词。")
_OVER_TIME = Phrase("Topics found, by date", "找到的帖子的时间分布")


async def forum_brief(writer: Writer, words: str) -> None:
    hits = await writer.look_up("forum_search", keyword=words)
    if hits is None:
        return
    strong = [row for row in hits.rows if row["match"] != "weak"]
    if not strong:
        writer.paragraphs.append(writer.say(_ONLY_WEAK))
        writer.doubt(_ONLY_WEAK, _TRY_OTHERS, hits)
    terms = [folded(term) for term in terms_of(words, None)]
    for topic in (strong or hits.rows)[:_TOPICS_READ]:
        writer.paragraphs.append(f"### {quoted(topic['title'])} {topic['cite']}")
        if posts := await writer.look_up("forum_read", topic=topic["topic_id"]):
            for post in _worth_quoting(posts, terms):
                text = quoted(post["text"], _LONGEST_QUOTATION)
                said = writer.say(_POST, floor=post["floor"], text=text, cite=post["cite"])
                writer.conclude(said, sure=False, lead=True)
    writer.paragraphs += map(writer.say, POSTS.caveats)
    if hits.frame["created_at"].notna().any():
        writer.chart("forum_hits", _OVER_TIME, hits, "plan")


def _worth_quoting(posts: Found, terms: list[str]) -> list[Row]:
    """The opening post, and the replies that have the most terms and then say the most."""
    shown = [
        row for row in posts.rows if row["state"] == "shown" and any(map(str.isalnum, row["text"]))
    ]
    replies = sorted(
        (row for row in shown if row["floor"] > 1),
        key=lambda row: (sum(term in folded(row["text"]) for term in terms), len(row["text"])),
    )
    return [row for row in shown if row["floor"] == 1 or row in replies[-_REPLIES_QUOTED:]]

"""The columns of the forum's frames."""

from ...core.frames._columns import Column, Kind, Schema
from ...core.frames._origins import Origin
from ...core.text._language import Phrase

POSTS = Origin(
    "forum",
    Phrase("forum opinion, from CC98", "CC98 论坛观点"),
    "opinion",
    "forum",
    caveats=(
        Phrase(
            "Forum posts are their authors' opinions, not policy, and only part of the forum was "
            "seen.",
            "论坛帖子只是发帖人的个人看法，不代表任何规定；检索也只覆盖了论坛的一部分。",
        ),
    ),
)

# Only what says where a post is, and nothing that anyone wrote, is declared public.
_TOPIC_ID = Column("topic_id", Kind.INTEGER, "The topic's number", privacy="public")
_TITLE = Column("title", Kind.TEXT, "The topic's title")
_BOARD = Column("board", Kind.TEXT, "The board's name")
_BOARD_ID = Column("board_id", Kind.INTEGER, "The board's number")
_CREATED = Column(
    "created_at",
    Kind.TIME,
    "When it was posted. Its day is shown in Beijing time",
    privacy="public",
)

BOARDS = Schema(
    POSTS,
    (
        _BOARD_ID,
        _BOARD,
        Column("group", Kind.TEXT, "The section that lists it"),
        Column("description", Kind.TEXT, "The board's own"),
        Column("topics", Kind.INTEGER, "How many it holds", "topicCount"),
    ),
)
TOPICS = Schema(
    POSTS,
    (
        _TOPIC_ID,
        _TITLE,
        Column(
            "match",
            Kind.TEXT,
            "Its [tier](cc98.md#search), from `exact-title` to `weak`",
            privacy="public",
        ),
        Column("snippet", Kind.TEXT, "From the first post's own words, if it was read and matches"),
        _BOARD,
        Column("author", Kind.TEXT, "Missing if anonymous"),
        _CREATED,
        Column("last_reply_at", Kind.TIME, "When it was last replied to or moved up"),
        Column("replies", Kind.INTEGER, "Posts after the first", "replyCount", privacy="public"),
        Column("views", Kind.INTEGER, "Times opened", "hitCount"),
        Column("url", Kind.TEXT, "The topic's page", privacy="public"),
        Column("match_reason", Kind.TEXT, "The tier in words"),
        Column("matched_terms", Kind.TEXT, "Those in the title or first post, between spaces"),
        Column("first_post_verification", Kind.TEXT, "`checked`, `not_checked` or `unavailable`"),
        Column("evidence_post_id", Kind.INTEGER, "The post that was checked"),
        Column("evidence_floor", Kind.INTEGER, "Its floor"),
        Column("evidence_url", Kind.TEXT, "The link to that floor", privacy="public"),
        _BOARD_ID,
    ),
    shown=("topic_id", "title", "match", "snippet", "board", "created_at", "replies"),
)
FLOORS = Schema(
    POSTS,
    (
        Column(
            "floor",
            Kind.INTEGER,
            "The post's place in its topic; 1 is the opening post",
            privacy="public",
        ),
        Column("author", Kind.TEXT, "A name, or 匿名 and a code that holds within this topic"),
        _CREATED,
        Column("text", Kind.TEXT, "What its author wrote, without what they quote"),
        Column("quoted", Kind.TEXT, "What it quotes from others"),
        Column("quoted_floor", Kind.INTEGER, "The floor that its first quotation names"),
        Column("quoted_author", Kind.TEXT, "The person whom that quotation names"),
        Column("state", Kind.TEXT, "`shown`, `deleted`, or `withheld` in whole or in part"),
        Column("url", Kind.TEXT, "The link to this floor", privacy="public"),
        Column("anonymous", Kind.FLAG, "Posted without a name", "isAnonymous"),
        Column("by_topic_author", Kind.FLAG, "By whoever opened the topic", "isLZ"),
        Column("likes", Kind.INTEGER, "Of this post", "likeCount"),
        Column("edited_at", Kind.TIME, "When it was last changed"),
        Column("content", Kind.TEXT, "`text` and `quoted` in their order. Its pieces join exactly"),
        Column("content_type", Kind.TEXT, "`ubb` or `markdown`"),
        Column("format", Kind.TEXT, "`text` or `raw`"),
        Column(
            "content_offset", Kind.INTEGER, "Where `content` starts in the post, in that format"
        ),
        Column("total_characters", Kind.INTEGER, "The whole post's length in that format"),
        Column("truncated", Kind.FLAG, "The post goes on after `content`"),
        Column("post_id", Kind.INTEGER, "The post's number", "id"),
        _TOPIC_ID,
        _TITLE,
        _BOARD,
    ),
    shown=("floor", "author", "created_at", "text", "quoted", "state", "title"),
)

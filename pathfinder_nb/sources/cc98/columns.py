"""The columns of the forum's frames."""

from ...core.columns import BEIJING, Column, Kind, Origin, Schema
from ...core.language import Phrase
from ...core.privacy import caveat

POSTS = Origin(
    "forum",
    Phrase("forum opinion, from CC98", "CC98 论坛观点"),
    "opinion",
    "forum",
    caveats=(
        caveat(
            "Forum posts are their authors' opinions, not policy, and only part of the forum was "
            "seen.",
            "论坛帖子只是发帖人的个人看法，不代表任何规定；检索也只覆盖了论坛的一部分。",
        ),
    ),
)

# Only what says where a post is, and nothing that anyone wrote, is declared public.
_TOPIC_ID = Column(
    "topic_id",
    Kind.INTEGER,
    "The topic's number",
    privacy="public",
    label=Phrase("Topic", "帖子编号"),
    unit="id",
    key=True,
)
_TITLE = Column(
    "title",
    Kind.TEXT,
    "The topic's title",
    label=Phrase("Title", "标题"),
    wording=Phrase("{value}", "{value}"),
    prose=True,
)
_BOARD = Column("board", Kind.TEXT, "The board's name", label=Phrase("Board", "版面"))
_BOARD_ID = Column(
    "board_id",
    Kind.INTEGER,
    "The board's number",
    label=Phrase("Board's number", "版面编号"),
    unit="id",
    key=True,
)
_CREATED = Column(
    "created_at",
    Kind.TIME,
    "When it was posted. Its day is shown in Beijing time",
    privacy="public",
    label=Phrase("Posted", "发布时间"),
    wording=Phrase("posted on {value}", "发布于 {value}"),
    measure="when",
    zone=BEIJING,
)

BOARDS = Schema(
    POSTS,
    (
        _BOARD_ID,
        _BOARD,
        Column("group", Kind.TEXT, "The section that lists it", label=Phrase("Section", "分区")),
        Column(
            "description",
            Kind.TEXT,
            "The board's own",
            label=Phrase("Description", "简介"),
            prose=True,
        ),
        Column(
            "topics",
            Kind.INTEGER,
            "How many it holds",
            "topicCount",
            label=Phrase("Topics", "主题数"),
            unit="count",
        ),
    ),
    fact=("board", "description", "topics"),
    counted=Phrase("{value} board{s}", "{value} 个版面"),
)
TOPICS = Schema(
    POSTS,
    (
        _TOPIC_ID,
        _TITLE,
        Column(
            "match",
            Kind.TEXT,
            "Its [tier](data.md#the-cc98-forum), from `exact-title` to `weak`",
            privacy="public",
            label=Phrase("Match", "匹配程度"),
        ),
        Column(
            "snippet",
            Kind.TEXT,
            "From the first post's own words, if it was read and matches",
            label=Phrase("Excerpt", "摘录"),
            wording=Phrase("{value}", "{value}"),
            prose=True,
        ),
        _BOARD,
        Column("author", Kind.TEXT, "Missing if anonymous", label=Phrase("Author", "作者")),
        _CREATED,
        Column(
            "last_reply_at",
            Kind.TIME,
            "When it was last replied to or moved up",
            label=Phrase("Last reply", "最后回复"),
            measure="last",
            zone=BEIJING,
        ),
        Column(
            "replies",
            Kind.INTEGER,
            "Posts after the first",
            "replyCount",
            privacy="public",
            label=Phrase("Replies", "回复"),
            unit="count",
        ),
        Column(
            "views",
            Kind.INTEGER,
            "Times opened",
            "hitCount",
            label=Phrase("Views", "浏览"),
            unit="count",
        ),
        Column(
            "url", Kind.TEXT, "The topic's page", privacy="public", label=Phrase("Link", "链接")
        ),
        Column(
            "match_reason",
            Kind.TEXT,
            "The tier in words",
            label=Phrase("Why it matches", "匹配原因"),
        ),
        Column(
            "matched_terms",
            Kind.TEXT,
            "Those in the title or first post, between spaces",
            label=Phrase("Words found", "匹配到的词"),
        ),
        Column(
            "first_post_verification",
            Kind.TEXT,
            "`checked`, `not_checked` or `unavailable`",
            label=Phrase("First post read", "是否读过首帖"),
            choices={
                "checked": Phrase("the first post was read", "已读过首帖"),
                "not_checked": Phrase("only the title was read", "只读了标题"),
                "unavailable": Phrase("the first post could not be read", "首帖无法读取"),
            },
        ),
        Column(
            "evidence_post_id",
            Kind.INTEGER,
            "The post that was checked",
            label=Phrase("Post that was read", "读过的发言编号"),
            unit="id",
        ),
        Column(
            "evidence_floor",
            Kind.INTEGER,
            "Its floor",
            label=Phrase("Floor that was read", "读过的楼层"),
        ),
        Column(
            "evidence_url",
            Kind.TEXT,
            "The link to that floor",
            privacy="public",
            label=Phrase("Link to that floor", "该楼层的链接"),
        ),
        _BOARD_ID,
    ),
    shown=("topic_id", "title", "match", "snippet", "board", "created_at", "replies"),
    fact=("title", "board", "created_at", "replies", "snippet"),
    counted=Phrase("{value} topic{s}", "{value} 个主题"),
)
FLOORS = Schema(
    POSTS,
    (
        Column(
            "floor",
            Kind.INTEGER,
            "The post's place in its topic; 1 is the opening post",
            privacy="public",
            label=Phrase("Floor", "楼"),
            wording=Phrase("floor {value}", "{value} 楼"),
        ),
        Column(
            "author",
            Kind.TEXT,
            "A name, or 匿名 and a code that holds within this topic",
            label=Phrase("Author", "作者"),
        ),
        _CREATED,
        Column(
            "text",
            Kind.TEXT,
            "What its author wrote, as plain text, without what they quote or struck out",
            label=Phrase("Post", "发言"),
            wording=Phrase("{value}", "{value}"),
            prose=True,
        ),
        Column(
            "quoted",
            Kind.TEXT,
            "What it quotes from others",
            label=Phrase("Quoted from others", "引用的他人发言"),
        ),
        Column(
            "quoted_floor",
            Kind.INTEGER,
            "The floor that its first quotation names",
            label=Phrase("Quotes post no.", "引用的楼层"),
        ),
        Column(
            "quoted_author",
            Kind.TEXT,
            "The person whom that quotation names",
            label=Phrase("Person quoted", "被引用者"),
        ),
        Column(
            "state",
            Kind.TEXT,
            "`shown`, `deleted`, or `withheld` in whole or in part",
            label=Phrase("State", "状态"),
            choices={
                "shown": Phrase("shown in full", "完整显示"),
                "deleted": Phrase("deleted", "已删除"),
                "withheld": Phrase("hidden in whole or in part", "全部或部分隐藏"),
            },
        ),
        Column(
            "url",
            Kind.TEXT,
            "The link to this floor",
            privacy="public",
            label=Phrase("Link", "链接"),
        ),
        Column(
            "anonymous",
            Kind.FLAG,
            "Posted without a name",
            "isAnonymous",
            label=Phrase("Anonymous", "匿名"),
        ),
        Column(
            "by_topic_author",
            Kind.FLAG,
            "By whoever opened the topic",
            "isLZ",
            label=Phrase("By the topic's author", "楼主发言"),
        ),
        Column(
            "likes",
            Kind.INTEGER,
            "Of this post",
            "likeCount",
            label=Phrase("Likes", "赞"),
            unit="count",
        ),
        Column(
            "edited_at",
            Kind.TIME,
            "When it was last changed",
            label=Phrase("Edited", "编辑时间"),
            zone=BEIJING,
        ),
        Column(
            "content",
            Kind.TEXT,
            "`text` and `quoted` in their order. Its pieces join exactly",
            label=Phrase("Post with its quotations", "发言及引用"),
        ),
        Column(
            "content_type", Kind.TEXT, "`ubb` or `markdown`", label=Phrase("Mark-up", "标记语言")
        ),
        Column("format", Kind.TEXT, "`text` or `raw`", label=Phrase("Format", "格式")),
        Column(
            "content_offset",
            Kind.INTEGER,
            "Where `content` starts in the post, in that format",
            label=Phrase("Starts at character", "起始字符位置"),
        ),
        Column(
            "total_characters",
            Kind.INTEGER,
            "The whole post's length in that format",
            label=Phrase("Length in characters", "总字数"),
        ),
        Column(
            "truncated",
            Kind.FLAG,
            "The post goes on after `content`",
            label=Phrase("Goes on", "尚未读完"),
        ),
        Column(
            "post_id",
            Kind.INTEGER,
            "The post's number",
            "id",
            label=Phrase("Post's number", "发言编号"),
            unit="id",
            key=True,
        ),
        _TOPIC_ID,
        _TITLE,
        _BOARD,
        Column(
            "passage",
            Kind.TEXT,
            "Up to 220 characters of `text`, around the words asked for or else from its start",
            label=Phrase("Passage", "摘录"),
            wording=Phrase("{value}", "{value}"),
            prose=True,
        ),
        Column(
            "struck",
            Kind.TEXT,
            "What its author struck out",
            label=Phrase("Struck out", "已划掉的内容"),
        ),
    ),
    shown=("floor", "author", "created_at", "text", "quoted", "state", "title"),
    fact=("title", "floor", "created_at", "text"),
    counted=Phrase("{value} post{s}", "{value} 条发言"),
)

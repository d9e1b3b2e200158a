"""A plan, what can be taken next, and what a course unlocks."""

from __future__ import annotations

from ....core.text._language import Phrase
from .._request import BriefRequest
from .._writer import Writer
from ._search import CATALOG_WOULD_ADD

_NEEDS_A_CATALOG = Phrase(
    "Our sources cannot say, as that takes a whole catalog and no catalog file is loaded. Name a "
    "course that you have in mind, and its prerequisites can be checked.",
    "这需要完整的课程目录，而目前没有加载目录文件，所以我们的数据来源无法回答。你可以说出想上的课，"
    "我们来检查它的先修要求。",
)


async def needs_a_catalog(writer: Writer, request: BriefRequest) -> None:
    writer.answer(writer.say(_NEEDS_A_CATALOG))
    writer.notices.append(writer.say(CATALOG_WOULD_ADD))

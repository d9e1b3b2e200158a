"""The shapes of the forum's replies. Added keys are ignored, and most may be missing."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated, Required

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator
from typing_extensions import TypedDict

from ...core.frames._days import BEIJING
from ...core.text._language import say
from ._errors import InvalidId

_Integer = Annotated[int, Field(ge=-(2**63), lt=2**63)]


def _topic_id(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(value)
    except ValidationError:
        raise InvalidId(
            say("CC98 sent a topic with an unusable id.", "CC98 返回的帖子 id 无法使用。")
        ) from None


class Topic(TypedDict, total=False):
    id: Required[Annotated[int, Field(gt=0, lt=2**63), WrapValidator(_topic_id)]]
    title: Required[str]
    boardId: _Integer | None
    boardName: str | None
    userName: str | None
    isAnonymous: bool | None
    time: str | None
    lastPostTime: str | None
    replyCount: _Integer | None
    hitCount: _Integer | None


class WrappedTopics(TypedDict):
    topics: list[Topic]


class Post(TypedDict, total=False):
    floor: Required[Annotated[int, Field(gt=0, lt=2**31)]]
    id: _Integer | None
    parentId: _Integer | None
    userName: str | None
    content: str | None
    contentType: _Integer | None
    time: str | None
    lastUpdateTime: str | None
    likeCount: _Integer | None
    isAnonymous: bool | None
    isDeleted: bool | None
    isLZ: bool | None
    length: _Integer | None
    """The floors in its topic. The forum is not known to send it."""


class Board(TypedDict, total=False):
    id: Required[_Integer]
    name: Required[str]
    description: str | None
    topicCount: _Integer | None


class BoardGroup(TypedDict):
    name: str
    boards: list[Board]


class Me(TypedDict, total=False):
    id: Required[_Integer]
    name: Required[str]
    lockState: _Integer | None


def moment(text: str | None) -> datetime | None:
    """A time without an offset is Beijing's."""
    try:
        time = datetime.fromisoformat(text or "")
    except ValueError:
        return None
    # The server is .NET, whose way to say "never" is the year 1.
    return time.replace(tzinfo=time.tzinfo or BEIJING) if 1900 < time.year < 9000 else None


def iso_time(text: str | None) -> str | None:
    return time.isoformat() if (time := moment(text)) else None

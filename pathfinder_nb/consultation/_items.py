"""The four kinds of item on a board, and the record of a piece of evidence."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Author = Literal["model", "code"]

_Id = Annotated[str, Field(min_length=1, max_length=80)]
_Line = Annotated[str, Field(min_length=1, max_length=400)]
_Paragraph = Annotated[str, Field(min_length=1, max_length=1800)]
_Remark = Annotated[str, Field(max_length=1800)]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class _Item(Frozen):
    author: Author = "model"
    turn: int = 0
    """The question, counted from 1, during which the item was last written."""


class CitingItem(_Item):
    id: _Id
    evidence_ids: tuple[_Id, ...] = Field(default=(), max_length=40)


class Step(CitingItem):
    title: _Line
    status: Literal["pending", "in_progress", "completed", "blocked"] = "pending"
    note: _Remark = ""


class Conclusion(CitingItem):
    text: _Paragraph
    confidence: Literal["supported", "tentative"] = "tentative"


class Doubt(CitingItem):
    claim: _Paragraph
    reason: _Remark = ""
    next_action: _Paragraph
    status: Literal["open", "resolved"] = "open"


class FollowUp(_Item):
    question: _Line
    reason: _Remark = ""


@dataclass(frozen=True)
class Board:
    plan: tuple[Step, ...] = ()
    conclusions: tuple[Conclusion, ...] = ()
    follow_ups: tuple[FollowUp, ...] = ()
    doubts: tuple[Doubt, ...] = ()


class Lookup(Frozen):
    """A call of one `CourseScope` method."""

    method: str
    arguments: dict[str, Any]

    def __str__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.arguments.items())
        return f"{self.method}({arguments})"


class Evidence(Frozen):
    """What is known about a frame, or about the failure to get one."""

    id: str
    turn: int
    title: str
    lookup: Lookup
    status: Literal["success", "empty", "error"]
    requested_at: datetime
    rows: int = 0
    notes: tuple[str, ...] = ()
    demo: bool = False

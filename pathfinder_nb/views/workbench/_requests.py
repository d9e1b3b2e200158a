"""What the workbench's page can ask of the kernel. Each request names the type of its reply."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from ...consultation.record._items import Section
from .._widget import Request
from ._shapes import EvidencePage, LeftOut, NoModel, RecordPage

Audience = Literal["student", "public"]


class Greet(Request[NoModel | None]):
    """A view is on the page, so someone can answer a clarifying question."""

    action: Literal["greet"]


class Leave(Request[None]):
    """A view has gone from the page."""

    action: Literal["leave"]


class Ask(Request[None]):
    action: Literal["ask"]
    text: str


class Reply(Request[None]):
    action: Literal["reply"]
    text: str


class Skip(Request[None]):
    action: Literal["skip"]


class Retry(Request[None]):
    action: Literal["retry"]


class RunBrief(Request[None]):
    action: Literal["brief"]
    brief: dict[str, Any]


class Stop(Request[None]):
    """It also lets a cell that is waiting for an answer end."""

    action: Literal["stop"]


class Correct(Request[None]):
    action: Literal["correct"]
    id: str
    text: str


class AddItem(Request[None]):
    action: Literal["add_item"]
    section: Section
    fields: dict[str, Any]


class EditItem(Request[None]):
    action: Literal["edit_item"]
    id: str
    fields: dict[str, Any]


class RemoveItem(Request[None]):
    action: Literal["remove_item"]
    id: str


class ShowRows(Request[EvidencePage]):
    action: Literal["rows"]
    id: str
    row: int | None = None
    column: str | None = None
    start: int | None = None


class RenderFailed(Request[None]):
    action: Literal["render_failed"]
    section: Section
    error: str


class ShowRecord(Request[RecordPage]):
    action: Literal["show_record"]


class SaveRecord(Request[RecordPage]):
    action: Literal["save_record"]
    text: str


class PreviewReport(Request[list[LeftOut]]):
    action: Literal["preview_report"]
    audience: Audience
    put_back: list[int]


class SaveReport(Request[str]):
    action: Literal["save_report"]
    audience: Audience
    path: str
    put_back: list[int]


AnyRequest = (
    Greet
    | Leave
    | Ask
    | Reply
    | Skip
    | Retry
    | RunBrief
    | Stop
    | Correct
    | AddItem
    | EditItem
    | RemoveItem
    | ShowRows
    | RenderFailed
    | ShowRecord
    | SaveRecord
    | PreviewReport
    | SaveReport
)
REQUESTS: TypeAdapter[AnyRequest] = TypeAdapter(
    Annotated[AnyRequest, Field(discriminator="action")]
)

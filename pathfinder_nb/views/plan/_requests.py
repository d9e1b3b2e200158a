"""What the board's page can ask of the kernel."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from .._widget import Request


class Change(Request[None]):
    action: Literal["change"]
    kind: Literal["pin", "ban", "move", "fail", "summer", "cautious", "undo", "cap"]
    value: str


class Save(Request[str]):
    """The reply is the file, in Base64."""

    action: Literal["save"]
    format: Literal["html", "xlsx"]


REQUESTS: TypeAdapter[Change | Save] = TypeAdapter(
    Annotated[Change | Save, Field(discriminator="action")]
)

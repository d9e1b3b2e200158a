"""How a tool says no."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ...core.text._messages import explain

_RequestT = TypeVar("_RequestT", bound=BaseModel)


class Refusal(Exception):
    """The model broke a rule. It is told so, and nothing is recorded."""


def read_request(kind: type[_RequestT], arguments: Mapping[str, Any]) -> _RequestT:
    """Models write null for an argument that they mean to leave out."""
    try:
        return kind.model_validate({k: v for k, v in arguments.items() if v is not None})
    except ValidationError as error:
        raise Refusal(explain(error)) from None

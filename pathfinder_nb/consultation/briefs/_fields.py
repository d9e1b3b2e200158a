"""What students call a field of study, such as "CS" or "计算机"."""

from __future__ import annotations

import functools
import tomllib
from importlib.resources import files
from typing import NamedTuple


class Field(NamedTuple):
    subject: str
    """The code of its courses."""
    names: tuple[str, ...]


@functools.cache
def fields() -> dict[str, Field]:
    """By the major's official title."""
    listed = tomllib.loads((files(__package__) / "fields.toml").read_text("utf-8"))
    return {
        title: Field(subject, tuple(names.split(", ")))
        for title, (subject, names) in listed.items()
    }


def official_title(name: str) -> str:
    """The name itself, unless it is a known way to call a major."""
    called = name.casefold().removesuffix("专业").removesuffix("系").removesuffix(" major")
    return next((title for title, field in fields().items() if called in field.names), name)

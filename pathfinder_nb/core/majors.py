"""The one matcher of majors: which of a source's names a student's words mean."""

from __future__ import annotations

import functools
import re
import tomllib
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import NamedTuple

from .names import fitting, name_key

_FILLER = re.compile(r"\b(?:the|in|of|and|major|degree)\b|专业|主修|系$")


class FieldOfStudy(NamedTuple):
    subject: str
    """The code of its courses."""
    names: tuple[str, ...]
    """What students call it, such as "CS" or "计算机"."""


@functools.cache
def fields() -> dict[str, FieldOfStudy]:
    """By the major's official title."""
    listed = tomllib.loads((files(__package__) / "fields.toml").read_text("utf-8"))
    return {
        title: FieldOfStudy(subject, tuple(names.split(", ")))
        for title, (subject, names) in listed.items()
    }


def major_key(name: str) -> str:
    """Equal for "the Art & Design major" and "art and design"."""
    return " ".join(_FILLER.sub(" ", name_key(name)).split())


def official_title(name: str) -> str:
    """The name itself, unless it is a known way to call a major."""
    return _titles_by_nickname().get(major_key(name), name)


@functools.cache
def _titles_by_nickname() -> dict[str, str]:
    return {major_key(name): title for title, field in fields().items() for name in field.names}


def majors_called(asked: str, names: Iterable[str]) -> list[str]:
    """Those whose whole name it is, or else their known nickname."""
    by_key = [(major_key(name), name) for name in names]
    for wanted in (major_key(asked), major_key(official_title(asked))):
        if found := [name for key, name in by_key if key == wanted]:
            return found
    return []


def majors_meant(asked: str, names: Sequence[str]) -> list[str]:
    """Those that it calls; or else those that hold its words, or that it is short for."""
    if called := majors_called(asked, names):
        return called
    wanted, keys = major_key(official_title(asked)), [*map(major_key, names)]
    fit = fitting(wanted, keys) or [k for k in keys if is_short_for(wanted.split(), k.split())]
    return [name for name, key in zip(names, keys, strict=True) if key in fit]


def is_short_for(short: list[str], whole: list[str]) -> bool:
    """As "comp sci" and "econ" are, and initials."""
    if len(short) != len(whole):
        return short == ["".join(word[0] for word in whole)]
    pairs = zip(short, whole, strict=True)
    return all(a == b or (len(a) > 2 and b.startswith(a.rstrip("s"))) for a, b in pairs)

"""The declarations that sharing reads: of an output's contents, of parameters, and of caveats."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from .frames._origins import Privacy
from .text._language import Phrase

_KEY = "pathfinder_nb"
_VERSION = 1

CAVEATS: list[Phrase] = []
"""Every sentence that `caveat` has declared."""


class Personal:
    """Marks a parameter whose value is about a student, or is a person's own text or data."""


class Question:
    """Marks a parameter that takes a question, which is personal unless each word is public."""


def caveat(en: str, zh: str) -> Phrase:
    """Declare a warning that says nothing of the student who got it. Every report keeps it."""
    CAVEATS.append(phrase := Phrase(en, zh))
    return phrase


class OutputRecord(NamedTuple):
    holds: frozenset[str]
    names: tuple[str, ...]
    """The courses, professors and majors that were resolved for the cell's question."""


def output_metadata(*holds: Privacy, names: Iterable[str] = ()) -> dict[str, Any]:
    """What `display` takes as `metadata`. With no class there is no record, and `share` is wary."""
    if not holds:
        return {}
    return {_KEY: {"version": _VERSION, "holds": sorted(set(holds)), "names": list(names)}}


def output_record(metadata: Mapping[str, Any]) -> OutputRecord | None:
    match metadata.get(_KEY):
        case {"version": version, "holds": [*holds], "names": [*names]} if version == _VERSION:
            return OutputRecord(frozenset(map(str, holds)), tuple(map(str, names)))
    return None

"""The declarations that sharing reads: of an output's contents, of parameters, and of caveats."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from .language import Caveat

Privacy = Literal["public", "picked", "forum", "personal"]
"""`picked` rows are public, but someone chose their courses, perhaps by a student's record."""

_KEY = "pathfinder_nb"
_VERSION = 2

CAVEATS: list[Caveat] = []
"""All that were declared, to know them again in files from before a notice said so itself."""


class Personal:
    """Marks a query's parameter that takes a student's record. It is never sent or shown."""


def caveat(en: str, zh: str) -> Caveat:
    """Declare a warning that says nothing of the student who got it. Every report keeps it."""
    CAVEATS.append(phrase := Caveat(en, zh))
    return phrase


class OutputRecord(NamedTuple):
    holds: frozenset[str]
    names: tuple[str, ...]
    """The courses, professors and majors that a source was seen to have."""


def output_metadata(*holds: Privacy, names: Iterable[str] = ()) -> dict[str, Any]:
    """What `display` takes as `metadata`. With no class there is no stamp, and `share` drops it."""
    if not holds:
        return {}
    return {_KEY: {"version": _VERSION, "holds": sorted(set(holds)), "names": list(names)}}


def output_record(metadata: Mapping[str, Any]) -> OutputRecord | None:
    """None too for one that a later version wrote."""
    match metadata.get(_KEY):
        case {"version": 1 | 2, "holds": [*holds], "names": [*names]}:
            return OutputRecord(frozenset(map(str, holds)), (*map(str, names),))
    return None

"""The declarations that sharing reads: of an output's contents, of parameters, and of caveats."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from .language import Caveat

Privacy = Literal["public", "forum", "personal"]

_KEY = "pathfinder_nb"
_VERSION = 1

CAVEATS: list[Caveat] = []
"""All that were declared, to know them again in files from before a notice said so itself."""


class Personal:
    """Marks a parameter whose value is about a student, or is a person's own text or data."""


class Question:
    """Marks a parameter that takes a question, which is personal unless each word is public."""


def caveat(en: str, zh: str) -> Caveat:
    """Declare a warning that says nothing of the student who got it. Every report keeps it."""
    CAVEATS.append(phrase := Caveat(en, zh))
    return phrase


class OutputRecord(NamedTuple):
    holds: frozenset[str]
    names: tuple[str, ...]
    """The courses, professors and majors that were resolved for the cell's question."""
    beside: frozenset[str]
    """What the kernel held meanwhile, such as a record that was typed into a widget."""


def output_metadata(
    *holds: Privacy, names: Iterable[str] = (), beside: Iterable[Privacy] = ()
) -> dict[str, Any]:
    """What `display` takes as `metadata`. With no class there is no record, and `share` is wary."""
    if not holds:
        return {}
    lists = {"holds": sorted(set(holds)), "names": list(names), "beside": sorted(beside)}
    return {_KEY: {"version": _VERSION, **lists}}


def output_record(metadata: Mapping[str, Any]) -> OutputRecord | None:
    """None too for one that a later version wrote."""
    match metadata.get(_KEY):
        case {"version": version, "holds": [*holds], "names": [*names], "beside": [*beside]}:
            record = OutputRecord(
                frozenset(map(str, holds)), (*map(str, names),), frozenset(map(str, beside))
            )
            return record if version == _VERSION else None
    return None

"""The warnings that a report keeps even from text that it leaves out."""

from __future__ import annotations

from collections.abc import Iterable

from ..core.privacy import CAVEATS
from ..evidence.meanings import all_schemas


def caveats_in(texts: Iterable[str]) -> list[str]:
    """The declared wording is what is returned, and never a piece of the texts."""
    whole = "\n".join(texts)
    if not whole:
        return []
    origins = dict.fromkeys(schema.origin for schema in all_schemas())
    declared = [*CAVEATS, *(each for origin in origins for each in origin.caveats)]
    found = dict.fromkeys(words for phrase in declared for words in phrase if words in whole)
    return sorted(found, key=whole.index)

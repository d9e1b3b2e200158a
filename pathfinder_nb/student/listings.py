"""What the rules on a record need to know from a catalog, whichever catalog that is."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol, runtime_checkable


class Listing(NamedTuple):
    units: float | None
    """None if the catalog gives a range, or no units."""
    same_as: frozenset[str] = frozenset()
    """The course's other keys: its online and hybrid forms, and its cross-listings."""
    is_repeatable: bool = False
    """It may be passed again for credit, as a topics course may."""


@runtime_checkable
class HasListings(Protocol):
    """`pf.Catalog`, which this layer cannot import."""

    def _listings(self, keys: Iterable[str]) -> Mapping[str, Listing]:
        """Of those that it knows."""

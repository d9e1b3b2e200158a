"""When a course runs: by the catalog if it says, and else by the grade files."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..core.terms import SEASONS, Season
from ..sources.catalog.entries import Entry

_EVERY_SEASON = frozenset(SEASONS)


@dataclass(frozen=True)
class Seasons:
    """What the grade files show. With none, they rule nothing out."""

    ran_in: Mapping[str, frozenset[Season]] = field(default_factory=dict)
    covered: frozenset[Season] = frozenset()
    graded: Mapping[str, int] = field(default_factory=dict)
    """The letter grades given in each course."""

    def open_to(self, entry: Entry) -> frozenset[Season]:
        if entry.offered:
            return frozenset(entry.offered)
        # Small sections are not in the files, so a course that is absent may run at any time.
        return self.ran_in.get(entry.course, _EVERY_SEASON) | (_EVERY_SEASON - self.covered)

    def never_saw(self, entry: Entry) -> bool:
        return bool(self.covered) and entry.course not in self.ran_in and not entry.offered

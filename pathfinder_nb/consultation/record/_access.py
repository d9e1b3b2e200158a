"""What a model may see in a run. It is the user's choice each time, so it is never saved."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ._state import State


@dataclass(frozen=True)
class Access:
    davis: bool = True
    forum: bool = False

    def hides(self, state: State, evidence_ids: Iterable[str]) -> bool:
        """Whether text that rests on this evidence must be kept from the model."""
        cited = (state.evidence.get(id_) for id_ in evidence_ids)
        return not self.forum and any(each and each.forum for each in cited)

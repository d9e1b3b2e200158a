"""What one run of the model works with, and what it may see."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...core.text._language import Language
from ..evidence._digest import digest
from ..evidence._sources import Sources
from ..questions._limits import cannot_say
from ..record._log import Log
from ..record._screen import Screen


@dataclass(frozen=True)
class Context:
    log: Log
    sources: Sources
    """The user's choice for this run, so it is never saved."""
    screen: Screen

    @property
    def hidden(self) -> frozenset[str]:
        """The ids of the evidence that must be kept from the model."""
        if self.sources.has_opt_in:
            return frozenset()
        return frozenset(id_ for id_, each in self.log.state.evidence.items() if each.forum)

    def hides(self, evidence_ids: Iterable[str]) -> bool:
        """Whether text that rests on this evidence must be kept from the model."""
        cited = (self.log.state.evidence.get(id_) for id_ in evidence_ids)
        return not self.sources.has_opt_in and any(each and each.forum for each in cited)

    def limits_met(self, language: Language) -> list[str]:
        """What the question asks that no source can say, with where to look for it."""
        return cannot_say(self.log.state.turns[-1].question, language, self.sources)

    def digest(self, evidence_id: str, columns: Sequence[str] = (), start: int = 1) -> str:
        if self.hides([evidence_id]):
            return f"{evidence_id} holds forum text, which is not shared with a model."
        return digest(self.log, evidence_id, columns, start)

"""Which service stands for each source in a consultation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..consultation.evidence._sources import Sources
from ..core.queries._registry import all_sources, service_class
from ..core.queries._service import Service, client_of, default_service, is_demo, source_of
from ..core.queries._source import Source


@dataclass(frozen=True)
class Connections:
    """What was not chosen follows the settings, and so changes when they do."""

    chosen: tuple[Service[Any], ...] = ()
    only_chosen: bool = False
    whole_demo: bool = False
    """Every source is the demo's, the optional ones too."""

    @property
    def is_demo(self) -> bool:
        return self.whole_demo or any(map(is_demo, self.chosen))

    def services(self, *, for_model: bool = True) -> list[Service[Any]]:
        """Code may read a source without the opt-in, which is about models."""
        chosen = {source_of(service): service for service in self.chosen}
        found = (chosen.get(each) or self._default(each, for_model) for each in all_sources())
        return [service for service in found if service is not None]

    def sources(self, *, for_model: bool = True) -> Sources:
        services = self.services(for_model=for_model)
        return Sources({source_of(service): client_of(service) for service in services})

    def _default(self, source: Source, for_model: bool) -> Service[Any] | None:
        if self.only_chosen or (for_model and source.needs_opt_in):
            return None
        if source.is_optional and self.is_demo and not self.whole_demo:
            return None
        return default_service(service_class(source), demo=self.is_demo)

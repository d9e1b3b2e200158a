"""What a kernel remembers between cells: its sources, its consultations and its dock."""

from __future__ import annotations

import functools
import itertools
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from ..core.errors import InvalidArgumentError, SettingsError
from ..core.language import say
from ..core.services import ServiceT, default_service, source_of

if TYPE_CHECKING:
    from ..consultation.consultation import Consultation
    from ..consultation.engine import Engine
    from ..glossary.glossaries import Glossary
    from ..views.workbench import Dock

ForumUse = Literal["on", "only", "off"]


class Session:
    """The imports wait in its methods, so that a first query loads no more than it needs."""

    def __init__(self, *, demo: bool = False) -> None:
        self.demo = demo
        self.consultations: dict[str, Consultation] = {}
        # One for the demo and one for the rest, so that their evidence never meets on a board.
        self._in_use: dict[bool, str] = {}
        self._has_chosen_a_glossary = False
        self._dock: Dock | None = None

    def service(self, kind: type[ServiceT]) -> ServiceT:
        service = default_service(kind, demo=self.demo)
        if service is None:
            source = source_of(kind)
            setting = f"%config Pathfinder.{source.settings[0]}"
            raise SettingsError(
                say(
                    f"No {source.name} file is set. Name one with {setting} = 'PLACE'.",
                    f"尚未设置 {source.name} 文件。请用 {setting} = '位置' 指定。",
                )
            )
        return service

    def switch_demo(self, *, on: bool) -> None:
        """A consultation that is on that side already stays in use."""
        name, self.demo = self.name_in_use, on
        if name and self.engine(name).is_demo == on:
            self._in_use[on] = name
        self._update_dock()

    @functools.cached_property
    def glossary(self) -> Glossary | None:
        from ..glossary.glossaries import Glossary

        return Glossary()

    def use_glossary(self, glossary: Glossary | None) -> None:
        from ..glossary.glossaries import catalog_of

        self.glossary, self._has_chosen_a_glossary = glossary, True
        for name in self.consultations:
            self.engine(name).audit.catalog = catalog_of(glossary)

    def use_forum(self, use: ForumUse) -> None:
        """Whether the model of the consultation in use may read the forum."""
        from ..sources.cc98.service import CC98

        engine = self.engine()
        chosen = () if use == "off" else (self.service(CC98),)
        engine.connections = replace(engine.connections, chosen=chosen, only_chosen=use == "only")

    @property
    def name_in_use(self) -> str | None:
        return self._in_use.get(self.demo)

    @property
    def programs(self) -> list[str]:
        """The student's majors and minors, as the consultation in use remembers them."""
        return list(self.consultation().programs) if self.name_in_use else []

    def consultation(self, name: str | None = None) -> Consultation:
        """The one named, or else the one in use, which is started if need be."""
        name = name or self.name_in_use or self.add(None)
        if name not in self.consultations:
            known = ", ".join(self.consultations)
            raise InvalidArgumentError(
                say(
                    f"There is no consultation {name[:40]} ({known or 'none yet'}).",
                    f"没有名为 {name[:40]} 的咨询（{known or '目前还没有咨询'}）。",
                )
            )
        return self.consultations[name]

    def engine(self, name: str | None = None) -> Engine:
        from ..consultation.consultation import engine_of

        return engine_of(self.consultation(name))

    def start_if_new(self, name: str) -> None:
        """Without putting it in use."""
        if name not in self.consultations:
            self._keep(name, None)

    def add(self, name: str | None, consultation: Consultation | None = None) -> str:
        """Put a consultation, by default a new one, in use under a name."""
        name = name or self._free_name("main")
        if name in self.consultations:
            # A re-run cell starts afresh, and the earlier work stays within reach.
            moved = self._free_name(name)
            self._keep(moved, self.consultations.pop(name))
            self._in_use |= {side: moved for side, each in self._in_use.items() if each == name}
        self._keep(name, consultation)
        self.use(name)
        return name

    def load(self, path: str, name: str) -> Consultation:
        from ..consultation.consultation import Consultation, engine_of
        from ..evidence.lookups import Connections

        loaded = Consultation.load(path)
        engine = engine_of(loaded)
        if self.demo and engine.log.state.campus is None:
            engine.connections, engine.screen.is_demo = Connections(whole_demo=True), True
        self.add(name, loaded)
        return loaded

    def use(self, name: str) -> None:
        self.consultation(name)
        self._in_use[self.demo] = name
        self._update_dock()

    def dock(self, name: str | None = None) -> None:
        """Open the one dock. From now on it shows whichever consultation is in use."""
        from ..views.workbench import Dock

        self.use(name or self.name_in_use or self.add(None))
        if self._dock:
            self._dock.close()  # the user may have closed its tab, which only a new one undoes
        self._dock = self._dock or Dock()
        self._update_dock()

    def _update_dock(self) -> None:
        if self._dock is None:
            return
        from ..views.workbench_actions import views_of

        self._dock.show(views_of(self.engine()).live_only())

    def _free_name(self, stem: str) -> str:
        names = (f"{stem}-{n}" if n > 1 else stem for n in itertools.count(1))
        return next(name for name in names if name not in self.consultations)

    def _keep(self, name: str, consultation: Consultation | None) -> None:
        from ..consultation.consultation import new_consultation
        from ..glossary.glossaries import catalog_of

        self.consultations[name] = consultation or new_consultation(demo=self.demo)
        engine = self.engine(name)
        engine.screen.name = name
        if consultation is None or self._has_chosen_a_glossary:  # a loaded one has its own
            engine.audit.catalog = catalog_of(self.glossary)
        if engine.runner.views:
            engine.runner.views.refresh()

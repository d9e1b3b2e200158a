"""What the magics remember between cells."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Awaitable
from typing import TYPE_CHECKING

from ..core._errors import InvalidArgumentError
from ..core._settings import Settings, load_settings
from ._coursescope import CourseScope

if TYPE_CHECKING:
    from ._cc98 import CC98
    from ._consultation import Consultation
    from ._glossary import Glossary


class Notebook:
    def __init__(self) -> None:
        self.demo = False
        self.awaited: list[Awaitable[None]] | None = None
        """What the running cell will wait for; None if it cannot wait."""
        self.consultations: dict[str, Consultation] = {}
        # One in use for each source, so that demo and live evidence never meet on a board.
        self._in_use: dict[str, str] = {}

    def coursescope(self) -> CourseScope:
        settings = load_settings()
        return _coursescope(None if self.demo else settings.coursescope_url, settings.timeout)

    def forum(self) -> CC98:
        return _forum(None if self.demo else load_settings())

    @functools.cached_property
    def glossary(self) -> Glossary | None:
        from ._glossary import Glossary

        return Glossary()

    def use_glossary(self, glossary: Glossary | None) -> None:
        self.glossary = glossary
        for consultation in self.consultations.values():
            consultation._glossary = glossary

    @property
    def name_in_use(self) -> str | None:
        return self._in_use.get(repr(self.coursescope()))

    def consultation(self, name: str | None = None) -> Consultation:
        """The one in use, or the one named. Either is started if need be."""
        name = name or self.name_in_use or self.add(None)
        if name not in self.consultations:
            self._keep(name, None)
        return self.consultations[name]

    def add(self, name: str | None, consultation: Consultation | None = None) -> str:
        """Put a consultation in use under a name."""
        name = name or self.free_name("main")
        if name in self.consultations:
            # A re-run cell starts afresh, and the earlier work stays within reach.
            moved = self.free_name(name)
            self._keep(moved, self.consultations.pop(name))
            self._in_use |= {source: moved for source, n in self._in_use.items() if n == name}
        self._keep(name, consultation)
        self.use(name)
        return name

    def use(self, name: str) -> None:
        if name not in self.consultations:
            known = ", ".join(self.consultations) or "none yet"
            raise InvalidArgumentError(f"There is no consultation {name[:40]} ({known}).")
        self._in_use[repr(self.coursescope())] = name

    def free_name(self, stem: str) -> str:
        names = (f"{stem}-{n}" if n > 1 else stem for n in itertools.count(1))
        return next(name for name in names if name not in self.consultations)

    def _keep(self, name: str, consultation: Consultation | None) -> None:
        from ._consultation import Consultation

        self.consultations[name] = consultation or Consultation(coursescope=self.coursescope())
        self.consultations[name]._glossary = self.glossary
        self.consultations[name]._opened_by = f'c = %pathfinder workbench "{name}"'


# Kept, because each holds a cache of replies and its connections. No address means the demo.
@functools.lru_cache(maxsize=4)
def _coursescope(url: str | None, timeout: float) -> CourseScope:
    return CourseScope(url, demo=url is None, timeout=timeout)


@functools.lru_cache(maxsize=4)
def _forum(settings: Settings | None) -> CC98:
    from ._cc98 import CC98

    return CC98(demo=settings is None)

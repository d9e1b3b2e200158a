"""What the magics remember between cells."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from ..api._cc98 import CC98
from ..api._coursescope import CourseScope
from ..core._settings import load_settings

if TYPE_CHECKING:
    from ..api._consultation import Consultation


class Notebook:
    def __init__(self) -> None:
        self.demo = False
        # One for each source, so that demo and live evidence never meet on a board.
        self._consultations: dict[str, Consultation] = {}

    def coursescope(self) -> CourseScope:
        settings = load_settings()
        return _coursescope(None if self.demo else settings.coursescope_url, settings.timeout)

    def forum(self) -> CC98:
        settings = load_settings()
        return _forum(None if self.demo else settings.cc98_api_url, settings.timeout)

    def consultation(self, *, fresh: bool = False) -> Consultation:
        from ..api._consultation import Consultation

        source = self.coursescope()
        if fresh or repr(source) not in self._consultations:
            self._consultations[repr(source)] = Consultation(coursescope=source)
        return self._consultations[repr(source)]


# Kept, because each holds a cache of replies and its connections. No address means the demo.
@functools.lru_cache(maxsize=4)
def _coursescope(url: str | None, timeout: float) -> CourseScope:
    return CourseScope(url, demo=url is None, timeout=timeout)


@functools.lru_cache(maxsize=4)
def _forum(url: str | None, _timeout: float) -> CC98:
    return CC98(url, demo=url is None)

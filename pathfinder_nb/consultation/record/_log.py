"""A consultation's events, the frames behind its evidence, and the state that they fold to."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

import pandas as pd

from ...answers._checker import Checker
from ...core._loop import checkpoint
from ._events import Event
from ._fold import apply
from ._items import Evidence
from ._state import State


class Log:
    """Any thread may read `state`, which never mutates."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.frames: dict[str, pd.DataFrame] = {}
        self.state = State()
        self._adding = threading.Lock()
        self._checker = Checker()
        self._checked = State()

    @classmethod
    def of(cls, events: Iterable[Event], frames: Mapping[str, pd.DataFrame]) -> Log:
        """Frames are shared, not copied: nothing changes one once it is kept."""
        log = cls()
        for event in events:
            log.add(event)
        found = log.state.evidence.values()
        log.frames = {each.id: frames[each.id] for each in found if each.status != "error"}
        return log

    def add(self, event: Event | None) -> None:
        if event is not None:
            with self._adding:
                checkpoint()  # an abandoned turn must not write into the next one
                self.state = apply(self.state, event)
                self.events.append(event)

    def new_evidence(self, frame: pd.DataFrame | None, **fields: Any) -> Evidence:
        """Number a frame, or a failure, and keep the rows. The caller then adds its event."""
        checkpoint()
        id_ = f"e{self._next_number()}"
        found: dict[str, Any] = {"status": "error"}
        if frame is not None:
            self.frames[id_] = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
            found = {"status": "success" if len(frame) else "empty", "rows": len(frame)}
        usual: dict[str, Any] = {"turn": self.state.turn, "requested_at": datetime.now(UTC)}
        return Evidence(id=id_, **(usual | found | fields))

    def _next_number(self) -> int:
        return len(self.state.evidence) + 1

    def is_users(self, evidence_id: str) -> bool:
        """Whether its rows were attached from the notebook, or worked out from such rows."""
        evidence = self.state.evidence[evidence_id]
        if evidence.lookup and evidence.lookup.of:
            return self.is_users(evidence.lookup.of)
        return evidence.origin == "notebook"

    @property
    def checker(self) -> Checker:
        """Brought up to date with only what is new, so a long consultation checks as fast."""
        with self._adding:
            state = self.state
            if state.withdrawn != self._checked.withdrawn:
                self._checker, self._checked = Checker(), State()
            checker, seen = self._checker, self._checked
            for id_, each in itertools.islice(state.evidence.items(), len(seen.evidence), None):
                if each.status != "error" and id_ not in state.withdrawn:
                    checker.add_evidence(id_, self.frames[id_], is_users=self.is_users(id_))
                if id_ in state.answers:
                    checker.add_students_words(state.answers[id_].text)
            for turn in state.turns[seen.turn :]:
                checker.add_students_words(turn.question)
            self._checked = state
            return checker

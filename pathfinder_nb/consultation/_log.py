"""A consultation's events, the frames behind its evidence, and the state that they fold to."""

from __future__ import annotations

import pandas as pd

from ._events import Event
from ._state import State, apply


class Log:
    """Only one thread writes at a time. Any thread may read `state`, which never mutates."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.frames: dict[str, pd.DataFrame] = {}
        self.state = State()

    def add(self, event: Event | None) -> None:
        if event is not None:
            self.state = apply(self.state, event)
            self.events.append(event)

    def keep(self, frame: pd.DataFrame) -> str:
        """Store the frame of the next piece of evidence, with rows numbered as they are cited."""
        self.frames[self.next_evidence_id] = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
        return self.next_evidence_id

    @property
    def next_evidence_id(self) -> str:
        return f"e{len(self.state.evidence) + 1}"

"""The working state of one query, from its first request to its frame."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import pandas as pd

from .._errors import PathfinderError
from .._http import Reply
from ..frames._building import Rows, build_frame
from ..frames._columns import Schema
from ..frames._info import ResultInfo, attach_info

ClientT = TypeVar("ClientT")


class Call(Generic[ClientT]):
    def __init__(self, client: ClientT) -> None:
        self.client = client
        self.replies: list[Reply] = []
        self.details: dict[str, Any] = {}
        self.resume: dict[object, dict[str, Any]] = {}
        self.total: int | None = None
        self.paging = False
        self.rows_expected = 0
        self.steps: tuple[int, int] | None = None
        """Requests made and planned, for work whose progress is not counted in rows."""
        self.if_interrupted: Callable[[], pd.DataFrame | None] = lambda: None
        """What has been found so far, for work that is too slow to throw away."""
        self._notes: dict[str, None] = {}
        self._stop_reasons: dict[str, None] = {}
        self._parts: list[Rows] = []

    @property
    def rows_read(self) -> int:
        return sum(part.count for part in self._parts)

    def warn(self, note: str) -> None:
        self._notes[note] = None

    def go_without(self, note: str) -> None:
        """Record that a request failed, and that the result lacks what it would have given."""
        self.details.setdefault("failures", []).append(note)
        self.warn(note)

    def cut_short(self, reason: str, *parts: Rows) -> None:
        """Record that `parts` may lack rows."""
        self._stop_reasons[reason] = None
        self.warn(reason)
        for part in parts:
            part.complete = False

    def new_rows(self, schema: Schema) -> Rows:
        """A further part of the result. Parts keep this order, whichever is filled first."""
        self._schema = schema
        self._parts.append(Rows(schema))
        return self._parts[-1]

    def frame(self, schema: Schema) -> pd.DataFrame:
        return build_frame(schema, self._parts)

    def finish(self, frame: pd.DataFrame) -> pd.DataFrame:
        result = ResultInfo(
            requests=tuple(self.replies),
            total=self.total if self._stop_reasons or "coverage" in self.details else len(frame),
            stop_reason=" ".join(self._stop_reasons) or None,
            resume=tuple(self.resume.values()),
            notes=tuple(self._notes),
            details=self.details,
        )
        return attach_info(frame, result)

    def salvage(self, error: PathfinderError) -> pd.DataFrame | None:
        """The rows read before `error`, all marked incomplete."""
        if not self.rows_read:
            return None
        self.cut_short(str(error), *self._parts)
        return self.finish(self.frame(self._schema))

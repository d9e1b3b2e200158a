"""A brief's steps: look-ups and statistics, each recorded as evidence."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

import pandas as pd

from ...analysis.transcripts._record import Record
from ...core.text._language import Phrase
from ..evidence._analyses import analyse
from ..evidence._lookups import lookup_tools
from ..evidence._research import Research, Work, failures_in
from ..evidence._sources import Sources
from ..record._events import EvidenceAdded
from ..record._items import Evidence
from ..record._log import Log
from ._outcomes import Empty, Failed, Found, Outcome, Row
from ._request import BriefRequest

_FAILURE = Phrase("Could not look up “{title}”. {why}", "未能查询“{title}”。{why}")
_PART_FAILED = Phrase("“{title}” is incomplete. {why}", "“{title}”不完整。{why}")
_UNNAMED = Phrase("professor no. {id}", "编号为 {id} 的教授")


class Steps:
    def __init__(self, log: Log, research: Research) -> None:
        self._log, self._research = log, research
        self.sources = research.sources
        self.language = log.state.language
        self.failures: list[str] = []
        """What could not be looked up, and why."""
        self.absences: list[str] = []
        """What the sources said where they had nothing."""
        self._names: dict[int, str] = {}

    def can(self, method: str) -> bool:
        """Whether the consultation has the source of this look-up."""
        tool = lookup_tools().get(method)
        return tool is not None and self.sources.offers(tool.source.key)

    @contextlib.contextmanager
    def using(self, key: str, client: object) -> Iterator[None]:
        """Look-ups in one source go through this client for a while, as to count them."""
        clients = {s: client if s.key == key else own for s, own in self.sources.clients.items()}
        self._research.sources = Sources(clients)
        try:
            yield
        finally:
            self._research.sources = self.sources

    def record(self, request: BriefRequest) -> Record | None:
        """The consultation's record, with whatever the request adds to it."""
        record_id = self._log.state.record_id
        if record_id is None:
            return None if request.completed is None else Record(request.completed)
        return Record(self._log.frames[record_id]).updated(request.completed)

    @property
    def record_id(self) -> str | None:
        return self._log.state.record_id

    async def look_up(self, method: str, **arguments: Any) -> Outcome:
        given = {name: _single(value) for name, value in arguments.items() if value is not None}
        return self._outcome(await self._research.fetch(method, given))

    async def work_out(self, title: str, work: Work, *, is_personal: bool = False) -> Outcome:
        return self._outcome(await self._research.work_out(title, work, is_personal=is_personal))

    def _outcome(self, evidence: Evidence) -> Outcome:
        notes = " ".join(evidence.notes)
        if evidence.status == "error":
            self.failures.append(_FAILURE.say(self.language, title=evidence.title, why=notes))
            return Failed()
        frame = self._log.frames[evidence.id]
        if why := " ".join(failures_in(frame)):
            self.failures.append(_PART_FAILED.say(self.language, title=evidence.title, why=why))
        if frame.empty:
            self.absences += evidence.notes
            return Failed() if why else Empty(notes)
        if {"professor_id", "professor"} <= set(frame):
            self._names |= dict(frame[["professor_id", "professor"]].dropna().to_numpy())
        return Found(evidence.id, frame)

    def analyse(self, statistic: str, of: Found, **arguments: Any) -> Found:
        if not of.frame["prov_complete"].all():
            arguments["allow_incomplete"] = True  # the look-up has left a doubt that says so
        id_ = analyse(self._log, statistic, of.id, arguments).id
        return Found(id_, self._log.frames[id_])

    def add_evidence(self, frame: pd.DataFrame, title: str, **fields: Any) -> Found:
        """Rows that no look-up gave, such as the student's own."""
        evidence = self._log.new_evidence(frame, title=title[:400], **fields)
        self._log.add(EvidenceAdded(evidence=evidence))
        return Found(evidence.id, self._log.frames[evidence.id])

    def name(self, row: Row) -> str:
        id_ = row["professor_id"]
        return self._names.get(id_) or _UNNAMED.say(self.language, id=id_)


def _single(value: Any) -> Any:
    return value[0] if isinstance(value, list) and len(value) == 1 else value

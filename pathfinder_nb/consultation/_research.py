"""Runs one turn's look-ups and records each as evidence."""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import pandas as pd

from ..core._call import Call
from ..core._columns import Schema
from ..core._errors import AmbiguousNameError, InvalidArgumentError, NotFoundError, ServiceError
from ..core._frames import build_frame
from ..core._info import info
from ..coursescope._client import Client
from ._bookkeeping import doubts_about, plan_query, settle_query
from ._digest import digest
from ._events import QueryEnded, QueryStarted
from ._items import Evidence, Lookup
from ._log import Log
from ._lookups import LOOKUPS
from ._updates import Refusal

MOST_LOOKUPS = 24


class Research:
    def __init__(self, log: Log, client: Client) -> None:
        self._log = log
        self._client = client
        self._numbers = itertools.count(1)
        self._made: set[str] = set()
        self._latest: asyncio.Event | None = None

    async def look_up(self, method: str, given: Mapping[str, Any]) -> str:
        arguments = {name: value for name, value in given.items() if value not in (None, "")}
        lookup = self._admit(method, arguments)
        log, title = self._log, LOOKUPS[method].title_for(arguments)
        step_id = f"query{next(self._numbers)}"
        log.add(plan_query(log.state, step_id, title))
        log.add(QueryStarted(title=title))
        evidence = None
        try:
            evidence = await self._in_call_order(lookup, title)
        except (InvalidArgumentError, AmbiguousNameError) as error:
            raise Refusal(str(error)) from None
        finally:
            log.add(QueryEnded(title=title, evidence=evidence))
            log.add(settle_query(log.state, step_id, evidence))
        log.add(doubts_about(evidence, log.frames.get(evidence.id)))
        if evidence.status == "error":
            self._made.discard(str(lookup))
            return f"The look-up failed, so this is unverified. {' '.join(evidence.notes)}"
        return self.read(evidence.id)

    def read(self, evidence_id: str, start: int = 1, columns: list[str] | None = None) -> str:
        frame = self._log.frames.get(evidence_id)
        if frame is None:
            raise Refusal(f"There is no evidence {evidence_id}.")
        if not 1 <= start <= max(len(frame), 1):
            raise Refusal(f"{evidence_id} has {len(frame)} rows.")
        if not set(columns or ()) <= set(frame):
            raise Refusal(f"The columns of {evidence_id} are {', '.join(frame.columns)}.")
        evidence = self._log.state.evidence[evidence_id]
        usual = LOOKUPS[evidence.lookup.method].columns.split()
        return digest(evidence, frame, list(dict.fromkeys(columns or usual)), start)

    def _admit(self, method: str, arguments: dict[str, Any]) -> Lookup:
        tool = LOOKUPS[method]
        if problem := tool.problem_with(arguments):
            raise Refusal(problem)
        lookup = Lookup(method=method, arguments={**dict(sorted(arguments.items())), **tool.fixed})
        if str(lookup) in self._made:
            raise Refusal("You have already made this look-up. Answer from its result.")
        if len(self._made) >= MOST_LOOKUPS:
            raise Refusal("No look-ups are left for this question. Answer from what you have.")
        self._made.add(str(lookup))
        return lookup

    async def _in_call_order(self, lookup: Lookup, title: str) -> Evidence:
        """Look-ups run at once, but each waits for the one before it to take a number."""
        before, finished = self._latest, asyncio.Event()
        self._latest = finished
        try:
            try:
                query = LOOKUPS[lookup.method].query
                result: pd.DataFrame | ServiceError = await query(
                    Call(self._client), **lookup.arguments
                )
            except ServiceError as error:
                result = error
            finally:
                if before:
                    await before.wait()
            return self._evidence(lookup, title, result)
        finally:
            finished.set()

    def _evidence(
        self, lookup: Lookup, title: str, result: pd.DataFrame | ServiceError
    ) -> Evidence:
        log = self._log
        fields: dict[str, Any] = {"id": log.next_evidence_id, "turn": log.state.turn}
        fields |= {"title": title, "lookup": lookup, "requested_at": datetime.now(UTC)}
        if isinstance(result, NotFoundError):
            log.keep(build_frame(Schema("reviews", ()), []))
            return Evidence(**fields, status="empty", notes=(str(result),))
        if isinstance(result, ServiceError):
            return Evidence(**fields, status="error", notes=(str(result),))
        log.keep(result)
        about = info(result)
        return Evidence(
            **fields,
            status="success" if len(result) else "empty",
            rows=len(result),
            notes=about.notes,
            demo=any(reply.demo for reply in about.requests),
        )

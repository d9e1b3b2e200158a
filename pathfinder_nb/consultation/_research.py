"""Runs one turn's look-ups and records each as evidence."""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Mapping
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
from ._refusal import Refusal

MOST_LOOKUPS = 24
NO_MIXING = "Demo and live evidence never share a consultation. Start a new one."

_MOST_TRIES = 2


class Research:
    def __init__(self, log: Log, client: Client) -> None:
        self._log = log
        self._client = client
        self._tries: list[str] = []
        self._answered: set[str] = set()
        self._latest: asyncio.Event | None = None

    async def look_up(self, method: str, given: Mapping[str, Any]) -> str:
        arguments = {name: value for name, value in given.items() if value not in (None, "")}
        lookup = self._admit(method, arguments)
        log, step_id = self._log, self._free_step_id()
        title = LOOKUPS[method].title_for(arguments, log.state.language)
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
        frame = log.frames.get(evidence.id)
        log.add(doubts_about(evidence, frame, log.state.language))
        if frame is None:
            self._answered.discard(_key(lookup))
            return f"The look-up failed, so this is unverified. {' '.join(evidence.notes)}"
        return digest(evidence, frame)

    def _admit(self, method: str, arguments: dict[str, Any]) -> Lookup:
        tool = LOOKUPS[method]
        if problem := tool.problem_with(arguments):
            raise Refusal(problem)
        lookup = Lookup(method=method, arguments={**dict(sorted(arguments.items())), **tool.fixed})
        key = _key(lookup)
        if key in self._answered or self._tries.count(key) >= _MOST_TRIES:
            raise Refusal("You have already made this look-up. Answer from its result.")
        if len(self._tries) >= MOST_LOOKUPS:
            raise Refusal("No look-ups are left for this question. Answer from what you have.")
        self._tries.append(key)
        self._answered.add(key)
        return lookup

    def _free_step_id(self) -> str:
        state = self._log.state
        taken = {i.id for i in (*state.current_plan, *state.board.conclusions, *state.board.doubts)}
        return next(id_ for n in itertools.count(1) if (id_ := f"query{n}") not in taken)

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
            return self._evidence(result, title=title, lookup=lookup)
        finally:
            finished.set()

    def _evidence(self, result: pd.DataFrame | ServiceError, **fields: Any) -> Evidence:
        log = self._log
        if isinstance(result, NotFoundError):
            nothing = build_frame(Schema("reviews", ()), [])
            return log.new_evidence(nothing, notes=(str(result),), **fields)
        if isinstance(result, ServiceError):
            return log.new_evidence(None, notes=(str(result),), **fields)
        about = info(result)
        campus = "demo" if any(reply.demo for reply in about.requests) else "live"
        if log.state.campus not in (None, campus):
            return log.new_evidence(None, notes=(NO_MIXING,), **fields)
        return log.new_evidence(result, notes=about.notes, campus=campus, **fields)


def _key(lookup: Lookup) -> str:
    """The same for "MAT 21C" and "mat21c"."""
    return "".join(str(lookup).casefold().split())

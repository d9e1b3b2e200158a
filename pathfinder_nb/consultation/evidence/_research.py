"""Runs one turn's look-ups and records each as evidence."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import pandas as pd

from ...core._errors import (
    AmbiguousNameError,
    FileError,
    InvalidArgumentError,
    LoginError,
    NotFoundError,
    ServiceError,
)
from ...core.frames._building import build_frame
from ...core.frames._columns import Schema
from ...core.frames._info import info
from ...core.frames._origins import DERIVED
from ...core.text._language import Phrase
from ..board._bookkeeping import doubts_about, free_step_id, plan_query, settle_query
from ..board._refusal import Refusal
from ..record._events import QueryEnded, QueryStarted, Updated
from ..record._items import Evidence, Lookup
from ..record._log import Log
from ._digest import digest
from ._lookups import lookup_tools
from ._sources import Sources

MOST_LOOKUPS = 24
NO_MIXING = Phrase(
    "Demo and live evidence never share a consultation. Start a new one.",
    "演示数据和真实数据不能出现在同一次咨询中。请新建一次咨询。",
)
_NOTHING_THERE = Phrase("The source has nothing on this.", "数据来源中没有相关内容。")

_MOST_TRIES = 2

Work = Callable[[], Awaitable[pd.DataFrame]]


class Research:
    def __init__(self, log: Log, sources: Sources) -> None:
        self._log = log
        self.sources = sources
        self._tries: list[str] = []
        self._answered: set[str] = set()
        self._latest: asyncio.Event | None = None

    async def look_up(self, method: str, given: Mapping[str, Any]) -> str:
        arguments = {name: value for name, value in given.items() if value not in (None, "")}
        lookup = self._admit(method, arguments)
        try:
            evidence = await self.fetch(method, arguments)
        except (InvalidArgumentError, AmbiguousNameError) as error:
            raise Refusal(str(error)) from None
        if evidence.status == "error":
            self._answered.discard(_key(lookup))
            return f"The look-up failed, so this is unverified. {' '.join(evidence.notes)}"
        return digest(self._log, evidence.id)

    async def fetch(self, method: str, arguments: Mapping[str, Any]) -> Evidence:
        """With its step in the plan and its caveats on the board. Only bad arguments raise."""
        tool = self.sources.require(lookup_tools()[method])
        lookup, origin = tool.lookup(arguments), tool.query.schema.origin
        return await self._step(
            tool.title_for(arguments, self._log.state.language),
            lambda: self.sources.run(lookup),
            lookup=lookup,
            self_reported=tool.is_personal(lookup.arguments),
            forum=origin.privacy == "forum",
        )

    async def work_out(self, title: str, work: Work, *, is_personal: bool) -> Evidence:
        """As `fetch`, for a frame that no single query gives, such as a plan."""
        return await self._step(title[:400], work, origin="derived", self_reported=is_personal)

    async def _step(self, title: str, work: Work, **fields: Any) -> Evidence:
        log, step_id = self._log, free_step_id(self._log.state)
        log.add(plan_query(log.state, step_id, title))
        log.add(QueryStarted(title=title))
        evidence = None
        try:
            evidence = await self._in_call_order(work, title=title, **fields)
        finally:
            log.add(QueryEnded(title=title, evidence=evidence))
            log.add(settle_query(log.state, step_id, evidence))
        log.add(_with_outcome(log, step_id, evidence))
        log.add(doubts_about(evidence, log.frames.get(evidence.id), log.state.language))
        return evidence

    def _admit(self, method: str, arguments: dict[str, Any]) -> Lookup:
        tool = lookup_tools()[method]
        if problem := tool.problem_with(arguments):
            raise Refusal(problem)
        lookup = tool.lookup(arguments)
        self.spend(_key(lookup))
        return lookup

    def spend(self, key: str, lookups: int = 1) -> None:
        """Count a model's request against the limits on look-ups and on repeats."""
        if key in self._answered or self._tries.count(key) >= _MOST_TRIES:
            raise Refusal("You have already made this look-up. Answer from its result.")
        if len(self._tries) + lookups > MOST_LOOKUPS:
            raise Refusal("No look-ups are left for this question. Answer from what you have.")
        self._tries += [key] * lookups
        self._answered.add(key)

    async def _in_call_order(self, work: Work, **fields: Any) -> Evidence:
        """Look-ups run at once, but each waits for the one before it to take a number."""
        before, finished = self._latest, asyncio.Event()
        self._latest = finished
        try:
            try:
                result: pd.DataFrame | ServiceError = await work()
            except ServiceError as error:
                result = error
            except (LoginError, FileError) as error:
                result = ServiceError(str(error))
            finally:
                if before:
                    await before.wait()
            return self._evidence(result, **fields)
        finally:
            finished.set()

    def _evidence(self, result: pd.DataFrame | ServiceError, **fields: Any) -> Evidence:
        log = self._log
        if isinstance(result, NotFoundError):
            nothing = build_frame(Schema(DERIVED, ()), [])
            return log.new_evidence(nothing, notes=(str(result),), **fields)
        if isinstance(result, ServiceError):
            return log.new_evidence(None, notes=(str(result),), **fields)
        campus = campus_of(result)
        if log.state.campus not in (None, campus):
            return log.new_evidence(None, notes=(NO_MIXING.say(),), **fields)
        return log.new_evidence(result, notes=info(result).notes, campus=campus, **fields)


def failures_in(result: pd.DataFrame) -> tuple[str, ...]:
    """The requests that failed, though the look-up went on."""
    return info(result).failures if len(result) or result.attrs else ()


def _with_outcome(log: Log, step_id: str, evidence: Evidence) -> Updated | None:
    """A step that found nothing says so, and one that partly failed is not ticked off."""
    step = next((each for each in log.state.current_plan if each.id == step_id), None)
    if step is None:
        return None
    is_error = evidence.status == "error"
    if failures := evidence.notes if is_error else failures_in(log.frames[evidence.id]):
        changes = {"status": "blocked", "note": " ".join(failures)[:1_800]}
    elif evidence.status == "empty":
        changes = {"note": _NOTHING_THERE.say(log.state.language)}
    else:
        return None
    return Updated(plan=(step.model_copy(update=changes),))


def campus_of(result: pd.DataFrame) -> str:
    return "demo" if any(reply.demo for reply in info(result).requests) else "live"


def _key(lookup: Lookup) -> str:
    """The same for "MAT 21C" and "mat21c"."""
    return "".join(str(lookup).casefold().split())

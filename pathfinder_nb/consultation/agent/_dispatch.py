"""Carries out the tool calls of one model response, under the guards."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic_ai.messages import ToolCallPart

from ...core._loop import together
from ...core.text._citations import Citation
from ..board._refusal import Refusal, read_request
from ..board._updates import UpdateRequest, decide
from ..board._visuals import draw
from ..briefs._running import brief_for_model
from ..evidence._analyses import AnalysisRequest, analyse_for_model
from ..evidence._calculator import CalculationRequest, calculate
from ..evidence._lookups import lookup_tools
from ..evidence._research import Research
from ..record._items import Clarification, Frozen
from ._context import Context
from ._intent import is_plain_lookup
from ._review import conclusion_faults
from ._tools import ANALYSE, ASK, BRIEF, CALCULATE, DRAW, UPDATE, tools_for

MOST_CALLS_AT_ONCE = 30
MOST_CLARIFICATIONS = 3


class _ReadRequest(Frozen):
    evidence_id: str
    start: int = 1
    columns: tuple[str, ...] = ()


@dataclass
class Outcome:
    results: dict[int, str] = field(default_factory=dict)
    """By the call's position in the response."""
    clarification: Clarification | None = None
    final: bool = False
    update_refused: bool = False

    @property
    def all_refused(self) -> bool:
        return {result.startswith("Refused") for result in self.results.values()} == {True}


class Dispatcher:
    def __init__(self, context: Context) -> None:
        self._context, self._log = context, context.log
        self._research = Research(context.log, context.sources)
        self._lookups = lookup_tools()
        self.tools = tools_for(context.sources)
        self._has_researched = False
        self._refused_as_stale = False
        self._refused_to_ask = False

    async def run(self, calls: Sequence[ToolCallPart]) -> Outcome:
        """Updates go first, wherever they stand: the model wrote them without the new results."""
        outcome = Outcome()
        numbered = list(enumerate(calls[:MOST_CALLS_AT_ONCE]))
        for number, call in numbered:
            if call.tool_name in (UPDATE, DRAW, ASK) and not outcome.clarification:
                outcome.results[number] = await self._result(call, outcome)
        if outcome.clarification:
            return outcome
        rest = [(number, call) for number, call in numbered if number not in outcome.results]
        held = self._staleness_guard([call for _, call in rest])
        for is_lookup, run in itertools.groupby(
            rest, lambda each: each[1].tool_name in self._lookups
        ):
            batch = dict(run)
            if is_lookup and held:
                outcome.results |= dict.fromkeys(batch, held)
            else:
                results = await together(self._result(call, outcome) for call in batch.values())
                outcome.results |= dict(zip(batch, results, strict=True))
                self._has_researched |= is_lookup and bool(self._log.state.current_lookups)
        too_many = f"Refused: at most {MOST_CALLS_AT_ONCE} calls in one response."
        outcome.results |= dict.fromkeys(range(len(numbered), len(calls)), too_many)
        return outcome

    def _staleness_guard(self, calls: Sequence[ToolCallPart]) -> str | None:
        """Refuses once for each spell of staleness, as a weak model never gets past a second."""
        stale = self._log.state.board.stale
        if not stale:
            self._refused_as_stale = False
        wants_more = self._has_researched and any(call.tool_name in self._lookups for call in calls)
        if not (stale and wants_more) or self._refused_as_stale:
            return None
        self._refused_as_stale = True
        return (
            f"Refused: these sections are stale: {', '.join(stale)}. In one response, call "
            f"{UPDATE} to change or review them, and make this look-up again."
        )

    async def _result(self, call: ToolCallPart, outcome: Outcome) -> str:
        name = call.tool_name
        try:
            arguments = _arguments(call)
            if all(name != tool.name for tool in self.tools):
                raise Refusal("There is no such tool.")
            if name == BRIEF:
                return await brief_for_model(self._log, self._research, arguments)
            if name == ANALYSE:
                return analyse_for_model(self._log, read_request(AnalysisRequest, arguments))
            if name in self._lookups:
                return await self._research.look_up(name, arguments)
            if name == UPDATE:
                outcome.final |= arguments.get("final") in (True, "true")
                return self._update(read_request(UpdateRequest, arguments))
            if name == DRAW:
                return draw(self._log, self._context.screen, arguments)
            if name == ASK:
                outcome.clarification = self._admit(read_request(Clarification, arguments))
                return "Asked."
            if name == CALCULATE:
                return calculate(self._log, read_request(CalculationRequest, arguments))
            return self._read(read_request(_ReadRequest, arguments))
        except Refusal as refusal:
            outcome.update_refused |= name in (UPDATE, DRAW)
            return f"Refused: {refusal}"

    def _update(self, request: UpdateRequest) -> str:
        log = self._log
        event = decide(log.state, request, log.checker)
        log.add(event)
        ids = [item.id for item in (*event.plan, *event.conclusions, *event.doubts)]
        done = f"Updated {', '.join(ids) or 'the board'}; revision {log.state.revision}."
        return " ".join([done, *conclusion_faults(self._context, event.conclusions)])

    def _admit(self, clarification: Clarification) -> Clarification:
        state = self._log.state
        if sum(each.turn == state.turn for each in state.answers.values()) >= MOST_CLARIFICATIONS:
            raise Refusal("You have asked enough. Go on, and say what you had to assume.")
        too_soon = is_plain_lookup(state.turns[-1].question) and not self._has_researched
        if too_soon and not self._refused_to_ask:
            self._refused_to_ask = True
            raise Refusal("This is a factual question. Look it up.")
        if len(clarification.options) < 2:
            raise Refusal("Offer 2-5 options. The student can always answer freely too.")
        return clarification

    def _read(self, request: _ReadRequest) -> str:
        id_, state = request.evidence_id.strip("[]").partition(".")[0], self._log.state
        if not state.can_cite(Citation(id_, None)):
            raise Refusal(f"There is no evidence {id_[:20]}.")
        frame = self._log.frames[id_]
        if not 0 <= request.start <= max(len(frame), 1):
            raise Refusal(f"{id_} has {len(frame)} rows.")
        if not set(request.columns) <= set(frame):
            raise Refusal(f"The columns of {id_} are {', '.join(frame.columns)}.")
        return self._context.digest(id_, request.columns, request.start or 1)


def _arguments(call: ToolCallPart) -> Mapping[str, Any]:
    try:
        return call.args_as_dict(raise_if_invalid=True)
    except (ValueError, AssertionError):
        raise Refusal("The arguments are not a JSON object.") from None

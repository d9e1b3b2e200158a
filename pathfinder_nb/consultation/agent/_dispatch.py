"""Carries out the tool calls of one model response, under the guards."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic_ai.messages import ToolCallPart

from ...core._loop import in_thread, together
from ...core.text._citations import Citation
from ..board._refusal import Refusal, read_request
from ..board._updates import UpdateRequest
from ..board._visuals import draw
from ..briefs._running import brief_for_model
from ..evidence._analyses import AnalysisRequest, analyse_for_model
from ..evidence._calculator import CalculationRequest, calculate
from ..evidence._lookups import lookup_tools, usual_columns
from ..evidence._research import Research
from ..record._items import Clarification
from ._board import names_evidence, update_board
from ._context import Context
from ._intent import is_plain_lookup
from ._review import conclusion_faults
from ._tools import BOARD_TOOLS, FinishRequest, ReadRequest, Tool, tools_for
from .chat._replies import arguments_of

MOST_CALLS_AT_ONCE = 30
MOST_CLARIFICATIONS = 3

_MOST_FOLLOW_UPS = 6


class Result(NamedTuple):
    tool: str
    text: str
    is_refusal: bool = False

    @classmethod
    def refusal(cls, tool: str, reason: str) -> Result:
        return cls(tool, f"Refused: {reason}", is_refusal=True)


@dataclass
class Outcome:
    text: str
    """What the response says besides its calls."""
    results: dict[int, Result] = field(default_factory=dict)
    """By the call's position in the response."""
    clarification: Clarification | None = None
    answer: str = ""
    """What the finishing tool was given."""
    is_final: bool = False
    """An update said `final=true`, so `text` is the answer, as in the first release."""

    @property
    def all_refused(self) -> bool:
        return bool(self.results) and all(each.is_refusal for each in self.results.values())

    @property
    def board_refused(self) -> bool:
        return any(each.is_refusal and each.tool in BOARD_TOOLS for each in self.results.values())

    @property
    def awaits_results(self) -> bool:
        return any(each.tool not in BOARD_TOOLS for each in self.results.values())

    @property
    def findings(self) -> list[str]:
        results = self.results.values()
        return [each.text for each in results if not (each.is_refusal or each.tool in BOARD_TOOLS)]


class Dispatcher:
    def __init__(self, context: Context) -> None:
        self._context, self._log = context, context.log
        self._research = Research(context.log, context.sources)
        self._lookups = lookup_tools()
        self.tools = tools_for(context.sources)
        self._refused_to_ask = self._doubted_text = False

    async def run(self, calls: Sequence[ToolCallPart], text: str) -> Outcome:
        """Updates go first, wherever they stand: the model wrote them without the new results."""
        outcome = Outcome(text)
        numbered = list(enumerate(calls[:MOST_CALLS_AT_ONCE]))
        for number, call in numbered:
            if call.tool_name in (*BOARD_TOOLS, Tool.ASK):
                outcome.results[number] = await self._result(call, outcome)
            if outcome.clarification:
                return outcome
        rest = [(number, call) for number, call in numbered if number not in outcome.results]
        reminder = self._reminder()
        for are_lookups, adjacent in itertools.groupby(
            rest, lambda each: each[1].tool_name in self._lookups
        ):
            batch = dict(adjacent)
            if are_lookups:
                results = await together(self._result(call, outcome) for call in batch.values())
            else:
                results = [await self._result(call, outcome) for call in batch.values()]
            if are_lookups and reminder:
                results[-1] = results[-1]._replace(text=f"{results[-1].text}\n{reminder}")
            outcome.results |= dict(zip(batch, results, strict=True))
        for number in range(len(numbered), len(calls)):
            too_many = f"at most {MOST_CALLS_AT_ONCE} calls in one response."
            outcome.results[number] = Result.refusal(calls[number].tool_name, too_many)
        return outcome

    def _reminder(self) -> str:
        """Not a refusal, which would cost a call, and which a weak model never gets past."""
        state = self._log.state
        if not (state.board.stale and state.current_lookups):
            return ""
        stale = ", ".join(state.board.stale)
        return f"Beside any further look-up, update or review these stale sections: {stale}."

    async def _result(self, call: ToolCallPart, outcome: Outcome) -> Result:
        name = call.tool_name
        try:
            if all(name != tool.name for tool in self.tools):
                raise Refusal("There is no such tool.")
            if name in self._lookups:
                return Result(name, await self._research.look_up(name, arguments_of(call)))
            return Result(name, await self._use(Tool(name), arguments_of(call), outcome))
        except Refusal as refusal:
            return Result.refusal(name, f"{refusal}{self._better_tools(call)}")

    def _better_tools(self, call: ToolCallPart) -> str:
        """A weak model gives the right arguments to the wrong look-up, and needs pointing on."""
        try:
            given = arguments_of(call).keys()
        except Refusal:
            return ""
        fitting = [
            tool.name
            for tool in self.tools
            if tool.name in self._lookups
            and set(tool.parameters_json_schema.get("required", ())) <= given
            and given <= tool.parameters_json_schema["properties"].keys()
        ]
        if not (given and fitting) or call.tool_name in fitting:
            return ""
        return f" These tools take those arguments: {', '.join(fitting)}."

    async def _use(self, tool: Tool, arguments: Mapping[str, Any], outcome: Outcome) -> str:
        log = self._log
        match tool:
            case Tool.BRIEF:
                return await self._brief(arguments)
            case Tool.ANALYSE:
                analysis = read_request(AnalysisRequest, arguments)
                return await in_thread(analyse_for_model, log, analysis)
            case Tool.CALCULATE:
                return await in_thread(calculate, log, read_request(CalculationRequest, arguments))
            case Tool.READ:
                return self._read(read_request(ReadRequest, arguments))
            case Tool.DRAW:
                return draw(log, self._context.screen, arguments)
            case Tool.ASK:
                outcome.clarification = self._admit(read_request(Clarification, arguments))
                return "Asked."
            case Tool.UPDATE if "answer" not in arguments:
                if arguments.get("final") in (True, "true"):
                    outcome.is_final = True
                    if self._doubts_text(outcome.text, arguments):
                        outcome.text = ""
                return await self._update(arguments)
            case Tool.UPDATE | Tool.FINISH:
                return await self._finish(dict(arguments), outcome)

    def _doubts_text(self, text: str, update: Mapping[str, Any]) -> bool:
        """Text that cites nothing, beside conclusions that do, is taken once for a preamble."""
        if self._doubted_text or names_evidence(text):
            return False
        self._doubted_text = names_evidence(str(update.get("conclusions")))
        return self._doubted_text

    async def _brief(self, arguments: Mapping[str, Any]) -> str:
        """A brief is in words, so the model is also told which columns it may refer to."""
        log, earlier = self._log, set(self._log.frames)
        lines = [await brief_for_model(log, self._research, arguments)]
        for id_, evidence in log.state.evidence.items():
            if evidence.rows and id_ not in earlier:
                columns = ", ".join(usual_columns(evidence, log.frames[id_]))
                lines.append(f"Columns of {id_}: {columns}")
        return "\n".join(lines)

    async def _finish(self, arguments: dict[str, Any], outcome: Outcome) -> str:
        """Whatever comes with the answer is an update, whose refusal does not lose the answer."""
        outcome.answer = read_request(FinishRequest, {"answer": arguments.pop("answer", "")}).answer
        follow_ups = arguments.get("follow_ups")
        if isinstance(follow_ups, str | list):
            listed = [follow_ups] if isinstance(follow_ups, str) else follow_ups[:_MOST_FOLLOW_UPS]
            arguments["follow_ups"] = [
                {"question": each} if isinstance(each, str) else each for each in listed if each
            ]
        changes = {name: value for name, value in arguments.items() if value}
        return await self._update(changes) if changes else "Received."

    async def _update(self, arguments: Mapping[str, Any]) -> str:
        event = await update_board(self._context, read_request(UpdateRequest, arguments))
        ids = [item.id for item in (*event.plan, *event.conclusions, *event.doubts)]
        done = f"Updated {', '.join(ids) or 'the board'}; revision {event.revision}."
        return " ".join([done, *conclusion_faults(self._context, event.conclusions)])

    def _admit(self, clarification: Clarification) -> Clarification:
        state = self._log.state
        if sum(each.turn == state.turn for each in state.answers.values()) >= MOST_CLARIFICATIONS:
            raise Refusal("You have asked enough. Go on, and say what you had to assume.")
        too_soon = is_plain_lookup(state.turns[-1].question) and not state.current_lookups
        if too_soon and not self._refused_to_ask:
            self._refused_to_ask = True
            raise Refusal("This is a factual question. Look it up.")
        return clarification

    def _read(self, request: ReadRequest) -> str:
        id_, state = request.evidence_id.strip("[]").partition(".")[0], self._log.state
        if not state.can_cite(Citation(id_, None)):
            raise Refusal(f"There is no evidence {id_[:20]}.")
        frame = self._log.frames[id_]
        if not 0 <= request.start <= max(len(frame), 1):
            raise Refusal(f"{id_} has {len(frame)} rows.")
        if not set(request.columns) <= set(frame):
            raise Refusal(f"The columns of {id_} are {', '.join(frame.columns)}.")
        return self._context.digest(id_, request.columns, request.start or 1)

"""The tools of one run of the model, and the guards under which its calls are carried out."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field, create_model
from pydantic.fields import FieldInfo
from pydantic_ai.messages import ToolCallPart
from pydantic_ai.tools import ToolDefinition

from ..advice.briefs import Brief
from ..advice.offers import AS_A_PROFESSOR, AS_A_SEARCH
from ..assistant.chat import arguments_of
from ..assistant.tools import (
    FINISH,
    LONGEST_ANSWER,
    UPDATE,
    Tool,
    fields_of,
    input_schema,
    read_request,
    research_tools,
)
from ..core.errors import AmbiguousNameError, InvalidArgumentError
from ..core.loop import together
from ..core.queries import Hint
from ..evidence.lookups import Research, lookup_tools, usual_columns
from ..evidence.pages import as_json
from ..evidence.store import Evidence, Frozen, Refusal
from .answering import put_on_the_board
from .board import UpdateRequest
from .events import Clarification, Conclusion, Doubt, Step, Visual
from .prompt import Context
from .review import conclusion_faults, is_plain_lookup, update_board
from .sending import asking_to_send, held_back
from .visuals import CHARTS, draw

DRAW, ASK = "draw", "ask_student"
BOARD_TOOLS = (UPDATE, DRAW, FINISH)
"""They bring nothing new for the model to read."""

MOST_LOOKUPS = 24
MOST_CALLS_AT_ONCE = 30
MOST_CLARIFICATIONS = 3

_MOST_FOLLOW_UPS = 6
_NOT_SENT = (
    "Not sent, as it could tell a stranger's server about the student: {words}. Go on without it. "
    "If it is needed, make the same call again, and the student will be asked."
)
_JSON = Annotated[str, Hint("JSON")]


class FinishRequest(Frozen):
    answer: Annotated[str, Field(min_length=1, max_length=LONGEST_ANSWER)]
    follow_ups: Annotated[tuple[str, ...], Hint("2-4 questions they may ask next")] = ()


def _patches(item: type[BaseModel], *names: str) -> Any:
    """The type of a list of items to add or to change, so no field is required."""
    fields: dict[str, Any] = {name: (item.model_fields[name].annotation, None) for name in names}
    return list[create_model(item.__name__, **fields)]  # type: ignore[misc]


def _definition(name: str, description: str, fields: Mapping[str, FieldInfo]) -> ToolDefinition:
    # DeepSeek wants all tools strict or none, and left to itself the library makes some strict.
    return ToolDefinition(
        name=name,
        description=description,
        parameters_json_schema=input_schema(fields),
        strict=False,
    )


_OWN_TOOLS = [
    _definition(
        DRAW,
        "A visual beside a section, if it helps. For evidence, name one result and a chart;"
        " code fills it in. Else give an ECharts option, markup or a script, shown as unchecked.",
        fields_of(
            Visual,
            without=("author", "turn", "revision"),
            chart=Literal[tuple(CHARTS)],
            assumptions=Annotated[str, Hint("Needed for a scenario")],
            columns=Annotated[list[str], Hint("For bar, line, scatter: x, then each y")],
            option=_JSON,
            data=_JSON,
            maps=Annotated[str, Hint("JSON: [{name, geo_json}]")],
            script=Annotated[
                str, Hint("Has PATHFINDER_DATA, PATHFINDER_THEME, #pathfinder-canvas (960x520)")
            ],
        ),
    ),
    _definition(
        ASK,
        "Ask one question, with why it matters and 2-5 options, and wait.",
        fields_of(Clarification, without=["to_send"]),
    ),
    _definition(
        UPDATE,
        "Add items (no id), or change fields (by id).",
        fields_of(
            UpdateRequest,
            without=["follow_ups"],
            plan=_patches(Step, "id", "title", "status", "evidence_ids"),
            conclusions=_patches(Conclusion, "id", "text", "confidence"),
            doubts=_patches(Doubt, "id", "claim", "next_action", "status", "evidence_ids"),
            remove=Annotated[list[str], Hint("Ids of steps or conclusions")],
        ),
    ),
    _definition(FINISH, "Give the student the answer.", FinishRequest.model_fields),
]


class Result(NamedTuple):
    tool: str
    text: str
    is_refusal: bool = False

    @classmethod
    def refusal(cls, tool: str, reason: str) -> Result:
        return cls(tool, f"Refused: {reason}", is_refusal=True)


@dataclass
class Outcome:
    results: dict[int, Result] = field(default_factory=dict)
    """By the call's position in the response."""
    clarification: Clarification | None = None
    answer: str = ""
    """What the finishing tool was given."""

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
        self._research = Research(context.log, context.sources, MOST_LOOKUPS)
        self._lookups = lookup_tools()
        self._research_tools = research_tools(context.sources)
        offered = self._research_tools.values()
        self.tools = [_definition(t.name, t.description, t.arguments) for t in offered] + _OWN_TOOLS
        self._refused_to_ask = False
        self._held_back: set[str] = set()
        """The words that the model has been told were not sent."""

    async def run(self, calls: Sequence[ToolCallPart]) -> Outcome:
        """Updates go first, wherever they stand: the model wrote them without the new results."""
        outcome = Outcome()
        numbered = list(enumerate(calls[:MOST_CALLS_AT_ONCE]))
        for number, call in numbered:
            if call.tool_name in (*BOARD_TOOLS, ASK):
                outcome.results[number] = await self._result(call, outcome)
            if outcome.clarification:
                return outcome
        await self._hold_back(
            {n: call for n, call in numbered if n not in outcome.results}, outcome
        )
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
            return Result(name, await self._use(name, arguments_of(call), outcome))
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

    async def _use(self, name: str, arguments: Mapping[str, Any], outcome: Outcome) -> str:
        if name == DRAW:
            return draw(self._log, self._context.screen, arguments)
        if name == ASK:
            outcome.clarification = self._admit(read_request(Clarification, arguments))
            return "Asked."
        if name == UPDATE and "answer" not in arguments:
            return await self._update(arguments)
        if name in (UPDATE, FINISH):
            return await self._finish(dict(arguments), outcome)
        if name not in self._research_tools:
            raise Refusal("There is no such tool.")
        return await self._researched(self._research_tools[name], arguments)

    async def _hold_back(self, calls: Mapping[int, ToolCallPart], outcome: Outcome) -> None:
        """Refuses the calls that would send private words. If it insists, the student decides."""
        words = {number: self._words_sent(call) for number, call in calls.items()}
        everything = list(dict.fromkeys(itertools.chain(*words.values())))
        held = await held_back(everything, self._log, self._context.sources)
        for number, call in calls.items():
            if not (own := [each for each in words[number] if each in held]):
                continue
            reason = _NOT_SENT.format(words=as_json(own))
            outcome.results[number] = Result.refusal(call.tool_name, reason)
            if self._held_back.issuperset(own) and self._may_ask():
                outcome.clarification = self._asking_to_send(call, own)
        self._held_back.update(held)

    def _words_sent(self, call: ToolCallPart) -> list[str]:
        """A call that will be refused for another reason sends none."""
        try:
            return self._research_tools[call.tool_name].words_sent(arguments_of(call))
        except (Refusal, KeyError):
            return []

    def _asking_to_send(self, call: ToolCallPart, words: list[str]) -> Clarification:
        lookup = self._lookups.get(call.tool_name)
        service = "CC98" if lookup and lookup.source.needs_opt_in else "CourseScope"
        is_a_name = words[0] in str(arguments_of(call).get("professor"))
        phrase = AS_A_PROFESSOR if is_a_name else AS_A_SEARCH
        return asking_to_send(phrase, words, service, self._log.state.language)

    async def _researched(self, tool: Tool, arguments: Mapping[str, Any]) -> str:
        earlier = set(self._log.frames)
        try:
            result = await tool.run(self._research, arguments)
        except (InvalidArgumentError, AmbiguousNameError) as error:
            raise Refusal(str(error)) from None
        if isinstance(result, Evidence):
            return f"The look-up failed, so this is unverified. {' '.join(result.notes)}"
        if isinstance(result, Brief):
            put_on_the_board(self._log, result, is_whole_turn=False)
            return self._in_words(result, earlier)
        return self._context.digest(result)

    def _in_words(self, brief: Brief, earlier: set[str]) -> str:
        """A brief is prose, so the model is also told which columns it may refer to."""
        log, lines = self._log, [" ".join(brief.notices)]
        if brief.answer:
            notes = (note for each in log.state.current_lookups for note in each.notes)
            lines = [f"The board is filled. As data, with its citations:\n{brief.answer.text}"]
            lines += [f"Caveat: {note}" for note in dict.fromkeys([*notes, *brief.notices])]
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
        if not self._may_ask():
            raise Refusal("You have asked enough. Go on, and say what you had to assume.")
        too_soon = is_plain_lookup(state.turns[-1].question) and not state.current_lookups
        if too_soon and not self._refused_to_ask:
            self._refused_to_ask = True
            raise Refusal("This is a factual question. Look it up.")
        return clarification.model_copy(update={"to_send": ()})  # that is for code to say

    def _may_ask(self) -> bool:
        state = self._log.state
        return sum(each.turn == state.turn for each in state.answers.values()) < MOST_CLARIFICATIONS

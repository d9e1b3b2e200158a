"""The tools of one run of the model, and the guards under which its calls are carried out."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

from pydantic.fields import FieldInfo
from pydantic_ai.messages import ToolCallPart
from pydantic_ai.tools import ToolDefinition

from ..advice.briefs import Brief
from ..advice.offers import AS_A_PROFESSOR, AS_A_SEARCH
from ..assistant.arguments import fields_of, input_schema, read_request
from ..assistant.chat import arguments_of
from ..assistant.tools import FINISH, UPDATE, Tool, research_tools
from ..core.errors import AmbiguousNameError, InvalidArgumentError
from ..core.hints import without_hints
from ..core.loop import in_thread, together
from ..core.queries import Hint
from ..evidence.lookups import Research, lookup_tools
from ..evidence.pages import as_json
from ..evidence.store import Evidence, Refusal
from ..evidence.wording import pattern
from .answering import asking_to_choose
from .asking_first import is_a_fact
from .board import UpdateRequest
from .brief_items import items_of
from .brief_pages import brief_for_the_model
from .events import Clarification, Updated, Visual
from .finishing import Finish
from .hearing import Heard
from .prompt import Context
from .review import conclusion_faults, update_board
from .sending import asking_to_send, held_back
from .visuals import CHARTS, draw

DRAW, ASK = "draw", "ask_student"
BOARD_TOOLS = (UPDATE, DRAW, FINISH)
"""They bring nothing new for the model to read."""

MOST_LOOKUPS = 24
MOST_CALLS_AT_ONCE = 30
MOST_CLARIFICATIONS = 3

_FIRST_PERSON = pattern(r"\b(?:I|my|me)\b|我")
_NOT_SENT = (
    "Not sent, as it could tell a stranger's server about the student: {words}. Go on without it. "
    "If it is needed, make the same call again, and the student will be asked."
)


def _definition(name: str, description: str, fields: Mapping[str, FieldInfo]) -> ToolDefinition:
    # DeepSeek wants all tools strict or none, and left to itself the library makes some strict.
    return ToolDefinition(
        name=name,
        description=description,
        parameters_json_schema=input_schema(fields),
        strict=False,
    )


_RECOMMENDS: Any = Annotated[bool, Hint("It suggests courses or a major for them")]
_ALWAYS_DECLARED = FieldInfo.from_annotation(_RECOMMENDS)
_OWN_TOOLS = [
    _definition(
        DRAW,
        "A visual, if it helps. For evidence name one result and a chart; the rest is unchecked.",
        fields_of(
            Visual,
            without=("author", "turn", "revision", "rationale", "maps", "data", "height"),
            chart=Literal[tuple(CHARTS)],
            columns=Annotated[list[str], Hint("x, then each y")],
            option=Annotated[str, Hint("ECharts JSON")],
            script=Annotated[str, Hint("Has #pathfinder-canvas")],
        ),
    ),
    _definition(
        ASK,
        "Ask one decisive question, with 2-5 options, and wait.",
        fields_of(Clarification, without=["to_send", "choice"]),
    ),
    _definition(
        FINISH,
        "Give the answer, and fill the board.",
        Finish.model_fields | {"recommends": _ALWAYS_DECLARED},
    ),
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
    finish: Finish | None = None
    is_the_models_question: bool = False

    @property
    def all_refused(self) -> bool:
        return bool(self.results) and all(each.is_refusal for each in self.results.values())

    @property
    def awaits_results(self) -> bool:
        return any(each.tool not in BOARD_TOOLS for each in self.results.values())

    @property
    def findings(self) -> list[str]:
        results = self.results.values()
        return [each.text for each in results if not (each.is_refusal or each.tool in BOARD_TOOLS)]

    def texts(self, calls: int) -> list[str]:
        """One for each call. Those beside a question to the student were not carried out."""
        return [self.results[n].text if n in self.results else "Not done." for n in range(calls)]


class Dispatcher:
    def __init__(self, context: Context, heard: Heard) -> None:
        self._context, self._log, self._heard = context, context.log, heard
        self._research = Research(context.log, context.sources, MOST_LOOKUPS)
        self._lookups = lookup_tools()
        self._research_tools = research_tools(context.sources)
        offered = (each for each in self._research_tools.values() if each.is_offered)
        self.tools = [_definition(t.name, t.description, t.arguments) for t in offered] + _OWN_TOOLS
        self.tool_names = [*self._research_tools, *BOARD_TOOLS, ASK]
        self.briefs: list[Brief] = []
        self._refused_to_ask = False
        self._held_back: set[str] = set()
        """The words that the model has been told were not sent."""

    async def run(self, calls: Sequence[ToolCallPart]) -> Outcome:
        """Updates go first, wherever they stand: the model wrote them without the new results."""
        outcome, made = Outcome(), len(self.briefs)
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
        for are_lookups, adjacent in itertools.groupby(
            rest, lambda each: each[1].tool_name in self._lookups
        ):
            batch = dict(adjacent)
            if are_lookups:
                results = await together(self._result(call, outcome) for call in batch.values())
            else:
                results = [await self._result(call, outcome) for call in batch.values()]
            outcome.results |= dict(zip(batch, results, strict=True))
        # Code asks for the student's major itself: it knows the options, and keeps the reply.
        choices = [each.choice for each in self.briefs[made:] if each.choice and each.choice.is_own]
        if choices and self._may_ask():
            outcome.clarification = asking_to_choose(choices[0], self._log.state.language)
        for number in range(len(numbered), len(calls)):
            too_many = f"at most {MOST_CALLS_AT_ONCE} calls in one response."
            outcome.results[number] = Result.refusal(calls[number].tool_name, too_many)
        return outcome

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
            if tool.name in self._research_tools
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
            outcome.is_the_models_question = True
            return "Received."
        if name == UPDATE and "answer" not in arguments:
            return await self._update(arguments)
        if name in (UPDATE, FINISH):
            outcome.finish = Finish.of(arguments)
            return "Received."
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
        except (Refusal, InvalidArgumentError, KeyError):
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
            result = await tool.run(self._research, _as_supposed(tool, arguments))
        except (InvalidArgumentError, AmbiguousNameError) as error:
            raise Refusal(without_hints(str(error))) from None
        if isinstance(result, Evidence):
            why = without_hints(" ".join(result.notes))
            return f"The look-up failed, so this is unverified. {why}"
        if not isinstance(result, Brief):
            return self._context.digest(result)
        self.briefs.append(result)
        items = items_of(result, self._log)  # its verdict waits for the end of the turn
        self._log.add(Updated(doubts=items.doubts, visuals=items.visuals))
        return await in_thread(brief_for_the_model, self._context, result, earlier)

    async def _update(self, arguments: Mapping[str, Any]) -> str:
        event = await update_board(self._context, read_request(UpdateRequest, arguments))
        ids = [item.id for item in (*event.plan, *event.conclusions, *event.doubts)]
        done = f"Updated {', '.join(ids) or 'the board'}; revision {event.revision}."
        return " ".join([done, *conclusion_faults(self._context, event.conclusions)])

    def _admit(self, clarification: Clarification) -> Clarification:
        state = self._log.state
        if not self._may_ask():
            raise Refusal("You have asked enough. Go on, and say what you had to assume.")
        question = state.turns[-1].question
        is_impersonal = is_a_fact(self._heard) and not _FIRST_PERSON.search(question)
        if is_impersonal and not (state.current_lookups or self._refused_to_ask):
            self._refused_to_ask = True
            raise Refusal("This is a factual question. Look it up.")
        # Only code may fill these in.
        return clarification.model_copy(update={"to_send": (), "choice": None})

    def _may_ask(self) -> bool:
        state = self._log.state
        has_room = len(state.current_answers) < MOST_CLARIFICATIONS
        return has_room and not state.turns[-1].skipped


def _as_supposed(tool: Tool, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """What the student has taken is in their record. Grades from a model are a supposition."""
    given = {name: value for name, value in arguments.items() if name != "completed"}
    if arguments.get("completed") and "supposed" in tool.arguments:
        return {"supposed": arguments["completed"]} | given
    return given

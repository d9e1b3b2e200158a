"""The messages of one run, kept within the model's context, and the requests that send them.

Messages are only ever appended. Providers cache an unchanged prefix, and Anthropic refuses a
thinking block whose earlier history has changed.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.exceptions import UnexpectedModelBehavior
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ModelResponseStreamEvent,
    PartDeltaEvent,
    PartStartEvent,
    TextPartDelta,
    ToolCallPart,
    ToolCallPartDelta,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from ....answers._checker import Checker
from ....core._loop import in_thread
from ...record._events import ModelCalled
from .._context import Context
from .._models import BrokenStream, settings_for
from .._tools import LONGEST_ANSWER, tools_for
from ._draft import draft_of
from ._replies import END_OF_REASONING, is_attempted_call, reasoning_in, repaired

_LONGEST_RESPONSE = 400_000
_MOST_STREAM_EVENTS = 200_000
_REPLY_TOKENS = 800
_FEWEST_TOKENS = 1_000
_PROMPT_CHARACTERS_A_TOKEN = 3.5
_ROW_CHARACTERS_A_TOKEN = 2.5
_SHORTEST_RESULT = 200
_CUT = "\n[CUT to save room. read_evidence gives the rest.]"


class Flaw(Enum):
    CUT_OFF = auto()
    FILTERED = auto()
    MALFORMED_CALL = auto()


@dataclass(frozen=True)
class Reply:
    response: ModelResponse
    text: str
    reasoning: str
    flaw: Flaw | None

    @property
    def calls(self) -> list[ToolCallPart]:
        return self.response.tool_calls


def prompt_size(instructions: str, tools: Sequence[ToolDefinition]) -> int:
    """The characters that every request carries, with the tools in OpenAI's chat format."""
    functions = [
        {"name": t.name, "description": t.description, "parameters": t.parameters_json_schema}
        for t in tools
    ]
    wire = json.dumps([{"type": "function", "function": each} for each in functions])
    return len(instructions) + len(wire)


def fewest_tokens(instructions: str, tools: Sequence[ToolDefinition]) -> int:
    """The smallest context with room for the prompt, a short result and a reply."""
    prompt = int(prompt_size(instructions, tools) / _PROMPT_CHARACTERS_A_TOKEN)
    return prompt + _FEWEST_TOKENS + _REPLY_TOKENS


class Chat:
    def __init__(
        self,
        context: Context,
        model: Model,
        context_tokens: int,
        instructions: str,
        tools: list[ToolDefinition],
    ) -> None:
        self._context, self._model = context, model
        self._instructions = instructions
        self._parameters = ModelRequestParameters(function_tools=tools)
        self._tool_names = [tool.name for tool in tools_for(context.sources)]
        self._messages: list[ModelMessage] = []
        self._call_ids: set[str] = set()
        self._reasons_in_text = False
        spare_tokens = max(context_tokens - fewest_tokens(instructions, tools), 0)
        self._budget = int((_FEWEST_TOKENS + spare_tokens) * _ROW_CHARACTERS_A_TOKEN)

    @property
    def room(self) -> int:
        """How many more characters the messages may take."""
        return self._budget - sum(map(_size, self._messages))

    def tell(self, *remarks: str, results: Sequence[str] = ()) -> None:
        """Add a result for each call of the last response, and then any remarks."""
        parts: list[ModelRequestPart] = []
        if results and isinstance(last := self._messages[-1], ModelResponse):
            # A third of the room is kept back, since nothing can be cut once it has been sent.
            fitted = _fitted(results, (self.room - sum(map(len, remarks))) * 2 // 3)
            parts += [
                ToolReturnPart(call.tool_name, result, tool_call_id=call.tool_call_id)
                for call, result in zip(last.tool_calls, fitted, strict=True)
            ]
        parts += [UserPromptPart(text) for text in remarks if text]
        self._messages.append(ModelRequest(parts, instructions=self._instructions))

    async def respond(self) -> Reply:
        raw = await (self._streamed() if _can_stream(self._model) else self._whole())
        self._context.log.add(
            ModelCalled(
                model=self._model.model_name,
                input_tokens=raw.usage.input_tokens,
                output_tokens=raw.usage.output_tokens,
            )
        )
        if raw.state != "complete":
            raise BrokenStream
        if len(raw.text or "") > LONGEST_ANSWER:
            raise UnexpectedModelBehavior("The reply is too long.")
        self._reasons_in_text |= END_OF_REASONING in (raw.text or "")
        if raw.finish_reason == "error":
            return Reply(ModelResponse([]), "", "", Flaw.MALFORMED_CALL)
        response = repaired(raw, self._tool_names, self._call_ids)
        # Providers refuse a history that holds an empty message.
        if response.text or response.tool_calls:
            self._messages.append(response)
        text = (response.text or "").strip()
        if not response.tool_calls and is_attempted_call(text, self._tool_names):
            return Reply(response, "", reasoning_in(raw), Flaw.MALFORMED_CALL)
        flaws = {"length": Flaw.CUT_OFF, "content_filter": Flaw.FILTERED}
        return Reply(response, text, reasoning_in(raw), flaws.get(raw.finish_reason or ""))

    async def _whole(self) -> ModelResponse:
        return await model_request(
            self._model,
            self._messages,
            model_settings=settings_for(self._model),
            model_request_parameters=self._parameters,
        )

    async def _streamed(self) -> ModelResponse:
        checker = await in_thread(lambda: self._context.log.checker)
        size = shown = events = 0
        try:
            async with model_request_stream(
                self._model,
                self._messages,
                model_settings=settings_for(self._model),
                model_request_parameters=self._parameters,
            ) as stream:
                async for event in stream:
                    size, events = size + _growth(event), events + 1
                    if size > _LONGEST_RESPONSE or events > _MOST_STREAM_EVENTS:
                        raise UnexpectedModelBehavior("The reply does not end.")
                    # A draft is made from the start each time, so a long one is made less often.
                    if isinstance(event, PartStartEvent) or size > shown * 1.02:
                        shown = size
                        self._show_draft(stream.get(), checker)
                return stream.get()
        finally:
            self._context.screen.draft = ""

    def _show_draft(self, so_far: ModelResponse, checker: Checker) -> None:
        text = draft_of(so_far, self._tool_names, reasons_in_text=self._reasons_in_text)
        if len(text) > LONGEST_ANSWER:
            raise UnexpectedModelBehavior("The reply does not end.")
        context = self._context
        language = context.log.state.language
        context.screen.draft = checker.draft(text, language, hidden=context.hidden)


def _can_stream(model: Model) -> bool:
    """A `FunctionModel` has the method, but may lack the function behind it."""
    has_method = type(model).request_stream is not Model.request_stream
    return has_method and getattr(model, "stream_function", True) is not None


def _growth(event: ModelResponseStreamEvent) -> int:
    match event:
        case PartStartEvent(part=part):
            return _part_size(part)
        case PartDeltaEvent(delta=TextPartDelta(content_delta=piece)):
            return len(piece)
        case PartDeltaEvent(delta=ToolCallPartDelta(args_delta=arguments)):
            return len(str(arguments or ""))
    return 0


def _size(message: ModelMessage) -> int:
    return sum(map(_part_size, message.parts))


def _part_size(part: object) -> int:
    return len(str(part.args if isinstance(part, ToolCallPart) else getattr(part, "content", "")))


def _fitted(results: Sequence[str], room: int) -> list[str]:
    """Short results stay whole, and the long ones share what is left."""
    for number, size in enumerate(sorted(map(len, results))):
        share = room // (len(results) - number)
        if size > share:
            return [_cut(each, max(share, _SHORTEST_RESULT)) for each in results]
        room -= size
    return list(results)


def _cut(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    # At the end of a row, so that no figure loses its last digits.
    start = text[: longest - len(_CUT)]
    return (start.rpartition("\n")[0] or start) + _CUT

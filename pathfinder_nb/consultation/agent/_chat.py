"""The messages of one run, kept within the model's context, and the requests that send them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.exceptions import UnexpectedModelBehavior
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from ..record._events import ModelCalled
from ._context import Context
from ._models import BrokenStream, settings_for
from ._prompt import instructions

LONGEST_ANSWER = 50_000

_MOST_STREAM_EVENTS = 200_000
_USUAL_CONTEXT_TOKENS = 32_000
_FIXED_TOKENS = 4_500  # the instructions, the tools, and room to reply
_CHARACTERS_A_TOKEN = 2.5
_SHORTEST_RESULT = 200
_CUT = "\n[CUT to save room. read_evidence gives the rest.]"


class Chat:
    def __init__(
        self,
        context: Context,
        model: Model,
        context_tokens: int | None,
        tools: list[ToolDefinition],
        protocol: str,
    ) -> None:
        self._log, self._screen = context.log, context.screen
        self._model, self.tools = model, tools
        self._instructions = instructions(context.sources) + protocol
        self._messages: list[ModelMessage] = []
        tokens = context_tokens or min(model.context_window or 10**9, _USUAL_CONTEXT_TOKENS)
        self.budget = int(max(tokens - _FIXED_TOKENS, 1_000) * _CHARACTERS_A_TOKEN)
        """How many characters the messages may take."""

    def tell(self, *remarks: str, results: Mapping[int, str] | None = None) -> None:
        """Add the results of the last response's calls, by position, and then any remarks."""
        parts: list[ModelRequestPart] = []
        if results and isinstance(last := self._messages[-1], ModelResponse):
            parts += [
                ToolReturnPart(call.tool_name, results[number], tool_call_id=call.tool_call_id)
                for number, call in enumerate(last.tool_calls)
            ]
        parts += [UserPromptPart(text) for text in remarks if text]
        self._messages.append(ModelRequest(parts, instructions=self._instructions))

    async def respond(self, *, show_draft: bool) -> ModelResponse:
        self._shrink()
        response = await (self._streamed(show_draft) if _can_stream(self._model) else self._whole())
        usage = response.usage
        self._log.add(
            ModelCalled(
                model=self._model.model_name,
                input_tokens=usage.input_tokens,
                output_tokens=usage.output_tokens,
            )
        )
        if response.state != "complete" or response.finish_reason == "error":
            raise BrokenStream
        if len(response.text or "") > LONGEST_ANSWER:
            raise UnexpectedModelBehavior("The reply is too long.")
        # Providers refuse a history that holds an empty message.
        if response.text or response.tool_calls:
            self._messages.append(response)
        return response

    async def _whole(self) -> ModelResponse:
        return await model_request(
            self._model,
            self._messages,
            model_settings=settings_for(self._model),
            model_request_parameters=ModelRequestParameters(function_tools=self.tools),
        )

    async def _streamed(self, show_draft: bool) -> ModelResponse:
        text, events = "", 0
        try:
            async with model_request_stream(
                self._model,
                self._messages,
                model_settings=settings_for(self._model),
                model_request_parameters=ModelRequestParameters(function_tools=self.tools),
            ) as stream:
                async for event in stream:
                    match event:
                        case (
                            PartStartEvent(part=TextPart(content=piece))
                            | PartDeltaEvent(delta=TextPartDelta(content_delta=piece))
                        ):
                            text += piece
                            self._screen.draft = text if show_draft else ""
                    events += 1
                    if len(text) > LONGEST_ANSWER or events > _MOST_STREAM_EVENTS:
                        raise UnexpectedModelBehavior("The reply does not end.")
                return stream.get()
        finally:
            self._screen.draft = ""

    def _shrink(self) -> None:
        """Cut old results to a stub first. If that is not enough, the new ones share the rest."""
        for position, message in enumerate(self._messages):
            excess = sum(map(_size, self._messages)) - self.budget
            if excess <= 0:
                return
            if isinstance(message, ModelRequest):
                is_newest = position == len(self._messages) - 1
                share = (_size(message) - excess) // len(message.parts) if is_newest else 0
                parts = [_cut(part, max(share, _SHORTEST_RESULT)) for part in message.parts]
                self._messages[position] = replace(message, parts=parts)


def _can_stream(model: Model) -> bool:
    """A `FunctionModel` has the method, but may lack the function behind it."""
    has_method = type(model).request_stream is not Model.request_stream
    return has_method and getattr(model, "stream_function", True) is not None


def _size(message: ModelMessage) -> int:
    return sum(
        len(str(part.args if isinstance(part, ToolCallPart) else getattr(part, "content", "")))
        for part in message.parts
    )


def _cut(part: ModelRequestPart, longest: int) -> ModelRequestPart:
    if not isinstance(part, ToolReturnPart) or len(text := str(part.content)) <= longest:
        return part
    # At the end of a row, so that no figure loses its last digits.
    kept = text[: longest - len(_CUT)].rpartition("\n")[0] or text[: longest - len(_CUT)]
    return ToolReturnPart(part.tool_name, kept + _CUT, tool_call_id=part.tool_call_id)

"""The messages of one run, kept within the model's context, and the requests that send them."""

from __future__ import annotations

import asyncio
import contextlib
import json
import re
import secrets
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, Protocol
from urllib.parse import urlsplit

import openai
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.exceptions import UnexpectedModelBehavior
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ModelResponsePart,
    ModelResponseStreamEvent,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ThinkingPart,
    ToolCallPart,
    ToolCallPartDelta,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.tools import ToolDefinition
from pydantic_core import from_json

from ..core.errors import SettingsError
from ..core.language import Phrase
from ..evidence.store import Refusal
from .models import OLLAMA_PORT, BrokenStream, settings_for
from .tools import FINISH, LONGEST_ANSWER, UPDATE

# How many tokens a run may use.
#
# Ollama cuts a longer prompt without an error, and its OpenAI route neither tells the size nor can
# raise it. Its own routes, beside that one, do tell.

_USUAL_TOKENS = 32_000
_OLLAMA_DEFAULT_TOKENS = 4_096
_TOO_SMALL = Phrase(
    "Ollama gives this model a context of {size:,} tokens, and a consultation needs at least "
    "{needed:,}. Restart Ollama with OLLAMA_CONTEXT_LENGTH=16384, or raise num_ctx in the model's "
    "Modelfile.",
    "Ollama 只给这个模型 {size:,} 个 token 的上下文，而咨询至少需要 {needed:,} 个。请设置 "
    "OLLAMA_CONTEXT_LENGTH=16384 后重启 Ollama，或在模型的 Modelfile 中调高 num_ctx。",
)


async def context_size(model: Model, setting: int | None, needed: int) -> int:
    wanted = setting or min(model.context_window or _USUAL_TOKENS, _USUAL_TOKENS)
    real = await _ollama_context(model)
    if real is not None and real < needed:
        raise SettingsError(_TOO_SMALL.say(size=real, needed=needed))
    return min(wanted, real or wanted)


async def _ollama_context(model: Model) -> int | None:
    """None for any other server, and for one that does not say."""
    if not isinstance(model, OpenAIChatModel):
        return None
    if model.system != "ollama" and urlsplit(model.base_url).port != OLLAMA_PORT:
        return None
    root = model.base_url.rstrip("/").removesuffix("/v1")
    client = model.client.with_options(base_url=f"{root}/api", max_retries=0)
    try:
        return await _context(client, model.model_name)
    except (openai.OpenAIError, ValueError):
        return None


async def _context(client: openai.AsyncOpenAI, name: str) -> int | None:
    if size := await _loaded_context(client, name):
        return size
    shown = _object(await client.post("show", body={"model": name}, cast_to=object))
    if shown.get("remote_host"):
        return None
    if declared := re.search(r"^\s*num_ctx\s+(\d+)", str(shown.get("parameters")), re.MULTILINE):
        return int(declared[1])
    # The server's own default is known only once it has loaded the model, as no prompt makes it.
    await client.post("generate", body={"model": name, "stream": False}, cast_to=object)
    return await _loaded_context(client, name) or _OLLAMA_DEFAULT_TOKENS


async def _loaded_context(client: openai.AsyncOpenAI, name: str) -> int | None:
    for each in map(_object, _object(await client.get("ps", cast_to=object)).get("models") or ()):
        is_ours = str(each.get("name")).lower() in (name.lower(), f"{name}:latest".lower())
        if is_ours and isinstance(size := each.get("context_length"), int):
            return size
    return None


def _object(reply: object) -> dict[str, Any]:
    if not isinstance(reply, dict):
        raise ValueError(type(reply).__name__)
    return reply


# Puts right what local OpenAI-compatible servers get wrong in a response.

END_OF_REASONING = "</think>"

_START_OF_REASONING = "<think>"
# How the model families mark a call, which reaches us as text when the server fails to parse it.
_CALL_MARKUP = re.compile(
    r"</?(?:tool_call|function|invoke)|<[|｜][^>\s]{0,20}(?:tool|python|channel|DSML)"
    r"|\[TOOL_(?:CALLS|REQUEST)\]|```tool_|\"(?:arguments|parameters)\"\s*:"
)
_MOST_FALSE_STARTS = 50
_DEEPEST_LIST = 4


def repaired(response: ModelResponse, tools: Collection[str], used_ids: set[str]) -> ModelResponse:
    """With reasoning out of its text, and each call a part of its own with an unused id."""
    parts = _without_reasoning(response)
    if not response.tool_calls:
        text = "".join(part.content for part in parts if isinstance(part, TextPart))
        if calls := _calls_in_text(text):
            parts = [*(part for part in parts if not isinstance(part, TextPart)), *calls]
    result: list[ModelResponsePart] = []
    for part in parts:
        if not isinstance(part, ToolCallPart):
            result.append(part)
            continue
        for call in _separated(part, tools):
            id_ = call.tool_call_id
            if not id_ or id_ in used_ids:
                id_ = f"call_{secrets.token_hex(8)}"
            used_ids.add(id_)
            result.append(replace(call, tool_call_id=id_))
    return replace(response, parts=result)


def reasoning_in(response: ModelResponse) -> str:
    """Including any that came as text."""
    thoughts = [part.content for part in response.parts if isinstance(part, ThinkingPart)]
    return "\n".join([*thoughts, (response.text or "").rpartition(END_OF_REASONING)[0]]).strip()


def after_reasoning(text: str) -> str:
    """Some chat templates write the opening tag themselves, so only the closing one arrives."""
    return text.rpartition(END_OF_REASONING)[2].partition(_START_OF_REASONING)[0]


def is_attempted_call(text: str, tools: Collection[str]) -> bool:
    """Whether text is a tool call, readable or not, rather than words for the student."""
    names = "|".join(map(re.escape, tools))
    as_code = (
        rf"\b(?:{names})(?:\((?:\w+ ?=|[\"'{{])|\s*\{{\s*\")|[\"']\s*:\s*[\"'](?:{names})[\"']"
    )
    is_json = re.match(r"\s*(?:```(?:json)?\s*)?\[?\s*\{\s*[\"']", text)
    return bool(is_json or _CALL_MARKUP.search(text) or re.search(as_code, text))


def arguments_of(call: ToolCallPart) -> dict[str, Any]:
    arguments = call.args or {}
    if isinstance(arguments, str):
        # Not strict, since small models write real line breaks inside a string.
        with contextlib.suppress(ValueError, RecursionError):
            arguments = json.loads(arguments, strict=False)
    if not isinstance(arguments, dict):
        raise Refusal("The arguments are not a JSON object.")
    return {name: _cleaned(value, _DEEPEST_LIST) for name, value in arguments.items()}


def _cleaned(value: Any, depth: int) -> Any:
    """Reads a list that was sent as JSON text, and replaces half an emoji's escape."""
    if isinstance(value, str):
        value = value.encode(errors="replace").decode()
    if isinstance(value, str) and value.lstrip().startswith("["):
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(value)
    if depth and isinstance(value, list):
        return [_cleaned(each, depth - 1) for each in value]
    if depth and isinstance(value, dict):
        return {name: _cleaned(each, depth - 1) for name, each in value.items()}
    return value


def _without_reasoning(response: ModelResponse) -> list[ModelResponsePart]:
    whole = response.text or ""
    if (text := after_reasoning(whole)) == whole:
        return list(response.parts)
    others: list[ModelResponsePart] = [p for p in response.parts if not isinstance(p, TextPart)]
    return [TextPart(text.strip()), *others] if text.strip() else others


def _calls_in_text(text: str) -> list[ToolCallPart]:
    calls = []
    for found in _json_objects(text):
        call = found["function"] if isinstance(found.get("function"), dict) else found
        name, arguments = call.get("name"), call.get("arguments", call.get("parameters"))
        if isinstance(name, str) and isinstance(arguments, dict | str):
            calls.append(ToolCallPart(name, arguments))
    return calls


def _separated(call: ToolCallPart, tools: Collection[str]) -> list[ToolCallPart]:
    """Parallel calls that were all streamed at index 0 arrive with names and arguments joined."""
    if not isinstance(call.args, str):
        return [call]
    names = re.findall(
        "|".join(sorted(map(re.escape, tools), key=len, reverse=True)), call.tool_name
    )
    objects = list(_leading_objects(call.args))
    if "".join(names) != call.tool_name or (len(names) < 2 and len(objects) < 2):
        return [call]
    if len(set(names)) == 1:
        names = names[:1] * len(objects)
    if not objects or len(names) != len(objects):
        return [call]
    return [ToolCallPart(name, arguments) for name, arguments in zip(names, objects, strict=True)]


def _leading_objects(text: str) -> Iterator[dict[str, Any]]:
    """JSON objects that follow each other from the start of the text."""
    with contextlib.suppress(ValueError, RecursionError):
        while (text := text.lstrip()).startswith("{"):
            found, end = json.JSONDecoder().raw_decode(text)
            yield found
            text = text[end:]


def _json_objects(text: str) -> Iterator[dict[str, Any]]:
    decoder, position, false_starts = json.JSONDecoder(strict=False), 0, 0
    opening = re.compile(r'\{\s*["}]')
    while (start := opening.search(text, position)) and false_starts < _MOST_FALSE_STARTS:
        try:
            found, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            position, false_starts = start.start() + 1, false_starts + 1
        else:
            yield found


# The answer in a response that is not complete: one still streaming, or one that was cut off.

_MAY_BE_A_CALL = ("<", "[", "```", '{"', "{\n", "{ ")


def draft_of(response: ModelResponse, tools: Collection[str], *, reasons_in_text: bool) -> str:
    """Text is a draft only until a call shows that it was a preamble."""
    calls = response.tool_calls
    if any(call.tool_name != UPDATE for call in calls):
        return unfinished_answer(response)
    whole = response.text or ""
    if reasons_in_text and END_OF_REASONING not in whole:
        return ""
    text = after_reasoning(whole).lstrip()
    if text.startswith(_MAY_BE_A_CALL) or is_attempted_call(text, tools):
        return ""
    return text


def unfinished_answer(response: ModelResponse) -> str:
    """As much as there is of the finishing tool's argument."""
    answers = [_answer_in(call) for call in response.tool_calls if call.tool_name == FINISH]
    return answers[-1] if answers else ""


def _answer_in(call: ToolCallPart) -> str:
    sent = call.args if isinstance(call.args, str) else call.args_as_json_str()
    try:
        arguments = from_json(sent, allow_partial="trailing-strings")
    except ValueError:
        return ""
    answer = arguments.get("answer") if isinstance(arguments, dict) else None
    return answer if isinstance(answer, str) else ""


# Messages are only ever appended. Providers cache an unchanged prefix, and Anthropic refuses a
# thinking block whose earlier history has changed.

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


class Listener(Protocol):
    """Whoever a chat is for."""

    def count_call(self, model: str, input_tokens: int, output_tokens: int) -> None: ...

    def drafting(self) -> AbstractAsyncContextManager[Callable[[str], None]]:
        """While a reply streams: where to show the answer so far."""


class Chat:
    """`tool_names` has those that the model may call from habit, even when it is given none."""

    def __init__(
        self,
        listener: Listener,
        model: Model,
        context_tokens: int,
        instructions: str,
        tools: list[ToolDefinition],
        tool_names: list[str],
    ) -> None:
        self._listener, self._model = listener, model
        self._instructions = instructions
        self._parameters = ModelRequestParameters(function_tools=tools)
        self._tool_names = tool_names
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
        usage = raw.usage
        self._listener.count_call(self._model.model_name, usage.input_tokens, usage.output_tokens)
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
        request = asyncio.create_task(
            model_request(
                self._model,
                self._messages,
                model_settings=settings_for(self._model),
                model_request_parameters=self._parameters,
            )
        )
        # A model that blocks a thread cannot be cancelled, and the time limit must hold anyway.
        try:
            return await asyncio.shield(request)
        finally:
            request.cancel()

    async def _streamed(self) -> ModelResponse:
        size = shown = events = 0
        request = model_request_stream(
            self._model,
            self._messages,
            model_settings=settings_for(self._model),
            model_request_parameters=self._parameters,
        )
        async with self._listener.drafting() as show, request as stream:
            async for event in stream:
                size, events = size + _growth(event), events + 1
                if size > _LONGEST_RESPONSE or events > _MOST_STREAM_EVENTS:
                    raise UnexpectedModelBehavior("The reply does not end.")
                # A draft is made from the start each time, so a long one is made less often.
                if isinstance(event, PartStartEvent) or size > shown * 1.02:
                    shown = size
                    show(self._draft(stream.get()))
            return stream.get()

    def _draft(self, so_far: ModelResponse) -> str:
        text = draft_of(so_far, self._tool_names, reasons_in_text=self._reasons_in_text)
        if len(text) > LONGEST_ANSWER:
            raise UnexpectedModelBehavior("The reply does not end.")
        return text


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

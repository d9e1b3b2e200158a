"""Puts right what local OpenAI-compatible servers get wrong in a response."""

from __future__ import annotations

import contextlib
import json
import re
import secrets
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from pydantic_ai.messages import (
    ModelResponse,
    ModelResponsePart,
    TextPart,
    ThinkingPart,
    ToolCallPart,
)

from ...board._refusal import Refusal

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

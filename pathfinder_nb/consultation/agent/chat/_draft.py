"""The answer in a response that is not complete: one still streaming, or one that was cut off."""

from __future__ import annotations

from collections.abc import Collection

from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_core import from_json

from .._tools import Tool
from ._replies import END_OF_REASONING, after_reasoning, is_attempted_call

_MAY_BE_A_CALL = ("<", "[", "```", '{"', "{\n", "{ ")


def draft_of(response: ModelResponse, tools: Collection[str], *, reasons_in_text: bool) -> str:
    """Text is a draft only until a call shows that it was a preamble."""
    calls = response.tool_calls
    if any(call.tool_name != Tool.UPDATE for call in calls):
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
    answers = [_answer_in(call) for call in response.tool_calls if call.tool_name == Tool.FINISH]
    return answers[-1] if answers else ""


def _answer_in(call: ToolCallPart) -> str:
    sent = call.args if isinstance(call.args, str) else call.args_as_json_str()
    try:
        arguments = from_json(sent, allow_partial="trailing-strings")
    except ValueError:
        return ""
    answer = arguments.get("answer") if isinstance(arguments, dict) else None
    return answer if isinstance(answer, str) else ""

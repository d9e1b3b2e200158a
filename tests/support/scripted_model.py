"""Models that follow a script: in process, or behind the OpenAI chat API on loopback.

A script is a list of responses. A response is a list of texts and `call(...)`s, or an exception.
When the script runs out, the model stubbornly repeats itself.
"""

import asyncio
import json

from pydantic_ai.messages import (
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models.function import FunctionModel
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse

import pathfinder_nb as pf
from pathfinder_nb.assistant.chat import prompt_size


def call(name, /, **arguments):
    return {"name": name, "arguments": json.dumps(arguments)}


def finish(answer, **declared):
    """An answer that is a conclusion too, unless other conclusions are given."""
    return answering(answer, **{"conclusions": [answer]} | declared)


def answering(answer, **more):
    """An answer alone."""
    return [call("finish", answer=answer, **more)]


class ScriptedModel(FunctionModel):
    def __init__(self, *responses):
        self.responses = list(responses)
        self.requests = []
        super().__init__(self._respond)

    async def _respond(self, messages, info):
        self.requests.append(list(messages))
        self.info = info
        response = self._last = self.responses.pop(0) if self.responses else self._last
        if isinstance(response, BaseException):
            raise response
        return ModelResponse(
            [
                ToolCallPart(*part.values())
                if isinstance(part, dict)
                else TextPart(part)
                if isinstance(part, str)
                else part
                for part in response
            ]
        )

    def results(self, request=-1):
        """The tool results that were new in a request."""
        parts = self.requests[request][-1].parts
        return [part.content for part in parts if isinstance(part, ToolReturnPart)]

    def remarks(self):
        """What the user's side said in each request that had more than tool results."""
        said = (text for request in range(len(self.requests)) for text in self._said(request))
        return [text for text in said if not text.startswith("[terms ")]

    def delta(self, request=-1):
        """The glossary's message that was new in a request."""
        return "".join(text for text in self._said(request) if text.startswith("[terms "))

    def _said(self, request):
        parts = self.requests[request][-1].parts
        return [part.content for part in parts if isinstance(part, UserPromptPart)]


def consult(scope, *responses, question="How many units is CALC 10C?"):
    model = ScriptedModel(*responses)
    consultation = pf.Consultation(model, scope)
    return consultation, model, consultation.ask(question)


def with_files(model, record=None):
    files = {"grades": pf.Grades(demo=True), "catalog": pf.Catalog(demo=True)}
    return pf.Consultation(model, pf.CourseScope(demo=True), record=record, **files)


def largest_prompt():
    """The characters of instructions and tools, with every source but the forum."""
    model = ScriptedModel(["Hello."])
    with_files(model).ask("Hello")
    return prompt_size(model.info.instructions, model.info.function_tools)


class ChatServer:
    """An ASGI app. A response may also be a Starlette response, to play a failure."""

    def __init__(self, *responses, pause=0.0, reasoning=None, breaks_off=False, reason=None):
        self.reason = reason
        self.reasoning, self.breaks_off = reasoning, breaks_off
        self.keys = []
        self.responses = list(responses)
        self.requests = []
        self.pause = pause

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        body = await request.json()
        self.keys.append(request.headers.get("authorization"))
        self.requests.append(body)
        response = self._last = self.responses.pop(0) if self.responses else self._last
        await asyncio.sleep(self.pause)
        if not isinstance(response, Response):
            response = self._stream(response) if body.get("stream") else self._whole(response)
        await response(scope, receive, send)

    def _message(self, parts):
        calls = [
            {"index": n, "id": f"call-{len(self.requests)}-{n}", "type": "function", "function": c}
            for n, c in enumerate(part for part in parts if not isinstance(part, str))
        ]
        return "".join(part for part in parts if isinstance(part, str)), calls

    def _envelope(self, kind, choice):
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        head = {"id": "scripted", "object": kind, "created": 1, "model": "scripted"}
        extra = {"usage": usage} if choice["finish_reason"] else {}
        return {**head, "choices": [{"index": 0, **choice}], **extra}

    def _whole(self, parts):
        text, calls = self._message(parts)
        message = {"role": "assistant", "content": text or None, "tool_calls": calls or None}
        choice = {"message": message, "finish_reason": "tool_calls" if calls else "stop"}
        return JSONResponse(self._envelope("chat.completion", choice))

    def _stream(self, parts):
        text, calls = self._message(parts)
        deltas = [{"reasoning_content": self.reasoning}] if self.reasoning else []
        deltas += [{"content": text[at : at + 12]} for at in range(0, len(text), 12)]
        for each in calls:
            name, arguments = each["function"].values()
            deltas.append({"tool_calls": [each | {"function": {"name": name, "arguments": ""}}]})
            for at in range(0, len(arguments), 60):
                piece = {"index": each["index"], "function": {"arguments": arguments[at : at + 60]}}
                deltas.append({"tool_calls": [piece]})
        choices = [{"delta": delta, "finish_reason": None} for delta in deltas]
        reason = self.reason or ("tool_calls" if calls else "stop")
        choices.append({"delta": {}, "finish_reason": reason})

        async def events():
            for choice in choices:
                if self.breaks_off and choice["finish_reason"]:
                    return
                yield f"data: {json.dumps(self._envelope('chat.completion.chunk', choice))}\n\n"
                await asyncio.sleep(self.pause / 10)
            yield "data: [DONE]\n\n"

        return StreamingResponse(events(), media_type="text/event-stream")

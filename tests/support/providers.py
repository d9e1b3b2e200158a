"""Scripted responses in the streaming formats of OpenAI's Responses API, Anthropic and Gemini.

Each function takes a response as `scripted_model` writes one, and makes a reply for `ChatServer`.
"""

import json

from starlette.responses import Response


def _events(events):
    lines = (
        (f"event: {each['type']}\n" if "type" in each else "") + f"data: {json.dumps(each)}\n\n"
        for each in events
    )
    return Response("".join(lines), media_type="text/event-stream")


def responses_stream(parts, reason=None):
    head = {"id": "r", "object": "response", "created_at": 1, "model": "gpt", "output": []}
    events = [{"type": "response.created", "response": head | {"status": "in_progress"}}]
    for n, part in enumerate(parts):
        place = {"item_id": f"i{n}", "output_index": n, "content_index": 0, "logprobs": []}
        if isinstance(part, str):
            events.append({"type": "response.output_text.delta", "delta": part, **place})
        else:
            item = {"type": "function_call", "id": f"i{n}", "call_id": f"call{n}", **part}
            events.append({"type": "response.output_item.added", "item": item, **place})
    usage = {"input_tokens": 70, "output_tokens": 7, "total_tokens": 77}
    done = head | {"status": "incomplete" if reason else "completed", "usage": usage}
    if reason:
        done["incomplete_details"] = {"reason": reason}
    return _events([*events, {"type": f"response.{done['status']}", "response": done}])


def anthropic_stream(parts, reason=None):
    """It begins with a signed thinking block."""
    usage = {"input_tokens": 70, "output_tokens": 0}
    head = {"id": "m", "type": "message", "role": "assistant", "model": "claude", "content": []}
    thinking = [
        {"type": "thinking_delta", "thinking": "Let me see."},
        {"type": "signature_delta", "signature": "signed"},
    ]
    blocks = [({"type": "thinking", "thinking": "", "signature": ""}, thinking)]
    for part in parts:
        if isinstance(part, str):
            blocks.append(({"type": "text", "text": ""}, [{"type": "text_delta", "text": part}]))
        else:
            id_ = f"toolu_{part['arguments'].encode().hex()[-16:]}"
            start = {"type": "tool_use", "id": id_, "name": part["name"], "input": {}}
            blocks.append(
                (start, [{"type": "input_json_delta", "partial_json": part["arguments"]}])
            )
    events = [{"type": "message_start", "message": head | {"usage": usage}}]
    for index, (start, deltas) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": start})
        events += [{"type": "content_block_delta", "index": index, "delta": d} for d in deltas]
        events.append({"type": "content_block_stop", "index": index})
    stop = {"stop_reason": reason or ("end_turn" if isinstance(parts[-1], str) else "tool_use")}
    events.append({"type": "message_delta", "delta": stop, "usage": {"output_tokens": 7}})
    return _events([*events, {"type": "message_stop"}])


def gemini_stream(parts, reason="STOP"):
    written = [
        {"text": part}
        if isinstance(part, str)
        else {
            "functionCall": {"name": part["name"], "args": json.loads(part["arguments"])},
            "thoughtSignature": "c2lnbmVk",
        }
        for part in parts
    ]
    candidate = {"content": {"role": "model", "parts": written}, "finishReason": reason}
    usage = {"promptTokenCount": 70, "candidatesTokenCount": 7, "totalTokenCount": 77}
    return _events([{"candidates": [candidate], "usageMetadata": usage, "modelVersion": "gemini"}])

import json

import pytest
from starlette.responses import JSONResponse, Response

import pathfinder_nb as pf
from pathfinder_nb.consultation.agent._models import resolve_model
from tests.support.scripted_model import ChatServer, call, finish
from tests.support.servers import serving

QUESTION = "How many units is CALC 10C?"
CATALOG = call("catalog", course="CALC 10C")
ANSWER = "CALC 10C has 4 units [e1.1]."


def test_deepseek_gets_its_reasoning_back_and_no_forced_tool(demo, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-deep")
    server = ChatServer([CATALOG], finish(ANSWER), reasoning="Let me look.")
    with serving(server) as origin:
        turn = pf.Consultation(f"deepseek:deepseek-flash@{origin}", demo).ask(QUESTION)
    assert (turn.text, turn.usage.tokens, server.keys[0]) == (ANSWER, 220, "Bearer sk-deep")
    *_, said, result, _terms = server.requests[1]["messages"]
    assert said["reasoning_content"] == "Let me look."
    assert result["tool_call_id"] == said["tool_calls"][0]["id"]
    assert all(r["stream"] and r["tool_choice"] == "auto" for r in server.requests)


def responses_stream(parts):
    """One reply of OpenAI's Responses API."""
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
    done = head | {"status": "completed", "usage": usage}
    events.append({"type": "response.completed", "response": done})
    body = "".join(f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in events)
    return Response(body, media_type="text/event-stream")


def test_openai_is_spoken_to_in_its_responses_format(demo, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-open")
    server = ChatServer(responses_stream([CATALOG]), responses_stream(finish(ANSWER)))
    with serving(server) as origin:
        turn = pf.Consultation(f"openai:gpt@{origin}", demo).ask(QUESTION)
    assert (turn.text, turn.usage.tokens) == (ANSWER, 154)
    *_, result, _terms = server.requests[1]["input"]
    assert (result["type"], result["call_id"]) == ("function_call_output", "call0")


def test_a_compatible_server_never_gets_the_openai_key(demo, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-open")
    server = ChatServer([CATALOG], finish(ANSWER))
    with serving(server) as origin:
        assert pf.Consultation(f"qwen3:8b@{origin}", demo).ask(QUESTION).text == ANSWER
    assert server.requests[0]["model"] == "qwen3:8b"
    assert "sk-open" not in str(server.keys)


@pytest.mark.parametrize("status", [401, 429, 500])
def test_a_providers_failure_shows_no_key_and_the_next_question_works(demo, monkeypatch, status):
    monkeypatch.setenv("PATHFINDER_MODEL_KEY", "sk-secret")
    body = {"error": {"message": "Bad key sk-secret"}}
    failure = JSONResponse(body, status, {"x-should-retry": "false"})
    with serving(ChatServer([CATALOG], failure, finish(ANSWER))) as origin:
        consultation = pf.Consultation(f"scripted@{origin}", demo)
        failed = consultation.ask(QUESTION)
        assert failed.status == "failed"
        assert f"HTTP {status}" in failed.text
        assert "sk-secret" not in str(consultation._engine.log.events)
        assert consultation.ask("Again, please").text == ANSWER


def test_a_stream_that_breaks_off_is_no_answer(demo):
    server = ChatServer(["Hello, and the rest of it"], breaks_off=True)
    with serving(server) as origin:
        consultation = pf.Consultation(f"scripted@{origin}", demo)
        broken = consultation.ask("Hello")
        assert (broken.status, broken.answer) == ("failed", "")
        server.breaks_off = False
        assert consultation.ask("Hello").status == "answered"


@pytest.mark.parametrize(
    ("name", "system"),
    [("anthropic:x", "anthropic"), ("Gemini:x", "google"), ("ollama:qwen3:8b", "ollama")],
)
def test_one_setting_picks_the_provider(monkeypatch, name, system):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "unused")
    monkeypatch.setenv("GOOGLE_API_KEY", "unused")
    assert resolve_model(name).system.startswith(system)


@pytest.mark.parametrize(
    ("model", "cause"),
    [(None, "PATHFINDER_MODEL"), ("nonsense", "Unknown model"), ("deepseek:x", "DEEPSEEK_API_KEY")],
)
def test_a_model_that_cannot_be_used_says_why(demo, model, cause):
    with pytest.raises(pf.SettingsError, match=cause):
        pf.Consultation(model, demo).ask("Hello")

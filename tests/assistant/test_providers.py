import asyncio
import itertools
import json

import pytest
from starlette.responses import JSONResponse, StreamingResponse

import pathfinder_nb as pf
from pathfinder_nb.assistant.models import resolve_model
from tests.support.providers import anthropic_stream, gemini_stream, responses_stream
from tests.support.scripted_model import ChatServer, answering, call, finish
from tests.support.servers import serving

pytestmark = pytest.mark.slow

QUESTION = "How many units is CALC 10C?"
CATALOG = call("catalog", course="CALC 10C")
ANSWER = "CALC 10C has 4 units [e1.1]."


def test_deepseek_gets_its_reasoning_back_and_no_forced_tool(demo, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-deep")
    server = ChatServer([CATALOG], finish(ANSWER), reasoning="Let me look.")
    with serving(server) as origin:
        turn = pf.Consultation(f"deepseek:deepseek-flash@{origin}", demo).ask(QUESTION)
    assert (turn.text, turn.usage.tokens, server.keys[0]) == (ANSWER, 220, "Bearer sk-deep")
    *_, said, result = server.requests[1]["messages"]
    assert said["reasoning_content"] == "Let me look."
    assert result["tool_call_id"] == said["tool_calls"][0]["id"]
    assert all(r["stream"] and r["tool_choice"] == "auto" for r in server.requests)
    assert not any(tool["function"].get("strict") for tool in server.requests[0]["tools"])


def test_openai_is_spoken_to_in_its_responses_format(demo, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-open")
    server = ChatServer(responses_stream([CATALOG]), responses_stream(finish(ANSWER)))
    with serving(server) as origin:
        turn = pf.Consultation(f"openai:gpt@{origin}", demo).ask(QUESTION)
    assert (turn.text, turn.usage.tokens) == (ANSWER, 154)
    *_, result = server.requests[1]["input"]
    assert (result["type"], result["call_id"]) == ("function_call_output", "call0")
    assert [request["store"] for request in server.requests] == [False, False]


@pytest.fixture
def ask(demo, monkeypatch):
    for provider in ("OPENAI", "ANTHROPIC", "GOOGLE"):
        monkeypatch.setenv(f"{provider}_API_KEY", "sk-test")

    def asked(model, server):
        with serving(server) as origin:
            return pf.Consultation(f"{model}@{origin}", demo).ask(QUESTION)

    return asked


def test_anthropic_gets_a_marked_prefix_and_a_history_that_only_grows(ask, monkeypatch):
    monkeypatch.setenv("PATHFINDER_CONTEXT_TOKENS", "9000")
    long = [[call("reviews", course=f"CALC 10{part}")] for part in "AB"]
    server = ChatServer(*map(anthropic_stream, [[CATALOG], *long, answering(ANSWER)]))
    turn = ask("anthropic:claude", server)
    assert (turn.text, turn.usage.calls, turn.usage.tokens) == (ANSWER, 4, 308)
    for earlier, later in itertools.pairwise(server.requests):
        assert later["messages"][: len(earlier["messages"])] == earlier["messages"]
        assert (later["system"], later["tools"]) == (earlier["system"], earlier["tools"])
    last = server.requests[-1]
    assert last["cache_control"] and last["system"][-1]["cache_control"]
    assert "CUT to save room" in str(last["messages"])
    thinking, used = last["messages"][1]["content"]
    assert thinking["signature"] == "signed"
    assert last["messages"][2]["content"][0]["tool_use_id"] == used["id"]


def test_gemini_gets_its_signature_back_and_a_malformed_call_is_tried_again(ask):
    malformed = gemini_stream([], "MALFORMED_FUNCTION_CALL")
    server = ChatServer(malformed, gemini_stream([CATALOG]), gemini_stream(answering(ANSWER)))
    turn = ask("gemini:gemini", server)
    assert (turn.text, turn.usage.calls) == (ANSWER, 3)
    _question, _retry, called, returned, *_ = server.requests[-1]["contents"]
    assert "c2lnbmVk" in called["parts"][0].values()
    assert returned["parts"][0]["functionResponse"]["name"] == "catalog"
    turn = ask("gemini:gemini", ChatServer(malformed))
    assert (turn.status, turn.usage.calls) == ("failed", 4)


HALF = "CALC 10C has {e1.1.units}. It needs {e1.1.prereq"
HALF_A_CALL = {"name": "finish", "arguments": '{"answer": "' + HALF}


@pytest.mark.parametrize(
    ("model", "stream", "reason", "part"),
    [
        ("openai:gpt", responses_stream, "max_output_tokens", HALF_A_CALL),
        ("openai:gpt", responses_stream, "content_filter", HALF),
        ("anthropic:claude", anthropic_stream, "max_tokens", HALF_A_CALL),
        ("anthropic:claude", anthropic_stream, "refusal", HALF),
        ("gemini:gemini", gemini_stream, "MAX_TOKENS", HALF),
        ("gemini:gemini", gemini_stream, "SAFETY", HALF),
    ],
)
def test_an_answer_that_a_provider_cuts_short_says_so(ask, model, stream, reason, part):
    turn = ask(model, ChatServer(stream([CATALOG]), stream([part], reason)))
    assert (turn.answer, turn.usage.calls) == (f"{ANSWER} It needs", 2)
    assert "incomplete" in turn.notices[0]


@pytest.mark.parametrize(("reason", "cause"), [("length", "cut off"), ("content_filter", "filter")])
def test_a_reply_cut_short_before_any_answer_fails_and_says_why(ask, reason, cause):
    turn = ask("scripted", ChatServer([], reasoning="Well", reason=reason))
    assert (turn.status, turn.usage.calls) == ("failed", 1) and cause in turn.text


@pytest.mark.parametrize("sends", ["nothing", "a start", "drops"])
def test_a_turn_ends_at_its_time_limit_whatever_the_server_sends(demo, monkeypatch, sends):
    chunk = {"id": "x", "model": "m", "choices": [{"index": 0, "delta": {"content": "So "}}]}

    async def endless():
        while True:
            yield f"data: {json.dumps(chunk)}\n\n"
            await asyncio.sleep(0.02 if sends == "drops" else 60)

    stream = StreamingResponse(endless(), media_type="text/event-stream")
    server = ChatServer(stream, ["Hello."], pause=60 if sends == "nothing" else 0)
    with serving(server) as origin:
        consultation = pf.Consultation(f"scripted@{origin}", demo)
        with monkeypatch.context() as limited:
            limited.setenv("PATHFINDER_TURN_TIMEOUT", "0.6")
            turn = consultation.ask("Hello")
        assert (turn.status, turn.answer) == ("failed", "")
        assert "0.6 seconds" in turn.text and "PATHFINDER_TURN_TIMEOUT" in turn.text
        server.pause, server.responses = 0, [["Hello."]]
        assert consultation.ask("Hello").text == "Hello."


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
    [("nonsense", "Unknown model"), ("deepseek:x", "DEEPSEEK_API_KEY")],
)
def test_a_model_that_cannot_be_used_says_why(demo, model, cause):
    with pytest.raises(pf.SettingsError, match=cause):
        pf.Consultation(model, demo).ask("Hello")


def test_gemini_is_tried_again_when_it_is_overloaded(ask):
    overloaded = JSONResponse({"error": {"code": 503, "status": "UNAVAILABLE", "message": ""}}, 503)
    assert ask("gemini:gemini", ChatServer(overloaded, gemini_stream(["Hm."]))).answer == "Hm."


@pytest.mark.parametrize(
    ("code", "cause"),
    [("unsupported_country_region_territory", "does not serve your country"), ("x", "not allow")],
)
def test_a_forbidden_request_is_not_called_a_refused_key(ask, code, cause):
    refusal = JSONResponse(
        {"error": {"code": code, "type": "request_forbidden", "message": ""}}, 403
    )
    turn = ask("openai:gpt", ChatServer(refusal))
    assert cause in turn.text and "key" not in turn.text


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/api"])
@pytest.mark.parametrize(
    "name", ["ollama:small@http://127.0.0.1:9", "small@http://127.0.0.1:11434"]
)
def test_ollamas_address_needs_no_path(name, path):
    assert resolve_model(name + path).base_url == f"{name.partition('@')[2]}/v1/"

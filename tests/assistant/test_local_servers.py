"""What Ollama and other local OpenAI-compatible servers do, played on loopback."""

import itertools
import json
from unittest import mock

import pytest
from starlette.requests import Request
from starlette.responses import JSONResponse

import pathfinder_nb as pf
from pathfinder_nb.consultation.log import Screen
from tests.support.scripted_model import ChatServer, answering, call
from tests.support.servers import serving

pytestmark = pytest.mark.slow

CATALOG = call("catalog", course="CALC 10C")
AS_JSON = '{"name": "catalog", "arguments": {"course": "CALC 10C"}}'
REFERRING, ANSWER = "CALC 10C has {e1.1.units}.", "CALC 10C has 4 units [e1.1]."


def run(demo, server, model="scripted@{}"):
    """The consultation, its turn, and every draft that was on the screen."""
    drafts = []
    spy = property(lambda _: "", lambda _, text: drafts.append(text))
    with serving(server) as origin, mock.patch.object(Screen, "draft", spy):
        consultation = pf.Consultation(model.format(origin), demo)
        turn = consultation.ask("How many units is CALC 10C?")
    return consultation, turn, [each for each in drafts if each]


@pytest.mark.parametrize("ending", [answering, lambda text: [text]])
def test_an_answer_streams_without_braces(demo, ending):
    _, turn, drafts = run(demo, ChatServer([CATALOG], ending(f"{REFERRING} " * 12)))
    assert len(set(drafts)) > 4 and drafts[-1].strip() == turn.answer
    assert not any("{" in draft for draft in drafts)


@pytest.mark.parametrize(
    "text",
    [
        AS_JSON,
        f"<tool_call>\n{AS_JSON}\n</tool_call>",
        f"[TOOL_CALLS][{AS_JSON}]",
        f"```json\n{AS_JSON.replace('arguments', 'parameters')}\n```",
        json.dumps({"type": "function", "function": CATALOG}),
    ],
)
def test_a_call_sent_as_text_is_made(demo, text):
    _, turn, drafts = run(demo, ChatServer([text], [REFERRING]))
    assert (turn.text, turn.usage.calls) == (ANSWER, 2)
    assert not any("name" in draft for draft in drafts)


@pytest.mark.parametrize(
    "text",
    [
        f"I will look. <tool_call>{AS_JSON[:40]}",
        "<function=catalog><parameter=course>CALC 10C</parameter></function>",
        'catalog(course="CALC 10C")',
        "{'name': 'catalog', 'args': {'course': 'CALC 10C'}}",
    ],
)
def test_a_call_that_cannot_be_read_goes_back_and_is_never_the_answer(demo, text):
    server = ChatServer([text], [CATALOG], [REFERRING])
    assert run(demo, server)[1].text == ANSWER
    assert "could not be read" in server.requests[1]["messages"][-1]["content"]
    stubborn = run(demo, ChatServer([text]))[1]
    assert (stubborn.status, stubborn.answer) == ("failed", "")


def test_words_that_only_resemble_a_call_are_an_answer(demo):
    text = "Ask your professor (or read the reviews (older ones too)) about the search {a, b}."
    assert run(demo, ChatServer([text]))[1].answer == text


class Careless(ChatServer):
    """Every call has index 0 and the same id."""

    def _message(self, parts):
        text, calls = super()._message(parts)
        return text, [each | {"index": 0, "id": "call_0"} for each in calls]


def test_calls_with_one_index_and_one_id_are_told_apart(demo):
    first = [CATALOG, call("search", q="calculus"), call("catalog", course="CALC 5")]
    server = Careless(first, [call("catalog", course="CALC 20")], [REFERRING])
    consultation, turn, _ = run(demo, server)
    assert (turn.text, len(consultation.evidence)) == (ANSWER, 4)
    messages = server.requests[-1]["messages"]
    ids = [each["id"] for message in messages for each in message.get("tool_calls") or ()]
    assert len(set(ids)) == 4
    assert [message["tool_call_id"] for message in messages if message["role"] == "tool"] == ids


def test_calls_at_one_index_may_name_their_tool_only_once(demo):
    joined = CATALOG | {"arguments": CATALOG["arguments"] + '{"course": "CALC 5"}'}
    assert len(run(demo, ChatServer([joined], [REFERRING]))[0].evidence) == 2


def test_half_an_emoji_costs_no_answer(demo):
    turn = run(demo, ChatServer([CATALOG], answering(f"{REFERRING} \ud83d")))[1]
    assert turn.answer == f"{ANSWER} ?"


def test_a_list_sent_as_json_text_is_read(demo):
    both = call("catalog", course='["CALC 10C", "CALC 5"]')
    ending = answering(REFERRING, follow_ups='["Who teaches it?"]')
    consultation, _, _ = run(demo, ChatServer([both], ending))
    assert consultation.evidence["e1"].course.tolist() == ["CALC10C", "CALC5"]
    assert consultation.board.follow_ups[0].question == "Who teaches it?"


def test_reasoning_with_no_opening_tag_is_not_shown(demo):
    first, last = ["Hm.</think>", CATALOG], [f"Perhaps 9 units, I wonder.</think>\n\n{REFERRING}"]
    _, turn, drafts = run(demo, ChatServer(first, last))
    assert (turn.text, turn.usage.calls) == (ANSWER, 2)
    assert not any("wonder" in draft for draft in drafts)


class Ollama(ChatServer):
    def __init__(self, *responses, default, parameters=""):
        super().__init__(*responses)
        self.default, self.parameters, self.loaded = default, parameters, []

    async def __call__(self, scope, receive, send):
        path = Request(scope).url.path
        if path == "/api/generate":
            self.loaded = [{"name": "small:latest", "context_length": self.default}]
        replies = {
            "/api/ps": {"models": self.loaded},
            "/api/show": {"parameters": self.parameters},
            "/api/generate": {"done": True},
        }
        reply = JSONResponse(replies[path]) if path in replies else super().__call__
        await reply(scope, receive, send)


def test_ollamas_default_context_is_refused_with_the_way_to_raise_it(demo):
    server = Ollama(["Hello."], default=4096)
    _, turn, _ = run(demo, server, "ollama:small@{}/v1")
    assert (turn.status, server.requests) == ("failed", [])
    assert "4,096" in turn.text and "OLLAMA_CONTEXT_LENGTH" in turn.text


@pytest.mark.parametrize(
    "size", [{"default": 8192}, {"default": 4096, "parameters": "num_ctx 8192"}]
)
def test_the_prompt_is_fitted_to_ollamas_real_context(demo, size):
    long = [[call("reviews", course=f"CALC 10{part}")] for part in "ABC"]
    server = Ollama([CATALOG], *long, [REFERRING], **size)
    assert run(demo, server, "ollama:small@{}/v1")[1].text == ANSWER
    sent = itertools.chain(server.requests[-1]["messages"], server.requests[-1]["tools"])
    assert len(json.dumps(list(sent))) < 8192 * 3

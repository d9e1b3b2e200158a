import asyncio
import os
import signal

import httpx
import pytest
from pydantic_ai.models.function import FunctionModel
from starlette.responses import JSONResponse

import pathfinder_nb as pf
from pathfinder_nb.consultation._agent import MOST_MODEL_CALLS
from pathfinder_nb.demo._apps import coursescope_app
from tests.support.campuses import client_for, review, scope_of
from tests.support.scripted_model import ChatServer, ScriptedModel, call
from tests.support.servers import serving

CATALOG = call("catalog", course="CALC 10C")
ANSWER = "CALC 10C has 4 units [e1.1]."


def consult(scope, *responses, question="How many units is CALC 10C?"):
    model = ScriptedModel(*responses)
    consultation = pf.Consultation(model, scope)
    return consultation, model, consultation.ask(question)


def test_one_fact_takes_two_calls_and_fills_the_board(demo):
    final = call(
        "update_board",
        final=True,
        conclusions=[{"text": ANSWER, "confidence": "supported"}],
        follow_ups=[{"question": "Who teaches it?"}],
        doubts=[{"claim": "It may change", "next_action": "Ask the registrar"}],
    )
    consultation, model, turn = consult(demo, [CATALOG], [ANSWER, final])
    board = consultation.board
    assert (turn.status, turn.text, len(model.requests)) == ("answered", ANSWER, 2)
    assert [(step.status, step.evidence_ids) for step in board.plan] == [("completed", ("e1",))]
    assert board.conclusions[0].evidence_ids == ("e1",)
    assert len(board.follow_ups) == len(board.doubts) == 1


def test_evidence_is_a_copy_of_what_a_person_would_get_numbered_from_one(demo):
    consultation, _, _ = consult(demo, [CATALOG], [ANSWER])
    frame = consultation.evidence["e1"]
    assert frame.reset_index(drop=True).equals(demo.catalog("CALC 10C"))
    frame.loc[1, "units"] = "9 units"
    assert consultation.evidence["e1"].loc[1, "units"] == "4 units"


def test_look_ups_run_together_but_are_numbered_in_call_order():
    app, second_served = coursescope_app(), asyncio.Event()

    async def slow_first(scope, receive, send):
        if scope["path"].endswith("CALC5"):
            await second_served.wait()
        await app(scope, receive, send)
        second_served.set()

    scope = client_for(httpx.ASGITransport(slow_first))
    consultation, _, _ = consult(scope, [call("catalog", course="CALC 5"), CATALOG], ["Done."])
    assert [frame.course[1] for frame in consultation.evidence.values()] == ["CALC5", "CALC10C"]


def test_the_tools_reach_all_eleven_endpoints():
    scope = client_for(httpx.ASGITransport(coursescope_app()))
    course, professor = {"course": "CALC 10C"}, {"professor": "Fernwhisk"}
    calls = [
        *(call(name, **course) for name in ("catalog", "course_summary", "course_professors")),
        *(call(name, **professor) for name in ("professor", "professor_courses", "reviews")),
        call("course_stats", **course, **professor),
        call("search_reviews", terms=["curve"]),
        call("major_requirements", major="Economics"),
    ]
    consult(scope, calls, ["Done."])
    assert len({request.url.path for request in scope.sent}) == 11


@pytest.mark.parametrize(
    "mistake",
    [
        call("catalog", course="../admin"),
        call("catalog", course="CALC 5", base_url="http://127.0.0.1:1"),
        call("catalog", course=[f"CALC {n}" for n in range(40)]),
        call("professor", professor="Mossgable"),
        call("read_evidence", evidence_id="e9"),
    ],
)
def test_a_refused_call_is_not_evidence(demo, mistake):
    consultation, model, _ = consult(demo, [mistake], ["Sorry."])
    assert model.results()[0].startswith("Refused")
    assert (len(consultation.evidence), consultation.board.plan) == (0, ())


def test_a_failed_look_up_blocks_its_step_and_raises_a_doubt():
    scope = scope_of(server={"unavailable": ["catalog"]})
    consultation, model, _ = consult(scope, [CATALOG], ["I could not check."])
    assert "unverified" in model.results()[0]
    assert consultation.board.plan[0].status == "blocked"
    assert "HTTP 503" in consultation.board.doubts[0].reason


def test_a_thin_sample_becomes_a_doubt_without_the_models_help():
    lookup = call("course_professors", course="XYZ 10A")
    consultation, _, _ = consult(scope_of(review()), [lookup], ["Done."])
    assert "Person Number1" in consultation.board.doubts[0].reason


def test_a_cut_comment_is_marked_and_can_be_read_whole():
    scope = scope_of(review(day="2026-05-01"), review(comment="word " * 400 + "END"))
    again = call("read_evidence", evidence_id="e1", start=2)
    _, model, _ = consult(scope, [call("reviews", professor=1)], [again], ["Done."])
    assert "[CUT" in model.results(1)[0]
    assert "END" in model.results(2)[0]


def test_a_model_that_loops_is_stopped_and_asks_the_service_once():
    scope = client_for(httpx.ASGITransport(coursescope_app()))
    consultation, model, turn = consult(scope, *[[CATALOG]] * 50)
    assert turn.status == "failed"
    assert (len(model.requests), len(consultation.evidence)) == (MOST_MODEL_CALLS, 1)


def test_small_talk_wipes_nothing_and_new_research_replaces_only_the_plan(demo):
    note = call("update_board", conclusions=[{"text": ANSWER}], final=True)
    consultation, model, _ = consult(demo, [CATALOG], [ANSWER, note])
    before = consultation.board
    model.responses = [["You are welcome."], [call("catalog", course="CALC 5")], ["Done."]]
    consultation.ask("Thanks")
    assert consultation.board == before
    assert ANSWER in str(model.requests[-1])
    consultation.ask("And CALC 5?")
    assert [step.evidence_ids for step in consultation.board.plan] == [("e2",)]
    assert consultation.board.conclusions == before.conclusions


@pytest.mark.parametrize("status", [401, 429, 500])
def test_a_providers_failure_shows_no_key_and_the_next_question_works(demo, monkeypatch, status):
    body = {"error": {"message": "Bad key sk-secret"}}
    failure = JSONResponse(body, status, {"x-should-retry": "false"})
    with serving(ChatServer([CATALOG], failure, [ANSWER])) as origin:
        monkeypatch.setenv("OPENAI_BASE_URL", origin)
        monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
        consultation = pf.Consultation("openai-chat:scripted", demo)
        failed = consultation.ask("How many units is CALC 10C?")
        assert failed.status == "failed"
        assert f"HTTP {status}" in failed.text
        assert "sk-secret" not in str(consultation._log.events)
        assert consultation.ask("Again, please").text == ANSWER


def test_an_interrupt_ends_the_turn_as_cancelled(demo):
    async def silent(messages, info):
        os.kill(os.getpid(), signal.SIGINT)
        await asyncio.Event().wait()

    consultation = pf.Consultation(FunctionModel(silent), demo)
    with pytest.raises(KeyboardInterrupt):
        consultation.ask("Hello?")
    assert consultation._log.state.turns[-1].status == "cancelled"


@pytest.mark.parametrize(
    ("model", "cause"),
    [(None, "PATHFINDER_MODEL"), ("nonsense", "Unknown model"), ("deepseek:x", "DEEPSEEK_API_KEY")],
)
def test_a_model_that_cannot_be_used_says_why(demo, model, cause):
    with pytest.raises(pf.SettingsError, match=cause):
        pf.Consultation(model, demo).ask("Hello")

"""Turns that are stopped, or run out of time, while something will not let go."""

import asyncio
import contextlib
import threading

import pytest
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel

import pathfinder_nb as pf
from pathfinder_nb.core import loop
from pathfinder_nb.evidence.verifying import Checker
from tests.support.scripted_model import ScriptedModel, call

CATALOG = call("catalog", course="CALC 10C")


def test_a_slow_check_holds_no_other_query_and_ends_with_stop(demo, monkeypatch):
    started, ended = threading.Event(), threading.Event()

    def endless(*arguments, **options):
        started.set()
        try:
            while not ended.wait(0.005):
                loop.checkpoint()
        finally:
            ended.set()

    monkeypatch.setattr(Checker, "answer", endless)
    consultation = pf.Consultation(ScriptedModel(["Hello."]), demo)
    asking = threading.Thread(target=consultation.ask, args=["Hello"], daemon=True)
    asking.start()
    assert started.wait(20)
    assert len(demo.catalog("CALC 5")) == 1 and not ended.is_set()
    consultation.stop()
    asking.join(20)
    assert ended.wait(20) and consultation.turns[-1].status == "cancelled"


def test_an_abandoned_turn_logs_nothing_into_the_next(demo, monkeypatch):
    monkeypatch.setattr(loop, "_CLEAN_UP_SECONDS", 0.05)
    next_began, abandoned = asyncio.Event(), []

    async def respond(messages, info):
        if abandoned:
            next_began.set()
            await asyncio.wait(abandoned)
            return ModelResponse([TextPart("Second.")])
        abandoned.append(asyncio.current_task())
        consultation.stop()
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        await next_began.wait()
        return ModelResponse([TextPart("First.")])

    consultation = pf.Consultation(FunctionModel(respond), demo)
    consultation.ask("Hello")
    consultation.ask("Hello again")
    assert [(turn.status, turn.answer, turn.usage.calls) for turn in consultation.turns] == [
        ("cancelled", "", 0),
        ("answered", "Second.", 1),
    ]
    assert consultation.history.event.tolist().count("ended") == 2


@pytest.fixture
def short_limit(monkeypatch):
    monkeypatch.setenv("PATHFINDER_TURN_TIMEOUT", "1.5")


@pytest.mark.slow
def test_at_the_time_limit_an_answer_under_repair_is_shown_without_its_faults(demo, short_limit):
    class SlowToRepair(ScriptedModel):
        async def _respond(self, messages, info):
            await asyncio.sleep(0 if self.responses else 60)
            return await super()._respond(messages, info)

    model = SlowToRepair([CATALOG], ["CALC 10C has 5 units [e1.1]."])
    turn = pf.Consultation(model, demo).ask("How many units is CALC 10C?")
    assert turn.status == "answered" and turn.removed and "time limit" in turn.text


@pytest.mark.slow
def test_the_time_limit_holds_for_a_model_that_blocks_a_thread(demo, short_limit):
    released, returned = threading.Event(), threading.Event()

    def blocking(messages, info):
        released.wait(8)
        returned.set()
        return ModelResponse([TextPart("Late.")])

    turn = pf.Consultation(FunctionModel(blocking), demo).ask("Hello")
    assert not returned.is_set()
    released.set()
    assert turn.status == "failed" and "time limit" in turn.text

"""Calls, prompt sizes and time per step: `python -m tests.bench.consultation`."""

import json
import statistics
import time

import httpx

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from tests.support.campuses import caveats_allowed, client_for
from tests.support.degree_students import CS, RECORD
from tests.support.internals import views_of
from tests.support.real_campus import real_campus
from tests.support.scripted_model import (
    ScriptedModel,
    answering,
    call,
    consult,
    finish,
    largest_prompt,
    with_files,
)

LOOKUPS = [call("catalog", course=f"CALC 10{part}") for part in "CBA"]


def calls():
    units = [call("course", course=f"CALC 10{part}", focus="units") for part in "CBA"]
    counts = []
    for steps in [units[:1]], [[each] for each in units], [units]:
        ending = finish("CALC 10C has {e1.1.units}.")
        consultation, _, turn = consult(pf.CourseScope(demo=True), *steps, ending)
        assert not turn.notices and not consultation.board.stale
        counts.append(turn.usage.calls)
    print(f"calls for one fact, three dependent and three independent look-ups: {counts}")
    consultation = with_files(ScriptedModel([call("plan")], answering("Start soon.")), RECORD)
    consultation.programs = CS
    turn = consultation.ask("Plan my degree")
    assert turn.verdict
    print(f"calls for a plan to the degree: {turn.usage.calls}")
    print(f"instructions and tools: {largest_prompt():,} characters")


def digest():
    campus = real_campus()
    scope = client_for(httpx.ASGITransport(coursescope_app(campus)))
    with caveats_allowed():
        frame = scope.course_professors("WRIT2")
    (reply,) = (each for each in pf.info(frame).raw if "items" in each and len(each["items"]) > 29)
    thirty = reply | {"items": reply["items"][:30]}

    async def first_thirty(request):
        if request.url.path.endswith("/professors"):
            return httpx.Response(200, json=thirty)
        return await httpx.ASGITransport(coursescope_app(campus)).handle_async_request(request)

    lookup = call("course_professors", course="WRIT2")
    _, model, _ = consult(client_for(first_thirty), [lookup], ["Done."])
    sent, raw = model.results(1)[0], json.dumps(thirty, separators=(",", ":"))
    assert sent.count("\n[e1.") == 30
    print(f"30 professors: {len(sent):,} of {len(raw):,} characters ({len(sent) / len(raw):.1%})")


def turn_seconds(consultation):
    """Two steps with a model that takes no time, a cached reply, and a view kept up to date."""
    cited = f"CALC 10C has 4 units [e{len(consultation.evidence) + 1}.1]."
    consultation._engine.model = ScriptedModel(LOOKUPS[:1], finish(cited))
    start = time.process_time()
    assert not consultation.ask("How many units is CALC 10C?").notices
    return time.process_time() - start


def step_time():
    scope = pf.CourseScope(demo=True)
    long = pf.Consultation(coursescope=scope)
    views_of(long).live_only()
    while len(long.evidence) < 200 or len(long._engine.log.events) < 1_000:
        turn_seconds(long)
    pairs = []
    for _ in range(21):
        fresh = pf.Consultation(coursescope=scope)
        views_of(fresh).live_only()
        pairs.append((turn_seconds(fresh), turn_seconds(long)))
    new, old = (statistics.median(each) * 500 for each in zip(*pairs, strict=True))
    size = f"{len(long._engine.log.events):,} events, {len(long.evidence)} frames"
    print(f"a step: fresh {new:.1f} ms; at {size} {old:.1f} ms; ratio {old / new:.2f}")


if __name__ == "__main__":
    calls()
    digest()
    step_time()

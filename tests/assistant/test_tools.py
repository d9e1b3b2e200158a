"""What a model is offered and told."""

import json

import pytest

import pathfinder_nb as pf
from tests.support.scripted_model import ScriptedModel, call, consult, largest_prompt


def test_the_instructions_and_every_tool_fit_their_budget():
    assert largest_prompt() <= 14_000


def test_the_schemas_hold_nothing_that_some_provider_refuses(demo):
    _, model, _ = consult(demo, ["Hello."])
    sent = json.dumps([tool.parameters_json_schema for tool in model.info.function_tools])
    assert not any(word in sent for word in ("$ref", "anyOf", "null", '"default"'))


def test_a_model_at_the_wrong_tool_is_pointed_on_and_then_told_not_to_guess(demo):
    _, model, _ = consult(demo, [call("search", course="CALC 10C")])
    assert "take those arguments: catalog" in model.results(1)[0]
    assert "Guess no fact" in model.remarks()[-1]


@pytest.fixture
def with_record(demo):
    def asked(*calls):
        model = ScriptedModel(list(calls), ["Done."])
        sources = {"grades": pf.Grades(demo=True), "catalog": pf.Catalog(demo=True)}
        consultation = pf.Consultation(model, demo, record=pf.Record({"CALC 10A": "B+"}), **sources)
        consultation.ask("What now?")
        return model

    return asked


def test_the_model_is_told_the_students_record(with_record):
    told = with_record("Hello.").remarks()[0]
    assert "CALC10A" in told and "B+" in told


@pytest.mark.parametrize(
    ("used", "found"),
    [
        (call("brief", plan=["CALC 10C"]), "CALC10B"),
        (call("brief", major="Mathematics"), "clause"),
        (call("grades_distribution", course="CALC 10A"), "gpa"),
        (call("find_courses", text="calculus"), "CALC10A"),
        (call("find_courses", subject=["CALC"], open_to_me=True, sort="gpa"), "CALC10B"),
        (call("find_courses", counts_for="mine"), "What is your major?"),
        (call("find_courses", season="monsoon"), "expected fall"),
    ],
)
def test_plans_checklists_and_files_are_within_its_reach(with_record, used, found):
    model = with_record(used)
    offered = {tool.name: tool.parameters_json_schema for tool in model.info.function_tools}
    assert json.loads(used["arguments"]).keys() <= offered[used["name"]]["properties"].keys()
    assert found in model.results(1)[0]


@pytest.mark.parametrize(
    ("used", "found"),
    [
        (call("brief", program="CS"), "CALC10B"),
        (call("brief", focus="graduation", my_major="econ"), "could graduate in"),
        (call("brief", focus="switching", program="econ", my_major="CS"), "Computer Science"),
        (call("brief", focus="near_minors"), "minor"),
        (call("brief", focus="progress"), "What is your major?"),
        (call("brief", focus="progress", program="Mathematics"), "Applied Track"),
        (call("catalog_programs"), "Statistics, Minor"),
        (call("catalog_program", name="Economics"), "COIN 100"),
    ],
)
def test_a_degree_is_within_its_reach_and_an_open_choice_is_named(with_record, used, found):
    assert found in with_record(used).results(1)[0]

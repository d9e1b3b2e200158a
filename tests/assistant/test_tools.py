"""What a model is offered and told."""

import json
import re
from datetime import UTC, datetime

import pytest

from pathfinder_nb.core.terms import current_term
from tests.support.campuses import review, scope_of
from tests.support.scripted_model import ScriptedModel, call, consult, largest_prompt, with_files


def test_the_instructions_and_every_tool_fit_their_budget():
    assert largest_prompt() <= 9_000


def test_the_schemas_hold_nothing_that_some_provider_refuses(demo):
    _, model, _ = consult(demo, ["Hello."])
    sent = json.dumps([tool.parameters_json_schema for tool in model.info.function_tools])
    assert not any(word in sent for word in ("$ref", "anyOf", "null", '"default"'))


def test_it_is_told_the_date_and_the_next_term(demo):
    told = consult(demo, ["Hello."])[1].info.instructions
    assert str(datetime.now(UTC).date()) in told and f"is {current_term().next()}" in told


def test_a_model_at_the_wrong_tool_is_pointed_on_and_then_told_not_to_guess(demo):
    _, model, _ = consult(demo, [call("plan", course="CALC 10C")])
    assert "take those arguments: course" in model.results(1)[0]
    assert "Guess no fact" in model.remarks()[-1]


def used(*calls, question="Tell me about CALC 10A, Fernwhisk and a curve"):
    model = ScriptedModel(list(calls), ["Done."])
    consultation = with_files(model, record={"CALC 10A": "B+", "CODE 10": "A"})
    consultation.ask(question)
    return consultation, model


def test_the_model_is_told_the_students_record():
    told = used("Hello.")[1].remarks()[0]
    assert "CALC10A" in told and "B+" in told


@pytest.mark.parametrize(
    ("tool", "found"),
    [
        (call("course", course="CALC 10C", focus="units"), '"units":"4 units"'),
        (call("course", course="CALC 10A", focus="grades"), "average GPA"),
        (call("can_take", course="CALC 10B"), "Yes: you meet"),
        (call("can_take", course="CALC 10B", supposed="CALC 10A: F"), "supposing CALC10A: F"),
        (call("professors", course="CALC 10A"), "is rated best"),
        (call("professors", professor="Fernwhisk", focus="teaching"), "CALC10C"),
        (call("read_reviews", course="CALC 10A", terms=["curve"]), "curve"),
        (call("read_reviews", course="CALC 10A", terms=["curve"], statistic="keywords"), "share"),
        (call("plan", targets="CALC 10C", start="Fall 2040"), "Fall 2040"),
        (call("plan", program="econ", max_units=12), "at most 12 units a term"),
        (call("review_plan", plan=["Fall 2040: CALC 10C"]), "will not work"),
        (call("progress", program="CS"), "CALC10B"),
        (call("progress", program="Mathematics"), "Applied Track"),
        (call("progress", focus="general_education"), "general education"),
        (call("progress", focus="gpa"), "Your GPA is 3."),
        (call("progress", focus="requirements", program="Economics"), "COIN"),
        (call("progress", focus="change_rule", program="Mathematics"), "clause"),
        (call("progress", focus="switching", program="econ"), "would graduate in"),
        (call("progress", focus="near_minors"), "minor"),
        (call("plan", start="some day"), "Refused"),
        (call("progress", focus="switching"), "Refused: focus=switching needs a program"),
        (call("can_take", course="ZZZ 999"), "ZZZ999"),
        (call("find_courses", text="calculus"), "CALC10A"),
        (call("find_courses", subject=["CALC"], open_to_me=True, sort="gpa"), "CALC10B"),
        (call("find_courses", counts_for="mine"), "What is your major?"),
        (call("find_courses", season="monsoon"), "expected fall"),
    ],
)
def test_each_job_takes_one_offered_call(tool, found):
    model = used(tool)[1]
    offered = {each.name: each.parameters_json_schema for each in model.info.function_tools}
    assert len(offered) == 13
    assert json.loads(tool["arguments"]).keys() <= offered[tool["name"]]["properties"].keys()
    assert found in model.results(1)[0]
    assert not re.search("%pathfinder|PATHFINDER_|--all|\\w\\(\\)", model.results(1)[0])


@pytest.mark.parametrize("tool", ["progress", "brief"])
def test_what_next_keeps_to_its_subject(tool):
    told = used(call(tool, focus="next", subject="CODE"))[1].results(1)[0]
    assert "CODE15" in told and "CALC10B" not in told


def test_reviews_are_read_once_for_several_statistics():
    asked = (call("read_reviews", course="CALC 10A", statistic=e) for e in ("trend", "grades"))
    consultation, model = used(*asked)
    assert len(consultation.evidence) == 4 and "Refused" not in str(model.results(1))


def test_a_word_is_searched_for_as_it_is_counted_with_its_plural():
    found = used(call("read_reviews", course="CALC 10C", terms=["lecture"]))[0].evidence["e2"]
    assert set(found["matched_terms"]) == {"lectures"}


def test_a_look_up_uses_the_stored_record():
    consultation, _ = used(call("prerequisites", course="CALC 10B"))
    assert consultation.evidence["e2"].status[1] == "met"


def test_grades_from_a_model_are_a_supposition_and_never_the_students():
    consultation, _ = used(call("brief", plan=["CALC 10C"], completed="CALC 10B: A"))
    (conclusion,) = consultation.board.conclusions
    assert (
        "supposing CALC10B: A" in conclusion.text and "CALC10B" not in consultation.record.completed
    )


def test_each_cell_is_shown_as_what_its_reference_becomes(demo):
    lookup = call("course_professors", course="CALC 10A")
    lines = consult(demo, [lookup], ["Done."])[1].results(1)[0].splitlines()
    columns, first = (
        json.loads(f"[{line.partition(' ')[2]}]")
        for line in lines
        if re.match(r"Col|\[e1.1]", line)
    )
    answer = "\n\n".join(f"{{e1.1.{name}}}" for name in columns)
    assert consult(demo, [lookup], [answer])[2].answer == "\n\n".join(f"{e} [e1.1]" for e in first)


def test_the_latest_rows_come_first_and_a_caveat_comes_once():
    old = (review(professor=1, day="2015-01-01") for _ in range(60))
    scope = scope_of(*old, review(professor=2, day="2026-05-01"))
    lookups = [call("read_reviews", course="XYZ 10A"), call("course_professors", course="XYZ 10A")]
    again = call("read_evidence", evidence_id="e1", start=2)
    consultation, model, _ = consult(scope, lookups, [again], ["Done."])
    assert [each.professor_id[1] for each in consultation.evidence.values()] == [2, 2]
    assert "newest first." in model.results(1)[0] and "limit=None" not in str(model.requests)
    assert "Caveat" not in model.results(2)[0]

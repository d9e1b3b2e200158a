import pandas as pd
import pytest

import pathfinder_nb as pf
from tests.support.campuses import caveats_allowed
from tests.support.scripted_model import ScriptedModel, call, consult, finish

TWO_COURSES = call("catalog", course=["CALC 10A", "MOLE 2A"])


def test_right_arithmetic_passes_as_derived_evidence(demo):
    total = call("calculate", operation="sum", inputs=["e1.1.units", "e1.2.units"])
    answer = "Together they are 9 units [e2]."
    consultation, _, turn = consult(demo, [TWO_COURSES], [total], finish(answer))
    assert turn.text == answer
    derived = consultation.evidence["e2"].loc[1]
    assert (derived.prov_source, derived.prov_demo) == ("derived", True)


def test_a_gpa_weighs_the_students_grades_by_units(demo):
    gpa = call("calculate", operation="gpa", inputs=["e2.units"], grades=["A-", "B"])
    question = "I got an A- in CALC 10A and a B in MOLE 2A. What GPA is that?"
    answer = "That is a GPA of 3.31 [e3]."
    _, _, turn = consult(demo, [TWO_COURSES], [gpa], finish(answer), question=question)
    assert turn.answer.endswith(answer)


@pytest.mark.parametrize(
    "arguments",
    [
        {"operation": "sum", "inputs": [17, 4]},
        {"operation": "sum", "inputs": ["e1.1.title", "e1.2.units"]},
        {"operation": "sum", "inputs": ["e1.9.units", "e1.2.units"]},
        {"operation": "gpa", "inputs": ["e1.1.units"], "grades": ["A"]},
    ],
)
def test_the_calculator_launders_no_invented_figure(demo, arguments):
    consultation, model, _ = consult(demo, [TWO_COURSES], [call("calculate", **arguments)], ["No."])
    assert model.results(2)[0].startswith("Refused")
    assert list(consultation.evidence) == ["e1"]


def test_an_attached_frame_is_a_copy_and_is_never_official(demo):
    frame = demo.catalog("CALC 10C").assign(units="9 units", units_min=9.0, units_max=9.0)
    model = ScriptedModel(finish("CALC 10C has 9 units [e1.1]."))
    consultation = pf.Consultation(model, demo)
    consultation.attach(frame)
    frame["units"] = "later"
    turn = consultation.ask("How many units?")
    kept = consultation.evidence["e1"].loc[1]
    assert (kept.units, kept.prov_source, kept.prov_demo) == ("9 units", "notebook", True)
    assert "not official" in turn.text
    assert "9 units" in model.remarks()[0]


def test_a_grouped_frame_keeps_whom_its_rows_are_about(demo):
    consultation = pf.Consultation(coursescope=demo)
    consultation.attach(pd.DataFrame({"who": ["a", "a"], "x": [1, 2]}).groupby("who").agg(["mean"]))
    assert consultation.evidence["e1"].loc[1, ["who", "x_mean"]].tolist() == ["a", 1.5]


def test_demo_and_live_rows_never_meet(demo):
    consultation, _, _ = consult(demo, [TWO_COURSES], finish("Two [e1]."))
    with pytest.raises(pf.InvalidArgumentError, match="never share"):
        consultation.attach(demo.catalog("CALC 5").assign(prov_demo=False))


def test_attached_forum_text_does_not_reach_the_model(demo):
    with caveats_allowed():
        topics = pf.CC98(demo=True).search("转专业")
    model = ScriptedModel([call("read_evidence", evidence_id="e1")], ["No."])
    consultation = pf.Consultation(model, demo)
    with pytest.warns(pf.PathfinderWarning, match="forum"):
        consultation.attach(topics)
    consultation.ask("Sum it up")
    assert topics.title[0] not in str(model.requests)

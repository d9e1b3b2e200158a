import pytest

import pathfinder_nb as pf
from tests.support.internals import views_of
from tests.support.scripted_model import call, consult, finish

PROFESSORS = [call("course_professors", course="CALC 10A")]
TOLD = {"section": "conclusions", "title": "Ratings", "rationale": "To compare"}
PIE = '{"series": [{"type": "pie", "data": [1]}]}'


def drawn(demo, **fields):
    consultation, model, _ = consult(demo, PROFESSORS, [call("draw", **TOLD, **fields)], ["Done."])
    return consultation, model.results(2)[0]


def test_the_kernel_fills_in_the_values_of_a_chart_of_evidence(demo):
    columns = ["professor", "course_n"]
    consultation, _ = drawn(demo, origin="evidence", evidence_ids=["e1"], columns=columns)
    part = views_of(consultation).live_only()._parts.parts["visual:conclusions:1"]
    assert part["checked"]
    series = part["drawing"]["option"]["series"][0]
    assert series["data"] == consultation.evidence["e1"].course_n.tolist()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"origin": "evidence", "evidence_ids": ["e1"], "option": PIE}, "Type no option"),
        ({"origin": "evidence", "evidence_ids": ["e9"]}, "no evidence e9"),
        ({"origin": "scenario", "option": PIE}, "assumptions"),
        ({"origin": "artifacts", "kind": "canvas", "script": "Math.random()"}, "the same"),
    ],
)
def test_a_visual_that_breaks_a_rule_is_refused(demo, fields, cause):
    consultation, result = drawn(demo, **fields)
    assert cause in result
    assert consultation.board.visuals == ()


def test_a_person_edits_from_python_under_the_models_checks(demo, tmp_path):
    consultation, *_ = consult(demo, PROFESSORS, finish("See the rows [e1]."))
    text = "Fernwhisk is rated {} in CALC 10A [e1]."
    with pytest.raises(pf.InvalidArgumentError):
        consultation.add("conclusion", text="Everyone passes", confidence="supported")
    mine = consultation.add("conclusion", text=text.format(3.1))
    assert consultation.board.conclusions[-1].unverified
    consultation.edit(mine, text=text.format(4.75), confidence="supported")
    consultation.resolve(consultation.add("doubt", claim="Old?", next_action="Look"), "e1")
    consultation.save(tmp_path / "c.json")
    board = pf.Consultation.load(tmp_path / "c.json").board
    assert (board.conclusions[-1].author, board.conclusions[-1].confidence) == (
        "person",
        "supported",
    )
    assert board.doubts[-1].status == "resolved"

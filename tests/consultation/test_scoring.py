import re

import pytest

from pathfinder_nb.consultation.evaluation import questions, score, summary
from pathfinder_nb.magics.command_line import main
from tests.support.campuses import caveats_allowed
from tests.support.scripted_model import ChatServer, ScriptedModel, call, finish
from tests.support.servers import serving

CATALOG = call("catalog", course="CALC 10C")


def test_a_right_model_and_a_wrong_one_are_told_apart():
    right, wrong = (
        summary([score(ScriptedModel([CATALOG], finish(f"{n} units [e1.1].")), questions()[0])])
        for n in (4, 5)
    )
    assert (right["Right facts"], right["Answers with nothing taken out"]) == ("1 of 1", "1 of 1")
    assert (wrong["Right facts"], wrong["Answers with nothing taken out"]) == ("0 of 1", "0 of 1")


@pytest.mark.parametrize(
    ("asked", "truth"),
    [
        ("prerequisites of CODE 30", lambda cs: cs.catalog("CODE 30").prerequisites[0]),
        ("before CALC 10C", lambda cs: cs.catalog("CALC 10C").prerequisites[0]),
        ("together", lambda cs: cs.catalog(["CALC 10A", "CALC 20", "MOLE 2A"]).units_min.sum()),
        ("Compare", lambda cs: cs.course_professors("CALC 10A").course_rating.tolist()),
        ("at least five", lambda cs: cs.course_professors("CALC 10A").iloc[0].tolist()),
        ("into Mathematics", lambda cs: cs.major_requirements("Mathematics").to_numpy()),
    ],
)
def test_the_labels_agree_with_the_campus(demo, asked, truth):
    (question,) = (each for each in questions() if asked in each.text)
    with caveats_allowed():
        assert all(re.search(pattern, str(truth(demo))) for pattern in question.expects)


def test_the_command_scores_any_model(capsys):
    with serving(ChatServer(["No idea."])) as origin:
        main(["evaluate", f"scripted@{origin}", "--every", "10"])
    assert "Right facts: 0 of 2" in capsys.readouterr().out

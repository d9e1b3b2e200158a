"""There is one record. Questions add to it, suppositions do not, and a change outdates answers."""

from pathlib import Path

import pytest

import pathfinder_nb as pf
from pathfinder_nb.evidence.meanings import schema_of

TELLS = "I got a D in CALC 10A, can I take CALC 10B?"
ASKS = "Can I take CALC 10B?"


@pytest.fixture
def consultation(demo):
    return pf.Consultation(coursescope=demo)


def test_a_grade_that_is_told_joins_the_record_in_sight(consultation):
    turn = consultation.ask(TELLS)
    assert consultation.record.completed == {"CALC10A": "D"} and consultation.record.gpa() == 1
    assert "Added to My courses: CALC10A D." in turn.notices and not turn.is_outdated
    assert consultation.ask(ASKS).answer.startswith("No")


@pytest.mark.parametrize("how", ["correct_record", "question"])
def test_after_a_correction_the_old_grade_decides_nothing(consultation, how):
    consultation.ask(TELLS)
    consultation.ask("How many units is CODE 30?")
    if how == "question":
        assert "B in place of D" in consultation.ask("Actually I got a B in CALC 10A").text
    else:
        consultation.correct_record("CALC 10A B")
    assert [turn.is_outdated for turn in consultation.turns[:2]] == [True, False]
    assert [each.confidence for each in consultation.board.conclusions[:2]] == [
        "tentative",
        "supported",
    ]
    assert consultation.ask(ASKS).answer.startswith("Yes")
    assert consultation.preview_export(keep_personal=True).empty  # it is still the same student


def test_to_replace_a_record_that_was_only_told_goes_on_to_the_next_student(consultation):
    consultation.ask(TELLS)
    consultation.record = "CALC 10A B"
    assert consultation.turns[0].is_outdated
    assert consultation.ask(ASKS).answer.startswith("Yes")
    assert not consultation.preview_export(keep_personal=True).empty


def test_once_the_record_is_cleared_no_grade_decides(consultation):
    consultation.ask(TELLS)
    consultation.record = None
    assert consultation.turns[0].is_outdated
    assert consultation.ask(ASKS).answer.startswith("The catalog's prerequisites")


def test_a_supposition_holds_for_its_own_answer_alone(consultation):
    consultation.record = "CALC 10A in progress"
    verdict = consultation.ask("If I get an A in CALC 10A, can I take CALC 10B?").answer
    assert verdict.startswith("Yes: you meet") and "supposing CALC10A: A" in verdict.splitlines()[0]
    assert consultation.ask("what if I get a D instead?").answer.startswith("No")
    assert consultation.record.completed == {"CALC10A": "in progress"}
    assert "now in progress" in consultation.ask(ASKS).answer


def test_a_plan_is_outdated_by_a_later_grade_and_is_made_again_from_the_new_record(consultation):
    consultation.record = "CALC 10A B"
    plan = consultation.ask("Plan CODE 120")
    consultation.ask("I passed CODE 15 with an A")
    assert consultation.turns[0].is_outdated
    assert "CODE15" in plan.answer and "CODE15," not in consultation.brief(**plan.brief).answer


def test_the_board_has_next_steps_one_line_conclusions_and_each_doubt_once(consultation):
    for question in ["Best prof for CALC 10A", "Is CALC 10A hard?", "Best prof for CODE 30"]:
        turn = consultation.ask(question)
    board = consultation.board
    assert [step.title for step in board.plan] == [
        "See who teaches CODE30 next term in Schedule Builder."
    ]
    assert len(board.conclusions) == 3 and board.conclusions[-1].text == turn.answer.splitlines()[0]
    claims = [doubt.claim for doubt in board.doubts]
    assert len(claims) == len(set(claims)) > 2
    consultation.edit(board.plan[0].id, status="completed")
    assert consultation.board.plan[0].status == "completed"


@pytest.mark.parametrize(
    "question",
    [
        "How many units are CODE 30 and CALC 10A together?",
        "What is my GPA?",
        "Can CODE 30 be repeated for credit?",
        "Does DATA 13 count toward Economics?",
    ],
)
def test_what_an_answer_worked_out_keeps_its_meaning_in_a_saved_file(tmp_path, question):
    made = pf.Consultation(coursescope=pf.CourseScope(demo=True), record="CALC 10A B")
    turn = made.ask(question)
    made.save(tmp_path / "saved.json")
    loaded = pf.Consultation.load(tmp_path / "saved.json")
    assert turn.status == "answered" and loaded.turns[0].answer == turn.answer
    assert all(schema_of(frame) for frame in loaded.evidence.values())


def test_the_first_format_with_conditions_opens_and_goes_on():
    loaded = pf.Consultation.load(Path(__file__).with_name("conditions-version-5.json"))
    assert loaded.record.completed == {"CODE15": "B"}
    assert loaded.turns[0].brief == {"plan": ["CODE120"], "max_units": 8}
    assert loaded.ask("with summers too").brief["max_units"] == 8

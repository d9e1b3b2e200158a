"""Nothing of one student reaches the next one's report or prompt."""

import pytest

import pathfinder_nb as pf
from tests.sharing.test_export import text_of
from tests.support.scripted_model import ScriptedModel, call, finish

FIRST = "Ilse Brandvold is on probation. Can she take MOLE 2B?"
HERS = ("Brandvold", "probation", "MOLE", "D+")


def hers_in(text):
    return [each for each in HERS if each in text]


def report(consultation, folder, **choices):
    consultation.export(path := folder / "a.xlsx", keep_personal=True, **choices)
    consultation.export(page := folder / "a.md", keep_personal=True, **choices)
    return text_of(path) + text_of(page)


def clear_and_give(consultation, record):
    consultation.record = None
    consultation.record = record


@pytest.mark.slow
@pytest.mark.parametrize(
    "go_on", [clear_and_give, pf.Consultation.next_student, pf.Consultation.record.fset]
)
def test_the_next_students_report_and_prompt_hold_only_theirs(demo, tmp_path, go_on):
    hers = [call("catalog", course="MOLE 2B")], finish("Brandvold may not [e2.1].")
    model = ScriptedModel(*hers, finish("It is open to you."))
    consultation = pf.Consultation(model, demo, record={"MOLE 2A": "D+"})
    consultation.ask(FIRST)
    consultation.add("doubts", claim="Is probation over?", next_action="Ask Brandvold")
    go_on(consultation, {"CODE 10": "A-"})
    consultation.ask("Can Noor take CODE 15?")
    assert hers_in(str(model.requests[1])) == list(HERS)
    assert hers_in(str(model.requests[2:])) == []
    consultation.save(saved := tmp_path / "saved.json")
    for each in (consultation, pf.Consultation.load(saved)):
        text = report(each, tmp_path)
        assert hers_in(text) == [] and "Noor" in text and "A-" in text
    assert "Brandvold" in report(consultation, tmp_path, put_back=1)


def test_grades_that_were_told_in_a_question_go_too(demo):
    consultation = pf.Consultation(coursescope=demo)
    assert consultation.ask("I got a D in CALC 10A, can I take CALC 10B?").reading.completed
    consultation.next_student()
    assert consultation.ask("Can I take CALC 10B?").reading.completed == {}


def test_a_correction_stays_with_the_same_student(demo, tmp_path):
    consultation = pf.Consultation(coursescope=demo, record={"MOLE 2A": "D+"})
    consultation.ask(FIRST)
    consultation.correct_record({"MOLE 2A": "C+"})
    assert consultation.preview_export(keep_personal=True).empty


def test_a_record_that_is_refused_changes_nothing(demo):
    consultation = pf.Consultation(coursescope=demo, record={"MOLE 2A": "D+"})
    with pytest.raises(pf.PathfinderError):
        consultation.next_student(5)
    assert consultation.record.completed == {"MOLE2A": "D+"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "step", ["record clear\n%pathfinder record CODE 10 A", "next-student CODE 10 A"]
)
def test_the_magics_go_on_to_the_next_student(shell, tmp_path, step):
    cells = ["%pathfinder record MOLE 2A D+", f"%%consult\n{FIRST}", f"%pathfinder {step}"]
    cells += ["%%consult\nCan I take CODE 15?", f"%pathfinder export {tmp_path}/a.md --for-student"]
    for cell in cells:
        shell.run_cell(cell).raise_error()
    text = text_of(tmp_path / "a.md")
    assert hers_in(text) == [] and "Can I take CODE 15?" in text

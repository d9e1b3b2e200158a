"""The student's major is remembered with their courses, and is as personal."""

from pathlib import Path

import httpx
import pytest

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from tests.support.campuses import client_for
from tests.support.degree_students import CS, ECONOMICS, MATHS, RECORD
from tests.support.scripted_model import ScriptedModel, call


@pytest.fixture
def consultation(demo):
    return pf.Consultation(coursescope=demo, record=RECORD)


@pytest.mark.parametrize(
    ("said", "programs"),
    [
        ("I'm an Economics major", (ECONOMICS,)),
        ("im a second year cs major, is CODE 40 hard?", (CS,)),
        ("I am majoring in econ with a minor in stats", (ECONOMICS, "Statistics, Minor")),
        ("My major is Mathematics: Applied", (MATHS,)),
        ("I'm a double major in CS and econ", (CS, ECONOMICS)),
        ("我是经济学专业的，辅修统计", (ECONOMICS, "Statistics, Minor")),
        ("what if I switch to Economics?", ()),
        ("what if I'm an Economics major?", ()),
        ("Suppose I switch, and I'm a CS major. When do I graduate?", ()),
        ("I'm not a CS major", ()),
        ("I'm a prospective CS major", ()),
        ("my friend is a CS major", ()),
        ("我是计算机专业的话还差什么", ()),
    ],
)
def test_only_a_plain_statement_sets_it(consultation, said, programs):
    consultation.ask(said)
    assert consultation.programs == programs


def test_another_major_replaces_it_and_a_vaguer_one_does_not(consultation):
    consultation.programs = ["math: applied", "stats minor"]
    consultation.ask("I'm a math major")
    assert consultation.programs == (MATHS, "Statistics, Minor")
    consultation.ask("I'm a CS major")
    assert consultation.programs == (CS, "Statistics, Minor")
    with pytest.raises(pf.NotFoundError):
        consultation.programs = "Alchemy"
    consultation.programs = None
    assert consultation.programs == ()


def test_it_outlasts_a_corrected_record_and_a_save_but_not_the_student(consultation, tmp_path):
    consultation.programs = "CS"
    consultation.correct_record("CODE 10 A")
    consultation.save(tmp_path / "c.json")
    loaded = pf.Consultation.load(tmp_path / "c.json")
    assert loaded.programs == (CS,)
    loaded.next_student()
    assert loaded.programs == () and loaded.ask("What do I still need?").status == "needs_input"


def test_the_first_format_with_a_major_opens_mid_question():
    loaded = pf.Consultation.load(Path(__file__).with_name("degree-version-4.json"))
    assert loaded.programs == ("Mathematics, Bachelor of Science",)
    assert loaded.reply("2").status == "answered" and loaded.programs == (MATHS,)


def test_a_corrected_answer_takes_the_major_with_it(consultation):
    consultation.ask("What do I still need?")
    consultation.reply("econ")
    consultation.correct(consultation.answers.index[0], "CS")
    assert consultation.programs == (CS,)
    consultation.correct(consultation.answers.index[0], "I do not know yet")
    assert consultation.programs == ()


@pytest.mark.parametrize("suffix", [".md", ".html"])
def test_a_published_report_does_not_tell_it(demo, tmp_path, suffix):
    consultation, path = pf.Consultation(coursescope=demo), tmp_path / f"report{suffix}"
    consultation.programs = "Mathematics"
    consultation.ask("What do I still need?")  # it is left at "Which track of Mathematics?"
    consultation.brief(focus="graduation")
    consultation.reply("2")
    for question in ["what is my major", "what if I switch to Economics?", "is CODE 30 hard?"]:
        consultation.ask(question)
    consultation.export(path)
    public = path.read_text("utf-8")
    assert "CODE" in public and not any(word in public for word in ("Mathematics", "Applied"))
    consultation.export(path, keep_personal=True)
    assert "Applied Track" in path.read_text("utf-8")


def test_coursescope_is_not_told_it(tmp_path):
    scope = client_for(httpx.ASGITransport(coursescope_app()))
    consultation = pf.Consultation(coursescope=scope, catalog=pf.Catalog(demo=True), record=RECORD)
    turn = consultation.ask("I'm a CS major. What if I switch to Economics?")
    sent = " ".join(str(request.url) for request in scope.sent).lower()
    assert CS in turn.answer and not any(word in sent for word in ("comput", "csi", "calc"))


def test_a_model_is_told_it_and_its_briefs_use_it_until_the_next_student(demo):
    model = ScriptedModel([call("brief", focus="progress")], ["Done."], ["Hello."])
    consultation = pf.Consultation(model, demo, record=RECORD)
    consultation.ask("I'm a CS major. What is left?")
    assert CS in model.remarks()[0] and "CODE40" in model.results(1)[0]
    consultation.next_student()
    consultation.ask("Hello")
    assert "Computer" not in str(model.remarks()[-1])


def test_a_brief_that_asked_for_it_goes_on_without_the_model(demo):
    consultation = pf.Consultation(model := ScriptedModel(["Hello."]), demo, record=RECORD)
    assert consultation.brief(focus="progress").status == "needs_input"
    assert "CODE40" in consultation.reply("CS").answer and not model.requests

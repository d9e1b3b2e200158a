import json
from pathlib import Path

import pandas as pd
import pytest

import pathfinder_nb as pf
from pathfinder_nb.core.language import Public
from tests.support.scripted_model import ScriptedModel, call, consult, finish

SAMPLES = Path(__file__).with_name("saved")
ASK = call("ask_student", question="Your major?", reason="It decides.", options=["Maths", "Art"])
ANSWER = "CALC 10C has 4 units [e2.1]."


@pytest.fixture
def rich(demo):
    """A consultation with every kind of event and of evidence, left waiting on a question."""
    lookups = [call("catalog", course="CALC 10C"), call("course_professors", course="CALC 10A")]
    gap = call("calculate", operation="difference", inputs=["e3.1.course_n", "e3.2.course_n"])
    steps = [ASK], lookups, [gap], finish(ANSWER, follow_ups=[{"question": "谁教？"}]), [ASK]
    consultation, _, _ = consult(demo, *steps, question="What should I take?")
    consultation.reply("Maths")
    consultation.correct("e1", "Art")
    own = {"n": [1, None], "when": pd.to_datetime(["2026-01-02", None]), "any": [{1}, "x"]}
    consultation.attach(pd.DataFrame(own))
    consultation.ask("Should I change my major?")
    return consultation


def test_a_saved_consultation_opens_whole_and_goes_on_mid_question(rich, tmp_path):
    rich.save(tmp_path / "c.json")
    loaded = pf.Consultation.load(tmp_path / "c.json", ScriptedModel(["Fine."]))
    assert (loaded.board, loaded.turns) == (rich.board, rich.turns)
    for id_, frame in rich.evidence.items():
        pd.testing.assert_frame_equal(loaded.evidence[id_], frame)
    assert loaded.reply("1").status == "answered"


@pytest.mark.parametrize("sample", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_every_released_format_opens(sample):
    loaded = pf.Consultation.load(sample)
    assert loaded.turns[0].answer == loaded.board.conclusions[0].text == ANSWER
    assert pf.verify(ANSWER, loaded.evidence).ok
    assert loaded.answers.answer.tolist() == ["Art"]
    for (fact,) in (loaded.turns[0].facts, loaded.board.conclusions[0].facts):
        assert fact.citation == "e2.1" and "CALC 010B C- or better or" in fact.text
    assert [each.id for each in loaded.board.follow_ups] == ["f1"]


def test_a_file_of_the_first_release_goes_on_and_is_saved_over_in_the_present_format(tmp_path):
    path = tmp_path / "c.json"
    path.write_bytes((SAMPLES / "version-1.json").read_bytes())
    loaded = pf.Consultation.load(path)
    loaded.add("plan", title="See an advisor")
    loaded.save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert json.loads(path.read_text("utf-8"))["version"] == 6
    assert pf.Consultation.load(path).turns == loaded.turns


def public_notices(consultation):
    ended = [each for each in consultation._engine.log.events if each.kind == "ended"]
    return [notice for each in ended for notice in each.notices if isinstance(notice, Public)]


def test_a_saved_notice_keeps_whether_it_is_public(demo, tmp_path):
    consultation = pf.Consultation(coursescope=demo)
    consultation.brief("CODE 30", completed="CODE 15=B")
    consultation.save(tmp_path / "c.json")
    loaded = pf.Consultation.load(tmp_path / "c.json")
    assert public_notices(loaded) == public_notices(consultation) != []


def test_a_report_of_an_older_file_keeps_its_caveats_and_hides_its_record(tmp_path):
    loaded = pf.Consultation.load(Path(__file__).with_name("brief-version-2.json"))
    assert "Made from the data alone, without a model." in public_notices(loaded)
    loaded.export(report := tmp_path / "report.md")
    assert "no reviews from before" in report.read_text() and "D+" not in report.read_text()


def test_the_record_is_replaced_cleared_and_saved(demo, tmp_path):
    consultation = pf.Consultation(coursescope=demo, record={"CALC 10A": "B"})
    engine = consultation._engine
    engine.set_record(pf.Record({"CALC 10A": "B"}))
    assert list(consultation.evidence) == ["e1"]
    engine.set_record(pf.Record({"CALC 10B": "A"}))
    consultation.save(tmp_path / "c.json")
    assert pf.Consultation.load(tmp_path / "c.json").record.completed == {"CALC10B": "A"}
    engine.set_record(None)
    assert consultation.record is None


@pytest.mark.slow
def test_a_fork_at_any_step_is_consistent_and_independent(rich):
    before = rich.board
    for step in rich.history.index:
        fork = rich.fork(step)
        assert fork.turns[-1].status != "running"
        assert fork.board.conclusions == rich.replay(step).conclusions
        fork._engine.model = ScriptedModel([call("catalog", course="CALC 5")], finish("Fine."))
        assert fork.ask("What is CALC 5?").status == "answered"
    assert (rich.board, len(rich.evidence)) == (before, 6)


def test_old_evidence_is_labelled_with_its_age(demo):
    frame = demo.catalog("CALC 10C")
    frame["prov_requested_at"] -= pd.Timedelta(days=40)
    consultation = pf.Consultation(ScriptedModel(finish("It has 4 units [e1.1].")), demo)
    consultation.attach(frame)
    assert "fetched 40 days ago" in consultation.fork().ask("Units?").text


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:900], "damaged"),
        (lambda text: text.replace("4 units", "5 units"), "checksum"),
        (lambda text: json.dumps(json.loads(text) | {"version": 99}), "newer"),
        (lambda text: "[]", "not a saved consultation"),
        (lambda text: "[" * 100_000, "not a saved consultation"),
    ],
)
def test_a_damaged_or_newer_file_says_so(tmp_path, damage, cause):
    path = tmp_path / "c.json"
    path.write_text(damage((SAMPLES / "version-1.json").read_text("utf-8")), "utf-8")
    with pytest.raises(pf.FileError, match=cause):
        pf.Consultation.load(path)


def test_a_failed_save_leaves_the_earlier_file(rich, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "c.json").write_text("earlier")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(pf.FileError, match="No space"):
        rich.save(path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_the_first_format_with_a_verdict_and_a_glossary_opens():
    loaded = pf.Consultation.load(SAMPLES.with_name("verdict-version-6.json"))
    (turn,) = loaded.turns
    assert turn.verdict.startswith("Not yet") and turn.skipped == ("Why?",)
    assert [each.text for each in turn.removed] == ["It has 9 units."]
    assert loaded._engine.audit.catalog.name == "office.csv"

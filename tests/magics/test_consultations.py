import pytest

from pathfinder_nb.consultation.engine import Engine
from tests.support.scripted_model import ChatServer, ScriptedModel, call
from tests.support.servers import serving

ASK = call("ask_student", question="Your major?", reason="It decides.", options=["Maths", "Art"])


def run(shell, cell):
    result = shell.run_cell(cell)
    result.raise_error()
    return result.result


@pytest.fixture
def model(monkeypatch):
    model = ScriptedModel(["Hello."])
    monkeypatch.setattr(Engine, "model_setting", lambda _: model)
    return model


def test_a_reply_is_taken_as_typed_and_can_be_corrected(shell, model):
    model.responses.insert(0, [ASK])
    run(shell, "%consult What should I take?")
    run(shell, """%pathfinder reply I'm "undeclared", $5 --help?""")
    assert run(shell, "%pathfinder answers").answer["e1"] == """I'm "undeclared", $5 --help?"""
    run(shell, "%pathfinder correct e1 Art, really")
    assert run(shell, "%pathfinder answers").answer.tolist() == ["Art, really"]


def test_named_consultations_share_nothing_and_none_is_lost(shell, model):
    run(shell, "%consult secret one\n%consult --name other hello\n%pathfinder new")
    assert "secret" not in model.remarks()[-1]
    run(shell, "%pathfinder use main\n%pathfinder fork twin\n%consult again\n%pathfinder new other")
    counts = run(shell, "%pathfinder list").questions.to_dict()
    assert counts == {"main": 1, "main-2": 0, "twin": 2, "other-2": 1, "other": 0}


def test_frames_are_attached_only_by_flags_before_the_question(shell, model):
    run(shell, "a = %coursescope catalog CALC 5\nb = a")
    run(shell, "%%consult --with a, $b\nWhat does --with c do?")
    consultation = run(shell, "%pathfinder workbench")
    assert list(consultation.evidence) == ["e1", "e2"]
    assert consultation.turns[0].question == "What does --with c do?"


def test_save_and_load_take_a_path_with_spaces(shell, model, tmp_path):
    path = tmp_path / "my advice.json"
    run(shell, f"%consult hello\n%pathfinder save {path}\n%pathfinder new")
    assert run(shell, f'%pathfinder load "{path}"').turns[0].answer == "Hello."


def test_a_typed_key_reaches_the_provider_and_nothing_else(shell, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("getpass.getpass", lambda _: "sk-typed")
    with serving(server := ChatServer(["Hello."])) as origin:
        run(shell, f"%config Pathfinder.model = 'm@{origin}'\n%pathfinder key\n%consult hello")
    run(shell, f"%pathfinder status\n%env\n%pathfinder save {tmp_path / 'c.json'}")
    assert shell.run_cell("%pathfinder key sk-typed").error_in_exec
    assert server.keys == ["Bearer sk-typed"]
    assert "sk-typed" not in capsys.readouterr().out + (tmp_path / "c.json").read_text()


def test_briefs_and_prerequisites_need_no_model(shell, capsys):
    shell.run_cell(
        """chain = %pathfinder prereqs CODE 30 --done "CODE 15=B+", code20=in progress
%pathfinder brief --course CALC 10A, CALC 10B --language zh
c = %pathfinder workbench"""
    ).raise_error()
    assert shell.user_ns["chain"].status[0] == "conditional"
    assert "CODE30: conditional" in capsys.readouterr().out
    assert "CALC10B" in shell.user_ns["c"].turns[0].text.split("学分")[-1]

import subprocess
import sys

import pytest

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from tests.support.campuses import campus, review
from tests.support.internals import queries_of
from tests.support.scripted_model import ScriptedModel
from tests.support.servers import serving


def value_of(shell, cell):
    result = shell.run_cell(cell)
    result.raise_error()
    return result.result


def use_model(shell, *responses):
    model = ScriptedModel(*responses)
    shell.run_line_magic("pathfinder", "workbench")._engine.model = model
    return model


def test_a_magic_assigns_a_frame_and_shows_its_caveats(shell, capsys):
    assert value_of(shell, "df = %coursescope reviews Mira Quillfeather --limit 7\nlen(df)") == 7
    assert "Note: Read 7 of 133 reviews" in capsys.readouterr().out


@pytest.mark.slow
def test_an_advisors_commands(shell, tmp_path):
    assert value_of(shell, "%pathfinder grade-trends code").course[0] == "CODE15"
    assert len(value_of(shell, "%pathfinder grades distribution --subject WORD")) == 2
    value_of(shell, "%pathfinder brief --subject CODE")
    for flag, title in {"": "# CODE courses", "--whole": "# Consultation report"}.items():
        value_of(shell, f"%pathfinder export {tmp_path / 'out.md'} {flag}")
        assert (tmp_path / "out.md").read_text("utf-8").startswith(title)


@pytest.mark.parametrize("query", queries_of(pf.CourseScope).values(), ids=lambda query: query.name)
def test_help_covers_every_parameter(shell, capsys, query):
    value_of(shell, f"%coursescope {query.command} --help")
    text = " ".join(capsys.readouterr().out.split()).replace("- ", "-")
    assert all(parameter.description in text for parameter in query.parameters)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("%coursescope professor Mossgable", "more than one professor"),
        ("%coursescope reveiws 1", "Did you mean reviews?"),
        ("%pathfinder chart", "Write %pathfinder chart FRAME [KIND]."),
        ("%pathfinder chart nothing", "no variable nothing"),
        ("%pathfinder demo maybe", "demo off"),
    ],
)
def test_an_error_is_one_line_and_stops_the_cell(shell, capsys, line, cause):
    assert isinstance(shell.run_cell(f"{line}\nprint('went on')").error_in_exec, pf.PathfinderError)
    (shown,) = capsys.readouterr().out.strip().splitlines()
    assert cause in shown


def test_arguments_beat_config_which_beats_the_environment(shell, monkeypatch):
    monkeypatch.setenv("PATHFINDER_COURSESCOPE_URL", "http://127.0.0.1:1")
    assert repr(pf.CourseScope()) == "CourseScope('http://127.0.0.1:1')"
    with serving(coursescope_app(campus([review()]))) as origin:
        value_of(shell, f"%pathfinder demo off\n%config Pathfinder.coursescope_url = '{origin}'")
        assert len(value_of(shell, "%coursescope reviews 1")) == 1
    assert repr(pf.CourseScope("http://127.0.0.1:2")) == "CourseScope('http://127.0.0.1:2')"


@pytest.mark.parametrize("layout", ["%consult {}", "%%consult\n{}", "%%consult {}"])
def test_a_question_reaches_the_model_as_typed(shell, layout):
    question = "Isn't {a, b} 50% of $40 or $x?"
    shell.user_ns.update(a=1, b=2, x=3)
    model = use_model(shell, ["Hello."])
    value_of(shell, layout.format(question))
    assert model.requests[0][-1].parts[-1].content == question


def test_with_no_model_it_says_how_to_set_one_and_run_all_goes_on(shell, capsys):
    value_of(shell, "%consult Is CALC 10A hard?")
    assert "%config Pathfinder.model" in capsys.readouterr().out


def test_demo_and_live_consultations_are_kept_apart(shell):
    on_demo = shell.run_line_magic("pathfinder", "workbench")
    value_of(
        shell, "%config Pathfinder.coursescope_url = 'http://127.0.0.1:1'\n%pathfinder demo off"
    )
    assert shell.run_line_magic("pathfinder", "workbench") is not on_demo
    value_of(shell, "%pathfinder demo")
    assert shell.run_line_magic("pathfinder", "workbench") is on_demo
    value_of(shell, "%pathfinder new")
    assert shell.run_line_magic("pathfinder", "workbench") is not on_demo


def test_loading_the_extension_imports_nothing_heavy():
    code = (
        "import sys, IPython;"
        "IPython.InteractiveShell.instance().run_line_magic('load_ext', 'pathfinder_nb');"
        "print({'pandas', 'pydantic', 'httpx', 'anywidget'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_an_interrupt_shows_one_line(shell, monkeypatch, capsys):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(pf.CC98, "search", interrupted)
    assert shell.run_cell("%cc98 search 宿舍").error_in_exec
    assert capsys.readouterr().out.strip() == "Interrupted."

"""What was released stays: the public surface may only grow."""

import json
from pathlib import Path

import pytest

import pathfinder_nb as pf
from tests.released.host_surface import printed_by
from tests.released.record import surface

RELEASED = json.loads(Path(__file__).with_name("surface.json").read_text("utf-8"))


def losses(released, now, where=""):
    """Each way in which `now` is not `released` plus additions."""
    if isinstance(released, dict) and isinstance(now, dict):
        for key, value in released.items():
            if key not in now:
                yield f"{where}/{key} is gone"
            elif key == "required" and isinstance(value, list):
                yield from (f"{where} now requires {new}" for new in now[key] if new not in value)
            else:
                yield from losses(value, now[key], f"{where}/{key}")
    elif isinstance(released, list):
        yield from (f"{where}/{each} is gone" for each in released if each not in now)
    elif released != now:
        yield f"{where} was {released} and is {now}"


def test_nothing_released_is_gone_or_changed(shell, tmp_path):
    lost = list(losses(RELEASED, surface(shell, tmp_path)))
    assert not lost, "\n".join(lost)


@pytest.mark.parametrize(
    ("now", "lost"),
    [
        ({"a": {"position": 0}, "b": {}, "flags": ["--x", "--y"], "required": []}, []),
        ({"flags": ["--x"], "required": ["a"]}, ["/a is gone"]),
        ({"a": {"position": 1}, "flags": ["--x"], "required": []}, ["/a/position was 0 and is 1"]),
        ({"a": {"position": 0}, "flags": [], "required": []}, ["/flags/--x is gone"]),
        ({"a": {"position": 0}, "flags": ["--x"], "required": ["b"]}, [" now requires b"]),
    ],
)
def test_only_an_addition_is_no_loss(now, lost):
    assert list(losses({"a": {"position": 0}, "flags": ["--x"], "required": ["a"]}, now)) == lost


@pytest.mark.parametrize(
    "name",
    ["LANGUAGE", "CONTEXT_TOKENS", "COURSESCOPE_URL", "CC98_API_URL", "CC98_AUTH_URL", "TIMEOUT"],
)
def test_a_released_variable_is_still_read(name, monkeypatch):
    monkeypatch.setenv(f"PATHFINDER_{name}", "nonsense")
    with pytest.raises(pf.SettingsError, match=f"(?i){name}"):
        pf.CC98()
        pf.CourseScope()


@pytest.mark.parametrize("command", ["course-professors", "course_stats", "major_requirements"])
def test_a_method_name_that_tab_does_not_offer_is_still_a_command(shell, command, capsys):
    shell.run_line_magic("coursescope", f"{command} --help")
    assert f"%coursescope {command}" in capsys.readouterr().out


def test_the_forum_command_keeps_the_flags_that_its_help_omits():
    assert json.loads(printed_by("cc98", "boards", "--demo", "--json"))[0]["board_id"]

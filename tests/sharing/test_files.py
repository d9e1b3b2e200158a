import subprocess
import sys

import openpyxl
import pytest

import pathfinder_nb as pf


@pytest.fixture
def asked(demo):
    consultation = pf.Consultation(coursescope=demo)
    consultation.ask("How many units is CALC 10C?")
    return consultation


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_only_an_earlier_state_of_the_same_consultation_is_replaced(asked, tmp_path, capsys):
    asked.save(path := tmp_path / "a.json")
    asked.ask("How many units is CODE 30?")
    asked.save(path)
    pf.Consultation.load(path).save(path)
    assert names_in(tmp_path) == ["a.json"]
    pf.Consultation().save(path)
    assert "a-kept-1.json" in capsys.readouterr().out
    assert len(pf.Consultation.load(tmp_path / "a-kept-1.json").turns) == 2


def test_a_notebook_a_folder_and_a_read_only_file_are_refused(asked, tmp_path):
    (notebook := tmp_path / "a.ipynb").write_text("{}")
    (folder := tmp_path / "b.json").mkdir()
    asked.save(locked := tmp_path / "c.json")
    locked.chmod(0o444)
    for path, cause in {notebook: "another kind", folder: "folder", locked: "read-only"}.items():
        with pytest.raises(pf.FileError, match=cause):
            asked.save(path)
    assert (notebook.read_text(), names_in(tmp_path)) == ("{}", ["a.ipynb", "b.json", "c.json"])


@pytest.mark.parametrize("suffix", [".html", ".md", ".xlsx"])
def test_our_own_report_is_replaced_and_any_other_file_is_kept(asked, tmp_path, suffix):
    (path := tmp_path / f"a{suffix}").write_text("# My notes")
    first = asked.export(path)
    assert (first.kept.read_text(), first.kept.name in repr(first)) == ("# My notes", True)
    assert asked.export(path, keep_personal=True).kept is None
    assert names_in(tmp_path) == [f"a-kept-1{suffix}", path.name]


def test_a_workbook_that_cannot_be_put_together_is_a_file_error(asked, tmp_path, monkeypatch):
    def no_room(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(openpyxl.Workbook, "save", no_room)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(pf.FileError, match="No space left"):
        asked.export(tmp_path / "a.xlsx")
    assert names_in(tmp_path) == []


def test_the_next_save_clears_what_a_killed_one_left(asked, tmp_path):
    (tmp_path / ".pathfinder-k3x9.tmp").write_text("CALC 10A D+")
    asked.save(tmp_path / "a.json")
    assert names_in(tmp_path) == ["a.json"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_under_an_address_space_cap_a_chart_costs_only_its_picture(tmp_path):
    code = (
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (6_000_000 * 1024,) * 2); "
        "import pathfinder_nb as pf; c = pf.Consultation(coursescope=pf.CourseScope(demo=True)); "
        "c.brief('CODE 30'); c.export('a.html')"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, timeout=120).returncode == 0
    assert "data:image/svg+xml" in (tmp_path / "a.html").read_text("utf-8")

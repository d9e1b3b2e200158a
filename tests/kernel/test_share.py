import io
import re
import sys
import zipfile
from pathlib import Path

import nbformat
import pandas as pd
import pexpect
import pytest
from nbclient import NotebookClient

import pathfinder_nb as pf
from pathfinder_nb.consultation.consultation import engine_of
from pathfinder_nb.consultation.privacy import workbench_metadata
from pathfinder_nb.core.privacy import output_record
from pathfinder_nb.demo.apps import coursescope_app
from pathfinder_nb.magics.command_line import main
from pathfinder_nb.sharing.notebooks.cleaning import Original, safe_copy
from pathfinder_nb.sharing.omissions import Omissions
from tests.kernel.planted_notebooks import OPENING, PERSONAL, cell_of, run, try_notebook
from tests.support.servers import serving

CELLS = [
    "%load_ext pathfinder_nb\n%pathfinder demo\nimport os, pathfinder_nb as pf",
    "course = 'CALC 10C'\ncompleted = {'CALC 10A': 'D+'} if course else {}",
    "%env DEEPSEEK_API_KEY=hunter2hunter2\nos.environ['MY_TOKEN'] = 'opensesame'",
    "%coursescope catalog $course",
    "print(completed)",
    "posts = %cc98 read 9899999\nkept = []",
    "kept.append(posts.text[0])",
    "print(kept)",
    '%pathfinder brief --course CODE 30 --done "CODE 15=D+" --gpa 1.87',
    "%%consult\nI failed chemistry twice. Is CODE 30 hard?",
    "c = %pathfinder workbench\nc.turns[0].text",
]
PRIVATE = ["hunter2", "opensesame", "个人陈述", "D+", "1.87", "failed chemistry", "widget-state"]


def private_matter_in(text):
    without_times = re.sub(r"\d\d:\d\d:\d\d\.\d+", "", text)  # 09:46:51.873964 is no GPA
    return [each for each in PRIVATE if each in without_times]


def written(folder, *sources, name="a.ipynb", is_run=False):
    cells = list(map(cell_of, sources))
    assert not (is_run and run(cells, folder))
    nbformat.write(nbformat.from_dict(nbformat.v4.new_notebook() | {"cells": cells}), folder / name)
    return folder / name


def passed(path, monkeypatch):
    """As by an author who says yes to everything."""
    monkeypatch.setattr("pathfinder_nb.sharing.notebooks.binder.ask_about", list)
    return path


def copy_of(path):
    return safe_copy(Original(path), Omissions(path.parent, 0, 0))


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    made = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    NotebookClient(made).execute()
    made.cells[0].metadata.execution["iopub.status.busy"] = "2026-01-05T09:46:51.873964Z"
    nbformat.write(made, path := tmp_path_factory.mktemp("own") / "my plan.ipynb")
    return path


def test_a_shared_folder_is_safe_and_ready_for_binder(notebook, tmp_path, capsys):
    before = notebook.read_text("utf-8")
    main(["share", str(notebook), "--repo", "https://github.com/a/b.git", "--out", str(tmp_path)])
    copy = nbformat.read(tmp_path / notebook.name, 4)
    nbformat.validate(copy)
    text = (tmp_path / notebook.name).read_text("utf-8")
    assert (private_matter_in(before), private_matter_in(text)) == (PRIVATE, [])
    assert "%coursescope catalog $course" in text
    assert notebook.read_text("utf-8") == before
    assert "cell 10: %%consult I failed chemistry" in capsys.readouterr().out
    link = "mybinder.org/v2/gh/a/b/HEAD?urlpath=lab%2Ftree%2Fmy%2520plan.ipynb"
    assert link in (tmp_path / "README.md").read_text("utf-8")
    *pins, wheel = (tmp_path / "binder/requirements.txt").read_text().split()
    assert all("==" in pin for pin in pins)
    assert "pathfinder_nb/views/static/charts.js" in zipfile.ZipFile(tmp_path / wheel).namelist()
    NotebookClient(copy).execute()
    with pytest.raises(SystemExit, match="already holds"):
        main(["share", str(notebook), "--out", str(tmp_path)])


def test_the_flags_keep_posts_and_personal_matter_but_never_secrets(notebook, tmp_path):
    main(["share", str(notebook), "--out", str(tmp_path), "--keep-forum", "--keep-personal"])
    text = (tmp_path / notebook.name).read_text("utf-8")
    assert private_matter_in(text) == PRIVATE[2:-1]


def test_an_advisors_ordinary_notebook_publishes_no_student(tmp_path, capsys):
    pd.DataFrame({"name": ["Noor Vantongeren"], "id": [917000007]}).to_excel(tmp_path / "list.xlsx")
    sources = [
        OPENING,
        "TEXT: # Meeting with Ilse Brandvold",
        "# Ilse is worried\ncs.catalog('CODE 30')",
        "on_probation = [917000005, 917000006]",
        "df = pd.DataFrame({'Student': ['Ilse'], 'Course': ['CODE 10'], 'Grade': ['F']})",
        "%pathfinder roster df --major Mathematics --degree AB",
        "pd.read_excel('list.xlsx')",
        "%coursescope catalog CALC 10C",
    ]
    path = written(tmp_path, *sources, name="Brandvold.ipynb", is_run=True)
    main(["share", str(path), "--check", "--out", str(out := tmp_path / "out")])
    shared = "".join(each.read_text("utf-8") for each in out.glob("*.*"))
    assert not re.findall("Ilse|Brandvold|Vantongeren|91700|probation", shared)
    assert "Series and Vectors" in shared and (out / "notebook.ipynb").exists()
    assert re.findall(r"cell (\d): ", capsys.readouterr().out) == ["2", "3", "4", "5", "7"]


def answer_in_a_terminal(path, out, keys):
    """What it printed."""
    code = "from pathfinder_nb.magics.command_line import main; main()"
    arguments = ["-c", code, "share", str(path), "--out", str(out)]
    terminal = pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=120)
    terminal.logfile_read = shown = io.StringIO()
    for key in keys:
        terminal.expect_exact("[y/n/q]")
        terminal.waitnoecho()
        terminal.send(key)
    terminal.expect(pexpect.EOF)
    return shown.getvalue()


def test_one_key_passes_a_cell_until_it_changes(tmp_path):
    path = written(tmp_path, "TEXT: # Calculus, gently", "x = 'Ilse'", "# spare\ny = 1", "z = 1")
    assert "│ x = 'Ilse'" in answer_in_a_terminal(path, tmp_path / "first", "ynq")
    shared = (tmp_path / "first/a.ipynb").read_text("utf-8")
    assert [each in shared for each in ("gently", "Ilse", "spare")] == [True, False, False]
    assert Original(path).held() == [2, 3]
    path.write_text(path.read_text("utf-8").replace("gently", "for Ilse"))
    assert Original(path).held() == [1, 2, 3]


def test_a_passed_cell_does_not_pass_its_output(tmp_path, monkeypatch):
    (tmp_path / "list.csv").write_text("name\nIlse\n")
    path = written(tmp_path, OPENING, "pd.read_csv('list.csv')", is_run=True)
    main(["share", str(passed(path, monkeypatch))])
    shared = (tmp_path / "a-binder/a.ipynb").read_text("utf-8")
    assert "read_csv" in shared and "Ilse" not in shared and "Ilse" in path.read_text("utf-8")


def test_the_demos_record_stands_in_for_a_real_one(tmp_path):
    sources = ["%pathfinder record MOLE 2A F", "%pathfinder plan CODE 30"]
    sources += ["completed = {'MOLE 2A': 'F'}", "cs.prerequisites('CODE 30', completed)"]
    copy = copy_of(written(tmp_path, OPENING, *sources, is_run=True))
    assert "MOLE" not in str(copy.cells[1:]) and (copy.held, copy.not_run) == ([2, 4], [])
    assert run(copy.cells, tmp_path) == []
    assert "CODE10" in str(copy.cells[4]["outputs"]) and "A" in str(copy.cells[4]["outputs"])


@pytest.mark.parametrize(
    "source",
    [
        "%pathfinder progress Economics",
        "%pathfinder plan --program Economics",
        "%pathfinder compare Economics",
        "%pathfinder minors",
        "pf.planning.progress(record, catalog, 'Economics')",
        "pf.planning.compare(record, catalog, 'Economics')",
        "pf.planning.near_minors(record, catalog)",
        "pf.planning.plan(pf.planning.progress(record, catalog, 'Economics'), None, catalog)",
        "table = %pathfinder progress Economics\n---\ncs.catalog(table.applied.explode().dropna())",
        "table = %pathfinder minors\n---\ncatalog.program(table.program[0])",
        "table = %pathfinder compare Economics\n---\ncs.catalog(table.applied[0].split(', '))",
    ],
)
def test_a_degree_is_worked_out_for_the_reader_and_shows_nothing_of_the_author(tmp_path, source):
    own = "record = {'DATA 30': 'C+', 'CALC 20': 'A'}\n%pathfinder record $record"
    sources = [f"{OPENING}\ncatalog = pf.Catalog(demo=True)", own, *source.split("\n---\n")]
    copy = copy_of(written(tmp_path, *sources, is_run=True))
    assert (copy.held, copy.not_run) == ([2], [])
    shown = str([cell["outputs"] for cell in copy.cells[1:]])
    assert "left out" in shown and not re.findall(r"DATA ?30|CALC ?20|Statistics|Economics", shown)


def test_a_remembered_major_is_not_published_and_another_stands_in(tmp_path):
    commands = ["my-major Economics", "my-major", "progress", "plan", "compare", "plan CODE 30"]
    sources = [f"%pathfinder {each}" for each in [*commands, "next CODE"]]
    sources += ["c = %pathfinder workbench\npf.Catalog(demo=True).program(c.programs[0])"]
    copy = copy_of(written(tmp_path, OPENING, *sources, is_run=True))
    assert (copy.held, copy.not_run) == ([2], [])
    assert not re.findall("Economics|<table", str(copy.cells))
    assert run(copy.cells, tmp_path) == []


def test_the_catalogs_programs_are_published_beside_a_students_progress(tmp_path):
    sources = [
        "%pathfinder progress Economics --done COIN 1A=D+ --waivers COIN 100 --advisor Ilse",
        "%pathfinder catalog programs",
        "%pathfinder catalog program Economics, Bachelor of Arts",
        "pf.Catalog(demo=True).program('Statistics', degree='Minor')",
    ]
    copy = copy_of(written(tmp_path, OPENING, *sources, is_run=True))
    assert (copy.held, copy.private, copy.not_run) == ([2], set(), [])
    assert not re.findall(r"Ilse|D\+|waive", str(copy.cells))
    assert all("Subject Matter" in str(c) or "Minor</td>" in str(c) for c in copy.cells[2:])
    assert run(copy.cells, tmp_path) == []


def test_a_notebook_with_no_magic_keeps_its_public_outputs(tmp_path):
    source = "import pathfinder_nb as pf\npf.CourseScope(demo=True).catalog('CALC 10C')"
    NotebookClient(made := nbformat.v4.new_notebook(cells=[cell_of(source)])).execute()
    nbformat.write(made, path := tmp_path / "a.ipynb")
    assert "Series and Vectors" in str(copy_of(path).cells)


def test_a_cell_that_needs_a_held_one_is_shown_and_not_run(tmp_path):
    copy = copy_of(written(tmp_path, "names = ['Ilse']", "total = len(names)", "total"))
    assert [cell["cell_type"] for cell in copy.cells] == ["code", "raw", "raw"]


def test_a_result_that_carries_the_authors_columns_is_not_stamped(tmp_path):
    sources = [
        "grades = pf.Grades(demo=True)\npairs = grades.distribution('CODE 30', by='instructor')",
        "pairs = pairs[['course', 'instructor']]\ngrades.expected(pairs)",
        "grades.expected(pairs.assign(student='Ilse'))",
    ]
    cells = Original(written(tmp_path, OPENING, *sources, is_run=True)).cells
    stamps = [output_record(cells[n]["outputs"][0]["metadata"]) for n in (3, 4)]
    assert (stamps[0].holds, stamps[1]) == ({"public"}, None)


@pytest.mark.parametrize("text", ["", "[]", '{"nbformat": 4, "cells": [{}]}'])
def test_a_damaged_notebook_is_named_and_leaves_no_folder(tmp_path, text):
    (path := tmp_path / "a.ipynb").write_text(text)
    with pytest.raises(SystemExit, match=r"a\.ipynb is damaged"):
        main(["share", str(path)])
    assert list(tmp_path.iterdir()) == [path]


def test_it_lists_what_the_copy_needs_and_check_runs_it(tmp_path, monkeypatch, capsys):
    sources = ["import pathfinder_nb as pf, pytest", "pf.Catalog.load('catalog.csv')"]
    with pytest.raises(SystemExit, match="its notebook fails"):
        main(["share", str(passed(written(tmp_path, *sources), monkeypatch)), "--check"])
    said = capsys.readouterr().out
    assert all(each in said for each in ["\n  catalog.csv", "\n  pytest==", "cell 2: FileError"])
    assert "pytest==" in (tmp_path / "a-binder/binder/requirements.txt").read_text()


def test_check_runs_without_the_authors_settings(tmp_path, monkeypatch, capsys):
    file = tmp_path / "catalog.csv"
    file.write_text("course,title,units,prerequisites\nMAT 21A,Calculus,4,\n")
    monkeypatch.setenv("PATHFINDER_CATALOG", str(file))
    path = written(tmp_path, "import pathfinder_nb as pf\npf.Catalog().search()", is_run=True)
    with pytest.raises(SystemExit, match="its notebook fails"):
        main(["share", str(path), "--check"])
    assert re.search("PATHFINDER_CATALOG.*cell 1: .*public catalog", capsys.readouterr().out, re.S)


def test_with_data_bundles_the_authors_replies_to_the_cleaned_code(tmp_path, monkeypatch, capsys):
    source = (
        "import pathfinder_nb as pf\ncs = pf.CourseScope()\nwith pf.snapshot('data.json'):\n"
        "    print(cs.catalog('CODE 30').prov_requested_at[0])"
    )
    with serving(coursescope_app()) as origin, pf.snapshot(tmp_path / "data.json"):
        recorded = pf.CourseScope(origin).catalog(["CODE 30", "MOLE 2A"])
    monkeypatch.setenv("PATHFINDER_COURSESCOPE_URL", origin)  # which is now off
    path = passed(written(tmp_path, source), monkeypatch)
    main(["share", str(path), "--with-data", "--out", str(folder := tmp_path / "out")])
    assert "courses/CODE30" in capsys.readouterr().out
    assert "MOLE2A" not in (folder / "data.json").read_text("utf-8")
    copy = nbformat.read(folder / "a.ipynb", 4)
    NotebookClient(copy, resources={"metadata": {"path": folder}}).execute()
    assert str(recorded["prov_requested_at"][0]) in str(copy.cells[0].outputs)


def test_a_public_turn_is_recorded_as_public_beside_a_personal_one(demo):
    consultation = pf.Consultation(coursescope=demo)
    consultation.ask("Got a C- in CALC 10A, can I take CALC 10C?")
    consultation.brief("CODE 30", focus="units")
    log = engine_of(consultation).log
    records = [output_record(workbench_metadata(log, turns)) for turns in ([1], [2], None)]
    assert ["personal" in each.holds for each in records] == [True, False, True]
    assert "code30" in records[1].names


def test_the_first_releases_workbench_counts_as_personal(tmp_path):
    cell = nbformat.v4.new_code_cell("%pathfinder workbench")
    html = {"text/html": '<p class="pf-title"><strong>Got a C- in MOLE 2A</strong></p>'}
    cell.outputs = [nbformat.v4.new_output("display_data", html)]
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path := tmp_path / "a.ipynb")
    assert "MOLE" not in str(copy_of(path).notebook)


@pytest.mark.parametrize("part", range(2))
def test_no_marker_reaches_a_shared_folder_and_its_notebook_runs(part, tmp_path):
    counts, faults = try_notebook(part, tmp_path, PERSONAL[part::2])
    assert (faults, counts["markers_held"] > 0) == ([], True)


@pytest.mark.parametrize("version", [1, 2])
def test_each_version_of_output_metadata_is_understood(version):
    sample = Path(__file__).with_name(f"output-metadata-version-{version}.ipynb")
    shared = str(copy_of(sample).notebook)
    assert "D+" in sample.read_text() and "D+" not in shared
    assert "Differential Calculus" in shared

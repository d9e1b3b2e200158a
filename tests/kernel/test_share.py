import inspect
import re
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from pathfinder_nb.magics.personal_parameters import personal_surface

import pathfinder_nb as pf
from pathfinder_nb.consultation.consultation import engine_of
from pathfinder_nb.consultation.privacy import workbench_metadata
from pathfinder_nb.core.privacy import output_record
from pathfinder_nb.demo.apps import coursescope_app
from pathfinder_nb.magics.command_line import main
from pathfinder_nb.magics.commands import COMMANDS
from pathfinder_nb.sharing.notebooks.cleaning import safe_copy
from pathfinder_nb.sharing.omissions import Omissions
from tests.kernel.planted_notebooks import PERSONAL, try_notebook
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


def copy_of(folder, *sources):
    cells = list(map(nbformat.v4.new_code_cell, sources))
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path := folder / "a.ipynb")
    return safe_copy(path, personal_surface(), Omissions(folder, 0, 0))


def cleaned(folder, *sources):
    return [cell["source"] for cell in copy_of(folder, *sources).notebook["cells"]]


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
    assert "4 units" in str(copy.cells[3].outputs) and "Is CODE 30 hard?" in text
    assert notebook.read_text("utf-8") == before
    assert "Not recognised" in capsys.readouterr().out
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


@pytest.mark.parametrize(
    ("source", "shared"),
    [
        ("%pathfinder reply 我很焦虑", "pass  # %pathfinder reply [removed]"),
        ("%consult 我挂了两门。CODE 30 难吗？", "%consult [removed]CODE 30 难吗？"),
        ("%consult I failed with Dr. Smith twice. Is it hard?", "%consult [removed] Is it hard?"),
        ("%consult i failed prof. J. Smith in Jan. 2025! Why?", "%consult [removed] Why?"),
        ("%consult With Mrs. Li, I got a B. Is it hard?", "%consult [removed] Is it hard?"),
        ("%consult 我挂了Dr. Smith的课。难吗？", "%consult [removed]难吗？"),
        ("%consult --with df What should I take?", None),
        (
            "c.reply('焦虑'); c.ask('My GPA is 2. Why?')",
            "pass; c.ask('[removed] Why?')",
        ),
        ("c.brief('数', completed={\n'A 1': 'B'}, gpa=3)", "c.brief('数', completed={}, gpa=None)"),
        (
            "if x:\n    done = ['MAT 1']\n    %pathfinder demo",
            "if x:\n    done = {}\n    %pathfinder demo",
        ),
        ("done = False\nnot python", None),
    ],
)
def test_what_a_student_typed_about_themselves(tmp_path, source, shared):
    assert cleaned(tmp_path, source) == [shared or source]


@pytest.mark.parametrize("text", ["", "[]", '{"nbformat": 4, "cells": [{}]}'])
def test_a_damaged_notebook_is_named_and_leaves_no_folder(tmp_path, text):
    (path := tmp_path / "a.ipynb").write_text(text)
    with pytest.raises(SystemExit, match=r"a\.ipynb is damaged"):
        main(["share", str(path)])
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "source",
    [
        'grades = ["A+", "A"]\ngroup_key = "professor"\ngpa = 3.1',
        "import json\njson.load(open('a.json'))\nseen = set()\nseen.add('a')",
        "class Quiz:\n    pass\nQuiz().ask('What is 2 + 2?')",
        "import pathfinder_nb as pf\npf.Grades.load('grades')\npf.prerequisites.parse('MAT 21A')",
        "%coursescope search-reviews 'got an A --gpa' --course CODE 30",
        "x = 7 \\\n    % 2\nprint(x\n      != 1)",
    ],
)
def test_code_that_feeds_nothing_personal_is_left_alone(tmp_path, source):
    assert cleaned(tmp_path, source, "%pathfinder brief CODE 30 --gpa 2.6")[0] == source


def test_code_that_cannot_be_read_goes_whole_if_it_names_a_parameter(tmp_path):
    sources = ["%pathfinder prereqs CODE 30 --done CODE 15=D,\n  MOLE 2A=F", "c.brief(gpa=2.6"]
    assert cleaned(tmp_path, *sources) == ["# [removed]"] * 2


def test_a_course_that_is_also_looked_up_stays(tmp_path):
    source = "course = 'CODE 15'\nmine = {course: 'D'}\n%pathfinder prereqs $course --done $mine"
    assert cleaned(tmp_path, source) == [
        "course = 'CODE 15'\nmine = {}\n%pathfinder prereqs $course"
    ]


@pytest.mark.parametrize(("counts", "is_kept"), [((1, 2), True), ((3, 2), False), ((2, 5), False)])
def test_an_output_with_no_record_stays_only_if_it_ran_first(tmp_path, counts, is_kept):
    cells = list(map(nbformat.v4.new_code_cell, ["print(x)", "%pathfinder record MAT 21A D"]))
    cells[0].outputs = [nbformat.v4.new_output("stream", text="hello")]
    cells[0].execution_count, cells[1].execution_count = counts
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path := tmp_path / "a.ipynb")
    copy = safe_copy(path, personal_surface(), Omissions(tmp_path, 0, 0))
    assert ("hello" in str(copy.notebook)) is is_kept


def test_every_parameter_that_is_named_like_a_personal_one_is_marked():
    surface, names = personal_surface(), {"completed", "done", "gpa", "record", "roster"}
    flags = {flag.removeprefix("--") for each in COMMANDS.flags.values() for flag in each}
    assert flags & names <= surface.flags
    modules = [name for name in pf.__all__ if inspect.ismodule(getattr(pf, name))]
    for module in modules:
        for name in getattr(pf, module).__all__:
            if inspect.isfunction(function := getattr(getattr(pf, module), name)):
                marked = {slot.name for slot in surface.functions.get(f"{module}.{name}", ())}
                assert names.intersection(inspect.signature(function).parameters) <= marked


def test_it_lists_edits_lines_to_read_and_needs_and_check_runs_the_copy(tmp_path, capsys):
    cells = [
        nbformat.v4.new_markdown_cell("# Notes on Jane"),
        nbformat.v4.new_code_cell("import pathfinder_nb as pf, pytest\npf.Record.load('jane.csv')"),
        nbformat.v4.new_code_cell("pf.Catalog.load('catalog.csv')"),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path := tmp_path / "a.ipynb")
    (tmp_path / "jane.csv").write_text("course,grade\nMAT 21A,D\n")
    with pytest.raises(SystemExit, match="its notebook fails"):
        main(["share", str(path), "--check"])
    said = capsys.readouterr().out
    listed = ["cell 2, line 2: pf.Record()", "cell 1, line 1: # Notes on Jane", "\n  catalog.csv"]
    assert all(each in said for each in [*listed, "\n  pytest==", "cell 3: FileError"])
    assert "jane" not in str(list((tmp_path / "a-binder").rglob("*")))
    assert "pytest==" in (tmp_path / "a-binder/binder/requirements.txt").read_text()


def test_with_data_bundles_the_authors_replies_to_the_cleaned_code(tmp_path, monkeypatch, capsys):
    source = (
        "import pathfinder_nb as pf\ncs = pf.CourseScope()\nwith pf.snapshot('data.json'):\n"
        "    print(cs.catalog('CODE 30').prov_requested_at[0])"
    )
    with serving(coursescope_app()) as origin, pf.snapshot(tmp_path / "data.json"):
        recorded = pf.CourseScope(origin).catalog(["CODE 30", "MOLE 2A"])
    monkeypatch.setenv("PATHFINDER_COURSESCOPE_URL", origin)  # which is now off
    made = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    nbformat.write(made, path := tmp_path / "a.ipynb")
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
    assert records[1].beside == {"personal"} and "code30" in records[1].names


def test_the_first_releases_workbench_counts_as_personal(tmp_path):
    cell = nbformat.v4.new_code_cell("%pathfinder workbench")
    html = {"text/html": '<p class="pf-title"><strong>Got a C- in MOLE 2A</strong></p>'}
    cell.outputs = [nbformat.v4.new_output("display_data", html)]
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path := tmp_path / "a.ipynb")
    assert "MOLE" not in str(
        safe_copy(path, personal_surface(), Omissions(tmp_path, 0, 0)).notebook
    )


@pytest.mark.parametrize("part", range(2))
def test_no_marker_reaches_a_shared_folder_and_its_notebook_runs(part, tmp_path):
    counts, faults = try_notebook(part, tmp_path, PERSONAL[part::2])
    assert (faults, counts["markers_held"] > 0) == ([], True)


def test_the_first_version_of_output_metadata_is_understood(tmp_path):
    sample = Path(__file__).with_name("output-metadata-version-1.ipynb")
    shared = str(safe_copy(sample, personal_surface(), Omissions(tmp_path, 0, 0)).notebook)
    assert "D+" in sample.read_text() and "D+" not in shared
    assert "Differential Calculus" in shared

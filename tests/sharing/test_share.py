import re
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from pathfinder_nb.hosts._cli import main
from pathfinder_nb.hosts._personal_parameters import personal_surface
from pathfinder_nb.sharing._omissions import Omissions
from pathfinder_nb.sharing.notebooks._copy import safe_copy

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

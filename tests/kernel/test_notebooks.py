"""The shipped notebooks and the manual's examples, run from top to bottom."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.scripted_model import ChatServer, call, finish
from tests.support.servers import serving

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
EXAMPLE = re.compile(r"^```i?python\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
WITH_EXAMPLES = [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))]


def outputs_of(notebook, folder):
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def edited(name, before, after):
    notebook = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4)
    assert before in notebook.cells[1].source
    notebook.cells[1].source = notebook.cells[1].source.replace(before, after)
    return notebook


@pytest.fixture
def model(monkeypatch):
    script = [call("catalog", course="CALC 10C")], finish("CALC 10C has 4 units [e1.1].")
    with serving(ChatServer(*script, *script)) as origin:
        monkeypatch.setenv("PATHFINDER_MODEL", f"ollama:scripted@{origin}/v1")
        yield f"ollama:scripted@{origin}/v1"


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_with_no_model_and_no_stray_warning(path, tmp_path):
    outputs = outputs_of(nbformat.read(path, 4), tmp_path)
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert "image/svg+xml" in str(outputs) and "pf-unverified" not in str(outputs)


def test_the_first_cell_switches_to_the_live_service(real_origin, monkeypatch, tmp_path):
    monkeypatch.setenv("PATHFINDER_COURSESCOPE_URL", real_origin)
    outputs = str(outputs_of(edited("changing-major", "live = False", "live = True"), tmp_path))
    assert "MAT 021B" in outputs and "CALC" not in outputs


def test_the_first_cell_names_a_model(model, monkeypatch, tmp_path):
    monkeypatch.delenv("PATHFINDER_MODEL")
    notebook = edited("your-own-model", "model = None", f"model = {model!r}")
    assert "CALC 10C has" in str(outputs_of(notebook, tmp_path))


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page, model, tmp_path):
    cells = list(map(nbformat.v4.new_code_cell, EXAMPLE.findall(page.read_text("utf-8"))))
    assert outputs_of(nbformat.v4.new_notebook(cells=cells), tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]

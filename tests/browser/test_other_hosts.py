"""The Python API's views in Notebook 7 and in marimo."""

import subprocess
import sys
import textwrap

import pytest
from playwright.sync_api import expect

from tests.support.jupyterlab import (
    PATIENCE_MS,
    LabPage,
    free_port,
    refuse_other_origins,
    screenshot,
    wait_for,
)

CELLS = [
    "import pathfinder_nb as pf\n"
    "cs = pf.CourseScope(demo=True)\n"
    "reviews = cs.reviews(course='CALC 10A', limit=None)\n"
    "c = pf.Consultation(coursescope=cs)\n"
    "turn = c.brief(course='CALC 10A')",
    "pf.charts.rating_distribution(reviews)",
    "pf.explore(reviews)",
    "c",
]


@pytest.fixture
def page(browser, request):
    page = browser.new_page(viewport={"width": 1280, "height": 3200})
    page.set_default_timeout(PATIENCE_MS)
    yield page
    screenshot(request.node.name, page)
    page.close()


def use_every_view(page):
    expect(page.locator(".pf-chart svg text").first).to_be_visible()
    explorer = page.locator(".pf-explorer")
    explorer.get_by_label("Keyword").fill("exam")
    expect(explorer.locator("mark").first).to_have_text("exam", ignore_case=True)
    workbench = page.locator(".pf-workbench")
    expect(workbench).to_have_css("display", "grid")
    workbench.get_by_role("tab", name="Conclusions").click()
    expect(workbench.locator(".pf-chart:visible svg text").first).to_be_visible()
    expect(workbench.locator(".pf-exchange .pf-notice").last).to_contain_text("grade files")
    workbench.locator(".pf-answer .pf-figure", has_text="3.77").first.click()
    expect(workbench.locator(".pf-cited")).to_have_text("3.77")
    box = workbench.get_by_role("textbox")
    box.press_sequentially("prereqs for code 30")
    box.press("Enter")
    expect(workbench.locator(".pf-answer").last).to_contain_text("CODE 015")


def test_notebook_7(page, lab_server):
    pytest.importorskip("notebook")
    notebook = LabPage(page, lab_server, "notebook-7")
    notebook.write(*CELLS)
    page.goto(f"{lab_server.origin}/notebooks/{notebook.path.name}?token={lab_server.token}")
    notebook.wait_for_kernel()
    assert page.evaluate("window.jupyterapp.name") == "Jupyter Notebook"
    notebook.command("notebook:run-all-cells")
    use_every_view(page)
    notebook.shut_down_kernels()
    assert notebook.requests_elsewhere == []


def test_marimo(page, tmp_path):
    pytest.importorskip("marimo")
    cells = (
        f"@app.cell\ndef _():\n{textwrap.indent(cell, '    ')}\n    return\n" for cell in CELLS
    )
    notebook = tmp_path / "notebook.py"
    notebook.write_text("import marimo\napp = marimo.App()\n" + "".join(cells))
    (tmp_path / ".marimo.toml").write_text("[runtime]\nauto_instantiate = true\n")
    port = free_port()
    origin = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", "marimo", "edit", notebook, "--headless", "--no-token"]
    command += ["--skip-update-check", "--host=127.0.0.1", f"--port={port}"]
    refuse_other_origins(page, origin)
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.DEVNULL) as process:
        try:
            assert wait_for(f"{origin}/health", process)
            page.goto(origin)
            use_every_view(page)
        finally:
            process.terminate()

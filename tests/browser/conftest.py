import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support.jupyterlab import LabPage, running_lab


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def lab_server(browser, tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture(scope="session")
def lab_tab(browser):
    """One tab for all tests: loading JupyterLab takes longer than most of them."""
    return browser.new_page()


@pytest.fixture
def lab(lab_tab, lab_server, request):
    lab_tab.set_viewport_size({"width": 1280, "height": 2600})
    lab = LabPage(lab_tab, lab_server, request.node.originalname)
    failures = request.session.testsfailed
    yield lab
    if request.session.testsfailed > failures:
        lab.screenshot(f"failed-{request.node.originalname}")
        lab_tab.goto("about:blank")  # it may hold a dialog, or worse
    lab.tidy_up()
    assert lab.requests_elsewhere == []

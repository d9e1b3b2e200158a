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


@pytest.fixture
def lab(browser, lab_server, request):
    context = browser.new_context(viewport={"width": 1280, "height": 2600})
    lab = LabPage(context.new_page(), lab_server, request.node.originalname)
    yield lab
    lab.shut_down_kernels()
    context.close()
    assert lab.requests_elsewhere == []

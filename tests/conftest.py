import gc
import importlib
import os
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from pathfinder_nb.planning import solver
from tests.support.catalog_site import real_pages, site_of
from tests.support.real_campus import real_campus
from tests.support.servers import serving

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.register_profile("quick", settings.get_profile("seeded"), max_examples=20)

_ROOT = Path(__file__).parents[1]
_REFUSED = pytest.StashKey[Path]()
_FOLDER_MARKS = {
    _ROOT / "tests/browser": "browser",
    _ROOT / "tests/kernel": "kernel",
    _ROOT / "tests/local_model": "model",
}


def pytest_addoption(parser):
    parser.addoption(
        "--quick", action="store_true", help="leave out browsers, kernels and models; try less"
    )
    parser.addoption(
        "--no-skips", action="store_true", help="fail a test that skips, unless it needs a model"
    )


def pytest_configure(config):
    settings.load_profile("quick" if config.getoption("--quick") else "seeded")
    # A shell starts background jobs with SIGINT ignored, and the interrupt tests would hang.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Each xdist worker comes through here, and so has a folder of its own.
    folder = tempfile.TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    config.stash[_REFUSED] = refused = Path(folder.name, "refused")
    refused.touch()
    for name in list(os.environ):
        if name.startswith("PATHFINDER_") or name.upper().endswith(("_PROXY", "_API_KEY")):
            del os.environ[name]
    # Or each kernel and subprocess would compile the whole package again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.update(
        REFUSED_CONNECTIONS=str(refused),
        PYTHONPATH=os.pathsep.join(map(str, [_ROOT / "tests/support/network_guard", _ROOT])),
        PATHFINDER_DATA_DIR=str(Path(folder.name, "data")),
        # Nothing listens there, so a test that wants the public catalog must serve it.
        PATHFINDER_CATALOG_URL="http://127.0.0.1:9",
        IPYTHONDIR=str(Path(folder.name, "ipython")),
    )
    importlib.import_module("tests.support.network_guard.sitecustomize")


def pytest_ignore_collect(collection_path, config):
    # Before they are imported, which alone takes seconds.
    return (config.getoption("--quick") and collection_path in _FOLDER_MARKS) or None


def pytest_itemcollected(item):
    if mark := _FOLDER_MARKS.get(item.path.parent):
        item.add_marker(mark)
    if not {"real_origin", "real_catalog"}.isdisjoint(item.fixturenames):
        item.add_marker("slow")


def pytest_collection_finish():
    # The imported libraries live to the end, so no later garbage collection need look at them.
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    must_run = item.config.getoption("--no-skips") and not item.get_closest_marker("model")
    if report.skipped and must_run:
        report.outcome, report.longrepr = "failed", str(report.longrepr[2])
    return report


@pytest.fixture(autouse=True)
def refused_connections(pytestconfig):
    log = pytestconfig.stash[_REFUSED]
    yield log
    hosts = log.read_text()
    log.write_text("")
    assert not hosts, f"The test tried to leave this machine for {hosts}"


@pytest.fixture(autouse=True)
def unhurried_solver(monkeypatch):
    """So that no plan depends on the speed of the machine."""
    monkeypatch.setattr(solver, "TIME_LIMIT_SECONDS", 600)
    monkeypatch.setattr(solver, "_TIDYING_SECONDS", 600)


@pytest.fixture
def demo():
    return pf.CourseScope(demo=True)


@pytest.fixture(scope="session")
def real_origin():
    """The stand-in on loopback, loaded with the real data."""
    with serving(coursescope_app(real_campus())) as origin:
        yield origin


@pytest.fixture
def real(real_origin):
    return pf.CourseScope(real_origin)


@pytest.fixture(scope="session")
def real_catalog():
    """The public catalog's real pages, on loopback."""
    with site_of(real_pages()) as site:
        yield pf.Catalog(site.origin)


@pytest.fixture
def shell(capsys):
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.run_cell("%load_ext pathfinder_nb\n%pathfinder demo").raise_error()
    capsys.readouterr()
    yield shell
    InteractiveShell.clear_instance()

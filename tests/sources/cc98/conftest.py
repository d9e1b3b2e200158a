import warnings

import pytest

import pathfinder_nb as pf
from tests.support.forums import stand_in


@pytest.fixture(autouse=True)
def own_login(tmp_path, monkeypatch):
    monkeypatch.setenv("PATHFINDER_DATA_DIR", str(tmp_path / "data"))
    # Every search comes with its coverage; the tests read it from pf.info.
    warnings.simplefilter("ignore", pf.PathfinderWarning)


@pytest.fixture
def played():
    with stand_in() as running:
        yield running


@pytest.fixture
def forum(played):
    return played.logged_in()

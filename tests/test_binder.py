import tomllib
from pathlib import Path

from packaging.requirements import Requirement

from pathfinder_nb.sharing.notebooks.binder import BINDERS_OWN

ROOT = Path(__file__).parents[1]


def test_binder_pins_every_dependency():
    """Binder installs the package with --no-deps, so one that is not pinned would be missing."""
    lines = (ROOT / "binder/requirements.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needs = map(Requirement, project["dependencies"])
    unmet = [n.name for n in needs if n.name not in pins or pins[n.name] not in n.specifier]
    assert unmet == []


def test_our_pins_and_a_shared_folders_have_the_same_notebook_and_jupyterlab():
    pins = {f"{name}=={version}" for name, version in BINDERS_OWN.items()}
    for name in ("base.txt", "requirements.txt"):
        assert pins <= set((ROOT / "binder" / name).read_text().splitlines())
    assert BINDERS_OWN["notebook"].split(".")[1] == BINDERS_OWN["jupyterlab"].split(".")[1]

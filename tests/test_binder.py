import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]


def test_binder_pins_every_dependency():
    """Binder installs the package with --no-deps, so one that is not pinned would be missing."""
    lines = (ROOT / "binder/requirements.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needs = map(Requirement, project["dependencies"])
    unmet = [n.name for n in needs if n.name not in pins or pins[n.name] not in n.specifier]
    assert unmet == []

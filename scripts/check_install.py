"""Installs the project as a stranger would, with no Node, and runs the tour from that install.

    python scripts/check_install.py wheel sdist git binder

`git` and `binder` install what is committed. It needs `pip install build`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WAYS = ("wheel", "sdist", "git", "binder")


def path_without_node(folder: Path) -> str:
    """Links to every program on the PATH but Node's own."""
    folder.mkdir()
    for directory in filter(Path.is_dir, map(Path, os.environ["PATH"].split(os.pathsep))):
        for program in directory.iterdir():
            is_node = program.name.startswith(("node", "npm", "npx", "jlpm", "yarn"))
            if not (is_node or (folder / program.name).is_symlink()):
                (folder / program.name).symlink_to(program)
    return str(folder)


def check(way: str, folder: Path) -> None:
    venv.create(folder / "venv", with_pip=True)
    programs = folder / "venv" / "bin"
    path = f"{programs}{os.pathsep}{path_without_node(folder / 'programs')}"
    environment = {**os.environ, "PATH": path, "JUPYTERLAB_WORKSPACES_DIR": str(folder / "spaces")}
    assert not shutil.which("node", path=path)

    def run(*command: str | Path, cwd: Path = folder) -> None:
        subprocess.run(command, cwd=cwd, env=environment, check=True)

    install = ("pip", "install", "--quiet", "--disable-pip-version-check")
    if way == "binder":
        run("git", "clone", "--quiet", ROOT, "clone")
        run(*install, "--requirement", "binder/requirements.txt", cwd=folder / "clone")
        run("binder/postBuild", cwd=folder / "clone")
    elif way == "git":
        run(*install, f"git+{ROOT.as_uri()}")
    else:
        build = [sys.executable, "-m", "build", f"--{way}", f"--outdir={folder}/dist", str(ROOT)]
        subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
        run(*install, *(folder / "dist").iterdir())
    (notices,) = folder.glob("venv/**/pathfinder_nb/views/static/THIRD-PARTY-LICENSES.txt")
    assert "Apache ECharts" in notices.read_text("utf-8")
    run("jupyter", "execute", "--inplace", tour := folder / "venv/share/pathfinder-nb/tour.ipynb")
    assert "image/svg+xml" in tour.read_text("utf-8")
    print(f"{way}: the tour runs")


if __name__ == "__main__":
    if not sys.argv[1:] or set(sys.argv[1:]) - set(WAYS):
        sys.exit(__doc__)
    for chosen in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            check(chosen, Path(scratch))

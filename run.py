"""Sets up .venv on first use, then runs the product. It needs only Python 3.11 or later.

python run.py lab [JupyterLab options]    open the tour
python run.py test [pytest options]       run the tests
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
COMMANDS = {"lab": ["pathfinder-nb", "lab"], "test": ["python", "-m", "pytest"]}


def fingerprint() -> str:
    """Covers all that an editable install copies or builds."""
    sources = [ROOT / "pyproject.toml", *ROOT.glob("notebooks/*.ipynb")]
    sources += [*ROOT.glob("widgets/*.js*"), *ROOT.glob("widgets/src/**/*.*")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()


def install() -> None:
    stamp = VENV / "installed-from"
    if stamp.exists() and stamp.read_text() == fingerprint():
        return
    print("Installing into .venv. The first time takes a few minutes.", flush=True)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(SCRIPTS / "python"), "-m", "pip", "--disable-pip-version-check"]
    if subprocess.call([*pip, "install", "--quiet", "--editable", ".[test]"], cwd=ROOT):
        sys.exit("The install failed; pip's reason is above.")
    stamp.write_text(fingerprint())


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("pathfinder-nb needs Python 3.11 or later.")
    if not arguments or arguments[0] not in COMMANDS:
        sys.exit(__doc__)
    install()
    program, *fixed = COMMANDS[arguments[0]]
    environment = {**os.environ, "PATH": f"{SCRIPTS}{os.pathsep}{os.environ.get('PATH', '')}"}
    command = [str(SCRIPTS / program), *fixed, *arguments[1:]]
    process = subprocess.Popen(command, cwd=ROOT, env=environment)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # the child got it too, and decides whether to stop


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

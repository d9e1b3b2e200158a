"""Sets up .venv on first use, then runs the product. It needs only Python 3.11 or later.

python run.py lab [JupyterLab options]    open the tour
python run.py test [pytest options]       run the tests
python run.py quick [pytest options]      run the fast ones, with no browser, kernel or model
python run.py lint                        run the linters and type checkers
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
# worksteal hands out long runs of neighbouring tests, so few fixtures are built twice.
PYTEST = ["python", "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
COMMANDS = {
    "lab": ["pathfinder-nb", "lab"],
    "test": PYTEST,
    "quick": [*PYTEST, "--quick", "-m", "not slow"],
}
EXTRAS = {
    "lab": ["test"],
    "test": ["test", "hosts"],
    "quick": ["test"],
    "lint": ["test", "hosts", "lint"],
}
LINTERS = [
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["lint-imports"],
    ["mypy"],
    ["npm", "--prefix", "widgets", "run", "check"],
]


def fingerprint() -> str:
    """Covers all that an editable install copies or builds."""
    sources = [ROOT / "pyproject.toml", *ROOT.glob("notebooks/*.ipynb")]
    sources += [*ROOT.glob("widgets/*.js*"), *ROOT.glob("widgets/src/**/*.*")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()


def install(*extras: str) -> None:
    stamps, current = [VENV / f"installed-{extra}" for extra in extras], fingerprint()
    if all(stamp.exists() and stamp.read_text() == current for stamp in stamps):
        return
    print("Installing into .venv. The first time takes a few minutes.", flush=True)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = ["python", "-m", "pip", "--disable-pip-version-check"]
    if run([*pip, "install", "--quiet", "--editable", f".[{','.join(extras)}]"]):
        sys.exit("The install failed; pip's reason is above.")
    for stamp in stamps:
        stamp.write_text(fingerprint())


def run(command: list[str]) -> int:
    """Runs one of .venv's programs, and returns its exit status."""
    program, *arguments = command
    environment = {**os.environ, "PATH": f"{SCRIPTS}{os.pathsep}{os.environ.get('PATH', '')}"}
    process = subprocess.Popen([SCRIPTS / program, *arguments], cwd=ROOT, env=environment)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # the child got it too, and decides whether to stop


def lint() -> int:
    for linter in LINTERS:
        if status := run(linter):
            return status
    return 0


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("pathfinder-nb needs Python 3.11 or later.")
    if arguments == ["lint"]:
        install(*EXTRAS["lint"])
        return lint()
    if not arguments or arguments[0] not in COMMANDS:
        sys.exit(__doc__)
    install(*EXTRAS[arguments[0]])
    return run([*COMMANDS[arguments[0]], *arguments[1:]])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

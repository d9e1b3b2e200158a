"""`%pathfinder status`."""

from __future__ import annotations

import platform
from datetime import UTC, datetime
from importlib.metadata import version

from ....core._errors import SettingsError
from ....core._files import path_of, write_file
from ....core._loop import run
from ....core._model_name import ModelName
from ....core._settings import load_settings
from ....sources.coursescope._diagnosis import diagnose
from ..parsing._command import Context
from ..parsing._words import Word, phrase

_PACKAGES = ("pathfinder-nb", "jupyterlab", "ipykernel", "anywidget", "pandas", "pydantic-ai-slim")


def status(context: Context, *, check: bool = False, save: list[Word] | None = None) -> None:
    """status [--check] [--save FILE]
    Show versions, sources and model. --check calls each CourseScope endpoint once, and reports
    any surprise in its reply. The report holds no secret, comment or account data."""
    notebook = context.notebook
    versions = [f"{name} {version(name)}" for name in _PACKAGES]
    lines = [
        f"Versions  {', '.join(versions)}, Python {platform.python_version()}",
        f"Reviews   {notebook.coursescope()!r}",
        f"Forum     {notebook.forum()!r}",
        f"Model     {_model()}",
        f"Glossary  {notebook.glossary._catalog.name if notebook.glossary else 'none'}",
        "If widgets do not appear after installing, restart JupyterLab and reload the page.",
    ]
    if check:
        report = run(diagnose(notebook.coursescope()._client))
        lines.append(f"\nCourseScope on {datetime.now(UTC):%Y-%m-%d}:")
        for endpoint, result, detail in report.to_numpy():
            lines.append(f"{result:10}{endpoint}  {detail}".rstrip())
    print(text := "\n".join(lines))
    if save:
        write_file(path_of(phrase(save)), f"{text}\n".encode(errors="replace"))


def _model() -> str:
    """Through the parser, which repeats no text that may be a misplaced key."""
    if not (model := load_settings().model):
        return "none; %consult says how to set one"
    try:
        return str(ModelName.parse(model))
    except SettingsError as error:
        return str(error)

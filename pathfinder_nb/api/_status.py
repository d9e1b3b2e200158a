"""The report of `%pathfinder status`. It holds no secret, comment or account data."""

from __future__ import annotations

import platform
from datetime import UTC, datetime
from importlib.metadata import version

from ..core._errors import SettingsError
from ..core._loop import run
from ..core._model_name import ModelName
from ..core._settings import load_settings
from ..core.queries._service import client_of
from ..core.text._language import say
from ..sources.coursescope._diagnosis import diagnose
from ._cc98 import CC98
from ._coursescope import CourseScope
from ._glossary import catalog_of
from ._session import Session

_PACKAGES = ("pathfinder-nb", "jupyterlab", "ipykernel", "anywidget", "pandas", "pydantic-ai-slim")


def status_report(session: Session, *, check: bool) -> str:
    versions = ", ".join(f"{name} {version(name)}" for name in _PACKAGES)
    scope, glossary = session.service(CourseScope), catalog_of(session.glossary)
    rows = {
        say("Versions", "版本"): f"{versions}, Python {platform.python_version()}",
        say("Reviews", "评价"): repr(scope),
        say("Forum", "论坛"): repr(session.service(CC98)),
        say("Model", "模型"): _model(),
        say("Glossary", "术语表"): glossary.name if glossary else say("none", "无"),
    }
    lines = [f"{name:10}{value}" for name, value in rows.items()]
    lines.append(
        say(
            "If widgets do not appear after installing, restart JupyterLab and reload the page.",
            "如果安装后小部件没有出现，请重启 JupyterLab 并刷新页面。",
        )
    )
    if check:
        report = run(diagnose(client_of(scope)))
        lines.append(f"\nCourseScope on {datetime.now(UTC):%Y-%m-%d}:")
        for endpoint, result, detail in report.to_numpy():
            lines.append(f"{result:10}{endpoint}  {detail}".rstrip())
    return "\n".join(lines)


def _model() -> str:
    """Through the parser, which repeats no text that may be a misplaced key."""
    if not (model := load_settings().model):
        return say("none; %consult says how to set one", "无；%consult 会说明如何设置")
    try:
        return str(ModelName.parse(model))
    except SettingsError as error:
        return str(error)

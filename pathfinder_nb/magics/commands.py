"""`%pathfinder`: its table of commands, and those for files, sharing and status."""

from __future__ import annotations

import contextlib
import platform
import re
import warnings
from datetime import UTC, datetime
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..core.errors import InvalidArgumentError, PathfinderWarning, SettingsError
from ..core.files import path_of, save_file
from ..core.frames import info
from ..core.language import Phrase, say
from ..core.loop import run
from ..core.services import FileService, Service, client_of, source_of, use_everywhere
from ..core.settings import ModelName, load_settings
from ..core.shell import running_shell
from ..glossary.glossaries import Glossary, catalog_of
from ..sources.cc98.service import CC98
from ..sources.coursescope.diagnosis import diagnose
from ..sources.coursescope.service import CourseScope
from ..sources.grades.service import Grades
from ..sources.registry import all_sources, service_class
from .binder import Commands, Context, Word, choose, phrase, show_help, show_note
from .consult_commands import BRIEF_COMMANDS, CONSULTATION_COMMANDS
from .degree_commands import DEGREE_COMMANDS
from .forum_commands import FORUM, share_forum
from .planning_commands import PLAN_COMMANDS, ROSTER_COMMANDS
from .record_commands import RECORD_COMMANDS
from .session import Session
from .source_commands import COURSESCOPE, QueryMagic

if TYPE_CHECKING:
    from ..sharing.snapshots import Snapshot


# `%pathfinder grades load`, and the same for any other source that reads files.


def file_commands(service: type[Service[Any]]) -> Commands | None:
    if not issubclass(service, FileService):
        return None

    def load(context: Context, *place: Word) -> object:
        """load PLACE
        Read a file, a folder or a URL, and use it in every magic and consultation."""
        loaded = use_everywhere(service, phrase(place))
        if context.session.demo:
            show_note(
                say(
                    "The demo campus is on, so this is used only after %pathfinder demo off.",
                    "演示校园已开启，因此要在 %pathfinder demo off 之后才会使用它。",
                )
            )
        return loaded

    return Commands(f"%pathfinder {source_of(service).name}", (load,))


# The `%pathfinder` commands that make something to share.


def _export(
    context: Context,
    *file: Word,
    preview: bool = False,
    put_back: list[Word] | None = None,
    for_student: bool = False,
    keep_forum: bool = False,
    keep_personal: bool = False,
    memo: bool = False,
    whole: bool = False,
) -> pd.DataFrame | None:
    """export FILE [--preview] [--put-back N] [--for-student] [--keep-forum] [--memo|--whole]
    Write a report (.html, .md) or the evidence (.xlsx), fit to publish. --preview lists what that
    leaves out, and --put-back keeps questions by number. --for-student, or --keep-personal, keeps
    all that is about the student. Right after a memo, or with --memo, it writes the memo alone;
    --whole writes the report all the same."""
    numbers = re.findall(r"[^\s,\[\]()]+", phrase(put_back or []))
    choices: dict[str, Any] = {
        "keep_forum": keep_forum,
        "keep_personal": keep_personal or for_student,
        "put_back": [int(each) if each.isdecimal() else each for each in numbers],
    }
    if preview:
        return context.session.consultation().preview_export(**choices)
    if not file:
        raise InvalidArgumentError(
            say("Write %pathfinder export FILE.", "请写成 %pathfinder export FILE。")
        )
    choices["memo"] = memo if memo or whole else None
    show_note(repr(context.session.consultation().export(phrase(file), **choices)))
    return None


class _KernelSnapshot:
    """A snapshot that stays in use from cell to cell, and is saved after each."""

    def __init__(self) -> None:
        self.current: Snapshot | None = None
        self._in_use = contextlib.ExitStack()

    def start(self, snapshot: Snapshot) -> None:
        self.current = self._in_use.enter_context(snapshot)
        if shell := running_shell():
            shell.events.register("post_run_cell", self._save)
            self._in_use.callback(shell.events.unregister, "post_run_cell", self._save)

    def stop(self) -> None:
        self.current = None
        self._in_use.close()

    def _save(self, _result: object) -> None:
        # An empty file would be replayed after a restart, and every request would fail.
        if self.current and self.current.is_recording and len(self.current.requests):
            self.current.save()


_kernel = _KernelSnapshot()


def _snapshot(_: Context, *file: Word) -> pd.DataFrame | None:
    """snapshot [FILE|off]
    Record CourseScope's replies to FILE from now on or, if it exists, replay them. With no FILE,
    list the requests in the snapshot."""
    from ..sharing.snapshots import snapshot

    name, current = phrase(file), _kernel.current
    if name.lower() == "off":
        _kernel.stop()
    elif name:
        is_under_way = current and current.is_recording and current.path == path_of(name)
        if not is_under_way:  # running this cell again must not end the recording
            chosen = snapshot(name)
            _kernel.stop()
            _kernel.start(chosen)
    if _kernel.current is None:
        show_note(say("No snapshot is in use.", "当前没有使用快照。"), "public")
        return None
    show_note(repr(_kernel.current), "public")
    return None if name else _kernel.current.requests


_SHARING_COMMANDS = (_export, _snapshot)


# The report of `%pathfinder status`. It holds no secret, comment or account data.

_PACKAGES = ("pathfinder-nb", "jupyterlab", "ipykernel", "anywidget", "pandas", "pydantic-ai-slim")


def status_report(session: Session, *, check: bool) -> str:
    versions = ", ".join(f"{name} {version(name)}" for name in _PACKAGES)
    scope, in_use = session.service(CourseScope), session.name_in_use
    glossary = session.engine(in_use).audit.catalog if in_use else catalog_of(session.glossary)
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


def status(context: Context, *, check: bool = False, save: list[Word] | None = None) -> None:
    """status [--check] [--save FILE]
    Show versions, sources and model. --check calls each CourseScope endpoint once, and reports
    any surprise in its reply. The report holds no secret, comment or account data."""

    print(text := status_report(context.session, check=check))
    if save:
        save_file(path_of(phrase(save)), f"{text}\n".encode(errors="replace"), suffix=".txt")


# The table of commands, and the short ones.

_DEMO_ON = Phrase(
    "The demo campus is on: every course, person and review is invented. "
    "Its subjects are CALC, CODE, COIN, DATA, FOLK, MOLE, MUSE, ROCK and WORD.",
    "演示校园已开启：所有课程、人物和评价均为虚构。"
    "学科有 CALC、CODE、COIN、DATA、FOLK、MOLE、MUSE、ROCK 和 WORD。",
)
_DEMO_OFF = Phrase("The demo campus is off.", "演示校园已关闭。")
_ANOTHER_CONSULTATION = Phrase(
    " Demo and real evidence never mix, so the consultation in use is now {now}, not {before}. "
    "To go back, write %pathfinder use {before}.",
    "演示数据与真实数据不能混用，所以当前使用的是 {now}，而不再是 {before}。"
    "要切换回去，请输入 %pathfinder use {before}。",
)


def _demo(context: Context, switch: Word | None = None) -> None:
    """demo [off]
    Use the invented demo campus in every magic, or go back to the real services."""
    choice = phrase([switch]).lower() if switch else "on"
    if choice not in ("on", "off"):
        raise InvalidArgumentError(
            say(
                "Write %pathfinder demo, or %pathfinder demo off.",
                "请写 %pathfinder demo 或 %pathfinder demo off。",
            )
        )
    session = context.session
    before = session.name_in_use
    session.switch_demo(on=choice == "on")
    note = _DEMO_ON.say() if session.demo else _DEMO_OFF.say()
    if before and before != session.name_in_use:
        now = session.name_in_use or say("a new one", "一个新的咨询")
        note += _ANOTHER_CONSULTATION.say(before=before, now=now)
    show_note(note, "public")


def _chart(context: Context, frame: Word, kind: Word | None = None) -> object:
    """chart FRAME [KIND]
    Draw the variable FRAME, with the chart that fits it or any of pf.charts."""
    from .. import charts as _charts

    charts = {name.replace("_", "-"): getattr(_charts, name) for name in _charts.__all__}
    return choose("chart", kind.text if kind else "auto", charts)(context.value_of(frame))


def _explore(context: Context, frame: Word, *, themes: list[Word] | None = None) -> object:
    """explore FRAME [--themes THEMES]
    Filter and read the reviews or forum hits in the variable FRAME. With the result of
    pf.stats.themes, each theme opens its reviews."""
    from ..views.notebook_api import explore

    return explore(context.value_of(frame), context.value_of(themes[0]) if themes else None)


def _grade_trends(context: Context, *subject: Word) -> pd.DataFrame:
    """grade-trends [SUBJECT]
    Test each course's official grades for a change, in one subject or in all."""
    from ..stats import grade_trends

    with warnings.catch_warnings(action="ignore", category=PathfinderWarning):
        found = grade_trends(context.session.service(Grades), phrase(subject) or None)
    for note in info(found).notes:
        show_note(note)
    return found


def _glossary(
    context: Context, *source: Word, en: list[Word] | None = None, zh: list[Word] | None = None
) -> object:
    """glossary [FILE|URL|default|off] [--en HEADING] [--zh HEADING]
    Use an office's approved wording in every consultation, and show it. The flags say which
    column is which, where the headings do not."""
    session, name = context.session, phrase(source)
    if name.lower() in ("default", "off"):
        session.use_glossary(Glossary() if name.lower() == "default" else None)
    elif name:
        columns = {field: phrase(words) for field, words in {"en": en, "zh": zh}.items() if words}
        session.use_glossary(Glossary.load(name, columns=columns))
    return session.glossary


COMMANDS = Commands(
    "%pathfinder",
    (
        _demo,
        _chart,
        _explore,
        _grade_trends,
        *RECORD_COMMANDS,
        *DEGREE_COMMANDS,
        *PLAN_COMMANDS,
        *ROSTER_COMMANDS,
        *BRIEF_COMMANDS,
        *CONSULTATION_COMMANDS,
        *_SHARING_COMMANDS,
        share_forum,
        _glossary,
        status,
    ),
)


def source_magics() -> dict[str, QueryMagic]:
    """`%pathfinder NAME`, for each source that has no magic of its own."""
    return {
        source.name: QueryMagic(
            f"%pathfinder {source.name}",
            service_class(source),
            file_commands(service_class(source)),
        )
        for source in all_sources()
        if source not in (COURSESCOPE.source, FORUM.source)
    }


def run_command(context: Context, line: str) -> object:
    name, *rest = line.split(maxsplit=1) or ["help"]
    if name.lower() in COMMANDS.by_name:
        return COMMANDS.run(context, line)
    magics = source_magics()
    if name in ("help", "--help", "-h"):
        queries = {f"{each} QUERY": magic.source.description for each, magic in magics.items()}
        see_also = "See also %coursescope, %cc98 and %consult."
        show_help("%pathfinder COMMAND", see_also, COMMANDS.help_rows | queries)
        return None
    chosen = choose("%pathfinder", name, {**COMMANDS.by_name, **magics})
    if isinstance(chosen, QueryMagic):
        return chosen.run(context, "".join(rest))
    return COMMANDS.run(context, line)

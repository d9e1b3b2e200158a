"""`%pathfinder`."""

from __future__ import annotations

from ....core._errors import InvalidArgumentError
from .._output import choose, show_help, show_note
from ..parsing._command import Commands, Context
from ..parsing._words import Word, phrase
from . import _advising as _advising_commands
from . import _consultations as _consultation_commands
from ._forum import share_forum
from ._status import status


def _demo(context: Context, switch: Word | None = None) -> None:
    """demo [off]
    Use the invented demo campus in every magic, or go back to the real services."""
    choice = phrase([switch]).lower() if switch else "on"
    if choice not in ("on", "off"):
        raise InvalidArgumentError("Write %pathfinder demo, or %pathfinder demo off.")
    context.notebook.demo = choice == "on"
    show_note(
        "The demo campus is on: every course, person and review is invented. "
        "Its subjects are CALC, CODE, COIN, DATA, MOLE and WORD."
        if context.notebook.demo
        else "The demo campus is off."
    )


def _chart(context: Context, frame: Word, kind: Word | None = None) -> object:
    """chart FRAME [KIND]
    Draw the variable FRAME, with the chart that fits it or any of pf.charts."""
    from ....api import _charts

    charts = {name.replace("_", "-"): getattr(_charts, name) for name in _charts.__all__}
    return choose("chart", kind.text if kind else "auto", charts)(context.value_of(frame))


def _explore(context: Context, frame: Word) -> object:
    """explore FRAME
    Filter and read the reviews or forum hits in the variable FRAME."""
    from ....api._widgets import explore

    return explore(context.value_of(frame))


def _glossary(context: Context, *source: Word) -> object:
    """glossary [FILE|URL|default|off]
    Use an office's approved wording in every consultation, and show it."""
    from ....api._glossary import Glossary

    notebook, name = context.notebook, phrase(source)
    if name.lower() in ("default", "off"):
        notebook.use_glossary(Glossary() if name.lower() == "default" else None)
    elif name:
        # In use before it is read: if that fails, questions must not go on with the default.
        notebook.use_glossary(glossary := Glossary._unread(name))
        glossary._read()
    return notebook.glossary


COMMANDS = Commands(
    "%pathfinder",
    (
        _demo,
        _chart,
        _explore,
        *_advising_commands.COMMANDS,
        *_consultation_commands.COMMANDS,
        share_forum,
        _glossary,
        status,
    ),
)


def run_command(context: Context, line: str) -> object:
    if line.strip() in ("", "help", "--help", "-h"):
        see_also = "See also %coursescope, %cc98 and %consult."
        show_help("%pathfinder COMMAND", see_also, COMMANDS.help_rows)
        return None
    return COMMANDS.run(context, line)

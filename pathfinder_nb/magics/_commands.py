"""`%pathfinder`. A command's first line of documentation is its usage, and the rest its help."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from ..core._errors import InvalidArgumentError
from ..core._settings import load_settings
from ._notebook import Notebook
from ._output import choose, show_help, show_note
from ._words import Word, asks_for_help, split_words, variable


@dataclass(frozen=True)
class _Context:
    notebook: Notebook
    variables: Mapping[str, object]

    def value_of(self, word: Word) -> Any:
        return variable(word.text, self.variables) if word.kind == "plain" else word.value


def _demo(context: _Context, switch: Word | None = None) -> None:
    """demo [off]
    Use the invented demo campus in every magic, or go back to the real services."""
    choice = switch.text.lower() if switch else "on"
    if choice not in ("on", "off"):
        raise InvalidArgumentError("Write %pathfinder demo, or %pathfinder demo off.")
    context.notebook.demo = choice == "on"
    show_note(
        "The demo campus is on: every course, person and review is invented. "
        "Its subjects are CALC, CODE, COIN, DATA, MOLE and WORD."
        if context.notebook.demo
        else "The demo campus is off."
    )


def _chart(context: _Context, frame: Word) -> object:
    """chart FRAME
    Draw the ratings in the variable FRAME."""
    from ..api._charts import rating_distribution

    return rating_distribution(context.value_of(frame))


def _workbench(context: _Context) -> object:
    """workbench
    Show the consultation. `c = %pathfinder workbench` gives it to Python."""
    return context.notebook.consultation()


def _new(context: _Context) -> None:
    """new
    Start a new consultation."""
    context.notebook.consultation(fresh=True)
    show_note("The next question starts a new consultation.")


def _status(context: _Context) -> None:
    """status
    Show the settings in force. It makes no request."""
    print(f"pathfinder-nb {version('pathfinder-nb')}")
    print(f"Reviews  {context.notebook.coursescope()!r}")
    print(f"Forum    {context.notebook.forum()!r}")
    print(f"Model    {load_settings().model or 'none; %consult says how to set one'}")
    print("If widgets do not appear after installing, restart JupyterLab and reload the page.")


_COMMANDS: dict[str, Callable[..., object]] = {
    command.__name__[1:]: command for command in (_demo, _chart, _workbench, _new, _status)
}


def run_command(notebook: Notebook, line: str, variables: Mapping[str, object]) -> object:
    words = split_words(line, variables)
    if not words or asks_for_help(words) or words[0].text == "help":
        rows = dict(_usage_and_help(command) for command in _COMMANDS.values())
        show_help("%pathfinder COMMAND", "See also %coursescope, %cc98 and %consult.", rows)
        return None
    command = choose("%pathfinder", words[0].text, _COMMANDS)
    arguments = _Context(notebook, variables), *words[1:]
    try:
        inspect.signature(command).bind(*arguments)
    except TypeError:
        raise InvalidArgumentError(f"Write %pathfinder {_usage_and_help(command)[0]}.") from None
    return command(*arguments)


def _usage_and_help(command: Callable[..., object]) -> tuple[str, str]:
    usage, _, meaning = (inspect.getdoc(command) or "").partition("\n")
    return usage, meaning

"""What the magics say besides their results: notes, help, and what is wrong with a command."""

from __future__ import annotations

import contextlib
import difflib
import sys
import textwrap
import warnings
from collections.abc import Iterator, Mapping
from html import escape
from typing import TypeVar

from IPython.core.getipython import get_ipython
from IPython.display import display

from ...core._errors import InvalidArgumentError, PathfinderWarning
from ...core._privacy import output_metadata
from ...core.frames._origins import Privacy
from ...core.text._language import say
from ...core.text._messages import did_you_mean

T = TypeVar("T")

_WIDTH = 80
_WIDEST_NAME = 26
_NOTE_STYLE = "border-left: 3px solid orange; padding-left: 8px"


def show_note(text: str, *holds: Privacy) -> None:
    """Without a privacy class, `share` drops it once anything private has run."""
    if get_ipython() is None:
        print(f"Note: {text}", file=sys.stderr)
        return
    html = f'<div class="tex2jax_ignore mathjax_ignore" style="{_NOTE_STYLE}">{escape(text)}</div>'
    note = {"text/html": html, "text/plain": f"Note: {text}"}
    display(note, raw=True, metadata=output_metadata(*holds))


@contextlib.contextmanager
def notes_for_warnings() -> Iterator[None]:
    with warnings.catch_warnings(record=True, action="always", category=PathfinderWarning) as found:
        yield
    for warning in found:
        show_note(str(warning.message))


def show_help(usage: str, description: str, rows: Mapping[str, str]) -> None:
    print(f"Usage: {usage}\n\n{description}\n")
    indent = min(max(map(len, rows), default=0), _WIDEST_NAME) + 4
    for name, meaning in rows.items():
        first = f"  {name}".ljust(indent)
        if len(name) > _WIDEST_NAME:
            print(first)
            first = " " * indent
        text = " ".join(meaning.split())
        print(textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=" " * indent))


def choose(magic: str, typed: str, commands: Mapping[str, T]) -> T:
    name = typed.lower().replace("_", "-")
    if name in commands:
        return commands[name]
    close = difflib.get_close_matches(name, commands, n=1)
    hint = did_you_mean(close, f"{magic} --help")
    raise InvalidArgumentError(
        say(
            f"{magic} has no command {typed[:40]!r}. {hint}",
            f"{magic} 没有 {typed[:40]!r} 这个命令。{hint}",
        )
    )

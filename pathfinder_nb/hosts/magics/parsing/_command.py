"""A subcommand is a function. Its first line of documentation is its usage, the rest its help.

Its parameters say how the line is read: a positional one takes a word, a keyword-only one is a
flag, and one named `text` takes the rest of the line exactly as typed.
"""

from __future__ import annotations

import inspect
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ....api._session import Session
from ....core._errors import InvalidArgumentError
from ....core.text._language import say
from .._output import choose, notes_for_warnings, show_help
from ._binding import flag_of
from ._words import Word, split_words, variable

Command = Callable[..., object]


@dataclass(frozen=True)
class Context:
    session: Session
    variables: Mapping[str, object]
    awaited: list[Awaitable[None]] | None = None
    """What the running cell will wait for; None if it cannot wait."""

    def value_of(self, word: Word) -> Any:
        return variable(word.text, self.variables) if word.kind == "plain" else word.value


class Commands:
    def __init__(self, magic: str, commands: Iterable[Command]) -> None:
        self._magic = magic
        self.by_name = {_usage_and_help(command)[0].split()[0]: command for command in commands}

    @property
    def help_rows(self) -> dict[str, str]:
        return dict(_usage_and_help(command) for command in self.by_name.values())

    @property
    def flags(self) -> dict[str, list[str]]:
        return {
            name: [
                flag_of(each.name)
                for each in inspect.signature(command).parameters.values()
                if each.kind is each.KEYWORD_ONLY
            ]
            for name, command in self.by_name.items()
        }

    def run(self, context: Context, line: str) -> object:
        name, *rest = line.split(maxsplit=1)
        command, text = choose(self._magic, name, self.by_name), "".join(rest).strip()
        usage, meaning = _usage_and_help(command)
        if text in ("--help", "-h"):
            show_help(f"{self._magic} {usage}", meaning, {})
            return None
        signature = inspect.signature(command)
        words, flags = _read(signature, text, context)
        try:
            signature.bind(context, *words, **flags)
        except TypeError:
            raise InvalidArgumentError(
                say("Write ", "请写成 ") + f"{self._magic} {usage}."
            ) from None
        with notes_for_warnings():
            return command(context, *words, **flags)


def _read(
    signature: inspect.Signature, line: str, context: Context
) -> tuple[list[Any], dict[str, Any]]:
    if "text" in signature.parameters:
        return list(line.split(maxsplit=len(signature.parameters) - 2)), {}
    words: list[Word] = []
    flags: dict[str, Any] = {}
    into, rest = words, deque(split_words(line, context.variables))
    while rest:
        word = rest.popleft()
        if word.kind != "flag":
            into.append(word)
        elif (flag := signature.parameters.get(word.text)) and flag.default is False:
            flags[word.text], into = True, words
        elif rest and rest[0].kind != "flag":
            into = flags.setdefault(word.text, [])
            if into:
                into.append(Word("comma", ",", ","))
        else:
            raise InvalidArgumentError(
                say(
                    f"--{word.text} needs a value, or is no flag here.",
                    f"--{word.text} 缺少值，或者这里没有这个选项。",
                )
            )
    return words, flags


def _usage_and_help(command: Command) -> tuple[str, str]:
    usage, _, meaning = (inspect.getdoc(command) or "").partition("\n")
    return usage, meaning

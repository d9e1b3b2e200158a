"""A source's magic: each subcommand is a method, and its help comes from the query."""

from __future__ import annotations

import warnings
from typing import Any

from ..core.arguments import Words
from ..core.errors import PathfinderWarning
from ..core.frames import info
from ..core.queries import Parameter, Query
from ..core.services import Service, source_of
from ..sources.coursescope.service import CourseScope
from .binder import (
    Commands,
    Context,
    asks_for_help,
    bind,
    choose,
    flag_of,
    positional,
    show_help,
    show_note,
    split_words,
)


class QueryMagic:
    def __init__(
        self, name: str, service: type[Service[Any]], others: Commands | None = None
    ) -> None:
        self._name, self._service = name, service
        self._others = others or Commands(name, ())
        self.source = source_of(service)
        self._listed = {query.command: query for query in self.source.queries}

    @property
    def flags(self) -> dict[str, list[str]]:
        return self._others.flags | {name: _flags(query) for name, query in self._listed.items()}

    def run(self, context: Context, line: str) -> object:
        # Before the line is split, since an error there would repeat a misplaced password.
        if "".join(line.split()[:1]).lower().replace("_", "-") in self._others.by_name:
            return self._others.run(context, line)
        words = split_words(line, context.variables)
        if not words or asks_for_help(words[:1]) or words[0].text == "help":
            self._show_commands()
            return None
        query: Any = choose(self._name, words[0].text, {**self._listed, **self._others.by_name})
        if asks_for_help(words):
            self._show_usage(words[0].text, query)
            return None
        arguments = bind(query, words[1:])
        with warnings.catch_warnings(action="ignore", category=PathfinderWarning):
            frame = getattr(context.session.service(self._service), query.name)(**arguments)
        for note in info(frame).notes:
            from ..evidence.meanings import privacy_of  # late, since it loads every source

            show_note(note, *privacy_of(frame))
        return frame

    def _show_commands(self) -> None:
        show_help(
            f"{self._name} COMMAND ...",
            "Each query returns a DataFrame, and has its own --help.",
            {name: query.summary for name, query in self._listed.items()} | self._others.help_rows,
        )

    def _show_usage(self, command: str, query: Query[Any, ...]) -> None:
        leading = positional(query)
        rows = {
            each.name.upper() if each in leading else _flag_usage(each): _described(each)
            for each in query.parameters
        }
        if query.is_paged:
            rows["--all"] = "Read every page"
        names = [
            each.name.upper() if each.required else f"[{each.name.upper()}]" for each in leading
        ]
        show_help(f"{self._name} {command} {' '.join(names)} [flags]", query.description, rows)


def _flags(query: Query[Any, ...]) -> list[str]:
    flags = [flag_of(each.name) for each in query.parameters]
    return [*flags, "--all"] if query.is_paged else flags


def _flag_usage(parameter: Parameter) -> str:
    return flag_of(parameter.name) + ("" if parameter.words is Words.SWITCH else " VALUE")


def _described(parameter: Parameter) -> str:
    has_default = not parameter.required and parameter.default not in (None, False)
    return parameter.description + (f" (default: {parameter.default})" if has_default else "")


COURSESCOPE = QueryMagic("%coursescope", CourseScope)

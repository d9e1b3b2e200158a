"""Takes what is personal out of one of our magics."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ....consultation.privacy import Names
from ...omissions import REMOVED
from ._asked import public_part
from ._surface import Surface, Takes

_DASHES = "(?:--|—|–|－－)"
_QUOTED = r"""(?<![^\s,=])(?:["“”＂].*?["“”＂]|['‘’].*?['‘’])(?![^\s,，、])"""
_QUOTED_OR_FLAG = re.compile(rf"{_QUOTED}|(?<![^\s,，、]){_DASHES}(?P<flag>[A-Za-z][\w-]*)")
_CONSULT_FLAG = re.compile(
    rf"\s*{_DASHES}(?P<flag>with|name)(?:=|\s+)(?P<value>{_QUOTED}|\S+?(?:\s*[,，]\s*\S+?)*(?=\s|$))",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"\s#(?:\s.*)?$")
_NAME = re.compile(r"[^\W\d]\w*")
_EXPANDED = re.compile(r"[${]([^\W\d]\w*)")


@dataclass
class Cleaned:
    text: str
    """What follows the magic's name."""
    stand_in: str | None = None
    """Python for its result, if the whole magic has to go."""
    fed_by: list[tuple[str, Takes | None]] = field(default_factory=list)
    """The variables that gave it something personal."""


def clean_magic(name: str, typed: str, surface: Surface, names: Names) -> Cleaned:
    line = typed.replace("\\\n", " ")
    if name == "consult":
        cleaned = _consult(line, names)
    else:
        command, *words = line.split(maxsplit=1) or [""]
        stand_in = surface.commands.get(command.lower()) if name == "pathfinder" else None
        if stand_in and "".join(words).strip() not in ("", "--help", "-h", "clear"):
            return Cleaned(f" {command} {REMOVED}", stand_in, _variables("".join(words)))
        cleaned = _without_personal_flags(line, surface)
    if cleaned.text == line:
        cleaned.text = typed
    return cleaned


def names_in_magic(text: str) -> list[str]:
    """Some commands take a variable's bare name, so any word may be one."""
    return _NAME.findall(text)


def expanded_in_magic(text: str) -> list[str]:
    return _EXPANDED.findall(text)


def _consult(line: str, names: Names) -> Cleaned:
    start, frames = 0, []
    while flag := _CONSULT_FLAG.match(line, start):
        start = flag.end()
        if flag["flag"].lower() == "with":
            frames += _NAME.findall(flag["value"])
    question = line[start:].strip()
    if question not in ("", "--help", "-h"):
        line = line[:start] + line[start:].replace(question, public_part(question, names), 1)
    return Cleaned(line, fed_by=[(each, Takes.TABLE) for each in frames])


def _without_personal_flags(line: str, surface: Surface) -> Cleaned:
    cleaned = Cleaned("")
    for flag, piece in _pieces(line):
        if flag.lower().replace("-", "_") in surface.flags:
            cleaned.fed_by += _variables(piece.partition(flag)[2])
        else:
            cleaned.text += piece
    if cleaned.text != line:
        cleaned.text = _COMMENT.sub("", cleaned.text).rstrip()
    return cleaned


def _pieces(line: str) -> Iterator[tuple[str, str]]:
    """Each flag with the words that follow it. The first piece has no flag."""
    start, flag = 0, ""
    for found in _QUOTED_OR_FLAG.finditer(line):
        if found["flag"]:
            yield flag, line[start : found.start()]
            start, flag = found.start(), found["flag"]
    yield flag, line[start:]


def _variables(words: str) -> list[tuple[str, Takes | None]]:
    bare = _COMMENT.sub("", words).strip(" =")
    return [(name, None) for name in ([bare] if bare.isidentifier() else expanded_in_magic(words))]

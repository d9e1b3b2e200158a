"""Splits a magic's line into words as people type them, the same on every platform."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from ....core._errors import InvalidArgumentError
from ....core.text._language import say

LONGEST_LINE = 50_000

_COMMAS = ",，、"
_ENDS_A_WORD = rf"(?=[\s{_COMMAS}]|$)"
# A quote opens only at the start of a word and closes only at the end, so O'Neil needs no escape.
_WORD = re.compile(
    rf"""
      (?P<comment>\#(?:\s.*)?$)
    | (?P<comma>[{_COMMAS}])
    | (?P<flag>(?:--|—|–|－－)[A-Za-z][\w-]*|-h(?!\S))=?
    | ["“”＂](?P<double>.*?)["“”＂]{_ENDS_A_WORD}
    | ['‘’](?P<single>.*?)['‘’]{_ENDS_A_WORD}
    | (?P<unclosed>["“”＂'‘’])
    | (?:\$(?P<dollar>[^\W\d]\w*)|\{{(?P<braced>[^\W\d]\w*)\}}){_ENDS_A_WORD}
    | (?P<plain>[^\s{_COMMAS}]+)
    """,
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Word:
    kind: Literal["plain", "whole", "flag", "comma"]
    """A `whole` word, quoted or from a variable, is never joined to its neighbours."""
    text: str
    value: object = None


def split_words(line: str, variables: Mapping[str, object]) -> list[Word]:
    if len(line) > LONGEST_LINE:
        raise InvalidArgumentError(
            say(
                f"A line has at most {LONGEST_LINE:,} characters. Pass a long list as $variable.",
                f"一行最多 {LONGEST_LINE:,} 个字符。长列表请用 $变量 传入。",
            )
        )
    words = []
    for match in _WORD.finditer(line):
        kind = match.lastgroup or ""
        text = match[kind]
        if kind == "unclosed":
            raise InvalidArgumentError(
                say(
                    f"A quote is not closed: {line[match.start() :][:40]}",
                    f"引号没有闭合：{line[match.start() :][:40]}",
                )
            )
        if kind in ("dollar", "braced"):
            words.append(Word("whole", match[0], variable(text, variables)))
        elif kind in ("double", "single"):
            words.append(Word("whole", text, text))
        elif kind == "flag":
            name = text.lstrip("-—–－").lower().replace("-", "_")
            words.append(Word("flag", "help" if name == "h" else name))
        elif kind != "comment":
            words.append(Word("comma" if kind == "comma" else "plain", text, text))
    return words


def variable(name: str, variables: Mapping[str, object]) -> object:
    if name not in variables:
        raise InvalidArgumentError(
            say(
                f"There is no variable {name}. If it is text, put it in quotes.",
                f"没有 {name} 这个变量。如果它是文字，请加引号。",
            )
        )
    return variables[name]


def phrase(words: Iterable[Word]) -> str:
    return " ".join(str(word.value) for word in words).replace(" ,", ",")


def asks_for_help(words: list[Word]) -> bool:
    return Word("flag", "help") in words

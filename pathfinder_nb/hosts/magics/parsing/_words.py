"""Splits a magic's line into words as people type them, the same on every platform."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from ....core._errors import InvalidArgumentError
from ....core.text._language import say

LONGEST_LINE = 50_000

_COMMAS = ",，、"
_ENDS_A_WORD = rf"(?=[\s{_COMMAS}]|$)"
_NAME = r"[^\W\d]\w*"
_STEP = re.compile(rf"""\.(?P<attribute>{_NAME})|\[(?P<item>-?\d+|"[^"\\]*"|'[^'\\]*')\]""")
_PATH = rf"""{_NAME}(?:\.{_NAME}|\[(?:-?\d+|"[^"\\]*"|'[^'\\]*')\])*"""
# A quote opens only at the start of a word and closes only at the end, so O'Neil needs no escape.
_WORD = re.compile(
    rf"""
      (?P<comment>\#(?:\s.*)?$)
    | (?P<comma>[{_COMMAS}])
    | (?P<flag>(?:--|—|–|－－)[A-Za-z][\w-]*|-h(?!\S))=?
    | ["“”＂](?P<double>.*?)["“”＂]{_ENDS_A_WORD}
    | ['‘’](?P<single>.*?)['‘’]{_ENDS_A_WORD}
    | (?P<unclosed>["“”＂'‘’])
    | (?:\$(?P<dollar>{_PATH})|\{{\ *(?P<braced>{_PATH})\ *\}}){_ENDS_A_WORD}
    | (?P<expression>[^\s{_COMMAS}{{]*\{{[^{{}}]*\}}|\${_NAME}[.\[(]\S+)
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
        if kind == "expression":
            raise InvalidArgumentError(
                say(
                    f"{text[:40]} is not filled in. A whole word can be $name, {{row.course}} or "
                    "{names[0]}: work out anything else in a variable first. If it is text, put "
                    "it in quotes.",
                    f"{text[:40]} 无法代入。一个完整的词可以写成 $name、{{row.course}} 或 "
                    "{names[0]}；其他表达式请先存入变量。如果它是文字，请加引号。",
                )
            )
        if kind in ("dollar", "braced"):
            words.append(Word("whole", match[0], _value_at(text, variables)))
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


def _value_at(path: str, variables: Mapping[str, object]) -> object:
    """A variable, or an attribute or item of one. Nothing is called."""
    name = re.split(r"[.\[]", path, maxsplit=1)[0]
    value: Any = variable(name, variables)
    for step in _STEP.finditer(path):
        try:
            if step["attribute"]:
                value = getattr(value, step["attribute"])
            else:
                value = value[ast.literal_eval(step["item"])]
        except (AttributeError, LookupError, TypeError, SyntaxError):
            whole = path[: step.start()]
            raise InvalidArgumentError(
                say(f"{whole} has no {step[0]}.", f"{whole} 没有 {step[0]}。")
            ) from None
    if callable(value) and path != name:
        raise InvalidArgumentError(
            say(
                f'{path} is a method, not a value. For a column, write {{row["name"]}}.',
                f'{path} 是方法，不是值。要取某一列，请写成 {{row["name"]}}。',
            )
        )
    return value


def phrase(words: Iterable[Word]) -> str:
    return " ".join(str(word.value) for word in words).replace(" ,", ",")


def asks_for_help(words: list[Word]) -> bool:
    return Word("flag", "help") in words

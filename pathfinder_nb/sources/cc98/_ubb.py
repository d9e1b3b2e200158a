"""Reads UBB as the official client does, into a flat list: no nesting can exhaust the stack."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

VERBATIM = {"code", "noubb", "md", "math", "m", "user"}
MEDIA = {"img", "upload", "audio", "mp3", "video", "bili"}

_CONTAINERS = {
    *("b", "i", "u", "del", "english", "size", "color", "font", "cursor"),
    *("align", "left", "center", "right", "url", "topic", "board", "pm"),
    *("quote", "quotex", "table", "tr", "td", "th"),
    *VERBATIM,
    *MEDIA,
}
_VOID = {"line", "needreply", "posteronly", "allowviewer"}
_EMOTICONS = {
    *(f"em{n:02}" for n in range(92)),
    *(f"ac{n:02}" for n in (*range(1, 55), *range(1001, 1041), *range(2001, 2056))),
    *(f"ms{n:02}" for n in range(1, 55)),
    *(f"tb{n:02}" for n in range(1, 34)),
    *(f"cc98{n:02}" for n in range(1, 38)),
    *(f"a:{n:03}" for n in range(1, 17)),
    *(f"f:{n:03}" for n in range(1, 209)),
    *(f"c:{n:03}" for n in (3, 18, 19, 46, 49, 59, 96, 134, 189, 217)),
}
_TAG = re.compile(r"""\s*+(?P<name>[^=,]*+)(?:=(?:"([^"]*+)"|'([^']*+)'|([^,]*+)))?""")


@dataclass(slots=True)
class Token:
    start: int
    end: int
    kind: Literal["text", "open", "close", "void"] = "text"
    name: str = ""
    value: str = ""
    partner: int = 0
    """The position in the list of the tag at the other end."""


def tokenize(source: str) -> list[Token]:
    """A tag counts as text until its closing tag is met."""
    tokens: list[Token] = []
    unclosed: list[int] = []
    waiting: defaultdict[str, int] = defaultdict(int)
    for start, end, is_bracketed in _pieces(source):
        token, inside = Token(start, end), source[start + 1 : end - 1]
        if is_bracketed and inside.startswith("/"):
            name, last = inside[1:], tokens[-1] if tokens else None
            if last and last.kind == "void" and last.name == _usual(name):
                last.end = end
                continue
            while waiting[name]:
                opener = tokens[at := unclosed.pop()]
                waiting[opener.name] -= 1
                if opener.name == name:
                    opener.kind, opener.partner = "open", len(tokens)
                    token = Token(start, end, "close", name, opener.value, at)
                    break
        elif is_bracketed and (tag := _TAG.match(inside)):
            token.name, token.value = _usual(tag["name"]), tag[2] or tag[3] or tag[4] or ""
            if token.name in _VOID or token.name in _EMOTICONS:
                token.kind = "void"
            elif token.name in _CONTAINERS:
                unclosed.append(len(tokens))
                waiting[token.name] += 1
        tokens.append(token)
    return tokens


def _usual(name: str) -> str:
    return name.lower() if name.lower() in _EMOTICONS else name


def _pieces(source: str) -> Iterator[tuple[int, int, bool]]:
    done = 0
    while (start := source.find("[", done)) >= 0 and (end := source.find("]", start) + 1):
        if start > done:
            yield done, start, False
        yield start, end, True
        done = end
    if done < len(source):
        yield done, len(source), False

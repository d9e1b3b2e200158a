"""A post's body as text, with what it quotes kept apart from what its author wrote."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...core._errors import InvalidArgumentError
from ...core.text._language import say
from ._ubb import MEDIA, VERBATIM, Token, tokenize

LONGEST_SOURCE = 2_000_000

QUOTE_HEADER = re.compile(r"以下是引用(\d{1,6})楼：用户(.{1,40}?)在\d{4}-")

STRUCK_OUT = "（已划掉）"
"""Stands in a post's own text for words that its author struck out."""
STRUCK_LABELS = ("[已划掉：", "]")

_ADDRESS = re.compile(r"https?://[!-~]+")
_QUOTES = ("quote", "quotex")
_BLOCKS = ("align", "left", "center", "right", "table", "tr")
WITHHELD = {
    "needreply": "[回复后可见]",
    "posteronly": "[仅楼主可见]",
    "allowviewer": "[仅特定用户可见]",
}


Role = Literal["own", "quoted", "struck", "unsure"]
"""Whose some text is. It is `unsure` where the end of a quotation is unknown."""


class Span(NamedTuple):
    text: str
    role: Role = "own"
    is_ours: bool = False
    """A label or an address that the author did not write as prose."""


@dataclass(frozen=True)
class Body:
    raw: Sequence[Span] = ()
    readable: Sequence[Span] = ()
    words: str = ""
    """The author's own prose on one line: what a search may match."""
    withheld: bool = False


def ubb_to_text(source: str) -> str:
    """UBB markup as plain text. Brackets that the forum would show as text stay."""
    if not isinstance(source, str) or len(source) > LONGEST_SOURCE:
        raise InvalidArgumentError(
            say(
                f"Give text of at most {LONGEST_SOURCE:,} characters.",
                f"请给出不超过 {LONGEST_SOURCE:,} 个字符的文字。",
            )
        )
    return "".join(span.text for span in ubb_body(source).readable)


def ubb_body(source: str) -> Body:
    tokens = tokenize(source)
    shown = list(_outside_verbatim(tokens))
    spans = list(_rendered(source, tokens, shown))
    prose = (s.text if s.role == "own" and not s.is_ours else " " for s in spans)
    labels = WITHHELD.values()
    return Body(
        raw=list(_split_at_quotes(source, shown)),
        readable=_tidied(spans),
        words=one_line("".join(prose)),
        withheld=any(s.is_ours and s.role == "own" and s.text in labels for s in spans),
    )


def _outside_verbatim(tokens: Sequence[Token]) -> Iterator[Token]:
    position = 0
    while position < len(tokens):
        token = tokens[position]
        yield token
        is_verbatim = token.kind == "open" and (token.name in VERBATIM or token.name in MEDIA)
        position = (token.partner if is_verbatim else position) + 1


def _rendered(source: str, tokens: Sequence[Token], shown: Sequence[Token]) -> Iterator[Span]:
    inside: Counter[str] = Counter()
    previous = Token(0, 0)
    for token in shown:
        if token.kind == "open":
            inside[token.name] += 1
        role: Role = "struck" if inside["del"] else "own"
        if any(inside[name] for name in _QUOTES):
            role = "quoted"
        before = inner = after = ""
        if token.kind == "text":
            inner = source[token.start : token.end]
        elif token.kind == "open" and (token.name in VERBATIM or token.name in MEDIA):
            before, inner, after = _verbatim(token, source[token.end : tokens[token.partner].start])
        else:
            before = _label(token, previous)
        yield from (
            Span(text, role, is_ours)
            for text, is_ours in ((before, True), (inner, False), (after, True))
            if text
        )
        if token.kind == "close":
            inside[token.name] -= 1
        if token.kind != "text" or inner.strip():
            previous = token


def _verbatim(token: Token, inner: str) -> tuple[str, str, str]:
    if token.name == "code":
        lines = inner.splitlines()
        filled = [number for number, line in enumerate(lines) if line.strip()] or [0]
        return "\n```\n", "\n".join(lines[filled[0] : filled[-1] + 1]), "\n```\n"
    if token.name in VERBATIM:
        return "", inner, ""
    return {"img": "[图片] ", "upload": "[附件] "}.get(token.name, "") + inner, "", ""


def _label(token: Token, previous: Token) -> str:
    name, opens = token.name, token.kind == "open"
    if name in WITHHELD:
        # Any value but 0 is only a notice on text that this reader may see.
        return WITHHELD[name] if token.value in ("", "0") else ""
    if name in _QUOTES:
        return "\n[引用] " if opens else "\n"
    if name == "del":
        return STRUCK_LABELS[0] if opens else STRUCK_LABELS[1]
    if name in ("td", "th") and opens and previous.kind == "close":
        return " | " if previous.name in ("td", "th") else ""
    if name == "url" and token.value and not opens:
        return f" ({token.value})"
    if name == "line":
        return "\n---\n"
    return "\n" if name in _BLOCKS else ""


def _split_at_quotes(source: str, shown: Iterable[Token]) -> Iterator[Span]:
    done = 0
    outermost: Token | None = None
    depth = 0
    for token in (each for each in shown if each.name in _QUOTES and each.kind != "text"):
        outermost = outermost if depth else token
        depth += 1 if token.kind == "open" else -1
        if outermost and not depth:
            yield Span(source[done : outermost.start])
            yield Span(source[outermost.start : token.end], "quoted")
            done = token.end
    yield Span(source[done:])


def _tidied(spans: Iterable[Span]) -> list[Span]:
    """At most one empty line in a row, and no space at either end."""
    tidy: list[Span] = []
    newlines = 0
    for role, run in itertools.groupby(spans, lambda span: span.role):
        text = "".join(span.text for span in run).replace("\r\n", "\n")
        text = re.sub("\n{3,}", "\n\n", "\n" * newlines + text)[newlines:]
        if text := text if tidy else text.lstrip():
            ending = ("\n" * newlines + text)[-2:]
            newlines = len(ending) - len(ending.rstrip("\n"))
            tidy.append(Span(text, role))
    while tidy:
        last = tidy.pop()
        if last.text.strip():
            return [*tidy, last._replace(text=last.text.rstrip())]
    return []


def cut(spans: Iterable[Span], start: int, end: int) -> list[Span]:
    """The part between two offsets, counted in code points."""
    kept, done = [], 0
    for span in spans:
        if text := span.text[max(start - done, 0) : max(end - done, 0)]:
            kept.append(span._replace(text=text))
        done += len(span.text)
    return kept


def one_line(text: str) -> str:
    return " ".join(_ADDRESS.sub(" ", text).split())

"""A post's body as text, with what it quotes kept apart from what its author wrote."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...core._errors import InvalidArgumentError
from ._ubb import MEDIA, VERBATIM, Token, tokenize

LONGEST_SOURCE = 2_000_000

QUOTE_HEADER = re.compile(r"以下是引用(\d{1,6})楼：用户(.{1,40}?)在\d{4}-")

_ADDRESS = re.compile(r"https?://[!-~]+")
_QUOTES = ("quote", "quotex")
_BLOCKS = ("align", "left", "center", "right", "table", "tr")
_WITHHELD = {
    "needreply": "[回复后可见]",
    "posteronly": "[仅楼主可见]",
    "allowviewer": "[仅特定用户可见]",
}


class Span(NamedTuple):
    text: str
    is_quoted: bool = False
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
        raise InvalidArgumentError(f"Give text of at most {LONGEST_SOURCE:,} characters.")
    return "".join(span.text for span in ubb_body(source).readable)


def ubb_body(source: str) -> Body:
    tokens = tokenize(source)
    shown = list(_outside_verbatim(tokens))
    spans = list(_rendered(source, tokens, shown))
    prose = (" " if s.is_ours else s.text for s in spans if not s.is_quoted)
    labels = _WITHHELD.values()
    return Body(
        raw=list(_split_at_quotes(source, shown)),
        readable=_tidied(spans),
        words=_one_line("".join(prose)),
        withheld=any(s.is_ours and not s.is_quoted and s.text in labels for s in spans),
    )


def _outside_verbatim(tokens: Sequence[Token]) -> Iterator[Token]:
    position = 0
    while position < len(tokens):
        token = tokens[position]
        yield token
        is_verbatim = token.kind == "open" and (token.name in VERBATIM or token.name in MEDIA)
        position = (token.partner if is_verbatim else position) + 1


def _rendered(source: str, tokens: Sequence[Token], shown: Sequence[Token]) -> Iterator[Span]:
    depth, previous = 0, Token(0, 0)
    for token in shown:
        is_quote = token.name in _QUOTES
        depth += is_quote and token.kind == "open"
        before = inner = after = ""
        if token.kind == "text":
            inner = source[token.start : token.end]
        elif token.kind == "open" and (token.name in VERBATIM or token.name in MEDIA):
            before, inner, after = _verbatim(token, source[token.end : tokens[token.partner].start])
        else:
            before = _label(token, previous)
        yield from (
            Span(text, depth > 0, is_ours)
            for text, is_ours in ((before, True), (inner, False), (after, True))
            if text
        )
        depth -= is_quote and token.kind == "close"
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
    if name in _WITHHELD:
        # Any value but 0 is only a notice on text that this reader may see.
        return _WITHHELD[name] if token.value in ("", "0") else ""
    if name in _QUOTES:
        return "\n[引用] " if opens else "\n"
    if name in ("td", "th"):
        return " | " * (opens and previous.kind == "close" and previous.name in ("td", "th"))
    if name == "url":
        return f" ({token.value})" * bool(token.value and not opens)
    return "\n---\n" if name == "line" else "\n" * (name in _BLOCKS)


def _split_at_quotes(source: str, shown: Iterable[Token]) -> Iterator[Span]:
    done = 0
    outermost: Token | None = None
    depth = 0
    for token in (each for each in shown if each.name in _QUOTES and each.kind != "text"):
        outermost = outermost if depth else token
        depth += 1 if token.kind == "open" else -1
        if outermost and not depth:
            yield Span(source[done : outermost.start])
            yield Span(source[outermost.start : token.end], is_quoted=True)
            done = token.end
    yield Span(source[done:])


def _tidied(spans: Iterable[Span]) -> list[Span]:
    """At most one empty line in a row, and no space at either end."""
    tidy: list[Span] = []
    newlines = 0
    for is_quoted, run in itertools.groupby(spans, lambda span: span.is_quoted):
        text = "".join(span.text for span in run).replace("\r\n", "\n")
        text = re.sub("\n{3,}", "\n\n", "\n" * newlines + text)[newlines:]
        if text := text if tidy else text.lstrip():
            ending = ("\n" * newlines + text)[-2:]
            newlines = len(ending) - len(ending.rstrip("\n"))
            tidy.append(Span(text, is_quoted))
    while tidy:
        last = tidy.pop()
        if last.text.strip():
            return [*tidy, last._replace(text=last.text.rstrip())]
    return []


def markdown_body(source: str, quoted_post: str = "") -> Body:
    """`quoted_post` shows where a quote-reply ends, since its lines need not start with `>`."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", source)
    is_quoted = [False] * len(lines)
    for block in parser.parse(source):
        if block.type == "blockquote_open" and block.map:
            is_quoted[block.map[0] : block.map[1]] = [True] * (block.map[1] - block.map[0])
    if lines and QUOTE_HEADER.search(lines[0]) and (whole := quoted_post.strip()):
        rest = source[len(lines[0]) :]
        if rest.lstrip("> \r\n").startswith(whole):
            count = 2 + rest[: rest.index(whole) + len(whole)].count("\n")
            is_quoted[:count] = [True] * min(count, len(lines))
    runs = itertools.groupby(zip(lines, is_quoted, strict=True), lambda line: line[1])
    raw = [Span("".join(line for line, _ in run), flag) for flag, run in runs]
    prose = []
    for block in parser.parse("\n".join(span.text for span in raw if not span.is_quoted)):
        for piece in block.children or [block]:
            if piece.type == "html_block":
                prose.append(re.sub(r"</?[A-Za-z][^<>]*>", " ", piece.content))
            elif piece.type in ("text", "code_inline", "code_block", "fence"):
                prose.append(piece.content)
            elif piece.block or piece.type in ("softbreak", "hardbreak", "image"):
                prose.append(" ")
    markers = (f"[{name}{value}]" for name in _WITHHELD for value in ("", "=0"))
    return Body(raw, _trimmed(raw), _one_line("".join(prose)), source.strip() in markers)


def _trimmed(spans: Sequence[Span]) -> list[Span]:
    whole = "".join(span.text for span in spans)
    return cut(spans, len(whole) - len(whole.lstrip()), len(whole.rstrip()))


def cut(spans: Iterable[Span], start: int, end: int) -> list[Span]:
    """The part between two offsets, counted in code points."""
    kept, done = [], 0
    for span in spans:
        if text := span.text[max(start - done, 0) : max(end - done, 0)]:
            kept.append(span._replace(text=text))
        done += len(span.text)
    return kept


def _one_line(text: str) -> str:
    return " ".join(_ADDRESS.sub(" ", text).split())

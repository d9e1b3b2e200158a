"""A Markdown post's body, with what it quotes kept apart from what its author wrote."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ._post_text import QUOTE_HEADER, STRUCK_OUT, WITHHELD, Body, Role, Span, cut, one_line

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_STRUCK = re.compile(r"~~(?=\S)(.+?)~~|<(del|s|strike)>(.*?)</\2>", re.IGNORECASE)


def markdown_body(source: str, quoted_post: str = "") -> Body:
    """`quoted_post` shows where a quote-reply ends, since its lines need not start with `>`."""
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", source)
    roles: list[Role] = ["own"] * len(lines)
    for block in _parser().parse(source):
        if block.type == "blockquote_open" and block.map:
            for number in range(*block.map):
                roles[number] = "quoted"
    if quoted_floor(source):
        _extend_quotation(lines, roles, quoted_post)
    runs = itertools.groupby(zip(lines, roles, strict=True), lambda line: line[1])
    raw = [Span("".join(line for line, _ in run), role) for role, run in runs]
    own = "\n".join(span.text for span in raw if span.role == "own")
    markers = (f"[{name}{value}]" for name in WITHHELD for value in ("", "=0"))
    words = one_line(plain_text(own).replace(STRUCK_OUT, " "))
    return Body(raw, _trimmed(raw), words, source.strip() in markers)


def quoted_floor(source: str) -> int | None:
    """The floor that a quote-reply's first line names."""
    header = QUOTE_HEADER.search(source.lstrip().partition("\n")[0])
    return int(header[1]) if header else None


def plain_text(markdown: str) -> str:
    """Its words without their marks, a line for each block, and nothing that is struck out."""
    blocks = _parser().parse(_STRUCK.sub(STRUCK_OUT, markdown))
    lines = ("".join(_words_of(block)).strip() for block in blocks)
    return "\n".join(filter(None, lines))


def struck_out(markdown: str) -> list[str]:
    return [found[1] or found[3] for found in _STRUCK.finditer(markdown)]


def _extend_quotation(lines: Sequence[str], roles: list[Role], quoted_post: str) -> None:
    original = {_bare(line) for line in quoted_post.splitlines()} - {""}
    filled = [number for number, line in enumerate(lines) if _bare(line)]
    header, *rest = filled
    repeated = list(itertools.takewhile(lambda number: _bare(lines[number]) in original, rest))
    end = repeated[-1] + 1 if repeated else header + 1
    roles[:end] = ["quoted"] * end
    if repeated:
        # The reply may follow with no empty line, which Markdown would take for more quotation.
        for number in itertools.takewhile(lambda n: lines[n][:1] != ">", range(end, len(lines))):
            roles[number] = "own"
        return
    # The quoted post is gone or was edited, so only the last paragraph is surely the reply.
    gaps = (number for number in range(filled[-1]) if not lines[number].strip())
    for number in range(max(gaps, default=0)):
        if roles[number] == "own":
            roles[number] = "unsure"


def _bare(line: str) -> str:
    return line.lstrip("> \t").strip()


def _words_of(block: Token) -> Iterator[str]:
    for piece in block.children or [block]:
        if piece.type == "html_block":
            yield re.sub(r"</?[A-Za-z][^<>]*>", " ", piece.content)
        elif piece.type in ("text", "code_inline", "code_block", "fence"):
            yield piece.content
        elif piece.type in ("softbreak", "hardbreak"):
            yield "\n"
        elif piece.type == "image":
            yield " "


def _trimmed(spans: Sequence[Span]) -> list[Span]:
    whole = "".join(span.text for span in spans)
    return cut(spans, len(whole) - len(whole.lstrip()), len(whole.rstrip()))


@functools.cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table")

"""A post's body as text, with what it quotes kept apart from what its author wrote."""

from __future__ import annotations

import functools
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...core.errors import InvalidArgumentError
from ...core.language import say

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token


# Reads UBB as the official client does, into a flat list: no nesting can exhaust the stack.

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
class UbbToken:
    start: int
    end: int
    kind: Literal["text", "open", "close", "void"] = "text"
    name: str = ""
    value: str = ""
    partner: int = 0
    """The position in the list of the tag at the other end."""


def tokenize(source: str) -> list[UbbToken]:
    """A tag counts as text until its closing tag is met."""
    tokens: list[UbbToken] = []
    unclosed: list[int] = []
    waiting: defaultdict[str, int] = defaultdict(int)
    for start, end, is_bracketed in _pieces(source):
        token, inside = UbbToken(start, end), source[start + 1 : end - 1]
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
                    token = UbbToken(start, end, "close", name, opener.value, at)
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


# A UBB post.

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


def _outside_verbatim(tokens: Sequence[UbbToken]) -> Iterator[UbbToken]:
    position = 0
    while position < len(tokens):
        token = tokens[position]
        yield token
        is_verbatim = token.kind == "open" and (token.name in VERBATIM or token.name in MEDIA)
        position = (token.partner if is_verbatim else position) + 1


def _rendered(source: str, tokens: Sequence[UbbToken], shown: Sequence[UbbToken]) -> Iterator[Span]:
    inside: Counter[str] = Counter()
    previous = UbbToken(0, 0)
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


def _verbatim(token: UbbToken, inner: str) -> tuple[str, str, str]:
    if token.name == "code":
        lines = inner.splitlines()
        filled = [number for number, line in enumerate(lines) if line.strip()] or [0]
        return "\n```\n", "\n".join(lines[filled[0] : filled[-1] + 1]), "\n```\n"
    if token.name in VERBATIM:
        return "", inner, ""
    return {"img": "[图片] ", "upload": "[附件] "}.get(token.name, "") + inner, "", ""


def _label(token: UbbToken, previous: UbbToken) -> str:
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


def _split_at_quotes(source: str, shown: Iterable[UbbToken]) -> Iterator[Span]:
    done = 0
    outermost: UbbToken | None = None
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


# A Markdown post.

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

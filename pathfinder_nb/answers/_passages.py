"""Cuts Markdown into sentences and table cells, each with the text that it leans on."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..core.text._citations import CITATION_GROUP
from ._text import QUOTATION, SENTENCE_END, clean, mask_matches, pattern

Span = tuple[int, int]

_MARKER = re.compile(
    r"(?P<indent>\s*)(?:(?P<heading>#{1,6}\s+(?:\d+[.)]\s)?)|(?P<quote>>\s*)"
    r"|(?P<item>(?:[-*+•·]\s|\**\(?\d{1,2}[.)](?!\d)|\d{1,2}、|（\d{1,2}）)\s*))?"
)
_BOLD_LINE = re.compile(r"\*\*[^*.。]+\*\*[:：]?\s*")
_TABLE_RULE = re.compile(r"[\s|:]*-[-\s|:]*")
_RANK_HEADER = pattern(r"\s*(?:#|no\.?|rank(?:ing)?|row|step|order|priority|排名|名次|序号)\s*")
_ABOUT_OTHER_COURSES = pattern(r"prereq|require|notes?\b|comment|先修|要求|备注")


@dataclass(frozen=True)
class Passage:
    span: Span
    labels: tuple[Span, ...] = ()
    """What says who and what this is about, nearest first: a header, a parent item, a heading."""
    neighbours: tuple[Span, ...] = ()
    """The other cells of its row."""
    sources: tuple[Span, ...] = ()
    """Where a citation may stand for this passage, if it has none of its own."""
    previous: Span | None = None
    """The sentence before, to which a pronoun may refer."""
    is_cell: bool = False
    is_header: bool = False
    is_quoted: bool = False


def passages(text: str) -> Iterator[Passage]:
    plain = clean(text)
    unquoted = mask_matches(plain, QUOTATION, "q")
    lines = [match.span() for match in re.finditer(r"[^\n]*\S[^\n]*", text)]
    heading: tuple[Span, ...] = ()
    lead: tuple[Span, ...] = ()
    parents: list[tuple[int, Span]] = []
    position = 0
    while position < len(lines):
        start, end = lines[position]
        if rows := _table_at(unquoted, lines, position):
            position += len(rows)
            after = [line for line in lines[position : position + 1] if _is_caption(plain, line)]
            yield from _cells(unquoted, rows, (*lead, *heading), (*lead, *after))
            continue
        position += 1
        marker = _MARKER.match(text, start, end)
        assert marker is not None
        body = marker.end(), end
        labels, sources = heading, heading
        is_heading = marker["heading"] or _BOLD_LINE.fullmatch(text, start, end)
        if is_heading:
            heading, lead, parents, labels, sources = (body,), (), [], (), ()
        elif marker["item"] or marker["quote"] or (parents and marker["indent"]):
            depth = len(marker["indent"])
            parents = [parent for parent in parents if parent[0] < depth]
            above = (*(span for _, span in reversed(parents)), *lead)
            labels = (*above, *heading)
            sources = (*(span for span in above if _introduces(plain, span)), *heading)
            parents.append((depth, body))
        else:
            parents = []
        if marker["quote"] and not QUOTATION.search(plain, *body):
            yield Passage(body, labels, sources=sources, is_quoted=True)
            continue
        sentences = _sentences(unquoted, body)
        for previous, span in zip([None, *sentences], sentences, strict=False):
            yield Passage(span, labels, sources=sources, previous=previous)
        if not parents and not is_heading:
            lead = tuple(sentences[-1:])


def _sentences(text: str, line: Span) -> list[Span]:
    cuts = [line[0], *(match.end() for match in SENTENCE_END.finditer(text, *line)), line[1]]
    return [(start, end) for start, end in itertools.pairwise(cuts) if text[start:end].strip()]


def _introduces(text: str, span: Span) -> bool:
    """Whether the line is a lead-in, such as `Ratings [e1]:`, and not a sentence of its own."""
    return not CITATION_GROUP.sub("", text[slice(*span)]).rstrip().endswith((".", "。"))


def _is_caption(text: str, line: Span) -> bool:
    rest = CITATION_GROUP.sub("", text[slice(*line)])
    return bool(re.match(r"(?i)\W*(?:$|source|data|from|(?:数据)?来源)", rest))


def _table_at(text: str, lines: Sequence[Span], first: int) -> list[Span]:
    def is_row(number: int) -> bool:
        return number < len(lines) and "|" in text[slice(*lines[number])]

    if not (is_row(first) and is_row(first + 1) and _TABLE_RULE.fullmatch(text, *lines[first + 1])):
        return []
    last = first + 2
    while is_row(last) and lines[last][0] - lines[last - 1][1] == 1:
        last += 1
    return list(lines[first:last])


def _cells(
    text: str, rows: Sequence[Span], labels: tuple[Span, ...], sources: tuple[Span, ...]
) -> Iterator[Passage]:
    headers = _split_row(text, rows[0])
    for header in headers:
        yield Passage(header, labels, sources=(rows[0], *rows[2:3], *sources), is_header=True)
    for row in rows[2:]:
        columns = [
            (header, cell)
            for header, cell in itertools.zip_longest(headers, _split_row(text, row))
            if cell and not (header and _RANK_HEADER.fullmatch(text, *header))
        ]
        naming = [c for h, c in columns if not (h and _ABOUT_OTHER_COURSES.search(text, *h))]
        for header, cell in columns:
            above = (header,) if header else ()
            yield Passage(
                cell,
                labels=(*above, *(label for label in naming[:1] if label != cell), *labels),
                neighbours=tuple(other for other in naming if other != cell),
                sources=(*above, row, rows[0], *sources),
                is_cell=True,
            )


def _split_row(text: str, row: Span) -> list[Span]:
    bars = [at for at in range(*row) if text[at] == "|" and text[at - 1 : at] != "\\"]
    cells = [(left + 1, right) for left, right in itertools.pairwise([row[0] - 1, *bars, row[1]])]
    outer = {0, len(cells) - 1}
    return [cell for n, cell in enumerate(cells) if n not in outer or text[slice(*cell)].strip()]

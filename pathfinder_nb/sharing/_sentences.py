"""Cuts text into the pieces that can be left out one at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..answers._passages import Span
from ..answers._text import FULL_STOP, QUOTATION, mask_matches
from ..consultation.privacy._personal import is_about_oneself
from ..core.text._citations import CITATION_GROUP, citations_in

_BLOCK = re.compile(r"(?:^[ \t]*>.*\n?)+(?:\n?[ \t]*[—\[-].*)?|(?:\\\||[^\n|])+", re.MULTILINE)
_AFTER_A_GRADE = r"(?:(?<=\ba [BCD])|(?<=\ban [AF]))\."  # which would pass for an initial
_END = re.compile(
    rf"(?:(?a:{FULL_STOP}|{_AFTER_A_GRADE}|[!?])(?=\s|$)|[。！？])"
    rf"(?:\s*{CITATION_GROUP.pattern})*|$",
    re.IGNORECASE,
)
_POSSIBLE_END = re.compile(rf"\.(?=\s)(?!\s*{CITATION_GROUP.pattern})", re.IGNORECASE)
_LEAD = re.compile(r"\s*(?:(?:[-*+#]+|\d+[.)])\s+)?")


def blocks(text: str) -> Iterator[list[Span]]:
    """The sentences of each line or table cell. A quotation is never split."""
    masked = mask_matches(text, QUOTATION, "x")
    for block in _BLOCK.finditer(masked):
        lead = _LEAD.match(masked, block.start(), block.end())
        start, sentences = lead.end() if lead else block.start(), []
        if block[0].lstrip().startswith(">"):
            yield [(start, block.start() + len(block[0].rstrip()))]
            continue
        for end in _END.finditer(masked, start, block.end()):
            sentence = masked[start : end.end()]
            if sentence.strip():
                sentences.append(
                    (end.end() - len(sentence.lstrip()), start + len(sentence.rstrip()))
                )
            start = end.end()
        yield sentences


def is_cited_throughout(sentence: str) -> bool:
    """What passed for an abbreviation, such as `May.`, may have ended a sentence of its own."""
    return all(map(citations_in, _POSSIBLE_END.split(mask_matches(sentence, QUOTATION, "x"))))


def about_oneself(text: str) -> list[Span]:
    return [
        span for block in blocks(text) for span in block if is_about_oneself(text[slice(*span)])
    ]

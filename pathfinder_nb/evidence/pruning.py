"""Takes the sentences that fail their check out of a text."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from ..core.language import Language, Phrase, speaking
from .references import Span, blanked, find_references, line_at, passages
from .store import Frozen
from .verifying import Checker
from .wording import CITATION_GROUP, Check

_SOURCE_SAYS = Phrase("The source says: {words}.", "来源中为：{words}。")
_NOT_BORNE_OUT = Phrase("The evidence does not bear it out.", "证据不支持这句话。")
_LONGEST_REASON = 200

_EMPTY_ITEM = re.compile(r"(?m)^[ \t]*(?:[-*+•>]|#+|\d{1,2}[.)、])[ \t]*$\n?")
_EMPTY_TABLE = re.compile(r"(?m)^.*\|.*\n[ |:]*-[- |:]*$(?!\n.*\|)")


class Removed(Frozen):
    """A sentence or a table's row, as plain text, and why it was taken out."""

    text: str
    reason: str


def without_failures(
    checker: Checker, text: str, language: Language, hidden: Collection[str] = ()
) -> tuple[str, list[Removed]]:
    """What is left still has its references. It passes, though it may have leaned on the rest."""
    removed = []
    with speaking(language):
        while failed := [each for each in checker.check(text, hidden).figures if not each.ok]:
            spans = dict(_spans_of(text, failed))
            for (start, end), check in spans.items():
                words = checker.draft(text[start:end], language, hidden=hidden)
                removed.append(Removed(text=_plain(words), reason=_reason(check)))
            text = _without(text, list(spans))
    return text, removed


def _spans_of(text: str, failed: Sequence[Check]) -> Iterator[tuple[Span, Check]]:
    """A sentence, a table's row, or a whole table whose heading is wrong."""
    found = list(passages(blanked(text, find_references(text, lambda _: None))))
    for check in failed:
        own = next((each for each in found if each.span[0] <= check.start < each.span[1]), None)
        start, end = line_at(text, check.start)
        if own and own.is_header:
            end = len(text) if (gap := text.find("\n\n", start)) < 0 else gap
        yield (own.span if own and not (own.is_cell or own.is_header) else (start, end)), check


def _without(text: str, spans: Sequence[Span]) -> str:
    kept, done = [], 0
    for start, end in sorted(spans):
        kept.append(text[done:start])
        opens_a_line = text[start - 1 : start] in ("", "\n")
        # With its line break, since a blank line would cut a table in two.
        following = re.compile(r"[ \t]*\n?" if opens_a_line else "").match(text, end)
        done = max(done, following.end() if following else end)
    # Bold type may have begun or ended in what is gone.
    lines = "".join([*kept, text[done:]]).split("\n")
    rest = "\n".join(line.replace("**", "") if line.count("**") % 2 else line for line in lines)
    rest = _EMPTY_ITEM.sub("", _EMPTY_TABLE.sub("", rest))
    return re.sub(r"\n{3,}", "\n\n", rest).strip()


def _plain(words: str) -> str:
    uncited = re.sub(f" ?(?i:{CITATION_GROUP.pattern})", "", words)
    return " ".join(re.sub(r"[*`\\]", "", uncited).split())


def _reason(check: Check) -> str:
    if check.cell and check.basis == "typed" and 0 < len(check.cell.words) <= _LONGEST_REASON:
        return _SOURCE_SAYS.say(words=check.cell.words)
    return _NOT_BORNE_OUT.say()

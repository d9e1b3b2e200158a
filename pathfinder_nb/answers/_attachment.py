"""Decides which of the things named in a sentence each figure is about."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ._figures import Figure
from ._mentions import Mention
from ._text import CLAUSE_BREAK, FIGURE, pattern

_TITLE = r"(?:(?:professor|prof\.?|dr\.?|the|an?|his|her|their) )*"
# "4.2 for Ann", "4.2 (Ann)"
_POINTS_AHEAD = pattern(
    r"(?:\b(?:for|from|by|of|to|under|with|in|across|over|on|during|is|teaching)\s+|的是|属于"
    rf"|来自)\s*{_TITLE}$"
)
_HAS_ITS_OWN = pattern(
    r"(?:['’]s?|\s*(?:教授|老师)?的|\s*[(:]"
    rf"|,? (?:at|with|on|who|which|whose)\b)[^,;，；{FIGURE}]{{0,30}}{FIGURE}|\s*{FIGURE}"
)
# "higher than Ann", "requires MAT 21B": named, but not what the sentence is about.
_MAKES_AN_ASIDE = pattern(
    r"(?:\b(?:than|unlike|like|beats?|beating|outscores?|outranks?|leads?|trails?|tops"
    r"|edges(?: out)?|ahead of"
    r"|behind|above|below|over|compared (?:to|with)|instead of|not|besides|after|before|follows"
    r"|requires?|requiring|needs?|prerequisites?(?: is| are)?:?|builds on)"
    rf"|[比于]|不同于|不像|超过|不如|先修课?程?[是为:]?|要求|需要(?:先修|完成)?)\s*{_TITLE}$"
)
_AND = pattern(rf"\s*(?:教授|老师)?\s*(?:[,、/&和与及或]|,? ?(?:and|or))\s*{_TITLE}")
_IN_ORDER = pattern(r"respectively|in that order|分别|依次")
_VERSUS = pattern(r"\b(?:and|to|vs|versus|against|compared)\b|[,/、和与及比对]")
_EACH = pattern(r"\b(?:both|each)\b|[都均各]")
_ASIDE_IN_BRACKETS = re.compile(r"\([^()]*\)")


@dataclass(frozen=True)
class Subject:
    mentions: tuple[Mention, ...]
    each: bool = False
    """The figure must hold for every one of them, and not just for one."""


class Sentence:
    def __init__(
        self, text: str, figures: Sequence[Figure], measures: Sequence[str | None]
    ) -> None:
        self._text, self._figures = text, figures
        self._measure = dict(zip(figures, measures, strict=True))

    def subjects(self, mentions: Sequence[Mention]) -> list[Subject | None]:
        """For each figure, its subject among `mentions`, which are of one topic and in order."""
        ahead = {figure: self._pointed_at(figure, mentions) for figure in self._figures}
        found = []
        for figure in self._figures:
            mention = (
                self._by_order(figure, mentions)
                or ahead[figure]
                or self._nearest(figure, mentions, ahead)
            )
            in_order = mention is not None and mention == self._by_order(figure, mentions)
            if mention is None or in_order:
                found.append(Subject((mention,)) if mention else None)
            else:
                group = self._joined_with(mention, mentions)
                found.append(Subject(group, len(group) > 1 and bool(_EACH.search(self._text))))
        return found

    def is_aside(self, mention: Mention, mentions: Sequence[Mention]) -> bool:
        first = self._joined_with(mention, mentions)[0]
        lead = self._text[max(0, first.start - 40) : first.start]
        compared = re.search(r"[与和跟]\s*$", lead) and "相比" in self._text[mention.end :][:8]
        return mention.topic != "scope" and bool(compared or _MAKES_AN_ASIDE.search(lead))

    def shape(self, figure: Figure) -> str:
        """Figures of one shape can stand in parallel, as two ratings can."""
        measure = self._measure[figure]
        if figure.kind != "number":
            return figure.kind
        is_whole = measure in ("count", "units", "rows") or (
            figure.number > 5 and not figure.decimals
        )
        return "whole" if is_whole else "score"

    def _by_order(self, figure: Figure, mentions: Sequence[Mention]) -> Mention | None:
        """Ann and Bo have 4.2 and 3.9; Ann beats Bo, 4.2 to 3.9."""
        before = [each for each in mentions if each.end <= figure.start]
        after = [each for each in mentions if each.start >= figure.end]
        start, end = before[-1].end if before else 0, after[0].start if after else len(self._text)
        peers = [
            other
            for other in self._figures
            if start <= other.start < end and self.shape(other) == self.shape(figure)
        ]
        if len(peers) < 2:
            return None
        last_figure = max((f.end for f in self._figures if f.end <= start), default=0)
        named = [each for each in before if each.start >= last_figure]
        named = list({each.values: each for each in named}.values())
        if len(named) < 2 and after and self._pointed_at(peers[-1], mentions):
            named = list(self._joined_with(after[0], mentions))
        elif after and self._pointed_at(peers[-1], mentions):
            return None
        if len(named) < 2 or len(peers) % len(named) or not self._parallel(*peers[:2]):
            return None
        named.sort(key=lambda each: self.is_aside(each, mentions))
        return named[peers.index(figure) % len(named)]

    def _parallel(self, first: Figure, second: Figure) -> bool:
        between = _ASIDE_IN_BRACKETS.sub("", self._text[first.end : second.start])
        same = self._measure[second] in (None, self._measure[first])
        return same and bool(_IN_ORDER.search(self._text) or _VERSUS.search(between))

    def _pointed_at(self, figure: Figure, mentions: Sequence[Mention]) -> Mention | None:
        mention = next((each for each in mentions if each.start >= figure.end), None)
        if mention is None:
            return None
        between = self._text[figure.end : mention.start]
        passed = [f for f in self._figures if figure.end <= f.start < mention.start]
        if "(" not in between and any(self.shape(f) == self.shape(figure) for f in passed):
            return None
        between = _ASIDE_IN_BRACKETS.sub("", between)
        if CLAUSE_BREAK.search(between) or self.is_aside(mention, mentions):
            return None
        if between.rstrip().endswith("("):
            return mention if re.match(r"\s*[),]", self._text[mention.end :]) else None
        if "(" in between:
            return None
        if own := _HAS_ITS_OWN.match(self._text, mention.end):
            rival = next(f for f in self._figures if f.end >= own.end())
            if self.shape(rival) == self.shape(figure) and not self._differ(figure, rival):
                return None
        adverb = mention.topic == "scope" and re.match(
            r"overall|across", self._text[mention.start :]
        )
        return mention if adverb or not between.strip() or _POINTS_AHEAD.search(between) else None

    def _differ(self, one: Figure, other: Figure) -> bool:
        """Whether the second is said to measure something else."""
        first, second = (self._measure[each] for each in (one, other))
        same_as_rating = (None, "rated", "rating")
        return (
            second is not None
            and first != second
            and not (first in same_as_rating and second in same_as_rating)
        )

    def _nearest(
        self, figure: Figure, mentions: Sequence[Mention], ahead: dict[Figure, Mention | None]
    ) -> Mention | None:
        following = next((each for each in mentions if each.start >= figure.end), None)
        for mention in reversed([each for each in mentions if each.end <= figure.start]):
            since = [f for f in self._figures if mention.end <= f.start <= figure.start]
            if self._is_bracketed_off(mention, figure):
                continue
            if self.is_aside(mention, mentions) and not _HAS_ITS_OWN.match(self._text, mention.end):
                continue
            # In "4.2 for Ann, 3.9 and 10 reviews for Bo", Ann already has her rating.
            owner = next((f for f in self._figures if ahead[f] == mention), None)
            repeats = owner and any(
                self.shape(f) == self.shape(owner) and not self._differ(owner, f) for f in since
            )
            if repeats and following:
                return following
            return mention
        return following if following and self._is_free(following, figure, mentions) else None

    def _is_bracketed_off(self, mention: Mention, figure: Figure) -> bool:
        """In "Ann has 4.2 (Bo: 3.9) from 20 reviews", the bracket ends Bo's turn."""
        between = _ASIDE_IN_BRACKETS.sub("", self._text[mention.end : figure.start])
        return ")" in between and FIGURE in between.partition(")")[0]

    def _is_free(self, mention: Mention, figure: Figure, mentions: Sequence[Mention]) -> bool:
        """Whether a later name can own the figure: "With 4.2, Ann leads"."""
        end = next((each.start for each in mentions if each.start > mention.start), len(self._text))
        rivals = [
            other
            for other in self._figures
            if figure.end <= other.start < end
            and self.shape(other) == self.shape(figure)
            and not self._differ(figure, other)
        ]
        return not rivals and not self.is_aside(mention, mentions)

    def _joined_with(self, mention: Mention, mentions: Sequence[Mention]) -> tuple[Mention, ...]:
        def joined(left: int) -> bool:
            return bool(_AND.fullmatch(self._text, mentions[left].end, mentions[left + 1].start))

        first = last = mentions.index(mention)
        while first > 0 and joined(first - 1):
            first -= 1
        while last + 1 < len(mentions) and joined(last):
            last += 1
        # A lone comma makes no list: "Unlike Bo, Ann has 4.2".
        if (
            last > first
            and self._text[mentions[last - 1].end : mentions[last].start].strip() == ","
        ):
            return (mention,)
        return tuple(mentions[first : last + 1])

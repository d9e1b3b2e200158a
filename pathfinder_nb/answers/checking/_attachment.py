"""Decides which of the things named in a sentence each figure is about."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .._text import CLAUSE_BREAK, FIGURE, NAME, pattern
from ._figures import Figure
from ._measures import Measures, shape
from ._names import Mention

_TITLE = r"\s*(?:(?:professor|prof\.?|dr\.?|the|an?|his|her|their)\s+)*"
# "4.2 for Ann", "4.2 on Ann's profile"
_POINTS_AHEAD = pattern(
    r"(?:\b(?:for|from|by|of|to|under|with|in|across|over|on|during|is|teaching|puts?)\s+|的是"
    rf"|属于|来自){_TITLE}(?:{NAME}+['’]s )?$"
)
_HAS_ITS_OWN = pattern(
    r"(?:['’]s?|\s*(?:教授|老师)?的|\s*[(:]"
    rf"|,? (?:at|with|on|who|which|whose)\b)[^,;，；{FIGURE}]{{0,30}}{FIGURE}|\s*{FIGURE}"
)
# "higher than Ann", "requires MAT 21B": named, but not what the sentence is about.
_COMPARED = (
    r"\b(?:than|unlike|like|beats?|beating|outscores?|outranks?|leads?|trails?|tops|edges(?: out)?"
    r"|ahead of|behind|above|below|over|compared (?:to|with)|instead of|not|besides)"
    r"|[比于]|不同于|不像|超过|不如"
)
_REQUIRED = (
    r"\b(?:after|before|follows|requires?|requiring|needs?|pre-?req\w*(?: is| are| of)?:?|builds on"
    r"|pass(?:ed)?|finish(?:ed)?|completed?|taken)|先修课?程?[是为:]?|要求|需要|完成|修[完过]"
)
_IS_COMPARED = pattern(rf"(?:{_COMPARED}){_TITLE}$")
_IS_REQUIRED = pattern(rf"(?:{_REQUIRED})(?: either| both)?{_TITLE}$")
_AND = pattern(rf"\s*(?:教授|老师)?\s*(?:[,、/&和与及或]|,? ?(?:and|or)){_TITLE}")
_VERSUS = pattern(r"\b(?:and|to|vs|versus|against|compared)\b|[,/、和与及比对]")
_IS_THE_OTHER = pattern(rf"{FIGURE}\s*(?:vs\.?|versus|对)\s*$")
_IN_BRACKETS = re.compile(r"\([^()]*\)")


class Attachment:
    """`mentions` are of one topic, and in order. `text` has them and the figures masked."""

    def __init__(
        self, text: str, measures: dict[Figure, Measures], mentions: Sequence[Mention]
    ) -> None:
        self._text, self._mentions = text, mentions
        self._measures, self._figures = measures, list(measures)

    def owners(self, figure: Figure) -> tuple[Mention, ...]:
        """It is about one of these. There are several in "Ann and Bo have 4.2"."""
        if in_order := self._by_order(figure):
            return (in_order,)
        mention = self._pointed_at(figure)
        # In "Bo has more ratings (99 vs. 20)", the 20 is somebody else's.
        if not mention and not _IS_THE_OTHER.search(self._text, 0, figure.start):
            mention = self._nearest(figure)
        return self._joined_with(mention) if mention else ()

    def is_compared(self, mention: Mention) -> bool:
        lead = self._lead(mention)
        in_chinese = re.search(r"[与和跟]\s*$", lead) and "相比" in self._text[mention.end :][:8]
        return mention.topic != "scope" and bool(in_chinese or _IS_COMPARED.search(lead))

    def is_aside(self, mention: Mention) -> bool:
        is_required = mention.topic == "course" and _IS_REQUIRED.search(self._lead(mention))
        return bool(is_required) or self.is_compared(mention)

    def _lead(self, mention: Mention) -> str:
        start = self._joined_with(mention)[0].start
        return self._text[max(0, start - 40) : start]

    def _are_alike(self, one: Figure, other: Figure) -> bool:
        """Two such figures are about two things, since one thing has only one of them."""
        first, second = (self._measures[each] or {"rating"} for each in (one, other))
        return shape(one) == shape(other) and bool(not self._measures[other] or first & second)

    def _by_order(self, figure: Figure) -> Mention | None:
        """Ann and Bo have 4.2 and 3.9; Ann beats Bo, 4.2 to 3.9."""
        before = [each for each in self._mentions if each.end <= figure.start]
        after = self._next(figure)
        start, end = before[-1].end if before else 0, after.start if after else len(self._text)
        peers = [f for f in self._figures if start <= f.start < end and shape(f) == shape(figure)]
        if len(peers) < 2 or not self._are_alike(*peers[:2]):
            return None
        last_figure = max((f.end for f in self._figures if f.end <= start), default=0)
        named = list({m.values: m for m in before if m.start >= last_figure}.values())
        if after and self._pointed_at(peers[-1]):
            named = list(self._joined_with(after)) if len(named) < 2 else []
        between = _IN_BRACKETS.sub("", self._text[peers[0].end : peers[1].start])
        if len(named) < 2 or len(peers) % len(named) or not _VERSUS.search(between):
            return None
        return sorted(named, key=self.is_aside)[peers.index(figure) % len(named)]

    def _next(self, figure: Figure) -> Mention | None:
        return next((each for each in self._mentions if each.start >= figure.end), None)

    def _pointed_at(self, figure: Figure) -> Mention | None:
        if (mention := self._next(figure)) is None or self.is_aside(mention):
            return None
        between = self._text[figure.end : mention.start]
        passed = (f for f in self._figures if figure.end <= f.start < mention.start)
        if "(" not in between and any(shape(f) == shape(figure) for f in passed):
            return None
        between = _IN_BRACKETS.sub("", between)
        if CLAUSE_BREAK.search(between):
            return None
        if "(" in between:
            is_alone = between.rstrip().endswith("(") and self._text[mention.end :][:1] in "),"
            return mention if is_alone else None
        if own := _HAS_ITS_OWN.match(self._text, mention.end):
            rival = next(f for f in self._figures if f.end >= own.end())
            if self._are_alike(figure, rival):
                return None
        is_adverb = self._text.startswith(("overall", "across"), mention.start)
        return (
            mention if is_adverb or not between.strip() or _POINTS_AHEAD.search(between) else None
        )

    def _nearest(self, figure: Figure) -> Mention | None:
        following = self._next(figure)
        for mention in reversed([each for each in self._mentions if each.end <= figure.start]):
            # In "Ann has 4.2 (Bo: 3.9) from 20 reviews", the bracket ends Bo's turn.
            inside, closed, _ = _IN_BRACKETS.sub(
                "", self._text[mention.end : figure.start]
            ).partition(")")
            has_its_own = _HAS_ITS_OWN.match(self._text, mention.end)
            if (closed and FIGURE in inside) or (self.is_aside(mention) and not has_its_own):
                continue
            # In "4.2 for Ann, 3.9 and 10 reviews for Bo", Ann already has her rating.
            earlier = [f for f in self._figures if f.end <= mention.start][-1:]
            since = [f for f in self._figures if mention.end <= f.start <= figure.start]
            is_taken = any(self._are_alike(a, b) for a in earlier for b in since)
            if following and is_taken and self._pointed_at(earlier[0]) == mention:
                return following
            return mention
        # "With 4.2, Ann leads", unless Ann has such a figure of her own.
        later = (f for f in self._figures if f.start >= figure.end)
        if following and not self.is_aside(following):
            end = next(
                (m.start for m in self._mentions if m.start > following.start), len(self._text)
            )
            if not any(f.start < end and self._are_alike(figure, f) for f in later):
                return following
        return None

    def _joined_with(self, mention: Mention) -> tuple[Mention, ...]:
        mentions = self._mentions

        def gap(left: int) -> str:
            return self._text[mentions[left].end : mentions[left + 1].start]

        first = last = mentions.index(mention)
        while first > 0 and _AND.fullmatch(gap(first - 1)):
            first -= 1
        while last + 1 < len(mentions) and _AND.fullmatch(gap(last)):
            last += 1
        # A lone comma makes no list: "Unlike Bo, Ann has 4.2".
        if last > first and re.fullmatch(rf"(?i)\s*,{_TITLE}", gap(last - 1)):
            return (mention,)
        return tuple(mentions[first : last + 1])

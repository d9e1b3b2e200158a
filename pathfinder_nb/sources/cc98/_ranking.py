"""Grades the topics that a search found, and puts them in order."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...core._http import Reply
from ._keywords import comparable, passage, words_of
from ._wire import Post, Topic, moment

Sort = Literal["relevance", "newest", "popular"]

TIERS = {
    "exact-title": "The title has the phrase",
    "exact-content": "The first post has the phrase",
    "all-words-title": "The title has every term",
    "all-words-content": "The first post has every term",
    "weak": "Only part of it matches",
}

_SATURATION, _LENGTH_WEIGHT = 0.5, 0.4  # below BM25's usual k1 and b, as titles are short
_BODY_WEIGHT, _PART_WEIGHT = 0.3, 0.7
# Candidates were picked for holding the words, which are far rarer in the forum as a whole.
_UNSEEN_FACTOR = 10


@dataclass
class Candidate:
    topic: Topic
    reply: Reply
    verification: Literal["not_checked", "checked", "unavailable"] = "not_checked"
    first_post: Post | None = None
    words: str = ""
    """The first post's own."""


class Ranking:
    def __init__(self, phrase: str, terms: Sequence[str]) -> None:
        self._phrase, self._terms = comparable(phrase), [comparable(term) for term in terms]
        self._words = [word for term in self._terms for word in words_of(term) or [term]]

    def tier(self, candidate: Candidate) -> str:
        texts = comparable(" ".join(candidate.topic["title"].split())), comparable(candidate.words)
        holds = [self._phrase in text for text in texts]
        holds += [all(term in text for term in self._terms) for text in texts]
        return list(TIERS)[[*holds, True].index(True)]

    def matched_terms(self, candidate: Candidate) -> list[str]:
        text = comparable(f"{candidate.topic['title']}\n{candidate.words}")
        return [term for term in self._terms if term in text]

    def snippet(self, candidate: Candidate) -> str | None:
        return passage(candidate.words, [self._phrase, *self._terms])

    def ordered(self, candidates: Sequence[Candidate], sort: Sort) -> list[Candidate]:
        titles = self._scores([each.topic["title"] for each in candidates])
        bodies = self._scores([each.words for each in candidates])

        def key(position: int) -> tuple[float, ...]:
            topic = candidates[position].topic
            posted = moment(topic.get("time"))
            age, views = -(posted.timestamp() if posted else 0), -(topic.get("hitCount") or 0)
            tier = list(TIERS).index(self.tier(candidates[position]))
            score = titles[position] + _BODY_WEIGHT * bodies[position]
            lead = {"relevance": 0, "newest": age, "popular": views}[sort]
            return lead, tier, -score, age, views, topic["id"]

        return [candidates[position] for position in sorted(range(len(candidates)), key=key)]

    def _scores(self, texts: Sequence[str]) -> list[float]:
        """BM25 among the candidates. A word that is missing gets credit for its characters."""
        texts = [comparable(text) for text in texts]
        usual = sum(map(len, texts)) / max(1, sum(map(bool, texts))) or 1

        @functools.cache
        def rarity(piece: str) -> float:
            return math.log(_UNSEEN_FACTOR * len(texts) / (1 + sum(piece in t for t in texts)))

        def presence(word: str, text: str) -> float:
            if word in text or word.isascii():
                return text.count(word)
            return _PART_WEIGHT * sum(rarity(c) for c in word if c in text) / sum(map(rarity, word))

        def score(text: str) -> float:
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(text) / usual)
            counts = ((word, presence(word, text)) for word in self._words)
            return sum(rarity(w) * min(n, 1) * max(n, 1) / (max(n, 1) + damping) for w, n in counts)

        return [score(text) for text in texts]

"""Scores how like each topic's examples a sentence is."""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ._words import FILLER, PUNCTUATION, Word, read_data, stems_of, vocabulary, words_in

PLACES = ("COURSE", "PROF", "FIELD", "DONE", "TOPIC")

_PLACE_WEIGHT = 1.2
# A word that no example has counts against every topic, which is what makes the reader ask.
_UNKNOWN_WEIGHT = 2.8
_UNKNOWN_CHARACTER_WEIGHT = 1.7
_SHARE_OF_NEAREST = 0.6
_SHORTEST_TO_CORRECT = 5


class Examples:
    def __init__(self) -> None:
        self._examples = {
            topic: [_features_of_example(line) for line in lines.strip().splitlines()]
            for topic, lines in read_data("examples").items()
        }
        self.features = {
            topic: frozenset().union(*examples) for topic, examples in self._examples.items()
        }
        topics_with = Counter(each for found in self.features.values() for each in found)
        # A word says more, the fewer topics use it.
        self._weights = {
            feature: math.log(1 + len(self.features) / count)
            for feature, count in topics_with.items()
        } | dict.fromkeys(PLACES, _PLACE_WEIGHT)
        self._spellings = sorted({*vocabulary().meanings.single_words, *self._weights})

    def has(self, word: Word) -> bool:
        """Whether the word, as it is spelled, is one of those that questions are made of."""
        return bool(word.meaning) or not self._weights.keys().isdisjoint(_forms(word.text))

    def corrected(self, word: Word) -> Word:
        """With the meaning of a known word that is a slip of the fingers away."""
        is_ordinary = self.has(word) or vocabulary().is_everyday(word)
        if is_ordinary or not word.is_latin or len(word.text) < _SHORTEST_TO_CORRECT:
            return word
        slips = 2 if len(word.text) >= 9 else 1
        alike = [each for each in self._spellings if each[0] == word.text[0]]
        near = process.extractOne(word.text, alike, scorer=OSA.distance, score_cutoff=slips)
        if near is None:
            return word
        meaning, value = vocabulary().meanings.single_words.get(near[0], (near[0], ""))
        return replace(word, meaning=meaning, value=value)

    def features_of(self, words: Iterable[Word]) -> frozenset[str]:
        return frozenset(
            word.meaning or next((f for f in _forms(word.text) if f in self._weights), word.text)
            for word in words
            if says_something(word)
        )

    def scores(self, features: frozenset[str]) -> dict[str, float]:
        """From 0 to 1: likeness to the nearest example, and how much the topic accounts for."""
        whole = self._mass(features)
        if not whole:
            return dict.fromkeys(self._examples, 0.0)
        scores = {}
        for topic, examples in self._examples.items():
            nearest = max(
                self._mass(features & each) / math.sqrt(whole * self._mass(each))
                for each in examples
            )
            covered = self.covered(features, topic)
            scores[topic] = _SHARE_OF_NEAREST * nearest + (1 - _SHARE_OF_NEAREST) * covered
        return scores

    def covered(self, features: frozenset[str], topic: str) -> float:
        """The share of what is said that some example of the topic says too."""
        return self._mass(features & self.features[topic]) / (self._mass(features) or 1)

    def _mass(self, features: Iterable[str]) -> float:
        return sum(self._weight(feature) ** 2 for feature in features)

    def _weight(self, feature: str) -> float:
        unknown = _UNKNOWN_WEIGHT if len(feature) > 1 else _UNKNOWN_CHARACTER_WEIGHT
        return self._weights.get(feature, unknown)


def says_something(word: Word) -> bool:
    is_number = word.text[0].isdigit() and not word.meaning
    return word.meaning != FILLER and word.text not in PUNCTUATION and not is_number


def _forms(text: str) -> Sequence[str]:
    return [text, *stems_of(text), f"{text}s"]


def _features_of_example(line: str) -> frozenset[str]:
    words = []
    for word in words_in(line):
        typed = line[word.start : word.end].removesuffix("'s")
        words.append(replace(word, meaning=typed) if typed in PLACES else word)
    return frozenset(
        word.meaning or word.text for word in vocabulary().understood(words) if says_something(word)
    )


examples = functools.cache(Examples)

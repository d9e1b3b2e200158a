"""Says how likely each topic is for a sentence, by a logistic regression on the examples."""

from __future__ import annotations

import functools
import itertools
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import numpy.typing as npt

from ..core.names import slips_between
from .question_words import (
    FILLER,
    Word,
    read_data,
    says_something,
    stems_of,
    vocabulary,
    words_in,
)

PLACES = ("COURSE", "PROF", "FIELD", "DONE", "TOPIC")

_WEIGHT_OF_A_SPELLING = 0.5
_WEIGHT_OF_A_PAIR = 0.5
_WEIGHT_OF_COMPANY = 0.5
_PENALTY = 0.03
_ROUNDS = 20
_STEP = 2.0
_SHORTEST_TO_CORRECT = 5
_MOST_IN_COMPANY = 30
_MOSTLY = 0.7
_USUAL = 3

Feature = str | tuple[str, str]
Floats = npt.NDArray[np.float32]


class Examples:
    def __init__(self, by_topic: Mapping[str, str]) -> None:
        """`by_topic` has an example a line."""
        lines = [(t, e) for t, text in by_topic.items() for e in text.strip().splitlines()]
        examples = [(topic, _words_of_example(line)) for topic, line in lines]
        self._topics = list(by_topic)
        self._known = {w.meaning or w.text for _, words in examples for w in words}
        self._examples = examples
        self.features: dict[str, set[str]] = {topic: set() for topic in by_topic}
        """What the examples of each topic say."""
        self._uses: dict[str, Counter[str]] = {}
        for topic, words in examples:
            for feature in self.features_of(words):
                self.features[topic].add(feature)
                self._uses.setdefault(feature, Counter())[topic] += 1
        self._spellings = sorted({*vocabulary().meanings.single_words, *self._known})

    def has(self, word: Word) -> bool:
        """Whether the word, as it is spelled, is one of those that questions are made of."""
        return bool(word.meaning) or self._feature(word) in self._known

    def corrected(self, word: Word) -> Word:
        """With the meaning of a known word that is a slip of the fingers away."""
        is_ordinary = self.has(word) or vocabulary().is_everyday(word)
        if is_ordinary or not word.is_latin or len(word.text) < _SHORTEST_TO_CORRECT:
            return word
        slips = 2 if len(word.text) >= 9 else 1
        alike = [each for each in self._spellings if each[0] == word.text[0]]
        near = min(alike, key=lambda each: slips_between(word.text, each), default=None)
        if near is None or slips_between(word.text, near) > slips:
            return word
        meaning, value = vocabulary().meanings.single_words.get(near, (near, ""))
        return replace(word, meaning=meaning, value=value, is_corrected=True)

    def features_of(self, words: Iterable[Word]) -> frozenset[str]:
        return frozenset(self._feature(word) for word in words if says_something(word))

    def has_a_word_of(self, topics: Collection[str], words: Iterable[Word]) -> bool:
        """One that the examples of other topics seldom use."""
        uses = (self._uses.get(feature, Counter()) for feature in self.features_of(words))
        return any(sum(e[topic] for topic in topics) > _MOSTLY * e.total() for e in uses)

    def is_usual(self, feature: str, topic: str) -> bool:
        return self._uses.get(feature, Counter())[topic] >= _USUAL

    def scores(self, words: Sequence[Word]) -> dict[str, float]:
        """Each topic's probability."""
        columns, weights = self._fit
        row = _row(self._weighed(words), columns)
        totals = np.array([[*row.values()]], np.float32) @ weights[list(row)]
        return dict(zip(self._topics, map(float, _probabilities(totals)[0]), strict=True))

    @functools.cached_property
    def _fit(self) -> tuple[dict[Feature, int], Floats]:
        """Each feature's row among the weights, and those. A pair that occurs once is left out."""
        weighed = [self._weighed(words) for _, words in self._examples]
        counts = Counter(itertools.chain(*weighed))
        kept = (each for each, count in counts.items() if count > 1 or isinstance(each, str))
        columns = {feature: place for place, feature in enumerate(kept)}
        labels = [self._topics.index(topic) for topic, _ in self._examples]
        return columns, _fitted([_row(each, columns) for each in weighed], labels)

    def _feature(self, word: Word) -> str:
        forms = [*stems_of(word.text), word.text, f"{word.text}s"]
        return word.meaning or next((each for each in forms if each in self._known), word.text)

    def _weighed(self, words: Sequence[Word]) -> dict[Feature, float]:
        """Its meanings, how they are spelled, which are neighbours, and which are both there."""
        kept = [word for word in words if says_something(word) or word.meaning == FILLER]
        spelled = [word.meaning if word.meaning in PLACES else word.text for word in kept]
        meant = [word.text if word.meaning == FILLER else self._feature(word) for word in kept]
        said = [self._feature(word) for word in kept if word.meaning != FILLER]
        company = itertools.combinations(sorted(set(said))[:_MOST_IN_COMPANY], 2)
        neighbours = [*itertools.pairwise(["", *meant]), *itertools.pairwise(said)]
        return {
            **{(f"{one}&", other): _WEIGHT_OF_COMPANY for one, other in company},
            **dict.fromkeys(neighbours, _WEIGHT_OF_A_PAIR),
            **{f"'{each}": _WEIGHT_OF_A_SPELLING for each in spelled},
            **dict.fromkeys(said, 1.0),
        }


def _row(weighed: Mapping[Feature, float], columns: Mapping[Feature, int]) -> dict[int, float]:
    """A word that no example has still takes its share, so it makes every topic less sure."""
    counted = (w for each, w in weighed.items() if isinstance(each, str) or each in columns)
    length = sum(weight**2 for weight in counted) ** 0.5
    return {columns[each]: w / length for each, w in weighed.items() if each in columns}


def _words_of_example(line: str) -> list[Word]:
    words = []
    for word in words_in(line):
        typed = line[word.start : word.end].removesuffix("'s")
        words.append(replace(word, meaning=typed) if typed in PLACES else word)
    return vocabulary().understood(words)


def _fitted(rows: Sequence[Mapping[int, float]], labels: Sequence[int]) -> Floats:
    """By AdaGrad on the sparse rows. No row or column is empty."""
    row_of = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    column_of = np.array([column for row in rows for column in row])
    values = np.array([[value] for row in rows for value in row.values()], np.float32)
    by_column = np.argsort(column_of, kind="stable")
    row_starts = np.flatnonzero(np.diff(row_of, prepend=-1))
    column_starts = np.flatnonzero(np.diff(column_of[by_column], prepend=-1))
    wanted = np.eye(max(labels) + 1, dtype=np.float32)[labels]
    weights = np.zeros((len(column_starts), wanted.shape[1]), np.float32)
    squares = weights + 1e-3
    for _ in range(_ROUNDS):
        errors = _probabilities(np.add.reduceat(values * weights[column_of], row_starts)) - wanted
        pulls = values[by_column] * errors[row_of[by_column]]
        slope = np.add.reduceat(pulls, column_starts) + _PENALTY * weights
        squares += slope**2
        weights -= _STEP * slope / np.sqrt(squares)
    return weights


def _probabilities(totals: Floats) -> Floats:
    odds = np.exp(totals - totals.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@functools.cache
def examples() -> Examples:
    return Examples(read_data("examples"))


def chance_of_advice(words: Sequence[Word]) -> float:
    """That a question asks for courses or a major that suit the student, and not for a fact."""
    return _advice_or_fact().scores(words)["advice"]


@functools.cache
def _advice_or_fact() -> Examples:
    return Examples(read_data("advice"))

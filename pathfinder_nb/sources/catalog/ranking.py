"""Ranked search of titles and descriptions: BM25, in which a title's words count for more."""

from __future__ import annotations

import bisect
import functools
import itertools
import re
from collections.abc import Sequence

import numpy as np
import numpy.typing as npt
import pandas as pd

from ...core.codes import CHINESE_SUBJECTS
from ...core.names import unaccented
from ...core.text import BM25

Floats = npt.NDArray[np.float64]

_TITLE_WEIGHT = 3.0
_BM25 = BM25(saturation=1.2, length_effect=0.75)
_SHORTEST_PREFIX = 4
_COMMON = frozenset(["a", "an", "and", "about", "for", "in", "of", "on", "or", "the", "to", "with"])


def words_in(text: str) -> list[str]:
    words = re.findall(r"[a-z0-9]+[+#]*|[^\W_a-z0-9]+", unaccented(text))
    return [_singular(word) for word in words if word not in _COMMON]


@functools.lru_cache(maxsize=50_000)
def _singular(word: str) -> str:
    if len(word) <= 3 or word.endswith("ss"):
        return word
    return re.sub("(?<=ss)es$|s$", "", re.sub("ies$", "y", word))


class WordIndex:
    def __init__(self, keys: Sequence[str], titles: Sequence[str], texts: Sequence[str]) -> None:
        self._size = len(keys)
        in_titles = [words_in(title) for title in titles]
        in_texts = [
            words_in(f"{key} {re.sub('[0-9].*', '', key)} {text}")
            for key, text in zip(keys, texts, strict=True)
        ]
        self._with_title: dict[tuple[str, ...], list[int]] = {}
        for row, words in enumerate(in_titles):
            self._with_title.setdefault(tuple(words), []).append(row)

        every_word = pd.Series(list(itertools.chain(*in_titles, *in_texts)), dtype=object)
        word_ids, vocabulary = every_word.factorize(sort=True)
        self._vocabulary: list[str] = list(vocabulary)
        title_rows, title_weights = _occurrences(in_titles)
        text_rows, text_weights = _occurrences(in_texts)
        rows = np.concatenate([title_rows, text_rows])
        weights = np.concatenate([_TITLE_WEIGHT * title_weights, text_weights])

        # One posting for each word and row, sorted by word.
        postings, posting_of = np.unique(word_ids * self._size + rows, return_inverse=True)
        frequency = np.bincount(posting_of, weights).astype(float)
        posted_words, self._rows = np.divmod(postings, self._size)
        rows_with_word = np.bincount(posted_words)
        rarity = np.log1p((self._size - rows_with_word + 0.5) / (rows_with_word + 0.5))
        self._scores = rarity[posted_words] * _BM25.saturated(frequency)
        self._starts = np.concatenate([[0], np.cumsum(rows_with_word)])

    def match(self, text: str) -> tuple[Floats, Floats]:
        """For each row, its score and the share of the words that it has."""
        words = words_in(text)
        scores, found = np.zeros(self._size), np.zeros(self._size)
        for word in set(words):
            own = np.zeros(self._size)
            for spelling in CHINESE_SUBJECTS.get(word, (word,)):
                postings = self._postings(spelling.lower())
                own[self._rows[postings]] = self._scores[postings]
            scores += own
            found += own > 0
        scores[self._with_title.get(tuple(words), [])] *= 2
        return scores, found / max(1, len(set(words)))

    def _postings(self, word: str) -> slice:
        """Those of the word; or, if no row has it, of the words that start with it."""
        first = bisect.bisect_left(self._vocabulary, word)
        if self._vocabulary[first : first + 1] == [word]:
            return slice(self._starts[first], self._starts[first + 1])
        if len(word) < _SHORTEST_PREFIX:
            return slice(0, 0)
        after = bisect.bisect_left(self._vocabulary, word + "\uffff")
        return slice(self._starts[first], self._starts[after])


def _occurrences(field: list[list[str]]) -> tuple[npt.NDArray[np.intp], Floats]:
    """The row of each word, and its weight, which is less in a long text."""
    lengths = np.array([len(words) for words in field])
    weights = _BM25.weight_in(lengths / max(1, lengths.mean()))
    return np.repeat(np.arange(len(field)), lengths), np.repeat(weights, lengths)

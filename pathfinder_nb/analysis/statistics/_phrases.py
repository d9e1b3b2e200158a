"""The phrases of one to five words in many comments, found with array operations."""

from __future__ import annotations

import functools
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...core._loop import checkpoint
from ...core.text._codes import has_chinese

LONGEST_PHRASE = 5

_BREAK = "."
_PUNCTUATION = r"[^\pL\pN\s'-]+|--+"
_CAPITALISED_AS_NAME = 0.5


@dataclass(frozen=True)
class Phrases:
    """Those of one length: each use of one in a comment, once, by phrase and then by comment."""

    length: int
    phrase: np.ndarray
    comment: np.ndarray
    start: np.ndarray
    """By phrase: where in the tokens one of its uses begins."""


class Corpus:
    """Every word of every comment, in one array. Names and punctuation break phrases."""

    def __init__(self, comments: pd.Series, professors: pd.Series) -> None:
        texts = pa.table({"text": _segmented(comments)})["text"].combine_chunks()
        spaced = pc.replace_substring_regex(
            pc.replace_substring(texts, "’", "'"), _PUNCTUATION, f" {_BREAK} "
        )
        split = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(spaced))
        encoded = split.flatten().dictionary_encode()
        spellings = [each.strip("'-") for each in encoded.dictionary.to_pylist()]
        word_of, words = pd.factorize(np.array([each.lower() for each in spellings], object))
        typed = encoded.indices.to_numpy()
        self._words: list[str] = list(words)
        self._tokens = word_of[typed]
        self._comment = pc.list_parent_indices(split).to_numpy()
        self._comments = len(comments)
        self._follows = np.diff(self._comment, prepend=-1) == 0
        is_word = self._each([word.replace("'", "").replace("-", "").isalpha() for word in words])
        self._follows[1:] &= is_word[:-1]
        is_capital = np.array([each[:1].isupper() and each[1:2].islower() for each in spellings])
        self._usable = is_word & ~self._names(is_capital.astype(bool)[typed], professors)

    def phrases(self, fewest: int) -> Iterator[Phrases]:
        """A phrase is only made longer if it has `fewest` uses, which keeps this linear."""
        is_negation = self._each([word in _listed("negations") for word in self._words])
        is_grammar = is_negation | self._each([word in _listed("grammar") for word in self._words])
        # "curved" in "not curved" or "not really curved" must not count as itself.
        negated = self._after(is_negation)
        negated |= self._after(negated & is_grammar)
        starts = np.flatnonzero(self._usable & (is_negation | ~(is_grammar | negated)))
        ids, size = self._tokens[starts], len(self._words)
        for length in range(1, LONGEST_PHRASE + 1):
            checkpoint()
            common = np.bincount(ids, minlength=size)[ids] >= fewest
            starts, ids = starts[common], ids[common]
            whole = ~is_grammar[starts + length - 1]
            yield self._uses(length, ids[whole], starts[whole], size)
            goes_on = np.append(self._usable & self._follows, False)[starts + length]
            starts = starts[goes_on]
            ids, found = pd.factorize(
                ids[goes_on] * len(self._words) + self._tokens[starts + length]
            )
            size = len(found)

    def words_at(self, start: int, length: int) -> tuple[str, ...]:
        return tuple(self._words[token] for token in self._tokens[start : start + length])

    def _uses(self, length: int, ids: np.ndarray, starts: np.ndarray, size: int) -> Phrases:
        start = np.zeros(size, np.intp)
        start[ids] = starts
        pairs = np.sort(ids * self._comments + self._comment[starts])
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        return Phrases(length, pairs // self._comments, pairs % self._comments, start)

    def _names(self, is_capital: np.ndarray, professors: pd.Series) -> np.ndarray:
        """Words that are mostly capitalised in mid-sentence, and a comment's own professor."""
        size, inside = len(self._words), self._follows
        uses = np.bincount(self._tokens[inside], minlength=size)
        capitals = np.bincount(self._tokens[inside & is_capital], minlength=size)
        known = _listed("grammar") | _listed("negations") | _listed("not names")
        is_name = capitals > _CAPITALISED_AS_NAME * uses
        is_name[np.array([word in known for word in self._words], bool)] = False
        who, names = pd.factorize(professors.fillna(""))
        # By each piece of a word, so that "o'neil" and "neil's" are both Neil.
        with_piece: defaultdict[str, list[int]] = defaultdict(list)
        for number, word in enumerate(self._words):
            for piece in {*_pieces(word), word.removesuffix("s")}:
                with_piece[piece].append(number)
        own = [
            person * size + number
            for person, name in enumerate(names)
            for piece in _pieces(name.lower())
            for number in with_piece.get(piece, ())
        ]
        found: np.ndarray = is_name[self._tokens]
        suspects = np.flatnonzero(np.isin(np.arange(size), np.mod(own, size or 1))[self._tokens])
        found[suspects] |= np.isin(
            who[self._comment[suspects]] * size + self._tokens[suspects], own
        )
        return found

    def _each(self, of_word: list[bool]) -> np.ndarray:
        each: np.ndarray = np.array(of_word, bool)[self._tokens]
        return each

    def _after(self, marked: np.ndarray) -> np.ndarray:
        after: np.ndarray = np.roll(marked, 1) & self._follows
        return after


def _pieces(text: str) -> list[str]:
    return re.findall(r"\w{2,}", text)


def written(words: tuple[str, ...]) -> str:
    """Chinese has no spaces between its words."""
    return "".join(words) if all(map(has_chinese, words)) else " ".join(words)


def _segmented(comments: pd.Series) -> pd.Series:
    """With spaces between Chinese words, and a break in place of each Chinese name."""
    is_chinese = comments.str.contains("[\u3400-\u9fff]").to_numpy(bool)
    if not is_chinese.any():
        return comments
    import rjieba

    def spaced(text: str) -> str:
        checkpoint()
        return "".join(
            _BREAK if tag.startswith("nr") else f" {word} " if has_chinese(word) else word
            for word, tag in rjieba.tag(text)
        )

    segmented = comments.copy()
    segmented.iloc[np.flatnonzero(is_chinese)] = [spaced(text) for text in comments[is_chinese]]
    return segmented


@functools.cache
def _listed(name: str) -> frozenset[str]:
    lists = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
    return frozenset(lists[name].split())

"""Themes: the phrases that set a group's reviews apart from the others."""

from __future__ import annotations

import functools
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..core.codes import has_chinese
from ..core.columns import Kind
from ..core.errors import InvalidArgumentError
from ..core.language import say
from ..core.loop import checkpoint
from .inputs import Groups, Inputs
from .summaries import By, grouped, in_order, is_written

# The phrases of one to five words in many comments, found with array operations.

LONGEST_PHRASE = 5

_BREAK = "."
_PUNCTUATION = r"[^\pL\pN\s'-]+|--+"
_CAPITALISED_AS_NAME = 0.5
_COMMENTS_FOR_EACH_USE = 200
_MOST_USES_ASKED = 3
_TITLED = re.compile(
    r"(?i:\b(?:dr|mr|mrs|ms)\b|\bprof\.)|\b[Pp]rof(?:essor)?\s+[A-Z]\b"
    r"|[^\W这那位个的课](?:老师|教授|助教)"
)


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

    def __init__(self, comments: pd.Series, professors: pd.Series, group_of: np.ndarray) -> None:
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
        is_name = self._names(is_capital.astype(bool)[typed], professors, group_of)
        self._usable = is_word & ~is_name
        is_lower = np.array([each.islower() for each in spellings], bool)[typed]
        self._plain = self._plain_words(is_lower & ~is_name, professors)

    def may_name_someone(self, sentence: str, phrase: str) -> bool:
        """Unless each of its words is known to be an ordinary one, in an ordinary place."""
        if _TITLED.search(sentence) or _segmented_text(sentence).count(_BREAK) > sentence.count(
            _BREAK
        ):
            return True
        words = re.findall(r"[^\W\d_\u3400-\u9fff]+(?:'[a-z]+)?", sentence.replace("’", "'"))
        known = _listed("grammar") | _listed("negations") | _listed("not names")
        return any(
            (place > 0 and word.istitle() and len(word) > 1)
            or not (word.lower() in self._plain or word.lower() in phrase.split())
            for place, word in enumerate(words)
            if word.lower() not in known
        )

    def _plain_words(self, is_plain_use: np.ndarray, professors: pd.Series) -> frozenset[str]:
        """Those that are written in lower case, and are no part of any professor's name.

        Among many comments, a rare word may be a name that nobody capitalised.
        """
        uses = np.bincount(self._tokens[is_plain_use], minlength=len(self._words))
        fewest = 1 + min(self._comments // _COMMENTS_FOR_EACH_USE, _MOST_USES_ASKED - 1)
        pieces = {piece for name in professors.dropna().unique() for piece in _pieces(name.lower())}
        used = (self._words[number] for number in np.flatnonzero(uses >= fewest))
        return frozenset(w for w in used if pieces.isdisjoint([*_pieces(w), w.removesuffix("s")]))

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

    def _names(
        self, is_capital: np.ndarray, professors: pd.Series, group_of: np.ndarray
    ) -> np.ndarray:
        """Words that are mostly capitalised in mid-sentence, and the professors of its group."""
        size, inside = len(self._words), self._follows
        uses = np.bincount(self._tokens[inside], minlength=size)
        capitals = np.bincount(self._tokens[inside & is_capital], minlength=size)
        known = _listed("grammar") | _listed("negations") | _listed("not names")
        is_name = capitals > _CAPITALISED_AS_NAME * uses
        is_name[np.array([word in known for word in self._words], bool)] = False
        staff = pd.DataFrame({"group": group_of, "name": professors.fillna("").to_numpy()})
        # By each piece of a word, so that "o'neil" and "neil's" are both Neil.
        with_piece: defaultdict[str, list[int]] = defaultdict(list)
        for number, word in enumerate(self._words):
            for piece in {*_pieces(word), word.removesuffix("s")}:
                with_piece[piece].append(number)
        own = [
            group * size + number
            for group, name in staff.drop_duplicates().to_numpy()
            for piece in _pieces(name.lower())
            for number in with_piece.get(piece, ())
        ]
        found: np.ndarray = is_name[self._tokens]
        suspects = np.flatnonzero(np.isin(np.arange(size), np.mod(own, size or 1))[self._tokens])
        found[suspects] |= np.isin(
            group_of[self._comment[suspects]] * size + self._tokens[suspects], own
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
    segmented = comments.copy()
    segmented.iloc[np.flatnonzero(is_chinese)] = list(map(_segmented_text, comments[is_chinese]))
    return segmented


def _segmented_text(text: str) -> str:
    if not has_chinese(text):
        return text
    import rjieba

    checkpoint()
    return "".join(
        _BREAK if tag.startswith("nr") else f" {word} " if has_chinese(word) else word
        for word, tag in rjieba.tag(text)
    )


@functools.cache
def _listed(name: str) -> frozenset[str]:
    lists = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
    return frozenset(lists[name].split())


# The themes among them.

MOST_THEMES = 10
"""For each group."""

_FALSE_ALARMS = 0.05
"""The most that a group's chance can be of having any theme by luck."""
_FEWEST_REVIEWS = 3
_CANDIDATES = 4 * MOST_THEMES
_SAME_THEME = 0.7
_LONGEST_QUOTATION = 200
# Not the full stop of a title, or the name after it would pass for a sentence's first word.
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[dm][rs]\.)(?<!\bmrs\.)(?<!\bprof\.)\s+|(?<=[。！？])|\n", re.IGNORECASE
)


@dataclass(frozen=True)
class _Theme:
    words: tuple[str, ...]
    reviews: frozenset[int]
    everywhere: int
    surprise: float

    def repeats(self, other: _Theme) -> bool:
        """It is the other's words again, in much the same reviews."""
        if set(self.words).isdisjoint(other.words):
            return False
        return len(self.reviews & other.reviews) >= _SAME_THEME * len(self.reviews)


def themes(reviews: pd.DataFrame, by: By = None, *, allow_incomplete: bool = False) -> pd.DataFrame:
    """The phrases that a group's comments use far more than the others', the surest first.

    A phrase may be praise or blame. `reviews[reviews.review_id.isin(row.review_ids.split())]`
    reads the reviews behind a row.

    Args:
        by: Any columns, or `year` or `window`. By default the course, or where there is only one,
            the professor, or else the window.
    """
    inputs = Inputs(reviews, ["comment"], allow_incomplete=allow_incomplete)
    groups, comments = _groups(inputs, by), inputs.texts("comment")
    kept = np.flatnonzero(groups.counted & is_written(comments))
    # By group, so that a phrase's uses in one group stand together.
    kept = kept[np.argsort(groups.codes[kept], kind="stable")]
    group_of = groups.codes[kept]
    sizes = np.bincount(group_of, minlength=groups.size)
    names = inputs.texts("professor") if "professor" in inputs.frame else comments.str[:0]
    corpus = Corpus(comments.take(kept), names.take(kept), group_of)
    found = _significant(corpus, group_of, sizes)
    ids = inputs.texts("review_id") if "review_id" in inputs.frame else inputs.frame.index
    all_ids, all_comments = ids.to_numpy(object)[kept], comments.to_numpy(object)[kept]
    rows, of_group = [], []
    for group in sorted(found):
        for theme in _distinct(found[group]):
            behind, phrase = sorted(theme.reviews), written(theme.words)
            n, count = sizes[group], len(behind)
            of_group.append(group)
            rows.append(
                {
                    "phrase": phrase,
                    "count": count,
                    "n": n,
                    "share": count / n,
                    "share_elsewhere": (theme.everywhere - count) / (len(kept) - n),
                    "quotation": _quotation(phrase, all_comments[behind], corpus),
                    "review_ids": " ".join(map(str, all_ids[behind])),
                }
            )
    keys = groups.keys.take(of_group).reset_index(drop=True)
    return inputs.derive(in_order(pd.concat([keys, _frame(rows)], axis="columns"), groups))


def _groups(inputs: Inputs, by: By) -> Groups:
    usual = {"course": "course", "professor_id": "professor_id", "professor": "professor"}
    choices = (
        [by] if by else [v for k, v in (usual | {"date": "window"}).items() if k in inputs.frame]
    )
    for choice in choices:
        if (groups := grouped(inputs, choice)).size > 1:
            return groups
    raise InvalidArgumentError(
        say(
            "Themes set one group against others. Give reviews of two or more courses, professors "
            "or periods, and name them with by.",
            "主题是把一组评价与其他组相比得出的。请给出两门以上课程、两位以上教授或不同时段的评价，"
            "并用 by 指明。",
        )
    )


def _significant(
    corpus: Corpus, group_of: np.ndarray, sizes: np.ndarray
) -> dict[int, list[_Theme]]:
    """By Fisher's exact test, allowing for every phrase that could have passed it."""
    levels = list(corpus.phrases(_FEWEST_REVIEWS))
    totals = [np.bincount(level.phrase) for level in levels]
    log_factorial = np.append(0, np.log(np.arange(1, len(group_of) + 1)).cumsum())
    needed = _needed_surprise(np.concatenate(totals), sizes, log_factorial)
    passed = []
    for level, total in zip(levels, totals, strict=True):
        first, count = _runs(level, group_of, len(sizes))
        phrase, group = level.phrase[first], group_of[level.comment[first]]
        surprise = _surprise(count, sizes[group], total[phrase], log_factorial)
        runs = pd.DataFrame({"group": group, "surprise": surprise, "first": first, "uses": count})
        runs = runs.assign(length=level.length, phrase=phrase, total=total[phrase])
        passed.append(runs[surprise > needed[group]])
    ranked = pd.concat(passed).sort_values(["surprise", "length"], ascending=False)
    surest = ranked.groupby("group").head(_CANDIDATES)
    found: defaultdict[int, list[_Theme]] = defaultdict(list)
    for group, surprise, first, uses, length, phrase, total in surest.itertuples(index=False):
        level = levels[length - 1]
        words = corpus.words_at(level.start[phrase], length)
        reviews = frozenset(level.comment[first : first + uses].tolist())
        found[group].append(_Theme(words, reviews, total, surprise))
    return found


def _runs(level: Phrases, group_of: np.ndarray, groups: int) -> tuple[np.ndarray, np.ndarray]:
    """Where each phrase's uses in each group begin, and how many there are."""
    cells = level.phrase * groups + group_of[level.comment]
    first = np.flatnonzero(np.diff(cells, prepend=-1))
    count = np.diff(first, append=len(cells))
    return first[count >= _FEWEST_REVIEWS], count[count >= _FEWEST_REVIEWS]


def _surprise(count: Any, size: Any, total: Any, log_factorial: np.ndarray) -> np.ndarray:
    """Minus the log of the chance that luck puts `count` or more of `total` uses in a group."""
    everyone = len(log_factorial) - 1

    def log_choose(n: Any, k: Any) -> Any:
        return log_factorial[n] - log_factorial[k] - log_factorial[n - k]

    exactly = log_choose(total, count) + log_choose(everyone - total, size - count)
    exactly = exactly - log_choose(everyone, size)
    # Each further count is less likely by this factor at least, which bounds their sum.
    step = (total - count) * (size - count) / ((count + 1) * (everyone - total - size + count + 1))
    return np.where(step < 1, np.log1p(-np.minimum(step, 1 - 1e-12)) - exactly, 0)


def _needed_surprise(
    totals: np.ndarray, sizes: np.ndarray, log_factorial: np.ndarray
) -> np.ndarray:
    """Tarone's correction: a phrase too rare ever to pass does not count as a test."""
    at_least = np.bincount(totals, minlength=_FEWEST_REVIEWS + 1)[::-1].cumsum()[::-1]
    needed = {}
    for size in set(sizes.tolist()):
        uses = np.arange(_FEWEST_REVIEWS, min(size + 1, len(at_least)))
        bars = np.log(np.maximum(at_least[uses], 1) / _FALSE_ALARMS)
        best_of_rarer = _surprise(uses - 1, size, uses - 1, log_factorial)
        needed[size] = np.maximum(bars, best_of_rarer + 1e-9).min(initial=np.inf)
    return np.array([needed[size] for size in sizes.tolist()])


def _distinct(found: list[_Theme]) -> Iterator[_Theme]:
    """Of phrases that say one thing, the longest."""
    kept: list[_Theme] = []
    for theme in sorted(found, key=lambda theme: -len(theme.words)):
        if not any(theme.repeats(other) for other in kept):
            kept.append(theme)
    yield from sorted(kept, key=lambda theme: -theme.surprise)[:MOST_THEMES]


def _quotation(phrase: str, comments: np.ndarray, corpus: Corpus) -> str | None:
    """The first whole sentence that has the phrase, is short enough, and names nobody."""
    wanted = phrase if has_chinese(phrase) else _spaced(phrase)
    for comment in comments:
        for sentence in _SENTENCE_END.split(comment):
            fits = len(sentence) <= _LONGEST_QUOTATION and wanted in _spaced(sentence)
            if fits and not corpus.may_name_someone(sentence, phrase):
                return sentence.strip()
    return None


def _spaced(text: str) -> str:
    return " " + re.sub(r"\W+", " ", text.lower()) + " "


def _frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    text, count, share = Kind.TEXT.dtype, Kind.INTEGER.dtype, Kind.NUMBER.dtype
    dtypes = {"phrase": text, "count": count, "n": count, "share": share}
    dtypes |= {"share_elsewhere": share, "quotation": text, "review_ids": text}
    return pd.DataFrame(rows, columns=list(dtypes)).astype(dtypes)

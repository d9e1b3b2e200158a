"""The phrases that set a group's reviews apart from the others."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core.frames._columns import Kind
from ...core.text._codes import has_chinese
from ...core.text._language import say
from ._groups import Groups
from ._inputs import Inputs
from ._phrases import Corpus, Phrases, written
from ._shares import is_written
from ._summaries import By, grouped, in_order

MOST_THEMES = 10
"""For each group."""

_FALSE_ALARMS = 0.05
"""The most that a group's chance can be of having any theme by luck."""
_FEWEST_REVIEWS = 3
_CANDIDATES = 4 * MOST_THEMES
_SAME_THEME = 0.7
_LONGEST_QUOTATION = 200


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
    found = _significant(Corpus(comments.take(kept), names.take(kept)), group_of, sizes)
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
                    "quotation": _quotation(phrase, all_comments[behind]),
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


def _quotation(phrase: str, comments: np.ndarray) -> str | None:
    """The first whole sentence that has the phrase and is short enough to quote."""
    wanted = phrase if has_chinese(phrase) else _spaced(phrase)
    for comment in comments:
        for sentence in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n", comment):
            if len(sentence) <= _LONGEST_QUOTATION and wanted in _spaced(sentence):
                return sentence.strip()
    return None


def _spaced(text: str) -> str:
    return " " + re.sub(r"\W+", " ", text.lower()) + " "


def _frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    text, count, share = Kind.TEXT.dtype, Kind.INTEGER.dtype, Kind.NUMBER.dtype
    dtypes = {"phrase": text, "count": count, "n": count, "share": share}
    dtypes |= {"share_elsewhere": share, "quotation": text, "review_ids": text}
    return pd.DataFrame(rows, columns=list(dtypes)).astype(dtypes)

"""Whether a change in ratings is more than luck, also when many groups are tested at once."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ._groups import ratio
from ._pooling import Z_95, Prior

_FALSE_ALARMS = 0.05
# Five ratings of 5 show no spread, so each window borrows this many ratings' worth of the usual.
_BORROWED = 4


class Window(NamedTuple):
    """For each group, as `Groups.moments` gives them."""

    n: np.ndarray
    mean: np.ndarray
    squares: np.ndarray

    @property
    def variance_of_mean(self) -> np.ndarray:
        spread = (self.squares + _BORROWED * Prior.review_sd**2) / (self.n - 1 + _BORROWED)
        return ratio(spread, self.n)


def tested_change(recent: Window, previous: Window, enough: np.ndarray) -> dict[str, np.ndarray]:
    """The columns that `trend` adds. A group without `enough` ratings is not tested."""
    change = np.where(enough, recent.mean - previous.mean, np.nan)
    variance = recent.variance_of_mean + previous.variance_of_mean
    margin = Z_95 * np.sqrt(variance)
    # The test takes the wider of that and the variance that shuffling the dates would give.
    n, harmonic = recent.n + previous.n, ratio(recent.n * previous.n, recent.n + previous.n)
    spread = ratio(recent.squares + previous.squares + harmonic * change**2, n - 1)
    z = np.abs(change) / np.sqrt(np.maximum(variance, ratio(spread, harmonic)))
    chance = np.array([math.erfc(each / math.sqrt(2)) for each in z.tolist()])
    return {
        "change_low": (change - margin).round(3),
        "change_high": (change + margin).round(3),
        "beyond_chance": _survives_holm(chance),
    }


def _survives_holm(chances: np.ndarray) -> np.ndarray:
    tested = np.argsort(chances)[: np.isfinite(chances).sum()]
    passes = chances[tested] * np.arange(len(tested), 0, -1) <= _FALSE_ALARMS
    survives = np.zeros(len(chances), bool)
    survives[tested] = np.logical_and.accumulate(passes)
    return survives

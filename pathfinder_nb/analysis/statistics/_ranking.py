"""Pooled estimates, and comparisons that say when the data cannot tell two apart."""

from __future__ import annotations

from collections.abc import Collection
from typing import Literal

import numpy as np
import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core.text._language import say
from ._groups import Groups
from ._inputs import Inputs
from ._pooling import Z_95, PriorLike, pool

_PAIR = ("professor_id", "course")
_KEYS = {"pair": _PAIR, "professor": _PAIR[:1], "course": _PAIR[1:]}


def estimate(
    reviews: pd.DataFrame,
    prior: PriorLike = None,
    *,
    among: Collection[int] | None = None,
    half_life: float | None = None,
    allow_incomplete: bool = False,
) -> pd.DataFrame:
    """Each professor's rating in each course, pooled, with a 95% interval; the best first.

    Args:
        reviews: Reviews, or the summaries that `course_professors` gives.
        prior: A `Prior`, some of its fields, or a campus mean. By default it is fitted if there
            are 30 professors or more. `pf.info(result).details` has the one that was used.
        among: The ids of the only professors to take, such as those who still teach.
        half_life: Years after which a review counts half as much; 4 predicted best.
        allow_incomplete: Go on although the frame is cut off.
    """
    inputs = _inputs(reviews, among, allow_incomplete)
    pooled = pool(inputs, prior, half_life)
    ranked = pooled.pairs.sort_values("estimate", ascending=False, kind="stable")
    return inputs.derive(ranked, prior=pooled.prior, prior_source=pooled.prior_source)


def compare(
    reviews: pd.DataFrame,
    by: Literal["pair", "professor", "course"] = "pair",
    prior: PriorLike = None,
    *,
    among: Collection[int] | None = None,
    allow_incomplete: bool = False,
) -> pd.DataFrame:
    """Estimates, each with its `gap` to the highest and a `verdict` on whether that is clear.

    By professor or by course, the pairs' estimates are averaged by their numbers of ratings.
    """
    if by not in _KEYS:
        raise InvalidArgumentError(
            say("by is pair, professor or course.", "by 须是 pair、professor 或 course。")
        )
    inputs = _inputs(reviews, among, allow_incomplete)
    pooled = pool(inputs, prior)
    pairs, groups = pooled.pairs, Groups(pooled.pairs, _KEYS[by])
    if groups.size < 2:
        raise InvalidArgumentError(
            say(
                f"A comparison needs ratings of two or more, by {by}.",
                f"按 {by} 比较，至少需要两组评分。",
            )
        )
    n = np.bincount(groups.codes, pairs["n"].to_numpy(float))
    share = pairs["n"].to_numpy(float) / n[groups.codes]
    mean, centre = (np.bincount(groups.codes, share * pairs[name]) for name in ("mean", "estimate"))
    best = int(centre.argmax())

    loadings = pd.Series(share * pooled.loading).groupby([groups.codes, pooled.professor]).sum()
    group, professor = (loadings.index.get_level_values(level) for level in (0, 1))
    variance = np.bincount(groups.codes, share**2 * pooled.own_variance)
    variance += np.bincount(group, loadings**2)
    shared = np.bincount(
        group, loadings * loadings[best].reindex(professor, fill_value=0).to_numpy()
    )
    gap, margin = centre[best] - centre, Z_95 * np.sqrt(variance)
    gap_margin = Z_95 * np.sqrt(np.maximum(variance + variance[best] - 2 * shared, 0))

    result = groups.keys.assign(
        n=pd.array(n.round(), dtype="Int64"),
        mean=mean,
        estimate=centre,
        low=np.clip(centre - margin, 1, 5),
        high=np.clip(centre + margin, 1, 5),
        gap=gap,
        gap_low=gap - gap_margin,
        gap_high=gap + gap_margin,
        verdict=np.where(
            gap > gap_margin, "clearly lower", "cannot be told apart from the highest"
        ),
    )
    result.loc[best, ["gap", "gap_low", "gap_high"]] = np.nan
    result.loc[best, "verdict"] = "highest estimate"
    ranked = result.sort_values("estimate", ascending=False, kind="stable")
    return inputs.derive(ranked, prior=pooled.prior, prior_source=pooled.prior_source)


def _inputs(reviews: pd.DataFrame, among: Collection[int] | None, allow_incomplete: bool) -> Inputs:
    inputs = Inputs(reviews, _PAIR, allow_incomplete=allow_incomplete)
    if among is not None:
        inputs.frame = inputs.frame[inputs.frame["professor_id"].isin(among)]
    return inputs

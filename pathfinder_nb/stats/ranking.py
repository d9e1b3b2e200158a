"""Pooled estimates, and comparisons that say when the data cannot tell two apart."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..core.errors import InvalidArgumentError
from ..core.language import say
from .inputs import Groups, Inputs, ratio

# Partial pooling: rating = campus mean + professor's effect + effect in this course + noise.

Z_95 = 1.96
FEWEST_PROFESSORS_TO_FIT = 30

_SMALLEST_SD = 0.1
_PROFILE_ROUNDING_VARIANCE = 0.1**2 / 12


@dataclass(frozen=True)
class Prior:
    """What ratings are like across a campus. The defaults are Santa Cruz's before 2014."""

    mean: float = 3.7
    professor_sd: float = 0.7
    """Between professors."""
    course_sd: float = 0.43
    """Between one professor's courses."""
    review_sd: float = 1.07
    """Between reviews of one professor in one course."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            low, high = (1, 5) if name == "mean" else (0.001, 100)
            if not (isinstance(value, Real) and low <= float(value) <= high):
                raise InvalidArgumentError(
                    say(
                        f"The prior's {name} is a number from {low} to {high}.",
                        f"先验的 {name} 须是 {low} 到 {high} 之间的数。",
                    )
                )


PriorLike = Prior | Mapping[str, float] | float | None


@dataclass(frozen=True)
class Pooled:
    """The posterior of each pair. Pairs of one professor share that professor's uncertainty."""

    pairs: pd.DataFrame
    prior: Prior
    prior_source: str
    professor: np.ndarray
    own_variance: np.ndarray
    loading: np.ndarray
    """How far the pair moves with one standard deviation of its professor's effect."""


def pool(inputs: Inputs, given: PriorLike, half_life: float | None = None) -> Pooled:
    from_summaries = "rating" not in inputs.frame
    cells = _summaries(inputs) if from_summaries else _reviews(inputs)
    counted = cells if half_life is None else _weighted_by_age(inputs, half_life)
    cells = cells[(cells["n"] > 0) & cells["mean"].notna() & cells["professor_id"].notna()]
    if (left_out := cells["n"][cells["course"].isna()].sum()) and not from_summaries:
        inputs.notes.append(
            say(
                f"Ratings with no course ({left_out}) inform only their professor.",
                f"没有对应课程的评分（{left_out} 条）只用于估计教授本人。",
            )
        )
    prior, source = _prior(given, cells[cells["course"].notna()])
    who = pd.factorize(cells["professor_id"])[0]
    n, mean = (counted[name].loc[cells.index].to_numpy(float) for name in ("n", "mean"))
    weight = 1 / (prior.course_sd**2 + prior.review_sd**2 / n + cells["rounding"].to_numpy(float))
    variance = 1 / (1 / prior.professor_sd**2 + np.bincount(who, weight))
    level = prior.mean + variance * np.bincount(who, weight * (mean - prior.mean))
    trust = prior.course_sd**2 * weight
    centre = trust * mean + (1 - trust) * level[who]
    own, loading = (1 - trust) * prior.course_sd**2, (1 - trust) * np.sqrt(variance[who])
    margin = Z_95 * np.sqrt(own + loading**2)
    pairs = cells.drop(columns=["squares", "rounding"]).assign(
        estimate=centre, low=np.clip(centre - margin, 1, 5), high=np.clip(centre + margin, 1, 5)
    )
    kept = cells["course"].notna().to_numpy()
    pairs = pairs[kept].astype({"n": "Int64"}).reset_index(drop=True)
    return Pooled(pairs, prior, source, who[kept], own[kept], loading[kept])


def _reviews(inputs: Inputs) -> pd.DataFrame:
    groups = Groups(inputs.frame, ["professor_id", "course"])
    n, mean, squares = groups.moments(inputs.scores("rating"))
    return groups.keys.assign(n=n, mean=mean, squares=squares, rounding=0.0)


def _weighted_by_age(inputs: Inputs, half_life: float) -> pd.DataFrame:
    """The same cells, where a rating that is `half_life` years older counts half as much."""
    if "rating" not in inputs.frame or not (isinstance(half_life, Real) and half_life >= 0.5):
        raise InvalidArgumentError(
            say(
                "half_life is 0.5 years or more, and needs single reviews with their dates.",
                "half_life 不能小于 0.5 年，且需要带日期的逐条评价。",
            )
        )
    groups, ratings = Groups(inputs.frame, ["professor_id", "course"]), inputs.scores("rating")
    days = inputs.days()
    years = (days.max() - days).dt.days / 365.25
    weights = 0.5 ** (years.fillna(years.median()).fillna(0).to_numpy() / half_life)
    weights[~groups.counted | np.isnan(ratings)] = 0
    n = np.bincount(groups.codes, weights, groups.size)
    total = np.bincount(groups.codes, weights * np.nan_to_num(ratings), groups.size)
    return pd.DataFrame({"n": n, "mean": ratio(total, n)})


def _summaries(inputs: Inputs) -> pd.DataFrame:
    frame = inputs.frame
    if not {"course_rating", "course_n"} <= set(frame):
        raise InvalidArgumentError(
            say(
                "The frame needs a rating column, or course_rating and course_n.",
                "表中需要有 rating 列，或者 course_rating 和 course_n 两列。",
            )
        )
    frame = frame.assign(
        mean=inputs.means("course_rating", "course_n"),
        n=inputs.numbers("course_n"),
        sd=inputs.numbers("course_rating_sd"),
        all_n=inputs.numbers("all_courses_n"),
        all_mean=inputs.numbers("all_courses_rating"),
    )
    if "period" in frame:
        frame = frame[frame["period"] == "overall"]
    frame = frame.drop_duplicates(["professor_id", "course"]).dropna(subset=["mean", "n"])
    cells = frame[
        [name for name in ("professor_id", "professor", "course", "n", "mean") if name in frame]
    ]
    squares = frame["sd"] ** 2 * (frame["n"] - 1)
    cells = cells.assign(squares=squares, rounding=0.0)
    return pd.concat([cells, _other_courses(frame)], ignore_index=True).astype({"n": float})


def _other_courses(frame: pd.DataFrame) -> pd.DataFrame:
    """What a profile's mean says of the rest of a professor's teaching, less its rounding."""
    each = frame.assign(total=frame["n"] * frame["mean"]).groupby("professor_id")
    own, profile = each[["n", "total"]].sum(), each[["all_n", "all_mean"]].first()
    n = (profile["all_n"] - own["n"]).where(lambda rest: rest > 0)
    mean = ((profile["all_n"] * profile["all_mean"] - own["total"]) / n).clip(1, 5)
    rounding = _PROFILE_ROUNDING_VARIANCE * (profile["all_n"] / n) ** 2
    return pd.DataFrame({"n": n, "mean": mean, "rounding": rounding}).dropna().reset_index()


def _prior(given: Any, cells: pd.DataFrame) -> tuple[Prior, str]:
    if isinstance(given, Prior):
        return given, "given"
    if given is not None:
        values = given if isinstance(given, Mapping) else {"mean": given}
        if not values.keys() <= (names := {each.name for each in fields(Prior)}):
            raise InvalidArgumentError(
                say(
                    f"A prior has only {', '.join(sorted(names))}.",
                    f"先验只有这些项：{', '.join(sorted(names))}。",
                )
            )
        return Prior(**values), "given"
    if cells["professor_id"].nunique() < FEWEST_PROFESSORS_TO_FIT:
        return Prior(), "default"
    return _fitted(cells), "fitted"


def _fitted(cells: pd.DataFrame) -> Prior:
    """The method of moments, level by level. One that the data cannot show keeps its default."""
    who, usual = pd.factorize(cells["professor_id"])[0], Prior()
    n, mean, squares = (cells[name].to_numpy(float) for name in ("n", "mean", "squares"))
    freedom = (n - 1)[~np.isnan(squares)].sum()
    noise = np.nansum(squares) / freedom if freedom >= 30 else usual.review_sd**2
    noise = max(noise, _SMALLEST_SD**2)
    within = usual.course_sd**2
    if len(cells) - who.max() - 1 >= 30:
        within = _excess_variance(mean, noise / n, who)
    weight = 1 / (within + noise / n)
    total = np.bincount(who, weight)
    level = np.bincount(who, weight * mean) / total
    between = _excess_variance(level, 1 / total, np.zeros(len(level), np.intp))
    centre = np.average(level, weights=1 / (between + 1 / total))
    return Prior(float(np.clip(centre, 1, 5)), *map(math.sqrt, (between, within, noise)))


def _excess_variance(values: np.ndarray, errors: np.ndarray, groups: np.ndarray) -> float:
    """How much more the values vary within their groups than their errors explain.

    This is DerSimonian and Laird's estimator, summed over groups.
    """
    weight = 1 / errors
    total = np.bincount(groups, weight)
    centre = np.bincount(groups, weight * values) / total
    spread = (weight * (values - centre[groups]) ** 2).sum() - (len(values) - len(total))
    scale = (total - np.bincount(groups, weight**2) / total).sum()
    return max(float(spread / scale), _SMALLEST_SD**2)


# Estimates and comparisons as frames.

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

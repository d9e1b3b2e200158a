"""The service's statistics, recomputed from reviews so that any filter can apply."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd

from ...core._errors import InvalidArgumentError
from ...core.queries._arguments import first_day, last_day
from ...core.text._language import say
from ._change import Window, tested_change
from ._groups import Groups, ratio
from ._inputs import Inputs
from ._pooling import Z_95

Day = date | str | int | None
By = str | Sequence[str] | None

PAIR = ("professor_id", "course")
_WINDOW_DAYS = 730
_FEWEST_FOR_A_TREND = 5
_TREND_STEP = 0.3


def summarize(
    reviews: pd.DataFrame,
    by: By = PAIR,
    *,
    since: Day = None,
    until: Day = None,
    min_confidence: float | None = None,
    allow_incomplete: bool = False,
) -> pd.DataFrame:
    """The `course_*` figures of `course_professors`, from the reviews that pass the filters.

    `by` takes any columns, and also `year` and `window`. Each review counts once in a group.
    """
    inputs = Inputs(reviews, ["rating"], allow_incomplete=allow_incomplete)
    _filter(inputs, since, until, min_confidence)
    groups, ratings, difficulty = (
        grouped(inputs, by),
        inputs.scores("rating"),
        inputs.scores("difficulty"),
    )
    n, mean, squares = groups.moments(ratings)
    difficulty_n, difficulty_mean, _ = groups.moments(difficulty)
    positive, low, high = wilson(groups.count(ratings >= 4), n)
    stars = groups.tally(np.fmax(ratings, 0).round().astype(np.intp), 6)
    figures = {
        "rating": _rounded(mean, 3),
        "n": n,
        "rating_sd": _rounded(np.sqrt(ratio(squares, n - 1)), 3),
        "difficulty": _rounded(difficulty_mean, 3),
        "difficulty_n": difficulty_n,
        "rating_median": groups.median(ratings),
        "difficulty_median": groups.median(difficulty),
        "reviews": stars.sum(axis=0),
        "positive_share": _rounded(positive, 4),
        "positive_low": _rounded(low, 4),
        "positive_high": _rounded(high, 4),
        "negative_share": _rounded(ratio(groups.count(ratings <= 2), n), 4),
        **{f"rated_{star}": stars[star] for star in range(1, 6)},
    }
    # A mean over several courses must not pass for one course's.
    one_course = "course" in groups.keys or inputs.frame.get("course", pd.Series()).nunique() == 1
    prefix = "course_" if one_course else ""
    figures = {prefix + name: values for name, values in figures.items()}
    keys = groups.keys.rename(columns={name: f"by_{name}" for name in figures})
    result = keys.assign(**figures)
    return inputs.derive(in_order(result, groups))


def combine(
    summaries: pd.DataFrame, by: By = "course", *, allow_incomplete: bool = False
) -> pd.DataFrame:
    """The rows of `course_professors` added up, so that every rating weighs the same."""
    needs = [*PAIR, "course_rating", "course_n"]
    inputs = Inputs(summaries, needs, allow_incomplete=allow_incomplete)
    rows = inputs.frame
    rows = rows[rows["period"] == "overall"] if "period" in rows else rows
    inputs.frame = rows = rows.drop_duplicates(list(PAIR))
    groups = grouped(inputs, by)
    result = groups.keys.assign(professors=rows["professor_id"].groupby(groups.codes).nunique())
    prefix = "course_" if "course" in groups.keys else ""

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(groups.codes, np.nan_to_num(values), groups.size)

    for name, count in [("rating", "n"), ("difficulty", "difficulty_n")]:
        means = inputs.scores(f"course_{name}")
        n = np.where(np.isnan(means), 0, inputs.numbers(f"course_{count}"))
        mean = ratio(total(n * means), total(n))
        result[prefix + name], result[prefix + count] = mean.round(3), total(n).astype(np.int64)
        if name == "rating":
            within = np.where(n > 1, inputs.numbers("course_rating_sd") ** 2 * (n - 1), 0)
            spread = ratio(total(within + n * (means - mean[groups.codes]) ** 2), total(n) - 1)
            unknown = total(np.isnan(within)) > 0
            result[f"{prefix}rating_sd"] = np.where(unknown, np.nan, np.sqrt(spread).round(3))
    for name, end in [("first_year", "min"), ("last_year", "max")]:
        years = pd.Series(inputs.numbers(f"course_{name}")).groupby(groups.codes).agg(end)
        result[prefix + name] = years.astype("Int64")
    return inputs.derive(in_order(result, groups))


def trend(
    reviews: pd.DataFrame, by: By = PAIR, *, as_of: Day = None, allow_incomplete: bool = False
) -> pd.DataFrame:
    """The last 730 days against the 730 before, by the service's rule and with an interval.

    `beyond_chance` marks the changes that hold although all the groups were tested at once.

    Args:
        as_of: The day on which the windows end; by default that on which the reviews were read.
            For the service's own figures, give the `prov_as_of` of `course_stats`.
    """
    inputs = Inputs(reviews, ["rating", "date"], allow_incomplete=allow_incomplete)
    groups, ratings, end = grouped(inputs, by), inputs.scores("rating"), _end(inputs, as_of)
    window, result = _windows(inputs, end), groups.keys.copy()
    recent, previous = (
        Window(*groups.moments(np.where(window == name, ratings, np.nan)))
        for name in ("recent_24m", "previous_24m")
    )
    for name, each in {"recent": recent, "previous": previous}.items():
        result[f"{name}_rating"], result[f"{name}_n"] = _rounded(each.mean, 3), each.n
    enough = np.minimum(recent.n, previous.n) >= _FEWEST_FOR_A_TREND
    change = (result["recent_rating"] - result["previous_rating"]).where(enough).to_numpy()
    result["course_trend_delta"] = delta = _rounded(change, 3)
    result["course_trend"] = np.select(
        [~enough, delta >= _TREND_STEP, delta <= -_TREND_STEP],
        ["insufficient_data", "up", "down"],
        "stable",
    )
    result = result.assign(windows_end=end, **tested_change(recent, previous, enough))
    return inputs.derive(in_order(result.astype({"beyond_chance": "boolean"}), groups))


def grouped(inputs: Inputs, by: By) -> Groups:
    names = [by] if isinstance(by, str) else list(by or ())
    frame = inputs.frame
    if "professor" in names and "professor_id" in frame:
        names[names.index("professor")] = "professor_id"  # two may share a name
    if "year" in names and "year" not in frame:
        frame = frame.assign(year=inputs.days().dt.year.astype("Int64"))
    if "window" in names and "window" not in frame:
        frame = frame.assign(window=_windows(inputs, _end(inputs, None)))
    return Groups(frame, names)


def in_order(result: pd.DataFrame, groups: Groups) -> pd.DataFrame:
    counts = {name: "Int64" for name, values in result.items() if values.dtype == np.int64}
    times = [name for name in ("year", "window") if name in groups.keys]
    return result.astype(counts).sort_values(times, kind="stable")


def wilson(hits: np.ndarray, n: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A share, and its 95% interval."""
    share, per = ratio(hits, n), ratio(np.full(len(n), Z_95**2), n)
    margin = np.sqrt(per * share * (1 - share) + per**2 / 4)
    low, high = (np.clip((share + per / 2 + side) / (1 + per), 0, 1) for side in (-margin, margin))
    return share, low, high


def _filter(inputs: Inputs, since: Day, until: Day, min_confidence: float | None) -> None:
    kept = np.ones(len(inputs.frame), bool)
    try:
        first, last = first_day(since), last_day(until)
    except ValueError as error:
        raise InvalidArgumentError(f"{error}.") from None
    if first and last and first > last:
        raise InvalidArgumentError(
            say(
                f"since ({first}) is later than until ({last}).",
                f"since（{first}）晚于 until（{last}）。",
            )
        )
    if first or last:
        kept &= inputs.days().between(first or "1800", last or "2200").to_numpy()
    if min_confidence:
        if "link_confidence" not in inputs.frame or not 0 <= min_confidence <= 1:
            raise InvalidArgumentError(
                say(
                    "min_confidence is 0 to 1, and needs link_confidence.",
                    "min_confidence 须在 0 到 1 之间，且表中要有 link_confidence 列。",
                )
            )
        kept &= (inputs.frame["link_confidence"].astype(float) >= min_confidence).to_numpy()
    inputs.frame = inputs.frame if kept.all() else inputs.frame[kept]


def _end(inputs: Inputs, as_of: Day) -> pd.Timestamp:
    known = inputs.earliest("prov_as_of") or inputs.earliest("prov_requested_at")
    try:
        return pd.Timestamp(last_day(as_of or known or pd.Timestamp.now("UTC")) or "", tz="UTC")
    except ValueError as error:
        raise InvalidArgumentError(f"as_of: {error}.") from None


def _windows(inputs: Inputs, end: pd.Timestamp) -> np.ndarray:
    age = (end - inputs.days()).dt.days.to_numpy(float)
    spans = [age < 0, age <= _WINDOW_DAYS, age <= 2 * _WINDOW_DAYS, age > 0]
    return np.select(spans, ["upcoming", "recent_24m", "previous_24m", "earlier"], "undated")


def _rounded(values: np.ndarray, digits: int) -> np.ndarray:
    """As Python, and so the service, rounds. numpy differs only near a tie."""
    result, scaled = values.round(digits), values * 10**digits
    near = np.flatnonzero(np.abs(scaled - np.floor(scaled) - 0.5) < 1e-6)
    result[near] = [round(value, digits) for value in values[near].tolist()]
    return result

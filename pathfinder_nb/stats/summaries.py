"""Summaries of reviews: means, trends, and the shares of words, tags and grades."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..core.arguments import clean_text, first_day, items_of, last_day
from ..core.columns import as_text
from ..core.errors import InvalidArgumentError
from ..core.grades import LETTERS
from ..core.language import say
from .inputs import Groups, Inputs, ratio
from .ranking import Z_95, Prior

# Whether a change in ratings is more than luck, also when many groups are tested at once.

FALSE_ALARMS = 0.05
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
        "change_low": change - margin,
        "change_high": change + margin,
        "beyond_chance": holm(chance, np.ones(len(chance))) <= FALSE_ALARMS,
    }


def holm(chances: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each p-value, corrected for all the others. One that is missing was not tested."""
    tested = np.argsort(chances / weights)[: np.isfinite(chances).sum()]
    still_open = np.cumsum(weights[tested][::-1])[::-1]
    corrected = np.full(len(chances), np.nan)
    corrected[tested] = np.maximum.accumulate((chances / weights)[tested] * still_open)
    return corrected.clip(max=1)


# The service's statistics, recomputed from reviews so that any filter can apply.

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
        means = inputs.means(f"course_{name}", f"course_{count}")
        n = np.where(np.isnan(means), 0, inputs.numbers(f"course_{count}"))
        mean = ratio(total(n * means), total(n))
        result[prefix + name], result[prefix + count] = mean, total(n).astype(np.int64)
        if name == "rating":
            within = np.where(n > 1, inputs.numbers("course_rating_sd") ** 2 * (n - 1), 0)
            spread = ratio(total(within + n * (means - mean[groups.codes]) ** 2), total(n) - 1)
            unknown = total(np.isnan(within)) > 0
            result[f"{prefix}rating_sd"] = np.where(unknown, np.nan, np.sqrt(spread))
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
        result[f"{name}_rating"], result[f"{name}_n"] = each.mean, each.n
    enough = np.minimum(recent.n, previous.n) >= _FEWEST_FOR_A_TREND
    change = np.where(enough, _rounded(recent.mean, 3) - _rounded(previous.mean, 3), np.nan)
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
        day = last_day(as_of or known or pd.Timestamp.now("UTC"))
        return pd.Timestamp(day or "", tz="UTC").as_unit("us")  # which a saved file can hold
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


# How many reviews use a word or a tag, or report a grade, with Wilson intervals.

Terms = str | Iterable[str] | Mapping[str, Iterable[str]]

MOST_LABELS = 200


def keywords(
    reviews: pd.DataFrame, terms: Terms, by: By = None, *, allow_incomplete: bool = False
) -> pd.DataFrame:
    """The share of comments that use each term. A mention may be praise or blame.

    Args:
        terms: Whole words or phrases, where `exam*` takes any ending; or a label for each list of
            them, as in `{"exams": ["exam*", "midterm*"]}`.
        by: Any columns, or `year` or `window`.
    """
    inputs = Inputs(reviews, ["comment"], allow_incomplete=allow_incomplete)
    if "matched_terms" in inputs.frame:
        raise InvalidArgumentError(
            say(
                "A share needs all the reviews, not a search's: use reviews().",
                "计算占比需要全部评价，而不是搜索结果：请用 reviews()。",
            )
        )
    comments = inputs.texts("comment")
    written = is_written(comments)
    hits = {label: matches(comments, words) for label, words in _labelled(terms).items()}
    return _shares(inputs, grouped(inputs, by), "term", hits, written)


def tags(reviews: pd.DataFrame, by: By = None, *, allow_incomplete: bool = False) -> pd.DataFrame:
    """The share of tagged reviews that carry each tag."""
    inputs = Inputs(reviews, ["tags"], allow_incomplete=allow_incomplete)
    inputs.keep(inputs.texts("tags") != "")
    each, groups = _tags(inputs), grouped(inputs, by)
    hits = {
        str(tag): np.bincount(each.index[each == tag], minlength=len(inputs.frame)) > 0
        for tag in each[groups.counted[each.index]].value_counts().index[:MOST_LABELS]
    }
    tagged = np.bincount(each.index, minlength=len(inputs.frame)) > 0
    return _shares(inputs, groups, "tag", hits, tagged)


def grades(reviews: pd.DataFrame, by: By = None, *, allow_incomplete: bool = False) -> pd.DataFrame:
    """The letter grades that reviewers say they got. It is not the course's distribution."""
    inputs = Inputs(reviews, ["self_reported_grade"], allow_incomplete=allow_incomplete)
    inputs.keep(inputs.texts("self_reported_grade") != "")
    given = inputs.texts("self_reported_grade").str.upper().str.replace("−", "-")
    hits = {letter: (given == letter).to_numpy() for letter in LETTERS}
    groups, lettered = grouped(inputs, by), given.isin(LETTERS).to_numpy()
    return _shares(inputs, groups, "self_reported_grade", hits, lettered)


def mentions(
    reviews: pd.DataFrame, terms: Terms | None = None, *, tag: str | None = None
) -> pd.DataFrame:
    """The reviews behind a share: those that use any of the terms, and carry the tag."""
    inputs = Inputs(reviews, ["tags" if terms is None else "comment"], allow_incomplete=True)
    if terms is None and tag is None:
        raise InvalidArgumentError(
            say("Give terms, a tag or both.", "请给出关键词或标签，或两者都给。")
        )
    kept = Groups(inputs.frame, ()).counted
    words: list[str] = []
    if terms is not None:
        words = [word for each in _labelled(terms).values() for word in each]
        kept &= matches(inputs.texts("comment"), words)
    if tag is not None:
        each = _tags(inputs)
        kept &= np.bincount(each.index[each == str(tag).strip().lower()], minlength=len(kept)) > 0
    # So that a statistic of these rows can say that they are no fair sample.
    return reviews[kept].assign(picked_by="; ".join(words) or tag)


def _shares(
    inputs: Inputs, groups: Groups, name: str, hits: Mapping[str, np.ndarray], asked: np.ndarray
) -> pd.DataFrame:
    n, low_rated = groups.count(asked), inputs.scores("rating") <= 2
    parts = []
    for label, found in (hits or {"": asked}).items():
        count = groups.count(found & asked)
        share, low, high = wilson(count, n)
        part = groups.keys.assign(
            **{name: label}, n=n, count=count, share=share, low=low, high=high
        )
        if name == "term" and "rating" in inputs.frame:
            part["count_rated_low"] = groups.count(found & asked & low_rated)
        parts.append(part[n > 0])
    return inputs.derive(in_order(pd.concat(parts), groups))


def _labelled(terms: Terms) -> dict[str, list[str]]:
    try:
        if isinstance(terms, Mapping):
            found = {str(k): [clean_text(word) for word in items_of(v)] for k, v in terms.items()}
        else:
            found = {word: [word] for word in map(clean_text, items_of(terms))}
    except ValueError as error:
        raise InvalidArgumentError(f"terms: {error}.") from None
    if not 1 <= sum(map(len, found.values())) <= MOST_LABELS:
        raise InvalidArgumentError(
            say(f"Give 1 to {MOST_LABELS} terms.", f"请给出 1 到 {MOST_LABELS} 个关键词。")
        )
    return found


def is_written(comments: pd.Series) -> np.ndarray:
    """Rate My Professors stores "No Comments" for none."""
    return ~comments.str.lower().isin(["", "no comments"]).to_numpy(bool)


def matches(comments: pd.Series, words: Iterable[str]) -> np.ndarray:
    return comments.str.contains("|".join(map(phrase_pattern, words)), case=False).to_numpy(bool)


def phrase_pattern(phrase: str) -> str:
    """Whole words, where a star at the end takes any ending."""
    stem = phrase.rstrip("*")
    pattern = r"\s+".join(map(re.escape, stem.split())).replace("'", "['’]")
    if re.match(r"(?a)\w", stem):
        pattern = rf"\b{pattern}"
    return rf"{pattern}\b" if re.match(r"(?a)\w", phrase[-1:]) else pattern


def _tags(inputs: Inputs) -> pd.Series:
    """One tag a row, indexed by its review's position."""
    each = inputs.texts("tags").str.lower().str.split(";").explode().pipe(as_text).str.strip()
    return each[each != ""]

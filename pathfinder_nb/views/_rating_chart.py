"""How many reviews gave each rating."""

from __future__ import annotations

import pandas as pd
from pyecharts import options
from pyecharts.charts import Bar

from ..core._errors import InvalidArgumentError
from ._captions import date_span, provenance
from ._chart import Chart


def rating_distribution(frame: pd.DataFrame) -> Chart:
    """A bar for each rating in a frame of reviews. Half steps keep bars of their own."""
    reviews = _rated_reviews(frame)
    ratings = reviews["rating"]
    counts = ratings.value_counts()
    halves = [1.5, 2.5, 3.5, 4.5] if (ratings % 1).any() else []
    steps = sorted({1, 2, 3, 4, 5, *halves, *counts.index})
    bar = Bar().add_xaxis([f"{step:g}" for step in steps])
    bar.add_yaxis(
        "Reviews",
        [int(counts.get(step, 0)) for step in steps],
        label_opts=options.LabelOpts(position="top"),
    )
    no_grid = options.SplitLineOpts(is_show=False)
    bar.set_global_opts(
        legend_opts=options.LegendOpts(is_show=False),
        xaxis_opts=options.AxisOpts(
            name="Rating", name_location="middle", name_gap=28, splitline_opts=no_grid
        ),
        yaxis_opts=options.AxisOpts(
            name="Reviews", name_location="middle", name_gap=36, min_interval=1
        ),
    )
    bar.options["grid"] = {"top": 24, "right": 12, "bottom": 48, "left": 56}
    return Chart(bar, title=_title(reviews), caption=f"{_summary(reviews)} {provenance(frame)}")


def _rated_reviews(frame: object) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame) or list(frame.columns).count("rating") != 1:
        raise InvalidArgumentError("This chart needs a frame of reviews, with one rating column.")
    rated = frame[frame["rating"].notna()]
    ratings = pd.to_numeric(rated["rating"], errors="coerce").astype("float64")
    if not (valid := ratings.between(1, 5)).all():
        example = rated["rating"][~valid].iloc[0]
        raise InvalidArgumentError(f"Ratings are numbers from 1 to 5, but one is {example}.")
    if rated.empty:
        raise InvalidArgumentError("There is no rating to draw.")
    rated = rated.assign(rating=ratings)
    if "review_id" not in rated:
        return rated
    # A review that is linked to two of the courses asked for has two rows.
    return rated[~rated["review_id"].duplicated() | rated["review_id"].isna()]


def _title(reviews: pd.DataFrame) -> str:
    named = [_shared(reviews, "professor_id", "professor"), _shared(reviews, "course", "course")]
    return ": ".join(filter(None, ["Ratings", ", ".join(filter(None, named))]))


def _shared(reviews: pd.DataFrame, key: str, name: str) -> str | None:
    """What all the rows have in a column. Professors go by id, since two may share a name."""
    if key not in reviews or reviews[key].isna().all():
        return None
    if reviews[key].nunique(dropna=False) > 1:
        return f"several {name}s"
    first = reviews.iloc[0]
    return str(first[name]) if pd.notna(first.get(name)) else f"{name} {first[key]}"


def _summary(reviews: pd.DataFrame) -> str:
    ratings = reviews["rating"]
    parts = [f"n = {len(ratings):,}", f"mean {ratings.mean():.2f}"]
    if len(ratings) > 1:
        parts.append(f"SD {ratings.std():.2f}")
    if days := date_span(reviews, "date"):
        parts.append(f"posted {days}")
    return ", ".join(parts) + (". Too few to be more than anecdote." if len(ratings) < 5 else ".")

"""Charts of ratings. Each takes reviews, and most take summaries too."""

from __future__ import annotations

import pandas as pd
from pyecharts import options
from pyecharts.charts import Bar, Line, Scatter

from ...analysis.statistics._groups import Groups
from ...analysis.statistics._inputs import Inputs
from ...analysis.statistics._ranking import estimate
from ...analysis.statistics._summaries import summarize
from ...core._errors import InvalidArgumentError
from ...core.text._language import Language
from .._captions import date_span, sentence
from .._labels import label
from ._drawing import (
    MOST_BARS,
    MOST_POINTS,
    Drawing,
    add_points,
    axis,
    checked_frame,
    drawing,
    first_rows,
    interval_plot,
    row_names,
    set_axes,
    titled,
)

_MOST_LINES = 7
_FIVE_POINTS = {"type_": "value", "min_": 1, "max_": 5, "min_interval": 1}


def rating_distribution(frame: pd.DataFrame, language: Language) -> Drawing:
    """A bar for each rating in a frame of reviews. Half steps keep bars of their own."""
    frame = checked_frame(frame, "rating")
    scores = Inputs(frame, [], allow_incomplete=True).scores("rating")
    reviews = frame.assign(rating=scores)[Groups(frame, ()).counted].dropna(subset="rating")
    if reviews.empty:
        raise InvalidArgumentError("There is no rating to draw.")
    counts = rating_counts(reviews["rating"])
    bar = Bar().add_xaxis(list(counts))
    on_top = options.LabelOpts(position="top")
    bar.add_yaxis(label("reviews", language), list(counts.values()), label_opts=on_top)
    y = axis(label("reviews", language), type_="value", min_interval=1)
    set_axes(bar, axis(label("rating", language)), y)
    data = pd.DataFrame({"rating": counts.keys(), "reviews": counts.values()})
    title, note = titled("ratings", reviews, language), rating_summary(reviews, language)
    return drawing(bar, data, frame, language, title=title, notes=[note])


def rating_counts(ratings: pd.Series) -> dict[str, int]:
    counts = ratings.round(1).value_counts()
    halves = [1.5, 2.5, 3.5, 4.5] if (counts.index % 1).any() else []
    steps = sorted({1, 2, 3, 4, 5, *halves, *counts.index})
    return {f"{step:g}": int(counts.get(step, 0)) for step in steps}


def rating_summary(reviews: pd.DataFrame, language: Language) -> str:
    ratings = reviews["rating"]
    parts = [label("summary", language, n=f"{len(ratings):,}", mean=f"{ratings.mean():.2f}")]
    if len(ratings) > 1:
        parts.append(label("sd", language, sd=f"{ratings.std():.2f}"))
    if days := date_span(reviews, "date"):
        parts.append(label("posted", language, days=days))
    return sentence(parts, language) + f" {label('anecdote', language)}" * (len(ratings) < 5)


def comparison(frame: pd.DataFrame, language: Language) -> Drawing:
    """Professors or courses by pooled estimate, with its interval, the raw mean and n."""
    rows = frame = checked_frame(frame)
    if not {"estimate", "low", "high", "mean", "n"} <= set(frame):
        rows = estimate(frame, allow_incomplete=True)
    rows, cut = first_rows(rows.sort_values("estimate", ascending=False), MOST_BARS, language)
    names = [f"{name} (n = {n})" for name, n in zip(row_names(rows), rows["n"], strict=True)]
    marks = {"estimate": label("estimate", language), "mean": label("raw_mean", language)}
    x = axis(label("rating", language), **_FIVE_POINTS)
    return drawing(
        interval_plot(names, rows, marks, x, label("interval", language)),
        rows[["estimate", "low", "high", "mean"]].set_axis(pd.Index(names, name="")).reset_index(),
        frame,
        language,
        title=titled("comparison_title", rows, language),
        notes=[cut, label("comparison_note", language)],
        height=110 + 28 * len(rows),
    )


def rating_vs_difficulty(frame: pd.DataFrame, language: Language) -> Drawing:
    """A dot for each professor or course, sized by its number of ratings."""
    rows = frame = checked_frame(frame)
    if "rating" in frame and "n" not in frame:
        by = [name for name in ("professor_id", "course") if name in frame]
        rows = summarize(frame, by, allow_incomplete=True)
    prefix = next((p for p in ("course_", "", "all_courses_") if f"{p}rating" in rows), "course_")
    columns = [prefix + name for name in ("difficulty", "rating", "n")]
    rows = checked_frame(rows, *columns).dropna(subset=columns)
    rows = rows[rows["period"] == "overall"] if "period" in rows else rows
    rows, cut = first_rows(rows.sort_values(columns[2], ascending=False), MOST_POINTS, language)
    names, most = row_names(rows), rows[columns[2]].max()
    places = rows[columns[:2]].to_numpy(float).tolist()
    points = [
        {
            "name": f"{name} (n = {n:g})",
            "value": [x, y],
            "symbolSize": 7 + 17 * (n / most) ** 0.5,
            "label": {"position": _free_side(x, y, places)},
        }
        for name, (x, y, n) in zip(names, rows[columns].to_numpy(float), strict=True)
    ]
    chart = Scatter().add_xaxis([])
    named = options.LabelOpts(is_show=len(points) <= 20, formatter="{b}")
    add_points(chart, label("rating", language), points, label_opts=named)
    chart.options["series"][0]["labelLayout"] = {"hideOverlap": True}
    set_axes(chart, *(axis(label(n, language), **_FIVE_POINTS) for n in ("difficulty", "rating")))
    scope = label("all_courses_note", language) * (prefix == "all_courses_")
    return drawing(
        chart,
        rows[columns].set_axis(pd.Index(names, name="")).reset_index(),
        frame,
        language,
        title=titled("scatter_title", rows, language),
        notes=[cut, label("scatter_note", language), scope],
        height=360,
    )


def _free_side(x: float, y: float, places: list[list[float]]) -> str:
    """Where a dot's name is neither cut by the edge nor laid over another dot."""
    level = [other_x - x for other_x, other_y in places if abs(other_y - y) < 0.2]
    right = x < 3.8 and not any(0 < gap < 1.2 for gap in level)
    left = x > 2.2 and not any(0 < -gap < 1.2 for gap in level)
    return "right" if right else "left" if left else "top"


def trend(frame: pd.DataFrame, language: Language) -> Drawing:
    """The mean rating in each year, from reviews or from `course_stats`."""
    rows = frame = checked_frame(frame)
    if "n" not in frame and "course_n" not in frame:
        rows = summarize(frame, "year", allow_incomplete=True)
    rows = rows.rename(columns={"course_rating": "rating", "course_n": "n"})
    rows = checked_frame(rows, "year", "rating").dropna(subset=["year", "rating"])
    rows = first_rows(rows, len(rows), language)[0].astype({"year": int, "n": int})
    has_lines = {"professor_id", "course"} & set(rows)
    data = rows[["year", "rating", "n"]].assign(line=row_names(rows) if has_lines else "")
    largest = data.groupby("line")["n"].sum().sort_values(ascending=False).reset_index()
    lines, cut = first_rows(largest, _MOST_LINES, language)
    years = range(max(data["year"].min(), data["year"].max() - 200), data["year"].max() + 1)
    chart = Line().add_xaxis([str(year) for year in years])
    for name in lines["line"]:
        own = {row["year"]: row for row in data[data["line"] == name].to_dict("records")}
        points = [
            {"value": own[year]["rating"], "label": {"formatter": f"n={own[year]['n']}"}}
            if year in own
            else None
            for year in years
        ]
        add_points(chart, name, points, symbol_size=7, label_opts=options.LabelOpts(position="top"))
        chart.options["series"][-1]["labelLayout"] = {"hideOverlap": True}
    y = axis(label("rating", language), **_FIVE_POINTS)
    set_axes(chart, axis(label("year", language)), y, legend=len(lines) > 1)
    title, notes = titled("trend_title", frame, language), [cut, label("trend_note", language)]
    return drawing(
        chart, data[data["line"].isin(lines["line"])], frame, language, title=title, notes=notes
    )

"""Charts of ratings. Each takes reviews, and most take summaries too."""

from __future__ import annotations

import pandas as pd
from pyecharts import options
from pyecharts.charts import Bar, Scatter

from ...analysis.statistics._groups import Groups
from ...analysis.statistics._inputs import Inputs
from ...analysis.statistics._ranking import estimate
from ...analysis.statistics._summaries import summarize
from ...core.text._language import Language, Phrase
from .._captions import date_span, sentence
from .._labels import label
from ._drawing import (
    FIVE_POINTS,
    MOST_BARS,
    MOST_POINTS,
    Drawing,
    add_points,
    axis,
    checked_frame,
    dot_plot,
    dot_plot_height,
    drawing,
    filled_rows,
    first_rows,
    named_table,
    nothing_to_draw,
    set_axes,
)
from ._groups import Grouped, reviews_title

_FEWEST_TO_JUDGE = 5
_MOST_NAMED_DOTS = 20
_PAIR = {"professor_id", "course"}
_MEANS = Phrase("Mean ratings", "平均评分")
_RAW_MEANS = Phrase(
    "Raw means: one with few ratings may be far off.", "原始平均分：评分条数少的可能偏差很大。"
)


def rating_distribution(frame: pd.DataFrame, language: Language) -> Drawing:
    """A bar for each rating in a frame of reviews. Half steps keep bars of their own."""
    frame = checked_frame(frame, "rating")
    scores = Inputs(frame, [], allow_incomplete=True).scores("rating")
    reviews = frame.assign(rating=scores)[Groups(frame, ()).counted].dropna(subset="rating")
    if reviews.empty:
        raise nothing_to_draw()
    counts, counted = rating_counts(reviews["rating"]), label("reviews", language)
    bar = Bar().add_xaxis(list(counts))
    bar.add_yaxis(counted, list(counts.values()), label_opts=options.LabelOpts(position="top"))
    set_axes(bar, axis(label("rating", language)), axis(counted, type_="value", min_interval=1))
    return drawing(
        bar,
        pd.DataFrame({"rating": counts.keys(), counted: counts.values()}),
        frame,
        language,
        title=reviews_title(label("ratings", language), reviews, language),
        notes=[rating_summary(reviews, language)],
    )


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
    if len(ratings) < _FEWEST_TO_JUDGE:
        return f"{sentence(parts, language)} {label('anecdote', language)}"
    return sentence(parts, language)


def summary_prefix(frame: pd.DataFrame) -> str | None:
    """What a summary's `rating`, `difficulty` and `n` begin with; None for reviews."""
    prefixes = ("course_", "", "all_courses_")
    return next((p for p in prefixes if f"{p}rating" in frame and f"{p}n" in frame), None)


def whole_periods(summary: pd.DataFrame) -> pd.DataFrame:
    """The periods of `course_stats` overlap, and the overall one holds them all."""
    if "period" in summary and (is_overall := summary["period"] == "overall").any():
        return summary[is_overall].drop(columns=["period", "year"], errors="ignore")
    return summary


def comparison(frame: pd.DataFrame, language: Language) -> Drawing:
    """Professors or courses by pooled estimate, with its interval, the raw mean and n.

    The groups of any other summary are compared by their raw means.
    """
    rows = frame = checked_frame(frame)
    figures = ["n", "mean", "estimate", "low", "high"]
    if (prefix := summary_prefix(frame)) is not None:
        summary = Grouped.of(whole_periods(frame), [f"{prefix}rating", f"{prefix}n"], language)
        if prefix != "course_" or set(summary.keys) - {"professor"} != _PAIR:
            return _raw_means(summary, prefix, frame)
    if not set(figures) <= set(frame):
        rows = estimate(frame, allow_incomplete=True)
    groups = Grouped.of(rows, figures, language)
    best_first = groups.rows.sort_values("estimate", ascending=False, kind="stable")
    rows, cut = first_rows(best_first, MOST_BARS, language)
    names = _with_sizes(groups.only(rows), "n")
    marks = {"estimate": label("estimate", language), "mean": label("raw_mean", language)}
    x = axis(label("rating", language), **FIVE_POINTS)
    band = label("interval", language), "low", "high"
    return drawing(
        dot_plot(names, rows, marks, x, band),
        named_table(names, rows[["estimate", "low", "high", "mean"]]),
        frame,
        language,
        title=groups.only(rows).title(label("comparison_title", language)),
        notes=[cut, label("comparison_note", language)],
        height=dot_plot_height(names),
    )


def _raw_means(groups: Grouped, prefix: str, frame: pd.DataFrame) -> Drawing:
    rating, n, language = f"{prefix}rating", f"{prefix}n", groups.language
    rows, left_out = filled_rows(groups.rows, [rating, n], language)
    rows, cut = first_rows(rows.sort_values(n, ascending=False, kind="stable"), MOST_BARS, language)
    names = _with_sizes(groups.only(rows), n)
    x = axis(label("rating", language), **FIVE_POINTS)
    return drawing(
        dot_plot(names, rows, {rating: label("raw_mean", language)}, x),
        named_table(names, rows[[rating, n]]),
        frame,
        language,
        title=groups.only(rows).title(_MEANS.say(language)),
        notes=[cut, left_out, _RAW_MEANS.say(language), _scope_note(prefix, language)],
        height=dot_plot_height(names),
    )


def rating_vs_difficulty(frame: pd.DataFrame, language: Language) -> Drawing:
    """A dot for each professor, course or other group, sized by its number of ratings."""
    rows = frame = checked_frame(frame)
    if summary_prefix(frame) is None:
        by = [name for name in ("professor_id", "course") if name in frame]
        rows = summarize(checked_frame(frame, "rating"), by, allow_incomplete=True)
    prefix = summary_prefix(rows) or ""
    difficulty, rating, n = figures = [prefix + name for name in ("difficulty", "rating", "n")]
    groups = Grouped.of(whole_periods(checked_frame(rows, *figures)), figures, language)
    rows, left_out = filled_rows(groups.rows, figures, language)
    rows, cut = first_rows(rows.sort_values(n, ascending=False), MOST_POINTS, language)
    names, most = _with_sizes(groups.only(rows), n), max(rows[n].max(), 1)
    places = rows[[difficulty, rating]].to_numpy(float).tolist()
    points = [
        {
            "name": name,
            "value": [x, y],
            "symbolSize": 7 + 17 * (size / most) ** 0.5,
            "label": {"position": _free_side(x, y, places)},
        }
        for name, (x, y, size) in zip(names, rows[figures].to_numpy(float), strict=True)
    ]
    chart = Scatter().add_xaxis([])
    named = options.LabelOpts(is_show=len(points) <= _MOST_NAMED_DOTS, formatter="{b}")
    add_points(chart, label("rating", language), points, label_opts=named)
    chart.options["series"][0]["labelLayout"] = {"hideOverlap": True}
    x, y = (axis(label(name, language), **FIVE_POINTS) for name in ("difficulty", "rating"))
    set_axes(chart, x, y)
    return drawing(
        chart,
        named_table(names, rows[figures]),
        frame,
        language,
        title=groups.only(rows).title(label("scatter_title", language)),
        notes=[cut, left_out, label("scatter_note", language), _scope_note(prefix, language)],
        height=360,
    )


def _with_sizes(groups: Grouped, size: str) -> list[str]:
    sizes = groups.rows[size]
    return [f"{name} (n = {n:.0f})" for name, n in zip(groups.names(), sizes, strict=True)]


def _scope_note(prefix: str, language: Language) -> str:
    return label("all_courses_note", language) if prefix == "all_courses_" else ""


def _free_side(x: float, y: float, places: list[list[float]]) -> str:
    """Where a dot's name is neither cut by the edge nor laid over another dot."""
    level = [other_x - x for other_x, other_y in places if abs(other_y - y) < 0.2]
    right = x < 3.8 and not any(0 < gap < 1.2 for gap in level)
    left = x > 2.2 and not any(0 < -gap < 1.2 for gap in level)
    return "right" if right else "left" if left else "top"

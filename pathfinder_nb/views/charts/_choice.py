"""Charts by name, the one that fits a frame, and plain charts of any columns."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import pandas as pd
from pyecharts.charts import Bar, Line, Scatter

from ...core._errors import InvalidArgumentError
from ...core.text._language import Language
from .._captions import cell_text
from ._counts import forum_hits, grades, shares
from ._drawing import (
    MOST_POINTS,
    Drawing,
    add_points,
    axis,
    checked_frame,
    drawing,
    first_rows,
    set_axes,
)
from ._graph import prerequisites
from ._official import gpa_over_time, grade_distribution, rating_vs_gpa, terms_offered
from ._ratings import comparison, rating_distribution, rating_vs_difficulty, trend

Builder = Callable[[pd.DataFrame, Language], Drawing]

_TELLTALES: list[tuple[str, Builder]] = [
    ("required_by", prerequisites),
    ("gpa course_rating", rating_vs_gpa),
    ("gpa share_a term", gpa_over_time),
    ("gpa share_a", grade_distribution),
    ("term instructors students", terms_offered),
    ("topic_id created_at", forum_hits),
    ("self_reported_grade share", grades),
    ("share", shares),
    ("estimate n", comparison),
    ("year course_rating", trend),
    ("year rating n", trend),
    ("professor_id course course_rating", comparison),
    ("course_rating course_difficulty", rating_vs_difficulty),
    ("all_courses_rating", rating_vs_difficulty),
    ("rating n difficulty", rating_vs_difficulty),
    ("rating", rating_distribution),
]


def auto(frame: pd.DataFrame, language: Language) -> Drawing:
    """The chart that fits the frame's columns."""
    columns = set(checked_frame(frame))
    for needs, builder in _TELLTALES:
        if set(needs.split()) <= columns:
            return builder(frame, language)
    raise InvalidArgumentError(
        "No chart fits this frame. There are charts of reviews, professors, statistics, "
        "prerequisites and forum hits; pf.echarts draws any other."
    )


BUILDERS: dict[str, Builder] = {b.__name__: b for b in (auto, *(b for _, b in _TELLTALES))}


def plain(kind: str, frame: pd.DataFrame, columns: Sequence[str], language: Language) -> Drawing:
    x, *ys = dict.fromkeys(columns)
    for name in [*ys, x][: len(ys) + (kind == "scatter")]:
        if not pd.api.types.is_numeric_dtype(frame[name]):
            raise InvalidArgumentError(f"{name} holds no numbers.")
    rows, cut = first_rows(frame[[x, *ys]], MOST_POINTS, language)
    is_scatter = kind == "scatter"
    chart = {"bar": Bar, "line": Line, "scatter": Scatter}[kind]()
    chart.add_xaxis([] if is_scatter else [cell_text(value)[:60] for value in rows[x]])
    for y in ys:
        add_points(chart, y, rows[[x, y]].to_numpy().tolist() if is_scatter else rows[y].tolist())
    y_axis = axis(ys[0] if len(ys) == 1 else None, type_="value")
    set_axes(
        chart, axis(x, type_="value" if is_scatter else "category"), y_axis, legend=len(ys) > 1
    )
    return drawing(chart, rows, frame, language, title="", notes=[cut])

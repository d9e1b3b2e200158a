"""The chart widget, and the choice of a chart that fits a frame."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, cast

import pandas as pd
import traitlets
from pyecharts.charts import Bar, Line, Scatter

from ..core.errors import InvalidArgumentError
from ..core.language import Language, say
from ..evidence.meanings import stamp_of
from .course_charts import (
    gpa_over_time,
    grade_distribution,
    prerequisites,
    rating_vs_gpa,
    terms_offered,
)
from .documents import Figure, as_html
from .drawing import (
    MOST_BARS,
    MOST_POINTS,
    Drawing,
    add_points,
    axis,
    checked_frame,
    drawing,
    first_rows,
    headings_of,
    set_axes,
)
from .labels import cell_text
from .rating_charts import (
    comparison,
    forum_hits,
    grades,
    rating_distribution,
    rating_vs_difficulty,
    shares,
    trend,
)
from .subject_charts import bottlenecks, by_term, grade_trends
from .svg import picture
from .widget import BundledWidget

Builder = Callable[[pd.DataFrame, Language], Drawing]

_TELLTALES: list[tuple[str, Builder]] = [
    ("required_by", prerequisites),
    ("earlier_gpa recent_gpa", grade_trends),
    ("term enrolment share_df", by_term),
    ("holds_up terms_run", bottlenecks),
    ("gpa course_rating", rating_vs_gpa),
    ("gpa share_a term", gpa_over_time),
    ("gpa share_a", grade_distribution),
    ("term instructors students", terms_offered),
    ("topic_id created_at", forum_hits),
    ("term share", shares),
    ("tag share", shares),
    ("phrase share", shares),
    ("self_reported_grade share", grades),
    ("share", shares),
    ("estimate n", comparison),
    ("year course_rating", trend),
    ("year rating n", trend),
    ("window course_rating", trend),
    ("window rating n", trend),
    ("recent_rating previous_rating", trend),
    ("professor_id course course_rating", comparison),
    ("course_rating course_difficulty", rating_vs_difficulty),
    ("all_courses_rating", rating_vs_difficulty),
    ("rating n difficulty", rating_vs_difficulty),
    ("course_rating course_n", comparison),
    ("rating n", comparison),
    ("rating", rating_distribution),
]
_OPTIONAL = ("course_difficulty", "difficulty", "year")
_LONGEST_NAME = 200
_LONGEST_LEVEL_NAMES = 80


def auto(frame: pd.DataFrame, language: Language) -> Drawing:
    """The chart that fits the frame's columns."""
    named = checked_frame(frame)
    columns = set(named)
    # With no difficulty, or no dated row, a summary still has its ratings to compare.
    columns -= {name for name in _OPTIONAL if name in columns and named[name].isna().all()}
    for needs, builder in _TELLTALES:
        if set(needs.split()) <= columns:
            return builder(frame, language)
    raise InvalidArgumentError(
        say(
            "No chart fits this frame. There are charts of reviews, professors, statistics, "
            "grades, prerequisites and forum hits; pf.echarts draws any other.",
            "没有适合这张表的图表。可以画评价、教授、统计结果、成绩、先修课程和论坛搜索结果；"
            "其他图表请用 pf.echarts。",
        )
    )


BUILDERS: dict[str, Builder] = {b.__name__: b for b in (auto, *(b for _, b in _TELLTALES))}


def plain(kind: str, frame: pd.DataFrame, columns: Sequence[str], language: Language) -> Drawing:
    x, *ys = dict.fromkeys(columns)
    is_scatter = kind == "scatter"
    for name in [*ys, x] if is_scatter else ys:
        if not pd.api.types.is_numeric_dtype(frame[name]):
            raise InvalidArgumentError(say(f"{name} holds no numbers.", f"{name} 列不是数字。"))
    rows, cut = first_rows(frame[[x, *ys]], MOST_POINTS, language)
    headings = headings_of(frame, language)
    chart = {"bar": Bar, "line": Line, "scatter": Scatter}[kind]()
    names = [] if is_scatter else [cell_text(value)[:_LONGEST_NAME] for value in rows[x]]
    chart.add_xaxis(names)
    for y in ys:
        points = rows[[x, y]].to_numpy().tolist() if is_scatter else rows[y].tolist()
        add_points(chart, headings[y], points)
    x_axis = axis(headings[x], type_="value" if is_scatter else "category")
    y_axis = axis(headings[ys[0]] if len(ys) == 1 else None, type_="value")
    set_axes(chart, x_axis, y_axis, legend=len(ys) > 1)
    if len(names) <= MOST_BARS and sum(map(len, names)) > _LONGEST_LEVEL_NAMES:
        slanted = {"interval": 0, "rotate": 40, "width": 160, "overflow": "break"}
        chart.options["xAxis"][0]["axisLabel"] = slanted
    return drawing(chart, rows, frame, language, title="", notes=[cut])


class Chart(BundledWidget):
    _bundle_name = "charts"
    _drawing = traitlets.Dict().tag(sync=True)

    def __init__(self, drawing: Drawing, frame: pd.DataFrame | None = None) -> None:
        super().__init__(_drawing=drawing)
        self._frame = frame if frame is None else frame.copy(deep=False)

    def __repr__(self) -> str:
        return f"{self._drawing['title']}. {self._drawing['caption']}"

    def _static_form(self) -> tuple[str, str]:
        return static_chart(cast(Drawing, self._drawing)), repr(self)

    def _output_metadata(self) -> dict[str, Any]:
        return {} if self._frame is None else stamp_of(self._frame)


def parts_of(chart: Chart) -> tuple[pd.DataFrame, Drawing]:
    """One that was drawn from no frame has only its title for rows."""
    drawing = cast(Drawing, chart._drawing)
    rows = pd.DataFrame({"chart": [drawing["title"]]}) if chart._frame is None else chart._frame
    return rows, drawing


def static_chart(drawing: Drawing) -> str:
    return as_html([Figure(drawing["title"], picture(drawing), drawing["caption"])])

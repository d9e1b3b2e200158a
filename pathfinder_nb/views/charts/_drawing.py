"""A chart as plain data, and what the builders share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypedDict

import pandas as pd
from pyecharts import options
from pyecharts.charts import Line, Scatter
from pyecharts.charts.base import Base

from ...core._chart_options import Option, make_calm, plain_json
from ...core._errors import InvalidArgumentError
from ...core.frames._columns import Kind, as_text
from ...core.text._language import Language
from .._captions import cell_text, provenance
from .._labels import label

MOST_BARS = 40
MOST_POINTS = 500
NO_LABEL = options.LabelOpts(is_show=False)


class Drawing(TypedDict):
    title: str
    caption: str
    option: Option
    maps: dict[str, Option]
    height: int
    table: list[list[str]]
    """The values that are drawn, under their column names."""
    language: Language


def drawing(
    chart: Base,
    data: pd.DataFrame,
    source: pd.DataFrame,
    language: Language,
    *,
    title: str,
    notes: Sequence[str],
    height: int = 280,
) -> Drawing:
    option = plain_json(chart.options)
    option.pop("color", None)  # the theme's colours apply
    has_legend = option["legend"][0].get("show", True)
    option["legend"] = {"show": has_legend, "top": 0, "type": "scroll"}
    option["grid"] = {"top": 44 if has_legend else 24, "right": 28, "bottom": 8, "left": 8}
    option["tooltip"] = {"trigger": "item"}
    make_calm(option)
    rows = [[cell_text(value) for value in row] for row in data.itertuples(index=False)]
    return Drawing(
        title=title,
        caption=" ".join([*filter(None, notes), provenance(source, language)]),
        option=option,
        maps={},
        height=height,
        table=[list(map(str, data.columns)), *rows],
        language=language,
    )


def axis(name: str | None = None, **settings: Any) -> options.AxisOpts:
    is_value = settings.get("type_") == "value"
    grid_lines = options.SplitLineOpts(is_show=is_value)
    return options.AxisOpts(
        name=name, name_location="middle", name_gap=30, splitline_opts=grid_lines, **settings
    )


def set_axes(
    chart: Base, x: options.AxisOpts, y: options.AxisOpts, *, legend: bool = False
) -> None:
    chart.set_global_opts(
        xaxis_opts=x, yaxis_opts=y, legend_opts=options.LegendOpts(is_show=legend)
    )


def add_points(chart: Base, name: str, points: Sequence[object], **settings: Any) -> None:
    """pyecharts pairs each value with an x of its own, so whole points are put in afterwards."""
    chart.add_yaxis(name, [], **({"label_opts": NO_LABEL} | settings))
    chart.options["series"][-1]["data"] = points


def interval_plot(
    names: Sequence[str], rows: pd.DataFrame, marks: dict[str, str], x: options.AxisOpts, band: str
) -> Base:
    """A row a name: a line from `low` to `high`, and a dot for each of the `marks` columns."""
    chart = Scatter().add_xaxis([])
    for number, (column, name) in enumerate(marks.items()):
        points = [[round(value, 2), at] for at, value in enumerate(rows[column])]
        add_points(chart, name, points, symbol="emptyDiamond" if number else "circle")
    ends = enumerate(zip(rows["low"].round(2), rows["high"].round(2), strict=True))
    lines = Line().add_xaxis([])
    segments = [point for at, (low, high) in ends for point in ([low, at], [high, at], None)]
    add_points(lines, band, segments, symbol="rect", symbol_size=[2, 10])
    chart.overlap(lines)
    set_axes(chart, x, axis(type_="category", is_inverse=True), legend=True)
    chart.options["yAxis"][0].update(data=list(names), axisLabel={"interval": 0})
    for series in chart.options["series"]:
        series["encode"] = {"x": 0, "y": 1, "tooltip": 0, "itemName": 1}
    return chart


def checked_frame(frame: object, *needs: str) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise InvalidArgumentError(f"This chart needs a frame, not {type(frame).__name__}.")
    frame = frame.rename(columns=lambda name: str(name).strip().lower())
    for name in needs:
        if list(frame.columns).count(name) != 1:
            raise InvalidArgumentError(f"This chart needs a frame with one {name} column.")
    return frame.loc[:, ~frame.columns.duplicated()]


def first_rows(rows: pd.DataFrame, most: int, language: Language) -> tuple[pd.DataFrame, str]:
    """With a note, if some are left out."""
    if rows.empty:
        raise InvalidArgumentError("There is no rating or row to draw.")
    note = label("first_rows", language, shown=most, total=f"{len(rows):,}")
    return rows.head(most), note * (len(rows) > most)


def row_names(rows: pd.DataFrame, *others: str) -> list[str]:
    """What tells the rows apart. Professors who share a name get their ids."""
    parts = {name: rows[name].map(cell_text) for name in ("course", *others) if name in rows}
    if "professor_id" in rows or "professor" in rows:
        ids = rows.get("professor_id", rows.get("professor"))
        names = rows.get("professor", pd.Series(None, rows.index, Kind.TEXT.dtype)).pipe(as_text)
        tags = "id " + pd.Series(ids).map(cell_text)
        shared = tags.groupby(names).transform("nunique") > 1
        parts = {"who": names.mask(shared, names + " (" + tags + ")").fillna(tags)} | parts
    telling = [each for each in parts.values() if each.nunique() > 1] or list(parts.values())
    if not telling:
        return [str(each) for each in rows.index]
    return [", ".join(name[:40] for name in each) for each in zip(*telling, strict=True)]


def titled(name: str, rows: pd.DataFrame, language: Language) -> str:
    """With the professor and the course that the rows are about."""
    about = []
    for key, column in (("professor_id", "professor"), ("course", "course")):
        if key in rows and rows[key].notna().any():
            if rows[key].nunique(dropna=False) > 1:
                about.append(label(f"several_{column}s", language))
            else:
                first = rows.iloc[0]
                about.append(
                    str(first[column]) if pd.notna(first.get(column)) else f"id {first[key]}"
                )
    return ": ".join(filter(None, [label(name, language), ", ".join(about)]))

"""A chart as plain data, and what the builders share."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypedDict

import pandas as pd
from pyecharts import options
from pyecharts.charts import Line, Scatter
from pyecharts.charts.base import Base

from ...analysis.statistics._inputs import PICKED
from ...core._chart_options import Option, make_calm, plain_json
from ...core._errors import InvalidArgumentError
from ...core.frames._info import info
from ...core.queries._meanings import columns_of
from ...core.text._language import Language, Phrase, say
from .._captions import cell_text, provenance
from .._labels import label

MOST_BARS = 40
MOST_POINTS = 500
NO_LABEL = options.LabelOpts(is_show=False)
FIVE_POINTS = {"type_": "value", "min_": 1, "max_": 5, "min_interval": 1}

# In pixels. A name on the left wraps at this width.
_NAME_WIDTH, _LETTER, _LINE, _GAP = 280, 7, 14, 14
_LARGEST_GROUPS = Phrase(
    "The {shown} largest of {total} groups.", "共 {total} 组，显示其中最大的 {shown} 组。"
)
_LEFT_OUT = Phrase("Rows left out for a missing value: {count}.", "因缺少数值而未画出 {count} 行。")


class Drawing(TypedDict):
    title: str
    caption: str
    option: Option
    maps: dict[str, Option]
    height: int
    table: list[list[str]]
    """The values that are drawn, under their headings."""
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
    if is_picked(source):
        notes = [*notes, PICKED.say(language)]
    rows = [[cell_text(value) for value in row] for row in data.itertuples(index=False)]
    return Drawing(
        title=title,
        caption=" ".join([*filter(None, notes), provenance(source, language)]),
        option=option,
        maps={},
        height=height,
        table=[list(headings_of(data, language, source).values()), *rows],
        language=language,
    )


def headings_of(
    data: pd.DataFrame, language: Language, source: pd.DataFrame | None = None
) -> dict[str, str]:
    """Each column's declared label, as the frame that it came from has it, or else its name."""
    declared = columns_of(data) | ({} if source is None else columns_of(source))
    labels = {name: column.label.say(language) for name, column in declared.items() if column.label}
    headings = {name: labels.get(name, str(name)) for name in data.columns}
    are_distinct = len(set(headings.values())) == len(headings)
    return headings if are_distinct else {name: str(name) for name in headings}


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


def dot_plot(
    names: Sequence[str],
    rows: pd.DataFrame,
    marks: dict[str, str],
    x: options.AxisOpts,
    band: tuple[str, str, str] | None = None,
) -> Base:
    """A row a name, with a dot for each of the `marks` columns.

    Args:
        band: The name of a line to draw in each row, and the columns of its two ends.
    """
    chart = Scatter().add_xaxis([])
    for number, (column, name) in enumerate(marks.items()):
        points = [[value, at] for at, value in enumerate(_rounded(rows[column]))]
        add_points(chart, name, points, symbol="emptyDiamond" if number else "circle")
    if band:
        ends = enumerate(zip(_rounded(rows[band[1]]), _rounded(rows[band[2]]), strict=True))
        lines = Line().add_xaxis([])
        segments = [point for at, (low, high) in ends for point in ([low, at], [high, at], None)]
        add_points(lines, band[0], segments, symbol="rect", symbol_size=[2, 10])
        chart.overlap(lines)
    set_axes(chart, x, axis(type_="category", is_inverse=True), legend=True)
    wrapped = {"interval": 0, "width": _NAME_WIDTH, "overflow": "break", "lineHeight": _LINE}
    chart.options["yAxis"][0].update(data=list(names), axisLabel=wrapped)
    for series in chart.options["series"]:
        series["encode"] = {"x": 0, "y": 1, "tooltip": 0, "itemName": 1}
    return chart


def dot_plot_height(names: Sequence[str]) -> int:
    # By bytes, since a Chinese character is wider than a letter.
    longest = max(len(name.encode(errors="replace")) for name in names)
    return 110 + len(names) * (_GAP + _LINE * math.ceil(longest * _LETTER / _NAME_WIDTH))


def _rounded(values: pd.Series) -> list[float]:
    return values.astype(float).round(2).tolist()


def named_table(names: Sequence[str], figures: pd.DataFrame) -> pd.DataFrame:
    return figures.set_axis(pd.Index(names, name="")).reset_index()


def checked_frame(frame: object, *needs: str) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        kind = type(frame).__name__
        raise InvalidArgumentError(
            say(
                f"This chart needs a frame, not {kind}.", f"这种图表需要 DataFrame，而不是 {kind}。"
            )
        )
    frame = frame.rename(columns=lambda name: str(name).strip().lower())
    for name in needs:
        if list(frame.columns).count(name) != 1:
            raise InvalidArgumentError(
                say(
                    f"This chart needs a frame with one {name} column.",
                    f"这种图表要求表中恰好有一列 {name}。",
                )
            )
    return frame.loc[:, ~frame.columns.duplicated()]


def nothing_to_draw() -> InvalidArgumentError:
    return InvalidArgumentError(
        say("There is no rating or row to draw.", "没有可画的评分或数据行。")
    )


def first_rows(rows: pd.DataFrame, most: int, language: Language) -> tuple[pd.DataFrame, str]:
    """With a note, if some are left out."""
    if rows.empty:
        raise nothing_to_draw()
    if len(rows) <= most:
        return rows, ""
    return rows.head(most), label("first_rows", language, shown=most, total=f"{len(rows):,}")


def filled_rows(
    rows: pd.DataFrame, columns: Sequence[str], language: Language
) -> tuple[pd.DataFrame, str]:
    """Those with a value in each of the columns, and a note if that is not all."""
    filled = rows.dropna(subset=list(columns))
    if filled.empty:
        raise nothing_to_draw()
    count = len(rows) - len(filled)
    return filled, _LEFT_OUT.say(language, count=count) if count else ""


def largest_groups(
    names: pd.Series, sizes: pd.Series, most: int, language: Language
) -> tuple[list[str], str]:
    """Their names, and a note if that is not all."""
    totals = sizes.groupby(names, sort=False).sum().sort_values(ascending=False, kind="stable")
    if len(totals) <= most:
        return totals.index.tolist(), ""
    note = _LARGEST_GROUPS.say(language, shown=most, total=f"{len(totals):,}")
    return totals.index[:most].tolist(), note


def is_picked(frame: pd.DataFrame) -> bool:
    """Whether the rows, or the reviews behind them, were picked by keyword."""
    with suppress(InvalidArgumentError):
        if any(note in PICKED for note in info(frame).notes):
            return True
    return "matched_terms" in frame or "picked_by" in frame

"""A chart as plain data, and what the chart builders share."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypedDict

import pandas as pd
from pyecharts import options
from pyecharts.charts import Bar, Line, Page, Scatter, Tab
from pyecharts.charts.base import Base
from pyecharts.components import Image, Table

from ..consultation.visuals import Option, checked_map, checked_option, make_calm, plain_json
from ..core.columns import DERIVED, NOTEBOOK, Column, Kind, as_text
from ..core.errors import InvalidArgumentError
from ..core.language import Language, Phrase, say
from ..evidence.meanings import columns_of, origins_of, schema_of
from ..stats.inputs import how_picked
from .labels import cell_text, label, provenance

MOST_BARS = 40
MOST_POINTS = 500
NO_LABEL = options.LabelOpts(is_show=False)
FIVE_POINTS = {"type_": "value", "min_": 1, "max_": 5, "min_interval": 1}

# In pixels. A name on the left wraps at this width.
_NAME_WIDTH, _LETTER, _LINE, _GAP = 280, 7, 14, 14
_LARGEST_GROUPS = Phrase(
    "Of {total}, only the {shown} with the most data are drawn.",
    "共 {total} 项，只画出数据最多的 {shown} 项。",
)
_CHANGED_FIRST = Phrase(
    "Of {total}, only {shown} are drawn: those marked *, and then those with the most data.",
    "共 {total} 项，只画出 {shown} 项：先是标 * 的，再是数据最多的。",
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
    notes = [*notes, *(each.say(language) for each in how_picked(source))]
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


def largest_rows(
    rows: pd.DataFrame, size: str, most: int, language: Language
) -> tuple[pd.DataFrame, str]:
    """The largest first. To cut by what is drawn would show only one end of it."""
    if rows.empty:
        raise nothing_to_draw()
    places = pd.Series(range(len(rows)), rows.index)
    kept, note = largest_groups(places, rows[size], most, language)
    return rows.iloc[kept], note


def changed_rows(
    rows: pd.DataFrame, is_real: pd.Series, sizes: pd.Series, language: Language
) -> tuple[pd.DataFrame, str]:
    """Those whose change is beyond chance, and then the largest."""
    ranks = pd.DataFrame({"is_real": is_real, "size": sizes})
    order = ranks.sort_values(["is_real", "size"], ascending=False).index[:MOST_BARS]
    note = _CHANGED_FIRST.say(language, shown=MOST_BARS, total=f"{len(rows):,}")
    return rows.loc[order], note if len(rows) > MOST_BARS else ""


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
) -> tuple[list[Any], str]:
    """Their names, and a note if that is not all."""
    totals = sizes.groupby(names, sort=False).sum().sort_values(ascending=False, kind="stable")
    if len(totals) <= most:
        return totals.index.tolist(), ""
    note = _LARGEST_GROUPS.say(language, shown=most, total=f"{len(totals):,}")
    return totals.index[:most].tolist(), note


# Which columns say what a frame's rows are about, and the rows' names in words.

_LONGEST_NAME = 200
_PROFESSOR = ("professor_id", "professor")
_NAMED = Phrase("{name}: {value}", "{name}：{value}")
_NUMBERED = Phrase("id {id}", "编号 {id}")
_ALL = Phrase("All", "全部")
_NOT_GIVEN = Phrase("not given", "未填写")
_ANSWERS = {True: Phrase("yes", "是"), False: Phrase("no", "否")}


@dataclass(frozen=True, eq=False)
class Grouped:
    """A summary in which each group has one row."""

    rows: pd.DataFrame
    keys: tuple[str, ...]
    language: Language

    @classmethod
    def of(cls, frame: pd.DataFrame, figures: Sequence[str], language: Language) -> Grouped:
        """`figures` are the columns to draw. A row that `concat` repeated is kept once."""
        frame = frame.reset_index(drop=True)
        keys, added = _keys_and_added(frame, figures)
        rows = frame[~_repeats(frame, [*keys, *added, *figures])]
        for name in added:
            if _repeats(rows, keys).any() and rows[name].dtype.kind != "f":
                keys.append(name)
        clashes = _repeats(rows, keys)
        if clashes.any() and {DERIVED, NOTEBOOK} & set(origins_of(frame)):
            raise InvalidArgumentError(
                say(
                    "Some rows are about the same group but have different figures. Join the "
                    "reviews before you summarize them, or add a column that tells the rows apart.",
                    "有些行属于同一组，数字却不同。请先合并评价再做统计，或者加一列来区分这些行。",
                )
            )
        return cls(rows[~clashes], tuple(keys), language)

    def only(self, rows: pd.DataFrame) -> Grouped:
        return replace(self, rows=rows)

    def apart_from(self, *keys: str) -> Grouped:
        return replace(self, keys=tuple(key for key in self.keys if key not in keys))

    def names(self) -> pd.Series:
        """For each row, what tells it from the others, or else what they all share."""
        parts = list(self._words().values())
        telling = [part for part in parts if part.nunique() > 1] or parts
        if not telling:
            return pd.Series(_ALL.say(self.language), self.rows.index, object)
        names = [self._joined(each) for each in zip(*telling, strict=True)]
        return pd.Series(names, self.rows.index, object)

    def title(self, heading: str) -> str:
        """With what all the rows are about."""
        about = []
        for key, words in self._words().items():
            if words.nunique() == 1:
                about.append(words.iloc[0])
            elif key in ("professor", "course"):
                about.append(label(f"several_{key}s", self.language))
        if not about:
            return heading
        return _NAMED.say(self.language, name=heading, value=self._joined(about))

    def _joined(self, words: Sequence[str]) -> str:
        return ("，" if self.language == "zh" else ", ").join(words)

    def _words(self) -> dict[str, pd.Series]:
        declared, words = columns_of(self.rows), {}
        for key in self.keys:
            if key in _PROFESSOR:
                words["professor"] = self._professors()
            else:
                column = declared.get(key) or Column(key, Kind.TEXT, "")
                values = self.rows[key].astype(object).tolist()
                texts = [value_in_words(column, each, self.language) for each in values]
                words[key] = pd.Series(texts, self.rows.index, object)
        return words

    def _professors(self) -> pd.Series:
        """Those who share a name, or have none, get their ids."""
        rows = self.rows
        names = as_text(rows.get("professor", pd.Series(None, rows.index))).str[:_LONGEST_NAME]
        if "professor_id" not in rows:
            return names.fillna(_NOT_GIVEN.say(self.language))
        ids = [_NUMBERED.say(self.language, id=cell_text(each)) for each in rows["professor_id"]]
        tags = as_text(pd.Series(ids, rows.index, object))
        is_shared = tags.groupby(names).transform("nunique") > 1
        return names.mask(is_shared, names + " (" + tags + ")").fillna(tags)


def reviews_title(heading: str, reviews: pd.DataFrame, language: Language) -> str:
    """With the professor and the course that the reviews are about."""
    keys = [key for key in (*_PROFESSOR, "course") if key in reviews and reviews[key].notna().any()]
    rows = reviews[keys].drop_duplicates().reset_index(drop=True)
    return Grouped(rows, tuple(keys), language).title(heading)


def value_in_words(column: Column, value: Any, language: Language) -> str:
    """A subject, a term or a year speaks for itself. Any other value gets its column's label."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        text = _NOT_GIVEN.say(language)
    elif isinstance(value, bool):
        text = _ANSWERS[value].say(language)
    elif isinstance(value, pd.Timestamp) and value != value.normalize():
        text = value.isoformat(sep=" ")
    else:
        text = cell_text(value)[:_LONGEST_NAME]
        if column.subject or column.key or column.unit == "year":
            choice = column.choices.get(value)
            return (choice and choice.say(language)) or text
    name = column.label.say(language) if column.label else column.name
    return _NAMED.say(language, name=name, value=text)


def _keys_and_added(frame: pd.DataFrame, figures: Sequence[str]) -> tuple[list[str], list[str]]:
    """The declared subjects and what a statistic was grouped by; and columns added since."""
    schema, declared = schema_of(frame), columns_of(frame)
    # Beside `course_rating`, `rating` is not its mean over all courses but a review's own score.
    own = {name for name in (schema.by_name if schema else ()) if f"course_{name}" not in frame}
    if "prov_source" not in frame:
        own = {name for name in own if schema and schema.by_name[name].measure}
    keys: list[str] = []
    added: list[str] = []
    is_after_a_figure = False
    for name in frame.columns:
        column = declared.get(name)
        if name in figures:
            is_after_a_figure = True
        elif column and (column.subject or (column.key and name in own)):
            keys.append(name)
        elif name not in own and not name.startswith("prov_"):
            (added if is_after_a_figure else keys).append(name)
    return keys, added


def _repeats(rows: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    if not columns:
        return pd.Series(range(len(rows)), rows.index) > 0
    # As text, since a column may hold lists.
    cells = rows[list(dict.fromkeys(columns))]
    return cells.astype({k: str for k in cells if cells[k].dtype == object}).duplicated()


# A chart that someone else has laid out: a pyecharts chart, or an ECharts option.

LARGEST = 20_000_000


def custom(
    chart: object,
    maps: Mapping[str, Any],
    language: Language,
    *,
    title: str,
    caption: str,
    height: int,
) -> Drawing:
    _refuse_what_is_no_chart(chart)
    if isinstance(chart, Base):
        if getattr(chart, "_geo_json", None):
            maps = {chart._geo_json_name: chart._geo_json, **maps}
        chart = dict(chart.options)
        if chart.get("color") == Bar().options.get("color"):
            chart.pop("color", None)  # nobody chose these, so the theme's colours apply
    elif isinstance(chart, str):
        try:
            chart = json.loads(chart)
        except (ValueError, RecursionError) as error:
            raise InvalidArgumentError(
                say(f"The option is not JSON: {error}.", f"option 不是 JSON：{error}。")
            ) from None
    found = Drawing(
        title=title,
        caption=caption,
        option=checked_option(chart, maps),
        maps={name: checked_map(each) for name, each in maps.items()},
        height=height,
        table=[],
        language=language,
    )
    if len(json.dumps(found)) > LARGEST:
        most = LARGEST // 10**6
        raise InvalidArgumentError(
            say(f"A chart has at most {most} MB of JSON.", f"图表的 JSON 最多 {most} MB。")
        )
    return found


def _refuse_what_is_no_chart(given: object) -> None:
    kind = type(given).__name__
    if isinstance(given, Page | Tab):
        each = f"for chart in {kind.lower()}: display(pf.echarts(chart))"
        raise InvalidArgumentError(
            say(
                f"A {kind} is not drawn, as it is a web page of charts. Draw each one: {each}",
                f"{kind} 是由多张图表组成的网页，无法整体绘制。请逐张绘制：{each}",
            )
        )
    if isinstance(given, Table | Image):
        raise InvalidArgumentError(
            say(
                f"A pyecharts {kind} is not drawn, as it is HTML and no ECharts chart.",
                f"pyecharts 的 {kind} 是 HTML 而不是 ECharts 图表，无法绘制。",
            )
        )

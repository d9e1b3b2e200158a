"""The prerequisite graph."""

from __future__ import annotations

from collections import defaultdict

import pandas as pd
from pyecharts import options
from pyecharts.charts import Graph

from ...core.text._language import Language, Phrase
from .._labels import label
from ._drawing import MOST_POINTS, Drawing, checked_frame, drawing, first_rows

_COLUMNS = ["course", "required_by", "role", "depth"]
_ROW_HEIGHT = 46
_TITLE = Phrase("Prerequisites: {courses}", "先修课程：{courses}")


def prerequisites(frame: pd.DataFrame, language: Language) -> Drawing:
    """A chain from `CourseScope.prerequisites`, with the earliest courses at the left."""
    frame = checked_frame(frame, *_COLUMNS)
    rows, cut = first_rows(frame, MOST_POINTS, language)
    links = rows.dropna(subset="required_by")
    columns: dict[int, list[str]] = defaultdict(list)
    for course, depth in _depths(rows, links).items():
        columns[depth].append(course)
    grades = dict(rows.reindex(columns=["course", "your_grade"]).dropna().to_numpy())
    tallest = max(map(len, columns.values()))
    nodes = [
        {
            "name": course,
            # Every other column is nudged, so that a long arrow does not run through a course.
            "value": [-depth, (tallest - len(courses)) / 2 + at + 0.25 * (depth % 2)],
            "symbol": "rect" if course in grades else "circle",
            "label": {"formatter": f"{course}: {grades[course]}" if course in grades else course},
        }
        for depth, courses in columns.items()
        for at, course in enumerate(courses)
    ]
    edges = [
        {
            "source": course,
            "target": parent,
            "lineStyle": {"type": "solid" if role == "required" else "dashed"},
        }
        for course, parent, role in links[_COLUMNS[:3]].to_numpy()
    ]
    graph = Graph().add(
        "",
        nodes,
        edges,
        layout="none",
        is_roam=False,
        symbol_size=14,
        edge_symbol=["none", "arrow"],
        edge_symbol_size=8,
        label_opts=options.LabelOpts(position="top"),
        linestyle_opts=options.LineStyleOpts(width=1.5, color="#888"),
    )
    graph.set_global_opts(legend_opts=options.LegendOpts(is_show=False))
    # On hidden axes the graph fills any width, and its symbols keep their shape.
    graph.options["series"][0].update(coordinateSystem="cartesian2d", tooltip={"show": False})
    graph.options["xAxis"] = {"show": False, "min": -max(columns) - 0.5, "max": 0.5}
    graph.options["yAxis"] = {"show": False, "min": -0.4, "max": tallest - 0.4, "inverse": True}
    return drawing(
        graph,
        rows.filter([*_COLUMNS, "prerequisites"]),
        frame,
        language,
        title=_TITLE.say(language, courses=", ".join(columns[0][:5])),
        notes=[cut, label("chain_note", language)],
        height=min(60 + _ROW_HEIGHT * tallest, 1_200),
    )


def _depths(rows: pd.DataFrame, links: pd.DataFrame) -> dict[str, int]:
    """A course stands behind all that need it, except where they need each other."""
    needs: dict[str, list[str]] = defaultdict(list)
    for course, parent in links[_COLUMNS[:2]].to_numpy():
        needs[parent].append(course)
    finished: dict[str, int] = {}
    seen: set[str] = set()

    def visit(course: str) -> None:
        if course not in seen:
            seen.add(course)
            for each in needs[course]:
                visit(each)
            finished[course] = len(finished)

    for course in rows["course"]:
        visit(course)
    depths = dict.fromkeys(rows["course"], 0)
    for parent in reversed(finished):
        for course in needs[parent]:
            if finished[course] < finished[parent]:
                depths[course] = max(depths[course], depths[parent] + 1)
    return depths

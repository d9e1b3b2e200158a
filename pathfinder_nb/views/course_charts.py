"""Charts of courses: official grades, past offerings, and the prerequisite graph."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress

import pandas as pd
from pyecharts import options
from pyecharts.charts import Bar, Graph, Line, Scatter

from ..core.errors import InvalidArgumentError
from ..core.frames import info
from ..core.language import Language, Phrase, say
from ..core.terms import Term, term_of
from ..sources.grades.columns import NOT_A_SCHEDULE, NOT_TEACHING
from .drawing import (
    MOST_BARS,
    MOST_POINTS,
    Drawing,
    add_points,
    axis,
    checked_frame,
    drawing,
    first_rows,
    largest_groups,
    set_axes,
)
from .labels import label

# Charts of the registrar's grades and past offerings.

_MOST_LINES = 7
_MOST_NAMED_DOTS = 20
_SHARES = {letter: f"share_{letter.lower()}" for letter in "ABCDF"}

_DISTRIBUTION = Phrase("Official grades", "官方成绩分布")
_OVER_TIME = Phrase("Official GPA by term", "各学期官方平均绩点")
_OFFERED = Phrase("Terms in which it ran", "往年开课学期")
_AGAINST = Phrase("Reviewers' rating against official GPA", "评价者评分与官方平均绩点")
_GPA = Phrase("Official GPA", "官方平均绩点")
_STUDENTS = Phrase("Students", "学生人数")
_NOBODY = Phrase("No instructor named", "未注明任课教师")
_OF_LETTERS = Phrase("% of letter grades", "占字母成绩的百分比")
_RATING = Phrase("Reviewers' rating, of 5", "评价者评分（满分 5）")
_WITH_FIGURES = Phrase("{name}\nGPA {gpa:.2f}, {n:,} grades", "{name}\n绩点 {gpa:.2f}，{n:,} 人")
_NUMBERS_ARE_STUDENTS = Phrase("Each number is the students enrolled.", "数字是选课人数。")
_WHICH_IS_WHICH = Phrase(
    "Ratings are reviewers' opinion, with their number in brackets; GPAs are the registrar's.",
    "评分是评价者的个人看法，括号内是评分数量；绩点来自教务处。",
)
_LEFT_OUT = Phrase("Left out, for lack of one of them: {n}.", "另有 {n} 项缺少其中之一，未画出。")


def grade_distribution(frame: pd.DataFrame, language: Language) -> Drawing:
    """The shares of A to F in each row of `Grades.distribution`, such as each instructor's."""
    frame = checked_frame(frame, "gpa", "graded", *_SHARES.values())
    rows, cut = first_rows(_graded(frame), MOST_BARS, language)
    names = _names(rows, language, "instructor", "course", "term")
    figures = zip(names, rows["gpa"], rows["graded"], strict=True)
    bar = Bar().add_xaxis([_WITH_FIGURES.say(language, name=a, gpa=b, n=c) for a, b, c in figures])
    percents = (rows[list(_SHARES.values())] * 100).round(1).set_axis(list(_SHARES), axis=1)
    for letter in _SHARES:
        add_points(bar, letter, percents[letter].tolist(), stack="all")
    bar.reversal_axis()
    x = axis(_OF_LETTERS.say(language), type_="value", max_=100)
    set_axes(bar, x, axis(type_="category", is_inverse=True), legend=True)
    bar.options["yAxis"][0]["axisLabel"] = {"interval": 0}
    return drawing(
        bar,
        _table(names, rows[["gpa", "graded"]].round(2), percents.add_suffix(" %")),
        frame,
        language,
        title=_titled(_DISTRIBUTION, rows, language),
        notes=[cut, NOT_TEACHING.say(language)],
        height=110 + 40 * len(rows),
    )


def gpa_over_time(frame: pd.DataFrame, language: Language) -> Drawing:
    """A line for each course or instructor, from `Grades.distribution` by term."""
    frame = checked_frame(frame, "term", "gpa", "graded")
    rows = _graded(frame)
    rows = rows.assign(line=_names(rows, language, "instructor", "course"))
    lines, cut = largest_groups(rows["line"], rows["graded"], _MOST_LINES, language)
    rows = rows[rows["line"].isin(lines)]
    terms = _terms(rows)
    chart = Line().add_xaxis([term.say(language) for term in terms])
    for name in lines:
        own = rows[rows["line"] == name]
        gpas = dict(zip(map(term_of, own["term"]), own["gpa"].round(2), strict=True))
        points = [gpas.get(term) for term in terms]
        add_points(chart, name, points, symbol_size=7, is_connect_nones=True)
    set_axes(chart, axis(), _gpa_axis(rows, language), legend=len(lines) > 1)
    chart.options["xAxis"][0]["axisLabel"] = {"rotate": 40}
    return drawing(
        chart,
        _table(rows["line"].tolist(), rows[["term", "gpa", "graded"]].round(2)),
        frame,
        language,
        title=_titled(_OVER_TIME, rows, language),
        notes=[cut, NOT_TEACHING.say(language)],
        height=360,
    )


def terms_offered(frame: pd.DataFrame, language: Language) -> Drawing:
    """A grid of the terms in which each course of `Grades.offerings` ran."""
    frame = checked_frame(frame, "course", "term", "students")
    courses, cut = first_rows(frame[["course"]].drop_duplicates(), MOST_BARS, language)
    names = courses["course"].tolist()
    rows = frame[frame["course"].isin(names)]
    terms = _terms_on_file(frame)
    points = [
        {
            "name": f"{course}, {term_of(term).say(language)}",
            "value": [terms.index(term_of(term)), names.index(course), int(students)],
        }
        for course, term, students in rows[["course", "term", "students"]].to_numpy().tolist()
    ]
    chart = Scatter().add_xaxis([])
    counts = options.LabelOpts(position="top", formatter="{@[2]}", distance=2)
    series = _STUDENTS.say(language)
    add_points(chart, series, points, symbol="roundRect", symbol_size=[26, 10], label_opts=counts)
    chart.options["series"][0]["encode"] = {"x": 0, "y": 1, "tooltip": 2}
    set_axes(chart, axis(type_="category"), axis(type_="category", is_inverse=True))
    lined = {"splitLine": {"show": True}}
    chart.options["xAxis"][0].update(lined, axisLabel={"interval": 0, "rotate": 40})
    chart.options["xAxis"][0]["data"] = [term.say(language) for term in terms]
    chart.options["yAxis"][0].update(lined, axisLabel={"interval": 0}, data=names)
    return drawing(
        chart,
        rows[[name for name in ("course", "term", "students", "instructors") if name in rows]],
        frame,
        language,
        title=_titled(_OFFERED, rows, language),
        notes=[cut, _NUMBERS_ARE_STUDENTS.say(language), NOT_A_SCHEDULE.say(language)],
        height=130 + 44 * len(names),
    )


def rating_vs_gpa(frame: pd.DataFrame, language: Language) -> Drawing:
    """A dot for each instructor or course that has both, from `pf.join`."""
    columns = ["gpa", "course_rating", "course_n"]
    frame = checked_frame(frame, *columns)
    both = frame.dropna(subset=columns)
    rows, cut = first_rows(both, MOST_POINTS, language)
    names, most = _names(rows, language, "instructor", "course"), float(rows["course_n"].max())
    points = [
        {
            "name": f"{name} ({n:g})",
            "value": [round(gpa, 2), round(rating, 2)],
            "symbolSize": 7 + 17 * (n / max(1, most)) ** 0.5,
        }
        for name, (gpa, rating, n) in zip(names, rows[columns].to_numpy(float), strict=True)
    ]
    chart = Scatter().add_xaxis([])
    is_roomy = len(rows) <= _MOST_NAMED_DOTS
    named = options.LabelOpts(is_show=is_roomy, position="top", formatter="{b}")
    add_points(chart, _RATING.say(language), points, label_opts=named)
    chart.options["series"][0]["labelLayout"] = {"hideOverlap": True}
    y = axis(_RATING.say(language), type_="value", min_=1, max_=5, min_interval=1)
    set_axes(chart, _gpa_axis(rows, language), y)
    left_out = _LEFT_OUT.say(language, n=len(frame) - len(both)) if len(both) < len(frame) else ""
    return drawing(
        chart,
        _table(names, rows[columns].round(2)),
        frame,
        language,
        title=_titled(_AGAINST, rows, language),
        notes=[cut, _WHICH_IS_WHICH.say(language), left_out, NOT_TEACHING.say(language)],
        height=360,
    )


def _graded(frame: pd.DataFrame) -> pd.DataFrame:
    rows = frame.dropna(subset="gpa")
    if rows.empty:
        raise InvalidArgumentError(say("There is no letter grade to draw.", "没有可画的字母成绩。"))
    return rows


def _gpa_axis(rows: pd.DataFrame, language: Language) -> options.AxisOpts:
    return axis(_GPA.say(language), type_="value", min_=min(2, int(rows["gpa"].min())), max_=4)


def _terms(rows: pd.DataFrame) -> list[Term]:
    return sorted(set(map(term_of, rows["term"].unique())))


def _terms_on_file(frame: pd.DataFrame) -> list[Term]:
    """So that a course which runs only in fall shows its empty winters and springs."""
    on_file: list[Term] = []
    with suppress(InvalidArgumentError):
        on_file = [term_of(each) for each in info(frame).details.get("terms", ())]
    return sorted({*_terms(frame), *(term for term in on_file if term.season != "summer")})


def _words(rows: pd.DataFrame, name: str, language: Language) -> list[str]:
    if name == "term":
        return [term_of(each).say(language) for each in rows[name]]
    return [_NOBODY.say(language) if pd.isna(each) else str(each) for each in rows[name]]


def _names(rows: pd.DataFrame, language: Language, *columns: str) -> list[str]:
    """What tells the rows apart, or else what they share."""
    parts = [_words(rows, name, language) for name in columns if name in rows]
    telling = [part for part in parts if len(set(part)) > 1] or parts[:1] or [[""] * len(rows)]
    return [", ".join(each) for each in zip(*telling, strict=True)]


def _titled(title: Phrase, rows: pd.DataFrame, language: Language) -> str:
    """With the course and the instructor, if all rows have the same."""
    parts = [_words(rows, name, language) for name in ("course", "instructor") if name in rows]
    shared = ", ".join(part[0] for part in parts if len(set(part)) == 1)
    return f"{title.say(language)}: {shared}" if shared else title.say(language)


def _table(names: list[str], *parts: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(parts, axis=1).set_axis(pd.Index(names, name="")).reset_index()


# The prerequisite graph.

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

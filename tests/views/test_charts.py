import json

import numpy as np
import pandas as pd
import pytest
from pyecharts.charts import Bar, Radar, Sankey
from pyecharts.commons.utils import JsCode

import pathfinder_nb as pf
from tests.support.campuses import caveats_allowed

SQUARE = {"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]]}
CAMPUS = {
    "type": "FeatureCollection",
    "features": [{"type": "Feature", "properties": {"name": "Quad"}, "geometry": SQUARE}],
}


@pytest.fixture
def frames(demo):
    with caveats_allowed():
        reviews = demo.reviews(course="CALC 10A", limit=None)
        return {
            "Ratings:": reviews,
            "Estimated": demo.course_professors("CALC 10A"),
            "Estimated ratings": pf.stats.estimate(reviews),
            "Ratings by year": demo.course_stats("CALC 10A", "Quillfeather"),
            "Share of reviews": pf.stats.keywords(reviews, ["curve"]),
            "Self-reported": pf.stats.grades(reviews),
            "Prerequisites": demo.prerequisites("CODE 30"),
            "Forum hits": pf.CC98(demo=True).search("选课"),
        }


@pytest.mark.slow
def test_each_kind_of_frame_gets_its_chart_with_a_source_a_date_and_a_still(frames):
    for title, frame in frames.items():
        html, text = pf.charts.auto(frame)._static_form()
        assert text.startswith(title)
        assert "Source:" in text and "fetched 20" in text and "Demo campus" in text
        assert "data:image/svg+xml" in html


def test_the_comparison_draws_the_estimates_and_intervals_of_the_statistics(frames):
    expected = frames["Estimated ratings"].sort_values("estimate", ascending=False)
    option = pf.charts.comparison(frames["Ratings:"])._drawing["option"]
    dots, _, lines = (series["data"] for series in option["series"])
    assert [x for x, _ in dots] == expected.estimate.round(2).tolist()
    assert [point[0] for point in lines[::3]] == expected.low.round(2).tolist()
    assert option["yAxis"][0]["data"][0] == "Odalys Fernwhisk (n = 20)"


@pytest.mark.slow
@pytest.mark.parametrize("name", pf.charts.__all__)
def test_any_chart_of_any_frame_is_drawn_or_refused_with_a_reason(name, frames):
    grades, drawn = pf.Grades(demo=True), 0
    with caveats_allowed():
        official = [grades.distribution("CALC 10A", by="term"), grades.offerings("CALC 10A")]
        official.append(pf.stats.grade_trends(grades, "CODE"))
    every = [*frames.values(), *official, frames["Estimated"].assign(gpa=3.0)]
    for frame in [*every, *(each.head(0) for each in every), pd.DataFrame()]:
        try:
            drawn += bool(getattr(pf.charts, name)(frame)._drawing["option"]["series"])
        except pf.InvalidArgumentError as error:
            assert str(error)
    assert drawn


@pytest.mark.parametrize(
    "chart",
    [
        Sankey().add(
            "", [{"name": "a"}, {"name": "b"}], [{"source": "a", "target": "b", "value": 1}]
        ),
        Radar().add_schema([{"name": n, "max": 5} for n in "abc"]).add("x", [[1, 2, 3]]),
        {"series": [{"type": "graph", "layout": "force", "data": [{"name": "a"}]}]},
        json.dumps({"series": {"type": "map", "map": "campus"}}),
    ],
)
def test_echarts_draws_a_pyecharts_chart_or_an_option(chart):
    assert "data:image/svg+xml" in pf.echarts(chart, maps={"campus": CAMPUS})._static_form()[0]


def test_numpy_numbers_survive_and_callbacks_do_not():
    bar = Bar().add_xaxis(["a"]).add_yaxis("n", [np.int64(7)])
    bar.options["series"][0]["label"] = {"formatter": JsCode("function () { alert(1) }")}
    option = pf.echarts(bar)._drawing["option"]
    assert option["series"][0]["data"] == [7]
    assert "alert" not in json.dumps(option)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("{", "not JSON"),
        ({}, "no series"),
        ({"series": [{"type": "map", "map": "china"}]}, "GeoJSON"),
        ({"series": [{"type": "line", "symbol": "image://http://x.invalid/a"}]}, "load nothing"),
        ({"series": [{"type": "pie", "color": "url(//x.invalid)"}]}, "load nothing"),
        ({"series": [{"type": "pie"}], "graphic": {"style": {"image": "/a"}}}, "load nothing"),
        ({"series": [{"data": json.loads("[" * 60 + "]" * 60)}]}, "nested"),
    ],
)
def test_an_option_that_cannot_be_drawn_safely_says_why(option, cause):
    with pytest.raises(pf.InvalidArgumentError, match=cause):
        pf.echarts(option)

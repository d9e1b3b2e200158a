"""Every chart of a statistic, for every `by`, against plain pandas."""

import base64
import itertools
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from pyecharts.charts import Bar, Page, Tab, WordCloud

import pathfinder_nb as pf

pytestmark = pytest.mark.filterwarnings("ignore::pathfinder_nb.PathfinderWarning")

END = pd.Timestamp("2026-06-01", tz="UTC")
COLUMNS = ["professor", "course", "year", "window", "is_online_class", "campus"]
EVERY_BY = [list(by) for size in (1, 2) for by in itertools.combinations(COLUMNS, size)]
EVERY_BY += [["campus", "year", "professor"]]
WINDOWS = {"recent_24m": "the last two years", "previous_24m": "two to four years ago"}


def made_reviews(seed, size=300):
    pick = np.random.default_rng(seed).choice
    ids = pick([1, 2, 3], size)
    return pd.DataFrame(
        {
            "review_id": [f"r{number}" for number in range(size)],
            "professor_id": ids,
            "professor": [f"Prof {'ABC'[each - 1]}" for each in ids],
            "course": pick(["ECS20", "MAT21A"], size),
            "date": END - pd.to_timedelta(pick(1400, size), "D"),
            "rating": pick([1, 2, 3.5, 4, 5], size),
            "difficulty": pick([1.0, 3, 5], size),
            "comment": pick(["a fair curve", "no slides", "fine"], size),
            "self_reported_grade": pick(["A", "B+", "F"], size),
            "is_online_class": pick([True, False], size),
            "campus": pick(["North", "South"], size),
            "prov_as_of": END,
        }
    )


def groups_of(reviews, by):
    """Each group's reviews, under the name that a reader should see."""
    is_recent = (END - reviews.date).dt.days <= 730
    words = {
        "professor": reviews.professor,
        "course": reviews.course,
        "year": reviews.date.dt.year.astype(str),
        "window": is_recent.map({True: WINDOWS["recent_24m"], False: WINDOWS["previous_24m"]}),
        "is_online_class": reviews.is_online_class.map({True: "yes", False: "no"}).radd(
            "Taken online: "
        ),
        "campus": "campus: " + reviews.campus,
    }
    if not by:
        return {"All": reviews}
    return {", ".join(key): rows for key, rows in reviews.groupby([words[name] for name in by])}


def option_of(chart):
    return chart._drawing["option"]


def bare(name):
    return name.rsplit(" (", 1)[0]


def dots(chart, series=0):
    option = option_of(chart)
    names = option["yAxis"][0]["data"]
    return {bare(names[at]): value for value, at in option["series"][series]["data"]}


def picture_of(chart):
    return base64.b64decode(re.search('base64,([^"]+)', chart._static_form()[0])[1]).decode()


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "by"), list(enumerate(EVERY_BY)), ids=str)
def test_each_chart_holds_what_pandas_gives_under_each_groups_name(seed, by):
    reviews = made_reviews(seed)
    overlapping = pd.concat([reviews, reviews.head(100)])
    groups = groups_of(reviews, by)

    def expected(figure, within=0.0051):
        return pytest.approx({name: figure(rows) for name, rows in groups.items()}, abs=within)

    summary = pf.stats.summarize(overlapping, by)
    summary = pd.concat([summary, summary])
    points = option_of(pf.charts.rating_vs_difficulty(summary))["series"][0]["data"]
    for at, column in enumerate(["difficulty", "rating"]):
        drawn = [(bare(point["name"]), point["value"][at]) for point in points]
        assert len(drawn) == len(groups)
        assert dict(drawn) == expected(lambda rows, column=column: rows[column].mean())
    means = dots(pf.charts.comparison(summary), 1 if by == ["professor", "course"] else 0)
    assert means == expected(lambda rows: rows.rating.mean(), 0.006)

    shares = dots(pf.charts.auto(pf.stats.keywords(overlapping, "curve", by)))
    assert shares == expected(lambda rows: 100 * rows.comment.str.contains("curve").mean())

    for series in option_of(pf.charts.auto(pf.stats.grades(overlapping, by)))["series"]:
        grades = groups[bare(series["name"])].self_reported_grade
        assert (series["data"][1], sum(series["data"])) == ((grades == "A").sum(), len(grades))

    changes = dots(pf.charts.auto(pf.stats.trend(overlapping, by)))
    for name, rows in groups.items():
        recent = rows.rating[(END - rows.date).dt.days <= 730]
        assert changes[name] == (pytest.approx(recent.mean(), abs=0.006) if len(recent) else None)

    if time := next((name for name in ("year", "window") if name in by), None):
        option = option_of(pf.charts.auto(summary))
        drawn = {
            (series["name"], step): point["value"]
            for series in option["series"]
            for step, point in zip(option["xAxis"][0]["data"], series["data"], strict=True)
            if point
        }
        wanted = {
            (name, step): cell.rating.mean()
            for name, rows in groups_of(reviews, [each for each in by if each != time]).items()
            for step, cell in groups_of(rows, [time]).items()
        }
        assert drawn == pytest.approx(wanted, abs=0.001)


def test_a_theme_is_drawn_beside_its_share_elsewhere():
    reviews = made_reviews(0)
    reviews.loc[reviews.index[reviews.campus == "North"][:40], "comment"] = "pop quizzes"
    share = 100 * 40 / (reviews.campus == "North").sum()
    chart = pf.charts.auto(pf.stats.themes(reviews, "campus"))
    assert dots(chart) == {"campus: North, pop quizzes": pytest.approx(share, abs=0.006)}
    assert list(dots(chart, 1).values()) == [0]


def test_a_summary_without_difficulty_still_charts():
    summary = pf.stats.summarize(made_reviews(0).drop(columns="difficulty"), "campus")
    assert set(dots(pf.charts.auto(summary))) == {"campus: North", "campus: South"}


def test_two_summaries_of_one_group_are_refused_until_a_column_tells_them_apart():
    one, other = (pf.stats.summarize(made_reviews(seed), "year") for seed in (1, 2))
    with pytest.raises(pf.InvalidArgumentError, match="same group"):
        pf.charts.trend(pd.concat([one, other]))
    chart = pf.charts.trend(pd.concat([one.assign(batch="x"), other.assign(batch="y")]))
    assert {each["name"] for each in option_of(chart)["series"]} == {"batch: x", "batch: y"}


@pytest.mark.parametrize("name", ["grades", "comparison", "rating_vs_difficulty"])
def test_a_professors_row_that_is_there_twice_counts_once(demo, name):
    rows, chart = demo.course_professors("CALC 10A"), getattr(pf.charts, name)
    assert option_of(chart(pd.concat([rows, rows.head(2)]))) == option_of(chart(rows))


def test_a_chart_of_reviews_picked_by_keyword_says_so():
    reviews = made_reviews(0)
    picked = pf.stats.mentions(reviews, "curve")
    for frame in (picked, pf.stats.summarize(picked, "campus"), pf.stats.estimate(picked)):
        assert "picked by keyword" in repr(pf.charts.auto(frame))
    assert "picked" not in repr(pf.charts.auto(reviews))


def test_a_chart_in_chinese_has_no_english_of_ours(monkeypatch):
    monkeypatch.setenv("PATHFINDER_LANGUAGE", "zh")
    reviews, by = made_reviews(0), ["window", "is_online_class"]
    frames = [reviews, pf.stats.estimate(reviews), pf.stats.keywords(reviews, "curve", by)]
    frames += [each(reviews, by) for each in (pf.stats.summarize, pf.stats.trend, pf.stats.grades)]
    for frame in frames:
        drawing = pf.charts.auto(frame)._drawing
        series = [each["name"] for each in drawing["option"]["series"]]
        text = str([drawing["title"], drawing["caption"], drawing["table"], series])
        assert set(re.findall("[A-Za-z]{2,}", text)) <= {"Prof", "ECS", "MAT", "curve", "Wilson"}


def test_a_picture_holds_every_long_name_and_legend_entry():
    reviews = made_reviews(0, 600)
    reviews["campus"] = [
        f"A campus with a very long name indeed, number {n % 15}." for n in range(600)
    ]
    svg = picture_of(pf.charts.trend(pf.stats.summarize(reviews, ["year", "campus"])))
    assert all(name in svg for name in reviews.campus.unique())
    assert float(ElementTree.fromstring(svg).get("height")) > 280 + 7 * 20


@pytest.mark.parametrize(
    ("chart", "cause"),
    [
        (WordCloud().add("", [("a", 1)]), "WordCloud"),
        (Page().add(Bar()), "for chart in page"),
        (Tab().add(Bar(), "a"), "for chart in tab"),
    ],
)
def test_what_pyecharts_has_and_we_do_not_draw_is_named(chart, cause):
    with pytest.raises(pf.InvalidArgumentError, match=cause):
        pf.echarts(chart)


def test_a_comparison_of_too_many_keeps_the_most_rated_and_not_the_best():
    rows = [(n, "X1", 1 + 4 * (n < 71)) for n in range(111) for _ in range(3 + 5 * (n >= 71))]
    chart = pf.charts.comparison(pd.DataFrame(rows, columns=["professor_id", "course", "rating"]))
    assert "Of 111, only the 40 with the most data" in repr(chart)
    assert all(name.endswith("(n = 8)") for name in option_of(chart)["yAxis"][0]["data"])

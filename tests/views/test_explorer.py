import io

import pandas as pd
import pytest

import pathfinder_nb as pf

pytestmark = pytest.mark.filterwarnings("ignore::pathfinder_nb.PathfinderWarning")

COMMENTS = ["No  slides.", "slides, no notes", "Exams!", "an example", "Don’t go", "don't", None]


@pytest.fixture
def reviews(demo):
    return demo.reviews(course="CALC 10A", limit=None)


def filtered(frame, themes=None, **filters):
    explorer = pf.explore(frame, themes)
    explorer._respond(filters)
    return explorer


def test_the_explorer_gives_the_filtered_rows_with_their_provenance(reviews):
    explorer = filtered(reviews, keyword="CURVE*", year_from=2020, group="calc 010a", rating_to=4)
    wanted = reviews.comment.str.contains("curve", case=False) & (reviews.date.dt.year >= 2020)
    pd.testing.assert_frame_equal(explorer.selection, reviews[wanted & (reviews.rating <= 4)])
    assert sum(count for _, count in explorer._page["bars"]) == len(explorer.selection) > 0
    assert "picked by keyword" in repr(pf.charts.auto(explorer.selection))


@pytest.mark.parametrize("typed", ['"no slides"', "“no slides”", "exam*", "don’t", "DON'T", "no"])
def test_a_keyword_matches_as_in_the_statistics(typed):
    frame = pd.DataFrame({"comment": [*COMMENTS, "No Comments"]})
    explorer = filtered(frame, keyword=typed)
    assert len(explorer.selection) == pf.stats.keywords(frame, typed.strip('"“”'))["count"][0] > 0
    assert all(len(row["pieces"]) > 1 for row in explorer._page["rows"])
    assert eval(explorer._page["code"]).equals(explorer.selection)


@pytest.mark.parametrize("kind", ["reviews", "twice", "csv", "forum"])
def test_the_static_form_shows_the_filters_and_the_pandas_that_repeats_them(reviews, kind):
    filters = {"keyword": "the", "year_from": 2019, "rating_from": 2, "group": "calc 10a"}
    frame = {"twice": pd.concat([reviews] * 2)}.get(kind, reviews)
    if kind == "csv":
        frame = pd.read_csv(io.StringIO(reviews.rename(columns=str.title).to_csv()))
    if kind == "forum":
        frame, filters = pf.CC98(demo=True).search("选课"), {"keyword": "选课", "year_from": 2019}
    explorer = filtered(frame, **filters)
    assert 0 < len(explorer.selection) < len(reviews)
    assert eval(explorer._page["code"]).equals(explorer.selection)
    html, _ = explorer._static_form()
    assert f"From year: 2019 · {'' if kind == 'forum' else 'Lowest rating: 2 · '}Keyword" in html
    assert "str.contains" in html


def test_a_theme_opens_its_reviews():
    comments = ["pop quizzes daily"] * 15 + ["fine"] * 85
    frame = pd.DataFrame({"comment": comments, "course": ["ECS20"] * 30 + ["ECS50"] * 70})
    themes = pf.stats.themes(frame)
    assert pf.explore(frame, themes.iloc[0]).selection.index.tolist() == list(range(15))
    explorer = filtered(frame, themes, theme=0)
    assert explorer._about["themes"][0].startswith("ECS20, pop quizzes")
    assert eval(explorer._page["code"]).equals(frame.head(15))


def test_an_output_with_typed_words_is_not_recorded_as_public(reviews):
    assert filtered(reviews, year_from=2020)._output_metadata()
    assert not filtered(reviews, keyword="my grade")._output_metadata()
    assert not filtered(reviews, professor="my uncle")._output_metadata()


@pytest.mark.parametrize("filters", [{"rating_to": 2}, {"rating_from": 4}])
def test_reviews_picked_by_rating_are_no_fair_sample_and_get_no_estimate(reviews, filters):
    explorer = filtered(reviews, **filters)
    with pytest.warns(pf.PathfinderWarning, match="picked by their ratings"):
        estimates = pf.stats.estimate(explorer.selection)
    charts = [pf.charts.comparison(each) for each in (explorer.selection, estimates)]
    assert all(repr(chart).startswith("Mean ratings") for chart in charts)
    for shown in (explorer, *charts, pf.charts.auto(explorer.selection)):
        assert "picked by their ratings" in repr(shown)
    whole = filtered(reviews, rating_from=1, rating_to=5, year_from=2020).selection
    assert repr(pf.charts.comparison(whole)).startswith("Estimated ratings")


@pytest.mark.parametrize(
    ("filters", "rows"),
    [
        ({"group": "mat"}, [0, 1, 2]),
        ({"group": "Math 21a"}, [0]),
        ({"group": "MAT 21A, 21B"}, [0, 1]),
        ({"group": "ecs; MAT 021A/B"}, [0, 1, 3]),
        ({"group": "ECS STA"}, [3, 4]),
        ({"group": "数学，ECS 20"}, [0, 1, 2, 3]),
        ({"group": "MAT 21A ECS 20"}, [0, 3]),
        ({"group": "shakespea"}, [5]),
        ({"group": "MA"}, []),
        ({"professor": "lee"}, [0, 1, 4]),
        ({"professor": "Lee, Ann"}, [0, 4]),
        ({"professor": "bo lee; jose"}, [1, 2]),
        ({"professor": "Ann Lee", "group": "STA"}, [4]),
        ({"professor": "nobody"}, []),
    ],
)
def test_the_boxes_take_subjects_lists_and_professors(filters, rows):
    courses = ["MAT21A", "MAT 021B", "MAT108", "ECS20", "STA13", "SHAKESPEA"]
    people = ["Ann Lee", "Bo Lee", "José Roy", None, "Ann Lee", "Cy Leeds"]
    frame = pd.DataFrame({"comment": "Fine.", "course": courses, "professor": people})
    explorer = filtered(frame, **filters)
    assert explorer.selection.index.tolist() == rows
    assert eval(explorer._page["code"]).equals(explorer.selection)

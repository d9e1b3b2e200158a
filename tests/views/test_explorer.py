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

import base64
import re

import pandas as pd
import pytest

import pathfinder_nb as pf


def bars(chart):
    option = chart._drawing["option"]
    return dict(zip(option["xAxis"][0]["data"], option["series"][0]["data"], strict=True))


def test_half_steps_keep_their_own_bars_and_missing_ratings_are_not_counted():
    chart = pf.charts.rating_distribution(pd.DataFrame({"rating": [2.5, 2.5, 5, None]}))
    assert {step: n for step, n in bars(chart).items() if n} == {"2.5": 2, "5": 1}
    assert "n = 3, mean 3.33, typical spread 1.44. Too few" in repr(chart)
    assert "your own data" in repr(chart)


def test_the_caption_gives_dates_source_and_limits_even_after_csv(demo, tmp_path):
    with pytest.warns(pf.PathfinderWarning):
        reviews = demo.reviews("Quillfeather", limit=10)
    reviews.to_csv(tmp_path / "reviews.csv")
    text = repr(pf.charts.rating_distribution(reviews))
    for part in ["Mira Quillfeather", f"– {reviews.date.max():%Y-%m-%d}", "Incomplete", "Demo"]:
        assert part in text
    assert repr(pf.charts.rating_distribution(pd.read_csv(tmp_path / "reviews.csv"))) == text


def test_a_review_that_is_listed_twice_counts_once(demo):
    reviews = demo.reviews("Fernwhisk")
    assert sum(bars(pf.charts.rating_distribution(pd.concat([reviews] * 2))).values()) == len(
        reviews
    )


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        ([1, 2], "needs a frame"),
        (pd.DataFrame({"score": [1]}), "rating column"),
        (pd.DataFrame({"rating": [4, "good"]}), "has good"),
        (pd.DataFrame({"rating": [87]}), "has 87"),
        (pd.DataFrame({"rating": [None]}), "no rating"),
    ],
)
def test_a_frame_that_cannot_be_drawn_says_why(frame, cause):
    with pytest.raises(pf.InvalidArgumentError, match=cause):
        pf.charts.rating_distribution(frame)


def test_the_static_form_is_a_real_drawing_with_names_as_text():
    frame = pd.DataFrame({"rating": [4] * 37, "professor_id": 1, "professor": '"><script>'})
    html, _ = pf.charts.rating_distribution(frame)._static_form()
    assert "<script>" not in html
    assert ">37</text>" in base64.b64decode(re.search('base64,([^"]+)', html)[1]).decode()

from unittest import mock

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf

IDS = st.sampled_from([None, "", "1", "11", "é" * 5, "a" * 16, "a" * 17, "b" + "a" * 16])
REVIEWS = st.lists(st.tuples(IDS, st.integers(1, 3), st.none() | st.floats(1, 5)), min_size=1)


@given(REVIEWS, REVIEWS)
def test_each_review_counts_once_as_pandas_would_count_it(first, second):
    types = {"review_id": "str", "professor_id": int, "rating": float}
    parts = [pd.DataFrame(rows, columns=list(types)).astype(types) for rows in (first, second)]
    reviews = pd.concat(parts).iloc[1:]
    once = reviews[reviews.review_id.isna() | ~reviews.duplicated(["review_id", "professor_id"])]
    expected = once.groupby("professor_id").rating.agg(["count", "median"])
    with mock.patch("pathfinder_nb.stats.inputs._BLOCK", 3):
        found = pf.stats.summarize(reviews, "professor_id").sort_values("professor_id")
    assert found.n.tolist() == expected["count"].tolist()
    medians = pytest.approx(expected["median"].tolist(), abs=1e-5, nan_ok=True)
    assert found.rating_median.tolist() == medians

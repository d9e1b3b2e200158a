from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.core.columns import as_text
from pathfinder_nb.stats.phrases import Corpus
from tests.bench import themes as bench

pytestmark = pytest.mark.filterwarnings("ignore::pathfinder_nb.PathfinderWarning")


def reviews_of(**comments):
    rows = [(course, text) for course, texts in comments.items() for text in texts]
    frame = pd.DataFrame(rows, columns=["course", "comment"])
    return frame.assign(review_id=[f"r{number}" for number in frame.index])


def phrases(frame, course):
    return pf.stats.themes(frame).query("course == @course").phrase.tolist()


def test_negation_is_kept_and_a_theme_opens_its_reviews():
    frame = reviews_of(A=["Fine. It is not curved!"] * 12 + ["fine"] * 8, B=["fine, curved"] * 20)
    found = pf.stats.themes(pd.concat([frame, frame.head(5)]))
    assert found[["course", "phrase", "count", "n"]].to_numpy().tolist() == [
        ["A", "not curved", 12, 20],
        ["B", "curved", 20, 20],
    ]
    assert found.review_ids[0].split() == frame.review_id[:12].tolist()
    assert found.quotation[0] == "It is not curved!"


def test_names_are_no_themes():
    told = ["Ask Quillon about labs", "o'marrow's labs"] * 10
    frame = reviews_of(A=told, B=["ask about fine"] * 20)
    frame["professor"] = np.where(frame.course == "A", "Ida Marrow", "Bo Tarn")
    assert phrases(frame, "A") == ["labs"]


@pytest.mark.parametrize(
    "naming",
    [
        "Marrow gives long labs.",
        "The labs of marrow's are long.",
        "Unlike Quillon, long labs.",
        "Dr. young sets long labs.",
        "tarn had long labs too.",
    ],
)
def test_a_quotation_names_nobody(naming):
    frame = reviews_of(A=[naming] * 2 + ["So many long labs."] * 18, B=["so many fine"] * 20)
    frame["professor"] = np.where(frame.course == "A", "Ida Marrow", "Bo Tarn")
    found = pf.stats.themes(frame).query("course == 'A'")
    assert set(found.quotation) == {"So many long labs."}


def test_chinese():
    frame = reviews_of(A=["王小明老师不点名，作业很多"] * 15, B=["经常点名，作业很多"] * 15)
    assert phrases(frame, "A") == ["不点名"]


def test_no_comments_give_no_themes_and_one_group_is_refused():
    assert pf.stats.themes(reviews_of(A=["", None], B=["No Comments"])).empty
    with pytest.raises(pf.InvalidArgumentError, match="two or more"):
        pf.stats.themes(reviews_of(A=["fine"]))


@given(st.lists(st.lists(st.sampled_from(["lab", "quiz", "hard", ","]), max_size=8), min_size=1))
def test_phrases_are_counted_as_a_plain_loop_counts_them(comments):
    texts = as_text(pd.Series([" ".join(words) for words in comments]))
    corpus = Corpus(texts, texts.str[:0], np.zeros(len(texts), int))
    found, expected = Counter(), Counter()
    for level in corpus.phrases(1):
        found.update(corpus.words_at(level.start[each], level.length) for each in level.phrase)
    for words in comments:
        runs = (words[at : at + n] for n in range(1, 6) for at in range(len(words) - n + 1))
        expected.update({tuple(run) for run in runs if "," not in run})
    assert found == expected


def test_on_real_reviews_luck_gives_few_themes_and_a_plant_is_found():
    real = bench.santa_cruz()
    assert bench.false_themes(real, 0, 60) <= 0.05
    assert all(bench.finds_a_plant(real, seed, 10) for seed in range(3))


def test_only_a_change_that_survives_testing_every_course_is_beyond_chance():
    before, after = [4, 5] * 10, {"fell": [2, 3] * 10, "slipped": [4, 4, 4, 5] * 5, "few": [1]}
    rows = [
        (course, rating, day)
        for course, recent in after.items()
        for ratings, day in ((before, "2023-06-01"), (recent, "2026-06-01"))
        for rating in ratings
    ]
    frame = pd.DataFrame(rows, columns=["course", "rating", "date"])
    found = pf.stats.trend(frame, "course", as_of="2026-12-01")
    assert found.beyond_chance.tolist() == [True, False, False]
    assert found.change_low[0] < -2 < found.change_high[0] < 0 < found.change_high[1]
    assert pd.isna(found.change_low[2])


@pytest.mark.parametrize("statistic", ["compare", "summarize", "trend"])
def test_reviews_picked_by_keyword_say_so(demo, statistic):
    picked = pf.stats.mentions(demo.reviews(course="CALC 10A", limit=None), "exam*")
    assert "picked by keyword" in " ".join(pf.info(getattr(pf.stats, statistic)(picked)).notes)

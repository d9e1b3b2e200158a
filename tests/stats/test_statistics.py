import numpy as np
import pandas as pd
import pytest

import pathfinder_nb as pf
from pathfinder_nb.evidence.wording import Table, bare
from tests.bench.statistics import prediction, simulation
from tests.support.campuses import review, scope_of

pytestmark = pytest.mark.filterwarnings("ignore::pathfinder_nb.PathfinderWarning")


@pytest.fixture
def reviews(demo):
    return demo.reviews(course="CALC 10A", limit=None)


def ratings(**by_professor):
    rows = [(who, "X1", rating) for who, each in by_professor.items() for rating in each]
    return pd.DataFrame(rows, columns=["professor_id", "course", "rating"])


def test_twenty_good_reviews_outrank_one_perfect_one():
    found = pf.stats.estimate(ratings(one=[5], twenty=[5] * 16 + [4] * 4))
    assert found.professor_id.tolist() == ["twenty", "one"]
    assert found["mean"].tolist() == [4.8, 5] and found.n.tolist() == [20, 1]
    assert (found.high - found.low).is_monotonic_increasing
    assert pf.info(found).details["prior_source"] == "default"


def test_the_prior_can_be_set():
    low, high = (pf.stats.estimate(ratings(a=[3]), prior).estimate[0] for prior in (2, 4.5))
    assert low < 3 < high
    with pytest.raises(pf.InvalidArgumentError, match="mean"):
        pf.stats.estimate(ratings(a=[3]), 9)


def test_with_a_half_life_old_ratings_count_less_but_the_raw_figures_stay():
    frame = ratings(a=[1] * 5 + [5] * 5).assign(date=["2014-01-01"] * 5 + ["2026-01-01"] * 5)
    plain, recent = pf.stats.estimate(frame), pf.stats.estimate(frame, half_life=4)
    assert plain.estimate[0] < 3.5 and recent.estimate[0] > 4
    assert (recent.n[0], recent["mean"][0]) == (10, 3)


def test_estimates_predict_later_ratings_better_than_raw_means():
    assert prediction()[0] <= 0.86


def test_intervals_cover_what_they_claim():
    covered, width = np.mean([simulation(seed) for seed in range(3)], axis=0)
    assert 0.93 <= covered <= 0.97 and width <= 0.7


def test_a_comparison_says_when_it_cannot_tell():
    found = pf.stats.compare(ratings(a=[5, 4] * 20, b=[5, 4, 4], c=[2, 1] * 20))
    assert found.verdict.tolist() == [
        "highest estimate",
        "cannot be told apart from the highest",
        "clearly lower",
    ]


def test_unfiltered_summaries_equal_the_services_even_with_rows_doubled(demo, reviews):
    theirs = demo.course_professors("CALC 10A").set_index("professor_id").sort_index()
    ours = pf.stats.summarize(pd.concat([reviews] * 2)).set_index("professor_id").sort_index()
    shared = [name for name in ours if name.startswith("course_")]
    assert len(shared) > 15
    pd.testing.assert_frame_equal(ours[shared], theirs[shared])


def test_combined_summaries_equal_a_summary_of_all_the_reviews(demo, reviews):
    names = ["course_rating", "course_n", "course_rating_sd", "course_difficulty"]
    combined = pf.stats.combine(demo.course_professors("CALC 10A"))[names].iloc[0]
    direct = pf.stats.summarize(reviews, "course")[names].iloc[0]
    assert combined.tolist() == pytest.approx(direct.tolist(), abs=0.002)


def test_trends_follow_the_services_rule(demo, reviews):
    theirs = demo.course_stats("CALC 10A", "Inkwhistle").iloc[0]
    ours = pf.stats.trend(reviews, as_of=theirs.prov_as_of).set_index("professor_id")
    assert ours.course_trend[theirs.professor_id] == theirs.course_trend == "up"
    assert ours.course_trend_delta[theirs.professor_id] == theirs.course_trend_delta


def test_filters_apply_before_the_summary(reviews):
    found = pf.stats.summarize(reviews, None, since=2024, min_confidence=0.8)
    kept = reviews[(reviews.date.dt.year >= 2024) & (reviews.link_confidence >= 0.8)]
    assert found.course_n[0] == kept.rating.count() > 0


def test_keyword_shares_count_whole_words_and_lead_to_their_comments():
    comments = ["Hard EXAMS", "a fine example", "exam; exam", "", "No Comments", None]
    frame = pd.DataFrame({"comment": comments})
    (row,) = pf.stats.keywords(frame, {"exams": ["exam", "exams"]}).to_dict("records")
    assert (row["count"], row["n"]) == (2, 3)
    assert (row["low"], row["high"]) == pytest.approx((0.2077, 0.9385), abs=1e-4)
    assert pf.stats.mentions(frame, ["exam", "exams"]).index.tolist() == [0, 2]


def test_tags_fold_case_and_grades_are_labelled_self_reported():
    frame = pd.DataFrame(
        {"tags": ["Caring; TOUGH", "tough", None], "self_reported_grade": ["a-", "Not sure", "B"]}
    )
    assert pf.stats.tags(frame).set_index("tag").share.to_dict() == {"tough": 1, "caring": 0.5}
    assert pf.stats.grades(frame).set_index("self_reported_grade").share["A-"] == 0.5


def test_a_cut_off_frame_is_refused_unless_allowed_and_provenance_is_kept(demo):
    cut = demo.reviews("Quillfeather", limit=10)
    with pytest.raises(pf.InvalidArgumentError, match="cut off"):
        pf.stats.estimate(cut)
    found = pf.stats.estimate(cut, allow_incomplete=True)
    assert set(found.prov_source) == {"derived"} and found.prov_demo.all()
    assert not found.prov_complete.any()
    assert pf.info(found).details["inputs"] == cut.prov_url.unique().tolist()


@pytest.mark.parametrize("name", ["estimate", "summarize", "trend", "tags", "grades"])
def test_no_reviews_give_no_rows(reviews, name):
    assert getattr(pf.stats, name)(reviews.iloc[:0]).empty


@pytest.mark.parametrize(
    ("text", "ok"),
    [
        ("Fernwhisk's estimate is {estimate:.2f} (95% interval {low:.2f} to {high:.2f})", True),
        ("Fernwhisk's estimate is {mean:.2f}", False),
        ("Fernwhisk's raw mean is {estimate:.2f}", False),
        ("Fernwhisk's rating is {low:.2f}", False),
        ("Fernwhisk's interval is {high:.2f} to {low:.2f}", False),
        ("Fernwhisk 的估计值为 {estimate:.1f}，共 {n} 条评价", True),
    ],
)
def test_the_checker_tells_a_statistics_columns_apart(reviews, text, ok):
    found = pf.stats.compare(reviews)
    assert pf.verify(text.format(**found.iloc[0]) + " [e1.1].", {"e1": found}).ok is ok


def test_the_checker_tells_a_count_from_its_total_and_one_year_from_another(reviews):
    found = pf.stats.keywords(reviews, "exam*", "year")
    row, evidence = found.iloc[-1], {"e1": found}
    true = f"In {row.year}, {row['count']} of {row.n} reviews ({row.share:.0%}) mention exams [e1]."
    assert pf.verify(true, evidence).ok
    assert not pf.verify(f"In {row.year}, {row.n} reviews mention exams [e1].", evidence).ok
    assert not pf.verify(true.replace(str(row.year), "2016"), evidence).ok


@pytest.mark.parametrize("statistic", [pf.stats.grades, pf.stats.tags])
def test_a_review_counts_once_with_the_copy_that_has_its_answer(demo, reviews, statistic):
    hits = demo.search_reviews("the", course="CALC 10A", limit=None)
    both = statistic(pd.concat([hits, reviews, reviews.head(20)]))
    assert both["count"].tolist() == statistic(reviews)["count"].tolist()
    assert statistic(reviews.assign(tags="", self_reported_grade=None)).empty


@pytest.mark.slow
def test_a_mean_is_rounded_once():
    """The service gives three decimals, and an answer shows two."""
    splits = [(n, fours) for n in range(5, 39) for fours in (1, 2, 5)]
    for n, fours in splits:
        own, others = [4] * fours + [3] * (n - fours), [3] * (39 - n)
        rated = [review(1, rating=e) for e in own] + [review(2, rating=e) for e in others]
        rows = scope_of(*rated).course_professors("XYZ 10A").sort_values("professor_id")
        shown = [
            bare(Table("e1", frame, {}), 0, name)
            for frame, name in [
                (rows, "course_rating"),
                (pf.stats.estimate(rows.head(1)), "mean"),
                (pf.stats.combine(rows), "course_rating"),
            ]
        ]
        assert shown == [f"{np.mean(each):.2f}" for each in (own, own, own + others)]

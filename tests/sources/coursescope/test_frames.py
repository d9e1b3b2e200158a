import asyncio
import statistics
from concurrent.futures import ThreadPoolExecutor

import httpx
import pandas as pd
import pytest

import pathfinder_nb as pf
from pathfinder_nb.core.columns import Kind
from tests.support.campuses import caveats_allowed, client_for, review, scope_of
from tests.support.internals import queries_of
from tests.support.real_campus import records

PROVENANCE = "source url requested_at as_of complete demo"
ARGUMENTS = {
    "prerequisites": ["CODE 30", "CODE 15=B"],
    "search": ["o"],
    "catalog": ["CALC 10C"],
    "course_summary": ["CALC 10C"],
    "subject_courses": ["CODE"],
    "course_professors": ["CALC 10A"],
    "professor": ["Quillfeather"],
    "professor_courses": ["Quillfeather"],
    "course_stats": ["CALC 10A", "Inkwhistle"],
    "reviews": ["Quillfeather"],
    "search_reviews": ["curve"],
    "majors": [],
    "major_requirements": ["Mathematics"],
}


@pytest.fixture(params=queries_of(pf.CourseScope))
def frame(request, demo):
    with caveats_allowed():
        return getattr(demo, request.param)(*ARGUMENTS[request.param])


def test_every_frame_is_typed_and_ends_with_its_provenance(frame):
    assert list(frame.columns[-6:]) == [f"prov_{name}" for name in PROVENANCE.split()]
    assert "object" not in set(frame.dtypes.astype(str))
    assert frame.prov_demo.all()
    assert set(frame.prov_url) <= {request.url for request in pf.info(frame).requests}


def test_every_frame_survives_parquet_and_csv(frame, tmp_path):
    frame.to_parquet(tmp_path / "rows.parquet")
    read = pd.read_parquet(tmp_path / "rows.parquet")
    # pandas 2 reads text back as another of its text dtypes.
    texts = {name: Kind.TEXT.dtype for name in read if isinstance(read[name].dtype, pd.StringDtype)}
    pd.testing.assert_frame_equal(read.astype(texts), frame)
    frame.to_csv(tmp_path / "rows.csv", index=False)
    assert pd.read_csv(tmp_path / "rows.csv").prov_url.tolist() == frame.prov_url.tolist()


def test_an_empty_frame_has_the_same_columns_and_types(demo):
    empty, full = demo.search_reviews("zeppelin"), demo.search_reviews("curve", limit=None)
    assert empty.empty
    assert empty.dtypes.equals(full.dtypes)


def test_info_follows_a_filter_but_not_a_concat(demo):
    frame = demo.reviews(9000003)
    assert pf.info(frame[frame.rating > 4]).raw[0]["total_count"] == len(frame)
    with pytest.raises(pf.InvalidArgumentError, match="not the result of one query"):
        pf.info(pd.concat([frame, demo.reviews(9000004)]))


def test_unknown_fields_are_tolerated(demo):
    (reply,) = pf.info(demo.reviews(9000004)).raw
    reply["items"][0]["mood"] = reply["server"] = {"new": [1]}
    assert client_for(lambda _: httpx.Response(200, json=reply)).reviews(1).rating.tolist() == [5]


def test_majors_are_read_loosely():
    item = {"degree_code": "BS", "academic_options": [{"name": "Pure"}], "advisor": "Room 1"}
    reply = {"major_code": "LMAT", "requirements_text": "Pass.", "items": [item]}
    row = client_for(lambda _: httpx.Response(200, json=reply)).major_requirements("LMAT").squeeze()
    assert (row.major_code, row.requirements_text) == ("LMAT", "Pass.")
    assert "Room 1" in row.other_fields
    assert not row.prov_demo


def test_one_lucky_review_ranks_under_twenty_good_ones():
    scope = scope_of(review(1, rating=5.0), *(review(2, rating=4.8) for _ in range(20)))
    assert list(scope.course_professors("XYZ 10A").professor_id) == [2, 1]


def test_chinese_search_terms_get_a_warning(demo):
    with pytest.warns(pf.PathfinderWarning, match="reviews are in English"):
        assert demo.search_reviews("给分").empty


def test_queries_work_from_threads_and_inside_a_running_loop(demo):
    async def inside_a_loop():
        return demo.catalog("CALC 5")

    with ThreadPoolExecutor() as pool:
        frames = [pool.submit(asyncio.run, inside_a_loop()) for _ in range(3)]
    assert [frame.result().course[0] for frame in frames] == ["CALC5"] * 3


@pytest.mark.slow
def test_every_real_review_comes_back_with_its_rating_and_label(real):
    rows = records("reviews/ucsc_reviews")
    frame = real.reviews({int(row["instructor_id"]) for row in rows}, limit=None)
    got = zip(frame.source_review_id, frame.rating, frame.course_raw, strict=True)
    assert sorted(got) == sorted(
        (int(row["review_id"]), float(row["rOverall"]), row["rClass"]) for row in rows
    )
    assert frame.date.notna().all()


def test_real_course_figures_agree_with_the_reviews_behind_them(real):
    with caveats_allowed():
        professors = real.course_professors("chem 1b")
        reviews = real.reviews(course="chem 1b", limit=None)
    assert len(professors) > 5
    for row in professors.itertuples():
        ratings = reviews.rating[reviews.professor_id == row.professor_id]
        assert (row.course_n, row.course_rating) == (
            len(ratings),
            round(statistics.fmean(ratings), 3),
        )

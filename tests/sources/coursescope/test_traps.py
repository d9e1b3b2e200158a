"""The ways in which CourseScope misleads a naive client, in the contract's order."""

from datetime import date

import httpx
import pandas as pd
import pytest
from starlette.responses import PlainTextResponse

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from pathfinder_nb.demo.campus import CatalogCourse, Link, Major
from tests.support.campuses import campus, client_for, professor, review, scope_of


def caveat(text):
    return pytest.warns(pf.PathfinderWarning, match=text)


def test_01_professors_rank_by_this_course_not_by_all_their_courses():
    scope = scope_of(
        *(review(1, rating=2.0) for _ in range(5)),
        *(review(2, rating=5.0) for _ in range(5)),
        professors=[professor(1, rating=4.9), professor(2, rating=3.0)],
    )
    with caveat("filled its limit"):
        best = scope.course_professors("XYZ 10A", limit=1).iloc[0]
    assert (best.professor_id, best.course_rating, best.all_courses_rating) == (2, 5.0, 3.0)
    with caveat("all-courses figures"):
        assert list(scope.course_professors("XYZ 10A", min_rating=4).professor_id) == [1]


def test_02_a_filtered_count_is_never_paired_with_an_unfiltered_mean():
    scope = scope_of(review(), review(rating=1.0, links=[Link("XYZ10A", "weak_alias", 0.4)]))
    with caveat("no statistics"):
        row = scope.course_professors("XYZ 10A", min_confidence=0.8).iloc[0]
    assert row.course_linked_reviews == 1
    assert pd.isna(row.course_rating)
    assert pd.isna(row.course_n)


def test_03_dates_are_read_in_the_services_spelling_or_by_their_first_ten_characters():
    scope = scope_of(review(), review(posted="2025-01-02 at noon"), review(posted="1 day ago"))
    assert list(scope.reviews(1).date) == [
        pd.Timestamp("2026-03-14 18:22:05", tz="UTC"),
        pd.Timestamp("2025-01-02", tz="UTC"),
        pd.NaT,
    ]


def test_04_take_again_of_minus_one_is_missing_and_zero_is_zero():
    people = [professor(n, take_again_percent=p) for n, p in [(1, -1.0), (2, 0.0), (3, 87.5)]]
    percent = scope_of(professors=people).professor([1, 2, 3]).all_courses_take_again_percent
    assert percent.isna().tolist() == [True, False, False]
    assert percent.dropna().tolist() == [0, 87.5]


def test_05_neutral_filters_are_not_sent():
    scope = scope_of(review())
    assert len(scope.course_professors("XYZ 10A")) == 1
    assert set(scope.sent[0].url.params) == {"sort_by", "lang", "limit"}
    with caveat("drops professors"):
        assert scope.course_professors("XYZ 10A", min_take_again=0).empty


def test_06_unset_parameters_are_left_out_and_misspelt_ones_refused():
    scope = scope_of(review())
    assert "raw_record" in scope.reviews(1, include_raw=True)
    assert dict(scope.sent[0].url.params) == {"include_raw": "1", "limit": "100"}
    with pytest.raises(pf.InvalidArgumentError, match="min_confidance"):
        scope.reviews(1, min_confidance=0.5)
    assert len(scope.sent) == 1


@pytest.mark.parametrize(
    "ask",
    [
        lambda scope: scope.search("Person", limit=100),
        lambda scope: scope.course_professors("XYZ 10A"),
        lambda scope: scope.professor_courses(1),
    ],
)
def test_07_a_list_as_long_as_its_limit_is_marked_incomplete(ask):
    scope = scope_of(
        *(review(n) for n in range(1, 103)), *(review(1, f"AB{n}") for n in range(102))
    )
    with caveat("filled its limit"):
        frame = ask(scope)
    assert len(frame) == 100
    assert not frame.prov_complete.any()
    assert pf.info(frame).total is None


def test_08_a_subject_is_listed_past_the_searchs_alphabetical_cut():
    crowd = [CatalogCourse(f"ART{n}", "Materials") for n in range(1, 121)]
    wanted = [f"MAT{n}{suffix}" for n in range(1, 80) for suffix in "AB"]
    scope = scope_of(*(review(label=k) for k in wanted + [c.key for c in crowd]), catalog=crowd)
    assert list(scope.subject_courses("mat").course) == wanted
    with caveat("raise the budget"):
        assert not scope.subject_courses("MAT", budget=3).prov_complete.any()


def test_08_a_stray_label_does_not_lead_the_search():
    found = scope_of(review(label="10A"), review()).search("10A")
    assert list(zip(found.course, found.in_catalog, strict=True)) == [
        ("XYZ10A", True),
        ("10A", False),
    ]


def test_09_chinese_course_names_are_resolved_or_refused_but_never_dropped():
    scope = scope_of(review(label="CHE2A"), review(2, label="2A"), review(label="MAT21A"))
    assert list(scope.reviews(course="化学2A").course_raw) == ["CHE2A"]
    with pytest.raises(pf.InvalidArgumentError, match="not a course code"):
        scope.reviews(1, course="化学")


def test_10_a_course_split_across_keys_is_pointed_out():
    scope = scope_of(review(label="MAT 21A"), review(label="MATH 21A"))
    with caveat("also be reviewed as MATH21A"):
        assert len(scope.reviews(course="MAT 21A")) == 1


def test_10_a_confident_but_unresolved_link_is_pointed_out():
    scope = scope_of(review(links=[Link("XYZ10A", "unresolved", 0.99)]))
    with caveat("exact course is uncertain for 1"):
        scope.reviews(1, "XYZ 10A", min_confidence=0.9)


def test_11_course_is_the_link_not_the_label_and_a_review_counts_once():
    links = [Link("XYZ10A", "auto_linked", 0.97), Link("XYZ10A", "family", 0.5)]
    scope = scope_of(review(label="10a", links=[*links, Link("XYZ11", "weak_alias", 0.3)]))
    row = scope.reviews(1).squeeze()
    assert (row.course, row.course_raw, row.link_confidence) == ("XYZ10A", "10a", 0.97)
    assert scope.reviews(1, "XYZ 11").squeeze().link_confidence == 0.3
    with caveat("listed once"):
        assert len(scope.reviews(1, ["XYZ 10A", "XYZ 11"])) == 1


def test_12_min_confidence_without_a_course_is_refused(demo):
    with pytest.raises(pf.InvalidArgumentError, match="needs a course"):
        demo.reviews(9000001, min_confidence=0.8)
    with pytest.raises(pf.InvalidArgumentError, match="needs a course"):
        demo.search_reviews("curve", min_confidence=0.8)


def test_13_the_four_counts_have_four_names():
    scope = scope_of(
        review(),
        review(rating=None),
        review(label="XYZ11"),
        professors=[professor(1, total_ratings=9)],
    )
    row = scope.course_professors("XYZ 10A").squeeze()
    total = pf.info(scope.reviews(1)).total
    assert (row.course_n, row.course_linked_reviews, total, row.all_courses_n) == (1, 2, 3, 9)


@pytest.mark.parametrize(
    ("ask", "code"),
    [
        (lambda scope: scope.reviews(1, "XYZ 99"), "course_not_found"),
        (lambda scope: scope.professor(77), "professor_not_found"),
        (lambda scope: scope.course_stats("XYZ 11", 1), "course_stats_not_found"),
        (lambda scope: scope.catalog("XYZ 11"), "catalog_course_not_found"),
    ],
)
def test_14_each_kind_of_404_keeps_its_code(ask, code):
    with pytest.raises(pf.NotFoundError) as caught:
        ask(scope_of(review(), review(2, "XYZ11")))
    assert caught.value.code == code


def test_14_an_older_server_does_not_pass_for_a_missing_major():
    with pytest.raises(pf.HTTPStatusError, match="older version") as caught:
        scope_of(server={"has_majors": False}).major_requirements("LMAT")
    assert not isinstance(caught.value, pf.NotFoundError)


def test_14_one_pair_without_statistics_does_not_sink_the_list():
    scope = scope_of(review(1), review(2), pairs_without_stats=frozenset({("XYZ10A", 2)}))
    with caveat("no statistics for professor 2"):
        frame = scope.course_professors("XYZ 10A")
    assert frame.course_rating.isna().tolist() == [False, True]


def test_15_terms_are_repeated_and_matched_again():
    scope = scope_of(*(review(n, comment="No slides, just examples.") for n in range(1, 23)))
    hits = scope.search_reviews(["no slides", "exam"])
    assert scope.sent[0].url.params.get_list("term") == ["no slides", "exam"]
    assert set(hits.matched_terms) == {"no slides"}
    assert pf.info(hits).details["professor_matches_complete"] is False
    with caveat("one phrase"):
        scope.search_reviews("curve,exam")


def test_16_a_cursor_works_only_with_its_own_filters():
    scope = scope_of(*(review(day=f"2026-03-{day}") for day in (11, 12, 13)))
    with caveat("Read 1 of 3"):
        (resume,) = pf.info(scope.reviews(1, limit=1)).resume
    with caveat("continue an earlier result"):
        assert list(scope.reviews(**resume).date.dt.day) == [12, 11]
    with pytest.raises(pf.InvalidArgumentError, match="other filters"):
        scope.reviews(**resume, since=2026)


def test_17_strings_that_look_like_flags_and_numbers_get_real_types():
    answers = ["mandatory", "non mandatory", "", None, "sometimes"]
    scope = scope_of(
        *(review(day=f"2026-03-2{9 - n}", attendance=text) for n, text in enumerate(answers)),
        catalog=[CatalogCourse("XYZ10A", "Research", "1-5 units")],
    )
    reviews = scope.reviews(1)
    assert reviews.attendance_mandatory.tolist() == [True, False, pd.NA, pd.NA, pd.NA]
    assert reviews.would_take_again.dtype == "boolean"
    entry = scope.catalog("XYZ 10A").squeeze()
    assert (entry.units, entry.units_min, entry.units_max) == ("1-5 units", 1, 5)
    year = scope.course_stats("XYZ 10A", 1).iloc[-1]
    assert (year.year, year.course_rated_4) == (2026, 5)


def test_18_statistics_keep_their_own_date_while_activity_moves():
    scope = scope_of(review(), server={"today": date(2030, 1, 1)})
    row = scope.course_professors("XYZ 10A").squeeze()
    assert row.prov_as_of == pd.Timestamp("2026-09-22", tz="UTC")
    assert row.all_courses_activity == "inactive"


def test_19_every_request_is_a_bare_get_from_the_kernel():
    scope = scope_of(review(), majors=[Major("LXYZ", "AB", "Imaginary", "Letters", "Pass.")])
    scope.reviews("Number1", "XYZ 10A")
    scope.major_requirements("Imaginary")
    assert {request.method for request in scope.sent} == {"GET"}
    assert not {"cookie", "authorization"} & {name for r in scope.sent for name in r.headers}


def test_20_errors_are_not_cached_and_need_not_be_json():
    apps = [PlainTextResponse("<h1>Oops", 502, {"Cache-Control": "max-age=60"})]
    apps.append(coursescope_app(campus([review()])))

    async def fails_once(scope, receive, send):
        await apps.pop(0)(scope, receive, send)

    scope = client_for(httpx.ASGITransport(fails_once))
    with pytest.raises(pf.HTTPStatusError, match="HTTP 502"):
        scope.professor(1)
    assert len(scope.professor(1)) == 1


def test_21_comments_stay_whole_and_render_as_text():
    comment = "<img src=x onerror=alert(1)> &amp; " + "long " * 4000
    reviews = scope_of(review(comment=comment)).reviews(1)
    assert reviews.comment[0] == comment.replace("&amp;", "&")
    assert "<img" not in reviews[["comment"]]._repr_html_()


def test_an_entity_in_a_comment_is_decoded_once_and_kept_in_the_raw_reply():
    stored = "&quot;Easy&quot;, isn&#39;t it? &lt;b&gt; &amp;amp; hw&notes &notes;"
    scope = scope_of(review(comment=stored))
    for frame in (scope.reviews(1), scope.reviews(1), scope.search_reviews("easy")):
        assert frame.comment[0] == '"Easy", isn\'t it? <b> &amp; hw&notes &notes;'
        assert pf.info(frame).raw[-1]["items"][0]["comment"] == stored


def test_22_requirements_that_were_not_displayed_are_unknown_not_none():
    majors = [Major("LXYZ", "AB", "Imaginary", "L", "Pass."), Major("LXYZ", "BS", "Imaginary", "L")]
    with caveat("LXYZ BS are unknown"):
        frame = scope_of(majors=majors).major_requirements("imaginary")
    assert frame.set_index("degree").requirements_known.to_dict() == {"AB": True, "BS": False}

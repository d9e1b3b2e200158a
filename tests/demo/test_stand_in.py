"""The stand-in against the contract's own examples, with no client of ours in between."""

import subprocess
import sys
from pathlib import Path

import httpx
import pytest

import pathfinder_nb as pf
from pathfinder_nb.demo.apps import coursescope_app
from pathfinder_nb.demo.campus import invented_campus, key_of, subject_of
from tests.support.campuses import campus, professor, review
from tests.support.real_campus import real_campus
from tests.support.servers import serving


@pytest.fixture(scope="module")
def api():
    reviews = [
        review(rating=5.0, difficulty=3.0, comment="No slides, just clear examples.", grade="a"),
        review(rating=4.0, difficulty=3.0, comment="Met in the Café", grade="Not sure yet"),
        review(rating=2.0, difficulty=4.0, comment="Don't", grade="Audit"),
    ]
    app = coursescope_app(campus(reviews, [professor(1, "Élodie Brume")]))
    with serving(app) as origin, httpx.Client(base_url=f"{origin}/api/v1") as client:
        yield client


def test_statistics_match_the_contracts_test_vector(api):
    assert api.get("/courses/xyz-010a/professors/1/stats").json()["overall"] == {
        "reviews": 3,
        "rating_n": 3,
        "rating_mean": 3.667,
        "rating_median": 4.0,
        "rating_sd": 1.528,
        "rating_distribution": {"1": 0, "2": 1, "3": 0, "4": 1, "5": 1},
        "difficulty_n": 3,
        "difficulty_mean": 3.333,
        "difficulty_median": 3.0,
        "positive_share": 0.6667,
        "negative_share": 0.3333,
        "positive_share_wilson95": [0.2077, 0.9385],
    }


def test_grades_are_sorted_into_letters_unreported_and_other(api):
    grades = api.get("/courses/XYZ10A/professors").json()["items"][0]["grade_distribution"]
    assert grades["grades"][1] == {"grade": "A", "count": 1}
    assert [grades[f"{kind}_count"] for kind in ("other", "unreported", "reported")] == [1, 1, 2]


@pytest.mark.parametrize(
    ("label", "key"),
    [("che-002a", "CHE2A"), ("ECS 36A/B", "ECS36AB"), ("化学2A", "2A"), ("CHE0002A", "CHE0002A")],
)
def test_course_keys(label, key):
    assert key_of(label) == key


@pytest.mark.parametrize(
    ("term", "count"), [("slide", 0), ("cafe", 1), ("slides just", 1), ("dont", 0), ("!", 0)]
)
def test_comment_matching(api, term, count):
    assert api.get("/reviews/search", params={"term": term}).json()["total_count"] == count


@pytest.mark.parametrize(("name", "count"), [("Élodie", 0), ("lodie", 1), ("BRUME", 1)])
def test_only_ascii_letters_of_a_name_fold(api, name, count):
    assert len(api.get("/search", params={"q": name}).json()["professors"]) == count


@pytest.mark.parametrize(
    ("path", "status", "code"),
    [
        ("/search?q=+", 400, "missing_query"),
        ("/search?q=a&limit=20.0", 400, "invalid_limit"),
        ("/search?q=a&limit=&type=x", 400, "invalid_limit"),
        ("/courses/XYZ99/professors?lang=fr", 400, "invalid_lang"),
        ("/courses/XYZ10A/professors?min_confidence=nan", 400, "invalid_confidence"),
        ("/courses/XYZ10A/professors?min_rating=6", 400, "invalid_filter"),
        ("/professors/1/reviews?include_raw=true", 400, "invalid_include_raw"),
        ("/professors/1/reviews?from=20260101", 400, "invalid_date"),
        ("/professors/1/reviews?from=2026-02-01&to=2026-01-01", 400, "invalid_date_range"),
        ("/professors/1/reviews?cursor=e30", 400, "invalid_cursor"),
        ("/reviews/search?term=a&professor_id=x", 400, "invalid_professor_id"),
        ("/professors/1/", 404, "not_found"),
    ],
)
def test_errors(api, path, status, code):
    reply = api.get(path)
    assert (reply.status_code, reply.json()["error"]["code"]) == (status, code)
    assert reply.headers["Cache-Control"] == "public, max-age=60"


def test_head_is_refused_and_a_crash_is_not_json(api):
    assert api.head("/professors/1").status_code == 405
    assert api.get(f"/professors/{2**63}").text == "Internal Server Error"
    assert api.get("/reviews/search?term=a%00b").status_code == 500


def test_a_missing_database_is_reported():
    with serving(coursescope_app(unavailable=["catalog"])) as origin:
        with pytest.raises(pf.HTTPStatusError, match="catalog_unavailable"):
            pf.CourseScope(origin).catalog("CALC 5")


def test_the_invented_campus_cannot_pass_for_davis():
    def subjects(of):
        return {subject_of(course.key) for course in of.catalog}

    assert not subjects(invented_campus()) & subjects(real_campus())


@pytest.mark.slow
def test_demo_serve_puts_both_services_on_loopback():
    command = [Path(sys.executable).with_name("pathfinder-nb"), "demo", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            server.stdout.readline()
            origin = server.stdout.readline().strip().partition("=")[2]
            assert origin.startswith("http://127.0.0.1")
            assert pf.CourseScope(origin).catalog("CALC 5").prov_demo.all()
            with pytest.warns(pf.PathfinderWarning):
                assert "转专业" in pf.CC98(origin).search("转专业", depth="quick").title[0]
        finally:
            server.terminate()

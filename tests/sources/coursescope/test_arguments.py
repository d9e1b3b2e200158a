from datetime import date

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathfinder_nb as pf
from pathfinder_nb.core.arguments import first_day, last_day
from pathfinder_nb.core.codes import course_key
from pathfinder_nb.demo.campus import key_of
from tests.support.campuses import professor, review, scope_of


@pytest.mark.parametrize(
    "spelling",
    ["XYZ10A", "xyz 010a", " Xyz-10A ", "ＸＹＺ　１０Ａ", "XYZ 10 A", "xyz_10a", ["XYZ 10A"] * 2],
)
def test_a_course_in_any_ordinary_spelling(spelling):
    assert list(scope_of().catalog(spelling).course) == ["XYZ10A"]


@given(st.from_regex(r"[A-Za-z]{2,4}[ _-]?[0-9]{1,3} ?[A-Za-z]{0,3}", fullmatch=True))
def test_our_course_keys_are_the_services(text):
    assert course_key(text) == key_of(text)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Sean O'Neil", 1),
        ("o’neil", 1),
        ("O'Neil, Sean", 1),
        ("Dr. Sean O'Neil", 1),
        ("Élodie Brume", 2),
        ("elodie brume", 2),
        ("elodie", 2),
        ("Ann Lee", 3),
        ("3", 3),
        (3.0, 3),
        (pd.Series([3, 3]), 3),
    ],
)
def test_a_professor_by_name_or_id(name, expected):
    names = ["Sean O'Neil", "Élodie Brume", "Ann Lee", "Joann Leeds"]
    scope = scope_of(professors=[professor(n, name) for n, name in enumerate(names, 1)])
    assert list(scope.professor(name).professor_id) == [expected]


def test_namesakes_are_listed_and_near_misses_never_used(demo):
    with pytest.raises(pf.AmbiguousNameError) as caught:
        demo.reviews("Wren Mossgable")
    assert len(caught.value.candidates) == 2
    with pytest.raises(pf.NotFoundError, match="Similar names: Mira Quillfeather"):
        demo.reviews("Maria Quillfeather")


def test_a_bare_course_number_lists_its_subjects(demo):
    with pytest.raises(pf.AmbiguousNameError, match="CALC20; CODE20"):
        demo.course_professors("20")


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("search", {"q": "  "}, "q:"),
        ("search", {"q": "a", "limit": 101}, "limit"),
        ("search", {"q": "a", "limit": True}, "limit"),
        ("search", {"q": "a", "lang": "fr"}, "lang"),
        ("catalog", {"course": "../majors"}, "course"),
        ("catalog", {"course": "XYZ10A?x=1"}, "course"),
        ("catalog", {"course": []}, "1 to 5,000"),
        ("professor", {"professor": -4}, "positive"),
        ("professor", {"professor": 2**63}, "positive"),
        ("reviews", {}, "professor, a course or both"),
        ("reviews", {"professor": 1, "since": "2026-02-30"}, "not a date"),
        ("reviews", {"professor": 1, "since": "03/04/2025"}, "could be"),
        ("reviews", {"professor": 1, "since": 2026, "until": 2025}, "later than"),
        ("reviews", {"course": "XYZ10A", "min_confidence": 1.1}, "min_confidence"),
        ("reviews", {"course": "XYZ10A", "min_confidence": float("nan")}, "min_confidence"),
        ("search_reviews", {"terms": list("abcdefghijk")}, "at most 10"),
        ("search_reviews", {"terms": "a" * 81}, "80"),
        ("search_reviews", {"terms": "a\0b"}, "control"),
        ("search_reviews", {"terms": "!!"}, "no letter"),
        ("majors", {"degree": "BA"}, "as AB"),
    ],
)
def test_bad_arguments_are_refused_before_any_request(method, arguments, cause):
    scope = scope_of(review())
    with pytest.raises(pf.InvalidArgumentError, match=cause):
        getattr(scope, method)(**arguments)
    assert scope.sent == []


@given(
    st.dates(date(1990, 1, 1), date(2099, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%b %d, %Y", "%Y年%m月%d日"]),
)
def test_a_day_in_any_unambiguous_spelling(day, layout):
    assert first_day(day.strftime(layout)) == last_day(day.strftime(layout)) == day.isoformat()


def test_a_month_or_year_covers_all_its_days():
    assert (first_day("Feb 2024"), last_day("Feb 2024")) == ("2024-02-01", "2024-02-29")
    assert (first_day(2024), last_day(2024)) == ("2024-01-01", "2024-12-31")
